//! Gives the bot's recorded inputs to the player's character, and turns the camera to where it is going.

use bevy::prelude::*;
use bevy_setpiece::{
    character::{Aim, CharacterState, FollowCamera, Intent},
    level::{Attack, Kind, LevelEvent, LevelReady, LevelVisitor, Levels},
};
use setpiece::curves::{damping, turn_between, yaw_of};
use setpiece_level::play::STEP;

use super::{
    plan::{Goal, Plan, metres},
    player::Player,
    stage::Stage,
};

/// A replay that is this many metres from the bot's track, for this many steps, has lost it.
const ASTRAY: f32 = 3.0;
const PATIENCE: u32 = 128;
/// How many steps ahead the camera looks, so that it turns before a corner and not after.
const FORESIGHT: usize = 48;
/// Metres that the bot must be about to go for the camera to turn that way.
const LEAST_TRAVEL: f32 = 0.8;
/// A longer move in one step is a teleport, in metres.
const LONGEST_STEP: f32 = 1.5;
/// How quickly the camera turns, in 1/s.
const TURN_RATE: f32 = 3.5;
/// Radians that a camera behind the bot looks down.
const LOOK_DOWN: f32 = 0.3;

#[derive(Resource)]
pub struct Replay {
    pub plan: Plan,
    /// How many of the recording's steps have been played.
    pub step: usize,
    steps_astray: u32,
    has_exited: bool,
    pub ending: Option<Ending>,
}

/// How a replay ended.
pub struct Ending {
    pub has_arrived: bool,
    pub words: String,
}

pub fn plugin(app: &mut App) {
    app.add_observer(begin)
        .add_systems(FixedUpdate, steer.run_if(resource_exists::<Replay>))
        .add_systems(Update, look_ahead.run_if(resource_exists::<Replay>));
}

/// The level's first step is the recording's first, so a reload begins it again.
fn begin(
    _: On<LevelReady>,
    stage: Res<Stage>,
    mut player: Single<&mut Transform, With<Player>>,
    mut commands: Commands,
) {
    if let Some(plan) = stage.plan.clone() {
        **player = stage.start();
        commands.insert_resource(Replay { plan, step: 0, steps_astray: 0, has_exited: false, ending: None });
    }
}

fn steer(
    player: Single<(&CharacterState, &mut Intent, &mut LevelVisitor), With<Player>>,
    mut replay: ResMut<Replay>,
    mut events: MessageReader<LevelEvent>,
    levels: Levels,
) {
    let (state, mut intent, mut visitor) = player.into_inner();
    for event in events.read() {
        if let LevelEvent::SetOff { thing, .. } = *event {
            replay.has_exited |= levels.thing(thing).is_some_and(|thing| thing.kind == Kind::Exit);
        }
    }
    *intent = Intent::default();
    if replay.ending.is_some() {
        return;
    }
    let feet = state.feet();
    let control = replay.plan.recording.control(replay.step, feet);
    let Some(control) = control.filter(|_| replay.steps_astray < PATIENCE) else {
        let ending = replay.judge(feet);
        eprintln!("{}", ending.words);
        replay.ending = Some(ending);
        return;
    };
    intent.0 = control.input;
    visitor.attack = control.attack;
    let is_astray = feet.distance(replay.plan.recording.track[replay.step]) > ASTRAY;
    replay.steps_astray = if is_astray { replay.steps_astray + 1 } else { 0 };
    replay.step += 1;
}

impl Replay {
    /// How long it has played.
    pub fn seconds(&self) -> f32 {
        self.step as f32 * STEP
    }

    fn judge(&self, feet: Vec3) -> Ending {
        let Plan { goal, recording, stopped } = &self.plan;
        let is_at_the_end = self.step == recording.track.len()
            && recording.track.last().is_none_or(|end| end.distance(feet) < ASTRAY);
        let has_arrived =
            stopped.is_none() && if *goal == Goal::Exit { self.has_exited } else { is_at_the_end };
        let seconds = self.seconds();
        let words = if has_arrived {
            format!("The bot got to {} in {seconds:.1} s", goal.name())
        } else if let Some(why) = stopped.as_ref().filter(|_| is_at_the_end) {
            why.clone()
        } else {
            let own_run = stopped.clone().unwrap_or(format!("The bot itself got to {}", goal.name()));
            format!("This replay lost the bot's track at {}, after {seconds:.0} s. {own_run}", metres(feet))
        };
        Ending { has_arrived, words }
    }

    /// The way that the bot is about to shoot, or else to go.
    fn heading(&self) -> Option<Vec3> {
        let recording = &self.plan.recording;
        for control in recording.controls.iter().skip(self.step).take(FORESIGHT) {
            if let Some(Attack::Shot { direction, .. }) = control.attack {
                return Some(direction);
            }
        }
        let moves = recording.track.windows(2).skip(self.step).take(FORESIGHT).map(|pair| pair[1] - pair[0]);
        let travel: Vec3 = moves.take_while(|step| step.length() < LONGEST_STEP).sum();
        (travel.xz().length() > LEAST_TRAVEL).then_some(travel)
    }
}

fn look_ahead(
    replay: Res<Replay>,
    mut aim: Single<&mut Aim, With<Player>>,
    camera: Single<&FollowCamera>,
    time: Res<Time>,
) {
    let share = damping(TURN_RATE, time.delta_secs());
    let pitch = if camera.config.distance > 0.0 { -LOOK_DOWN } else { 0.0 };
    aim.pitch += (pitch - aim.pitch) * share;
    if let Some(heading) = replay.heading() {
        aim.yaw += turn_between(aim.yaw, yaw_of(heading)) * share;
    }
}
