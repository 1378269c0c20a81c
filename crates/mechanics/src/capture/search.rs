//! Finds a hand among a rig's bones. Names propose chains of bones for each digit, and the hand is the bone that
//! the most of them hang from, so that a lock of hair named `middle` is not taken for a finger.

use std::cmp::Reverse;

use super::{Bone, RetargetError, names::Name};
use crate::Side;

/// The most bones of one digit that are moved.
const PHALANGES: usize = 3;
/// The most levels that a digit's first bone is under its wrist. Metacarpals and a rig's own helpers lie between.
const MOST_LEVELS: usize = 5;
/// A bone is in the palm when it begins within so many of its own lengths from the wrist. A metacarpal begins
/// within one, and a first phalanx at about two.
const IN_THE_PALM: f32 = 1.3;

/// The bones of each digit from the thumb on, each from its root outward. A digit that the rig lacks has none.
pub type Digits = [Vec<usize>; 5];

/// Bones that are named for one digit, each under the one before.
struct Chain {
    digit: usize,
    bones: Vec<usize>,
}

impl Chain {
    fn phalanges(&self) -> usize {
        self.bones.len().min(PHALANGES)
    }
}

struct Rig<'a> {
    bones: &'a [Bone],
    names: Vec<Name>,
}

/// The wrist of one hand, and its digits. At least two are fingers.
pub fn find_hand(bones: &[Bone], hand: Side) -> Result<(usize, Digits), RetargetError> {
    let rig = Rig { bones, names: bones.iter().map(|bone| Name::new(&bone.name)).collect() };
    let side = ["left", "right"][hand];
    let no_hand = || {
        RetargetError(format!(
            "it has no {side} hand: under one wrist, bones for two fingers or more need `index`, `middle`, `ring`, `little` or `pinky` in their names"
        ))
    };
    let chains: Vec<Chain> = (0..5).flat_map(|digit| rig.chains(digit, hand)).collect();
    let wrist = rig.wrist(&chains).ok_or_else(no_hand)?;

    let mut digits = Digits::default();
    for (digit, digit_bones) in digits.iter_mut().enumerate() {
        match rig.ranked(&chains, digit, wrist)[..] {
            [(rank, first), (next_rank, second), ..] if rank == next_rank => {
                let [first, second] = [first, second].map(|chain| &bones[chain.bones[0]].name);
                return Err(RetargetError(format!(
                    "its {side} hand has `{first}` and `{second}`, which may each begin the same finger: rename the one that does not"
                )));
            }
            [(_, chain), ..] => digit_bones.clone_from(&chain.bones),
            [] => {}
        }
    }
    if digits[1..].iter().filter(|finger| !finger.is_empty()).count() < 2 {
        return Err(no_hand());
    }
    rig.keep_the_phalanges(&mut digits, wrist);
    Ok((wrist, digits))
}

impl Rig<'_> {
    /// The bones over one, from its parent on.
    fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> {
        let parent_of = |&child: &usize| self.bones[child].parent.filter(|&parent| parent < child);
        std::iter::successors(parent_of(&bone), parent_of)
    }

    /// The side that a bone's name gives, or else that of the nearest bone over it that gives one.
    fn side(&self, bone: usize) -> Option<Side> {
        self.names[bone].side().or_else(|| self.ancestors(bone).find_map(|above| self.names[above].side()))
    }

    fn may_be_a_phalanx(&self, bone: usize, digit: usize, hand: Side) -> bool {
        let name = &self.names[bone];
        // What hangs from nothing is a prop, such as a ring.
        let Some(parent) = self.ancestors(bone).next() else { return false };
        // Of `base`, `middle` and `tip`, the tip is a phalanx.
        let is_a_marker = name.is_tip() && !self.names[parent].is_middle_phalanx();
        let is_in_the_palm = digit > 0 && name.is_metacarpal();
        name.digit() == Some(digit)
            && !is_a_marker
            && !is_in_the_palm
            && self.side(bone) != Some(hand.other())
    }

    fn chains(&self, digit: usize, hand: Side) -> Vec<Chain> {
        let mut candidates: Vec<usize> =
            (0..self.bones.len()).filter(|&bone| self.may_be_a_phalanx(bone, digit, hand)).collect();
        if candidates.iter().any(|&bone| self.names[bone].is_deforming()) {
            candidates.retain(|&bone| self.names[bone].is_deforming());
        }
        // Each candidate, with the nearest one over it.
        let is_candidate = |bone: &usize| candidates.binary_search(bone).is_ok();
        let links: Vec<(usize, Option<usize>)> =
            candidates.iter().map(|&bone| (bone, self.ancestors(bone).find(is_candidate))).collect();
        let under = |bone: usize| {
            links.iter().filter(move |(_, above)| *above == Some(bone)).map(|(below, _)| *below)
        };

        let mut chains = Vec::new();
        for &(first, _) in links.iter().filter(|(_, above)| above.is_none()) {
            let mut bones = vec![first];
            // A helper that hangs from a phalanx has a longer name than the next phalanx, or nothing under it.
            let helper_marks = |&bone: &usize| (self.names[bone].word_count(), under(bone).next().is_none());
            while let Some(next) = under(bones[bones.len() - 1]).min_by_key(helper_marks) {
                bones.push(next);
            }
            chains.push(Chain { digit, bones });
        }
        chains
    }

    /// The chains of one digit that hang from a bone, with their ranks. The longest is first, and then the nearest.
    fn ranked<'a>(
        &self,
        chains: &'a [Chain],
        digit: usize,
        wrist: usize,
    ) -> Vec<((Reverse<usize>, usize), &'a Chain)> {
        let mut ranked = Vec::new();
        for chain in chains.iter().filter(|chain| chain.digit == digit) {
            if let Some(levels) =
                self.ancestors(chain.bones[0]).take(MOST_LEVELS).position(|above| above == wrist)
            {
                ranked.push(((Reverse(chain.phalanges()), levels), chain));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked
    }

    /// The bone that the most phalanges hang from. Of several, it is the one that they are nearest to.
    fn wrist(&self, chains: &[Chain]) -> Option<usize> {
        let mut candidates: Vec<usize> =
            chains.iter().flat_map(|chain| self.ancestors(chain.bones[0]).take(MOST_LEVELS)).collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.into_iter().min_by_key(|&wrist| {
            let mut phalanges = 0;
            let mut all_levels = 0;
            for digit in 0..5 {
                if let Some(((_, levels), chain)) = self.ranked(chains, digit, wrist).first() {
                    phalanges += chain.phalanges();
                    all_levels += levels;
                }
            }
            (Reverse(phalanges), all_levels)
        })
    }

    /// Of a chain that has more than three bones, either the first is in the palm or the last is a marker.
    fn keep_the_phalanges(&self, digits: &mut Digits, wrist: usize) {
        let position = |bone: usize| self.bones[bone].place.translation;
        let [thumb, fingers @ ..] = digits;
        for finger in fingers.iter_mut().filter(|finger| finger.len() > PHALANGES) {
            let length = position(finger[0]).distance(position(finger[1]));
            if position(finger[0]).distance(position(wrist)) < IN_THE_PALM * length {
                finger.remove(0);
            }
        }
        // A thumb's bones are all alike in length. One that is numbered before the fingers' first is in the wrist.
        let first_number = |chain: &Vec<usize>| self.names[*chain.first()?].number();
        if thumb.len() > PHALANGES
            && first_number(thumb) == Some(0)
            && fingers.iter().find_map(first_number) == Some(1)
        {
            thumb.remove(0);
        }
        for digit in digits {
            digit.truncate(PHALANGES);
        }
    }
}
