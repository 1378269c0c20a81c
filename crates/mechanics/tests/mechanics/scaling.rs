use glam::{Quat, Vec3, vec3};
use setpiece::{
    scaling::*,
    tracking::TrackedInput,
    world::{Placement, SurfaceId},
};

use crate::walls::{Walls, block};

const STEP: f32 = 1.0 / 64.0;

#[derive(Clone)]
struct Mage {
    spell: Spell,
    hands: [TrackedInput; 2],
    size: f32,
    /// The size past which there is no room.
    room: f32,
}

fn pose(x: f32, points: bool) -> Option<Placement> {
    Some(Placement { position: Vec3::X * x, rotation: Quat::from_rotation_y(if points { 0.0 } else { 3.0 }) })
}

impl Mage {
    fn new() -> Self {
        Self {
            spell: Spell::default(),
            hands: [0.0, 0.3].map(|x| TrackedInput { pose: pose(x, true), ..Default::default() }),
            size: 1.0,
            room: 99.0,
        }
    }

    fn scaling(apart: f32) -> Self {
        let mut mage = Self::new();
        mage.hands[1].pose = pose(apart, false);
        mage.hands.iter_mut().for_each(|hand| hand.is_down = true);
        assert!(matches!(mage.step()[..], [Event::Hovered(_), Event::Began(_)]));
        mage
    }

    fn step(&mut self) -> Vec<Event> {
        let (size, world) = (self.size, Walls(block([-1.0, -1.0, -3.0], [1.0, 1.0, -2.0])));
        let input = SpellInput { hands: self.hands, sizes: &|_| Some((size, SizeConfig::default())) };
        let outcome = self.spell.step(&SpellConfig::default(), &input, STEP, &world);
        let is_stopped = outcome.events.iter().any(|event| matches!(event, Event::Stopped(..)));
        assert_eq!(outcome.pulse.is_some_and(|pulse| pulse.strength == 1.0), is_stopped);
        self.size = outcome.resize.map_or(size, |(_, size)| size.min(self.room));
        assert!((self.size / size).ln().abs() <= 8_f32.ln() * STEP * 1.001);
        outcome.events.to_vec()
    }

    fn part(&mut self, apart: f32) -> Vec<Event> {
        self.hands[1].pose = pose(apart, false);
        (0..128).flat_map(|_| self.step()).collect()
    }
}

/// The rules as they are written down: the hand whose laser is on, and whether it scales.
fn rules(
    (laser, scales): (Option<usize>, bool),
    before: [TrackedInput; 2],
    now: [TrackedInput; 2],
) -> (Option<usize>, bool) {
    let holds = |hand: usize| now[hand].is_down && now[hand].pose.is_some();
    let points = |hand: usize| now[hand].pose.is_some_and(|pose| pose.rotation == Quat::IDENTITY);
    let laser = laser.filter(|&hand| holds(hand));
    match (0..2).find(|&hand| holds(hand) && !before[hand].is_down && !now[hand].touches) {
        Some(hand) if laser == Some(1 - hand) && points(1 - hand) => (laser, true),
        Some(hand) => (Some(hand), false),
        None => (laser, scales && holds(0) && holds(1)),
    }
}

