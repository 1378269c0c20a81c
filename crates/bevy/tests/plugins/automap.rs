use bevy::{asset::RenderAssetUsages, prelude::*};
use bevy_setpiece::automap::{
    ActiveMap, AutomapDisplay, AutomapEvent, AutomapPlugin, Explorer, MapSource, Mode, NotOnMap, Palette,
};
use setpiece::automap::Seen;
use setpiece_level::{Level, WalkOptions};

fn explore(source: MapSource, eyes: Vec3) -> (App, Entity) {
    let mut app = crate::app(60, AutomapPlugin);
    let explorer =
        app.world_mut().spawn((Explorer { source, ..default() }, Transform::from_translation(eyes))).id();
    (app, explorer)
}

fn outcome(app: &mut App) -> AutomapEvent {
    crate::wait(app, |world| world.resource_mut::<Messages<AutomapEvent>>().drain().next())
}

fn active(app: &App) -> &ActiveMap {
    app.world().resource()
}

pub fn slab(app: &mut App, x: f32, usage: RenderAssetUsages) -> EntityWorldMut<'_> {
    let mut mesh = Mesh::from(Cuboid::new(60.0, 1.0, 10.0)).with_duplicated_vertices();
    mesh.asset_usage = usage;
    let mesh = app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh);
    app.world_mut().spawn((Mesh3d(mesh), Transform::from_xyz(x, -0.5, 0.0)))
}

#[test]
fn the_scene_is_baked_in_the_background_and_the_fog_follows_the_explorer() {
    let (mut app, explorer) = explore(default(), vec3(-20.0, 1.6, 0.0));
    slab(&mut app, 0.0, default());
    slab(&mut app, 60.0, default()).insert(NotOnMap);
    assert_eq!(outcome(&mut app), AutomapEvent::Ready);
    assert!((active(&app).map().area() - 600.0).abs() < 12.0);
    let seen = |app: &App| [-20.0, 0.0, 20.0].map(|x| active(app).fog.at(Vec3::X * x));
    assert_eq!(seen(&app), [Seen::Explored, Seen::Revealed, Seen::Hidden]);
    let save = active(&app).save();
    app.world_mut().entity_mut(explorer).insert(Transform::from_xyz(20.0, 1.6, 0.0));
    app.update();
    assert_eq!(seen(&app), [Seen::Explored, Seen::Revealed, Seen::Explored]);

    let (mut later, _) = explore(default(), vec3(-29.0, 1.6, 0.0));
    later.world_mut().resource_mut::<ActiveMap>().restore(&save).unwrap();
    slab(&mut later, 0.0, default());
    assert_eq!(outcome(&mut later), AutomapEvent::Ready);
    assert_eq!(seen(&later), [Seen::Explored, Seen::Revealed, Seen::Hidden]);
}

#[test]
fn a_transition_s_vignette_is_not_taken_for_the_level() {
    let mut app = crate::app(60, (AutomapPlugin, bevy_setpiece::transition::TransitionPlugin));
    app.world_mut().spawn((Explorer::default(), Transform::from_xyz(-20.0, 1.6, 0.0)));
    assert_eq!(crate::run::<AutomapEvent>(&mut app, 10), []);
    slab(&mut app, 0.0, default());
    assert_eq!(outcome(&mut app), AutomapEvent::Ready);
    assert!((active(&app).map().area() - 600.0).abs() < 12.0);
}

#[test]
fn a_mesh_that_has_gone_to_the_gpu_is_named_and_not_a_panic() {
    let (mut app, _) = explore(default(), Vec3::Y);
    let mesh = slab(&mut app, 0.0, RenderAssetUsages::RENDER_WORLD).get::<Mesh3d>().unwrap().0.clone();
    app.world_mut().resource_mut::<Assets<Mesh>>().get_mut(&mesh).unwrap().take_gpu_data().unwrap();
    assert!(matches!(outcome(&mut app), AutomapEvent::Failed(reason) if reason.contains("MAIN_WORLD")));
}

#[test]
fn a_loaded_gltf_scene_gives_the_map_and_markers_that_its_file_does() {
    let (mut app, _) = explore(default(), vec3(0.0, 1.6, 10.0));
    let scene = app.world().resource::<AssetServer>().load("yard.glb#Scene0");
    app.world_mut().spawn(WorldAssetRoot(scene));
    assert_eq!(outcome(&mut app), AutomapEvent::Ready);
    let mut options = WalkOptions::default();
    options.starts.push(Vec3::Z * 10.0);
    let from_file = Level::read("assets/yard.glb").unwrap().bake(&options).unwrap().map;
    let names = |map: &setpiece::automap::Automap| -> std::collections::BTreeSet<String> {
        map.markers.iter().map(|marker| marker.name.clone()).collect()
    };
    assert!((active(&app).map().area() / from_file.area() - 1.0).abs() < 0.01);
    assert!(names(active(&app).map()) == names(&from_file) && from_file.markers.len() > 1);
}

#[test]
fn a_baked_file_is_loaded_and_any_other_is_refused() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/../level/tests/level/fixtures/automap-1.glb");
    let (mut app, explorer) = explore(MapSource::File(fixture.into()), vec3(12.0, 1.6, 0.0));
    assert_eq!(outcome(&mut app), AutomapEvent::Ready);
    assert_eq!(active(&app).fog.at(Vec3::X * 14.0), Seen::Explored);
    for (file, cause) in [("yard.glb", "not a baked map"), ("lost.glb", "lost.glb")] {
        app.world_mut().get_mut::<Explorer>(explorer).unwrap().source = MapSource::File(file.into());
        assert!(
            matches!(outcome(&mut app), AutomapEvent::Failed(reason) if reason.contains(cause)),
            "{file}"
        );
    }
}

#[test]
fn a_key_or_a_gamepad_opens_the_map_and_changes_how_it_looks() {
    let (mut app, _) = explore(default(), Vec3::ZERO);
    for key_code in [KeyCode::KeyP, KeyCode::Tab, KeyCode::KeyM] {
        for is_down in [true, false] {
            crate::key(&mut app, key_code, is_down);
            app.update();
        }
    }
    let shown = app.world().resource::<AutomapDisplay>();
    assert_eq!((shown.open, shown.mode, shown.palette), (true, Mode::MapOnly, Palette::default()));

    let gamepad = app.world_mut().spawn(Gamepad::default()).id();
    let press = bevy::input::gamepad::RawGamepadButtonChangedEvent::new(gamepad, GamepadButton::West, 1.0);
    app.world_mut().write_message(bevy::input::gamepad::RawGamepadEvent::Button(press));
    app.update();
    assert_eq!(app.world().resource::<AutomapDisplay>().palette, Palette::default().next());
}
