//! Every mechanic's step allocates nothing once it is warm, and gets over any time step and any input.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{Quat, Vec3, Vec3Swizzles, vec3};
use setpiece::{
    assembly::{Assembly, AssemblyInput, Pick},
    automap::{self, Fog, ViewInput},
    character::{Camera, CameraConfig, Character, CharacterInput, Look},
    crawler::{Crawler, CrawlerConfig, CrawlerInput, Crumbs, Prey},
    dialogue::Page,
    gaze::{Gaze, Target, View},
    hand::{Hand, HandBody, HandInput},
    interaction::{Focus, Inspection, InspectionInput},
    parts::{Countdown, Plate},
    rewind::{Clock, History, Moment, RewindConfig},
    scaling::{SizeConfig, Spell, SpellInput},
    seek::Seek,
    sketch::Sketch,
    sound::{SoundConfig, Source, SourceInput},
    tracking::{Carry, TrackedInput},
    transition::Transition,
    vault::{Approach, Style, Vaulting},
    world::{Capsule, Placement, SurfaceId},
};

use crate::{
    floors::field,
    walls::{Walls, block},
    workbench::brick,
};

const TICK: f32 = 1.0 / 60.0;

/// Takes seconds, and a point that wanders within 2 m of the origin. Gives some of its state.
type Step<'a> = Box<dyn FnMut(f32, Vec3) -> Vec3 + 'a>;

fn at(position: Vec3) -> Placement {
    Placement { position, rotation: Quat::from_rotation_z(position.x) }
}

fn looking(at: Vec3) -> View {
    View { eye: at.with_y(1.6), rotation: Quat::from_rotation_y(at.x), ..View::default() }
}

fn movers(world: &Walls) -> Vec<(&'static str, Step<'_>)> {
    let (mut hero, mut camera, config) =
        (Character::new(Vec3::ZERO, 0.0), Camera::default(), CrawlerConfig::default());
    let (crumbs, mut crawler) =
        (Crumbs::lay(&Default::default(), &config, Vec3::Y, world), Crawler::new(Vec3::Y * 0.6, 1));
    let (style, mut vault, mut hand) = (Style::default(), None::<Vaulting>, Hand::default());
    let character = move |seconds, point: Vec3| {
        hero.step(
            &Default::default(),
            &CharacterInput { walk: point.xz(), jump: point.x > 1.9, ..Default::default() },
            seconds,
            world,
        );
        hero.feet()
    };
    let camera = move |seconds, point: Vec3| {
        camera.step(&CameraConfig::THIRD_PERSON, point, Look { yaw: point.x, pitch: 0.0 }, seconds, world)
    };
    let crawler = move |seconds, point: Vec3| {
        let prey = [Prey { shape: Capsule::upright(point, 0.3, 1.8), id: SurfaceId(1) }];
        crawler.step(
            &config,
            &CrawlerInput { crumbs: &crumbs, prey: &prey },
            seconds,
            world,
            &mut Sketch::default(),
        );
        crawler.position() + crawler.rotation().xyz()
    };
    let vault = move |seconds, point: Vec3| {
        let approach = Approach {
            feet: vec3(2.4, 0.0, point.z * 0.1),
            facing: 0.0,
            direction: Vec3::X,
            velocity: Vec3::X * point.y,
        };
        let is_over = vault.as_mut().is_none_or(|own| own.step(&style, seconds, world).is_some());
        if is_over {
            vault = Vaulting::begin(&style, &approach, world, &mut Sketch::default()).ok();
        }
        vault.as_ref().map_or(Vec3::ZERO, |own| own.body(&style).ends[0])
    };
    let hand = move |seconds, point: Vec3| {
        let input = HandInput { target: at(point), is_limp: false, owner: None, owner_velocity: Vec3::ZERO };
        let (velocity, spin, gravity) = (Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Y);
        let body = HandBody {
            palm: at(Vec3::Y),
            velocity,
            spin,
            mass: 1.4,
            inertia: 0.01,
            gravity,
            is_holding: true,
        };
        let drive = hand.step(&Default::default(), &input, &body, seconds, world);
        drive.push + drive.twist
    };
    vec![
        ("character", Box::new(character)),
        ("camera", Box::new(camera)),
        ("crawler", Box::new(crawler)),
        ("vault", Box::new(vault)),
        ("hand", Box::new(hand)),
    ]
}

