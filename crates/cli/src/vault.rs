//! `setpiece vault`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use glam::Vec3;
use serde_json::{Value, json};
use setpiece::{
    sketch::Sketch,
    vault::{self, Move, Refusal, VaultConfig},
};
use setpiece_level::{
    Collision, Output,
    vault::{Attempt, Survey, Wall, section_svg},
};

use crate::{Outcome, flags, picture, terminal};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  setpiece vault yard.glb --picture vaults.png\n  setpiece vault yard.glb --at 0,0,1 --facing 0,0,-1 --json"
)]
pub struct Vault {
    /// A .glb, .gltf, .obj or .map file
    level: PathBuf,
    /// Answer for feet at this place [default: survey the whole level]
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::point, allow_hyphen_values = true, requires = "facing")]
    at: Option<Vec3>,
    /// The direction to vault in, which is flattened
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true, requires = "at")]
    facing: Option<Vec3>,
    /// Draw the survey on the level's plan, or one answer's probes from the side
    #[arg(long, value_name = "OUT.png|OUT.svg", value_parser = picture::path)]
    picture: Option<PathBuf>,
    /// The lowest obstacle [0.5]
    #[arg(long, value_name = "M")]
    min_height: Option<f32>,
    /// The highest obstacle [1.3]
    #[arg(long, value_name = "M")]
    max_height: Option<f32>,
    /// The thickest obstacle [0.8]
    #[arg(long, value_name = "M")]
    max_thickness: Option<f32>,
    /// How far the landing may be below or above the take-off [0.5 above, and 4 below]
    #[arg(long, value_name = "M")]
    max_landing: Option<f32>,
    /// How far it may be below, when that is to differ. The vault then ends in a fall
    #[arg(long, value_name = "M")]
    max_drop: Option<f32>,
    /// The room that is needed over the top [0.9, and 1 for .map]
    #[arg(long, value_name = "M")]
    clearance: Option<f32>,
    /// From the feet to the obstacle [1, and 1.2 for .map]
    #[arg(long, value_name = "M")]
    reach: Option<f32>,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    flags: flags::LevelFlags,
}

fn direction(text: &str) -> Result<Vec3, &'static str> {
    flags::point(text)?.with_y(0.0).try_normalize().ok_or("it must have some X or Z, as in 0,0,-1")
}

impl Vault {
    pub fn run(&self) -> Outcome {
        if let Some(picture) = &self.picture {
            self.force.check(picture, Output::Picture, &self.flags.inputs([&self.level]))?;
        }
        let (level, options) = self.flags.read(&self.level)?;
        let usual = options.walker.unwrap_or(level.walker).vault();
        let config = VaultConfig {
            min_height: self.min_height.unwrap_or(usual.min_height),
            max_height: self.max_height.unwrap_or(usual.max_height),
            max_thickness: self.max_thickness.unwrap_or(usual.max_thickness),
            max_landing: self.max_landing.unwrap_or(usual.max_landing),
            max_drop: self.max_drop.or(self.max_landing).unwrap_or(usual.max_drop),
            clearance: self.clearance.unwrap_or(usual.clearance),
            reach: self.reach.unwrap_or(usual.reach),
            ..usual
        };
        config.check().map_err(|error| format!("the vault's {error}"))?;
        let (answer, words) = if let Some((at, facing)) = self.at.zip(self.facing) {
            flags::warn(&self.level, &level.warnings);
            let answer = vault::sense(&config, at, facing, &Collision::new(&level), &mut Sketch::default());
            picture::write(self.picture.as_deref(), || section_svg(&level, &config, at, facing))?;
            (answer_json(answer), answer_words(answer, &config))
        } else {
            let survey = flags::in_level(&self.level, level.survey_vaults(&config, &options))?;
            flags::warn(&self.level, &survey.warnings);
            picture::write(self.picture.as_deref(), || survey.svg(&flags::title(&self.level)))?;
            let list = |attempts: &[Attempt]| attempts.iter().map(attempt_json).collect::<Value>();
            let walls: Value = survey.walls.iter().map(wall_json).collect();
            let answer = json!({ "walls": walls, "vaults": list(&survey.vaults), "near_misses": list(&survey.near_misses) });
            (answer, self.survey_words(&survey))
        };
        terminal::print(&if self.flags.json { crate::json(answer) } else { words })?;
        Ok(ExitCode::SUCCESS)
    }

