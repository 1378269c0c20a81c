//! Bends a rig's legs to its feet, turns its head, and lets its tails trail.

use bevy::prelude::*;
use setpiece::{
    crawler::{self, Cone, CrawlerConfig, Mood},
    curves::damping,
};

use super::{CrawlerRig, rig::Bound};

/// Radians that the head turns from straight ahead, and that a tail's bone lags behind its parent.
const NECK: f32 = 1.3;
const LAG: f32 = 0.4;
/// How quickly a tail catches up, in 1/s.
const TRAIL: f32 = 11.0;
/// The share of the way to its planted feet that the body shifts.
const SHIFT: f32 = 0.09;

/// What is drawn of a crawler, besides its `Transform`. [`CrawlerPlugin`](super::CrawlerPlugin) keeps it up to date.
#[derive(Component, Debug, Clone, Default)]
pub struct CrawlerPose {
    /// Each foot's place, the way out of its surface, and whether it is planted.
    feet: Vec<(Vec3, Vec3, bool)>,
    pub(super) cone: Option<Cone>,
    pub(super) mood: Mood,
    pub(super) radius: f32,
}

impl CrawlerPose {
    /// Takes it from a crawler that you step yourself.
    pub fn set(&mut self, crawler: &crawler::Crawler, config: &CrawlerConfig) {
        self.feet.clear();
        self.feet.extend(crawler.feet().iter().map(|foot| (foot.position, foot.normal, foot.is_planted())));
        (self.cone, self.mood, self.radius) = (Some(crawler.cone(config)), crawler.mood(), config.radius);
    }

    pub(super) fn blend(&mut self, from: &Self, to: &Self, share: f32) {
        self.feet.clone_from(&to.feet);
        self.feet.iter_mut().zip(&from.feet).for_each(|(own, from)| own.0 = from.0.lerp(own.0, share));
        (self.cone, self.mood, self.radius) = (to.cone, to.mood, to.radius);
        if let (Some(own), Some(from)) = (&mut self.cone, from.cone) {
            own.apex = from.apex.lerp(own.apex, share);
            own.direction = from.direction.lerp(own.direction, share).normalize_or(own.direction);
        }
    }
}

#[derive(Default)]
pub struct Scratch {
    pose: Vec<Transform>,
    joints: Vec<Vec3>,
    turns: Vec<Quat>,
}

fn limited(turn: Quat, most: f32) -> Quat {
    Quat::IDENTITY.rotate_towards(turn, most)
}

pub fn pose(
    mut rigs: Query<(Entity, &CrawlerRig, &CrawlerPose, &mut Bound)>,
    mut transforms: Query<&mut Transform>,
    (time, mut scratch): (Res<Time>, Local<Scratch>),
) {
    let (Scratch { pose, joints, turns }, seconds) = (&mut *scratch, time.delta_secs());
    for (entity, rig, wish, bound) in &mut rigs {
        let (Ok(&body), Some(cone)) = (transforms.get(entity), wish.cone) else { continue };
        let Bound { model, skeleton, legs, head, tails, shift, .. } = bound.into_inner();
        let lifted =
            wish.feet.iter().filter(|foot| !foot.2).map(|foot| body.translation - foot.0).sum::<Vec3>();
        *shift = shift.lerp(
            body.rotation.inverse() * lifted * SHIFT / (wish.feet.len() as f32).sqrt().max(1.0),
            damping(14.0, seconds),
        );
        let placed = rig.transform.with_translation(rig.transform.translation + *shift);
        let frame = body * placed;
        let (into_model, unturn) = (frame.compute_affine().inverse(), frame.rotation.inverse());
        let rest = |bone: usize| skeleton.rotation(bone, &skeleton.rest);
        pose.clone_from(&skeleton.rest);

        if let Some(head) = *head {
            let turn = Quat::from_rotation_arc(unturn * *body.forward(), unturn * cone.direction);
            // It cocks its head as it looks aside.
            let cock =
                Quat::from_axis_angle(unturn * cone.direction, 0.6 * cone.direction.dot(*body.right()));
            skeleton.turn(head, cock * limited(turn, NECK) * rest(head), pose);
        }
        for (bone, trailing) in tails {
            let phase = time.elapsed_secs_wrapped() * 2.1 + *bone as f32 * 2.4;
            let sway = Quat::from_scaled_axis(Vec3::new(phase.sin(), (0.7 * phase).cos(), 0.0) * 0.07);
            let carried = frame.rotation * sway * skeleton.rotation(*bone, pose);
            let caught_up = trailing.unwrap_or(carried).slerp(carried, damping(TRAIL, seconds));
            let turned = (limited(caught_up * carried.inverse(), LAG) * carried).normalize();
            skeleton.turn(*bone, unturn * *trailing.insert(turned), pose);
        }
        for ((bones, limb), &(foot, normal, _)) in legs.iter_mut().zip(&wish.feet) {
            joints.clear();
            joints.extend(bones.iter().map(|&bone| Vec3::from(skeleton.place(bone, pose).translation)));
            limb.step_chain(
                joints,
                into_model.transform_point3(foot),
                unturn * (normal + *body.up()),
                seconds,
                turns,
            );
            bones.iter().zip(&*turns).for_each(|(&bone, turn)| skeleton.turn(bone, *turn * rest(bone), pose));
            // The foot lies flat on what it stands on.
            let (toe, flat) =
                (bones[bones.len() - 1], Quat::from_rotation_arc(unturn * *body.up(), unturn * normal));
            skeleton.turn(toe, flat * rest(toe), pose);
        }
        skeleton.write(pose.iter().copied(), &mut transforms);
        _ = transforms.get_mut(*model).map(|mut own| *own = placed);
    }
}
