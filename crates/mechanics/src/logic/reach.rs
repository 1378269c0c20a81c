//! What a player can touch and shoot. Neither goes through a solid.

use glam::Vec3;

use super::{Kind, Logic, LogicState, ThingId};
use crate::world::{Bounds, Capsule, Hit, Purpose, World};

/// Metres that a shot carries.
pub const SHOT_RANGE: f32 = 80.0;
/// Metres by which a wall may stand before a thing and not hide it, as when the two are flush.
const FLUSH: f32 = 0.02;
/// Metres over its foot at which an item is reached for. That clears the floor that it lies on.
const GRIP_HEIGHT: f32 = 0.1;
/// Metres over the feet at which a liquid counts. A film thinner than this is dry.
const ANKLE: f32 = 0.03;
/// The heights that a player reaches from, as shares of their own.
const REACHES_FROM: [f32; 3] = [0.9, 0.5, 0.15];

impl Logic {
    /// The lines along which a body that is in a thing's volume reaches for it. The thing is touched if any of them
    /// is free of other solids. A door with no key senses the player from afar, so its lines have no length.
    /// `offset` is how far the thing has been carried.
    pub fn lines_of_reach(&self, id: ThingId, offset: Vec3, body: &Bounds) -> [[Vec3; 2]; 3] {
        let Some(thing) = self.things.get(id) else { return [[body.centre(); 2]; 3] };
        REACHES_FROM.map(|share| {
            let hand = body.centre().with_y(body.min.y + body.size().y * share);
            let goal = match thing.kind {
                Kind::Door if thing.key.is_none() => hand,
                kind if kind.is_point() && thing.triangles.is_empty() => {
                    thing.position + offset + Vec3::Y * GRIP_HEIGHT
                }
                kind if kind.is_solid() => self.bounds_at(id, thing.placement_at(0)).nearest(hand),
                _ => self.extents[id].moved(offset).nearest(hand),
            };
            [hand, goal.move_towards(hand, FLUSH)]
        })
    }

    /// Whether no other solid lies between a body and a thing.
    pub(super) fn is_within_reach(
        &self,
        id: ThingId,
        offset: Vec3,
        body: &Bounds,
        world: &dyn World,
    ) -> bool {
        self.lines_of_reach(id, offset, body).into_iter().any(|[hand, goal]| {
            let (direction, length) = (goal - hand).normalize_and_length();
            if length == 0.0 {
                return true;
            }
            let hit = world.cast(Capsule::ball(hand, 0.0), direction, length, Purpose::Seeing.into());
            hit.is_none_or(|hit| self.thing_of(hit.surface).is_some_and(|other| self.is_part_of(other, id)))
        })
    }

    /// Whether one thing is another, or a leaf of the same door.
    pub fn is_part_of(&self, part: ThingId, whole: ThingId) -> bool {
        part == whole || self.links_of(whole).twins.contains(&part)
    }

    /// What a shot would set off.
    pub fn aimed_at(
        &self,
        state: &LogicState,
        from: Vec3,
        direction: Vec3,
        world: &dyn World,
    ) -> Option<ThingId> {
        let direction = direction.try_normalize().filter(|_| from.is_finite())?;
        let is_target = |id: ThingId| {
            let thing = &self.things[id];
            thing.is_shootable()
                && !state.thing(id).is_gone
                && (!thing.is_switched() || self.is_on(state, id))
        };
        let ray = Capsule::ball(from, 0.0);
        let target_of = |hit: Hit| self.thing_of(hit.surface).filter(|&id| is_target(id));
        let mut reach = SHOT_RANGE;
        let mut target = None;
        if let Some(wall) = world.cast(ray, direction, reach, Purpose::Seeing.into()) {
            reach = wall.distance + FLUSH;
            let behind_it = || world.cast(ray, direction, reach, Purpose::Seeing.but(wall.surface));
            target = target_of(wall).or_else(|| target_of(behind_it()?));
        }
        for (id, thing) in self.things.iter().enumerate() {
            // What can be seen and is solid is hit as a surface. The rest is hit by its box.
            let is_surface =
                || thing.kind.is_solid() && thing.triangles.iter().any(|face| face.colour.is_some());
            if is_target(id)
                && !is_surface()
                && self.extents[id].size().is_finite()
                && let Some(distance) = self.bounds(state, id).entry(from, direction)
                && distance < reach
            {
                reach = distance;
                target = Some(id);
            }
        }
        target
    }

    /// The liquid at a point, as the level begins. Where several overlap, it is the one that does most damage.
    pub fn liquid_at(&self, point: Vec3) -> Option<ThingId> {
        self.present_liquid_at(&LogicState::default(), point)
    }

    /// The liquid that someone stands in, as the level begins.
    pub fn liquid_under(&self, feet: Vec3) -> Option<ThingId> {
        self.present_liquid_under(&LogicState::default(), feet)
    }

    /// The height to which a swimmer can rise from some feet, as the level begins; their own height when they are dry.
    pub fn surface_over(&self, feet: Vec3) -> f32 {
        self.present_surface_over(&LogicState::default(), feet)
    }

    /// The liquid at a point, of those that have not been removed.
    fn present_liquid_at(&self, state: &LogicState, point: Vec3) -> Option<ThingId> {
        let spot = Bounds { min: point, max: point };
        let near = self.liquids.iter().filter(|(_, bounds)| bounds.overlaps(&spot));
        near.map(|&(id, _)| id)
            .filter(|&id| !state.thing(id).is_gone && self.things[id].volume.contains(point))
            .max_by(|&a, &b| self.things[a].damage.total_cmp(&self.things[b].damage))
    }

    pub(super) fn present_liquid_under(&self, state: &LogicState, feet: Vec3) -> Option<ThingId> {
        self.present_liquid_at(state, feet + Vec3::Y * ANKLE)
    }

    pub(super) fn present_surface_over(&self, state: &LogicState, feet: Vec3) -> f32 {
        let mut surface = feet.y;
        while let Some(liquid) = self.present_liquid_under(state, feet.with_y(surface)) {
            let point = feet.with_y(surface + ANKLE);
            let hulls = self.things[liquid].volume.hulls.iter().filter(|hull| hull.contains(point));
            let top = hulls.map(|hull| hull.bounds.max.y).fold(surface, f32::max);
            if top <= surface {
                break;
            }
            surface = top;
        }
        surface
    }
}
