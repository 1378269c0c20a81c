//! Reads the devices: all of them, or one seat's.

use bevy::{
    ecs::system::SystemParam,
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};

use super::{Binding, seating::Assigned};
use crate::seat::{PerSeatMut, Seat};

/// Some devices, in this frame. The default has none.
#[derive(Debug, Clone, Default)]
pub struct PlayerInput<'a> {
    pub(super) keys: Option<&'a ButtonInput<KeyCode>>,
    pub(super) pads: Vec<&'a Gamepad>,
    buttons: Option<&'a ButtonInput<MouseButton>>,
    motion: Vec2,
    wheel: f32,
}

impl PlayerInput<'_> {
    /// 1 while it is down, and otherwise 0.
    pub fn key(&self, key: KeyCode) -> f32 {
        if key != Binding::NO_KEY && self.keys.is_some_and(|keys| keys.pressed(key)) { 1.0 } else { 0.0 }
    }

    /// Whether a key went down in this frame.
    pub fn key_tapped(&self, key: KeyCode) -> bool {
        key != Binding::NO_KEY && self.keys.is_some_and(|keys| keys.just_pressed(key))
    }

    /// Whether it went down in this frame.
    pub fn tapped(&self, binding: Binding) -> bool {
        self.key_tapped(binding.key)
            || self.buttons.zip(binding.mouse).is_some_and(|(buttons, button)| buttons.just_pressed(button))
            || self.pads.iter().any(|pad| pad.just_pressed(binding.button))
    }

    /// Whether it is down. A tap that came and went within one frame counts.
    pub fn held(&self, binding: Binding) -> bool {
        self.key(binding.key) > 0.0
            || binding.mouse.is_some_and(|button| self.button(button))
            || self.pads.iter().any(|pad| pad.pressed(binding.button))
            || self.tapped(binding)
    }

    /// From -1 to 1.
    pub fn axis(&self, [less, more]: [Binding; 2]) -> f32 {
        f32::from(self.held(more)) - f32::from(self.held(less))
    }

    /// Rightward and upward, from four keys and one of a pad's sticks.
    pub fn stick(&self, [up, left, down, right]: [KeyCode; 4], of_pad: fn(&Gamepad) -> Vec2) -> Vec2 {
        let keys = Vec2::new(self.key(right) - self.key(left), self.key(up) - self.key(down));
        keys + self.pads.iter().map(|pad| of_pad(pad)).sum::<Vec2>()
    }

    /// Whether it is down.
    pub fn button(&self, button: MouseButton) -> bool {
        self.buttons.is_some_and(|buttons| buttons.pressed(button))
    }

    /// Whether the left mouse button went down in this frame.
    pub fn clicked(&self) -> bool {
        self.buttons.is_some_and(|buttons| buttons.just_pressed(MouseButton::Left))
    }

    /// Pixels that the mouse has moved, rightward and downward.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// The same, while a button is down.
    pub fn drag(&self, button: MouseButton) -> Vec2 {
        if self.button(button) { self.motion } else { Vec2::ZERO }
    }

    /// Notches.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }
}

