//! Has the bot play off screen, works the map by its keys, and leaves pictures.

use std::{collections::VecDeque, f32::consts::PI, fs::File, io::Write, path::PathBuf, time::Duration};

use bevy::{
    camera::RenderTarget,
    input::InputSystems,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    time::TimeUpdateStrategy,
};
use bevy_setpiece::{
    automap::ActiveMap,
    character::{Aim, CharacterState},
    rig::Rigged,
    viewer::Viewer,
};
use serde_json::{Value, json};
use setpiece_level::play::STEP;

use super::{
    hud::Notice,
    player::Player,
    replay::Replay,
    stage::{Driver, Stage},
};
use crate::screen::{canvas, open_log, write_picture};

/// Seconds in a frame.
const FRAME: f32 = 2.0 * STEP;
const TURN_FRAMES: u32 = 20;
/// Frames that are drawn before a picture, for layout and pipelines to settle.
const WARM_UP: u32 = 2;
/// How many pictures are taken on the way of a run that is watched.
const WATCH_PICTURES: u32 = 11;

#[derive(Debug, Clone, Copy)]
enum Act {
    /// Lets the bot play for so many frames, or to its end.
    Walk(u32),
    /// Holds a key for so many frames.
    Hold(KeyCode, u32),
    Rest(u32),
    /// Turns right round, in so many frames.
    Turn(u32),
    Picture(&'static str, u32),
}

#[derive(Resource)]
struct Tour {
    folder: PathBuf,
    log: File,
    acts: VecDeque<Act>,
    image: Handle<Image>,
    /// How long the bot has played.
    seconds: f32,
    pictures_asked: u32,
    pictures_written: u32,
    has_failed: bool,
}

/// The walk, in so many frames, with a picture of each view of the map on the way.
fn tour_script(frames: u32) -> VecDeque<Act> {
    use {Act::*, KeyCode::*};
    let tap = |key| [Hold(key, 1), Rest(1)];
    let picture = |name| [Rest(16), Picture(name, WARM_UP)];
    let acts: [&[Act]; _] = [
        &[Rest(2), Picture("start", WARM_UP), Walk(frames / 8), Picture("walking-with-minimap", WARM_UP)],
        &tap(Tab),
        &picture("map-early"),
        &tap(Tab),
        &[Walk(frames / 4), Picture("walking-on", WARM_UP)],
        &tap(KeyT),
        &[Walk(frames / 8), Picture("third-person", WARM_UP)],
        &tap(KeyT),
        &[Walk(frames / 8)],
        &tap(Tab),
        &picture("map-with-markers"),
        &tap(KeyM),
        &picture("map-only"),
        &tap(KeyM),
        &picture("map-disabled"),
        &tap(KeyM),
        &tap(KeyV),
        &picture("map-first-person"),
        &tap(KeyV),
        &[Hold(ArrowUp, 7), Hold(ArrowRight, 13)],
        &picture("map-tumbled"),
        &tap(KeyC),
        &[Hold(KeyX, 16), Hold(KeyW, 11), Hold(KeyE, 16)],
        &picture("map-zoomed-panned-raised"),
        &tap(KeyC),
        &tap(Tab),
        &[Walk(u32::MAX), Turn(TURN_FRAMES), Picture("looking-back", WARM_UP)],
        &tap(Tab),
        &[Hold(KeyZ, 12), Hold(KeyW, 6)],
        &picture("map-at-the-end"),
        &tap(KeyP),
        &picture("palette-amber"),
        &tap(KeyP),
        &picture("palette-parchment"),
        &tap(KeyP),
        &picture("palette-colour-safe"),
    ];
    acts.concat().into()
}

/// The walk, with pictures at even times, and one of how it ends.
fn watch_script(frames: u32) -> VecDeque<Act> {
    let mut acts = VecDeque::new();
    for _ in 0..WATCH_PICTURES {
        acts.extend([Act::Walk(frames / (WATCH_PICTURES + 1)), Act::Picture("watching", WARM_UP)]);
    }
    acts.extend([Act::Walk(u32::MAX), Act::Rest(2), Act::Picture("end", WARM_UP)]);
    acts
}

pub fn begin(app: &mut App, folder: PathBuf, width: u32) -> Result<(), String> {
    let stage = app.world().resource::<Stage>();
    let plan = stage.plan.as_ref().ok_or("the tour has no walk")?;
    let goal = plan.goal.name();
    let frames = (plan.recording.seconds() / FRAME) as u32;
    let acts = if stage.source.driver == Driver::Watch { watch_script(frames) } else { tour_script(frames) };
    let mut tour = Tour {
        log: open_log(&folder)?,
        image: canvas(app, width),
        folder,
        acts,
        seconds: 0.0,
        pictures_asked: 0,
        pictures_written: 0,
        has_failed: false,
    };
    tour.note(json!({ "event": "begin", "goal": goal }));
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.0);
    app.insert_resource(tour)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)))
        .add_systems(PostStartup, |tour: Res<Tour>, mut target: Single<&mut RenderTarget, With<Viewer>>| {
            **target = tour.image.clone().into();
        })
        .add_systems(PreUpdate, (log_notices, play, draw).chain().after(InputSystems).run_if(is_ready));
    Ok(())
}

