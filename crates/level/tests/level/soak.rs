//! A player with random inputs, who makes every move all over other people's levels.
//!
//! Their doors and lifts are left out, so that the level's own triangles are all that is solid. None has a ladder,
//! so some are stood against their walls.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use setpiece::{
    character::{CharacterInput, Stance},
    logic::{Logic, LogicState, Visitor},
    player::{Ladder, Player, PlayerConfig, PlayerOutcome},
    vault::{Move, Style},
    world::{Capsule, Purpose, World},
};
use setpiece_level::{Bounds, Collision, Kind, Level, Thing};
use test_with_env::test_with_env;

use crate::{
    corpus,
    terrain::{RATES, assert_no_faults},
};

/// How many runs are made in each level, and the seconds that each lasts.
const RUNS: usize = 48;
const RUN_SECONDS: u16 = 12;
/// How many places are tried for a run that begins at a low wall. Some levels have none.
const LOW_WALL_TRIES: usize = 400;
/// The moves that [`name_of_move`] gives, each of which must be begun at least so often.
const MOVES: [&str; 8] = ["walk", "run", "crouch", "jump", "swim", "climb", "vault", "mantle"];
const LEAST_OF_EACH_MOVE: u32 = 20;

fn player_config() -> PlayerConfig {
    PlayerConfig { vault: Some(Style::mantling(2.2)), ..PlayerConfig::default() }
}

/// What a player has done in a step. None when they only fall or stand.
fn name_of_move(player: &Player, input: &CharacterInput, outcome: &PlayerOutcome) -> Option<&'static str> {
    match player.character.stance() {
        _ if let Some(vaulting) = player.vaulting() => {
            Some(if vaulting.vault().kind == Move::Mantle { "mantle" } else { "vault" })
        }
        _ if outcome.jumped => Some("jump"),
        Stance::Climbing => Some("climb"),
        Stance::Swimming => Some("swim"),
        Stance::Grounded(_) if input.walk == Vec2::ZERO => None,
        Stance::Grounded(_) if input.crouch => Some("crouch"),
        Stance::Grounded(_) if input.run => Some("run"),
        Stance::Grounded(_) => Some("walk"),
        _ => None,
    }
}

/// A level's triangles in a level grid, to test segments against with nothing of the product's.
struct Triangles(HashMap<IVec2, Vec<[Vec3; 3]>>);

impl Triangles {
    /// Metres across a cell.
    const CELL: f32 = 2.0;

    fn new(level: &Level) -> Self {
        let mut grid: HashMap<IVec2, Vec<[Vec3; 3]>> = HashMap::new();
        for triangle in &level.triangles {
            for cell in Self::cells(Bounds::around(triangle.corners)) {
                grid.entry(cell).or_default().push(triangle.corners);
            }
        }
        Self(grid)
    }

    fn cells(bounds: Bounds) -> impl Iterator<Item = IVec2> {
        let [min, max] = [bounds.min, bounds.max].map(|corner| (corner.xz() / Self::CELL).floor().as_ivec2());
        (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |z| IVec2::new(x, z)))
    }

    fn are_crossed(&self, from: Vec3, to: Vec3) -> bool {
        let bounds = Bounds::around([from, to]);
        let mut near = Self::cells(bounds).filter_map(|cell| self.0.get(&cell)).flatten();
        near.any(|&corners| Bounds::around(corners).overlaps(&bounds) && crosses([from, to], corners))
    }
}

/// Whether a segment's ends are on the two sides of a triangle, and it passes the three edges the same way round.
fn crosses(segment: [Vec3; 2], triangle: [Vec3; 3]) -> bool {
    let [from, to] = segment.map(DVec3::from);
    let [a, b, c] = triangle.map(DVec3::from);
    let normal = (b - a).cross(c - a);
    let turns = [[a, b], [b, c], [c, a]].map(|[start, end]| (start - from).cross(end - from).dot(to - from));
    let is_within = turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0);
    normal.dot(from - a) * normal.dot(to - a) < 0.0 && is_within
}

