//! The shapes that instances share, and how each is made.

use std::{fmt, sync::Arc};

use glam::{Affine3A, BVec3, Mat3A, Vec3};
use setpiece::world::{Bounds, Touch};

use super::{
    aabb::{Aabb, is_in_range},
    convex::Convex,
    hull::{Hull, hull},
    lathe,
    mesh::{Face, Mesh},
    query::Query,
    round::Round,
};
use crate::Triangle;

/// A collider's geometry, in its own frame. Clones share it, so make each shape once for all its instances.
///
/// A mesh is only a surface, and the others are solid. A size that is negative or not a number gives a shape
/// that [is empty](Self::is_empty).
#[derive(Clone)]
pub struct Shape(Arc<Geometry>);

enum Geometry {
    Mesh(Mesh),
    Convex(Convex),
    Round(Round),
}

impl Shape {
    /// A triangle mesh. Triangles with no colour block neither sight nor hearing, and those
    /// with no area, or with a corner that is not a number, are left out.
    #[doc(alias = "trimesh")]
    pub fn mesh(triangles: impl IntoIterator<Item = Triangle>) -> Self {
        Self(Arc::new(Geometry::Mesh(Mesh::new(triangles))))
    }

    /// A box centred on the origin, from its whole width, height and depth.
    #[doc(alias = "box")]
    pub fn cuboid(size: Vec3) -> Self {
        /// Each side's corners, anticlockwise from outside. A corner's bits choose its X, Y and Z.
        const SIDES: [[u8; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        if !size.to_array().into_iter().all(is_length) {
            return Self::mesh([]);
        }
        let corner = |bits: u8| {
            Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), size, -size) / 2.0
        };
        let mut triangles = Vec::new();
        for side in SIDES {
            let [a, b, c, d] = side.map(corner);
            triangles.push([a, b, c]);
            triangles.push([a, c, d]);
        }
        if size.min_element() == 0.0 {
            return Self::mesh(triangles.into_iter().map(Triangle::new));
        }
        Self::convex(Convex::new(triangles))
    }

    /// A ball centred on the origin.
    #[doc(alias = "sphere")]
    pub fn ball(radius: f32) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// A capsule along Y, centred on the origin. Its height includes both caps, and it is never shorter than
    /// a ball.
    pub fn capsule(radius: f32, height: f32) -> Self {
        if !is_length(radius) || !is_length(height) || radius == 0.0 {
            return Self::mesh([]);
        }
        let half_length = (height / 2.0 - radius).max(0.0);
        Self(Arc::new(Geometry::Round(Round::new(radius, half_length))))
    }

