//! A survey on the level's plan.

use setpiece::vault::Refusal;

use super::{Attempt, Survey};
use crate::plan::{self, Key, Panel};

const DOT: &str = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0";
const CROSS: &str = "M-6-3.5L-3.5-6L0-2.5L3.5-6L6-3.5L2.5 0L6 3.5L3.5 6L0 2.5L-3.5 6L-6 3.5L-2.5 0Z";
const SQUARE: &str = "M-4.5-4.5H4.5V4.5H-4.5Z";
const VAULT: Key = ("Can be vaulted", "#12854a", "M-8-2H2V-6L9 0L2 6V2H-8Z");

/// Each differs in shape or colour from the others.
fn key(attempt: &Attempt) -> Key {
    match attempt.answer {
        Ok(_) => VAULT,
        Err(Refusal::TooHigh) => ("Too high", "#d2560a", "M0-6L6 5H-6Z"),
        Err(Refusal::TooLow) => ("Too low", "#b07d00", "M0 6L6-5H-6Z"),
        Err(Refusal::TooThick) => ("Too thick", "#8a4b1f", SQUARE),
        Err(Refusal::NoHandhold) => ("No handhold", "#3d4f6b", SQUARE),
        Err(Refusal::NoLanding) => ("No landing", "#7a3fc2", DOT),
        Err(Refusal::NoRoom) => ("No room to land", "#c0398f", "M0-6L6 0L0 6L-6 0Z"),
        Err(_) => ("Path blocked", "#c81e3c", CROSS),
    }
}

impl Survey {
    /// The level's plan as SVG, with an arrow over each vault and a sign at each near miss.
    pub fn svg(&self, title: &str) -> String {
        let all = || self.near_misses.iter().chain(&self.vaults);
        let mut keys: Vec<Key> = all().map(key).collect();
        keys.sort_unstable();
        keys.dedup();
        let sign = |panel: &Panel, attempt: &Attempt| {
            let (_, colour, shape) = key(attempt);
            let from = panel.project(attempt.answer.map_or(attempt.at, |vault| vault.take_off));
            let metre = panel.project(attempt.at + attempt.facing) - panel.project(attempt.at);
            let degrees = if attempt.answer.is_ok() { metre.to_angle().to_degrees() } else { 0.0 };
            format!(
                r##"<path transform="translate({:.1} {:.1})rotate({degrees:.0})scale({:.2})" d="{shape}" fill="{colour}" stroke="#fff" paint-order="stroke"/>"##,
                from.x,
                from.y,
                (metre.length() / 16.0).clamp(0.55, 1.5)
            )
        };
        plan::draw(&self.map, Some(title), &[], &keys, |panel| {
            all().filter(|attempt| panel.shows(attempt.at.y)).map(|attempt| sign(panel, attempt)).collect()
        })
    }
}
