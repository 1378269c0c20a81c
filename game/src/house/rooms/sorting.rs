//! The goose's table: a physics hand puts apples in a basket, and slaps snails away.

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Feat,
    avian3d::prelude::{AngularVelocity, LinearVelocity},
    character::PlayerControls,
    hand::{Grip, HandEvent, HandTarget, PhysicsHand},
    input::Presses,
    interaction::Interacted,
    save::Keep,
    seat::Seat,
    theme::Controls,
    tracking::FlatHands,
    viewer::{Engages, Shot, Sightline, View},
};
use setpiece::curves::{damping, ramp};

use crate::house::{
    Telling,
    guide::{Guide, Lesson},
    story::{Room, Story},
    travel::{Arrived, Finish, Nodes, OfRoom, is_in},
};

/// The middle of the table's top, and how far from that the hand may go.
const TOP: Vec3 = vec3(0.0, 0.8, -24.5);
const RANGE: Vec2 = vec2(0.85, 0.5);
/// Metres over the table of the palm as it hovers, grips and slaps.
const HEIGHTS: [f32; 3] = [0.3, 0.1, 0.06];
/// Seconds of holding at which the hand closes, and at which it rises again.
const GRAB: [f32; 2] = [0.35, 0.55];
const BASKET: f32 = 0.16;
/// Seconds for which a thing must lie still to be in the basket.
const SETTLED: f32 = 0.1;

/// The hand, which dips for what is under it as a fairground claw does.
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

    /// The point on the table that it is over.
    pub fn over(&self) -> Vec3 {
        TOP + vec3(self.at.x, 0.0, self.at.y)
    }
}

/// A ring on the table, under the hand.
#[derive(Component)]
struct Aim;

#[derive(Component, Default)]
struct Windfall {
    is_apple: bool,
    home: Transform,
    lain_for: f32,
}

impl Windfall {
    /// Whether it now lies in the basket, `from` its foot. A heap may rise over the rim.
    fn settle(&mut self, from: Vec3, is_still: bool, seconds: f32) -> bool {
        let lies = is_still && from.xz().length() < BASKET && from.y > 0.0;
        self.lain_for = if lies { self.lain_for + seconds } else { 0.0 };
        self.lain_for > SETTLED
    }
}

pub fn plugin(app: &mut App) {
    let steps = (begin, steer, score).chain().after(super::yard::tell);
    app.add_observer(arrive)
        .keep::<Windfall, _>("windfall", |_| None, restore_version_2)
        .add_systems(Update, steps.run_if(is_in(Room::Yard)).in_set(Telling));
}

/// A saved game of version 2 has only where each thing lies. Since then, it is kept as any body is.
fn restore_version_2(mut windfall: EntityWorldMut, place: Transform) {
    if let Some(mut transform) = windfall.get_mut::<Transform>() {
        *transform = place.with_scale(transform.scale);
    }
}

fn arrive(
    _: On<Arrived>,
    things: Query<(Entity, &Name, &Transform), With<LinearVelocity>>,
    mut commands: Commands,
) {
    for (entity, name, &home) in
        things.iter().filter(|(_, name, _)| name.starts_with("apple") || name.starts_with("snail"))
    {
        commands.entity(entity).insert(Windfall { is_apple: name.starts_with("apple"), home, ..default() });
    }
}

fn begin(
    (mut used, nodes, sightline): (MessageReader<Interacted>, Res<Nodes>, Res<Sightline>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let (true, Some(viewer)) = (used.read().any(|used| used.0 == nodes["table"]), sightline.viewer) else {
        return;
    };
    let hand = PhysicsHand { material: Some(materials.add(Color::srgb(0.9, 0.62, 0.48))), ..default() };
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

fn score(
    mut windfalls: Query<(Entity, &mut Windfall, &mut Transform, &mut LinearVelocity, &mut AngularVelocity)>,
    (places, time): (Query<&GlobalTransform>, Res<Time>),
    (hand, mut hits): (Single<(&Claw, &Grip)>, MessageReader<HandEvent>),
    (mut guide, mut story, nodes): (ResMut<Guide>, ResMut<Story>, Res<Nodes>),
    mut commands: Commands,
) -> Result {
    let (claw, grip) = *hand;
    let is_snail = |body| windfalls.get(body).is_ok_and(|(_, own, ..)| !own.is_apple);
    if hits.read().any(|event| matches!(*event, HandEvent::Hit { body, .. } if is_snail(body)))
        && claw.on_edge > 0.5
    {
        commands.write_message(Feat::once("slap"));
    }
    let (basket, mut left) = (places.get(nodes["basket"])?.translation(), [0; 2]);
    for (body, mut windfall, mut place, mut linear, mut angular) in &mut windfalls {
        let from = place.translation - basket;
        let is_still = linear.length() < 0.1 && grip.held() != Some(body);
        let (has_fallen, is_in_basket) = (from.y < -0.5, windfall.settle(from, is_still, time.delta_secs()));
        // What goes to the wrong place comes back.
        if if windfall.is_apple { has_fallen } else { is_in_basket } {
            (*place, linear.0, angular.0) = (
                windfall.home.with_translation(windfall.home.translation + Vec3::Y * 0.15),
                Vec3::ZERO,
                Vec3::ZERO,
            );
        }
        left[usize::from(!windfall.is_apple)] +=
            u8::from(if windfall.is_apple { !is_in_basket } else { !has_fallen });
    }
    guide.aim(format!("Apples for the basket: {}\nSnails on the table: {}", left[0], left[1]));
    guide.teach(Lesson::Sort);
    if left == [0; 2] {
        guide.tell("That will do, says the goose");
        story.learnt.insert(Lesson::Sort);
        commands.trigger(Finish(2.0));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apple_on_a_heap_is_in_the_basket_and_one_beside_or_under_it_is_not() {
        let lies = |from| Windfall::default().settle(from, true, 1.0);
        // Apples are 8 cm across, on a floor 1.5 cm thick.
        assert!([0.055, 0.135, 0.215].into_iter().all(|height| lies(Vec3::Y * height)));
        assert!(!lies(vec3(0.22, 0.04, 0.0)) && !lies(Vec3::Y * -0.76));
        assert!(
            !Windfall::default().settle(Vec3::Y * 0.24, true, 1.0 / 60.0),
            "it has only just been let go"
        );
    }
}
