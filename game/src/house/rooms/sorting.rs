//! The goose's table: a physics hand puts apples in a basket, and slaps snails away.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_setpiece::{
    achievements::Feat,
    avian3d::prelude::{AngularVelocity, LinearVelocity},
    hand::{Grip, HandEvent, PhysicsHand},
    save::Keep,
    tracking::{Hands, TrackDriven},
    viewer::Sightline,
};
use setpiece::Side;

use super::{claw::Claw, yard::SORTING};
use crate::house::{
    Headset, Telling,
    guide::{Guide, Lesson},
    look::POSES_PER_SECOND,
    story::{Room, Story},
    travel::{Arrived, Finish, Nodes, OfRoom, is_in},
};

/// The middle of the table's top.
pub const TOP: Vec3 = vec3(0.0, 0.8, -24.5);
/// The basket's radius in metres.
const BASKET: f32 = 0.16;
/// Seconds for which a thing must lie still to be in the basket.
const SETTLED: f32 = 0.1;
/// Metres from the table within which tracked hands are solid.
const ARMS_LENGTH: f32 = 1.8;
/// The metres that a snail crawls from one pose to the next, and the radians that it turns. It goes in a small circle.
const SNAIL_STEP: f32 = 0.002;
const SNAIL_TURN: f32 = 0.05;

#[derive(Component, Default)]
pub struct Windfall {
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
    let crawling = crawl.run_if(on_timer(Duration::from_secs_f32(POSES_PER_SECOND.recip())));
    let steps = (solidify_hands, crawling, score).chain().after(super::yard::tell);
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

pub fn clay_hand(materials: &mut Assets<StandardMaterial>) -> PhysicsHand {
    PhysicsHand { material: Some(materials.add(Color::srgb(0.9, 0.62, 0.48))), ..default() }
}

/// In a headset, the player's own hands become physics hands at the table.
fn solidify_hands(
    solid: Query<(Entity, &PhysicsHand), With<TrackDriven>>,
    (story, headset, sightline): (Res<Story>, Res<Headset>, Res<Sightline>),
    hands: Res<Hands>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let is_at_table =
        headset.0 && story.step == SORTING && sightline.head.xz().distance(TOP.xz()) < ARMS_LENGTH;
    for side in Side::BOTH {
        let existing = solid.iter().find(|(_, hand)| hand.side == side);
        match (existing, hands.0[side].palm(side).filter(|_| is_at_table)) {
            (None, Some(palm)) => {
                let hand = PhysicsHand { side, ..clay_hand(&mut materials) };
                commands.spawn((OfRoom, hand, TrackDriven, Transform::from_isometry(palm)));
            }
            (Some((hand, _)), None) => commands.entity(hand).despawn(),
            _ => {}
        }
    }
}

/// A snail's head is along its X.
fn crawl(mut windfalls: Query<(&Windfall, &LinearVelocity, &mut Transform)>) {
    for (windfall, velocity, mut place) in &mut windfalls {
        let is_at_ease = place.up().y > 0.95 && velocity.length() < 0.05;
        if !windfall.is_apple && is_at_ease {
            let step = place.right().with_y(0.0) * SNAIL_STEP;
            place.translation += step;
            place.rotate_y(SNAIL_TURN);
        }
    }
}

pub fn score(
    mut windfalls: Query<(Entity, &mut Windfall, &mut Transform, &mut LinearVelocity, &mut AngularVelocity)>,
    (places, time): (Query<&GlobalTransform>, Res<Time>),
    hands: Populated<(&Grip, Option<&Claw>)>,
    mut hits: MessageReader<HandEvent>,
    (mut guide, mut story, nodes): (ResMut<Guide>, ResMut<Story>, Res<Nodes>),
    mut commands: Commands,
) -> Result {
    let is_snail = |body| windfalls.get(body).is_ok_and(|(_, windfall, ..)| !windfall.is_apple);
    let can_slap = hands.iter().any(|(_, claw)| claw.is_none_or(Claw::is_slapping));
    if hits.read().any(|event| matches!(*event, HandEvent::Hit { body, .. } if is_snail(body))) && can_slap {
        commands.write_message(Feat::once("slap"));
    }
    let basket = places.get(nodes["basket"])?.translation();
    let (mut apples_left, mut snails_left) = (0, 0);
    for (body, mut windfall, mut place, mut linear, mut angular) in &mut windfalls {
        let from_basket = place.translation - basket;
        let is_still = linear.length() < 0.1 && hands.iter().all(|(grip, _)| grip.held() != Some(body));
        let is_in_basket = windfall.settle(from_basket, is_still, time.delta_secs());
        let has_fallen = from_basket.y < -0.5;
        let is_astray = if windfall.is_apple { has_fallen } else { is_in_basket };
        if is_astray {
            *place = windfall.home.with_translation(windfall.home.translation + Vec3::Y * 0.15);
            linear.0 = Vec3::ZERO;
            angular.0 = Vec3::ZERO;
        }
        if windfall.is_apple && !is_in_basket {
            apples_left += 1;
        } else if !windfall.is_apple && !has_fallen {
            snails_left += 1;
        }
    }
    guide.aim(format!("Apples for the basket: {apples_left}\nSnails on the table: {snails_left}"));
    guide.teach(Lesson::Sort);
    if apples_left + snails_left == 0 {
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
