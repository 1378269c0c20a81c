//! A map as a plan to pin to the wall: one panel for each storey, with a legend and a scale bar.

mod floors;
mod legend;
mod pins;
mod space;
mod storey_pictures;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use html_escape::encode_text;
use setpiece::automap::{Automap, Floor};

pub use self::storey_pictures::{ScaleError, StoreyPictures};
pub(crate) use self::{
    floors::{clip, fill, outline},
    legend::round_down,
    pins::symbol,
    space::Space,
};
use crate::{Bounds, Reason};

pub(crate) const INK: &str = "#1b2a41";
const FAINT: &str = "#66758c";
/// Pixels around the page, between panels, and inside them.
const GAP: f32 = 28.0;
const TITLE_HEIGHT: f32 = 96.0;
const CAPTION_HEIGHT: f32 = 34.0;
const NARROWEST_PAGE: f32 = 900.0;

/// An entry of the legend: its name, its colour, and its shape about the origin.
pub(crate) type Key = (&'static str, &'static str, &'static str);

/// Where one storey is drawn.
pub(crate) struct Panel {
    pub storey: usize,
    /// The heights that it shows. The lowest and highest panels have no bound.
    pub heights: (f32, f32),
    corner: Vec2,
    size: Vec2,
    /// The point of the world that is in its middle.
    centre: DVec2,
    pixels_per_metre: f32,
}

impl Panel {
    /// North is -Z.
    pub fn project(&self, point: Vec3) -> Vec2 {
        self.corner
            + self.size / 2.0
            + (point.xz().as_dvec2() - self.centre).as_vec2() * self.pixels_per_metre
    }

    /// The data of a path through some points.
    pub fn path(&self, points: impl IntoIterator<Item = Vec3>) -> String {
        let step =
            |(i, Vec2 { x, y }): (usize, Vec2)| format!("{}{x:.1} {y:.1}", if i == 0 { 'M' } else { 'L' });
        points.into_iter().map(|point| self.project(point)).enumerate().map(step).collect()
    }

    /// The nearest point of the page that is inside the frame.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.clamp(self.corner + GAP, self.corner + self.size - GAP)
    }

    pub fn shows(&self, height: f32) -> bool {
        (self.heights.0..self.heights.1).contains(&height)
    }
}

/// Draws a map as SVG, with any floor that was [dropped](crate::WalkGraph::dropped) from it.
pub fn plan_svg(map: &Automap, title: &str, dropped: &[(Reason, Floor)]) -> String {
    draw_around(map, [], Some(title), dropped, &[], |_| String::new())
}

/// Draws a plan with room for some points that may be off the floor. `overlay` adds to each panel, over the floor and its
/// markers, and `keys` to the legend.
pub(crate) fn draw_around(
    map: &Automap,
    points: impl IntoIterator<Item = Vec3>,
    title: Option<&str>,
    dropped: &[(Reason, Floor)],
    keys: &[Key],
    overlay: impl Fn(&Panel) -> String,
) -> String {
    draw_labelled(map, points, title, dropped, keys, |panel, _| overlay(panel))
}

/// The same, for an overlay whose labels must keep clear of the markers and of each other.
pub(crate) fn draw_labelled(
    map: &Automap,
    points: impl IntoIterator<Item = Vec3>,
    title: Option<&str>,
    dropped: &[(Reason, Floor)],
    keys: &[Key],
    overlay: impl Fn(&Panel, &mut Space) -> String,
) -> String {
    let floors = map.floors.iter().chain(dropped.iter().map(|(_, floor)| floor));
    let bounds = Bounds::around(
        floors.flat_map(|floor| floor.positions.iter().copied()).chain([map.start]).chain(points),
    );
    let bounds = with_near_markers(bounds, map);
    let panels = lay_out(map, &bounds, title.is_some());
    let far = panels
        .iter()
        .fold(Vec2::new(NARROWEST_PAGE, 0.0), |far, panel| far.max(panel.corner + panel.size + GAP));
    let (legend, bottom) = legend::draw(map, dropped, keys, panels[0].pixels_per_metre, far);
    let (width, height) = (far.x.ceil(), bottom.ceil());
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="13" fill="{INK}" stroke-linejoin="round" stroke-linecap="round"><rect width="{width}" height="{height}" fill="#f6f4ee"/>"##
    );
    if let Some(title) = title {
        let size = bounds.size();
        svg += &format!(
            r#"<text x="{GAP}" y="54" font-size="28" font-weight="bold">{}</text><text x="{GAP}" y="80" font-size="15" fill="{FAINT}">{:.0} m² of floor · {} {} · {:.0} × {:.0} m · +X is right, +Z is down</text>"#,
            text(title),
            map.area(),
            panels.len(),
            if panels.len() == 1 { "storey" } else { "storeys" },
            size.x,
            size.z
        );
    }
    for panel in &panels {
        svg += &frame(panel, map);
        svg += &floors::draw_underlay(panel, map, dropped);
        svg += &floors::draw_storey(panel, map, 1.0);
        let mut space = Space::new(panel);
        svg += &pins::draw(panel, map, &mut space);
        svg += &overlay(panel, &mut space);
        if space.is_full() {
            let Vec2 { x, y } = panel.corner + panel.size.with_x(0.0);
            svg += &format!(
                r#"<text x="{x}" y="{}" font-size="11">Some labels found no room.</text>"#,
                y + 12.0
            );
        }
        svg += "\n";
    }
    svg + &legend + "</svg>\n"
}

