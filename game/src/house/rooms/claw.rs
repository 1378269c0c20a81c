//! On a flat screen, the physics hand at the goose's table. It dips for what is under it, as a fairground claw does.

use bevy::prelude::*;
use bevy_setpiece::{
    character::PlayerControls,
    hand::HandTarget,
    input::Presses,
    interaction::Interacted,
    seat::Seat,
    theme::Controls,
    tracking::FlatHands,
    viewer::{Engages, Shot, Sightline, View},
};
use setpiece::curves::{damping, ramp};

use super::sorting::{TOP, clay_hand};
use crate::house::{
    Telling,
    story::Room,
    travel::{Nodes, OfRoom, is_in},
};

/// How far from the table's middle the hand may go.
const RANGE: Vec2 = vec2(0.85, 0.5);
/// Metres over the table of the palm as it hovers, grips and slaps.
const HEIGHTS: [f32; 3] = [0.3, 0.1, 0.06];
/// Seconds of holding at which the hand closes, and at which it rises again.
const GRAB: [f32; 2] = [0.35, 0.55];

#[derive(Component, Default)]
pub struct Claw {
    /// Across the table, from its middle.
    at: Vec2,
    held_for: f32,
    /// From 0 to 1.
    on_edge: f32,
}

impl Claw {
    /// Metres that it moves for a pixel of the mouse.
    pub const PIXEL: f32 = 0.0016;

    pub fn is_slapping(&self) -> bool {
        self.on_edge > 0.5
    }

    /// The point on the table that it is over.
    pub fn over(&self) -> Vec3 {
        TOP + vec3(self.at.x, 0.0, self.at.y)
    }
}

/// A ring on the table, under the hand.
#[derive(Component)]
struct Aim;

pub fn plugin(app: &mut App) {
    let steps = (begin, steer).chain().before(super::sorting::score);
    app.add_systems(Update, steps.run_if(is_in(Room::Yard)).in_set(Telling));
}

fn begin(
    (mut used, nodes, sightline): (MessageReader<Interacted>, Res<Nodes>, Res<Sightline>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let (true, Some(viewer)) = (used.read().any(|used| used.0 == nodes["table"]), sightline.viewer) else {
        return;
    };
    let hand = clay_hand(&mut materials);
    let view = View { fov: 0.85, ..sightline.own.looking(TOP + vec3(0.0, 1.05, 0.95), TOP + Vec3::Y * 0.06) };
    let place = Transform::from_translation(TOP + Vec3::Y * HEIGHTS[0]);
    commands.spawn((OfRoom, Claw::default(), hand, place, Engages(viewer), Shot { view, blend: [0.7; 2] }));
    let chalk = StandardMaterial { unlit: true, ..Color::srgb(1.0, 0.9, 0.6).into() };
    commands.spawn((
        OfRoom,
        Aim,
        Mesh3d(meshes.add(Torus::new(0.055, 0.063))),
        MeshMaterial3d(materials.add(chalk)),
    ));
}

fn steer(
    (hand, ring): (Single<(Entity, &mut Claw, &mut HandTarget)>, Single<(Entity, &mut Transform), With<Aim>>),
    (mut presses, time): (Presses, Res<Time>),
    (player, flat, controls): (Single<&PlayerControls>, Res<FlatHands>, Res<Controls>),
    mut commands: Commands,
) {
    let ((hand, mut claw, mut target), (ring, mut ring_place), seconds) =
        (hand.into_inner(), ring.into_inner(), time.delta_secs());
    if presses.take_for(Seat::FIRST, controls.back) {
        commands.entity(hand).despawn();
        commands.entity(ring).despawn();
        return;
    }
    let input = presses.of(Seat::FIRST);
    let slaps = input.button(MouseButton::Right) || input.held(player.jump);
    let holds = !slaps && (input.button(MouseButton::Left) || input.held(flat.grab));
    let stick =
        input.stick(player.walk, Gamepad::left_stick) * vec2(1.0, -1.0) * if slaps { 2.5 } else { 0.7 };
    claw.at = (claw.at + input.motion() * Claw::PIXEL + stick * seconds).clamp(-RANGE, RANGE);
    claw.held_for = (claw.held_for + seconds) * f32::from(holds);
    claw.on_edge += (f32::from(slaps) - claw.on_edge) * damping(14.0, seconds);
    let dipped = ramp(0.0, GRAB[0] * 0.7, claw.held_for) - ramp(GRAB[1], GRAB[1] + 0.25, claw.held_for);
    let height = HEIGHTS[0].lerp(HEIGHTS[1], dipped).lerp(HEIGHTS[2], claw.on_edge);
    // The fingers close a little ahead of the palm.
    target.pose = Some(Isometry3d::new(
        claw.over() + vec3(0.0, height, 0.025),
        Quat::from_rotation_z(-1.45 * claw.on_edge),
    ));
    (target.grip, ring_place.translation) = (f32::from(claw.held_for > GRAB[0]), claw.over());
}
