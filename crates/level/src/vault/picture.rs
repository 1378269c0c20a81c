//! A survey on the level's plan.

use glam::{Vec2, Vec3};
use setpiece::vault::Refusal;

use super::{Survey, Wall};
use crate::plan::{self, Key, Panel, Space};

const BAR: &str = "M-9-2.5H9V2.5H-9Z";
const BROKEN_BAR: &str = "M-9-2.5H-1.5V2.5H-9ZM1.5-2.5H9V2.5H1.5Z";
const ARROWHEAD: &str = "M-4-5L4 0L-4 5Z";
const ONE_SIDED: Key = ("From this side only", plan::INK, ARROWHEAD);
/// The width of a wall's line, in pixels.
const LINE_WIDTH: f32 = 4.5;

/// A wall's entry in the legend. The line of a near miss is broken, so that colour is not all that tells it from a vault.
fn key(wall: &Wall) -> Key {
    match wall.refusal() {
        None if wall.is_mantled() => ("Can be mantled", "#0b7285", BAR),
        None => ("Can be vaulted", "#12854a", BAR),
        Some(Refusal::TooHigh) => ("Too high", "#d2560a", BROKEN_BAR),
        Some(Refusal::TooLow) => ("Too low", "#a08400", BROKEN_BAR),
        Some(Refusal::TooThick) => ("Too thick", "#6e3b16", BROKEN_BAR),
        Some(Refusal::NoHandhold) => ("No handhold", "#1f63b8", BROKEN_BAR),
        Some(Refusal::NoLanding) => ("No landing", "#7a3fc2", BROKEN_BAR),
        Some(Refusal::NoRoom) => ("No room to land", "#d63fae", BROKEN_BAR),
        Some(_) => ("Path blocked", "#c81e3c", BROKEN_BAR),
    }
}

impl Survey {
    /// The level's plan as SVG, with a line along each wall and its number, counted from 1.
    pub fn svg(&self, title: &str) -> String {
        let mut keys: Vec<Key> = self.walls.iter().map(key).collect();
        keys.dedup();
        if self.walls.iter().any(has_arrow) {
            keys.push(ONE_SIDED);
        }
        plan::draw_labelled(&self.map, [], Some(title), &[], &keys, |panel, space| {
            self.draw_walls(panel, space)
        })
    }

    fn draw_walls(&self, panel: &Panel, space: &mut Space) -> String {
        let shown = || self.walls.iter().enumerate().filter(|(_, wall)| panel.shows(wall.attempt.at.y));
        let mut svg = String::new();
        for (_, wall) in shown() {
            svg += &line(panel, wall);
            space.reserve_line(centre_line(wall).map(|end| panel.project(end)), LINE_WIDTH);
        }
        for (index, wall) in shown() {
            let (_, colour, _) = key(wall);
            let [from, to] = centre_line(wall);
            svg += &space.label(panel.project(from.midpoint(to)), &(index + 1).to_string(), colour);
        }
        svg
    }
}

fn has_arrow(wall: &Wall) -> bool {
    wall.refusal().is_none() && !wall.is_two_sided
}

/// The line along the middle of a wall's thickness.
fn centre_line(wall: &Wall) -> [Vec3; 2] {
    wall.ends.map(|end| end + wall.attempt.facing * wall.thickness.unwrap_or(0.0) / 2.0)
}

fn line(panel: &Panel, wall: &Wall) -> String {
    let (_, colour, _) = key(wall);
    let ends = centre_line(wall);
    let data = panel.path(ends);
    let dashes = if wall.refusal().is_some() { r#" stroke-dasharray="7 2""# } else { "" };
    let mut svg = format!(
        r##"<path d="{data}" stroke="#fff" stroke-width="{}" stroke-linecap="butt"/><path class="wall" d="{data}" stroke="{colour}" stroke-width="{LINE_WIDTH}" stroke-linecap="butt"{dashes}/>"##,
        LINE_WIDTH + 2.0
    );
    if has_arrow(wall) {
        let facing = Vec2::new(wall.attempt.facing.x, wall.attempt.facing.z);
        let Vec2 { x, y } = panel.project(ends[0].midpoint(ends[1])) - facing * (LINE_WIDTH + 2.0);
        svg += &format!(
            r#"<path transform="translate({x:.1} {y:.1})rotate({:.0})" d="{ARROWHEAD}" fill="{colour}"/>"#,
            facing.to_angle().to_degrees()
        );
    }
    svg
}
