//! Where a player runs out of ammo, and how much would have seen them through.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    inventory::{Gun, Inventory},
    run::{Event, Fight, Gift, Run},
};
use crate::audit::rules::Monster;

/// The fights from running out until the player is well stocked again.
pub struct Shortage<'a> {
    /// Those that there was not enough ammo for. There is at least one.
    pub fights: Vec<Fight<'a>>,
    /// The blows of a melee weapon that would finish them all.
    blows: f32,
}

impl Shortage<'_> {
    pub fn first(&self) -> &Fight<'_> {
        &self.fights[0]
    }

    /// Metres along the route at which it begins and ends.
    pub fn span(&self) -> (f32, f32) {
        (self.first().sighting.at, self.fights[self.fights.len() - 1].sighting.at)
    }

    pub fn includes(&self, monster: usize) -> bool {
        self.fights.iter().any(|fight| fight.sighting.monster == monster)
    }
}

impl<'a> Run<'a> {
    /// The shortages that a few blows of a melee weapon do not get the player through.
    pub fn shortages(&self) -> Vec<Shortage<'a>> {
        let rules = self.rules;
        let mut shortages: Vec<Shortage> = Vec::new();
        let mut wanting = None;
        for event in &self.events {
            let Some(&fight) = event.fight().filter(|fight| fight.unpaid > 0.0) else {
                if wanting.is_some() && !self.is_short(&event.after, wanting) {
                    wanting = None;
                }
                continue;
            };
            let blows = event.after.blows_for(rules, fight.monster, fight.unpaid);
            // A player who has no gun is meant to fight by hand.
            if blows.is_some() && event.after.guns(rules, self.accuracy, None).is_empty() {
                continue;
            }
            // What no weapon in hand hurts is passed by, when one that does is still to come.
            let hurts = |held: &Inventory| !held.guns(rules, self.accuracy, Some(fight.monster)).is_empty();
            if !hurts(&event.after) && hurts(self.last()) {
                continue;
            }
            let blows = blows.unwrap_or(f32::INFINITY);
            match shortages.last_mut().filter(|_| wanting.is_some()) {
                Some(shortage) => {
                    shortage.fights.push(fight);
                    shortage.blows += blows;
                }
                None => shortages.push(Shortage { fights: vec![fight], blows }),
            }
            wanting = Some(fight.monster);
        }
        shortages.retain(|shortage| shortage.blows > rules.melee_blows || shortage.blows.is_infinite());
        shortages
    }

    /// What to give the player just before a shortage, so that a run with it has none there.
    pub fn cure(&self, shortage: &Shortage) -> Gift<'a> {
        let (first, last) = (shortage.first().sighting, shortage.fights[shortage.fights.len() - 1].sighting);
        let held = self.held_at(first.at);
        let mut gift = Gift { before: first.monster, ammo: BTreeMap::new() };
        // More ammo changes which weapon is used on what, so the run is made again until nothing is wanting.
        for _ in 0..=self.course.sightings.len() {
            let run = Run::new(self.course, self.accuracy, self.first.clone(), Some(&gift));
            let fights = run.events.iter().filter_map(Event::fight);
            let mut is_cured = true;
            for fight in fights.skip_while(|fight| fight.sighting.monster != first.monster) {
                if fight.unpaid > 0.0
                    && let Some((name, gun)) = self.gun_for(held, fight.monster)
                    && (held.has_weapon(name) || shortage.includes(fight.sighting.monster))
                {
                    let (amount, weapon) = gift.ammo.entry(gun.ammo).or_default();
                    is_cured = false;
                    if !held.has_weapon(name) && weapon.replace(name).is_none() {
                        // The player may have all the ammo that it takes.
                        break;
                    }
                    *amount = amount.saturating_add(gun.ammo_for(fight.unpaid));
                }
                if fight.sighting.monster == last.monster {
                    break;
                }
            }
            if is_cured {
                break;
            }
        }
        gift
    }

    /// A weapon that hurts a monster. One that is held is preferred, then the one whose ammo the level has most boxes
    /// of, and then one that the player begins the game with.
    fn gun_for(&self, held: &Inventory, monster: &Monster) -> Option<(&'a str, Gun<'a>)> {
        let rules = self.rules;
        let guns = rules.weapons.iter().filter_map(|(name, weapon)| {
            Some((name.as_str(), Gun::new(weapon, self.accuracy, Some(monster))?))
        });
        guns.min_by_key(|&(name, gun)| {
            let is_first_weapon = rules.start.weapons.iter().any(|first| first.get_ref() == name);
            Reverse((held.has_weapon(name), self.course.boxes_of(gun.ammo), is_first_weapon))
        })
    }
}
