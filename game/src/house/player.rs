//! The player: their body, their cursor and their footsteps.

use bevy::{
    core_pipeline::prepass::DepthPrepass,
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use bevy_setpiece::{
    assembly::AssemblyState,
    automap::{AutomapControls, AutomapDisplay},
    character::{
        Binding, CameraConfig, Character, CharacterConfig, CharacterState, FollowCamera, PlayerControls,
    },
    crawler::CrawlerNoise,
    interaction::Visitor,
    rig::Rig,
    sound::SoundConfig,
    tracking::{FlatHands, Hands},
    vault::Vaulter,
    viewer::Viewer,
    xr::Locomotion,
};

use super::{
    Headset,
    assets::sound,
    menu::Menu,
    story::{Room, Story},
    travel::{Arrived, Travel},
};

/// Metres between footsteps.
const STRIDE: f32 = 1.45;
/// Metres, in height, at which the player has fallen out of the room.
const ABYSS: f32 = -30.0;
/// Metres up to which the player pulls themself on to a wall in the yard. Indoors, that would skip the puzzles.
const YARD_MANTLE: f32 = 2.1;
/// Metres a second above which the crawler hears footsteps, and the metres that they carry.
const QUIET_SPEED: f32 = 3.5;
const FOOTSTEP_RANGE: f32 = 9.0;

pub fn plugin(app: &mut App) {
    // A jump is too low to clear a fence, and there is no third person.
    let body = Character {
        config: CharacterConfig { jump_height: 0.55, walk_speed: 3.0, ..default() },
        ..default()
    };
    let controls = PlayerControls {
        grabs_cursor: false,
        view: Binding::new(KeyCode::F35, GamepadButton::Other(255)),
        ..default()
    };
    let world = app.world_mut();
    // The cellars' rails are there to keep the player on their storey.
    let mut vaulter = Vaulter::default();
    vaulter.style.sensor.max_drop = 0.0;
    let target = world.spawn((Name::new("player"), body, controls, vaulter, Visitor::default())).id();
    if !world.resource::<Headset>().0 {
        // Only its arms are ever seen, as they are planted on a fence.
        let rig = Rig::mannequin(world.resource());
        world.entity_mut(target).insert(rig);
    }
    let follow = FollowCamera { target, config: CameraConfig::FIRST_PERSON };
    world.spawn((
        Camera3d::default(),
        // The rooms are full of things in front of things. With this, each pixel is lit only once.
        DepthPrepass,
        IsDefaultUiCamera,
        bevy::camera::ShadowLodOrigin,
        Viewer::default(),
        follow,
    ));
    app.add_observer(allow_climbing).add_systems(Update, (hand_over, tread));
}

fn allow_climbing(
    _: On<Arrived>,
    story: Res<Story>,
    mut vaulter: Single<&mut Vaulter>,
    locomotion: Option<ResMut<Locomotion>>,
) {
    let mantle = (story.room == Room::Yard).then_some(YARD_MANTLE);
    vaulter.style.sensor.mantle = mantle;
    if let Some(mut locomotion) = locomotion {
        locomotion.config.rise = mantle.unwrap_or(Locomotion::default().config.rise);
    }
}

/// Gives the devices to whatever should have them.
fn hand_over(
    (menu, story, travel, headset): (Res<Menu>, Res<Story>, Res<Travel>, Res<Headset>),
    (mut map, mut map_keys): (ResMut<AutomapDisplay>, ResMut<AutomapControls>),
    (mut flat, mut hands): (ResMut<FlatHands>, ResMut<Hands>),
    (mut player, mut cursor): (Single<&mut PlayerControls>, Single<&mut CursorOptions>),
    puzzles: Query<&AssemblyState>,
    mouse: Res<ButtonInput<MouseButton>>,
) {
    let has_map = story.room == Room::Cellars && travel.is_here() && !menu.is_open();
    if map_keys.enabled != has_map {
        (map_keys.enabled, map.open, map.minimap_size, map.minimap_metres) =
            (has_map, false, 0.27 * f32::from(has_map), 22.0);
    }
    let has_spell = story.room == Room::Artifact && !headset.0;
    if flat.enabled != has_spell {
        (flat.enabled, *hands) = (has_spell, default());
    }
    player.enabled = !menu.is_open() && !map.open;
    let is_free = !player.enabled || puzzles.iter().any(AssemblyState::is_entered);
    // A system may refuse the grab, as it does to a window that lacks the focus. The next click then tries again.
    let retries =
        !is_free && cursor.grab_mode == CursorGrabMode::None && mouse.just_pressed(MouseButton::Left);
    if cursor.visible != is_free || retries {
        cursor.visible = is_free;
        cursor.grab_mode = if is_free { CursorGrabMode::None } else { CursorGrabMode::Locked };
    }
}

fn tread(
    player: Single<(Entity, &CharacterState)>,
    (time, assets, mut travel): (Res<Time>, Res<AssetServer>, ResMut<Travel>),
    mut gone: Local<f32>,
    mut commands: Commands,
) {
    let (entity, body) = *player;
    let speed = body.velocity().xz().length() * f32::from(body.ground().is_some());
    *gone += speed * time.delta_secs();
    if *gone > STRIDE {
        let config =
            SoundConfig { volume: 0.07 * speed, pitch_spread: 2.0, muffling: 0.0, doppler: 0.0, ..default() };
        commands.spawn(sound(&assets, &["step0", "step1", "step2"]).with(config).at(body.feet()));
        if speed > QUIET_SPEED {
            let position = body.feet() + Vec3::Y * 0.2;
            commands.write_message(CrawlerNoise { position, range: FOOTSTEP_RANGE, source: Some(entity) });
        }
        *gone = 0.0;
    }
    if body.feet().y < ABYSS && travel.is_here() {
        travel.again();
    }
}
