//! The level's crumbs, and which of them each crawler goes by.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::crawler::{CrawlerConfig, CrumbConfig, Crumbs};

use super::{Crawler, CrawlerState, CrumbFile};
use crate::{
    config::{Checker, or_default},
    world::PhysicsWorld,
};

/// A crumb that is placed by hand, on or near any surface.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Breadcrumb;

/// The crumbs of the level: one trail for all the crawlers of about one size. They lie on static colliders. They are laid
/// on another thread, and mended there around any such collider that comes, goes or is moved.
#[derive(Resource, Debug)]
pub struct CrumbTrails {
    /// Where and how thickly they are laid.
    pub config: CrumbConfig,
    /// Whether they spread by themselves from each crawler. If not, there are only the [`Breadcrumb`]s.
    pub spreads: bool,
    /// How many are spread from for each fixed step, from 1 up. The other thread is given eight steps' worth at a time.
    /// Raise it to have a level covered sooner when [`is_repeatable`](Self::is_repeatable) sets the pace.
    pub per_step: usize,
    /// Crumbs that were baked ahead. A crawler that one of these suits starts with it. Crawlers wait while they load.
    pub baked: Vec<Handle<CrumbFile>>,
    /// Whether new crumbs come into use at the same step in every run, as a recorded game needs. A step then waits for
    /// the other thread if that is late. They always do when the app's time is set by hand, as in a test.
    pub is_repeatable: bool,
    pub(super) trails: Vec<Trail>,
    /// Goes up whenever they are all thrown away.
    pub(super) generation: u32,
    /// Whether the other thread has work, in hand or waiting.
    pub(super) is_busy: bool,
    laid_with: Option<Settings>,
}

/// What the trails were laid with. If it changes, they are thrown away.
#[derive(Debug, PartialEq)]
struct Settings {
    config: CrumbConfig,
    spreads: bool,
    baked: Vec<AssetId<CrumbFile>>,
}

#[derive(Debug)]
pub(super) struct Trail {
    pub crumbs: Arc<Crumbs>,
    /// Whether the other thread has yet to see it.
    pub is_new: bool,
    /// Whether a crawler has joined it, who may be where it does not lead.
    pub needs_sowing: bool,
}

/// The trail that a crawler goes by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct TrailId {
    pub index: usize,
    pub generation: u32,
}

impl Default for CrumbTrails {
    fn default() -> Self {
        Self {
            config: CrumbConfig::default(),
            spreads: true,
            per_step: 16,
            baked: Vec::new(),
            is_repeatable: false,
            trails: Vec::new(),
            generation: 0,
            is_busy: false,
            laid_with: None,
        }
    }
}

impl CrumbTrails {
    /// Throws them away, to be laid again. Call it if you move a [`Breadcrumb`].
    pub fn lay_again(&mut self) {
        self.laid_with = None;
    }

    /// Each size's crumbs.
    pub fn iter(&self) -> impl Iterator<Item = &Crumbs> {
        self.trails.iter().map(|trail| &*trail.crumbs)
    }

    /// Whether there is a trail, and none is being laid or mended.
    pub fn are_laid(&self) -> bool {
        !self.trails.is_empty() && !self.is_busy
    }

    pub(super) fn crumbs(&self, id: TrailId) -> Option<&Crumbs> {
        if id.generation == self.generation { Some(&self.trails.get(id.index)?.crumbs) } else { None }
    }

    /// Throws them away for others, which are checked against the level before they are laid further.
    pub(super) fn replace_all(&mut self, all: Vec<Crumbs>) {
        let trail = |crumbs| Trail { crumbs: Arc::new(crumbs), is_new: true, needs_sowing: false };
        self.trails = all.into_iter().map(trail).collect();
        self.generation += 1;
        self.laid_with = Some(self.settings());
    }

    fn settings(&self) -> Settings {
        Settings {
            config: self.config,
            spreads: self.spreads,
            baked: self.baked.iter().map(Handle::id).collect(),
        }
    }

