//! The triangles that levels and their things are made of.

use glam::{Affine3A, Vec3};

/// A triangle of a level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Triangle {
    /// Anticlockwise from the front.
    pub corners: [Vec3; 3],
    /// Whether its back can be floor too. Both sides always block.
    pub two_sided: bool,
    /// An sRGB colour to draw it in, or none when it is invisible.
    pub colour: Option<[u8; 3]>,
}

impl Triangle {
    /// A grey triangle with one side.
    pub fn new(corners: [Vec3; 3]) -> Self {
        Self { corners, two_sided: false, colour: Some([190, 186, 178]) }
    }

    /// The direction that its front faces; zero when it has no area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// The triangle placed by a transform. A mirror leaves its front on the same side of the solid.
    pub fn transformed(&self, transform: Affine3A) -> Self {
        let [a, b, c] = self.corners.map(|corner| transform.transform_point3(corner));
        Self { corners: if transform.matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }, ..*self }
    }

    /// The same triangle, somewhere else.
    pub fn moved(&self, by: Vec3) -> Self {
        Self { corners: self.corners.map(|corner| corner + by), ..*self }
    }
}
