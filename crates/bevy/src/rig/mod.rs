//! A rigged glTF that walks, vaults, mantles and climbs, with its hands and feet planted by IK. Put a [`Rig`] on the vaulter.
//!
//! It samples the clips itself, after Bevy's animation. So a model that you animate yourself needs only
//! its vaults listed here, and they are blended over whatever you play.

mod bind;
mod gaits;
mod limbs;
mod pose;

use bevy::{app::AnimationSystems, prelude::*};
use setpiece::models::mannequin;
use setpiece::{
    Side,
    character::{Character, CharacterConfig, Stance},
    player::LadderHolds,
    vault::Pose,
};

pub use self::bind::Rigged;
pub use crate::skeleton::RigFailed;
use crate::{
    events::AddEntityMessage,
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Spawns and poses each [`Rig`]. It needs no physics.
pub struct RigPlugin;

/// A model, and the names of its bones and clips. It is spawned as a child, and read once.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component)]
#[require(Transform, Visibility, RigPose)]
pub struct Rig {
    /// The file.
    pub gltf: Handle<Gltf>,
    /// From the model to this entity, which faces -Z. Scale it here.
    pub transform: Transform,
    /// The bone that the clips move along: a root bone, or the hips.
    pub root: String,
    /// The upper arm, forearm and hand: on the left, and on the right. Only an arm that a vault plants is needed.
    pub arms: [[String; 3]; 2],
    /// The thigh, shin and foot, likewise. With no names, the feet are not put on a ladder's rungs.
    pub legs: [[String; 3]; 2],
    /// Its mantle, which needs both arms. With none, its hands are planted over whatever else it plays.
    pub mantle: Option<MantleClip>,
    /// Its vaults. With one, the same hand is always planted, and a run plays it faster.
    pub vaults: Vec<VaultClip>,
    /// Its loops. Leave it empty if you animate the model yourself.
    pub gaits: Vec<Gait>,
}

/// One vault's animation.
#[derive(Debug, Clone, Reflect)]
pub struct VaultClip {
    /// The clip's name, or `Animation0` and so on.
    pub name: String,
    /// The seconds at which the hand comes down, and lifts.
    pub contact: [f32; 2],
    /// Which hand.
    pub side: Side,
    /// Whether it was animated at a run.
    pub is_running: bool,
}

/// A climb onto a ledge that is over the head, which ends standing on it. A lower ledge begins it part way through.
#[derive(Debug, Clone, Reflect)]
pub struct MantleClip {
    /// The clip's name, or `Animation0` and so on.
    pub name: String,
    /// The seconds at which both hands come down, and lift.
    pub contact: [f32; 2],
}

/// A loop that is animated in place.
#[derive(Debug, Clone, Reflect)]
pub struct Gait {
    /// The clip's name.
    pub name: String,
    /// The metres a second that it was animated for. The two nearest are blended.
    pub speed: f32,
    /// When it plays. A posture with no loops uses the upright ones.
    pub posture: Posture,
}

/// How a body is held.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum Posture {
    /// On its feet.
    #[default]
    Upright,
    /// Crouching.
    Crouched,
    /// Off the ground.
    Airborne,
    /// On a ladder, with the limbs bent as they should be on its rungs.
    Climbing,
}

/// What a [`Rig`] is doing. The vault's plugin keeps it up to date for a character.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct RigPose {
    /// Metres a second over the ground.
    pub speed: f32,
    /// How it is held.
    pub posture: Posture,
    /// The vault under way. The entity must be at its root.
    pub vault: Option<Pose>,
    /// Where the hands and feet are on a ladder.
    pub ladder: Option<LadderHolds>,
    /// Where the camera is, when that is in its head. An arm is then shown while it is planted, though the rest is hidden.
    pub first_person: Option<Vec3>,
}

impl RigPose {
    /// That of a character who is not vaulting.
    pub fn of(character: &Character, config: &CharacterConfig) -> Self {
        let posture = match character.stance() {
            Stance::Climbing => Posture::Climbing,
            Stance::Airborne | Stance::Sliding if character.velocity().y != 0.0 => Posture::Airborne,
            _ if character.height(config) < config.height.midpoint(config.crouch_height) => Posture::Crouched,
            _ => Posture::Upright,
        };
        // In a rig with no climbing loop, a climber's legs go as a walker's do.
        let is_climbing = character.stance() == Stance::Climbing;
        let speed =
            if is_climbing { character.velocity().length() } else { character.velocity().xz().length() };
        Self { speed, posture, ..Self::default() }
    }
}

impl Rig {
    /// A model that faces +Z, as glTF's do, with no clips yet.
    pub fn new(gltf: Handle<Gltf>, root: &str, arms: [[&str; 3]; 2]) -> Self {
        let transform = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI));
        Self {
            gltf,
            transform,
            root: root.into(),
            arms: arms.map(|arm| arm.map(Into::into)),
            legs: Default::default(),
            mantle: None,
            vaults: Vec::new(),
            gaits: Vec::new(),
        }
    }

    /// Setpiece's own mannequin, which is built in. It is 1.8 m tall.
    pub fn mannequin(assets: &AssetServer) -> Self {
        let file = bevy::asset::load_embedded_asset!(assets, "mannequin.glb");
        let mut rig = Self::new(file, mannequin::ROOT, mannequin::ARMS);
        for mannequin::PlantedClip { name, contact, side, is_running } in mannequin::VAULTS {
            rig.vaults.push(VaultClip { name: name.into(), contact, side, is_running });
        }
        rig.legs = mannequin::LEGS.map(|leg| leg.map(String::from));
        rig.mantle =
            Some(MantleClip { name: mannequin::MANTLE.name.into(), contact: mannequin::MANTLE.contact });
        let gaits = [
            ("idle", 0.0, Posture::Upright),
            ("walk", mannequin::WALK_SPEED, Posture::Upright),
            ("run", mannequin::RUN_SPEED, Posture::Upright),
            ("crouch", 0.0, Posture::Crouched),
            ("sneak", mannequin::SNEAK_SPEED, Posture::Crouched),
            ("fall", 0.0, Posture::Airborne),
            ("climb", 0.0, Posture::Climbing),
        ];
        rig.gaits = gaits.map(|(name, speed, posture)| Gait { name: name.into(), speed, posture }).to_vec();
        rig
    }
}

crate::base::plugin!(RigPlugin, build);

fn build(app: &mut App) {
    crate::base::need_assets(app);
    bevy::asset::embedded_asset!(app, "mannequin.glb");
    app.add_entity_message::<RigFailed>()
        .add_observer(bind::bind)
        .add_in_turn(SetpieceSystems::Attend, Turn::Rig, bind::spawn)
        .add_in_turn(SetpieceSystems::Settle, Turn::Rig, pose::unpose.before(AnimationSystems))
        .add_in_turn(SetpieceSystems::Pose, Turn::Rig, pose::pose);
}
