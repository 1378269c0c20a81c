//! Where a player runs out of ammo, and how much would have seen them through.

use super::{
    inventory::{Gun, Inventory},
    run::{Fight, Gift, Run},
};
use crate::audit::rules::Weapon;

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
    /// None when no one weapon hurts all of its monsters.
    pub fn cure(&self, shortage: &Shortage) -> Option<Gift<'a>> {
        let (name, weapon, is_held) = self.weapon_for(shortage)?;
        let ammo = weapon.ammo.as_ref()?.get_ref();
        let before = shortage.first().sighting.monster;
        let mut gift = Gift { before, weapon: (!is_held).then_some(name), ammo, amount: 0 };
        let (from, to) = shortage.span();
        // More ammo changes which weapon is used on what, so the run is made again until nothing is wanting.
        for _ in 0..=self.course.sightings.len() {
            let run = Run::new(self.course, self.accuracy, self.first.clone(), Some(gift));
            let mut fights = run.events.iter().filter_map(|event| event.fight()).peekable();
            while fights.next_if(|fight| fight.sighting.monster != before).is_some() {}
            let mut wanting = 0_u32;
            for fight in fights.filter(|fight| fight.unpaid > 0.0 && (from..=to).contains(&fight.sighting.at))
            {
                let gun = Gun::new(weapon, self.accuracy, Some(fight.monster))?;
                wanting = wanting.saturating_add(gun.ammo_for(fight.unpaid));
            }
            if wanting == 0 {
                return Some(gift);
            }
            gift.amount = gift.amount.saturating_add(wanting);
        }
        None
    }

    /// A weapon that hurts each monster of a shortage, and whether it is held. One that is held is preferred, and then
    /// the one whose ammo the level has most boxes of.
    fn weapon_for(&self, shortage: &Shortage) -> Option<(&'a str, &'a Weapon, bool)> {
        let held = self.held_at(shortage.span().0);
        let mut best = None;
        for (name, weapon) in &self.rules.weapons {
            let guns: Option<Vec<Gun>> = shortage
                .fights
                .iter()
                .map(|fight| Gun::new(weapon, self.accuracy, Some(fight.monster)))
                .collect();
            let Some(guns) = guns else { continue };
            let rank = (held.has_weapon(name), self.course.boxes_of(guns[0].ammo));
            if best.as_ref().is_none_or(|(best_rank, _)| rank > *best_rank) {
                best = Some((rank, (name.as_str(), weapon, rank.0)));
            }
        }
        best.map(|(_, choice)| choice)
    }
}
