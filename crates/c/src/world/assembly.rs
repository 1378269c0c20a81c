//! A model whose loose parts fly to their slots.
//!
//! It keeps a collision world of its own, in its base's frame, with only the model in it. A flight steers round that.

use glam::{Quat, Vec2};
use mechanics::{
    assembly::{self, AssemblyConfig, AssemblyInput, Event, Part},
    world::{Placement, SurfaceId},
};
use setpiece_level::{Collision, Instance, Shape};

use crate::api::{
    events::{SpEvent, SpEventKind},
    handles::SpAssembly,
};

pub struct Assembly {
    pub config: AssemblyConfig,
    pub state: assembly::Assembly,
    pub parts: Vec<Part>,
    /// Where each part was modelled, in the base's frame.
    pub slots: Vec<Placement>,
    /// The parts for which the scatter found no room.
    pub crowded: Vec<usize>,
    pub base: Placement,
    /// Radians a second that the host turns it.
    pub spin: f32,
    pub model: Model,
}

/// What a flight steers round.
pub struct Model {
    collision: Collision,
    body: Option<SurfaceId>,
    parts: Vec<SurfaceId>,
}

impl Model {
    pub fn new(body: Option<Shape>, parts: Vec<Instance>) -> Self {
        let mut collision = Collision::default();
        let body = body.map(|shape| collision.insert(Instance::new(shape)));
        let parts = parts.into_iter().map(|part| collision.insert(part)).collect();
        Self { collision, body, parts }
    }
}

impl Assembly {
    /// How the model is turned on its base.
    pub fn turntable(&self) -> Placement {
        Placement { rotation: Quat::from_rotation_y(self.state.angle()), ..Placement::default() }
    }

    /// Where a part is, in the base's frame.
    pub fn placement_of(&self, part: usize) -> Placement {
        self.state.placement(&self.config, &self.parts, part)
    }

    fn place_model(&mut self) {
        if let Some(body) = self.model.body {
            self.model.collision.move_to(body, self.turntable(), 0.0);
        }
        for part in 0..self.parts.len() {
            self.model.collision.move_to(self.model.parts[part], self.placement_of(part), 0.0);
        }
    }

    pub fn step(&mut self, id: u64, seconds: f32, events: &mut Vec<SpEvent>) {
        if self.state.selected().is_some() {
            self.place_model();
        }
        let input = AssemblyInput {
            parts: &self.parts,
            surfaces: &self.model.parts,
            base: Placement::default(),
            pick: None,
            is_down: false,
            moved: Vec2::ZERO,
            spin: self.spin,
        };
        for &event in self.state.step(&self.config, &input, seconds, &self.model.collision) {
            let (kind, part, slot) = match event {
                Event::Selected(part) => (SpEventKind::PartSelected, Some(part), None),
                Event::Deselected(part) => (SpEventKind::PartDeselected, Some(part), None),
                Event::Refused(part, slot) => (SpEventKind::PartRefused, Some(part), Some(slot)),
                Event::Sound(part) => (SpEventKind::PartSound, Some(part), None),
                Event::Placed(part, slot) => (SpEventKind::PartPlaced, Some(part), Some(slot)),
                Event::Finished => (SpEventKind::AssemblyFinished, None, None),
                _ => continue,
            };
            let mut report = SpEvent { assembly: SpAssembly { id }, ..SpEvent::new(kind) };
            report.part = part.map_or(report.part, |part| part as u32);
            report.index = slot.map_or(report.index, |slot| slot as u32);
            events.push(report);
        }
    }
}
