//! Walking a route with weapons and ammo.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::rules::{Amounts, Monster, Pickup, Rules, Weapon};

#[derive(Debug, Clone, Default)]
pub struct Inventory {
    weapons: BTreeSet<String>,
    pub ammo: BTreeMap<String, u32>,
}

#[derive(Clone, Copy)]
pub enum Meeting<'a> {
    Pickup(&'a Pickup),
    Monster(&'a Monster),
}

/// A pickup or a monster, where the route meets it.
pub struct Event<'a> {
    pub at: f32,
    pub position: Vec3,
    pub class: &'a str,
    pub meeting: Meeting<'a>,
    /// What the player holds afterwards.
    pub after: Inventory,
    /// The health that a monster has left when the ammo runs out.
    pub unpaid: f32,
}

impl Event<'_> {
    pub fn health(&self) -> Option<f32> {
        if let Meeting::Monster(monster) = self.meeting { Some(*monster.health.get_ref()) } else { None }
    }

    /// The types of ammo that a pickup holds.
    pub fn supplies(&self) -> impl Iterator<Item = &str> {
        let amounts = if let Meeting::Pickup(pickup) = self.meeting { Some(&pickup.ammo) } else { None };
        amounts
            .into_iter()
            .flatten()
            .filter(|(_, amount)| **amount > 0)
            .map(|(name, _)| name.get_ref().as_str())
    }
}

impl Inventory {
    /// What a level is begun with, after any level before it.
    pub fn on_entering(rules: &Rules, carried: Option<Self>) -> Self {
        let tops_up = carried.is_none() || rules.start.top_up;
        let mut inventory = carried.unwrap_or_default();
        inventory.weapons.extend(rules.start.weapons.iter().map(|name| name.get_ref().clone()));
        for (name, ammo) in &rules.ammo {
            let least = rules
                .start
                .ammo
                .get(name.as_str())
                .filter(|_| tops_up)
                .map_or(0, |&amount| amount.min(ammo.limit));
            let held = inventory.ammo.entry(name.clone()).or_default();
            *held = least.max(*held);
        }
        inventory
    }

    /// Whether a weapon that is held fires a type of ammo.
    pub fn fires(&self, rules: &Rules, ammo: &str) -> bool {
        self.weapons.iter().any(|weapon| rules.weapons[weapon].ammo.get_ref() == ammo)
    }

    /// Takes a pickup or fights a monster, and returns the health that there was no ammo for.
    pub fn meet(&mut self, rules: &Rules, meeting: Meeting) -> f32 {
        match meeting {
            Meeting::Pickup(pickup) => {
                self.weapons.extend(pickup.weapon.iter().map(|name| name.get_ref().clone()));
                self.add(rules, &pickup.ammo);
                0.0
            }
            Meeting::Monster(monster) => {
                let unpaid = self.shoot(rules, monster);
                self.add(rules, &monster.drops);
                unpaid
            }
        }
    }

    fn add(&mut self, rules: &Rules, amounts: &Amounts) {
        for (name, &amount) in amounts {
            let held = self.ammo.entry(name.get_ref().clone()).or_default();
            *held = held.saturating_add(amount).min(rules.ammo[name.get_ref()].limit);
        }
    }

    /// The player uses the weapon that takes the smallest share of what they have for it.
    fn shoot(&mut self, rules: &Rules, monster: &Monster) -> f32 {
        let mut health = *monster.health.get_ref();
        let cost = |weapon: &Weapon| weapon.cost.map_or(1, u32::from);
        let harm = |weapon: &Weapon| {
            let taken = monster.takes.get(&weapon.ammo).map_or(1.0, |share| *share.get_ref());
            weapon.damage.get_ref() * rules.accuracy * taken
        };
        while health > 1e-3 {
            let shots = |weapon: &Weapon| (health / harm(weapon) - 1e-4).ceil().max(1.0) as u32;
            let held = |weapon: &Weapon| self.ammo[weapon.ammo.get_ref()];
            let share = |weapon: &Weapon| shots(weapon) as f32 * cost(weapon) as f32 / held(weapon) as f32;
            let loaded = self
                .weapons
                .iter()
                .map(|name| &rules.weapons[name])
                .filter(|weapon| held(weapon) >= cost(weapon) && harm(weapon) > 0.0);
            let Some(weapon) = loaded.min_by(|a, b| share(a).total_cmp(&share(b))) else { return health };
            let fired = shots(weapon).min(held(weapon) / cost(weapon));
            health -= fired as f32 * harm(weapon);
            self.ammo.entry(weapon.ammo.get_ref().clone()).and_modify(|held| *held -= fired * cost(weapon));
        }
        0.0
    }
}
