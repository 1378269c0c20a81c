//! What the floor's shader is told in one frame, so that the player's storey cannot be mistaken.
//!
//! Each storey has a hue of its own. The one in focus has low walls, and is drawn over all the others, which are flat and
//! faded. The corner map leaves out all that is above it.

use glam::{Vec3, Vec4};

use super::{Automap, Framing, Palette};

/// How many storeys a shader knows the hue of. Those farther from the focus take the hue of the last.
pub const STOREYS_IN_LOOK: usize = 7;
/// Metres above and below the focus that are always in focus, so that the floor at hand does not fade on a stair.
const FOCUS_MARGIN: f32 = 1.0;
/// Metres that a wall is drawn high from above, and from the player's eyes.
const LOW_WALL: f32 = 0.7;
const WALL_FROM_EYES: f32 = 1.15;
/// The share of the way to the background that a storey below the focus is faded, and one above it.
const FADE_BELOW: f32 = 0.7;
const FADE_ABOVE: f32 = 0.8;
/// A height that no floor is above.
const SKY: f32 = 1.0e9;

/// The uniforms of the floor's shader. Colours are sRGB, from 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct FloorLook {
    /// Background, outline, water, lift and hazard.
    pub colours: [Vec4; 5],
    /// For the storeys around the focus, from the lowest up: the colour of revealed floor, with the storey's top in `w`.
    pub revealed: [Vec4; STOREYS_IN_LOOK],
    /// The colour of each one's explored floor.
    pub explored: [Vec4; STOREYS_IN_LOOK],
    /// The least and the greatest height of the floor that is in focus.
    pub focus_bottom: f32,
    /// See [`focus_bottom`](Self::focus_bottom).
    pub focus_top: f32,
    /// Metres that its walls are high.
    pub wall_height: f32,
    /// The share of the way to the background that floor under it is faded.
    pub fade_below: f32,
    /// The same for floor over it, which at 1 is not drawn.
    pub fade_above: f32,
}

fn shares(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from)) / 255.0
}

impl Automap {
    /// The lowest of the storeys that a look and a legend tell apart, when one is in focus.
    pub(super) fn first_storey_around(&self, focus: usize) -> usize {
        focus.saturating_sub(STOREYS_IN_LOOK / 2).min(self.storeys.len().saturating_sub(STOREYS_IN_LOOK))
    }

    /// A palette in the hue of one of the storeys. The storey that the player starts on has the palette's own.
    pub fn palette_of_storey(&self, storey: usize, palette: &Palette) -> Palette {
        palette.for_storey(storey as i32 - self.storey_at(self.start.y) as i32)
    }

    /// The height of a storey's top. All that is over the last storey belongs to it.
    fn top_of(&self, storey: usize) -> f32 {
        if storey + 1 < self.storeys.len() { self.storeys[storey].top } else { SKY }
    }
}

impl FloorLook {
    /// The look of a map as it is framed.
    pub fn new(map: &Automap, framing: &Framing, palette: &Palette) -> Self {
        let focus = map.storey_at(framing.focus.y);
        let bottom = if focus == 0 { -SKY } else { map.top_of(focus - 1) };
        let colours = [palette.background, palette.outline, palette.water, palette.transit, palette.hazard];
        let mut look = Self {
            colours: colours.map(|colour| shares(colour).extend(1.0)),
            focus_bottom: bottom.min(framing.focus.y - FOCUS_MARGIN),
            focus_top: map.top_of(focus).max(framing.focus.y + FOCUS_MARGIN),
            wall_height: if framing.is_first_person { WALL_FROM_EYES } else { LOW_WALL },
            fade_below: FADE_BELOW,
            fade_above: if framing.is_open { FADE_ABOVE } else { 1.0 },
            ..Self::default()
        };
        let first = map.first_storey_around(focus);
        for slot in 0..STOREYS_IN_LOOK {
            let hues = map.palette_of_storey(first + slot, palette);
            look.revealed[slot] = shares(hues.revealed).extend(map.top_of(first + slot));
            look.explored[slot] = shares(hues.explored).extend(1.0);
        }
        look
    }
}
