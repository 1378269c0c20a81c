//! Assemblies
//!
//! An assembly scatters a model's loose parts beside it. The player picks a part and then a slot, the model turns to face
//! the part, and the part flies there by a way that misses the model. A slot has the index of the part that was modelled
//! in it, and parts that are alike fit each other's slots. The host finds what the pointer is on, and draws the parts.

use glam::{Affine3A, Vec3Swizzles};
use mechanics::{
    assembly::{self, AssemblyConfig, Part, Pick, Scatter, Zone},
    world::{Bounds, Placement},
};
use setpiece_level::{Instance, Shape};

use super::{prelude::*, world::change_world_of};
use crate::world::{
    assembly::{Assembly, Model},
    placed_on,
};

/// Where a model stands, and the feel of a part's flight.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpAssemblyDef {
    /// Set by `sp_assembly_def_init`.
    pub size: usize,
    /// Decides where the parts lie.
    pub seed: u64,
    /// The middle of the turntable, level with the bench that the parts lie on. Its scale is not used.
    pub base: SpTransform,
    /// How quickly a spin dies away, 0.1 to 100 a second.
    pub friction: f32,
    /// Radians that a slot may face away from its part before the model turns to it, 0 to pi.
    pub turn_angle: f32,
    /// Seconds that that turn takes, 0.01 to 10.
    pub turn_time: f32,
    /// Seconds that a flight takes, 0.01 to 10.
    pub flight_time: f32,
    /// Seconds into the flight at which its sound is due.
    pub sound_delay: f32,
}

/// One loose part.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpPart {
    /// Its geometry, in its own frame.
    pub shape: SpShape,
    /// Parts are alike if their shapes are and this is too. Use a hash of the material, or zero.
    pub look: u64,
    /// Where it is in the finished model, measured from the base.
    pub slot: SpTransform,
}

/// A part as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpPartState {
    /// Where to draw it, in the world. Keep the scale that its slot has.
    pub transform: SpTransform,
    /// Where the slot with its index is now, in the world.
    pub slot_transform: SpTransform,
    /// The slot that it is in, or `SP_NONE` while it is loose.
    pub slot: u32,
    /// Whether it is selected, or on its way.
    pub is_selected: Bool,
    /// Whether the scatter found no room for it, so that it lies across another.
    pub is_crowded: Bool,
}

plain!(SpAssemblyDef, SpPart);

impl SpAssemblyDef {
    fn fields<'a>(&'a mut self, config: &'a mut AssemblyConfig) -> Vec<Field<'a>> {
        vec![
            Field::plain("friction", &mut self.friction, &mut config.friction),
            Field::plain("turn_angle", &mut self.turn_angle, &mut config.turn_angle),
            Field::plain("turn_time", &mut self.turn_time, &mut config.turn_time),
            Field::plain("flight_time", &mut self.flight_time, &mut config.flight_time),
            Field::plain("sound_delay", &mut self.sound_delay, &mut config.sound_delay),
        ]
    }

    fn defaults() -> Self {
        let AssemblyConfig { friction, turn_angle, turn_time, flight_time, sound_delay, .. } =
            Default::default();
        Self {
            size: 0,
            seed: 0,
            base: SpTransform::IDENTITY,
            friction,
            turn_angle,
            turn_time,
            flight_time,
            sound_delay,
        }
    }

    fn config(mut self, frame: &Frame) -> Result<AssemblyConfig> {
        let mut config = AssemblyConfig::default();
        frame.fields_in(self.fields(&mut config));
        match config.check() {
            Ok(()) => Ok(config),
            Err(error) => Err(frame.explain(&error, &self.fields(&mut config))),
        }
    }
}

impl SpAssembly {
    fn change(self, action: impl FnOnce(&Frame, &mut Assembly) -> Result) -> Result {
        change_world_of("assembly", self.id, |world| action(&world.frame, world.assemblies.find(self.id)?))
    }
}

/// How far from its axis a model reaches as it turns.
fn swept_radius(corners: impl Iterator<Item = Vec3>) -> f32 {
    corners.map(|corner| corner.xz().length()).fold(0.0, f32::max)
}

