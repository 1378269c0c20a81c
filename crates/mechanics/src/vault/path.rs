//! Where the root, the body and the eyes are at each moment of a move. They depend on the clip's time alone, so the
//! same path is rehearsed and then taken, at any step rate.

use glam::{FloatExt, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Clip, Move, Pose, Style, Vault, sensor::SLACK};
use crate::{
    character::BROW,
    curves::{ramp, yaw_of},
    world::Capsule,
};

/// Seconds between the moments that are looked at to time a move.
const TIMING_STEP: f32 = 1.0 / 120.0;
/// A mantle that begins part way through its clip keeps the hands down for at least so many seconds.
const SHORTEST_CONTACT: f32 = 0.12;
/// Metres short of its landing at which a vault over a drop lets go.
const RELEASE_SHORT: f32 = 0.2;
/// Metres that the head of a mantling body rises, once it is over the lip, before the body is free to move in.
const LEAN_IN: f32 = 0.45;
/// The most radians by which the eyes nod towards the hands, and lean towards a vault's hand.
const NOD: f32 = 0.6;
const LEAN: f32 = 0.07;

/// What part of its clip a move plays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Timing {
    /// Seconds of a mantle's contact that are left out, for a ledge that is lower than the clip's.
    pub skipped: f32,
    /// The time at which a vault over a drop lets go.
    pub release: Option<f32>,
}

pub(super) struct Path<'a> {
    pub style: &'a Style,
    pub clip: &'a Clip,
    pub clip_index: usize,
    pub vault: Vault,
    /// Where the feet began, from the take-off, and how far they were turned from the way across.
    pub offset: Vec3,
    pub twist: f32,
    /// Of the body, which may be crouching.
    pub height: f32,
    pub timing: Timing,
}