    /// Adds a crawler to a trail that suits it: one that is in use, or else a baked one, or else a new one.
    fn join(&mut self, config: &CrawlerConfig, baked: &[Arc<Crumbs>]) -> TrailId {
        let in_use = self.trails.iter().position(|trail| trail.crumbs.suit(config));
        let index = in_use.unwrap_or(self.trails.len());
        if in_use.is_none() {
            let suitable = baked.iter().find(|crumbs| crumbs.suit(config)).cloned();
            if suitable.is_none() && !baked.is_empty() {
                warn!(
                    "no baked crumbs suit a crawler of radius {} m and its leap, so its own are laid",
                    config.radius
                );
            }
            let crumbs = suitable.unwrap_or_else(|| Arc::new(Crumbs::new(&or_default(&self.config), config)));
            self.trails.push(Trail { crumbs, is_new: true, needs_sowing: true });
        }
        self.trails[index].needs_sowing = true;
        TrailId { index, generation: self.generation }
    }
}

#[derive(SystemParam)]
pub struct CrumbFiles<'w> {
    server: Res<'w, AssetServer>,
    loaded: Res<'w, Assets<CrumbFile>>,
}

impl CrumbFiles<'_> {
    /// None while one is still loading. One that has failed is left out, and Bevy has logged why.
    fn get(&self, handles: &[Handle<CrumbFile>]) -> Option<Vec<Arc<Crumbs>>> {
        let mut all = Vec::new();
        for handle in handles {
            if let Some(file) = self.loaded.get(handle) {
                all.push(file.0.clone());
            } else if self.server.load_state(handle).is_loading() {
                return None;
            }
        }
        Some(all)
    }
}

pub fn notice_breadcrumb(_: On<Add, Breadcrumb>, mut trails: ResMut<CrumbTrails>) {
    trails.lay_again();
}

pub fn notice_breadcrumb_gone(_: On<Remove, Breadcrumb>, mut trails: ResMut<CrumbTrails>) {
    trails.lay_again();
}

/// Throws the trails away when what they were laid with has changed.
pub fn follow_settings(mut trails: ResMut<CrumbTrails>, mut checker: Checker) {
    if trails.laid_with.as_ref() == Some(&trails.settings()) {
        return;
    }
    checker.valid(None, &trails.config);
    trails.replace_all(Vec::new());
}

/// Lets go each crawler that has a surface to go to, and gives a trail to each that lacks one.
pub fn assign(
    mut crawlers: Query<(Entity, &Crawler, &Transform, &mut CrawlerState)>,
    world: PhysicsWorld,
    files: CrumbFiles,
    mut trails: ResMut<CrumbTrails>,
) {
    let mut waiting = Vec::new();
    for (entity, crawler, _, state) in &crawlers {
        let crumbs = state.trail.and_then(|id| trails.crumbs(id));
        let config = or_default(&crawler.config);
        if crumbs.is_none_or(|crumbs| !crumbs.suit(&config)) {
            waiting.push((entity, config.radius));
        }
    }
    if waiting.is_empty() {
        return;
    }
    let Some(baked) = files.get(&trails.baked) else { return };
    // Crumbs suit crawlers that are a little smaller than they were laid for, so the largest goes first.
    waiting.sort_by(|(_, radius), (_, other_radius)| other_radius.total_cmp(radius));
    for (entity, _) in waiting {
        let Ok((_, Crawler { config, .. }, transform, mut state)) = crawlers.get_mut(entity) else {
            continue;
        };
        let config = &*or_default(config);
        if state.trail.is_none() {
            let world = world.seen_by(entity);
            let has_hold =
                Crumbs::new(&or_default(&trails.config), config).sow(transform.translation, &world);
            if !(has_hold && state.release(config, transform.translation, &world)) {
                continue;
            }
        }
        state.forget_crumbs();
        state.trail = Some(trails.join(config, &baked));
    }
}
