//! One instance of a shape in the world: where it is, how it moves, and a query against it.

use std::ops::RangeInclusive;

use glam::{Mat3A, Vec3, Vec3A};
use setpiece::world::{Hit, Placement, Purpose, SurfaceId};

use super::{
    Shape,
    aabb::{Aabb, is_in_range},
    instance_tree::NodeId,
    query::{Query, tolerance},
};

/// The sizes that a scale's components may have. Beyond them, dividing by one would overflow.
const SCALES: RangeInclusive<f32> = 1e-6..=1e6;
/// How far a rotation's squared length may be from one before it is normalised: a few roundings.
const UNIT_LENGTH: f32 = 1e-6;

/// A shape as it stands in a [`Collision`](super::Collision) world. It is scaled, then turned, then moved.
///
/// Nothing meets an instance while its scale is zero on an axis, or its scale or placement is not a number.
#[derive(Debug, Clone)]
#[doc(alias = "collider")]
pub struct Instance {
    /// Its geometry, which other instances may share.
    pub shape: Shape,
    /// Where the shape's origin is, and how the shape is turned.
    pub placement: Placement,
    /// The factor along each of the shape's axes. A negative one mirrors it.
    pub scale: Vec3,
    /// The layers that it is on, one to a bit. A query meets it when one of them is in the
    /// [mask](super::Collision::set_mask) of the query's purpose.
    pub layers: u32,
    /// Whether it never moves, so that queries for [`Purpose::Fixed`] meet it. Clear this for a door or a crate.
    pub is_fixed: bool,
}

impl Instance {
    /// A fixed instance at the origin, unscaled, on the first layer.
    pub fn new(shape: Shape) -> Self {
        Self { shape, placement: Placement::default(), scale: Vec3::ONE, layers: 1, is_fixed: true }
    }
}

/// An instance, with what the world keeps about it.
#[derive(Clone)]
pub struct Collider {
    pub instance: Instance,
    pub is_enabled: bool,
    /// Its leaf in the tree of instances. It has none while it has no [`bounds`](Self::bounds).
    pub leaf: Option<NodeId>,
    linear_velocity: Vec3,
    angular_velocity: Vec3,
}

impl Collider {
    pub fn new(mut instance: Instance) -> Self {
        instance.placement = normalized(instance.placement);
        Self {
            instance,
            is_enabled: true,
            leaf: None,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
        }
    }

    /// Sets the placement and the velocity, and says whether the placement is a different one.
    pub fn move_to(&mut self, placement: Placement, seconds: f32) -> bool {
        let previous = self.instance.placement;
        let placement = normalized(placement);
        self.linear_velocity = Vec3::ZERO;
        self.angular_velocity = Vec3::ZERO;
        if placement == previous {
            return false;
        }
        self.instance.placement = placement;
        self.instance.is_fixed = false;
        if seconds > 0.0 {
            let mut turn = placement.rotation * previous.rotation.inverse();
            // A quaternion and its negative are one rotation. This picks the shorter way round.
            if turn.w < 0.0 {
                turn = -turn;
            }
            let linear_velocity = (placement.position - previous.position) * seconds.recip();
            let angular_velocity = turn.to_scaled_axis() * seconds.recip();
            if turn.is_finite() && is_in_range(linear_velocity) && is_in_range(angular_velocity) {
                self.linear_velocity = linear_velocity;
                self.angular_velocity = angular_velocity;
            }
        }
        true
    }

    /// A box around it in the world, with room for rounding. None when there is nothing that can be met.
    pub fn bounds(&self) -> Option<Aabb> {
        let Instance { shape, placement, scale, .. } = &self.instance;
        let is_scale_valid = scale.to_array().iter().all(|factor| SCALES.contains(&factor.abs()));
        if shape.is_empty() || !is_scale_valid || !placement.rotation.is_finite() {
            return None;
        }
        let local = shape.bounds();
        let to_world = Mat3A::from_quat(placement.rotation) * Mat3A::from_diagonal(*scale);
        let centre = Vec3A::from(placement.position) + to_world * local.centre();
        let half_size = to_world.abs() * (local.max - local.min) / 2.0;
        let magnitude = placement.position.abs() + (local.magnitude() * *scale).length();
        if !is_in_range(magnitude) {
            return None;
        }
        Some(
            Aabb { min: centre - half_size, max: centre + half_size }
                .grown(tolerance(magnitude.max_element())),
        )
    }

    /// Whether queries for a purpose, whose layers are `mask`, meet it.
    pub fn serves(&self, purpose: Purpose, mask: u32) -> bool {
        let is_on_layer = self.instance.layers & mask != 0;
        self.is_enabled && is_on_layer && (self.instance.is_fixed || purpose != Purpose::Fixed)
    }

    /// Its hit of least distance up to `limit`.
    pub fn hit(&self, query: &Query, limit: f32, surface: SurfaceId) -> Option<Hit> {
        let Instance { shape, placement, scale, .. } = &self.instance;
        let touch = shape.touch(&query.in_frame(*placement), *scale, limit)?;
        let arm = placement.rotation * touch.point;
        Some(Hit {
            distance: touch.distance,
            point: placement.position + arm,
            normal: placement.rotation * touch.normal,
            is_behind: touch.is_behind,
            surface,
            velocity: self.linear_velocity + self.angular_velocity.cross(arm),
        })
    }
}

/// The placement with a rotation of unit length. One of no length turns into one that is not a number.
fn normalized(placement: Placement) -> Placement {
    let length_squared = placement.rotation.length_squared();
    if (length_squared - 1.0).abs() <= UNIT_LENGTH {
        return placement;
    }
    let length = if length_squared.is_normal() { length_squared.sqrt() } else { f32::NAN };
    Placement { rotation: placement.rotation / length, ..placement }
}
