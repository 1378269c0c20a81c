//! A monster that hunts over walls and ceilings. Add [`CrawlerPlugin`], spawn a [`Crawler`] anywhere near a
//! collider, and put [`Prey`] on the player. A [`CrawlerRig`] gives it a body, and a [`Visor`] its light.

mod crumbs;
mod pose;
mod rig;
mod step;
mod visor;

use avian3d::prelude::PhysicsSystems;
use bevy::prelude::*;
pub use setpiece::crawler::{Cone, CrawlerConfig, CrumbConfig, Leg, Mood};

pub use self::{
    crumbs::{Breadcrumb, CrumbTrails},
    pose::CrawlerPose,
    rig::CrawlerRig,
    step::CrawlerState,
    visor::Visor,
};
pub use crate::skeleton::RigFailed;

/// Lays crumbs and runs crawlers, in the fixed step after Avian's. It brings [`CrawlerRigPlugin`] with it.
pub struct CrawlerPlugin;

/// Draws each [`CrawlerPose`] with its [`CrawlerRig`] and [`Visor`]. It needs no physics.
pub struct CrawlerRigPlugin;

/// A crawler. It must have no parent, and needs no collider. It waits where it is put until there is a
/// surface below or beside it, so it may be spawned before its level. Write to its `Transform` to move it.
#[derive(Component, Debug, Clone, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, CrawlerState, CrawlerPose)]
pub struct Crawler {
    /// Its size, gait and temper. A [`CrawlerRig`] sets its legs.
    pub config: CrawlerConfig,
    /// Decides where it roams. Give each its own.
    pub seed: u64,
    /// Whether to draw its traces, its feet, the crumbs near it and its chosen way.
    pub draws_senses: bool,
}

/// Something that crawlers hunt: an upright capsule, with its feet at the entity's origin.
/// On a [`Character`](crate::character::Character) it has that one's size, crouching too.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Prey {
    /// Metres.
    pub radius: f32,
    /// Metres.
    pub height: f32,
}

impl Default for Prey {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8 }
    }
}

/// What happened to the crawler that each names first.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrawlerEvent {
    /// It began to chase this prey.
    Spotted(Entity, Entity),
    /// It lost sight of it, or was driven off.
    Lost(Entity, Entity),
    /// It touched it. That happens again only once they have parted.
    Caught(Entity, Entity),
    /// It got to where it was lured.
    Arrived(Entity),
    /// No crumbs lead there, and it has gone as near as they do.
    NoWay(Entity),
    /// It had nothing in reach, and fell.
    Fell(Entity),
    /// It took hold again.
    Gripped(Entity),
    /// A foot came down.
    Footfall(Entity),
}

impl Plugin for CrawlerPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, CrawlerRigPlugin);
        let stepping = (step::adopt, crumbs::lay, step::step).chain().after(PhysicsSystems::Last);
        app.add_message::<CrawlerEvent>()
            .init_resource::<CrumbTrails>()
            .add_observer(crumbs::notice_added)
            .add_observer(crumbs::notice_removed)
            .add_systems(FixedPostUpdate, stepping.after(crate::character::CharacterSystems::Step))
            .add_systems(RunFixedMainLoop, step::place.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .add_systems(Update, step::draw_senses.run_if(resource_exists::<GizmoConfigStore>));
    }
}

impl Plugin for CrawlerRigPlugin {
    fn build(&self, app: &mut App) {
        bevy::asset::embedded_asset!(app, "creature.glb");
        let posing =
            (pose::pose, visor::aim).after(bevy::app::AnimationSystems).before(TransformSystems::Propagate);
        app.add_message::<RigFailed>()
            .add_observer(rig::bind)
            .add_systems(Update, (rig::spawn, visor::light))
            .add_systems(PostUpdate, posing);
    }
}
