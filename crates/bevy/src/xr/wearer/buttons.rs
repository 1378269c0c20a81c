//! The hands' buttons and sticks, as a gamepad's. Prompts, dialogue and menus then work as they do with one.

use bevy::{
    input::gamepad::{
        GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
    },
    prelude::*,
};

use crate::{tracking::Hands, viewer::Sightline};

/// How far a stick is pushed to count as a press.
const PUSHED: f32 = 0.7;

fn buttons_down(hands: &Hands, is_free: bool) -> Vec<GamepadButton> {
    let [left, right] = &hands.0;
    // While the player is free, the sticks teleport and turn.
    let arrows = if is_free { Vec2::ZERO } else { left.stick.unwrap_or_default() };
    let states = [
        (GamepadButton::Start, left.button),
        (GamepadButton::West, right.button),
        (GamepadButton::East, right.stick.is_some_and(|stick| stick.y < -PUSHED)),
        (GamepadButton::DPadUp, arrows.y > PUSHED),
        (GamepadButton::DPadDown, arrows.y < -PUSHED),
        (GamepadButton::DPadLeft, arrows.x < -PUSHED),
        (GamepadButton::DPadRight, arrows.x > PUSHED),
    ];
    states.into_iter().filter(|&(_, is_down)| is_down).map(|(button, _)| button).collect()
}

pub fn press(
    hands: Res<Hands>,
    sightline: Res<Sightline>,
    mut connections: MessageWriter<GamepadConnectionEvent>,
    mut events: MessageWriter<RawGamepadEvent>,
    mut pad: Local<Option<Entity>>,
    mut were_down: Local<Vec<GamepadButton>>,
    mut commands: Commands,
) {
    let pad = *pad.get_or_insert_with(|| {
        let pad = commands.spawn_empty().id();
        let name = "Tracked hands".into();
        let connected = GamepadConnection::Connected { name, vendor_id: None, product_id: None };
        connections.write(GamepadConnectionEvent::new(pad, connected));
        pad
    });
    let are_down = buttons_down(&hands, sightline.is_free);
    for &button in are_down.iter().chain(&*were_down) {
        let is_down = are_down.contains(&button);
        if is_down != were_down.contains(&button) {
            events.write(RawGamepadButtonChangedEvent::new(pad, button, is_down.into()).into());
        }
    }
    *were_down = are_down;
}
