//! Draws what a step sensed, with gizmos.

use bevy::prelude::*;
use setpiece::{
    sketch::{Shape, Sketch, Tone},
    world::Capsule,
};

/// Draws a sketch, and empties it. Its first label faces the given way; any later ones are left out.
pub fn draw(sketch: &mut Sketch, facing: Quat, gizmos: &mut Gizmos) {
    let mut is_labelled = false;
    for (shape, tone) in sketch.drain() {
        let colour = match tone {
            Tone::Passed => Color::srgba(0.0, 0.8, 0.3, 0.6),
            Tone::Refused => Color::srgb(1.0, 0.1, 0.1),
            Tone::Chosen => Color::srgb(1.0, 0.75, 0.1),
            _ => Color::srgba(0.4, 0.6, 0.9, 0.3),
        };
        match shape {
            Shape::Line([from, to]) => gizmos.line(from, to, colour),
            Shape::Capsule(Capsule { ends: [a, b], radius }) => {
                let place = Isometry3d::new(
                    a.midpoint(b),
                    Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y)),
                );
                gizmos
                    .primitive_3d(&Capsule3d::new(radius.max(0.01), a.distance(b)), place, colour)
                    .resolution(4);
            }
            Shape::Label(at, words) if !std::mem::replace(&mut is_labelled, true) => {
                let place = Isometry3d::new(at + Vec3::Y * 0.4 + facing * Vec3::Z * 0.4, facing);
                gizmos.text(place, words, 0.12, Vec2::ZERO, colour);
            }
            _ => {}
        }
    }
}
