//! Which floor goes on the map, and why the rest does not.

use std::collections::VecDeque;

use glam::Vec3;
use rayon::prelude::*;
use setpiece::automap::Surface;

use crate::{
    Kind, WalkGraph,
    field::{FIXED, Footing, Liquid, NodeId},
    mesh::Label,
    walk::{Way, ZoneId, nearest},
};

/// The label of floor that is not drawn.
pub const OFF: Label = Label::MAX;
/// A dead end with less room to stand than this is a perch, in m².
const PERCH: f32 = 4.0;

/// Why a floor is not on the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// No way leads there from the start.
    Unreachable,
    /// It is unreachable, open to the sky and over other floor.
    Roof,
    /// It is inside a solid.
    InsideSolid,
    /// It is small and raised, holds nothing and leads nowhere, as the top of a crate.
    Perch,
    /// A `no-floor` volume covers it.
    Marked,
}

impl Reason {
    pub(crate) const ALL: [Self; 5] =
        [Self::Unreachable, Self::Roof, Self::InsideSolid, Self::Perch, Self::Marked];
}

/// A label for every node, and what each label stands for.
pub struct Choice {
    pub labels: Vec<Label>,
    /// The surface, and the thing that is its secret.
    pub parts: Vec<(Surface, Option<usize>)>,
}

impl Choice {
    fn label(&mut self, part: (Surface, Option<usize>)) -> Label {
        self.parts.iter().position(|known| *known == part).unwrap_or_else(|| {
            self.parts.push(part);
            self.parts.len() - 1
        }) as Label
    }
}

