//! Lays crumbs a few at a time, and again when the level changes.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{
    crawler::{CrawlerConfig, CrumbConfig, Crumbs},
    world::World,
};

use super::{Crawler, CrawlerState};
use crate::world::PhysicsWorld;

/// A crumb that is placed by hand, on or near any surface.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Breadcrumb;

/// The crumbs of the level: one trail for each size of crawler. They lie on static colliders, and are laid
/// again when one of those comes or goes.
#[derive(Resource, Debug)]
pub struct CrumbTrails {
    /// Where and how thickly they are laid.
    pub config: CrumbConfig,
    /// Whether they spread by themselves from each crawler. If not, there are only the [`Breadcrumb`]s.
    pub spreads: bool,
    /// How many are spread from in one step, until all are laid.
    pub per_step: usize,
    trails: Vec<([f32; 3], Crumbs)>,
    /// Goes up whenever they are all thrown away.
    edition: u32,
    laid_with: Option<(CrumbConfig, bool)>,
    /// Colliders that are new. Whether they move is known only once Avian has seen them.
    added: Vec<Entity>,
}

impl Default for CrumbTrails {
    fn default() -> Self {
        let (config, trails, edition, laid_with, added) = default();
        Self { config, spreads: true, per_step: 4, trails, edition, laid_with, added }
    }
}

impl CrumbTrails {
    /// Throws them away, to be laid again. Call it if you move a static collider or a [`Breadcrumb`].
    pub fn lay_again(&mut self) {
        self.laid_with = None;
    }

    /// Each size's crumbs.
    pub fn iter(&self) -> impl Iterator<Item = &Crumbs> {
        self.trails.iter().map(|(_, crumbs)| crumbs)
    }

    pub(super) fn crumbs(&self, trail: usize) -> &Crumbs {
        &self.trails[trail].1
    }

    fn trail_for(
        &mut self,
        config: &CrawlerConfig,
        by_hand: impl Iterator<Item = Vec3>,
        world: &dyn World,
    ) -> usize {
        let size = [config.radius, config.height, config.reach];
        self.trails.iter().position(|(own, _)| *own == size).unwrap_or_else(|| {
            let mut crumbs = Crumbs::new(&self.config, config);
            for point in by_hand.filter(|&point| !crumbs.place(point, world)) {
                warn!("the breadcrumb at {point} is left out: a crawler does not fit there, or has nothing to grip");
            }
            self.trails.push((size, crumbs));
            self.trails.len() - 1
        })
    }
}

type Solids<'w, 's> = Query<'w, 's, Option<&'static ColliderOf>, (With<Collider>, Without<Sensor>)>;

fn is_fixed(collider: Entity, solids: &Solids, bodies: &Query<&RigidBody>) -> bool {
    let body = solids.get(collider).map(|of| bodies.get(of.map_or(collider, |of| of.body)));
    body.is_ok_and(|body| body.ok().is_none_or(RigidBody::is_static))
}

pub fn notice_added(added: On<Add, Collider>, mut trails: ResMut<CrumbTrails>) {
    trails.added.push(added.entity);
}

pub fn notice_removed(
    removed: On<Remove, Collider>,
    solids: Solids,
    bodies: Query<&RigidBody>,
    mut trails: ResMut<CrumbTrails>,
) {
    if is_fixed(removed.entity, &solids, &bodies) {
        trails.lay_again();
    }
}

pub fn lay(
    mut crawlers: Query<(Entity, &Crawler, &Transform, &mut CrawlerState)>,
    (by_hand, mut removed): (Query<(Ref<Breadcrumb>, &GlobalTransform)>, RemovedComponents<Breadcrumb>),
    (world, solids, bodies): (PhysicsWorld, Solids, Query<&RigidBody>),
    trails: ResMut<CrumbTrails>,
) {
    let trails = trails.into_inner();
    let has_grown = trails.added.drain(..).any(|collider| is_fixed(collider, &solids, &bodies));
    let wanted = Some((trails.config, trails.spreads));
    if has_grown
        || trails.laid_with != wanted
        || removed.read().count() > 0
        || by_hand.iter().any(|(crumb, _)| crumb.is_added())
    {
        if let Err(error) = trails.config.check() {
            error!("the usual crumbs are laid: their {error}");
            trails.config = default();
        }
        trails.trails.clear();
        (trails.edition, trails.laid_with) = (trails.edition + 1, Some((trails.config, trails.spreads)));
    }
    for (entity, Crawler { config, .. }, transform, mut state) in
        crawlers.iter_mut().filter(|crawler| crawler.3.is_valid)
    {
        let world = world.seen_by(entity);
        let trail = trails.trail_for(config, by_hand.iter().map(|(_, place)| place.translation()), &world);
        if state.trail == Some((trail, trails.edition)) {
            continue;
        }
        let point = if state.trail.is_some() { state.position() } else { transform.translation };
        let (crumbs, mut scratch) = (&mut trails.trails[trail].1, Crumbs::new(&trails.config, config));
        let has_hold = if trails.spreads { crumbs } else { &mut scratch }.sow(point, &world);
        if state.trail.is_some() || has_hold && state.release(config, point, &world) {
            state.forget_crumbs();
            state.trail = Some((trail, trails.edition));
        }
    }
    let world = world.seen_by(Entity::PLACEHOLDER);
    trails.trails.iter_mut().for_each(|(_, crumbs)| _ = crumbs.spread(trails.per_step, &world));
}
