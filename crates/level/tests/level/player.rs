//! The whole player: ladders, the jump latch, vaults, shoves and what is drawn.

use glam::{Vec2, Vec3, vec3};
use setpiece::{
    character::CharacterInput,
    logic::Visitor,
    player::{Arrival, Ladder, Player, PlayerConfig, PlayerOutcome, Surroundings},
    vault::{Refusal, Style},
};
use setpiece_level::{
    Bounds, Collision, Kind, Level, Thing,
    play::{Playthrough, STEP},
};

use crate::{
    scenes::{Faces, assert_near, block, on_the_ground},
    steering::{begin, feet, hold, hold_until, level_of, stick, wait},
};

const JUMP: CharacterInput =
    CharacterInput { walk: Vec2::ZERO, face: None, run: false, crouch: false, jump: true, water_depth: 0.0 };
/// The ladder of [`tower`], for a player who is stepped with no logic.
const LADDER: Ladder = Ladder::upright(vec3(1.95, 0.0, 0.0), 5.0, Vec2::X);

/// A ladder 5 m high and 10 cm thick, whose back is at x = 2.
fn ladder() -> Thing {
    let bounds = Bounds { min: vec3(1.9, 0.0, -0.4), max: vec3(2.0, 5.0, 0.4) };
    Thing { facing: 90_f32.to_radians(), ..Thing::region(Kind::Ladder, "ladder", bounds) }
}

fn tower() -> Level {
    level_of(&[block([2.0, 0.0, -3.0], [9.0, 5.0, 3.0])], [ladder()])
}

fn is_climbing(game: &Playthrough) -> bool {
    game.player().is_climbing()
}

/// A player who is stepped with no logic.
struct Lone {
    player: Player,
    config: PlayerConfig,
    surroundings: Surroundings,
    world: Collision,
}

impl Lone {
    /// They stand on the ground at some X.
    fn new(x: f32, faces: &[Faces]) -> Self {
        let mut lone = Self {
            player: Player::new(Vec3::X * x, 0.0),
            config: PlayerConfig::default(),
            surroundings: Surroundings::default(),
            world: on_the_ground(faces),
        };
        lone.hold(stick(0.0), 0.25);
        lone
    }

    fn step(&mut self, input: CharacterInput) -> PlayerOutcome {
        self.player.step(&self.config, &input, &self.surroundings, STEP, &self.world)
    }

    fn hold(&mut self, input: CharacterInput, seconds: f32) -> Vec<PlayerOutcome> {
        (0..(seconds / STEP).round() as u32).map(|_| self.step(input)).collect()
    }

    fn count_jumps(&mut self, input: CharacterInput, seconds: f32) -> usize {
        self.hold(input, seconds).iter().filter(|outcome| outcome.jumped).count()
    }

    fn feet(&self) -> Vec3 {
        self.player.character.feet()
    }
}

#[test]
fn a_ladder_is_climbed_at_its_speed_held_and_left_at_the_top() {
    let mut game = begin(&tower(), [0.0; 3]);
    hold_until(&mut game, stick(1.0), is_climbing);
    let first = feet(&game).y;
    hold(&mut game, stick(1.0), 1.0);
    wait(&mut game, 2.0);
    assert_near(feet(&game).y - first, 2.5, 0.01);
    hold(&mut game, stick(1.0), 2.5);
    assert!(feet(&game).x > 2.5 && game.player().character.ground().is_some());
    assert_near(feet(&game).y, 5.0, 0.02);
}

#[test]
fn a_ladder_is_climbed_down_by_the_stick_or_by_crouching() {
    for down in [stick(-1.0), CharacterInput { crouch: true, ..stick(0.0) }] {
        let mut game = begin(&tower(), [0.0; 3]);
        hold_until(&mut game, stick(1.0), |game| feet(game).y > 3.0);
        hold(&mut game, down, 1.0);
        assert_near(feet(&game).y, 0.5, 0.05);
        hold(&mut game, down, 0.5);
        assert!(!is_climbing(&game) && game.player().character.ground().is_some());
    }
}

#[test]
fn a_player_who_walks_off_the_top_takes_hold_of_the_ladder() {
    let mut game = begin(&tower(), [4.0, 5.0, 0.0]);
    hold_until(&mut game, stick(-1.0), |game| feet(game).y < 2.5);
    assert!(is_climbing(&game), "they fell past it at {}", feet(&game));
}

