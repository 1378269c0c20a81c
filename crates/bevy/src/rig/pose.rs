//! Poses a rig: its gaits, a vault or a mantle over them, and the planted hands and feet over that.

use bevy::{ecs::query::QueryData, math::Affine3A, prelude::*};
use setpiece::{
    Side,
    curves::{ramp, yaw_of},
    ik::Limb,
    player::LadderHolds,
    vault::{Move, Pose},
};

use super::{
    Rig, RigPose, Rigged,
    gaits::Gaits,
    limbs::{Hold, Posed},
};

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
        let mut holds = playback.climb(wish.ladder, to_local, seconds, &mut posed);
        let planted = wish.vault.filter(|vault| vault.hand_weight > 0.0);
        if let Some(vault) = &planted {
            holds[..2].copy_from_slice(&hand_holds(rigged, vault, to_local));
        }
        let shows_arms = match wish.first_person {
            Some(eyes) => {
                if let Some(vault) = wish.vault.filter(|vault| is_before_contact(rigged, vault)) {
                    holds[..2].copy_from_slice(&reaching_holds(rigged, &vault, eyes, to_local));
                }
                let facing =
                    wish.ladder.map_or(Vec3::NEG_Z, |holds| to_local.transform_vector3(holds.facing));
                let view =
                    Transform::from_translation(to_local.transform_point3(eyes)).looking_to(facing, Vec3::Y);
                playback.plant_in_view(rigged, [holds[0], holds[1]], view, seconds, &mut posed)
            }
            None => {
                playback.plant(rigged, holds, planted.is_some(), seconds, &mut posed);
                false
            }
        };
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

    /// Lays the body along a ladder, and gives the hold of each limb. They fade as it lets go.
    fn climb(
        &mut self,
        holds: Option<LadderHolds>,
        to_local: Affine3A,
        seconds: f32,
        posed: &mut Posed,
    ) -> [Option<Hold>; 4] {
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
        let hold = |rung: Vec3, offset: Vec2, grip: f32| {
            let target = rung - holds.facing * offset.x + Vec3::Y * offset.y;
            (grip > 0.0).then_some(Hold { target, weight: share * grip })
        };
        let wrists = holds.hands.map(|rung| hold(rung, WRIST_FROM_RUNG, holds.hand_grip));
        let ankles = holds.feet.map(|rung| hold(rung, ANKLE_FROM_RUNG, holds.foot_grip));
        [wrists[0], wrists[1], ankles[0], ankles[1]]
    }

    /// Bends each limb to its hold, after the body has leant to the hands if it may.
    fn plant(
        &mut self,
        rigged: &Rigged,
        holds: [Option<Hold>; 4],
        leans: bool,
        seconds: f32,
        posed: &mut Posed,
    ) {
        let limbs = [rigged.arms[0], rigged.arms[1], rigged.legs[0], rigged.legs[1]];
        let goals: [_; 4] = std::array::from_fn(|index| {
            limbs[index].zip(holds[index]).map(|(bones, hold)| (bones, posed.goal(bones, hold)))
        });
        for _ in 0..if leans { LEANS } else { 0 } {
            for &(arm, goal) in goals[..2].iter().flatten() {
                posed.lean_to(arm, goal);
            }
        }
        for (goal, limb) in goals.into_iter().zip(&mut self.limbs) {
            match goal {
                Some((bones, goal)) => posed.reach(bones, limb, goal, seconds),
                None => *limb = Limb::default(),
            }
        }
    }

    /// Leaves only the arms that have holds, and says whether there are any.
    fn plant_in_view(
        &mut self,
        rigged: &Rigged,
        holds: [Option<Hold>; 2],
        view: Transform,
        seconds: f32,
        posed: &mut Posed,
    ) -> bool {
        let mut shown = [None; 2];
        for side in Side::BOTH {
            let (index, limb) = (side as usize, &mut self.limbs[side as usize]);
            match rigged.arms[index].zip(holds[index]) {
                Some((arm, hold)) => {
                    posed.reach_from_view(arm, side, limb, hold, view, seconds);
                    shown[index] = Some(arm);
                }
                None => *limb = Limb::default(),
            }
        }
        posed.keep_only(shown);
        shown != [None; 2]
    }
}

fn is_before_contact(rigged: &Rigged, vault: &Pose) -> bool {
    vault.kind == Move::Vault
        && rigged.clips().get(vault.clip).is_some_and(|clip| vault.clip_time < clip.contact[0])
}

/// At a run, the eyes are nearly over a hand by the time that it comes down. So in first person it is held out before
/// that, on the line from the eyes to its place.
fn reaching_holds(rigged: &Rigged, vault: &Pose, eyes: Vec3, to_local: Affine3A) -> [Option<Hold>; 2] {
    /// Metres from the eyes.
    const HELD_OUT: f32 = 0.62;
    let hold = |wrist: Vec3| {
        let held_out = eyes.move_towards(wrist, HELD_OUT);
        Hold { target: to_local.transform_point3(held_out.lerp(wrist, vault.hand_weight)), weight: 1.0 }
    };
    vault.wrists(rigged.clips()).map(|wrist| wrist.map(hold))
}

/// The holds of the left wrist and the right in a vault or a mantle.
fn hand_holds(rigged: &Rigged, vault: &Pose, to_local: Affine3A) -> [Option<Hold>; 2] {
    let hold = |wrist: Vec3| Hold { target: to_local.transform_point3(wrist), weight: vault.hand_weight };
    vault.wrists(rigged.clips()).map(|wrist| wrist.map(hold))
}