impl Path<'_> {
    pub fn timing_for(&self, is_drop: bool) -> Timing {
        let [down, up] = self.clip.contact;
        let first = |from: f32, to: f32, is_it: &dyn Fn(f32) -> bool| {
            let moments =
                (0..((to - from) / TIMING_STEP) as u32).map(|step| from + step as f32 * TIMING_STEP);
            moments.into_iter().find(|&time| is_it(time)).unwrap_or(to.max(from))
        };
        if self.vault.kind == Move::Mantle {
            let is_off_the_floor = |time: f32| self.hanging(time).y >= 0.0;
            return Timing {
                skipped: first(down, up - SHORTEST_CONTACT, &is_off_the_floor) - down,
                release: None,
            };
        }
        let clear =
            (self.depth(self.vault.landing) - RELEASE_SHORT).max(self.vault.thickness + self.radius());
        let is_clear = |time: f32| self.depth(self.clip.warp(&self.vault, time)) >= clear;
        Timing {
            skipped: 0.0,
            release: is_drop.then(|| first(up + TIMING_STEP, self.clip.seconds, &is_clear)),
        }
    }

    pub fn start(&self) -> f32 {
        self.timing.skipped
    }

    pub fn end(&self) -> f32 {
        self.timing.release.unwrap_or(self.clip.seconds).min(self.clip.seconds)
    }

    /// The times at which the hands come down, and lift.
    fn contact(&self) -> [f32; 2] {
        [self.clip.contact[0] + self.timing.skipped, self.clip.contact[1]]
    }

    fn radius(&self) -> f32 {
        self.style.sensor.radius
    }

    /// Metres past the obstacle's near face.
    fn depth(&self, point: Vec3) -> f32 {
        (point - self.vault.take_off).dot(self.vault.across) - self.vault.distance
    }

    /// A point as metres forward and up from the take-off.
    fn place(&self, point: Vec3) -> Vec2 {
        Vec2::new(self.depth(point) + self.vault.distance, point.y - self.vault.take_off.y)
    }

    /// The height of the body's underside as it passes over the top.
    fn top(&self) -> f32 {
        self.vault.top.y + self.vault.lift
    }

    /// Where the feet end. Over a drop they are let go no lower than they set out, and with no need to duck further.
    fn far_side(&self) -> f32 {
        match self.timing.release {
            Some(_) => self.vault.take_off.y.max(self.top() + self.style.sensor.clearance - self.height),
            None => self.vault.landing.y,
        }
    }

    /// The body is on the line by the time that the hands come down.
    fn lined_up(&self, time: f32) -> f32 {
        ramp(0.0, self.style.motion.line_up.min(self.clip.contact[0]), time - self.start())
    }

    pub fn root(&self, time: f32) -> Vec3 {
        let on_the_line = match self.vault.kind {
            Move::Vault => self.vaulting_root(time),
            Move::Mantle => self.mantling_root(time),
        };
        on_the_line + self.offset * (1.0 - self.lined_up(time))
    }

    fn vaulting_root(&self, time: f32) -> Vec3 {
        let Some(release) = self.timing.release else { return self.clip.warp(&self.vault, time) };
        let level = Vault { landing: self.vault.landing.with_y(self.vault.take_off.y), ..self.vault };
        let error = self.far_side() - self.clip.warp(&level, release).y;
        self.clip.warp(&level, time) + Vec3::Y * error * ramp(self.contact()[1], release, time)
    }

    /// The place of a mantle's root, with the clip moved so that its hands are on the ledge.
    fn hanging(&self, time: f32) -> Vec2 {
        let hands = self.vault.hand.midpoint(self.vault.other_hand.unwrap_or(self.vault.hand));
        self.clip.root_at(time) + self.place(hands) - self.clip.hand
    }

    fn mantling_root(&self, time: f32) -> Vec3 {
        let ([down, up], end) = (self.contact(), self.end());
        let landing = self.place(self.vault.landing);
        let mut root = if time < down {
            self.hanging(down) * ramp(self.start(), down, time)
        } else {
            self.hanging(time) + (landing - self.hanging(end)) * ramp(up, end, time)
        };
        root.y = root.y.max(0.0);
        // The body keeps out from the face until its head is over the lip.
        let over_the_lip = self.top() + 2.0 * self.radius() - self.height - self.vault.take_off.y;
        let free =
            ramp(over_the_lip, (over_the_lip + LEAN_IN).min(landing.y), root.y).max(ramp(up, end, time));
        let at_the_face = (self.vault.distance - self.radius()).max(0.0);
        root.x = root.x.min(at_the_face.lerp(landing.x, free)).max(0.0);
        self.vault.take_off + self.vault.across * root.x + Vec3::Y * root.y
    }

    fn is_over_the_top(&self, root: Vec3) -> bool {
        let radius = self.radius() - 3.0 * SLACK;
        (-radius..self.vault.thickness + radius).contains(&self.depth(root))
    }

    /// The height that an upright body stands at, on the side of the obstacle that the root is on.
    fn underfoot(&self, root: Vec3) -> f32 {
        match self.vault.kind {
            Move::Mantle => root.y,
            Move::Vault if self.depth(root) < 0.0 => self.vault.take_off.y,
            Move::Vault => self.far_side(),
        }
    }

    pub fn feet_if_stopped(&self, time: f32) -> Vec3 {
        let root = self.root(time);
        root.with_y(if self.is_over_the_top(root) { self.top() } else { self.underfoot(root) })
    }

    /// The room that the body takes up, but for its shins.
    pub fn body(&self, time: f32) -> Capsule {
        let (config, root) = (&self.style.sensor, self.root(time));
        let knee = config.min_height.min(self.height - 2.0 * config.radius);
        let (bottom, head) = match (self.vault.kind, self.is_over_the_top(root)) {
            (Move::Vault, true) => (self.top(), self.top() + config.clearance),
            (Move::Vault, false) => (self.underfoot(root) + knee, self.underfoot(root) + self.height),
            (Move::Mantle, true) => (self.top(), self.mantling_head(time, root)),
            (Move::Mantle, false) => {
                let head = self.mantling_head(time, root);
                ((root.y + knee).min(head - 2.0 * config.radius), head)
            }
        };
        Capsule::upright(root.with_y(bottom), config.radius, head - bottom)
    }

    fn first_head(&self) -> f32 {
        self.vault.take_off.y + self.offset.y + self.height
    }

    /// The head dips or rises to a height over the top before it gets there.
    fn vaulting_head(&self, time: f32, root: Vec3, over: f32) -> f32 {
        let ([down, up], radius, depth) = (self.contact(), self.radius(), self.depth(root));
        let arrived = ramp(0.0, down, time).max(ramp(-self.vault.distance.max(radius), -radius / 2.0, depth));
        let last_depth = self.depth(self.root(self.end()));
        let left =
            ramp(up, self.end(), time).min(ramp(self.vault.thickness + radius / 2.0, last_depth, depth));
        let (before, after) = (self.first_head(), self.far_side() + self.height);
        before + (over - before) * arrived + (after - over) * left
    }

    /// The head rises with the root until it has its clearance, and stays there until the body stands up.
    fn mantling_head(&self, time: f32, root: Vec3) -> f32 {
        let [down, up] = self.contact();
        let over = self.top() + self.style.sensor.clearance;
        let stooped = self.first_head().max(over).lerp(over, ramp(self.start(), down, time));
        let highest = stooped.lerp(self.vault.landing.y + self.height, ramp(up, self.end(), time));
        highest.min(root.y + self.height)
    }

    pub fn pose(&self, time: f32) -> Pose {
        let (vault, config, root) = (&self.vault, &self.style.sensor, self.root(time));
        let ([down, up], start, end) = (self.contact(), self.start(), self.end());
        let (head, steady_head) = match vault.kind {
            Move::Mantle => (self.mantling_head(time, root), self.mantling_head(time, root)),
            Move::Vault => {
                let highest = self.top() + config.clearance;
                let level = self.first_head().midpoint(self.far_side() + self.height);
                let levellest = level.max(self.top() + 2.0 * config.radius).min(highest);
                (self.vaulting_head(time, root, highest), self.vaulting_head(time, root, levellest))
            }
        };
        let eyes = root.with_y(head - config.radius * BROW);
        let hand_ramp = self.style.motion.hand_ramp;
        let coming_down = ramp((down - hand_ramp).max(start), down, time);
        let tilted = ramp(start, down, time) * (1.0 - ramp(down.midpoint(up), end, time));
        let to_the_hand = vault.hand - eyes;
        let nod = to_the_hand.y.atan2(to_the_hand.dot(vault.across).max(config.radius)).clamp(-NOD, NOD);
        let lean = if vault.kind == Move::Vault { -vault.side.sign() * LEAN } else { 0.0 };
        Pose {
            kind: vault.kind,
            root,
            facing: yaw_of(vault.across) + self.twist * (1.0 - self.lined_up(time)),
            eyes,
            steady_eyes: root.with_y(steady_head - config.radius * BROW),
            tilt: Vec2::new(nod, lean) * tilted,
            clip: self.clip_index,
            // What comes before the contact is a reach for a high ledge, and is left out for a low one.
            clip_time: if start > 0.0 { time.max(down) } else { time },
            hand: vault.hand,
            other_hand: vault.other_hand,
            hand_weight: coming_down * (1.0 - ramp(up, (up + hand_ramp).min(end), time)),
        }
    }
}
