//! Mantles. The player comes from -X, and a ledge's face is at x = 0.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};
use setpiece::{
    sketch::Sketch,
    vault::{Approach, Move, Refusal, Style, VaultConfig, Vaulting, sense},
};
use setpiece_level::{
    Collision, Level, Walker, WalkerSettings,
    audit::{Audit, Way},
};

use crate::{
    hall::Hall,
    scenes::{Corner, assert_near, assert_says, block, from, on_the_ground, placed, room},
    vault_places::{Jumper, RATES},
};

const HIGHEST: f32 = 2.2;

#[derive(Debug)]
struct Ledge {
    height: f32,
    /// From its face to its far side, and whether there is air under it.
    depth: f32,
    is_slab: bool,
    /// Metres from the feet to the face, along the player's direction, and that direction's radians from square on.
    distance: f32,
    angle: f32,
    /// Metres from the top up to a lintel, and from the face on to a wall that stands on it.
    headroom: f32,
    gap: f32,
    place: Affine3A,
}

impl Ledge {
    fn random(random: &mut fastrand::Rng) -> Self {
        let is_slab = random.u8(..4) == 0;
        // Most measures are well inside their limits, so that each limit is often the only one to be passed.
        let mut pick = |usual: [f32; 2], rare: [f32; 2]| {
            let [low, high] = if random.u8(..4) == 0 { rare } else { usual };
            low + (high - low) * random.f32()
        };
        let angle = pick([-0.7, 0.7], [-1.1, 1.1]);
        Self {
            height: pick([0.8, HIGHEST], [0.55, 2.7]),
            depth: pick([0.3, 3.0], [0.04, 0.3]),
            is_slab,
            angle,
            distance: pick([0.3, 1.0], [0.3, 1.4]).max(0.31 / angle.cos()),
            headroom: pick([5.0, 5.0], [0.9, 2.4]),
            gap: pick([5.0, 5.0], [0.1, 1.0]),
            place: Affine3A::from_rotation_translation(
                Quat::from_rotation_y(pick([0.0, TAU], [0.0, 0.0])),
                Vec3::splat(pick([0.0, 20.0], [-500.0, 500.0])),
            ),
        }
    }

    fn boxes(&self) -> [(Corner, Corner); 4] {
        let long = |x: [f32; 2], y: [f32; 2]| ([x[0], y[0], -6.0], [x[1], y[1], 6.0]);
        [
            long([-6.0, 9.0], [-2.0, 0.0]),
            long([0.0, self.depth], [if self.is_slab { self.height - 0.15 } else { -1.0 }, self.height]),
            long([0.0, 9.0], [self.height + self.headroom, 9.0]),
            long([self.gap, 9.0], [self.height - 0.05, 9.0]),
        ]
    }

    /// By how many metres each limit is passed, with the refusals that may name it. The feet stand at least 0.18 m in.
    fn excesses(&self) -> [(f32, &'static [Refusal]); 7] {
        use Refusal::*;
        [
            (self.distance - 1.0, &[NoObstacle]),
            (self.angle.abs() - 45_f32.to_radians(), &[BadAngle]),
            // Under a high slab there is nothing.
            (
                self.height - HIGHEST,
                if self.is_slab { &[TooHigh, NoObstacle, NoHandhold] } else { &[TooHigh] },
            ),
            (0.8 - self.height, &[TooLow, TooHigh]),
            (0.18 - self.depth, &[NoLanding, NoHandhold, NoRoom]),
            (0.18 + 0.3 - self.gap, &[NoRoom]),
            (1.8 - self.headroom, &[NoRoom, TooHigh]),
        ]
    }
}

#[test]
fn the_mantle_agrees_with_the_dimensions_of_ten_thousand_ledges() {
    let mut random = fastrand::Rng::with_seed(18);
    let mut style = Style::mantling(HIGHEST);
    style.sensor.vaults = false;
    let (mut judged, mut accepted, mut wrong) = (0, 0, Vec::new());
    while judged < 10_000 {
        let ledge = Ledge::random(&mut random);
        if ledge.excesses().iter().any(|(excess, _)| excess.abs() <= 0.02) {
            continue;
        }
        judged += 1;
        let faces: Vec<_> = ledge.boxes().into_iter().flat_map(|(min, max)| block(min, max)).collect();
        let world = Collision::new(&Level::new(placed(&faces, ledge.place)));
        let ahead = vec3(ledge.angle.cos(), 0.0, ledge.angle.sin());
        let approach = Approach {
            feet: ledge.place.transform_point3(Vec3::Z * random.f32() - ahead * ledge.distance),
            direction: ledge.place.transform_vector3(ahead),
            ..Approach::default()
        };
        let answer =
            Vaulting::begin(&style, &approach, &world, &mut Sketch::default()).map(|begun| *begun.vault());
        let passed: Vec<_> = ledge.excesses().into_iter().filter(|(excess, _)| *excess > 0.0).collect();
        let agrees = match (answer, &passed[..]) {
            (Ok(mantle), []) => {
                accepted += 1;
                let is_on_top = |point: Vec3| {
                    let point = ledge.place.inverse().transform_point3(point);
                    (point.y - ledge.height).abs() < 0.005 && (0.0..=ledge.depth).contains(&point.x)
                };
                [mantle.hand, mantle.other_hand.unwrap(), mantle.landing].into_iter().all(is_on_top)
                    && (mantle.height - ledge.height).abs() < 0.005
            }
            (Err(refusal), [(_, reasons)]) => reasons.contains(&refusal),
            (answer, passed) => answer.is_err() && !passed.is_empty(),
        };
        if !agrees {
            wrong.push(format!("{ledge:.3?}: {answer:.3?}"));
        }
    }
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong[..wrong.len().min(12)].join("\n"));
    assert!((3000..8000).contains(&accepted), "{accepted}");
}

