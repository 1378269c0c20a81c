//! The character on shapes that have caught other controllers out, at every gait and step rate.

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use setpiece::{
    character::{Character, CharacterConfig, CharacterInput, Outcome},
    world::{Capsule, Purpose, World},
};
use setpiece_level::Collision;

use crate::{
    character::standing,
    scenes::{Faces, bank, block, on_the_ground, placed},
};

pub const RATES: [u16; 4] = [30, 64, 120, 240];
/// Metres to each side that a profile is drawn out to.
const HALF_WIDTH: f32 = 60.0;

/// A creep, a crouch, a walk and a run, each at some degrees from +X and with its speed.
fn gaits(degrees: f32) -> [(CharacterInput, f32); 4] {
    let walk = CharacterInput { walk: Vec2::from_angle(degrees.to_radians()), ..CharacterInput::default() };
    [
        (CharacterInput { walk: walk.walk * 0.2, ..walk }, 0.52),
        (CharacterInput { crouch: true, ..walk }, 1.4),
        (walk, 2.6),
        (CharacterInput { run: true, ..walk }, 5.5),
    ]
}

/// The surface through some points of X and Y, drawn out along Z.
fn profile(points: &[Vec2]) -> Faces {
    let mut faces = Faces::new();
    for pair in points.windows(2) {
        let [near_from, near_to] = [pair[0], pair[1]].map(|point| point.extend(HALF_WIDTH));
        let [far_from, far_to] = [pair[0], pair[1]].map(|point| point.extend(-HALF_WIDTH));
        faces.extend([[near_from, near_to, far_to], [near_from, far_to, far_from]]);
    }
    faces
}

/// A kerb at x = 1, whose front rises at some degrees.
fn sloped_kerb(height: f32, degrees: f32) -> Faces {
    profile(&[vec2(1.0, 0.0), vec2(1.0 + height / degrees.to_radians().tan(), height), vec2(50.0, height)])
}

fn rounded_kerb(height: f32, radius: f32) -> Faces {
    let mut points = vec![vec2(1.0, 0.0)];
    for facet in 0..=8_u8 {
        let (sin, cos) = (f32::from(facet) * 90.0 / 8.0).to_radians().sin_cos();
        points.push(vec2(1.0 + radius - radius * cos, height - radius + radius * sin));
    }
    points.push(vec2(50.0, height));
    profile(&points)
}

/// Blocks that are piled from x = 1 to some height, each set back from the one under it.
fn courses(rise: f32, setback: f32, height: f32) -> Faces {
    let mut faces = Faces::new();
    for course in 0..(height / rise).round() as u16 {
        let course = f32::from(course);
        faces.extend(block(
            [1.0 + course * setback, course * rise, -HALF_WIDTH],
            [50.0, (course + 1.0) * rise, HALF_WIDTH],
        ));
    }
    faces
}

struct Runner<'a> {
    character: Character,
    world: &'a Collision,
    rate: u16,
}

impl<'a> Runner<'a> {
    fn new(feet: Vec3, world: &'a Collision, rate: u16) -> Self {
        Self { character: standing(feet, world), world, rate }
    }

    fn step(&mut self, input: CharacterInput) -> Outcome {
        self.character.step(&CharacterConfig::default(), &input, 1.0 / f32::from(self.rate), self.world)
    }

    fn feet(&self) -> Vec3 {
        self.character.feet()
    }

    /// Whether it gets past some X within some seconds.
    fn passes(&mut self, x: f32, input: CharacterInput, seconds: f32) -> bool {
        for _ in 0..(seconds * f32::from(self.rate)) as u32 {
            self.step(input);
            if self.feet().x > x {
                return true;
            }
        }
        false
    }

    /// The greatest height of its feet in some seconds. If the input has jump, that is tapped.
    fn highest(&mut self, input: CharacterInput, seconds: f32) -> f32 {
        let mut highest = self.feet().y;
        for step in 0..(seconds * f32::from(self.rate)) as u32 {
            self.step(CharacterInput { jump: input.jump && step % 2 == 0, ..input });
            highest = highest.max(self.feet().y);
        }
        highest
    }
}

#[track_caller]
pub fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(25)].join("\n"));
}

