//! Refuses a saved value that no play leads to. A field asks for that with `deserialize_with = "sane"`.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Deserializer, de::Error};

use crate::world::Placement;

/// Beyond any fall, and small enough that sums and squares stay finite.
const LARGEST: f32 = 1.0e15;

pub trait Sane {
    /// What is wrong with it.
    fn fault(&self) -> Option<&'static str>;
}

pub fn sane<'de, D: Deserializer<'de>, T: Deserialize<'de> + Sane>(from: D) -> Result<T, D::Error> {
    let value = T::deserialize(from)?;
    value.fault().map_or(Ok(value), |fault| Err(Error::custom(fault)))
}

impl Sane for f32 {
    fn fault(&self) -> Option<&'static str> {
        (!(-LARGEST..=LARGEST).contains(self)).then_some("a number in it is too large")
    }
}

impl Sane for Vec2 {
    fn fault(&self) -> Option<&'static str> {
        self.to_array().fault()
    }
}

impl Sane for Vec3 {
    fn fault(&self) -> Option<&'static str> {
        self.to_array().fault()
    }
}

impl Sane for Quat {
    fn fault(&self) -> Option<&'static str> {
        (!(0.999..=1.001).contains(&self.length())).then_some("a rotation in it is not of unit length")
    }
}

impl Sane for Placement {
    fn fault(&self) -> Option<&'static str> {
        self.position.fault().or(self.rotation.fault())
    }
}

impl<T: Sane, const N: usize> Sane for [T; N] {
    fn fault(&self) -> Option<&'static str> {
        self.iter().find_map(T::fault)
    }
}
