//! The ending. The kiln is lit with the horse in it, and the crawler creeps in and curls up by the fire.

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Feat,
    automap::AutomapDisplay,
    character::PlayerControls,
    crawler::{Crawler, CrawlerPose, CrawlerState, CrumbTrails, Mood, Prey, Visor},
    interaction::{Interactable, Interacted},
    sound::Sound,
    viewer::{Engages, Shot, Sightline, View},
};
use setpiece::curves::{damping, ramp};

use super::hunt::Hunter;
use crate::house::{
    Telling,
    assets::everywhere,
    guide::Guide,
    menu::{Menu, Page},
    rooms::voice,
    story::{Room, Story},
    travel::{Nodes, OfRoom, is_in},
};

const LAST_WORDS: &str = "There. Now he will last. And so will you. Good night, my dear.";
/// Seconds after the lighting: by which the fire is up, at which the crawler comes, and by which it must be in.
const FIRE_IS_UP: f32 = 2.0;
const CRAWLER_COMES: f32 = 2.5;
const CRAWLER_IS_IN: f32 = 14.0;
/// Metres that the camera moves in on the kiln, and the seconds after the lighting between which it does.
const DOLLY: f32 = 2.3;
const DOLLY_BEGINS: f32 = 5.0;
const DOLLY_ENDS: f32 = 11.0;
/// Seconds from its lying down to the last page.
const FAREWELL: f32 = 6.0;
/// Metres a second at which it creeps, and the metres from its nest at which it lies down.
const CREEP_SPEED: f32 = 0.9;
const NEAR_THE_NEST: f32 = 0.55;
/// How quickly it curls up, in 1/s.
const CURL_RATE: f32 = 1.3;
/// In radii of its ball: how high it lies, how far out its feet are tucked, and how much its breath lifts it.
const LYING_HEIGHT: f32 = 0.7;
const TUCKED_FEET: f32 = 1.1;
const BREATH: f32 = 0.06;
/// How many crumbs are laid in a step, so that it knows its way in by the time that it comes.
const CRUMBS_PER_STEP: usize = 24;

/// On the fire once it is lit, with its seconds.
#[derive(Component)]
pub struct Burning(f32);

/// On the crawler once it lies down, with its seconds.
#[derive(Component)]
struct Curling(f32);

pub fn plugin(app: &mut App) {
    let steps = (light_kiln, burn, creep_in, curl_up).chain().after(super::descend);
    app.add_systems(Update, steps.run_if(is_in(Room::Cellars)).in_set(Telling));
}

fn light_kiln(
    mut used: MessageReader<Interacted>,
    (mut things, places): (Query<&mut Interactable>, Query<&GlobalTransform>),
    (player, crawler): (Single<Entity, With<PlayerControls>>, Single<Entity, With<Crawler>>),
    (nodes, assets, sightline): (Res<Nodes>, Res<AssetServer>, Res<Sightline>),
    (mut trails, mut map): (ResMut<CrumbTrails>, ResMut<AutomapDisplay>),
    mut commands: Commands,
) -> Result {
    if !used.read().any(|used| used.0 == nodes["kiln"]) {
        return Ok(());
    }
    let place_of = |name: &str| places.get(nodes[name]).map(GlobalTransform::compute_transform);
    things.get_mut(nodes["kiln"])?.enabled = false;
    commands.entity(nodes["fire"]).insert((Visibility::Inherited, Burning(0.0)));
    let horse = WorldAssetRoot(assets.load("horse.glb#Scene0"));
    commands.spawn((horse, Transform::from_scale(Vec3::splat(1.6)), ChildOf(nodes["shelf"])));
    commands.spawn(everywhere(&assets, "flare", 0.4));
    commands.spawn(voice(&assets, "kiln", LAST_WORDS));
    commands.write_message(Feat::once(Room::Cellars.name()));

    let camera = place_of("ending view")?;
    let view = View {
        eye: camera.translation,
        rotation: camera.rotation,
        fov: 45_f32.to_radians(),
        ..sightline.own
    };
    if let Some(viewer) = sightline.viewer {
        commands.spawn((OfRoom, Engages(viewer), Shot { view, blend: [2.0; 2] }));
    }
    commands.entity(*player).remove::<Prey>();
    commands.entity(*crawler).remove::<(Hunter, Sound)>().insert(place_of("kiln approach")?);
    trails.per_step = CRUMBS_PER_STEP;
    map.minimap_size = 0.0;
    Ok(())
}

