//! Entities, as the nodes and triangles that a level is made of.

use bevy::{ecs::system::SystemParam, gltf::GltfExtras, math::Affine3A, mesh::MeshAccessError, prelude::*};
use setpiece_level::{SceneNode, Triangle};

/// A node with no triangles yet.
pub fn scene_node(name: &Name, transform: Affine3A, extras: Option<&GltfExtras>) -> SceneNode {
    let extras = extras.and_then(|extras| extras.value.parse().ok()).unwrap_or_default();
    SceneNode::new(name.as_str(), transform, extras)
}

/// Reads the meshes that entities draw.
#[derive(SystemParam)]
pub struct MeshReader<'w, 's> {
    meshes: Option<Res<'w, Assets<Mesh>>>,
    materials: Option<Res<'w, Assets<StandardMaterial>>>,
    drawn: Query<'w, 's, (&'static Mesh3d, Option<&'static MeshMaterial3d<StandardMaterial>>)>,
}

impl MeshReader<'_, '_> {
    /// The triangles of an entity's own mesh, placed by a transform. It has none while the mesh is loading.
    pub fn triangles(&self, entity: Entity, transform: Affine3A) -> Result<Vec<Triangle>, MeshAccessError> {
        let Ok((mesh, material)) = self.drawn.get(entity) else { return Ok(Vec::new()) };
        let Some(mesh) = self.meshes.as_ref().and_then(|meshes| meshes.get(mesh)) else {
            return Ok(Vec::new());
        };
        let material = material.and_then(|material| self.materials.as_ref()?.get(material));
        let two_sided = material.is_some_and(|material| material.double_sided);
        let place = |corners| Triangle { two_sided, ..Triangle::new(corners) }.transformed(transform);
        Ok(crate::faces::triangles(mesh)?.into_iter().map(place).collect())
    }
}