/// All the devices at once, whoever's they are and in a pause too. Each method is that of [`PlayerInput`].
#[derive(SystemParam)]
pub struct Devices<'w, 's> {
    keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    buttons: Option<Res<'w, ButtonInput<MouseButton>>>,
    motion: Option<Res<'w, AccumulatedMouseMotion>>,
    scroll: Option<Res<'w, AccumulatedMouseScroll>>,
    pads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    fn all(&self) -> PlayerInput<'_> {
        self.some(true, true, self.pads.iter())
    }

    fn some<'a>(
        &'a self,
        keyboard: bool,
        mouse: bool,
        pads: impl Iterator<Item = &'a Gamepad>,
    ) -> PlayerInput<'a> {
        let mut input = PlayerInput { pads: pads.collect(), ..default() };
        if keyboard {
            input.keys = self.keys.as_deref();
        }
        if mouse {
            input.buttons = self.buttons.as_deref();
            input.motion = self.motion.as_ref().map_or(Vec2::ZERO, |motion| motion.delta);
            input.wheel = self.scroll.as_ref().map_or(0.0, |scroll| match scroll.unit {
                MouseScrollUnit::Line => scroll.delta.y,
                MouseScrollUnit::Pixel => scroll.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
            });
        }
        input
    }

    /// 1 while it is down, and otherwise 0.
    pub fn key(&self, key: KeyCode) -> f32 {
        self.all().key(key)
    }

    /// Whether it went down in this frame.
    pub fn tapped(&self, binding: Binding) -> bool {
        self.all().tapped(binding)
    }

    /// Whether it is down.
    pub fn held(&self, binding: Binding) -> bool {
        self.all().held(binding)
    }

    /// From -1 to 1.
    pub fn axis(&self, bindings: [Binding; 2]) -> f32 {
        self.all().axis(bindings)
    }

    /// Rightward and upward, from four keys and one of a pad's sticks.
    pub fn stick(&self, keys: [KeyCode; 4], of_pad: fn(&Gamepad) -> Vec2) -> Vec2 {
        self.all().stick(keys, of_pad)
    }

    /// Whether it is down.
    pub fn button(&self, button: MouseButton) -> bool {
        self.all().button(button)
    }

    /// Whether the left mouse button went down in this frame.
    pub fn clicked(&self) -> bool {
        self.all().clicked()
    }

    /// Pixels that the mouse has moved, rightward and downward.
    pub fn motion(&self) -> Vec2 {
        self.all().motion()
    }

    /// The same, while a button is down.
    pub fn drag(&self, button: MouseButton) -> Vec2 {
        self.all().drag(button)
    }

    /// Notches.
    pub fn wheel(&self) -> f32 {
        self.all().wheel()
    }
}

/// Each player's input, and presses that do one thing each: in any frame, only the first system to ask for one gets it.
#[derive(SystemParam, Deref)]
pub struct Presses<'w, 's> {
    #[deref]
    devices: Devices<'w, 's>,
    assigned: PerSeatMut<'w, Assigned>,
}

impl Presses<'_, '_> {
    /// A player's devices, for play. They are silent in a pause, and while that player's map is open.
    pub fn of(&self, seat: Seat) -> PlayerInput<'_> {
        if self.is_playing(seat) { self.in_menu(seat) } else { PlayerInput::default() }
    }

    /// A player's devices, whatever else is going on.
    pub fn in_menu(&self, seat: Seat) -> PlayerInput<'_> {
        let assigned = self.assigned.get(seat);
        self.devices.some(assigned.keyboard, assigned.mouse, self.devices.pads.iter_many(&assigned.pads))
    }

    /// Whether a player's devices are there for play.
    pub fn is_playing(&self, seat: Seat) -> bool {
        self.assigned.get(seat).gate.is_open()
    }

    /// Whether a player has the mouse.
    pub fn has_mouse(&self, seat: Seat) -> bool {
        self.assigned.get(seat).mouse
    }

    /// The entities of a player's gamepads.
    pub fn gamepads(&self, seat: Seat) -> &[Entity] {
        &self.assigned.get(seat).pads
    }

    /// Whether a player pressed it in play in this frame, and nothing has taken a press of theirs yet.
    pub fn take_for(&mut self, seat: Seat, binding: Binding) -> bool {
        self.of(seat).tapped(binding) && self.assigned.get_mut(seat).gate.take()
    }

    /// The same, for the left mouse button.
    pub fn take_click_for(&mut self, seat: Seat) -> bool {
        self.of(seat).clicked() && self.assigned.get_mut(seat).gate.take()
    }

    /// Whether the first player pressed it in this frame, in a pause too, and nothing has taken a press yet.
    pub fn take(&mut self, binding: Binding) -> bool {
        self.in_menu(Seat::FIRST).tapped(binding) && self.assigned.get_mut(Seat::FIRST).gate.take_in_menu()
    }

    /// The same, for the left mouse button.
    pub fn take_click(&mut self) -> bool {
        self.in_menu(Seat::FIRST).clicked() && self.assigned.get_mut(Seat::FIRST).gate.take_in_menu()
    }

    /// Keeps a player's input from the mechanics for the rest of this frame, as for a screen of your own that does not
    /// pause. Call it in `PreUpdate`, after [`Prepare`](crate::SetpieceSystems::Prepare).
    pub fn capture(&mut self, seat: Seat) {
        self.assigned.get_mut(seat).gate.is_captured = true;
    }
}
