//! Runs the core's crawler, and keeps it and its `Transform` together.

use bevy::prelude::*;
use setpiece::{
    crawler::{self, CrawlerInput, Event},
    sketch::Sketch,
    world::Capsule,
};

use super::{Crawler, CrawlerEvent, CrawlerPose, CrumbTrails, Prey};
use crate::{
    character::{Character, CharacterState},
    entity_of, surface_of,
    world::PhysicsWorld,
};

/// Metres around a crawler within which crumbs are drawn.
const CRUMBS_DRAWN: f32 = 9.0;

/// The core's state of a [`Crawler`]: read its `mood` and `closeness`, `lure` it, or `drive_away`.
#[derive(Component, Debug, Clone, Deref, DerefMut)]
pub struct CrawlerState {
    #[deref]
    core: crawler::Crawler,
    /// Which of the trails it follows, and that one's edition. None until it has been let go.
    pub(super) trail: Option<(usize, u32)>,
    pub(super) is_valid: bool,
    frames: [(Transform, CrawlerPose); 2],
    /// What its `Transform` was last set to. Any other value is the game's doing.
    written: Option<Vec3>,
    events: Vec<Event>,
    sketch: Sketch,
}

impl Default for CrawlerState {
    fn default() -> Self {
        let (trail, is_valid, frames, written, events, sketch) = default();
        Self { core: crawler::Crawler::new(Vec3::ZERO, 0), trail, is_valid, frames, written, events, sketch }
    }
}

pub fn adopt(mut crawlers: Query<(Entity, Ref<Crawler>, &Transform, &mut CrawlerState)>) {
    for (entity, crawler, transform, mut state) in &mut crawlers {
        if crawler.is_changed() {
            let checked = crawler.config.check();
            state.is_valid =
                checked.inspect_err(|error| error!("the crawler {entity} lies still: its {error}")).is_ok();
        }
        if state.written.is_none() && state.core.feet().is_empty() {
            state.core.reseed(crawler.seed);
        }
        if state.written != Some(transform.translation) {
            (state.written, state.trail) = (Some(transform.translation), None);
        }
    }
}

type Hunted =
    (Entity, &'static Prey, &'static GlobalTransform, Option<(&'static Character, &'static CharacterState)>);

pub fn step(
    mut crawlers: Query<(Entity, &Crawler, &mut CrawlerState)>,
    (hunted, mut prey): (Query<Hunted>, Local<Vec<crawler::Prey>>),
    (world, trails, time): (PhysicsWorld, Res<CrumbTrails>, Res<Time>),
    mut events: MessageWriter<CrawlerEvent>,
) {
    prey.clear();
    prey.extend(hunted.iter().map(|(entity, prey, place, character)| {
        let shape = match character {
            Some((Character { config, .. }, state)) => {
                Capsule::upright(state.feet(), config.radius, state.height(config))
            }
            None => Capsule::upright(place.translation(), prey.radius, prey.height),
        };
        crawler::Prey { shape, id: surface_of(entity) }
    }));
    let prey = &**prey;
    crawlers.par_iter_mut().for_each(|(entity, crawler, state)| {
        let state = state.into_inner();
        let Some(crumbs) = state.trail.filter(|_| state.is_valid).map(|(trail, _)| trails.crumbs(trail))
        else {
            return;
        };
        let is_new = state.core.feet().is_empty();
        state.sketch = if crawler.draws_senses { Sketch::on() } else { Sketch::default() };
        let (input, world) = (CrawlerInput { crumbs, prey }, world.seen_by(entity));
        state.events.extend(state.core.step(
            &crawler.config,
            &input,
            time.delta_secs(),
            &world,
            &mut state.sketch,
        ));
        if crawler.draws_senses {
            crumbs.sketch(state.core.position(), CRUMBS_DRAWN, &mut state.sketch);
        }
        state.frames.swap(0, 1);
        for (place, pose) in &mut state.frames[usize::from(!is_new)..] {
            *place = Transform::from_translation(state.core.position()).with_rotation(state.core.rotation());
            pose.set(&state.core, &crawler.config);
        }
    });
    for (entity, _, mut state) in &mut crawlers {
        events.write_batch(state.events.drain(..).filter_map(|event| match event {
            Event::Spotted(prey) => Some(CrawlerEvent::Spotted(entity, entity_of(prey))),
            Event::Lost(prey) => Some(CrawlerEvent::Lost(entity, entity_of(prey))),
            Event::Caught(prey) => Some(CrawlerEvent::Caught(entity, entity_of(prey))),
            Event::Arrived => Some(CrawlerEvent::Arrived(entity)),
            Event::NoWay => Some(CrawlerEvent::NoWay(entity)),
            Event::Fell => Some(CrawlerEvent::Fell(entity)),
            Event::Gripped => Some(CrawlerEvent::Gripped(entity)),
            Event::Footfall => Some(CrawlerEvent::Footfall(entity)),
            _ => None,
        }));
    }
}

pub fn place(
    mut crawlers: Query<(&mut CrawlerState, &mut Transform, &mut CrawlerPose)>,
    time: Res<Time<Fixed>>,
) {
    let share = time.overstep_fraction();
    for (mut state, mut transform, mut pose) in &mut crawlers {
        if state.trail.is_some() && state.is_valid && state.written == Some(transform.translation) {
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
