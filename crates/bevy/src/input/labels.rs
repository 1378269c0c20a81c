//! What is printed on each key.
//!
//! A `KeyCode` is a place on the keyboard, and a window tells a key's letter only as that key is pressed. So the letters
//! are learnt, and one that gives a common layout away labels the rest.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    platform::collections::HashMap,
    prelude::*,
};

use super::{Binding, Device};
use crate::words::Words;

/// The keys that differ between layouts, row by row.
const PLACES: [KeyCode; 33] = {
    use KeyCode::*;
    [
        KeyQ,
        KeyW,
        KeyE,
        KeyR,
        KeyT,
        KeyY,
        KeyU,
        KeyI,
        KeyO,
        KeyP,
        BracketLeft,
        BracketRight,
        KeyA,
        KeyS,
        KeyD,
        KeyF,
        KeyG,
        KeyH,
        KeyJ,
        KeyK,
        KeyL,
        Semicolon,
        Quote,
        KeyZ,
        KeyX,
        KeyC,
        KeyV,
        KeyB,
        KeyN,
        KeyM,
        Comma,
        Period,
        Slash,
    ]
};

/// A common keyboard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum Layout {
    /// That of the United States, and the letters of most others.
    #[default]
    Qwerty,
    /// French and Belgian.
    Azerty,
    /// German, and those of central Europe.
    Qwertz,
    /// Dvorak's.
    Dvorak,
    /// Colemak.
    Colemak,
}

impl Layout {
    const ALL: [Self; 5] = [Self::Qwerty, Self::Azerty, Self::Qwertz, Self::Dvorak, Self::Colemak];

    fn printed_on(self, key: KeyCode) -> Option<char> {
        let rows = match self {
            Self::Qwerty => "QWERTYUIOP[]ASDFGHJKL;'ZXCVBNM,./",
            Self::Azerty => "AZERTYUIOP^$QSDFGHJKLMÙWXCVBN,;:!",
            Self::Qwertz => "QWERTZUIOPÜ+ASDFGHJKLÖÄYXCVBNM,.-",
            Self::Dvorak => "',.PYFGCRL/=AOEUIDHTNS-;QJKXBMWVZ",
            Self::Colemak => "QWFPGJLUY;[]ARSTDHNEIO'ZXCVBKM,./",
        };
        rows.chars().nth(PLACES.iter().position(|&place| place == key)?)
    }
}

/// What is printed on the player's keys, as far as their presses have shown.
#[derive(Resource, Debug, Clone, Default)]
pub struct KeyLabels {
    /// That of the keys that have not been pressed. Keep it with your settings, and prompts are right from the first.
    pub layout: Layout,
    learnt: HashMap<KeyCode, char>,
}

impl KeyLabels {
    /// A key's label.
    pub fn key(&self, key: KeyCode, words: &Words) -> String {
        if let Some(letter) = self.learnt.get(&key).copied().or(self.layout.printed_on(key)) {
            return letter.into();
        }
        let name = format!("{key:?}").replace("Control", "Ctrl");
        let bare = ["Digit", "Arrow"].into_iter().find_map(|prefix| name.strip_prefix(prefix));
        // Of a key that comes in pairs, the left one is the usual.
        let label = match (bare.or(name.strip_suffix("Left")), name.strip_suffix("Right")) {
            (Some(bare), _) => bare.to_owned(),
            (None, Some(bare)) => format!("Right {bare}"),
            (None, None) => name.clone(),
        };
        words.find(&format!("key-{label}")).unwrap_or(label)
    }

    /// A binding's label on a device. A gamepad's buttons are named as an Xbox pad's are.
    pub fn of(&self, binding: Binding, device: Device, words: &Words) -> String {
        match (device, binding.mouse) {
            (Device::Gamepad, _) => {
                let label = button_label(binding.button);
                words.find(&format!("button-{label}")).unwrap_or(label)
            }
            (_, Some(button)) if binding.key == Binding::NO_KEY => mouse_label(button, words),
            _ => self.key(binding.key, words),
        }
    }

    fn learn(&mut self, key: KeyCode, letter: char) {
        // The player has switched to another layout.
        if self.learnt.get(&key).is_some_and(|&known| known != letter) {
            self.learnt.clear();
        }
        self.learnt.insert(key, letter);
        let agrees = |layout: &Layout| {
            self.learnt.iter().all(|(&key, &letter)| layout.printed_on(key) == Some(letter))
        };
        if let Some(layout) = [self.layout].into_iter().chain(Layout::ALL).find(agrees) {
            self.layout = layout;
        }
    }
}

fn mouse_label(button: MouseButton, words: &Words) -> String {
    let number: u32 = match button {
        MouseButton::Left => return words.say("control-click"),
        MouseButton::Right => return words.say("control-right-click"),
        MouseButton::Middle => return words.say("control-middle-click"),
        MouseButton::Back => 4,
        MouseButton::Forward => 5,
        MouseButton::Other(number) => number.into(),
    };
    words.say_with("control-mouse-button", &[("number", number.into())])
}

fn button_label(button: GamepadButton) -> String {
    use GamepadButton::*;
    match button {
        South => "A".into(),
        East => "B".into(),
        West => "X".into(),
        North => "Y".into(),
        LeftTrigger => "LB".into(),
        RightTrigger => "RB".into(),
        LeftTrigger2 => "LT".into(),
        RightTrigger2 => "RT".into(),
        LeftThumb => "LS".into(),
        RightThumb => "RS".into(),
        other => format!("{other:?}").replace("DPad", "D-pad "),
    }
}

pub fn learn(
    mut presses: MessageReader<KeyboardInput>,
    keys: Option<Res<ButtonInput<KeyCode>>>,
    mut labels: ResMut<KeyLabels>,
) {
    let is_down = |pair: [KeyCode; 2]| keys.as_ref().is_some_and(|keys| keys.any_pressed(pair));
    for press in presses.read() {
        let Key::Character(text) = &press.logical_key else { continue };
        let mut letters = text.chars().flat_map(char::to_uppercase);
        let (Some(letter), None) = (letters.next(), letters.next()) else { continue };
        let is_modified = is_down([KeyCode::AltLeft, KeyCode::AltRight])
            || (is_down([KeyCode::ShiftLeft, KeyCode::ShiftRight]) && !letter.is_alphabetic());
        // A keyboard for another script has Latin letters printed on it too.
        let is_latin = letter < '\u{250}' && !letter.is_control();
        if press.state.is_pressed()
            && is_latin
            && !is_modified
            && PLACES.contains(&press.key_code)
            && labels.learnt.get(&press.key_code) != Some(&letter)
        {
            labels.learn(press.key_code, letter);
        }
    }
}