#[test]
fn a_jump_lets_go_of_a_ladder_backwards() {
    let mut game = begin(&tower(), [0.0; 3]);
    hold_until(&mut game, stick(1.0), |game| feet(game).y > 3.0);
    let outcomes = hold(&mut game, JUMP, 2.0);
    assert_eq!(outcomes.iter().filter(|outcome| outcome.jumped).count(), 1);
    assert!(feet(&game).x < 1.2 && feet(&game).y < 0.02, "{}", feet(&game));
}

#[test]
fn a_jump_at_the_foot_of_a_ladder_is_no_higher_than_any_other() {
    let mut game = begin(&tower(), [1.65, 0.0, 0.0]);
    hold(&mut game, CharacterInput { jump: true, ..stick(1.0) }, STEP);
    for _ in 0..64 {
        wait(&mut game, STEP);
        assert!(feet(&game).y < 1.02, "{}", feet(&game));
    }
}

#[test]
fn a_ladder_that_stands_free_is_climbed_from_either_side_and_not_by_passing_it() {
    let level = level_of(&[], [ladder()]);
    for (start, towards) in [(0.0, 1.0), (4.0, -1.0)] {
        let mut game = begin(&level, [start, 0.0, 0.0]);
        hold_until(&mut game, stick(towards), |game| feet(game).y > 4.0);
        assert_near(feet(&game).x, 1.95 - 0.3 * towards, 0.02);
    }
    let mut game = begin(&level, [1.7, 0.0, -2.0]);
    hold_until(&mut game, CharacterInput { walk: Vec2::Y, ..stick(0.0) }, |game| feet(game).z > 2.0);
    assert_near(feet(&game).y, 0.0, 0.02);
}

#[test]
fn a_climb_is_as_fast_at_any_rate() {
    for rate in [30, 64, 240] {
        let mut lone = Lone::new(1.65, &[]);
        let surroundings = Surroundings { ladder: Some(LADDER), ..Surroundings::default() };
        for _ in 0..rate {
            lone.player.step(&lone.config, &stick(1.0), &surroundings, 1.0 / rate as f32, &lone.world);
        }
        assert_near(lone.feet().y, 2.5, 0.02);
    }
}

#[test]
fn a_launch_throws_a_climber_off_the_ladder() {
    let mut lone = Lone::new(1.65, &[]);
    lone.surroundings.ladder = Some(LADDER);
    lone.hold(stick(1.0), 1.0);
    lone.player.character.launch(Vec3::NEG_X * 8.0);
    lone.hold(stick(0.0), 0.25);
    assert_near(lone.feet().x, 1.65 - 2.0, 0.05);
}

#[test]
fn a_tap_of_jump_between_two_steps_is_one_jump() {
    for input in [stick(0.0), JUMP] {
        let mut lone = Lone::new(0.0, &[]);
        lone.player.press_jump();
        // A frame with no time in it must not use the press up.
        lone.player.step(&lone.config, &input, &lone.surroundings, 0.0, &lone.world);
        assert_eq!(lone.count_jumps(input, 3.0), 1);
    }
}

#[test]
fn a_release_and_a_press_between_two_steps_is_another_jump() {
    let mut lone = Lone::new(0.0, &[]);
    assert_eq!(lone.count_jumps(JUMP, 2.0), 1);
    lone.player.press_jump();
    assert_eq!(lone.count_jumps(JUMP, 2.0), 1);
}

#[test]
fn a_suspended_player_neither_moves_nor_keeps_a_press() {
    let mut lone = Lone::new(0.0, &[]);
    let before = lone.feet();
    lone.player.suspend();
    lone.player.press_jump();
    lone.surroundings.throw = Some(Vec3::Y * 10.0);
    lone.hold(stick(1.0), 0.5);
    assert_eq!(lone.feet(), before);
    lone.surroundings.throw = None;
    lone.player.resume();
    assert_eq!(lone.count_jumps(stick(0.0), 1.0), 0);
}

#[test]
fn jump_vaults_at_a_low_wall_and_jumps_in_the_open() {
    let fence = [block([1.0, 0.0, -3.0], [1.2, 1.0, 3.0])];
    let onward = CharacterInput { jump: true, ..stick(1.0) };
    let mut lone = Lone::new(0.4, &fence);
    lone.config.vault = Some(Style::default());
    let outcomes = lone.hold(onward, 3.0);
    assert!(matches!(outcomes[0].vault, Some(Ok(_))));
    assert_eq!(outcomes.iter().filter(|outcome| outcome.vault_finish.is_some()).count(), 1);
    assert!(outcomes.iter().all(|outcome| !outcome.jumped) && lone.feet().x > 1.5);

    lone.step(stick(1.0));
    let in_the_open = lone.step(onward);
    assert_eq!((in_the_open.vault, in_the_open.jumped), (Some(Err(Refusal::NoObstacle)), true));
}

