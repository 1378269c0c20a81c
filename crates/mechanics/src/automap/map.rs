//! The baked map: floor triangles in world coordinates, storeys and markers.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Marker;

/// The floor of a level that a player can reach.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Automap {
    /// One mesh for each kind of surface and each secret. Where two meet, their vertices coincide.
    pub floors: Vec<Floor>,
    /// The front edges of steps. The floor itself runs over stairs as a ramp.
    pub steps: Vec<[Vec3; 2]>,
    /// From the lowest up.
    pub storeys: Vec<Storey>,
    /// The level's own markers.
    pub markers: Vec<Marker>,
    /// Where the player starts.
    pub start: Vec3,
}

/// A part of the map that is drawn in one way.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Floor {
    /// What covers it.
    pub surface: Surface,
    /// The secret that hides it until the player enters.
    pub secret: Option<String>,
    /// Vertices, in world coordinates.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`, anticlockwise from above.
    pub triangles: Vec<[u32; 3]>,
}

/// What covers a floor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Surface {
    /// Dry, fixed floor.
    #[default]
    Ground,
    /// Floor under water.
    Water,
    /// The top of a lift, a train or a moving bridge.
    Lift,
    /// Lava, slime or anything else that hurts. It is drawn, and does not count as floor.
    Hazard,
}

/// A band of heights that reads as one plan.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Storey {
    /// The lowest height in the band.
    pub bottom: f32,
    /// The highest, which is the next storey's `bottom`.
    pub top: f32,
}

impl Automap {
    /// A map of the given floors, with no storeys or markers yet.
    pub fn new(floors: Vec<Floor>) -> Self {
        Self { floors, ..Self::default() }
    }

    /// The floors that a player can stand on, which leaves out hazards.
    pub fn walkable(&self) -> impl Iterator<Item = &Floor> {
        self.floors.iter().filter(|floor| floor.surface != Surface::Hazard)
    }

    /// The walkable area seen from above, in m², each storey counted.
    pub fn area(&self) -> f32 {
        self.walkable().map(Floor::area).sum()
    }

    /// The index of the storey that holds a height, or of the nearest one.
    pub fn storey_at(&self, height: f32) -> usize {
        let below = self.storeys.partition_point(|storey| storey.top <= height);
        below.min(self.storeys.len().saturating_sub(1))
    }
}

impl Floor {
    /// Plain ground, from a mesh.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// The corners of each triangle. One with an index out of range is skipped.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let at = |index: u32| self.positions.get(index as usize).copied();
        self.triangles.iter().filter_map(move |&[a, b, c]| Some([at(a)?, at(b)?, at(c)?]))
    }

    /// The area seen from above, in m².
    pub fn area(&self) -> f32 {
        let twice = |[a, b, c]: [Vec3; 3]| f64::from((b - a).xz().perp_dot((c - a).xz()).abs());
        (self.corners().map(twice).sum::<f64>() / 2.0) as f32
    }
}
