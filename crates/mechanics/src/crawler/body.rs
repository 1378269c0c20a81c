//! The ball: it feels for surfaces, keeps its height from them, and turns its underside to them.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{CrawlerConfig, ball::Ball};
use crate::{
    curves::damping,
    directions::direction,
    sketch::{Shape, Sketch},
    world::{Capsule, Hit, Placement, SurfaceId, World},
};

const DIRECTIONS: usize = 32;
/// Shares no factor with the count, so that successive traces point far apart.
const STAGGER: usize = 13;
/// The share of its reach beyond which it goes no farther from a surface, and that when it squeezes.
const LEASH: [f32; 2] = [0.92, 0.98];
/// Metres a second.
const FASTEST_FALL: f32 = 40.0;
/// The share of the way down to its height that a landing carries it. Its legs' spring does the rest.
const SINK: f32 = 0.6;

/// A surface that something rides on, and where it was last.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mount(SurfaceId, Placement);

impl Mount {
    pub fn new(surface: SurfaceId, world: &dyn World) -> Option<Self> {
        Some(Self(surface, world.placement(surface)?))
    }

    /// Where the surface was and where it is now. None once it is gone.
    pub fn follow(&mut self, world: &dyn World) -> Option<(Placement, Placement)> {
        let now = self.0.placement_since(self.1, world)?;
        Some((std::mem::replace(&mut self.1, now), now))
    }

    pub fn surface_mut(&mut self) -> &mut SurfaceId {
        &mut self.0
    }
}

/// A patch of surface that a trace found, remembered until that trace comes round again.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Felt {
    point: Vec3,
    normal: Vec3,
}

impl Felt {
    /// From a point to the patch, which is taken to be a disc.
    fn distance(&self, from: Vec3, radius: f32) -> f32 {
        let offset = from - self.point;
        let over = offset.dot(self.normal);
        let beside = ((offset.length_squared() - over * over).max(0.0).sqrt() - radius).max(0.0);
        if over > 0.0 { (over * over + beside * beside).sqrt() } else { f32::MAX }
    }
}

/// What the mind asks of the body.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wish {
    pub velocity: Vec3,
    /// Which way to face while it stands still.
    pub facing: Vec3,
    /// Whether to go straight, at whatever height that takes.
    pub squeezes: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub position: Vec3,
    pub rotation: Quat,
    /// Over the surface that it rides.
    pub velocity: Vec3,
    /// The nearest surface in reach.
    pub grip: Option<Hit>,
    mount: Option<Mount>,
    felt: [Option<Felt>; DIRECTIONS],
    /// The surface that was nearest before this one: the other side of a corner or a gap.
    other: Option<Felt>,
    next_trace: usize,
    traces_owed: f32,
}

