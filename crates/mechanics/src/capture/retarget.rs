//! Puts captured joints on a rigged hand, whatever its proportions and its bones' own axes.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{Joints, ROOTS, WRIST, placement};
use crate::Side;

const DIGITS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle"], &["ring"], &["little", "pinky"]];
/// The most bones of one digit that are moved.
const PHALANGES: usize = 3;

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
pub struct RetargetError(String);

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

/// `mixamorig:LeftHandIndex1` and `f_index.01.L` as their lower-case words.
fn words(name: &str) -> Vec<String> {
    let spaced = name.chars().zip(" ".chars().chain(name.chars())).flat_map(|(own, before)| {
        let letter = if own.is_alphabetic() { own.to_ascii_lowercase() } else { ' ' };
        (own.is_uppercase() && before.is_lowercase()).then_some(' ').into_iter().chain([letter])
    });
    String::from_iter(spaced).split_whitespace().map(Into::into).collect()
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
        let (sides, names) =
            ([["left", "l"], ["right", "r"]], Vec::from_iter(bones.iter().map(|bone| words(&bone.name))));
        let has = |bone: usize, wanted: &[&str]| names[bone].iter().any(|word| wanted.contains(&&**word));
        let line = |bone: usize| {
            std::iter::successors(Some(bone), |&own| bones[own].parent.filter(|&parent| parent < own))
        };
        let is_other = |bone: usize| {
            line(bone).find_map(|own| Side::BOTH.into_iter().find(|&side| has(own, &sides[side])))
                == Some(hand.other())
        };
        let chains = [0, 1, 2, 3, 4].map(|digit| {
            let is_phalanx = |bone| {
                !has(bone, &["tip", "end", "nub"]) && (digit == 0 || !has(bone, &["metacarpal", "palm"]))
            };
            // What hangs from nothing is a prop, such as a ring.
            let mut candidates: Vec<usize> = (0..bones.len())
                .filter(|&bone| has(bone, DIGITS[digit]) && is_phalanx(bone) && !is_other(bone))
                .filter(|&bone| bones[bone].parent.is_some())
                .collect();
            // Rigify has several bones for each joint, and those named `DEF-` carry the skin.
            if candidates.iter().any(|&bone| has(bone, &["def"])) {
                candidates.retain(|&bone| has(bone, &["def"]));
            }
            let mut longest = Vec::new();
            for (index, &first) in candidates.iter().enumerate() {
                let mut chain = vec![first];
                for &bone in &candidates[index + 1..] {
                    if chain.len() < PHALANGES && line(bone).any(|above| above == chain[chain.len() - 1]) {
                        chain.push(bone);
                    }
                }
                if chain.len() > longest.len() {
                    longest = chain;
                }
                if longest.len() == PHALANGES {
                    break;
                }
            }
            longest
        });
        let knuckles = Vec::from_iter(chains[1..].iter().filter_map(|chain| chain.first().copied()));
        let is_shared = |&own: &usize| {
            chains.iter().flatten().all(|&bone| bone != own && line(bone).any(|above| above == own))
        };
        let (&[first, .., last], Some(wrist)) =
            (&knuckles[..], knuckles.first().and_then(|&bone| line(bone).find(is_shared)))
        else {
            let side = sides[hand][0];
            return Err(RetargetError(format!(
                "it has no {side} hand: under one wrist, bones for two fingers or more need `index`, `middle`, `ring`, `little` or `pinky` in their names"
            )));
        };
        let at = |bone: usize| Vec3::from(bones[bone].place.translation);
        let rest = |bone: usize| bones[bone].place.to_scale_rotation_translation().1;
        let (sign, ahead) = (hand.sign(), at(knuckles[(knuckles.len() - 1) / 2]) - at(wrist));
        let palm = frame(ahead, (at(last) - at(first)) * sign);
        let mut fingers = Vec::new();
        for (digit, chain) in chains.iter().enumerate() {
            let (mut above, mut along) = ((WRIST, palm), ahead);
            for (index, &bone) in chain.iter().enumerate() {
                let (parent, child) = (
                    bones[bone].parent.unwrap_or(wrist),
                    bones.iter().position(|own| own.parent == Some(bone)),
                );
                // A last bone has nothing to point at, and lies along the same axis of its own as the one before.
                let carried = if index == 0 { along } else { rest(bone) * rest(parent).inverse() * along };
                along = chain.get(index + 1).copied().or(child).map_or(carried, |next| at(next) - at(bone));
                // A thumb's nail faces outward as much as up.
                let across = if digit == 0 {
                    along.cross(palm * Vec3::new(-0.85 * sign, 0.5, 0.0))
                } else {
                    palm * Vec3::X
                };
                let (joint, own) = (ROOTS[digit] + usize::from(digit > 0) + index, frame(along, across));
                let turns = [own.inverse() * rest(bone), above.1.inverse() * rest(parent)];
                fingers.push(Link { bone, joints: [joint, above.0], turns });
                above = (joint, own);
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
            let [own, parent] =
                [0, 1].map(|index| placement(&joints[link.joints[index]]).rotation * link.turns[index]);
            (link.bone, (parent.inverse() * own).normalize())
        })
    }
}
