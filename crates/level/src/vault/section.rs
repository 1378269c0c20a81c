//! One try of the sensor, seen from the side.

use glam::{Vec2, Vec3};
use setpiece::{
    sketch::{Shape, Sketch, Tone},
    vault::{Move, VaultConfig, sense},
};

use crate::{Collision, Level, plan::INK};

const PAGE: Vec2 = Vec2::new(1000.0, 820.0);
/// Where the feet are on the page.
const FEET: Vec2 = Vec2::new(200.0, 600.0);

/// A cut through the level along a vault's direction as SVG, with each probe in the colour of its result.
pub fn section_svg(level: &Level, config: &VaultConfig, feet: Vec3, facing: Vec3) -> String {
    let (world, mut sketch) = (Collision::new(level), Sketch::on());
    let answer = sense(config, feet, facing, &world, &mut Sketch::default());
    let (origin, across) = answer
        .map_or((feet, facing.with_y(0.0).normalize_or(Vec3::X)), |vault| (vault.take_off, vault.across));
    // Only the try in the plane of the cut is drawn.
    _ = sense(&VaultConfig { sidestep: 0.0, ..*config }, origin, across, &world, &mut sketch);
    let scale = 520.0
        / config
            .height
            .max(config.mantle.unwrap_or(0.0).max(config.max_height) + config.clearance)
            .max(config.reach + config.max_thickness + 1.0);
    let project = |point: Vec3| FEET + Vec2::new((point - origin).dot(across), origin.y - point.y) * scale;
    let line = |ends: [Vec3; 2], style: String| {
        let [a, b] = ends.map(project);
        format!(r#"<path d="M{:.1} {:.1}L{:.1} {:.1}" {style}/>"#, a.x, a.y, b.x + 0.1, b.y)
    };
    let mut shapes = String::new();
    for (shape, tone) in sketch.drain() {
        let colour = if tone == Tone::Passed { "#12854a" } else { "#c81e3c" };
        shapes += &match shape {
            Shape::Line(ends) => line(ends, format!(r#"stroke="{colour}" stroke-dasharray="5 5""#)),
            Shape::Capsule(body) => line(
                body.ends,
                format!(
                    r#"stroke="{colour}" opacity="0.2" stroke-width="{:.1}""#,
                    2.0 * body.radius * scale + 2.0
                ),
            ),
            _ => continue,
        };
    }
    let cuts = level.solid_at_start().filter_map(|face| cut(face.corners, origin, across.cross(Vec3::Y)));
    shapes.extend(cuts.map(|ends| line(ends, format!(r#"stroke="{INK}" stroke-width="3""#))));
    let mut places = vec![("feet", origin)];
    places.extend(answer.iter().flat_map(|vault| [("hand", vault.hand), ("landing", vault.landing)]));
    for (name, Vec2 { x, y }) in places.into_iter().map(|(name, place)| (name, project(place))) {
        shapes += &format!(
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="7" fill="#1f63b8"/><text x="{:.1}" y="{:.1}" stroke="#fff" stroke-width="4" paint-order="stroke">{name}</text>"##,
            x + 10.0,
            y - 10.0
        );
    }
    let verdict = match answer {
        Ok(vault) if vault.kind == Move::Mantle => format!("Can be mantled: {:.2} m high", vault.height),
        Ok(vault) => format!("Vaultable: {:.2} m high, {:.2} m thick", vault.height, vault.thickness),
        Err(refusal) => format!("Not vaultable: {refusal}"),
    };
    let Vec2 { x: width, y: height } = PAGE;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="16" fill="{INK}" stroke-linecap="round"><rect width="{width}" height="{height}" fill="#fff"/>{shapes}<rect width="{width}" height="84" fill="#f6f4ee"/><text x="28" y="40" font-size="26" font-weight="bold">{verdict}</text><text x="28" y="68">From the side. Green probes passed, and red ones refused.</text><path d="M28 790h{scale:.0}" stroke="{INK}" stroke-width="3"/><text x="28" y="780">1 m</text></svg>
"##
    )
}

/// Where a triangle crosses a plane.
fn cut([a, b, c]: [Vec3; 3], point: Vec3, normal: Vec3) -> Option<[Vec3; 2]> {
    let crossing = |[from, to]: [Vec3; 2]| {
        let [near, far] = [from, to].map(|end| (end - point).dot(normal));
        ((near < 0.0) != (far < 0.0)).then(|| from.lerp(to, near / (near - far)))
    };
    let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(crossing);
    Some([ends.next()?, ends.next()?])
}
