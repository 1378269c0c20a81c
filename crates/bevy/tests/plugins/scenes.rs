//! glTF scenes of boxes with `setpiece` properties, and characters to walk them.

use std::path::Path;

use bevy::prelude::*;
use bevy_setpiece::{
    SetpiecePlugins,
    automap::AutomapPlugin,
    avian3d::prelude::*,
    character::{Character, CharacterState, Intent},
    level::{LevelEvent, LevelFailed, LevelOptions, LevelPlugin, LevelReady},
    parts::PartsPlugin,
    properties::PropertiesPlugin,
    save::Snapshot,
    sound::SoundPlugin,
    tracking::FlatHands,
    vault::VaultPlugin,
};
use serde_json::{Value, json};

use crate::{blocks::Corner, run, wait};

/// An app in which each update is one fixed step.
pub fn app() -> App {
    let mechanics = (VaultPlugin, LevelPlugin, AutomapPlugin, PropertiesPlugin, PartsPlugin);
    crate::app(64, (PhysicsPlugins::default(), mechanics))
}

/// Every mechanic, with sound that is recorded and not played.
pub fn all_plugins() -> (PhysicsPlugins, SoundPlugin, SetpiecePlugins) {
    (PhysicsPlugins::default(), SoundPlugin { records: true, ..default() }, SetpiecePlugins)
}

/// An app with every mechanic, in which each update is one fixed step and the mouse has no hands.
pub fn whole_app() -> App {
    let mut app = crate::app(64, all_plugins());
    app.world_mut().resource_mut::<FlatHands>().enabled = false;
    app
}

/// A snapshot as it comes back from a file.
pub fn saved(app: &mut App) -> Snapshot {
    let text = serde_json::to_string(&Snapshot::take(app.world_mut()).unwrap()).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// Every box is the same cube, scaled by its node, as a designer blocks a level out.
#[derive(Default)]
pub struct Scene {
    pub nodes: Vec<Value>,
}

impl Scene {
    /// A floor at y = 0.
    pub fn with_floor() -> Self {
        Self::default().block("floor", [-4.0, -1.0, -4.0], [30.0, 0.0, 4.0], json!({}))
    }

    /// Along +X: a key, its door, a lift up to a ledge at y = 3, and a ladder from there to an exit at y = 6.
    pub fn tower() -> Self {
        Self::with_floor()
            .point("start", [0.0; 3], json!({ "setpiece": "start" }))
            .block("key", [1.9, 0.9, -0.1], [2.1, 1.1, 0.1], json!({ "setpiece": "key", "key": "brass" }))
            .block("door", [5.0, 0.0, -4.0], [5.2, 2.5, 4.0], json!({ "setpiece": "door", "key": "brass" }))
            .block(
                "lift",
                [10.0, -0.1, -1.5],
                [13.0, 0.1, 1.5],
                json!({ "setpiece": "lift", "move": "0, 2.9, 0" }),
            )
            .block("ledge", [13.0, 0.0, -4.0], [18.0, 3.0, 4.0], json!({}))
            .block("ladder", [17.9, 3.0, -0.4], [18.0, 6.0, 0.4], json!({ "setpiece": "ladder" }))
            .block("top", [18.0, 0.0, -4.0], [30.0, 6.0, 4.0], json!({}))
            .block("exit", [21.0, 6.0, -1.0], [22.0, 8.0, 1.0], json!({ "setpiece": "exit" }))
    }

    pub fn block(mut self, name: &str, min: Corner, max: Corner, extras: Value) -> Self {
        let [min, max] = [min, max].map(Vec3::from);
        let node = json!({ "name": name, "mesh": 0, "translation": min.midpoint(max), "scale": max - min, "extras": extras });
        self.nodes.push(node);
        self
    }

    pub fn point(mut self, name: &str, position: Corner, extras: Value) -> Self {
        self.nodes.push(json!({ "name": name, "translation": position, "extras": extras }));
        self
    }

    /// Gives a node one more property.
    pub fn with(mut self, name: &str, property: &str, value: &str) -> Self {
        let node = self.nodes.iter_mut().find(|node| node["name"] == name).unwrap();
        node["extras"][property] = value.into();
        self
    }

    /// Its root, once its things work.
    pub fn spawn(&self, app: &mut App) -> Entity {
        self.try_spawn(app).unwrap()
    }

    pub fn try_spawn(&self, app: &mut App) -> Result<Entity, String> {
        let folder = tempfile::TempDir::new().unwrap();
        let scene = app.world().load_asset(format!("{}#Scene0", self.write(folder.path(), "room.gltf")));
        let options = LevelOptions { is_solid: true, ..default() };
        begin(app, (Name::new("room"), WorldAssetRoot(scene), options))
    }

    /// Gives its path.
    pub fn write(&self, folder: &Path, file: &str) -> String {
        let corners = crate::blocks::block([-0.5; 3], [0.5; 3]).into_flattened();
        let bytes: Vec<u8> = corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
        let is_child = |index: &usize| {
            self.nodes
                .iter()
                .any(|node| node["children"].as_array().is_some_and(|all| all.contains(&json!(index))))
        };
        let tops: Vec<usize> = (0..self.nodes.len()).filter(|index| !is_child(index)).collect();
        let gltf = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": tops }],
            "nodes": self.nodes,
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{
                "bufferView": 0, "componentType": 5126, "count": corners.len(), "type": "VEC3",
                "min": Vec3::splat(-0.5), "max": Vec3::splat(0.5),
            }],
            "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
            "buffers": [{ "uri": "cube.bin", "byteLength": bytes.len() }],
        });
        std::fs::write(folder.join("cube.bin"), bytes).unwrap();
        std::fs::write(folder.join(file), gltf.to_string()).unwrap();
        folder.join(file).display().to_string()
    }
}