fn assemble(frame: &Frame, def: SpAssemblyDef, body: Option<Shape>, given: &[SpPart]) -> Result<Assembly> {
    let mut parts = Vec::new();
    let mut instances = Vec::new();
    let mut radius =
        body.as_ref().map_or(0.0, |body| swept_radius(body.local_bounds().corners().into_iter()));
    for part in given {
        let shape = part.shape.get()?;
        let placement = frame.placement_in(part.slot)?;
        let scale = frame.scale_in(part.slot)?;
        let scaled =
            shape.triangles().map(|triangle| triangle.transformed(Affine3A::from_scale(scale)).corners);
        let triangles: Vec<[Vec3; 3]> = scaled.collect();
        let corners = Bounds::around(triangles.as_flattened().iter().copied()).corners();
        radius =
            radius.max(swept_radius(corners.into_iter().map(|corner| placement.transform_point(corner))));
        parts.push(Part::new(placement, &triangles, part.look));
        instances.push(Instance { placement, scale, ..Instance::new(shape) });
    }
    let scatter = Scatter::new(&parts, &Zone::beside(&parts, radius), def.seed);
    Ok(Assembly {
        config: def.config(frame)?,
        state: assembly::Assembly::new(&scatter.places),
        parts,
        slots: instances.iter().map(|instance| instance.placement).collect(),
        crowded: scatter.crowded,
        base: frame.placement_in(def.base)?,
        spin: 0.0,
        model: Model::new(body, instances),
    })
}

/// Fills a def with its defaults. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_def_init(def: Out<SpAssemblyDef>, size: usize) -> SpResult {
    call(|| {
        def.check_sized("def", size)?.write(SpAssemblyDef { size, ..SpAssemblyDef::defaults() });
        Ok(())
    })
}

/// Adds an assembly to a world, with its parts scattered to each side of it. `body` is what is not loose, in the base's
/// frame, and may be zero.
///
/// The world owns it, and `sp_assembly_destroy` ends it sooner. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_create(
    world: SpWorld,
    def: In<SpAssemblyDef>,
    body: SpShape,
    parts: In<SpPart>,
    item_size: usize,
    part_count: usize,
    assembly: Out<SpAssembly>,
) -> SpResult {
    call(|| {
        world.change(|world| {
            let output = assembly.check("assembly")?;
            let def = def.read_def("def", SpAssemblyDef::defaults())?;
            let blank = SpPart { shape: SpShape::default(), look: 0, slot: SpTransform::IDENTITY };
            let parts = parts.read_sized_array("parts", item_size, part_count, blank)?;
            if parts.is_empty() {
                return Err(Error::argument("`part_count` is 0, and must be at least 1"));
            }
            let made = assemble(&world.frame, def, body.get_optional()?, &parts)?;
            let number = world.next_number()?;
            world.assemblies.insert(number, made);
            output.write(SpAssembly { id: world.naming().id_of(number) });
            Ok(())
        })
    })
}

/// Selects a loose part in the next step, as a click on it would, or lets go of it if it is selected. It does nothing
/// while another is on its way. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_pick_part(assembly: SpAssembly, part: u32) -> SpResult {
    call(|| {
        assembly.change(|_, assembly| {
            assembly.state.pick(Pick::Part(index_in("part", part, assembly.parts.len())?));
            Ok(())
        })
    })
}

/// Sends the selected part to an empty slot in the next step, if it fits there. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_pick_slot(assembly: SpAssembly, slot: u32) -> SpResult {
    call(|| {
        assembly.change(|_, assembly| {
            assembly.state.pick(Pick::Slot(index_in("slot", slot, assembly.parts.len())?));
            Ok(())
        })
    })
}

/// Turns the model about the up axis at so many radians a second, until this is set to zero. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_set_spin(assembly: SpAssembly, spin: f32) -> SpResult {
    call(|| {
        assembly.change(|frame, assembly| {
            assembly.spin = number_in("spin", spin, -100.0, 100.0)? * frame.turn_sign();
            Ok(())
        })
    })
}

/// Gives where to draw what is not loose: the base, as it is turned now. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_get_transform(assembly: SpAssembly, transform: Out<SpTransform>) -> SpResult {
    call(|| {
        assembly.change(|frame, assembly| {
            transform
                .check("transform")?
                .write(frame.placement_out(placed_on(assembly.base, assembly.turntable())));
            Ok(())
        })
    })
}

/// Copies out the state of every part. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_get_parts(
    assembly: SpAssembly,
    states: Out<SpPartState>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        assembly.change(|frame, assembly| {
            let in_world = |local: Placement| frame.placement_out(placed_on(assembly.base, local));
            let all = assembly.slots.iter().enumerate().map(|(part, &slot)| SpPartState {
                transform: in_world(assembly.placement_of(part)),
                slot_transform: in_world(placed_on(assembly.turntable(), slot)),
                slot: assembly.state.slot_of(part).map_or(SP_NONE, |slot| slot as u32),
                is_selected: (assembly.state.selected() == Some(part)).into(),
                is_crowded: assembly.crowded.contains(&part).into(),
            });
            states.write_sized_array("states", item_size, capacity, count, all)
        })
    })
}

/// Takes an assembly out of its world. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_assembly_destroy(assembly: SpAssembly) -> SpResult {
    call(|| change_world_of("assembly", assembly.id, |world| world.assemblies.destroy(assembly.id).map(drop)))
}
