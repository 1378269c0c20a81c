//! Gaze
//!
//! A gaze notices when the world's camera looks at something, and when it has done so for long enough to show intent.
//! Nothing is noticed until the camera has been set.

use glam::{Mat3, Quat, Vec2};
use mechanics::{
    gaze::{self, GazeConfig, Target, View},
    world::SurfaceId,
};
use setpiece_level::Collision;

use super::{prelude::*, world::change_world_of};
use crate::world::{World, gaze::Gaze, surface_of};

/// The player's camera.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpCamera {
    pub position: SpVec3,
    pub forward: SpVec3,
    /// Towards the top of the screen.
    pub up: SpVec3,
    /// Radians from the bottom of the screen to the top.
    pub field_of_view: f32,
    /// The screen's width over its height.
    pub aspect: f32,
}

/// Something to look at, and what counts as looking at it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpGazeDef {
    /// Set by `sp_gaze_def_init`.
    pub size: usize,
    /// The target's own body, which does not hide it, or zero.
    pub body: SpBody,
    /// The level's thing that it is, which does not hide it either, or `SP_NONE`.
    pub thing: u32,
    pub transform: SpTransform,
    /// The sides of the box around the target. The target is the egg that fills that box.
    pub extent: SpVec3,
    /// How far from the middle of the screen some of it must be: 0 is the middle, and 1 the left and right edges.
    pub half_width: f32,
    /// The same, where 1 is the top and bottom edges.
    pub half_height: f32,
    /// How near it must be.
    pub range: f32,
    /// Seconds of looking that show intent, 0 to 600.
    pub dwell: f32,
}

plain!(SpCamera, SpGazeDef);

impl SpGazeDef {
    fn fields<'a>(&'a mut self, config: &'a mut GazeConfig) -> Vec<Field<'a>> {
        vec![
            Field::length("range", &mut self.range, &mut config.range),
            Field::plain("dwell", &mut self.dwell, &mut config.dwell),
        ]
    }

    fn defaults(frame: &Frame) -> Self {
        let mut config = GazeConfig::default();
        let [_, corner] = config.bounds;
        let side = frame.length_out(0.5);
        let mut def = Self {
            size: 0,
            body: SpBody::default(),
            thing: SP_NONE,
            transform: SpTransform::IDENTITY,
            extent: SpVec3 { x: side, y: side, z: side },
            half_width: corner.x,
            half_height: corner.y,
            range: 0.0,
            dwell: 0.0,
        };
        frame.fields_out(def.fields(&mut config));
        def
    }

    fn config(mut self, frame: &Frame) -> Result<GazeConfig> {
        let half_width = number_in("half_width", self.half_width, 0.0, 1.0)?;
        let corner = Vec2::new(half_width, number_in("half_height", self.half_height, 0.0, 1.0)?);
        let mut config = GazeConfig { bounds: [-corner, corner], ..GazeConfig::default() };
        frame.fields_in(self.fields(&mut config));
        match config.check() {
            Ok(()) => Ok(config),
            Err(error) => Err(frame.explain(&error, &self.fields(&mut config))),
        }
    }

    /// The surface that does not hide the target.
    fn surface(&self, world: &mut World) -> Result<SurfaceId> {
        if self.body.id != 0 {
            if registry::owner_of(self.body.id) != world.id {
                return Err(Error::new(SpResult::BadHandle, "`body` is not in this world"));
            }
            world.bodies.find(self.body.id)?;
            return Ok(surface_of(registry::number_of(self.body.id)));
        }
        if self.thing != SP_NONE {
            return Ok(Collision::surface_of(index_in("thing", self.thing, world.things.count())?));
        }
        Ok(SurfaceId::SCENERY)
    }
}

impl SpGaze {
    fn change(self, action: impl FnOnce(&Frame, &mut Gaze) -> Result) -> Result {
        change_world_of("gaze", self.id, |world| action(&world.frame, world.gazes.find(self.id)?))
    }
}

/// Says where the camera is. Call it before each step. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_set_camera(world: SpWorld, camera: In<SpCamera>, size: usize) -> SpResult {
    call(|| {
        world.change(|world| {
            let frame = &world.frame;
            let camera = camera.read_sized("camera", size, SpCamera::default())?;
            let forward = frame.unit_direction_in("forward", camera.forward)?;
            let right = forward.cross(frame.unit_direction_in("up", camera.up)?).try_normalize();
            let right = right.ok_or_else(|| Error::argument("`up` is in line with `forward`"))?;
            world.camera = Some(View {
                eye: frame.vector_in("position", camera.position)?,
                rotation: Quat::from_mat3(&Mat3::from_cols(right, right.cross(forward), -forward))
                    .normalize(),
                fov: number_in("field_of_view", camera.field_of_view, 0.001, 3.1)?,
                aspect: number_in("aspect", camera.aspect, 0.01, 100.0)?,
            });
            Ok(())
        })
    })
}

/// Fills a def with its defaults: a ball half a metre wide, at the origin. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_gaze_def_init(context: SpContext, def: Out<SpGazeDef>, size: usize) -> SpResult {
    call(|| {
        let defaults = SpGazeDef::defaults(&context.frame()?);
        def.check_sized("def", size)?.write(SpGazeDef { size, ..defaults });
        Ok(())
    })
}

/// Adds a gaze to a world.
///
/// The world owns it, and `sp_gaze_destroy` ends it sooner. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_gaze_create(world: SpWorld, def: In<SpGazeDef>, gaze: Out<SpGaze>) -> SpResult {
    call(|| {
        world.change(|world| {
            let output = gaze.check("gaze")?;
            let frame = world.frame;
            let def = def.read_def("def", SpGazeDef::defaults(&frame))?;
            let half_size = frame.size_in("extent", def.extent)? / 2.0;
            let made = Gaze {
                config: def.config(&frame)?,
                state: gaze::Gaze::default(),
                half_size,
                target: Target::new(def.surface(world)?, frame.transform_in(def.transform)?, half_size),
                is_enabled: true,
            };
            let number = world.next_number()?;
            world.gazes.insert(number, made);
            output.write(SpGaze { id: world.naming().id_of(number) });
            Ok(())
        })
    })
}

/// Moves a gaze's target. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_gaze_place(gaze: SpGaze, transform: In<SpTransform>) -> SpResult {
    call(|| {
        gaze.change(|frame, gaze| {
            let transform = frame.transform_in(transform.read("transform")?)?;
            gaze.target = Target::new(gaze.target.id, transform, gaze.half_size);
            Ok(())
        })
    })
}

/// Turns a gaze off, which ends any look at it, or on again. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_gaze_set_enabled(gaze: SpGaze, is_enabled: Bool) -> SpResult {
    call(|| {
        gaze.change(|_, gaze| {
            gaze.is_enabled = is_enabled != 0;
            Ok(())
        })
    })
}

/// Gives how much of the dwell has gone, from 0 to 1, to draw a ring by. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_gaze_get_progress(gaze: SpGaze, progress: Out<f32>) -> SpResult {
    call(|| {
        gaze.change(|_, gaze| {
            progress.check("progress")?.write(gaze.state.progress());
            Ok(())
        })
    })
}

/// Takes a gaze out of its world. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_gaze_destroy(gaze: SpGaze) -> SpResult {
    call(|| change_world_of("gaze", gaze.id, |world| world.gazes.destroy(gaze.id).map(drop)))
}
