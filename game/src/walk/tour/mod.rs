//! Plays unattended and off screen, through the keyboard and the mouse alone, and leaves pictures.

mod plan;

use std::{collections::VecDeque, fs::File, io::Write, path::PathBuf, time::Duration};

use bevy::{
    camera::RenderTarget,
    input::{InputSystems, mouse::AccumulatedMouseMotion},
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    time::TimeUpdateStrategy,
};
use bevy_setpiece::automap::ActiveMap;
use serde_json::{Value, json};

use crate::screen::{canvas, open_log, write_picture};
use crate::walk::{
    player::{Walk, describe},
    sim::{
        LOOK,
        pilot::{FRAME, Pilot},
    },
    stage::Stage,
    view::View,
};

const TURN_FRAMES: u32 = 40;
/// Frames that are drawn before a picture, for layout and pipelines to settle.
const WARM_UP: u32 = 2;

#[derive(Debug, Clone, Copy)]
enum Act {
    /// Follows the route for so many frames, or to its end.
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
    pilot: Pilot,
    acts: VecDeque<Act>,
    image: Handle<Image>,
    frame: u32,
    /// Pictures asked for, and written.
    pictures: [u32; 2],
    has_failed: bool,
}

fn script(frames: u32) -> VecDeque<Act> {
    use {Act::*, KeyCode::*};
    let tap = |key| [Hold(key, 1), Rest(1)];
    let picture = |name| [Rest(30), Picture(name, WARM_UP)];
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
        &[Hold(ArrowUp, 14), Hold(ArrowRight, 25)],
        &picture("map-tumbled"),
        &tap(KeyC),
        &[Hold(KeyX, 30), Hold(KeyW, 20), Hold(KeyE, 30)],
        &picture("map-zoomed-panned-raised"),
        &tap(KeyC),
        &tap(Tab),
        &[Walk(u32::MAX), Turn(TURN_FRAMES), Picture("looking-back", WARM_UP)],
        &tap(Tab),
        &[Hold(KeyZ, 22), Hold(KeyW, 12)],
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

pub fn begin(app: &mut App, folder: PathBuf, width: u32) -> Result<(), String> {
    let stage = app.world().resource::<Stage>();
    let plan = plan::choose(stage)
        .ok_or_else(|| format!("{}: the tour finds no way to walk", stage.source.name()))?;
    let (log, image) = (open_log(&folder)?, canvas(app, width));
    let acts = script(plan.frames);
    let mut tour =
        Tour { folder, log, pilot: plan.pilot, acts, image, frame: 0, pictures: [0; 2], has_failed: false };
    tour.note(json!({ "event": "begin", "goal": plan.goal }));
    app.insert_resource(tour)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)))
        .add_systems(Startup, |tour: Res<Tour>, mut target: Single<&mut RenderTarget, With<View>>| {
            **target = tour.image.clone().into();
        })
        .add_systems(PreUpdate, play.after(InputSystems));
    Ok(())
}

impl Tour {
    fn note(&mut self, mut entry: Value) {
        entry["t"] = ((f64::from(self.frame) * f64::from(FRAME) * 100.0).round() / 100.0).into();
        self.has_failed |= writeln!(self.log, "{entry}").is_err();
    }
}

fn play(
    mut tour: ResMut<Tour>,
    (walk, active, time): (Res<Walk>, Res<ActiveMap>, Res<Time>),
    (mut keys, mut mouse): (ResMut<ButtonInput<KeyCode>>, ResMut<AccumulatedMouseMotion>),
    mut camera: Single<&mut Camera, With<View>>,
    mut virtual_time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    let tour = &mut *tour;
    keys.reset_all();
    camera.is_active = matches!(tour.acts.front(), Some(Act::Picture(..)));
    // The world stands still between the walk's parts, so that the walk goes as it was rehearsed.
    let is_ready = !active.map().floors.is_empty();
    let is_walking = is_ready && time.delta_secs() > 0.0;
    let is_over = match tour.acts.front_mut() {
        _ if !is_ready => false,
        Some(Act::Walk(_)) if !is_walking => false,
        Some(Act::Walk(frames)) => {
            *frames = frames.saturating_sub(1);
            let is_last = *frames == 0;
            tour.frame += 1;
            for words in walk.events.iter().filter_map(|&event| describe(&walk, event)) {
                tour.note(json!({ "event": "notice", "text": words, "position": walk.body.feet() }));
            }
            let input = tour.pilot.steer(&walk);
            if let Some(input) = input {
                let wanted = [
                    (KeyCode::KeyW, input.walk.y > 0.0),
                    (KeyCode::Space, input.jump),
                    (KeyCode::ControlLeft, input.crouch),
                    (KeyCode::KeyF, input.shoot),
                ];
                wanted.into_iter().filter(|(_, held)| *held).for_each(|(key, _)| keys.press(key));
                mouse.delta = input.look;
            }
            tour.has_failed |= tour.pilot.is_stuck();
            is_last || input.is_none() || tour.has_failed
        }
        Some(Act::Hold(key, frames)) => {
            keys.press(*key);
            count_down(frames)
        }
        Some(Act::Turn(frames)) => {
            mouse.delta = Vec2::X * std::f32::consts::PI / LOOK / TURN_FRAMES as f32;
            count_down(frames)
        }
        Some(Act::Rest(frames)) => count_down(frames),
        Some(Act::Picture(name, frames)) => {
            let name = *name;
            let is_due = count_down(frames);
            if is_due {
                take_picture(tour, name, &mut commands);
            }
            is_due
        }
        None if tour.pictures[0] > tour.pictures[1] => false,
        None => {
            let arrived = !tour.has_failed && tour.pilot.progress() >= 1.0;
            tour.note(json!({ "event": "end", "arrived": arrived, "position": walk.body.feet() }));
            eprintln!(
                "The tour {}, and left {} pictures in {}",
                if arrived { "got to its end" } else { "failed" },
                tour.pictures[1],
                tour.folder.display()
            );
            commands.write_message(if arrived { AppExit::Success } else { AppExit::error() });
            false
        }
    };
    if is_over {
        tour.acts.pop_front();
    }
    virtual_time.set_relative_speed(f32::from(
        is_ready && matches!(tour.acts.front(), Some(Act::Walk(_) | Act::Turn(_))),
    ));
}

fn count_down(frames: &mut u32) -> bool {
    *frames = frames.saturating_sub(1);
    *frames == 0
}

fn take_picture(tour: &mut Tour, name: &str, commands: &mut Commands) {
    tour.pictures[0] += 1;
    let file = format!("{:02}-{name}.png", tour.pictures[0]);
    tour.note(json!({ "event": "picture", "file": file }));
    let path = tour.folder.join(&file);
    commands.spawn(Screenshot::image(tour.image.clone())).observe(
        move |taken: On<ScreenshotCaptured>, mut tour: ResMut<Tour>| {
            tour.has_failed |=
                write_picture(&taken.image, &path).inspect_err(|error| eprintln!("error: {error}")).is_err();
            tour.pictures[1] += 1;
        },
    );
}
