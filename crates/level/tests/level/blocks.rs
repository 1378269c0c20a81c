//! Boxes as triangles. The benchmarks and the plugins' tests use them too.

use setpiece::glam::Vec3;

pub type Faces = Vec<[Vec3; 3]>;
pub type Corner = [f32; 3];

/// A closed box.
pub fn block(min: Corner, max: Corner) -> Faces {
    let corner = |i: u8| Vec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), max.into(), min.into());
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|face| face.map(corner)).collect()
}