impl Body {
    pub fn new(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            grip: None,
            mount: None,
            felt: [None; DIRECTIONS],
            other: None,
            next_trace: 0,
            traces_owed: 0.0,
        }
    }

    pub fn surfaces_mut(&mut self) -> impl Iterator<Item = &mut SurfaceId> {
        let gripped = self.grip.iter_mut().map(|hit| &mut hit.surface);
        gripped.chain(self.mount.iter_mut().map(Mount::surface_mut))
    }

    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn step(
        &mut self,
        config: &CrawlerConfig,
        wish: Wish,
        seconds: f32,
        ball: Ball,
        sketch: &mut Sketch,
    ) {
        self.ride(ball);
        self.find_grip(ball);
        self.trace(config.traces * seconds, ball, sketch);
        let Some(grip) = self.grip else {
            self.velocity =
                (self.velocity - Vec3::Y * config.gravity * seconds).clamp_length_max(FASTEST_FALL);
            self.slide(self.velocity * seconds, ball);
            self.turn(Vec3::Y, Vec3::ZERO, damping(config.turn_rate / 2.0, seconds));
            return;
        };
        let (up, push) = self.feel(&grip, ball);
        let along = wish.velocity.normalize_or_zero();
        let mut spring = push * config.agility * if wish.squeezes { 0.0 } else { 0.45 };
        // The way is known to be clear, so the surfaces may bend it but never hold it back.
        spring -= along * spring.dot(along).min(0.0);
        let wanted =
            wish.velocity + spring.clamp_length_max(wish.velocity.length().max(config.roam_speed) * 0.7);
        self.velocity = self.velocity.lerp(wanted, damping(config.agility, seconds));
        let slack = (ball.reach * LEASH[usize::from(wish.squeezes)] - grip.distance) / seconds;
        self.velocity -=
            grip.normal * (self.velocity.dot(grip.normal) - slack.max(-config.roam_speed)).max(0.0);
        let travel = self.velocity * seconds;
        if travel.length() < grip.distance - ball.radius - ball.skin() {
            self.position += travel;
        } else {
            self.slide(travel, ball);
        }
        let facing =
            if self.velocity.length() > config.roam_speed * 0.15 { self.velocity } else { wish.facing };
        self.turn(up, facing, damping(config.turn_rate, seconds));
    }

    /// Lets go of every surface, and moves through the air. False if something stops it short.
    pub fn fly_to(&mut self, place: Vec3, seconds: f32, ball: Ball) -> bool {
        self.grip = None;
        self.mount = None;
        self.felt.fill(None);
        self.other = None;
        let from = self.position;
        let is_clear = ball.passes(from, place);
        self.position = if is_clear { place } else { ball.advance(from, place - from) };
        self.velocity = (self.position - from) / seconds;
        is_clear
    }

    /// Ends a flight with a share of its speed, and takes hold of whatever is in reach.
    pub fn land(&mut self, config: &CrawlerConfig, momentum: f32, ball: Ball) {
        self.velocity *= momentum;
        self.find_grip(ball);
        if let Some(grip) = self.grip {
            // Its speed dies away at the rate `agility`, so this speed would carry it just to its height.
            let sinking = (grip.distance - config.height).max(0.0) * config.agility;
            self.velocity = self.velocity.reject_from_normalized(grip.normal) - grip.normal * sinking * SINK;
        }
    }

    /// Stops dead, if it has a grip to stop with.
    pub fn halt(&mut self) {
        if self.grip.is_some() {
            self.velocity = Vec3::ZERO;
        }
    }

    /// Goes where its surface has gone.
    fn ride(&mut self, ball: Ball) {
        let moved = self.mount.as_mut().and_then(|mount| Some((mount.0, mount.follow(ball.world)?)));
        let Some((surface, (was, now))) = moved.filter(|(_, (was, now))| was != now) else { return };
        let turn = now.rotation * was.rotation.inverse();
        for felt in self.felt.iter_mut().chain([&mut self.other]).flatten() {
            *felt = Felt { point: was.carry(&now, felt.point), normal: turn * felt.normal };
        }
        self.rotation = (turn * self.rotation).normalize();
        let others = Ball { filter: ball.filter.purpose.but(surface), ..ball };
        self.slide(was.carry(&now, self.position) - self.position, others);
    }

    fn find_grip(&mut self, ball: Ball) {
        // Looking no farther than the last surface can have got is much cheaper than looking everywhere.
        let likely = self.grip.map(|grip| (self.position.distance(grip.point) + ball.skin()).min(ball.reach));
        let found = likely.and_then(|within| ball.nearest(self.position, within));
        let found = found.or_else(|| ball.nearest(self.position, ball.reach));
        match (self.grip, found) {
            (Some(old), Some(new)) if old.normal.dot(new.normal) < 0.5 => {
                self.other = Some(Felt { point: old.point, normal: old.normal });
            }
            (Some(old), None) => self.velocity += old.velocity,
            (None, Some(new)) => self.velocity -= new.velocity,
            _ => {}
        }
        if let Some(hit) = found.filter(|hit| hit.distance < ball.radius) {
            let others = Ball { filter: ball.filter.purpose.but(hit.surface), ..ball };
            let out = hit.normal * (ball.radius + ball.skin() - hit.distance);
            // A door that closes on it pushes it aside, and never through a wall.
            if ball.cast_of(ball.radius / 2.0, self.position, out).is_none() {
                self.slide(out, others);
            }
        }
        self.grip = found;
        self.mount = found.and_then(|hit| Mount::new(hit.surface, ball.world));
    }

    fn trace(&mut self, count: f32, ball: Ball, sketch: &mut Sketch) {
        self.traces_owed = (self.traces_owed + count).min(DIRECTIONS as f32);
        let radius = ball.radius / 2.0;
        while self.traces_owed >= 1.0 {
            self.traces_owed -= 1.0;
            self.next_trace = self.next_trace.wrapping_add(STAGGER) % DIRECTIONS;
            let travel = direction(self.next_trace, DIRECTIONS) * (ball.reach - radius);
            let hit = ball.cast_of(radius, self.position, travel);
            self.felt[self.next_trace] = hit.map(|hit| Felt { point: hit.point, normal: hit.normal });
        }
        sketch.add(Shape::Capsule(Capsule::ball(self.position, ball.radius)));
        self.felt.iter().flatten().for_each(|felt| sketch.add(Shape::Line([self.position, felt.point])));
    }

    /// Which way is up among the surfaces around it, and the offset that would put it at its height.
    fn feel(&self, grip: &Hit, ball: Ball) -> (Vec3, Vec3) {
        let body_up = self.up();
        // In a gap the two sides would cancel, so it favours the one that it stands on.
        let weight = |normal: Vec3, distance: f32| {
            ((ball.reach - distance) / (ball.reach - ball.radius)).max(0.0).powi(3)
                * (1.15 + normal.dot(body_up))
        };
        let mut up = grip.normal * weight(grip.normal, grip.distance) * 4.0;
        let (mut opposed, mut deepest) = (Vec3::ZERO, 0.0);
        let all = || self.felt.iter().chain([&self.other]).flatten();
        // On an open floor or wall, which is most of the time, there is nothing to weigh.
        let is_flat = all().all(|felt| felt.normal.dot(grip.normal) > 0.999);
        for felt in all().take_while(|_| !is_flat) {
            let distance = felt.distance(self.position, ball.radius);
            up += felt.normal * weight(felt.normal, distance);
            if felt.normal.dot(grip.normal) < 0.5 && ball.height - distance > deepest {
                (opposed, deepest) = (felt.normal, ball.height - distance);
            }
        }
        (up.normalize_or(grip.normal), grip.normal * (ball.height - grip.distance) + opposed * deepest)
    }

    fn slide(&mut self, mut travel: Vec3, ball: Ball) {
        let mut last = None::<Vec3>;
        for _ in 0..4 {
            let Some(hit) = ball.cast(self.position, travel) else {
                self.position += travel;
                return;
            };
            let gone = travel.clamp_length_max((hit.distance - ball.skin()).max(0.0));
            self.position += gone;
            let crease = last.replace(hit.normal).and_then(|last| last.cross(hit.normal).try_normalize());
            let along = (travel - gone).reject_from_normalized(hit.normal);
            // A little outward, or rounding would have it meet the same surface again.
            travel = crease
                .map_or(along + hit.normal * along.length() * 0.01, |crease| along.project_onto(crease));
            self.velocity -= hit.normal * self.velocity.dot(hit.normal).min(0.0);
        }
    }

    /// Turns a share of the way to having its back to `up` and its nose to `facing`.
    pub fn turn(&mut self, up: Vec3, facing: Vec3, share: f32) {
        let tilt = Quat::IDENTITY.lerp(Quat::from_rotation_arc(self.up(), up), share);
        self.rotation = (tilt * self.rotation).normalize();
        let local = self.rotation.inverse() * facing.normalize_or_zero();
        // Facing straight into the surface or out of it says nothing about which way round to be.
        let yaw = (-local.x).atan2(-local.z) * local.with_y(0.0).length_squared();
        self.rotation *= Quat::from_rotation_y(yaw * share);
    }
}
