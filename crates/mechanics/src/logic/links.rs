//! Turns the names by which things refer to each other into ids.

use rustc_hash::FxHashMap;

use super::{Kind, Thing, ThingId, Trip};

/// The other things that one thing has to do with.
#[derive(Debug, Clone, Default)]
pub struct Links {
    pub fires: Vec<ThingId>,
    /// The same, with one leaf for each door.
    pub signals: Vec<ThingId>,
    pub removes: Vec<ThingId>,
    /// The other leaves of a door.
    pub twins: Vec<ThingId>,
    /// The keys and pickups that unlock it.
    pub keys: Vec<ThingId>,
    /// Where a teleporter leads.
    pub destination: Option<ThingId>,
    /// The teleporter that a monster waits in.
    pub ambush: Option<ThingId>,
    pub is_removable: bool,
    /// Whether it is among the `keys` of anything.
    pub unlocks: bool,
    /// Whether its signals come, however many things pass them on, to one that needs more than one.
    pub feeds_counter: bool,
}

/// The links of a thing that is not in the level.
pub static NONE: Links = Links {
    fires: Vec::new(),
    signals: Vec::new(),
    removes: Vec::new(),
    twins: Vec::new(),
    keys: Vec::new(),
    destination: None,
    ambush: None,
    is_removable: false,
    unlocks: false,
    feeds_counter: false,
};

impl Thing {
    /// What it puts in the inventory of a player who takes it.
    pub fn item(&self) -> Option<&str> {
        match self.kind {
            Kind::Key => Some(&self.name),
            Kind::Pickup => Some(&self.class),
            _ => None,
        }
    }
}

/// The links of each thing.
pub fn wire(things: &[Thing]) -> Vec<Links> {
    let mut listeners = FxHashMap::<&str, Vec<ThingId>>::default();
    let mut items = FxHashMap::<&str, Vec<ThingId>>::default();
    let mut leaves = FxHashMap::<[u32; 3], Vec<ThingId>>::default();
    // Adding zero makes -0 and 0 one place.
    let doorway = |door: &Thing| (door.position + 0.0).to_array().map(f32::to_bits);
    for (id, thing) in things.iter().enumerate() {
        if let Some(name) = &thing.listens {
            listeners.entry(name).or_default().push(id);
        }
        if let Some(item) = thing.item() {
            items.entry(item).or_default().push(id);
        }
        if thing.kind == Kind::Door {
            leaves.entry(doorway(thing)).or_default().push(id);
        }
    }
    let named = |names: &[String]| -> Vec<ThingId> {
        names.iter().filter_map(|name| listeners.get(name.as_str())).flatten().copied().collect()
    };

    let mut all = vec![Links::default(); things.len()];
    for (id, thing) in things.iter().enumerate() {
        let links = &mut all[id];
        links.fires = named(&thing.targets);
        if thing.kind == Kind::Teleporter {
            links.destination = links.fires.iter().copied().find(|&to| things[to].kind == Kind::Destination);
        }
        links.fires.retain(|&target| {
            let kind = things[target].kind;
            kind.obeys_signals() || kind.is_switched() || kind == Kind::Monster
        });
        if thing.kind == Kind::Door {
            links.twins = leaves[&doorway(thing)].iter().copied().filter(|&leaf| leaf != id).collect();
        }
        let can_be_set_off = thing.trip != Trip::Signal || thing.kind.obeys_signals() || thing.is_shootable();
        links.is_removable |= thing.kind.vanishes() && can_be_set_off;
        if let Some(keys) = thing.key.as_deref().and_then(|key| items.get(key)) {
            links.keys.clone_from(keys);
            for &key in keys {
                all[key].unlocks = true;
            }
        }
        let removes = named(&thing.kills);
        for &removed in &removes {
            all[removed].is_removable = true;
        }
        all[id].removes = removes;
    }

    // A door takes one signal, however many of its leaves have the name.
    for id in 0..things.len() {
        let mut signalled = Vec::new();
        for &target in &all[id].fires {
            if !all[target].twins.iter().any(|leaf| signalled.contains(leaf)) {
                signalled.push(target);
            }
        }
        all[id].signals = signalled;
    }

    let teleporters: Vec<ThingId> = (0..things.len()).filter(|&id| all[id].destination.is_some()).collect();
    for (id, monster) in things.iter().enumerate().filter(|(_, thing)| thing.kind == Kind::Monster) {
        let body = monster.volume.bounds();
        all[id].ambush = teleporters.iter().copied().find(|&pad| things[pad].volume.touches(&body));
    }
    mark_counter_feeds(things, &mut all);
    all
}

/// Follows the signals back from each counter, and sets `feeds_counter` on all that they come from.
fn mark_counter_feeds(things: &[Thing], all: &mut [Links]) {
    let mut senders = vec![Vec::new(); things.len()];
    for (id, links) in all.iter().enumerate() {
        for &target in links.signals.iter().chain(&links.twins) {
            senders[target].push(id);
        }
    }
    let mut queue: Vec<ThingId> = (0..things.len()).filter(|&id| things[id].count > 1).collect();
    while let Some(target) = queue.pop() {
        for &sender in &senders[target] {
            if !all[sender].feeds_counter {
                all[sender].feeds_counter = true;
                queue.push(sender);
            }
        }
    }
}
