//! Markers and their labels.

use glam::Vec2;
use setpiece::automap::{Automap, Marker, MarkerKind};

use super::{
    INK, Panel,
    space::{Space, leader},
};

/// Each kind's name in the legend, its colour, and its shape about the origin. Where markers crowd, the later kinds
/// keep their places.
pub const STYLES: [(MarkerKind, &str, &str, &str); 10] = [
    (MarkerKind::Pickup, "Pickup", "#3d4f6b", "M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0"),
    (MarkerKind::Lift, "Lift", "#7a3fc2", "M0-9L6-1.5H-6ZM0 9L6 1.5H-6Z"),
    (
        MarkerKind::Teleporter,
        "Teleporter",
        "#7a3fc2",
        "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0M-3.5 0a3.5 3.5 0 1 1 7 0a3.5 3.5 0 1 1-7 0",
    ),
    (
        MarkerKind::Secret,
        "Secret",
        "#b07d00",
        "M0-9L2.4-3L9-2.8L3.8 1.3L5.6 7.6L0 4L-5.6 7.6L-3.8 1.3L-9-2.8L-2.4-3Z",
    ),
    (MarkerKind::Note, "Note", "#1f63b8", "M-5.5-7H2L5.5-3.5V7H-5.5Z"),
    (
        MarkerKind::Door,
        "Locked door",
        "#d2560a",
        "M-6.5-1H-4.5V-3.5a4.5 4.5 0 0 1 9 0V-1H6.5V8H-6.5ZM-2.2-1H2.2V-3.5a2.2 2.2 0 0 0-4.4 0Z",
    ),
    (
        MarkerKind::Key,
        "Key",
        "#d2560a",
        "M-0.5-1.6H10V5H7V1.6H-0.5a4.8 4.8 0 1 1 0-3.2ZM-3.4 0a1.6 1.6 0 1 0-3.2 0a1.6 1.6 0 1 0 3.2 0",
    ),
    (MarkerKind::Objective, "Objective", "#12854a", "M0-9L8 0L0 9L-8 0Z"),
    (MarkerKind::Exit, "Exit", "#12854a", "M-6 9V-9H8L4.5-4L8 1H-3.5V9Z"),
    (MarkerKind::Start, "Start", "#c81e3c", "M0-9L8.5 7H-8.5Z"),
];
/// The room that a marker's symbol takes, in pixels.
const SYMBOL_SIZE: Vec2 = Vec2::splat(19.0);
/// A label of more letters ends in an ellipsis.
const LONGEST_LABEL: usize = 28;

pub fn symbol(colour: &str, shape: &str, Vec2 { x, y }: Vec2) -> String {
    format!(
        r##"<path transform="translate({x:.1} {y:.1})" d="{shape}" fill="{colour}" stroke="#fff" stroke-width="2.5" paint-order="stroke"/>"##
    )
}

fn label(marker: &Marker) -> Option<String> {
    let words = match (marker.kind, &marker.key) {
        (MarkerKind::Door, Some(key)) => format!("needs {key}"),
        (MarkerKind::Start, _) => "start".into(),
        (MarkerKind::Key | MarkerKind::Exit | MarkerKind::Objective | MarkerKind::Note, _) => {
            marker.name.clone()
        }
        _ => return None,
    };
    let ellipsis = (words.chars().count() > LONGEST_LABEL).then_some('…');
    Some(words.chars().take(LONGEST_LABEL).chain(ellipsis).collect())
}

/// Draws the markers of a panel. One that would cover another is moved aside, with a line to its place.
pub fn draw(panel: &Panel, map: &Automap, space: &mut Space) -> String {
    let mut lines = teleports(panel, map);
    let mut symbols = String::new();
    let mut labels = Vec::new();
    for (kind, _, colour, shape) in STYLES.into_iter().rev() {
        for marker in
            map.markers.iter().filter(|marker| marker.kind == kind && panel.shows(marker.position.y))
        {
            // One that is far off the plan is shown at its edge.
            let place = panel.nearest(panel.project(marker.position));
            // Pickups are many and small, and lie under the rest.
            if kind == MarkerKind::Pickup {
                lines += &symbol(colour, shape, place);
                continue;
            }
            let shown_at = space.take_near(place, SYMBOL_SIZE).unwrap_or(place);
            if shown_at != place {
                lines += &leader(place, shown_at);
            }
            symbols += &symbol(colour, shape, shown_at);
            if let Some(words) = label(marker) {
                labels.push((shown_at, words));
            }
        }
    }
    let mut svg = lines + &symbols;
    for (place, words) in labels {
        svg += &space.label(place, &words, INK);
    }
    svg
}

/// A dotted line from each teleporter to where it leads, if either end is in the panel.
fn teleports(panel: &Panel, map: &Automap) -> String {
    let mut svg = String::new();
    for marker in &map.markers {
        if let Some(there) = marker.leads_to
            && (panel.shows(there.y) || panel.shows(marker.position.y))
        {
            let data = panel.path([marker.position, there]);
            svg += &format!(
                r##"<path d="{data}" fill="none" stroke="#7a3fc2" stroke-dasharray="2 5" opacity="0.7"/>"##
            );
        }
    }
    svg
}
