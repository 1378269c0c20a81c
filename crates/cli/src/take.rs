//! `setpiece take`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use serde_json::json;
use setpiece::{Side, capture::CleanConfig};
use setpiece_level::{
    Output,
    take::{animate, read_take},
    write_file,
};

use crate::{Outcome, flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  setpiece take wave.json -o wave.glb\n  setpiece take wave.json --rig hero.glb --name wave -o hero-waving.glb"
)]
pub struct Take {
    /// A take, as JSON
    take: PathBuf,
    /// Write the rig here, with the take as an animation
    #[arg(short, long, value_name = "OUT.glb")]
    output: Option<PathBuf>,
    /// A rigged hand, pair of hands or character [default: Setpiece's own pair]
    #[arg(long, value_name = "RIG.glb")]
    rig: Option<PathBuf>,
    /// The animation's name
    #[arg(long, default_value = "take")]
    name: String,
    /// Seconds to each side over which jitter is averaged
    #[arg(long, value_name = "S", default_value_t = CleanConfig::default().smoothing, allow_hyphen_values = true)]
    smoothing: f32,
    /// The longest loss of tracking that is bridged, in seconds
    #[arg(long, value_name = "S", default_value_t = CleanConfig::default().gap, allow_hyphen_values = true)]
    gap: f32,
    /// Leave the take as it was recorded
    #[arg(long)]
    raw: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: flags::Force,
}

impl Take {
    pub fn run(&self) -> Outcome {
        let config = CleanConfig { smoothing: self.smoothing, gap: self.gap };
        config.check()?;
        if let Some(output) = &self.output {
            let inputs: Vec<_> = self.rig.iter().chain([&self.take]).map(PathBuf::as_path).collect();
            self.force.check(output, Output::Animation(&self.name), &inputs)?;
        }
        let raw = read_take(&self.take)?;
        let take = if self.raw { raw.clone() } else { raw.cleaned(&config) };
        let animated = animate(&take, self.rig.as_deref(), &self.name)?;
        flags::warn(self.rig.as_ref().unwrap_or(&self.take), &animated.warnings);
        self.output.iter().try_for_each(|path| write_file(path, &animated.glb))?;
        let [before, after] = [&raw, &take].map(|take| {
            take.frames.iter().flat_map(|frame| Side::BOTH.map(|side| frame.hand(side))).flatten().count()
        });
        let (frames, bones, bridged) = (take.frames.len(), animated.bones.len(), after - before);
        let seconds = take.frames[frames - 1].t - take.frames[0].t;
        terminal::print(&match self.json {
            true => crate::json(json!({
                "frames": frames, "seconds": seconds, "bridged": bridged, "bones": animated.bones, "warnings": animated.warnings,
            })),
            false => format!(
                "{}: {frames} frames in {seconds:.1} s move {bones} bones; {bridged} lost poses were bridged",
                self.take.display()
            ),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
