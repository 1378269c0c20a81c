//! The mouse as a hand.

use bevy::prelude::*;

use super::{HandTarget, PhysicsHand};
use crate::{input::Presses, seat::Seat};

/// The hand follows the cursor over a level plane. The wheel raises it, the left button grips, and the
/// right one turns it on edge to slap.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(PhysicsHand)]
pub struct MouseDriven {
    /// The plane's height in the world.
    pub height: f32,
    /// Metres that the wheel has raised the hand over the plane.
    pub lift: f32,
    /// Metres for one notch of the wheel.
    pub notch: f32,
    /// Metres from the camera that it may go.
    pub reach: f32,
    /// Held to go limp.
    pub limp: KeyCode,
}

impl Default for MouseDriven {
    fn default() -> Self {
        Self { height: 1.0, lift: 0.0, notch: 0.02, reach: 3.0, limp: KeyCode::Space }
    }
}

pub fn steer(
    mut hands: Query<(&mut MouseDriven, &PhysicsHand, &mut HandTarget)>,
    (windows, cameras, owners): (Query<&Window>, Query<(&Camera, &GlobalTransform)>, Query<&GlobalTransform>),
    presses: Presses,
) {
    if !presses.is_playing(Seat::FIRST) {
        return;
    }
    let devices = presses.of(Seat::FIRST);
    let on_screen = |(camera, _): &(&Camera, _)| camera.is_active && camera.order >= 0;
    let view = cameras.iter().filter(on_screen).min_by_key(|(camera, _)| camera.order);
    let ray = view
        .zip(windows.iter().find_map(Window::cursor_position))
        .and_then(|((camera, eye), cursor)| camera.viewport_to_world(eye, cursor).ok());
    for (mut mouse, hand, mut target) in &mut hands {
        mouse.lift = (mouse.lift + devices.wheel() * mouse.notch).min(mouse.reach).max(-mouse.reach);
        (target.grip, target.is_limp) =
            (f32::from(devices.button(MouseButton::Left)), devices.key(mouse.limp) > 0.0);
        let Some(ray) = ray else { continue };
        let distance = ray
            .intersect_plane(Vec3::Y * mouse.height, InfinitePlane3d::default())
            .map_or(mouse.reach, |distance| distance.min(mouse.reach));
        let roll = -1.45 * hand.side.sign() * f32::from(devices.button(MouseButton::Right));
        let turn =
            Quat::from_rotation_y(setpiece::curves::yaw_of(*ray.direction)) * Quat::from_rotation_z(roll);
        let pose = Isometry3d::new(ray.get_point(distance) + Vec3::Y * mouse.lift, turn);
        target.pose = Some(hand.target_for(pose, &owners));
    }
}
