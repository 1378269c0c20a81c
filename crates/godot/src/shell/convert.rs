//! Godot's maths types as the core's, and back. Both are in metres, Y up and right-handed.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use godot::prelude::*;
use setpiece::world::{Bounds, Placement};

/// A value of Godot's that the core has a type for.
pub trait ToCore {
    type Core;

    fn to_core(self) -> Self::Core;
}

/// A value of the core's that Godot has a type for.
pub trait ToEngine {
    type Engine;

    fn to_engine(self) -> Self::Engine;
}

impl ToCore for Vector2 {
    type Core = Vec2;

    fn to_core(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

impl ToEngine for Vec2 {
    type Engine = Vector2;

    fn to_engine(self) -> Vector2 {
        Vector2::new(self.x, self.y)
    }
}

impl ToCore for Vector3 {
    type Core = Vec3;

    fn to_core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;

    fn to_engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Quaternion {
    type Core = Quat;

    fn to_core(self) -> Quat {
        Quat::from_xyzw(self.x, self.y, self.z, self.w)
    }
}

impl ToEngine for Quat {
    type Engine = Quaternion;

    fn to_engine(self) -> Quaternion {
        Quaternion::new(self.x, self.y, self.z, self.w)
    }
}

impl ToCore for Transform3D {
    type Core = Affine3A;

    fn to_core(self) -> Affine3A {
        let [x, y, z] = self.basis.to_cols().map(Vector3::to_core);
        Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), self.origin.to_core())
    }
}

impl ToEngine for Affine3A {
    type Engine = Transform3D;

    fn to_engine(self) -> Transform3D {
        let [x, y, z, origin] = self.to_cols_array_2d().map(Vector3::from_array);
        Transform3D::from_cols(x, y, z, origin)
    }
}

impl ToEngine for Placement {
    type Engine = Transform3D;

    fn to_engine(self) -> Transform3D {
        affine_of(self).to_engine()
    }
}

impl ToCore for Aabb {
    type Core = Bounds;

    fn to_core(self) -> Bounds {
        Bounds::around([self.position.to_core(), self.end().to_core()])
    }
}

impl ToCore for Color {
    type Core = [u8; 3];

    fn to_core(self) -> [u8; 3] {
        [self.r8(), self.g8(), self.b8()]
    }
}

impl ToEngine for [u8; 3] {
    type Engine = Color;

    fn to_engine(self) -> Color {
        let [red, green, blue] = self;
        Color::from_rgba8(red, green, blue, u8::MAX)
    }
}

pub fn affine_of(placement: Placement) -> Affine3A {
    Affine3A::from_rotation_translation(placement.rotation, placement.position)
}

/// A transform without its scale. One that has no rotation to find, as at a scale of zero, is not turned.
pub fn placement_of(transform: Affine3A) -> Placement {
    let rotation = transform.to_scale_rotation_translation().1.normalize();
    Placement {
        position: transform.translation.into(),
        rotation: if rotation.is_finite() { rotation } else { Quat::IDENTITY },
    }
}
