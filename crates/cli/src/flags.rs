//! The flags that every command shares.

use std::{
    cell::OnceCell,
    fmt::Display,
    path::{Path, PathBuf},
};

use clap::Args;
use glam::Vec3;
use setpiece_level::{
    Bounds, Crop, Level, LevelSettings, Output, Skill, Up, WalkOptions, WalkerSettings, audit::Rules,
    check_output,
};

use crate::{Outcome, terminal};

#[derive(Args)]
pub struct LevelFlags {
    /// Your game's classes, walker, ammo and accepted findings. `setpiece init` writes a first one [default: Quake's]
    #[arg(long, value_name = "RULES.toml")]
    rules: Option<PathBuf>,
    #[arg(skip)]
    loaded_rules: OnceCell<Rules>,
    /// Where the player starts; may be given several times [default: the level's own, or a guess]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    start: Vec<Vec3>,
    /// Metres in one unit of the file [default: 1, and 1/32 for .map]
    #[arg(long, value_name = "M", value_parser = fraction, allow_hyphen_values = true)]
    scale: Option<f32>,
    /// The up axis of a glTF or OBJ file. Flags and output stay Y up [default: y]
    #[arg(long, value_name = "y|z")]
    up: Option<Up>,
    /// Leave out the things that do not appear on this skill: easy, normal or hard [default: normal]
    #[arg(long)]
    skill: Option<Skill>,
    /// The part to look at: auto, none, or X0,Z0,X1,Z1. Auto cuts away a huge ground plane [default: auto]
    #[arg(long, value_parser = crop, allow_hyphen_values = true)]
    crop: Option<Crop>,
    /// Let a glTF file's buffers lie outside its folder. Do so only for a file that you trust
    #[arg(long)]
    read_outside: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    walker: WalkerFlags,
}

#[derive(Args)]
#[command(
    next_help_heading = "The walker (flags win over --rules; defaults for meshes, then for .map)",
    allow_negative_numbers = true
)]
struct WalkerFlags {
    /// Metres [1.8, 1.765]
    #[arg(long, value_name = "M")]
    height: Option<f32>,
    /// Metres [0.3, 0.512]
    #[arg(long, value_name = "M")]
    radius: Option<f32>,
    /// Highest step in metres [0.45, 0.5625]
    #[arg(long, value_name = "M")]
    step: Option<f32>,
    /// Steepest floor in degrees [45, 45.5]
    #[arg(long, value_name = "DEG")]
    slope: Option<f32>,
    /// Highest jump in metres; 0 turns off jumps, over gaps too [1, 1.35]
    #[arg(long, value_name = "M")]
    jump: Option<f32>,
    /// Running speed in m/s, which sets how wide a gap is cleared [5.5, 10]
    #[arg(long, value_name = "M/S")]
    speed: Option<f32>,
    /// Metres a second squared [20, 25]
    #[arg(long, value_name = "M/S2")]
    gravity: Option<f32>,
    /// Deepest one-way drop in metres, or `any`; 0 turns it off [4, any]
    #[arg(long, value_name = "M", value_parser = depth)]
    drop: Option<f32>,
    /// It can crouch to this height in metres [it cannot]
    #[arg(long, value_name = "M")]
    crouch: Option<f32>,
    /// It can vault [it cannot]
    #[arg(long)]
    vault: bool,
    /// It can pull itself onto a ledge this many metres high [it cannot]
    #[arg(long, value_name = "M")]
    mantle: Option<f32>,
    /// Horizontal resolution in metres [0.15, 0.25]
    #[arg(long, value_name = "M")]
    cell: Option<f32>,
}

impl LevelFlags {
    /// The rules that `--rules` names, or else Quake's. They are read once, since the file may be a pipe.
    pub fn rules(&self) -> Outcome<&Rules> {
        if let Some(rules) = self.loaded_rules.get() {
            return Ok(rules);
        }
        let rules = match &self.rules {
            Some(path) => Rules::read(path)?,
            None => Rules::default(),
        };
        Ok(self.loaded_rules.get_or_init(|| rules))
    }

    /// The files that no output may replace: some levels, and the rules.
    pub fn inputs<'a>(&'a self, levels: impl IntoIterator<Item = &'a PathBuf>) -> Vec<&'a Path> {
        levels.into_iter().chain(&self.rules).map(PathBuf::as_path).collect()
    }

