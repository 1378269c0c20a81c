use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use setpiece::{
    gaze::{Event, Gaze, GazeConfig, Target, View},
    interaction::*,
    world::{Capsule, Placement, SurfaceId},
};

use crate::walls::{Walls, block};

/// At 90° and square, a place on the screen is x or y over the depth.
const VIEW: View = View { eye: Vec3::ZERO, rotation: Quat::IDENTITY, fov: FRAC_PI_2, aspect: 1.0 };

fn ball(id: u64, centre: [f32; 3], radius: f32) -> Target {
    Target::ball(SurfaceId(id), centre.into(), radius)
}

#[test]
fn a_target_is_seen_in_front_inside_the_bounds_and_if_any_of_it_shows() {
    let sees = |centre, bounds, walls| VIEW.sees(&ball(1, centre, 0.5), bounds, &Walls(walls));
    let (middle, right) = ([Vec2::splat(-0.2), Vec2::splat(0.2)], [vec2(0.5, -1.0), Vec2::ONE]);
    assert!(sees([0.0, 0.0, -5.0], middle, vec![]) && !sees([0.0, 0.0, 5.0], middle, vec![]));
    // The bounds end 1 m to the side there.
    assert!(sees([1.35, 0.0, -5.0], middle, vec![]) && !sees([1.6, 0.0, -5.0], middle, vec![]));
    assert!(sees([3.0, 0.0, -5.0], right, vec![]) && !sees([0.0, 0.0, -5.0], right, vec![]));
    let wall = |edge| block([-9.0, -9.0, -4.1], [edge, 9.0, -4.0]);
    assert!(sees([0.0, 0.0, -5.0], middle, wall(0.25)) && !sees([0.0, 0.0, -5.0], middle, wall(0.45)));
    let poster =
        Target::new(SurfaceId(1), Affine3A::from_translation(vec3(0.0, 0.0, -4.0)), vec3(1.0, 1.0, 0.0));
    assert!(VIEW.sees(&poster, middle, &Walls(wall(9.0))));
}

#[test]
fn a_dwell_takes_half_a_second_at_any_frame_rate_and_completes_once() {
    for rate in [10_u16, 60, 240] {
        let (mut gaze, target) = (Gaze::default(), ball(1, [0.0, 0.0, -5.0], 0.2));
        let mut events = Vec::new();
        for frame in 0..rate {
            events.extend(
                gaze.step(
                    &GazeConfig::default(),
                    &VIEW,
                    Some(&target),
                    f32::from(rate).recip(),
                    &Walls::default(),
                )
                .map(|event| (frame, event)),
            );
            assert!((gaze.progress() - (f32::from(frame) / f32::from(rate) * 2.0).min(1.0)).abs() < 1e-3);
        }
        assert_eq!(events, [(0, Event::Began), (rate / 2, Event::Dwelt)]);
    }
}

#[test]
fn dwell_stops_when_gaze_leaves() {
    let (target, away) = (ball(1, [0.0, 0.0, -5.0], 0.2), VIEW.looking(Vec3::ZERO, Vec3::X));
    for lapse in [(away, Some(&target)), (VIEW, None)] {
        let (mut gaze, looks) = (Gaze::default(), [(VIEW, Some(&target)); 5]);
        let steps = looks.into_iter().chain([lapse]).chain(looks);
        let events = Vec::from_iter(steps.filter_map(|(view, target)| {
            gaze.step(&GazeConfig::default(), &view, target, 0.1, &Walls::default())
        }));
        assert_eq!(events, [Event::Began, Event::Ended, Event::Began]);
    }
}

fn focus_on(focus: &mut Focus, at: [f32; 3], walls: &Walls) -> Option<u64> {
    focus
        .step(&FocusConfig::default(), &VIEW.looking(Vec3::ZERO, at.into()), Vec3::ZERO, 0.05, walls)
        .map(|id| id.0)
}

#[test]
fn the_focus_is_on_the_best_that_is_near_looked_at_and_in_sight_and_does_not_flicker() {
    let (mut focus, open) = (Focus::default(), Walls::default());
    [ball(1, [-0.2, 0.0, -1.5], 0.1), ball(2, [0.2, 0.0, -1.5], 0.1), ball(3, [0.0, 0.0, 2.5], 0.1)]
        .into_iter()
        .for_each(|target| focus.insert(target, 2.0));
    assert_eq!(
        [[-0.2, 0.0, -1.5], [0.2, 0.0, -1.5], [1.0, 0.0, -1.0], [0.0, 0.0, 1.0]]
            .map(|at| focus_on(&mut focus, at, &open)),
        [Some(1), Some(2), None, None]
    );
    let trembling = Vec::from_iter(
        (0..40).map(|i| focus_on(&mut focus, [if i % 2 == 0 { -0.015 } else { 0.015 }, 0.0, -1.5], &open)),
    );
    assert_eq!(trembling, [Some(1); 40]);
    let screen = Walls(block([-1.0, -1.0, -1.1], [0.0, 1.0, -1.0]));
    assert_eq!(
        [0; 3].map(|_| focus_on(&mut focus, [-0.05, 0.0, -1.5], &screen)),
        [Some(1), Some(1), Some(2)]
    );
    focus.insert(ball(3, [0.0, 0.0, 1.9], 0.1), 2.0);
    focus.insert(ball(4, [80.0, 0.0, 0.0], 1.0), 100.0);
    assert_eq!(
        [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|at| focus_on(&mut focus, at, &open)),
        [Some(3), Some(4)]
    );
    focus.remove(SurfaceId(4));
    assert_eq!(focus_on(&mut focus, [1.0, 0.0, 0.0], &open), None);
}

