//! Finds an object by its handle.
//!
//! A handle's upper half is a serial number, which is never given out twice, so a stale handle names nothing. Its lower
//! half is zero, or else the number of something that lives in that object, as a player does in a world.

use std::{
    any::Any,
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError, RwLock, TryLockError},
};

use super::{Error, Result};
use crate::api::basics::SpResult;

struct Registry {
    objects: BTreeMap<u32, Arc<dyn Any + Send + Sync>>,
    last_serial: u32,
}

static REGISTRY: RwLock<Registry> = RwLock::new(Registry { objects: BTreeMap::new(), last_serial: 0 });

/// What a handle can name.
pub trait Object: Send + 'static {
    /// What errors call it.
    const NAME: &str;
}

/// An object that calls change is kept behind a lock.
impl<T: Object> Object for Mutex<T> {
    const NAME: &str = T::NAME;
}

/// The handle of the object that something lives in.
pub fn owner_of(id: u64) -> u64 {
    id >> 32 << 32
}

/// The number by which its owner knows it.
pub fn number_of(id: u64) -> u32 {
    id as u32
}

pub fn member_of(owner: u64, number: u32) -> u64 {
    owner | u64::from(number)
}

/// The error for a handle that names nothing of its sort.
pub fn stale(name: &str, id: u64) -> Error {
    let cause = if id == 0 { "is zero" } else { "is of one that has been destroyed, or was never made" };
    Error::new(SpResult::BadHandle, format!("the {name}'s handle {cause}"))
}

pub fn insert<T: Object + Sync>(object: T) -> Result<u64> {
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    let Some(serial) = registry.last_serial.checked_add(1) else {
        return Err(Error::new(SpResult::Internal, "every handle has been used"));
    };
    registry.last_serial = serial;
    registry.objects.insert(serial, Arc::new(object));
    Ok(u64::from(serial) << 32)
}

/// An object that never changes, which any number of threads may use at once.
pub fn find<T: Object + Sync>(id: u64) -> Result<Arc<T>> {
    let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
    if number_of(id) == 0
        && let Some(object) = registry.objects.get(&((id >> 32) as u32))
        && let Ok(object) = object.clone().downcast()
    {
        return Ok(object);
    }
    Err(stale(T::NAME, id))
}

/// Changes an object. It never waits, so a second thread or a callback that uses the same object gets an error.
pub fn change<T: Object, R>(id: u64, action: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
    change_found(&*find::<Mutex<T>>(id)?, action)
}

pub fn change_found<T: Object, R>(object: &Mutex<T>, action: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
    match object.try_lock() {
        Ok(mut object) => action(&mut object),
        Err(TryLockError::WouldBlock) => {
            Err(Error::new(SpResult::Busy, format!("another call is using the {}", T::NAME)))
        }
        Err(TryLockError::Poisoned(_)) => Err(Error::new(
            SpResult::Internal,
            format!("an earlier fault has broken the {}: destroy it", T::NAME),
        )),
    }
}

/// Ends a handle. The object is freed once no call and no other object is using it.
pub fn remove<T: Object + Sync>(id: u64) -> Result {
    // Holding the object until the lock is released keeps other threads from waiting while a level is freed.
    let _object = find::<T>(id)?;
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    if registry.objects.remove(&((id >> 32) as u32)).is_none() {
        return Err(stale(T::NAME, id));
    }
    if registry.objects.is_empty() {
        // An emptied map keeps its last node, which a leak checker would report.
        registry.objects = BTreeMap::new();
    }
    Ok(())
}
