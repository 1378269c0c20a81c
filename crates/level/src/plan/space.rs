//! Finds room on a panel for symbols and labels, so that none lies on another.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{INK, Panel, text};

/// The mean width of a label's letter, and the height of its line, in pixels.
pub const LETTER: Vec2 = Vec2::new(7.4, 15.0);
/// Pixels between the rings on which places are tried, and between the places on a ring.
const RING_STEP: f32 = 8.0;
/// The order in which the first ring is tried, in turns from the right: the sides, and then the corners.
const FIRST_TURNS: [f32; 8] = [0.0, 0.5, 0.75, 0.25, 0.875, 0.125, 0.625, 0.375];
/// Pixels from a symbol's middle to its label.
const LABEL_GAP: f32 = 12.0;

/// The boxes of a panel that are in use.
pub struct Space {
    frame: [Vec2; 2],
    taken: Vec<[Vec2; 2]>,
    /// Once a search has found no room in the whole frame, no other is made.
    is_full: bool,
}

impl Space {
    pub fn new(panel: &Panel) -> Self {
        Self { frame: [panel.corner, panel.corner + panel.size], taken: Vec::new(), is_full: false }
    }

    /// Keeps labels off a box, whether or not it is free.
    pub fn reserve(&mut self, middle: Vec2, size: Vec2) {
        self.taken.push([middle - size / 2.0, middle + size / 2.0]);
    }

    /// Keeps labels off a line of some width.
    pub fn reserve_line(&mut self, [from, to]: [Vec2; 2], width: f32) {
        let pieces = (from.distance(to) / LETTER.y).ceil().max(1.0);
        for piece in 0..pieces as u32 {
            self.reserve(from.lerp(to, (piece as f32 + 0.5) / pieces), (to - from).abs() / pieces + width);
        }
    }

    /// Takes the free box that is nearest to a point, and returns its middle. None if the panel is full.
    pub fn take_near(&mut self, point: Vec2, size: Vec2) -> Option<Vec2> {
        if self.try_take(point, size) {
            return Some(point);
        }
        self.take_around(point, size, RING_STEP)
    }

    /// Writes a label beside a point, with a line to it when it is far off. Nothing if the panel is full.
    pub fn label(&mut self, point: Vec2, words: &str, colour: &str) -> String {
        let size = Vec2::new(width_of(words), LETTER.y);
        let Some(middle) = self.take_around(point, size, LABEL_GAP) else { return String::new() };
        let edge = point.clamp(middle - size / 2.0, middle + size / 2.0);
        let mut svg = String::new();
        if edge.distance(point) > 1.5 * LABEL_GAP {
            svg += &leader(point.move_towards(edge, LABEL_GAP / 2.0), edge);
        }
        svg + &format!(
            r##"<text x="{:.1}" y="{:.1}" text-anchor="middle" fill="{colour}" stroke="#fff" stroke-width="3.5" paint-order="stroke">{}</text>"##,
            middle.x,
            middle.y + 4.5,
            text(words)
        )
    }

    /// Whether something was left out for want of room.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Takes the nearest free box whose edge is at least `gap` from a point.
    fn take_around(&mut self, point: Vec2, size: Vec2, gap: f32) -> Option<Vec2> {
        let mut radius = gap;
        while !self.is_full {
            let count = (TAU * radius / RING_STEP) as u32;
            let other_turns = (0..count).map(|place| place as f32 / count as f32);
            for turn in FIRST_TURNS.into_iter().chain(other_turns) {
                let way = Vec2::from_angle(turn * TAU);
                let middle = point + way * radius + way / way.abs().max_element() * size / 2.0;
                if self.try_take(middle, size) {
                    return Some(middle);
                }
            }
            radius += RING_STEP;
            self.is_full = radius > self.frame[0].distance(self.frame[1]);
        }
        None
    }

    fn try_take(&mut self, middle: Vec2, size: Vec2) -> bool {
        let (min, max) = (middle - size / 2.0, middle + size / 2.0);
        let is_inside = min.cmpge(self.frame[0]).all() && max.cmple(self.frame[1]).all();
        let clashes =
            |[other_min, other_max]: &[Vec2; 2]| min.cmplt(*other_max).all() && max.cmpgt(*other_min).all();
        let is_free = is_inside && !self.taken.iter().rev().any(clashes);
        if is_free {
            self.taken.push([min, max]);
        }
        is_free
    }
}

/// About how wide some words are, in pixels. It errs on the wide side.
fn width_of(words: &str) -> f32 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' => 5.0,
        'm' | 'w' | 'M' | 'W' => 13.0,
        'A'..='Z' => 10.0,
        _ if letter.is_ascii() => 8.3,
        _ => 11.0,
    };
    words.chars().map(width).sum::<f32>() + 2.0
}

/// A thin line from a place to what was moved away from it.
pub fn leader(from: Vec2, to: Vec2) -> String {
    format!(
        r#"<path d="M{:.1} {:.1}L{:.1} {:.1}" stroke="{INK}" stroke-width="0.8"/>"#,
        from.x, from.y, to.x, to.y
    )
}
