//! Follows what a thing waits for, from door to button to ledge, back to the one fault that holds it all up.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    probe::Crossing,
    way::{Obstacle, Ways},
};
use crate::{Kind, Trip, WalkGraph};

/// A crossing of more doubt than this goes through a wall, or far beyond the walker.
const PLAUSIBLE: f32 = 4.0;

/// What is at fault with a thing itself.
#[derive(Debug, Clone, Copy)]
pub enum Flaw {
    /// It asks for a key that the level lacks.
    NoKey,
    /// Nothing that the player can set off fires it or removes it.
    NeverFired,
    /// It is a counter, and gets fewer signals than it counts.
    TooFewSignals,
    /// It does all that it can, and still bars the way.
    InTheWay,
    /// It lies behind this door, which waits for it.
    Circle { door: usize },
    /// The level's shape keeps the player from it.
    CutOff(Crossing),
    /// There is no floor near it, or none near that.
    NoPlace,
}

#[derive(Debug, Clone, Copy)]
pub struct Root {
    pub thing: usize,
    pub flaw: Flaw,
    /// The last door on the way that waits for the thing.
    pub opens: Option<usize>,
}

#[derive(Clone)]
enum Need {
    /// Any one of these would do.
    Things(Vec<usize>),
    Flaw(Flaw),
}

pub struct Roots<'a> {
    graph: &'a WalkGraph<'a>,
    pub ways: Ways<'a>,
    /// For each thing, those that fire it or remove it.
    senders: Vec<Vec<usize>>,
    needs: FxHashMap<usize, Need>,
    /// The doors that open only from behind.
    shunned: Vec<usize>,
    /// For what opens each of those, its root if no other way leads to it.
    circles: FxHashMap<usize, Root>,
}

impl<'a> Roots<'a> {
    pub fn new(graph: &'a WalkGraph<'a>) -> Self {
        let count = graph.level.things.len();
        let mut senders = vec![Vec::new(); count];
        for sender in 0..count {
            for &target in graph.logic.fires(sender).iter().chain(graph.logic.removes(sender)) {
                senders[target].push(sender);
            }
        }
        Self {
            graph,
            ways: Ways::new(graph),
            senders,
            needs: FxHashMap::default(),
            shunned: Vec::new(),
            circles: FxHashMap::default(),
        }
    }

    /// The nearest flaw among all that a thing waits for.
    ///
    /// With none, a button is behind the door that it opens. That is how a shortcut is built, so another way to the
    /// button is looked for, and only when there is none is the door at fault.
    pub fn of(&mut self, thing: usize) -> Root {
        let mut first_circle = None;
        loop {
            if let Some(root) = self.nearest_flaw(thing) {
                let is_far_fetched = match root.flaw {
                    Flaw::CutOff(crossing) => crossing.doubt > PLAUSIBLE,
                    flaw => matches!(flaw, Flaw::NoPlace),
                };
                return self.circles.get(&root.thing).copied().filter(|_| is_far_fetched).unwrap_or(root);
            }
            let circle = self.circle(thing);
            let Flaw::Circle { door } = circle.flaw else { return first_circle.unwrap_or(circle) };
            first_circle = first_circle.or(Some(circle));
            let things = &self.graph.level.things;
            if self.shunned.contains(&door) || things[circle.thing].kind == Kind::Key {
                return first_circle.unwrap_or(circle);
            }
            self.shunned.extend(
                (0..things.len()).filter(|&leaf| leaf == door || things[leaf].is_twin_of(&things[door])),
            );
            self.circles.insert(circle.thing, circle);
            self.needs.remove(&circle.thing);
        }
    }

    fn nearest_flaw(&mut self, thing: usize) -> Option<Root> {
        let mut queue = VecDeque::from([(thing, None)]);
        let mut seen = FxHashSet::from_iter([thing]);
        while let Some((thing, opens)) = queue.pop_front() {
            match self.need(thing) {
                Need::Flaw(flaw) => return Some(Root { thing, flaw, opens }),
                Need::Things(others) => {
                    let opens = if self.bars(thing) { Some(thing) } else { opens };
                    queue.extend(
                        others.into_iter().filter(|&other| seen.insert(other)).map(|other| (other, opens)),
                    );
                }
            }
        }
        None
    }

