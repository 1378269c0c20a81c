//! Something in a world that notices being looked at.

use glam::Vec3;
use mechanics::{
    gaze::{self, Event, GazeConfig, Target, View},
    world::World,
};

use crate::api::{
    events::{SpEvent, SpEventKind},
    handles::SpGaze,
};

pub struct Gaze {
    pub config: GazeConfig,
    pub state: gaze::Gaze,
    pub half_size: Vec3,
    pub target: Target,
    pub is_enabled: bool,
}

impl Gaze {
    pub fn step(&mut self, id: u64, camera: &View, seconds: f32, world: &dyn World) -> Option<SpEvent> {
        let target = self.is_enabled.then_some(&self.target);
        let kind = match self.state.step(&self.config, camera, target, seconds, world)? {
            Event::Began => SpEventKind::GazeBegan,
            Event::Dwelt => SpEventKind::GazeDwelt,
            Event::Ended => SpEventKind::GazeEnded,
            _ => return None,
        };
        Some(SpEvent { gaze: SpGaze { id }, ..SpEvent::new(kind) })
    }
}