struct Start {
    feet: Vec3,
    /// The way that the player first goes.
    heading: Vec2,
    /// Whether they jump after a second, by when they have come to a low wall.
    jumps: bool,
}

impl Start {
    /// One that has room around it.
    fn random(level: &Level, world: &Collision, config: &PlayerConfig, random: &mut Rng) -> Self {
        loop {
            let feet = random_place(level, random);
            let room = Capsule::upright(feet, 2.0 * config.character.radius, config.character.height + 0.2);
            if !world.overlaps(room, Purpose::Moving.into()) {
                return Self {
                    feet,
                    heading: Vec2::from_angle(random.f32() * std::f32::consts::TAU),
                    jumps: false,
                };
            }
        }
    }

    /// The same place, turned square to something thin and about waist high that is just ahead, if there is one.
    fn at_a_low_wall(&self, world: &Collision) -> Option<Self> {
        let ray = |from: Vec3, direction: Vec3, reach: f32| {
            world.cast(Capsule::ball(from, 0.0), direction, reach, Purpose::Moving.into())
        };
        let floor = ray(self.feet, Vec3::NEG_Y, 0.3)?.point;
        let wall = ray(floor + Vec3::Y * 0.65, Vec3::new(self.heading.x, 0.0, self.heading.y), 2.0)?;
        let ahead = -wall.normal.with_y(0.0).try_normalize()?;
        let over_it = wall.point.with_y(floor.y + 1.4);
        let is_low = ray(over_it - ahead * 0.3, ahead, 1.3).is_none();
        let floor_behind = ray(over_it + ahead, Vec3::NEG_Y, 1.9)?;
        let is_thin = floor_behind.distance > 1.0;
        (is_low && is_thin).then_some(Self { feet: self.feet, heading: ahead.xz(), jumps: true })
    }
}

/// A level, as it is played here.
struct Yard {
    config: PlayerConfig,
    world: Collision,
    triangles: Triangles,
    logic: Logic,
    state: LogicState,
}

impl Yard {
    fn new(file: &str, random: &mut Rng) -> (Self, Vec<Start>) {
        let mut level = Level::read(corpus::path(file)).unwrap();
        level.things.retain(|thing| thing.kind.is_liquid());
        let config = player_config();
        let world = Collision::new(&level);
        let mut starts = Vec::new();
        let mut ladders = Vec::new();
        for run in 0..RUNS {
            let mut start = Start::random(&level, &world, &config, random);
            if run % 3 == 0 {
                ladders.extend(ladder_ahead(start.feet, start.heading, &world, random));
            } else if run % 3 == 1 {
                let mut others = (0..LOW_WALL_TRIES).map(|_| Start::random(&level, &world, &config, random));
                start = others.find_map(|other| other.at_a_low_wall(&world)).unwrap_or(start);
            }
            starts.push(start);
        }
        let triangles = Triangles::new(&level);
        let logic = Logic::new([level.things, ladders].concat());
        (Self { config, world, triangles, state: logic.begin(), logic }, starts)
    }

    fn step(&mut self, player: &mut Player, input: &CharacterInput, seconds: f32) -> PlayerOutcome {
        let mut visitors = [Visitor::default()];
        visitors[0].body = player.body(&self.config);
        self.logic.step(&mut self.state, &mut visitors, seconds, &self.world, &mut Vec::new());
        player.step(&self.config, input, &visitors[0].surroundings, seconds, &self.world)
    }

    /// Whether some way of the stick, with or without jump, takes a player farther than their own width.
    fn can_get_away(&mut self, player: &Player, rate: u16) -> bool {
        for attempt in 0..16_u8 {
            let walk = Vec2::from_angle(f32::from(attempt) * std::f32::consts::FRAC_PI_4);
            let mut trial = *player;
            for step in 0..2 * rate {
                let jump = attempt >= 8 && step % 2 == 1;
                let input = CharacterInput { walk, jump, ..CharacterInput::default() };
                self.step(&mut trial, &input, 1.0 / f32::from(rate));
                if trial.character.feet().distance(player.character.feet())
                    > 2.0 * self.config.character.radius
                {
                    return true;
                }
            }
        }
        false
    }

