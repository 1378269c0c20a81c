//! Carries a rig as its posture asks, bends its legs to its feet, turns its head, and lets its tails trail.

use bevy::prelude::*;
use setpiece::{
    crawler::{self, Carriage, Cone, CrawlerConfig, Mood, Posture as CrawlerPosture},
    curves::damping,
};

use super::{
    CrawlerRig,
    rig::{Bound, BoundLeg},
};

/// Radians that the head turns from straight ahead, and that a tail's bone lags behind its parent.
const NECK: f32 = 1.3;
const LAG: f32 = 0.4;
/// How quickly a tail catches up, in 1/s.
const TRAIL: f32 = 11.0;
/// The share of the way to its planted feet that the body shifts.
const SHIFT: f32 = 0.09;
/// Radians after which both of the waves in a tail's sway have come round together.
const SWAY_PERIOD: f32 = 10.0 * std::f32::consts::TAU;

/// What is drawn of a crawler, besides its `Transform`. [`CrawlerPlugin`](super::CrawlerPlugin) keeps it up to date.
#[derive(Component, Debug, Clone, Default)]
pub struct CrawlerPose {
    feet: Vec<DrawnFoot>,
    carriage: Carriage,
    pub(super) cone: Option<Cone>,
    pub(super) mood: Mood,
    pub(super) posture: CrawlerPosture,
    pub(super) radius: f32,
}

#[derive(Debug, Clone, Copy)]
struct DrawnFoot {
    position: Vec3,
    /// Out of its surface.
    normal: Vec3,
    is_planted: bool,
}

impl CrawlerPose {
    /// Takes it from a crawler that you step yourself.
    pub fn set(&mut self, crawler: &crawler::Crawler, config: &CrawlerConfig) {
        self.feet.clear();
        for foot in crawler.feet() {
            self.feet.push(DrawnFoot {
                position: foot.position,
                normal: foot.normal,
                is_planted: foot.is_planted(),
            });
        }
        self.carriage = crawler.carriage();
        self.cone = Some(crawler.cone(config));
        self.mood = crawler.mood();
        self.posture = crawler.posture();
        self.radius = config.radius;
    }

    pub(super) fn blend(&mut self, from: &Self, to: &Self, share: f32) {
        self.feet.clone_from(&to.feet);
        for (foot, earlier) in self.feet.iter_mut().zip(&from.feet) {
            foot.position = earlier.position.lerp(foot.position, share);
        }
        self.carriage = from.carriage.lerp(&to.carriage, share);
        self.cone = to.cone;
        self.mood = to.mood;
        self.posture = to.posture;
        self.radius = to.radius;
        if let (Some(cone), Some(earlier)) = (&mut self.cone, from.cone) {
            cone.apex = earlier.apex.lerp(cone.apex, share);
            cone.direction = earlier.direction.lerp(cone.direction, share).normalize_or(cone.direction);
        }
    }

    /// From the crawler's entity to its body as that is drawn.
    pub(super) fn carriage(&self) -> Transform {
        Transform::from_translation(self.carriage.translation()).with_rotation(self.carriage.rotation())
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

/// Radians a second of its tails' sway. They are still when it freezes, and rattle when it rears.
fn sway_rate(posture: CrawlerPosture) -> f32 {
    match posture {
        CrawlerPosture::Freeze | CrawlerPosture::Listen => 0.0,
        CrawlerPosture::Rear => 30.0,
        _ => 2.1,
    }
}

pub fn pose(
    mut rigs: Query<(Entity, &CrawlerRig, &CrawlerPose, &mut Bound)>,
    mut transforms: Query<&mut Transform>,
    time: Res<Time>,
    mut scratch: Local<Scratch>,
) {
    let Scratch { pose, joints, turns } = &mut *scratch;
    let seconds = time.delta_secs();
    for (entity, rig, wish, bound) in &mut rigs {
        let (Ok(&ball), Some(cone)) = (transforms.get(entity), wish.cone) else { continue };
        let Bound { model, skeleton, legs, head, tails, shift, sway_phase, .. } = bound.into_inner();
        let body = ball * wish.carriage();
        let lifted: Vec3 = wish
            .feet
            .iter()
            .filter(|foot| !foot.is_planted)
            .map(|foot| body.translation - foot.position)
            .sum();
        *shift = shift.lerp(
            body.rotation.inverse() * lifted * SHIFT / (wish.feet.len() as f32).sqrt().max(1.0),
            damping(14.0, seconds),
        );
        let placed = wish.carriage() * rig.transform.with_translation(rig.transform.translation + *shift);
        let frame = ball * placed;
        let into_model = frame.compute_affine().inverse();
        let unturn = frame.rotation.inverse();
        let rest = |bone: usize| skeleton.rotation(bone, &skeleton.rest);
        pose.clone_from(&skeleton.rest);

        if let Some(head) = *head {
            let turn = Quat::from_rotation_arc(unturn * *body.forward(), unturn * cone.direction);
            // It cocks its head as it looks aside.
            let cock =
                Quat::from_axis_angle(unturn * cone.direction, 0.6 * cone.direction.dot(*body.right()));
            skeleton.turn(head, cock * limited(turn, NECK) * rest(head), pose);
        }
        *sway_phase = (*sway_phase + sway_rate(wish.posture) * seconds) % SWAY_PERIOD;
        for (bone, trailing) in tails {
            let phase = *sway_phase + *bone as f32 * 2.4;
            let sway = Quat::from_scaled_axis(Vec3::new(phase.sin(), (0.7 * phase).cos(), 0.0) * 0.07);
            let carried = frame.rotation * sway * skeleton.rotation(*bone, pose);
            let caught_up = trailing.unwrap_or(carried).slerp(carried, damping(TRAIL, seconds));
            let turned = (limited(caught_up * carried.inverse(), LAG) * carried).normalize();
            skeleton.turn(*bone, unturn * *trailing.insert(turned), pose);
        }
        for (BoundLeg { bones, limb, ankle_height }, &DrawnFoot { position, normal, .. }) in
            legs.iter_mut().zip(&wish.feet)
        {
            joints.clear();
            joints.extend(bones.iter().map(|&bone| Vec3::from(skeleton.place(bone, pose).translation)));
            limb.step_chain(
                joints,
                into_model.transform_point3(position + normal * *ankle_height),
                unturn * (normal + *body.up()),
                seconds,
                turns,
            );
            for (&bone, &turn) in bones.iter().zip(&*turns) {
                skeleton.turn(bone, turn * rest(bone), pose);
            }
            // The foot lies flat on what it stands on.
            let toe = bones[bones.len() - 1];
            let flat = Quat::from_rotation_arc(unturn * *body.up(), unturn * normal);
            skeleton.turn(toe, flat * rest(toe), pose);
        }
        skeleton.write(pose.iter().copied(), &mut transforms);
        if let Ok(mut transform) = transforms.get_mut(*model) {
            *transform = placed;
        }
    }
}
