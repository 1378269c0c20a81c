//! The floor of one storey: shaded by height, outlined, and with the storeys below it faint.

use glam::Vec3;
use rustc_hash::FxHashSet;
use setpiece::automap::{Automap, Floor, Surface};

use super::{INK, Panel};
use crate::{Reason, field::Polygon, mesh::turn};

/// The colours of the lowest and the highest ground in a storey.
pub const GROUND: [[f32; 3]; 2] = [[150.0, 184.0, 224.0], [222.0, 235.0, 250.0]];
pub const BELOW: &str = "#eeeff1";
pub const SECRET: &str = "#f6dc8f";
pub const SURFACES: [(Surface, &str, &str); 3] = [
    (Surface::Water, "#7fd3cb", "Water"),
    (Surface::Lift, "#cdb0ee", "Moving floor"),
    (Surface::Hazard, "#f2937d", "Lava or slime"),
];
/// Metres of height in one shade, at least.
const SHADE: f32 = 0.5;
const MOST_SHADES: f32 = 10.0;

pub fn reason_style(reason: Reason) -> (&'static str, &'static str) {
    match reason {
        Reason::Unreachable => ("#e58f8f", "Dropped: no way there"),
        Reason::Roof => ("#c4a484", "Dropped: roof"),
        Reason::InsideSolid => ("#8d8d8d", "Dropped: inside a solid"),
        Reason::Perch => ("#f0a63c", "Dropped: dead-end perch"),
        Reason::Marked => ("#d77fd0", "Dropped: marked no-floor"),
    }
}

pub fn shade(share: f32) -> String {
    let [red, green, blue] =
        Vec3::from(GROUND[0]).lerp(GROUND[1].into(), share).to_array().map(|part| part as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn draw(panel: &Panel, map: &Automap, dropped: &[(Reason, Floor)]) -> String {
    let (low, high) = panel.heights;
    let mut svg: String = map.floors.iter().map(|floor| fill(panel, floor, (f32::MIN, low), BELOW)).collect();
    for (reason, floor) in dropped {
        svg += &format!(
            r#"<g opacity="0.55">{}</g>"#,
            fill(panel, floor, panel.heights, reason_style(*reason).0)
        );
    }
    let outline = outline(map);
    let (bottom, top) =
        map.storeys.get(panel.storey).map_or((0.0, 0.0), |storey| (storey.bottom, storey.top));
    let step = ((top - bottom) / MOST_SHADES).max(SHADE);
    // The main floor lies in the middle of a shade, so that its small errors do not show as two.
    let first = main_height(panel, map).map_or(bottom, |main| main - ((main - bottom) / step).round() * step)
        - step / 2.0;
    let shades = ((top - first) / step).ceil().max(1.0);
    let border = |i: f32| {
        if i == 0.0 {
            low
        } else if i == shades {
            high
        } else {
            (first + step * i).clamp(low, high)
        }
    };
    for i in (0..shades as u32).map(|i| i as f32) {
        let band = (border(i), border(i + 1.0));
        let ground = shade((i + 0.5) / shades);
        for floor in &map.floors {
            let special = SURFACES.iter().find(|style| style.0 == floor.surface).map(|style| style.1);
            svg += &fill(
                panel,
                floor,
                band,
                special.or(floor.secret.as_ref().map(|_| SECRET)).unwrap_or(&ground),
            );
        }
        svg += &stroke(panel, &map.steps, band, r#"stroke-width="0.6" opacity="0.55""#);
        svg += &stroke(panel, &outline, band, r#"stroke-width="1.3""#);
    }
    svg
}

/// The median height of a storey's floor, by area.
fn main_height(panel: &Panel, map: &Automap) -> Option<f32> {
    let parts =
        map.walkable().flat_map(Floor::corners).map(|[a, b, c]| ((a.y + b.y + c.y) / 3.0, turn([a, b, c])));
    let mut parts: Vec<(f32, f32)> = parts.filter(|(height, _)| panel.shows(*height)).collect();
    parts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = parts.iter().map(|(_, area)| area).sum::<f32>() / 2.0;
    parts.into_iter().find_map(|(height, area)| {
        left -= area;
        (left <= 0.0).then_some(height)
    })
}

fn fill(panel: &Panel, floor: &Floor, (low, high): (f32, f32), colour: &str) -> String {
    let parts = floor.corners().map(|corners| Polygon::slab(&corners, 1, low, high));
    let data: String = parts
        .map(|part| panel.path(part.points().iter().copied()))
        .filter(|path| !path.is_empty())
        .map(|path| path + "Z")
        .collect();
    if data.is_empty() {
        data
    } else {
        format!(r#"<path d="{data}" fill="{colour}" stroke="{colour}" stroke-width="0.6"/>"#)
    }
}

/// The part of a line between two heights.
pub fn clip([a, b]: [Vec3; 2], (low, high): (f32, f32)) -> Option<[Vec3; 2]> {
    let at =
        |end: Vec3| if a.y == b.y { end } else { a.lerp(b, (end.y.clamp(low, high) - a.y) / (b.y - a.y)) };
    (a.y.max(b.y) >= low && a.y.min(b.y) < high).then(|| [at(a), at(b)])
}

fn stroke(panel: &Panel, lines: &[[Vec3; 2]], band: (f32, f32), style: &str) -> String {
    let data: String =
        lines.iter().filter_map(|&line| clip(line, band)).map(|line| panel.path(line)).collect();
    if data.is_empty() { data } else { format!(r#"<path d="{data}" fill="none" stroke="{INK}" {style}/>"#) }
}

/// The edges that have floor on one side only.
pub fn outline(map: &Automap) -> Vec<[Vec3; 2]> {
    let edges = || map.floors.iter().flat_map(Floor::corners).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let key = |ends: [Vec3; 2]| ends.map(|end| end.to_array().map(f32::to_bits));
    let all: FxHashSet<_> = edges().map(key).collect();
    edges().filter(|&[a, b]| !all.contains(&key([b, a]))).collect()
}
