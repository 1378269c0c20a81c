//! Plants a posed skeleton's hands and feet, and strips it to its arms for first person.

use bevy::{math::Affine3A, prelude::*};
use setpiece::ik::Limb;

use crate::skeleton::Skeleton;

/// The scale that hides a bone. The arms under it are scaled back up, so it cannot be zero.
const SHRUNK: f32 = 1.0e-3;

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

    /// Where the end of a limb goes, when it is some share of the way from its clip's place to a target.
    pub fn goal(&self, limb: [usize; 3], target: Vec3, weight: f32) -> Vec3 {
        self.joints(limb)[2].lerp(target, weight)
    }

    /// Where an arm is too short the whole body leans in, so that the hand stays where it is.
    pub fn lean_to(&mut self, arm: [usize; 3], goal: Vec3) {
        let joints = self.joints(arm);
        let to_goal = goal - joints[0];
        self.model.translation += to_goal - to_goal.clamp_length_max(Limb::sure_reach(joints));
    }

    /// Bends a limb to a goal, the way that its clip bends it. Its hand or foot keeps the clip's rotation.
    pub fn reach(&mut self, bones: [usize; 3], limb: &mut Limb, goal: Vec3, seconds: f32) {
        let joints = self.joints(bones);
        let reach = limb.step(joints, goal, joints[1] - joints[0].midpoint(joints[2]), seconds);
        let turns = bones.map(|bone| self.model.rotation * self.skeleton.rotation(bone, self.pose));
        let wanted = [reach.turns[0] * turns[0], reach.turns[1] * turns[1], turns[2]];
        for (bone, wanted) in bones.into_iter().zip(wanted) {
            self.skeleton.turn(bone, self.model.rotation.inverse() * wanted, self.pose);
        }
    }

    /// Shrinks all but the arms to a point between the shoulders. The arms stay as they are.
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
