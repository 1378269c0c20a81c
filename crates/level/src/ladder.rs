//! Works out where a ladder's rungs are, and how it leans, from the shape that a level gives it.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use setpiece::{curves::yaw_of, player::Ladder};

use crate::{Bounds, Thing, Triangle, Volume};

/// Metres by which the region of a ladder's mesh is larger than the mesh.
const REACH: Vec3 = Vec3::new(0.15, 0.05, 0.15);
/// The most that a ladder leans, in metres for each metre of height. It is 45°.
const MOST_LEAN: f32 = 1.0;
/// A mesh leans only if that leaves it at most this share as thick. Hooks over a ledge do not make it lean.
const LEANING_THICKNESS: f32 = 0.7;
/// Each round leaves two thirds of the range of leans, so that these find it to within a millimetre in ten metres.
const SEARCH_ROUNDS: usize = 26;
/// How many of a mesh's triangles suggest a direction for it to face, and how many of its corners are measured.
const TRIED_TRIANGLES: usize = 64;
const MEASURED_CORNERS: usize = 3000;
/// The share of a brush's height that a face must span to be the one that is climbed.
const TALL_FACE: f32 = 0.75;

/// The plane of a ladder's rungs, but for where it is.
#[derive(Clone, Copy)]
struct Slant {
    /// The level direction that is square to the rungs.
    direction: Vec3,
    /// Metres along that direction for each metre of height.
    lean: f32,
}

impl Slant {
    /// How far along `direction` a point is, once the lean is taken out.
    fn depth(&self, point: Vec3) -> f32 {
        point.dot(self.direction) - self.lean * point.y
    }

    fn thickness(&self, corners: &[Vec3]) -> f32 {
        let [least, most] = range(corners.iter().map(|&corner| self.depth(corner)));
        most - least
    }

    /// The ladder that spans some corners, and whose rungs are at a depth.
    fn ladder(&self, corners: &[Vec3], depth: f32) -> Ladder {
        let side = self.direction.cross(Vec3::Y);
        let [left, right] = range(corners.iter().map(|corner| corner.dot(side)));
        let [bottom, top] = range(corners.iter().map(|corner| corner.y));
        Ladder {
            foot: self.direction * (depth + self.lean * bottom)
                + side * left.midpoint(right)
                + Vec3::Y * bottom,
            height: top - bottom,
            normal: self.direction.xz(),
            lean: self.direction.xz() * self.lean * (top - bottom),
            width: right - left,
        }
    }
}

fn range(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::MAX, f32::MIN], |[least, most], value| [least.min(value), most.max(value)])
}

/// The lean at which some corners are thinnest along a direction.
fn thinnest_slant(direction: Vec3, corners: &[Vec3]) -> Slant {
    // The thickness is convex in the lean, so a search by thirds finds its least.
    let thickness = |lean: f32| Slant { direction, lean }.thickness(corners);
    let mut least = -MOST_LEAN;
    let mut most = MOST_LEAN;
    for _ in 0..SEARCH_ROUNDS {
        let third = (most - least) / 3.0;
        if thickness(least + third) < thickness(most - third) {
            most -= third;
        } else {
            least += third;
        }
    }
    let lean = least.midpoint(most);
    let leans = thickness(lean) < LEANING_THICKNESS * thickness(0.0);
    Slant { direction, lean: if leans { lean } else { 0.0 } }
}

/// Fits a ladder to the corners of a node's mesh or box. It faces and leans whichever way it is thinnest.
pub fn fit_to_node(thing: &mut Thing, corners: &[Vec3], transform: Affine3A) {
    let measured: Vec<Vec3> = corners.iter().copied().step_by(corners.len() / MEASURED_CORNERS + 1).collect();
    let node_axes = Vec3::AXES.map(|axis| transform.transform_vector3(axis));
    // A mesh that is turned within its node has its broad sides to tell by.
    let normals =
        thing.triangles.iter().step_by(thing.triangles.len() / TRIED_TRIANGLES + 1).map(Triangle::normal);
    let mut best = Slant { direction: Vec3::Z, lean: 0.0 };
    let mut least_thickness = f32::INFINITY;
    for direction in node_axes.into_iter().chain(normals) {
        let Some(direction) = direction.with_y(0.0).try_normalize() else { continue };
        let slant = thinnest_slant(direction, &measured);
        let thickness = slant.thickness(&measured);
        if thickness < least_thickness {
            best = slant;
            least_thickness = thickness;
        }
    }

    // Most of a mesh's corners are on its rungs, so hooks and brackets do not move their median.
    let mut depths: Vec<f32> = measured.iter().map(|&corner| best.depth(corner)).collect();
    depths.sort_by(f32::total_cmp);
    let depth = depths[(depths.len() - 1) / 2].midpoint(depths[depths.len() / 2]);
    let ladder = best.ladder(corners, depth);
    thing.facing = yaw_of(best.direction);
    thing.ladder = Some(ladder);
    if thing.triangles.is_empty() {
        return;
    }
    thing.volume = if best.lean == 0.0 {
        thing.bounds().grown(REACH).into()
    } else {
        let side = best.direction.cross(Vec3::Y);
        let rise = Vec3::Y + best.direction * best.lean;
        let frame = Affine3A::from_cols(side.into(), rise.into(), best.direction.into(), ladder.foot.into());
        let half = Vec3::new(ladder.width, 0.0, least_thickness) / 2.0;
        Volume::placed(Bounds { min: -half, max: half.with_y(ladder.height) }.grown(REACH), frame)
    };
}

/// Lays a ladder on the largest tall face of its brushes that leans back, if they have one.
pub fn lean_on_brushes(thing: &mut Thing, faces: &[Triangle]) {
    let corners: Vec<Vec3> = faces.iter().flat_map(|face| face.corners).collect();
    let height = Bounds::around(corners.iter().copied()).size().y;
    let mut largest_area = 0.0;
    for face in faces {
        let normal = face.normal();
        let (outward, level_length) = normal.with_y(0.0).normalize_and_length();
        let slant = Slant { direction: -outward, lean: normal.y / level_length };
        let is_tall = Bounds::around(face.corners).size().y >= TALL_FACE * height;
        if !is_tall || !(0.0..=MOST_LEAN).contains(&slant.lean) {
            continue;
        }
        let [a, b, c] = face.corners;
        let area = (b - a).cross(c - a).length();
        let ladder = slant.ladder(&corners, slant.depth(a));
        if area > largest_area && ladder.leans_towards().is_some() {
            largest_area = area;
            thing.facing = yaw_of(slant.direction);
            thing.ladder = Some(ladder);
        }
    }
}
