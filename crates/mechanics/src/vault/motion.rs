//! A vault or a mantle under way: how it begins, goes on and ends.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    Clip, Move, Pose, Refusal, Style, Vault, VaultConfig,
    path::{Path, Timing},
    sensor::{SLACK, Sensor},
};
use crate::{
    Side,
    curves::{heading, turn_between, yaw_of},
    sketch::Sketch,
    world::{Capsule, Placement, Purpose, World},
};

/// The slowest and fastest that a running clip is played, to keep the runner's speed.
const PACE: [f32; 2] = [0.7, 2.0];
/// Metres from the body within which something is caught in the air.
const CATCH: f32 = 0.4;
/// How high raised hands reach, as a share of the body's height.
const ARMS_UP: f32 = 1.15;
/// In the air, what is less than this many metres over the feet is cleared or stepped onto, and not caught.
const LOWEST_CAUGHT_RAIL: f32 = 0.25;
const LOWEST_CAUGHT_LEDGE: f32 = 0.45;
/// Metres a second at which a standing vault lets go over a drop.
const LETTING_GO: f32 = 1.5;
/// A move is rehearsed at so many moments, which are about a tenth of a metre apart at its quickest.
const REHEARSED_MOMENTS: u32 = 48;
/// Metres by which the rehearsed body may graze things, and that the eyes keep from them.
const GRAZE: f32 = 0.015;
const EYE_ROOM: f32 = 0.1;

/// Someone who wants to vault.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Approach {
    /// Where they stand.
    pub feet: Vec3,
    /// Their yaw.
    pub facing: f32,
    /// Which way they are steering. With none it is the way that they face.
    pub direction: Vec3,
    /// Their velocity.
    pub velocity: Vec3,
    /// Metres by which they are crouching. They come down as low as they set out.
    pub ducked: f32,
    /// For one who is in the air, the metres that they have jumped over the floor that they left. Heights count from
    /// that floor, so that a jump takes them over nothing higher.
    pub risen: Option<f32>,
}

impl Approach {
    /// What they can take from where they are.
    fn limits(&self, usual: &VaultConfig) -> VaultConfig {
        let mut config =
            VaultConfig { height: (usual.height - self.ducked.max(0.0)).max(2.0 * usual.radius), ..*usual };
        let Some(risen) = self.risen.map(|risen| risen.max(0.0)) else { return config };
        config.reach = usual.reach.min(usual.radius + CATCH);
        config.sidestep = 0.0;
        config.min_height = (usual.min_height - risen).max(LOWEST_CAUGHT_RAIL.min(usual.min_height));
        config.max_height = usual.max_height - risen;
        config.max_landing = usual.max_landing + risen;
        config.max_drop = usual.max_drop + risen;
        config.vaults &= config.max_height >= config.min_height;
        config.min_mantle = (usual.min_mantle - risen).max(LOWEST_CAUGHT_LEDGE.min(usual.min_mantle));
        let highest_ledge = usual.mantle.map(|highest| (highest - risen).min(usual.height * ARMS_UP));
        config.mantle = highest_ledge.filter(|&highest| highest >= config.min_mantle);
        config
    }
}

/// How a vault ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// Where the feet are.
    pub feet: Vec3,
    /// The velocity to go on with.
    pub velocity: Vec3,
    /// Whether it was cut short, because something got in the way or the obstacle went.
    pub was_blocked: bool,
}

/// The state of a vault or a mantle under way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Vaulting {
    vault: Vault,
    clip: usize,
    clip_time: f32,
    /// Where it began, from the take-off, and how far it was turned from the way across.
    offset: Vec3,
    twist: f32,
    /// Zero for one who was not running.
    speed: f32,
    /// Where the obstacle was at the last step.
    anchor: Placement,
    /// Metres by which they are crouching.
    #[serde(default)]
    ducked: f32,
    #[serde(default)]
    timing: Timing,
}

impl Vaulting {
    /// Each surface that it remembers, to be renamed when it is loaded into another run.
    pub fn surfaces_mut(&mut self) -> Vec<&mut crate::world::SurfaceId> {
        vec![&mut self.vault.surface]
    }

    /// Senses a vault or a mantle, and begins it. Each way that the probes find is first rehearsed, so that the path
    /// which is checked is the one that is taken.
    pub fn begin(
        style: &Style,
        approach: &Approach,
        world: &dyn World,
        sketch: &mut Sketch,
    ) -> Result<Self, Refusal> {
        let ahead = approach.direction.with_y(0.0).normalize_or(heading(approach.facing));
        let speed = approach.velocity.dot(ahead);
        let speed = if speed >= style.motion.running_speed { speed } else { 0.0 };
        let is_running = speed > 0.0 && style.clips.iter().any(|clip| clip.is_running);
        let pick = |side: Side| {
            style.clips.iter().position(|clip| clip.side == side && clip.is_running == is_running)
        };
        let mut config = approach.limits(&style.sensor);
        if is_running {
            config.reach += speed * style.motion.stride;
            config.landing_distance += speed * style.motion.stride;
        }
        config.changes_hands &= pick(Side::Left).is_some() && pick(Side::Right).is_some();
        let clip = pick(config.hand).or(pick(config.hand.other())).unwrap_or(0);
        config.hand = style.clips.get(clip).map_or(config.hand, |clip| clip.side);

        let starting = |vault: &Vault| {
            let mut vaulting = Self {
                vault: *vault,
                clip: pick(vault.side).unwrap_or(0),
                clip_time: 0.0,
                offset: approach.feet - vault.take_off,
                twist: turn_between(yaw_of(vault.across), approach.facing),
                speed,
                anchor: world.placement(vault.surface).unwrap_or_default(),
                ducked: style.sensor.height - config.height,
                timing: Timing::default(),
            };
            let is_drop = vault.landing_height < -config.max_landing - SLACK;
            vaulting.timing = vaulting.path(style).timing_for(is_drop);
            vaulting.clip_time = vaulting.timing.skipped;
            vaulting
        };
        let sensor = Sensor {
            config: &config,
            world,
            sketch,
            feet: approach.feet,
            kind: Move::Vault,
            is_airborne: approach.risen.is_some(),
            accepts: &|vault| starting(vault).is_clear(style, world),
        };
        sensor.sense(ahead).map(|vault| starting(&vault))
    }

