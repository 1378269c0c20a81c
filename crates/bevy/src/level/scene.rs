//! Finds the things of a glTF scene, by the `setpiece` properties of its nodes.

use std::sync::Arc;

use avian3d::prelude::*;
use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    gltf::GltfExtras,
    math::Affine3A,
    mesh::skinning::SkinnedMesh,
    prelude::*,
    world_serialization::WorldInstanceReady,
};
use setpiece_level::{Kind, Level, SceneNode, Triangle};

use super::{LevelFailed, LevelOptions, LevelState, Spawned, body, state::ThingNode};
use crate::nodes::{MeshReader, scene_node};

/// On a scene that has been spawned and not yet read. It is read later in the frame, when its nodes have the
/// components that their other properties ask for.
#[derive(Component)]
pub(super) struct Unread;

pub(super) fn notice(ready: On<WorldInstanceReady>, mut commands: Commands) {
    if let Ok(mut root) = commands.get_entity(ready.entity) {
        root.try_insert(Unread);
    }
}

#[derive(QueryData)]
struct SceneEntity {
    name: Option<&'static Name>,
    extras: Option<&'static GltfExtras>,
    transform: &'static Transform,
    children: Option<&'static Children>,
    is_mesh: Has<Mesh3d>,
    is_scene: Has<WorldAssetRoot>,
}

#[derive(SystemParam)]
pub(super) struct SceneReader<'w, 's> {
    entities: Query<'w, 's, SceneEntity>,
    loose: Query<'w, 's, (), Or<(With<RigidBody>, With<Collider>, With<SkinnedMesh>)>>,
    transforms: TransformHelper<'w, 's>,
    meshes: MeshReader<'w, 's>,
}

/// What an entity takes from its ancestors.
#[derive(Clone, Copy)]
struct Inherited {
    transform: Affine3A,
    /// The nearest ancestor that has a name.
    parent: Option<usize>,
    /// The index of the nearest marked node, which owns the meshes below it.
    owner: Option<usize>,
    /// Whether it is part of a navmesh, which is no geometry.
    is_navmesh: bool,
    /// Whether it is part of something that has physics of its own, or a skeleton.
    is_loose: bool,
}

/// A scene's nodes, each after its ancestors.
#[derive(Default)]
struct Scene {
    nodes: Vec<SceneNode>,
    /// The entities of each of those.
    entities: Vec<NodeEntities>,
    /// The meshes that belong to no marked node.
    fixed: Vec<(Entity, Inherited)>,
}

struct NodeEntities {
    node: Entity,
    /// Those that it owns, if it is marked.
    members: Vec<Entity>,
    is_nested: bool,
}

impl SceneReader<'_, '_> {
    fn children(&self, entity: Entity) -> &[Entity] {
        self.entities.get(entity).ok().and_then(|entity| entity.children).map_or(&[], |children| children)
    }

    fn read(&self, root: Entity) -> Result<Scene, String> {
        let transform = self.transforms.compute_global_transform(root).unwrap_or_default().affine();
        let top = Inherited { transform, parent: None, owner: None, is_navmesh: false, is_loose: false };
        let mut pending: Vec<_> = self.children(root).iter().rev().map(|&child| (child, top)).collect();
        let mut scene = Scene::default();
        while let Some((entity, mut inherited)) = pending.pop() {
            let Ok(found) = self.entities.get(entity) else { continue };
            inherited.transform *= found.transform.compute_affine();
            inherited.is_loose |= self.loose.contains(entity);
            if let Some(name) = found.name {
                let mut node = scene_node(name, inherited.transform, found.extras);
                node.parent = inherited.parent.replace(scene.nodes.len());
                scene.entities.push(NodeEntities {
                    node: entity,
                    members: Vec::new(),
                    is_nested: inherited.owner.is_some(),
                });
                if node.is_marked() {
                    inherited.owner = Some(scene.nodes.len());
                }
                inherited.is_navmesh |= name.to_lowercase().starts_with("navmesh");
                scene.nodes.push(node);
            }

            match inherited.owner {
                Some(owner) if scene.nodes[owner].is_scenery() => {}
                Some(owner) => {
                    scene.entities[owner].members.push(entity);
                    scene.nodes[owner].triangles.extend(self.triangles(entity, inherited.transform)?);
                }
                None if found.is_mesh && !inherited.is_navmesh => scene.fixed.push((entity, inherited)),
                None => {}
            }
            // A scene within this one is a level of its own.
            if !found.is_scene {
                pending.extend(self.children(entity).iter().rev().map(|&child| (child, inherited)));
            }
        }
        Ok(scene)
    }