#[test]
fn outlines_fade_one_thing_is_selected_and_an_owner_takes_back_only_its_own() {
    let ([a, b, cup, jug], mut outlines) = ([1, 2, 3, 4].map(SurfaceId), Outlines::default());
    let step = |outlines: &mut Outlines| {
        Vec::from_iter(outlines.step(0.5).iter().map(|own| (own.thing, own.strength)))
    };
    outlines.hover(a, Some(cup));
    outlines.hover(b, Some(cup));
    assert_eq!(step(&mut outlines), [(cup, 0.5)]);
    outlines.hover(b, None);
    assert_eq!(step(&mut outlines), [(cup, 1.0)]);
    outlines.select(a, Some(cup));
    outlines.select(b, Some(jug));
    outlines.select(a, None);
    outlines.retain(|id| id != a);
    assert_eq!(outlines.selected(), Some(jug));
    assert_eq!(
        [0; 3].map(|_| step(&mut outlines)),
        [vec![(cup, 0.5), (jug, 0.5)], vec![(cup, 0.0), (jug, 1.0)], vec![(jug, 1.0)]]
    );
}

#[test]
fn a_trigger_is_not_missed_at_speed_nor_set_off_by_a_near_miss_a_teleport_or_trembling() {
    let doorway = Affine3A::from_rotation_translation(Quat::from_rotation_y(FRAC_PI_2), Vec3::Y);
    let walk = |way: &[[f32; 2]]| {
        let mut trigger = Trigger::default();
        let crossings = way.iter().map(|[x, z]| {
            trigger.step(doorway, vec3(0.5, 1.0, 0.01), Capsule::upright(vec3(*x, 0.0, *z), 0.3, 1.8))
        });
        crossings.fold([0, 0], |[ins, outs], own| [ins + u8::from(own.entered), outs + u8::from(own.left)])
    };
    assert_eq!(walk(&[[-9.0, 0.0], [9.0, 0.7], [-9.0, 0.0]]), [2, 2]);
    assert_eq!(walk(&[[-9.0, 0.85], [9.0, 0.85]]), [0, 0]);
    assert_eq!(walk(&[[-20.0, 0.0], [20.0, 0.0], [f32::NAN, 0.0]]), [0, 0]);
    assert_eq!(walk(&[[0.32, 0.0], [0.3, 0.0], [0.32, 0.0], [0.3, 0.0]]), [1, 0]);
}

#[test]
fn a_thing_that_is_held_up_looks_the_same_size_by_a_wall_and_never_enters_it() {
    let home = Placement { position: vec3(1.0, -0.5, 0.0), rotation: Quat::from_rotation_y(1.0) };
    let [open, cramped] = [9.0, 0.3].map(|gap| {
        let (mut inspection, wall) =
            (Inspection::default(), Walls(block([-5.0, -5.0, -gap - 1.0], [5.0, 5.0, -gap])));
        let mut input = InspectionInput {
            id: SurfaceId(1),
            home,
            radius: 0.4,
            view: VIEW,
            turn: Vec2::ZERO,
            puts_back: false,
        };
        let mut step =
            |input: &InspectionInput| inspection.step(&InspectConfig::default(), input, 0.05, &wall);
        assert!(step(&input).unwrap().placement.position.distance(home.position) < 0.06);
        input.turn.x = FRAC_PI_2;
        step(&input);
        input.turn.x = 0.0;
        let held = (0..20).filter_map(|_| step(&input)).last().unwrap();
        assert!((held.placement.rotation * Vec3::Z).distance(Vec3::X) < 1e-3);
        assert!(-held.placement.position.z + 0.4 * held.scale <= gap + 1e-4);
        input.puts_back = true;
        let way_back = Vec::from_iter((0..20).map_while(|_| step(&input)));
        assert!(
            way_back.len() < 10 && way_back.last().unwrap().placement.position.distance(home.position) < 0.06
        );
        (held.scale, held.scale / held.placement.position.length())
    });
    assert!(open.0 == 1.0 && cramped.0 < 0.3 && (open.1 - cramped.1).abs() < 1e-3);
}
