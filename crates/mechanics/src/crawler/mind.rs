//! What a crawler is about, and what makes it change its mind.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    CrawlerConfig,
    sight::{Cone, Prey},
    stalk::{Tactic, Watcher},
};
use crate::{
    curves::damping,
    world::{SurfaceId, World},
};

/// How quickly its idea of its prey's velocity follows what it sees, in 1/s.
const TRACKING: f32 = 16.0;
/// Metres a second beyond which prey has been teleported, and has not run.
const FASTEST_PREY: f32 = 30.0;
/// Seconds that it watches new prey before it may pounce, by when it knows the prey's velocity.
const SIZING_UP: f32 = 0.25;

/// What a crawler is doing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Mood {
    /// Eating crumbs.
    #[default]
    Roam,
    /// Going where it was lured.
    Lured,
    /// After prey that it sees, whether it stalks it, runs at it or pounces.
    Chase,
    /// Going to where it last saw its prey.
    Track,
    /// Casting about there.
    Search,
    /// Leaving a place that it was driven from.
    Flee,
    /// Going to where it heard a noise.
    Investigate,
}

/// Something that happened to a crawler.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It began to chase this prey.
    Spotted(SurfaceId),
    /// It lost sight of it, or was driven off.
    Lost(SurfaceId),
    /// It touched it. That happens again only once they have parted.
    Caught(SurfaceId),
    /// It got to where it was lured, and nothing lies between.
    Arrived,
    /// No crumbs lead to where it was lured, and it has gone as near as they do.
    NoWay,
    /// It had nothing in reach, and fell.
    Fell,
    /// It took hold again.
    Gripped,
    /// A foot came down.
    Footfall,
    /// It began to creep up on this prey, or went on after freezing.
    Stalked(SurfaceId),
    /// It stopped dead in its stalk of this prey, because it is watched.
    Froze(SurfaceId),
    /// It gave up its stalk of this prey, and comes by the shortest way.
    Charged(SurfaceId),
    /// It took off for another surface.
    Leapt,
    /// It took hold at the end of a leap.
    Landed,
    /// It took aim at this prey, and began to rear. `Caught` or `Missed` follows.
    Reared(SurfaceId),
    /// It sprang at this prey.
    Pounced(SurfaceId),
    /// Its pounce on this prey failed, or was called off.
    Missed(SurfaceId),
    /// It heard a noise, and goes to [look there](super::Crawler::interest).
    Heard,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    pub mood: Mood,
    /// The lure, the noise, or where the prey was last seen.
    pub place: Vec3,
    /// Seconds in this mood; in a chase, since it last saw its prey.
    pub seconds: f32,
    /// Whether the mood has changed since a way was chosen.
    pub is_fresh: bool,
    pub closeness: f32,
    pub prey: Option<SurfaceId>,
    pub held: Option<SurfaceId>,
    #[serde(default)]
    pub tactic: Tactic,
    /// Metres a second, as far as it has seen.
    #[serde(default)]
    pub prey_velocity: Vec3,
    /// Seconds until it may next think of pouncing.
    #[serde(default)]
    pub pounce_delay: f32,
}

impl Mind {
    pub fn turn_to(&mut self, mood: Mood, events: &mut Vec<Event>) {
        events.extend(self.prey.take().map(Event::Lost));
        self.mood = mood;
        self.seconds = 0.0;
        self.is_fresh = true;
        self.tactic = Tactic::Undecided;
    }

    /// Changes how it goes about its chase, and tells of that.
    pub fn adopt(&mut self, tactic: Tactic, events: &mut Vec<Event>) {
        let old = std::mem::replace(&mut self.tactic, tactic);
        let Some(prey) = self.prey else { return };
        self.is_fresh |= old.is_stealthy() != tactic.is_stealthy();
        if tactic.is_frozen() && !old.is_frozen() {
            events.push(Event::Froze(prey));
        } else if tactic == Tactic::Stalk && old != Tactic::Stalk {
            events.push(Event::Stalked(prey));
        } else if old.is_stealthy() && !tactic.is_stealthy() {
            events.push(Event::Charged(prey));
        }
    }

