//! Handles
//!
//! A handle is passed by value. Two are the same when their `id` is, and one whose `id` is zero names nothing. An `id`
//! is never given out twice, so a handle that has outlived its object is always an error, and never another object.

/// The host's axes and unit.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpContext {
    pub id: u64,
}

/// A collider's geometry.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpShape {
    pub id: u64,
}

/// The host's own nodes, gathered to make a level of.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpScene {
    pub id: u64,
}

/// A level's geometry and its things.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpLevel {
    pub id: u64,
}

/// The floor of a level that a player can reach.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpMap {
    pub id: u64,
}

/// What one player knows of a map.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpFog {
    pub id: u64,
}

/// What is wrong with a level, and the route through it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpAudit {
    pub id: u64,
}

/// A level being played.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpWorld {
    pub id: u64,
}

/// One of the host's colliders, in a world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpBody {
    pub id: u64,
}

/// A player, in a world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpPlayer {
    pub id: u64,
}

/// A monster that walks on walls and ceilings, in a world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpCrawler {
    pub id: u64,
}

/// Something that notices being looked at, in a world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpGaze {
    pub id: u64,
}

/// A model whose parts are put together, in a world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpAssembly {
    pub id: u64,
}

/// One who vaults over the host's own colliders.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpVaulter {
    pub id: u64,
}
