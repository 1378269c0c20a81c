//! A level being walked. It knows nothing of the engine, so a whole walk runs in a test in a moment.

mod body;
mod machines;
pub mod pilot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::math::{Vec2, Vec3};
use parry3d::{
    bounding_volume::Aabb,
    query::{Ray, RayCast},
};
use setpiece::{
    character::{CharacterInput, Look},
    vault::Pose,
    world::{Capsule, Purpose, World},
};
use setpiece_level::{Bounds, Collision, Kind, Level, Thing, Trip};

use self::{body::Body, machines::Live};

/// Seconds in a step of the simulation.
const TICK: f32 = 1.0 / 120.0;
/// Radians for one pixel of the mouse.
pub const LOOK: f32 = 0.0025;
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
    /// A swimmer dives.
    pub crouch: bool,
    /// The player runs unless this is held.
    pub stroll: bool,
    pub is_third_person: bool,
    pub shoot: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// A thing was taken, opened, pressed, entered or removed.
    SetOff(usize),
    /// A door was tried without its key.
    Locked(usize),
    Teleported,
    Vaulted,
    /// The player was crushed, or fell out of the level or into lava, and is back on the last safe floor.
    Rescued,
}

/// What is drawn of the player.
#[derive(Debug, Clone, Copy, Default)]
pub struct Figure {
    pub feet: Vec3,
    pub eyes: Vec3,
    pub facing: f32,
    /// The sum of the stairs that they have climbed.
    pub climbed: f32,
    pub vault: Option<Pose>,
}

pub struct Sim {
    pub level: Arc<Level>,
    pub body: Body,
    pub look: Look,
    pub live: Vec<Live>,
    pub keys: Vec<String>,
    /// What happened in the last step.
    pub events: Vec<Event>,
    pub world: Collision,
    /// Seconds that have passed since the last step, and a jump that no step has seen yet.
    spare: f32,
    unseen_jump: bool,
    /// The player at the last two steps.
    figures: [Figure; 2],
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
        let body = Body::new(&level.walker, start + Vec3::Y * 0.05);
        let yaw = things.iter().find(|thing| thing.kind == Kind::Start).map_or(0.0, |start| start.facing);
        Self {
            figures: [Figure { feet: start, eyes: body.eyes(), ..Figure::default() }; 2],
            body,
            look: Look { yaw, pitch: 0.0 },
            spare: 0.0,
            unseen_jump: false,
            live: things.iter().map(Live::new).collect(),
            keys: Vec::new(),
            events: Vec::new(),
            world: Collision::new(&level),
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
        self.body.eyes()
    }

    /// The player between the last two steps.
    pub fn figure(&self) -> Figure {
        let ([from, to], share) = (self.figures, self.spare / TICK);
        Figure {
            feet: from.feet.lerp(to.feet, share),
            eyes: from.eyes.lerp(to.eyes, share),
            climbed: from.climbed + (to.climbed - from.climbed) * share,
            vault: to.vault.map(|to| from.vault.unwrap_or(to).lerp(&to, share)),
            ..to
        }
    }

    /// A thing's offset between the last two steps.
    pub fn drawn_offset(&self, index: usize) -> Vec3 {
        self.offset(index) - self.live[index].travel * (1.0 - self.spare / TICK)
    }

    pub fn place(&mut self, feet: Vec3) {
        self.body.place(feet);
        self.figures = [Figure { feet, eyes: self.eye(), vault: None, ..self.figures[1] }; 2];
    }

    fn bounds(&self) -> Bounds {
        Bounds::body(
            self.body.feet(),
            self.level.walker.radius,
            self.body.character.height(&self.body.config),
        )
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
        let point = self.body.feet() + Vec3::Y * height;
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
        self.look.turn(input.look * LOOK);
        if input.shoot
            && let Some(target) = self.aimed_at()
        {
            self.set_off(target);
        }
        (self.spare, self.unseen_jump) = (self.spare + seconds, self.unseen_jump || input.jump);
        while self.spare > TICK * 0.99 {
            self.spare -= TICK;
            self.tick(input);
        }
    }

