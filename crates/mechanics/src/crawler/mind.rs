//! What a crawler is about, and what makes it change its mind.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    CrawlerConfig,
    sight::{Cone, Prey, is_clear},
};
use crate::world::{Purpose, SurfaceId, World};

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
    /// After prey that it sees.
    Chase,
    /// Going to where it last saw its prey.
    Track,
    /// Casting about there.
    Search,
    /// Leaving a place that it was driven from.
    Flee,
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
    /// It got to where it was lured.
    Arrived,
    /// No crumbs lead to where it was lured, and it has gone as near as they do.
    NoWay,
    /// It had nothing in reach, and fell.
    Fell,
    /// It took hold again.
    Gripped,
    /// A foot came down.
    Footfall,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    pub mood: Mood,
    /// The lure, or where the prey was last seen.
    pub place: Vec3,
    /// Seconds in this mood; in a chase, since it last saw its prey.
    pub seconds: f32,
    /// Whether the mood has changed since a way was chosen.
    pub is_fresh: bool,
    pub closeness: f32,
    prey: Option<SurfaceId>,
    held: Option<SurfaceId>,
}

impl Mind {
    pub fn turn_to(&mut self, mood: Mood, events: &mut Vec<Event>) {
        events.extend(self.prey.take().map(Event::Lost));
        (self.mood, self.seconds, self.is_fresh) = (mood, 0.0, true);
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
        let touches = |prey: &&Prey| {
            gap(prey) <= config.catch_gap
                && is_clear(centre, prey.nearest(centre), prey, Purpose::Moving, world)
        };
        let touched = all().find(touches);
        // It keeps to the prey that it has, so long as it sees that one.
        let rank = |prey: &Prey| if Some(prey.id) == self.prey { f32::MIN } else { gap(prey) };
        let seen = touched.or_else(|| {
            all().filter(|prey| cone.sees(prey, world)).min_by(|a, b| rank(a).total_cmp(&rank(b)))
        });
        if let Some(prey) = seen {
            if self.prey != Some(prey.id) {
                self.turn_to(Mood::Chase, events);
                self.prey = Some(prey.id);
                events.push(Event::Spotted(prey.id));
            }
            (self.place, self.seconds) = (prey.centre(), 0.0);
        }
        self.held = self.held.filter(|&held| {
            all().any(|prey| prey.id == held && gap(prey) <= config.catch_gap + config.radius)
        });
        if let Some(prey) = touched.filter(|_| self.held.is_none()) {
            self.held = Some(prey.id);
            events.push(Event::Caught(prey.id));
        }
        match self.mood {
            Mood::Chase if self.seconds > config.memory => self.turn_to(Mood::Track, events),
            Mood::Search if self.seconds > config.search_time => self.turn_to(Mood::Roam, events),
            _ => {}
        }
    }

    pub fn holds_prey(&self) -> bool {
        self.held.is_some() && self.mood == Mood::Chase
    }
}
