//! Keeps the tracking space, the character and the viewer together.

use bevy::prelude::*;
use bevy_mod_openxr::{
    helper_traits::ToTransform,
    resources::{OxrFrameState, OxrViews},
    session::OxrSession,
};
use bevy_mod_xr::{session::XrTrackingRoot, spaces::XrPrimaryReferenceSpace};
use setpiece::{teleport::FootingInput, world::Placement};

use super::{session::Recentring, wearer::Traveller};
use crate::{
    character::{Aim, Character, CharacterState},
    tracking::Hands,
    viewer::{HeadTracked, Shrunk, Viewer},
    world::PhysicsWorld,
};

/// Metres from the floor to the eyes, where a runtime does not know its floor.
const EYES: f32 = 1.6;

type Body = (&'static mut Transform, &'static mut Aim, &'static Character, &'static CharacterState);

/// A runtime need not have a stage. Every one has a local space, which begins where the head does.
pub fn guess_floor(session: Res<OxrSession>, mut commands: Commands) {
    let floor = Isometry3d::from_translation(Vec3::NEG_Y * EYES);
    match session.create_reference_space(openxr::ReferenceSpaceType::LOCAL, floor) {
        Ok(space) => commands.insert_resource(XrPrimaryReferenceSpace(space)),
        Err(error) => error!("the headset has no space to be tracked in: {error}"),
    }
}

pub fn take_viewer(viewers: Query<Entity, (With<Viewer>, Without<HeadTracked>)>, mut commands: Commands) {
    for viewer in &viewers {
        commands.entity(viewer).try_insert(HeadTracked);
    }
}

pub fn follow(
    (views, mut traveller, shrunk): (Res<OxrViews>, ResMut<Traveller>, Query<&Shrunk>),
    mut root: Single<&mut Transform, (With<XrTrackingRoot>, Without<Viewer>)>,
    viewer: Single<(&mut Viewer, &mut Transform)>,
    (mut bodies, world): (Query<Body, (Without<XrTrackingRoot>, Without<Viewer>)>, PhysicsWorld),
) {
    let ([left, right], (mut viewer, mut camera)) = (&views[..], viewer.into_inner()) else { return };
    let [left, right] = [left, right].map(|eye| eye.pose.to_transform());
    let head = Transform::from_translation(left.translation.midpoint(right.translation))
        .with_rotation(left.rotation.slerp(right.rotation, 0.5));
    let Some((body, (mut feet, mut aim, character, state))) =
        viewer.body.and_then(|body| Some((body, bodies.get_mut(body).ok()?)))
    else {
        *camera = **root * head;
        return;
    };
    let input = FootingInput {
        head: Placement { position: head.translation, rotation: head.rotation },
        feet: feet.translation,
        yaw: aim.yaw,
        is_grounded: state.ground().is_some(),
    };
    let stand = traveller.footing.step(&character.config, &input, &world.seen_by(body));
    if stand.stride != Vec3::ZERO {
        feet.translation += stand.stride;
    }
    **root = Transform::from_translation(stand.space.position).with_rotation(stand.space.rotation);
    (*camera, viewer.to_head, aim.0) = (**root * head, Vec3::ZERO, stand.look);
    if let Some(Shrunk { size, about }) = shrunk.iter().next() {
        (root.translation, root.scale) = (about + (root.translation - about) * size, Vec3::splat(*size));
    }
}

/// Nothing is read once a session has stopped, so nothing may stay held.
pub fn let_go(mut hands: ResMut<Hands>) {
    *hands = default();
}

/// The runtime gives notice of a recentring, with the time from which its poses are in the new space.
pub fn recentre(
    frame: Res<OxrFrameState>,
    mut recentring: ResMut<Recentring>,
    mut traveller: ResMut<Traveller>,
) {
    let now = frame.predicted_display_time.as_nanos();
    if recentring.0.take_if(|from| now >= from.as_nanos()).is_some() {
        traveller.footing.recentre();
    }
}
