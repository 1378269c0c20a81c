//! The player at a puzzle: the camera that takes them there and back, their pointer, and their hints.

use godot::classes::{
    Camera3D, ColorRect, InputEvent, InputEventMouse, InputEventMouseButton, control::MouseFilter,
};
use godot::global::MouseButton;
use setpiece::{
    assembly::{Bench, BenchInput},
    curves::ramp,
    gaze::View,
    world::Placement,
};

use crate::{
    attention,
    shell::{
        actions,
        card::{self, Contents},
        cursor::CursorLoan,
        prelude::*,
        words,
    },
};

/// Seconds that the camera takes, each way.
const BLEND: f32 = 0.9;
/// Pixels across the pointer of a player who has no mouse in hand.
const POINTER_SIZE: f32 = 10.0;

pub struct Seat {
    pub bench: Bench,
    /// The view from the puzzle's camera, in the last frame.
    pub view: View,
    /// The player has left, and the camera is on its way back.
    pub is_leaving: bool,
    camera: NodeRef<Camera3D>,
    earlier_camera: NodeRef<Camera3D>,
    /// From 0 at the earlier camera to 1 at the bench.
    progress: f32,
    /// Where the mouse is, from -1 to 1.
    cursor: Option<Vec2>,
    is_button_down: bool,
    /// Whether a press has come since the last frame. It may have gone again.
    was_pressed: bool,
    pointer: NodeRef<ColorRect>,
    loan: Option<CursorLoan>,
}

impl Seat {
    pub fn take(puzzle: &mut Node) -> Self {
        let earlier_camera = nodes::current_camera(puzzle);
        let mut camera = Camera3D::new_alloc();
        if let Some(earlier) = &earlier_camera {
            camera.set_environment(earlier.get_environment().as_ref());
            camera.set_attributes(earlier.get_attributes().as_ref());
            camera.set_cull_mask(earlier.get_cull_mask());
        }
        nodes::place_by_frame(&mut camera);
        nodes::add_internal(puzzle, &camera);

        let mut pointer = ColorRect::new_alloc();
        pointer.set_size(Vector2::splat(POINTER_SIZE));
        pointer.set_mouse_filter(MouseFilter::IGNORE);
        pointer.hide();
        let mut layer = card::layer_hidden_in_pause();
        layer.add_child(&pointer);
        camera.add_child(&layer);
        Self {
            bench: Bench::default(),
            view: View::default(),
            is_leaving: false,
            camera: NodeRef::new(&camera),
            progress: if earlier_camera.is_some() { 0.0 } else { 1.0 },
            earlier_camera: earlier_camera.into(),
            cursor: None,
            is_button_down: false,
            was_pressed: false,
            pointer: NodeRef::new(&pointer),
            loan: Some(CursorLoan::take()),
        }
    }

    pub fn leave(&mut self) {
        self.is_leaving = true;
        self.loan = None;
    }

    /// Takes in an event, and says whether it was the mouse's.
    pub fn take_mouse(&mut self, event: &Gd<InputEvent>, screen: Vector2) -> bool {
        let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() else { return false };
        let at = mouse.get_position() / screen * 2.0 - Vector2::ONE;
        self.cursor = Some(Vec2::new(at.x, -at.y));
        if let Ok(click) = mouse.try_cast::<InputEventMouseButton>()
            && click.get_button_index() == MouseButton::LEFT
        {
            self.is_button_down = click.is_pressed();
            self.was_pressed |= click.is_pressed();
        }
        true
    }

    pub fn sticks(&self) -> BenchInput {
        BenchInput {
            cursor: self.cursor,
            point: actions::MOVE.read(),
            turn: actions::LOOK.read(),
            aspect: self.view.aspect,
        }
    }

    /// Whether the button is down in this frame.
    pub fn press(&mut self) -> bool {
        std::mem::take(&mut self.was_pressed)
            || self.is_button_down
            || actions::INTERACT.is_held()
            || actions::JUMP.is_held()
    }

    /// Moves the camera towards the bench or away from it. False once it is back.
    pub fn follow(&mut self, base: Placement, bounds: [Vec3; 2], tilt: f32, seconds: f32) -> bool {
        let Some(mut camera) = self.camera.in_tree() else { return false };
        self.progress = (self.progress + if self.is_leaving { -seconds } else { seconds } / BLEND).min(1.0);
        let at_bench = Bench::view(base, bounds, tilt, attention::view_of(&camera).aspect);
        let earlier = self.earlier_camera.in_tree().map_or(at_bench, |earlier| attention::view_of(&earlier));
        self.view = earlier.mix(&at_bench, ramp(0.0, 1.0, self.progress));
        camera.set_global_transform(
            Placement { position: self.view.eye, rotation: self.view.rotation }.to_engine(),
        );
        camera.set_fov(self.view.fov.to_degrees());
        camera.make_current();
        if let Some(mut pointer) = self.pointer.get() {
            pointer.set_visible(!self.is_leaving && !self.bench.is_under_cursor());
            pointer.set_position(
                attention::pixel_of(&camera, self.bench.pointer()) - Vector2::splat(POINTER_SIZE / 2.0),
            );
        }
        self.progress > 0.0 || !self.is_leaving
    }

    pub fn hints(has_part: bool) -> Contents {
        let (click, turn) = if actions::uses_gamepad() {
            (actions::JUMP.label(), words::say("control-right-stick"))
        } else {
            (words::say("control-click"), words::say("control-drag"))
        };
        let hints = vec![
            (click, words::say(if has_part { "try-a-place" } else { "pick-a-part" })),
            (turn, words::say("turn")),
            (actions::BACK.label(), words::say("leave")),
        ];
        Contents { hints, ..Contents::default() }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Some(mut earlier) = self.earlier_camera.in_tree() {
            earlier.make_current();
        }
        self.camera.free();
    }
}
