//! A world's crawlers, which all step together.

use std::collections::BTreeMap;

use mechanics::{
    crawler::{self, CrawlerConfig, CrawlerInput, CrumbConfig, Event, Prey, Watcher},
    sketch::Sketch,
    world::{Bounds, Placement, World},
};
use setpiece_level::{Crop, Level, Masks, Mirror};

use super::{Members, Naming, placed_on, players::Player, trail::Trail};
use crate::{
    api::{
        events::{SpEvent, SpEventKind},
        handles::SpCrawler,
    },
    boundary::Result,
};

pub struct Crawler {
    pub config: CrawlerConfig,
    pub state: crawler::Crawler,
    /// The key of its trail.
    trail: u32,
}

impl Crawler {
    /// Where its body is drawn.
    pub fn body(&self) -> Placement {
        let ball = Placement { position: self.state.position(), rotation: self.state.rotation() };
        let carriage = self.state.carriage();
        placed_on(ball, Placement { position: carriage.translation(), rotation: carriage.rotation() })
    }
}

pub struct Crawlers {
    pub all: Members<Crawler>,
    /// Each is known by the number of the crawler that it was begun for.
    trails: BTreeMap<u32, Trail>,
    crumbs_per_step: usize,
    /// The players, as they are in this step.
    prey: Vec<Prey>,
    watchers: Vec<Watcher>,
}

impl Crawlers {
    pub fn new(crumbs_per_step: usize) -> Self {
        let all = Members::named("crawler");
        Self { all, trails: BTreeMap::new(), crumbs_per_step, prey: Vec::new(), watchers: Vec::new() }
    }

    /// Adds a crawler, on a trail that suits it.
    pub fn add(
        &mut self,
        number: u32,
        config: CrawlerConfig,
        state: crawler::Crawler,
        territory: Option<Bounds>,
        level: Option<&Level>,
    ) {
        let suitable =
            self.trails.iter().find(|(_, trail)| trail.territory == territory && trail.crumbs.suit(&config));
        let key = suitable.map_or(number, |(&key, _)| key);
        let trail = self.trails.entry(key).or_insert_with(|| {
            let crumbs = match (territory, level) {
                (Some(bounds), _) => {
                    CrumbConfig { bounds: [bounds.min, bounds.max], ..CrumbConfig::default() }
                }
                (None, Some(level)) => level.crumb_config(Crop::Auto, &[state.position()]),
                (None, None) => CrumbConfig::default(),
            };
            Trail::new(&crumbs, &config, territory)
        });
        trail.needs_sowing = true;
        self.all.insert(number, Crawler { config, state, trail: key });
    }

    pub fn destroy(&mut self, id: u64) -> Result {
        let key = self.all.destroy(id)?.trail;
        if !self.all.values().any(|crawler| crawler.trail == key) {
            self.trails.remove(&key);
        }
        Ok(())
    }

    /// Says that some crawler has been put where no crumb may lead yet.
    pub fn note_release(&mut self) {
        for trail in self.trails.values_mut() {
            trail.needs_sowing = true;
        }
    }

    /// Lays one step's share of the crumbs.
    pub fn lay_crumbs(&mut self, mirror: &mut Mirror, masks: Masks) {
        self.lay(self.crumbs_per_step, mirror, masks);
    }

    pub fn lay_all_crumbs(&mut self, mirror: &mut Mirror, masks: Masks) {
        self.lay(usize::MAX, mirror, masks);
    }

    fn lay(&mut self, count: usize, mirror: &mut Mirror, masks: Masks) {
        let changes = mirror.take_fixed_changes();
        for (&key, trail) in &mut self.trails {
            for &change in &changes {
                trail.note_change(change);
            }
            if trail.has_work() {
                let members = self.all.values().filter(|crawler| crawler.trail == key);
                trail.lay(count, members.map(|crawler| crawler.state.position()), &mirror.view(masks, &[]));
            }
        }
    }

    pub fn step(
        &mut self,
        players: &Members<Player>,
        seconds: f32,
        world: &dyn World,
        naming: Naming,
        events: &mut Vec<SpEvent>,
    ) {
        if self.all.is_empty() {
            return;
        }
        self.prey.clear();
        self.watchers.clear();
        for (&number, player) in players.iter() {
            if player.is_prey {
                self.prey.push(player.as_prey(number));
                self.watchers.push(player.as_watcher(number));
            }
        }
        for (&number, Crawler { config, state, trail }) in self.all.iter_mut() {
            let trail = &self.trails[trail];
            let input = CrawlerInput { crumbs: &trail.crumbs, prey: &self.prey };
            let crawler = SpCrawler { id: naming.id_of(number) };
            let position = naming.frame.vector_out(state.position());
            state.expect_crumbs(trail.has_work());
            for &event in
                state.step_watched(config, &input, &self.watchers, seconds, world, &mut Sketch::default())
            {
                if let Some(report) = event_out(event, naming) {
                    events.push(SpEvent { crawler, position, ..report });
                }
            }
        }
    }
}

fn event_out(event: Event, naming: Naming) -> Option<SpEvent> {
    let (kind, prey) = match event {
        Event::Spotted(prey) => (SpEventKind::CrawlerSpotted, Some(prey)),
        Event::Lost(prey) => (SpEventKind::CrawlerLost, Some(prey)),
        Event::Stalked(prey) => (SpEventKind::CrawlerStalked, Some(prey)),
        Event::Froze(prey) => (SpEventKind::CrawlerFroze, Some(prey)),
        Event::Charged(prey) => (SpEventKind::CrawlerCharged, Some(prey)),
        Event::Reared(prey) => (SpEventKind::CrawlerReared, Some(prey)),
        Event::Pounced(prey) => (SpEventKind::CrawlerPounced, Some(prey)),
        Event::Missed(prey) => (SpEventKind::CrawlerMissed, Some(prey)),
        Event::Caught(prey) => (SpEventKind::CrawlerCaught, Some(prey)),
        Event::Heard => (SpEventKind::CrawlerHeard, None),
        Event::Arrived => (SpEventKind::CrawlerArrived, None),
        Event::NoWay => (SpEventKind::CrawlerNoWay, None),
        Event::Leapt => (SpEventKind::CrawlerLeapt, None),
        Event::Landed => (SpEventKind::CrawlerLanded, None),
        Event::Fell => (SpEventKind::CrawlerFell, None),
        Event::Gripped => (SpEventKind::CrawlerGripped, None),
        Event::Footfall => (SpEventKind::CrawlerFootfall, None),
        _ => return None,
    };
    let mut report = SpEvent::new(kind);
    if let Some(number) = prey.and_then(|prey| u32::try_from(prey.0).ok()) {
        report.player = naming.player(number);
    }
    Some(report)
}