/// Widens a frame for the markers that lie off the floor. A stray one, far away, would shrink the plan to nothing.
fn with_near_markers(bounds: Bounds, map: &Automap) -> Bounds {
    let near = bounds.grown(Vec3::splat(bounds.size().max_element() / 2.0));
    let places = map.markers.iter().map(|marker| marker.position);
    let places = places.filter(|&place| near.nearest(place).xz() == place.xz());
    Bounds::around(places.chain([bounds.min, bounds.max]))
}

/// A user's words, as text. XML has no way to hold most control characters.
pub(crate) fn text(words: &str) -> String {
    encode_text(&words.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "))
        .into_owned()
}

/// The heights that a storey's picture shows. The lowest and highest storeys have no bound.
fn heights_shown(map: &Automap, storey: usize) -> (f32, f32) {
    let bottom_of = |storey: usize| map.storeys.get(storey).map(|storey| storey.bottom);
    let low = if storey == 0 { None } else { bottom_of(storey) };
    (low.unwrap_or(f32::MIN), bottom_of(storey + 1).unwrap_or(f32::MAX))
}

fn lay_out(map: &Automap, bounds: &Bounds, is_whole_page: bool) -> Vec<Panel> {
    let (count, metres) = (map.storeys.len().max(1), bounds.size().xz().max(Vec2::ONE));
    // In a web page the plan has a fixed width, and may run on downward.
    let (page, top) = match is_whole_page {
        true => (Vec2::new(1400.0, 1000.0) * (count as f32).powf(0.25), TITLE_HEIGHT),
        false => (Vec2::new(1000.0, 400.0 + 200.0 * count as f32), 0.0),
    };
    let fit = |columns: usize| {
        let room = page / Vec2::new(columns as f32, count.div_ceil(columns) as f32);
        (room / metres).min_element().min(60.0)
    };
    let columns = (1..=count).max_by(|&a, &b| fit(a).total_cmp(&fit(b))).unwrap_or(1);
    let pixels_per_metre = fit(columns);
    let size = (metres * pixels_per_metre + 2.0 * GAP).max(Vec2::new(260.0, 120.0)).round();
    let panel = |storey: usize| {
        let place = Vec2::new((storey % columns) as f32, (storey / columns) as f32);
        Panel {
            storey,
            heights: heights_shown(map, storey),
            corner: Vec2::new(GAP, top + CAPTION_HEIGHT)
                + place * (size + Vec2::new(GAP, CAPTION_HEIGHT + GAP / 2.0)),
            size,
            centre: bounds.centre().xz().as_dvec2(),
            pixels_per_metre,
        }
    };
    (0..count).map(panel).collect()
}

fn frame(panel: &Panel, map: &Automap) -> String {
    let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (panel.corner, panel.size);
    let round = |height: f32| (height * 10.0).round() / 10.0 + 0.0;
    let heights = map
        .storeys
        .get(panel.storey)
        .map(|storey| format!("{:.1} to {:.1} m", round(storey.bottom), round(storey.top)));
    format!(
        r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6" fill="#fff" stroke="#d5d2c8"/><text x="{x}" y="{0}" font-size="16" font-weight="bold">Storey {1}</text><text x="{2}" y="{0}" text-anchor="end" fill="{FAINT}">{3}</text>"##,
        y - 9.0,
        panel.storey + 1,
        x + width,
        heights.unwrap_or_default()
    )
}
