//! Turns the host's axes and units into the core's, which are right-handed metres with Y up, and back.
//!
//! A method whose name ends in `_in` takes what the host gave, and refuses what is not a number. One that ends in
//! `_out` makes what the host is given.

use glam::{Affine3A, Mat3, Quat, Vec3};
use mechanics::{
    curves::{heading, yaw_of},
    world::{Bounds, Capsule, Placement},
};

use super::{Error, Result, registry::Object};
use crate::api::basics::{SpCapsule, SpQuat, SpTransform, SpVec3};

/// The most metres in any coordinate or length. At this distance a `float` is 6 cm from the next.
const MOST_METRES: f32 = 1.0e6;

#[derive(Clone, Copy)]
pub struct Frame {
    /// From the core's axes to the host's. It only swaps and negates them, so it loses no precision.
    axes: Mat3,
    pub units_per_metre: f32,
}

impl Object for Frame {
    const NAME: &str = "context";
}

impl Frame {
    /// The four frames are those in which glTF, Unity, Blender and Unreal show the same glTF file.
    pub fn new(is_z_up: bool, is_left_handed: bool, units_per_metre: f32) -> Self {
        let axes = match (is_z_up, is_left_handed) {
            (false, false) => Mat3::IDENTITY,
            (false, true) => Mat3::from_cols(Vec3::NEG_X, Vec3::Y, Vec3::Z),
            (true, false) => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y),
            (true, true) => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y),
        };
        Self { axes, units_per_metre }
    }

    /// One in a right-handed frame, and minus one in a left-handed one, where a positive angle turns the other way.
    pub fn turn_sign(&self) -> f32 {
        self.axes.determinant()
    }

    /// A triangle's corners in the order that keeps its front where it is. The same order serves both ways.
    pub fn winding<T>(&self, [a, b, c]: [T; 3]) -> [T; 3] {
        if self.turn_sign() < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    /// A length, a speed or an acceleration that is not negative.
    pub fn length_in(&self, name: &str, length: f32) -> Result<f32> {
        Ok(number_in(name, length, 0.0, MOST_METRES * self.units_per_metre)? / self.units_per_metre)
    }

    pub fn length_out(&self, metres: f32) -> f32 {
        metres * self.units_per_metre
    }

    /// A point or a velocity.
    pub fn vector_in(&self, name: &str, vector: SpVec3) -> Result<Vec3> {
        let vector = vector_within(name, vector, MOST_METRES * self.units_per_metre)?;
        Ok(self.axes.transpose() * vector / self.units_per_metre)
    }

    pub fn vector_out(&self, vector: Vec3) -> SpVec3 {
        self.direction_out(vector * self.units_per_metre)
    }

    /// A vector that has no unit. It keeps its length, and may be zero.
    pub fn direction_in(&self, name: &str, direction: SpVec3) -> Result<Vec3> {
        Ok(self.axes.transpose()
            * vector_within(name, direction, MOST_METRES * self.units_per_metre.max(1.0))?)
    }

    /// A direction that must have some length. It is normalised.
    pub fn unit_direction_in(&self, name: &str, direction: SpVec3) -> Result<Vec3> {
        let direction = self.direction_in(name, direction)?;
        direction.try_normalize().ok_or_else(|| Error::argument(format!("`{name}` has no length")))
    }

    pub fn direction_out(&self, direction: Vec3) -> SpVec3 {
        let Vec3 { x, y, z } = self.axes * direction;
        SpVec3 { x, y, z }
    }

    /// The yaw that faces along a direction. None for one that is zero, or straight up or down.
    pub fn facing_in(&self, name: &str, direction: SpVec3) -> Result<Option<f32>> {
        let direction = self.direction_in(name, direction)?;
        if direction.x == 0.0 && direction.z == 0.0 {
            return Ok(None);
        }
        Ok(Some(yaw_of(direction)))
    }

    pub fn facing_out(&self, yaw: f32) -> SpVec3 {
        self.direction_out(heading(yaw))
    }

    /// The three sides of a box, none of which is negative.
    pub fn size_in(&self, name: &str, size: SpVec3) -> Result<Vec3> {
        for side in [size.x, size.y, size.z] {
            self.length_in(name, side)?;
        }
        Ok(self.vector_in(name, size)?.abs())
    }

    /// The least and the greatest corner of a box. An axis that is negated swaps the two.
    pub fn bounds_out(&self, bounds: Bounds) -> (SpVec3, SpVec3) {
        let turned = Bounds::around([self.axes * bounds.min, self.axes * bounds.max]);
        let unturned = Self { axes: Mat3::IDENTITY, ..*self };
        (unturned.vector_out(turned.min), unturned.vector_out(turned.max))
    }

    pub fn capsule_in(&self, capsule: SpCapsule) -> Result<Capsule> {
        let ends = [self.vector_in("from", capsule.from)?, self.vector_in("to", capsule.to)?];
        Ok(Capsule { ends, radius: self.length_in("radius", capsule.radius)? })
    }

    pub fn capsule_out(&self, capsule: Capsule) -> SpCapsule {
        let [from, to] = capsule.ends.map(|end| self.vector_out(end));
        SpCapsule { from, to, radius: self.length_out(capsule.radius) }
    }

    /// A transform's position and rotation.
    pub fn placement_in(&self, transform: SpTransform) -> Result<Placement> {
        let SpQuat { x, y, z, w } = transform.rotation;
        let length = Quat::from_xyzw(x, y, z, w).length();
        if !length.is_normal() {
            return Err(Error::argument(format!("`rotation` is ({x}, {y}, {z}, {w}), which is no rotation")));
        }
        let axis = self.axes.transpose() * Vec3::new(x, y, z) * self.turn_sign();
        let rotation = Quat::from_vec4(axis.extend(w) / length);
        Ok(Placement { position: self.vector_in("position", transform.position)?, rotation })
    }

    pub fn placement_out(&self, placement: Placement) -> SpTransform {
        let SpVec3 { x, y, z } = self.direction_out(placement.rotation.xyz() * self.turn_sign());
        let rotation = SpQuat { x, y, z, w: placement.rotation.w };
        SpTransform { position: self.vector_out(placement.position), rotation, ..SpTransform::IDENTITY }
    }

    /// A transform's scale. Its axes are swapped, and never negated.
    pub fn scale_in(&self, transform: SpTransform) -> Result<Vec3> {
        const LEAST_SCALE: f32 = 1.0e-6;
        let scale = vector_within("scale", transform.scale, 1.0 / LEAST_SCALE)?;
        if scale.abs().min_element() < LEAST_SCALE {
            return Err(Error::argument(format!("`scale` is {scale}, and must not be zero on any axis")));
        }
        Ok(self.axes.transpose().abs() * scale)
    }

    pub fn transform_in(&self, transform: SpTransform) -> Result<Affine3A> {
        let Placement { position, rotation } = self.placement_in(transform)?;
        Ok(Affine3A::from_scale_rotation_translation(self.scale_in(transform)?, rotation, position))
    }
}

/// Refuses a number that is outside a range, as NaN always is.
pub fn number_in(name: &str, value: f32, least: f32, most: f32) -> Result<f32> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    Err(Error::argument(format!("`{name}` is {value}, and must be from {least} to {most}")))
}

/// The length of one step.
pub fn seconds_in(seconds: f32) -> Result<f32> {
    const LONGEST_STEP: f32 = 1.0;
    number_in("seconds", seconds, 0.0, LONGEST_STEP)
}

/// Refuses an index that is past the last of so many.
pub fn index_in(name: &str, index: u32, count: usize) -> Result<usize> {
    if (index as usize) < count {
        return Ok(index as usize);
    }
    Err(Error::argument(format!("`{name}` is {index}, and there are only {count}")))
}

fn vector_within(name: &str, SpVec3 { x, y, z }: SpVec3, most: f32) -> Result<Vec3> {
    let vector = Vec3::new(x, y, z);
    if vector.abs().cmple(Vec3::splat(most)).all() {
        return Ok(vector);
    }
    Err(Error::argument(format!(
        "`{name}` is ({x}, {y}, {z}), and each must be a number from -{most} to {most}"
    )))
}
