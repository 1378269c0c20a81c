//! The pictures of markers and of the player's arrow, drawn from shapes.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2};

use super::MarkerKind;

/// Samples along a pixel.
const SAMPLES: u32 = 4;

/// The opacity of each pixel of a square picture, row by row from the top. With no kind it is the player's arrow.
pub fn icon(kind: Option<MarkerKind>, side: u32) -> Vec<u8> {
    let mut pixels = Vec::new();
    for index in 0..side * side {
        let corner = UVec2::new(index % side, index / side) * SAMPLES;
        let mut inside = 0;
        for sample in 0..SAMPLES * SAMPLES {
            let point = (corner + UVec2::new(sample % SAMPLES, sample / SAMPLES)).as_vec2() + 0.5;
            if covers(kind, point / (side * SAMPLES) as f32 * 2.0 - 1.0) {
                inside += 1;
            }
        }
        pixels.push((inside * 255 / (SAMPLES * SAMPLES)) as u8);
    }
    pixels
}

/// Whether a point is in a kind's picture, or with none the arrow's. It runs from -1 to 1, with y down.
fn covers(kind: Option<MarkerKind>, point: Vec2) -> bool {
    let Vec2 { x, y } = point;
    let across = x.abs();
    let within = |left: f32, top: f32, right: f32, bottom: f32| {
        (left..=right).contains(&x) && (top..=bottom).contains(&y)
    };
    let ring =
        |x: f32, y: f32, inner: f32, outer: f32| (inner..outer).contains(&point.distance(Vec2::new(x, y)));
    match kind {
        None => y > 2.4 * across - 1.0 && y < 0.5 + 0.6 * across,
        Some(MarkerKind::Start) => y > 1.9 * across - 0.9 && y < 0.65,
        Some(MarkerKind::Exit) => {
            within(-0.65, -0.85, -0.38, 0.9)
                || (within(-0.65, -0.85, 0.85, 0.15) && x < 0.45 + (y + 0.35).abs())
        }
        Some(MarkerKind::Objective) => (0.62..1.0).contains(&(across + y.abs())) || across + y.abs() < 0.34,
        Some(MarkerKind::Key) => {
            ring(-0.5, 0.0, 0.2, 0.48) || within(-0.1, -0.14, 0.95, 0.14) || within(0.6, 0.0, 0.95, 0.5)
        }
        Some(MarkerKind::Door) => {
            (within(-0.68, -0.15, 0.68, 0.85) && !ring(0.0, 0.32, 0.0, 0.17))
                || (ring(0.0, -0.38, 0.27, 0.52) && y < 0.0)
        }
        Some(MarkerKind::Note) => {
            within(-0.65, -0.85, 0.65, 0.85) && !(across < 0.4 && y.abs() < 0.55 && (y + 1.09) % 0.4 > 0.2)
        }
        Some(MarkerKind::Secret) => {
            let side = |i: u32| point.dot(Vec2::from_angle((0.25 + i as f32 / 5.0) * TAU)) < 0.33;
            (0..5).filter(|&i| side(i)).count() >= 4
        }
        Some(MarkerKind::Teleporter) => ring(0.0, 0.0, 0.6, 0.9) || ring(0.0, 0.0, 0.0, 0.3),
        Some(MarkerKind::Lift) => y.abs() > 0.14 && across + y.abs() < 0.95,
        Some(_) => ring(0.0, 0.0, 0.0, 0.8),
    }
}
