//! One player's run along a route: what they take, what they fight, and what they hold after each.

use super::{Course, inventory::Inventory, monsters::Sighting};
use crate::audit::rules::{Monster, Pickup, Rules};

/// Something that changes what the player holds.
pub struct Event<'a> {
    /// Metres along the route.
    pub at: f32,
    pub what: What<'a>,
    pub after: Inventory,
}

pub enum What<'a> {
    Took(usize, &'a Pickup),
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

    /// Whether the player took some of a type of ammo from a box or a weapon.
    pub fn supplies(&self, ammo: &str) -> bool {
        matches!(self.what, What::Took(_, pickup) if pickup.holds(ammo) > 0)
    }
}

/// What a cure would give the player, just before they meet a monster. It is not held to the limit of its type.
#[derive(Clone, Copy)]
pub struct Gift<'a> {
    pub before: usize,
    pub weapon: Option<&'a str>,
    pub ammo: &'a str,
    pub amount: u32,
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
    pub fn new(course: &'a Course<'a>, accuracy: f32, first: Inventory, gift: Option<Gift>) -> Self {
        let taken = vec![false; course.things.len()];
        let mut run = Self { course, rules: course.rules, accuracy, first, events: Vec::new(), taken };
        let mut held = run.first.clone();
        let mut passed = 0;
        for &sighting in &course.sightings {
            while course.passes.get(passed).is_some_and(|pass| pass.at <= sighting.at) {
                run.take(&mut held, course.passes[passed].pickup, course.passes[passed].at);
                passed += 1;
            }
            if let Some(gift) = gift.filter(|gift| gift.before == sighting.monster) {
                if let Some(weapon) = gift.weapon {
                    held.give_weapon(weapon);
                }
                let stock = held.ammo.entry(gift.ammo.into()).or_default();
                *stock = stock.saturating_add(gift.amount);
            }
            run.fight(&mut held, sighting, passed);
        }
        for pass in &course.passes[passed..] {
            run.take(&mut held, pass.pickup, pass.at);
        }
        run
    }

    fn take(&mut self, held: &mut Inventory, thing: usize, at: f32) {
        let pickup = &self.rules.pickups[&self.course.things[thing].class];
        if !self.taken[thing] && held.has_room_for(self.rules, pickup) {
            self.taken[thing] = true;
            held.take(self.rules, pickup);
            self.events.push(Event { at, what: What::Took(thing, pickup), after: held.clone() });
        }
    }

    /// A player who runs out in a fight dashes for the pickups ahead, as far along the route as the monster is from them.
    fn fight(&mut self, held: &mut Inventory, sighting: Sighting, passed: usize) {
        let (course, rules) = (self.course, self.rules);
        let Some(monster) = rules.monsters.get(&course.things[sighting.monster].class) else { return };
        let mut unpaid = held.shoot(rules, self.accuracy, monster, *monster.health.get_ref());
        for pass in &course.passes[passed..] {
            if unpaid == 0.0 || pass.at > sighting.at + sighting.distance {
                break;
            }
            self.take(held, pass.pickup, sighting.at);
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

    /// Whether all that is held would not see the player through a large fight, with some sort of monster or with any.
    pub fn is_short(&self, held: &Inventory, monster: Option<&Monster>) -> bool {
        held.firepower(self.rules, self.accuracy, monster) < self.rules.large_fight
    }
}
