//! The meshes and glTF extras of the world, as a level to bake.

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemParam},
    gltf::GltfExtras,
    mesh::skinning::SkinnedMesh,
    prelude::*,
    world_serialization::{WorldAssetRoot, WorldInstanceReady},
};
use setpiece_level::{Level, SceneNode, Triangle};

use super::Explorer;

/// Keeps an entity's meshes, and its children's, out of a map that is baked from the scene.
/// Skinned meshes and the explorer's own are left out without it.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
pub struct NotOnMap;

#[derive(Resource, Default)]
pub struct Spawned {
    roots: EntityHashSet,
    reloaded: bool,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Spawned>().add_observer(
        |ready: On<WorldInstanceReady>, mut spawned: ResMut<Spawned>| {
            spawned.reloaded |= !spawned.roots.insert(ready.entity);
        },
    );
}

type Solid =
    (Entity, &'static Mesh3d, &'static GlobalTransform, Option<&'static MeshMaterial3d<StandardMaterial>>);
type LeftOut = Or<(With<NotOnMap>, With<Explorer>, With<SkinnedMesh>)>;

#[derive(SystemParam)]
pub struct SceneGeometry<'w, 's> {
    spawned: ResMut<'w, Spawned>,
    server: Res<'w, AssetServer>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    materials: Option<Res<'w, Assets<StandardMaterial>>>,
    roots: Query<'w, 's, (Entity, &'static WorldAssetRoot)>,
    solids: Query<'w, 's, Solid>,
    named: Query<'w, 's, (Entity, &'static Name, &'static GlobalTransform, Option<&'static GltfExtras>)>,
    left_out: Query<'w, 's, (), LeftOut>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl SceneGeometry<'_, '_> {
    /// Whether a scene has been spawned over again since the last call.
    pub fn take_reload(&mut self) -> bool {
        std::mem::take(&mut self.spawned.reloaded)
    }

    /// None while a scene or a mesh is loading, or there is none.
    pub fn level(&self) -> Option<Result<Level>> {
        let is_coming = |(root, scene): (Entity, &WorldAssetRoot)| {
            !self.spawned.roots.contains(&root) && !self.server.load_state(&scene.0).is_failed()
        };
        let is_loading = |(_, mesh, ..): (_, &Mesh3d, _, _)| self.server.load_state(&mesh.0).is_loading();
        if self.roots.iter().any(is_coming) || self.solids.iter().any(is_loading) {
            return None;
        }
        let (mut owners, mut nodes) = (bevy::ecs::entity::EntityHashMap::default(), Vec::new());
        for (entity, name, place, extras) in &self.named {
            let extras = extras.and_then(|extras| extras.value.parse().ok()).unwrap_or_default();
            let node = SceneNode::new(name.as_str(), place.affine(), extras);
            owners.extend(node.is_marked().then_some((entity, nodes.len())));
            nodes.push(node);
        }
        let (mut level, mut unread) = (Level::default(), 0);
        for (entity, mesh, place, material) in &self.solids {
            let line = || [entity].into_iter().chain(self.parents.iter_ancestors(entity));
            let mesh = self
                .meshes
                .as_ref()?
                .get(&mesh.0)
                .filter(|_| !line().any(|part| self.left_out.contains(part)));
            let Some(mesh) = mesh else { continue };
            let Ok(triangles) = crate::faces::triangles(mesh) else {
                unread += 1;
                continue;
            };
            let two_sided = material
                .and_then(|material| self.materials.as_ref()?.get(material))
                .is_some_and(|paint| paint.double_sided);
            let list = line()
                .find_map(|part| owners.get(&part))
                .map_or(&mut level.triangles, |&node| &mut nodes[node].triangles);
            list.extend(triangles.into_iter().map(|vertices| {
                let mut triangle = Triangle::new(vertices).transformed(place.affine());
                triangle.two_sided = two_sided;
                triangle
            }));
        }
        if unread > 0 {
            let cause =
                format!("meshes whose `asset_usage` lacks MAIN_WORLD cannot be read: {unread} left out");
            if level.triangles.is_empty() {
                return Some(Err(cause.into()));
            }
            level.warnings.push(cause);
        }
        (!level.triangles.is_empty()).then(|| Ok(level.add_things(&nodes, 1.0).map(|()| level)?))
    }
}
