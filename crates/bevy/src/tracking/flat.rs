//! Mouse, keyboard and gamepad as a pair of hands.

use std::time::Duration;

use avian3d::prelude::RigidBody;
use bevy::{
    input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest},
    prelude::*,
};
use serde::{Deserialize, Serialize};
use setpiece::{
    curves::{damping, yaw_of},
    tracking::{WheelHands, WheelInput},
    world::{Capsule, Purpose, World},
};

use super::{Grasp, Hands, Haptic, TrackedHand};
use crate::{
    input::{Binding, Device, Presses},
    overlay::{Overlays, Panel, Panels},
    seat::Seat,
    viewer::Sightline,
    world::PhysicsWorld,
};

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
            notch: WheelHands::NOTCH,
            speed: WheelHands::KEY_SPEED,
            reach: 2.6,
        }
    }
}

#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pretence {
    #[serde(flatten)]
    wheel: WheelHands,
    /// Metres from the eyes to the right hand.
    distance: f32,
}

pub fn read(
    (flat, grasp, mut hands): (Res<FlatHands>, Res<Grasp>, ResMut<Hands>),
    presses: Presses,
    sightline: Res<Sightline>,
    time: Res<Time>,
    world: PhysicsWorld,
    bodies: Query<&RigidBody>,
    mut pretence: ResMut<Pretence>,
) {
    // What they hold stays held through a pause.
    if flat.enabled && !presses.is_playing(Seat::FIRST) {
        return;
    }
    let devices = presses.of(Seat::FIRST);
    if !flat.enabled || !sightline.is_free {
        *pretence = default();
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
    let grabs = devices.button(MouseButton::Left) || devices.held(flat.grab);
    let input = WheelInput {
        change: devices.wheel() * flat.notch + devices.axis(flat.spread) * flat.speed * seconds,
        points: devices.button(MouseButton::Right),
        grabs,
        is_holding: held.is_some(),
        is_aimed: grasp.is_aimed,
        is_trigger_seen: grasp.inputs()[1].is_down,
    };
    pretence.wheel.step(&input, seconds);
    let is_casting = pretence.wheel.is_casting();
    let behind = view.eye.distance(sightline.head);
    pretence.distance = match held.map(|held| bodies.get(held)) {
        Some(Ok(RigidBody::Dynamic)) => {
            pretence.distance + (behind + CARRY - pretence.distance) * damping(4.0, seconds)
        }
        Some(_) => pretence.distance,
        None => distance.min(behind + flat.reach),
    };
    let [left, right] = pretence.wheel.placements(&view, sightline.head, distance);
    let hand = |at: Vec3, turn: Quat, trigger: bool, is_ghost: bool| TrackedHand {
        pose: Some(Isometry3d::new(at, turn)),
        trigger,
        is_ghost,
        ..default()
    };
    let right_hand = if is_casting {
        hand(right.position, right.rotation, grasp.is_aimed, true)
    } else {
        let upright =
            Quat::from_rotation_y(yaw_of(way)) * Quat::from_rotation_z(-pretence.wheel.parted() * TWIST);
        let has_something = held.is_some() || grasp.touched()[1].is_some();
        hand(view.eye + way * pretence.distance, upright, grabs && has_something, false)
    };
    hands.0 = [hand(left.position, left.rotation, is_casting, true), right_hand];
}

pub fn rumble(
    mut haptics: MessageReader<Haptic>,
    presses: Presses,
    flat: Res<FlatHands>,
    device: Res<Device>,
    mut requests: Option<ResMut<Messages<GamepadRumbleRequest>>>,
) {
    for &Haptic(hand, pulse) in haptics.read() {
        let Some(requests) = requests.as_mut().filter(|_| flat.enabled && *device == Device::Gamepad) else {
            continue;
        };
        let motor = [GamepadRumbleIntensity::strong_motor, GamepadRumbleIntensity::weak_motor][hand];
        let duration = Duration::try_from_secs_f32(pulse.seconds).unwrap_or_default();
        for &gamepad in presses.gamepads(Seat::FIRST) {
            requests.write(GamepadRumbleRequest::Add { duration, intensity: motor(pulse.strength), gamepad });
        }
    }
}

#[derive(PartialEq)]
pub struct Crosshair;

impl Panel for Crosshair {
    fn is_on(panels: &Panels) -> bool {
        panels.crosshair
    }
}

pub fn draw(flat: Res<FlatHands>, overlays: Overlays<Crosshair>, mut commands: Commands) {
    let is_wanted = flat.enabled && overlays.sightlines.get(Seat::FIRST).is_free;
    if let Some(root) = overlays.show(Seat::FIRST, is_wanted.then_some(Crosshair), &mut commands) {
        let dot = Node {
            width: px(7),
            height: px(7),
            border: px(1).all(),
            margin: auto().all(),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        let paint =
            (BackgroundColor(Color::WHITE.with_alpha(0.7)), BorderColor::all(Color::BLACK.with_alpha(0.5)));
        commands.spawn((dot, paint, Pickable::IGNORE, ChildOf(root)));
    }
}