    /// A cylinder along Y, centred on the origin. It is met as a prism of 32 sides.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        if !is_length(radius) || !is_length(height) {
            return Self::mesh([]);
        }
        let prism = lathe::cylinder(radius, height / 2.0);
        if height == 0.0 {
            return Self(Arc::new(Geometry::Mesh(prism.surface)));
        }
        Self::convex(prism)
    }

    /// The convex hull of some points, less any that are not numbers. Points in one plane give a flat
    /// polygon, and points in one line an empty shape.
    pub fn convex_hull(points: impl IntoIterator<Item = Vec3>) -> Self {
        let points: Vec<Vec3> = points.into_iter().filter(|&point| is_in_range(point)).collect();
        match hull(&points) {
            Hull::Empty => Self::mesh([]),
            Hull::Flat(triangles) => Self::mesh(triangles.into_iter().map(Triangle::new)),
            Hull::Solid(triangles) => Self::convex(Convex::new(triangles)),
        }
    }

    /// A height map, centred on the origin, with a point at each whole step along X and Z. The heights are in rows of
    /// `width`, from -Z to +Z. One that is not a number makes a hole.
    #[doc(alias = "heightfield")]
    pub fn height_map(heights: &[f32], width: usize) -> Self {
        let depth = heights.len().checked_div(width).unwrap_or(0);
        let point = |x: usize, z: usize| {
            Vec3::new(
                x as f32 - (width - 1) as f32 / 2.0,
                heights[z * width + x],
                z as f32 - (depth - 1) as f32 / 2.0,
            )
        };
        let mut triangles = Vec::new();
        for z in 1..depth {
            for x in 1..width {
                triangles.push(Triangle::new([point(x - 1, z - 1), point(x - 1, z), point(x, z - 1)]));
                triangles.push(Triangle::new([point(x, z - 1), point(x - 1, z), point(x, z)]));
            }
        }
        Self::mesh(triangles)
    }

    /// Its surface, facing outward. A ball or a capsule gives flat faces that lie up to 1% inside it.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.surface().faces.iter().map(Face::triangle)
    }

    /// The box around it, in its own frame.
    pub fn local_bounds(&self) -> Bounds {
        let Aabb { min, max } = self.bounds();
        Bounds { min: min.into(), max: max.into() }
    }

    /// Whether it has an inside, as all but a mesh have.
    pub(super) fn is_solid(&self) -> bool {
        !matches!(*self.0, Geometry::Mesh(_))
    }

    pub(super) fn surface(&self) -> &Mesh {
        match &*self.0 {
            Geometry::Mesh(mesh) => mesh,
            Geometry::Convex(convex) => &convex.surface,
            Geometry::Round(round) => &round.faceted().surface,
        }
    }

    /// The same shape with a matrix applied to its points, for a shear that an instance cannot have.
    pub(super) fn transformed(&self, matrix: Mat3A) -> Self {
        let transform = Affine3A { matrix3: matrix, ..Affine3A::IDENTITY };
        let triangles = self.triangles().map(|triangle| triangle.transformed(transform));
        if self.is_solid() {
            Self::convex(Convex::new(triangles.map(|triangle| triangle.corners)))
        } else {
            Self::mesh(triangles)
        }
    }

    /// Whether there is nothing in it to meet, which is how a shape made from bad input turns out.
    pub fn is_empty(&self) -> bool {
        match &*self.0 {
            Geometry::Mesh(mesh) => mesh.faces.is_empty(),
            Geometry::Convex(convex) => convex.surface.faces.is_empty(),
            Geometry::Round(_) => false,
        }
    }

    fn convex(convex: Convex) -> Self {
        Self(Arc::new(Geometry::Convex(convex)))
    }

    pub(super) fn bounds(&self) -> Aabb {
        match &*self.0 {
            Geometry::Mesh(mesh) => mesh.bounds,
            Geometry::Convex(convex) => convex.surface.bounds,
            Geometry::Round(round) => round.bounds(),
        }
    }

    /// Builds whatever queries will need at a scale, so that they do not have to allocate.
    pub(super) fn prepare(&self, scale: Vec3) {
        if let Geometry::Round(round) = &*self.0 {
            round.faceted_for(scale);
        }
    }

    /// The touch of least distance up to `limit`, for a query in the frame of the scaled shape.
    pub(super) fn touch(&self, query: &Query, scale: Vec3, limit: f32) -> Option<Touch> {
        match &*self.0 {
            Geometry::Mesh(mesh) => mesh.touch(query, scale, limit),
            Geometry::Convex(convex) => convex.touch(query, scale, limit),
            Geometry::Round(round) => round.touch(query, scale, limit),
        }
    }
}

/// Two shapes are equal when one is a clone of the other.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &*self.0 {
            Geometry::Mesh(mesh) => write!(formatter, "Mesh({} triangles)", mesh.faces.len()),
            Geometry::Convex(convex) => write!(formatter, "Convex({} triangles)", convex.surface.faces.len()),
            Geometry::Round(round) => write!(formatter, "Round({})", round.bounds().max),
        }
    }
}

fn is_length(metres: f32) -> bool {
    metres >= 0.0 && is_in_range(Vec3::splat(metres))
}
