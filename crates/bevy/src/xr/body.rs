//! Keeps the tracking space, the character and the viewer together.

use bevy::prelude::*;
use bevy_mod_openxr::{helper_traits::ToTransform, resources::OxrViews};
use bevy_mod_xr::session::XrTrackingRoot;
use setpiece::{
    curves::{turn_between, yaw_of},
    teleport::{Arc, Move, Stick},
    world::{Capsule, Purpose, World},
};

use super::{Locomotion, XrEvent, actions::Actions};
use crate::{
    character::{Aim, Character, CharacterState},
    tracking::{Hands, placement},
    viewer::{Shrunk, Sightline, Viewer},
    world::PhysicsWorld,
};

/// Metres that the head may lean from over the feet before they follow.
const LEAN: f32 = 0.15;

#[derive(Resource, Default)]
pub struct Footing {
    /// How the tracking space is turned.
    yaw: f32,
    /// From the feet to under the head, in the world.
    lean: Vec3,
    /// The head in the tracking space, and the yaw that the character was given, in the last frame.
    last: Option<(Vec3, f32)>,
    sticks: [Stick; 2],
    pub arc: Option<Arc>,
}

type Body = (&'static mut Transform, &'static mut Aim, &'static Character, &'static CharacterState);

pub fn follow(
    (views, mut footing, shrunk): (Res<OxrViews>, ResMut<Footing>, Query<&Shrunk>),
    mut root: Single<&mut Transform, (With<XrTrackingRoot>, Without<Viewer>)>,
    viewer: Single<(&mut Viewer, &mut Transform)>,
    (mut bodies, world): (Query<Body, (Without<XrTrackingRoot>, Without<Viewer>)>, PhysicsWorld),
) {
    let ([left, right], (mut viewer, mut camera)) = (&views[..], viewer.into_inner()) else { return };
    let [left, right] = [left, right].map(|eye| eye.pose.to_transform());
    let head = Transform::from_translation(left.translation.midpoint(right.translation))
        .with_rotation(left.rotation.slerp(right.rotation, 0.5));
    if let Some((body, (mut feet, mut aim, character, state))) =
        viewer.body.and_then(|body| Some((body, bodies.get_mut(body).ok()?)))
    {
        // Whatever else has turned the character, such as a snap turn or a cutscene, turns the space about the head.
        let (was, aimed) = footing.last.unwrap_or((head.translation, yaw_of(*head.forward())));
        footing.yaw += turn_between(aimed, aim.yaw);
        let turn = Quat::from_rotation_y(footing.yaw);
        footing.lean += turn * (head.translation - was).with_y(0.0);
        if footing.lean.length() > LEAN && state.ground().is_some() {
            let ((way, reach), config) = (footing.lean.normalize_and_length(), &character.config);
            let shape =
                Capsule::upright(feet.translation + Vec3::Y * 0.05, config.radius, config.height - 0.05);
            let stride = way
                * world
                    .seen_by(body)
                    .cast(shape, way, reach, Purpose::Moving.into())
                    .map_or(reach, |hit| hit.distance);
            (feet.translation, footing.lean) = (feet.translation + stride, footing.lean - stride);
        }
        // A head that is pushed into a wall pushes the world away.
        footing.lean = footing.lean.clamp_length_max(LEAN * 1.01);
        **root = Transform::from_translation(
            feet.translation + footing.lean - turn * head.translation.with_y(0.0),
        )
        .with_rotation(turn);
        (aim.yaw, aim.pitch) = (yaw_of(turn * *head.forward()), head.forward().y.clamp(-1.0, 1.0).asin());
        footing.last = Some((head.translation, aim.yaw));
        (*camera, viewer.to_head) = (**root * head, Vec3::ZERO);
        if let Some(Shrunk { size, about }) = shrunk.iter().next() {
            (root.translation, root.scale) = (about + (root.translation - about) * size, Vec3::splat(*size));
        }
    } else {
        *camera = **root * head;
    }
}

pub fn travel(
    (actions, hands, locomotion, footing): (Res<Actions>, Res<Hands>, Res<Locomotion>, ResMut<Footing>),
    (mut bodies, world, sightline): (Query<Body>, PhysicsWorld, Res<Sightline>),
    mut events: MessageWriter<XrEvent>,
) {
    let footing = footing.into_inner();
    let (last, body) = (footing.arc.take(), sightline.body.filter(|_| sightline.is_free));
    let Some((body, (mut feet, mut aim, character, _))) =
        body.and_then(|body| Some((body, bodies.get_mut(body).ok()?)))
    else {
        return;
    };
    let config = locomotion
        .config
        .check()
        .inspect_err(|error| error_once!("teleporting is as usual: its {error}"))
        .map_or(default(), |()| locomotion.config);
    for ((stick, push), hand) in footing.sticks.iter_mut().zip(actions.pushes).zip(hands.iter()) {
        match (stick.step(&config, push), last.map(|arc| arc.landing)) {
            (Some(Move::Turn(by)), _) => (aim.yaw, _) = (aim.yaw + by, events.write(XrEvent::Turned(by))),
            (Some(Move::Teleport), Some(Ok(to))) => {
                (feet.translation, footing.lean, _) = (to, Vec3::ZERO, events.write(XrEvent::Teleported(to)))
            }
            (Some(Move::Teleport), Some(Err(why))) => _ = events.write(XrEvent::Refused(why)),
            _ => {}
        }
        let aimed = hand.pose.filter(|_| *stick == Stick::Aiming);
        footing.arc = aimed
            .map(|pose| {
                Arc::new(&config, &character.config, feet.translation, placement(pose), &world.seen_by(body))
            })
            .or(footing.arc);
    }
}
