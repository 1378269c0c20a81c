//! Carries a rig as its posture asks, bends its legs to its feet, turns its head, and lets its tails trail.

use glam::{Affine3A, Quat, Vec3};

use super::{CrawlerConfig, FittedLeg, Leg, Pose, Posture};
use crate::{curves::damping, ik::Limb, world::Placement};

/// Radians that the head turns from straight ahead, and that it is cocked when it looks square to the side.
const NECK_TURN: f32 = 1.3;
const HEAD_COCK: f32 = 0.6;
/// Radians that a tail's bone lags behind its parent, and how quickly it catches up, in 1/s.
const TAIL_LAG: f32 = 0.4;
const TAIL_RATE: f32 = 11.0;
/// Radians that a tail's bone sways, and radians of phase from one bone to the next.
const SWAY_ANGLE: f32 = 0.07;
const SWAY_STAGGER: f32 = 2.4;
/// Radians after which both of the waves in a tail's sway have come round together.
const SWAY_PERIOD: f32 = 10.0 * std::f32::consts::TAU;
/// The share of the way to its planted feet that the body shifts, and how quickly, in 1/s.
const SHIFT: f32 = 0.09;
const SHIFT_RATE: f32 = 14.0;

/// A bone of a model at rest, in its parent's frame.
#[derive(Debug, Clone, PartialEq)]
pub struct RestBone {
    /// Its name in the model.
    pub name: String,
    /// Its parent's index, which is less than its own.
    pub parent: Option<usize>,
    /// Where it begins.
    pub translation: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// Its scale.
    pub scale: Vec3,
}

/// Which bones are which, by their indices.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PuppetBones {
    /// Each leg's first bone, and its last.
    pub legs: Vec<[usize; 2]>,
    /// The bone that turns to where it looks.
    pub head: Option<usize>,
    /// Bones that lag behind its turns, and sway.
    pub tails: Vec<usize>,
}

#[derive(Debug, Clone)]
struct PuppetLeg {
    /// From the hip down, with its foot last.
    bones: Vec<usize>,
    limb: Limb,
    /// Metres from a surface at which its last bone begins.
    ankle_height: f32,
}

#[derive(Debug, Clone)]
struct Skeleton {
    rest: Vec<RestBone>,
    /// Each bone's in its parent's frame, as posed; and in the model's frame, at rest.
    rotations: Vec<Quat>,
    rest_rotations: Vec<Quat>,
}

impl Skeleton {
    /// A bone, and then its ancestors.
    fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.rest[bone].parent.filter(|&parent| parent < bone))
    }

    /// Where a bone is, in the model's frame.
    fn frame(&self, bone: usize) -> Affine3A {
        let mut frame = Affine3A::IDENTITY;
        for index in self.lineage(bone) {
            let RestBone { scale, translation, .. } = self.rest[index];
            frame =
                Affine3A::from_scale_rotation_translation(scale, self.rotations[index], translation) * frame;
        }
        frame
    }

    fn rotation(&self, bone: usize) -> Quat {
        self.frame(bone).to_scale_rotation_translation().1
    }

    /// Turns a bone to a rotation in the model's frame.
    fn turn(&mut self, bone: usize, wanted: Quat) {
        let parent = self.lineage(bone).nth(1).map_or(Quat::IDENTITY, |parent| self.rotation(parent));
        self.rotations[bone] = (parent.inverse() * wanted).normalize();
    }

    /// Turns a bone from how it is at rest.
    fn turn_from_rest(&mut self, bone: usize, turn: Quat) {
        self.turn(bone, turn * self.rest_rotations[bone]);
    }
}

/// A model as a crawler's body.
#[derive(Debug, Clone)]
pub struct Puppet {
    skeleton: Skeleton,
    legs: Vec<PuppetLeg>,
    head: Option<usize>,
    /// Each with the way that it is turned in the world.
    tails: Vec<(usize, Option<Quat>)>,
    /// How far the body has shifted on to its planted feet.
    shift: Vec3,
    /// Radians into its tails' sway.
    sway_phase: f32,
    joints: Vec<Vec3>,
    turns: Vec<Quat>,
}

