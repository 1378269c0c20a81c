//! Fog of war
//!
//! A fog is what one player knows of a map. It has a mesh that never changes, and two values for each vertex that rise
//! as the player explores. Give those to a shader as vertex colours, and draw a pixel where its value is at least
//! `SP_FOG_EDGE`. A fog is for one thread at a time.

use std::{ptr, sync::Mutex};

use mechanics::automap::{Exploration, FogConfig, FogEvent, Save, Seen, Surface};

use super::prelude::*;

/// A fog's value of this or more is inside its radius.
pub const SP_FOG_EDGE: u8 = 128;

const _: () = assert!(SP_FOG_EDGE == mechanics::automap::Fog::EDGE);

/// How far the player sees.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpFogDef {
    /// Set by `sp_fog_def_init`.
    pub size: usize,
    /// In a straight line, 0 to 500 m. More gives earlier hints of what lies beyond walls.
    pub reveal_radius: f32,
    /// Along the floor, 0 to 100 m. Less makes the player walk into every corner.
    pub explore_radius: f32,
    /// A faster move than this is taken for a teleport, and leaves no trail. At least 1 m/s.
    pub teleport_speed: f32,
}

plain!(SpFogDef);

/// How well the player knows a piece of floor.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpSeen {
    Hidden,
    /// It has been within the reveal radius.
    Revealed,
    /// It has been within the explore radius.
    Explored,
}

/// What covers a triangle of the map.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpFloor {
    Ground,
    Water,
    /// The top of a lift, a train or a moving bridge.
    Lift,
    /// Lava, slime or anything else that hurts.
    Hazard,
}

/// The fog at one vertex, each from 0 to 255.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpFogValue {
    pub revealed: u8,
    pub explored: u8,
}

/// What a step of the fog did.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpFogUpdate {
    /// The name of a secret that the player has just entered, or null. The fog owns the text.
    pub secret: *const c_char,
    /// Whether any value has changed since the last step, so that the values need copying out again.
    pub has_changed: Bool,
}

pub(super) struct Fog {
    pub frame: Frame,
    pub known: Exploration,
    pub strings: Strings,
}

impl Object for Fog {
    const NAME: &str = "fog";
}

impl SpFog {
    pub(super) fn change(self, action: impl FnOnce(&mut Fog) -> Result) -> Result {
        registry::change(self.id, action)
    }
}

impl SpFogDef {
    fn fields<'a>(&'a mut self, config: &'a mut FogConfig) -> Vec<Field<'a>> {
        vec![
            Field::length("reveal_radius", &mut self.reveal_radius, &mut config.reveal_radius),
            Field::length("explore_radius", &mut self.explore_radius, &mut config.explore_radius),
            Field::length("teleport_speed", &mut self.teleport_speed, &mut config.teleport_speed),
        ]
    }

    fn defaults(frame: &Frame) -> Self {
        let mut def = Self::default();
        frame.fields_out(def.fields(&mut FogConfig::default()));
        def
    }
}

/// Fills a def with its defaults. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_def_init(context: SpContext, def: Out<SpFogDef>, size: usize) -> SpResult {
    call(|| {
        let defaults = SpFogDef::defaults(&context.frame()?);
        def.check_sized("def", size)?.write(SpFogDef { size, ..defaults });
        Ok(())
    })
}

/// Lays fog over all of a map. It cuts the floor into a finer mesh, so call it while loading. A null def stands for
/// the defaults.
///
/// You own the fog, and end it with `sp_fog_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_create(map: SpMap, def: In<SpFogDef>, fog: Out<SpFog>) -> SpResult {
    call(|| {
        let output = fog.check("fog")?;
        let loaded = map.get()?;
        let frame = loaded.frame;
        let mut def = def.read_optional_def("def", SpFogDef::defaults(&frame))?;
        let mut config = FogConfig::default();
        frame.fields_in(def.fields(&mut config));
        let known = Exploration::new(loaded.map.clone(), config)
            .map_err(|error| frame.explain(&error, &def.fields(&mut config)))?;
        let made = Fog { frame, known, strings: Strings::default() };
        output.write(SpFog { id: registry::insert(Mutex::new(made))? });
        Ok(())
    })
}

