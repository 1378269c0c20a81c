//! Frees the mouse's cursor for a while.

use godot::{
    classes::{Input, input::MouseMode},
    prelude::*,
};

/// The cursor is visible for as long as this lives, and then goes back to how the game had it.
pub struct CursorLoan {
    earlier: MouseMode,
}

impl CursorLoan {
    pub fn take() -> Self {
        let earlier = Input::singleton().get_mouse_mode();
        Input::singleton().set_mouse_mode(MouseMode::VISIBLE);
        Self { earlier }
    }
}

impl Drop for CursorLoan {
    fn drop(&mut self) {
        // If the game has set another mode since, that stands.
        if Input::singleton().get_mouse_mode() == MouseMode::VISIBLE {
            Input::singleton().set_mouse_mode(self.earlier);
        }
    }
}