    /// Whether the eyes or the spine have gone through a triangle in a step.
    fn has_crossed(&self, before: &Player, after: &Player) -> bool {
        let [eyes_before, eyes] = [before, after].map(|player| player.frame(&self.config).eyes);
        let [shin_before, shin] =
            [before, after].map(|player| player.character.feet() + Vec3::Y * self.config.character.radius);
        // A body that a move has taken over is not an upright capsule.
        let [was_upright, is_upright] =
            [before, after].map(|player| player.character.stance() != Stance::Suspended);
        self.triangles.are_crossed(eyes_before, eyes)
            || (is_upright && self.triangles.are_crossed(shin, eyes))
            || (is_upright && was_upright && self.triangles.are_crossed(shin_before, shin))
    }

    /// Plays from one start, counts the moves that are begun or refused, and says what went wrong.
    fn play(
        &mut self,
        start: &Start,
        rate: u16,
        mut random: Rng,
        moves: &mut BTreeMap<String, u32>,
    ) -> Result<(), String> {
        let seconds = 1.0 / f32::from(rate);
        let mut player = Player::new(start.feet, 0.0);
        let mut input = CharacterInput { walk: start.heading, ..CharacterInput::default() };
        let mut seconds_to_hold = 2.0;
        let mut last_move = None;
        let mut highest_allowed = start.feet.y;
        for step in 0..RUN_SECONDS * rate {
            input.jump |= start.jumps && step == rate;
            seconds_to_hold -= seconds;
            if seconds_to_hold < 0.0 {
                input = random_input(&input, &mut random);
                seconds_to_hold = random.f32();
            }
            let before = player;
            let outcome = self.step(&mut player, &input, seconds);
            let this_move = name_of_move(&player, &input, &outcome);
            if let Some(name) = this_move
                && this_move != last_move
            {
                *moves.entry(name.into()).or_default() += 1;
            }
            if let Some(Err(refusal)) = outcome.vault {
                *moves.entry(format!("refused: {refusal:?}")).or_default() += 1;
            }
            let fault = if self.has_crossed(&before, &player) {
                Some("a crossing")
            } else if outcome.crushed.is_some() {
                Some("a crush")
            } else if is_launched(&before, &player, &outcome, &mut highest_allowed, &self.config, seconds) {
                Some("a launch")
            } else {
                None
            };
            if let Some(fault) = fault {
                let [from, to] = [before, player].map(|player| player.character.feet());
                let velocity = player.character.velocity();
                return Err(format!(
                    "{fault} from {from} ({last_move:?}) to {to} ({this_move:?}) at {velocity}"
                ));
            }
            last_move = this_move;
        }
        if !self.can_get_away(&player, rate) {
            return Err(format!("a wedge at {} ({:?})", player.character.feet(), player.character.stance()));
        }
        Ok(())
    }
}

/// Whether a step went faster than any move does, or a flight higher than its take-off speed allows.
/// `highest_allowed` is kept from step to step.
fn is_launched(
    before: &Player,
    after: &Player,
    outcome: &PlayerOutcome,
    highest_allowed: &mut f32,
    config: &PlayerConfig,
    seconds: f32,
) -> bool {
    /// Metres for getting a foothold, landing, and being pushed out of a wall.
    const SLACK: f32 = 0.06;
    /// Metres a second. A run up stairs of 60° rises at 9.5, and a jump leaves them at 4.5.
    const FASTEST_RISE: f32 = 14.0;
    let feet = after.character.feet();
    let travel = feet - before.character.feet();
    let rise = after.character.velocity().y;
    let is_in_flight =
        |player: &Player| matches!(player.character.stance(), Stance::Airborne | Stance::Sliding);
    if outcome.jumped || !is_in_flight(before) || !is_in_flight(after) {
        *highest_allowed = feet.y + rise.max(0.0).powi(2) / (2.0 * config.character.gravity);
    }
    if after.character.stance() == Stance::Suspended || before.character.stance() == Stance::Suspended {
        return travel.length() > FASTEST_RISE * seconds + SLACK;
    }
    // A bank turns a fall into level speed.
    let fastest = config.character.run_speed + before.character.velocity().length();
    travel.xz().length() > fastest * seconds + SLACK
        || travel.y > config.character.step + FASTEST_RISE * seconds
        || rise > FASTEST_RISE
        || feet.y > *highest_allowed + SLACK
}

