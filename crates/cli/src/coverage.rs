//! `setpiece crawl --coverage`: the flags, the text and the JSON of the floor that the crawler cannot get to.

use clap::Args;
use glam::Vec3;
use serde_json::{Value, json};
use setpiece_level::{
    WalkOptions,
    crawl::{Coverage, CoverageOptions, Place},
};

use crate::flags;

#[derive(Args)]
#[command(next_help_heading = "Where it cannot go")]
pub struct CoverageFlags {
    /// List and draw the floor that a player can reach and the crawler cannot
    #[arg(long)]
    coverage: bool,
    /// Check indoor floor that no player can reach too
    #[arg(long)]
    sealed: bool,
    /// Count a smaller place, and do not list it or fail on it [default: 1]
    #[arg(long, value_name = "M2", value_parser = area, allow_hyphen_values = true)]
    min_area: Option<f32>,
    /// The place that this point lies in is meant to be out of its reach; may be given several times
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::point, allow_hyphen_values = true)]
    allow: Vec<Vec3>,
}

fn area(text: &str) -> Result<f32, &'static str> {
    let area = text.parse().ok().filter(|area: &f32| area.is_finite() && *area >= 0.0);
    area.ok_or("write a number of square metres, from 0 up")
}

impl CoverageFlags {
    /// Each of these flags asks for the coverage.
    pub fn are_given(&self) -> bool {
        self.coverage || self.sealed || self.min_area.is_some() || !self.allow.is_empty()
    }

    pub fn options(&self, from: Vec3, walking: &WalkOptions) -> CoverageOptions {
        let mut options = CoverageOptions::new(from);
        options.walking = walking.clone();
        options.includes_sealed = self.sealed;
        options.min_area = self.min_area.unwrap_or(options.min_area);
        options.allowed = self.allow.clone();
        options
    }
}

pub fn to_json(coverage: &Coverage) -> Value {
    let place = |place: &Place| {
        json!({
            "position": place.position, "area_m2": place.area, "min": place.bounds.min, "max": place.bounds.max,
            "player": place.has_player, "allowed": place.is_allowed,
        })
    };
    json!({
        "checked_m2": coverage.checked_area,
        "unreachable_m2": missed_area(coverage),
        "places": coverage.places.iter().map(place).collect::<Value>(),
        "small_places": coverage.small_places,
        "small_places_m2": coverage.small_area,
    })
}

pub fn to_text(coverage: &Coverage) -> String {
    let checked = coverage.checked_area;
    let mut lines = vec![match coverage.places.len() {
        0 => format!("no place is out of the crawler's reach, in {checked:.0} m² of floor"),
        count => format!(
            "the crawler cannot get to {:.0} of {checked:.0} m² of floor, in {}",
            missed_area(coverage),
            places(count)
        ),
    }];
    for (index, place) in coverage.places.iter().enumerate() {
        let mut line = format!("  {:3}  {:8.1} m²  at {}", index + 1, place.area, position(place));
        if !place.has_player {
            line += "  (nor can a player)";
        }
        if place.is_allowed {
            line += "  (allowed)";
        }
        lines.push(line);
    }
    if coverage.small_places > 0 {
        let (count, area) = (places(coverage.small_places), coverage.small_area);
        lines.push(format!("  {count} under --min-area, of {area:.1} m² in all, not listed"));
    }
    lines.join("\n")
}

/// What `--deny unreachable` says, if some place is not allowed.
pub fn denial(coverage: &Coverage) -> Option<String> {
    let denied: Vec<&Place> = coverage.places.iter().filter(|place| !place.is_allowed).collect();
    let first = position(denied.first()?);
    Some(format!(
        "the crawler cannot get to {}. To allow the first, pass --allow {first}",
        places(denied.len())
    ))
}

fn missed_area(coverage: &Coverage) -> f32 {
    coverage.places.iter().map(|place| place.area).sum::<f32>() + coverage.small_area
}

fn places(count: usize) -> String {
    if count == 1 { "1 place".into() } else { format!("{count} places") }
}

/// A place's position as flags take it.
fn position(place: &Place) -> String {
    place.position.to_array().map(|value| ((value * 100.0).round() / 100.0 + 0.0).to_string()).join(",")
}
