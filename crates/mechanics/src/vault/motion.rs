//! A vault under way.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Clip, Refusal, Vault, VaultConfig, sense, sensor::SLACK};
use crate::{
    ConfigError, Side,
    character::BROW,
    curves::{heading, ramp, turn_between, yaw_of},
    sketch::Sketch,
    world::{Capsule, Placement, Purpose, World},
};

/// The slowest and fastest that a running clip is played, to keep the runner's speed.
const PACE: [f32; 2] = [0.7, 2.0];

/// How a vault is played.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct MotionConfig {
    /// Seconds in which the body moves and turns onto the vault's line, 0 to 1.
    pub line_up: f32,
    /// Metres a second from which a vault is a running one, 0 or more.
    pub running_speed: f32,
    /// Seconds of a run that are added to the reach and to the landing's distance, 0 to 1. More is a longer dive.
    pub stride: f32,
    /// How much faster a standing clip is played at a run, when there is no running one; 0.1 to 4.
    pub hurry: f32,
    /// Seconds in which the hand's weight comes in before the contact, and goes out after it; 0 to 1.
    pub hand_ramp: f32,
}

impl Default for MotionConfig {
    fn default() -> Self {
        Self { line_up: 0.2, running_speed: 3.5, stride: 0.12, hurry: 1.25, hand_ramp: 0.12 }
    }
}

impl MotionConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("line_up", self.line_up, 0.0..=1.0)?;
        ConfigError::check("running_speed", self.running_speed, 0.0..=f32::INFINITY)?;
        ConfigError::check("stride", self.stride, 0.0..=1.0)?;
        ConfigError::check("hurry", self.hurry, 0.1..=4.0)?;
        ConfigError::check("hand_ramp", self.hand_ramp, 0.0..=1.0)
    }
}

/// All that says how someone vaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct Style {
    /// What they can vault. The clips decide which hands they can plant.
    pub sensor: VaultConfig,
    /// How it is played.
    pub motion: MotionConfig,
    /// At least one.
    #[cfg_attr(feature = "bevy_reflect", reflect(ignore, default = "Clip::built_in"))]
    pub clips: Vec<Clip>,
}

impl Default for Style {
    fn default() -> Self {
        Self { sensor: VaultConfig::default(), motion: MotionConfig::default(), clips: Clip::built_in() }
    }
}

impl Style {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        self.sensor.check()?;
        self.motion.check()?;
        ConfigError::check("clips", self.clips.len() as f32, 1.0..=f32::INFINITY)?;
        self.clips.iter().try_for_each(Clip::check)
    }
}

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
}

/// Where a vaulter is at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The model's origin. It may be under the obstacle's top, since the legs are tucked up.
    pub root: Vec3,
    /// Their yaw.
    pub facing: f32,
    /// Where a first-person camera goes.
    pub eyes: Vec3,
    /// The index of the clip in the [`Style`].
    pub clip: usize,
    /// Seconds into it.
    pub clip_time: f32,
    /// The hand's target.
    pub hand: Vec3,
    /// How much the hand is on it, from 0 to 1.
    pub hand_weight: f32,
}

impl Pose {
    /// The pose part of the way to a later one, for drawing between steps.
    pub fn lerp(&self, later: &Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            root: self.root.lerp(later.root, share),
            facing: self.facing + turn_between(self.facing, later.facing) * share,
            eyes: self.eyes.lerp(later.eyes, share),
            clip: later.clip,
            clip_time: mix(self.clip_time, later.clip_time),
            hand: self.hand.lerp(later.hand, share),
            hand_weight: mix(self.hand_weight, later.hand_weight),
        }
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

/// The state of a vault under way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Vaulting {
    vault: Vault,
    clip: usize,
    clip_time: f32,
    elapsed: f32,
    /// Where it began, from the take-off, and how far it was turned from the way across.
    offset: Vec3,
    twist: f32,
    /// Zero for a standing vault.
    speed: f32,
    /// Where the obstacle was at the last step.
    anchor: Placement,
}

impl Vaulting {
    /// Senses a vault, and begins it.
    pub fn begin(
        style: &Style,
        approach: &Approach,
        world: &dyn World,
        sketch: &mut Sketch,
    ) -> Result<Self, Refusal> {
        let ahead = approach.direction.with_y(0.0).normalize_or(heading(approach.facing));
        let speed = Some(approach.velocity.dot(ahead))
            .filter(|&speed| speed >= style.motion.running_speed)
            .unwrap_or(0.0);
        let is_running = speed > 0.0 && style.clips.iter().any(|clip| clip.is_running);
        let pick = |side: Side| {
            style.clips.iter().position(|clip| clip.side == side && clip.is_running == is_running)
        };
        let (mut config, stride) = (style.sensor, if is_running { speed * style.motion.stride } else { 0.0 });
        (config.reach, config.landing_distance) = (config.reach + stride, config.landing_distance + stride);
        config.changes_hands &= pick(Side::Left).is_some() && pick(Side::Right).is_some();
        config.hand = pick(config.hand)
            .or(pick(config.hand.other()))
            .or(Some(0))
            .and_then(|clip| style.clips.get(clip))
            .map_or(config.hand, |clip| clip.side);
        let vault = sense(&config, approach.feet, ahead, world, sketch)?;
        Ok(Self {
            vault,
            clip: pick(vault.side).unwrap_or(0),
            clip_time: 0.0,
            elapsed: 0.0,
            offset: approach.feet - vault.take_off,
            twist: turn_between(yaw_of(vault.across), approach.facing),
            speed,
            anchor: world.placement(vault.surface).unwrap_or_default(),
        })
    }

