//! The light that shows what a crawler sees.

use godot::classes::{
    GeometryInstance3D, SpotLight3D, StandardMaterial3D,
    base_material_3d::{Feature, Flags},
    light_3d::Param,
};
use setpiece::crawler::Pose;

use crate::shell::prelude::*;

/// How much brighter than its colour the visor glows, so that it blooms.
const GLOW: f32 = 2.0;
/// The eye is inside the skull, which must not shade it. So the lamp is this many of the crawler's radii ahead.
const LAMP_AHEAD: f32 = 1.2;

pub struct Shine {
    pub colour: Color,
    pub energy: f32,
    pub casts_shadows: bool,
}

#[derive(Default)]
pub struct Visor {
    lamp: NodeRef<SpotLight3D>,
    glow: Option<Gd<StandardMaterial3D>>,
}

impl Visor {
    pub fn put_out(&mut self) {
        self.lamp.free();
    }

    pub fn glow(&mut self, mut mesh: Gd<GeometryInstance3D>, pose: &Pose, colour: Color) {
        let glow = self.glow.get_or_insert_with(|| {
            let mut glow = StandardMaterial3D::new_gd();
            glow.set_albedo(Color::BLACK);
            glow.set_feature(Feature::EMISSION, true);
            glow.set_flag(Flags::DISABLE_FOG, true);
            glow
        });
        let energy = GLOW * pose.visor_brightness();
        if glow.get_emission() != colour || glow.get_emission_energy_multiplier() != energy {
            glow.set_emission(colour);
            glow.set_emission_energy_multiplier(energy);
        }
        if mesh.get_material_override().is_none() {
            mesh.set_material_override(&*glow);
        }
    }

    pub fn shine(&mut self, crawler: &mut Node, pose: &Pose, up: Vec3, shine: &Shine) {
        let Some(cone) = pose.cone else { return };
        let mut lamp = self.lamp.get().unwrap_or_else(|| {
            let mut lamp = SpotLight3D::new_alloc();
            // The beam is even out to its edge, which is the edge of what the crawler sees.
            lamp.set_param(Param::SPOT_ATTENUATION, 0.2);
            lamp.set_param(Param::ATTENUATION, 0.5);
            nodes::place_by_frame(&mut lamp);
            nodes::add_internal(crawler, &lamp);
            lamp
        });
        self.lamp = NodeRef::new(&lamp);
        let ahead = pose.radius * LAMP_AHEAD;
        for (parameter, value) in [
            (Param::ENERGY, shine.energy * pose.visor_brightness()),
            (Param::RANGE, (cone.range - ahead).max(0.01)),
            (Param::SPOT_ANGLE, cone.angle.to_degrees()),
        ] {
            if lamp.get_param(parameter) != value {
                lamp.set_param(parameter, value);
            }
        }
        if lamp.get_color() != shine.colour || lamp.has_shadow() != shine.casts_shadows {
            lamp.set_color(shine.colour);
            lamp.set_shadow(shine.casts_shadows);
        }
        let up = up.reject_from(cone.direction).normalize_or(cone.direction.any_orthonormal_vector());
        let place = Affine3A::look_to_rh(cone.apex + cone.direction * ahead, cone.direction, up).inverse();
        lamp.set_global_transform(place.to_engine());
    }
}
