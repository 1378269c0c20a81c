//! Getting on and off ladders, upright and leaning, and where the climber's limbs are.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use serde_json::json;
use setpiece::{
    character::CharacterInput,
    logic::{Logic, LogicState, Visitor},
    player::{LadderHolds, Player, PlayerConfig, PlayerOutcome},
};
use setpiece_level::{Collision, Kind, Level, SceneNode, Triangle, audit::Way};

use crate::{
    hall::Hall,
    scenes::{Faces, assert_near, block, placed},
    steering::{level_of, stick},
    terrain::{RATES, assert_no_faults},
};

/// The height of the ledge, whose edge is at x = 2.
const LEDGE: f32 = 4.0;

/// A ladder 0.6 m wide and 6 cm thick that leans by some degrees, and whose middle passes through `through`.
/// It goes from y = 0 to `top`. The tilt is its node's, or else is in its mesh.
fn ladder_node(degrees: f32, through: Vec3, top: f32, is_node_tilted: bool) -> SceneNode {
    let tilt = degrees.to_radians();
    let foot = through - vec3(tilt.tan(), 1.0, 0.0) * through.y;
    let place = Affine3A::from_rotation_translation(Quat::from_rotation_z(-tilt), foot);
    let faces = placed(&block([-0.03, 0.0, -0.3], [0.03, top / tilt.cos(), 0.3]), place);
    let transform = if is_node_tilted { place } else { Affine3A::IDENTITY };
    let mut node = SceneNode::new("ladder", transform, json!({ "setpiece": "ladder" }));
    node.triangles = faces.into_iter().map(Triangle::new).collect();
    node
}

fn with_ladders(faces: &[Faces], ladders: &[SceneNode]) -> Level {
    let mut level = level_of(faces, []);
    level.add_things(ladders, 1.0).unwrap();
    level
}

fn cliff() -> Faces {
    block([2.0, 0.0, -5.0], [20.0, LEDGE, 5.0])
}

/// Ladders up to the ledge, each with its name.
fn ways_up() -> Vec<(String, Level)> {
    let deck = block([2.0, LEDGE - 0.1, -5.0], [20.0, LEDGE, 5.0]);
    let lipped = [cliff(), block([2.0, LEDGE, -5.0], [2.1, LEDGE + 0.15, 5.0])].concat();
    let mut levels = Vec::new();
    for degrees in [0.0, 8.0, 15.0, 30.0] {
        for (name, faces, gap, top) in [
            ("a cliff", cliff(), 0.04, LEDGE),
            ("a cliff that it stands off", cliff(), 0.25, LEDGE),
            ("a cliff that it falls short of", cliff(), 0.04, LEDGE - 0.25),
            ("a cliff with a lip", lipped.clone(), 0.15, LEDGE),
            ("a deck", deck.clone(), 0.04, LEDGE),
            ("a deck that its rails stand over", deck.clone(), 0.04, LEDGE + 1.0),
        ] {
            let ladder = ladder_node(degrees, vec3(2.0 - gap, LEDGE, 0.0), top, degrees == 15.0);
            levels.push((format!("{degrees}° to {name}"), with_ladders(&[faces], &[ladder])));
        }
    }
    levels
}

/// A player in a level's logic, at any step rate.
struct Game {
    player: Player,
    config: PlayerConfig,
    logic: Logic,
    state: LogicState,
    visitors: [Visitor; 1],
    world: Collision,
    rate: u16,
}

impl Game {
    fn new(level: &Level, feet: Vec3, rate: u16) -> Self {
        let logic = level.logic();
        let mut game = Self {
            player: Player::new(feet, 0.0),
            config: PlayerConfig::default(),
            state: logic.begin(),
            logic,
            visitors: [Visitor::default()],
            world: Collision::new(level),
            rate,
        };
        game.step(stick(0.0));
        game
    }

