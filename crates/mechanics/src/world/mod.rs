//! How mechanics see the world. `setpiece-level` implements it over triangles, and `bevy_setpiece` over Avian.

pub mod conformance;
mod face;
mod triangle;
mod volume;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::{
    face::Triangle,
    triangle::Touch,
    volume::{Bounds, Hull, Volume},
};

/// All that lies within `radius` of a segment. With no length it is a ball, and with no radius a point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Capsule {
    /// The segment's ends.
    pub ends: [Vec3; 2],
    /// Metres.
    pub radius: f32,
}

impl Capsule {
    /// A ball. Casting one of no radius casts a ray.
    pub fn ball(centre: Vec3, radius: f32) -> Self {
        Self { ends: [centre; 2], radius }
    }

    /// An upright one whose lowest point is `bottom`. It is never shorter than a ball.
    pub fn upright(bottom: Vec3, radius: f32, height: f32) -> Self {
        Self { ends: [radius, radius.max(height - radius)].map(|up| bottom + Vec3::Y * up), radius }
    }

    /// The same, somewhere else.
    pub fn moved(self, by: Vec3) -> Self {
        Self { ends: self.ends.map(|end| end + by), ..self }
    }
}

/// One rigid thing in the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SurfaceId(pub u64);

impl SurfaceId {
    /// In a state that has been loaded, stands for fixed scenery that has no name to be found again by.
    /// Give it to no surface that moves.
    pub const SCENERY: Self = Self(u64::MAX);

    /// Where a surface is now, which was at `earlier`. None once it is gone.
    pub(crate) fn placement_since(self, earlier: Placement, world: &dyn World) -> Option<Placement> {
        if self == Self::SCENERY { Some(earlier) } else { world.placement(self) }
    }
}

/// What a query is for, which decides the surfaces that it meets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// What blocks a body.
    Moving,
    /// What may be vaulted.
    Vaulting,
    /// What blocks sight, and a camera.
    Seeing,
    /// What muffles a sound.
    Hearing,
    /// What blocks a body and never moves: no door, lift or crate.
    Fixed,
}

/// Which surfaces a query meets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// What it is for.
    pub purpose: Purpose,
    /// One that it passes through.
    pub ignore: Option<SurfaceId>,
}

impl Purpose {
    /// The filter that leaves one surface out.
    pub fn but(self, surface: SurfaceId) -> Filter {
        Filter { purpose: self, ignore: Some(surface) }
    }
}

impl From<Purpose> for Filter {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, ignore: None }
    }
}

/// Where a query met a surface.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// Metres that the shape travelled; or, from [`World::nearest`], the gap, which is negative in an overlap.
    pub distance: f32,
    /// The point on the surface.
    pub point: Vec3,
    /// From there towards the shape. At an edge it is not the normal of either face.
    pub normal: Vec3,
    /// Whether a triangle was met from its back.
    pub is_behind: bool,
    /// Which surface.
    pub surface: SurfaceId,
    /// How that point is moving, in metres a second.
    pub velocity: Vec3,
}

/// Where a surface is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// Its origin.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

impl Placement {
    /// Where a point of the surface's own frame is in the world.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// Where a point that rides on the surface has got to, once the surface is at `later`.
    pub fn carry(&self, later: &Self, point: Vec3) -> Vec3 {
        if self.rotation == later.rotation {
            return point + (later.position - self.position);
        }
        later.position + later.rotation * self.rotation.inverse() * (point - self.position)
    }

    /// Another placement, as seen from this one's own frame.
    pub fn local(&self, other: Self) -> Self {
        let into = self.rotation.inverse();
        Self { position: into * (other.position - self.position), rotation: into * other.rotation }
    }

    /// How far the surface has turned about Y by `later`, in radians.
    pub fn turn(&self, later: &Self) -> f32 {
        crate::curves::yaw_of(later.rotation * self.rotation.inverse() * Vec3::NEG_Z)
    }
}

/// The solid world. Both sides of a triangle block.
pub trait World {
    /// The first surface that a shape meets when it is moved `reach` metres along a unit direction.
    /// One that it already touches is met only by moving farther in. Where a world has solids, and not just
    /// their faces, a ray from inside one meets it at once.
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit>;

    /// The nearest surface within `reach` of a shape, or the one that is deepest in it.
    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit>;

    /// Where a surface is now. None once it is gone.
    fn placement(&self, surface: SurfaceId) -> Option<Placement>;

    /// Whether any surface is in a shape.
    fn overlaps(&self, shape: Capsule, filter: Filter) -> bool {
        self.nearest(shape, 0.0, filter).is_some()
    }
}