impl WalkGraph<'_> {
    pub(super) fn choose(&self) -> Choice {
        let field = &self.field;
        let mut choice = Choice { labels: Vec::new(), parts: Vec::new() };
        let mut of_zone = vec![OFF; self.zones.all.len()];
        for (zone, _) in self.kept_zones().into_iter().enumerate().filter(|&(_, kept)| kept) {
            let terms = self.zones.all[zone].terms;
            if self.poses.all.get(usize::from(terms.pose)).is_none_or(|placing| placing.stop.is_some()) {
                of_zone[zone] =
                    choice.label((surface(terms.pose != FIXED, terms.liquid), self.secrets[zone]));
            }
        }
        choice.labels = field
            .ids()
            .into_par_iter()
            .map(|id| self.zones.of(id).map_or(OFF, |zone| of_zone[zone]))
            .collect();
        self.fill_by_the_jambs(&mut choice.labels);
        let mapped = self.zones.all.iter().zip(of_zone).filter(|(_, label)| *label != OFF);
        self.reach_the_walls(
            mapped.flat_map(|(zone, _)| zone.shore.iter().copied()).collect(),
            &mut choice.labels,
        );
        self.add_lava(&mut choice);
        for id in self.marked(Kind::ForceFloor).filter(|&id| field.is_fixed(id) && !field.node(id).enclosed) {
            if choice.labels[id as usize] == OFF {
                choice.labels[id as usize] = choice.label((surface(false, field.node(id).liquid), None));
            }
        }
        self.marked(Kind::NoFloor).for_each(|id| choice.labels[id as usize] = OFF);
        choice
    }

    /// Whether a node is fixed floor that can be stood on, and is off the map.
    pub(super) fn is_dropped(&self, chosen: &[Label], id: NodeId) -> bool {
        chosen[id as usize] == OFF && self.field.is_safe(id) && self.field.is_fixed(id)
    }

    /// For every node that is dropped, the [`Reason`] as a label.
    pub(super) fn reasons(&self, chosen: &[Label]) -> Vec<Label> {
        let field = &self.field;
        let reason = |id: NodeId| match field.node(id) {
            _ if self.is_reached(id) => Reason::Perch,
            node if node.enclosed => Reason::InsideSolid,
            node if node.ceiling.is_infinite() && field.column(node.cell).start != id => Reason::Roof,
            _ => Reason::Unreachable,
        };
        let dropped = |id: NodeId| self.is_dropped(chosen, id);
        let mut labels: Vec<Label> =
            field.ids().map(|id| if dropped(id) { reason(id) as Label } else { OFF }).collect();
        self.marked(Kind::NoFloor)
            .filter(|&id| dropped(id))
            .for_each(|id| labels[id as usize] = Reason::Marked as Label);
        labels
    }

    pub(super) fn marked(&self, kind: Kind) -> impl Iterator<Item = NodeId> {
        self.level.things.iter().filter(move |thing| thing.kind == kind).flat_map(|thing| {
            // A volume that stands on the floor takes it in, as one that is sunk into it does.
            let holds = |&id: &NodeId| {
                [0.0, 0.05].iter().any(|&up| thing.volume.contains(self.field.feet(id) + Vec3::Y * up))
            };
            self.field
                .under(&thing.volume.bounds())
                .filter(|&id| self.field.node(id).is_floor())
                .filter(holds)
        })
    }

    /// Adds the floor between where the walker's middle can be and the walls.
    pub(super) fn reach_the_walls(&self, mut front: Vec<NodeId>, labels: &mut [Label]) {
        let field = &self.field;
        front.sort();
        // Far enough to fill a corner of 60 degrees, counted along the grid.
        for _ in 0..(3.0 * field.walker.radius / field.grid.cell).ceil() as u32 + 1 {
            let onward = |&id: &NodeId| {
                let is_open = move |&next: &NodeId| {
                    field.node(next).liquid != Liquid::Lava
                        && [id, next].iter().any(|&id| field.node(id).footing != Footing::Free)
                };
                field
                    .links(id)
                    .filter(|&next| labels[next as usize] == OFF)
                    .filter(is_open)
                    .map(move |next| [id, next])
            };
            let steps: Vec<Vec<_>> =
                front.par_chunks(1024).map(|some| some.iter().flat_map(onward).collect()).collect();
            front.clear();
            for [id, next] in steps.into_iter().flatten() {
                if labels[next as usize] == OFF {
                    labels[next as usize] = labels[id as usize];
                    front.push(next);
                }
            }
        }
    }

    /// Adds each scrap of floor that a door is too near to both when it is shut and when it is open.
    fn fill_by_the_jambs(&self, labels: &mut [Label]) {
        let state = &self.reach.state;
        for (index, zone) in self.zones.all.iter().enumerate() {
            let is_scrap = zone.cells as f32 * self.field.cell_area() <= (2.0 * self.walker.radius).powi(2);
            if !is_scrap || !self.barrier(state, zone.terms.gate).is_some_and(|door| state.works[door]) {
                continue;
            }
            let mut steps_out = zone.ways.iter().map(|(_, edge)| edge).filter(|edge| edge.way == Way::Step);
            let Some(step) = steps_out.find(|edge| labels[edge.to as usize] != OFF) else { continue };
            let mut stack = vec![step.from];
            while let Some(id) = stack.pop() {
                if labels[id as usize] == OFF && self.zones.of(id) == Some(index) {
                    labels[id as usize] = labels[step.to as usize];
                    stack.extend(self.field.links(id));
                }
            }
        }
    }

    /// Adds each pool of lava that the player can step or fall into.
    fn add_lava(&self, choice: &mut Choice) {
        let field = &self.field;
        let is_lava = |id: NodeId| field.node(id).liquid == Liquid::Lava && field.node(id).is_floor();
        let pools = self.level.things.iter().filter(|thing| thing.is_deadly());
        let under = pools
            .flat_map(|pool| &pool.volume.hulls)
            .flat_map(|hull| field.under(&hull.bounds.grown(Vec3::splat(field.grid.cell))));
        let stepped =
            under.filter(|&id| is_lava(id)).flat_map(|id| field.links(id).map(move |from| (from, id)));
        let fallen = self.edges.iter().map(|edge| (edge.from, edge.to)).filter(|&(_, to)| is_lava(to));
        let mut ways: Vec<_> = stepped
            .chain(fallen)
            .filter_map(|(from, to)| {
                Some((choice.parts.get(usize::from(choice.labels[from as usize]))?.1, to))
            })
            .collect();
        // A pool is secret only when every way into it is.
        ways.sort_unstable();
        for (secret, seed) in ways {
            let mut stack = vec![seed];
            while let Some(id) = stack.pop() {
                if is_lava(id) && choice.labels[id as usize] == OFF {
                    choice.labels[id as usize] = choice.label((Surface::Hazard, secret));
                    stack.extend(field.links(id));
                }
            }
        }
    }

    /// The reached zones, without perches.
    fn kept_zones(&self) -> Vec<bool> {
        let (zones, state) = (&self.zones.all, &self.reach.state);
        let ways = |zone: ZoneId| {
            let from = zones[zone].ways.iter().filter(move |_| self.reach.zones[zone]);
            from.filter(|(to, edge)| self.reach.zones[*to] && self.can_take(state, edge))
        };
        // An island is all that is joined on foot, and is known by its first zone.
        let mut island = vec![usize::MAX; zones.len()];
        for first in 0..zones.len() {
            let mut stack = vec![first];
            while let Some(zone) = stack.pop() {
                if island[zone] == usize::MAX {
                    island[zone] = first;
                    stack.extend(ways(zone).filter(|(_, edge)| edge.way == Way::Step).map(|(to, _)| to));
                }
            }
        }
        let (mut room, mut ledges) = (vec![0.0; zones.len()], vec![0; zones.len()]);
        let (mut onward, mut back) = (vec![Vec::new(); zones.len()], vec![Vec::new(); zones.len()]);
        for (index, zone) in zones.iter().enumerate() {
            let rim = zone.ledges as f32 * self.field.grid.cell * self.field.walker.radius;
            room[island[index]] += zone.cells as f32 * self.field.cell_area() - rim;
            ledges[island[index]] += zone.ledges;
            for (to, _) in ways(index) {
                onward[island[index]].push(island[*to]);
                back[island[*to]].push(island[index]);
            }
        }
        let is_pit = |first: usize| ledges[first] == 0 && room[first] >= 1.0;
        let mut kept: Vec<bool> =
            (0..zones.len()).map(|first| room[first] >= PERCH || is_pit(first)).collect();
        self.start_zones()
            .chain(self.holders().collect::<Vec<_>>())
            .for_each(|zone| kept[island[zone]] = true);
        let starts: Vec<usize> = self.start_zones().map(|zone| island[zone]).collect();
        keep_stepping_stones(&mut kept, &onward, &starts);
        keep_stepping_stones(&mut kept, &back, &starts);
        (0..zones.len()).map(|zone| self.reach.zones[zone] && kept[island[zone]]).collect()
    }

    /// For each thing that can be got at, the zone that is best for it.
    fn holders(&self) -> impl ParallelIterator<Item = ZoneId> {
        let things = self.level.things.par_iter().zip(&self.spots);
        things.filter(|(thing, _)| thing.kind != Kind::Monster).filter_map(|(thing, spots)| {
            let reached = spots.iter().map(|spot| spot.node).filter(|&id| self.is_reached(id));
            self.zones.of(nearest(&self.field, reached, thing.position)?)
        })
    }
}

fn surface(moves: bool, liquid: Liquid) -> Surface {
    match liquid {
        _ if moves => Surface::Lift,
        Liquid::Dry => Surface::Ground,
        Liquid::Water => Surface::Water,
        Liquid::Slime | Liquid::Lava => Surface::Hazard,
    }
}

/// Keeps the perches on the way to each kept island, by the way that crosses the fewest.
fn keep_stepping_stones(kept: &mut [bool], ways: &[Vec<usize>], starts: &[usize]) {
    let mut came_from: Vec<Option<usize>> = vec![None; kept.len()];
    let mut queue: VecDeque<(usize, usize)> = starts.iter().map(|&start| (start, start)).collect();
    while let Some((from, island)) = queue.pop_front() {
        if came_from[island].is_some() {
            continue;
        }
        came_from[island] = Some(from);
        let mut stone = from;
        while kept[island] && !std::mem::replace(&mut kept[stone], true) {
            stone = came_from[stone].unwrap_or(stone);
        }
        for &next in &ways[island] {
            if kept[next] { queue.push_front((island, next)) } else { queue.push_back((island, next)) }
        }
    }
}