#[test]
fn sloped_and_rounded_kerbs_are_climbed() {
    let mut faults = Vec::new();
    for height in [0.15, 0.3, 0.44, 0.5] {
        let sloped =
            [48.0, 60.0, 75.0, 86.0].map(|degrees| (format!("{degrees}°"), sloped_kerb(height, degrees)));
        let rounded =
            [0.02, 0.08, 0.14].map(|radius| (format!("a nose of {radius}"), rounded_kerb(height, radius)));
        for (front, faces) in sloped.into_iter().chain(rounded) {
            // A wide nose is level enough to stand on from some way under its top, so it is a step and then a slope.
            if height > 0.45 && front == "a nose of 0.14" {
                continue;
            }
            let world = on_the_ground(&[faces]);
            for rate in RATES {
                for degrees in [0.0, 35.0, 70.0] {
                    for (input, speed) in gaits(degrees) {
                        // It has as long as 2 m take on the level, with a tenth to spare, and the time to get going.
                        let seconds = 1.1 * 2.0 / (speed * f32::cos(degrees.to_radians())) + 0.15;
                        let mut runner = Runner::new(Vec3::ZERO, &world, rate);
                        let is_on_top =
                            runner.passes(2.0, input, seconds) && (runner.feet().y - height).abs() < 0.005;
                        let is_right = if height < 0.45 { is_on_top } else { runner.feet().y < 0.02 };
                        if !is_right {
                            let feet = runner.feet();
                            faults.push(format!(
                                "{height} m, {front}, {rate} Hz, {speed} m/s at {degrees}°: {feet}"
                            ));
                        }
                    }
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn stepped_wall_is_not_stairs() {
    let mut faults = Vec::new();
    for rise in [0.15, 0.2, 0.3, 0.4] {
        for setback in [0.01, 0.02, 0.035, 0.05, 0.07] {
            let world = on_the_ground(&[courses(rise, setback, 6.0)]);
            for rate in RATES {
                for (input, speed) in [gaits(0.0), gaits(50.0)].concat() {
                    for (jump, limit) in [(false, 0.02), (true, 1.05)] {
                        let mut runner = Runner::new(Vec3::X * 0.5, &world, rate);
                        let highest = runner.highest(CharacterInput { jump, ..input }, 1.5);
                        if highest > limit {
                            faults.push(format!(
                                "{rise} by {setback}, {rate} Hz, {speed} m/s, {jump}: {highest} m"
                            ));
                        }
                    }
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn steep_stairs_a_moulded_kerb_and_a_low_bar_are_still_steps() {
    let bar = block([1.0, 0.25, -9.0], [1.03, 0.3, 9.0]);
    let shapes = [
        ("stairs of 0.2 by 0.13", courses(0.2, 0.13, 2.0), 2.0),
        ("stairs of 0.4 by 0.2", courses(0.4, 0.2, 2.0), 2.0),
        ("stairs of 0.05 by 0.06", courses(0.05, 0.06, 1.0), 1.0),
        ("a kerb of two courses", courses(0.2, 0.03, 0.4), 0.4),
        ("a bar", bar, 0.0),
    ];
    let mut faults = Vec::new();
    for (name, faces, top) in shapes {
        let world = on_the_ground(&[faces]);
        for rate in RATES {
            for (input, speed) in gaits(0.0) {
                let mut runner = Runner::new(Vec3::ZERO, &world, rate);
                if !runner.passes(3.0, input, 1.2 * 3.0 / speed + 0.15)
                    || (runner.feet().y - top).abs() > 0.005
                {
                    faults.push(format!("{name}, {rate} Hz, {speed} m/s: {}", runner.feet()));
                }
            }
        }
    }
    assert_no_faults(&faults);
}

/// Two banks whose feet meet at x = 2, at an angle that opens towards -X.
fn crease(bank_degrees: f32, opening_degrees: f32) -> Faces {
    let face = profile(&[Vec2::ZERO, Vec2::from_angle(bank_degrees.to_radians()) * 40.0]);
    let mut faces = Faces::new();
    for side in [-1.0, 1.0] {
        let turn = Affine3A::from_rotation_y(side * (90.0 - opening_degrees / 2.0).to_radians());
        faces.extend(placed(&face, Affine3A::from_translation(Vec3::X * 2.0) * turn));
    }
    faces
}

#[test]
fn steep_crease_cannot_be_climbed() {
    let mut faults = Vec::new();
    for bank_degrees in [55.0_f32, 65.0, 78.0, 85.0] {
        for opening in [20.0_f32, 30.0, 60.0, 90.0, 140.0] {
            // A crease that rises by less than 45° is a gully, which may be climbed.
            if bank_degrees.to_radians().tan() * (opening / 2.0).to_radians().sin() < 1.0 {
                continue;
            }
            let world = on_the_ground(&[crease(bank_degrees, opening)]);
            for rate in RATES {
                for (input, speed) in [gaits(0.0), gaits(8.0)].concat() {
                    let mut runner = Runner::new(Vec3::NEG_X, &world, rate);
                    runner.passes(2.0, input, 1.0);
                    let highest = runner.highest(CharacterInput { jump: true, ..input }, 4.0);
                    if highest > 1.05 {
                        faults.push(format!(
                            "{bank_degrees}° at {opening}°, {rate} Hz, {speed} m/s: {highest} m"
                        ));
                    }
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn a_character_who_is_wedged_in_a_level_ditch_can_jump_out() {
    let world = on_the_ground(&[profile(&[vec2(-0.5, 2.0), vec2(0.0, 1.0), vec2(0.5, 2.0)])]);
    for rate in RATES {
        let mut runner = Runner { character: Character::new(vec3(0.1, 2.5, 0.0), 0.0), world: &world, rate };
        runner.highest(CharacterInput::default(), 1.5);
        let rest = runner.feet().y;
        let highest = runner.highest(CharacterInput { jump: true, ..CharacterInput::default() }, 0.5);
        assert!((highest - rest - 1.0).abs() < 0.05, "{rate} Hz: from {rest} to {highest}");
    }
}

#[test]
fn jump_uphill_still_rises() {
    let ramps = [20.0, 35.0, 44.0].map(|degrees| (format!("a ramp of {degrees}°"), bank(1.0, degrees, 30.0)));
    let stairs = [(0.19, 0.28), (0.2, 0.2), (0.25, 0.2), (0.35, 0.35)]
        .map(|(rise, run)| (format!("stairs of {rise} by {run}"), courses(rise, run, 14.0)));
    let mut faults = Vec::new();
    for (name, faces) in ramps.into_iter().chain(stairs) {
        let world = on_the_ground(&[faces]);
        for rate in RATES {
            for &(input, speed) in &gaits(0.0)[2..] {
                for take_off in [3.0, 3.05, 3.1, 3.15, 3.2] {
                    let mut runner = Runner::new(Vec3::ZERO, &world, rate);
                    runner.passes(take_off, input, 3.0);
                    let mut clearance = 0.0_f32;
                    let mut slowest = speed;
                    for _ in 0..rate {
                        runner.step(CharacterInput { jump: true, ..input });
                        let foot = Capsule::upright(runner.feet() + Vec3::Y * 0.02, 0.28, 0.0);
                        let ground = world.cast(foot, Vec3::NEG_Y, 9.0, Purpose::Moving.into()).unwrap();
                        clearance = clearance.max(ground.distance);
                        slowest = slowest.min(runner.character.velocity().x);
                    }
                    if !(0.35..1.3).contains(&clearance) || slowest < 0.95 * speed {
                        faults.push(format!(
                            "{name}, {rate} Hz, {speed} m/s at {take_off}: {clearance} m, {slowest} m/s"
                        ));
                    }
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn a_jump_near_the_top_of_a_ramp_is_no_higher_than_one_from_the_top() {
    let world = on_the_ground(&[profile(&[vec2(1.0, 0.0), vec2(4.1, 3.0), vec2(50.0, 3.0)])]);
    let (run, _) = gaits(0.0)[3];
    for rate in RATES {
        for take_off in [1.0, 2.0, 2.5, 3.0, 3.5, 3.9, 4.1] {
            let mut runner = Runner::new(Vec3::ZERO, &world, rate);
            runner.passes(take_off, run, 3.0);
            runner.step(CharacterInput { jump: true, ..run });
            let highest = runner.highest(run, 1.5);
            assert!(highest < 4.02, "{rate} Hz from {take_off}: {highest} m");
        }
    }
}

#[test]
fn slow_stride_climbs_a_step() {
    let mut faults = Vec::new();
    for height in [0.1, 0.25, 0.3, 0.4, 0.44] {
        let world = on_the_ground(&[block([1.0, 0.0, -50.0], [50.0, height, 50.0])]);
        for rate in RATES {
            for stick in [0.03, 0.1, 0.3] {
                for degrees in [0.0_f32, 45.0, 75.0] {
                    // It begins at rest, and against the step where the step is high enough to touch.
                    let mut runner = Runner::new(Vec3::X * 0.7, &world, rate);
                    let walk = Vec2::from_angle(degrees.to_radians()) * stick;
                    let seconds = 1.1 * 0.35 / (2.6 * walk.x) + 0.15;
                    let passes =
                        runner.passes(1.05, CharacterInput { walk, ..CharacterInput::default() }, seconds);
                    if !passes || (runner.feet().y - height).abs() > 0.005 {
                        faults
                            .push(format!("{height} m, {rate} Hz, {stick} at {degrees}°: {}", runner.feet()));
                    }
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn a_jump_does_not_add_to_a_swimmers_heave() {
    // The water is 1 m deep, and a heave goes half a body, a step and seven tenths of a jump: 2.05 m.
    let world = on_the_ground(&[block([1.0, 0.0, -5.0], [2.0, 9.0, 5.0])]);
    let (walk, _) = gaits(0.0)[2];
    for rate in RATES {
        let mut runner = Runner::new(Vec3::X * 0.7, &world, rate);
        for step in 0..2 * rate {
            runner.step(CharacterInput { jump: step > rate / 2, water_depth: 1.0 - runner.feet().y, ..walk });
            assert!(runner.feet().y < 2.4, "{rate} Hz: {}", runner.feet());
        }
    }
}
