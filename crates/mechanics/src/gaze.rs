//! Whether the player is looking at something, and whether they mean it.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    ConfigError,
    saved::sane,
    world::{Capsule, Purpose, SurfaceId, World},
};

/// How far out from a target's middle it is tried, as a share of its size.
const RIM: f32 = 0.88;

/// A camera. Places on its screen run from -1 to 1, rightward and upward.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Where it is.
    #[serde(deserialize_with = "sane")]
    pub eye: Vec3,
    /// It looks along -Z.
    pub rotation: Quat,
    /// Radians from the bottom of the screen to the top.
    pub fov: f32,
    /// The screen's width over its height.
    pub aspect: f32,
}

impl Default for View {
    fn default() -> Self {
        Self {
            eye: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            fov: std::f32::consts::FRAC_PI_4,
            aspect: 16.0 / 9.0,
        }
    }
}

impl View {
    /// The same camera at one point, upright and facing another.
    pub fn looking(self, eye: Vec3, at: Vec3) -> Self {
        let way = (at - eye).normalize_or(Vec3::NEG_Z);
        let rotation = Quat::from_rotation_y(crate::curves::yaw_of(way))
            * Quat::from_rotation_x(way.y.clamp(-1.0, 1.0).asin());
        Self { eye, rotation, ..self }
    }

    /// A share of the way to another.
    pub fn mix(&self, to: &Self, share: f32) -> Self {
        let fov = self.fov + (to.fov - self.fov) * share;
        Self {
            eye: self.eye.lerp(to.eye, share),
            rotation: self.rotation.slerp(to.rotation, share),
            fov,
            ..*to
        }
    }

    /// Where a point is on the screen. None if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let local = self.rotation.inverse() * (point - self.eye);
        (local.z < 0.0).then(|| local.truncate() / -local.z / self.tangents())
    }

    /// The direction through a place on the screen.
    pub fn ray(&self, at: Vec2) -> Vec3 {
        self.rotation * (at * self.tangents()).extend(-1.0).normalize()
    }

    fn tangents(&self) -> Vec2 {
        Vec2::new(self.aspect, 1.0) * (self.fov / 2.0).tan()
    }

    /// Whether any part of a target is inside the least and greatest places on the screen, and not hidden.
    pub fn sees(&self, target: &Target, [min, max]: [Vec2; 2], world: &dyn World) -> bool {
        let towards = self.project(target.centre).map_or(min.midpoint(max), |at| at.min(max).max(min));
        let is_inside = |at: Vec2| at.cmpge(min - 1e-4).all() && at.cmple(max + 1e-4).all();
        let mut points =
            [target.nearest(self.eye, self.ray(towards))].into_iter().chain(target.outline(self.eye));
        points
            .any(|point| self.project(point).is_some_and(is_inside) && self.has_line_to(point, target, world))
    }

    pub(crate) fn has_line_to(&self, point: Vec3, target: &Target, world: &dyn World) -> bool {
        let (way, distance) = (point - self.eye).normalize_and_length();
        // What lies flat on a wall, or a little sunk in a shelf, is not hidden by it.
        let reach = (distance - target.least_radius().max(0.02)).max(0.0);
        world.cast(Capsule::ball(self.eye, 0.0), way, reach, Purpose::Seeing.but(target.id)).is_none()
    }
}

/// Something to look at: the egg that fills its box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Target {
    /// Names it. If it is a surface of the world too, that one does not hide it.
    pub id: SurfaceId,
    centre: Vec3,
    axes: Mat3,
}

impl Target {
    /// A ball.
    pub fn ball(id: SurfaceId, centre: Vec3, radius: f32) -> Self {
        Self::new(id, Affine3A::from_translation(centre), Vec3::splat(radius))
    }

    /// A box around the origin of a frame.
    pub fn new(id: SurfaceId, frame: Affine3A, half_size: Vec3) -> Self {
        let half_size = half_size.max(Vec3::splat(half_size.max_element().max(1e-3) / 100.0));
        Self {
            id,
            centre: frame.translation.into(),
            axes: Mat3::from(frame.matrix3) * Mat3::from_diagonal(half_size),
        }
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        self.centre
    }

