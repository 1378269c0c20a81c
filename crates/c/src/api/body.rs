//! Bodies and casts
//!
//! A body is one of the host's colliders, copied into a world so that players and crawlers meet it. Setpiece never moves
//! one: the host does, and says so.

use glam::Affine3A;
use mechanics::world::{Hit, Purpose, World as _};
use setpiece_level::{Body, Motion};

use super::{prelude::*, world::change_world_of};
use crate::world::{HostBody, World, body_of, surface_of};

/// What a query is for, which decides the layers that it meets.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub enum SpPurpose {
    /// What blocks a body.
    Moving,
    /// What may be vaulted.
    Vaulting,
    /// What blocks sight.
    Seeing,
}

impl Enumerated for SpPurpose {
    const ALL: &[Self] = &[Self::Moving, Self::Vaulting, Self::Seeing];
}

/// Where a body is, and what meets it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpBodyDef {
    /// Set by `sp_body_def_init`.
    pub size: usize,
    pub transform: SpTransform,
    /// The layers that it is on, one to a bit.
    pub layers: u32,
    /// Set this for a door, a platform or a crate. Crawlers lay their crumbs only on the rest.
    pub is_movable: Bool,
}

plain!(SpBodyDef);

const DEFAULTS: SpBodyDef = SpBodyDef { size: 0, transform: SpTransform::IDENTITY, layers: 1, is_movable: 0 };

/// Where a query met a surface.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpHit {
    /// The body that was met. It is zero when the level was.
    pub body: SpBody,
    /// The level's thing that was met, or `SP_NONE`.
    pub thing: u32,
    /// How far the shape travelled. From `sp_world_nearest` it is the gap, which is negative in an overlap.
    pub distance: f32,
    /// The point on the surface.
    pub point: SpVec3,
    /// From there towards the shape.
    pub normal: SpVec3,
    /// How that point is moving.
    pub velocity: SpVec3,
    /// Whether anything was met. If not, the other fields mean nothing.
    pub is_hit: Bool,
}

fn purpose_in(purpose: Choice<SpPurpose>) -> Result<Purpose> {
    Ok(match purpose.get("purpose")? {
        SpPurpose::Moving => Purpose::Moving,
        SpPurpose::Vaulting => Purpose::Vaulting,
        SpPurpose::Seeing => Purpose::Seeing,
    })
}

fn hit_out(world: &World, hit: Option<Hit>) -> SpHit {
    let Some(hit) = hit else { return SpHit { thing: SP_NONE, ..SpHit::default() } };
    SpHit {
        body: world.naming().body(hit.surface),
        thing: world.naming().thing(hit.surface),
        distance: world.frame.length_out(hit.distance),
        point: world.frame.vector_out(hit.point),
        normal: world.frame.direction_out(hit.normal),
        velocity: world.frame.vector_out(hit.velocity),
        is_hit: 1,
    }
}

impl SpBody {
    /// Puts the body back into the collision world with a change, at rest.
    fn replace(self, change: impl FnOnce(&Frame, &mut Body, &mut HostBody) -> Result) -> Result {
        change_world_of("body", self.id, |world| {
            let host_body = world.bodies.find(self.id)?;
            let surface = surface_of(registry::number_of(self.id));
            let mut body =
                world.mirror.body(surface).cloned().ok_or_else(|| registry::stale("body", self.id))?;
            change(&world.frame, &mut body, host_body)?;
            world.mirror.remove(surface);
            world.mirror.set(surface, body);
            Ok(())
        })
    }
}

/// Fills a def with its defaults: a fixed body at the origin, on layer 1. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_body_def_init(def: Out<SpBodyDef>, size: usize) -> SpResult {
    call(|| {
        def.check_sized("def", size)?.write(SpBodyDef { size, ..DEFAULTS });
        Ok(())
    })
}

/// Adds a body to a world.
///
/// The world owns it, and `sp_body_destroy` ends it sooner. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_body_create(
    world: SpWorld,
    shape: SpShape,
    def: In<SpBodyDef>,
    body: Out<SpBody>,
) -> SpResult {
    call(|| {
        world.change(|world| {
            let output = body.check("body")?;
            let def = def.read_def("def", DEFAULTS)?;
            let motion = if def.is_movable != 0 { Motion::Kinematic } else { Motion::Static };
            let made = body_of(shape.get()?, world.frame.transform_in(def.transform)?, def.layers, motion);
            let number = world.next_number()?;
            world.mirror.set(surface_of(number), made);
            world.bodies.insert(number, HostBody::default());
            output.write(SpBody { id: world.naming().id_of(number) });
            Ok(())
        })
    })
}

/// Has a body move to a transform during the next step. It carries whoever stands on it, and pushes whoever is in its
/// way. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_body_move(body: SpBody, transform: In<SpTransform>) -> SpResult {
    call(|| {
        change_world_of("body", body.id, |world| {
            let target: Affine3A = world.frame.transform_in(transform.read("transform")?)?;
            if world.bodies.find(body.id)?.target.replace(target).is_none() {
                world.moving_bodies.push(registry::number_of(body.id));
            }
            Ok(())
        })
    })
}

/// Puts a body somewhere else at once, at rest. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_body_place(body: SpBody, transform: In<SpTransform>) -> SpResult {
    call(|| {
        body.replace(|frame, body, host_body| {
            body.transform = frame.transform_in(transform.read("transform")?)?;
            host_body.target = None;
            Ok(())
        })
    })
}

/// Changes the layers that a body is on. With none, nothing meets it. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_body_set_layers(body: SpBody, layers: u32) -> SpResult {
    call(|| {
        body.replace(|_, body, _| {
            body.layers = layers;
            Ok(())
        })
    })
}

/// Takes a body out of its world. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_body_destroy(body: SpBody) -> SpResult {
    call(|| {
        change_world_of("body", body.id, |world| {
            world.bodies.destroy(body.id)?;
            world.mirror.remove(surface_of(registry::number_of(body.id)));
            Ok(())
        })
    })
}

/// Finds the first surface that a shape meets as it moves up to `reach` along a direction. A shape with no size casts
/// a ray. Players and crawlers are not met. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_cast(
    world: SpWorld,
    shape: In<SpCapsule>,
    direction: SpVec3,
    reach: f32,
    purpose: Choice<SpPurpose>,
    hit: Out<SpHit>,
    size: usize,
) -> SpResult {
    call(|| {
        world.change(|world| {
            let frame = &world.frame;
            let shape = frame.capsule_in(shape.read("shape")?)?;
            let direction = frame.unit_direction_in("direction", direction)?;
            let reach = frame.length_in("reach", reach)?;
            let found = world.mirror.view(world.masks, &[]).cast(
                shape,
                direction,
                reach,
                purpose_in(purpose)?.into(),
            );
            hit.check_sized("hit", size)?.write(hit_out(world, found));
            Ok(())
        })
    })
}

/// Finds the nearest surface within `reach` of a shape, or the one that is deepest in it. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_nearest(
    world: SpWorld,
    shape: In<SpCapsule>,
    reach: f32,
    purpose: Choice<SpPurpose>,
    hit: Out<SpHit>,
    size: usize,
) -> SpResult {
    call(|| {
        world.change(|world| {
            let shape = world.frame.capsule_in(shape.read("shape")?)?;
            let reach = world.frame.length_in("reach", reach)?;
            let found =
                world.mirror.view(world.masks, &[]).nearest(shape, reach, purpose_in(purpose)?.into());
            hit.check_sized("hit", size)?.write(hit_out(world, found));
            Ok(())
        })
    })
}
