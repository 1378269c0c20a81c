//! A small whole game: two levels, a key to ask for, a crawler, saved games and two languages.
//!
//! Click to look, W A S D to walk, E to talk, Tab for the map, and Esc for the menu.

mod game;

use bevy::prelude::*;

fn main() -> AppExit {
    let save_file = std::env::temp_dir().join("setpiece-journey.json");
    App::new().add_plugins((DefaultPlugins, game::GamePlugin { save_file })).run()
}
