//! One player's run along a route: what they take, what they fight, and what they hold after each.

use std::collections::BTreeMap;

use super::{Course, inventory::Inventory, monsters::Sighting, pickups::Pass};
use crate::audit::rules::{Monster, Pickup, Rules};

/// Something that changes what the player holds.
pub struct Event<'a> {
    /// Metres along the route.
    pub at: f32,
    pub what: What<'a>,
    pub after: Inventory,
}

pub enum What<'a> {
    /// It is taken a little before the route passes it, when the player dashes for it in a fight.
    Took(Pass, &'a Pickup),
    Fought(Fight<'a>),
}

#[derive(Clone, Copy)]
pub struct Fight<'a> {
    pub sighting: Sighting,
    pub monster: &'a Monster,
    /// The health that it has left when the ammo runs out.
    pub unpaid: f32,
}

impl<'a> Event<'a> {
    pub fn fight(&self) -> Option<&Fight<'a>> {
        match &self.what {
            What::Fought(fight) => Some(fight),
            What::Took(..) => None,
        }
    }

    /// Where the route passes the box or the weapon that the player took, if it held a type of ammo.
    pub fn supply_of(&self, ammo: &str) -> Option<f32> {
        match self.what {
            What::Took(pass, pickup) if pickup.holds(ammo) > 0 => Some(pass.at),
            _ => None,
        }
    }
}

/// What a cure would give the player, just before they meet a monster. It is not held to the limits of the types.
pub struct Gift<'a> {
    pub before: usize,
    /// For each type of ammo, the amount, and a weapon for it if the player needs one.
    pub ammo: BTreeMap<&'a str, (u32, Option<&'a str>)>,
}

pub struct Run<'a> {
    pub course: &'a Course<'a>,
    pub rules: &'a Rules,
    pub accuracy: f32,
    pub first: Inventory,
    pub events: Vec<Event<'a>>,
    /// For each thing, whether the player has taken it.
    pub taken: Vec<bool>,
}

impl<'a> Run<'a> {
    pub fn new(course: &'a Course<'a>, accuracy: f32, first: Inventory, gift: Option<&Gift>) -> Self {
        let taken = vec![false; course.things.len()];
        let mut run = Self { course, rules: course.rules, accuracy, first, events: Vec::new(), taken };
        let mut held = run.first.clone();
        let mut passed = 0;
        for &sighting in &course.sightings {
            while course.passes.get(passed).is_some_and(|pass| pass.at <= sighting.at) {
                run.take(&mut held, course.passes[passed], course.passes[passed].at);
                passed += 1;
            }
            if let Some(gift) = gift.filter(|gift| gift.before == sighting.monster) {
                for (&ammo, &(amount, weapon)) in &gift.ammo {
                    if let Some(weapon) = weapon {
                        held.give_weapon(weapon);
                    }
                    let stock = held.ammo.entry(ammo.into()).or_default();
                    *stock = stock.saturating_add(amount);
                }
            }
            run.fight(&mut held, sighting, passed);
        }
        for &pass in &course.passes[passed..] {
            run.take(&mut held, pass, pass.at);
        }
        run
    }

    fn take(&mut self, held: &mut Inventory, pass: Pass, at: f32) {
        let pickup = self.course.pickup(pass);
        if !self.taken[pass.pickup] && held.has_room_for(self.rules, pickup) {
            self.taken[pass.pickup] = true;
            held.take(self.rules, pickup);
            self.events.push(Event { at, what: What::Took(pass, pickup), after: held.clone() });
        }
    }

    /// A player who is short in a fight dashes for the pickups ahead, as far along the route as the monster is from
    /// them: for weapons at once, and for ammo when theirs runs out.
    fn fight(&mut self, held: &mut Inventory, sighting: Sighting, passed: usize) {
        let (course, rules) = (self.course, self.rules);
        let Some(monster) = rules.monsters.get(&course.things[sighting.monster].class) else { return };
        let health = *monster.health.get_ref();
        let ahead =
            course.passes[passed..].iter().take_while(|pass| pass.at <= sighting.at + sighting.distance);
        if held.firepower(rules, self.accuracy, Some(monster)) < health {
            for &pass in ahead.clone().filter(|&&pass| course.pickup(pass).weapon.is_some()) {
                self.take(held, pass, sighting.at);
            }
        }
        let mut unpaid = held.shoot(rules, self.accuracy, monster, health);
        for &pass in ahead {
            if unpaid == 0.0 {
                break;
            }
            self.take(held, pass, sighting.at);
            unpaid = held.shoot(rules, self.accuracy, monster, unpaid);
        }
        held.add(rules, &monster.drops);
        let what = What::Fought(Fight { sighting, monster, unpaid });
        self.events.push(Event { at: sighting.at, what, after: held.clone() });
    }

    /// What the player holds at the end.
    pub fn last(&self) -> &Inventory {
        self.events.last().map_or(&self.first, |event| &event.after)
    }

    /// What the player holds once they are some metres along the route.
    pub fn held_at(&self, metres: f32) -> &Inventory {
        let count = self.events.partition_point(|event| event.at <= metres);
        self.events[..count].last().map_or(&self.first, |event| &event.after)
    }

    /// The first place, from some metres on, at which the player is not short of ammo.
    pub fn restocked_after(&self, metres: f32) -> f32 {
        if !self.is_short(self.held_at(metres), None) {
            return metres;
        }
        let restocked =
            self.events.iter().find(|event| event.at > metres && !self.is_short(&event.after, None));
        restocked.map_or(f32::INFINITY, |event| event.at)
    }

    /// Whether all that is held would not see the player through a large fight, with some sort of monster or with any.
    pub fn is_short(&self, held: &Inventory, monster: Option<&Monster>) -> bool {
        held.firepower(self.rules, self.accuracy, monster) < self.rules.large_fight
    }
}
