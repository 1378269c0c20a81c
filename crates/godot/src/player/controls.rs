//! A player's keys, sticks and mouse.

use godot::{
    classes::{Input, InputEvent, InputEventMouseButton, InputEventMouseMotion, input::MouseMode},
    global::MouseButton,
};
use setpiece::character::{CharacterInput, Look};

use crate::shell::{actions, prelude::*};

/// Radians a second that a stick or a key turns the view, across and up.
const LOOK_SPEED: Vec2 = Vec2::new(2.6, 1.8);

pub fn read(look: Look) -> CharacterInput {
    CharacterInput {
        walk: look.steer(actions::MOVE.read()),
        run: actions::RUN.is_held(),
        crouch: actions::CROUCH.is_held(),
        jump: actions::JUMP.is_held(),
        ..CharacterInput::default()
    }
}

/// Radians to turn right and down, for the stick in a frame.
pub fn stick_turn(seconds: f32) -> Vec2 {
    actions::LOOK.read() * Vec2::new(1.0, -1.0) * LOOK_SPEED * seconds
}

/// The pixels that an event moves a captured mouse.
pub fn mouse_motion(event: &Gd<InputEvent>) -> Vec2 {
    let is_captured = Input::singleton().get_mouse_mode() == MouseMode::CAPTURED;
    match event.clone().try_cast::<InputEventMouseMotion>() {
        Ok(motion) if is_captured => motion.get_screen_relative().to_core(),
        _ => Vec2::ZERO,
    }
}

/// A click captures the mouse, and `ui_cancel` frees it.
pub fn capture_mouse(event: &Gd<InputEvent>) {
    let click = event.clone().try_cast::<InputEventMouseButton>();
    if click.is_ok_and(|click| click.is_pressed() && click.get_button_index() == MouseButton::LEFT) {
        Input::singleton().set_mouse_mode(MouseMode::CAPTURED);
    } else if event.is_action_pressed("ui_cancel") {
        Input::singleton().set_mouse_mode(MouseMode::VISIBLE);
    }
}