    /// Whether the body and the eyes meet nothing from beginning to end.
    fn is_clear(&self, style: &Style, world: &dyn World) -> bool {
        let path = self.path(style);
        (1..=REHEARSED_MOMENTS).all(|moment| {
            let time = path.start() + (path.end() - path.start()) * moment as f32 / REHEARSED_MOMENTS as f32;
            let body = Capsule { radius: style.sensor.radius - GRAZE, ..path.body(time) };
            let pose = path.pose(time);
            let eyes =
                Capsule { ends: [pose.eyes, pose.steady_eyes], radius: EYE_ROOM.min(body.radius / 2.5) };
            !world.overlaps(body, Purpose::Moving.into()) && !world.overlaps(eyes, Purpose::Moving.into())
        })
    }

    fn clip<'a>(&self, style: &'a Style) -> Option<&'a Clip> {
        match self.vault.kind {
            Move::Vault => style.clips.get(self.clip),
            Move::Mantle => Some(&style.mantle_clip),
        }
    }

    fn path<'a>(&self, style: &'a Style) -> Path<'a> {
        Path {
            style,
            // A style that has lost the clip ends the vault at its next step.
            clip: self.clip(style).unwrap_or(&style.mantle_clip),
            clip_index: self.clip,
            vault: self.vault,
            offset: self.offset,
            twist: self.twist,
            height: (style.sensor.height - self.ducked.max(0.0)).max(2.0 * style.sensor.radius),
            timing: self.timing,
        }
    }

    /// The way over, where it is now.
    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    /// Moves on by some seconds, and says so when it is over.
    pub fn step(&mut self, style: &Style, seconds: f32, world: &dyn World) -> Option<Finish> {
        let (Some(clip), Some(now)) =
            (self.clip(style), self.vault.surface.placement_since(self.anchor, world))
        else {
            return Some(self.cut_short(style));
        };
        self.ride(now);
        let seconds = crate::curves::elapsed(seconds);
        let path = self.path(style);
        let pace = if self.speed <= 0.0 {
            1.0
        } else if clip.is_running {
            let from = self.clip_time.min(clip.seconds - seconds);
            let travel = clip.warp(&self.vault, from + seconds) - clip.warp(&self.vault, from);
            (self.speed * seconds / travel.dot(self.vault.across).max(1e-6)).clamp(PACE[0], PACE[1])
        } else {
            style.motion.hurry
        };
        let time = self.clip_time + seconds * pace;
        if time >= path.end() {
            self.clip_time = path.end();
            return Some(self.finish(&path));
        }
        // The way was clear when it began, so this is only for what has moved into it since.
        let core = Capsule { radius: style.sensor.radius * 0.7, ..path.body(time) };
        if world.overlaps(core, Purpose::Moving.but(self.vault.surface)) {
            return Some(self.cut_short(style));
        }
        self.clip_time = time;
        None
    }

    fn finish(&self, path: &Path) -> Finish {
        let (feet, speed) = match (self.vault.kind, self.timing.release) {
            (Move::Mantle, _) => (self.vault.landing, 0.0),
            (Move::Vault, None) => (self.vault.landing, self.speed),
            (Move::Vault, Some(release)) => (path.root(release), self.speed.max(LETTING_GO)),
        };
        Finish { feet, velocity: self.vault.across * speed, was_blocked: false }
    }

    /// How it would end if it were stopped now.
    pub fn cut_short(&self, style: &Style) -> Finish {
        Finish {
            feet: self.path(style).feet_if_stopped(self.clip_time),
            velocity: Vec3::ZERO,
            was_blocked: true,
        }
    }

    /// Follows an obstacle that moves, such as the rail of a boat.
    fn ride(&mut self, now: Placement) {
        if now == self.anchor {
            return;
        }
        let vault = &mut self.vault;
        let points = [&mut vault.take_off, &mut vault.top, &mut vault.hand, &mut vault.landing];
        for point in points.into_iter().chain(&mut vault.other_hand) {
            *point = self.anchor.carry(&now, *point);
        }
        let turn = Quat::from_rotation_y(self.anchor.turn(&now));
        vault.across = turn * vault.across;
        self.offset = turn * self.offset;
        self.anchor = now;
    }

    /// The room that the body takes up now, but for its shins: upright before and after, and tucked over the top.
    pub fn body(&self, style: &Style) -> Capsule {
        self.path(style).body(self.clip_time)
    }

    /// Where they are now.
    pub fn pose(&self, style: &Style) -> Pose {
        self.path(style).pose(self.clip_time)
    }
}
