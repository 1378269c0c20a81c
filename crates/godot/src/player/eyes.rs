//! What is drawn of a player in each frame: their camera, and their model.

use godot::classes::Camera3D;
use setpiece::{
    character::{Camera, CameraConfig, Look},
    player::Frame,
    world::{Placement, World},
};

use crate::shell::prelude::*;

/// Where a player looks, and the camera that follows that.
#[derive(Default)]
pub struct Eyes {
    pub look: Look,
    boom: Camera,
    /// The sums of the floors' turns and of the stairs, at the last frame.
    turned: f32,
    climbed: f32,
}

impl Eyes {
    /// Takes a frame's sums as they are, after a load.
    pub fn catch_up(&mut self, frame: &Frame) {
        self.turned = frame.turned;
        self.climbed = frame.climbed;
    }

    pub fn follow(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        config: &CameraConfig,
        frame: &Frame,
        seconds: f32,
        world: &dyn World,
    ) {
        self.look.yaw += frame.turned - self.turned;
        self.boom.stepped(frame.climbed - self.climbed);
        self.catch_up(frame);
        let (eyes, rotation) = frame.view(config, self.look);
        let position = self.boom.step(config, eyes, self.look, seconds, world);
        if let Some(mut camera) = camera {
            nodes::place_by_frame(&mut camera);
            camera.set_global_transform(Placement { position, rotation }.to_engine());
        }
    }

    /// Puts a model at the feet, and hides it while it would fill the view.
    pub fn place_model(
        &self,
        mut model: Gd<Node3D>,
        rest: Transform3D,
        frame: &Frame,
        is_looked_through: bool,
    ) {
        nodes::place_by_frame(&mut model);
        let feet = Placement { position: frame.feet, rotation: Quat::from_rotation_y(frame.facing) };
        model.set_global_transform(feet.to_engine() * rest);
        model.set_visible(!(is_looked_through && self.boom.is_too_near()));
    }
}
