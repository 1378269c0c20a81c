//! Maps
//!
//! A map is the floor of a level that a player can reach, with its markers. It never changes. A fog says how much of it
//! a player knows, and has the mesh to draw.

use std::sync::Arc;

use mechanics::automap::Automap;
use setpiece_level::{automap_from_glb, automap_to_glb};

use super::prelude::*;
use crate::boundary::threads::on_every_core;

/// What there is to know of a map as a whole.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpMapInfo {
    /// What the bake skipped, cropped or guessed, one to a line. The map owns the text.
    pub warnings: *const c_char,
    /// Where the player's feet are at the start.
    pub start: SpVec3,
    /// The floor that can be walked on, seen from above, in square units.
    pub area: f32,
}

/// A band of heights that reads as one plan.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpStorey {
    pub bottom: f32,
    /// This is the next storey's bottom.
    pub top: f32,
}

pub(super) struct LoadedMap {
    pub frame: Frame,
    pub map: Arc<Automap>,
    warnings: String,
    strings: Strings,
}

impl Object for LoadedMap {
    const NAME: &str = "map";
}

impl SpMap {
    pub(super) fn get(self) -> Result<Arc<LoadedMap>> {
        registry::find(self.id)
    }
}

fn publish(frame: Frame, map: Automap, warnings: &[String]) -> Result<SpMap> {
    let loaded =
        LoadedMap { frame, map: Arc::new(map), warnings: warnings.join("\n"), strings: Strings::default() };
    Ok(SpMap { id: registry::insert(loaded)? })
}

/// Bakes a level's map, on every core.
///
/// You own the map, and end it with `sp_map_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_map_bake(level: SpLevel, map: Out<SpMap>) -> SpResult {
    call(|| {
        let output = map.check("map")?;
        let loaded = level.get()?;
        let baked = on_every_core(|| Ok(loaded.walk()?.bake()))?;
        output.write(publish(loaded.frame, baked.map, &baked.warnings)?);
        Ok(())
    })
}

/// Reads a map from the bytes that `sp_map_save` gave, or from those of a file that `setpiece bake` wrote.
///
/// You own the map, and end it with `sp_map_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_map_load(
    context: SpContext,
    bytes: In<u8>,
    byte_count: usize,
    map: Out<SpMap>,
) -> SpResult {
    call(|| {
        let output = map.check("map")?;
        let frame = context.frame()?;
        let loaded =
            automap_from_glb(&bytes.read_array("bytes", byte_count)?, "the map").map_err(Error::data)?;
        output.write(publish(frame, loaded, &[])?);
        Ok(())
    })
}

/// Copies out the bytes of a `.glb` file that holds the map, for a game that bakes ahead of time. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_map_save(map: SpMap, bytes: Out<u8>, capacity: usize, count: Out<usize>) -> SpResult {
    call(|| bytes.write_array("bytes", capacity, count, automap_to_glb(&map.get()?.map).into_iter()))
}

/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_map_get_info(map: SpMap, info: Out<SpMapInfo>, size: usize) -> SpResult {
    call(|| {
        let loaded = map.get()?;
        info.check_sized("info", size)?.write(SpMapInfo {
            warnings: loaded.strings.pointer_to(&loaded.warnings),
            start: loaded.frame.vector_out(loaded.map.start),
            area: loaded.map.area() * loaded.frame.units_per_metre.powi(2),
        });
        Ok(())
    })
}

/// Copies out the storeys, from the lowest up. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_map_get_storeys(
    map: SpMap,
    storeys: Out<SpStorey>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        let loaded = map.get()?;
        let all = loaded.map.storeys.iter().map(|storey| SpStorey {
            bottom: loaded.frame.length_out(storey.bottom),
            top: loaded.frame.length_out(storey.top),
        });
        storeys.write_array("storeys", capacity, count, all)
    })
}

/// Ends a map's handle. A fog that was made of it goes on working. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_map_destroy(map: SpMap) -> SpResult {
    call(|| registry::remove::<LoadedMap>(map.id))
}
