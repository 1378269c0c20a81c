//! Writes levels as a glTF file gives them: meshes, and nodes with extras.

use glam::{Affine3A, Vec3};
use serde_json::{Value, json};
use setpiece_level::{
    Level, SceneNode, Triangle, WalkGraph, WalkOptions, Walker,
    audit::{Audit, Campaign, Rules},
};

use crate::blocks::{Corner, Faces, block};

/// A hall along X, 6 m wide and 10 m high, with the start at x = 2. Its bottom is at y = -8.
#[derive(Clone)]
pub struct Hall {
    length: f32,
    faces: Faces,
    nodes: Vec<SceneNode>,
}

impl Hall {
    /// With a floor, and an exit on it 2 m from the end.
    pub fn new(length: f32) -> Self {
        Self::floorless(length).across(0.0, length, -8.0, 0.0).exit(0.0)
    }

    pub fn floorless(length: f32) -> Self {
        let shell = [
            block([-1.0, -9.0, -4.0], [length + 1.0, 10.0, -3.0]),
            block([-1.0, -9.0, 3.0], [length + 1.0, 10.0, 4.0]),
            block([-1.0, -9.0, -3.0], [0.0, 10.0, 3.0]),
            block([length, -9.0, -3.0], [length + 1.0, 10.0, 3.0]),
            block([0.0, -9.0, -3.0], [length, -8.0, 3.0]),
            block([-1.0, 10.0, -4.0], [length + 1.0, 11.0, 4.0]),
        ];
        let hall = Self { length, faces: shell.concat(), nodes: Vec::new() };
        hall.point("start", [2.0, 0.0, 0.0], json!({ "setpiece": "start" }))
    }

    /// An exit that stands at a height, 2 m from the end.
    pub fn exit(self, y: f32) -> Self {
        let x = self.length - 2.0;
        self.thing("exit", [x, y, -0.5], [x + 1.0, y + 0.5, 0.5], json!({ "setpiece": "exit" }))
    }

    pub fn faces(mut self, faces: Faces) -> Self {
        self.faces.extend(faces);
        self
    }

    pub fn solid(self, min: Corner, max: Corner) -> Self {
        self.faces(block(min, max))
    }

    /// A solid from wall to wall.
    pub fn across(self, x0: f32, x1: f32, y0: f32, y1: f32) -> Self {
        self.solid([x0, y0, -3.0], [x1, y1, 3.0])
    }

    /// An empty.
    pub fn point(mut self, name: &str, at: Corner, extras: Value) -> Self {
        self.nodes.push(SceneNode::new(name, Affine3A::from_translation(at.into()), extras));
        self
    }

    /// A box with its origin at its least corner.
    pub fn thing(mut self, name: &str, min: Corner, max: Corner, extras: Value) -> Self {
        let mut node = SceneNode::new(name, Affine3A::from_translation(Vec3::from(min)), extras);
        node.triangles = block(min, max).into_iter().map(Triangle::new).collect();
        self.nodes.push(node);
        self
    }

    pub fn node(mut self, node: SceneNode) -> Self {
        self.nodes.push(node);
        self
    }

    pub fn level(&self) -> Level {
        let mut level = Level::new(self.faces.clone());
        level.add_things(&self.nodes, 1.0).unwrap();
        level
    }

    pub fn audit(&self) -> Audit {
        self.audit_for(Walker::default())
    }

    pub fn audit_for(&self, walker: Walker) -> Audit {
        let level = self.level();
        let mut options = WalkOptions::default();
        options.walker = Some(walker);
        Campaign::new(&Rules::default()).audit(&WalkGraph::new(&level, &options).unwrap(), "hall.glb", None)
    }
}
