//! What passes between one player and the things that they touch, shoot or swim in.

use glam::Vec3;

use super::{Attack, EventKind, Kind, Step, Thing, ThingId, Visitor};
use crate::{
    player::{Arrival, Ladder, Surroundings},
    world::{Bounds, World},
};

/// Metres over a destination at which a player arrives, which clears a floor that is not quite level.
const ARRIVAL_HEIGHT: f32 = 0.09;
/// Metres beside the body, and under its feet, within which a ladder is at hand.
pub(super) const LADDER_REACH: Vec3 = Vec3::new(0.1, 0.5, 0.1);

impl Step<'_> {
    pub(super) fn visit(&mut self, index: usize, visitor: &mut Visitor, world: &dyn World) {
        let logic = self.logic;
        visitor.surroundings = Surroundings::default();
        if let Some(attack) = visitor.attack.take() {
            self.attack(index, attack, world);
        }
        self.swim(index, visitor);

        let body = visitor.body.bounds();
        let touched_before = visitor.touching.len();
        for (id, bounds) in &logic.touchable {
            if (bounds.overlaps(&body) || self.state.things[*id].is_teleported)
                && self.touches(*id, &body, world)
            {
                // A door is touched once, however many of its leaves the player is at.
                let is_new = !visitor.touching.iter().any(|&touched| logic.is_part_of(touched, *id));
                visitor.touching.push(*id);
                self.touch(*id, index, visitor, is_new);
            }
        }
        visitor.touching.drain(..touched_before);
    }

    fn attack(&mut self, visitor: usize, attack: Attack, world: &dyn World) {
        let target = match attack {
            Attack::Shot { from, direction } => self.logic.aimed_at(self.state, from, direction, world),
            Attack::Fight(monster) => self.logic.is_awake(self.state, monster).then_some(monster),
        };
        if let Some(target) = target {
            self.set_off(target, Some(visitor));
        }
    }

    fn swim(&mut self, index: usize, visitor: &mut Visitor) {
        let feet = visitor.body.feet;
        // The feet may be out of the bottom of a liquid that hangs in the air.
        for wetted in [feet, feet + Vec3::Y * visitor.body.height / 2.0] {
            if let Some(liquid) = self.logic.present_liquid_under(self.state, wetted) {
                visitor.surroundings.water_depth =
                    self.logic.present_surface_over(self.state, wetted) - feet.y;
                self.harm(liquid, index);
                return;
            }
        }
    }

    fn harm(&mut self, id: ThingId, visitor: usize) {
        let thing = &self.logic.things[id];
        if thing.is_deadly() {
            self.report(id, Some(visitor), EventKind::Killed);
        } else if thing.damage > 0.0 {
            self.report(id, Some(visitor), EventKind::Hurt(thing.damage * self.seconds));
        }
    }

    fn touches(&self, id: ThingId, body: &Bounds, world: &dyn World) -> bool {
        let thing = &self.logic.things[id];
        let now = &self.state.things[id];
        if now.is_gone || (thing.is_dormant && !self.logic.is_on(self.state, id)) {
            return false;
        }
        let is_displaced = now.is_teleported || thing.carrier.is_some();
        let offset = if is_displaced { self.logic.placement(self.state, id).position } else { Vec3::ZERO };
        let reach = if thing.kind == Kind::Ladder { reach_for_a_ladder(body) } else { *body };
        thing.volume.touches(&reach.moved(-offset)) && self.logic.is_within_reach(id, offset, body, world)
    }

    /// `is_new` says that the player did not touch it in the step before.
    fn touch(&mut self, id: ThingId, index: usize, visitor: &mut Visitor, is_new: bool) {
        let logic = self.logic;
        let thing = &logic.things[id];
        let needed_key = thing.key.as_ref().filter(|_| self.state.things[id].times_set_off == 0);
        if needed_key.is_some_and(|key| visitor.inventory.count(key) == 0) {
            self.state.things[id].is_tried = true;
            if is_new {
                self.report(id, Some(index), EventKind::Locked);
            }
            return;
        }
        let mut is_set_off = false;
        match thing.kind {
            Kind::Teleporter => is_set_off = self.teleport(id, index, visitor),
            Kind::JumpPad => {
                visitor.surroundings.throw = Some(thing.throw(visitor.body.feet, visitor.body.gravity));
                if is_new {
                    self.report(id, Some(index), EventKind::Threw);
                }
            }
            Kind::Ladder => {
                // Where one ladder stands on another, the upper one takes the climber on.
                let ladder = thing.as_ladder();
                if visitor.surroundings.ladder.is_none_or(|other| other.top() < ladder.top()) {
                    visitor.surroundings.ladder = Some(ladder);
                }
            }
            Kind::Hazard => self.harm(id, index),
            // A player who stays at such a door must not turn it round in every step.
            Kind::Door if thing.toggles && !is_new && needed_key.is_none() => {}
            Kind::Key | Kind::Pickup => is_set_off = self.pick_up(id, index, visitor),
            _ => is_set_off = self.set_off(id, Some(index)),
        }
        if let Some(key) = needed_key
            && is_set_off
            && thing.uses_key_up
        {
            visitor.inventory.spend(key);
        }
    }

    /// Sends a player through a teleporter. False when it is off, or when another has sent them in this step.
    fn teleport(&mut self, id: ThingId, index: usize, visitor: &mut Visitor) -> bool {
        let Some(destination) = self.logic.destination(id) else { return false };
        if !self.logic.is_on(self.state, id) || visitor.surroundings.teleport.is_some() {
            return false;
        }
        let feet = destination.position + Vec3::Y * ARRIVAL_HEIGHT;
        visitor.surroundings.teleport = Some(Arrival { feet, facing: destination.facing });
        self.set_off(id, Some(index))
    }

    /// Gives a player as much of an item as they can carry. False when they leave it lying.
    fn pick_up(&mut self, id: ThingId, index: usize, visitor: &mut Visitor) -> bool {
        let thing = &self.logic.things[id];
        let Some(item) = thing.item() else { return false };
        let room = thing.carry_limit.unwrap_or(u32::MAX).saturating_sub(visitor.inventory.count(item));
        let is_taken = room > 0 && self.set_off(id, Some(index));
        if is_taken {
            visitor.inventory.add(item, thing.amount.min(room));
        }
        is_taken
    }
}

impl super::Logic {
    /// Whether a thing is a monster that has been woken or let in, and not yet defeated.
    pub fn is_awake(&self, state: &super::LogicState, id: ThingId) -> bool {
        let now = state.thing(id);
        let is_monster = self.things.get(id).is_some_and(|thing| thing.kind == Kind::Monster);
        is_monster && !now.is_gone && (now.signals > 0 || now.is_teleported)
    }

    /// A thing as a ladder.
    pub fn ladder(&self, id: ThingId) -> Ladder {
        self.things.get(id).map_or_else(Ladder::default, Thing::as_ladder)
    }
}

/// What a body must reach into a ladder's volume with. Someone on the ledge over its top is at the ladder too.
fn reach_for_a_ladder(body: &Bounds) -> Bounds {
    Bounds { min: body.min - LADDER_REACH, max: body.max + LADDER_REACH.with_y(0.0) }
}
