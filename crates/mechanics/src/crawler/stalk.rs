//! Stalking: whether a crawler is watched, what it does about that, and which ways keep it out of view.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{CrawlerConfig, Crumb, StalkConfig};
use crate::world::{Capsule, Purpose, SurfaceId, World};

/// Seconds for which it must be unwatched before it moves again, so that a wavering aim does not make it twitch.
const THAW: f32 = 0.2;
/// Prey that gets this many times the freezing distance away from a rush is stalked again.
const ESCAPE: f32 = 2.0;
/// An ambush lies within this share of the pounce's range, so that it is still in range if the prey shifts.
const AMBUSH_RANGE: f32 = 0.85;
/// A surface is a floor or a ceiling when the height of its normal is beyond this, and otherwise a wall.
const LEVEL: f32 = 0.5;
/// How exposed a wall is, where a floor is 1 and a ceiling is 0.
const WALL_EXPOSURE: f32 = 0.25;
/// Radians that a watcher must turn before a new way round their view is sought.
const NEW_VIEW: f32 = 0.5;

/// Somebody whose gaze a stalking crawler avoids.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Watcher {
    /// Where they look from.
    pub eye: Vec3,
    /// The unit direction that they look in.
    pub direction: Vec3,
    /// Their own surface, which hides nothing from them. For prey it is the prey's `id`.
    pub id: SurfaceId,
}

impl Watcher {
    fn faces(&self, point: Vec3, angle: f32) -> bool {
        (point - self.eye).angle_between(self.direction) < angle
    }

    pub(super) fn sees(&self, point: Vec3, angle: f32, world: &dyn World) -> bool {
        let (way, distance) = (self.eye - point).normalize_and_length();
        self.faces(point, angle)
            && world.cast(Capsule::ball(point, 0.0), way, distance, Purpose::Seeing.but(self.id)).is_none()
    }
}

/// How a crawler goes about a chase.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Tactic {
    /// It has only now seen its prey, or is in no chase.
    #[default]
    Undecided,
    /// It creeps to an ambush.
    Stalk,
    /// It keeps still, with the seconds that it has done so, and those since it was last watched.
    Freeze { seconds: f32, unwatched: f32 },
    /// It takes the shortest way, and stalks again if the prey gets well away.
    Rush,
    /// It takes the shortest way for the rest of the chase.
    Charge,
}

impl Tactic {
    pub fn is_stealthy(self) -> bool {
        matches!(self, Self::Stalk | Self::Freeze { .. })
    }

    pub fn is_frozen(self) -> bool {
        matches!(self, Self::Freeze { .. })
    }

    /// The tactic after some more seconds of a chase, with the prey so many metres away.
    pub fn next(self, config: &StalkConfig, distance: f32, is_watched: bool, elapsed: f32) -> Self {
        if !config.enabled {
            return Self::Rush;
        }
        let is_far = distance > config.freeze_distance;
        match self {
            Self::Undecided if is_far => Self::Stalk,
            Self::Undecided => Self::Rush,
            Self::Stalk | Self::Freeze { .. } if is_watched && !is_far => Self::Rush,
            Self::Stalk if is_watched => Self::Freeze { seconds: 0.0, unwatched: 0.0 },
            Self::Freeze { seconds, .. } if seconds > config.patience => Self::Charge,
            Self::Freeze { unwatched, .. } if unwatched > THAW => Self::Stalk,
            Self::Freeze { seconds, unwatched } => Self::Freeze {
                seconds: seconds + elapsed,
                unwatched: if is_watched { 0.0 } else { unwatched + elapsed },
            },
            Self::Rush if distance > ESCAPE * config.freeze_distance.max(1.0) => Self::Stalk,
            Self::Stalk | Self::Rush | Self::Charge => self,
        }
    }
}

/// What a stalk makes for: any crumb from which the prey can be struck, by the least exposed way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ambush {
    pub prey: Vec3,
    /// Metres from the prey within which it lies.
    pub range: f32,
    watcher: Option<Watcher>,
    watch_angle: f32,
    stealth: f32,
}

impl Ambush {
    /// The view that is avoided is that of the watcher who is nearest to the prey, which is the prey's own if it has one.
    pub fn new(config: &CrawlerConfig, prey: Vec3, watchers: &[Watcher]) -> Self {
        let strike = if config.pounce.enabled { config.pounce.range } else { config.stalk.freeze_distance };
        let nearest = watchers.iter().min_by(|a, b| a.eye.distance(prey).total_cmp(&b.eye.distance(prey)));
        Self {
            prey,
            range: (strike * AMBUSH_RANGE).max(2.0 * config.reach),
            watcher: nearest.copied(),
            watch_angle: config.stalk.watch_angle,
            stealth: config.stalk.stealth,
        }
    }

    /// How many times its length the way to a crumb seems.
    pub fn toll(&self, crumb: &Crumb) -> f32 {
        let mut exposure = if crumb.normal.y > LEVEL {
            1.0
        } else if crumb.normal.y > -LEVEL {
            WALL_EXPOSURE
        } else {
            0.0
        };
        if self.watcher.is_some_and(|watcher| watcher.faces(crumb.position, self.watch_angle)) {
            exposure += 1.0;
        }
        1.0 + self.stealth * exposure
    }

    /// Whether the prey has since moved so many metres, or turned. Keeping a way until then stops it from dithering.
    pub fn is_outdated_by(&self, now: &Self, metres: f32) -> bool {
        let has_turned = match (self.watcher, now.watcher) {
            (Some(then), Some(now)) => then.direction.dot(now.direction) < NEW_VIEW.cos(),
            _ => false,
        };
        has_turned || self.prey.distance(now.prey) > metres
    }
}
