//! What a step sensed, as shapes that any renderer can draw.

use glam::Vec3;

use crate::world::Capsule;

/// How a shape is coloured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tone {
    /// It let the step go on.
    Passed,
    /// It stopped the step.
    Refused,
    /// It is what the step means to do.
    Chosen,
    /// It is only the background.
    Faint,
}

/// One thing to draw.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// From one point to another.
    Line([Vec3; 2]),
    /// A capsule, or a ball.
    Capsule(Capsule),
    /// Words at a point.
    Label(Vec3, &'static str),
}

/// A list of shapes. The default is switched off, and costs nothing.
#[derive(Debug, Clone, Default)]
pub struct Sketch {
    is_on: bool,
    shapes: Vec<(Shape, Tone)>,
}

impl Sketch {
    /// One that keeps what it is given.
    pub fn on() -> Self {
        Self { is_on: true, shapes: Vec::new() }
    }

    /// Hands over its shapes, and is empty again.
    pub fn drain(&mut self) -> impl Iterator<Item = (Shape, Tone)> {
        self.shapes.drain(..)
    }

    pub(crate) fn is_on(&self) -> bool {
        self.is_on
    }

    pub(crate) fn add(&mut self, shape: Shape) {
        self.add_in(Tone::Passed, shape);
    }

    pub(crate) fn add_in(&mut self, tone: Tone, shape: Shape) {
        if self.is_on {
            self.shapes.push((shape, tone));
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.shapes.len()
    }

    /// Marks the shapes from an index on as refused, and says why at the last.
    pub(crate) fn refuse(&mut self, first: usize, why: &'static str) {
        if let Some((Shape::Capsule(last), _)) = self.shapes.last() {
            self.add(Shape::Label(last.ends[1], why));
        }
        self.shapes[first..].iter_mut().for_each(|(_, tone)| *tone = Tone::Refused);
    }
}
