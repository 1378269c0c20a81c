//! The character, among things that move.

use glam::{Quat, Vec3, vec3};
use setpiece::{
    character::{Character, CharacterInput, Outcome},
    world::{Placement, SurfaceId},
};
use setpiece_level::{Collision, Triangle};

use crate::{
    character::{TICK, going, standing, tick},
    scenes::{Faces, assert_near, block, on_the_ground},
};

struct Yard {
    world: Collision,
    mover: SurfaceId,
    placement: Placement,
    player: Character,
}

impl Yard {
    fn new(fixed: &[Faces], mover: Faces, feet: Vec3) -> Self {
        let mut world = on_the_ground(fixed);
        let mover = world.add(mover.into_iter().map(Triangle::new));
        Self { player: standing(feet, &world), world, mover, placement: Placement::default() }
    }

    fn step(&mut self, velocity: Vec3, input: CharacterInput) -> Outcome {
        self.placement.position += velocity * TICK;
        self.world.move_to(self.mover, self.placement, TICK);
        tick(&mut self.player, input, &self.world)
    }

    fn idle(&mut self, velocity: Vec3) -> Outcome {
        self.step(velocity, going(0.0, 0.0))
    }
}

/// Its top is at y = 1.
fn deck() -> Faces {
    block([-2.0, 0.8, -2.0], [2.0, 1.0, 2.0])
}

#[test]
fn idle_player_is_pushed_not_sunk() {
    // A crate, a beam at the head's height, and a crate at 12 m/s.
    for (bottom, top, speed) in [(0.0, 1.0, 1.0), (1.6, 2.0, 1.0), (0.0, 2.0, 12.0)] {
        let mut yard = Yard::new(&[], block([-3.0, bottom, -1.0], [-1.0, top, 1.0]), Vec3::ZERO);
        for _ in 0..192 {
            assert_eq!(yard.idle(Vec3::X * speed).crushed, None);
            assert_near(yard.player.feet().y, 0.0, 1e-3);
        }
        assert_near(yard.player.feet().x, 3.0 * speed - 1.0 + 0.29, 0.02);
    }
}

#[test]
fn player_rides_a_fast_lift() {
    let mut yard = Yard::new(&[], deck(), Vec3::Y);
    for speed in [30.0, 0.0, 60.0, -60.0, -30.0] {
        for _ in 0..32 {
            yard.idle(Vec3::Y * speed);
            assert!(yard.player.ground().is_some());
            assert!(yard.player.feet().distance(yard.placement.position + Vec3::Y) < 2e-3, "at {speed} m/s");
        }
    }
}

#[test]
fn a_jump_on_a_moving_platform_comes_down_where_it_began() {
    for velocity in [Vec3::X * 20.0, Vec3::Y * 8.0] {
        let mut yard = Yard::new(&[], deck(), Vec3::Y);
        let outcomes: Vec<_> = (0..96)
            .map(|step| yard.step(velocity, CharacterInput { jump: step == 9, ..going(0.0, 0.0) }))
            .collect();
        assert!(outcomes[9].jumped && outcomes[45..55].iter().any(|outcome| outcome.landed.is_some()));
        let slip = yard.player.feet() - yard.placement.position - Vec3::Y;
        assert!(slip.length() < 0.02, "{slip} at {velocity}");
    }
}

#[test]
fn a_turntable_carries_and_turns_the_player_with_no_creep() {
    let (mut yard, mut turned) = (Yard::new(&[], deck(), vec3(1.5, 1.0, 0.0)), 0.0);
    for step in 1..=640 {
        yard.placement.rotation = Quat::from_rotation_y(step as f32 * 2.0 * TICK);
        turned += yard.idle(Vec3::ZERO).turned;
    }
    assert!(yard.player.feet().distance(Quat::from_rotation_y(20.0) * vec3(1.5, 1.0, 0.0)) < 0.01);
    assert_near(turned, 20.0, 0.01);
    assert_near(yard.player.facing(), 20.0, 0.01);
}

#[test]
fn platform_never_carries_through_solids() {
    // The deck passes under a thin wall, which scrapes the player off.
    let mut yard = Yard::new(&[block([3.0, 1.05, -9.0], [3.05, 9.0, 9.0])], deck(), Vec3::Y);
    for _ in 0..128 {
        assert_eq!(yard.idle(Vec3::X * 25.0).crushed, None);
        assert!(yard.player.feet().x < 2.71);
    }
    assert_near(yard.player.feet().y, 0.0, 1e-3);

    // It rises to a ceiling, and a crate closes on a wall.
    let ceiling = Yard::new(&[block([-9.0, 4.0, -9.0], [9.0, 4.05, 9.0])], deck(), Vec3::Y);
    let wall = Yard::new(
        &[block([1.0, 0.0, -9.0], [1.05, 9.0, 9.0])],
        block([-3.0, 0.0, -5.0], [-1.0, 3.0, 5.0]),
        Vec3::ZERO,
    );
    for (mut yard, way, limit) in [(ceiling, Vec3::Y, 2.21), (wall, Vec3::X, 0.71)] {
        let step = |_| {
            let crushed = yard.idle(way).crushed;
            assert!(yard.player.feet().dot(way) < limit);
            crushed
        };
        let crushes: Vec<_> = (0..if way == Vec3::Y { 90 } else { 104 }).filter_map(step).collect();
        assert_eq!(crushes, [yard.mover]);
    }
}

#[test]
fn the_player_falls_when_the_floor_is_taken_away() {
    let mut yard = Yard::new(&[], deck(), Vec3::Y);
    yard.world.remove(yard.mover);
    let landing = (0..64).find_map(|_| yard.idle(Vec3::ZERO).landed).unwrap();
    assert_near(landing, 40_f32.sqrt(), 0.35);
}
