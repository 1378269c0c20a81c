//! A level as every reader leaves it: triangles and things, in metres, Y up.

use std::str::FromStr;

use glam::{Affine3A, Vec3};

use crate::{Thing, Walker};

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
}

impl Level {
    /// A level of solid triangles, each anticlockwise from its front.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self { triangles: triangles.into_iter().map(Triangle::new).collect(), ..Self::default() }
    }

    /// The fixed triangles, and each mover's where it begins.
    pub(crate) fn solid_at_start(&self) -> impl Iterator<Item = Triangle> {
        let movers = self.things.iter().filter(|thing| thing.kind.is_mover());
        let moving = movers.flat_map(|thing| thing.triangles.iter().map(|face| face.moved(thing.stops[0])));
        self.triangles.iter().copied().chain(moving)
    }
}

/// A triangle of a level.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Triangle {
    /// Anticlockwise from the front.
    pub corners: [Vec3; 3],
    /// Whether its back can be floor too. Both sides always block.
    pub two_sided: bool,
    /// An sRGB colour to draw it in, or none when it is invisible.
    pub colour: Option<[u8; 3]>,
}

impl Triangle {
    /// A grey triangle with one side.
    pub fn new(corners: [Vec3; 3]) -> Self {
        Self { corners, two_sided: false, colour: Some([190, 186, 178]) }
    }

    /// The direction that its front faces; zero when it has no area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// The triangle placed by a transform. A mirror leaves its front on the same side of the solid.
    pub fn transformed(&self, transform: Affine3A) -> Self {
        let [a, b, c] = self.corners.map(|corner| transform.transform_point3(corner));
        Self { corners: if transform.matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }, ..*self }
    }

    pub(crate) fn moved(&self, by: Vec3) -> Self {
        Self { corners: self.corners.map(|corner| corner + by), ..*self }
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