#[test]
fn a_shove_shares_the_players_momentum() {
    let mut lone = Lone::new(0.0, &[block([5.0, 0.0, -1.0], [6.0, 2.0, 1.0])]);
    let shove = lone.hold(stick(1.0), 3.0).iter().find_map(|outcome| outcome.shove).unwrap();
    // 80 kg at 2.6 m/s and 20 kg at rest go on together at 2.08 m/s.
    assert!(shove.velocity_change(20.0).distance(Vec3::X * 2.08) < 0.01, "{shove:?}");
}

#[test]
fn a_player_is_drawn_between_their_steps_and_never_across_a_teleport() {
    let mut lone = Lone::new(0.0, &[]);
    lone.hold(stick(1.0), 2.0);
    for (share, steps_behind) in [(0.0, 1.0), (0.25, 0.75), (1.0, 0.0), (7.0, 0.0)] {
        let drawn = lone.player.drawn(&lone.config, share).feet;
        assert_near(lone.feet().x - drawn.x, 2.6 * STEP * steps_behind, 0.0001);
    }
    lone.surroundings.teleport = Some(Arrival { feet: Vec3::Z * 30.0, facing: 0.0 });
    lone.step(stick(0.0));
    assert_near(lone.player.drawn(&lone.config, 0.0).feet.z, 30.0, 0.001);
}

#[test]
fn surroundings_that_are_not_numbers_are_ignored() {
    let mut lone = Lone::new(1.65, &[]);
    lone.surroundings.ladder = Some(LADDER);
    lone.hold(stick(1.0), 1.0);
    lone.surroundings = Surroundings {
        water_depth: f32::NAN,
        ladder: Some(Ladder { foot: vec3(f32::NAN, 0.0, 0.0), ..LADDER }),
        throw: Some(Vec3::NAN),
        teleport: Some(Arrival { feet: Vec3::NAN, facing: f32::NAN }),
    };
    lone.config.vault = Some(Style::default());
    lone.hold(CharacterInput { walk: Vec2::NAN, face: Some(f32::NAN), ..JUMP }, 2.0);
    lone.player.request_vault(Vec3::NAN, Vec3::NAN);
    lone.step(stick(0.0));
    let drawn = lone.player.drawn(&lone.config, f32::NAN);
    assert!(drawn.feet.distance(Vec3::X * 1.65) < 0.05 && drawn.facing.is_finite(), "{drawn:?}");
}

#[test]
fn a_player_who_is_saved_at_any_step_plays_on_as_if_unbroken() {
    let mut level = tower();
    level.triangles.extend(Level::new(block([-1.2, 0.0, -3.0], [-1.0, 1.0, 3.0])).triangles);
    let logic = level.logic();
    let world = Collision::new(&level);
    let config = PlayerConfig { vault: Some(Style::default()), ..PlayerConfig::default() };
    let mut kinds_of_save = [false; 2];
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut state = logic.begin();
        let mut visitors = [Visitor::default()];
        let mut unbroken = Player::new(Vec3::ZERO, 0.0);
        let mut reloaded = unbroken;
        let mut input = stick(0.0);
        for _ in 0..600 {
            if random.u8(..40) == 0 {
                input = stick(if random.bool() { 1.0 } else { -1.0 });
            }
            if random.u8(..50) == 0 {
                unbroken.press_jump();
                reloaded.press_jump();
            }
            reloaded = serde_json::from_str(&serde_json::to_string(&reloaded).unwrap()).unwrap();
            kinds_of_save[0] |= reloaded.is_climbing();
            kinds_of_save[1] |= reloaded.vaulting().is_some();
            visitors[0].body = unbroken.body(&config);
            logic.step(&mut state, &mut visitors, STEP, &world, &mut Vec::new());
            for player in [&mut unbroken, &mut reloaded] {
                player.step(&config, &input, &visitors[0].surroundings, STEP, &world);
            }
            assert_eq!(reloaded, unbroken, "seed {seed}");
        }
    }
    assert_eq!(kinds_of_save, [true; 2], "some saves are made on the ladder, and some in a vault");
}
