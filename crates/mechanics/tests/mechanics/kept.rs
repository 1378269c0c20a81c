//! The states that a saved game holds, each restored as its plugin does it and played to its end. The fuzzer uses
//! them too.

use std::sync::LazyLock;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use setpiece::{
    assembly::{Assembly, AssemblyInput, Part, Pick},
    character::{Character, CharacterConfig, CharacterInput, Look},
    cutscene::{Playhead, Timeline},
    dialogue::{Page, Press},
    gaze::View,
    interaction::{Inspection, InspectionInput},
    logic::{Logic, LogicState, Visitor},
    parts::Countdown,
    player::{Ladder, Player, PlayerConfig, Surroundings},
    seek::{Phase, Seek},
    sequence::Door,
    world::{Placement, SurfaceId},
};

use crate::{
    rigs::{body_at, machinery, point},
    walls::Walls,
    workbench::brick,
};

/// Seconds in a frame, and the frames in which any of them can be finished several times over.
const FRAME: f32 = 0.1;
const PATIENCE: u16 = 600;

/// What gives a state as it is in each frame, and what says whether it took one.
pub type Kind = (&'static str, fn(&Walls) -> Vec<Value>, fn(&Value, &Walls) -> bool);

pub const KEPT: [Kind; 10] = [
    kind::<(Character, Look)>("kept character"),
    kind::<Seek>("kept seek"),
    kind::<Assembly>("kept assembly"),
    kind::<Page>("kept page"),
    kind::<(Playhead, View)>("kept cutscene"),
    kind::<Inspection>("kept inspection"),
    kind::<Countdown>("kept countdown"),
    kind::<Door>("kept door"),
    kind::<(LogicState, Visitor)>("kept logic"),
    kind::<Player>("kept player"),
];

trait Kept: Serialize + DeserializeOwned {
    fn fresh() -> Self;

    fn restored(self) -> Self {
        self
    }

    /// Plays a frame, checks what the engine would be given, and says whether it is over.
    fn play(&mut self, frame: u16, world: &Walls) -> bool;
}

const fn kind<State: Kept>(name: &'static str) -> Kind {
    let samples = |world: &Walls| {
        let mut state = State::fresh();
        (0..PATIENCE).map_while(|frame| (!state.play(frame, world)).then(|| json!(state))).collect()
    };
    let load = |saved: &Value, world: &Walls| {
        // A number that is not finite is written as null. A snapshot refuses such a state, coming or going.
        let can_be_saved = |state: &State| State::deserialize(json!(state)).is_ok();
        let Some(mut state) = State::deserialize(saved).ok().filter(can_be_saved).map(State::restored) else {
            return false;
        };
        assert!((0..PATIENCE).any(|frame| state.play(frame, world)), "it never ends");
        assert!(can_be_saved(&state), "it cannot be saved again");
        true
    };
    (name, samples, load)
}

fn assert_placed(position: Vec3, rotation: Quat) {
    assert!(position.length().is_finite(), "it is nowhere");
    assert!((rotation.length() - 1.0).abs() < 0.004, "its rotation is not one");
}

impl Kept for (Character, Look) {
    fn fresh() -> Self {
        (Character::new(Vec3::X * 2.0, 0.0), Look::default())
    }

    fn restored(mut self) -> Self {
        self.0.place(self.0.feet(), self.0.facing());
        self.0.resume(Vec3::ZERO);
        self
    }

    fn play(&mut self, frame: u16, world: &Walls) -> bool {
        let ((hero, look), config) = (self, CharacterConfig::default());
        assert!((1.099..=1.8).contains(&hero.height(&config)), "it is not of its height");
        look.turn(Vec2::splat(0.01));
        let (walk, crouch) = (look.steer(point(frame).zx()), (3..6).contains(&frame));
        let input = CharacterInput { walk, crouch, jump: frame == 8, ..Default::default() };
        hero.step(&config, &input, FRAME, world);
        assert_placed(hero.eyes(&config), look.rotation() * Quat::from_rotation_y(hero.facing()));
        frame == 15
    }
}

impl Kept for Seek {
    fn fresh() -> Self {
        Self::new(1)
    }

    fn play(&mut self, frame: u16, _: &Walls) -> bool {
        let (config, spots) = (Default::default(), [Vec3::X, Vec3::Y, Vec3::Z]);
        self.begin(&config);
        if frame.is_multiple_of(5) {
            self.search(&config, usize::from(frame) % spots.len());
            // A keepsake is shown once it has been found in a spot that there is.
            let is_shown = |round: &usize| self.finds().get(*round).is_some_and(|&spot| spot < spots.len());
            (0..2).rfind(is_shown).into_iter().for_each(|round| self.inspected(&config, round));
        }
        self.step(&config, &spots, 2, point(frame), FRAME);
        assert!((0..spots.len()).all(|spot| (0.0..=1.0).contains(&self.opening(spot))), "a cover is astray");
        self.phase() == Phase::Over
    }
}

impl Kept for Assembly {
    fn fresh() -> Self {
        Self::new(&[Vec3::X, Vec3::Z].map(|position| Placement { position, ..Default::default() }))
    }

    fn restored(self) -> Self {
        if self.fits(2) { self } else { Self::fresh() }
    }

    fn play(&mut self, frame: u16, _: &Walls) -> bool {
        static PARTS: LazyLock<[Part; 2]> = LazyLock::new(|| {
            [-0.2, 0.2]
                .map(|x| brick(Placement { position: Vec3::X * x, ..Default::default() }, Vec3::ONE / 9.0))
        });
        let (config, parts, surfaces) = (Default::default(), &*PARTS, &[0, 1].map(SurfaceId));
        let mut picks = [Pick::Slot, Pick::Part].into_iter().flat_map(|pick| [0, 1].map(pick));
        let (pick, is_down) = (picks.find(|&pick| self.can_pick(pick)), frame % 2 == 1);
        let input = AssemblyInput { parts, surfaces, pick, is_down, ..Default::default() };
        self.step(&config, &input, FRAME, &Walls::default());
        for Placement { position, rotation } in [0, 1].map(|part| self.placement(&config, parts, part)) {
            assert_placed(position, rotation);
        }
        self.is_finished()
    }
}

impl Kept for Page {
    fn fresh() -> Self {
        Self::new("Well, which? 🇫🇷 or e\u{301}…".into(), 2)
    }

    fn restored(self) -> Self {
        let mut page = Self::fresh();
        page.resume(self);
        page
    }

    fn play(&mut self, frame: u16, _: &Walls) -> bool {
        self.step(&Default::default(), FRAME);
        self.pick_next(true);
        frame > 9 && matches!(self.press(&Default::default()), Press::Chose(0 | 1))
    }
}

impl Kept for (Playhead, View) {
    fn fresh() -> Self {
        Default::default()
    }

    fn play(&mut self, _: u16, _: &Walls) -> bool {
        static TIMELINE: LazyLock<Timeline> = LazyLock::new(|| {
            let shot =
                json!({ "blend": 1, "keys": [{ "at": 0.5, "position": [1, 2, 3], "look_at": [0, 0, 0] }] });
            let file =
                json!({ "version": 1, "seconds": 2, "shot": [shot], "event": [{ "at": 1, "name": "a" }] });
            serde_json::from_value::<Timeline>(file).unwrap().checked().unwrap()
        });
        let (playhead, from) = self;
        playhead.is_paused = false;
        playhead.step(&TIMELINE, FRAME).for_each(drop);
        let view = TIMELINE.camera(Placement::default(), *from, playhead.seconds());
        assert_placed(view.eye, view.rotation);
        playhead.is_at_end(&TIMELINE)
    }
}

impl Kept for Inspection {
    fn fresh() -> Self {
        Self::default()
    }

    fn play(&mut self, frame: u16, world: &Walls) -> bool {
        let input = InspectionInput {
            id: SurfaceId(1),
            home: Placement { position: Vec3::Y, ..Default::default() },
            radius: 0.1,
            view: View { eye: Vec3::ONE, ..Default::default() },
            turn: Vec2::splat(0.2),
            puts_back: frame > 6,
        };
        let held = self.step(&Default::default(), &input, FRAME, world);
        held.inspect(|held| assert_placed(held.placement.position, held.placement.rotation)).is_none()
    }
}

impl Kept for Countdown {
    fn fresh() -> Self {
        Self { gone: 0.0, is_running: true }
    }

    fn play(&mut self, _: u16, _: &Walls) -> bool {
        self.step(1.0, FRAME);
        assert!((0.0..=1.0).contains(&self.gone), "its walls are astray");
        !self.is_running
    }
}

impl Kept for Door {
    fn fresh() -> Self {
        Self::default()
    }

    fn play(&mut self, _: u16, _: &Walls) -> bool {
        self.try_open(true);
        self.step(true, Vec3::Z, FRAME);
        self.swung() == 1.0 && self.lit() == 1.0
    }
}

impl Kept for (LogicState, Visitor) {
    fn fresh() -> Self {
        Default::default()
    }

    fn play(&mut self, frame: u16, world: &Walls) -> bool {
        static MACHINERY: LazyLock<Logic> = LazyLock::new(machinery);
        let (state, visitor) = self;
        visitor.body = body_at(point(frame * 10));
        MACHINERY.step(state, std::slice::from_mut(visitor), FRAME, world, &mut Vec::new());
        MACHINERY.outlook(state, &visitor.inventory);
        for thing in 0..MACHINERY.things().len() {
            let Placement { position, rotation } = MACHINERY.placement(state, thing);
            assert_placed(position, rotation);
            assert!((0.0..=0.501).contains(&position.y), "a mover is off its track");
        }
        frame == 40
    }
}

impl Kept for Player {
    fn fresh() -> Self {
        Self::new(Vec3::ZERO, 0.0)
    }

    fn restored(mut self) -> Self {
        self.place(self.character.feet(), self.character.facing());
        self.resume();
        self
    }

    fn play(&mut self, frame: u16, world: &Walls) -> bool {
        let config = PlayerConfig::default();
        let ladder = Ladder::upright(Vec3::X * 0.3, 2.0, Vec2::X);
        let surroundings = Surroundings { ladder: Some(ladder), ..Default::default() };
        let input = CharacterInput { walk: Vec2::X, jump: frame == 5, ..Default::default() };
        self.step(&config, &input, &surroundings, FRAME, world);
        let drawn = self.drawn(&config, 0.5);
        assert_placed(drawn.eyes, Quat::from_rotation_y(drawn.facing + drawn.turned));
        frame == 15
    }
}
