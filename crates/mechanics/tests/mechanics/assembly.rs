use glam::{Quat, Vec2, Vec3, vec2, vec3};
use setpiece::{
    assembly::*,
    world::{Placement, SurfaceId},
};

use crate::{
    walls::{Walls, block},
    workbench::{Bench, brick},
};

const STEP: f32 = 0.01;
const CUBE: Vec3 = Vec3::splat(0.08);

fn at(position: [f32; 3]) -> Placement {
    Placement { position: position.into(), rotation: Quat::IDENTITY }
}

/// A body 0.4 m wide and 0.5 m high, on a bench. Two like cubes belong on its -X and +X faces, and a slab on top.
struct Toy {
    config: AssemblyConfig,
    parts: Vec<Part>,
    puzzle: Assembly,
}

impl Toy {
    fn new() -> Self {
        let parts = vec![
            brick(at([-0.24, 0.1, 0.0]), CUBE),
            brick(at([0.24, 0.1, 0.0]), CUBE),
            brick(at([0.0, 0.5, 0.0]), vec3(0.2, 0.05, 0.1)),
        ];
        let puzzle = Assembly::new(&[at([0.7, 0.0, 0.0]), at([0.7, 0.0, 0.2]), at([0.7, 0.0, -0.3])]);
        Self { config: AssemblyConfig::default(), parts, puzzle }
    }

    fn step(&mut self, pick: Option<Pick>, is_down: bool, moved: Vec2) -> Vec<Event> {
        let turn = Quat::from_rotation_y(self.puzzle.angle());
        let body = block([-0.2, 0.0, -0.2], [0.2, 0.5, 0.2])
            .into_iter()
            .map(|face| face.map(|corner| turn * corner));
        let world = Walls(body.chain(block([-3.0, -1.0, -3.0], [3.0, 0.0, 3.0])).collect());
        let input = AssemblyInput {
            parts: &self.parts,
            surfaces: &[SurfaceId(0); 3],
            pick,
            is_down,
            moved,
            ..AssemblyInput::default()
        };
        self.puzzle.step(&self.config, &input, STEP, &world).to_vec()
    }

    fn click(&mut self, pick: Pick) -> Vec<Event> {
        [false, true, true, false]
            .into_iter()
            .flat_map(|is_down| self.step(Some(pick), is_down, vec2(0.004, 0.0)))
            .collect()
    }

    fn wait(&mut self, steps: u32) -> Vec<(u32, Event)> {
        (0..steps)
            .flat_map(|step| self.step(None, false, Vec2::ZERO).into_iter().map(move |event| (step, event)))
            .collect()
    }
}

#[test]
fn clicks_select_deselect_refuse_and_place_and_like_parts_fit_each_other() {
    let mut toy = Toy::new();
    assert_eq!(toy.click(Pick::Slot(0)), []);
    assert_eq!(
        [0; 3].map(|_| toy.click(Pick::Part(2))),
        [[Event::Selected(2)], [Event::Deselected(2)], [Event::Selected(2)]]
    );
    assert_eq!(toy.click(Pick::Slot(1)), [Event::Refused(2, 1)]);
    assert_eq!(toy.click(Pick::Part(0)), [Event::Deselected(2), Event::Selected(0)]);
    toy.click(Pick::Slot(1));
    // That slot faces the part, so nothing turns; and all is locked while it flies.
    assert!(toy.step(None, true, Vec2::X).is_empty() && toy.click(Pick::Part(2)).is_empty());
    let events = toy.wait(100);
    assert!(matches!(events[..], [(83..=84, Event::Sound(0)), (90..=91, Event::Placed(0, 1))]), "{events:?}");
    assert_eq!(
        (toy.puzzle.angle(), toy.puzzle.placement(&toy.config, &toy.parts, 0)),
        (0.0, at([0.24, 0.1, 0.0]))
    );
    assert_eq!(
        [toy.click(Pick::Part(0)), toy.click(Pick::Part(1)), toy.click(Pick::Slot(1))],
        [vec![], vec![Event::Selected(1)], vec![]]
    );
    toy.click(Pick::Slot(0));
    toy.wait(200);
    assert!((toy.puzzle.angle().abs() - (std::f32::consts::PI - 0.2_f32.atan2(0.7))).abs() < 1e-3);
    [Pick::Part(2), Pick::Slot(2)].into_iter().for_each(|pick| _ = toy.click(pick));
    assert_eq!(toy.wait(200).last().unwrap().1, Event::Finished);
}

#[test]
fn a_drag_turns_it_a_flick_spins_on_and_dies_away_and_neither_is_a_click() {
    for rests in [false, true] {
        let mut toy = Toy::new();
        [false, true].into_iter().for_each(|is_down| _ = toy.step(None, is_down, Vec2::ZERO));
        (0..2).for_each(|_| _ = toy.step(None, true, vec2(0.005, 0.0)));
        (0..30).for_each(|_| _ = toy.step(None, true, vec2(0.005, 0.0)));
        assert!((toy.puzzle.angle() - 30.0 * 0.005 * 6.0).abs() < 1e-4);
        (0..40 * u8::from(rests)).for_each(|_| _ = toy.step(None, true, Vec2::ZERO));
        assert_eq!(toy.step(Some(Pick::Part(0)), false, Vec2::ZERO), []);
        toy.wait(400);
        // 3 radians a second, against a friction of 2.5, carries it 1.2 more.
        assert!((toy.puzzle.angle() - if rests { 0.9 } else { 2.1 }).abs() < 0.01, "{}", toy.puzzle.angle());
    }
}