/// Follows the player to a position, which may be their feet or anywhere up to their eyes. `update` may be null.
///
/// The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_step(
    fog: SpFog,
    position: SpVec3,
    seconds: f32,
    update: Out<SpFogUpdate>,
    size: usize,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let output = if update.is_null() { None } else { Some(update.check_sized("update", size)?) };
            let position = fog.frame.vector_in("position", position)?;
            let mut found = SpFogUpdate { secret: ptr::null(), has_changed: 0 };
            for event in fog.known.fog.step(position, seconds_in(seconds)?) {
                if let FogEvent::SecretEntered(name) = event {
                    found.secret = fog.strings.pointer_to(name);
                }
            }
            if let Some(output) = output {
                fog.known.fog.take_changes(|_, _| found.has_changed = 1);
                output.write(found);
            }
            Ok(())
        })
    })
}

/// Says that the player's next move is a teleport, however short, so that it leaves no trail. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_teleport(fog: SpFog) -> SpResult {
    call(|| {
        fog.change(|fog| {
            fog.known.fog.teleport();
            Ok(())
        })
    })
}

/// Says how well the player knows the floor under a position. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_seen_at(fog: SpFog, position: SpVec3, seen: Out<SpSeen>) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let answer = match fog.known.fog.at(fog.frame.vector_in("position", position)?) {
                Seen::Hidden => SpSeen::Hidden,
                Seen::Revealed => SpSeen::Revealed,
                Seen::Explored => SpSeen::Explored,
            };
            seen.check("seen")?.write(answer);
            Ok(())
        })
    })
}

/// Copies out the vertices of the mesh. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_get_vertices(
    fog: SpFog,
    vertices: Out<SpVec3>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let all = fog.known.fog.lattice().positions().iter().map(|&vertex| fog.frame.vector_out(vertex));
            vertices.write_array("vertices", capacity, count, all)
        })
    })
}

/// Copies out three indices for each triangle of the mesh. Each faces up. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_get_triangles(
    fog: SpFog,
    indices: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let facets = fog.known.fog.lattice().facets();
            let all: Vec<u32> = facets.iter().flat_map(|facet| fog.frame.winding(facet.vertices)).collect();
            indices.write_array("indices", capacity, count, all.into_iter())
        })
    })
}

/// Copies out what covers each triangle of the mesh. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_get_floors(
    fog: SpFog,
    floors: Out<SpFloor>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let all = fog.known.fog.lattice().facets().iter().map(|facet| match facet.surface {
                Surface::Water => SpFloor::Water,
                Surface::Lift => SpFloor::Lift,
                Surface::Hazard => SpFloor::Hazard,
                _ => SpFloor::Ground,
            });
            floors.write_array("floors", capacity, count, all)
        })
    })
}

/// Copies out two indices for each line along the floor's edge. The way into a secret is among them, so that it looks
/// like any other wall. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_get_outline(
    fog: SpFog,
    indices: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let all = fog.known.fog.lattice().outline().into_flattened();
            indices.write_array("indices", capacity, count, all.into_iter())
        })
    })
}

/// Copies out the fog at each vertex of the mesh. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_get_values(
    fog: SpFog,
    values: Out<SpFogValue>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let fog = &fog.known.fog;
            let unpadded = &fog.values()[..fog.lattice().positions().len()];
            let all = unpadded.iter().map(|&[revealed, explored]| SpFogValue { revealed, explored });
            values.write_array("values", capacity, count, all)
        })
    })
}

/// Copies out all that the player knows, markers too, as JSON for your game's save. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_save(fog: SpFog, bytes: Out<u8>, capacity: usize, count: Out<usize>) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let json = serde_json::to_vec(&fog.known.save()).map_err(Error::data)?;
            bytes.write_array("bytes", capacity, count, json.into_iter())
        })
    })
}

/// Puts back what `sp_fog_save` gave. The level may have been edited and baked again since. The fog's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_load(fog: SpFog, bytes: In<u8>, byte_count: usize) -> SpResult {
    call(|| {
        fog.change(|fog| {
            let save: Save = serde_json::from_slice(&bytes.read_array("bytes", byte_count)?)
                .map_err(|error| Error::data(format!("the save is damaged: {error}")))?;
            fog.known.restore(&save).map_err(Error::data)
        })
    })
}

/// Ends a fog. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_fog_destroy(fog: SpFog) -> SpResult {
    call(|| registry::remove::<Mutex<Fog>>(fog.id))
}
