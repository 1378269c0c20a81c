//! Poses a rig: its gaits, a vault or a mantle over them, and the planted hands and feet over that.

use bevy::{ecs::query::QueryData, math::Affine3A, prelude::*};
use setpiece::{
    curves::{ramp, yaw_of},
    ik::Limb,
    player::LadderHolds,
    vault::{Move, Pose},
};

use super::{Rig, RigPose, Rigged, bind::WRIST, gaits::Gaits, limbs::Posed};

/// Seconds in which a move is blended in, and out.
const BLEND_IN: f32 = 0.1;
const BLEND_OUT: f32 = 0.2;
/// Metres from a rung back and up to the wrist of the hand that holds it, and to the ankle of the foot that is on it.
const WRIST_FROM_RUNG: Vec2 = Vec2::new(0.06, -0.02);
const ANKLE_FROM_RUNG: Vec2 = Vec2::new(0.09, 0.09);
/// The body leans to each arm in turn so many times, which comes near enough to a lean that suits both.
const LEANS: usize = 3;

#[derive(Component, Default)]
pub struct Playback {
    gaits: Gaits,
    /// The last vault or mantle, and how much of it still shows.
    vault: Option<Pose>,
    vault_blend: f32,
    /// The last holds on a ladder, in the entity's frame, and likewise.
    holds: Option<LadderHolds>,
    ladder_blend: f32,
    /// The left arm, the right, the left leg and the right.
    limbs: [Limb; 4],
    /// The bones as they were before this posed them, and after.
    before: Vec<Transform>,
    pose: Vec<Transform>,
}