    fn step(&mut self, input: CharacterInput) -> PlayerOutcome {
        let seconds = 1.0 / f32::from(self.rate);
        self.visitors[0].body = self.player.body(&self.config);
        self.logic.step(&mut self.state, &mut self.visitors, seconds, &self.world, &mut Vec::new());
        self.player.step(&self.config, &input, &self.visitors[0].surroundings, seconds, &self.world)
    }

    fn feet(&self) -> Vec3 {
        self.player.character.feet()
    }

    /// Holds an input until something is so, which must take under 6 s and one climb, with no fall or leap.
    fn travel(&mut self, input: CharacterInput, is_done: impl Fn(Vec3) -> bool) -> Result<(), String> {
        let mut climbs = 0;
        for _ in 0..6 * self.rate {
            let was_climbing = self.player.is_climbing();
            self.step(input);
            climbs += u32::from(self.player.is_climbing() && !was_climbing);
            // A fall or a hop of 0.2 m has this speed.
            if self.player.character.velocity().y.abs() > 2.83 || climbs > 1 {
                return Err(format!(
                    "{climbs} climbs, and {} at {}",
                    self.player.character.velocity(),
                    self.feet()
                ));
            }
            if is_done(self.feet()) && self.player.character.ground().is_some() {
                return Ok(());
            }
        }
        Err(format!("it ends at {}", self.feet()))
    }

    fn holds(&self) -> LadderHolds {
        self.player.ladder_holds(&self.config).unwrap()
    }
}