fn senses(world: &Walls) -> Vec<(&'static str, Step<'_>)> {
    let (mut fog, mut map) = (Fog::new(&field(400.0), Default::default()).unwrap(), automap::View::default());
    let (target, mut gaze, mut focus) =
        (Target::ball(SurfaceId(1), vec3(0.0, 1.6, -2.0), 0.3), Gaze::default(), Focus::default());
    let (mut inspection, mut source, mut page) =
        (Inspection::default(), Source::new(1), Page::new("A word, or two. ".repeat(400), 0));
    focus.insert(target, 3.0);
    let fog = move |seconds, point: Vec3| {
        fog.step(point, seconds);
        fog.take_changes(|_, _| {});
        Vec3::ZERO
    };
    let map = move |seconds, point: Vec3| {
        let input = ViewInput {
            tumble: point.xz() * 0.01,
            pan: point.xz() * 0.01,
            zoom: point.x * 0.01,
            rise: point.z * 0.01,
            ..Default::default()
        };
        map.step(
            &Default::default(),
            &input,
            Placement { position: point, rotation: Quat::IDENTITY },
            seconds,
        )
        .position
    };
    let gaze = move |seconds, point| {
        gaze.step(&Default::default(), &looking(point), Some(&target), seconds, world);
        focus.step(&Default::default(), &looking(point), point, seconds, world);
        Vec3::splat(gaze.progress())
    };
    let inspection = move |seconds, point: Vec3| {
        let input = InspectionInput {
            id: SurfaceId(1),
            home: at(Vec3::Y),
            radius: 0.1,
            view: looking(point),
            turn: point.xz() * 0.01,
            puts_back: false,
        };
        inspection
            .step(&Default::default(), &input, seconds, world)
            .map_or(Vec3::NAN, |held| held.placement.position + held.placement.rotation.xyz())
    };
    let sound = move |seconds, position| {
        let input = SourceInput { id: SurfaceId(1), position, listener: at(Vec3::Y), lengths: &[1.0, 0.5] };
        source.step(&SoundConfig { loops: true, ..Default::default() }, &input, seconds, world);
        source.order().map_or(Vec3::NAN, |order| order.direction * order.gain * order.pitch)
    };
    let page = move |seconds, _| {
        let typed = page.parts().0.len();
        page.step(&Default::default(), seconds);
        Vec3::splat((page.parts().0.len() - typed) as f32)
    };
    vec![
        ("fog", Box::new(fog)),
        ("map", Box::new(map)),
        ("gaze", Box::new(gaze)),
        ("inspection", Box::new(inspection)),
        ("sound", Box::new(sound)),
        ("dialogue", Box::new(page)),
    ]
}