    fn tick(&mut self, input: &Input) {
        let height = self.level.walker.height;
        let depths = [height, height / 2.0 + 0.3, height / 2.0 + 0.01];
        let effort = CharacterInput {
            walk: self.look.steer(input.walk),
            face: (!input.is_third_person).then_some(self.look.yaw),
            run: !input.stroll,
            crouch: input.crouch,
            jump: std::mem::take(&mut self.unseen_jump) || input.jump,
            water_depth: depths.into_iter().find(|&depth| self.liquid_at(depth).is_some()).unwrap_or(0.0),
        };
        self.run_machines(TICK);
        let (outcome, last, body) = (self.body.step(&effort, TICK, &self.world), self.figures[1], &self.body);
        let (climbed, facing) = (last.climbed + outcome.stepped, body.character.facing());
        self.figures =
            [last, Figure { feet: body.feet(), eyes: body.eyes(), facing, climbed, vault: body.vault() }];
        if last.vault.is_none() && body.vault().is_some() {
            self.events.push(Event::Vaulted);
        }
        self.touch();
        self.send_signals(TICK);
        let burns = self.liquid_at(0.05) == Some(Kind::Lava);
        if burns || outcome.crushed.is_some() || self.body.feet().y < self.lowest {
            self.safe[0] = self.safe[1];
            self.place(self.safe[1]);
            self.events.push(Event::Rescued);
        } else if self.body.is_grounded()
            && self.body.rides().is_none()
            && self.body.feet().distance(self.safe[0]) > 1.5
        {
            self.safe = [self.body.feet(), self.safe[0]];
        }
    }

    /// What a shot would set off.
    pub fn aimed_at(&self) -> Option<usize> {
        let ray = Ray::new(self.eye(), self.look.rotation() * Vec3::NEG_Z);
        let wall = self.world.cast(Capsule::ball(ray.origin, 0.0), ray.dir, RANGE, Purpose::Seeing.into());
        let reach = wall.map_or(RANGE, |wall| wall.distance + 0.05);
        let distance = |(index, thing): (usize, &Thing)| {
            let is_target =
                !self.live[index].is_gone && (thing.trip == Trip::Shot || thing.kind == Kind::Monster);
            let Bounds { min, max } = is_target.then(|| self.sizes[index].moved(self.offset(index)))?;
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

    /// Whether a thing is unlocked, or the player has its key. It may take that from them.
    fn unlock(&mut self, index: usize) -> bool {
        let thing = &self.level.things[index];
        let Some(key) = thing.key.as_ref().filter(|_| !self.live[index].is_done) else { return true };
        let Some(place) = self.keys.iter().position(|own| own == key) else { return false };
        if thing.uses_key_up {
            self.keys.remove(place);
        }
        true
    }

    fn touch(&mut self) {
        let (level, body) = (self.level.clone(), self.bounds());
        for (index, thing) in level.things.iter().enumerate() {
            let moved = if thing.kind == Kind::Monster { self.offset(index) } else { Vec3::ZERO };
            if thing.trip != Trip::Touch
                || self.live[index].is_gone
                || !thing.volume.touches(&body.moved(-moved))
            {
                continue;
            }
            if !self.unlock(index) {
                self.events.push(Event::Locked(index));
                continue;
            }
            match thing.kind {
                Kind::Teleporter
                    if self.live[index].works(thing)
                        && let Some(there) = self.destination(index) =>
                {
                    let (feet, yaw) = (there.position + Vec3::Y * 0.1, there.facing);
                    self.look.yaw = yaw;
                    self.place(feet);
                    return self.events.push(Event::Teleported);
                }
                Kind::JumpPad => self.body.character.launch(thing.velocity),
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