    fn survey_words(&self, survey: &Survey) -> String {
        let vaultable = survey.walls.iter().filter(|wall| wall.refusal().is_none()).count();
        let misses = survey.walls.len() - vaultable;
        let mut lines = vec![format!(
            "{}: {vaultable} {} can be {}, and {misses} nearly can",
            self.level.display(),
            if vaultable == 1 { "wall" } else { "walls" },
            if survey.walls.iter().any(Wall::is_mantled) { "vaulted or mantled" } else { "vaulted" }
        )];
        let ends = |wall: &Wall| {
            let [from, to] = wall.ends.map(|end| place((end * 10.0).round() / 10.0));
            format!("{from} to {to}")
        };
        let width = survey.walls.iter().map(|wall| ends(wall).len()).max().unwrap_or(0);
        if !survey.walls.is_empty() {
            lines.push(format!(
                "        answer        length  height  thick  sides  {:width$}  to ask again",
                "ends"
            ));
        }
        let size = |metres: Option<f32>| metres.map_or("?".into(), |metres| format!("{metres:.2}"));
        for (index, wall) in survey.walls.iter().enumerate() {
            lines.push(format!(
                "  {:4}  {:12}  {:6.1}  {:>6}  {:>5}  {:5}  {:width$}  --at {} --facing {}",
                index + 1,
                wall.attempt.answer.map_or_else(Refusal::name, verdict),
                wall.length(),
                size(wall.height),
                size(wall.thickness),
                if wall.is_two_sided { "both" } else { "one" },
                ends(wall),
                place(wall.attempt.at),
                place(wall.attempt.facing)
            ));
        }
        lines.join("\n")
    }
}

fn verdict(vault: vault::Vault) -> &'static str {
    if vault.kind == Move::Mantle { "mantle" } else { "vaultable" }
}

fn place(point: Vec3) -> String {
    point.to_array().map(|value| ((value * 1000.0).round() / 1000.0 + 0.0).to_string()).join(",")
}

fn answer_json(answer: Result<vault::Vault, Refusal>) -> Value {
    match answer {
        Err(reason) => json!({ "vaultable": false, "reason": reason }),
        Ok(vault) => json!({
            "vaultable": true, "move": vault.kind, "other_hand": vault.other_hand, "height": vault.height, "thickness": vault.thickness, "across": vault.across,
            "take_off": vault.take_off, "top": vault.top, "hand": vault.hand, "side": vault.side,
            "landing": vault.landing, "landing_height": vault.landing_height,
        }),
    }
}

fn attempt_json(attempt: &Attempt) -> Value {
    let mut entry = answer_json(attempt.answer);
    entry["at"] = json!(attempt.at);
    entry["facing"] = json!(attempt.facing);
    entry
}

fn wall_json(wall: &Wall) -> Value {
    let mut entry = json!({
        "vaultable": wall.refusal().is_none(), "ends": wall.ends, "length": wall.length(), "height": wall.height,
        "thickness": wall.thickness, "both_sides": wall.is_two_sided, "at": wall.attempt.at, "facing": wall.attempt.facing,
    });
    match wall.attempt.answer {
        Ok(vault) => entry["move"] = json!(vault.kind),
        Err(refusal) => entry["reason"] = json!(refusal),
    }
    entry
}

fn answer_words(answer: Result<vault::Vault, Refusal>, config: &VaultConfig) -> String {
    let refusal = match answer {
        Err(refusal) => refusal,
        Ok(vault) => {
            let places = [
                ("take-off", vault.take_off),
                ("across", vault.across),
                ("hand", vault.hand),
                ("landing", vault.landing),
            ];
            let rows = places.map(|(name, point)| format!("\n  {name:10}{}", place(point))).concat();
            if vault.kind == Move::Mantle {
                return format!("can be mantled: {:.2} m high{rows}", vault.height);
            }
            return format!("vaultable: {:.2} m high, {:.2} m thick{rows}", vault.height, vault.thickness);
        }
    };
    let why = match refusal {
        Refusal::NoObstacle => format!("nothing is within {} m", config.reach),
        Refusal::BadAngle => format!("it is met at more than {:.0} degrees", config.max_angle.to_degrees()),
        Refusal::TooHigh => {
            format!("it is higher than {} m", config.mantle.unwrap_or(0.0).max(config.max_height))
        }
        Refusal::TooLow => format!("it is lower than {} m", config.min_height),
        Refusal::TooThick => format!("it is thicker than {} m", config.max_thickness),
        Refusal::NoHandhold => "its top has no place for a hand".into(),
        Refusal::NoLanding => {
            let (over, under) = (config.max_landing, config.max_drop.max(config.max_landing));
            format!("there is no floor beyond it from {over} m over the take-off to {under} m under it")
        }
        Refusal::NoRoom => format!(
            "a capsule {} m high and {} m wide does not fit beyond it",
            config.height,
            2.0 * config.radius
        ),
        _ => format!("something is in the body's way, which needs {} m over the top", config.clearance),
    };
    format!("not vaultable, {refusal}: {why}")
}
