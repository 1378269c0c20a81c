//! Plants a posed skeleton's hands and feet, and strips it to its arms for first person.

use bevy::{math::Affine3A, prelude::*};
use setpiece::{Side, ik::Limb};

use crate::skeleton::Skeleton;

/// The scale that hides a bone. The arms under it are scaled back up, so it cannot be zero.
const SHRUNK: f32 = 1.0e-3;

/// Metres from a first-person camera to the right shoulder: to the side, up and back. It is never in view from there.
const SHOULDER_FROM_EYES: Vec3 = Vec3::new(0.22, -0.22, 0.14);
/// The way that a first-person right elbow points.
const ELBOW: Vec3 = Vec3::new(1.0, -1.0, 0.3);

/// Where a hand or a foot is wanted, and how much, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Hold {
    pub target: Vec3,
    pub weight: f32,
}

/// A skeleton's pose, and where its model is in the rig's entity. Targets are in that entity's frame.
pub struct Posed<'a> {
    pub skeleton: &'a Skeleton,
    pub pose: &'a mut [Transform],
    pub model: Transform,
}

impl Posed<'_> {
    fn joints(&self, limb: [usize; 3]) -> [Vec3; 3] {
        limb.map(|bone| self.model.transform_point(self.skeleton.place(bone, self.pose).translation.into()))
    }

    /// Where the end of a limb goes: part of the way from its clip's place to a hold.
    pub fn goal(&self, limb: [usize; 3], hold: Hold) -> Vec3 {
        self.joints(limb)[2].lerp(hold.target, hold.weight)
    }

    /// Where an arm is too short the whole body leans in, so that the hand stays where it is.
    pub fn lean_to(&mut self, arm: [usize; 3], goal: Vec3) {
        let joints = self.joints(arm);
        let to_goal = goal - joints[0];
        self.model.translation += to_goal - to_goal.clamp_length_max(Limb::sure_reach(joints));
    }

    /// Bends a limb to a goal, the way that its clip bends it. Its hand or foot keeps the clip's rotation.
    pub fn reach(&mut self, bones: [usize; 3], limb: &mut Limb, goal: Vec3, seconds: f32) {
        let [shoulder, elbow, hand] = self.joints(bones);
        self.bend(bones, limb, goal, elbow - shoulder.midpoint(hand), seconds);
    }

    /// Hangs an arm from beside a camera, and raises it from there to a hold. The clip's own shoulder would swing
    /// through the view. `view` is the camera's place, turned as the body is.
    pub fn reach_from_view(
        &mut self,
        bones: [usize; 3],
        side: Side,
        limb: &mut Limb,
        hold: Hold,
        view: Transform,
        seconds: f32,
    ) {
        let mirror = Vec3::new(side.sign(), 1.0, 1.0);
        let length = Limb::sure_reach(self.joints(bones));
        let mut shoulder = view.transform_point(SHOULDER_FROM_EYES * mirror);
        let goal = (shoulder - Vec3::Y * length).lerp(hold.target, hold.weight);
        // An arm that is too short is let down behind the camera, and is brought forward only if that is not enough.
        let ahead = (goal - shoulder).with_y(0.0).clamp_length_max(length);
        let most_drop = (length * length - ahead.length_squared()).max(0.0).sqrt();
        shoulder = (goal - ahead).with_y(shoulder.y.clamp(goal.y - most_drop, goal.y + most_drop));
        let parent = self.skeleton.bones[bones[0]].parent;
        let parent = parent.map_or(Affine3A::IDENTITY, |parent| self.skeleton.place(parent, self.pose));
        self.pose[bones[0]].translation =
            (self.model.compute_affine() * parent).inverse().transform_point3(shoulder);
        self.bend(bones, limb, goal, view.rotation * (ELBOW * mirror), seconds);
    }

    fn bend(&mut self, bones: [usize; 3], limb: &mut Limb, goal: Vec3, pole: Vec3, seconds: f32) {
        let reach = limb.step(self.joints(bones), goal, pole, seconds);
        let turns = bones.map(|bone| self.model.rotation * self.skeleton.rotation(bone, self.pose));
        let wanted = [reach.turns[0] * turns[0], reach.turns[1] * turns[1], turns[2]];
        for (bone, wanted) in bones.into_iter().zip(wanted) {
            self.skeleton.turn(bone, self.model.rotation.inverse() * wanted, self.pose);
        }
    }

    /// Shrinks all but some arms to a point between their shoulders. Those stay as they are.
    pub fn keep_only(&mut self, arms: [Option<[usize; 3]>; 2]) {
        let skeleton = self.skeleton;
        let shoulders =
            arms.map(|arm| arm.map(|[shoulder, ..]| (shoulder, skeleton.place(shoulder, self.pose))));
        let places = || shoulders.iter().flatten().map(|(_, place)| Vec3::from(place.translation));
        let Some(neck) = places().reduce(Vec3::midpoint) else { return };
        let shrinking = Affine3A::from_scale_rotation_translation(Vec3::splat(SHRUNK), Quat::IDENTITY, neck);
        let set =
            |transform: &mut Transform, affine: Affine3A| *transform = Transform::from_matrix(affine.into());
        for (bone, transform) in skeleton.bones.iter().zip(self.pose.iter_mut()) {
            if bone.parent.is_none() {
                set(transform, shrinking * transform.compute_affine());
            }
        }
        for &(shoulder, place) in shoulders.iter().flatten() {
            let parent = skeleton.bones[shoulder].parent;
            let parent = parent.map_or(Affine3A::IDENTITY, |parent| skeleton.place(parent, self.pose));
            set(&mut self.pose[shoulder], parent.inverse() * place);
        }
    }
}
