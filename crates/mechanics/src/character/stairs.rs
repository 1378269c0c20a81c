//! Walking, and what counts as a step.
//!
//! A step is anything that leads to a tread: a floor that is no more than a step higher than the last one, and has
//! room for a foot. The shape of its front does not matter. The round foot rolls up that front over as many strides
//! as it takes, and stands on it meanwhile.

use glam::Vec3;

use super::body::{Blocks, Body, Footing, GRAZE, SKIN, inward};
use crate::world::{Capsule, Hit, Purpose};

/// The least stride inward that gets the capsule's round foot onto a step, in metres.
const FOOTHOLD: f32 = 0.04;
/// Metres by which that stride must pass the place where the step stopped it, or the foot would miss the step.
const PAST_THE_SKIN: f32 = 1.5 * SKIN;
/// Metres of room that a tread must have behind its edge. A wall's courses are set back by less.
/// A small character needs only a third of its radius.
const LEAST_TREAD: f32 = 0.1;
/// The most places behind a sloped or rounded front at which its tread is looked for.
const MOST_SAMPLES: u16 = 16;
/// A surface whose normal rises by less than this is upright, and holds nothing up.
const UPRIGHT: f32 = 0.02;
/// The sine of the angle under which a character walks along a step, and not at it.
const GLANCING: f32 = 0.02;
/// Metres that a stride up a step must gain, when it is blocked at the top too.
const LEAST_GAIN: f32 = 1e-4;

/// How a stride ended.
pub struct Stride {
    /// None when it has walked off the floor.
    pub floor: Option<Hit>,
    pub blocks: Blocks,
}

