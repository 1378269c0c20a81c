//! Spawns a level that has been read or built, and has no scene.

use std::sync::Arc;

use bevy::prelude::*;
use setpiece_level::Level;

use super::{
    LevelFile, LevelOptions, LevelState, Spawned, SpawnedFor, body, plain::Painter, state::ThingNode,
};
use crate::save::{Building, SavedAs};

/// Spawns a [`Level`] where its own coordinates say, with colliders, plain meshes and a node for each thing.
/// Give it another level, and that one takes its place.
#[derive(Component, Debug, Clone)]
#[require(Building)]
pub struct LevelRoot(pub Arc<Level>);

pub(super) fn begin(
    roots: Query<(Entity, &LevelRoot, Option<&LevelOptions>, Option<&LevelFile>), Changed<LevelRoot>>,
    mut painter: Painter,
    mut commands: Commands,
) {
    for (root, LevelRoot(level), options, file) in &roots {
        let is_drawn = options.copied().unwrap_or_default().is_drawn;
        commands.entity(root).despawn_related::<Spawned>();
        body::spawn_fixed(root, &level.triangles, &mut commands);
        if is_drawn && let Some(mesh) = painter.fixed(level) {
            commands.spawn((mesh, SpawnedFor(root)));
        }

        let mut nodes = Vec::new();
        for thing in &level.things {
            let facing = if thing.kind.is_point() { thing.facing } else { 0.0 };
            let home =
                Transform::from_translation(thing.position).with_rotation(Quat::from_rotation_y(facing));
            let node = commands
                .spawn((Name::new(thing.name.clone()), home, Visibility::default(), SpawnedFor(root)))
                .id();
            commands.entity(node).insert(SavedAs { name: thing.name.clone(), scene: root });
            if is_drawn && let Some(mesh) = painter.thing(thing) {
                // The mesh is in the world's coordinates.
                let to_node = Transform::from_matrix(home.to_matrix().inverse());
                commands.spawn((mesh, to_node, ChildOf(node)));
            }
            nodes.push(ThingNode::new(node, thing.name.clone(), home.compute_affine()));
        }
        let name =
            file.and_then(|file| file.0.path()).map_or(LevelState::UNNAMED.into(), ToString::to_string);
        LevelState::begin(root, name, level.clone(), nodes, &mut commands);
    }
}
