//! The players, or the crawlers, or the bodies of one world.

use std::{
    collections::BTreeMap,
    ops::{Deref, DerefMut},
};

use crate::boundary::{Result, registry};

/// Members of one sort by their numbers, which is the order that they were made in.
pub struct Members<T> {
    /// What errors call one.
    name: &'static str,
    by_number: BTreeMap<u32, T>,
}

impl<T> Members<T> {
    pub fn named(name: &'static str) -> Self {
        Self { name, by_number: BTreeMap::new() }
    }

    /// The member that a handle of this world names.
    pub fn find(&mut self, id: u64) -> Result<&mut T> {
        self.by_number.get_mut(&registry::number_of(id)).ok_or_else(|| registry::stale(self.name, id))
    }

    pub fn destroy(&mut self, id: u64) -> Result<T> {
        self.by_number.remove(&registry::number_of(id)).ok_or_else(|| registry::stale(self.name, id))
    }
}

impl<T> Deref for Members<T> {
    type Target = BTreeMap<u32, T>;

    fn deref(&self) -> &Self::Target {
        &self.by_number
    }
}

impl<T> DerefMut for Members<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.by_number
    }
}
