//! Mouse, keyboard and gamepad to an [`Intent`].

use bevy::{
    ecs::query::QueryData,
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use setpiece::character::CharacterInput;

use super::{Aim, CameraConfig, Character, CharacterState, FollowCamera, Intent, Suspended};
use crate::{
    input::{Binding, Controls, PlayerInput, Presses},
    seat::{PerSeatMut, Seat},
};

/// Puts a [`Character`] in the player's hands. Change any field to rebind it. The sticks walk and look too.
#[derive(Component, Debug, Clone, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Character)]
pub struct PlayerControls {
    /// Whether input is read at all. Turn it off while a menu is up.
    pub enabled: bool,
    /// Forward, left, back and right.
    pub walk: [KeyCode; 4],
    /// Up, left, down and right.
    pub look: [KeyCode; 4],
    /// Held.
    pub run: Binding,
    /// Whether the player runs unless `run` is held.
    pub always_runs: bool,
    /// Held.
    pub crouch: Binding,
    /// Jumps, or vaults.
    pub jump: Binding,
    /// Switches between first and third person.
    pub view: Binding,
    /// Radians for one pixel of the mouse. A negative Y inverts it.
    pub mouse: Vec2,
    /// Radians a second for a stick or the look keys.
    pub stick: Vec2,
    /// Whether a click takes the cursor, and Escape gives it back.
    pub grabs_cursor: bool,
}

impl Default for PlayerControls {
    fn default() -> Self {
        use KeyCode::*;
        Self {
            enabled: true,
            walk: [KeyW, KeyA, KeyS, KeyD],
            look: [ArrowUp, ArrowLeft, ArrowDown, ArrowRight],
            run: Binding::new(ShiftLeft, GamepadButton::LeftThumb),
            always_runs: false,
            crouch: Binding::new(ControlLeft, GamepadButton::East),
            jump: Binding::new(Space, GamepadButton::South),
            view: Binding::new(KeyT, GamepadButton::RightThumb),
            mouse: Vec2::splat(0.0025),
            stick: Vec2::new(2.6, 1.8),
            grabs_cursor: true,
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Controlled {
    entity: Entity,
    controls: &'static PlayerControls,
    intent: &'static mut Intent,
    aim: &'static mut Aim,
    state: &'static mut CharacterState,
    seat: Option<&'static Seat>,
    is_suspended: Has<Suspended>,
}

/// The other mechanics are steered with the keys that a player walks and looks with.
pub fn share_keys(players: Query<(&PlayerControls, Option<&Seat>)>, mut shared: PerSeatMut<Controls>) {
    for seat in shared.seats() {
        let sitting = players.iter().filter(|(_, taken)| taken.copied().unwrap_or_default() == seat);
        if let Some((player, _)) = sitting.min_by_key(|(player, _)| !player.enabled) {
            let wanted = Controls {
                walk: player.walk,
                look: player.look,
                jump: player.jump,
                ..shared.get(seat).clone()
            };
            shared.get_mut(seat).set_if_neq(wanted);
        }
    }
}

pub fn read(
    mut players: Query<Controlled>,
    mut cameras: Query<&mut FollowCamera>,
    mut cursors: Query<&mut CursorOptions>,
    presses: Presses,
    time: Res<Time>,
) {
    for mut player in &mut players {
        let controls = player.controls;
        let still = CharacterInput { water_depth: player.intent.water_depth, ..default() };
        let seat = player.seat.copied().unwrap_or_default();
        if !controls.enabled || player.is_suspended || !presses.is_playing(seat) {
            player.intent.0 = still;
            continue;
        }
        let devices = presses.of(seat);
        let mut mouse = devices.motion() * controls.mouse;
        if controls.grabs_cursor && presses.has_mouse(seat) {
            for cursor in &mut cursors {
                if !grab(cursor, &devices) {
                    mouse = Vec2::ZERO;
                }
            }
        }
        let stick =
            devices.stick(controls.look, Gamepad::right_stick) * controls.stick * Vec2::new(1.0, -1.0);
        player.aim.turn(mouse + stick * time.delta_secs());

        let mut is_first_person = true;
        for mut camera in cameras.iter_mut().filter(|camera| camera.target == player.entity) {
            if devices.tapped(controls.view) {
                camera.config.distance =
                    if camera.config.distance > 0.0 { 0.0 } else { CameraConfig::THIRD_PERSON.distance };
            }
            is_first_person = camera.config.distance == 0.0;
        }
        let is_jump_tapped = devices.tapped(controls.jump);
        if is_jump_tapped {
            player.state.press_jump();
        }
        player.intent.0 = CharacterInput {
            walk: player.aim.steer(devices.stick(controls.walk, Gamepad::left_stick)),
            face: is_first_person.then_some(player.aim.yaw),
            run: devices.held(controls.run) != controls.always_runs,
            crouch: devices.held(controls.crouch),
            // A button that went down in a menu or a dialogue is no jump once that has closed.
            jump: is_jump_tapped || (player.intent.jump && devices.held(controls.jump)),
            ..still
        };
    }
}

/// Takes the cursor at a click, and gives it back at Escape. True while it is taken.
fn grab(mut cursor: Mut<CursorOptions>, devices: &PlayerInput) -> bool {
    // A system may refuse the grab, as it does to a window that lacks the focus. The next click then tries again.
    let is_loose = cursor.visible || cursor.grab_mode == CursorGrabMode::None;
    if is_loose && (devices.clicked() || devices.button(MouseButton::Left)) {
        cursor.visible = false;
        cursor.grab_mode = CursorGrabMode::Locked;
    } else if !cursor.visible && devices.key_tapped(KeyCode::Escape) {
        cursor.visible = true;
        cursor.grab_mode = CursorGrabMode::None;
    }
    !cursor.visible
}