/// Puts the bones back, so that a pose is never built on the last one.
pub fn unpose(mut rigs: Query<(&Rigged, &mut Playback)>, mut transforms: Query<&mut Transform>) {
    for (rigged, mut playback) in &mut rigs {
        rigged.skeleton.write(playback.before.drain(..), &mut transforms);
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Actor {
    entity: Entity,
    rig: &'static Rig,
    rigged: &'static Rigged,
    wish: &'static RigPose,
    playback: &'static mut Playback,
}

pub fn pose(
    mut actors: Query<Actor>,
    mut transforms: Query<&mut Transform>,
    mut visibilities: Query<&mut Visibility>,
    animations: Res<Assets<AnimationClip>>,
    time: Res<Time>,
) {
    for ActorItem { entity, rig, rigged, wish, playback } in &mut actors {
        let (playback, seconds) = (playback.into_inner(), time.delta_secs());
        let bones = rigged.skeleton.bones.iter();
        playback.before.extend(bones.map(|bone| transforms.get(bone.entity).copied().unwrap_or_default()));
        let mut pose = std::mem::take(&mut playback.pose);
        pose.clone_from(&playback.before);
        playback.gaits.play(rig, rigged, wish, &animations, seconds, &mut pose);

        let to_local =
            transforms.get(entity).map_or(Affine3A::IDENTITY, |body| body.compute_affine().inverse());
        let mut posed = Posed { skeleton: &rigged.skeleton, pose: &mut pose, model: rig.transform };
        playback.play_move(rigged, wish, &animations, seconds, &mut posed);
        let mut goals = playback.climb(rigged, wish.ladder, to_local, seconds, &mut posed);
        if let Some(vault) = wish.vault.filter(|vault| vault.hand_weight > 0.0) {
            plant_hands(rigged, &vault, to_local, &mut posed, &mut goals);
        }
        let limbs = rigged.arms.into_iter().chain(rigged.legs);
        for ((bones, goal), limb) in limbs.zip(goals).zip(&mut playback.limbs) {
            match bones.zip(goal) {
                Some((bones, goal)) => posed.reach(bones, limb, goal, seconds),
                None => *limb = Limb::default(),
            }
        }
        let shows_arms = wish.is_first_person && (wish.vault.is_some() || wish.ladder.is_some());
        if shows_arms {
            posed.keep_only(rigged.arms);
        }
        if let Ok(mut visibility) = visibilities.get_mut(rigged.model) {
            visibility.set_if_neq(if shows_arms { Visibility::Visible } else { Visibility::Inherited });
        }
        if let Ok(mut model) = transforms.get_mut(rigged.model) {
            model.set_if_neq(posed.model);
        }
        rigged.skeleton.write(pose.iter().copied(), &mut transforms);
        playback.pose = pose;
    }
}

/// Moves a blend towards 1 while something is on, and towards 0 while it is off. It gives the eased share.
fn fade(blend: &mut f32, is_on: bool, seconds: f32) -> f32 {
    let change = if is_on { seconds / BLEND_IN } else { -seconds / BLEND_OUT };
    *blend = (*blend + change).clamp(0.0, 1.0);
    ramp(0.0, 1.0, *blend)
}

impl Playback {
    fn play_move(
        &mut self,
        rigged: &Rigged,
        wish: &RigPose,
        animations: &Assets<AnimationClip>,
        seconds: f32,
        posed: &mut Posed,
    ) {
        let share = fade(&mut self.vault_blend, wish.vault.is_some(), seconds);
        self.vault = wish.vault.or(self.vault);
        let Some(vault) = self.vault.filter(|_| share > 0.0) else { return };
        let played = match vault.kind {
            Move::Mantle => rigged.mantle.as_ref().map(|(handle, clip)| (handle, clip)),
            _ => rigged.vaults.get(vault.clip).zip(rigged.clips().get(vault.clip)),
        };
        if let Some((handle, clip)) = played
            && let Some(animation) = animations.get(handle)
        {
            rigged.skeleton.blend(posed.pose, animation, vault.clip_time, share);
            // The entity makes the root's motion, so the model goes back by as much.
            let root = clip.root_at(vault.clip_time) * share;
            posed.model.translation -= Vec3::new(0.0, root.y, -root.x);
        }
    }

    /// Lays the body along a ladder, and gives the goal of each limb. They fade as it lets go.
    fn climb(
        &mut self,
        rigged: &Rigged,
        holds: Option<LadderHolds>,
        to_local: Affine3A,
        seconds: f32,
        posed: &mut Posed,
    ) -> [Option<Vec3>; 4] {
        let share = fade(&mut self.ladder_blend, holds.is_some(), seconds);
        if let Some(holds) = holds {
            self.holds = Some(LadderHolds {
                hands: holds.hands.map(|hand| to_local.transform_point3(hand)),
                feet: holds.feet.map(|foot| to_local.transform_point3(foot)),
                facing: to_local.transform_vector3(holds.facing),
                up: to_local.transform_vector3(holds.up),
                ..holds
            });
        }
        let Some(holds) = self.holds.filter(|_| share > 0.0) else { return [None; 4] };
        let facing_it = Quat::from_rotation_y(yaw_of(holds.facing));
        let along_it = Quat::IDENTITY
            .slerp(Quat::from_rotation_arc(Vec3::Y, holds.up.normalize_or(Vec3::Y)), holds.hand_grip);
        posed.model.rotate_around(Vec3::ZERO, Quat::IDENTITY.slerp(along_it * facing_it, share));
        let goal = |limb: Option<[usize; 3]>, rung: Vec3, offset: Vec2, grip: f32| {
            Some(posed.goal(limb?, rung - holds.facing * offset.x + Vec3::Y * offset.y, share * grip))
        };
        let wrist =
            |side: usize| goal(rigged.arms[side], holds.hands[side], WRIST_FROM_RUNG, holds.hand_grip);
        let ankle = |side: usize| goal(rigged.legs[side], holds.feet[side], ANKLE_FROM_RUNG, holds.foot_grip);
        [wrist(0), wrist(1), ankle(0), ankle(1)]
    }
}

/// Sets the goals of the hands that a move plants, and leans the body until they are in reach.
fn plant_hands(
    rigged: &Rigged,
    vault: &Pose,
    to_local: Affine3A,
    posed: &mut Posed,
    goals: &mut [Option<Vec3>; 4],
) {
    let mut targets = [Some(vault.hand), vault.other_hand];
    if vault.kind == Move::Vault {
        let Some(clip) = rigged.clips().get(vault.clip) else { return };
        targets = [None; 2];
        targets[clip.side as usize] = Some(vault.hand);
    }
    for (side, target) in targets.into_iter().enumerate() {
        if let Some((arm, target)) = rigged.arms[side].zip(target) {
            let wrist = to_local.transform_point3(target + Vec3::Y * WRIST);
            goals[side] = Some(posed.goal(arm, wrist, vault.hand_weight));
        }
    }
    for side in (0..2).cycle().take(2 * LEANS).filter(|&side| targets[side].is_some()) {
        if let Some((arm, goal)) = rigged.arms[side].zip(goals[side]) {
            posed.lean_to(arm, goal);
        }
    }
}
