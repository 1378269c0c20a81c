//! Meshes of chosen parts of the floor, for pictures that mark them.

use setpiece::automap::{Automap, Floor, Surface};

use super::{choose::OFF, patches, storeys};
use crate::{Reason, WalkGraph, field::NodeId, mesh::Label};

impl WalkGraph<'_> {
    /// For each node, whether it is on the map as fixed ground, dry or under water.
    pub(crate) fn mapped_ground(&self) -> Vec<bool> {
        let choice = self.choose();
        let is_ground = |&label: &Label| {
            matches!(choice.parts.get(usize::from(label)), Some((Surface::Ground | Surface::Water, _)))
        };
        choice.labels.iter().map(is_ground).collect()
    }

    /// For each node, whether it is indoor floor that no way leads to.
    pub(crate) fn sealed_floor(&self) -> Vec<bool> {
        let chosen = self.choose().labels;
        let reasons = self.reasons(&chosen);
        let is_sealed = |&id: &NodeId| {
            reasons[id as usize] == Reason::Unreachable as Label && self.field.node(id).ceiling.is_finite()
        };
        let sealed: Vec<NodeId> = self.field.ids().filter(is_sealed).collect();
        let mut labels = vec![OFF; chosen.len()];
        for &id in &sealed {
            labels[id as usize] = 0;
        }
        self.reach_the_walls(sealed, &mut labels);
        labels.iter().zip(chosen).map(|(&label, chosen)| label != OFF && chosen == OFF).collect()
    }

    /// The mesh of some nodes.
    pub(crate) fn floor_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> Floor {
        self.floors_of(&[nodes.into_iter().collect()]).remove(0)
    }

    /// The mesh of each group of nodes.
    pub(crate) fn floors_of(&self, groups: &[Vec<NodeId>]) -> Vec<Floor> {
        let mut floors = Vec::new();
        // One mesh can tell only so many labels apart.
        for groups in groups.chunks(usize::from(OFF)) {
            let mut labels = vec![OFF; self.field.ids().len()];
            for (label, nodes) in groups.iter().enumerate() {
                for &id in nodes {
                    labels[id as usize] = label as Label;
                }
            }
            let mesh = patches::mesh(&self.field, &labels);
            floors.extend((0..groups.len()).map(|label| self.floor(&mesh, label as Label)));
        }
        floors
    }

    /// The map with more floor on it, and with storeys that leave room for that.
    pub(crate) fn map_with(&self, nodes: Vec<NodeId>) -> Automap {
        let mut map = self.bake().map;
        if !nodes.is_empty() {
            map.floors.push(self.floor_of(nodes));
            map.storeys = storeys::find(&map);
        }
        map
    }
}
