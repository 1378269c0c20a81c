//! Regions of space: boxes, and unions of convex hulls.

use glam::{Affine3A, IVec3, Vec3, Vec4};

/// A box along the world's axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around some points. Around none, it contains and overlaps nothing.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |all, p| Self { min: all.min.min(p), max: all.max.max(p) })
    }

    /// The box of someone standing at `feet`.
    pub fn body(feet: Vec3, radius: f32, height: f32) -> Self {
        Self { min: feet - Vec3::new(radius, 0.0, radius), max: feet + Vec3::new(radius, height, radius) }
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Its width, height and depth.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Whether the two share a point.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The same box, larger by so much on each side.
    pub fn grown(&self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// The same box, somewhere else.
    pub fn moved(&self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The point in it that is nearest to another.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    /// How far a ray goes before it is in the box, in lengths of `direction`. None when it misses.
    pub fn entry(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let mut entry = 0.0_f32;
        let mut exit = f32::INFINITY;
        for axis in 0..3 {
            if direction[axis] == 0.0 {
                if origin[axis] < self.min[axis] || origin[axis] > self.max[axis] {
                    return None;
                }
                continue;
            }
            let to_min = (self.min[axis] - origin[axis]) / direction[axis];
            let to_max = (self.max[axis] - origin[axis]) / direction[axis];
            entry = entry.max(to_min.min(to_max));
            exit = exit.min(to_min.max(to_max));
        }
        (entry <= exit).then_some(entry)
    }

    /// Its eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), self.max, self.min))
    }
}

/// A region made of convex hulls.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Volume {
    /// Its parts, which may overlap.
    pub hulls: Vec<Hull>,
}

/// A convex region: a box, cut by planes.
#[derive(Debug, Clone, PartialEq)]
pub struct Hull {
    /// The box around it.
    pub bounds: Bounds,
    /// Outward normals, with the distance from the origin in `w`.
    pub planes: Vec<Vec4>,
}

impl From<Bounds> for Volume {
    fn from(bounds: Bounds) -> Self {
        Self { hulls: vec![Hull { bounds, planes: Vec::new() }] }
    }
}

impl Volume {
    /// A box, placed by a transform.
    pub fn placed(local: Bounds, transform: Affine3A) -> Self {
        let corners = local.corners().map(|corner| transform.transform_point3(corner));
        let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| transform.transform_vector3(axis));
        let normals = [y.cross(z), z.cross(x), x.cross(y)].into_iter().filter_map(Vec3::try_normalize);
        let plane = |normal: Vec3| normal.extend(corners.iter().fold(f32::MIN, |d, p| d.max(normal.dot(*p))));
        let planes = normals.flat_map(|normal| [plane(normal), plane(-normal)]).collect();
        Self { hulls: vec![Hull { bounds: Bounds::around(corners), planes }] }
    }

    /// A ball, as 98 planes that touch it. Their corners stand out from it by under a tenth of its radius.
    pub fn ball(centre: Vec3, radius: f32) -> Self {
        let mut planes = Vec::new();
        // The normals point at the outer cells of a grid that is five cells wide.
        for cell in 0..125 {
            let direction = IVec3::new(cell % 5, cell / 5 % 5, cell / 25) - 2;
            if direction.abs().max_element() == 2 {
                let normal = direction.as_vec3().normalize();
                planes.push(normal.extend(normal.dot(centre) + radius));
            }
        }
        let bounds = Bounds { min: centre - radius, max: centre + radius };
        Self { hulls: vec![Hull { bounds, planes }] }
    }

    /// The box around all of it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.hulls.iter().flat_map(|hull| [hull.bounds.min, hull.bounds.max]))
    }

    /// Whether a point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.hulls.iter().any(|hull| hull.contains(point))
    }

    /// Whether a box reaches into it. At a slanted edge this errs towards yes.
    pub fn touches(&self, other: &Bounds) -> bool {
        self.hulls.iter().any(|hull| hull.touches(other))
    }
}

impl Hull {
    /// Whether a point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.touches(&Bounds { min: point, max: point })
    }

    /// Whether a box reaches into it. At a slanted edge this errs towards yes.
    pub fn touches(&self, other: &Bounds) -> bool {
        let (centre, half) = (other.centre(), other.size() / 2.0);
        let reaches =
            |plane: &Vec4| plane.truncate().dot(centre) - plane.truncate().abs().dot(half) <= plane.w;
        self.bounds.overlaps(other) && self.planes.iter().all(reaches)
    }
}
