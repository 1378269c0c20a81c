//! Mouse, keyboard and gamepad, any of which may be missing.

use bevy::{
    ecs::system::SystemParam,
    input::{
        InputSystems,
        mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit},
    },
    prelude::*,
};

/// A key and a gamepad's button that do the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Reflect)]
pub struct Binding {
    /// The key.
    pub key: KeyCode,
    /// The button.
    pub button: GamepadButton,
}

impl Binding {
    /// From its two halves.
    pub const fn new(key: KeyCode, button: GamepadButton) -> Self {
        Self { key, button }
    }

    /// What is printed on it: on a US keyboard, or an Xbox pad.
    pub fn label(&self, device: Device) -> String {
        use GamepadButton::*;
        match self.button {
            _ if device != Device::Gamepad => key_label(self.key),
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
            DPadUp | DPadLeft | DPadDown | DPadRight => {
                format!("{:?}", self.button).replace("DPad", "D-pad ")
            }
            other => format!("{other:?}"),
        }
    }
}

pub(crate) fn key_label(key: KeyCode) -> String {
    let name = format!("{key:?}").replace("Control", "Ctrl");
    let bare = ["Key", "Digit", "Arrow"].into_iter().find_map(|prefix| name.strip_prefix(prefix));
    // Of a key that comes in pairs, the left one is the usual.
    let right = || name.strip_suffix("Right").map(|name| format!("Right {name}"));
    match key {
        KeyCode::BracketLeft => "[".into(),
        KeyCode::BracketRight => "]".into(),
        _ => bare.or(name.strip_suffix("Left")).map(String::from).or_else(right).unwrap_or(name),
    }
}

/// What the player touched last.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub enum Device {
    /// The keyboard, or the mouse.
    #[default]
    Keyboard,
    /// A gamepad.
    Gamepad,
}

/// Keeps [`Device`] up to date, and lets [`Presses`] work. The mechanics that need it bring it.
pub(crate) struct DevicesPlugin;

impl Plugin for DevicesPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Device>()
            .init_resource::<Taken>()
            .add_systems(PreUpdate, notice.after(InputSystems));
    }
}

fn notice(devices: Devices, mut device: ResMut<Device>, mut taken: ResMut<Taken>) {
    *taken = Taken::default();
    let is_held = |pad: &Gamepad| {
        pad.get_just_pressed().next().is_some()
            || pad.left_stick().length().max(pad.right_stick().length()) > 0.4
    };
    let is_typed = devices.keys.as_ref().is_some_and(|keys| keys.get_just_pressed().next().is_some());
    if devices.pads.iter().any(is_held) {
        device.set_if_neq(Device::Gamepad);
    } else if is_typed || devices.clicked() || devices.motion().length() > 4.0 {
        device.set_if_neq(Device::Keyboard);
    }
}

/// Whether this frame's press has done something.
#[derive(Resource, Default)]
struct Taken(bool);

/// Presses that do one thing each: in any frame, only the first system to ask for one gets it.
#[derive(SystemParam, Deref)]
pub struct Presses<'w, 's> {
    #[deref]
    devices: Devices<'w, 's>,
    taken: ResMut<'w, Taken>,
}

impl Presses<'_, '_> {
    /// Whether it was pressed in this frame, and nothing has taken a press yet.
    pub fn take(&mut self, binding: Binding) -> bool {
        self.devices.tapped(binding) && !std::mem::replace(&mut self.taken.0, true)
    }

    /// The same, for the left mouse button.
    pub fn take_click(&mut self) -> bool {
        self.devices.clicked() && !std::mem::replace(&mut self.taken.0, true)
    }
}

/// All the devices at once.
#[derive(SystemParam)]
pub struct Devices<'w, 's> {
    pub(crate) keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    buttons: Option<Res<'w, ButtonInput<MouseButton>>>,
    motion: Option<Res<'w, AccumulatedMouseMotion>>,
    scroll: Option<Res<'w, AccumulatedMouseScroll>>,
    pub(crate) pads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    /// 1 while it is down, and otherwise 0.
    pub fn key(&self, key: KeyCode) -> f32 {
        f32::from(self.keys.as_ref().is_some_and(|keys| keys.pressed(key)))
    }

    /// Whether it went down in this frame.
    pub fn tapped(&self, binding: Binding) -> bool {
        self.keys.as_ref().is_some_and(|keys| keys.just_pressed(binding.key))
            || self.pads.iter().any(|pad| pad.just_pressed(binding.button))
    }

    /// Whether it is down. A tap that came and went within one frame counts.
    pub fn held(&self, binding: Binding) -> bool {
        self.key(binding.key) > 0.0
            || self.tapped(binding)
            || self.pads.iter().any(|pad| pad.pressed(binding.button))
    }

    /// From -1 to 1.
    pub fn axis(&self, [less, more]: [Binding; 2]) -> f32 {
        f32::from(self.held(more)) - f32::from(self.held(less))
    }

    /// Rightward and upward, from four keys and one of a pad's sticks.
    pub fn stick(&self, [up, left, down, right]: [KeyCode; 4], of_pad: fn(&Gamepad) -> Vec2) -> Vec2 {
        Vec2::new(self.key(right) - self.key(left), self.key(up) - self.key(down))
            + self.pads.iter().map(of_pad).sum::<Vec2>()
    }

    /// Whether it is down.
    pub fn button(&self, button: MouseButton) -> bool {
        self.buttons.as_ref().is_some_and(|buttons| buttons.pressed(button))
    }

    /// Whether the left mouse button went down in this frame.
    pub fn clicked(&self) -> bool {
        self.buttons.as_ref().is_some_and(|buttons| buttons.just_pressed(MouseButton::Left))
    }

    /// Pixels that the mouse has moved, rightward and downward.
    pub fn motion(&self) -> Vec2 {
        self.motion.as_ref().map_or(Vec2::ZERO, |motion| motion.delta)
    }

    /// The same, while a button is down.
    pub fn drag(&self, button: MouseButton) -> Vec2 {
        self.motion() * f32::from(self.button(button))
    }

    /// Notches.
    pub fn wheel(&self) -> f32 {
        let per_notch = |unit| {
            if unit == MouseScrollUnit::Line { 1.0 } else { MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR }
        };
        self.scroll.as_ref().map_or(0.0, |scroll| scroll.delta.y / per_notch(scroll.unit))
    }
}
