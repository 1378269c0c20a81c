//! The player's character, and their gun.

use bevy::prelude::*;
use bevy_setpiece::{
    automap::AutomapDisplay,
    character::{Aim, Binding, Character, CharacterConfig, PlayerControls},
    input::Presses,
    level::LevelVisitor,
    seat::Seat,
    vault::Vaulter,
    viewer::Sightline,
};
use setpiece::player::PlayerConfig;
use setpiece_level::Walker;

use super::stage::Stage;

const SHOOT: Binding = Binding::new(KeyCode::KeyF, GamepadButton::RightTrigger2).or_mouse(MouseButton::Left);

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
        app.add_systems(Update, shoot);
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
    presses: Presses,
    sightline: Res<Sightline>,
) {
    let (aim, mut visitor) = player.into_inner();
    if presses.of(Seat::FIRST).held(SHOOT) {
        visitor.shoot(sightline.head, aim.rotation() * Vec3::NEG_Z);
    }
}

/// The level stands still while the map is open.
fn pause(display: Res<AutomapDisplay>, mut time: ResMut<Time<Virtual>>) {
    if display.open { time.pause() } else { time.unpause() }
}