#[test]
fn flight_never_crosses_the_body() {
    for (turn_angle, degrees) in [1.1, std::f32::consts::PI]
        .into_iter()
        .flat_map(|most| (0..12_u8).map(move |i| (most, f32::from(i) * 30.0)))
    {
        let (mut toy, turn) = (Toy::new(), Quat::from_rotation_y(f32::to_radians(degrees)));
        (toy.config.turn_angle, toy.puzzle) =
            (turn_angle, Assembly::new(&[Placement { position: turn * Vec3::X * 0.5, rotation: turn }; 3]));
        [Pick::Part(0), Pick::Slot(0)].into_iter().for_each(|pick| _ = toy.click(pick));
        let mut last = toy.puzzle.placement(&toy.config, &toy.parts, 0).position;
        for _ in 0..170 {
            toy.wait(1);
            let place = toy.puzzle.placement(&toy.config, &toy.parts, 0);
            assert!(std::mem::replace(&mut last, place.position).distance(place.position) < 0.08);
            for corner in block([-0.04, 0.0, -0.04], [0.04, 0.08, 0.04]).concat() {
                let point =
                    Quat::from_rotation_y(-toy.puzzle.angle()) * (place.position + place.rotation * corner);
                let depth = (0.2 - point.x.abs()).min(0.2 - point.z.abs()).min(0.5 - point.y).max(-point.y);
                assert!(depth < 0.008, "from {degrees}°, a corner is {depth} m deep at {point}");
            }
        }
        assert_eq!(toy.puzzle.slot_of(0), Some(0));
    }
}

#[test]
fn parts_stay_inside_a_rotated_zone() {
    let (mut crowded, seeds) = (0, 300);
    for seed in 0..seeds {
        let bench = Bench::random(seed);
        let scatter = Scatter::new(&bench.parts, &bench.zones, seed);
        assert!(!scatter.crowded.is_empty() || bench.is_sound(&scatter), "seed {seed}");
        crowded += u64::from(!scatter.crowded.is_empty() && !bench.is_hopeless());
    }
    // Some benches cannot be laid at all: two parts may each fit one zone alone, and not together.
    assert!(crowded * 100 < seeds, "{crowded} need the last resort");
}

#[test]
fn places_and_yaws_are_random_a_long_part_lies_diagonally_and_one_too_long_is_named() {
    let zones = [Zone { placement: at([5.0, 0.0, 0.0]), half_size: Vec2::splat(0.5) }];
    let places = Vec::from_iter(
        (0..200).map(|seed| Scatter::new(&[brick(at([0.0; 3]), CUBE)], &zones, seed).places[0]),
    );
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        assert!(places.iter().filter(|own| (own.position - Vec3::X * 5.0).dot(way) > 0.2).count() > 30);
        assert!(places.iter().filter(|own| (own.rotation * Vec3::X).dot(way) > 0.7).count() > 30);
    }
    let scatter =
        Scatter::new(&[1.3, 1.45].map(|length| brick(at([0.0; 3]), vec3(length, 0.02, 0.05))), &zones, 1);
    assert!(scatter.crowded == [1] && scatter.places[1].position.distance(Vec3::X * 5.0) < 1e-4);
}

#[test]
fn a_part_lies_as_its_origin_says_or_else_on_its_steadiest_face() {
    let zones = [Zone { placement: Placement::default(), half_size: Vec2::ONE }];
    let slant = Quat::from_euler(glam::EulerRot::XYZ, 0.4, 1.0, 2.2);
    // A domino 0.02 by 0.2 by 0.1 m: standing on its origin, around it, and modelled at a slant.
    for (base, turn, height) in [(0.0, Quat::IDENTITY, 0.2), (-0.1, Quat::IDENTITY, 0.02), (0.0, slant, 0.02)]
    {
        let faces = Vec::from_iter(
            block([-0.01, base, -0.05], [0.01, base + 0.2, 0.05])
                .into_iter()
                .map(|face| face.map(|corner| turn * corner)),
        );
        let place = Scatter::new(&[Part::new(Placement::default(), &faces, 0)], &zones, 0).places[0];
        let heights =
            || faces.concat().into_iter().map(|corner| (place.position + place.rotation * corner).y);
        assert!(
            heights().fold(9.0, f32::min).abs() < 1e-4
                && (heights().fold(0.0, f32::max) - height).abs() < 1e-3,
            "{base} {turn}"
        );
    }
}

#[test]
fn nodes_are_found_in_a_copy_despite_repeated_names_and_a_wrapper() {
    let wanted = [
        vec![("wheel", 0), ("back", 1), ("cart", 0)],
        vec![("wheel", 1), ("front", 0), ("cart", 0)],
        vec![("bell", 2), ("cart", 0)],
    ];
    let copy = |index, axle| vec![("wheel", index), axle, ("wrapper", 0), ("cart", 3), ("scene", 0)];
    let copy = [
        copy(0, ("front", 0)),
        copy(1, ("front", 0)),
        copy(1, ("back", 1)),
        copy(0, ("back", 1)),
        vec![("wheel", 0), ("spares", 1)],
    ];
    assert_eq!(match_nodes(&wanted, &copy), [Some(3), Some(1), None]);
}
