//! Records a game's input, and plays it again.
//!
//! A recording is lines of JSON: an [`Opening`], and then a [`Frame`] for each frame.

use std::{
    collections::VecDeque,
    fs::File,
    hash::{DefaultHasher, Hasher},
    io::Write,
    path::Path,
    time::Duration,
};

use bevy::{
    input::{
        ButtonState,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
            RawGamepadButtonChangedEvent, RawGamepadEvent,
        },
        keyboard::{Key, KeyboardInput},
        mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    time::{TimeSystems, TimeUpdateStrategy},
    window::WindowFocused,
};
use bevy_setpiece::save::Snapshot;
use serde::{Deserialize, Serialize};

use super::{assets::Library, settings::Settings, story::Story};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Opening {
    version: u32,
    #[serde(deserialize_with = "Story::checked")]
    story: Story,
    settings: Settings,
}

impl Opening {
    pub fn of(world: &World) -> Self {
        Self {
            version: VERSION,
            story: world.resource::<Story>().clone(),
            settings: world.resource::<Settings>().clone(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    Key(KeyCode, bool),
    Button(MouseButton, bool),
    Motion(Vec2),
    /// Notches.
    Wheel(f32),
    /// As shares of the window's size.
    Cursor(Vec2),
    PadButton(GamepadButton, f32),
    PadAxis(GamepadAxis, f32),
    Focus(bool),
}

/// Its nanoseconds, and what the player did before it.
#[derive(Serialize, Deserialize)]
struct Frame(u32, Vec<Input>);

#[derive(Resource)]
pub struct Recording {
    opening: Opening,
    frames: VecDeque<Frame>,
}

/// The gamepad that stands for whichever was used.
#[derive(Resource)]
struct Pad(Entity);

impl Input {
    /// Does what the device would have done.
    pub fn send(self, world: &mut World) {
        let state = |is_down| if is_down { ButtonState::Pressed } else { ButtonState::Released };
        let (window, pad) =
            (Entity::PLACEHOLDER, world.get_resource::<Pad>().map_or(Entity::PLACEHOLDER, |pad| pad.0));
        match self {
            Self::Key(key_code, is_down) => {
                world.write_message(KeyboardInput {
                    key_code,
                    logical_key: Key::Dead(None),
                    state: state(is_down),
                    text: None,
                    repeat: false,
                    window,
                });
            }
            Self::Button(button, is_down) => {
                _ = world.write_message(MouseButtonInput { button, state: state(is_down), window })
            }
            Self::Motion(delta) => _ = world.write_message(MouseMotion { delta }),
            Self::Wheel(y) => {
                _ = world.write_message(MouseWheel {
                    unit: MouseScrollUnit::Line,
                    x: 0.0,
                    y,
                    window,
                    phase: TouchPhase::Moved,
                })
            }
            Self::Cursor(at) => {
                for mut window in world.query::<&mut Window>().iter_mut(world) {
                    let at = at * window.size();
                    window.set_cursor_position(Some(at));
                }
            }
            Self::PadButton(button, value) => {
                _ = world.write_message(RawGamepadEvent::from(RawGamepadButtonChangedEvent::new(
                    pad, button, value,
                )))
            }
            Self::PadAxis(axis, value) => {
                _ = world
                    .write_message(RawGamepadEvent::from(RawGamepadAxisChangedEvent::new(pad, axis, value)))
            }
            Self::Focus(focused) => _ = world.write_message(WindowFocused { window, focused }),
        }
    }
}

fn is_loaded(library: Res<Library>) -> bool {
    library.is_loaded
}

pub fn read(path: &Path) -> Result<Recording, String> {
    let fault = |cause: String| format!("{}: {cause}", path.display());
    let text = std::fs::read_to_string(path).map_err(|error| fault(error.to_string()))?;
    let mut values = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let opening = Opening::deserialize(&mut values).map_err(|error| fault(error.to_string()))?;
    if opening.version > VERSION {
        return Err(fault(format!(
            "it has version {}, and this release reads up to {VERSION}",
            opening.version
        )));
    }
    let frames = values.into_iter().collect::<Result<_, _>>().map_err(|error| fault(error.to_string()))?;
    Ok(Recording { opening, frames })
}

pub fn play(app: &mut App, recording: Recording) {
    let (pad, name) = (app.world_mut().spawn_empty().id(), "A recording".into());
    app.world_mut().write_message(GamepadConnectionEvent::new(
        pad,
        GamepadConnection::Connected { name, vendor_id: None, product_id: None },
    ));
    app.insert_resource(recording.opening.story.clone())
        .insert_resource(recording.opening.settings.clone().within_range())
        .insert_resource(recording)
        .insert_resource(Pad(pad))
        .add_plugins(super::walls::plugin)
        .add_systems(First, send.run_if(is_loaded).before(TimeSystems))
        .add_systems(Last, sum_up.run_if(on_message::<AppExit>).after(bevy::window::ExitSystems));
}

fn send(world: &mut World) {
    world.resource_mut::<Messages<KeyboardInput>>().clear();
    world.resource_mut::<Messages<MouseButtonInput>>().clear();
    world.resource_mut::<Messages<MouseMotion>>().clear();
    world.resource_mut::<Messages<MouseWheel>>().clear();
    world.resource_mut::<Messages<WindowFocused>>().clear();
    let Frame(nanoseconds, inputs) =
        world.resource_mut::<Recording>().frames.pop_front().unwrap_or(Frame(0, Vec::new()));
    world.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(nanoseconds.into())));
    inputs.into_iter().for_each(|input| input.send(world));
    if world.resource::<Recording>().frames.is_empty() {
        world.write_message(AppExit::Success);
    }
}

type Devices<'w, 's> = (
    (
        MessageReader<'w, 's, KeyboardInput>,
        MessageReader<'w, 's, MouseButtonInput>,
        MessageReader<'w, 's, MouseMotion>,
    ),
    (
        MessageReader<'w, 's, MouseWheel>,
        MessageReader<'w, 's, RawGamepadEvent>,
        MessageReader<'w, 's, WindowFocused>,
    ),
);

pub fn record(app: &mut App, path: &Path, opening: &Opening) -> Result<(), String> {
    let name = path.display().to_string();
    let mut file = File::create(path).map_err(|error| format!("{name}: {error}"))?;
    let mut write = move |line: serde_json::Result<String>| -> Result<(), String> {
        let written = line.map_err(Into::into).and_then(|line| file.write_all((line + "\n").as_bytes()));
        written.map_err(|error| format!("{name}: {error}"))
    };
    write(serde_json::to_string(opening))?;
    let note = move |devices: Devices,
                     (window, time): (Single<&Window>, Res<Time<Real>>),
                     mut cursor: Local<Option<Vec2>>| {
        let ((mut keys, mut buttons, mut motions), (mut wheels, mut pads, mut focus)) = devices;
        let notches = |own: &MouseWheel| {
            if own.unit == MouseScrollUnit::Line {
                own.y
            } else {
                own.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR
            }
        };
        let mut inputs =
            Vec::from_iter(keys.read().map(|own| Input::Key(own.key_code, own.state.is_pressed())));
        inputs.extend(buttons.read().map(|own| Input::Button(own.button, own.state.is_pressed())));
        inputs.extend(motions.read().map(|own| own.delta).reduce(|a, b| a + b).map(Input::Motion));
        inputs.extend(wheels.read().map(notches).map(Input::Wheel));
        inputs.extend(focus.read().map(|own| Input::Focus(own.focused)));
        inputs.extend(pads.read().filter_map(|event| match event {
            RawGamepadEvent::Button(own) => Some(Input::PadButton(own.button, own.value)),
            RawGamepadEvent::Axis(own) => Some(Input::PadAxis(own.axis, own.value)),
            RawGamepadEvent::Connection(_) => None,
        }));
        let at = window.cursor_position().map(|at| at / window.size());
        inputs.extend(at.filter(|_| std::mem::replace(&mut *cursor, at) != at).map(Input::Cursor));
        let frame = Frame(time.delta().as_nanos().try_into().unwrap_or(u32::MAX), inputs);
        write(serde_json::to_string(&frame))
            .unwrap_or_else(|error| error_once!("the recording stops: {error}"));
    };
    app.add_systems(First, note.run_if(is_loaded).after(TimeSystems))
        .add_systems(Last, sum_up.run_if(on_message::<AppExit>).after(bevy::window::ExitSystems));
    Ok(())
}

fn sum_up(world: &mut World) -> Result {
    let (snapshot, story, mut hasher) =
        (Snapshot::take(world)?, world.resource::<Story>(), DefaultHasher::new());
    let state = serde_json::to_string(&(snapshot, story))?;
    debug!("it ends with {state}");
    hasher.write(state.as_bytes());
    println!("It ends in the {}, with hash {:016x}", story.room.name(), hasher.finish());
    Ok(())
}
