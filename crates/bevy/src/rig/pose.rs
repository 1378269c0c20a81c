//! Poses a rig: its gaits, a vault over them, and the planted hand over that.

use bevy::prelude::*;
use setpiece::{
    curves::{damping, ramp},
    ik::Limb,
    vault::Pose,
};

use super::{Posture, Rig, RigPose, Rigged, bind::WRIST};

/// How quickly one gait gives way to another, in 1/s.
const GAIT_BLEND: f32 = 12.0;
/// Seconds in which a vault is blended in, and out.
const VAULT_BLEND: [f32; 2] = [0.1, 0.2];

#[derive(Component, Default)]
pub struct Playback {
    weights: Vec<f32>,
    /// Strides, which every moving gait shares, so that their feet agree; and seconds, for the others.
    strides: f32,
    seconds: f32,
    /// The last vault, and how much of it still shows.
    vault: Option<Pose>,
    blend: f32,
    limb: Limb,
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

pub fn pose(
    mut rigs: Query<(Entity, &Rig, &Rigged, &RigPose, &mut Playback)>,
    mut transforms: Query<&mut Transform>,
    (animations, time): (Res<Assets<AnimationClip>>, Res<Time>),
) {
    for (entity, rig, rigged, wish, playback) in &mut rigs {
        let (playback, seconds) = (playback.into_inner(), time.delta_secs());
        playback.before.extend(
            rigged.skeleton.bones.iter().map(|bone| transforms.get(bone.entity).copied().unwrap_or_default()),
        );
        playback.pose.clone_from(&playback.before);
        playback.walk(rig, rigged, wish, &animations, seconds);

        let rate = if wish.vault.is_some() { 1.0 / VAULT_BLEND[0] } else { -1.0 / VAULT_BLEND[1] };
        (playback.blend, playback.vault) =
            ((playback.blend + rate * seconds).clamp(0.0, 1.0), wish.vault.or(playback.vault));
        let (mut model, share) = (rig.transform, ramp(0.0, 1.0, playback.blend));
        if let Some(vault) = playback.vault.filter(|_| share > 0.0)
            && let (Some((handle, arm)), Some(clip)) =
                (rigged.vaults.get(vault.clip), rigged.clips().get(vault.clip))
            && let (Some(animation), Ok(body)) = (animations.get(handle), transforms.get(entity))
        {
            rigged.skeleton.blend(&mut playback.pose, animation, vault.clip_time, share);
            // The entity makes the root's motion, so the model goes back by as much.
            let root = clip.root_at(vault.clip_time) * share;
            model.translation -= Vec3::new(0.0, root.y, -root.x);
            let target = body.compute_affine().inverse().transform_point3(vault.hand + Vec3::Y * WRIST);
            playback.plant(
                rigged,
                *arm,
                &mut model,
                target,
                wish.vault.map_or(0.0, |vault| vault.hand_weight),
                seconds,
            );
        }
        rigged.skeleton.write(playback.pose.iter().copied(), &mut transforms);
        _ = transforms.get_mut(rigged.model).map(|mut own| own.set_if_neq(model));
    }
}

impl Playback {
    fn walk(
        &mut self,
        rig: &Rig,
        rigged: &Rigged,
        wish: &RigPose,
        animations: &Assets<AnimationClip>,
        seconds: f32,
    ) {
        let posture = if rig.gaits.iter().any(|gait| gait.posture == wish.posture) {
            wish.posture
        } else {
            Posture::Upright
        };
        let speeds = || rig.gaits.iter().filter(|gait| gait.posture == posture).map(|gait| gait.speed);
        let slower = speeds().filter(|&speed| speed <= wish.speed).reduce(f32::max);
        let faster = speeds().filter(|&speed| speed > wish.speed).reduce(f32::min);
        let share = slower.zip(faster).map_or(f32::from(slower.is_none()), |(slower, faster)| {
            (wish.speed - slower) / (faster - slower)
        });
        self.weights.resize(rigged.gaits.len(), 0.0);
        let (mut total, mut moving, mut stride) = (0.0, 0.0, 0.0);
        for ((gait, handle), weight) in rig.gaits.iter().zip(&rigged.gaits).zip(&mut self.weights) {
            let is = |speed| f32::from(gait.posture == posture && speed == Some(gait.speed));
            // A vault stops the character, and the gait that it ends in is the one that it began in.
            *weight = weight.lerp(
                is(slower) * (1.0 - share) + is(faster) * share,
                damping(GAIT_BLEND, seconds) * f32::from(wish.vault.is_none()),
            );
            let Some(clip) = animations.get(handle).filter(|clip| *weight > 0.005 && clip.duration() > 0.0)
            else {
                continue;
            };
            let time = if gait.speed > 0.0 {
                self.strides * clip.duration()
            } else {
                self.seconds % clip.duration()
            };
            total += *weight;
            rigged.skeleton.blend(&mut self.pose, clip, time, *weight / total);
            if gait.speed > 0.0 {
                (moving, stride) = (moving + *weight, stride + *weight * gait.speed * clip.duration());
            }
        }
        let strides = if moving > 0.0 { wish.speed * seconds * total / stride } else { 0.0 };
        (self.strides, self.seconds) = ((self.strides + strides).fract(), (self.seconds + seconds) % 3600.0);
    }

    /// `target` is in the frame that `model` is in.
    fn plant(
        &mut self,
        rigged: &Rigged,
        arm: [usize; 3],
        model: &mut Transform,
        target: Vec3,
        weight: f32,
        seconds: f32,
    ) {
        if weight == 0.0 {
            self.limb = Limb::default();
            return;
        }
        let place = |bone: usize, pose: &[Transform], model: &Transform| {
            model.compute_affine() * rigged.skeleton.place(bone, pose)
        };
        let joints: [Vec3; 3] = arm.map(|bone| place(bone, &self.pose, model).translation.into());
        let (goal, bend) = (joints[2].lerp(target, weight), joints[1] - joints[0].midpoint(joints[2]));
        // Where the arm is too short the whole body leans in, and the hand stays where it is.
        let lean = (goal - joints[0]) - (goal - joints[0]).clamp_length_max(Limb::sure_reach(joints));
        model.translation += lean;
        let reach = self.limb.step(joints.map(|joint| joint + lean), goal, bend, seconds);
        let turns = arm.map(|bone| model.rotation * rigged.skeleton.rotation(bone, &self.pose));
        for (bone, wanted) in
            arm.into_iter().zip([reach.turns[0] * turns[0], reach.turns[1] * turns[1], turns[2]])
        {
            rigged.skeleton.turn(bone, model.rotation.inverse() * wanted, &mut self.pose);
        }
    }
}
