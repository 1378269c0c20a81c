//! A level being played. It owns the state of each mechanic, and steps them in the order that an engine's schedule does:
//!
//! 1. The level's logic sees where the players are, and decides where its doors and lifts go.
//! 2. Those, and the host's bodies, move in the collision world.
//! 3. Players move, then crawlers, and then gazes and assemblies take their turn.
//!
//! All that lives in a world has a number, which is the lower half of its handle and also its [`SurfaceId`]. The level's
//! fixed geometry is 0, its things come next, and the rest are numbered as they are made.

pub mod assembly;
pub mod crawlers;
pub mod gaze;
mod members;
pub mod players;
mod save;
pub mod things;
mod trail;

use std::sync::Arc;

use glam::Affine3A;
use mechanics::{
    gaze::View,
    world::{Placement, SurfaceId},
};
use setpiece_level::{Body, BodyPart, Collision, Masks, Mirror, Motion, Shape};

pub use self::members::Members;
use self::{assembly::Assembly, crawlers::Crawlers, gaze::Gaze, players::Players, things::Things};
use crate::{
    api::{
        basics::{SP_NONE, SpResult},
        events::SpEvent,
        handles::{SpBody, SpPlayer},
        level::LoadedLevel,
    },
    boundary::{
        Error, Result,
        frame::Frame,
        registry::{self, Object},
    },
};

const FIXED_GEOMETRY: SurfaceId = SurfaceId(0);
/// The layer that the level's geometry and things are on.
const LEVEL_LAYER: u32 = 1;

/// One of the host's bodies. The mirror has the rest of it.
#[derive(Default)]
pub struct HostBody {
    /// Where it is to be after the next step.
    pub target: Option<Affine3A>,
}

pub struct World {
    /// The world's own handle.
    pub id: u64,
    pub frame: Frame,
    pub level: Option<Arc<LoadedLevel>>,
    pub mirror: Mirror,
    pub masks: Masks,
    pub things: Things,
    pub bodies: Members<HostBody>,
    /// The bodies that have a target, so that a step does not visit the rest.
    pub moving_bodies: Vec<u32>,
    pub players: Players,
    pub crawlers: Crawlers,
    pub gazes: Members<Gaze>,
    pub camera: Option<View>,
    pub assemblies: Members<Assembly>,
    /// What happened in the last step.
    pub events: Vec<SpEvent>,
    last_number: u32,
}

impl Object for World {
    const NAME: &str = "world";
}

/// What a mechanic's step needs to tell of what happened in the host's terms.
#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub frame: &'a Frame,
    world: u64,
    thing_count: usize,
    bodies: &'a Members<HostBody>,
}

impl Naming<'_> {
    pub fn id_of(&self, number: u32) -> u64 {
        registry::member_of(self.world, number)
    }

    pub fn player(&self, number: u32) -> SpPlayer {
        SpPlayer { id: self.id_of(number) }
    }

    /// The index of the thing that a surface is, or `SP_NONE`.
    pub fn thing(&self, surface: SurfaceId) -> u32 {
        let thing = Collision::thing_of(surface).filter(|&thing| thing < self.thing_count);
        thing.map_or(SP_NONE, |thing| thing as u32)
    }

    /// The host's body that a surface is, or a handle of zero.
    pub fn body(&self, surface: SurfaceId) -> SpBody {
        match u32::try_from(surface.0) {
            Ok(number) if self.bodies.contains_key(&number) => SpBody { id: self.id_of(number) },
            _ => SpBody::default(),
        }
    }
}

pub fn surface_of(number: u32) -> SurfaceId {
    SurfaceId(number.into())
}

/// Where a placement in a base's own frame is in the world.
pub fn placed_on(base: Placement, local: Placement) -> Placement {
    Placement { position: base.transform_point(local.position), rotation: base.rotation * local.rotation }
}

/// A body of one shape.
pub fn body_of(shape: Shape, transform: Affine3A, layers: u32, motion: Motion) -> Body {
    Body { parts: vec![BodyPart { shape, transform: Affine3A::IDENTITY }], transform, layers, motion }
}

impl World {
    pub fn new(frame: Frame, level: Option<Arc<LoadedLevel>>, masks: Masks, crumbs_per_step: usize) -> Self {
        let mut mirror = Mirror::default();
        let mut things = Things::default();
        if let Some(loaded) = &level {
            let shape = Shape::mesh(loaded.level.triangles.iter().copied());
            mirror.set(FIXED_GEOMETRY, body_of(shape, Affine3A::IDENTITY, LEVEL_LAYER, Motion::Static));
            things = Things::new(&loaded.level, &mut mirror);
        }
        Self {
            id: 0,
            frame,
            level,
            mirror,
            masks,
            last_number: things.count() as u32,
            things,
            bodies: Members::named("body"),
            moving_bodies: Vec::new(),
            players: Players::default(),
            crawlers: Crawlers::new(crumbs_per_step),
            gazes: Members::named("gaze"),
            camera: None,
            assemblies: Members::named("assembly"),
            events: Vec::new(),
        }
    }

    /// A number that nothing in this world has had.
    pub fn next_number(&mut self) -> Result<u32> {
        let exhausted = || Error::new(SpResult::Internal, "the world has used every handle");
        self.last_number = self.last_number.checked_add(1).ok_or_else(exhausted)?;
        Ok(self.last_number)
    }

    pub fn naming(&self) -> Naming<'_> {
        Naming { frame: &self.frame, world: self.id, thing_count: self.things.count(), bodies: &self.bodies }
    }

    pub fn step(&mut self, seconds: f32) {
        self.events.clear();
        if seconds == 0.0 {
            return;
        }
        self.players.visit(&mut self.things, seconds, &self.mirror.view(self.masks, &[]));

        self.mirror.begin_step(seconds);
        self.things.move_solids(&mut self.mirror);
        self.move_bodies();

        let naming = Naming {
            frame: &self.frame,
            world: self.id,
            thing_count: self.things.count(),
            bodies: &self.bodies,
        };
        self.things.report(&self.players.all, naming, &mut self.events);
        self.players.step(seconds, &self.mirror.view(self.masks, &[]), naming, &mut self.events);
        self.crawlers.lay_crumbs(&mut self.mirror, self.masks);

        let view = self.mirror.view(self.masks, &[]);
        self.crawlers.step(&self.players.all, seconds, &view, naming, &mut self.events);
        if let Some(camera) = &self.camera {
            for (&number, gaze) in self.gazes.iter_mut() {
                self.events.extend(gaze.step(naming.id_of(number), camera, seconds, &view));
            }
        }
        for (&number, assembly) in self.assemblies.iter_mut() {
            assembly.step(naming.id_of(number), seconds, &mut self.events);
        }
    }

    fn move_bodies(&mut self) {
        for number in self.moving_bodies.drain(..) {
            if let Some(body) = self.bodies.get_mut(&number)
                && let Some(target) = body.target.take()
            {
                self.mirror.move_to(surface_of(number), target);
            }
        }
    }
}
