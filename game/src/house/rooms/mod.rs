//! What happens in each room, and the air and the voice that each greets the player with.

mod artifact;
mod attic;
mod cellars;
mod claw;
mod danger;
mod hall;
mod sorting;
mod yard;

use bevy::prelude::*;
use bevy_setpiece::sound::{Sound, SoundConfig, Unpausable};

pub use self::{
    cellars::{FLARE, level as cellars_level, next_key, upgrade_snapshot},
    claw::Claw,
};
use super::{
    assets::everywhere,
    menu::Menu,
    settings::Settings,
    story::{Room, Story},
    travel::{Arrived, OfRoom},
};

/// For each room: its ambience, and what the potter says there.
const AIRS: [(&str, &str); 5] = [
    ("house", "There you are. I left four things undone, my dear. Would you?"),
    ("house", ""),
    ("night", "You used to run this lane with your arms out."),
    ("deep", "There is a parcel for you. I am sorry about the walls."),
    ("deep", "Go quietly now. Not everything I made was kind."),
];

#[derive(Component)]
struct Ambience;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(14, 18, 36)))
        .add_plugins((
            hall::plugin,
            attic::plugin,
            yard::plugin,
            sorting::plugin,
            claw::plugin,
            artifact::plugin,
            danger::plugin,
            cellars::plugin,
        ))
        .add_observer(greet)
        .add_systems(Update, mix);
}

/// The last of a room's checkpoints.
pub fn last_step(room: Room) -> usize {
    match room {
        Room::Hall => 0,
        Room::Attic => attic::AT_THE_BENCH,
        Room::Yard => yard::SORTING,
        Room::Artifact => artifact::LAST,
        Room::Cellars => cellars::KEYS.len() - 1,
    }
}

/// A line of the potter's.
fn voice(assets: &AssetServer, name: &str, words: &str) -> impl Bundle {
    let line = everywhere(assets, &format!("potter-{name}"), 0.8).captioned(words);
    (OfRoom, line.clone().with(SoundConfig { delay: 1.0, ..line.config }))
}

fn greet(
    _: On<Arrived>,
    (story, menu, assets): (Res<Story>, Res<Menu>, Res<AssetServer>),
    mut commands: Commands,
) {
    let (ambience, words) = AIRS[story.room as usize];
    let air = everywhere(&assets, ambience, 0.0);
    commands.spawn((
        OfRoom,
        Ambience,
        // The settings are changed in a pause, and its volume is one of them.
        Unpausable,
        air.clone().with(SoundConfig { loops: true, reverb: 0.0, ..air.config }),
    ));
    let is_first_time = story.step == 0 && (story.room != Room::Hall || story.done == 0);
    if is_first_time && !words.is_empty() && !menu.is_open() {
        commands.spawn(voice(&assets, story.room.name(), words));
    }
}

fn mix(air: Single<&mut Sound, With<Ambience>>, settings: Res<Settings>) {
    air.into_inner()
        .map_unchanged(|own| &mut own.config.volume)
        .set_if_neq(0.4 * (settings.ambience as f32 / 100.0).powi(2));
}
