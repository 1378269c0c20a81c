//! A level being walked. It knows nothing of the engine, so a whole walk runs in a test in a moment.

mod body;
mod machines;
pub mod pilot;
mod solids;
#[cfg(test)]
mod tests;

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use bevy::math::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use parry3d::{
    bounding_volume::Aabb,
    query::{Ray, RayCast},
    shape::TriMesh,
};
use setpiece_level::{Bounds, Kind, Level, Thing, Trip};

pub use self::solids::is_mover;
use self::{
    body::{Body, Effort},
    machines::{Live, placed},
    solids::Solids,
};

/// The longest step of the simulation, in seconds.
const TICK: f32 = 1.0 / 120.0;
/// Radians for one pixel of the mouse.
pub const LOOK: f32 = 0.0025;
/// The eyes' share of the player's height.
const EYES: f32 = 0.85;
/// Metres that a shot carries.
const RANGE: f32 = 80.0;

/// One frame of the player's input.
#[derive(Debug, Clone, Copy, Default)]
pub struct Input {
    /// Right and forward.
    pub walk: Vec2,
    /// Pixels right and down.
    pub look: Vec2,
    pub jump: bool,
    pub dive: bool,
    pub shoot: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// A thing was taken, opened, pressed, entered or removed.
    SetOff(usize),
    /// A door was tried without its key.
    Locked(usize),
    Teleported,
    /// The player fell out of the level or into lava, and is back on the last safe floor.
    Rescued,
}

pub struct Sim {
    pub level: Arc<Level>,
    pub body: Body,
    pub yaw: f32,
    pub pitch: f32,
    pub live: Vec<Live>,
    pub keys: Vec<String>,
    /// What happened in the last step.
    pub events: Vec<Event>,
    solids: Solids,
    /// The fixed triangles that stop a shot.
    visible: Option<TriMesh>,
    /// Each thing's box, as the file has it.
    sizes: Vec<Bounds>,
    /// The teleporter that each monster waits in.
    waits_in: Vec<Option<usize>>,
    /// Things that are about to fire, each with its seconds to go.
    pending: Vec<(f32, usize)>,
    /// The last safe floor, and the one before it, which is well back from any edge.
    safe: [Vec3; 2],
    lowest: f32,
}

impl Sim {
    pub fn new(level: Arc<Level>, start: Vec3) -> Self {
        let things = &level.things;
        let holds = |monster: &Thing, thing: &Thing| {
            thing.kind == Kind::Teleporter && thing.volume.touches(&monster.volume.bounds())
        };
        Self {
            body: Body::at(start + Vec3::Y * 0.05),
            yaw: things.iter().find(|thing| thing.kind == Kind::Start).map_or(0.0, |start| start.facing),
            pitch: 0.0,
            live: things.iter().map(Live::new).collect(),
            keys: Vec::new(),
            events: Vec::new(),
            solids: Solids::new(&level),
            visible: solids::mesh(level.triangles.iter().filter(|triangle| triangle.colour.is_some())),
            sizes: things.iter().map(Thing::bounds).collect(),
            waits_in: things
                .iter()
                .map(|own| things.iter().position(|thing| own.kind == Kind::Monster && holds(own, thing)))
                .collect(),
            pending: Vec::new(),
            safe: [start; 2],
            lowest: Bounds::around(level.triangles.iter().flat_map(|triangle| triangle.corners)).min.y - 20.0,
            level,
        }
    }

