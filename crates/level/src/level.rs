//! A level as every reader leaves it: triangles and things, in metres, Y up.

use std::str::FromStr;

use glam::Vec3;
use setpiece::logic::Logic;

use crate::{
    Collision, Thing, Triangle, Walker,
    source::{Bystander, Sources},
};

/// A level in world coordinates. Read one with [`Level::read`], or build one from your own triangles.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Level {
    /// The solid geometry that never moves.
    pub triangles: Vec<Triangle>,
    /// Geometry that is seen and not collided with.
    pub scenery: Vec<Triangle>,
    /// A navmesh that came in the same file, as nodes named `navmesh`.
    pub navmesh: Vec<Triangle>,
    /// Everything else: starts, keys, doors, triggers, monsters.
    pub things: Vec<Thing>,
    /// The player that the level's format is made for.
    pub walker: Walker,
    /// The skill whose things it holds.
    pub skill: Skill,
    /// Nodes that an engine will warp.
    pub shears: Vec<Shear>,
    /// What the reader skipped or assumed.
    pub warnings: Vec<String>,
    /// Where the file has each thing and triangle.
    pub(crate) sources: Sources,
    /// What is wired in the file and did not become a thing: lights, path corners, the things of other skills.
    pub(crate) bystanders: Vec<Bystander>,
}

impl Level {
    /// A level of solid triangles, each anticlockwise from its front.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self { triangles: triangles.into_iter().map(Triangle::new).collect(), ..Self::default() }
    }

    /// The logic of its things, each of which is bound to the surface that [`Collision::new`] gives it.
    pub fn logic(&self) -> Logic {
        let mut logic = Logic::new(self.things.clone());
        for thing in 0..self.things.len() {
            logic.bind(thing, Collision::surface_of(thing));
        }
        logic
    }

    /// The fixed triangles, and each mover's where it begins.
    pub(crate) fn solid_at_start(&self) -> impl Iterator<Item = Triangle> {
        let solids = self.things.iter().filter(|thing| thing.kind.is_solid());
        let moving = solids.flat_map(|thing| thing.triangles_at(thing.placement_at(0)));
        self.triangles.iter().copied().chain(moving)
    }
}

/// A node whose own rotation and an ancestor's uneven scale combine into a shear.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Shear {
    /// The node's name.
    pub node: String,
    /// The name of the nearest ancestor with an uneven scale.
    pub ancestor: String,
    /// Where the node is.
    pub position: Vec3,
    /// How far its axes are from square, in radians.
    pub angle: f32,
}

/// A level of difficulty, which decides the things that appear.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    /// The fewest monsters.
    Easy,
    /// The default.
    #[default]
    Normal,
    /// The most.
    Hard,
}

impl Skill {
    /// From easy to hard.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// `easy`, `normal` or `hard`.
    pub fn name(self) -> &'static str {
        ["easy", "normal", "hard"][self as usize]
    }
}

impl FromStr for Skill {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let skill = Self::ALL.into_iter().find(|skill| skill.name().eq_ignore_ascii_case(word));
        skill.ok_or_else(|| format!("`{word}` is not a skill: use easy, normal or hard"))
    }
}
