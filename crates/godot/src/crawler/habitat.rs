//! What all the crawlers of one world share: the crumbs that they find their way by, and what they know of their prey.
//!
//! Crumbs are laid on another thread, a batch at a time, on a copy of the fixed colliders. Crawlers go by the old crumbs
//! until a batch is done.

use std::{mem, sync::Arc};

use rustc_hash::FxHashMap;
use setpiece::{
    crawler::{CrawlerConfig, CrumbBatch, CrumbConfig, Crumbs, Prey, Watcher},
    world::Bounds,
};
use setpiece_level::{Collision, Mirror};

use crate::{
    scene::Build,
    shell::{job::Job, prelude::*},
};

/// The crumbs that one batch spreads from. It takes some tens of milliseconds.
const BATCH: usize = 256;
/// The share of its height at which prey with no camera has its eyes.
const EYE_SHARE: f32 = 0.92;

/// What crawlers must have in common, besides their size, to share crumbs.
#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub mask: u32,
    pub territory: Option<Bounds>,
}

/// One set of crumbs.
pub struct Trail {
    pub crumbs: Arc<Crumbs>,
    range: Range,
    /// Where each of its crawlers is.
    members: FxHashMap<InstanceId, Vec3>,
    /// The work that waits for the next batch.
    next: CrumbBatch,
    needs_sowing: bool,
    /// The fixed colliders, until they change.
    ground: Option<Arc<Collision>>,
    job: Option<Job<Crumbs>>,
}

impl Trail {
    /// Whether more crumbs are to come.
    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.has_work()
    }

    fn has_work(&self) -> bool {
        self.needs_sowing || !self.next.changes.is_empty() || !self.crumbs.is_laid()
    }

    fn step(&mut self, mirror: &Mirror, changes: &[Bounds], seconds: f32) {
        for &change in changes {
            CrumbBatch::note_change(&mut self.next.changes, change);
            self.ground = None;
        }
        if let Some(result) = self.job.as_mut().and_then(|job| job.poll(seconds)) {
            self.job = None;
            if let Ok(crumbs) = result {
                // Each crumb holds an allocation, so even freeing a large level's would show in a frame.
                let old = mem::replace(&mut self.crumbs, Arc::new(crumbs));
                Job::start(move || drop(old));
            }
        }
        if self.job.is_none() && self.has_work() {
            self.begin_batch(mirror);
        }
    }

    fn begin_batch(&mut self, mirror: &Mirror) {
        let mut batch = CrumbBatch { count: BATCH, ..mem::take(&mut self.next) };
        // A change may take up every crumb that a crawler had near it.
        if mem::take(&mut self.needs_sowing) || !batch.changes.is_empty() {
            let mut members: Vec<_> = self.members.iter().collect();
            members.sort_unstable_by_key(|(id, _)| **id);
            batch.seeds = members.into_iter().map(|(_, &place)| place).collect();
        }
        let ground = self.ground.get_or_insert_with(|| Arc::new(mirror.fixed_world(self.range.mask))).clone();
        let old = self.crumbs.clone();
        self.job = Some(Job::start(move || {
            let mut crumbs = Crumbs::clone(&old);
            batch.run(&mut crumbs, &*ground);
            crumbs
        }));
    }
}

#[derive(Default)]
pub struct Habitat {
    trails: FxHashMap<u64, Trail>,
    trails_made: u64,
    /// Each prey that has been asked for in this physics frame.
    prey: FxHashMap<InstanceId, (Prey, Watcher)>,
}

impl Habitat {
    pub fn step(&mut self, mirror: &mut Mirror, seconds: f32) {
        self.prey.clear();
        let changes = mirror.take_fixed_changes();
        self.trails.retain(|_, trail| !trail.members.is_empty());
        for trail in self.trails.values_mut() {
            trail.step(mirror, &changes, seconds);
        }
    }

    pub fn population(&self) -> usize {
        self.trails.values().map(|trail| trail.members.len()).sum()
    }

    pub fn trail(&self, id: u64) -> Option<&Trail> {
        self.trails.get(&id)
    }

    /// Puts a crawler on a trail that suits it, and gives that trail's id.
    pub fn join(&mut self, crawler: InstanceId, place: Vec3, config: &CrawlerConfig, range: Range) -> u64 {
        self.leave(crawler);
        let suitable =
            self.trails.iter().filter(|(_, trail)| trail.range == range && trail.crumbs.suit(config));
        let id = suitable.map(|(&id, _)| id).min().unwrap_or(self.trails_made);
        self.trails_made += 1;
        let trail = self.trails.entry(id).or_insert_with(|| Trail {
            crumbs: Arc::new(no_crumbs(config, range)),
            range,
            members: FxHashMap::default(),
            next: CrumbBatch { is_new: true, ..CrumbBatch::default() },
            needs_sowing: true,
            ground: None,
            job: None,
        });
        trail.members.insert(crawler, place);
        trail.needs_sowing = true;
        id
    }

    pub fn note_place(&mut self, trail: u64, crawler: InstanceId, place: Vec3) {
        if let Some(trail) = self.trails.get_mut(&trail) {
            trail.members.insert(crawler, place);
        }
    }

    pub fn leave(&mut self, crawler: InstanceId) {
        for trail in self.trails.values_mut() {
            trail.members.remove(&crawler);
        }
    }

    /// A node as prey. It watches through the current camera if it carries that, and otherwise the way that it faces.
    pub fn sense(&mut self, node: &Gd<Node3D>) -> (Prey, Watcher) {
        *self.prey.entry(node.instance_id()).or_insert_with(|| {
            let id = nodes::surface_of(node.instance_id());
            let build = Build::or_usual(node);
            let camera = nodes::current_camera(node).filter(|camera| node.is_ancestor_of(camera));
            let view = nodes::global_transform(camera.as_deref().map_or(node, |camera| camera));
            let eye = match camera {
                Some(_) => view.translation.into(),
                None => build.feet(node) + Vec3::Y * build.height * EYE_SHARE,
            };
            let direction = view.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
            (Prey { shape: build.capsule(node), id }, Watcher { eye, direction, id })
        })
    }
}

pub fn no_crumbs(crawler: &CrawlerConfig, range: Range) -> Crumbs {
    let mut config = CrumbConfig::default();
    if let Some(territory) = range.territory {
        config.bounds = [territory.min, territory.max];
    }
    Crumbs::new(&config, crawler)
}