#[derive(Resource)]
struct Outcome(Result<Entity, String>);

/// Spawns a level, and waits until it works or fails. It has then taken no step.
pub fn begin(app: &mut App, level: impl Bundle) -> Result<Entity, String> {
    app.world_mut()
        .spawn(level)
        .observe(|ready: On<LevelReady>, mut commands: Commands| {
            commands.insert_resource(Outcome(Ok(ready.entity)))
        })
        .observe(|failed: On<LevelFailed>, mut commands: Commands| {
            commands.insert_resource(Outcome(Err(failed.reason.clone())));
        });
    wait(app, |world| world.remove_resource::<Outcome>()).0
}

pub fn node(app: &mut App, name: &str) -> Entity {
    find(app, name).unwrap_or_else(|| panic!("there is no `{name}`"))
}

pub fn find(app: &mut App, name: &str) -> Option<Entity> {
    let world = app.world_mut();
    let mut named = world.query::<(Entity, &Name)>();
    named.iter(world).find(|(_, found)| found.as_str() == name).map(|(entity, _)| entity)
}

/// A character named `walker`.
pub fn walker(app: &mut App, feet: Vec3) -> Entity {
    app.world_mut().spawn((Name::new("walker"), Character::default(), Transform::from_translation(feet))).id()
}

/// Holds the stick for some seconds, and lets it go.
pub fn walk(app: &mut App, character: Entity, stick: Vec2, seconds: f32) -> Vec<LevelEvent> {
    app.world_mut().get_mut::<Intent>(character).unwrap().walk = stick;
    let events = run(app, (seconds * 64.0) as u64);
    app.world_mut().get_mut::<Intent>(character).unwrap().walk = Vec2::ZERO;
    events
}

pub fn feet(app: &App, character: Entity) -> Vec3 {
    app.world().get::<CharacterState>(character).unwrap().feet()
}

pub fn is_drawn(app: &App, entity: Entity) -> bool {
    let children = app.world().get::<Children>(entity).unwrap();
    children.iter().any(|mesh| app.world().get::<InheritedVisibility>(mesh).unwrap().get())
}
