//! A crawler, let loose in the level.

use bevy::prelude::*;
use bevy_setpiece::{
    automap::automap_is_closed,
    character::{Binding, CharacterState},
    crawler::{
        Crawler, CrawlerConfig, CrawlerEvent, CrawlerPlugin, CrawlerRig, CrawlerState, CrumbTrails, Mood,
        Prey, Visor,
    },
    input::Devices,
    level::LevelReady,
    world::PhysicsWorld,
};
use setpiece::crawler::Crumbs;
use setpiece_level::Crop;

use super::{hud::Notice, player::Player, stage::Stage};

const CALL: Binding = Binding::new(KeyCode::KeyC, GamepadButton::North);
/// Metres from the player at which it is let go, and that it backs off after a catch.
const HEAD_START: f32 = 14.0;
/// Seconds for which it keeps away after a catch.
const RESPITE: f32 = 8.0;
/// Seconds for which a new crawler keeps away, so that the player can look about first.
const GRACE: f32 = 12.0;
/// How many crumbs are spread from in a step. More finds a den sooner, and makes those steps longer.
const CRUMBS_PER_STEP: usize = 16;

/// Whether there should be a crawler.
#[derive(Resource)]
struct Wanted(bool);

/// Crumbs that spread from the player until one is far enough to be a den.
#[derive(Component)]
struct DenSearch {
    crumbs: Crumbs,
    from: Vec3,
}

/// On the crawler until it has been sent to where the player was, or has seen them.
#[derive(Component)]
struct Stalking(Vec3);

pub fn plugin(app: &mut App, at_once: bool) {
    app.add_plugins((CrawlerPlugin, crate::shadow::plugin))
        .insert_resource(Wanted(at_once))
        .add_observer(begin)
        .add_systems(Update, (call.run_if(automap_is_closed), react))
        .add_systems(FixedUpdate, (seek_den, release).chain());
}

/// A reloaded level gets a new crawler, since the old one may now be inside a wall.
fn begin(
    _: On<LevelReady>,
    old: Query<Entity, Or<(With<DenSearch>, With<Crawler>)>>,
    player: Single<Entity, With<Player>>,
    mut commands: Commands,
) {
    commands.entity(*player).insert(Prey::default());
    for entity in &old {
        commands.entity(entity).despawn();
    }
}

fn call(
    old: Query<Entity, Or<(With<DenSearch>, With<Crawler>)>>,
    devices: Devices,
    mut wanted: ResMut<Wanted>,
    mut commands: Commands,
) {
    if devices.tapped(CALL) {
        wanted.0 = !wanted.0;
        for entity in &old {
            commands.entity(entity).despawn();
        }
    }
}

fn seek_den(
    player: Single<&CharacterState, With<Player>>,
    known: Query<(), Or<(With<DenSearch>, With<Crawler>)>>,
    wanted: Res<Wanted>,
    stage: Res<Stage>,
    mut trails: ResMut<CrumbTrails>,
    mut commands: Commands,
) {
    // Once the player has a floor, the level's colliders are there.
    if !wanted.0 || !known.is_empty() || player.ground().is_none() {
        return;
    }
    let from = player.feet();
    trails.config = stage.level.crumb_config(Crop::default(), &[from]);
    trails.per_step = CRUMBS_PER_STEP;
    commands.spawn(DenSearch { crumbs: Crumbs::new(&trails.config, &CrawlerConfig::default()), from });
    commands.write_message(Notice("Something stirs".into()));
}

fn release(
    search: Single<(Entity, &mut DenSearch)>,
    world: PhysicsWorld,
    assets: Res<AssetServer>,
    mut wanted: ResMut<Wanted>,
    mut commands: Commands,
) {
    let (entity, search) = search.into_inner();
    let DenSearch { crumbs, from } = search.into_inner();
    let world = world.seen_by(entity);
    if crumbs.all().is_empty() {
        crumbs.sow(*from, &world);
    }
    let is_laid = crumbs.spread(CRUMBS_PER_STEP, &world);
    // Crumbs are in the order of their distance by crawling, so this one is not behind a wall.
    let places = || crumbs.all().iter().map(|crumb| crumb.position);
    let far = places().find(|place| place.distance(*from) > HEAD_START);
    if far.is_none() && !is_laid {
        return;
    }
    commands.entity(entity).despawn();
    match far.or(places().next_back()) {
        Some(den) => {
            let look = (CrawlerRig::creature(&assets), Visor { intensity: 3.0e6, ..default() });
            commands.spawn((Crawler::default(), Stalking(*from), Transform::from_translation(den), look));
        }
        None => {
            wanted.0 = false;
            commands.write_message(Notice("There is no room here for a crawler".into()));
        }
    }
}

fn react(
    crawler: Single<(Entity, &mut CrawlerState, Option<&Stalking>)>,
    player: Single<&CharacterState, With<Player>>,
    trails: Res<CrumbTrails>,
    mut events: MessageReader<CrawlerEvent>,
    mut warned: Local<Option<Entity>>,
    mut commands: Commands,
) {
    let (entity, mut state, stalking) = crawler.into_inner();
    // It has feet once it has been let go.
    if !state.feet().is_empty() && warned.replace(entity) != Some(entity) {
        state.drive_away(player.feet(), HEAD_START, GRACE);
    }
    for event in events.read() {
        match event {
            CrawlerEvent::Caught(..) => {
                state.drive_away(player.feet(), HEAD_START, RESPITE);
                commands.write_message(Notice("Caught. It gives you a head start".into()));
            }
            CrawlerEvent::Spotted(..) => _ = commands.entity(entity).try_remove::<Stalking>(),
            _ => {}
        }
    }
    // It has no way to the player until its own crumbs have spread that far.
    if let Some(&Stalking(place)) = stalking
        && state.mood() == Mood::Roam
        && trails
            .iter()
            .flat_map(Crumbs::all)
            .any(|crumb| crumb.position.distance(place) < trails.config.spacing * 2.0)
    {
        state.lure(place);
        commands.entity(entity).try_remove::<Stalking>();
    }
}