/// Radians a second of its tails' sway. They are still when it freezes, and rattle when it rears.
fn sway_rate(posture: Posture) -> f32 {
    match posture {
        Posture::Freeze | Posture::Listen => 0.0,
        Posture::Rear => 30.0,
        _ => 2.1,
    }
}

fn limited(turn: Quat, most: f32) -> Quat {
    Quat::IDENTITY.rotate_towards(turn, most)
}

impl Puppet {
    /// From a model's bones. The error names a leg that is too short.
    pub fn new(rest: Vec<RestBone>, bones: &PuppetBones) -> Result<Self, String> {
        let mut named = bones.legs.iter().flatten().chain(&bones.head).chain(&bones.tails);
        if let Some(missing) = named.find(|&&bone| bone >= rest.len()) {
            return Err(format!("it has no bone {missing}"));
        }
        let rotations = rest.iter().map(|bone| bone.rotation).collect();
        let mut skeleton = Skeleton { rest, rotations, rest_rotations: Vec::new() };
        skeleton.rest_rotations = (0..skeleton.rest.len()).map(|bone| skeleton.rotation(bone)).collect();
        let mut legs = Vec::new();
        for &[hip, foot] in &bones.legs {
            let mut chain: Vec<usize> = skeleton.lineage(foot).collect();
            let Some(steps @ 2..) = chain.iter().position(|&bone| bone == hip) else {
                let [hip, foot] = [hip, foot].map(|bone| &skeleton.rest[bone].name);
                return Err(format!("`{foot}` must be two bones or more below `{hip}`"));
            };
            chain.truncate(steps + 1);
            chain.reverse();
            legs.push(PuppetLeg { bones: chain, limb: Limb::default(), ankle_height: 0.0 });
        }
        let mut tails: Vec<(usize, Option<Quat>)> = bones.tails.iter().map(|&bone| (bone, None)).collect();
        tails.sort_by_key(|&(bone, _)| bone);
        Ok(Self {
            skeleton,
            legs,
            head: bones.head,
            tails,
            shift: Vec3::ZERO,
            sway_phase: 0.0,
            joints: Vec::new(),
            turns: Vec::new(),
        })
    }

    /// The model's legs for a crawler's config, or which of them cannot carry it. `model` leads from the model to the ball.
    pub fn fit_legs(&mut self, model: Affine3A, config: &CrawlerConfig) -> Result<Vec<Leg>, String> {
        let skeleton = &self.skeleton;
        let joint = |bone: usize| model.transform_point3(skeleton.frame(bone).translation.into());
        let mut fitted_legs = Vec::new();
        for leg in &mut self.legs {
            let joints: Vec<Vec3> = leg.bones.iter().map(|&bone| joint(bone)).collect();
            let last = leg.bones[leg.bones.len() - 1];
            // Any bones below the last one show how far the foot goes down from it.
            let toes = (0..skeleton.rest.len())
                .filter(|&bone| skeleton.lineage(bone).skip(1).any(|above| above == last));
            let foot_depth = toes.map(|toe| joint(last).y - joint(toe).y).reduce(f32::max);
            let Some(fitted) = FittedLeg::new(&joints, foot_depth, config.height) else {
                return Err(format!(
                    "the leg from `{}` to `{}` ends {:.2} m below the crawler's centre, and cannot reach the ground at {} m: \
                     name a lower bone, scale the rig, or lower the config's `height`",
                    skeleton.rest[leg.bones[0]].name,
                    skeleton.rest[last].name,
                    -joint(last).y,
                    config.height
                ));
            };
            leg.ankle_height = fitted.ankle_height;
            fitted_legs.push(fitted.leg);
        }
        Ok(fitted_legs)
    }

    /// Each bone's rotation in its parent's frame, after the last step.
    pub fn rotations(&self) -> &[Quat] {
        &self.skeleton.rotations
    }

