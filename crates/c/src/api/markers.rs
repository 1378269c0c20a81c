//! Markers
//!
//! A marker is a pin on a map. A fog keeps the level's own, and those that the game adds, and decides which are shown.

use mechanics::automap::{Marker, MarkerKind};

use super::{fog::Fog, prelude::*};

/// What a marker stands for, which decides when it shows.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub enum SpMarkerKind {
    /// Shows through the fog, until it is finished.
    Objective,
    /// Shows once its floor is revealed, as an exit, a note, a teleporter and a lift do.
    Start,
    Exit,
    Note,
    Teleporter,
    Lift,
    /// Shows once its floor is explored, as a pickup does.
    Key,
    Pickup,
    /// A locked door. Shows once it has been tried.
    Door,
    /// Shows once it has been entered.
    Secret,
}

impl Enumerated for SpMarkerKind {
    const ALL: &[Self] = &[
        Self::Objective,
        Self::Start,
        Self::Exit,
        Self::Note,
        Self::Teleporter,
        Self::Lift,
        Self::Key,
        Self::Pickup,
        Self::Door,
        Self::Secret,
    ];
}

/// A marker that is shown. The fog owns the texts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpMarker {
    /// Unique in its level.
    pub id: *const c_char,
    /// Its label.
    pub name: *const c_char,
    /// The key that a door needs. It is empty for any other marker.
    pub key: *const c_char,
    pub kind: SpMarkerKind,
    pub position: SpVec3,
}

fn kind_in(kind: SpMarkerKind) -> MarkerKind {
    match kind {
        SpMarkerKind::Objective => MarkerKind::Objective,
        SpMarkerKind::Start => MarkerKind::Start,
        SpMarkerKind::Exit => MarkerKind::Exit,
        SpMarkerKind::Note => MarkerKind::Note,
        SpMarkerKind::Teleporter => MarkerKind::Teleporter,
        SpMarkerKind::Lift => MarkerKind::Lift,
        SpMarkerKind::Key => MarkerKind::Key,
        SpMarkerKind::Pickup => MarkerKind::Pickup,
        SpMarkerKind::Door => MarkerKind::Door,
        SpMarkerKind::Secret => MarkerKind::Secret,
    }
}

fn marker_out(fog: &Fog, marker: &Marker) -> SpMarker {
    let kind = SpMarkerKind::ALL.iter().find(|&&kind| kind_in(kind) == marker.kind);
    SpMarker {
        id: fog.strings.pointer_to(&marker.id),
        name: fog.strings.pointer_to(&marker.name),
        key: fog.strings.pointer_to(marker.key.as_deref().unwrap_or_default()),
        kind: kind.copied().unwrap_or(SpMarkerKind::Objective),
        position: fog.frame.vector_out(marker.position),
    }
}

/// Copies out the markers to draw. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_get_markers(
    fog: SpFog,
    markers: Out<SpMarker>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let shown: Vec<&Marker> = fog.known.markers.shown(&fog.known.fog).collect();
            let all = shown.into_iter().map(|marker| marker_out(fog, marker));
            markers.write_sized_array("markers", item_size, capacity, count, all)
        })
    })
}

/// Pins a marker and shows it at once. Its id is its label too, and it replaces one with the same id.
///
/// The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_add_marker(
    fog: SpFog,
    id: Text,
    kind: Choice<SpMarkerKind>,
    position: SpVec3,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let position = fog.frame.vector_in("position", position)?;
            fog.known.markers.add(Marker::new(kind_in(kind.get("kind")?), id.read("id")?, position));
            Ok(())
        })
    })
}

/// Shows a marker through the fog, as when a locked door has been tried. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_grant_marker(fog: SpFog, id: Text) -> SpResult {
    call(|| fog.change(|fog| fog.known.markers.grant(id.read("id")?).map_err(Error::argument)))
}

/// Takes a marker off the map, as when an item has been taken or an objective reached. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_finish_marker(fog: SpFog, id: Text) -> SpResult {
    call(|| fog.change(|fog| fog.known.markers.finish(id.read("id")?).map_err(Error::argument)))
}

/// Grants and finishes the markers of keys, pickups, objectives, notes and locked doors to match a world that plays
/// the same level. Call it after each step. A thread that is both the fog's and the world's.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_follow_world(fog: SpFog, world: SpWorld) -> SpResult {
    call(|| {
        fog.change(|fog| {
            world.change(|world| {
                if let Some(level) = &world.level {
                    fog.known.markers.follow(&world.things.logic, &world.things.state, &level.marker_ids);
                }
                Ok(())
            })
        })
    })
}
