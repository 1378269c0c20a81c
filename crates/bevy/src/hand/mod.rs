//! A ragdoll hand that pushes, slaps, grabs and throws. Add [`HandPlugin`], spawn a [`PhysicsHand`], and
//! set its [`HandTarget`], or add [`MouseDriven`].
//!
//! At no rotation its palm faces down, and its fingers point along -Z.

pub(crate) mod build;
mod contacts;
mod drive;
mod fingers;
mod grip;
mod hits;
mod mouse;
mod save;

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::Side;
pub use setpiece::hand::{HandConfig, Slip};

pub use self::{grip::Grip, mouse::MouseDriven};
use crate::{
    events::AddEntityMessage,
    save::KeepInWorld,
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Builds and drives hands, around Avian's step.
pub struct HandPlugin;

/// The palm, which must have no parent. Its fingers are spawned for it, and go when it does.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, HandTarget, Grip, drive::Driver, hits::Blows)]
pub struct PhysicsHand {
    /// How strong it is.
    pub config: HandConfig,
    /// What it rides with: a character, a rigid body, or anything else that moves in the fixed step.
    #[entities]
    pub owner: Option<Entity>,
    /// Which hand it is. This and the fields after it are read once.
    pub side: Side,
    /// One is an adult's, which is 19 cm long and weighs 1.4 kg with its share of the arm. From 0.5 to 10.
    pub size: f32,
    /// With none it is not drawn.
    pub material: Option<Handle<StandardMaterial>>,
    /// By default it is on layer 31, and meets every layer. Its own parts never collide, whatever this says.
    pub layers: CollisionLayers,
}

impl Default for PhysicsHand {
    fn default() -> Self {
        Self {
            config: HandConfig::default(),
            owner: None,
            side: Side::Right,
            size: 1.0,
            material: None,
            layers: CollisionLayers::from_bits(1 << 31, u32::MAX),
        }
    }
}

impl PhysicsHand {
    /// A pose in the world, as a [`HandTarget`] takes it.
    pub(crate) fn target_for(&self, pose: Isometry3d, owners: &Query<&GlobalTransform>) -> Isometry3d {
        let owner = self.owner.and_then(|owner| owners.get(owner).ok());
        owner.map_or(pose, |owner| owner.to_isometry().inverse() * pose)
    }
}

/// Where a hand should be.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
pub struct HandTarget {
    /// The palm's place: from its owner, or else in the world. With none it stays where it was spawned.
    pub pose: Option<Isometry3d>,
    /// From 0 for open to 1 for a fist. Closing past a half takes hold of what is under the palm.
    pub grip: f32,
    /// Whether it is a ragdoll.
    pub is_limp: bool,
}

/// What happened to the hand that each names first.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum HandEvent {
    /// It struck a body.
    Hit {
        /// The hand.
        hand: Entity,
        /// What it struck. Another hand is named by its palm.
        body: Entity,
        /// Where.
        point: Vec3,
        /// What the body was given in the first 50 ms, in newton seconds.
        impulse: Vec3,
    },
    /// It took hold of a body.
    Grabbed(Entity, Entity),
    /// It let go of a body: it opened, or that is no longer dynamic.
    Released(Entity, Entity),
    /// It lost a body.
    Slipped(Entity, Entity, Slip),
    /// It was left behind, and is coming back through whatever is in the way.
    Returning(Entity),
}

/// On each finger bone and joint.
#[derive(Component)]
#[relationship(relationship_target = Parts)]
struct PartOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = PartOf, linked_spawn)]
struct Parts(Vec<Entity>);

crate::events::entity_event!(
    HandEvent,
    hand in Self::Hit { hand, .. }
        | Self::Grabbed(hand, _)
        | Self::Released(hand, _)
        | Self::Slipped(hand, ..)
        | Self::Returning(hand)
);

crate::base::plugin!(HandPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    crate::save::body::plugin(app);
    app.add_entity_message::<HandEvent>()
        .keep_in_world::<build::Fingers, _>("hand", save::take, save::give)
        .add_in_turn(Prepare, Turn::Hand, build::build)
        .add_in_turn(Controls, Turn::Hand, mouse::steer)
        .add_in_turn(
            BeforePhysics,
            Turn::Hand,
            (build::build, grip::grip, drive::plan, drive::apply, fingers::curl),
        )
        .add_in_turn(AfterPhysics, Turn::Hand, hits::report)
        .add_systems(
            PhysicsSchedule,
            contacts::drop_pairs_within_a_hand.in_set(BroadPhaseSystems::Last).ambiguous_with_all(),
        );
}
