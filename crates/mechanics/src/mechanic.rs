//! The one shape that every mechanic has, so that an engine can wrap them all alike.

use glam::Vec3;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    ConfigError, assembly, automap, character, crawler, dialogue, gaze, hand, interaction, parts, player,
    rewind, scaling, seek,
    sketch::Sketch,
    sound, teleport, tracking, transition, vault,
    world::{Placement, SurfaceId, World},
};

/// A mechanic's settings.
pub trait Config: Default + Clone {
    /// What it is the config of, for messages.
    const OF: &'static str;

    /// Names the first field that is out of range. The default passes.
    fn check(&self) -> Result<(), ConfigError>;
}

/// A mechanic's state, as plain data that can be saved.
///
/// Each state also has a `step` of its own, which takes only what that mechanic needs.
pub trait Mechanic: Serialize + DeserializeOwned {
    /// Its settings, which must have passed their check.
    type Config: Config;
    /// What the player and the game give one step.
    type Input<'a>;
    /// What one step asks of the engine, and tells the game.
    type Outcome<'a>
    where
        Self: 'a;

    /// Moves it on by some seconds.
    fn step<'a>(
        &'a mut self,
        config: &Self::Config,
        input: &Self::Input<'_>,
        seconds: f32,
        world: &dyn World,
    ) -> Self::Outcome<'a>;
}

macro_rules! configs {
    ($($config:ty => $of:literal,)*) => {$(
        impl Config for $config {
            const OF: &'static str = $of;

            fn check(&self) -> Result<(), ConfigError> {
                <$config>::check(self)
            }
        }
    )*};
}

configs! {
    assembly::AssemblyConfig => "assembly",
    automap::FogConfig => "fog",
    automap::ViewConfig => "map's view",
    character::CameraConfig => "camera",
    character::CharacterConfig => "character",
    crawler::CrawlerConfig => "crawler",
    crawler::CrumbConfig => "crumbs",
    dialogue::TypewriterConfig => "typewriter",
    gaze::GazeConfig => "gaze target",
    hand::Anatomy => "hand",
    hand::HandConfig => "hand",
    interaction::FocusConfig => "focus",
    interaction::InspectConfig => "inspection",
    parts::SocketConfig => "socket",
    player::PlayerConfig => "character",
    rewind::RewindConfig => "clock",
    scaling::SizeConfig => "scalable",
    scaling::SpellConfig => "spell",
    seek::SeekConfig => "hide-and-seek",
    sound::SoundConfig => "sound",
    teleport::TeleportConfig => "teleport",
    tracking::GrabConfig => "grasp",
    transition::TransitionConfig => "transition",
    vault::Style => "vault",
}

/// What a [`Player`](player::Player)'s step is given.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlayerStep {
    /// The sticks and the buttons.
    pub input: character::CharacterInput,
    /// What the level does to them.
    pub surroundings: player::Surroundings,
}

/// What a [`Crawler`](crawler::Crawler)'s step is given.
#[derive(Debug, Clone, Copy)]
pub struct CrawlerStep<'a> {
    /// Its crumbs and its prey.
    pub input: crawler::CrawlerInput<'a>,
    /// Those whose gaze it avoids.
    pub watchers: &'a [crawler::Watcher],
}

/// What a [`Gaze`](gaze::Gaze)'s step is given.
#[derive(Debug, Clone, Copy, Default)]
pub struct GazeStep {
    /// The player's view.
    pub view: gaze::View,
    /// None while it is disabled.
    pub target: Option<gaze::Target>,
}

/// What a [`Hand`](hand::Hand)'s step is given.
#[derive(Debug, Clone, Copy, Default)]
pub struct HandStep {
    /// Where it should be.
    pub input: hand::HandInput,
    /// Where it is.
    pub body: hand::HandBody,
}

/// What a [`Seek`](seek::Seek)'s step is given.
#[derive(Debug, Clone, Copy, Default)]
pub struct SeekStep<'a> {
    /// Where each hiding spot is.
    pub spots: &'a [Vec3],
    /// How many keepsakes there are.
    pub rounds: usize,
    /// Where the player's head is.
    pub player: Vec3,
}

/// What a [`Spell`](scaling::Spell)'s step is given.
#[derive(Debug, Clone, Copy, Default)]
pub struct SpellStep<'a> {
    /// Left and right.
    pub hands: [tracking::TrackedInput; 2],
    /// Each thing that can be scaled, with its size and its bounds.
    pub things: &'a [(SurfaceId, f32, scaling::SizeConfig)],
}

