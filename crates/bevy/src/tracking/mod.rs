//! Two hands as plain input, and grabbing with them. Add [`TrackingPlugin`], and put [`Grabbable`] on things.
//!
//! A headset fills [`Hands`] in. On a flat screen [`FlatHands`] does, and so may your own code.

mod flat;
mod grab;

use bevy::prelude::*;
pub use setpiece::tracking::{GrabConfig, Pulse};
use setpiece::{Side, capture::Joints, world::Placement};

pub use self::{
    flat::FlatHands,
    grab::{GrabEvent, Grabbable, Grasp},
};
use crate::{
    events::AddEntityMessage,
    interaction::InteractPlugin,
    save::{Keep, KeepInWorld, Scope},
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Reads the hands, and grabs with them. It needs Avian's `PhysicsPlugins`, and brings [`InteractPlugin`].
pub struct TrackingPlugin;

/// One hand, in the world.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackedHand {
    /// It points along -Z. None while it is not tracked.
    pub pose: Option<Isometry3d>,
    /// Whether its trigger is down, or its finger and thumb pinch.
    pub trigger: bool,
    /// Whether it is only imagined, and so touches nothing.
    pub is_ghost: bool,
    /// Its fingers, if they are seen.
    pub joints: Option<Joints>,
    /// How its stick is pushed: rightward and forward, from -1 to 1. None while that cannot be read.
    pub stick: Option<Vec2>,
    /// Whether its button is down. The right one uses things, and the left one pauses.
    pub button: bool,
}

impl TrackedHand {
    /// Where its palm is, with the fingers along -Z and the back of the hand to +Y.
    pub fn palm(&self, side: Side) -> Option<Isometry3d> {
        if let Some(joints) = &self.joints {
            let palm = setpiece::capture::placement(&joints[0]);
            return Some(Isometry3d::new(palm.position, palm.rotation));
        }
        // A controller is held with the palm to the side.
        let roll = Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2 * side.sign());
        Some(self.pose? * Isometry3d::from_rotation(roll))
    }
}

/// The left hand, and the right. A [`Side`] indexes them.
#[derive(Resource, Debug, Clone, Default, PartialEq, Deref, DerefMut)]
pub struct Hands(pub [TrackedHand; 2]);

/// Shakes a hand. On a flat screen it shakes the gamepad.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub struct Haptic(pub Side, pub Pulse);

/// Makes a [`PhysicsHand`](crate::hand::PhysicsHand) follow the tracked hand of its side, and close with its trigger.
#[cfg(feature = "hand")]
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(crate::hand::PhysicsHand)]
pub struct TrackDriven;

/// Where the hands' systems run.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrackingSystems {
    /// In `RunFixedMainLoop`, before the steps: [`Hands`] is written. Put your own source here.
    Read,
    /// In `FixedPreUpdate`: [`Grasp`] is brought up to date.
    Grab,
}

pub(crate) fn placement(pose: Isometry3d) -> Placement {
    Placement { position: pose.translation.into(), rotation: pose.rotation }
}

crate::base::plugin!(TrackingPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    crate::save::body::plugin(app);
    app.add_plugins(InteractPlugin)
        .init_resource::<Hands>()
        .init_resource::<Grasp>()
        .init_resource::<FlatHands>()
        .init_resource::<flat::Pretence>()
        .add_message::<Haptic>()
        .add_entity_message::<GrabEvent>()
        .keep::<Grabbable, _>("grabbable", |_| None, grab::restore_version_1)
        .keep_in_scope("grasp", Scope::Level, grab::save, grab::restore)
        .keep_in_scope(
            "flat hands",
            Scope::Level,
            |world| Some(*world.resource::<flat::Pretence>()),
            World::insert_resource,
        )
        .place_in_turn(Controls, Turn::TrackedInput, TrackingSystems::Read)
        .add_systems(RunFixedMainLoop, flat::read.in_set(TrackingSystems::Read))
        .add_in_turn(Controls, Turn::Tracking, grab::latch)
        .add_in_turn(Grab, Turn::Tracking, (grab::touch, grab::carry).in_set(TrackingSystems::Grab))
        .add_in_turn(Attend, Turn::Tracking, (grab::outline, flat::rumble))
        .add_in_turn(Draw, Turn::Tracking, flat::draw);
    #[cfg(feature = "hand")]
    app.add_in_turn(Controls, Turn::Tracking, drive.after(grab::latch));
}

#[cfg(feature = "hand")]
fn drive(
    mut driven: Query<(&crate::hand::PhysicsHand, &mut crate::hand::HandTarget), With<TrackDriven>>,
    (hands, owners): (Res<Hands>, Query<&GlobalTransform>),
) {
    for (hand, mut target) in &mut driven {
        let tracked = &hands[hand.side];
        target.pose = tracked.palm(hand.side).map(|pose| hand.target_for(pose, &owners)).or(target.pose);
        target.grip = f32::from(tracked.trigger);
    }
}
