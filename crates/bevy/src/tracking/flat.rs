//! Mouse, keyboard and gamepad as a pair of hands.

use std::time::Duration;

use avian3d::prelude::RigidBody;
use bevy::{
    input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest},
    prelude::*,
};
use setpiece::{
    curves::{damping, yaw_of},
    world::{Capsule, Purpose, World},
};

use super::{Grasp, Hands, Haptic, TrackedHand};
use crate::{
    input::{Binding, Device, Devices},
    viewer::Sightline,
    world::PhysicsWorld,
};

/// Metres between the imagined hands as a spell begins. It leaves them room to close as far as they can part.
const APART: f32 = 2.0;
/// Seconds that the spell outlasts the last turn of the wheel, or press of a key.
const LINGER: f32 = 0.45;
/// Metres from the eyes at which a load is carried.
const CARRY: f32 = 1.15;
/// Radians that a wrist twists for what would part the hands by a metre.
const TWIST: f32 = 14.0;

/// Stands in for the hands. The right one reaches for what is under the crosshair. The wheel, or two keys, points
/// the left at that and parts them; or twists the right, while it holds something.
#[derive(Resource, Debug, Clone, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct FlatHands {
    /// Whether it writes [`Hands`]. A headset turns it off; do the same to write them yourself.
    pub enabled: bool,
    /// Held, as the left mouse button is, to hold a thing.
    pub grab: Binding,
    /// Bring the hands together, and part them.
    pub spread: [Binding; 2],
    /// Metres that they part for a notch of the wheel.
    pub notch: f32,
    /// Metres that they part in a second of a key.
    pub speed: f32,
    /// Metres from the eyes that a hand reaches.
    pub reach: f32,
}

impl Default for FlatHands {
    fn default() -> Self {
        Self {
            enabled: true,
            grab: Binding::new(KeyCode::KeyG, GamepadButton::RightTrigger2),
            spread: [
                Binding::new(KeyCode::KeyF, GamepadButton::LeftTrigger),
                Binding::new(KeyCode::KeyR, GamepadButton::RightTrigger),
            ],
            notch: 0.04,
            speed: 0.28,
            reach: 2.6,
        }
    }
}

#[derive(Default)]
pub struct Pretence {
    /// Seconds for which the laser stays on.
    casting: f32,
    /// Metres that have been asked for, and that the hands have moved.
    parted: [f32; 2],
    /// Metres from the eyes to the right hand.
    distance: f32,
}

pub fn read(
    (flat, grasp, mut hands): (Res<FlatHands>, Res<Grasp>, ResMut<Hands>),
    (devices, sightline, time): (Devices, Res<Sightline>, Res<Time>),
    (world, bodies): (PhysicsWorld, Query<&RigidBody>),
    mut own: Local<Pretence>,
) {
    if !flat.enabled || !sightline.is_free {
        *own = default();
        if flat.enabled {
            *hands = default();
        }
        return;
    }
    let (view, held, seconds) = (sightline.own, grasp.held()[1], time.delta_secs());
    let (way, world) =
        (view.rotation * Vec3::NEG_Z, world.seen_by(sightline.body.unwrap_or(Entity::PLACEHOLDER)));
    let distance = world
        .cast(Capsule::ball(view.eye, 0.0), way, 100.0, Purpose::Seeing.into())
        .map_or(100.0, |hit| hit.distance);
    let (change, grabs) = (
        devices.wheel() * flat.notch + devices.axis(flat.spread) * flat.speed * seconds,
        devices.button(MouseButton::Left) || devices.held(flat.grab),
    );
    own.casting = match held {
        None if !grabs && (change != 0.0 || devices.button(MouseButton::Right)) => LINGER,
        None if !grabs => own.casting - seconds,
        _ => 0.0,
    };
    let is_casting = own.casting > 0.0;
    own.parted = match held.is_some() || is_casting && (grasp.is_aimed || own.parted[0].abs() < 0.1) {
        true => [own.parted[0] + change, own.parted[1]],
        false => [0.0; 2],
    };
    // They part only once a step has seen where they began.
    if grasp.inputs()[1].is_down {
        own.parted[1] += (own.parted[0] - own.parted[1]) * damping(25.0, seconds);
    }
    let behind = view.eye.distance(sightline.head);
    own.distance = match held.map(|held| bodies.get(held)) {
        Some(Ok(RigidBody::Dynamic)) => {
            own.distance + (behind + CARRY - own.distance) * damping(4.0, seconds)
        }
        Some(_) => own.distance,
        None => distance.min(behind + flat.reach),
    };
    let wand = sightline.head + view.rotation * vec3(-0.12, -0.14, -0.2);
    let aim = view.looking(wand, view.eye + way * (distance + 0.02)).rotation;
    let hand = |at: Vec3, turn: Quat, trigger: bool, is_ghost: bool| TrackedHand {
        pose: Some(Isometry3d::new(at, turn)),
        trigger,
        is_ghost,
        joints: None,
    };
    let upright = Quat::from_rotation_y(yaw_of(way)) * Quat::from_rotation_z(-own.parted[1] * TWIST);
    hands.0 = [
        hand(wand, aim, is_casting, true),
        match is_casting {
            true => hand(wand + Vec3::Y * (APART + own.parted[1]).max(0.0), aim, grasp.is_aimed, true),
            false => hand(
                view.eye + way * own.distance,
                upright,
                grabs && (held.is_some() || grasp.touched()[1].is_some()),
                false,
            ),
        },
    ];
}

pub fn rumble(
    (mut haptics, pads): (MessageReader<Haptic>, Query<Entity, With<Gamepad>>),
    (flat, device): (Res<FlatHands>, Res<Device>),
    mut requests: Option<ResMut<Messages<GamepadRumbleRequest>>>,
) {
    for &Haptic(hand, pulse) in haptics.read().filter(|_| flat.enabled && *device == Device::Gamepad) {
        let intensity =
            [GamepadRumbleIntensity::strong_motor, GamepadRumbleIntensity::weak_motor][hand](pulse.strength);
        let duration = Duration::try_from_secs_f32(pulse.seconds).unwrap_or_default();
        requests.iter_mut().for_each(|own| {
            _ = own.write_batch(pads.iter().map(|gamepad| GamepadRumbleRequest::Add {
                duration,
                intensity,
                gamepad,
            }))
        });
    }
}

#[derive(Component)]
pub struct Crosshair;

pub fn draw(
    mut dots: Query<&mut Visibility, With<Crosshair>>,
    (flat, sightline): (Res<FlatHands>, Res<Sightline>),
    mut commands: Commands,
) {
    let Ok(mut visibility) = dots.single_mut() else {
        let (margin, border_radius) = (auto().all(), BorderRadius::MAX);
        let node =
            Node { width: px(7), height: px(7), border: px(1).all(), margin, border_radius, ..default() };
        let paint =
            (BackgroundColor(Color::WHITE.with_alpha(0.7)), BorderColor::all(Color::BLACK.with_alpha(0.5)));
        commands.spawn((Crosshair, node, paint, Pickable::IGNORE, Visibility::Hidden));
        return;
    };
    visibility.set_if_neq(if flat.enabled && sightline.is_free {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
}