fn burn(
    fire: Single<(&mut Burning, &mut Transform)>,
    player: Single<Entity, With<PlayerControls>>,
    mut shot: Single<&mut Shot>,
    places: Query<&GlobalTransform>,
    (mut guide, nodes, time): (ResMut<Guide>, Res<Nodes>, Res<Time>),
    mut commands: Commands,
) -> Result {
    let (mut burning, mut flames) = fire.into_inner();
    let seconds = burning.0..burning.0 + time.delta_secs();
    burning.0 = seconds.end;
    flames.scale.y = ramp(0.0, FIRE_IS_UP, burning.0).max(0.01);
    guide.aim("");
    let camera = places.get(nodes["ending view"])?;
    shot.view.eye = camera.translation()
        + (*camera.forward() + Vec3::NEG_Y * 0.12) * DOLLY * ramp(DOLLY_BEGINS, DOLLY_ENDS, burning.0);
    // The shot blends from the player's own view, so they are moved out of the way only once it has taken over.
    if seconds.contains(&CRAWLER_COMES) {
        commands.entity(*player).insert(places.get(nodes["ending stand"])?.compute_transform());
    }
    Ok(())
}

fn creep_in(
    fire: Single<&Burning>,
    crawler: Single<(Entity, &mut Crawler, &mut CrawlerState)>,
    places: Query<&GlobalTransform>,
    nodes: Res<Nodes>,
    mut commands: Commands,
) -> Result {
    let (entity, mut crawler, mut state) = crawler.into_inner();
    let nest = places.get(nodes["nest"])?.translation();
    let speed = if fire.0 < CRAWLER_COMES { 0.01 } else { CREEP_SPEED };
    if crawler.config.chase_speed != speed {
        crawler.config.chase_speed = speed;
        crawler.config.roam_speed = speed;
        crawler.config.leap.enabled = false;
    }
    if state.mood() != Mood::Lured {
        state.lure(nest + Vec3::Y * crawler.config.height);
    }
    if state.position().xz().distance(nest.xz()) < NEAR_THE_NEST || fire.0 > CRAWLER_IS_IN {
        commands.entity(entity).remove::<(Crawler, CrawlerState)>().insert(Curling(0.0));
    }
    Ok(())
}

/// It turns to face the player, sinks, draws its feet in, and lets its visor go out.
fn curl_up(
    crawler: Single<(&mut Curling, &mut CrawlerPose, &mut Transform, &mut Visor)>,
    places: Query<&GlobalTransform>,
    (nodes, time): (Res<Nodes>, Res<Time>),
    (mut story, mut menu): (ResMut<Story>, ResMut<Menu>),
) -> Result {
    let (mut curling, mut pose, mut body, mut visor) = crawler.into_inner();
    let [nest, mouth] =
        places.get_many([nodes["nest"], nodes["kiln mouth"]])?.map(GlobalTransform::translation);
    curling.0 += time.delta_secs();
    let share = damping(CURL_RATE, time.delta_secs());
    let radius = pose.radius;
    let height = radius * (LYING_HEIGHT + BREATH * (curling.0 * 1.8).sin());
    let lying =
        Transform::from_translation(nest + Vec3::Y * height).looking_to((mouth - nest).with_y(0.0), Vec3::Y);
    let before = *body;
    body.translation = body.translation.lerp(lying.translation, share);
    body.rotation = body.rotation.slerp(lying.rotation, share);
    let carried = body.compute_affine() * before.compute_affine().inverse();
    for foot in &mut pose.feet {
        let position = carried.transform_point3(foot.position).with_y(foot.position.y);
        let tucked =
            nest + (position - body.translation).with_y(0.0).normalize_or_zero() * radius * TUCKED_FEET;
        foot.position = position.lerp(tucked, share);
    }
    if let Some(cone) = &mut pose.cone {
        cone.apex = carried.transform_point3(cone.apex);
        cone.direction = cone.direction.slerp((*body.forward() - Vec3::Y * 0.5).normalize(), share);
    }
    visor.intensity -= visor.intensity * share * 2.0;
    visor.wary = visor.wary.mix(&Color::srgb(0.25, 0.08, 0.02), share);
    visor.calm = visor.wary;
    if curling.0 > FAREWELL && !story.is_over() {
        story.done = Room::CHAPTERS.len();
        menu.open(Page::Ending);
    }
    Ok(())
}
