//! Kiln House, a game that uses all of Setpiece; or a walk through any level.

mod house;
mod screen;
mod shadow;
mod walk;

use std::path::PathBuf;

use bevy::prelude::*;
use clap::Parser;
use setpiece_level::{Skill, Up};

/// Play Kiln House. Or walk a level of your own, with its automap: saving it in an editor reloads it.
#[derive(Parser)]
#[command(name = "setpiece-game", version)]
struct Flags {
    /// A .glb, .gltf, .obj or .map file to walk [default: play the game]
    level: Option<PathBuf>,
    /// The rules that name your game's classes and its walker
    #[arg(long, value_name = "RULES.toml", requires = "level")]
    rules: Option<PathBuf>,
    /// Where to start, in metres, Y up [default: the level's own start, or a guess]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "level")]
    start: Option<Vec3>,
    /// Metres in one unit of the file [default: 1, and 1/32 for .map]
    #[arg(long, value_name = "M", requires = "level")]
    scale: Option<f32>,
    /// The up axis of a glTF or OBJ file [default: y]
    #[arg(long, value_name = "y|z", requires = "level")]
    up: Option<Up>,
    /// easy, normal or hard [default: normal]
    #[arg(long, requires = "level")]
    skill: Option<Skill>,
    /// The map and the bot count on crouching, to this height in metres [default: they do not]
    #[arg(long, value_name = "M", requires = "level")]
    crouch: Option<f32>,
    /// The map and the bot count on vaulting
    #[arg(long, requires = "level")]
    vault: bool,
    /// The map and the bot count on mantling, onto ledges this many metres high [default: they do not]
    #[arg(long, value_name = "M", requires = "level")]
    mantle: Option<f32>,
    /// Watch the audit's bot play the level
    #[arg(long, requires = "level")]
    watch: bool,
    /// Let a crawler loose in the level from the start, as C does at any time
    #[arg(long, requires = "level")]
    crawler: bool,
    /// Go straight to a room. Your saved game is left alone
    #[arg(long, value_name = "NAME", conflicts_with = "level")]
    room: Option<house::Room>,
    /// Begin at this checkpoint of the room, such as one of the artifact's rooms or the cellars' storeys
    #[arg(long, value_name = "N", default_value = "0", requires = "room")]
    checkpoint: usize,
    /// Use the assets in this folder in place of those that are built in
    #[arg(long, value_name = "DIR", conflicts_with = "level")]
    assets: Option<PathBuf>,
    /// Decides hiding places, where the toy's parts lie, and where the crawler roams [default: at random]
    #[arg(long, value_name = "N", conflicts_with = "level")]
    seed: Option<u64>,
    /// Keep saves and settings in this folder [default: for the game, your data folder]
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
    /// Play in a headset, through OpenXR
    #[arg(long, conflicts_with_all = ["level", "record", "replay", "blind"])]
    xr: bool,
    /// Begin a new game, and record your input in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "replay"])]
    record: Option<PathBuf>,
    /// Play a recording again, and print a hash of how it ends
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "tour", "room", "seed"])]
    replay: Option<PathBuf>,
    /// Play unattended and off screen, and leave numbered screenshots and events.jsonl here
    #[arg(long, value_name = "DIR")]
    tour: Option<PathBuf>,
    /// Take a picture from here, with its angles in degrees, in place of playing; may be given several times
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", value_parser = house::parse_view, allow_hyphen_values = true)]
    #[arg(requires_all = ["tour", "room"])]
    view: Vec<Transform>,
    /// From each moment of this name in a tour, keep three seconds of frames, 16 to the second; may be given several times
    #[arg(long, value_name = "MOMENT", requires = "tour", conflicts_with_all = ["level", "blind", "xr"])]
    film: Vec<String>,
    /// The width of a tour's pictures
    #[arg(long, value_name = "PIXELS", default_value = "1024", value_parser = clap::value_parser!(u32).range(320..=4096))]
    width: u32,
    /// Tour or replay without rendering
    #[arg(long, conflicts_with = "level")]
    blind: bool,
    /// Tour with two tracked hands alone, as the wearer of a headset plays
    #[arg(long, requires = "tour", conflicts_with_all = ["level", "record"])]
    two_hands: bool,
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    let numbers: Option<[f32; 3]> = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers
        .map(Vec3::from)
        .filter(|point| point.abs().cmple(Vec3::splat(1.0e6)).all())
        .ok_or("write three numbers, as in -3,0,12.5")
}

fn main() -> AppExit {
    let mut flags = Flags::parse();
    let played = match flags.level.take() {
        Some(level) => walk::play(level, flags),
        None => house::play(flags),
    };
    played.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        AppExit::from_code(2)
    })
}
