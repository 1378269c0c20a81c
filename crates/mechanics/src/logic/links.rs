//! Turns the names by which things refer to each other into ids.

use rustc_hash::FxHashMap;

use super::{Kind, Thing, ThingId, Trip};

/// The other things that one thing has to do with.
#[derive(Debug, Clone, Default)]
pub struct Links {
    pub fires: Vec<ThingId>,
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
}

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
    let doorway = |door: &Thing| door.position.to_array().map(f32::to_bits);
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
        links.is_removable |= thing.kind.vanishes() && thing.trip != Trip::Signal;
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

    let teleporters: Vec<ThingId> = (0..things.len()).filter(|&id| all[id].destination.is_some()).collect();
    for (id, monster) in things.iter().enumerate().filter(|(_, thing)| thing.kind == Kind::Monster) {
        let body = monster.volume.bounds();
        all[id].ambush = teleporters.iter().copied().find(|&pad| things[pad].volume.touches(&body));
    }
    all
}