    /// Whether a thing is of a kind that shuts a way, and not of one that opens it.
    fn bars(&self, thing: usize) -> bool {
        let kind = self.graph.level.things[thing].kind;
        kind.is_switched() || matches!(kind, Kind::Door | Kind::Wall | Kind::Hazard)
    }

    fn circle(&mut self, mut thing: usize) -> Root {
        let mut chain = Vec::new();
        while !chain.contains(&thing) {
            chain.push(thing);
            if let Need::Things(others) = self.need(thing) {
                thing = others[0];
            }
        }
        let mut ring: Vec<usize> = chain.into_iter().skip_while(|&link| link != thing).collect();
        ring.sort_unstable();
        let things = &self.graph.level.things;
        let door = ring.iter().copied().find(|&link| self.bars(link));
        let opener = ring.iter().copied().find(|&link| !self.bars(link) && things[link].trip != Trip::Signal);
        match (opener, door) {
            (Some(thing), Some(door)) => Root { thing, flaw: Flaw::Circle { door }, opens: Some(door) },
            _ => Root { thing: door.unwrap_or(ring[0]), flaw: Flaw::NeverFired, opens: None },
        }
    }

    fn need(&mut self, thing: usize) -> Need {
        if let Some(known) = self.needs.get(&thing) {
            return known.clone();
        }
        let need = self.find_need(thing);
        self.needs.insert(thing, need.clone());
        need
    }

    fn find_need(&self, id: usize) -> Need {
        let (graph, state) = (self.graph, &self.graph.reach.state);
        let (things, thing) = (&graph.level.things, &graph.level.things[id]);
        let leaves: Vec<usize> =
            (0..things.len()).filter(|&leaf| leaf == id || things[leaf].is_twin_of(thing)).collect();
        let senders = leaves.iter().flat_map(|&leaf| &self.senders[leaf]);
        let idle_senders: Vec<usize> =
            senders.clone().copied().filter(|&sender| !state.done[sender]).collect();
        let or_else = |others: Vec<usize>, flaw| {
            if others.is_empty() { Need::Flaw(flaw) } else { Need::Things(others) }
        };

        if state.works[id] || state.done[id] || thing.kind == Kind::Hazard {
            return or_else(idle_senders, Flaw::InTheWay);
        }
        if let Some(key) = thing.key.as_ref().filter(|_| thing.trip == Trip::Touch) {
            let keys: Vec<usize> =
                (0..things.len()).filter(|&item| things[item].item() == Some(key)).collect();
            if !keys.iter().any(|&item| state.done[item]) {
                return or_else([keys, idle_senders].concat(), Flaw::NoKey);
            }
        }
        if let Some(teleporter) = graph.logic.ambush(id).filter(|_| !graph.logic.is_ready(state, id)) {
            return Need::Things(vec![teleporter]);
        }
        // What the game's own code hands over has only to be in reach.
        let is_handed_over = matches!(thing.kind, Kind::Note | Kind::Pickup);
        if thing.is_switched()
            || (!is_handed_over && leaves.iter().all(|&leaf| things[leaf].trip == Trip::Signal))
        {
            let is_counting = thing.count > 1 && senders.count() > 0;
            return or_else(idle_senders, if is_counting { Flaw::TooFewSignals } else { Flaw::NeverFired });
        }
        let shunned = if self.circles.contains_key(&id) { &self.shunned[..] } else { &[] };
        match self.ways.first_obstacle(id, shunned) {
            Some(Obstacle::Thing(other)) if !leaves.contains(&other) => Need::Things(vec![other]),
            Some(Obstacle::Thing(_)) => Need::Flaw(Flaw::InTheWay),
            Some(Obstacle::Shape(crossing)) => Need::Flaw(Flaw::CutOff(crossing)),
            None => Need::Flaw(Flaw::NoPlace),
        }
    }
}