    /// Metres from its middle to its farthest point.
    pub fn radius(&self) -> f32 {
        self.lengths().max_element()
    }

    fn least_radius(&self) -> f32 {
        self.lengths().min_element()
    }

    fn lengths(&self) -> Vec3 {
        Vec3::new(self.axes.x_axis.length(), self.axes.y_axis.length(), self.axes.z_axis.length())
    }

    /// Its point that a ray comes nearest to.
    pub(crate) fn nearest(&self, from: Vec3, way: Vec3) -> Vec3 {
        let inverse = self.axes.inverse_or_zero();
        let (from, way) = (inverse * (from - self.centre), (inverse * way).normalize_or_zero());
        self.centre + self.axes * (from + way * (-from.dot(way)).max(0.0)).clamp_length_max(RIM)
    }

    /// Its middle, and points round its edge as that is seen from somewhere.
    pub(crate) fn outline(&self, from: Vec3) -> impl Iterator<Item = Vec3> {
        let facing = (self.axes.inverse_or_zero() * (from - self.centre)).normalize_or(Vec3::Z);
        let across = Vec3::Y.cross(facing).normalize_or(Vec3::X);
        let spoke =
            move |i: u8| Quat::from_axis_angle(facing, f32::from(i) * std::f32::consts::FRAC_PI_4) * across;
        [self.centre].into_iter().chain((0..8).map(move |i| self.centre + self.axes * spoke(i) * RIM))
    }
}

/// What counts as looking at a target.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct GazeConfig {
    /// The least and greatest places on the screen, -1 to 1, between which some of it must be.
    pub bounds: [Vec2; 2],
    /// Metres within which it must be, 0 to 100,000.
    pub range: f32,
    /// Seconds of looking that show intent, 0 to 600.
    pub dwell: f32,
}

impl Default for GazeConfig {
    fn default() -> Self {
        Self { bounds: [Vec2::new(-0.15, -0.25), Vec2::new(0.15, 0.25)], range: 30.0, dwell: 0.5 }
    }
}

impl GazeConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let [min, max] = self.bounds;
        for (least, most) in [(min.x, max.x), (min.y, max.y)] {
            ConfigError::check("bounds", least, -1.0..=1.0)?;
            ConfigError::check("bounds", most, least..=1.0)?;
        }
        ConfigError::check("range", self.range, 0.0..=1.0e5)?;
        ConfigError::check("dwell", self.dwell, 0.0..=600.0)
    }
}

/// What a gaze did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It came to the target.
    Began,
    /// It stayed for the whole dwell. That happens again only once it has left.
    Dwelt,
    /// It left, or the target was disabled.
    Ended,
}

/// The gaze on one target.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Gaze {
    /// It is elsewhere.
    #[default]
    Away,
    /// It has been there for this share of the dwell.
    Dwelling(f32),
    /// It has been there for all of it.
    Dwelt,
}

impl Gaze {
    /// A disabled target is given as None.
    pub fn step(
        &mut self,
        config: &GazeConfig,
        view: &View,
        target: Option<&Target>,
        seconds: f32,
        world: &dyn World,
    ) -> Option<Event> {
        let is_near = |target: &&Target| target.centre.distance(view.eye) - target.radius() <= config.range;
        let is_seen = target.filter(is_near).is_some_and(|target| view.sees(target, config.bounds, world));
        let event;
        (*self, event) = match (*self, is_seen) {
            (Self::Away, true) => (Self::Dwelling(0.0), Some(Event::Began)),
            (Self::Away, false) | (Self::Dwelt, true) => (*self, None),
            (_, false) => (Self::Away, Some(Event::Ended)),
            (Self::Dwelling(share), true) => match share + seconds.max(0.0) / config.dwell {
                share if share < 0.9999 => (Self::Dwelling(share), None),
                _ => (Self::Dwelt, Some(Event::Dwelt)),
            },
        };
        event
    }

    /// From 0 to 1, for drawing.
    pub fn progress(&self) -> f32 {
        match *self {
            Self::Away => 0.0,
            Self::Dwelling(share) => share,
            Self::Dwelt => 1.0,
        }
    }
}
