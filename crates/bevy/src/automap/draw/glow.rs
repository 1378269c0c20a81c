//! A light in the world at each note that has not been read.

use bevy::{light::NotShadowCaster, prelude::*};
use setpiece::automap::{Marker, MarkerKind, Progress};

use crate::automap::{ActiveMap, NotOnMap};

const TINT: Color = Color::srgb(1.0, 0.8, 0.4);
/// The radii of the halo's shells, in metres.
const SHELLS: [f32; 4] = [0.2, 0.28, 0.36, 0.45];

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
            base_color: TINT.with_alpha(0.14),
            alpha_mode: AlphaMode::Add,
            unlit: true,
            ..default()
        };
        let (haze, light) =
            (materials.add(haze), PointLight { color: TINT, intensity: 25_000.0, range: 5.0, ..default() });
        let shells = SHELLS.map(|radius| {
            (Mesh3d(meshes.add(Sphere::new(radius))), MeshMaterial3d(haze.clone()), NotShadowCaster)
        });
        commands.spawn((
            Glow(note.id.clone()),
            light,
            place(note),
            NotOnMap,
            Children::spawn(SpawnIter(shells.into_iter())),
        ));
    }
}
