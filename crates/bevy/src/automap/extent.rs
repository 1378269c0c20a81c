//! Tells when a scene that is no running level has come or gone, by how much of it there is.

use bevy::{camera::primitives::Aabb, ecs::entity::EntityHashMap, prelude::*};

/// Square metres from which a mesh is part of the building, and no prop.
const ARCHITECTURE: f32 = 20.0;

/// The meshes that a map was baked from.
#[derive(Default)]
pub struct Extent {
    /// The area of each that is still there.
    pieces: EntityHashMap<f32>,
    whole: f32,
    gone: f32,
    /// The area that came from each scene's file.
    files: Vec<(String, f32)>,
    /// The square metres of the largest, and where it is to the metre.
    largest: (u64, [i32; 3]),
}

/// The square metres of a mesh's box that can be seen from one corner.
pub fn area_of(bounds: &Aabb, place: &GlobalTransform) -> f32 {
    let size = Vec3::from(bounds.half_extents) * 2.0 * place.scale().abs();
    size.dot(size.yzx())
}

impl Extent {
    pub fn add(&mut self, mesh: Entity, area: f32, place: Vec3, file: Option<String>) {
        self.largest = self.largest.max((area.round() as u64, place.round().as_ivec3().into()));
        self.pieces.insert(mesh, area);
        self.whole += area;
        let Some(file) = file else { return };
        match self.files.iter_mut().find(|(known, _)| *known == file) {
            Some((_, sum)) => *sum += area,
            None => self.files.push((file, area)),
        }
    }

    /// What the level is known by in any run: the file that most of it came from, or else its large meshes.
    pub fn name(&self) -> String {
        if let Some((file, _)) = self.files.iter().find(|(_, area)| *area > self.whole / 2.0) {
            return file.clone();
        }
        let large = || self.pieces.values().filter(|&&area| area >= ARCHITECTURE);
        let area: u64 = large().map(|&area| area.round() as u64).sum();
        format!("{} meshes of {area} m², about {:?}", large().count(), self.largest.1)
    }

    /// Takes out the meshes that have been despawned, and says whether most of the level has gone.
    pub fn is_gone_without(&mut self, despawned: &[Entity]) -> bool {
        for mesh in despawned {
            self.gone += self.pieces.remove(mesh).unwrap_or(0.0);
        }
        self.gone > self.whole / 2.0
    }

    /// Whether meshes that have just come are more than all that was baked, which was then only what lay about.
    pub fn is_outgrown_by(&self, arrivals: &[(Entity, f32)]) -> bool {
        let new = arrivals.iter().filter(|(mesh, _)| !self.pieces.contains_key(mesh));
        new.map(|(_, area)| area).sum::<f32>() > self.whole
    }
}
