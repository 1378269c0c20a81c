//! Where the map's camera is, and where its markers and the player's arrow lie in its frame.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec2, Vec3};

use super::{Fog, Marker, MarkerKind, Markers, Progress, View, ViewConfig, ViewInput};
use crate::world::Placement;

/// The field of view from above, and from the player's eyes, in radians.
const FIELD_FROM_ABOVE: f32 = 0.7;
const FIELD_FROM_EYES: f32 = 1.2;
/// Metres from the eyes to the floor, where the map has no floor to say.
const EYE_HEIGHT: f32 = 1.6;
/// A marker more than this above or below the focus is on another storey, in metres.
const SAME_STOREY: f32 = 2.5;
/// How far out a pin that is held at the frame's edge is, as a share.
const EDGE: f32 = 0.88;

/// What the map shows in one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Framing {
    /// Whether it fills the screen, or else is in a corner.
    pub is_open: bool,
    /// Whether it looks from the player's eyes.
    pub is_first_person: bool,
    /// Its camera.
    pub camera: Placement,
    /// Radians from its top to its bottom.
    pub field: f32,
    /// The point on the floor that is looked at.
    pub focus: Vec3,
    feet: Vec3,
    facing: Quat,
}

/// A marker or the player's arrow, in the map's frame.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pin<'a> {
    /// None for the arrow.
    pub marker: Option<&'a Marker>,
    /// Pixels from the frame's top left corner.
    pub at: Vec2,
    /// Radians that it is turned clockwise.
    pub turn: f32,
    /// Whether it is on another storey.
    pub is_faint: bool,
}

impl Pin<'_> {
    /// Pixels across it, on the open map or on the corner map.
    pub fn diameter(&self, is_open: bool) -> f32 {
        let on_open_map = match self.marker.map(|marker| marker.kind) {
            Some(MarkerKind::Pickup) => 11.0,
            Some(_) => 26.0,
            None => 30.0,
        };
        if is_open { on_open_map } else { on_open_map * 0.72 }
    }

    /// Its picture's opacity, from 0 to 1.
    pub fn opacity(&self) -> f32 {
        if self.is_faint { 0.55 } else { 1.0 }
    }
}

impl Framing {
    /// The corner map, so many metres across. The way that the player faces is up.
    pub fn corner(fog: &Fog, head: Placement, metres: f32) -> Self {
        let floor = fog.lattice().locate(head.position).map(|(_, height)| height);
        let feet = head.position.with_y(floor.unwrap_or(head.position.y - EYE_HEIGHT));
        let facing = Quat::from_rotation_y(head.rotation.to_euler(EulerRot::YXZ).0);
        let height = metres.max(1.0) / 2.0 / (FIELD_FROM_ABOVE / 2.0).tan();
        let camera = Placement {
            position: feet + Vec3::Y * height,
            rotation: facing * Quat::from_rotation_x(-FRAC_PI_2),
        };
        Self {
            is_open: false,
            is_first_person: false,
            camera,
            field: FIELD_FROM_ABOVE,
            focus: feet,
            feet,
            facing,
        }
    }

    /// The open map, whose view the player steers.
    pub fn open(
        fog: &Fog,
        head: Placement,
        view: &mut View,
        config: &ViewConfig,
        input: &ViewInput,
        seconds: f32,
    ) -> Self {
        let corner = Self::corner(fog, head, 1.0);
        let camera = view.step(config, input, head, seconds);
        let is_first_person = view.is_first_person();
        let field = if is_first_person { FIELD_FROM_EYES } else { FIELD_FROM_ABOVE };
        Self { is_open: true, is_first_person, camera, field, focus: corner.feet + view.offset(), ..corner }
    }

    /// The player's arrow, in a frame of a size in pixels. None in first person.
    pub fn arrow(&self, size: Vec2) -> Option<Pin<'static>> {
        if self.is_first_person {
            return None;
        }
        let ahead = self.feet + self.facing * Vec3::NEG_Z * 0.2;
        let heading = (self.project(ahead, size).0 - self.project(self.feet, size).0) * size;
        let turn = Vec2::NEG_Y.angle_to(heading);
        let turn = if turn.is_nan() { 0.0 } else { turn };
        Some(Pin { marker: None, at: self.place(self.feet, size, true)?, turn, is_faint: false })
    }

    /// The markers that are in the frame. What the player is looking for stays in it, at the edge that it lies beyond.
    pub fn pins<'a>(
        &'a self,
        markers: &'a Markers,
        fog: &'a Fog,
        size: Vec2,
    ) -> impl Iterator<Item = Pin<'a>> {
        markers.shown(fog).filter_map(move |marker| {
            let is_sought =
                marker.kind == MarkerKind::Objective || markers.progress(&marker.id) == Progress::Granted;
            let is_faint = (marker.position.y - self.focus.y).abs() > SAME_STOREY;
            if is_faint && !is_sought && !self.is_open {
                return None;
            }
            let at = self.place(marker.position, size, is_sought)?;
            Some(Pin { marker: Some(marker), at, turn: 0.0, is_faint })
        })
    }

    /// Where a point is, from -1 to 1 with y down, and whether it is in front.
    fn project(&self, point: Vec3, size: Vec2) -> (Vec2, bool) {
        let local = self.camera.rotation.inverse() * (point - self.camera.position);
        let half_height = local.z.abs().max(1e-3) * (self.field / 2.0).tan();
        (Vec2::new(local.x * size.y / size.x, -local.y) / half_height, local.z < 0.0)
    }

    fn place(&self, point: Vec3, size: Vec2, stays_in_frame: bool) -> Option<Vec2> {
        let (mut at, is_in_front) = self.project(point, size);
        let out = at.abs().max_element();
        if stays_in_frame && (!is_in_front || out > EDGE) {
            at *= EDGE / out.max(1e-3);
        } else if !is_in_front || out > 1.0 {
            return None;
        }
        Some((at + 1.0) / 2.0 * size)
    }
}
