//! The player's character, and the controls that the plugins do not read: the gun, and the cursor under the map.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use bevy_setpiece::{
    automap::{AutomapDisplay, automap_is_closed},
    character::{Aim, Binding, Character, CharacterConfig, PlayerControls},
    input::Devices,
    level::LevelVisitor,
    vault::Vaulter,
    viewer::Sightline,
};
use setpiece::player::PlayerConfig;
use setpiece_level::Walker;

use super::stage::Stage;

const SHOOT: Binding = Binding::new(KeyCode::KeyF, GamepadButton::RightTrigger2);

/// On the character, whoever steers it.
#[derive(Component)]
pub struct Player;

pub fn plugin(app: &mut App) {
    let stage = app.world().resource::<Stage>();
    let is_person = stage.plan.is_none();
    let config =
        stage.plan.as_ref().map_or_else(|| person(stage.walker), |plan| plan.recording.player.clone());
    let start = stage.start();
    let mut player = app.world_mut().spawn((Player, Character::of(&config), start));
    if let Some(style) = config.vault {
        player.insert(Vaulter::from(style));
    }
    if is_person {
        player.insert(PlayerControls { always_runs: true, ..default() });
        app.add_systems(Update, (shoot.run_if(automap_is_closed), hand_over));
    }
    app.add_systems(PostUpdate, pause.run_if(resource_changed::<AutomapDisplay>));
}

/// A person may always crouch and vault, whether or not the map counts on that.
fn person(walker: Walker) -> PlayerConfig {
    let usual = CharacterConfig::default();
    let usual_crouch = (walker.height * usual.crouch_height / usual.height).max(2.0 * walker.radius);
    Walker { crouch: walker.crouch.or(Some(usual_crouch)), vaulting: Some(walker.vault()), ..walker }.player()
}

fn shoot(
    player: Single<(&Aim, &mut LevelVisitor), With<Player>>,
    devices: Devices,
    sightline: Res<Sightline>,
) {
    let (aim, mut visitor) = player.into_inner();
    if devices.held(SHOOT) || devices.button(MouseButton::Left) {
        visitor.shoot(sightline.head, aim.rotation() * Vec3::NEG_Z);
    }
}

/// Gives the keys and the cursor to the map while it is open.
fn hand_over(
    display: Res<AutomapDisplay>,
    mut controls: Single<&mut PlayerControls>,
    mut cursor: Single<&mut CursorOptions>,
) {
    if controls.enabled == display.open {
        controls.enabled = !display.open;
        cursor.visible = display.open;
        cursor.grab_mode = if display.open { CursorGrabMode::None } else { CursorGrabMode::Locked };
    }
}

/// The level stands still while the map is open.
fn pause(display: Res<AutomapDisplay>, mut time: ResMut<Time<Virtual>>) {
    if display.open { time.pause() } else { time.unpause() }
}
