//! A light in the world at each note that has not been read.

use bevy::{light::NotShadowCaster, prelude::*};
use setpiece::automap::{Marker, MarkerKind, Progress};

use crate::automap::{ActiveMap, NotOnMap};

const TINT: Color = Color::srgb(1.0, 0.8, 0.4);
/// The halo is so many faint shells, of which the widest has this radius in metres.
const SHELLS: u8 = 14;
const RADIUS: f32 = 0.4;

#[derive(Component)]
pub struct Glow(String);

pub fn update(
    mut glows: Query<(Entity, &Glow, &mut Transform)>,
    (active, time): (Res<ActiveMap>, Res<Time>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let is_unread = |marker: &&Marker| {
        marker.kind == MarkerKind::Note && active.markers.progress(&marker.id) != Progress::Finished
    };
    let unread = || active.markers.all().filter(is_unread);
    let place = |note: &Marker| {
        Transform::from_translation(note.position + Vec3::Y * 0.4)
            .with_scale(Vec3::splat(1.0 + 0.12 * (time.elapsed_secs_wrapped() * 3.0).sin()))
    };
    for (entity, glow, mut transform) in &mut glows {
        match unread().find(|note| note.id == glow.0) {
            Some(note) => *transform = place(note),
            None => commands.entity(entity).try_despawn(),
        }
    }
    for note in unread().filter(|note| glows.iter().all(|(_, glow, _)| glow.0 != note.id)) {
        let haze = StandardMaterial {
            base_color: TINT.with_alpha(0.03),
            alpha_mode: AlphaMode::Add,
            unlit: true,
            ..default()
        };
        let (haze, light) =
            (materials.add(haze), PointLight { color: TINT, intensity: 25_000.0, range: 5.0, ..default() });
        let ball = meshes.add(Sphere::new(RADIUS).mesh().uv(32, 16));
        let shells = (1..=SHELLS).map(move |shell| {
            let size = Vec3::splat((f32::from(shell) / f32::from(SHELLS)).powf(1.5));
            (Mesh3d(ball.clone()), MeshMaterial3d(haze.clone()), Transform::from_scale(size), NotShadowCaster)
        });
        #[cfg(feature = "meshes")]
        let light = (light, crate::meshes::Opacity::Air);
        commands.spawn((
            Glow(note.id.clone()),
            light,
            place(note),
            NotOnMap,
            Children::spawn(SpawnIter(shells)),
        ));
    }
}