impl Body<'_> {
    /// Walks a level stride from the floor `ground`, up a step or down one. `stick` is the way that it is steered.
    pub fn walk(&mut self, stride: Vec3, stick: Vec3, ground: &Hit) -> Stride {
        let start = *self;
        let blocks = self.slide(stride, Purpose::Moving.into());
        if let Some(obstacle) = blocks.hits[1].or(blocks.hits[0])
            && heads_into(&obstacle, stride, stick)
        {
            let mut longer_stride = stride;
            if !start.is_rolling_up(ground) {
                let inward = inward(&obstacle);
                let foothold = FOOTHOLD.max((self.feet - start.feet).dot(inward) + PAST_THE_SKIN);
                longer_stride += inward * (foothold - stride.dot(inward)).max(0.0);
            }
            let mut climber = start;
            if let Some(climbed) = climber.step_up(longer_stride, ground) {
                let gain = (climber.feet - self.feet).dot(stride.normalize_or_zero());
                if climbed.blocks.hits[0].is_none() || gain > LEAST_GAIN {
                    *self = climber;
                    return climbed;
                }
            }
        }
        let cling = self.config.step + stride.length() * self.config.slope.tan() + SKIN;
        let floor = self.settle(cling, Footing::StepsUpTo(self.highest_tread(ground)));
        Stride { floor, blocks }
    }

    fn highest_tread(&self, ground: &Hit) -> f32 {
        ground.point.y.max(self.feet.y) + self.config.step + SKIN
    }

    /// Whether its foot is well onto the front of a step.
    fn is_rolling_up(&self, ground: &Hit) -> bool {
        !self.is_floor(ground.normal) && ground.normal.y > 2.0 * GRAZE
    }

    /// Rises by a step, takes a stride, and comes down. None unless that ends on something higher.
    fn step_up(&mut self, stride: Vec3, ground: &Hit) -> Option<Stride> {
        let lowest = self.feet.y;
        let highest = self.highest_tread(ground);
        let (rise, _) = self.free(Vec3::Y, highest - lowest, Purpose::Moving.into());
        self.feet.y += rise;
        let blocks = self.slide(stride, Purpose::Moving.into());
        let floor = self.settle(self.feet.y - lowest + SKIN, Footing::StepsUpTo(highest))?;
        let is_a_step = floor.point.y <= highest && floor.point.y > lowest + SKIN;
        is_a_step.then_some(Stride { floor: Some(floor), blocks })
    }

    /// A steep contact under the foot as ground, if it is part of a step. Its point is then on that step's tread.
    pub fn step_underfoot(&self, contact: &Hit, highest: f32) -> Option<Hit> {
        if contact.normal.y <= UPRIGHT {
            return None;
        }
        Some(Hit { point: self.tread_behind(contact, highest)?, ..*contact })
    }

    /// Whether a contact in the air is with one of a flight of stairs: a step that has a floor before it too.
    pub fn is_stair(&self, contact: &Hit) -> bool {
        let highest = self.feet.y + self.config.step + SKIN;
        let Some(tread) = self.tread_behind(contact, highest) else { return false };
        let before_it = (contact.point - inward(contact) * self.least_tread()).with_y(tread.y);
        self.floor_under(before_it, self.config.step + SKIN).is_some()
    }

    /// A point on the tread that a steep contact leads to, which is no higher in the world than `highest`.
    fn tread_behind(&self, contact: &Hit, highest: f32) -> Option<Vec3> {
        /// Metres over and under an edge within which its tread is.
        const EDGE: f32 = 0.05;
        let inward = inward(contact);
        if contact.point.y > highest || contact.normal.y < -UPRIGHT {
            return None;
        }
        let is_tread = |point: &Vec3| point.y <= highest && self.has_room_for_a_foot(*point, inward);
        let over_the_edge = contact.point + inward * SKIN + Vec3::Y * EDGE;
        if let Some(tread) = self.floor_under(over_the_edge, 2.0 * EDGE).filter(is_tread) {
            return Some(tread);
        }

        // The front is sloped, rounded or moulded. Since it is too steep to walk on, it cannot run back far.
        let step = self.config.step;
        let longest_run = (step / self.config.slope.tan()).min(2.0 * step) + self.least_tread();
        let top = highest.min(contact.point.y + step) + SKIN;
        let over_the_front = (contact.point - inward * SKIN).with_y(top);
        let wall =
            self.world.cast(Capsule::ball(over_the_front, 0.0), inward, longest_run, Purpose::Moving.into());
        let clear_run = wall.map_or(longest_run, |wall| wall.distance);
        let spacing = (self.least_tread() / 2.0).max(longest_run / f32::from(MOST_SAMPLES));
        for sample in 0..MOST_SAMPLES {
            let run = 2.0 * SKIN + spacing * f32::from(sample);
            if run >= clear_run {
                break;
            }
            let floor = self.floor_under(over_the_front + inward * run, top - contact.point.y + SKIN);
            if let Some(tread) = floor.filter(is_tread) {
                return Some(tread);
            }
        }
        None
    }

    /// Where a ray from a point meets a floor, within `depth` under that point.
    fn floor_under(&self, point: Vec3, depth: f32) -> Option<Vec3> {
        let hit = self.world.cast(Capsule::ball(point, 0.0), Vec3::NEG_Y, depth, Purpose::Moving.into())?;
        (hit.distance > 0.0 && self.is_floor(hit.normal)).then_some(hit.point)
    }

    fn least_tread(&self) -> f32 {
        LEAST_TREAD.min(self.config.radius / 3.0)
    }

    /// Whether a shin at a point of a floor can go inward by a tread, over nothing steeper than a floor.
    pub fn has_room_for_a_foot(&self, point: Vec3, inward: Vec3) -> bool {
        let ankle = point + Vec3::Y * (self.least_tread() * self.config.slope.tan() + 2.0 * SKIN);
        let shin = Capsule { ends: [ankle, ankle + Vec3::Y * self.config.step], radius: SKIN / 2.0 };
        inward == Vec3::ZERO
            || self.world.cast(shin, inward, self.least_tread(), Purpose::Moving.into()).is_none()
    }
}

/// An obstacle takes away the speed that goes into it, so a short stride tells less than the stick does.
fn heads_into(obstacle: &Hit, stride: Vec3, stick: Vec3) -> bool {
    [stride, stick].iter().any(|way| way.normalize_or_zero().dot(inward(obstacle)) > GLANCING)
}
