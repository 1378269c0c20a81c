//! Hides a puzzle's loose parts in another copy of its model.

use bevy::{prelude::*, world_serialization::WorldInstanceReady};
use setpiece::assembly::{NodePath, match_nodes};

use super::build::{Built, Nodes};

/// On another copy of a puzzle's model, such as one that a cutscene carries: the loose parts are missing from it.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component)]
pub struct MissingParts {
    /// The entity with the [`Assembly`](super::Assembly).
    #[entities]
    pub puzzle: Entity,
}

#[derive(Component)]
pub struct Stripped;

/// A node's name and index among its siblings, and then its ancestors'.
pub struct Lineage(Vec<(String, usize)>);

impl Lineage {
    pub fn of(node: Entity, root: Entity, nodes: &Nodes) -> Self {
        let entry = |own: Entity| {
            let siblings = nodes.parents.get(own).and_then(|parent| nodes.children.get(parent.parent()));
            let index = siblings.ok().and_then(|siblings| siblings.iter().position(|sibling| sibling == own));
            (nodes.names.get(own).map_or(String::new(), Name::to_string), index.unwrap_or(0))
        };
        Self(
            [node]
                .into_iter()
                .chain(nodes.parents.iter_ancestors(node))
                .take_while(|&own| own != root)
                .map(entry)
                .collect(),
        )
    }

    fn path(&self) -> NodePath<'_> {
        self.0.iter().map(|(name, index)| (name.as_str(), *index)).collect()
    }
}

/// A copy that is spawned anew has all of its parts again.
pub fn notice(ready: On<WorldInstanceReady>, parents: Query<&ChildOf>, mut commands: Commands) {
    for copy in parents.iter_ancestors(ready.entity).chain([ready.entity]) {
        commands.entity(copy).try_remove::<Stripped>();
    }
}

pub fn hide(
    copies: Query<(Entity, &MissingParts), Without<Stripped>>,
    puzzles: Query<&Built>,
    nodes: Nodes,
    meshes: Query<(), With<Mesh3d>>,
    mut commands: Commands,
) {
    for (copy, built) in
        copies.iter().filter_map(|(copy, missing)| Some((copy, puzzles.get(missing.puzzle).ok()?)))
    {
        let own =
            Vec::from_iter(nodes.children.iter_descendants(copy).filter(|&node| !meshes.contains(node)));
        let lineages = Vec::from_iter(own.iter().map(|&node| Lineage::of(node, copy, &nodes)));
        let wanted = Vec::from_iter(built.pieces.iter().map(|piece| piece.lineage.path()));
        for found in
            match_nodes(&wanted, &Vec::from_iter(lineages.iter().map(Lineage::path))).into_iter().flatten()
        {
            commands.entity(own[found]).try_insert(Visibility::Hidden);
            commands.entity(copy).try_insert(Stripped);
        }
    }
}
