//! The light that shows what a crawler sees.

use bevy::{light::NotShadowCaster, prelude::*};
use setpiece::crawler::Alertness;

use super::{CrawlerPose, rig::Bound};

/// How much brighter than its colour the visor glows, so that it blooms.
const GLOW: f32 = 4.0;

/// A spotlight that is exactly a crawler's cone of sight, and a visor that glows in the same colour.
/// The visor is its rig's, or else a slit at the cone's apex. Both are dimmed while it stalks.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(CrawlerPose)]
pub struct Visor {
    /// While it roams.
    pub calm: Color,
    /// While it tracks, searches, or goes to a noise.
    pub wary: Color,
    /// While it chases what it sees.
    pub alert: Color,
    /// The spotlight's lumens.
    pub intensity: f32,
    /// Whether what hides prey casts a shadow.
    pub casts_shadows: bool,
}

impl Default for Visor {
    fn default() -> Self {
        let [calm, wary, alert] = [Alertness::Calm, Alertness::Wary, Alertness::Alert]
            .map(|level| Color::srgb_from_array(level.colour()));
        Self { calm, wary, alert, intensity: 1.5e6, casts_shadows: true }
    }
}

#[derive(Component)]
pub struct Lamp {
    light: Entity,
    glow: Handle<StandardMaterial>,
}

pub fn light(
    unlit: Query<Entity, (With<Visor>, Without<Lamp>)>,
    rigged: Query<(&Lamp, &Bound), Or<(Added<Lamp>, Added<Bound>)>>,
    put_out: Query<(Entity, &Lamp), Without<Visor>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    for entity in &unlit {
        let glow = materials.add(StandardMaterial { unlit: true, fog_enabled: false, ..default() });
        let slit =
            (Mesh3d(meshes.add(Cuboid::new(0.45, 0.07, 0.1))), MeshMaterial3d(glow.clone()), NotShadowCaster);
        let light = commands
            .spawn((SpotLight { intensity: 0.0, ..default() }, ChildOf(entity), children![slit]))
            .id();
        commands.entity(entity).try_insert(Lamp { light, glow });
    }
    for (lamp, bound) in rigged.iter().filter(|(_, bound)| !bound.visor.is_empty()) {
        commands.entity(lamp.light).queue_silenced(|mut light: EntityWorldMut| _ = light.despawn_children());
        bound
            .visor
            .iter()
            .for_each(|&mesh| _ = commands.entity(mesh).try_insert(MeshMaterial3d(lamp.glow.clone())));
    }
    for (entity, lamp) in &put_out {
        commands.entity(lamp.light).try_despawn();
        commands.entity(entity).try_remove::<Lamp>();
    }
}

pub fn aim(
    crawlers: Query<(&Visor, &Lamp, &CrawlerPose, &Transform), Without<SpotLight>>,
    mut lights: Query<(&mut SpotLight, &mut Transform)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (visor, lamp, pose, body) in &crawlers {
        let (Some(cone), Ok((mut light, mut place))) = (pose.cone, lights.get_mut(lamp.light)) else {
            continue;
        };
        let color = match pose.alertness() {
            Alertness::Calm => visor.calm,
            Alertness::Wary => visor.wary,
            Alertness::Alert => visor.alert,
        };
        let brightness = pose.visor_brightness();
        let intensity = visor.intensity * brightness;
        if (light.color != color || light.intensity != intensity || light.intensity == 0.0)
            && let Some(mut glow) = materials.get_mut(&lamp.glow)
        {
            glow.base_color = (color.to_linear() * GLOW * brightness).with_alpha(1.0).into();
        }
        *light = SpotLight {
            color,
            intensity,
            range: cone.range,
            outer_angle: cone.angle,
            inner_angle: cone.angle * 0.93,
            shadow_maps_enabled: visor.casts_shadows,
            // The eye is inside the skull, which must not shade it.
            shadow_map_near_z: pose.radius * 1.2,
            ..*light
        };
        let wanted = Transform::from_translation(cone.apex).looking_to(cone.direction, body.up());
        *place =
            GlobalTransform::from(wanted.with_scale(Vec3::splat(pose.radius))).reparented_to(&(*body).into());
    }
}