    fn triangles(&self, entity: Entity, transform: Affine3A) -> Result<Vec<Triangle>, String> {
        self.meshes.triangles(entity, transform).map_err(|_| {
            let name = self.entities.get(entity).ok().and_then(|found| found.name).map_or("", Name::as_str);
            format!("mesh {name:?}: it cannot be read, since its `asset_usage` lacks MAIN_WORLD")
        })
    }

    /// Hides the mesh of a node, and leaves the nodes below it. A glTF node's mesh is in its children.
    fn hide_mesh(&self, node: Entity, commands: &mut Commands) {
        for &entity in self.children(node).iter().chain([&node]) {
            if self.entities.get(entity).is_ok_and(|found| found.is_mesh) {
                commands.entity(entity).try_insert(Visibility::Hidden);
            }
        }
    }
}

pub(super) fn begin(
    roots: Query<(Entity, Option<&LevelOptions>, Option<&WorldAssetRoot>), With<Unread>>,
    reader: SceneReader,
    mut commands: Commands,
) {
    for (root, options, asset) in &roots {
        commands.entity(root).try_remove::<(Unread, LevelState)>().despawn_related::<Spawned>();
        let path = asset.and_then(|asset| asset.0.path());
        let file = path.map_or("the scene".into(), |path| path.without_label().to_string());
        if let Err(cause) = furnish(root, &file, options, &reader, &mut commands) {
            LevelFailed::report(root, format!("{file}: {cause}"), &mut commands);
        }
    }
}

fn furnish(
    root: Entity,
    file: &str,
    options: Option<&LevelOptions>,
    reader: &SceneReader,
    commands: &mut Commands,
) -> Result<(), String> {
    let LevelOptions { skill, is_solid, .. } = options.copied().unwrap_or_default();
    let scene = reader.read(root)?;
    let is_thing = |node: &SceneNode| node.is_marked() && !node.is_scenery();
    if options.is_none() && !scene.nodes.iter().any(is_thing) {
        return Ok(());
    }
    let mut level = Level::default();
    level.skill = skill;
    let mut without_collider = Vec::new();
    for &(entity, inherited) in &scene.fixed {
        let triangles = reader.triangles(entity, inherited.transform)?;
        if is_solid && !inherited.is_loose {
            without_collider.extend(&triangles);
        }
        level.triangles.extend(triangles);
    }
    let sources = level.add_things(&scene.nodes, 1.0).map_err(|error| error.to_string())?;
    // They were needed only to tell which items lie on the floor, and which on movers.
    level.triangles = Vec::new();
    for warning in &level.warnings {
        warn!("{file}: {warning}");
    }
    if is_solid {
        body::spawn_fixed(root, &without_collider, commands);
    }

    let mut is_in_play = vec![false; scene.nodes.len()];
    let mut nodes = Vec::new();
    for (thing, &source) in level.things.iter().zip(&sources) {
        let entities = &scene.entities[source];
        let SceneNode { name, transform, .. } = &scene.nodes[source];
        let mut node = ThingNode::new(entities.node, name.clone(), *transform);
        is_in_play[source] = true;
        // A destination may be any node, whose entities it leaves alone.
        if thing.kind == Kind::Destination {
            node.members.clear();
        } else {
            node.members.clone_from(&entities.members);
            node.is_nested = entities.is_nested;
        }
        if thing.kind.is_invisible() {
            reader.hide_mesh(entities.node, commands);
        }
        nodes.push(node);
    }
    for (index, entities) in scene.entities.iter().enumerate() {
        let is_for_another_skill = is_thing(&scene.nodes[index]) && !is_in_play[index];
        if is_for_another_skill {
            commands.entity(entities.node).try_insert(Visibility::Hidden);
            for &member in &entities.members {
                commands.entity(member).try_insert(ColliderDisabled);
            }
        }
    }
    LevelState::begin(root, file.to_owned(), Arc::new(level), nodes, commands);
    Ok(())
}
