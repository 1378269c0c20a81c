//! Tracked hands and the spell, against Avian.

use bevy::prelude::*;
use bevy_setpiece::{
    Side,
    avian3d::prelude::*,
    character::{Character, CharacterPlugin},
    parts::PartsPlugin,
    rewind::RewindPlugin,
    scaling::{Limit, Scalable, ScalingPlugin, SpellEvent},
    sound::SoundPlugin,
    tracking::{FlatHands, GrabEvent, Hands, Haptic},
};

use crate::{
    physics::{assert_at, block, place_of},
    run,
};

/// A floor, and hands that the test moves.
pub fn room() -> App {
    let sound = SoundPlugin { records: true, ..default() };
    let mut app = crate::app(
        64,
        (PhysicsPlugins::default(), CharacterPlugin, sound, ScalingPlugin, PartsPlugin, RewindPlugin),
    );
    app.world_mut().resource_mut::<FlatHands>().enabled = false;
    block(&mut app, [-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]);
    app
}

/// Half a metre on each side, and 5 kg.
pub fn cube(app: &mut App, middle: [f32; 3]) -> Entity {
    app.world_mut()
        .spawn((
            Scalable::default(),
            Collider::cuboid(0.5, 0.5, 0.5),
            Transform::from_translation(middle.into()),
        ))
        .id()
}

pub fn hold(app: &mut App, hand: usize, pose: impl Into<Isometry3d>, trigger: bool) {
    let hand = &mut app.world_mut().resource_mut::<Hands>().into_inner()[hand];
    (hand.pose, hand.trigger) = (Some(pose.into()), trigger);
}

pub fn size_of(app: &App, thing: Entity) -> f32 {
    app.world().get::<Transform>(thing).unwrap().scale.x
}

/// Points along -Z at a height of 0.1 m, parts the hands by so much in two seconds, and lets go.
pub fn cast<M: Message>(app: &mut App, metres: f32) -> Vec<M> {
    let (left, mut messages) = (vec3(0.0, 0.1, 5.0), run(app, 8));
    hold(app, 0, left, true);
    messages.extend(run(app, 4));
    for step in 0..200_u8 {
        hold(app, 1, left + Vec3::X * (0.5 + metres * (f32::from(step) / 128.0).min(1.0)), true);
        messages.extend(run(app, 1));
    }
    (0..2).for_each(|hand| hold(app, hand, left, false));
    messages.extend(run(app, 32));
    messages
}

#[test]
fn a_block_grows_from_where_it_rests_lifts_its_load_and_weighs_its_size_cubed() {
    let mut app = room();
    let [lower, upper] = [0.25, 0.75].map(|y| cube(&mut app, [0.0, y, 0.0]));
    let shaken = cast::<Haptic>(&mut app, 0.4);
    // Twelve times for a metre, less the 6 mm in which hands may tremble.
    let size = 12_f32.powf(0.394);
    assert!((size_of(&app, lower) / size - 1.0).abs() < 0.02, "{}", size_of(&app, lower));
    assert_at(&app, lower, [0.0, size / 4.0, 0.0], 0.03);
    assert_at(&app, upper, [0.0, size / 2.0 + 0.25, 0.0], 0.04);
    assert!(
        (app.world().get::<ComputedMass>(lower).unwrap().value() / (5.0 * size.powi(3)) - 1.0).abs() < 0.06
    );
    assert!(Side::BOTH.into_iter().all(|hand| shaken.iter().any(|own| own.0 == hand)));
}

#[test]
fn a_block_lifts_a_character_and_is_wedged_only_when_their_head_meets_the_ceiling() {
    // Under 3 m, someone 1.8 m tall leaves room for a size of 2.4.
    for (ceiling, most, limit) in [(9.0, 4.0, Limit::Most), (3.0, 2.4, Limit::Wedged)] {
        let mut app = room();
        block(&mut app, [-3.0, ceiling, -3.0], [3.0, ceiling + 0.1, 3.0]);
        let thing = cube(&mut app, [0.0, 0.25, 0.0]);
        let rider = app.world_mut().spawn((Character::default(), Transform::from_xyz(0.0, 0.52, 0.0))).id();
        let mut stops = cast::<SpellEvent>(&mut app, 2.0);
        stops.retain(|event| matches!(event, SpellEvent::Stopped(..)));
        assert_eq!(stops, [SpellEvent::Stopped(thing, limit)]);
        assert!((size_of(&app, thing) - most).abs() < 0.05, "{}", size_of(&app, thing));
        assert_at(&app, rider, [0.0, most / 2.0, 0.0], 0.06);
    }
}

#[test]
fn growth_stops_at_the_ceiling() {
    // The ceiling is at 1.2 m: room for a size of 2.4, or of 1.4 under a load.
    for (has_load, most) in [(false, 2.4), (true, 1.4)] {
        let mut app = room();
        block(&mut app, [-3.0, 1.2, -3.0], [3.0, 1.25, 3.0]);
        let (thing, load) =
            (cube(&mut app, [0.0, 0.25, 0.0]), has_load.then(|| cube(&mut app, [0.0, 0.75, 0.0])));
        assert!(cast::<SpellEvent>(&mut app, 1.0).contains(&SpellEvent::Stopped(thing, Limit::Wedged)));
        assert!((size_of(&app, thing) - most).abs() < 0.05, "{}", size_of(&app, thing));
        assert_at(&app, thing, [0.0, most / 4.0, 0.0], 0.03);
        load.into_iter().for_each(|load| assert_at(&app, load, [0.0, 0.95, 0.0], 0.03));
    }
}

#[test]
fn a_trigger_at_a_thing_grabs_it_and_a_throw_keeps_the_speed_of_the_hand() {
    let mut app = room();
    let (thing, mut at) = (cube(&mut app, [0.0, 0.25, 0.0]), vec3(0.0, 0.52, 0.0));
    app.update();
    hold(&mut app, 1, at, false);
    run::<GrabEvent>(&mut app, 8);
    hold(&mut app, 1, at, true);
    assert_eq!(run::<GrabEvent>(&mut app, 4), [GrabEvent::Grabbed(Side::Right, thing)]);
    let velocity = vec3(3.0, 2.0, 0.0);
    for _ in 0..48 {
        at += velocity / 64.0;
        hold(&mut app, 1, at, true);
        assert_eq!(run::<SpellEvent>(&mut app, 1), []);
    }
    assert!(place_of(&app, thing).distance(at) < 0.45);
    hold(&mut app, 1, at, false);
    assert_eq!(run::<GrabEvent>(&mut app, 1), [GrabEvent::Released(Side::Right, thing)]);
    assert!(app.world().get::<LinearVelocity>(thing).unwrap().distance(velocity) < 0.4);
}
