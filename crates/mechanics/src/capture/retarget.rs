//! Puts captured joints on a rigged hand, whatever its proportions and its bones' own axes.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{Joints, ROOTS, WRIST, placement, search::find_hand};
use crate::Side;

/// A node of a rig, at rest. Parents come before their children.
#[derive(Debug, Clone, PartialEq)]
pub struct Bone {
    /// Its name, from which its side and its finger are told.
    pub name: String,
    /// Its parent's index.
    pub parent: Option<usize>,
    /// Where it is in the model.
    pub place: Affine3A,
}

/// Why a rig has no such hand.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RetargetError(pub(super) String);

/// How one captured hand drives a rig.
#[derive(Debug, Clone, PartialEq)]
pub struct Retarget {
    wrist: Link,
    /// Parents first.
    fingers: Vec<Link>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Link {
    bone: usize,
    /// The joint that it follows, and the one that the nearest driven bone above it follows.
    joints: [usize; 2],
    /// From its joint's frame to its own, and from that other joint's frame to its parent's.
    turns: [Quat; 2],
}

/// The frame whose -Z is along a bone, and whose X is as near as it can be to another direction.
fn frame(along: Vec3, across: Vec3) -> Quat {
    let z = -along.normalize_or(Vec3::NEG_Z);
    let x = across.reject_from_normalized(z).normalize_or(z.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z))
}

impl Retarget {
    /// Finds a hand's bones by name. It needs two fingers besides the thumb.
    pub fn new(bones: &[Bone], hand: Side) -> Result<Self, RetargetError> {
        let (wrist, digits) = find_hand(bones, hand)?;
        let position = |bone: usize| Vec3::from(bones[bone].place.translation);
        let rest = |bone: usize| bones[bone].place.to_scale_rotation_translation().1;
        let knuckles: Vec<Vec3> =
            digits[1..].iter().filter_map(|chain| chain.first()).map(|&bone| position(bone)).collect();
        let last = knuckles.len() - 1;
        let ahead = knuckles[last / 2] - position(wrist);
        let palm = frame(ahead, (knuckles[last] - knuckles[0]) * hand.sign());

        let mut fingers = Vec::new();
        for (digit, chain) in digits.iter().enumerate() {
            let mut joint_above = WRIST;
            let mut frame_above = palm;
            let mut along = ahead;
            for (index, &bone) in chain.iter().enumerate() {
                let parent = bones[bone].parent.unwrap_or(wrist);
                let child = || bones.iter().position(|other| other.parent == Some(bone));
                if let Some(next) = chain.get(index + 1).copied().or_else(child) {
                    along = position(next) - position(bone);
                } else if index > 0 {
                    // A last bone has nothing to point at, and lies along the same axis of its own as the one before.
                    along = rest(bone) * rest(parent).inverse() * along;
                }
                // A thumb's nail faces outward as much as up.
                let across = if digit == 0 {
                    along.cross(palm * Vec3::new(-0.85 * hand.sign(), 0.5, 0.0))
                } else {
                    palm * Vec3::X
                };
                // A finger's first joint is its metacarpal, which is not moved. A thumb's is.
                let joint = ROOTS[digit] + usize::from(digit > 0) + index;
                let joint_frame = frame(along, across);
                let turns = [joint_frame.inverse() * rest(bone), frame_above.inverse() * rest(parent)];
                fingers.push(Link { bone, joints: [joint, joint_above], turns });
                joint_above = joint;
                frame_above = joint_frame;
            }
        }
        Ok(Self {
            wrist: Link { bone: wrist, joints: [WRIST; 2], turns: [palm.inverse() * rest(wrist); 2] },
            fingers,
        })
    }

    /// The wrist's bone.
    pub fn wrist(&self) -> usize {
        self.wrist.bone
    }

    /// Where the wrist's bone is, in the take's own space.
    pub fn place(&self, joints: &Joints) -> Affine3A {
        let wrist = placement(&joints[WRIST]);
        Affine3A::from_rotation_translation(wrist.rotation * self.wrist.turns[0], wrist.position)
    }

    /// Each finger bone, with its rotation from its parent.
    pub fn pose(&self, joints: &Joints) -> impl Iterator<Item = (usize, Quat)> {
        self.fingers.iter().map(|link| {
            let [bone, parent] =
                [0, 1].map(|index| placement(&joints[link.joints[index]]).rotation * link.turns[index]);
            (link.bone, (parent.inverse() * bone).normalize())
        })
    }
}
