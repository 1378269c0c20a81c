//! How long a tour's frames take in each room.

use std::{collections::BTreeMap, time::Instant};

use bevy::{
    prelude::*,
    render::{render_resource::PollType, renderer::RenderDevice},
};
use serde_json::{Value, json};

use crate::house::story::Story;

/// Milliseconds.
#[derive(Default)]
pub struct Timing(BTreeMap<&'static str, Vec<f32>>);

impl Timing {
    /// Runs a frame, and waits until it has been drawn.
    pub fn update(&mut self, app: &mut App) {
        let began = Instant::now();
        app.update();
        if let Some(device) = app.world().get_resource::<RenderDevice>() {
            _ = device.poll(PollType::wait_indefinitely());
        }
        let room = app.world().resource::<Story>().room.name();
        self.0.entry(room).or_default().push(began.elapsed().as_secs_f32() * 1.0e3);
    }

    pub fn notes(&self) -> Vec<Value> {
        let note = |(room, frames): (&&str, &Vec<f32>)| {
            let mut frames = frames.clone();
            frames.sort_by(f32::total_cmp);
            let [median, slow] = [50, 99].map(|percent| frames[frames.len() * percent / 100]);
            json!({ "event": "frames", "room": room, "count": frames.len(), "median_ms": median, "p99_ms": slow })
        };
        self.0.iter().map(note).collect()
    }
}
