//! What a player carries, and what it costs them to kill a monster.

use std::collections::{BTreeMap, BTreeSet};

use crate::audit::rules::{Amounts, Monster, Pickup, Rules, Weapon};

/// Less health than this is none. It keeps rounding from costing a shot.
const NO_HEALTH: f32 = 1.0e-3;

#[derive(Debug, Clone, Default)]
pub struct Inventory {
    weapons: BTreeSet<String>,
    pub ammo: BTreeMap<String, u32>,
}

/// A weapon that fires ammo, in the hands of one player and against one sort of monster.
#[derive(Clone, Copy)]
pub struct Gun<'a> {
    pub ammo: &'a str,
    /// The ammo that a shot uses.
    cost: u32,
    /// The health that a shot takes on average, with the misses counted.
    harm: f32,
}

impl<'a> Gun<'a> {
    /// None for a melee weapon, and for one that does not hurt the monster. With no monster, all damage is taken.
    pub fn new(weapon: &'a Weapon, accuracy: f32, monster: Option<&Monster>) -> Option<Self> {
        let ammo = weapon.ammo.as_ref()?.get_ref();
        let harm = weapon.damage.get_ref() * accuracy * share_taken(monster, ammo);
        (harm > 0.0).then_some(Self { ammo, cost: weapon.cost.map_or(1, u32::from), harm })
    }

    fn shots_for(&self, health: f32) -> u32 {
        ((health - NO_HEALTH) / self.harm).ceil().max(1.0) as u32
    }

    /// The ammo that it takes to deal some damage.
    pub fn ammo_for(&self, health: f32) -> u32 {
        self.shots_for(health).saturating_mul(self.cost)
    }
}

/// The share of the damage that a monster takes from a type of ammo or from a melee weapon.
fn share_taken(monster: Option<&Monster>, from: &str) -> f32 {
    monster.and_then(|monster| monster.takes.get(from)).map_or(1.0, |share| *share.get_ref())
}

impl Inventory {
    /// What a level is begun with, after any level before it.
    pub fn on_entering(rules: &Rules, carried: Option<Self>) -> Self {
        let tops_up = carried.is_none() || rules.start.top_up;
        let mut inventory = carried.unwrap_or_default();
        inventory.weapons.extend(rules.start.weapons.iter().map(|name| name.get_ref().clone()));
        for (name, ammo) in &rules.ammo {
            let held = inventory.ammo.entry(name.clone()).or_default();
            if tops_up && let Some(&least) = rules.start.ammo.get(name.as_str()) {
                *held = least.min(ammo.limit).max(*held);
            }
        }
        inventory
    }

    /// The weapons that are held, fire ammo, and hurt a monster.
    pub fn guns<'a>(&self, rules: &'a Rules, accuracy: f32, monster: Option<&Monster>) -> Vec<Gun<'a>> {
        self.weapons.iter().filter_map(|name| Gun::new(&rules.weapons[name], accuracy, monster)).collect()
    }

    /// Whether a weapon that is held fires a type of ammo.
    pub fn fires(&self, rules: &Rules, ammo: &str) -> bool {
        self.guns(rules, 1.0, None).iter().any(|gun| gun.ammo == ammo)
    }

    /// The damage that all the ammo would deal, each type from its best weapon.
    pub fn firepower(&self, rules: &Rules, accuracy: f32, monster: Option<&Monster>) -> f32 {
        let guns = self.guns(rules, accuracy, monster);
        let mut damage = 0.0;
        for (name, &held) in &self.ammo {
            let firing_it = guns.iter().filter(|gun| gun.ammo == name);
            damage += firing_it.map(|gun| (held / gun.cost) as f32 * gun.harm).fold(0.0, f32::max);
        }
        damage
    }

    /// The blows of the best melee weapon that deal some damage to a monster. None when no such weapon hurts it.
    pub fn blows_for(&self, rules: &Rules, monster: &Monster, health: f32) -> Option<f32> {
        let mut hardest = 0.0_f32;
        for name in &self.weapons {
            let weapon = &rules.weapons[name];
            if weapon.ammo.is_none() {
                hardest = hardest.max(weapon.damage.get_ref() * share_taken(Some(monster), name));
            }
        }
        (hardest > 0.0).then(|| (health / hardest).ceil())
    }

    /// Whether a pickup would add anything. A player who is full leaves a box lying.
    pub fn has_room_for(&self, rules: &Rules, pickup: &Pickup) -> bool {
        let has_room = |name: &String| self.ammo[name] < rules.ammo[name].limit;
        pickup.weapon.is_some() || pickup.ammo.keys().any(|name| has_room(name.get_ref()))
    }

    pub fn take(&mut self, rules: &Rules, pickup: &Pickup) {
        if let Some(weapon) = &pickup.weapon {
            self.give_weapon(weapon.get_ref());
        }
        self.add(rules, &pickup.ammo);
    }

    pub fn has_weapon(&self, name: &str) -> bool {
        self.weapons.contains(name)
    }

    pub fn give_weapon(&mut self, name: &str) {
        self.weapons.insert(name.into());
    }

    /// Adds ammo, up to the limit of each type.
    pub fn add(&mut self, rules: &Rules, amounts: &Amounts) {
        for (name, &amount) in amounts {
            let held = self.ammo.entry(name.get_ref().clone()).or_default();
            *held = held.saturating_add(amount).min(rules.ammo[name.get_ref()].limit).max(*held);
        }
    }

    /// Shoots at a monster that has some health, and gives the health that is left when the ammo runs out.
    /// The player uses the weapon that takes the smallest share of what they have for it.
    pub fn shoot(&mut self, rules: &Rules, accuracy: f32, monster: &Monster, mut health: f32) -> f32 {
        let guns = self.guns(rules, accuracy, Some(monster));
        while health > NO_HEALTH {
            let share = |gun: &Gun| gun.ammo_for(health) as f32 / self.ammo[gun.ammo] as f32;
            let loaded = guns.iter().filter(|gun| self.ammo[gun.ammo] >= gun.cost);
            let Some(gun) = loaded.min_by(|a, b| share(a).total_cmp(&share(b))) else { return health };
            let held = self.ammo.entry(gun.ammo.into()).or_default();
            let fired = gun.shots_for(health).min(*held / gun.cost);
            *held -= fired * gun.cost;
            health -= fired as f32 * gun.harm;
        }
        0.0
    }
}
