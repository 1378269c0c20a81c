//! Figures, flames and props that move for show. They hold each pose for an eighth of a second, as clay does on film.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_setpiece::{dialogue::Conversation, viewer::Sightline};
use setpiece::curves::turn_between;

pub const POSES_PER_SECOND: f32 = 8.0;
/// The share of the way to the player that a watcher turns in one pose.
const TURN_PER_POSE: f32 = 0.4;
/// Seconds from one blink to the next, and the height of a shut eye.
const BLINK_PERIOD: f32 = 3.4;
const SHUT: f32 = 0.12;
/// The share of a gesture that is made while nobody is being talked to.
const IDLE_GESTURE: f32 = 0.2;
/// Radians a second.
const SPIN_RATE: f32 = 1.5;

/// Turns about its own Y, so that its +Z faces the player.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Watching {
    /// Metres beyond which it loses interest.
    range: f32,
    /// The most radians that it turns.
    most: f32,
    #[reflect(ignore)]
    turned: f32,
}

/// An eye, which is squashed along its Y now and then.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Blinking;

/// Rocks to and fro.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Swaying {
    /// Radians about each axis, and metres along each, at the end of a swing.
    turn: Vec3,
    shift: Vec3,
    /// Of a whole swing.
    seconds: f32,
    /// The share of a swing by which it is ahead.
    phase: f32,
    /// Whether it rocks in full only while a speaker above it is in a talk.
    is_gesture: bool,
}

/// A flame, which leaps and leans about its base, or a flame's light.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Flickering;

/// Turns slowly, to catch the eye.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Spinning;

/// How a node stood before it was first moved, and how bright its light was.
#[derive(Component)]
struct Rest {
    transform: Transform,
    intensity: f32,
}

/// The seconds at which the pose that is showing was struck.
#[derive(Resource, Default, PartialEq)]
struct PoseTime(f32);

pub fn plugin(app: &mut App) {
    let poses = (watch, blink, sway, flicker).chain().run_if(resource_changed::<PoseTime>);
    app.init_resource::<PoseTime>()
        .register_type::<Watching>()
        .register_type::<Blinking>()
        .register_type::<Swaying>()
        .register_type::<Flickering>()
        .register_type::<Spinning>()
        .add_systems(Update, (note_rest, advance, poses, spin).chain());
}

/// A number from -1 to 1 that is always the same for the same seed, and unlike that of the next.
pub fn scatter(seed: f32) -> f32 {
    ((seed * 12.9898).sin() * 43_758.547).rem_euclid(1.0) * 2.0 - 1.0
}

fn note_rest(
    nodes: Query<
        (Entity, &Transform, Option<&PointLight>),
        Or<(Added<Watching>, Added<Blinking>, Added<Swaying>, Added<Flickering>)>,
    >,
    mut commands: Commands,
) {
    for (entity, &transform, light) in &nodes {
        let intensity = light.map_or(0.0, |light| light.intensity);
        commands.entity(entity).try_insert(Rest { transform, intensity });
    }
}

fn advance(time: Res<Time>, mut pose_time: ResMut<PoseTime>) {
    pose_time.set_if_neq(PoseTime((time.elapsed_secs() * POSES_PER_SECOND).floor() / POSES_PER_SECOND));
}

fn watch(
    mut watchers: Query<(&mut Watching, &Rest, &mut Transform, &ChildOf)>,
    places: Query<&GlobalTransform>,
    sightline: Res<Sightline>,
) {
    for (mut watching, rest, mut transform, child_of) in &mut watchers {
        let Ok(parent) = places.get(child_of.parent()) else { continue };
        let to_player =
            parent.mul_transform(rest.transform).affine().inverse().transform_point3(sightline.head);
        let mut wanted = 0.0;
        if to_player.length() < watching.range {
            wanted = to_player.x.atan2(to_player.z).clamp(-watching.most, watching.most);
        }
        let can_turn_round = watching.most >= TAU / 2.0;
        let left =
            if can_turn_round { turn_between(watching.turned, wanted) } else { wanted - watching.turned };
        watching.turned += left * TURN_PER_POSE;
        transform.rotation = rest.transform.rotation * Quat::from_rotation_y(watching.turned);
    }
}

fn blink(mut eyes: Query<(&Rest, &mut Transform), With<Blinking>>, time: Res<PoseTime>) {
    let is_shut = time.0 % BLINK_PERIOD < 1.0 / POSES_PER_SECOND;
    for (rest, mut transform) in &mut eyes {
        transform.scale.y = rest.transform.scale.y * if is_shut { SHUT } else { 1.0 };
    }
}

fn sway(
    mut nodes: Query<(Entity, &Swaying, &Rest, &mut Transform)>,
    parents: Query<&ChildOf>,
    talks: Query<&Conversation>,
    time: Res<PoseTime>,
) {
    for (entity, swaying, rest, mut transform) in &mut nodes {
        let mut swing = ((time.0 / swaying.seconds.max(0.1) + swaying.phase) * TAU).sin();
        if swaying.is_gesture && !talks.iter_many(parents.iter_ancestors(entity)).any(Conversation::is_shown)
        {
            swing *= IDLE_GESTURE;
        }
        transform.translation = rest.transform.translation + swaying.shift * swing;
        transform.rotation = rest.transform.rotation * Quat::from_scaled_axis(swaying.turn * swing);
    }
}

fn flicker(
    mut flames: Query<(&Rest, &mut Transform, Option<&mut PointLight>), With<Flickering>>,
    time: Res<PoseTime>,
) {
    for (rest, mut transform, light) in &mut flames {
        // Its place tells one flame from the next.
        let seed = time.0 % 64.0 + rest.transform.translation.dot(vec3(3.1, 5.7, 7.3));
        if let Some(mut light) = light {
            light.intensity = rest.intensity * (1.0 + 0.14 * scatter(seed));
            continue;
        }
        let stretch = 1.0 + 0.24 * scatter(seed);
        let lean = vec3(scatter(seed + 0.3), 0.0, scatter(seed + 0.6)) * 0.12;
        transform.scale =
            rest.transform.scale * vec3(stretch.sqrt().recip(), stretch, stretch.sqrt().recip());
        transform.rotation = rest.transform.rotation * Quat::from_scaled_axis(lean);
    }
}

fn spin(mut things: Query<&mut Transform, With<Spinning>>, time: Res<Time>) {
    for mut transform in &mut things {
        transform.rotate_y(SPIN_RATE * time.delta_secs());
    }
}
