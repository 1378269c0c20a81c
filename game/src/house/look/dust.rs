//! Motes that drift in a beam of light, or fall from a wall that has moved.

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_setpiece::meshes::Opacity;

use super::stop_motion::scatter;

/// A mote's radius in metres.
const MOTE_RADIUS: f32 = 0.007;
/// Metres a second at which a mote wanders.
const DRIFT: f32 = 0.04;

/// Fills a box around its node with motes.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Dust {
    pub half_size: Vec3,
    pub count: u32,
    /// Metres a second at which they sink.
    pub fall: f32,
    /// From 0 to 1, how much of each mote is shrunk away.
    pub faintness: f32,
}

#[derive(Component)]
struct Mote {
    /// Where it begins, from -1 to 1 across the box.
    start: Vec3,
    /// Which way it wanders.
    way: Vec3,
    size: f32,
}

#[derive(Resource)]
struct MoteLook(Handle<Mesh>, Handle<StandardMaterial>);

pub fn plugin(app: &mut App) {
    let assets = app.world().resource::<AssetServer>();
    let paint = StandardMaterial { unlit: true, ..Color::srgb(0.86, 0.84, 0.8).into() };
    let look = MoteLook(assets.add(Sphere::new(MOTE_RADIUS).mesh().uv(5, 3)), assets.add(paint));
    app.register_type::<Dust>().insert_resource(look).add_observer(fill).add_systems(Update, drift);
}

fn fill(added: On<Add, Dust>, clouds: Query<&Dust>, look: Res<MoteLook>, mut commands: Commands) {
    let Ok(dust) = clouds.get(added.entity) else { return };
    let MoteLook(mesh, paint) = &*look;
    for index in 0..dust.count {
        let draw = |salt: f32| scatter(index as f32 + salt);
        let mote = Mote {
            start: vec3(draw(0.1), draw(0.2), draw(0.3)),
            way: vec3(draw(0.4), draw(0.5), draw(0.6)),
            size: 1.0 + 0.5 * draw(0.7),
        };
        let drawn = (Mesh3d(mesh.clone()), MeshMaterial3d(paint.clone()), NotShadowCaster, Opacity::Air);
        commands.spawn((mote, drawn, ChildOf(added.entity)));
    }
}

fn drift(mut motes: Query<(&Mote, &ChildOf, &mut Transform)>, clouds: Query<&Dust>, time: Res<Time>) {
    for (mote, child_of, mut transform) in &mut motes {
        let Ok(dust) = clouds.get(child_of.parent()) else { continue };
        let velocity = mote.way * DRIFT + Vec3::NEG_Y * dust.fall * mote.size;
        let unwrapped = mote.start + velocity * time.elapsed_secs() / dust.half_size.max(Vec3::splat(0.01));
        // One that leaves the box comes back at its other side, and is too small to see as it does.
        let place = (unwrapped + 1.0).rem_euclid(Vec3::splat(2.0)) - 1.0;
        let to_edge = 1.0 - place.abs().max_element();
        transform.translation = place * dust.half_size;
        transform.scale = Vec3::splat(mote.size * (to_edge * 8.0).min(1.0) * (1.0 - dust.faintness));
    }
}