/// Gives a state the common shape: its config, its input and its outcome, and how its own `step` is called with them.
macro_rules! mechanic {
    ($state:ty, $config:ty, $input:ty => $outcome:ty, $step:expr) => {
        impl Mechanic for $state {
            type Config = $config;
            type Input<'a> = $input;
            type Outcome<'a> = $outcome;

            fn step<'a>(
                &'a mut self,
                config: &$config,
                input: &Self::Input<'_>,
                seconds: f32,
                world: &dyn World,
            ) -> $outcome {
                let step: fn(&'a mut Self, &$config, &Self::Input<'_>, f32, &dyn World) -> $outcome = $step;
                step(self, config, input, seconds, world)
            }
        }
    };
}

mechanic!(
    assembly::Assembly, assembly::AssemblyConfig, assembly::AssemblyInput<'a> => &'a [assembly::Event],
    |puzzle, config, input, seconds, world| puzzle.step(config, input, seconds, world)
);
mechanic!(
    character::Character, character::CharacterConfig, character::CharacterInput => character::Outcome,
    |character, config, input, seconds, world| character.step(config, input, seconds, world)
);
mechanic!(
    crawler::Crawler, crawler::CrawlerConfig, CrawlerStep<'a> => &'a [crawler::Event],
    |crawler, config, step, seconds, world| {
        crawler.step_watched(config, &step.input, step.watchers, seconds, world, &mut Sketch::default())
    }
);
mechanic!(
    dialogue::Page, dialogue::TypewriterConfig, () => bool,
    |page, config, (), seconds, _| page.step(config, seconds)
);
mechanic!(
    gaze::Gaze, gaze::GazeConfig, GazeStep => Option<gaze::Event>,
    |gaze, config, step, seconds, world| gaze.step(config, &step.view, step.target.as_ref(), seconds, world)
);
mechanic!(
    hand::Hand, hand::HandConfig, HandStep => hand::Drive,
    |hand, config, step, seconds, world| hand.step(config, &step.input, &step.body, seconds, world)
);
mechanic!(
    interaction::Inspection, interaction::InspectConfig, interaction::InspectionInput => Option<interaction::Held>,
    |inspection, config, input, seconds, world| inspection.step(config, input, seconds, world)
);
mechanic!(
    parts::Socket, parts::SocketConfig, &'a [parts::Offer] => Option<parts::Verdict>,
    |socket, config, offers, _, _| socket.step(config, offers)
);
mechanic!(
    player::Player, player::PlayerConfig, PlayerStep => player::PlayerOutcome,
    |player, config, step, seconds, world| player.step(config, &step.input, &step.surroundings, seconds, world)
);
mechanic!(
    rewind::Clock, rewind::RewindConfig, Option<Placement> => f32,
    |clock, config, hand, seconds, _| clock.step(config, *hand, seconds)
);
mechanic!(
    scaling::Spell, scaling::SpellConfig, SpellStep<'a> => scaling::Outcome<'a>,
    |spell, config, step, seconds, world| {
        let sizes = |id| step.things.iter().find(|thing| thing.0 == id).map(|&(_, size, bounds)| (size, bounds));
        spell.step(config, &scaling::SpellInput { hands: step.hands, sizes: &sizes }, seconds, world)
    }
);
mechanic!(
    seek::Seek, seek::SeekConfig, SeekStep<'a> => &'a [seek::Event],
    |seek, config, step, seconds, _| seek.step(config, step.spots, step.rounds, step.player, seconds)
);
mechanic!(
    sound::Source, sound::SoundConfig, sound::SourceInput<'a> => Option<sound::Event>,
    |source, config, input, seconds, world| source.step(config, input, seconds, world)
);
mechanic!(
    tracking::Grasp, tracking::GrabConfig, tracking::GraspInput => tracking::GraspOutcome<'a>,
    |grasp, config, input, seconds, _| grasp.step(config, input, seconds)
);
mechanic!(
    transition::Transition, transition::TransitionConfig, Option<gaze::Event> => Option<transition::Event>,
    |transition, config, gaze, seconds, _| transition.step_gazed(config, *gaze, seconds)
);
mechanic!(
    vault::Vaulting, vault::Style, () => Option<vault::Finish>,
    |vaulting, style, (), seconds, world| vaulting.step(style, seconds, world)
);
