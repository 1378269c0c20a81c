//! The flags that every command shares.

use std::{fmt::Display, path::Path};

use clap::Args;
use glam::Vec3;
use setpiece_level::{Bounds, Crop, Level, Output, ReadOptions, Skill, Up, WalkOptions, check_output};

use crate::{Outcome, terminal};

#[derive(Args)]
pub struct LevelFlags {
    /// Where the player starts; may be given several times [default: the level's own, or a guess]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    start: Vec<Vec3>,
    /// Metres in one unit of the file [default: 1, and 1/32 for .map]
    #[arg(long, value_name = "M", value_parser = fraction, allow_hyphen_values = true)]
    scale: Option<f32>,
    /// The up axis of a glTF or OBJ file. Flags and output stay Y up [default: y]
    #[arg(long, value_name = "y|z")]
    up: Option<Up>,
    /// Leave out the things that do not appear on this skill: easy, normal or hard
    #[arg(long, default_value = "normal")]
    skill: Skill,
    /// The part to look at: auto, none, or X0,Z0,X1,Z1. Auto cuts away a huge ground plane
    #[arg(long, default_value = "auto", value_parser = crop, allow_hyphen_values = true)]
    crop: Crop,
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
    next_help_heading = "The walker (defaults for meshes, then for .map)",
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
    /// Horizontal resolution in metres [0.15, 0.25]
    #[arg(long, value_name = "M")]
    cell: Option<f32>,
}

impl LevelFlags {
    pub fn read(&self, path: &Path) -> Outcome<(Level, WalkOptions)> {
        let mut reading = ReadOptions::default();
        reading.scale = self.scale;
        reading.skill = self.skill;
        reading.reads_outside = self.read_outside;
        reading.up = self.up.unwrap_or_default();
        let level = Level::read_with(path, reading)?;
        let is_mesh = !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"));
        if is_mesh && self.scale.is_none() && level.seems_in_centimetres() {
            let advice =
                "its walls are over 100 m high: pass --scale 0.01 if it is in centimetres, or else --scale 1";
            return in_level(path, Err(advice));
        }
        if is_mesh && self.up.is_none() && level.seems_z_up() {
            let advice = "it seems to stand on its side: pass --up z if Z is up in the file, or else --up y";
            // It is told at once, since what follows may fail for this reason.
            warn(path, &[advice.into()]);
        }
        let (flags, mut walker) = (&self.walker, level.walker);
        // A short walker cannot take the usual step.
        walker.step = walker.step.min(flags.crouch.or(flags.height).map_or(f32::MAX, |height| height / 2.0));
        let settings = [
            (&mut walker.height, flags.height),
            (&mut walker.radius, flags.radius),
            (&mut walker.step, flags.step),
            (&mut walker.slope, flags.slope.map(f32::to_radians)),
            (&mut walker.jump, flags.jump),
            (&mut walker.speed, flags.speed),
            (&mut walker.gravity, flags.gravity),
            (&mut walker.drop, flags.drop),
            (&mut walker.cell, flags.cell),
        ];
        for (field, flag) in settings {
            *field = flag.unwrap_or(*field);
        }
        walker.crouch = flags.crouch;
        walker.vaulting = flags.vault.then(|| walker.vault());
        walker.check().map_err(|error| format!("the walker's {error}"))?;
        let mut options = WalkOptions::default();
        (options.walker, options.starts, options.crop) = (Some(walker), self.start.clone(), self.crop);
        Ok((level, options))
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
