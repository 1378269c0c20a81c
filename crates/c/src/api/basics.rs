//! Results and geometry

use super::prelude::*;
use crate::boundary::last_error;

/// An index that names nothing.
pub const SP_NONE: u32 = 0xFFFF_FFFF;

/// What came of a call. A call that fails changes nothing, and `sp_last_error` says why it failed.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub enum SpResult {
    /// It worked. This is zero, and every error is not.
    Ok,
    /// A pointer that is needed is null.
    NullPointer,
    /// A handle is zero, or what it named has been destroyed.
    BadHandle,
    /// A number is out of its range or is NaN, or an index or a name matches nothing.
    BadArgument,
    /// A file, a level or a save cannot be read or used.
    BadData,
    /// An array has too little room. Its count has been set to the room that it needs.
    TooSmall,
    /// Another thread, or a call that has not returned yet, is using the same object.
    Busy,
    /// Setpiece has a fault of its own. Destroy the object that the call was given.
    Internal,
}

/// A point, a direction or a velocity.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct SpVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a quaternion. It need not be normalised.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Scales something, then turns it, then moves it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpTransform {
    pub position: SpVec3,
    pub rotation: SpQuat,
    /// One on each axis leaves its size alone. A negative factor mirrors it.
    pub scale: SpVec3,
}

/// All that lies within a radius of a segment. With both ends alike it is a ball, and with no radius too, a point.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpCapsule {
    pub from: SpVec3,
    pub to: SpVec3,
    pub radius: f32,
}

plain!(SpVec3, SpQuat, SpTransform, SpCapsule);

impl SpTransform {
    pub(crate) const IDENTITY: Self = Self {
        position: SpVec3 { x: 0.0, y: 0.0, z: 0.0 },
        rotation: SpQuat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 },
        scale: SpVec3 { x: 1.0, y: 1.0, z: 1.0 },
    };
}

/// Says why the last call that failed on this thread did so. It is empty until one has.
///
/// The library owns the text, which lasts until the thread's next failure. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_last_error() -> *const c_char {
    last_error()
}

/// The library's version, such as "0.1.0".
///
/// The library owns the text, which lasts as long as it is loaded. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
