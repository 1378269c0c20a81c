//! The numbered pins of findings. Each leans away from its place as far as it must to cover no other.

use glam::Vec2;

use super::class;
use crate::{audit::Finding, plan::text};

const RADIUS: f32 = 11.0;
/// Pixels between the middles of two pins.
const SPACING: f32 = 2.0 * RADIUS + 1.0;
/// Where a pin is best put, from its place.
const USUAL_OFFSET: Vec2 = Vec2::new(0.0, -19.0);

/// The pins of one chart or one storey.
pub struct Badges {
    /// `map` or `chart`, which begins each pin's id.
    place: &'static str,
    level: usize,
    /// The corners of the room for the pins' middles.
    min: Vec2,
    max: Vec2,
    taken: Vec<Vec2>,
}

impl Badges {
    pub fn new(place: &'static str, level: usize, min: Vec2, max: Vec2) -> Self {
        Self { place, level, min, max: max.max(min), taken: Vec::new() }
    }

    /// The nearest free spot to a place, searched for in ever wider rings.
    fn free_spot(&self, place: Vec2) -> Option<Vec2> {
        let usual = (place + USUAL_OFFSET).clamp(self.min, self.max);
        let is_free = |spot: &Vec2| {
            spot.clamp(self.min, self.max) == *spot
                && self.taken.iter().all(|other| other.distance(*spot) > SPACING - 0.5)
        };
        for ring in 0..=((self.max - self.min).max_element() / SPACING) as i32 {
            let mut spots = Vec::new();
            for across in -ring..=ring {
                for [x, y] in [[across, -ring], [across, ring], [-ring, across], [ring, across]] {
                    spots.push(usual + Vec2::new(x as f32, y as f32) * SPACING);
                }
            }
            let cost = |spot: &Vec2| {
                spot.distance(usual) + if spot.distance(place) < RADIUS { SPACING } else { 0.0 }
            };
            if let Some(spot) = spots.into_iter().filter(is_free).min_by(|a, b| cost(a).total_cmp(&cost(b))) {
                return Some(spot);
            }
        }
        None
    }

    /// A finding's stalk, and its pin. Where no room is left for a pin, it is a dot at its place.
    pub fn add(&mut self, index: usize, finding: &Finding, at: Vec2) -> (String, String) {
        let (place, level, class) = (self.place, self.level, class(finding));
        let (stalk, head) = match self.free_spot(at) {
            Some(spot @ Vec2 { x, y }) => {
                self.taken.push(spot);
                let stalk =
                    format!(r#"<path class="stalk {class}" d="M{:.1} {:.1}L{x:.1} {y:.1}"/>"#, at.x, at.y);
                let number = format!(r#"<text x="{x:.1}" y="{:.1}">{}</text>"#, y + 4.5, index + 1);
                (stalk, format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{RADIUS}"/>{number}"#))
            }
            None => (String::new(), format!(r#"<circle cx="{:.1}" cy="{:.1}" r="3"/>"#, at.x, at.y)),
        };
        let pin = format!(
            r##"<a href="#finding-{level}-{index}"><g id="{place}-{level}-{index}" data-finding="{level}-{index}" class="badge {class}"><title>{}</title>{head}</g></a>"##,
            text(&finding.message),
        );
        (stalk, pin)
    }
}
