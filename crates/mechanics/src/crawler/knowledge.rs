//! What one crawler has learnt about crumbs that all share.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Crumbs;

/// How many blocked places it keeps in mind.
const DOUBTS: usize = 32;
/// Seconds for which it keeps off a crumb that it gave up on.
const SULK: f32 = 12.0;
/// As many crumbs as it can give up on in that time, for which room is made at once.
const USUAL_SHUNS: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Knowledge {
    /// A bit for each crumb.
    eaten: Vec<u64>,
    pub meals: u64,
    /// Places where a way was blocked. Links near them are tried against the world before they are trusted,
    /// so a door is avoided for just as long as it is shut.
    doubts: Vec<Vec3>,
    /// Crumbs, each with its seconds left.
    shunned: Vec<(u32, f32)>,
    dreads: Vec<Dread>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Dread {
    place: Vec3,
    radius: f32,
    seconds: f32,
}

impl Knowledge {
    pub fn step(&mut self, seconds: f32, crumbs: &Crumbs) {
        if self.doubts.capacity() == 0 {
            self.doubts.reserve(DOUBTS);
            self.shunned.reserve(USUAL_SHUNS);
        }
        let lasts = |left: &mut f32| {
            *left -= seconds;
            *left > 0.0
        };
        self.shunned.retain_mut(|(_, left)| lasts(left));
        self.dreads.retain_mut(|dread| lasts(&mut dread.seconds));
        self.eaten.resize(crumbs.all.len().div_ceil(64), 0);
    }

    pub fn has_eaten(&self, crumb: u32) -> bool {
        self.eaten[crumb as usize / 64] >> (crumb % 64) & 1 == 1
    }

    pub fn eat(&mut self, crumb: u32) {
        self.meals = self.meals.saturating_add(u64::from(!self.has_eaten(crumb)));
        self.eaten[crumb as usize / 64] |= 1 << (crumb % 64);
    }

    /// Makes every crumb worth eating again.
    pub fn hunger(&mut self) {
        self.eaten.fill(0);
    }

    /// Keeps only what does not name a crumb.
    pub fn forget_crumbs(&mut self) {
        self.hunger();
        self.forgive();
    }

    /// Stops shunning any crumb.
    pub fn forgive(&mut self) {
        self.shunned.clear();
    }

    pub fn doubt(&mut self, place: Vec3, crumbs: &Crumbs) {
        if self.doubts.iter().all(|doubt| doubt.distance(place) > crumbs.spacing() / 4.0) {
            self.doubts.truncate(DOUBTS - 1);
            self.doubts.insert(0, place);
        }
    }

    pub fn doubts(&self, place: Vec3, crumbs: &Crumbs) -> bool {
        let range = crumbs.longest_link() * 1.5;
        self.doubts.iter().any(|doubt| doubt.distance_squared(place) < range * range)
    }

    pub fn shun(&mut self, crumb: u32) {
        self.shunned.push((crumb, SULK));
    }

    pub fn shuns(&self, crumb: u32) -> bool {
        self.shunned.iter().any(|(shunned, _)| *shunned == crumb)
    }

    /// A place that is given again, as a torch's is in every step, takes the place of the old.
    pub fn dread(&mut self, place: Vec3, radius: f32, seconds: f32) {
        self.dreads.retain(|old| {
            old.place.distance(place) > radius / 8.0 || old.seconds > seconds || old.radius > radius
        });
        self.dreads.push(Dread { place, radius, seconds });
    }

    /// Metres from a point to the edge of what it dreads; negative inside.
    pub fn safety(&self, point: Vec3) -> f32 {
        self.dreads.iter().map(|dread| dread.place.distance(point) - dread.radius).fold(f32::MAX, f32::min)
    }

    pub fn dreads(&self, point: Vec3) -> bool {
        self.safety(point) < 0.0
    }
}
