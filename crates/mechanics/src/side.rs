//! Which hand.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// Left or right. It indexes a pair of anything, of which the left is the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// Left.
    #[default]
    Left,
    /// Right.
    Right,
}

impl Side {
    /// In the order of a pair.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// -1 for left, and 1 for right.
    pub fn sign(self) -> f32 {
        [-1.0, 1.0][self]
    }

    /// The other one.
    pub fn other(self) -> Self {
        [Self::Right, Self::Left][self]
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
