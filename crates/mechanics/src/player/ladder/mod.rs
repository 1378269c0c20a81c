//! Ladders: their shape, how they are climbed, and where the climber's hands and feet are.

mod climb;
mod holds;
mod ledge;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub(super) use self::climb::Climb;
pub use self::holds::LadderHolds;
use crate::{
    saved::sane,
    world::{Capsule, Purpose, World},
};

/// Metres across a ladder whose width is not given.
const USUAL_WIDTH: f32 = 0.6;
/// Metres from a ladder within which a wall is the one that it leans on.
const WALL_REACH: f32 = 1.0;
/// Metres from a ladder at which the deck that it leads to is looked for.
const DECK_DISTANCE: f32 = 0.4;
/// Metres over a ladder's top, and under it, between which that deck may lie. Rails often stand over the deck.
const DECK_ABOVE: f32 = 0.5;
const DECK_BELOW: f32 = 1.5;
/// Metres of lean for each metre of height under which a ladder is upright, and has two sides to climb.
const LEAST_LEAN: f32 = 0.02;
/// Metres beyond which a ladder's place or size is a mistake.
const LARGEST: f32 = 1.0e9;

/// A straight ladder, which is upright or leans by up to 45°.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Ladder {
    /// The middle of its lower end, in the plane of its rungs.
    #[serde(deserialize_with = "sane")]
    pub foot: Vec3,
    /// Metres by which its top is higher than its foot.
    #[serde(deserialize_with = "sane")]
    pub height: f32,
    /// The level direction, as X and Z, that is square to its rungs. Either sign will do.
    #[serde(deserialize_with = "sane")]
    pub normal: Vec2,
    /// Metres, as X and Z, from its foot to the point under its top. One that leans is climbed on its upper side.
    #[serde(deserialize_with = "sane")]
    pub lean: Vec2,
    /// Metres along a rung. A climber keeps to the middle of a narrow ladder, and goes up a wide one anywhere.
    #[serde(deserialize_with = "sane")]
    pub width: f32,
}

impl Ladder {
    /// An upright one, 0.6 m wide.
    pub const fn upright(foot: Vec3, height: f32, normal: Vec2) -> Self {
        Self { foot, height, normal, lean: Vec2::ZERO, width: USUAL_WIDTH }
    }

    fn is_usable(&self) -> bool {
        let lengths = [self.foot.length(), self.height, self.normal.length(), self.lean.length(), self.width];
        self.height > 0.0 && lengths.iter().all(|length| (0.0..LARGEST).contains(length))
    }

    /// The height of its upper end.
    pub fn top(&self) -> f32 {
        self.foot.y + self.height
    }

    /// How far its middle moves for each metre of height.
    fn rise(&self) -> Vec3 {
        let lean = (self.lean / self.height.max(f32::EPSILON)).clamp_length_max(1.0);
        Vec3::new(lean.x, 1.0, lean.y)
    }

    /// The direction from its foot to its top.
    pub fn up(&self) -> Vec3 {
        self.rise().normalize_or(Vec3::Y)
    }

    /// The middle of the ladder at a height in the world. Past its ends, the line goes on.
    pub fn middle_at(&self, height: f32) -> Vec3 {
        self.foot + self.rise() * (height - self.foot.y)
    }

    fn level_normal(&self) -> Vec3 {
        Vec3::new(self.normal.x, 0.0, self.normal.y).normalize_or(Vec3::X)
    }

    /// The level direction that it leans in, which is the one that its climber faces. None when it is upright.
    pub fn leans_towards(&self) -> Option<Vec3> {
        let normal = self.level_normal();
        let lean = self.rise().dot(normal);
        (lean.abs() > LEAST_LEAN).then(|| normal * lean.signum())
    }

    /// The level direction that someone at `feet` faces to climb it. That is the way that it leans, or else towards
    /// its wall, or else towards the deck at its top, or else towards the ladder itself.
    pub fn facing(&self, feet: Vec3, world: &dyn World) -> Vec3 {
        if let Some(direction) = self.leans_towards() {
            return direction;
        }
        let normal = self.level_normal();
        let [wall_ahead, wall_behind] = [normal, -normal].map(|side| self.distance_to_wall(side, world));
        if wall_ahead != wall_behind {
            return if wall_ahead < wall_behind { normal } else { -normal };
        }
        let [deck_ahead, deck_behind] = [normal, -normal].map(|side| self.has_deck(side, world));
        if deck_ahead != deck_behind {
            return if deck_ahead { normal } else { -normal };
        }
        normal * (self.foot - feet).dot(normal).signum()
    }

    fn distance_to_wall(&self, side: Vec3, world: &dyn World) -> f32 {
        let middle = Capsule::ball(self.middle_at(self.foot.y + self.height / 2.0), 0.0);
        let wall = world.cast(middle, side, WALL_REACH, Purpose::Moving.into());
        wall.map_or(WALL_REACH, |wall| wall.distance)
    }

    fn has_deck(&self, side: Vec3, world: &dyn World) -> bool {
        let over_the_deck = self.middle_at(self.top()) + side * DECK_DISTANCE + Vec3::Y * DECK_ABOVE;
        let depth = DECK_ABOVE + DECK_BELOW.min(self.height / 2.0);
        world.cast(Capsule::ball(over_the_deck, 0.0), Vec3::NEG_Y, depth, Purpose::Moving.into()).is_some()
    }
}