    /// Poses it. `ball` leads from the crawler's ball to the world. Gives the move, in the ball's frame, that is to be
    /// put before `model`.
    pub fn step(&mut self, pose: &Pose, ball: Affine3A, model: Affine3A, seconds: f32) -> Placement {
        for (rotation, bone) in self.skeleton.rotations.iter_mut().zip(&self.skeleton.rest) {
            *rotation = bone.rotation;
        }
        let carriage = pose.carriage();
        let ball_rotation = ball.to_scale_rotation_translation().1;
        let body = Placement {
            position: ball.transform_point3(carriage.position),
            rotation: ball_rotation * carriage.rotation,
        };
        self.shift_weight(pose, body, seconds);
        let carried = Placement { position: carriage.transform_point(self.shift), ..carriage };
        let frame = ball * Affine3A::from_rotation_translation(carried.rotation, carried.position) * model;
        let into_model = (body.rotation * model.to_scale_rotation_translation().1).inverse();

        if let (Some(head), Some(cone)) = (self.head, pose.cone) {
            let gaze = into_model * cone.direction;
            let turn = Quat::from_rotation_arc(into_model * body.rotation * Vec3::NEG_Z, gaze);
            let cock = Quat::from_axis_angle(gaze, HEAD_COCK * cone.direction.dot(body.rotation * Vec3::X));
            self.skeleton.turn_from_rest(head, cock * limited(turn, NECK_TURN));
        }
        self.trail_tails(pose.posture, into_model, seconds);
        self.plant_feet(pose, frame.inverse(), into_model, body.rotation * Vec3::Y, seconds);
        carried
    }

    fn shift_weight(&mut self, pose: &Pose, body: Placement, seconds: f32) {
        let lifted = pose.feet.iter().filter(|foot| !foot.is_planted);
        let away_from_lifted: Vec3 = lifted.map(|foot| body.position - foot.position).sum();
        let wanted =
            body.rotation.inverse() * away_from_lifted * SHIFT / (pose.feet.len() as f32).sqrt().max(1.0);
        self.shift = self.shift.lerp(wanted, damping(SHIFT_RATE, seconds));
    }

    fn trail_tails(&mut self, posture: Posture, into_model: Quat, seconds: f32) {
        self.sway_phase = (self.sway_phase + sway_rate(posture) * seconds) % SWAY_PERIOD;
        for (bone, trailing) in &mut self.tails {
            let phase = self.sway_phase + *bone as f32 * SWAY_STAGGER;
            let sway = Quat::from_scaled_axis(Vec3::new(phase.sin(), (0.7 * phase).cos(), 0.0) * SWAY_ANGLE);
            let carried = into_model.inverse() * sway * self.skeleton.rotation(*bone);
            let caught_up = trailing.unwrap_or(carried).slerp(carried, damping(TAIL_RATE, seconds));
            let turned = (limited(caught_up * carried.inverse(), TAIL_LAG) * carried).normalize();
            *trailing = Some(turned);
            self.skeleton.turn(*bone, into_model * turned);
        }
    }

    fn plant_feet(
        &mut self,
        pose: &Pose,
        world_to_model: Affine3A,
        into_model: Quat,
        up: Vec3,
        seconds: f32,
    ) {
        for (leg, foot) in self.legs.iter_mut().zip(&pose.feet) {
            self.joints.clear();
            self.joints
                .extend(leg.bones.iter().map(|&bone| Vec3::from(self.skeleton.frame(bone).translation)));
            let ankle = world_to_model.transform_point3(foot.position + foot.normal * leg.ankle_height);
            leg.limb.step_chain(
                &self.joints,
                ankle,
                into_model * (foot.normal + up),
                seconds,
                &mut self.turns,
            );
            for (&bone, &turn) in leg.bones.iter().zip(&self.turns) {
                self.skeleton.turn_from_rest(bone, turn);
            }
            // The foot lies flat on what it stands on.
            let flat = Quat::from_rotation_arc(into_model * up, into_model * foot.normal);
            self.skeleton.turn_from_rest(leg.bones[leg.bones.len() - 1], flat);
        }
    }
}
