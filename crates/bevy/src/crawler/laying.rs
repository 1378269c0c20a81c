//! Lays and mends crumbs on another thread, a batch at a time.
//!
//! A batch works on copies of the trails and of the static colliders. Crawlers go by the old crumbs until it is done.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use avian3d::prelude::{Collider, ColliderDisabled};
use bevy::{ecs::system::SystemParam, prelude::*, time::TimeUpdateStrategy};
use setpiece::crawler::{CrumbBatch, Crumbs};

use super::{Breadcrumb, Crawler, CrawlerState, CrumbTrails, Prey, crumbs::TrailId, survey::Survey};
use crate::world::{
    PhysicsWorld,
    fixed::{FixedCollider, FixedWorld},
};

/// The fixed steps that a batch is meant to take. It is also the steps between looks for colliders that have moved.
const BATCH_STEPS: u32 = 8;

#[derive(Resource, Default)]
pub struct Laying {
    survey: Survey,
    steps_to_survey: u32,
    running: Option<Running>,
    /// The steps that the next batch has had already, in the run that was saved.
    pub head_start: u32,
}

struct Running {
    thread: JoinHandle<Vec<(usize, Crumbs)>>,
    /// That of the trails that it began from.
    generation: u32,
    steps: u32,
}

/// All that the other thread needs.
struct Batch {
    jobs: Vec<Job>,
    colliders: Arc<Vec<FixedCollider>>,
}

/// The work on one trail.
struct Job {
    index: usize,
    crumbs: Arc<Crumbs>,
    work: CrumbBatch,
}

impl Batch {
    fn run(&self) -> Vec<(usize, Crumbs)> {
        let world = FixedWorld::new(&self.colliders);
        let mut laid = Vec::new();
        for job in &self.jobs {
            let mut crumbs = Crumbs::clone(&job.crumbs);
            for point in job.work.run(&mut crumbs, &world) {
                warn!(
                    "the breadcrumb at {point} is left out: a crawler does not fit there, or has nothing to grip"
                );
            }
            laid.push((job.index, crumbs));
        }
        laid
    }
}

#[derive(SystemParam)]
pub struct Level<'w, 's> {
    world: PhysicsWorld<'w, 's>,
    crawlers: Query<'w, 's, &'static CrawlerState>,
    by_hand: Query<'w, 's, &'static GlobalTransform, With<Breadcrumb>>,
    creatures: Query<'w, 's, (), Or<(With<Crawler>, With<Prey>)>>,
}

impl Level<'_, '_> {
    fn fixed_colliders(&self) -> Vec<FixedCollider> {
        self.world.fixed_colliders(|body| self.creatures.contains(body))
    }

    /// Where the crawlers on a trail are.
    fn places_on(&self, trail: TrailId) -> Vec<Vec3> {
        self.crawlers
            .iter()
            .filter(|state| state.trail == Some(trail))
            .map(|state| state.position())
            .collect()
    }
}

pub fn notice_collider(_: On<Add, (Collider, ColliderDisabled)>, mut laying: ResMut<Laying>) {
    laying.steps_to_survey = 0;
}

pub fn notice_collider_gone(_: On<Remove, (Collider, ColliderDisabled)>, mut laying: ResMut<Laying>) {
    laying.steps_to_survey = 0;
}

pub fn lay(
    level: Level,
    clock: Option<Res<TimeUpdateStrategy>>,
    mut trails: ResMut<CrumbTrails>,
    mut laying: ResMut<Laying>,
) {
    let is_real_time = matches!(clock.as_deref(), None | Some(TimeUpdateStrategy::Automatic));
    let is_repeatable = trails.is_repeatable || !is_real_time;
    laying.collect(is_repeatable, &mut trails);
    if trails.trails.is_empty() {
        return;
    }
    let has_new_trail = trails.trails.iter().any(|trail| trail.is_new);
    if laying.steps_to_survey == 0 || has_new_trail {
        laying.survey.look(level.fixed_colliders());
        laying.steps_to_survey = BATCH_STEPS;
    }
    laying.steps_to_survey -= 1;
    if laying.running.is_none() {
        laying.begin(&level, &mut trails);
    }
    trails.is_busy = laying.running.is_some() || trails.iter().any(|crumbs| !crumbs.is_laid());
}

impl Laying {
    /// The steps since the batch that is running began.
    pub fn steps(&self) -> u32 {
        self.running.as_ref().map_or(0, |running| running.steps)
    }

    /// Takes the crumbs of a batch that is done.
    fn collect(&mut self, is_repeatable: bool, trails: &mut CrumbTrails) {
        // A batch of trails that have been thrown away is left to run out.
        let Some(mut running) = self.running.take().filter(|running| running.generation == trails.generation)
        else {
            return;
        };
        running.steps += 1;
        let is_due = if is_repeatable { running.steps >= BATCH_STEPS } else { running.thread.is_finished() };
        if !is_due {
            self.running = Some(running);
            return;
        }
        match running.thread.join() {
            Ok(laid) => replace(trails, laid),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }

    /// Begins a batch, if any trail has work to be done.
    fn begin(&mut self, level: &Level, trails: &mut CrumbTrails) {
        let changes = std::mem::take(&mut self.survey.changes);
        let CrumbTrails { generation, spreads, per_step, .. } = *trails;
        let mut jobs = Vec::new();
        for (index, trail) in trails.trails.iter_mut().enumerate() {
            // A change may take up every crumb that a crawler had near it.
            let needs_sowing = spreads && (trail.needs_sowing || !changes.is_empty());
            if trail.is_new || needs_sowing || !changes.is_empty() || !trail.crumbs.is_laid() {
                let seeds =
                    if needs_sowing { level.places_on(TrailId { index, generation }) } else { Vec::new() };
                let work = CrumbBatch {
                    is_new: trail.is_new,
                    changes: changes.clone(),
                    by_hand: level.by_hand.iter().map(GlobalTransform::translation).collect(),
                    seeds,
                    count: per_step.max(1).saturating_mul(BATCH_STEPS as usize),
                };
                jobs.push(Job { index, crumbs: trail.crumbs.clone(), work });
            }
            trail.is_new = false;
            trail.needs_sowing = false;
        }
        if jobs.is_empty() {
            return;
        }
        let batch = Arc::new(Batch { jobs, colliders: self.survey.resting.clone() });
        // Bevy's task pools would run it on the main thread in an app without `multi_threaded`.
        let for_thread = batch.clone();
        match thread::Builder::new().name("crumbs".into()).spawn(move || for_thread.run()) {
            Ok(thread) => {
                self.running =
                    Some(Running { thread, generation, steps: std::mem::take(&mut self.head_start) })
            }
            // The platform has no threads.
            Err(_) => replace(trails, batch.run()),
        }
    }
}

fn replace(trails: &mut CrumbTrails, laid: Vec<(usize, Crumbs)>) {
    for (index, crumbs) in laid {
        let old = std::mem::replace(&mut trails.trails[index].crumbs, Arc::new(crumbs));
        // Each crumb holds an allocation, so even freeing a large level's would show in a frame. If there can be no
        // thread, they are freed here.
        _ = thread::Builder::new().spawn(move || drop(old));
    }
}