    pub fn eye(&self) -> Vec3 {
        self.body.feet + Vec3::Y * self.level.walker.height * EYES
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    fn bounds(&self) -> Bounds {
        Bounds::body(self.body.feet, self.level.walker.radius, self.level.walker.height)
    }

    /// How far a thing is from where the file has it.
    pub fn offset(&self, index: usize) -> Vec3 {
        let let_in = self.waits_in[index]
            .filter(|&teleporter| self.live[teleporter].works(&self.level.things[teleporter]));
        let arrival = let_in.and_then(|teleporter| self.destination(teleporter));
        arrival.map_or(self.live[index].offset, |there| there.position - self.level.things[index].position)
    }

    fn destination(&self, teleporter: usize) -> Option<&Thing> {
        let targets = &self.level.things[teleporter].targets;
        self.level.things.iter().find(|thing| {
            thing.kind == Kind::Destination && targets.iter().any(|name| thing.listens.as_ref() == Some(name))
        })
    }

    /// The liquid at a height over the feet.
    pub fn liquid_at(&self, height: f32) -> Option<Kind> {
        let point = self.body.feet + Vec3::Y * height;
        let liquids = self
            .level
            .things
            .iter()
            .filter(|thing| matches!(thing.kind, Kind::Water | Kind::Slime | Kind::Lava));
        liquids
            .filter(|thing| thing.volume.contains(point))
            .map(|thing| thing.kind)
            .max_by_key(|&kind| kind == Kind::Lava)
    }

    pub fn step(&mut self, input: &Input, seconds: f32) {
        if seconds == 0.0 {
            return;
        }
        self.events.clear();
        self.yaw -= input.look.x * LOOK;
        self.pitch = (self.pitch - input.look.y * LOOK).clamp(-FRAC_PI_2, FRAC_PI_2);
        if input.shoot
            && let Some(target) = self.aimed_at()
        {
            self.set_off(target);
        }
        let (walker, ticks) = (self.level.walker, (seconds / TICK - 0.01).ceil().max(1.0));
        let along =
            Vec2::from_angle(-self.yaw).rotate(input.walk.clamp_length_max(1.0) * Vec2::new(1.0, -1.0));
        for _ in 0..ticks as u32 {
            let [swims, is_deep] =
                [0.0, 0.3].map(|more| self.liquid_at(walker.height / 2.0 + more).is_some());
            self.run_machines(seconds / ticks);
            self.body.step(
                &self.solids,
                &walker,
                &Effort { along, up: input.jump, down: input.dive, swims, is_deep },
                seconds / ticks,
            );
            self.touch();
            self.send_signals(seconds / ticks);
        }
        let burns = self.liquid_at(0.05) == Some(Kind::Lava);
        if burns || self.body.feet.y < self.lowest {
            (self.body, self.safe[0]) = (Body::at(self.safe[1]), self.safe[1]);
            self.events.push(Event::Rescued);
        } else if self.body.is_grounded
            && self.body.rides.is_none()
            && self.body.feet.distance(self.safe[0]) > 1.5
        {
            self.safe = [self.body.feet, self.safe[0]];
        }
    }

    /// What a shot would set off.
    pub fn aimed_at(&self) -> Option<usize> {
        let ray = Ray::new(self.eye(), self.rotation() * Vec3::NEG_Z);
        let wall =
            self.visible.as_ref().and_then(|mesh| mesh.cast_local_ray(&ray, RANGE, false)).unwrap_or(RANGE);
        let movers = self.solids.cast(ray.origin, ray.dir, wall).filter(|hit| hit.thing.is_some());
        let reach = movers.map(|hit| hit.distance).fold(wall, f32::min) + 0.05;
        let distance = |(index, thing): (usize, &Thing)| {
            let is_target =
                !self.live[index].is_gone && (thing.trip == Trip::Shot || thing.kind == Kind::Monster);
            let Bounds { min, max } = is_target.then(|| placed(self.sizes[index], self.offset(index)))?;
            Some((Aabb::new(min, max).cast_local_ray(&ray, reach, true)?, index))
        };
        self.level
            .things
            .iter()
            .enumerate()
            .filter_map(distance)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, index)| index)
    }

    fn touch(&mut self) {
        let (level, body) = (self.level.clone(), self.bounds());
        for (index, thing) in level.things.iter().enumerate() {
            let moved = if thing.kind == Kind::Monster { self.offset(index) } else { Vec3::ZERO };
            if thing.trip != Trip::Touch
                || self.live[index].is_gone
                || !thing.volume.touches(&placed(body, -moved))
            {
                continue;
            }
            match thing.kind {
                _ if thing.key.as_ref().is_some_and(|key| !self.keys.contains(key)) => {
                    self.events.push(Event::Locked(index))
                }
                Kind::Teleporter
                    if self.live[index].works(thing)
                        && let Some(there) = self.destination(index) =>
                {
                    (self.body, self.yaw) = (Body::at(there.position + Vec3::Y * 0.1), there.facing);
                    return self.events.push(Event::Teleported);
                }
                Kind::JumpPad => {
                    (self.body.velocity.y, self.body.thrown) = (thing.velocity.y, thing.velocity.xz());
                }
                Kind::Key => {
                    self.keys.push(thing.name.clone());
                    self.set_off(index);
                }
                Kind::Door | Kind::Button | Kind::Trigger | Kind::Secret | Kind::Exit => self.set_off(index),
                Kind::Pickup | Kind::Monster | Kind::Objective | Kind::Note => self.set_off(index),
                _ => {}
            }
        }
    }
}
