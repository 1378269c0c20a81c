//! Splits an engine's transform into a rigid placement and the stretch that comes before it.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use setpiece::world::Placement;

/// The share of its scale by which a transform may be out of square, and still count as not sheared.
const SQUARE_ENOUGH: f32 = 1e-4;

#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub placement: Placement,
    /// Scale, mirroring and shear.
    pub stretch: Mat3A,
}

impl Frame {
    /// The rotation is found by Gram-Schmidt: X keeps its direction, and Y its plane.
    pub fn of(transform: Affine3A) -> Self {
        let matrix = transform.matrix3;
        let x = matrix.x_axis.normalize_or(Vec3A::X);
        let y = matrix.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        let turn = Mat3A::from_cols(x, y, x.cross(y));
        let placement = Placement {
            position: transform.translation.into(),
            rotation: Quat::from_mat3a(&turn).normalize(),
        };
        Self { placement, stretch: turn.transpose() * matrix }
    }

    /// The stretch as a factor on each axis. None if it shears.
    pub fn scale(&self) -> Option<Vec3> {
        let Mat3A { x_axis, y_axis, z_axis } = self.stretch;
        let scale = Vec3::new(x_axis.x, y_axis.y, z_axis.z);
        let shear = Vec3::new(y_axis.x / y_axis.y, z_axis.x / z_axis.z, z_axis.y / z_axis.z);
        if shear.abs().max_element() > SQUARE_ENOUGH {
            return None;
        }
        // A scale that was even comes out uneven by a rounding, and a ball would then be met as flat faces.
        let is_even = scale.abs_diff_eq(Vec3::splat(scale.x), SQUARE_ENOUGH * scale.x);
        let is_unscaled = scale.abs_diff_eq(Vec3::ONE, f32::EPSILON * 8.0);
        if is_unscaled {
            Some(Vec3::ONE)
        } else if is_even {
            Some(Vec3::splat(scale.x))
        } else {
            Some(scale)
        }
    }

    /// Where a placement in this frame is in the world.
    pub fn carry(&self, local: Placement) -> Placement {
        Placement {
            position: self.placement.transform_point(local.position),
            rotation: self.placement.rotation * local.rotation,
        }
    }
}
