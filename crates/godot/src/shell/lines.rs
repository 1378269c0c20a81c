//! Draws what a step sensed, as lines over the scene.

use glam::Vec3;
use godot::{
    classes::{
        ImmediateMesh, MeshInstance3D, StandardMaterial3D,
        base_material_3d::{Flags, ShadingMode, Transparency},
        geometry_instance_3d::ShadowCastingSetting,
        mesh::PrimitiveType,
    },
    prelude::*,
};
use setpiece::sketch::{Shape, Sketch, Tone};

use super::{convert::ToEngine, nodes, refs::NodeRef};

/// The straight pieces in a ring around a ball.
const RING_PIECES: u8 = 12;

/// An unlit material that takes its colour from each vertex.
pub fn vertex_colours() -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    for flag in [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_FOG] {
        material.set_flag(flag, true);
    }
    material
}

#[derive(Default)]
pub struct Lines {
    instance: NodeRef<MeshInstance3D>,
}

impl Lines {
    /// Replaces what was drawn with a sketch's shapes.
    pub fn draw(&mut self, parent: &mut Node, sketch: &mut Sketch) {
        let mut lines = Vec::new();
        for (shape, tone) in sketch.drain() {
            lines.extend(segments_of(shape).into_iter().map(|ends| (ends, colour_of(tone))));
        }
        if lines.is_empty() {
            return self.instance.free();
        }
        let mut mesh = ImmediateMesh::new_gd();
        mesh.surface_begin(PrimitiveType::LINES);
        for (ends, colour) in lines {
            mesh.surface_set_color(colour);
            for end in ends {
                mesh.surface_add_vertex(end.to_engine());
            }
        }
        mesh.surface_end();
        let mut instance = self.instance.get().unwrap_or_else(|| spawn(parent));
        instance.set_mesh(&mesh);
        self.instance = NodeRef::new(&instance);
    }
}

fn spawn(parent: &mut Node) -> Gd<MeshInstance3D> {
    let mut instance = MeshInstance3D::new_alloc();
    instance.set_material_override(&vertex_colours());
    instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    nodes::place_by_frame(&mut instance);
    nodes::add_internal(parent, &instance);
    instance
}

fn colour_of(tone: Tone) -> Color {
    match tone {
        Tone::Refused => Color::from_rgb(1.0, 0.2, 0.15),
        Tone::Chosen => Color::from_rgb(1.0, 0.85, 0.2),
        Tone::Faint => Color::from_rgba(1.0, 1.0, 1.0, 0.25),
        _ => Color::from_rgb(0.2, 0.9, 0.35),
    }
}

fn segments_of(shape: Shape) -> Vec<[Vec3; 2]> {
    let capsule = match shape {
        Shape::Line(ends) => return vec![ends],
        Shape::Capsule(capsule) => capsule,
        _ => return Vec::new(),
    };
    let mut segments = vec![capsule.ends];
    for centre in capsule.ends {
        for [across, up] in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]] {
            let point = |piece: u8| {
                let angle = std::f32::consts::TAU * f32::from(piece) / f32::from(RING_PIECES);
                centre + (across * angle.cos() + up * angle.sin()) * capsule.radius
            };
            segments.extend((0..RING_PIECES).map(|piece| [point(piece), point(piece + 1)]));
        }
    }
    segments
}
