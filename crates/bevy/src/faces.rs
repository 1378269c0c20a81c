//! A mesh's triangles, however they are stored.

use std::borrow::Cow;

use bevy::{
    mesh::{Indices, MeshAccessError},
    prelude::*,
};

/// Lines and points have none. A mesh that has gone to the GPU is an error.
pub fn triangles(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, MeshAccessError> {
    let mut mesh = Cow::Borrowed(mesh);
    // Bevy reads only a mesh with indices. A glTF need have none, and loses them if it has no normals.
    if mesh.try_indices_option()?.is_none() {
        let count = mesh.count_vertices() as u32;
        mesh.to_mut().insert_indices(Indices::U32((0..count).collect()));
    }
    Ok(mesh.triangles().into_iter().flatten().map(|triangle| triangle.vertices).collect())
}
