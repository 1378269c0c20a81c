//! Things to markers.

use rustc_hash::FxHashMap;
use setpiece::{
    automap::{Marker, MarkerKind},
    logic::Logic,
};

use crate::{Kind, Level, Thing};

fn marker_kind(thing: &Thing) -> Option<MarkerKind> {
    Some(match thing.kind {
        Kind::Start => MarkerKind::Start,
        Kind::Exit => MarkerKind::Exit,
        Kind::Key => MarkerKind::Key,
        Kind::Door if thing.key.is_some() => MarkerKind::Door,
        Kind::Lift | Kind::Train => MarkerKind::Lift,
        Kind::Teleporter => MarkerKind::Teleporter,
        Kind::Pickup => MarkerKind::Pickup,
        Kind::Objective => MarkerKind::Objective,
        Kind::Note => MarkerKind::Note,
        Kind::Secret => MarkerKind::Secret,
        _ => return None,
    })
}

impl Level {
    /// The id of each thing's marker, if it has one.
    ///
    /// It is the thing's name, with its position to the metre when the name is shared. So a save still
    /// finds its markers after other things have been added or removed.
    pub fn marker_ids(&self) -> Vec<Option<String>> {
        let first_leaf = |index: usize| {
            self.things.iter().position(|other| other.is_twin_of(&self.things[index])).unwrap_or(index)
        };
        let marked = || {
            (0..self.things.len()).filter(|&i| marker_kind(&self.things[i]).is_some() && first_leaf(i) == i)
        };
        let mut uses = FxHashMap::<String, usize>::default();
        marked().for_each(|index| *uses.entry(self.things[index].name.clone()).or_default() += 1);
        let mut ids = vec![None; self.things.len()];
        for index in marked() {
            let Thing { name, position, .. } = &self.things[index];
            let [x, y, z] = position.round().as_ivec3().to_array();
            let placed = format!("{name}@{x},{y},{z}");
            let alike = *uses.entry(placed.clone()).and_modify(|count| *count += 1).or_insert(1);
            ids[index] = Some(match (uses[name], alike) {
                (1, _) => name.clone(),
                (_, 1) => placed,
                _ => format!("{placed}#{alike}"),
            });
        }
        (0..ids.len()).map(|index| ids[first_leaf(index)].clone()).collect()
    }

    /// Each marker, with the index of its thing.
    pub(super) fn markers(&self, logic: &Logic, ids: &[Option<String>]) -> Vec<(usize, Marker)> {
        let marker = |(index, thing): (usize, &Thing)| {
            let id = ids[index].clone().filter(|_| !ids[..index].contains(&ids[index]))?;
            let foot = if thing.kind.is_point() { thing.position.y } else { thing.bounds().min.y };
            let mut marker = Marker::new(
                marker_kind(thing)?,
                &thing.name,
                thing.position.with_y(foot) + thing.stops.first().copied().unwrap_or_default(),
            );
            let revealed = |(other, _): &(&Thing, _)| {
                other.answers(&thing.reveals) || thing.reveals.contains(&other.name)
            };
            marker.grants =
                self.things.iter().zip(ids).filter(revealed).filter_map(|(_, id)| id.clone()).collect();
            marker.leads_to = logic.destination(index).map(|there| there.position);
            (marker.id, marker.key) = (id, thing.key.clone());
            Some((index, marker))
        };
        self.things.iter().enumerate().filter_map(marker).collect()
    }
}
