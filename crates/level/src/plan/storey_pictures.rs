//! A bare picture of each storey, for a game's own 2D map.

use glam::{DVec2, Vec2, Vec3Swizzles};
use serde_json::json;
use setpiece::automap::Automap;

use super::{Panel, floors, heights_shown};
use crate::Bounds;

/// The version of the index's format.
const VERSION: u32 = 1;
/// The longest side of a picture, in pixels. Many graphics cards take no larger texture.
const LONGEST_SIDE: f64 = 8192.0;
/// The clear pixels around the floor, which hold the outer half of the wall line.
const MARGIN: f64 = 4.0;
/// Lines are drawn at their usual widths up to this many pixels per metre, and grow with the scale to `THICKEST_LINES`
/// times that.
const USUAL_SCALE: f32 = 12.0;
const THICKEST_LINES: f32 = 4.0;

/// Why a map cannot be drawn at a scale.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScaleError {
    /// The scale is no scale.
    #[error("the pixels per metre must be a number above zero")]
    NotPositive,
    /// The pictures would be too large to use.
    #[error(
        "each picture would be {width:.0} by {height:.0} pixels, and the most is {LONGEST_SIDE} a side: use {fitting} pixels per metre or fewer"
    )]
    TooLarge {
        /// In pixels.
        width: f64,
        /// In pixels.
        height: f64,
        /// Pixels per metre at which they would fit.
        fitting: f32,
    },
}

/// Transparent pictures of a map's storeys, all in one frame. They show all of the map's floor, so give them a map from
/// [`Level::bake_without_secrets`](crate::Level::bake_without_secrets) if players are to see them.
#[derive(Debug, Clone)]
pub struct StoreyPictures<'a> {
    map: &'a Automap,
    pixels_per_metre: f32,
    /// The world's X and Z at the top left corner.
    origin: DVec2,
    /// In whole pixels.
    size: DVec2,
}

impl<'a> StoreyPictures<'a> {
    /// Fits the frame around the map's floor.
    pub fn new(map: &'a Automap, pixels_per_metre: f32) -> Result<Self, ScaleError> {
        if !(pixels_per_metre.is_finite() && pixels_per_metre > 0.0) {
            return Err(ScaleError::NotPositive);
        }
        let mut corners: Vec<_> =
            map.floors.iter().flat_map(|floor| floor.positions.iter().copied()).collect();
        if corners.is_empty() {
            corners.push(map.start);
        }
        let bounds = Bounds::around(corners);
        let scale = f64::from(pixels_per_metre);
        // The world's origin falls on the corner of a pixel, so that walls on round numbers come out sharp.
        let first = (bounds.min.xz().as_dvec2() * scale).round() - MARGIN;
        let size = (bounds.max.xz().as_dvec2() * scale).round() + MARGIN - first;
        if size.max_element() > LONGEST_SIDE {
            let most = (LONGEST_SIDE - 2.0 * MARGIN - 1.0) as f32 / bounds.size().xz().max_element();
            let fitting = if most >= 1.0 { most.floor() } else { super::round_down(most) };
            return Err(ScaleError::TooLarge { width: size.x, height: size.y, fitting });
        }
        Ok(Self { map, pixels_per_metre, origin: first / scale, size })
    }

    /// The picture of a storey as SVG. The lowest storey is 0.
    pub fn svg(&self, storey: usize) -> String {
        let panel = Panel {
            storey,
            heights: heights_shown(self.map, storey),
            corner: Vec2::ZERO,
            size: self.size.as_vec2(),
            centre: self.origin + self.size / 2.0 / f64::from(self.pixels_per_metre),
            pixels_per_metre: self.pixels_per_metre,
        };
        let line_scale = (self.pixels_per_metre / USUAL_SCALE).clamp(1.0, THICKEST_LINES);
        let floor = floors::draw_storey(&panel, self.map, line_scale);
        let DVec2 { x: width, y: height } = self.size;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round">{floor}</svg>"#
        ) + "\n"
    }

    /// The JSON that a game reads: the frame, and each storey's heights with its name from `files`.
    pub fn index_json(&self, files: &[String]) -> String {
        let millimetres = |height: f32| (f64::from(height) * 1000.0).round() / 1000.0 + 0.0;
        let mut storeys = Vec::new();
        for (storey, file) in self.map.storeys.iter().zip(files) {
            storeys.push(
                json!({ "file": file, "bottom": millimetres(storey.bottom), "top": millimetres(storey.top) }),
            );
        }
        let index = json!({
            "setpiece_storeys": VERSION,
            "width": self.size.x as u32,
            "height": self.size.y as u32,
            "pixels_per_metre": self.pixels_per_metre,
            "origin": { "x": self.origin.x, "z": self.origin.y },
            "storeys": storeys,
        });
        format!("{index:#}\n")
    }
}
