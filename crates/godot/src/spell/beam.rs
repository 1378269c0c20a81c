//! The spell's laser.

use godot::classes::{
    CylinderMesh, MeshInstance3D, StandardMaterial3D,
    base_material_3d::{ShadingMode, Transparency},
    geometry_instance_3d::ShadowCastingSetting,
};

use crate::shell::prelude::*;

/// The beam's radius at the hand and at its end, in metres.
const RADII: [f32; 2] = [0.002, 0.008];

#[derive(Default)]
pub struct Beam {
    instance: NodeRef<MeshInstance3D>,
    paint: Option<Gd<StandardMaterial3D>>,
}

impl Beam {
    pub fn hide(&mut self) {
        self.instance.free();
    }

    pub fn show(&mut self, parent: &mut Node, [from, to]: [Vec3; 2], colour: Color) {
        let (direction, length) = (to - from).normalize_and_length();
        if length == 0.0 {
            return self.hide();
        }
        let paint = self.paint.get_or_insert_with(|| {
            let mut paint = StandardMaterial3D::new_gd();
            paint.set_shading_mode(ShadingMode::UNSHADED);
            paint.set_transparency(Transparency::ALPHA);
            paint
        });
        paint.set_albedo(colour);
        let mut instance = self.instance.get().unwrap_or_else(|| spawn(parent, paint));
        self.instance = NodeRef::new(&instance);
        let rotation = Quat::from_rotation_arc(Vec3::Y, direction);
        let place = Affine3A::from_scale_rotation_translation(
            Vec3::new(1.0, length, 1.0),
            rotation,
            from.midpoint(to),
        );
        instance.set_global_transform(place.to_engine());
    }
}

fn spawn(parent: &mut Node, paint: &Gd<StandardMaterial3D>) -> Gd<MeshInstance3D> {
    let mut mesh = CylinderMesh::new_gd();
    mesh.set_height(1.0);
    mesh.set_bottom_radius(RADII[0]);
    mesh.set_top_radius(RADII[1]);
    mesh.set_radial_segments(8);
    let mut instance = MeshInstance3D::new_alloc();
    instance.set_mesh(&mesh);
    instance.set_material_override(paint);
    instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    nodes::place_by_frame(&mut instance);
    nodes::add_internal(parent, &instance);
    instance
}
