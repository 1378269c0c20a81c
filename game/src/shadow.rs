//! A soft shadow under each crawler, on whichever surface it clings to. Baked light gives it none.

use bevy::{light::NotShadowCaster, mesh::VertexAttributeValues, prelude::*};
use bevy_setpiece::{crawler::CrawlerPose, meshes::Opacity, world::PhysicsWorld};
use setpiece::world::{Capsule, Purpose, World};

/// The shadow's radius, and the farthest that it is cast, in radii of the crawler's ball.
const SPREAD: f32 = 3.2;
const REACH: f32 = 6.0;
/// Its opacity in the middle.
const DARKNESS: f32 = 0.85;
/// Metres that it lies off its surface.
const LIFT: f32 = 0.015;

#[derive(Component)]
#[relationship(relationship_target = Shadows)]
struct ShadowOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = ShadowOf, linked_spawn)]
struct Shadows(Vec<Entity>);

pub fn plugin(app: &mut App) {
    app.add_observer(give_shadow).add_systems(Update, cast);
}

/// A disc that fades from its middle to its rim.
fn blot() -> Mesh {
    let mut disc = Sphere::new(1.0).mesh().uv(16, 12).scaled_by(vec3(1.0, 1.0, 0.001));
    let Some(VertexAttributeValues::Float32x3(points)) = disc.attribute(Mesh::ATTRIBUTE_POSITION) else {
        return disc;
    };
    let fade = |&[x, y, _]: &[f32; 3]| [0.0, 0.0, 0.0, DARKNESS * (1.0 - x * x - y * y).max(0.0).powi(2)];
    let colours: Vec<[f32; 4]> = points.iter().map(fade).collect();
    disc.insert_attribute(Mesh::ATTRIBUTE_COLOR, colours);
    disc
}

fn give_shadow(added: On<Add, CrawlerPose>, assets: Res<AssetServer>, mut commands: Commands) {
    let paint = StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, ..default() };
    let drawn =
        (Mesh3d(assets.add(blot())), MeshMaterial3d(assets.add(paint)), NotShadowCaster, Opacity::Air);
    commands.spawn((ShadowOf(added.entity), drawn, Visibility::Hidden));
}

fn cast(
    mut shadows: Query<(&ShadowOf, &mut Transform, &mut Visibility)>,
    crawlers: Query<(&CrawlerPose, &Transform), Without<ShadowOf>>,
    world: PhysicsWorld,
) {
    for (&ShadowOf(crawler), mut place, mut visibility) in &mut shadows {
        let Ok((pose, body)) = crawlers.get(crawler) else { continue };
        let from = Capsule::ball(body.translation, 0.0);
        let hit = world.seen_by(crawler).cast(from, *body.down(), REACH * pose.radius, Purpose::Fixed.into());
        visibility.set_if_neq(if hit.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(hit) = hit {
            *place = Transform::from_translation(hit.point + hit.normal * LIFT)
                .with_rotation(Quat::from_rotation_arc(Vec3::Z, hit.normal))
                .with_scale(Vec3::splat(SPREAD * pose.radius));
        }
    }
}