#[test]
fn a_ladder_is_climbed_from_the_floor_and_over_the_lip_with_the_stick_alone() {
    let mut faults = Vec::new();
    for (name, level) in ways_up() {
        let foot = level.things[0].as_ladder().foot;
        for rate in RATES {
            for (degrees, aside, run) in [(0.0_f32, 0.0, false), (0.0, 0.35, true), (40.0, -0.8, false)] {
                let mut game = Game::new(&level, vec3(foot.x - 1.3, 0.0, aside), rate);
                let input =
                    CharacterInput { walk: Vec2::from_angle(degrees.to_radians()), run, ..stick(0.0) };
                if let Err(fault) = game.travel(input, |feet| feet.x > 3.0 && (feet.y - LEDGE).abs() < 0.01) {
                    faults.push(format!("{name}, {rate} Hz, {degrees}° from {aside}: {fault}"));
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn a_ladder_is_taken_from_the_top_forwards_or_backwards_and_left_at_the_bottom() {
    let forwards = CharacterInput { face: Some(90_f32.to_radians()), ..stick(-1.0) };
    let inputs = [
        ("walking", stick(-1.0)),
        ("backwards", CharacterInput { face: Some(-90_f32.to_radians()), ..forwards }),
        ("running", CharacterInput { run: true, ..forwards }),
        ("crouching", CharacterInput { crouch: true, ..forwards }),
        ("askew", CharacterInput { walk: vec2(-0.9, 0.25), ..forwards }),
    ];
    let mut faults = Vec::new();
    for (name, level) in ways_up() {
        let foot = level.things[0].as_ladder().foot;
        for rate in RATES {
            for (gait, input) in inputs {
                let mut game = Game::new(&level, vec3(3.2, LEDGE, 0.0), rate);
                if let Err(fault) = game.travel(input, |feet| feet.x < foot.x - 1.0 && feet.y < 0.01) {
                    faults.push(format!("{name}, {rate} Hz, {gait}: {fault}"));
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn a_climber_waits_at_a_top_with_no_ledge_and_steps_off_sideways_or_backwards() {
    let wall = block([2.0, 0.0, -5.0], [3.0, 9.0, 5.0]);
    let beside = block([0.0, LEDGE - 0.2, 0.6], [2.0, LEDGE, 5.0]);
    let behind = block([-5.0, LEDGE - 0.2, -5.0], [1.1, LEDGE, 5.0]);
    for (floor, walk) in [(beside, Vec2::Y), (behind, Vec2::NEG_X)] {
        let level =
            with_ladders(&[wall.clone(), floor], &[ladder_node(0.0, vec3(1.95, 0.0, 0.0), LEDGE, true)]);
        for rate in RATES {
            let mut game = Game::new(&level, Vec3::X, rate);
            for _ in 0..3 * rate {
                game.step(stick(1.0));
            }
            assert!(game.player.is_climbing());
            assert_near(game.feet().y, LEDGE, 0.001);
            let is_off = |feet: Vec3| feet.distance(vec3(1.65, LEDGE, 0.0)) > 1.5 && feet.y > LEDGE - 0.01;
            game.travel(CharacterInput { walk, ..stick(0.0) }, is_off).unwrap();
        }
    }
}

#[test]
fn a_ladder_in_two_lengths_is_climbed_as_one() {
    let lower = ladder_node(0.0, vec3(1.95, 0.0, 0.0), 2.0, true);
    let mut upper = lower.clone();
    upper.triangles = upper.triangles.iter().map(|face| face.moved(Vec3::Y * 2.0)).collect();
    for ladders in [[lower.clone(), upper.clone()], [upper, lower]] {
        let mut game = Game::new(&with_ladders(&[cliff()], &ladders), Vec3::ZERO, 64);
        game.travel(stick(1.0), |feet| feet.x > 3.0).unwrap();
        game.travel(stick(-1.0), |feet| feet.x < 1.0).unwrap();
    }
}

#[test]
fn planted_limbs_stay_on_their_rungs_and_diagonal_ones_travel_together() {
    for (degrees, spacing) in [(0.0_f32, 0.3), (0.0, 0.12), (15.0, 0.4), (30.0, 0.3)] {
        let level = with_ladders(&[], &[ladder_node(degrees, Vec3::X * 2.0, 9.0, false)]);
        let (sin, cos) = degrees.to_radians().sin_cos();
        // The lowest corner of a tilted ladder is under its middle by this much, and rungs are counted from there.
        let foot = vec3(2.0 - 0.03 * sin * sin / cos, -0.03 * sin, 0.0);
        let is_on_a_rung = |hold: Vec3| {
            let rungs = (hold - foot).dot(vec3(sin, cos, 0.0)) / spacing;
            let off_the_plane = (hold - foot).dot(vec3(cos, -sin, 0.0));
            (rungs - rungs.round()).abs() * spacing < 0.002
                && off_the_plane.abs() < 0.002
                && hold.z.abs() < 0.3
        };
        let limbs = |holds: LadderHolds| [holds.feet[0], holds.hands[1], holds.feet[1], holds.hands[0]];
        let mut game = Game::new(&level, vec3(1.0, 0.0, 0.2), 240);
        game.config.rung_spacing = spacing;
        while game.feet().y < 1.0 {
            game.step(stick(1.0));
        }
        let start = game.player;
        let mut steps_planted = [0; 4];
        for _ in 0..480 {
            let before = limbs(game.holds());
            game.step(stick(1.0));
            let after = limbs(game.holds());
            let moves = [0, 1, 2, 3].map(|limb| after[limb].distance(before[limb]));
            for limb in 0..4 {
                // The body goes 1 cm in a step. A limb goes twice as far in half the time, and eases in and out.
                assert!(moves[limb] < 0.04, "a limb leaps by {}", moves[limb]);
                if moves[limb] == 0.0 {
                    assert!(is_on_a_rung(after[limb]), "{degrees}°: {}", after[limb]);
                    steps_planted[limb] += 1;
                }
            }
            assert_near(moves[0], moves[1], 1e-4);
            assert_near(moves[2], moves[3], 1e-4);
            assert!(moves[0].min(moves[2]) < 0.002, "one pair always holds on");
            assert!(after[0].z < after[2].z && after[3].z < after[1].z, "the left is at -Z");
            assert!((-0.03..0.45).contains(&(after[0].y - game.feet().y)));
        }
        assert!(steps_planted.iter().all(|steps| (200..280).contains(steps)), "{steps_planted:?}");

        for _ in 0..480 {
            game.step(stick(-1.0));
        }
        let on_the_way_up = limbs(start.ladder_holds(&game.config).unwrap());
        for (down, up) in limbs(game.holds()).into_iter().zip(on_the_way_up) {
            assert_near(down.distance(up), 0.0, 0.002);
        }
    }
}

#[test]
fn hands_stay_on_the_top_rung_and_their_grip_fades() {
    let level = with_ladders(&[], &[ladder_node(0.0, Vec3::X * 2.0, 3.0, true)]);
    let mut game = Game::new(&level, Vec3::X, 64);
    assert_eq!(game.player.ladder_holds(&game.config), None);
    for _ in 0..192 {
        game.step(stick(1.0));
    }
    let holds = game.holds();
    assert_eq!((holds.hand_grip, holds.foot_grip), (0.0, 1.0));
    for hand in holds.hands {
        assert_near(hand.y, 3.0, 0.001);
    }
}

#[test]
fn the_bot_goes_up_and_down_a_leaning_ladder() {
    for degrees in [10.0, 20.0, 30.0] {
        let cliff = Hall::floorless(30.0).across(0.0, 15.0, -8.0, 0.0).across(15.0, 30.0, -8.0, 5.0);
        let up = cliff.exit(5.0).node(ladder_node(degrees, vec3(14.95, 5.0, 0.0), 5.0, true));
        // The same ladder, turned round and lowered into the pit. The drop is deeper than the walker takes.
        let mut lowered = ladder_node(degrees, vec3(-15.05, 8.0, 0.0), 8.0, false);
        let turn = Affine3A::from_rotation_translation(
            Quat::from_rotation_y(180_f32.to_radians()),
            Vec3::NEG_Y * 8.0,
        );
        lowered.triangles = lowered.triangles.iter().map(|face| face.transformed(turn)).collect();
        let down = Hall::floorless(30.0).across(0.0, 15.0, -8.0, 0.0).exit(-8.0).node(lowered);
        for audit in [up.audit(), down.audit()] {
            assert!(
                audit.played && audit.route.ways.contains(&Way::Climb),
                "{degrees}°: {:#?}",
                audit.findings
            );
        }
    }
}

#[test]
fn a_ladder_brush_lies_on_its_face_that_leans_back() {
    // A wedge 32 units wide, whose front goes from x = 0 at z = 0 to x = 64 at z = 128. A metre is 32 units.
    let planes = [
        "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
        "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )",
        "( 0 -16 0 ) ( 0 -16 1 ) ( 1 -16 0 )",
        "( 0 16 0 ) ( 1 16 0 ) ( 0 16 1 )",
        "( 0 0 0 ) ( 0 1 0 ) ( 64 0 128 )",
    ];
    let wedge = planes.map(|plane| format!("{plane} trigger 0 0 0 1 1\n")).concat();
    let floor = crate::brush::brush([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0], "stone");
    let ledge = crate::brush::brush([2.0, 0.0, -3.0], [9.0, 4.0, 3.0], "stone");
    let text = format!(
        "{{\n\"classname\" \"worldspawn\"\n{floor}{ledge}}}\n{{\n\"classname\" \"func_ladder\"\n{{\n{wedge}}}\n}}\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wedge.map");
    std::fs::write(&path, text).unwrap();
    let level = Level::read(path).unwrap();
    let ladder = level.things.iter().find(|thing| thing.kind == Kind::Ladder).unwrap().as_ladder();
    assert!(ladder.foot.length() < 0.001 && ladder.lean.distance(vec2(2.0, 0.0)) < 0.001, "{ladder:?}");
    assert_near(ladder.height, 4.0, 0.001);
    assert_near(ladder.width, 1.0, 0.001);
    let mut game = Game::new(&level, Vec3::NEG_X, 64);
    game.travel(stick(1.0), |feet| feet.x > 3.0 && feet.y > 3.99).unwrap();
    game.travel(stick(-1.0), |feet| feet.x < -1.0).unwrap();
}
