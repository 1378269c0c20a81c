//! Mouse, keyboard and gamepad to an [`Intent`].

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use setpiece::character::CharacterInput;

use super::{Aim, CameraConfig, Character, FollowCamera, Intent, Suspended};
use crate::input::{Binding, Devices};

/// Puts a [`Character`] in the player's hands. Change any field to rebind it. The sticks walk and look too.
#[derive(Component, Debug, Clone, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Character, Latch)]
pub struct PlayerControls {
    /// Whether input is read at all. Turn it off while a menu is up.
    pub enabled: bool,
    /// Forward, left, back and right.
    pub walk: [KeyCode; 4],
    /// Up, left, down and right.
    pub look: [KeyCode; 4],
    /// Held.
    pub run: Binding,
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
            crouch: Binding::new(ControlLeft, GamepadButton::East),
            jump: Binding::new(Space, GamepadButton::South),
            view: Binding::new(KeyT, GamepadButton::RightThumb),
            mouse: Vec2::splat(0.0025),
            stick: Vec2::new(2.6, 1.8),
            grabs_cursor: true,
        }
    }
}

/// Keeps a press until a step has seen it, since a frame may have no step.
#[derive(Component, Default)]
pub struct Latch {
    is_pending: bool,
    is_held: bool,
    /// What the last step saw.
    was_down: bool,
}

impl Latch {
    /// A new press that follows an unseen release is shown as a release first.
    fn is_down(&self) -> bool {
        if self.is_pending { !self.was_down } else { self.is_held && self.was_down }
    }
}

type Player = (
    Entity,
    &'static PlayerControls,
    &'static mut Intent,
    &'static mut Aim,
    &'static mut Latch,
    Has<Suspended>,
);

pub fn read(
    mut players: Query<Player>,
    mut cameras: Query<&mut FollowCamera>,
    mut cursors: Query<&mut CursorOptions>,
    devices: Devices,
    time: Res<Time>,
) {
    for (entity, controls, mut intent, mut aim, mut latch, is_suspended) in &mut players {
        let still = CharacterInput { water_depth: intent.water_depth, ..default() };
        if !controls.enabled || is_suspended {
            (intent.0, *latch) = (still, Latch::default());
            continue;
        }
        let [grabs, frees] =
            [devices.clicked() || devices.button(MouseButton::Left), devices.key(KeyCode::Escape) > 0.0];
        for mut cursor in cursors
            .iter_mut()
            .filter(|cursor| controls.grabs_cursor && if cursor.visible { grabs } else { frees })
        {
            cursor.visible = !cursor.visible;
            cursor.grab_mode = if cursor.visible { CursorGrabMode::None } else { CursorGrabMode::Locked };
        }
        let is_free = controls.grabs_cursor && cursors.iter().any(|cursor| cursor.visible);
        let stick =
            devices.stick(controls.look, Gamepad::right_stick) * controls.stick * Vec2::new(1.0, -1.0);
        aim.turn(devices.motion() * controls.mouse * f32::from(!is_free) + stick * time.delta_secs());

        let mut is_first_person = true;
        for mut camera in cameras.iter_mut().filter(|camera| camera.target == entity) {
            if devices.tapped(controls.view) {
                camera.config.distance =
                    if camera.config.distance > 0.0 { 0.0 } else { CameraConfig::THIRD_PERSON.distance };
            }
            is_first_person = camera.config.distance == 0.0;
        }
        (latch.is_pending, latch.is_held) =
            (latch.is_pending || devices.tapped(controls.jump), devices.held(controls.jump));
        intent.0 = CharacterInput {
            walk: aim.steer(devices.stick(controls.walk, Gamepad::left_stick)),
            face: is_first_person.then_some(aim.yaw),
            run: devices.held(controls.run),
            crouch: devices.held(controls.crouch),
            jump: latch.is_down(),
            ..still
        };
    }
}

pub fn release(mut players: Query<(&mut Latch, &mut Intent)>) {
    for (mut latch, mut intent) in &mut players {
        (latch.is_pending, latch.was_down) = (latch.is_pending && !intent.jump, intent.jump);
        intent.jump = latch.is_down();
    }
}