#[test]
fn a_mantle_is_opt_in_and_what_can_be_vaulted_still_is() {
    let ask = |config: VaultConfig, height: f32, thickness: f32| {
        let world = on_the_ground(&[block([0.0, 0.0, -9.0], [thickness, height, 9.0])]);
        sense(&config, Vec3::X * -0.7, Vec3::X, &world, &mut Sketch::default()).map(|way| way.kind)
    };
    let mantling = Style::mantling(HIGHEST).sensor;
    assert_eq!(ask(VaultConfig::default(), 2.0, 3.0), Err(Refusal::TooHigh));
    let cases = [(1.0, 0.2), (1.0, 3.0), (2.0, 0.4), (2.4, 3.0), (0.6, 3.0)]
        .map(|(high, thick)| ask(mantling, high, thick));
    assert_eq!(
        cases,
        [Ok(Move::Vault), Ok(Move::Mantle), Ok(Move::Mantle), Err(Refusal::TooHigh), Err(Refusal::TooThick)]
    );
}

#[test]
fn a_jump_at_a_ledge_ends_standing_on_it_at_any_height_gait_and_rate() {
    for rate in RATES {
        for height in [0.85, 1.2, 1.6, 2.0, 2.2] {
            for (runs, crouches) in [(false, false), (true, false), (false, true)] {
                let world = on_the_ground(&[block([0.0, 0.0, -9.0], [9.0, height, 9.0])]);
                let jumper =
                    Jumper { style: Style::mantling(HIGHEST), rate, runs, crouches, ..Jumper::default() };
                let run = jumper.run(&world, Vec3::X * -4.0, Vec3::X, |feet| feet.x > -0.9);
                let case = format!("{height} m at {rate} Hz, {runs}, {crouches}");
                assert_eq!(run.moves, [Move::Mantle], "{case}");
                assert_near(run.feet.y, height, 0.02);
                assert!(run.quickest_eyes < 11.0, "{case}: {} m/s", run.quickest_eyes);
            }
        }
    }
}

#[test]
fn a_ledge_across_a_gap_is_caught_in_mid_jump_and_no_jump_reaches_a_higher_one() {
    for rate in RATES {
        for (gap, height, is_caught) in
            [(2.0, 2.0, true), (3.5, 1.5, true), (4.3, 0.0, true), (2.0, 2.4, false), (7.0, 0.0, false)]
        {
            let banks =
                [block([-9.0, -20.0, -9.0], [-gap, 0.0, 9.0]), block([0.0, -20.0, -9.0], [9.0, height, 9.0])];
            let world = Collision::new(&Level::new(banks.concat()));
            let jumper = Jumper {
                style: Style::mantling(HIGHEST),
                rate,
                runs: true,
                holds_jump: true,
                ..Jumper::default()
            };
            let run = jumper.run(&world, Vec3::X * -8.5, Vec3::X, |feet| feet.x > -gap - 0.1);
            assert_eq!(
                run.moves == [Move::Mantle] && (run.feet.y - height).abs() < 0.02,
                is_caught,
                "{gap}, {height}, {rate}"
            );
        }
    }
}

fn mantler(highest: f32) -> Walker {
    let mut settings = WalkerSettings::default();
    settings.mantle = Some(highest);
    settings.applied_to(Walker::default())
}

#[test]
fn the_audit_plays_a_mantle_and_says_by_how_much_a_ledge_is_too_high_for_one() {
    let is_played = |audit: Audit| audit.played && audit.route.ways.contains(&Way::Mantle);
    let ledge = Hall::floorless(30.0).across(0.0, 15.0, -8.0, 0.0).across(15.0, 30.0, -8.0, 2.0).exit(2.0);
    assert!(is_played(ledge.audit_for(mantler(2.2))));
    assert!(!ledge.audit().completable);
    assert_says(&ledge.audit_for(mantler(1.8)).findings[0].message, &["20 cm too high"]);

    let across_a_gap =
        Hall::floorless(30.0).across(0.0, 12.0, -8.0, 0.0).across(15.0, 30.0, -8.0, 1.8).exit(1.8);
    assert!(is_played(across_a_gap.audit_for(mantler(2.2))));
}

#[test]
fn a_survey_lists_a_ledge_and_goes_on_from_its_top() {
    let terraces = [
        room(20.0, 6.0),
        block([8.0, 0.0, 0.0], [20.0, 1.6, 6.0]),
        block([14.0, 0.0, 0.0], [14.2, 2.6, 6.0]),
    ];
    let walls = [
        block([0.0, 0.0, -0.2], [20.0, 9.0, 0.0]),
        block([0.0, 0.0, 6.0], [20.0, 9.0, 6.2]),
        block([20.0, 0.0, 0.0], [20.2, 9.0, 6.0]),
    ];
    let level = Level::new([terraces.concat(), walls.concat()].concat());
    let survey = level
        .survey_vaults(&Style::mantling(HIGHEST).sensor, &from([2.0, 0.0, 2.0], Walker::default()))
        .unwrap();
    let found: Vec<_> =
        survey.walls.iter().map(|wall| (wall.refusal(), wall.is_mantled(), wall.ends[0].x.round())).collect();
    assert_eq!(found, [(None, false, 14.0), (None, true, 8.0)]);
}
