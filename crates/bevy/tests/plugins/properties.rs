//! Components from a glTF's custom properties.

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    parts::{PartsPlugin, Plate},
    properties::{Furnished, PropertiesPlugin, Solid},
};
use serde_json::{Value, json};

#[derive(Resource)]
struct Faults(Vec<String>);

/// The faults of a scene whose first node, a triangle, has some properties.
fn furnish(extras: Value) -> (App, Vec<String>) {
    let mut scene: Value = serde_json::from_str(include_str!("fixtures/triangle.gltf")).unwrap();
    scene["nodes"] = json!([{ "name": "tile", "mesh": 0, "extras": extras }, { "name": "needle" }]);
    scene["scenes"] = json!([{ "nodes": [0, 1] }]);
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("room.gltf"), scene.to_string()).unwrap();
    let mut app = crate::app(60, (PhysicsPlugins::default(), PropertiesPlugin, PartsPlugin));
    let root = WorldAssetRoot(
        app.world().load_asset(GltfAssetLabel::Scene(0).from_asset(folder.path().join("room.gltf"))),
    );
    app.world_mut().spawn(root).observe(|own: On<Furnished>, mut commands: Commands| {
        commands.insert_resource(Faults(own.faults.clone()))
    });
    let faults = crate::wait(&mut app, |world| world.remove_resource::<Faults>()).0;
    (app, faults)
}

#[test]
fn properties_become_components_with_nodes_by_name_and_colours_in_hex() {
    let light = "color: \"#ff0000\", range: 3";
    let (mut app, faults) = furnish(
        json!({ "Plate": "needs: 12.5, needle: \"needle\"", "PointLight": light, "Solid": 1.0, "setpiece": "wall" }),
    );
    assert_eq!(faults, [""; 0]);
    let world = app.world_mut();
    let (plate, light, _) = world.query::<(&Plate, &PointLight, &Collider)>().single(world).unwrap();
    assert_eq!(
        (plate.needs, light.color, light.range, light.intensity),
        (12.5, Color::srgb(1.0, 0.0, 0.0), 3.0, PointLight::default().intensity)
    );
    assert_eq!(world.get::<Name>(plate.needle.unwrap()).unwrap().as_str(), "needle");
}

#[test]
fn a_field_of_a_field_is_set_and_its_neighbours_keep_their_defaults() {
    use bevy_setpiece::{scaling::Scalable, sound::SoundConfig};
    let (mut app, faults) =
        furnish(json!({ "Scalable": "config: (most: 9), sound: (config: (repeat: (1, 2)))" }));
    assert_eq!(faults, [""; 0]);
    let world = app.world_mut();
    let thing = world.query::<&Scalable>().single(world).unwrap();
    assert_eq!((thing.config.least, thing.config.most), (0.25, 9.0));
    assert_eq!(thing.sound.config, SoundConfig { repeat: Some([1.0, 2.0]), ..default() });
}

#[test]
fn a_wrong_property_is_left_out_and_named_with_its_file_node_and_cause() {
    for (key, value, cause) in [
        ("Plat", json!(""), "no component has that name"),
        ("Plate", json!("neds: 3"), "neds"),
        ("Plate", json!("needle: \"nedle\""), "no node is named `nedle`"),
        ("Plate", json!("needs: \"heavy\""), "float"),
        ("Plate", json!({ "needs": 3 }), "must be a string"),
        ("Solid", json!("Ball"), "Ball"),
    ] {
        let (_, faults) = furnish(json!({ key: value }));
        assert!(
            matches!(&faults[..], [fault] if fault.contains(&format!("room.gltf: node `tile`: `{key}`")) && fault.contains(cause)),
            "{faults:?}"
        );
    }
}

#[test]
fn a_hull_keeps_a_box_whole_and_a_fine_ball_to_few_corners() {
    let mut app = crate::app(60, (PhysicsPlugins::default(), PropertiesPlugin));
    let (brick, ball) = (Cuboid::new(4.0, 0.1, 1.0), Sphere::new(1.0));
    for (mesh, volume, share) in [(brick.into(), 0.4, 0.999), (ball.mesh().uv(64, 64), ball.volume(), 0.92)] {
        let mesh = Mesh3d(app.world_mut().add_asset::<Mesh>(mesh));
        let solid = app.world_mut().spawn((mesh, Solid::Hull)).id();
        let collider = app.world().get::<Collider>(solid).unwrap();
        assert!(collider.shape().as_convex_polyhedron().unwrap().points().len() <= 98);
        assert!((share..1.001).contains(&(collider.mass(1.0) / volume)), "{}", collider.mass(1.0));
    }
}

#[test]
fn a_solid_takes_strips_and_lists_together_and_leaves_out_what_has_gone_to_the_gpu() {
    use bevy::{asset::RenderAssetUsages, mesh::PrimitiveTopology};
    let mut app = crate::app(60, (PhysicsPlugins::default(), PropertiesPlugin));
    let corners = Vec::from_iter((0..5_u8).map(|i| [f32::from(i), 2.0, f32::from(i % 2)]));
    let strip = Mesh::new(PrimitiveTopology::TriangleStrip, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners);
    let mut gone = Mesh::from(Cuboid::default());
    gone.asset_usage = RenderAssetUsages::RENDER_WORLD;
    gone.take_gpu_data().unwrap();
    let world = app.world_mut();
    let parts = [Mesh::from(Cuboid::default()), strip, gone].map(|mesh| {
        let mesh = Mesh3d(world.add_asset::<Mesh>(mesh));
        world.spawn(mesh).id()
    });
    let solid = world.spawn(Transform::IDENTITY).add_children(&parts).insert(Solid::Mesh).id();
    // A strip has a triangle for each corner after its second.
    assert_eq!(world.get::<Collider>(solid).unwrap().shape().as_trimesh().unwrap().indices().len(), 12 + 3);
}
