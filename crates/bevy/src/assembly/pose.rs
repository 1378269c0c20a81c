//! Puts the base, the turntable, the parts and the camera where the puzzle's state has them.

use bevy::{camera::primitives::Aabb, prelude::*};
use setpiece::{assembly::Bench, world::Placement};

use super::{
    Assembly, AssemblyState,
    build::{Built, Stand},
    play::Sitter,
};
use crate::{
    config::or_default,
    interaction::Interactable,
    overlay::visible_if,
    seat::PerSeat,
    viewer::{Shot, Sightline},
};

/// Seconds that the camera takes, each way.
const BLEND: f32 = 0.9;

pub fn seat(
    mut puzzles: Query<(Entity, &Stand, Option<(&Built, &AssemblyState, Option<&Sitter>)>)>,
    mut places: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    sightlines: PerSeat<Sightline>,
    mut commands: Commands,
) {
    for (entity, stand, built) in &mut puzzles {
        let frame = places.p0().compute_global_transform(entity).unwrap_or_default().affine();
        let base = Transform::from_translation(frame.translation.into()).aligned_by(
            Vec3::Y,
            Vec3::from(frame.matrix3.y_axis),
            Vec3::Z,
            Vec3::from(frame.matrix3.z_axis),
        );
        if let Ok(mut place) = places.p1().get_mut(stand.base) {
            place.set_if_neq(base);
        }
        let Some((built, state, Some(sitter))) = built else { continue };
        let base = Placement { position: base.translation, rotation: base.rotation };
        let view = Bench::view(base, built.bounds, state.tilt, sightlines.get(sitter.seat).view.aspect);
        commands.entity(entity).try_insert(Shot { view, blend: [BLEND; 2] });
    }
}

type Puzzle = (
    Entity,
    &'static Assembly,
    &'static Stand,
    &'static Built,
    &'static AssemblyState,
    &'static InheritedVisibility,
    &'static mut Interactable,
    Option<&'static Sitter>,
);

pub fn pose(
    mut puzzles: Query<Puzzle>,
    mut nodes: Query<(&mut Transform, &mut Visibility, Option<&ChildOf>)>,
    (mut materials, sized, time): (ResMut<Assets<StandardMaterial>>, Query<(), With<Aabb>>, Res<Time>),
    mut commands: Commands,
) {
    for (entity, puzzle, stand, built, state, visibility, mut interactable, sitter) in &mut puzzles {
        let Some(core) = state.core().filter(|core| core.fits(built.parts.len())) else { continue };
        if interactable.enabled != (puzzle.shows_body && !core.is_finished()) {
            interactable.enabled ^= true;
        }
        if !sized.contains(entity) {
            // It has no meshes of its own, so this is what the player looks at to use it.
            commands.entity(entity).try_insert(Aabb {
                center: built.ball.0.into(),
                half_extents: Vec3A::splat(built.ball.1 * 0.8),
            });
        }
        _ = nodes.get_mut(stand.base).map(|mut base| base.1.set_if_neq(visible_if(visibility.get())));
        if let Ok((mut place, mut visibility, _)) = nodes.get_mut(stand.turntable) {
            place.set_if_neq(Transform::from_rotation(Quat::from_rotation_y(core.angle())));
            visibility.set_if_neq(visible_if(puzzle.shows_body));
        }
        let bench = sitter.map(|sitter| sitter.bench).unwrap_or_default();
        let config = or_default(&puzzle.config);
        for (index, piece) in built.pieces.iter().enumerate() {
            let mut at = core.placement(&config, &built.parts, index);
            if core.selected() == Some(index) {
                at = bench.shaken(&built.parts[index], at);
            }
            let lying = Transform { translation: at.position, rotation: at.rotation, scale: piece.scale };
            let (parent, wanted) = core
                .slot_of(index)
                .map_or((stand.base, lying), |slot| (built.pieces[slot].parent, built.pieces[slot].local));
            if let Ok((mut place, _, child_of)) = nodes.get_mut(piece.entity) {
                place.set_if_neq(wanted);
                if child_of.is_some_and(|child_of| child_of.parent() != parent) {
                    commands.entity(piece.entity).try_insert(ChildOf(parent));
                }
            }
            _ = nodes.get_mut(piece.ghost).map(|mut ghost| {
                ghost.1.set_if_neq(visible_if(core.can_pick(setpiece::assembly::Pick::Slot(index))))
            });
        }
        if let Some(mut ghost) = core.selected().and_then(|_| materials.get_mut(&built.ghost)) {
            ghost.base_color = Srgba::from_f32_array(bench.ghost_colour(time.elapsed_secs_wrapped())).into();
        }
    }
}
