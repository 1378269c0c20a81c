//! Every mechanic, set up to be stepped in one way. The fuzzer uses them too.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use setpiece::{
    assembly::{Assembly, AssemblyInput, Pick},
    automap::{self, Fog, ViewInput},
    character::{Camera, CameraConfig, Character, CharacterInput, Look},
    crawler::{Crawler, CrawlerConfig, CrawlerInput, Crumbs, Prey},
    dialogue::Page,
    gaze::{Gaze, Target, View},
    hand::{Hand, HandBody, HandInput},
    interaction::{Focus, Inspection, InspectionInput, Trigger},
    logic::{Attack, Body, Kind, Logic, LogicState, Thing, Visitor},
    parts::{Countdown, Plate},
    player::{Ladder, Player, PlayerConfig, Surroundings},
    rewind::{Clock, History, Moment, RewindConfig},
    scaling::{SizeConfig, Spell, SpellInput},
    seek::Seek,
    sketch::Sketch,
    sound::{SoundConfig, Source, SourceInput},
    teleport::{Footing, FootingInput},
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

pub const TICK: f32 = 1.0 / 60.0;
/// Frames in which the point goes round.
pub const LAP: u16 = 300;

/// A state, and what steps it.
pub trait Rig {
    /// Takes seconds, and a point that wanders within 2 m of the origin. Gives some of its state.
    fn step(&mut self, seconds: f32, point: Vec3) -> Vec3;
    /// Null for one that is not saved.
    fn save(&self) -> Value;
    fn load(&mut self, state: &Value) -> serde_json::Result<()>;
}

impl<State: Serialize + DeserializeOwned, Step: FnMut(&mut State, f32, Vec3) -> Vec3> Rig for (State, Step) {
    fn step(&mut self, seconds: f32, point: Vec3) -> Vec3 {
        self.1(&mut self.0, seconds, point)
    }

    fn save(&self) -> Value {
        serde_json::to_value(&self.0).unwrap()
    }

    fn load(&mut self, state: &Value) -> serde_json::Result<()> {
        State::deserialize(state).map(|state| self.0 = state)
    }
}

pub type Named<'a> = (&'static str, Box<dyn Rig + 'a>);

pub fn rig<'a, State: Serialize + DeserializeOwned + 'a>(
    name: &'static str,
    state: State,
    step: impl FnMut(&mut State, f32, Vec3) -> Vec3 + 'a,
) -> Named<'a> {
    (name, Box::new((state, step)))
}

/// A closed room with a low wall in it.
pub fn room() -> Walls {
    let room = block([-5.0, 0.0, -5.0], [5.0, 4.0, 5.0]).into_iter().map(|[a, b, c]| [a, c, b]);
    Walls(room.chain(block([3.0, 0.0, -1.0], [3.2, 1.0, 1.0])).collect())
}

pub fn rigs(world: &Walls) -> Vec<Named<'_>> {
    [movers, senses, puzzles, levels].into_iter().flat_map(|some| some(world)).collect()
}

/// Where the wandering point is.
pub fn point(frame: u16) -> Vec3 {
    let angle = f32::from(frame) * TAU / f32::from(LAP);
    vec3(2.0 * angle.cos(), 1.0, 2.0 * angle.sin())
}

fn at(position: Vec3) -> Placement {
    Placement { position, rotation: Quat::from_rotation_z(position.x) }
}

fn looking(at: Vec3) -> View {
    View { eye: at.with_y(1.6), rotation: Quat::from_rotation_y(at.x), ..View::default() }
}

