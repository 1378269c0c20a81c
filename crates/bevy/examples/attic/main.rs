//! Hide-and-seek, a cutscene and a toy to put together, as one chapter. F5 saves, F9 loads, and F3 shows the state.

#[path = "../set/mod.rs"]
mod set;
mod story;

use bevy::prelude::*;
use bevy_setpiece::{save::Snapshot, seek::HideAndSeek};

fn main() -> AppExit {
    let seed =
        std::env::args().nth(1).and_then(|seed| seed.parse().ok()).unwrap_or(std::process::id().into());
    App::new().add_plugins((DefaultPlugins, story::Story { seed })).add_systems(Update, keys).run()
}

fn keys(world: &mut World, mut saved: Local<Option<Snapshot>>) -> Result {
    let [saves, loads, shows] = [KeyCode::F5, KeyCode::F9, KeyCode::F3]
        .map(|key| world.resource::<ButtonInput<KeyCode>>().just_pressed(key));
    if saves {
        *saved = Some(Snapshot::take(world)?);
    }
    if shows {
        world.query::<&mut HideAndSeek>().iter_mut(world).for_each(|mut game| game.shows_state ^= true);
    }
    Ok(saved.as_ref().filter(|_| loads).map_or(Ok(()), |saved| saved.restore(world))?)
}
