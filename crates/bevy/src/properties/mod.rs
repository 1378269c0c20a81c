//! Mechanics from a level's custom properties. Add [`PropertiesPlugin`], and spawn a glTF scene.
//!
//! A property whose name is a component's gives its node that component: yours, Bevy's, Avian's or Setpiece's.

mod value;

use avian3d::prelude::*;
use bevy::{
    camera::primitives::MeshAabb, gltf::GltfExtras, mesh::Indices, prelude::*,
    world_serialization::WorldInstanceReady,
};
use serde_json::{Map, Value};

use self::value::{Words, component};

/// Reads the properties of each scene as it is spawned.
pub struct PropertiesPlugin;

/// Gives a node a collider from its own meshes, and not from those of the nodes below it.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum Solid {
    /// Their triangles, for what never moves.
    #[default]
    Mesh,
    /// A shape with no dents, through at most 98 of their outermost corners.
    Hull,
    /// The box around them.
    Box,
}

/// Triggered on a scene's root once its nodes have their components.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Furnished {
    /// The root.
    pub entity: Entity,
    /// Each property that was left out, with its file, node and cause. They are logged too.
    pub faults: Vec<String>,
}

impl Plugin for PropertiesPlugin {
    fn build(&self, app: &mut App) {
        app.add_observer(harden).add_observer(|ready: On<WorldInstanceReady>, mut commands: Commands| {
            commands.run_system_cached_with(furnish, ready.entity);
        });
    }
}

fn harden(
    added: On<Insert, Solid>,
    (nodes, parts): (Query<(&Solid, Option<&Children>)>, Query<&Mesh3d>),
    meshes: Res<Assets<Mesh>>,
    mut commands: Commands,
) {
    let Ok((solid, children)) = nodes.get(added.entity) else { return };
    let own = parts
        .iter_many(children.into_iter().flatten().chain([&added.entity]))
        .filter_map(|part| meshes.get(part));
    // A flat-shaded mesh may have no indices, and a collider needs them.
    let indexed = |mesh: &Mesh| match mesh.indices() {
        Some(_) => mesh.clone(),
        None => mesh.clone().with_inserted_indices(Indices::U32((0..mesh.count_vertices() as u32).collect())),
    };
    let whole = own.map(indexed).reduce(|mut whole, part| {
        _ = whole.merge(&part);
        whole
    });
    let collider = whole.and_then(|mesh| match solid {
        Solid::Mesh => Collider::trimesh_from_mesh(&mesh),
        Solid::Hull => hull(&mesh),
        Solid::Box => mesh.compute_aabb().map(|bounds| {
            let shape = Collider::from(Cuboid { half_size: bounds.half_extents.into() });
            if bounds.center.length() < 0.01 {
                shape
            } else {
                Collider::compound(vec![(Vec3::from(bounds.center), Quat::IDENTITY, shape)])
            }
        }),
    });
    match collider {
        Some(collider) => {
            _ = commands.entity(added.entity).try_insert(collider).try_insert_if_new(RigidBody::Static)
        }
        None => error!("the solid {} has no mesh to make a collider of", added.entity),
    }
}

/// Every contact with a hull visits all its corners, so it keeps only the farthest in each of some directions.
fn hull(mesh: &Mesh) -> Option<Collider> {
    let points = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    let size = Vec3::from(mesh.compute_aabb()?.half_extents).max(Vec3::splat(1e-6));
    let grid =
        (0..125).map(|n| ivec3(n % 5, n / 5 % 5, n / 25) - 2).filter(|way| way.abs().max_element() == 2);
    let farthest = |way: IVec3| {
        let along = |point: &Vec3| point.dot(way.as_vec3() / size);
        points.iter().copied().map(Vec3::from).max_by(|a, b| along(a).total_cmp(&along(b)))
    };
    Collider::convex_hull(grid.filter_map(farthest).collect())
}

fn furnish(In(root): In<Entity>, world: &mut World) {
    let nodes = Vec::from_iter(world.query::<&Children>().query(world).iter_descendants(root));
    let named = nodes
        .iter()
        .filter(|&&node| world.get::<Mesh3d>(node).is_none())
        .filter_map(|&node| Some((node, world.get::<Name>(node)?.to_string())));
    let (names, assets, registry) = (
        Vec::from_iter(named),
        world.resource::<AssetServer>().clone(),
        world.resource::<AppTypeRegistry>().clone(),
    );
    let file = world
        .get::<WorldAssetRoot>(root)
        .and_then(|own| own.0.path())
        .map_or("the scene".into(), |path| path.without_label().to_string());
    let (registry, mut faults) = (registry.read(), Vec::new());
    for (node, name) in &names {
        let extras = world
            .get::<GltfExtras>(*node)
            .and_then(|own| serde_json::from_str::<Map<String, Value>>(&own.value).ok());
        let mut properties = Vec::from_iter(
            extras.into_iter().flatten().filter(|(key, _)| key.starts_with(char::is_uppercase)),
        );
        // A collider comes last, so that a body which a mechanic asks for is not made static.
        properties.sort_by_key(|(key, _)| key == "Solid");
        for (key, value) in properties {
            let kind = registry.get_with_short_type_path(&key).or_else(|| {
                registry.iter().find(|own| {
                    own.type_info().type_path_table().short_path() == key
                        && own.contains::<ReflectComponent>()
                })
            });
            let made = kind
                .and_then(|kind| Some((kind, kind.data::<ReflectComponent>()?)))
                .ok_or("no component has that name".to_owned());
            match made.and_then(|(kind, own)| {
                Ok((own, component(kind, &value, &registry, &mut Words { names: &names, assets: &assets })?))
            }) {
                Ok((own, value)) => own.insert(&mut world.entity_mut(*node), &*value, &registry),
                Err(cause) => faults.push(format!("{file}: node `{name}`: `{key}`: {cause}")),
            }
        }
    }
    drop(registry);
    faults.iter().for_each(|fault| error!("{fault}"));
    world.trigger(Furnished { entity: root, faults });
}