/// A place just over a floor, or now and then in a liquid.
fn random_place(level: &Level, random: &mut Rng) -> Vec3 {
    if !level.things.is_empty() && random.u8(..20) == 0 {
        let hulls = &level.things[random.usize(..level.things.len())].volume.hulls;
        return hulls[random.usize(..hulls.len())].bounds.centre();
    }
    loop {
        let triangle = level.triangles[random.usize(..level.triangles.len())];
        if triangle.normal().y > 0.8 {
            return triangle.corners.iter().sum::<Vec3>() / 3.0 + Vec3::Y * 0.2;
        }
    }
}

/// A ladder against the wall that lies ahead of some feet, upright or leaning by up to 30°.
fn ladder_ahead(feet: Vec3, heading: Vec2, world: &Collision, random: &mut Rng) -> Option<Thing> {
    let chest = Capsule::ball(feet + Vec3::Y, 0.0);
    let wall = world.cast(chest, Vec3::new(heading.x, 0.0, heading.y), 5.0, Purpose::Moving.into())?;
    let outward = wall.normal.with_y(0.0).try_normalize()?;
    let height = 2.0 + 3.0 * random.f32();
    let run = if random.bool() { 0.0 } else { height * 0.57 * random.f32() };
    let foot = wall.point.with_y(feet.y - 0.2) + outward * (run + 0.05);
    let ladder = Ladder { lean: -outward.xz() * run, ..Ladder::upright(foot, height, outward.xz()) };
    let bounds = Bounds::around([foot, ladder.middle_at(ladder.top())]).grown(Vec3::new(0.3, 0.0, 0.3));
    Some(Thing { ladder: Some(ladder), ..Thing::region(Kind::Ladder, "ladder", bounds) })
}

/// Half of the time the stick stays as it was, so that jumps are made at whatever the player has run into.
fn random_input(last: &CharacterInput, random: &mut Rng) -> CharacterInput {
    let push = [0.0, 0.15, 1.0, 1.0, 1.0, 1.0][random.usize(..6)];
    let new_walk = Vec2::from_angle(random.f32() * std::f32::consts::TAU) * push;
    CharacterInput {
        walk: if random.bool() { last.walk } else { new_walk },
        run: random.bool(),
        crouch: random.u8(..6) == 0,
        jump: !last.jump && random.u8(..3) > 0,
        ..CharacterInput::default()
    }
}

#[test_with_env(SETPIECE_LEVELS)]
fn a_soak_of_every_move_in_real_levels_finds_no_crossing_wedge_or_launch() {
    let mut moves = BTreeMap::new();
    let mut faults = Vec::new();
    let files = corpus::MESHES.map(|(file, _)| file).into_iter().chain(corpus::LIBREQUAKE);
    for (file, seed) in files.zip(0..) {
        let mut random = Rng::with_seed(seed);
        let (mut yard, starts) = Yard::new(file, &mut random);
        for (run, start) in starts.iter().enumerate() {
            let rate = RATES[run % RATES.len()];
            if let Err(fault) = yard.play(start, rate, random.fork(), &mut moves) {
                faults.push(format!("{file}, run {run} at {rate} Hz: {fault}"));
            }
        }
    }
    println!("{moves:?}");
    assert_no_faults(&faults);
    for name in MOVES {
        assert!(
            moves.get(name).is_some_and(|&count| count >= LEAST_OF_EACH_MOVE),
            "{name} is rare: {moves:?}"
        );
    }
}
