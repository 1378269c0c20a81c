//! A crawler, let loose in the level.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_setpiece::crawler::{CrawlerPose, CrawlerRig, CrawlerRigPlugin, Visor};
use setpiece::{
    crawler::{Crawler, CrawlerConfig, CrawlerInput, Crumbs, Event, Prey},
    sketch::Sketch,
    world::{Capsule, SurfaceId},
};
use setpiece_level::Collision;

use super::{
    hud::Notice,
    player::{Walk, Walking},
    stage::Stage,
};

/// Metres from the player at which it is let go, and that it backs off after a catch.
const HEAD_START: f32 = 14.0;

/// Whether the next frame lets one loose, as the C key does.
#[derive(Resource)]
struct Wanted(bool);

#[derive(Component)]
struct Laying(Task<Crumbs>);

#[derive(Component)]
struct Hunter {
    config: CrawlerConfig,
    crumbs: Crumbs,
    crawler: Crawler,
}

pub fn plugin(app: &mut App, at_once: bool) {
    let systems = (call, release, hunt.run_if(bevy_setpiece::automap::automap_is_closed));
    app.add_plugins(CrawlerRigPlugin)
        .insert_resource(Wanted(at_once))
        .add_systems(Update, systems.chain().after(Walking));
}

/// A reloaded level gets a new crawler, since the old one's crumbs are stale.
fn call(
    old: Query<Entity, Or<(With<Laying>, With<Hunter>)>>,
    (keys, pads): (Res<ButtonInput<KeyCode>>, Query<&Gamepad>),
    (stage, walk, mut wanted): (Res<Stage>, Res<Walk>, ResMut<Wanted>),
    mut notices: MessageWriter<Notice>,
    mut commands: Commands,
) {
    let is_pressed =
        keys.just_pressed(KeyCode::KeyC) || pads.iter().any(|pad| pad.just_pressed(GamepadButton::North));
    wanted.0 ^= is_pressed;
    if !is_pressed && !stage.is_changed() {
        return;
    }
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    if wanted.0 {
        let (level, crop, start) = (stage.level.clone(), stage.source.walking.crop, walk.body.feet());
        let lay = async move {
            Crumbs::lay(&level.crumb_config(crop, &[start]), &default(), start, &Collision::new(&level))
        };
        commands.spawn(Laying(AsyncComputeTaskPool::get().spawn(lay)));
        notices.write(Notice("Something stirs".into()));
    }
}

fn release(
    laying: Single<(Entity, &mut Laying)>,
    (walk, assets): (Res<Walk>, Res<AssetServer>),
    mut notices: MessageWriter<Notice>,
    mut commands: Commands,
) {
    let (entity, mut laying) = laying.into_inner();
    let Some(crumbs) = check_ready(&mut laying.0) else { return };
    commands.entity(entity).despawn();
    let (config, feet) = (CrawlerConfig::default(), walk.body.feet());
    // Crumbs are in the order of their distance by crawling, so this one is not behind a wall.
    let places = || crumbs.all().iter().map(|crumb| crumb.position);
    let den = places().find(|place| place.distance(feet) > HEAD_START).or(places().next_back());
    let Some(mut crawler) = den.and_then(|den| Crawler::released(&config, den, 0, &walk.world)) else {
        notices.write(Notice("There is no room here for a crawler".into()));
        return;
    };
    crawler.lure(feet);
    let visor = Visor { intensity: 3.0e6, ..default() };
    commands.spawn((Hunter { config, crumbs, crawler }, CrawlerRig::creature(&assets), visor));
}

fn hunt(
    hunter: Single<(&mut Hunter, &mut Transform, &mut CrawlerPose)>,
    (walk, time): (Res<Walk>, Res<Time>),
    mut notices: MessageWriter<Notice>,
) {
    let (hunter, mut place, mut pose) = hunter.into_inner();
    let (Hunter { config, crumbs, crawler }, body) = (hunter.into_inner(), &walk.body);
    let shape = Capsule::upright(body.feet(), body.config.radius, body.character.height(&body.config));
    let input = CrawlerInput { crumbs, prey: &[Prey { shape, id: SurfaceId(u64::MAX) }] };
    let events = crawler.step(config, &input, time.delta_secs(), &walk.world, &mut Sketch::default());
    if events.iter().any(|event| matches!(event, Event::Caught(_))) {
        notices.write(Notice("Caught. It gives you a head start".into()));
        crawler.drive_away(body.feet(), HEAD_START, 8.0);
    }
    *place = Transform::from_translation(crawler.position()).with_rotation(crawler.rotation());
    pose.set(crawler, config);
}