    pub fn read(&self, path: &Path) -> Outcome<(Level, WalkOptions)> {
        let rules = self.rules()?;
        let flags = self.settings();
        let (level, options) = rules.read_level_with(path, &flags)?;
        let settings = rules.settings_for(path, &flags);
        let is_mesh = !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"));
        if is_mesh && settings.scale.is_none() && level.seems_in_centimetres() {
            let advice =
                "its walls are over 100 m high: pass --scale 0.01 if it is in centimetres, or else --scale 1";
            return in_level(path, Err(advice));
        }
        if is_mesh && settings.up.is_none() && level.seems_z_up() {
            let advice = "it seems to stand on its side: pass --up z if Z is up in the file, or else --up y";
            // It is told at once, since what follows may fail for this reason.
            warn(path, &[advice.into()]);
        }
        Ok((level, options))
    }

    fn settings(&self) -> LevelSettings {
        let mut settings = LevelSettings::default();
        settings.scale = self.scale;
        settings.up = self.up;
        settings.skill = self.skill;
        settings.starts = self.start.clone();
        settings.crop = self.crop;
        settings.reads_outside = self.read_outside;
        settings.walker = self.walker.settings();
        settings
    }
}

impl WalkerFlags {
    fn settings(&self) -> WalkerSettings {
        let mut settings = WalkerSettings::default();
        settings.height = self.height;
        settings.radius = self.radius;
        settings.step = self.step;
        settings.slope = self.slope;
        settings.jump = self.jump;
        settings.speed = self.speed;
        settings.gravity = self.gravity;
        settings.drop = self.drop;
        settings.crouch = self.crouch;
        settings.vault = self.vault.then_some(true);
        settings.mantle = self.mantle;
        settings.cell = self.cell;
        settings
    }
}

fn numbers<const N: usize>(text: &str, separator: char) -> Option<[f32; N]> {
    let number = |word: &str| word.trim().parse().ok().filter(|number: &f32| number.abs() <= 1.0e6);
    text.split(separator).map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

pub fn point(text: &str) -> Result<Vec3, &'static str> {
    numbers(text, ',').map(Vec3::from).ok_or("write three numbers, as in -3,0,12.5")
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    let value =
        numbers(text, '/').map(|[over, under]| over / under).or(numbers(text, '/').map(|[whole]| whole));
    value
        .filter(|value| *value > 0.0 && value.is_finite())
        .ok_or("write a number above zero, as in 0.01 or 1/32")
}

fn depth(text: &str) -> Result<f32, std::num::ParseFloatError> {
    if text == "any" { Ok(f32::INFINITY) } else { text.parse() }
}

fn crop(text: &str) -> Result<Crop, &'static str> {
    match (text, numbers(text, ',')) {
        ("auto", _) => Ok(Crop::Auto),
        ("none", _) => Ok(Crop::None),
        (_, Some([x0, z0, x1, z1])) => {
            Ok(Crop::To(Bounds::around([Vec3::new(x0, 0.0, z0), Vec3::new(x1, 0.0, z1)])))
        }
        _ => Err("write auto, none, or two corners as X0,Z0,X1,Z1"),
    }
}

/// A level's file name, without its folders.
pub fn title(level: &Path) -> String {
    level.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Puts a level's path in front of an error.
pub fn in_level<T>(level: &Path, result: Result<T, impl Display>) -> Outcome<T> {
    result.map_err(|error| format!("{}: {error}", level.display()).into())
}

pub fn warn(level: &Path, warnings: &[String]) {
    for warning in warnings {
        terminal::tell(&terminal::line(&format!("warning: {}: {warning}", level.display())));
    }
}

#[derive(Args)]
pub struct Force {
    /// Replace a file even if it is an input, read-only, or of another kind than the output
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Refuses an output that would cost the user a file, unless it is forced.
    pub fn check(&self, path: &Path, kind: Output, inputs: &[&Path]) -> Outcome<()> {
        if self.force {
            return Ok(());
        }
        check_output(path, kind, inputs)
            .map_err(|error| format!("{error}; write to another file, or pass --force").into())
    }
}

/// Refuses to write two outputs to one file.
pub fn keep_apart(one: Option<&Path>, other: Option<&Path>) -> Outcome<()> {
    if let (Some(one), Some(other)) = (one, other)
        && std::path::absolute(one)? == std::path::absolute(other)?
    {
        return Err(format!("{}: is named for two outputs", one.display()).into());
    }
    Ok(())
}
