//! Mouse, keyboard and gamepad.

use bevy::prelude::*;
use setpiece::automap::{ViewControls, ViewInput};

use super::AutomapDisplay;
use crate::{
    input::{Binding, Controls, PlayerInput, Presses},
    pause::{CursorLoan, Pause},
    seat::{PerSeat, PerSeatMut, Seat, Seated},
    theme::Looks,
};

/// A pause that begins within this many frames of the map's opening is for the map, which goes on working in it.
const FRAMES_TO_PAUSE: u32 = 2;

/// The map's controls. The help on screen follows them. The mouse and the sticks also pan and tumble.
#[derive(Resource, Debug, Clone, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
pub struct AutomapControls {
    /// Whether input is read at all. Turn it off while a menu is up that does not pause.
    pub enabled: bool,
    /// Opens and closes the map.
    pub open: Binding,
    /// Up, left, down and right. Until you change them, they are the keys that the player walks with.
    pub pan: [KeyCode; 4],
    /// Up, left, down and right. Until you change them, they are the keys that the player looks with.
    pub tumble: [KeyCode; 4],
    /// Out and in.
    pub zoom: [Binding; 2],
    /// Down and up.
    pub height: [Binding; 2],
    /// Goes back to the player.
    pub recentre: Binding,
    /// Looks from the player's own eyes.
    pub first_person: Binding,
    /// The next palette.
    pub palette: Binding,
    /// The next mode.
    pub mode: Binding,
}

impl Default for AutomapControls {
    fn default() -> Self {
        use {GamepadButton::*, KeyCode as Key};
        let bind = Binding::new;
        Self {
            enabled: true,
            open: bind(Key::Tab, Select),
            pan: [Key::KeyW, Key::KeyA, Key::KeyS, Key::KeyD],
            tumble: [Key::ArrowUp, Key::ArrowLeft, Key::ArrowDown, Key::ArrowRight],
            zoom: [bind(Key::KeyZ, LeftTrigger2), bind(Key::KeyX, RightTrigger2)],
            height: [bind(Key::KeyQ, LeftTrigger), bind(Key::KeyE, RightTrigger)],
            recentre: bind(Key::KeyC, South),
            first_person: bind(Key::KeyV, North),
            palette: bind(Key::KeyP, West),
            mode: bind(Key::KeyM, East),
        }
    }
}

impl Seated for AutomapControls {
    fn for_another_seat(&self) -> Self {
        self.clone()
    }
}

#[derive(Resource, Default)]
pub struct Steering {
    /// What the player asked of the view in this frame.
    pub input: ViewInput,
    /// The frames of play for which the map has been open.
    frames_open: u32,
}

impl Seated for Steering {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

impl Steering {
    /// Whether a pause would be the open map's own, and not a menu's.
    pub fn owns_pause(&self) -> bool {
        self.frames_open <= FRAMES_TO_PAUSE
    }
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Bindings<'w> {
    map: PerSeat<'w, AutomapControls>,
    shared: PerSeat<'w, Controls>,
}

impl Bindings<'_> {
    /// A player's controls, with the keys that they walk and look with.
    pub fn of(&self, seat: Seat) -> AutomapControls {
        let usual = AutomapControls::default();
        let mut controls = self.map.get(seat).clone();
        if controls.pan == usual.pan {
            controls.pan = self.shared.get(seat).walk;
        }
        if controls.tumble == usual.tumble {
            controls.tumble = self.shared.get(seat).look;
        }
        controls
    }
}

pub fn read(
    mut presses: Presses,
    bindings: Bindings,
    time: Res<Time<Real>>,
    pause: Res<Pause>,
    mut displays: PerSeatMut<AutomapDisplay>,
    mut steerings: PerSeatMut<Steering>,
    mut cursor: ResMut<CursorLoan>,
) {
    for seat in displays.seats() {
        let controls = bindings.of(seat);
        let mut display = displays.get_mut(seat);
        let mut steering = steerings.get_mut(seat);
        let was_open = display.open;
        steering.input = ViewInput::default();
        if !was_open {
            steering.frames_open = 0;
        } else if !pause.is_paused {
            steering.frames_open = steering.frames_open.saturating_add(1);
        }

        let input = if was_open && steering.owns_pause() { presses.in_menu(seat) } else { presses.of(seat) };
        // A player may have bound the key that opens it to one of the map's own, which then does nothing else.
        if controls.enabled && input.tapped(controls.open) {
            display.open = !was_open;
        } else if controls.enabled && was_open {
            if input.tapped(controls.palette) {
                display.palette = display.palette.next();
            }
            if input.tapped(controls.mode) {
                display.mode = display.mode.next();
            }
            steering.input = controls.view_input(&input, time.delta_secs());
        }
        if was_open || display.open {
            presses.capture(seat);
        }
        if display.open && presses.has_mouse(seat) {
            cursor.is_wanted = true;
        }
    }
}

impl AutomapControls {
    fn view_input(&self, input: &PlayerInput, seconds: f32) -> ViewInput {
        let controls = ViewControls {
            tumble_stick: input.stick(self.tumble, Gamepad::right_stick),
            pan_stick: input.stick(self.pan, Gamepad::left_stick),
            tumble_drag: input.drag(MouseButton::Left),
            pan_drag: input.drag(MouseButton::Right),
            zoom_axis: input.axis(self.zoom),
            wheel: input.wheel(),
            height_axis: input.axis(self.height),
        };
        ViewInput {
            recentre: input.tapped(self.recentre),
            toggle_first_person: input.tapped(self.first_person),
            ..controls.input(seconds)
        }
    }

    /// Each control's name, and the id of what it does.
    pub(super) fn help(&self, seat: Seat, looks: &Looks) -> [(String, &'static str); 9] {
        let name = |binding: Binding| looks.label(seat, binding);
        let pair = |bindings: [Binding; 2]| bindings.map(name).join(" ");
        let or_mouse = |keys: String, mouse: &str| {
            if looks.has_gamepad(seat) { keys } else { format!("{keys} / {}", looks.words.say(mouse)) }
        };
        let stick = |keys: [KeyCode; 4], stick: &str| match keys {
            _ if looks.has_gamepad(seat) => looks.words.say(stick),
            [KeyCode::ArrowUp, ..] => looks.words.say("control-arrows"),
            _ => keys.map(|key| looks.key_label(key)).concat(),
        };
        [
            (or_mouse(stick(self.pan, "control-left-stick"), "control-right-drag"), "map-pan"),
            (or_mouse(stick(self.tumble, "control-right-stick"), "control-drag"), "map-tumble"),
            (or_mouse(pair(self.zoom), "control-wheel"), "map-zoom"),
            (pair(self.height), "map-height"),
            (name(self.recentre), "map-recentre"),
            (name(self.first_person), "map-first-person"),
            (name(self.palette), "map-palette"),
            (name(self.mode), "map-mode"),
            (name(self.open), "map-close"),
        ]
    }
}
