//! A file's up axis and its unit, and the signs that they are not what they were taken for.

use std::str::FromStr;

use glam::{Affine3A, Mat3, Vec3};

use crate::{Bounds, Level, Triangle};

/// A level is taken to be in centimetres when it has this many triangles of wall, and most are higher than this.
const ENOUGH_WALLS: usize = 16;
const HIGHEST_WALL: f32 = 100.0;
/// Floors and ceilings are taken to face along Z when that has this many times the area of each other axis.
const FLOOR_AREA_RATIO: f32 = 2.0;

/// The axis that points up in a glTF or OBJ file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Up {
    /// As glTF says, and as Setpiece has it.
    #[default]
    Y,
    /// As in Blender and Unreal: (x, y, z) becomes (x, z, -y).
    Z,
}

impl FromStr for Up {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word {
            "y" | "Y" => Ok(Self::Y),
            "z" | "Z" => Ok(Self::Z),
            _ => Err(format!("`{word}` is not an up axis: use y or z")),
        }
    }
}

impl Up {
    /// The turn from the file's axes to the world's.
    pub(super) fn to_world(self) -> Affine3A {
        match self {
            Self::Y => Affine3A::IDENTITY,
            Self::Z => Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y)),
        }
    }

    /// What takes a point of the world back to a file that has this up axis, and so many metres in its unit.
    pub(super) fn world_to_file(self, scale: f32) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(1.0 / scale)) * self.to_world().inverse()
    }
}

impl Level {
    /// Whether its walls are hundreds of metres high, as they are when a file in centimetres is read as metres.
    pub fn seems_in_centimetres(&self) -> bool {
        let walls =
            self.triangles.iter().filter(|face| face.normal() != Vec3::ZERO && face.normal().y.abs() < 0.1);
        let heights: Vec<f32> = walls.map(|wall| Bounds::around(wall.corners).size().y).collect();
        let high = heights.iter().filter(|&&height| height > HIGHEST_WALL).count();
        heights.len() >= ENOUGH_WALLS && 2 * high > heights.len()
    }

    /// Whether it stands on its side: it is thinnest by half along Z, and most of its area faces that way.
    pub fn seems_z_up(&self) -> bool {
        let facing = |&Triangle { corners: [a, b, c], .. }: &Triangle| (b - a).cross(c - a).abs();
        let area: Vec3 = self.triangles.iter().map(facing).sum();
        let size = Bounds::around(self.triangles.iter().flat_map(|face| face.corners)).size();
        2.0 * size.z < size.x.min(size.y) && area.z > FLOOR_AREA_RATIO * area.x.max(area.y)
    }
}
