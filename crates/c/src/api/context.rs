//! The context
//!
//! A context says which way is up, the handedness, and the unit of length. All that is made from it takes and gives
//! points, directions, rotations, lengths and speeds in those terms. Angles are in radians, and times in seconds.
//!
//! A level's file is placed as that sort of engine's own glTF importer places it. The file's point (x, y, z) is at
//! (-x, y, z) when left-handed with Y up, at (x, -z, y) when right-handed with Z up, and at (x, z, y) when left-handed
//! with Z up. In each, the front of the triangle (a, b, c) is where the cross product of b - a and c - a points.

use super::prelude::*;

/// The default is glTF's and Godot's: right-handed metres, with Y up.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpContextDef {
    /// Set by `sp_context_def_init`.
    pub size: usize,
    /// 1 for metres, and 100 for Unreal's centimetres. From 0.001 to 10,000.
    pub units_per_metre: f32,
    /// Whether Z is up, as in Unreal and Blender. If not, Y is.
    pub is_z_up: Bool,
    /// Set this for Unity and for Unreal.
    pub is_left_handed: Bool,
}

plain!(SpContextDef);

const DEFAULTS: SpContextDef = SpContextDef { size: 0, units_per_metre: 1.0, is_z_up: 0, is_left_handed: 0 };

impl SpContext {
    pub(crate) fn frame(self) -> Result<Frame> {
        Ok(*registry::find::<Frame>(self.id)?)
    }
}

/// Fills a def with its defaults. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_context_def_init(def: Out<SpContextDef>, size: usize) -> SpResult {
    call(|| {
        def.check_sized("def", size)?.write(SpContextDef { size, ..DEFAULTS });
        Ok(())
    })
}

/// Makes a context. A null def stands for the defaults.
///
/// You own it, and end it with `sp_context_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_context_create(def: In<SpContextDef>, context: Out<SpContext>) -> SpResult {
    call(|| {
        let output = context.check("context")?;
        let def = def.read_optional_def("def", DEFAULTS)?;
        let units_per_metre = number_in("units_per_metre", def.units_per_metre, 0.001, 10_000.0)?;
        let frame = Frame::new(def.is_z_up != 0, def.is_left_handed != 0, units_per_metre);
        output.write(SpContext { id: registry::insert(frame)? });
        Ok(())
    })
}

/// Ends a context. What was made from it goes on working, and is destroyed by its own call. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_context_destroy(context: SpContext) -> SpResult {
    call(|| registry::remove::<Frame>(context.id))
}
