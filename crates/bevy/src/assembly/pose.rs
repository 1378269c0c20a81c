//! Puts the base, the turntable, the parts and the camera where the puzzle's state has them.

use bevy::{camera::primitives::Aabb, prelude::*};

use super::{
    Assembly, AssemblyState,
    build::{Built, Stand},
    play::Seated,
};
use crate::{
    interaction::Interactable,
    viewer::{Shot, Sightline, View},
};

/// Radians above the bench that the camera looks from, and its field of view.
const PITCH: f32 = 0.62;
const FOV: f32 = 0.62;
/// Seconds that the camera takes, each way.
const BLEND: f32 = 0.9;

pub fn seat(
    mut puzzles: Query<(Entity, &Stand, Option<(&Built, &AssemblyState, Has<Seated>)>)>,
    mut places: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    sightline: Res<Sightline>,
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
        _ = places.p1().get_mut(stand.base).map(|mut own| own.set_if_neq(base));
        let Some((Built { bounds: [min, max], .. }, state, true)) = built else { continue };
        // As near as it can be, with all of the box in view.
        let (turn, middle) = (
            Quat::from_rotation_x(-(PITCH + state.tilt)),
            min.midpoint(*max) - Vec3::Y * (max.y - min.y) * 0.12,
        );
        let tangents = Vec2::new(sightline.view.aspect, 1.0) * (FOV / 2.0).tan();
        let corners = (0..8).map(|i| {
            turn.inverse() * (Vec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), *max, *min) - middle)
        });
        let distance =
            corners.map(|corner| corner.z + (corner.xy().abs() / tangents).max_element()).fold(0.0, f32::max);
        let view = View {
            eye: base * (middle + turn * Vec3::Z * distance),
            rotation: base.rotation * turn,
            fov: FOV,
            ..sightline.view
        };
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
    Option<&'static Seated>,
);

pub fn pose(
    mut puzzles: Query<Puzzle>,
    mut nodes: Query<(&mut Transform, &mut Visibility, Option<&ChildOf>)>,
    (mut materials, sized, time): (ResMut<Assets<StandardMaterial>>, Query<(), With<Aabb>>, Res<Time>),
    mut commands: Commands,
) {
    let shown = |is_shown: bool| if is_shown { Visibility::Inherited } else { Visibility::Hidden };
    for (entity, puzzle, stand, built, state, visibility, mut interactable, seated) in &mut puzzles {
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
        _ = nodes.get_mut(stand.base).map(|mut base| base.1.set_if_neq(shown(visibility.get())));
        if let Ok((mut place, mut visibility, _)) = nodes.get_mut(stand.turntable) {
            place.set_if_neq(Transform::from_rotation(Quat::from_rotation_y(core.angle())));
            visibility.set_if_neq(shown(puzzle.shows_body));
        }
        let refusal = seated.map_or(0.0, |seated| seated.refusal);
        for (index, piece) in built.pieces.iter().enumerate() {
            let at = core.placement(&puzzle.config, &built.parts, index);
            // A part that is refused shakes its head.
            let shake = Quat::from_rotation_y(
                0.5 * refusal * (refusal * 42.0).sin() * f32::from(core.selected() == Some(index)),
            );
            let centre = at.position + at.rotation * built.parts[index].centre();
            let lying = Transform {
                translation: centre + shake * (at.position - centre),
                rotation: shake * at.rotation,
                scale: piece.scale,
            };
            let (parent, wanted) = core
                .slot_of(index)
                .map_or((stand.base, lying), |slot| (built.pieces[slot].parent, built.pieces[slot].local));
            if let Ok((mut place, _, own)) = nodes.get_mut(piece.entity) {
                place.set_if_neq(wanted);
                own.filter(|own| own.parent() != parent)
                    .inspect(|_| _ = commands.entity(piece.entity).try_insert(ChildOf(parent)));
            }
            _ = nodes.get_mut(piece.ghost).map(|mut ghost| {
                ghost.1.set_if_neq(shown(core.can_pick(setpiece::assembly::Pick::Slot(index))))
            });
        }
        if let Some(mut ghost) = core.selected().and_then(|_| materials.get_mut(&built.ghost)) {
            let calm = Color::srgba(0.75, 0.9, 1.0, 0.26 + 0.07 * (time.elapsed_secs_wrapped() * 4.0).sin());
            ghost.base_color = calm.mix(&Color::srgba(1.0, 0.15, 0.1, 0.5), (refusal * 4.0).min(1.0));
        }
    }
}
