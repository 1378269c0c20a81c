//! Holds a thing up before the camera. Only the renderer is told, so to physics and to scripts it never leaves its place.

use godot::classes::{GeometryInstance3D, OmniLight3D, RenderingServer, light_3d::Param};
use setpiece::{
    gaze::View,
    interaction::{Held, InspectConfig, Inspection, InspectionInput},
    world::{SurfaceId, World},
};

use super::SetpieceInteractable;
use crate::shell::{
    convert::{affine_of, placement_of},
    prelude::*,
};

/// Where the lamp is from the eye, in the view's frame, and how far it shines, both in distances to the thing.
const LAMP_PLACE: Vec3 = Vec3::new(-0.3, 0.4, 0.0);
const LAMP_RANGE: f32 = 3.0;

pub struct Inspecting {
    pub thing: NodeRef<SetpieceInteractable>,
    /// What has been asked for since the last frame.
    pub turn: Vec2,
    pub puts_back: bool,
    pub held: Option<Held>,
    inspection: Inspection,
    lifted: Vec<NodeRef<GeometryInstance3D>>,
    lamp: NodeRef<OmniLight3D>,
}

impl Inspecting {
    pub fn begin(thing: &Gd<SetpieceInteractable>, holder: &mut Node) -> Self {
        let mut lamp = OmniLight3D::new_alloc();
        lamp.set_param(Param::ENERGY, 0.0);
        lamp.set_param(Param::ATTENUATION, 0.0);
        nodes::place_by_frame(&mut lamp);
        nodes::add_internal(holder, &lamp);
        Self {
            thing: NodeRef::new(thing),
            turn: Vec2::ZERO,
            puts_back: false,
            held: None,
            inspection: Inspection::default(),
            lifted: thing.bind().subject().meshes().iter().map(NodeRef::new).collect(),
            lamp: NodeRef::new(&lamp),
        }
    }

    /// Draws the thing where it is held. False once it is back in its place.
    pub fn step(
        &mut self,
        thing: &SetpieceInteractable,
        config: &InspectConfig,
        view: View,
        seconds: f32,
        world: &dyn World,
    ) -> bool {
        let subject = thing.subject();
        let frame = subject.frame();
        let home = placement_of(frame);
        let input = InspectionInput {
            id: SurfaceId::SCENERY,
            home,
            radius: frame.transform_vector3(subject.half_size()).length(),
            view,
            turn: std::mem::take(&mut self.turn),
            // A press that comes while it is being lifted waits until it is up.
            puts_back: self.puts_back,
        };
        self.held = self.inspection.step(config, &input, seconds, world);
        let Some(held) = self.held else { return false };
        let in_hand = affine_of(held.placement) * Affine3A::from_scale(Vec3::splat(held.scale));
        self.draw_moved(in_hand * affine_of(home).inverse());
        if let Some(mut lamp) = self.lamp.in_tree() {
            let distance = view.eye.distance(held.placement.position);
            lamp.set_global_position((view.eye + view.rotation * LAMP_PLACE * distance).to_engine());
            lamp.set_param(Param::RANGE, LAMP_RANGE * distance);
            lamp.set_param(Param::ENERGY, thing.lamp_energy * held.lift);
        }
        true
    }

    fn draw_moved(&self, moved: Affine3A) {
        for mesh in self.lifted.iter().filter_map(NodeRef::in_tree) {
            let transform = moved * nodes::global_transform(&mesh);
            RenderingServer::singleton().instance_set_transform(mesh.get_instance(), transform.to_engine());
        }
    }
}

impl Drop for Inspecting {
    fn drop(&mut self) {
        self.draw_moved(Affine3A::IDENTITY);
        self.lamp.free();
    }
}
