//! Scenes
//!
//! A scene gathers the host's own colliders and things, for `sp_level_from_scene` to make a level of. A node with no
//! properties is fixed geometry. One with the property "setpiece" is a thing, such as a start, a key or a door, and the
//! shapes of its children are its own. Scenes are for one thread at a time.

use std::sync::Mutex;

use glam::{Affine3A, Quat};
use serde_json::{Map, Value, json};
use setpiece_level::{SceneNode, Triangle};

use super::prelude::*;

/// One node of a scene.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpNodeDef {
    /// Set by `sp_node_def_init`.
    pub size: usize,
    /// What other nodes target it by, and what a finding calls it. It may be null.
    pub name: Text,
    /// A JSON object, such as {"setpiece": "door", "key": "red", "move": [0, 3, 0]}, or null. The manual's page on
    /// levels lists the properties. Its vectors, speeds and turns are in the context's terms.
    pub properties: Text,
    /// Where it is in the world, whatever its parent. A region with no shape is a cube 2 m wide, under this transform.
    pub transform: SpTransform,
    /// The way that a player faces who starts or arrives here. Unless it is zero, it takes the place of the rotation
    /// of a node that has no shape.
    pub facing: SpVec3,
    /// The index of an earlier node, or `SP_NONE`.
    pub parent: u32,
}

plain!(SpNodeDef);

const DEFAULTS: SpNodeDef = SpNodeDef {
    size: 0,
    name: Text::NULL,
    properties: Text::NULL,
    transform: SpTransform::IDENTITY,
    facing: SpTransform::IDENTITY.position,
    parent: SP_NONE,
};

#[derive(Clone)]
pub(super) struct Scene {
    pub frame: Frame,
    pub nodes: Vec<SceneNode>,
    /// The fixed triangles, each with the index of its node.
    pub solids: Vec<(usize, Vec<Triangle>)>,
}

impl Object for Scene {
    const NAME: &str = "scene";
}

impl Scene {
    fn add(&mut self, node: SceneNode, triangles: Vec<Triangle>) -> usize {
        let index = self.nodes.len();
        self.nodes.push(node);
        let mut ancestor = Some(index);
        while let Some(candidate) = ancestor {
            if self.nodes[candidate].is_marked() {
                self.nodes[candidate].triangles.extend(triangles);
                return index;
            }
            ancestor = self.nodes[candidate].parent;
        }
        self.solids.push((index, triangles));
        index
    }
}

/// Reads a node's properties, and puts those that have a direction or a length into the core's terms.
fn properties_in(frame: &Frame, text: &str) -> Result<Value> {
    let mut properties: Map<String, Value> = serde_json::from_str(text)
        .map_err(|error| Error::argument(format!("`properties` is not a JSON object: {error}")))?;
    for name in ["move", "velocity"] {
        if let Some(value) = properties.get_mut(name) {
            let [x, y, z] = serde_json::from_value(value.take()).map_err(|_| {
                Error::argument(format!("the property `{name}` must be an array of 3 numbers"))
            })?;
            *value = json!(frame.vector_in(name, SpVec3 { x, y, z })?);
        }
    }
    // The speed of a door that turns is in degrees a second.
    let (name, factor) = if properties.contains_key("turn") {
        ("turn", frame.turn_sign())
    } else {
        ("speed", 1.0 / frame.units_per_metre)
    };
    if let Some(value) = properties.get_mut(name) {
        let number = value
            .as_f64()
            .ok_or_else(|| Error::argument(format!("the property `{name}` must be a number")))?;
        *value = json!(number * f64::from(factor));
    }
    Ok(Value::Object(properties))
}

/// Fills a def with its defaults: a nameless node at the origin, with no parent. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_node_def_init(def: Out<SpNodeDef>, size: usize) -> SpResult {
    call(|| {
        def.check_sized("def", size)?.write(SpNodeDef { size, ..DEFAULTS });
        Ok(())
    })
}

/// Makes an empty scene.
///
/// You own it, and end it with `sp_scene_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_scene_create(context: SpContext, scene: Out<SpScene>) -> SpResult {
    call(|| {
        let output = scene.check("scene")?;
        let empty = Scene { frame: context.frame()?, nodes: Vec::new(), solids: Vec::new() };
        output.write(SpScene { id: registry::insert(Mutex::new(empty))? });
        Ok(())
    })
}

/// Adds a node, with a shape unless that handle is zero. Nodes are numbered from zero, and `index` may be null.
///
/// The scene's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_scene_add_node(
    scene: SpScene,
    def: In<SpNodeDef>,
    shape: SpShape,
    index: Out<u32>,
) -> SpResult {
    call(|| {
        registry::change(scene.id, |scene: &mut Scene| {
            let frame = scene.frame;
            let def = def.read_def("def", DEFAULTS)?;
            let shape = shape.get_optional()?;
            let mut transform = frame.transform_in(def.transform)?;
            if let Some(yaw) = frame.facing_in("facing", def.facing)?
                && shape.is_none()
            {
                let scale = frame.scale_in(def.transform)?;
                let position = transform.translation.into();
                transform =
                    Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(yaw), position);
            }
            let name = def.name.read_optional("name")?.unwrap_or_default();
            let properties =
                properties_in(&frame, def.properties.read_optional("properties")?.unwrap_or("{}"))?;
            let mut node = SceneNode::new(name, transform, properties);
            if def.parent != SP_NONE {
                node.parent = Some(index_in("parent", def.parent, scene.nodes.len())?);
            }
            let triangles = shape.iter().flat_map(|shape| shape.triangles());
            let added = scene.add(node, triangles.map(|triangle| triangle.transformed(transform)).collect());
            if !index.is_null() {
                index.check("index")?.write(added as u32);
            }
            Ok(())
        })
    })
}

/// Ends a scene. A level that was made of it is left whole. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_scene_destroy(scene: SpScene) -> SpResult {
    call(|| registry::remove::<Mutex<Scene>>(scene.id))
}
