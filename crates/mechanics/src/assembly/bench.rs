//! The player at the bench: their pointer, what it picks, and where they look from.

use glam::{BVec3, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Assembly, AssemblyInput, Event, Part, Zone};
use crate::{
    curves::elapsed,
    gaze::View,
    world::{Bounds, Placement},
};

/// Heights of the screen that a stick moves the pointer in a second.
const POINTER_SPEED: f32 = 0.8;
/// Radians a second that a stick turns the model, and that the finished model turns by itself.
const STICK_SPIN: f32 = 2.6;
const ADMIRING_SPIN: f32 = 2.0;
/// The least and most radians that the camera is raised, and the radians for a drag as long as the screen is high.
const LEAST_TILT: f32 = -0.5;
const MOST_TILT: f32 = 0.6;
const DRAG_TILT: f32 = 2.0;
/// Seconds that a refusal shows, and that the finished model is admired.
const REFUSAL_TIME: f32 = 0.45;
const ADMIRING_TIME: f32 = 1.6;
/// A thin part is hard to hit, so a pointer that is on nothing also tries this many pixels to each side.
const NEAR_MISS: f32 = 7.0;
/// Radians above the bench that the camera looks from, and its field of view.
const PITCH: f32 = 0.62;
const FOV: f32 = 0.62;
/// The share of its height by which the camera looks under the puzzle's middle, to leave room for the hints.
const LOOK_BELOW: f32 = 0.12;

/// What the player at a bench does in one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct BenchInput {
    /// Where the mouse is on the screen, from -1 to 1.
    pub cursor: Option<Vec2>,
    /// The stick that moves the pointer.
    pub point: Vec2,
    /// The stick that turns the model, and raises the camera.
    pub turn: Vec2,
    /// The screen's width over its height.
    pub aspect: f32,
}

/// A player who sits at a puzzle.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Bench {
    pointer: Vec2,
    cursor: Option<Vec2>,
    /// Seconds left of a refusal, and seconds since the puzzle was finished.
    refusal: f32,
    admired: f32,
}

impl Bench {
    /// Where they point on the screen, from -1 to 1.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// Whether the mouse's own cursor shows where they point.
    pub fn is_under_cursor(&self) -> bool {
        self.cursor == Some(self.pointer)
    }

    /// Seconds for which a refusal is still to be shown.
    pub fn refusal(&self) -> f32 {
        self.refusal
    }

    /// Where to draw the selected part, which shakes its head when it is refused.
    pub fn shaken(&self, part: &Part, placement: Placement) -> Placement {
        /// Radians of shake for each second of refusal that is left, and radians of its phase in a second.
        const SHAKE: f32 = 0.5;
        const SHAKE_RATE: f32 = 42.0;
        let shake = Quat::from_rotation_y(SHAKE * self.refusal * (self.refusal * SHAKE_RATE).sin());
        let centre = placement.transform_point(part.centre());
        Placement {
            position: centre + shake * (placement.position - centre),
            rotation: shake * placement.rotation,
        }
    }

    /// The sRGB colour and opacity of the empty slots at a time. They pulse, and flash red at a refusal.
    pub fn ghost_colour(&self, seconds: f32) -> [f32; 4] {
        let calm = Vec4::new(0.75, 0.9, 1.0, 0.26 + 0.07 * (seconds * 4.0).sin());
        let refused = Vec4::new(1.0, 0.15, 0.1, 0.5);
        calm.lerp(refused, (self.refusal * 4.0).min(1.0)).into()
    }

    /// The box for [`view`](Self::view) to hold: the zones, and all that a model of some half size sweeps as it turns.
    pub fn bounds(half_size: Vec3, zones: &[Zone]) -> [Vec3; 2] {
        let swept = Vec3::splat(half_size.xz().length());
        let model = [-swept.with_y(0.0), swept.with_y(2.0 * half_size.y)];
        let bounds = Bounds::around(zones.iter().flat_map(Zone::corners).chain(model));
        [bounds.min, bounds.max]
    }

    /// Whether they have looked at the finished model for long enough.
    pub fn is_done(&self) -> bool {
        self.admired > ADMIRING_TIME
    }

    /// Moves the pointer and the camera's `tilt`, and fills in the drag and the spin for the puzzle's step.
    pub fn step(
        &mut self,
        puzzle: &Assembly,
        input: &BenchInput,
        seconds: f32,
        tilt: &mut f32,
        puzzle_input: &mut AssemblyInput,
    ) {
        let seconds = elapsed(seconds);
        let before = self.pointer;
        if let Some(cursor) = input.cursor
            && self.cursor != input.cursor
        {
            self.cursor = input.cursor;
            self.pointer = cursor;
        }
        let heights = Vec2::new(input.aspect, 1.0) / 2.0;
        self.pointer += input.point * POINTER_SPEED * seconds / heights;
        self.pointer = self.pointer.clamp(Vec2::NEG_ONE, Vec2::ONE);
        self.refusal = (self.refusal - seconds).max(0.0);

        puzzle_input.moved = (self.pointer - before) * heights;
        puzzle_input.spin = input.turn.x * STICK_SPIN;
        if puzzle.is_finished() {
            self.admired += seconds;
            puzzle_input.spin += ADMIRING_SPIN;
        }
        *tilt += input.turn.y * seconds;
        if puzzle.is_dragged() {
            *tilt -= DRAG_TILT * puzzle_input.moved.y;
        }
        *tilt = tilt.clamp(LEAST_TILT, MOST_TILT);
    }

    /// Tells it of one of the puzzle's events.
    pub fn hear(&mut self, event: Event) {
        if matches!(event, Event::Refused(..)) {
            self.refusal = REFUSAL_TIME;
        }
    }

    /// The directions to cast from the eye, in order. The first that meets the body, a part or an open slot picks.
    pub fn rays(&self, view: &View, screen_pixels: Vec2) -> [Vec3; 5] {
        let sides = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        sides.map(|side| view.ray(self.pointer + side * NEAR_MISS / screen_pixels * 2.0))
    }

    /// The nearest view that holds all of a box, which is given in the frame of the puzzle's base.
    pub fn view(base: Placement, [min, max]: [Vec3; 2], tilt: f32, aspect: f32) -> View {
        let turn = Quat::from_rotation_x(-(PITCH + tilt));
        let middle = min.midpoint(max) - Vec3::Y * (max.y - min.y) * LOOK_BELOW;
        let tangents = Vec2::new(aspect, 1.0) * (FOV / 2.0).tan();
        let mut distance = 0.0_f32;
        for bits in 0..8 {
            let corner = Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
            let seen = turn.inverse() * (corner - middle);
            distance = distance.max(seen.z + (seen.xy().abs() / tangents).max_element());
        }
        let eye = base.transform_point(middle + turn * Vec3::Z * distance);
        View { eye, rotation: base.rotation * turn, fov: FOV, aspect }
    }
}