#[test]
fn every_order_of_presses_releases_touches_and_losses_follows_the_rules() {
    fn explore(
        mage: &Mage,
        points: [bool; 2],
        expected: (Option<usize>, bool),
        open: [i32; 2],
        seen: &mut std::collections::HashSet<String>,
    ) {
        for (hand, act) in (0..2).flat_map(|hand| (0..4).map(move |act| (hand, act))) {
            let (mut next, mut points, mut open) = (mage.clone(), points, open);
            let (own, mut is_tracked) = (&mut next.hands[hand], mage.hands[hand].pose.is_some());
            *[&mut own.is_down, &mut own.touches, &mut is_tracked, &mut points[hand]][act] ^= true;
            own.pose = pose(0.3 * hand as f32, points[hand]).filter(|_| is_tracked);
            let expected = rules(expected, mage.hands, next.hands);
            for event in next.step() {
                match event {
                    Event::Hovered(_) => open[0] += 1,
                    Event::Unhovered(_) => open[0] -= 1,
                    Event::Began(_) => open[1] += 1,
                    _ => open[1] -= 1,
                }
            }
            assert_eq!(
                (next.spell.laser().map(|laser| laser.hand as usize), next.spell.scaled().is_some()),
                expected
            );
            assert_eq!(
                open,
                [expected.1 || expected.0.is_some_and(|hand| points[hand]), expected.1].map(i32::from)
            );
            assert_eq!(next.size, 1.0);
            // Every state that can be reached is left in every way, so this covers orders of any length.
            if seen.insert(format!("{:?} {:?} {points:?}", next.spell, next.hands)) {
                explore(&next, points, expected, open, seen);
            }
        }
    }
    let search = || {
        let mut seen = Default::default();
        explore(&Mage::new(), [true; 2], (None, false), [0; 2], &mut seen);
        seen.len()
    };
    assert!(std::thread::Builder::new().stack_size(1 << 26).spawn(search).unwrap().join().unwrap() >= 256);
}

#[test]
fn parting_the_hands_sets_the_size_within_its_bounds_and_each_limit_is_felt_once() {
    let (mut mage, id) = (Mage::scaling(0.3), SurfaceId(u64::MAX));
    assert!(mage.part(0.6).is_empty() && (mage.size - 12_f32.powf(0.3 - 0.006)).abs() < 1e-3);
    assert_eq!((mage.part(1.5), mage.size), (vec![Event::Stopped(id, Limit::Most)], 4.0));
    assert_eq!((mage.part(0.0), mage.size), (vec![Event::Stopped(id, Limit::Least)], 0.25));
    mage.room = 0.5;
    assert_eq!((mage.part(1.0), mage.size), (vec![Event::Stopped(id, Limit::Wedged)], 0.5));
    assert_eq!(
        [3.0, 2.0].map(|mass_power| SizeConfig { mass_power, ..Default::default() }.mass_at(2.0)),
        [40.0, 20.0]
    );
}

#[test]
fn touching_hands_scale_finitely() {
    let mut mage = Mage::scaling(0.0);
    assert_eq!((mage.part(1e-6), mage.size), (vec![], 1.0));
    mage.part(0.1);
    assert!((mage.size - 12_f32.powf(0.094)).abs() < 1e-3);
}

#[test]
fn lost_tracking_keeps_the_size() {
    for (hand, lost) in [(0, None), (1, None), (1, pose(f32::NAN, true))] {
        let mut mage = Mage::scaling(0.3);
        mage.part(0.5);
        let (size, was) = (mage.size, std::mem::replace(&mut mage.hands[hand].pose, lost));
        assert!(matches!(mage.step()[0], Event::Ended(_)));
        mage.hands[hand].pose = was;
        assert_eq!((mage.part(1.2), mage.size), (vec![], size));
    }
}

#[test]
fn jitter_of_two_millimetres_changes_nothing() {
    let (mut mage, mut random) = (Mage::scaling(0.4), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        mage.hands[1].pose = pose(0.4 + 0.002 * (0..12).map(|_| random.f32() - 0.5).sum::<f32>(), false);
        mage.step();
    }
    assert_eq!(mage.size, 1.0);
}

#[test]
fn what_grows_leaves_a_wall_and_lifts_its_rider_until_that_meets_the_ceiling() {
    let contact = |body, other, normal, depth| Contact { body, other, normal, depth };
    for (headroom, has_room) in [(0.03, true), (0.015, false)] {
        let contacts = [
            contact(0, None, Vec3::Y, 0.0),
            contact(0, None, Vec3::X, 0.01),
            contact(1, Some(0), Vec3::Y, 0.02),
            contact(1, None, Vec3::NEG_Y, -headroom),
        ];
        let mut moves = [Vec3::ZERO; 2];
        assert!(!make_room(&contacts, 0.1, &mut moves[..1]));
        assert_eq!(make_room(&contacts, 0.1, &mut moves), has_room);
        assert!(
            !has_room
                || moves[0].distance(vec3(0.01, 0.0, 0.0)) < 1e-3
                    && moves[1].distance(vec3(0.0, 0.02, 0.0)) < 1e-3
        );
    }
}
