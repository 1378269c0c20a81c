//! Shows a designer the exits, teleporters and jump pads, which a game would not draw.

use bevy::prelude::*;
use bevy_setpiece::level::{Kind, LevelReady, LevelState, Levels};

/// The share of a region that its box fills, so that the box is not flush with the walls around it.
const FILL: f32 = 0.98;

/// On such a box, which is a child of its thing's node.
#[derive(Component)]
struct RegionBox;

pub fn plugin(app: &mut App) {
    app.add_observer(spawn).add_systems(Update, show);
}

fn spawn(
    ready: On<LevelReady>,
    levels: Query<&LevelState>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let Ok(level) = levels.get(ready.entity) else { return };
    for (id, thing) in level.logic().things().iter().enumerate() {
        let colour = match thing.kind {
            Kind::Exit => Color::srgba(0.2, 1.0, 0.5, 0.4),
            Kind::Teleporter => Color::srgba(0.7, 0.35, 1.0, 0.4),
            Kind::JumpPad if thing.triangles.is_empty() => Color::srgba(0.3, 0.9, 1.0, 0.2),
            _ => continue,
        };
        let Some(node) = level.node(id) else { continue };
        let bounds = thing.bounds();
        commands.spawn((
            RegionBox,
            Mesh3d(meshes.add(Cuboid::from_size(bounds.size() * FILL))),
            MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..colour.into() })),
            Transform::from_translation(bounds.centre() - thing.position),
            ChildOf(node),
        ));
    }
}

/// A teleporter shows only while it is on.
fn show(mut boxes: Query<(&ChildOf, &mut Visibility), With<RegionBox>>, levels: Levels) {
    for (node, mut visibility) in &mut boxes {
        let is_teleporter = levels.thing(node.parent()).is_some_and(|thing| thing.kind == Kind::Teleporter);
        let is_off = is_teleporter && !levels.is_on(node.parent());
        visibility.set_if_neq(if is_off { Visibility::Hidden } else { Visibility::Inherited });
    }
}
