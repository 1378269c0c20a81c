//! The meshes and glTF extras of the world, as a level to bake.

use bevy::{
    camera::primitives::{Aabb, MeshAabb},
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        system::SystemParam,
    },
    gltf::GltfExtras,
    mesh::skinning::SkinnedMesh,
    prelude::*,
    world_serialization::{WorldAssetRoot, WorldInstanceReady},
};
use setpiece_level::{Level, Walker};

use super::{
    Explorer,
    extent::{Extent, area_of},
};
use crate::nodes::{MeshReader, scene_node};

/// Keeps an entity's meshes, and its children's, out of a map that is baked from the scene.
/// Skinned meshes and the explorer's own are left out without it.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
pub struct NotOnMap;

#[derive(Resource, Default)]
pub struct Spawned {
    roots: EntityHashSet,
    /// Whether the map must be baked again.
    pub reloaded: bool,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Spawned>().add_observer(
        |ready: On<WorldInstanceReady>, mut spawned: ResMut<Spawned>| {
            spawned.reloaded |= !spawned.roots.insert(ready.entity);
        },
    );
}

type LeftOut = Or<(With<NotOnMap>, With<Explorer>, With<SkinnedMesh>)>;

#[derive(SystemParam)]
pub struct SceneGeometry<'w, 's> {
    spawned: ResMut<'w, Spawned>,
    server: Res<'w, AssetServer>,
    reader: MeshReader<'w, 's>,
    roots: Query<'w, 's, (Entity, &'static WorldAssetRoot)>,
    solids: Query<'w, 's, (Entity, &'static Mesh3d, &'static GlobalTransform)>,
    meshes: Res<'w, Assets<Mesh>>,
    bounds: Query<'w, 's, &'static Aabb>,
    arrived: Query<'w, 's, (Entity, &'static Aabb, &'static GlobalTransform), (With<Mesh3d>, Added<Aabb>)>,
    despawned: RemovedComponents<'w, 's, Mesh3d>,
    named: Query<'w, 's, (Entity, &'static Name, &'static GlobalTransform, Option<&'static GltfExtras>)>,
    left_out: Query<'w, 's, (), LeftOut>,
    parents: Query<'w, 's, &'static ChildOf>,
    #[cfg(feature = "character")]
    character: super::character::ExplorerCharacter<'w, 's>,
    #[cfg(feature = "level")]
    running: super::level::RunningLevels<'w, 's>,
}

/// What has changed in the world since the last frame.
pub struct News {
    /// Whether a scene has been spawned over again, or a level has begun.
    pub is_reloaded: bool,
    /// Each mesh that has come, with its area.
    pub arrivals: Vec<(Entity, f32)>,
    pub despawned: Vec<Entity>,
}

/// A level to bake.
pub struct Survey {
    pub level: Result<Level>,
    pub name: String,
    /// None where a level is running, which says itself when it begins and ends.
    pub extent: Option<Extent>,
}

impl SceneGeometry<'_, '_> {
    pub fn take_news(&mut self) -> News {
        let mut arrivals = Vec::new();
        for (mesh, bounds, place) in &self.arrived {
            if !self.line(mesh).any(|ancestor| self.is_left_out(ancestor)) {
                arrivals.push((mesh, area_of(bounds, place)));
            }
        }
        let is_reloaded = std::mem::take(&mut self.spawned.reloaded);
        News { is_reloaded, arrivals, despawned: self.despawned.read().collect() }
    }

    /// None while a scene or a mesh is loading, or there is none.
    pub fn survey(&self, explorer: Entity) -> Option<Survey> {
        let level = self.level(explorer)?;
        #[cfg(feature = "level")]
        if let Some(name) = self.running.name() {
            return Some(Survey { level, name, extent: None });
        }
        let mut extent = Extent::default();
        for (entity, mesh, place) in &self.solids {
            if self.line(entity).any(|ancestor| self.is_left_out(ancestor)) {
                continue;
            }
            let bounds =
                self.bounds.get(entity).ok().copied().or_else(|| self.meshes.get(mesh)?.compute_aabb());
            let scene = self.roots.iter_many(self.line(entity)).next();
            let file = scene.and_then(|(_, scene)| Some(scene.0.path()?.to_string()));
            extent.add(
                entity,
                bounds.map_or(0.0, |bounds| area_of(&bounds, place)),
                place.translation(),
                file,
            );
        }
        Some(Survey { level, name: extent.name(), extent: Some(extent) })
    }

    /// An entity, and then its ancestors.
    fn line(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        [entity].into_iter().chain(self.parents.iter_ancestors(entity))
    }

    fn is_loading(&self) -> bool {
        #[cfg(feature = "level")]
        if self.running.is_loading() {
            return true;
        }
        let is_coming = |(root, scene): (Entity, &WorldAssetRoot)| {
            !self.spawned.roots.contains(&root) && !self.server.load_state(&scene.0).is_failed()
        };
        self.roots.iter().any(is_coming)
            || self.solids.iter().any(|(_, mesh, _)| self.server.load_state(&mesh.0).is_loading())
    }

    fn is_left_out(&self, entity: Entity) -> bool {
        #[cfg(feature = "level")]
        if self.running.draws(entity) {
            return true;
        }
        self.left_out.contains(entity)
    }

    /// The limits of an explorer's character, if there is one.
    #[cfg_attr(not(feature = "character"), allow(unused_variables))]
    fn walker(&self, explorer: Entity) -> Option<Walker> {
        #[cfg(feature = "character")]
        return self.character.walker(explorer);
        #[cfg(not(feature = "character"))]
        None
    }

    fn level(&self, explorer: Entity) -> Option<Result<Level>> {
        if self.is_loading() {
            return None;
        }
        let mut owners = EntityHashMap::default();
        let mut nodes = Vec::new();
        for (entity, name, place, extras) in &self.named {
            let node = scene_node(name, place.affine(), extras);
            // A level that is running gives its own things.
            #[cfg(feature = "level")]
            if self.line(entity).any(|ancestor| self.running.is_root(ancestor)) {
                if node.is_marked() {
                    owners.insert(entity, None);
                }
                continue;
            }
            if node.is_marked() {
                owners.insert(entity, Some(nodes.len()));
            }
            nodes.push(node);
        }

        let mut level = Level::default();
        #[cfg(feature = "level")]
        self.running.add_geometry(&mut level);
        if let Some(walker) = self.walker(explorer) {
            // A character has no limit to its drop.
            level.walker = Walker { drop: level.walker.drop, ..walker };
        }
        let mut unread = 0;
        for (entity, _, place) in &self.solids {
            if self.line(entity).any(|ancestor| self.is_left_out(ancestor)) {
                continue;
            }
            let list = match self.line(entity).find_map(|ancestor| owners.get(&ancestor)) {
                Some(Some(node)) => &mut nodes[*node].triangles,
                Some(None) => continue,
                None => &mut level.triangles,
            };
            match self.reader.triangles(entity, place.affine()) {
                Ok(triangles) => list.extend(triangles),
                Err(_) => unread += 1,
            }
        }
        if unread > 0 {
            let cause =
                format!("meshes whose `asset_usage` lacks MAIN_WORLD cannot be read: {unread} left out");
            if level.triangles.is_empty() {
                return Some(Err(cause.into()));
            }
            level.warnings.push(cause);
        }
        if level.triangles.is_empty() {
            return None;
        }
        if let Err(error) = level.add_things(&nodes, 1.0) {
            return Some(Err(error.into()));
        }
        #[cfg(feature = "level")]
        self.running.add_things(&mut level);
        Some(Ok(level))
    }
}
