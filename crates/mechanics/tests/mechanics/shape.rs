//! One wrapper, as an engine would write it, serves mechanics that have nothing else in common.

use glam::{Vec2, Vec3};
use setpiece::{
    character::CharacterInput,
    dialogue::Page,
    mechanic::{Config, Mechanic, PlayerStep},
    player::Player,
    rewind::Clock,
};

use crate::walls::{Walls, block};

/// Runs a mechanic for two seconds with its default config, and saves and loads it at each step.
fn run<M: Mechanic>(mut state: M, input: &M::Input<'_>) -> M {
    let config = M::Config::default();
    config.check().unwrap();
    let floor = Walls(block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]));
    for _ in 0..128 {
        state.step(&config, input, 1.0 / 64.0, &floor);
        state = serde_json::from_value(serde_json::to_value(&state).unwrap()).unwrap();
    }
    state
}

#[test]
fn a_player_a_page_and_a_clock_are_stepped_and_saved_alike() {
    let walking =
        PlayerStep { input: CharacterInput { walk: Vec2::X, ..Default::default() }, ..Default::default() };
    // At 2.6 m/s, less the fourteenth of a second in which it gathers speed.
    let walked = run(Player::new(Vec3::ZERO, 0.0), &walking).character.feet().x;
    assert!((walked - 2.6 * (2.0 - 1.0 / 14.0)).abs() < 0.05, "{walked}");
    assert_eq!(run(Page::new("Hello".into(), 0), &()).parts().0, "Hello");
    assert_eq!(run(Clock::default(), &None).now(), 2.0);
}
