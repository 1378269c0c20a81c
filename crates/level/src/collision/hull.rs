//! The convex hull of a set of points, by adding them one at a time.
//!
//! Colliders are full of points that share a line or a plane, on which a hull in floating point can fail. So
//! the points are snapped to a fine grid of integers, where the side of a plane that one lies on is exact.

use glam::{I64Vec3, Vec3};

use super::aabb::Aabb;

/// The grid has at most two to this power steps across the points. That is finer than an `f32`, and a cross
/// product of two edges still fits in an `i64`.
const GRID_BITS: f64 = 29.0;

pub enum Hull {
    /// The points lie in one line, or there are none.
    Empty,
    /// The points lie in one plane, and these triangles cover their outline.
    Flat(Vec<[Vec3; 3]>),
    /// The triangles face outward.
    Solid(Vec<[Vec3; 3]>),
}

/// A triangle of the hull so far.
struct Facet {
    /// Indices of points, anticlockwise from outside.
    corners: [usize; 3],
    origin: I64Vec3,
    /// Its length is twice the triangle's area.
    normal: I64Vec3,
}

impl Facet {
    fn new(corners: [usize; 3], grid: &[I64Vec3]) -> Self {
        let [a, b, c] = corners.map(|index| grid[index]);
        Self { corners, origin: a, normal: (b - a).cross(c - a) }
    }

    /// A multiple of a point's height over the facet, which is positive outside.
    fn height_of(&self, point: I64Vec3) -> i128 {
        let offset = point - self.origin;
        (0..3).map(|axis| i128::from(self.normal[axis]) * i128::from(offset[axis])).sum()
    }
}

/// The points must all be finite.
pub fn hull(points: &[Vec3]) -> Hull {
    let mut grid = snapped(points);
    let Some(base) = first_facet(&grid) else { return Hull::Empty };
    let off_plane = grid.iter().position(|&point| base.height_of(point) != 0);
    // Points in one plane are given an apex, and their hull is the base of the pyramid that this makes.
    let apex = off_plane.unwrap_or(points.len());
    if off_plane.is_none() {
        grid.push(base.origin + base.normal.signum());
    }

    let [a, mut b, mut c] = base.corners;
    if base.height_of(grid[apex]) > 0 {
        std::mem::swap(&mut b, &mut c);
    }
    let tetrahedron = [[a, b, c], [b, a, apex], [c, b, apex], [a, c, apex]];
    let mut facets = Vec::from(tetrahedron.map(|corners| Facet::new(corners, &grid)));
    // Outermost first, so that points in the middle of a face or an edge do not become corners.
    let centre = grid.iter().sum::<I64Vec3>() / grid.len() as i64;
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by_key(|&index| -grid[index].distance_squared(centre));
    for index in order {
        add_point(&mut facets, index, &grid);
    }

    let triangles = facets
        .iter()
        .filter(|facet| !facet.corners.contains(&points.len()))
        .map(|facet| facet.corners.map(|index| points[index]))
        .collect();
    if off_plane.is_some() { Hull::Solid(triangles) } else { Hull::Flat(triangles) }
}

fn snapped(points: &[Vec3]) -> Vec<I64Vec3> {
    let bounds = Aabb::around(points.iter().copied());
    let width = f64::from((bounds.max - bounds.min).max_element().max(f32::MIN_POSITIVE));
    // A power of two keeps round coordinates exactly in their lines and planes.
    let steps_per_metre = (GRID_BITS - width.log2().ceil()).exp2();
    let snap = |point: &Vec3| (point.as_dvec3() - bounds.min.as_dvec3()) * steps_per_metre;
    points.iter().map(|point| snap(point).round().as_i64vec3()).collect()
}

/// Any triangle of the points that has some area.
fn first_facet(grid: &[I64Vec3]) -> Option<Facet> {
    let second = grid.iter().position(|&point| point != grid[0])?;
    let mut candidates = (0..grid.len()).map(|third| Facet::new([0, second, third], grid));
    candidates.find(|facet| facet.normal != I64Vec3::ZERO)
}

/// Takes away the facets that a point is outside of, and joins the point to the rim of the hole: the horizon.
fn add_point(facets: &mut Vec<Facet>, index: usize, grid: &[I64Vec3]) {
    let mut edges = Vec::new();
    for facet in facets.extract_if(.., |facet| facet.height_of(grid[index]) > 0) {
        let [a, b, c] = facet.corners;
        edges.extend([[a, b], [b, c], [c, a]]);
    }
    edges.sort_unstable();
    for &[from, to] in &edges {
        let is_on_horizon = edges.binary_search(&[to, from]).is_err();
        if is_on_horizon {
            facets.push(Facet::new([from, to, index], grid));
        }
    }
}
