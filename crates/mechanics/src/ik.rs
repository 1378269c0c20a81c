//! Inverse kinematics for an arm or a leg, of two bones or more.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The last share of full reach, over which the limb straightens gently instead of snapping.
const SOFT: f32 = 0.02;
/// Radians a second at which the elbow swings round to its pole.
const SWING: f32 = 14.0;

/// Which way a limb is bent. It is remembered, so that the elbow swings and never flips.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Limb {
    /// From the shoulder to the hand, and from that line to the elbow.
    last: Option<[Vec3; 2]>,
}

/// A limb, posed.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// Where the elbow goes.
    pub elbow: Vec3,
    /// Where the hand goes: the target, unless that is out of reach.
    pub hand: Vec3,
    /// Turns to put in front of the upper and the lower bone's rotations in the world.
    pub turns: [Quat; 2],
}

impl Limb {
    /// How far the hand of a limb with these joints can go, and be exactly on its target.
    pub fn sure_reach([shoulder, elbow, hand]: [Vec3; 3]) -> f32 {
        (shoulder.distance(elbow) + elbow.distance(hand)) * (1.0 - SOFT)
    }

    /// Bends shoulder, elbow and hand so that the hand is at `target`, and the elbow points towards `pole`.
    pub fn step(&mut self, joints: [Vec3; 3], target: Vec3, pole: Vec3, seconds: f32) -> Reach {
        let [shoulder, elbow, hand] = joints;
        let (upper, lower) = (shoulder.distance(elbow).max(1e-6), elbow.distance(hand).max(1e-6));
        let own_aim = (hand - shoulder).normalize_or(Vec3::NEG_Y);
        let [aim, bend] = self.swing(own_aim, target - shoulder, pole, seconds);
        let length = softened(shoulder.distance(target), upper + lower);
        let length = length.max((upper - lower).abs()).max(1e-6);
        let along = (upper * upper - lower * lower + length * length) / (2.0 * length);
        let new_elbow = shoulder + aim * along + bend * (upper * upper - along * along).max(0.0).sqrt();
        let new_hand = shoulder + aim * length;

        // Swing the limb whole, roll it until the elbow points the right way, and only then bend it,
        // so that the elbow stays the hinge that it was.
        let swing = Quat::from_rotation_arc(own_aim, aim);
        let own_bend = (swing * (elbow - shoulder)).reject_from_normalized(aim);
        let is_bent = own_bend.length() > upper * 0.01;
        let roll = if is_bent { own_bend.cross(bend).dot(aim).atan2(own_bend.dot(bend)) } else { 0.0 };
        let whole = Quat::from_axis_angle(aim, roll) * swing;
        let turn = |from: Vec3, to: Vec3| {
            Quat::from_rotation_arc((whole * from).normalize_or(aim), to.normalize_or(aim)) * whole
        };
        let turns = [turn(elbow - shoulder, new_elbow - shoulder), turn(hand - elbow, new_hand - new_elbow)];
        Reach { elbow: new_elbow, hand: new_hand, turns }
    }

    /// Poses a chain of two bones or more, given by its joints at rest. Every joint opens or folds by the same
    /// share of its own angle, so a zigzag stays a zigzag. The first knee points towards `pole`.
    ///
    /// `turns` is given one turn for each bone, to put in front of its rotation in the world.
    pub fn step_chain(
        &mut self,
        joints: &[Vec3],
        target: Vec3,
        pole: Vec3,
        seconds: f32,
        turns: &mut Vec<Quat>,
    ) {
        turns.clear();
        let &[hip, knee, _, ..] = joints else { return };
        let bones = || joints.windows(2).map(|pair| pair[1] - pair[0]);
        let hinges =
            || bones().zip(bones().skip(1)).map(|(a, b)| (a.cross(b), a.cross(b).length().atan2(a.dot(b))));
        let own_aim = (knee - hip).normalize_or(Vec3::NEG_Y);
        let (most, total) =
            hinges().fold((0.0, 0.0), |(most, total), (_, angle)| (angle.max(most), total + angle));
        // A chain that was modelled straight has no shape to keep, and becomes an arc.
        let (is_straight, count) = (most < 0.1, joints.len() as f32 - 2.0);
        let is_arc = hinges().zip(hinges().skip(1)).all(|(a, b)| a.0.dot(b.0) >= 0.0);
        let tightest = match is_straight {
            true => 2.0 * PI / (count + 1.0),
            false if is_arc => (PI / most).min(2.0 * PI * count / (count + 1.0) / total),
            false => PI / most,
        };
        let mut fold = |share: f32| {
            turns.clear();
            turns.push(Quat::IDENTITY);
            for (i, (axis, angle)) in hinges().enumerate() {
                let (opened, usual) = (axis.normalize_or_zero() * -angle, own_aim.any_orthonormal_vector());
                let folded = if is_straight { usual } else { -opened } * share;
                turns.push(turns[i] * Quat::from_scaled_axis(folded) * Quat::from_scaled_axis(opened));
            }
            bones().zip(&*turns).map(|(bone, turn)| *turn * bone).sum::<Vec3>()
        };
        let length = softened(hip.distance(target), bones().map(Vec3::length).sum());
        let mut shares = [tightest / 200.0, tightest * 0.98];
        for _ in 0..14 {
            let middle = shares[0].midpoint(shares[1]);
            shares[usize::from(fold(middle).length() < length)] = middle;
        }
        let folded = fold(shares[0].midpoint(shares[1])).normalize_or(own_aim);
        let [aim, bend] = self.swing(folded, target - hip, pole, seconds);
        let swing = Quat::from_rotation_arc(folded, aim);
        let own_bend = (swing * own_aim).reject_from_normalized(aim);
        let whole =
            Quat::from_axis_angle(aim, own_bend.cross(bend).dot(aim).atan2(own_bend.dot(bend))) * swing;
        turns.iter_mut().for_each(|turn| *turn = (whole * *turn).normalize());
    }

    /// The way to the target, and the way from that line to the elbow.
    fn swing(&mut self, own_aim: Vec3, to_target: Vec3, pole: Vec3, seconds: f32) -> [Vec3; 2] {
        let aim = to_target.normalize_or(self.last.map_or(own_aim, |[aim, _]| aim));
        let wanted = pole.normalize_or_zero().reject_from_normalized(aim);
        let bend = match self.last {
            None => wanted.normalize_or(aim.any_orthonormal_vector()),
            Some([last_aim, last_bend]) => {
                let bend = Quat::from_rotation_arc(last_aim, aim) * last_bend;
                let angle = bend.cross(wanted).dot(aim).atan2(bend.dot(wanted));
                // Along the pole's own axis it says nothing, and the elbow stays as it was.
                let most = SWING * seconds * wanted.length();
                let swung = Quat::from_axis_angle(aim, angle.clamp(-most, most)) * bend;
                swung.reject_from_normalized(aim).normalize_or(aim.any_orthonormal_vector())
            }
        };
        self.last = Some([aim, bend]);
        [aim, bend]
    }
}

/// How far a limb goes towards a target that is `wish` away.
fn softened(wish: f32, full: f32) -> f32 {
    let (sure, soft) = (full * (1.0 - SOFT), full * SOFT);
    if wish > sure { sure + soft * (1.0 - ((sure - wish) / soft).exp()) } else { wish }
}
