//! The crawler, its whispers, and the flares that drive it off.

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::PlayerControls,
    crawler::{
        Crawler, CrawlerConfig, CrawlerEvent, CrawlerRig, CrawlerState, CrumbTrails, Mood, Prey, Visor,
    },
    input::Presses,
    meshes::Opacity,
    parts::Inventory,
    save::Keep,
    seat::Seat,
    sound::{Sound, SoundConfig},
    tracking::{FlatHands, Grasp},
    viewer::Sightline,
};
use serde::{Deserialize, Serialize};

use super::ending::Burning;
use crate::house::{
    Telling,
    assets::{everywhere, sound},
    guide::{Guide, Lesson},
    story::{Room, Story},
    travel::{Arrived, Nodes, OfRoom, Travel, is_in, to_checkpoint},
};

pub const FLARE: &str = "flare";
/// Seconds that a flare burns, and metres that it keeps the crawler off.
const FLARE_SECONDS: f32 = 12.0;
const FLARE_RADIUS: f32 = 8.0;
/// Seconds of roaming after which it comes looking.
const PATIENCE: f32 = 25.0;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Hunter {
    /// The storey whose den it last came out of.
    storey: Option<usize>,
    bored: f32,
}

/// With its seconds left.
#[derive(Component)]
struct Flare(f32);

pub fn plugin(app: &mut App) {
    let steps = (react, haunt, whisper, light_flare).chain().after(super::descend);
    app.add_observer(arrive)
        .keep_component::<Hunter>("hunter")
        .add_systems(Update, (burn_flares, scare).chain().after(light_flare).in_set(Telling))
        .add_systems(
            Update,
            steps.run_if(is_in(Room::Cellars).and_then(not(any_with_component::<Burning>))).in_set(Telling),
        );
}

fn arrive(
    _: On<Arrived>,
    (story, assets): (Res<Story>, Res<AssetServer>),
    player: Single<Entity, With<PlayerControls>>,
    mut trails: ResMut<CrumbTrails>,
    mut commands: Commands,
) {
    if story.room != Room::Cellars {
        return;
    }
    commands.entity(*player).insert(Prey::default());
    // A player who runs gets away, and one who walks does not.
    let config = CrawlerConfig { roam_speed: 1.7, chase_speed: 3.8, sight_range: 11.0, ..default() };
    // A recorded game must replay exactly, so crumbs come at a pace that a slow machine can keep.
    trails.is_repeatable = true;
    trails.per_step = 4;
    let breath =
        SoundConfig { repeat: Some([1.5, 3.5]), far: 16.0, muffling: 0.4, pitch_spread: 2.0, ..default() };
    commands.spawn((
        (OfRoom, Name::new("crawler"), Hunter { storey: None, bored: 0.0 }),
        Crawler { config, seed: story.seed, ..default() },
        (CrawlerRig::creature(&assets), Visor::default()),
        sound(&assets, &["whisper0", "whisper1", "whisper2"]).captioned("Whispering").with(breath),
    ));
}

fn react(
    (mut events, crawler): (MessageReader<CrawlerEvent>, Single<(&mut Hunter, &Transform)>),
    (assets, mut guide, mut travel): (Res<AssetServer>, ResMut<Guide>, ResMut<Travel>),
    mut commands: Commands,
) {
    let (mut hunter, place) = crawler.into_inner();
    for event in events.read() {
        match event {
            CrawlerEvent::Footfall(_) => {
                let config = SoundConfig { volume: 0.35, pitch_spread: 4.0, far: 12.0, ..default() };
                commands.spawn(sound(&assets, &["skitter"]).with(config).at(place.translation));
            }
            CrawlerEvent::Stalked(..) => {
                commands
                    .spawn(sound(&assets, &["skitter"]).captioned("Something creeps").at(place.translation));
            }
            CrawlerEvent::Charged(..) => {
                commands.spawn(sound(&assets, &["shriek"]).captioned("It is coming").at(place.translation));
            }
            CrawlerEvent::Reared(..) => {
                commands
                    .spawn(sound(&assets, &["rattle"]).captioned("It rears to pounce").at(place.translation));
            }
            CrawlerEvent::Caught(..) => {
                guide.tell("Cold hands. You wake at the start of this floor");
                commands.spawn(everywhere(&assets, "shriek", 0.6));
                commands.run_system_cached(to_checkpoint);
                (hunter.storey, travel.dark) = (None, 1.0);
            }
            _ => {}
        }
    }
}