/// Whether the map has been made, and the mannequin has loaded.
fn is_ready(active: Res<ActiveMap>, rigs: Query<(), With<Rigged>>, replay: Option<Res<Replay>>) -> bool {
    !active.map().floors.is_empty() && !rigs.is_empty() && replay.is_some()
}

impl Tour {
    fn note(&mut self, mut entry: Value) {
        entry["t"] = ((f64::from(self.seconds) * 100.0).round() / 100.0).into();
        self.has_failed |= writeln!(self.log, "{entry}").is_err();
    }
}

fn log_notices(
    mut tour: ResMut<Tour>,
    mut notices: MessageReader<Notice>,
    replay: Res<Replay>,
    player: Single<&CharacterState, With<Player>>,
) {
    tour.seconds = replay.seconds();
    for Notice(words) in notices.read() {
        tour.note(json!({ "event": "notice", "text": words, "position": player.feet() }));
    }
}

fn play(
    tour: ResMut<Tour>,
    replay: Res<Replay>,
    player: Single<(&CharacterState, &mut Aim), With<Player>>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    let tour = tour.into_inner();
    let (state, mut aim) = player.into_inner();
    keys.reset_all();
    let is_over = match tour.acts.front_mut() {
        Some(Act::Walk(frames)) => count_down(frames) || replay.ending.is_some(),
        Some(Act::Hold(key, frames)) => {
            keys.press(*key);
            count_down(frames)
        }
        Some(Act::Turn(frames)) => {
            aim.yaw -= PI / TURN_FRAMES as f32;
            count_down(frames)
        }
        Some(Act::Rest(frames)) => count_down(frames),
        Some(Act::Picture(name, frames)) => {
            let name = *name;
            let is_due = *frames == 0;
            if is_due {
                take_picture(tour, name, &mut commands);
            } else {
                *frames -= 1;
            }
            is_due
        }
        None if tour.pictures_asked > tour.pictures_written => false,
        None => {
            finish(tour, &replay, state.feet(), &mut commands);
            false
        }
    };
    if is_over {
        tour.acts.pop_front();
    }
}

/// Only pictures are drawn, and the world stands still but for the walk.
fn draw(
    tour: Res<Tour>,
    screenshots: Query<(), Added<Screenshot>>,
    mut camera: Single<&mut Camera, With<Viewer>>,
    mut time: ResMut<Time<Virtual>>,
) {
    let next = tour.acts.front();
    camera.is_active =
        matches!(next, Some(Act::Picture(_, frames)) if *frames < WARM_UP) || !screenshots.is_empty();
    time.set_relative_speed(if matches!(next, Some(Act::Walk(_) | Act::Turn(_))) { 1.0 } else { 0.0 });
}

fn finish(tour: &mut Tour, replay: &Replay, feet: Vec3, commands: &mut Commands) {
    let ending = replay.ending.as_ref();
    let arrived = !tour.has_failed && ending.is_some_and(|ending| ending.has_arrived);
    let words = ending.map(|ending| &ending.words);
    tour.note(json!({ "event": "end", "arrived": arrived, "position": feet, "text": words }));
    eprintln!(
        "The tour {}, and left {} pictures in {}",
        if arrived { "got to its end" } else { "failed" },
        tour.pictures_written,
        tour.folder.display()
    );
    commands.write_message(if arrived { AppExit::Success } else { AppExit::error() });
}

fn count_down(frames: &mut u32) -> bool {
    *frames = frames.saturating_sub(1);
    *frames == 0
}

fn take_picture(tour: &mut Tour, name: &str, commands: &mut Commands) {
    tour.pictures_asked += 1;
    let file = format!("{:02}-{name}.png", tour.pictures_asked);
    tour.note(json!({ "event": "picture", "file": file }));
    let path = tour.folder.join(&file);
    commands.spawn(Screenshot::image(tour.image.clone())).observe(
        move |taken: On<ScreenshotCaptured>, mut tour: ResMut<Tour>| {
            if let Err(error) = write_picture(&taken.image, &path) {
                eprintln!("error: {error}");
                tour.has_failed = true;
            }
            tour.pictures_written += 1;
        },
    );
}
