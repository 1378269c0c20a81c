//! The markup that `replay.js` animates: the controls, and the bot's trail and marker in each panel.

use super::track::Piece;
use crate::{
    audit::Play,
    plan::{Key, Panel},
    play::STEP,
};

/// The trail's entry in the plan's legend. The colour is that of `.trail` in the style sheet.
pub const KEY: Key = ("The bot's run", "#1239d6", "M-9-2H9V2H-9Z");
/// The speeds that can be chosen, as multiples of real time.
const SPEEDS: [f32; 5] = [1.0, 2.0, 4.0, 8.0, 16.0];
/// The speed that is chosen at first is the slowest that shows the whole run in so many seconds.
const PATIENCE: f32 = 30.0;

/// The play button, the scrubber and the choice of speed. They are hidden until the script has made them work.
pub fn controls(play: &Play) -> String {
    let fastest = SPEEDS[SPEEDS.len() - 1];
    let first_speed = SPEEDS.into_iter().find(|speed| play.seconds / speed <= PATIENCE).unwrap_or(fastest);
    let mut options = String::new();
    for speed in SPEEDS {
        let selected = if speed == first_speed { " selected" } else { "" };
        options += &format!(r#"<option value="{speed}"{selected}>{speed}×</option>"#);
    }
    format!(
        r#"<div class="controls" data-step-seconds="{STEP}" hidden><button type="button">Play</button>
<input type="range" min="0" max="{}" value="0" aria-label="Time in the bot's run"><span class="clock"></span>
<label>Speed <select>{options}</select></label></div>"#,
        play.recording.track.len()
    )
}

/// The pieces of the track that lie in one panel, and a marker. Each point is its step and its place on the page.
pub fn overlay(pieces: &[Piece], panel: &Panel) -> String {
    let mut trails = String::new();
    for piece in pieces.iter().filter(|piece| piece.storey == panel.storey) {
        let mut points = Vec::new();
        for &(step, feet) in &piece.points {
            let place = panel.project(feet);
            points.push(format!("{step} {:.1} {:.1}", place.x, place.y));
        }
        trails += &format!(r#"<path class="trail" data-points="{}"/>"#, points.join(","));
    }
    if trails.is_empty() {
        return trails;
    }
    format!(
        r#"<g class="run" data-storey="{}">{trails}<g class="bot" visibility="hidden"><circle class="halo" r="15"/><circle r="6.5"/></g></g>"#,
        panel.storey + 1
    )
}