/// Keeps it on the player's storey, and never long away.
fn haunt(
    crawler: Single<(&mut Hunter, &mut CrawlerState, &mut Transform)>,
    places: Query<&GlobalTransform>,
    (story, nodes, sightline, time): (Res<Story>, Res<Nodes>, Res<Sightline>, Res<Time>),
) -> Result {
    let (mut hunter, mut state, mut place) = crawler.into_inner();
    if hunter.storey.replace(story.step) != Some(story.step) {
        place.translation = places.get(nodes[format!("den {}", story.step)])?.translation();
    }
    hunter.bored = (hunter.bored + time.delta_secs()) * f32::from(state.mood() == Mood::Roam);
    if hunter.bored > PATIENCE {
        state.lure(sightline.head);
    }
    Ok(())
}

fn whisper(
    crawler: Single<(&CrawlerState, &mut Sound)>,
    (mut guide, inventory): (ResMut<Guide>, Res<Inventory>),
) {
    let (state, mut whispers) = crawler.into_inner();
    whispers.config.volume = 0.25 + 1.25 * state.closeness();
    if inventory.count(FLARE) > 0 {
        guide.teach(Lesson::Flare);
    }
}

fn light_flare(
    (mut presses, flat, grasp, mut was_pulled): (Presses, Res<FlatHands>, Res<Grasp>, Local<bool>),
    (sightline, time, mut inventory, mut story): (
        Res<Sightline>,
        Res<Time>,
        ResMut<Inventory>,
        ResMut<Story>,
    ),
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    let is_pulled = grasp.inputs().iter().any(|hand| hand.is_down);
    let pulls = !std::mem::replace(&mut *was_pulled, is_pulled) && is_pulled;
    if !(sightline.is_free
        && time.delta_secs() > 0.0
        && (pulls || presses.take_for(Seat::FIRST, flat.grab) || presses.take_click_for(Seat::FIRST))
        && inventory.spend(FLARE))
    {
        return;
    }
    story.learnt.insert(Lesson::Flare);
    let (stick, colour) = (Cuboid::new(0.05, 0.05, 0.26), Color::srgb(1.0, 0.25, 0.15));
    let look = (WorldAssetRoot(assets.load("flare.glb#Scene0")), Opacity::Air);
    let thrown =
        (LinearVelocity(sightline.own.rotation * vec3(0.0, 1.0, -3.5)), AngularVelocity(vec3(4.0, 2.0, 0.0)));
    let hiss = sound(&assets, &["flare"]).with(SoundConfig { loops: true, volume: 0.4, ..default() });
    commands.spawn((
        (
            OfRoom,
            Flare(FLARE_SECONDS),
            look,
            hiss,
            Transform::from_translation(sightline.head + sightline.own.rotation * vec3(0.1, -0.15, -0.1)),
        ),
        (RigidBody::Dynamic, Collider::from(stick), Mass(0.3), thrown, TransformInterpolation),
        children![PointLight { color: colour, range: FLARE_RADIUS, intensity: 0.0, ..default() }],
    ));
}

fn burn_flares(
    mut flares: Query<(Entity, &mut Flare, &Transform)>,
    mut lights: Query<(&mut PointLight, &mut Transform, &ChildOf), Without<Flare>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (mut light, mut offset, child_of) in &mut lights {
        let Ok((entity, mut flare, place)) = flares.get_mut(child_of.parent()) else { continue };
        flare.0 -= time.delta_secs();
        let flicker = 1.0 + 0.2 * (flare.0 * 23.0).sin() * (flare.0 * 7.0).cos();
        light.intensity = 1.3e5 * flare.0.clamp(0.0, 1.0) * flicker;
        // Its light hangs over it however it rolls, or the floor that it lies on would stay dark.
        offset.translation = place.rotation.inverse() * Vec3::Y * 0.6;
        if flare.0 < 0.0 {
            commands.entity(entity).despawn();
        }
    }
}

fn scare(flares: Query<(&Flare, &Transform)>, mut crawler: Single<&mut CrawlerState, With<Hunter>>) {
    for (flare, place) in &flares {
        if crawler.mood() != Mood::Flee && crawler.position().distance(place.translation) < FLARE_RADIUS {
            crawler.drive_away(place.translation, FLARE_RADIUS, flare.0.max(2.0));
        }
    }
}