    /// Decides whether to stalk, to freeze or to run, from its centre.
    pub fn choose_tactic(
        &mut self,
        config: &CrawlerConfig,
        centre: Vec3,
        watchers: &[Watcher],
        seconds: f32,
        world: &dyn World,
        events: &mut Vec<Event>,
    ) {
        if self.mood != Mood::Chase {
            return;
        }
        let is_watched = self.tactic.is_stealthy()
            && watchers.iter().any(|watcher| watcher.sees(centre, config.stalk.watch_angle, world));
        self.adopt(self.tactic.next(&config.stalk, centre.distance(self.place), is_watched, seconds), events);
    }

    /// Goes to look at a noise, unless it has better to do. Says whether the noise startled it out of idling.
    pub fn heed(&mut self, noise: Vec3, same_place: f32, events: &mut Vec<Event>) -> bool {
        if matches!(self.mood, Mood::Chase | Mood::Flee | Mood::Lured) {
            return false;
        }
        let was_idle = matches!(self.mood, Mood::Roam | Mood::Search);
        // A string of footsteps does not have it choose its way again at each.
        if self.mood != Mood::Investigate || noise.distance(self.place) > same_place {
            self.turn_to(Mood::Investigate, events);
            self.place = noise;
        }
        events.push(Event::Heard);
        was_idle
    }

    /// What its head is turned to, if it is not casting about.
    pub fn stare(&self) -> Option<Vec3> {
        /// Seconds for which it looks at a place before it casts about on its way there.
        const GLANCE: f32 = 1.0;
        match self.mood {
            Mood::Chase => Some(self.place),
            Mood::Track | Mood::Investigate if self.seconds < GLANCE => Some(self.place),
            _ => None,
        }
    }

    pub fn sees(&self) -> bool {
        self.mood == Mood::Chase && self.seconds == 0.0
    }

    /// Looks for prey from its centre with its cone.
    pub fn watch(
        &mut self,
        config: &CrawlerConfig,
        (centre, cone): (Vec3, Cone),
        all: &[Prey],
        world: &dyn World,
        events: &mut Vec<Event>,
    ) {
        let all = || all.iter().filter(|prey| prey.centre().is_finite());
        let gap = |prey: &Prey| prey.nearest(centre).distance(centre) - prey.shape.radius - config.radius;
        let least = all().map(gap).fold(f32::MAX, f32::min);
        self.closeness = (1.0 - least / config.closeness_range).clamp(0.0, 1.0);
        if self.mood == Mood::Flee {
            return;
        }
        let touched = all().find(|prey| gap(prey) <= config.catch_gap && prey.is_open_to(centre, world));
        // It keeps to the prey that it has, so long as it sees that one.
        let rank = |prey: &Prey| if Some(prey.id) == self.prey { f32::MIN } else { gap(prey) };
        let seen = touched.or_else(|| {
            all().filter(|prey| cone.sees(prey, world)).min_by(|a, b| rank(a).total_cmp(&rank(b)))
        });
        if let Some(prey) = seen {
            if self.prey == Some(prey.id) {
                let velocity = (prey.centre() - self.place) / self.seconds;
                let velocity = if velocity.length() < FASTEST_PREY { velocity } else { Vec3::ZERO };
                self.prey_velocity = self.prey_velocity.lerp(velocity, damping(TRACKING, self.seconds));
            } else {
                self.turn_to(Mood::Chase, events);
                self.prey = Some(prey.id);
                self.prey_velocity = Vec3::ZERO;
                self.pounce_delay = SIZING_UP;
                events.push(Event::Spotted(prey.id));
            }
            self.place = prey.centre();
            self.seconds = 0.0;
        }
        self.held = self.held.filter(|&held| {
            all().any(|prey| prey.id == held && gap(prey) <= config.catch_gap + config.radius)
        });
        if let Some(prey) = touched.filter(|_| self.held.is_none()) {
            self.held = Some(prey.id);
            events.push(Event::Caught(prey.id));
        }
        let memory = if self.tactic.is_stealthy() { config.stalk.memory } else { config.memory };
        match self.mood {
            Mood::Chase if self.seconds > memory => self.turn_to(Mood::Track, events),
            Mood::Search if self.seconds > config.search_time => self.turn_to(Mood::Roam, events),
            _ => {}
        }
    }

    /// Whether it has touched prey, and they have not parted.
    pub fn has_caught(&self) -> bool {
        self.held.is_some()
    }

    pub fn holds_prey(&self) -> bool {
        self.held.is_some() && self.mood == Mood::Chase
    }
}
