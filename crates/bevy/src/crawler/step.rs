//! Runs the core's crawler, and keeps it and its `Transform` together.

use bevy::prelude::*;
use setpiece::{
    crawler::{self, CrawlerInput, Event},
    sketch::Sketch,
};

use super::{Crawler, CrawlerEvent, CrawlerPose, CrumbTrails, crumbs::TrailId, senses::Senses};
use crate::{
    config::{Checker, or_default},
    entity_of,
    world::PhysicsWorld,
};

/// Metres around a crawler within which crumbs are drawn.
const CRUMBS_DRAWN: f32 = 9.0;

/// The core's state of a [`Crawler`]: read its `mood`, `posture` and `closeness`, `lure` it, or `drive_away`.
#[derive(Component, Debug, Clone, Deref, DerefMut)]
pub struct CrawlerState {
    #[deref]
    pub(super) core: crawler::Crawler,
    /// Which of the trails it follows. None until it has been let go.
    pub(super) trail: Option<TrailId>,
    frames: [(Transform, CrawlerPose); 2],
    /// What its `Transform` was last set to. Any other value is the game's doing.
    written: Option<Vec3>,
    events: Vec<Event>,
    sketch: Sketch,
}

impl Default for CrawlerState {
    fn default() -> Self {
        Self {
            core: crawler::Crawler::new(Vec3::ZERO, 0),
            trail: None,
            frames: default(),
            written: None,
            events: Vec::new(),
            sketch: Sketch::default(),
        }
    }
}

impl CrawlerState {
    /// One that goes on from a saved state, and is drawn there at once.
    pub(super) fn restored(
        core: crawler::Crawler,
        trail: Option<TrailId>,
        config: &crawler::CrawlerConfig,
    ) -> Self {
        let mut state = Self { written: Some(core.position()), core, trail, ..default() };
        state.frame(0, config);
        state
    }

    /// Records how it is drawn, as the later of its two frames or as both.
    fn frame(&mut self, first: usize, config: &crawler::CrawlerConfig) {
        for (place, pose) in &mut self.frames[first..] {
            *place = Transform::from_translation(self.core.position()).with_rotation(self.core.rotation());
            pose.set(&self.core, config);
        }
    }
}

pub fn adopt(
    mut crawlers: Query<(Entity, Ref<Crawler>, &Transform, &mut CrawlerState)>,
    mut checker: Checker,
) {
    for (entity, crawler, transform, mut state) in &mut crawlers {
        if crawler.is_changed() {
            checker.valid(entity, &crawler.config);
        }
        if state.written.is_none() && state.core.feet().is_empty() {
            state.core.reseed(crawler.seed);
        }
        if state.written != Some(transform.translation) {
            state.written = Some(transform.translation);
            state.trail = None;
        }
    }
}

pub fn step(
    mut crawlers: Query<(Entity, &Crawler, &mut CrawlerState)>,
    mut senses: Senses,
    world: PhysicsWorld,
    trails: Res<CrumbTrails>,
    time: Res<Time>,
    mut messages: MessageWriter<CrawlerEvent>,
) {
    let sensed = senses.gather();
    crawlers.par_iter_mut().for_each(|(entity, crawler, state)| {
        let state = state.into_inner();
        let Some(crumbs) = state.trail.and_then(|id| trails.crumbs(id)) else {
            return;
        };
        let config = or_default(&crawler.config);
        let is_new = state.core.feet().is_empty();
        state.sketch = if crawler.draws_senses { Sketch::on() } else { Sketch::default() };
        state.core.expect_crumbs(trails.is_busy);
        for &noise in &sensed.noises {
            state.core.hear(noise);
        }
        state.events.extend(state.core.step_watched(
            &config,
            &CrawlerInput { crumbs, prey: &sensed.prey },
            &sensed.watchers,
            time.delta_secs(),
            &world.seen_by(entity),
            &mut state.sketch,
        ));
        if crawler.draws_senses {
            crumbs.sketch(state.core.position(), CRUMBS_DRAWN, &mut state.sketch);
        }
        state.frames.swap(0, 1);
        state.frame(usize::from(!is_new), &config);
    });
    for (entity, _, mut state) in &mut crawlers {
        messages.write_batch(state.events.drain(..).filter_map(|event| message_for(entity, event)));
    }
}

fn message_for(crawler: Entity, event: Event) -> Option<CrawlerEvent> {
    Some(match event {
        Event::Spotted(prey) => CrawlerEvent::Spotted(crawler, entity_of(prey)),
        Event::Lost(prey) => CrawlerEvent::Lost(crawler, entity_of(prey)),
        Event::Caught(prey) => CrawlerEvent::Caught(crawler, entity_of(prey)),
        Event::Stalked(prey) => CrawlerEvent::Stalked(crawler, entity_of(prey)),
        Event::Froze(prey) => CrawlerEvent::Froze(crawler, entity_of(prey)),
        Event::Charged(prey) => CrawlerEvent::Charged(crawler, entity_of(prey)),
        Event::Reared(prey) => CrawlerEvent::Reared(crawler, entity_of(prey)),
        Event::Pounced(prey) => CrawlerEvent::Pounced(crawler, entity_of(prey)),
        Event::Missed(prey) => CrawlerEvent::Missed(crawler, entity_of(prey)),
        Event::Arrived => CrawlerEvent::Arrived(crawler),
        Event::NoWay => CrawlerEvent::NoWay(crawler),
        Event::Fell => CrawlerEvent::Fell(crawler),
        Event::Gripped => CrawlerEvent::Gripped(crawler),
        Event::Footfall => CrawlerEvent::Footfall(crawler),
        Event::Leapt => CrawlerEvent::Leapt(crawler),
        Event::Landed => CrawlerEvent::Landed(crawler),
        Event::Heard => CrawlerEvent::Heard(crawler),
        _ => return None,
    })
}

pub fn place(
    mut crawlers: Query<(&mut CrawlerState, &mut Transform, &mut CrawlerPose)>,
    time: Res<Time<Fixed>>,
) {
    let share = time.overstep_fraction();
    for (mut state, mut transform, mut pose) in &mut crawlers {
        if state.trail.is_some() && state.written == Some(transform.translation) {
            let [(from, earlier), (to, later)] = &state.frames;
            transform.translation = from.translation.lerp(to.translation, share);
            transform.rotation = from.rotation.slerp(to.rotation, share);
            pose.blend(earlier, later, share);
            state.written = Some(transform.translation);
        }
    }
}

pub fn draw_senses(crawlers: Query<(&Crawler, &CrawlerState)>, mut gizmos: Gizmos) {
    for (_, state) in crawlers.iter().filter(|(crawler, _)| crawler.draws_senses) {
        crate::sketch::draw(&mut state.sketch.clone(), Quat::IDENTITY, &mut gizmos);
    }
}