fn movers(world: &Walls) -> Vec<Named<'_>> {
    let (config, style) = (CrawlerConfig::default(), Style::default());
    let crumbs = Crumbs::lay(&Default::default(), &config, Vec3::Y, world);
    let character = move |hero: &mut Character, seconds, point: Vec3| {
        hero.step(
            &Default::default(),
            &CharacterInput { walk: point.xz(), jump: point.x > 1.9, ..Default::default() },
            seconds,
            world,
        );
        hero.feet()
    };
    let camera = move |camera: &mut Camera, seconds, point: Vec3| {
        camera.step(&CameraConfig::THIRD_PERSON, point, Look { yaw: point.x, pitch: 0.0 }, seconds, world)
    };
    let crawler = move |crawler: &mut Crawler, seconds, point: Vec3| {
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
    let vault = move |vault: &mut Option<Vaulting>, seconds, point: Vec3| {
        let approach = Approach {
            feet: vec3(2.4, 0.0, point.z * 0.1),
            facing: 0.0,
            direction: Vec3::X,
            velocity: Vec3::X * point.y,
            ..Approach::default()
        };
        let is_over = vault.as_mut().is_none_or(|own| own.step(&style, seconds, world).is_some());
        if is_over {
            *vault = Vaulting::begin(&style, &approach, world, &mut Sketch::default()).ok();
        }
        vault.as_ref().map_or(Vec3::ZERO, |own| own.body(&style).ends[0])
    };
    let hand = move |hand: &mut Hand, seconds, point: Vec3| {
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
    let footing = move |footing: &mut Footing, _, point: Vec3| {
        let input = FootingInput { head: at(point), feet: Vec3::ZERO, yaw: point.z, is_grounded: true };
        footing.step(&Default::default(), &input, world).space.position
    };
    vec![
        rig("character", Character::new(Vec3::ZERO, 0.0), character),
        rig("camera", Camera::default(), camera),
        rig("crawler", Crawler::new(Vec3::Y * 0.6, 1), crawler),
        rig("vault", None, vault),
        rig("hand", Hand::default(), hand),
        rig("footing", Footing::default(), footing),
    ]
}

fn senses(world: &Walls) -> Vec<Named<'_>> {
    let mut fog = Fog::new(&field(400.0), Default::default()).unwrap();
    let (target, mut focus) = (Target::ball(SurfaceId(1), vec3(0.0, 1.6, -2.0), 0.3), Focus::default());
    focus.insert(target, 3.0);
    let fog = move |_: &mut (), seconds, point: Vec3| {
        fog.step(point, seconds);
        fog.take_changes(|_, _| {});
        Vec3::ZERO
    };
    let map = move |map: &mut automap::View, seconds, point: Vec3| {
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
    let gaze = move |gaze: &mut Gaze, seconds, point| {
        gaze.step(&Default::default(), &looking(point), Some(&target), seconds, world);
        Vec3::splat(gaze.progress())
    };
    let focus = move |_: &mut (), seconds, point| {
        focus.step(&Default::default(), &looking(point), point, seconds, world);
        Vec3::ZERO
    };
    let inspection = move |inspection: &mut Inspection, seconds, point: Vec3| {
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
    let sound = move |source: &mut Source, seconds, position| {
        let input = SourceInput { id: SurfaceId(1), position, listener: at(Vec3::Y), lengths: &[1.0, 0.5] };
        source.step(&SoundConfig { loops: true, ..Default::default() }, &input, seconds, world);
        source.order().map_or(Vec3::NAN, |order| order.direction * order.gain * order.pitch)
    };
    let page = move |page: &mut Page, seconds, _| {
        let typed = page.parts().0.len();
        page.step(&Default::default(), seconds);
        Vec3::splat((page.parts().0.len() - typed) as f32)
    };
    let trigger = move |trigger: &mut Trigger, _, point| {
        trigger.step(Affine3A::from_translation(Vec3::X), Vec3::ONE, Capsule::ball(point, 0.3));
        Vec3::ZERO
    };
    vec![
        rig("fog", (), fog),
        rig("map", automap::View::default(), map),
        rig("gaze", Gaze::default(), gaze),
        rig("focus", (), focus),
        rig("inspection", Inspection::default(), inspection),
        rig("sound", Source::new(1), sound),
        rig("dialogue", Page::new("A word, or two. ".repeat(400), 0), page),
        rig("trigger", Trigger::default(), trigger),
    ]
}

fn puzzles(world: &Walls) -> Vec<Named<'_>> {
    let (mut begun, parts) = (Seek::new(1), [brick(at(Vec3::Y), Vec3::splat(0.1))]);
    begun.begin(&Default::default());
    let seek = move |seek: &mut Seek, seconds, point: Vec3| {
        (point.x > 1.99).then(|| seek.search(&Default::default(), 0));
        seek.step(&Default::default(), &[Vec3::X * 5.0, Vec3::Z * 5.0], 2, point, seconds);
        Vec3::splat(seek.opening(0))
    };
    let toy = move |toy: &mut Assembly, seconds, point: Vec3| {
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
        if toy.fits(parts.len()) {
            toy.step(&Default::default(), &input, seconds, world);
        }
        Vec3::splat(toy.angle())
    };
    let spell = move |(spell, size): &mut (Spell, f32), seconds, point: Vec3| {
        let hands = [(Vec3::Y, true), (point, point.z > -1.5)].map(|(point, is_down)| TrackedInput {
            pose: Some(at(point)),
            is_down,
            touches: false,
        });
        let input = SpellInput { hands, sizes: &|_| Some((*size, SizeConfig::default())) };
        *size = spell.step(&Default::default(), &input, seconds, world).resize.map_or(*size, |own| own.1);
        Vec3::splat(*size)
    };
    let carry = move |carry: &mut Carry, seconds, point: Vec3| {
        carry
            .step(&Default::default(), at(point * 0.3), at(Vec3::ZERO), seconds)
            .map_or(Vec3::ZERO, |own| own[0])
            + carry.throw()
    };
    let parts =
        move |(plate, countdown, transition): &mut (Plate, Countdown, Transition), seconds, point: Vec3| {
            plate.step(1.0, point.x.abs(), seconds);
            countdown.step(1.0e4, seconds);
            transition.step(&Default::default(), seconds);
            vec3(plate.load(), countdown.gone, transition.pose(&Default::default()).size)
        };
    let rewind = move |(clock, history): &mut (Clock, History), seconds, point: Vec3| {
        let config = RewindConfig { memory: 2.0, ..Default::default() };
        clock.step(&config, Some(at(point)).filter(|_| point.z >= 1.8 || point.z.is_nan()), seconds);
        history.record(&config, clock.now(), Moment::default());
        history.at(clock.now()).map_or(Vec3::ZERO, |own| own.placement.position) + clock.now()
    };
    vec![
        rig("seek", begun, seek),
        rig("assembly", Assembly::new(&[at(Vec3::X)]), toy),
        rig("spell", (Spell::default(), 1.0), spell),
        rig("carry", Carry::new(at(Vec3::Y), at(Vec3::Y)), carry),
        rig(
            "parts",
            (Plate::default(), Countdown { gone: 0.0, is_running: true }, Transition::Leaving(0.0)),
            parts,
        ),
        rig("rewind", Default::default(), rewind),
    ]
}

/// A key, its door, a button that starts a ring of relays, a train and a lift, all where the point wanders.
pub fn machinery() -> Logic {
    let thing = |kind: Kind, frame: u16| Thing::new(kind, "gold", point(frame));
    let mover = |kind: Kind, frame: u16| Thing {
        stops: vec![Vec3::ZERO, Vec3::Y * 0.2, Vec3::Y * 0.5],
        wait: Some(0.3),
        ..thing(kind, frame)
    };
    let ring = vec!["ring".to_owned()];
    let mut logic = Logic::new(vec![
        thing(Kind::Key, 0),
        Thing { key: Some("gold".into()), ..mover(Kind::Door, 60) },
        Thing { targets: ring.clone(), wait: None, ..mover(Kind::Button, 120) },
        Thing { listens: Some("ring".into()), targets: ring, delay: 0.7, ..mover(Kind::Trigger, 120) },
        Thing { loops_to: Some(0), ..mover(Kind::Train, 180) },
        mover(Kind::Lift, 240),
    ]);
    logic.bind(5, SurfaceId(5));
    logic
}

/// The body of a visitor to the [`machinery`], who stands on its lift whenever they are over it.
pub fn body_at(feet: Vec3) -> Body {
    Body { feet, radius: 0.3, height: 1.8, gravity: 20.0, ground: Some(SurfaceId(5)), crusher: None }
}

fn levels(world: &Walls) -> Vec<Named<'_>> {
    let machinery = machinery();
    let begun = (machinery.begin(), Visitor::default());
    let mut events = Vec::new();
    let logic = move |(state, visitor): &mut (LogicState, Visitor), seconds, point: Vec3| {
        visitor.body = body_at(point);
        if point.x > 1.99 {
            visitor.attack = Some(Attack::Shot { from: point, direction: -point });
        }
        events.clear();
        machinery.step(state, std::slice::from_mut(visitor), seconds, world, &mut events);
        (0..machinery.things().len()).map(|thing| machinery.placement(state, thing).position).sum()
    };
    let config = PlayerConfig { vault: Some(Style::default()), ..PlayerConfig::default() };
    let player = move |player: &mut Player, seconds, point: Vec3| {
        // In each lap the player is put before the low wall to vault it, and later finds a ladder at hand.
        let mut input = CharacterInput { walk: Vec2::new(point.y, 0.0), ..Default::default() };
        let mut surroundings = Surroundings::default();
        if point.x > 1.99 {
            player.place(vec3(2.3, 0.0, 0.0), 0.0);
        } else if point.z > 0.5 {
            input.jump = true;
        } else if point.z < -1.5 {
            let foot = player.character.feet().with_y(0.0) + Vec3::X * 0.3;
            surroundings.ladder = Some(Ladder::upright(foot, 2.0, Vec2::X));
        }
        player.step(&config, &input, &surroundings, seconds, world);
        player.drawn(&config, point.x).eyes
    };
    vec![rig("logic", begun, logic), rig("player", Player::default(), player)]
}
