//! The scale bar, and a key to what the plan shows.

use glam::Vec2;
use setpiece::automap::{Automap, Floor};

use super::{GAP, INK, Key, floors, pins, space::LETTER};
use crate::Reason;

/// The greatest of 1, 2 and 5 times a power of ten that is no more than a number.
pub fn round_down(most: f32) -> f32 {
    let power = 10_f32.powf(most.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&round| round <= most).unwrap_or(power)
}

/// Draws under the panels, whose far corner is `far`, and returns the height of the page.
pub fn draw(
    map: &Automap,
    dropped: &[(Reason, Floor)],
    keys: &[Key],
    pixels_per_metre: f32,
    far: Vec2,
) -> (String, f32) {
    let metres = round_down(220.0 / pixels_per_metre);
    let (length, y) = (metres * pixels_per_metre, far.y + 4.0);
    let mut svg = format!(
        r#"<path d="M{GAP} {:.1}v9h{length:.1}v-9m{:.1} 4v5" fill="none" stroke="{INK}" stroke-width="2"/><text x="{:.1}" y="{:.1}">{metres} m</text>"#,
        y - 5.0,
        -length / 2.0,
        GAP + length + 8.0,
        y + 5.0
    );
    let swatch = "M-9-7H9V7H-9Z";
    let mut entries = vec![("Lower", floors::shade(0.0), swatch), ("Higher", floors::shade(1.0), swatch)];
    let mut add = |shown: bool, name, colour: &str, shape| {
        entries.extend(shown.then(|| (name, colour.to_owned(), shape)))
    };
    add(map.storeys.len() > 1, "Storeys below", floors::BELOW, swatch);
    add(!map.steps.is_empty(), "Steps", INK, "M-8-7h1v14h-1zM-3-7h1v14h-1zM2-7h1v14h-1zM7-7h1v14h-1z");
    for (surface, colour, name) in floors::SURFACES {
        add(map.floors.iter().any(|floor| floor.surface == surface), name, colour, swatch);
    }
    add(map.floors.iter().any(|floor| floor.secret.is_some()), "Secret floor", floors::SECRET, swatch);
    for (colour, name) in dropped.iter().map(|(reason, _)| floors::reason_style(*reason)) {
        add(true, name, colour, swatch);
    }
    for (kind, name, colour, shape) in pins::STYLES.into_iter().rev() {
        add(map.markers.iter().any(|marker| marker.kind == kind), name, colour, shape);
    }
    keys.iter().for_each(|&(name, colour, shape)| add(true, name, colour, shape));
    let mut at = Vec2::new(GAP + length + 90.0, y);
    for (name, colour, shape) in entries {
        let width = 44.0 + name.len() as f32 * LETTER.x;
        if at.x + width > far.x {
            at = Vec2::new(GAP + 9.0, at.y + 28.0);
        }
        svg += &pins::symbol(&colour, shape, at);
        svg += &format!(r#"<text x="{:.1}" y="{:.1}">{name}</text>"#, at.x + 16.0, at.y + 5.0);
        at.x += width;
    }
    (svg, at.y + GAP)
}
