//! Worlds
//!
//! A world plays a level: its doors and lifts, and the bodies, players, crawlers, gazes and assemblies that you put in
//! it. Set their inputs, call `sp_world_step` once, and then read the events and whatever you draw. The same calls give
//! the same game on the same machine.
//!
//! A world and all that is in it are for one thread at a time, which need not always be the same one. Different worlds
//! may be stepped at once.

use std::sync::Mutex;

use setpiece_level::Masks;

use super::prelude::*;
use crate::world::World;

/// Each body is on some layers, one to a bit. The level is on layer 1, which is the lowest bit.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpWorldDef {
    /// Set by `sp_world_def_init`.
    pub size: usize,
    /// The layers that block players and crawlers.
    pub solid_layers: u32,
    /// Those of them that may be vaulted.
    pub vaultable_layers: u32,
    /// The layers that block sight and hearing.
    pub opaque_layers: u32,
    /// Crawlers find their way by crumbs, and each step spreads those from so many, until all are laid. More has them
    /// find far places sooner, and makes those steps slower. See `sp_world_lay_crumbs`.
    pub crumbs_per_step: u32,
}

plain!(SpWorldDef);

const DEFAULTS: SpWorldDef = SpWorldDef {
    size: 0,
    solid_layers: u32::MAX,
    vaultable_layers: u32::MAX,
    opaque_layers: u32::MAX,
    crumbs_per_step: 8,
};

impl SpWorld {
    pub(super) fn change(self, action: impl FnOnce(&mut World) -> Result) -> Result {
        registry::change(self.id, action)
    }
}

/// Changes the world that something lives in. `name` is what errors call that.
pub(super) fn change_world_of(name: &str, id: u64, action: impl FnOnce(&mut World) -> Result) -> Result {
    let world =
        registry::find::<Mutex<World>>(registry::owner_of(id)).map_err(|_| registry::stale(name, id))?;
    registry::change_found(&world, action)
}

/// Fills a def with its defaults. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_def_init(def: Out<SpWorldDef>, size: usize) -> SpResult {
    call(|| {
        def.check_sized("def", size)?.write(SpWorldDef { size, ..DEFAULTS });
        Ok(())
    })
}

/// Makes a world with a level at its beginning, or an empty one if the level's handle is zero. A null def stands for
/// the defaults.
///
/// You own the world, and end it with `sp_world_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_create(
    context: SpContext,
    level: SpLevel,
    def: In<SpWorldDef>,
    world: Out<SpWorld>,
) -> SpResult {
    call(|| {
        let output = world.check("world")?;
        let frame = context.frame()?;
        let level = if level.id == 0 { None } else { Some(level.get()?) };
        let def = def.read_optional_def("def", DEFAULTS)?;
        if def.crumbs_per_step == 0 {
            return Err(Error::argument("`crumbs_per_step` is 0, and must be at least 1"));
        }
        let masks = Masks {
            solid: def.solid_layers,
            vaultable: def.vaultable_layers,
            opaque: def.opaque_layers,
            meets_characters: true,
        };
        let made = World::new(frame, level, masks, def.crumbs_per_step as usize);
        let id = registry::insert(Mutex::new(made))?;
        output.write(SpWorld { id });
        SpWorld { id }.change(|world| {
            world.id = id;
            Ok(())
        })
    })
}

/// Moves everything in the world on by some seconds, from 0 to 1. Call it at a fixed rate, such as 60 times a second.
///
/// The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_step(world: SpWorld, seconds: f32) -> SpResult {
    call(|| {
        world.change(|world| {
            world.step(seconds_in(seconds)?);
            Ok(())
        })
    })
}

/// Lays all the crumbs that the world's crawlers need, so that no step has to. It may take seconds in a large level,
/// so call it while loading, once the crawlers have been made. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_lay_crumbs(world: SpWorld) -> SpResult {
    call(|| {
        world.change(|world| {
            world.crawlers.lay_all_crumbs(&mut world.mirror, world.masks);
            Ok(())
        })
    })
}

/// Copies out the state of the level's things, the players, the crawlers and the assemblies, as JSON for your game's
/// save. Your own bodies are not in it. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_save(
    world: SpWorld,
    bytes: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| world.change(|world| bytes.write_array("bytes", capacity, count, world.save()?.into_iter())))
}

/// Puts back what `sp_world_save` gave. The world must have as many players, crawlers and assemblies as it had, made
/// in the same order. Its level may have been edited since. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_load(world: SpWorld, bytes: In<u8>, byte_count: usize) -> SpResult {
    call(|| world.change(|world| world.load(&bytes.read_array("bytes", byte_count)?)))
}

/// Ends a world, and all that is in it. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_destroy(world: SpWorld) -> SpResult {
    call(|| registry::remove::<Mutex<World>>(world.id))
}