    /// The way over, where it is now.
    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    /// Moves on by some seconds, and says so when it is over.
    pub fn step(&mut self, style: &Style, seconds: f32, world: &dyn World) -> Option<Finish> {
        let (Some(clip), Some(now)) = (style.clips.get(self.clip), world.placement(self.vault.surface))
        else {
            return Some(self.cut_short(style));
        };
        self.ride(now);
        let (before, seconds) = (*self, crate::curves::elapsed(seconds));
        let pace = match (self.speed > 0.0, clip.is_running) {
            (false, _) => 1.0,
            (true, false) => style.motion.hurry,
            (true, true) => {
                let from = self.clip_time.min(clip.seconds - seconds);
                let travel = clip.warp(&self.vault, from + seconds) - clip.warp(&self.vault, from);
                (self.speed * seconds / travel.dot(self.vault.across).max(1e-6)).clamp(PACE[0], PACE[1])
            }
        };
        (self.elapsed, self.clip_time) = (self.elapsed + seconds, self.clip_time + seconds * pace);
        if self.clip_time >= clip.seconds {
            let velocity = self.vault.across * self.speed;
            return Some(Finish { feet: self.vault.landing, velocity, was_blocked: false });
        }
        // The sensor found the way clear, so this is only for what has moved into it since.
        let core = Capsule { radius: style.sensor.radius * 0.7, ..self.body(style) };
        world.overlaps(core, Purpose::Moving.but(self.vault.surface)).then(|| {
            *self = before;
            self.cut_short(style)
        })
    }

    /// How it would end if it were stopped now.
    pub fn cut_short(&self, style: &Style) -> Finish {
        let (root, body) = (self.root(style), self.body(style));
        let feet = if self.is_over_the_top(style, root) {
            body.ends[0] - Vec3::Y * body.radius
        } else {
            root.with_y(self.ground(root))
        };
        Finish { feet, velocity: Vec3::ZERO, was_blocked: true }
    }

    /// Follows an obstacle that moves, such as the rail of a boat.
    fn ride(&mut self, now: Placement) {
        if now != self.anchor {
            let (vault, turn) = (&mut self.vault, Quat::from_rotation_y(self.anchor.turn(&now)));
            for point in [&mut vault.take_off, &mut vault.top, &mut vault.hand, &mut vault.landing] {
                *point = self.anchor.carry(&now, *point);
            }
            (vault.across, self.offset, self.anchor) = (turn * vault.across, turn * self.offset, now);
        }
    }

    fn lined_up(&self, style: &Style) -> f32 {
        let line_up = ramp(0.0, style.motion.line_up, self.elapsed);
        // It is on the line by the time that the hand comes down, however fast it goes.
        style
            .clips
            .get(self.clip)
            .map_or(line_up, |clip| line_up.max(ramp(0.0, clip.contact[0], self.clip_time)))
    }

    fn root(&self, style: &Style) -> Vec3 {
        let warped = style
            .clips
            .get(self.clip)
            .map_or(self.vault.take_off, |clip| clip.warp(&self.vault, self.clip_time));
        warped + self.offset * (1.0 - self.lined_up(style))
    }

    /// Metres past the obstacle's near face.
    fn depth(&self, root: Vec3) -> f32 {
        (root - self.vault.take_off).dot(self.vault.across) - self.vault.distance
    }

    fn is_over_the_top(&self, style: &Style, root: Vec3) -> bool {
        let radius = style.sensor.radius - 3.0 * SLACK;
        (-radius..self.vault.thickness + radius).contains(&self.depth(root))
    }

    /// The height of the ground on the side that the root is on.
    fn ground(&self, root: Vec3) -> f32 {
        if self.depth(root) < 0.0 { self.vault.take_off.y } else { self.vault.landing.y }
    }

    /// The room that the body takes up now, but for its shins: upright before and after, and tucked over the top.
    pub fn body(&self, style: &Style) -> Capsule {
        let (config, root) = (&style.sensor, self.root(style));
        match self.is_over_the_top(style, root) {
            true => Capsule::upright(root.with_y(self.vault.top.y), config.radius, config.clearance),
            false => Capsule::upright(
                root.with_y(self.ground(root) + config.min_height),
                config.radius,
                config.height - config.min_height,
            ),
        }
    }

    /// Where they are now.
    pub fn pose(&self, style: &Style) -> Pose {
        let (vault, config, time, root) = (&self.vault, &style.sensor, self.clip_time, self.root(style));
        let ([down, up], end) =
            style.clips.get(self.clip).map_or(([0.0; 2], 0.0), |clip| (clip.contact, clip.seconds));
        let ramp_time = style.motion.hand_ramp;
        // The head dips or rises to the room over the top before it gets there.
        let span = (vault.landing - vault.take_off).dot(vault.across) - vault.distance;
        let (near, far, depth) =
            (-config.radius / 2.0, vault.thickness + config.radius / 2.0, self.depth(root));
        let arrived = ramp(0.0, down, time).max(ramp(-vault.distance.max(config.radius), near, depth));
        let left = ramp(up, end, time).min(ramp(far, span, depth));
        let (before, over, after) = (
            vault.take_off.y + self.offset.y + config.height,
            vault.top.y + config.clearance,
            vault.landing.y + config.height,
        );
        let head = before + (over - before) * arrived + (after - over) * left;
        Pose {
            root,
            facing: yaw_of(vault.across) + self.twist * (1.0 - self.lined_up(style)),
            eyes: root.with_y(head - config.radius * BROW),
            clip: self.clip,
            clip_time: time,
            hand: vault.hand,
            hand_weight: ramp((down - ramp_time).max(0.0), down, time)
                * (1.0 - ramp(up, (up + ramp_time).min(end), time)),
        }
    }
}
