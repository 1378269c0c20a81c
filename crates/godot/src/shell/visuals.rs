//! What is drawn of a node: its triangles, its box, and a glow over it.

use glam::Affine3A;
use godot::{
    classes::{CsgShape3D, GeometryInstance3D, Material, Mesh, MeshInstance3D, Shader, ShaderMaterial},
    prelude::*,
};
use setpiece::world::{Bounds, Triangle};

use super::{convert::ToCore, nodes, refs::NodeRef};

/// Godot's faces, which are clockwise from the front, as the core's.
pub fn triangles_of_faces(faces: &PackedVector3Array) -> impl Iterator<Item = Triangle> {
    let (faces, _) = faces.as_slice().as_chunks();
    faces.iter().map(|&[a, b, c]| Triangle::new([a, c, b].map(Vector3::to_core)))
}

/// The mesh that a node draws itself, if it is a mesh instance or the root of some CSG.
pub fn mesh_of(node: &Gd<Node3D>) -> Option<Gd<Mesh>> {
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        return instance.get_mesh();
    }
    node.clone().try_cast::<CsgShape3D>().ok()?.get_meshes().get(1)?.try_to().ok()
}

/// The triangles of that mesh, under a transform.
pub fn triangles_of(node: &Gd<Node3D>, transform: Affine3A) -> Vec<Triangle> {
    let Some(mesh) = mesh_of(node) else { return Vec::new() };
    triangles_of_faces(&mesh.get_faces()).map(|triangle| triangle.transformed(transform)).collect()
}

/// The box around all that is drawn at or below a node, in its own frame. None if nothing is.
pub fn bounds_of(node: &Gd<Node3D>) -> Option<Bounds> {
    let to_node = nodes::global_transform(node).inverse();
    let mut corners = Vec::new();
    for visual in nodes::at_or_below::<GeometryInstance3D>(node.clone().upcast()) {
        let aabb = visual.get_aabb();
        if aabb.has_surface() {
            let transform = to_node * nodes::global_transform(&visual);
            corners.extend(aabb.to_core().corners().map(|corner| transform.transform_point3(corner)));
        }
    }
    Some(Bounds::around(corners))
        .filter(|bounds| bounds.size().is_finite() && bounds.size().min_element() >= 0.0)
}

pub fn material_of(code: &str) -> Gd<ShaderMaterial> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material
}

/// A glow over some meshes. They get their own overlays back when it moves on or is dropped.
#[derive(Default)]
pub struct Highlight {
    material: Option<Gd<ShaderMaterial>>,
    lit: Vec<(NodeRef<GeometryInstance3D>, Option<Gd<Material>>)>,
}

impl Highlight {
    pub fn show(&mut self, meshes: &[Gd<GeometryInstance3D>], colour: Color) {
        self.clear();
        let material = self.material.get_or_insert_with(|| material_of(include_str!("highlight.gdshader")));
        material.set_shader_parameter("colour", &colour.to_variant());
        for mesh in meshes {
            self.lit.push((NodeRef::new(mesh), mesh.get_material_overlay()));
            mesh.clone().set_material_overlay(&*material);
        }
    }

    pub fn clear(&mut self) {
        let glow = self.material.clone().map(Gd::upcast::<Material>);
        for (mesh, overlay) in self.lit.drain(..) {
            if let Some(mut mesh) = mesh.get().filter(|mesh| mesh.get_material_overlay() == glow) {
                mesh.set_material_overlay(overlay.as_ref());
            }
        }
    }
}

impl Drop for Highlight {
    fn drop(&mut self) {
        self.clear();
    }
}