fn puzzles(world: &Walls) -> Vec<(&'static str, Step<'_>)> {
    let (mut seek, parts) = (Seek::new(1), [brick(at(Vec3::Y), Vec3::splat(0.1))]);
    let (mut toy, mut spell, mut size) = (Assembly::new(&[at(Vec3::X)]), Spell::default(), 1.0);
    let (mut carry, mut plate, mut countdown) =
        (Carry::new(at(Vec3::Y), at(Vec3::Y)), Plate::default(), Countdown { gone: 0.0, is_running: true });
    let (mut clock, mut history, mut transition) =
        (Clock::default(), History::default(), Transition::Leaving(0.0));
    seek.begin(&Default::default());
    let seek = move |seconds, point: Vec3| {
        (point.x > 1.99).then(|| seek.search(&Default::default(), 0));
        seek.step(&Default::default(), &[Vec3::X * 5.0, Vec3::Z * 5.0], 2, point, seconds);
        Vec3::splat(seek.opening(0))
    };
    let toy = move |seconds, point: Vec3| {
        let (pick, moved) = (Some(Pick::Part(0)), point.xz() * 0.01);
        let input = AssemblyInput {
            parts: &parts,
            surfaces: &[SurfaceId(0)],
            pick,
            is_down: !point.x.is_sign_negative(),
            moved,
            spin: point.z,
            ..Default::default()
        };
        toy.step(&Default::default(), &input, seconds, world);
        Vec3::splat(toy.angle())
    };
    let spell = move |seconds, point: Vec3| {
        let hands = [(Vec3::Y, true), (point, point.z > -1.5)].map(|(point, is_down)| TrackedInput {
            pose: Some(at(point)),
            is_down,
            touches: false,
        });
        let input = SpellInput { hands, sizes: &move |_| Some((size, SizeConfig::default())) };
        size = spell.step(&Default::default(), &input, seconds, world).resize.map_or(size, |own| own.1);
        Vec3::splat(size)
    };
    let carry = move |seconds, point: Vec3| {
        carry
            .step(&Default::default(), at(point * 0.3), at(Vec3::ZERO), seconds)
            .map_or(Vec3::ZERO, |own| own[0])
            + carry.throw()
    };
    let parts = move |seconds, point: Vec3| {
        plate.step(1.0, point.x.abs(), seconds);
        countdown.step(1.0e4, seconds);
        transition.step(&Default::default(), seconds);
        vec3(plate.load(), countdown.gone, transition.pose(&Default::default()).size)
    };
    let rewind = move |seconds, point: Vec3| {
        let config = RewindConfig { memory: 2.0, ..Default::default() };
        clock.step(&config, Some(at(point)).filter(|_| point.z >= 1.8 || point.z.is_nan()), seconds);
        history.record(&config, clock.now(), Moment::default());
        history.at(clock.now()).map_or(Vec3::ZERO, |own| own.placement.position) + clock.now()
    };
    vec![
        ("seek", Box::new(seek)),
        ("assembly", Box::new(toy)),
        ("spell", Box::new(spell)),
        ("carry", Box::new(carry)),
        ("parts", Box::new(parts)),
        ("rewind", Box::new(rewind)),
    ]
}

/// Those that fail a check, in a closed room with a low wall in it.
fn failing(check: impl Fn(&mut Step) -> Option<String>) -> Vec<String> {
    let room = block([-5.0, 0.0, -5.0], [5.0, 4.0, 5.0]).into_iter().map(|[a, b, c]| [a, c, b]);
    let world = Walls(room.chain(block([3.0, 0.0, -1.0], [3.2, 1.0, 1.0])).collect());
    let all = [movers, senses, puzzles].into_iter().flat_map(|some| some(&world));
    let fault =
        |step: &mut Step| catch_unwind(AssertUnwindSafe(|| check(step))).unwrap_or(Some("it panics".into()));
    all.filter_map(|(name, mut step)| Some(format!("{name}: {}", fault(&mut step)?))).collect()
}

fn wander(step: &mut Step, frames: u16) -> Vec3 {
    let point = |angle: f32| vec3(2.0 * angle.cos(), 1.0, 2.0 * angle.sin());
    (0..frames)
        .map(|frame| step(TICK, point(f32::from(frame) * std::f32::consts::TAU / 300.0)))
        .last()
        .unwrap_or_default()
}

#[test]
fn no_step_allocates_once_it_is_warm() {
    let allocates = |step: &mut Step| {
        wander(step, 3000);
        let count = allocation_counter::measure(|| _ = wander(step, 900)).count_total;
        (count > 0).then(|| format!("{count} allocations"))
    };
    assert_eq!(failing(allocates), [""; 0]);
}

#[test]
fn every_step_gets_over_a_wild_time_step_or_input() {
    let times = [0.0, 1.0e-30, 1.0e9, -1.0, f32::INFINITY, f32::NAN].map(|seconds| (seconds, Vec3::ONE));
    let points = [Vec3::NAN, Vec3::INFINITY, Vec3::splat(1.0e30)].map(|point| (TICK, point));
    let faults = times.into_iter().chain(points).flat_map(|(seconds, point)| {
        failing(|step| {
            wander(step, 70);
            (0..3).for_each(|_| _ = step(seconds, point));
            (!wander(step, 60).is_finite()).then(|| format!("after {seconds} s at {point}"))
        })
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}
