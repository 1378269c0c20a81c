//! Mouse, keyboard and gamepad, any of which may be missing.

#[cfg(any(feature = "automap", feature = "hand"))]
use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*};

/// A key and a gamepad's button that do the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Reflect)]
pub struct Binding {
    /// The key.
    pub key: KeyCode,
    /// The button.
    pub button: GamepadButton,
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Devices<'w, 's> {
    pub keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    buttons: Option<Res<'w, ButtonInput<MouseButton>>>,
    motion: Option<Res<'w, AccumulatedMouseMotion>>,
    #[cfg(any(feature = "automap", feature = "hand"))]
    scroll: Option<Res<'w, AccumulatedMouseScroll>>,
    pub pads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    pub fn key(&self, key: KeyCode) -> f32 {
        f32::from(self.keys.as_ref().is_some_and(|keys| keys.pressed(key)))
    }

    pub fn tapped(&self, binding: Binding) -> bool {
        self.keys.as_ref().is_some_and(|keys| keys.just_pressed(binding.key))
            || self.pads.iter().any(|pad| pad.just_pressed(binding.button))
    }

    /// A tap that came and went within one frame counts.
    pub fn held(&self, binding: Binding) -> bool {
        self.key(binding.key) > 0.0
            || self.tapped(binding)
            || self.pads.iter().any(|pad| pad.pressed(binding.button))
    }

    #[cfg(feature = "automap")]
    pub fn axis(&self, [less, more]: [Binding; 2]) -> f32 {
        f32::from(self.held(more)) - f32::from(self.held(less))
    }

    pub fn stick(&self, [up, left, down, right]: [KeyCode; 4], of_pad: fn(&Gamepad) -> Vec2) -> Vec2 {
        Vec2::new(self.key(right) - self.key(left), self.key(up) - self.key(down))
            + self.pads.iter().map(of_pad).sum::<Vec2>()
    }

    pub fn button(&self, button: MouseButton) -> bool {
        self.buttons.as_ref().is_some_and(|buttons| buttons.pressed(button))
    }

    /// Pixels.
    pub fn motion(&self) -> Vec2 {
        self.motion.as_ref().map_or(Vec2::ZERO, |motion| motion.delta)
    }

    #[cfg(feature = "automap")]
    pub fn drag(&self, button: MouseButton) -> Vec2 {
        self.motion() * f32::from(self.button(button))
    }

    /// Notches.
    #[cfg(any(feature = "automap", feature = "hand"))]
    pub fn wheel(&self) -> f32 {
        let per_notch = |unit| {
            if unit == MouseScrollUnit::Line { 1.0 } else { MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR }
        };
        self.scroll.as_ref().map_or(0.0, |scroll| scroll.delta.y / per_notch(scroll.unit))
    }
}
