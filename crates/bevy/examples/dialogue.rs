//! A porter who talks to a hero who does not. His script is `assets/porter.yarn`.

mod set;

use bevy::prelude::*;
use bevy_setpiece::{
    dialogue::{DialogueEvent, DialoguePlugin, Speaker},
    sound::{Sound, SoundConfig},
};
use set::{Ready, Set, Things};

fn main() -> AppExit {
    let help = "WASD walk   Click to look   Choose by looking, by the wheel, or by number";
    App::new()
        .add_plugins((
            DefaultPlugins,
            DialoguePlugin,
            Set { start: vec3(-0.3, 0.0, 0.4), help, without: &[] },
        ))
        .add_observer(dress)
        .add_systems(Update, obey)
        .run()
}

fn dress(_: On<Ready>, things: Things, assets: Res<AssetServer>, mut commands: Commands) {
    let blips = Sound::new((0..3).map(|i| assets.load(format!("sounds/blip{i}.ogg"))));
    let voice = blips.with(SoundConfig { pitch_spread: 2.0, volume: 0.6, muffling: 0.0, ..default() });
    commands
        .entity(things.named("porter"))
        .insert(Speaker { voice, ..Speaker::new(assets.load("porter.yarn"), "Start") });
}

fn obey(mut events: MessageReader<DialogueEvent>) {
    for event in events.read() {
        if let DialogueEvent::Command(_, name, words) = event {
            info!("the script says: {name} {words:?}");
        }
    }
}
