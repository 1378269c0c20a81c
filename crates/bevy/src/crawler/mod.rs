//! A monster that hunts over walls and ceilings. Add [`CrawlerPlugin`], spawn a [`Crawler`] anywhere near a
//! collider, and put [`Prey`] on the player. A [`CrawlerRig`] gives it a body, and a [`Visor`] its light.

mod crumbs;
mod file;
mod laying;
mod pose;
mod rig;
mod save;
mod senses;
mod step;
mod survey;
mod visor;

use bevy::prelude::*;
pub use setpiece::crawler::{
    Cone, CrawlerConfig, CrumbConfig, HearingConfig, LeapConfig, Leg, Mood, Posture as CrawlerPosture,
    PounceConfig, StalkConfig,
};

pub use self::{
    crumbs::{Breadcrumb, CrumbTrails},
    file::CrumbFile,
    pose::CrawlerPose,
    rig::CrawlerRig,
    step::CrawlerState,
    visor::Visor,
};
pub use crate::skeleton::RigFailed;
use crate::{
    events::AddEntityMessage,
    save::{KeepInWorld, Scope},
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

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
///
/// A stalking crawler avoids its gaze. That is the view of the [`Viewer`](crate::viewer::Viewer) whose body it is, or else
/// its character's aim, or else the way that its `Transform` faces.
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

/// A noise that crawlers may hear. Write one for a footstep, a shot or a thrown bottle.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub struct CrawlerNoise {
    /// Where it is made.
    pub position: Vec3,
    /// Metres that it carries through open air.
    pub range: f32,
    /// The body that makes it, whose colliders do not muffle it.
    pub source: Option<Entity>,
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
    /// It got to where it was lured, and nothing lies between.
    Arrived(Entity),
    /// No crumbs lead there, and it has gone as near as they do.
    NoWay(Entity),
    /// It had nothing in reach, and fell.
    Fell(Entity),
    /// It took hold again.
    Gripped(Entity),
    /// A foot came down.
    Footfall(Entity),
    /// It began to creep up on this prey, or went on after freezing.
    Stalked(Entity, Entity),
    /// It stopped dead in its stalk of this prey, because it is watched.
    Froze(Entity, Entity),
    /// It gave up its stalk of this prey, and comes by the shortest way.
    Charged(Entity, Entity),
    /// It took off for another surface.
    Leapt(Entity),
    /// It took hold at the end of a leap.
    Landed(Entity),
    /// It took aim at this prey, and began to rear. `Caught` or `Missed` follows.
    Reared(Entity, Entity),
    /// It sprang at this prey.
    Pounced(Entity, Entity),
    /// Its pounce on this prey failed, or was called off.
    Missed(Entity, Entity),
    /// It heard a [`CrawlerNoise`], and goes to look. Its state's `interest` is the place.
    Heard(Entity),
}

crate::events::entity_event!(CrawlerEvent: Spotted, Lost, Caught, Arrived, NoWay, Fell, Gripped, Footfall, Stalked, Froze, Charged, Leapt, Landed, Reared, Pounced, Missed, Heard);

crate::base::plugin!(CrawlerPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    let stepping = (step::adopt, crumbs::follow_settings, crumbs::assign, laying::lay, step::step);
    app.add_plugins(CrawlerRigPlugin)
        .init_asset::<CrumbFile>()
        .init_asset_loader::<file::CrumbLoader>()
        .add_entity_message::<CrawlerEvent>()
        .add_message::<CrawlerNoise>()
        .init_resource::<CrumbTrails>()
        .init_resource::<laying::Laying>()
        .keep_in_scope("crumbs", Scope::Level, save::take_crumbs, save::restore_crumbs)
        .keep_in_world::<Crawler, _>("crawler", save::take_crawler, save::restore_crawler)
        .add_observer(crumbs::notice_breadcrumb)
        .add_observer(crumbs::notice_breadcrumb_gone)
        .add_observer(laying::notice_collider)
        .add_observer(laying::notice_collider_gone)
        .add_in_turn(AfterPhysics, Turn::Crawler, stepping)
        .add_in_turn(Place, Turn::Crawler, step::place)
        .add_in_turn(Attend, Turn::Crawler, step::draw_senses.run_if(resource_exists::<GizmoConfigStore>));
}

crate::base::plugin!(CrawlerRigPlugin, build_rig);

fn build_rig(app: &mut App) {
    crate::base::need_assets(app);
    bevy::asset::embedded_asset!(app, "creature.glb");
    app.add_entity_message::<RigFailed>()
        .add_observer(rig::bind)
        .add_in_turn(SetpieceSystems::Attend, Turn::CrawlerRig, (rig::spawn, visor::light))
        .add_in_turn(SetpieceSystems::Pose, Turn::CrawlerRig, (pose::pose, visor::aim));
}
