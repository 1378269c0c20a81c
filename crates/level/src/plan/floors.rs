//! The floor of one storey: shaded by height, outlined, and with the storeys below it faint.

use glam::Vec3;
use rustc_hash::FxHashSet;
use setpiece::automap::{Automap, Floor, Storey, Surface};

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
/// A taller storey has thicker bands, so that neighbouring shades can be told apart.
const MOST_SHADES: f32 = 10.0;
/// The widths of lines, in pixels.
const STEP_WIDTH: f32 = 0.6;
const WALL_WIDTH: f32 = 1.3;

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

/// Draws what lies under a storey's floor: the storeys below, and the floor that was dropped.
pub fn draw_underlay(panel: &Panel, map: &Automap, dropped: &[(Reason, Floor)]) -> String {
    let mut svg = String::new();
    for floor in &map.floors {
        svg += &fill(panel, floor, (f32::MIN, panel.heights.0), BELOW);
    }
    for (reason, floor) in dropped {
        let (colour, _) = reason_style(*reason);
        svg += &format!(r#"<g opacity="0.55">{}</g>"#, fill(panel, floor, panel.heights, colour));
    }
    svg
}

/// Draws a storey's floor, steps and walls, from the lowest up. `line_scale` multiplies the widths of the lines.
pub fn draw_storey(panel: &Panel, map: &Automap, line_scale: f32) -> String {
    let outline = outline(map);
    let step_style = format!(r#"stroke-width="{:.2}" opacity="0.55""#, STEP_WIDTH * line_scale);
    let wall_style = format!(r#"stroke-width="{:.2}""#, WALL_WIDTH * line_scale);
    let bands = shade_bands(panel, map);
    let mut svg = String::new();
    for (index, &band) in bands.iter().enumerate() {
        let ground = shade((index as f32 + 0.5) / bands.len() as f32);
        for floor in &map.floors {
            let colour = match SURFACES.iter().find(|(surface, _, _)| *surface == floor.surface) {
                Some((_, colour, _)) => colour,
                None if floor.secret.is_some() => SECRET,
                None => ground.as_str(),
            };
            svg += &fill(panel, floor, band, colour);
        }
        svg += &stroke(panel, &map.steps, band, &step_style);
        svg += &stroke(panel, &outline, band, &wall_style);
    }
    svg
}

/// The panel's heights, parted into bands that each have one shade.
fn shade_bands(panel: &Panel, map: &Automap) -> Vec<(f32, f32)> {
    let Some(&Storey { bottom, top }) = map.storeys.get(panel.storey) else { return vec![panel.heights] };
    let thickness = ((top - bottom) / MOST_SHADES).max(SHADE);
    // The main floor lies in the middle of a band, so that its small errors do not show as two shades.
    let main = main_height(panel, map).unwrap_or(bottom);
    let first = main - ((main - bottom) / thickness).round() * thickness - thickness / 2.0;
    let (mut low, high) = panel.heights;
    let mut bands = Vec::new();
    for index in 1..((top - first) / thickness).ceil() as u32 {
        let border = (first + thickness * index as f32).max(low).min(high);
        bands.push((low, border));
        low = border;
    }
    bands.push((low, high));
    bands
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

/// The part of a floor between two heights, in one colour.
pub fn fill(panel: &Panel, floor: &Floor, (low, high): (f32, f32), colour: &str) -> String {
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
