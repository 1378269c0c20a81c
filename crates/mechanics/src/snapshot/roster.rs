//! Who is who from one run of a game to the next, and who has gone.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::world::SurfaceId;

/// A place is known to a tenth of a metre.
const PLACES_IN_A_METRE: f32 = 10.0;

/// What a thing is known by in any run: its name, and where it began.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    /// It may be empty, or shared.
    pub name: String,
    place: IVec3,
}

impl Identity {
    /// From a name and a place in the world.
    pub fn new(name: impl Into<String>, began_at: Vec3) -> Self {
        Self { name: name.into(), place: (began_at * PLACES_IN_A_METRE).round().as_ivec3() }
    }

    /// Its key where its name will not do.
    pub fn placed_key(&self) -> String {
        let Vec3 { x, y, z } = self.place.as_vec3() / PLACES_IN_A_METRE;
        format!("{}@{x},{y},{z}", self.name)
    }
}

/// How a thing came into the level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// It is a node of a level's file.
    Scene,
    /// The game's code made it.
    Code,
}

#[derive(Debug, Clone)]
struct Member {
    identity: Identity,
    scene: Option<SurfaceId>,
    /// Counts all who have come, so that twins keep their order.
    serial: u64,
    /// Whether others of its name came in an earlier frame, as bullets do.
    is_latecomer: bool,
}

#[derive(Debug, Clone, Default)]
struct Namesakes {
    present: usize,
    gone: Vec<Member>,
    first_frame: u64,
}

/// The things of a running game, and the named ones that have gone.
#[derive(Debug, Clone, Default)]
pub struct Roster {
    members: FxHashMap<SurfaceId, Member>,
    by_name: FxHashMap<String, Namesakes>,
    serial: u64,
}

impl Roster {
    /// Adds a thing that came in a frame. `scene` is the root of the level's file that it is a node of.
    pub fn add(&mut self, id: SurfaceId, identity: Identity, scene: Option<SurfaceId>, frame: u64) {
        self.forget(id);
        let namesakes = self.by_name.entry(identity.name.clone());
        let namesakes = namesakes.or_insert_with(|| Namesakes { first_frame: frame, ..Namesakes::default() });
        // The only one of its name is the same thing come back, wherever it is now.
        if namesakes.present == 0 && namesakes.gone.len() == 1 {
            namesakes.gone.clear();
        }
        // A game that keeps making things of one name would never be done counting those that have gone.
        namesakes.gone.retain(|gone| !gone.is_latecomer && gone.identity != identity);
        namesakes.present += 1;
        self.serial += 1;
        let is_latecomer = scene.is_none() && namesakes.first_frame != frame;
        self.members.insert(id, Member { identity, scene, serial: self.serial, is_latecomer });
    }

    /// Notes that a thing was taken out of the level. If it has a name, it stays gone in a saved game.
    pub fn remove(&mut self, id: SurfaceId) {
        if let Some(member) = self.members.remove(&id)
            && let Some(namesakes) = self.by_name.get_mut(&member.identity.name)
        {
            namesakes.present -= 1;
            if !member.identity.name.is_empty() {
                namesakes.gone.push(member);
            }
        }
    }

    /// Drops a thing without a trace.
    pub fn forget(&mut self, id: SurfaceId) {
        if let Some(member) = self.members.remove(&id)
            && let Some(namesakes) = self.by_name.get_mut(&member.identity.name)
        {
            namesakes.present -= 1;
        }
    }

    /// Forgets those that have gone, but for the ones whose scene passes a test. One that code made has no scene.
    pub fn retain_gone(&mut self, keeps: impl Fn(Option<SurfaceId>) -> bool) {
        self.by_name.retain(|_, namesakes| {
            namesakes.gone.retain(|member| keeps(member.scene));
            namesakes.present > 0 || !namesakes.gone.is_empty()
        });
    }

    /// What a thing is known by.
    pub fn identity(&self, id: SurfaceId) -> Option<&Identity> {
        Some(&self.members.get(&id)?.identity)
    }

    /// The thing with an identity; or else the only one with its name.
    pub fn find(&self, identity: &Identity, passes: impl Fn(SurfaceId) -> bool) -> Option<SurfaceId> {
        let mut namesakes: Vec<(&SurfaceId, &Member)> = self.members.iter().collect();
        namesakes.retain(|(id, member)| member.identity.name == identity.name && passes(**id));
        namesakes.sort_by_key(|(_, member)| member.serial);
        if let Some((id, _)) = namesakes.iter().find(|(_, member)| member.identity == *identity) {
            return Some(**id);
        }
        match namesakes[..] {
            [(id, _)] if !identity.name.is_empty() => Some(*id),
            _ => None,
        }
    }

    /// For the owners of one kind of state, in the order that they came: each one's placed key, and its name.
    pub fn placed_keys(&self, owners: &[SurfaceId]) -> Vec<(SurfaceId, String, &str)> {
        let mut members: Vec<(SurfaceId, &Member)> =
            owners.iter().filter_map(|&id| Some((id, self.members.get(&id)?))).collect();
        members.sort_by_key(|(_, member)| member.serial);
        let mut twins = FxHashMap::<&Identity, usize>::default();
        let mut keys = Vec::new();
        for (id, member) in members {
            let count = twins.entry(&member.identity).or_default();
            *count += 1;
            let placed = member.identity.placed_key();
            let key = if *count == 1 { placed } else { format!("{placed}#{count}") };
            keys.push((id, key, member.identity.name.as_str()));
        }
        keys
    }

    /// The keys that the owners of one kind of state are saved under. A name alone outlasts a move in the editor.
    pub fn keys(&self, owners: &[SurfaceId]) -> Vec<(SurfaceId, String)> {
        let placed_keys = self.placed_keys(owners);
        let mut uses = FxHashMap::<&str, usize>::default();
        for (_, _, name) in &placed_keys {
            *uses.entry(name).or_default() += 1;
        }
        let mut keys = Vec::new();
        for (id, placed, name) in placed_keys {
            let is_unique = !name.is_empty() && uses[name] == 1 && self.by_name[name].gone.is_empty();
            keys.push((id, if is_unique { name.to_owned() } else { placed }));
        }
        keys
    }

    /// The keys of those that have gone.
    pub fn gone(&self) -> BTreeMap<String, Origin> {
        let mut keys = BTreeMap::new();
        for (name, namesakes) in &self.by_name {
            let is_unique = namesakes.present == 0 && namesakes.gone.len() == 1;
            for member in &namesakes.gone {
                let key = if is_unique { name.clone() } else { member.identity.placed_key() };
                keys.insert(key, if member.scene.is_some() { Origin::Scene } else { Origin::Code });
            }
        }
        keys
    }

    /// Takes each key that a present thing has out of a snapshot's list, and gives those things.
    pub fn claim_gone(&self, gone: &mut BTreeMap<String, Origin>) -> Vec<SurfaceId> {
        let mut members: Vec<(&SurfaceId, &Member)> = self.members.iter().collect();
        members.sort_by_key(|(_, member)| member.serial);
        let mut claimed = Vec::new();
        for (&id, member) in members {
            let origin = if member.scene.is_some() { Origin::Scene } else { Origin::Code };
            let keys = [member.identity.placed_key(), member.identity.name.clone()];
            if let Some(key) = keys.iter().find(|key| gone.get(*key) == Some(&origin)) {
                gone.remove(key);
                claimed.push(id);
            }
        }
        claimed
    }
}
