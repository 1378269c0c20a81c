//! Levels come and go.

use bevy::prelude::*;
use bevy_setpiece::prelude::*;
use serde_json::json;
use setpiece::automap::Seen;
use tempfile::TempDir;

use crate::{
    automap::slab,
    idle,
    level_map::await_map,
    physics::{assert_at, place_of},
    run,
    scenes::{Scene, feet, find, node, saved, walk, whole_app},
    wait, words,
};

/// Two levels, whose exits lead to each other. The yard is 34 m by 8, and the cellar 20 m by 8.
struct Levels {
    folder: TempDir,
    yard: String,
}

impl Levels {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let exit = |name: &str| json!({ "setpiece": "exit", "name": name });
        let yard = Scene::with_floor()
            .point("start", [0.0; 3], json!({ "setpiece": "start" }))
            .point("stairs", [20.0, 0.0, 0.0], json!({}))
            .block("coin", [1.9, 0.9, -0.1], [2.1, 1.1, 0.1], json!({ "setpiece": "pickup" }))
            .block("door", [5.0, 0.0, -4.0], [5.2, 2.5, 4.0], json!({ "setpiece": "door" }))
            .block("vase", [3.0, 0.0, 3.0], [3.3, 0.5, 3.3], json!({}))
            .block("down", [9.0, 0.0, -1.0], [10.0, 2.0, 1.0], exit("cellar.gltf"))
            .write(folder.path(), "yard.gltf");
        Scene::default()
            .block("floor", [-4.0, -1.0, -4.0], [16.0, 0.0, 4.0], json!({}))
            .point("start", [0.0; 3], json!({ "setpiece": "start" }))
            .block("key", [1.9, 0.9, -0.1], [2.1, 1.1, 0.1], json!({ "setpiece": "key", "key": "iron" }))
            .block("up", [5.0, 0.0, -1.0], [6.0, 2.0, 1.0], exit("yard.gltf#stairs"))
            .write(folder.path(), "cellar.gltf");
        Self { folder, yard }
    }

    /// A game in the yard, and its player.
    fn begin(&self) -> (App, Entity) {
        let (mut app, player) = game();
        app.world_mut().resource_mut::<Journey>().go(&self.yard);
        await_map(&mut app);
        (app, player)
    }
}

fn game() -> (App, Entity) {
    let mut app = whole_app();
    let target = app.world_mut().spawn((Seat::FIRST, Character::default())).id();
    let follow = FollowCamera { target, config: CameraConfig::FIRST_PERSON };
    app.world_mut().spawn((Camera3d::default(), follow, Viewer::default(), Explorer::default()));
    (app, target)
}

/// Walks along +X into an exit, and waits for the next level's map.
fn leave(app: &mut App, player: Entity) {
    let level = |app: &App| app.world().resource::<Journey>().level().map(str::to_owned);
    let before = level(app);
    for _ in 0..600 {
        if level(app) == before {
            walk(app, player, Vec2::X, 1.0 / 64.0);
        }
    }
    assert_ne!(level(app), before);
    await_map(app);
    idle(app, 4);
}

fn map(app: &App) -> &ActiveMap {
    app.world().resource()
}

fn seen(app: &App, x: f32) -> Seen {
    map(app).fog.at(Vec3::X * x)
}

#[test]
fn map_follows_the_level() {
    let levels = Levels::new();
    let (mut app, player) = levels.begin();
    assert!((map(&app).map().area() / (34.0 * 8.0) - 1.0).abs() < 0.05);
    leave(&mut app, player);
    assert!((map(&app).map().area() / (20.0 * 8.0) - 1.0).abs() < 0.05);
    assert!(map(&app).markers.get("iron").is_some() && map(&app).markers.get("coin").is_none());
    // In the yard the player has walked to x = 9. Here they stand at 0, and explore 5 m around them.
    assert_eq!([seen(&app, 0.0), seen(&app, 8.0)], [Seen::Explored, Seen::Revealed]);

    leave(&mut app, player);
    assert!(map(&app).markers.get("iron").is_none());
    assert_eq!(
        [0.0, 8.0, 20.0, 28.0].map(|x| seen(&app, x)),
        [Seen::Explored, Seen::Explored, Seen::Explored, Seen::Revealed]
    );
}

#[test]
fn the_map_follows_levels_that_the_game_spawns_by_itself() {
    let mut app = crate::app(60, AutomapPlugin);
    let enter = |app: &mut App, middle: f32, eyes: f32| {
        let floor = slab(app, middle, default()).id();
        let explorer = app.world_mut().spawn((Explorer::default(), Transform::from_xyz(eyes, 1.6, 0.0))).id();
        await_map(app);
        app.update();
        let seen = [-20.0, 20.0].map(|x| seen(app, x));
        app.world_mut().despawn(floor);
        app.world_mut().despawn(explorer);
        app.update();
        seen
    };
    assert_eq!(enter(&mut app, 0.0, -20.0), [Seen::Explored, Seen::Hidden]);
    assert_eq!(enter(&mut app, 5.0, 20.0), [Seen::Hidden, Seen::Explored]);
    assert_eq!(enter(&mut app, 0.0, 20.0), [Seen::Explored, Seen::Explored]);
}

#[test]
fn plugins_survive_a_wipe() {
    let mut app = whole_app();
    for _ in 0..2 {
        Scene::with_floor().spawn(&mut app);
        let [_, camera] = crate::attention::player(&mut app);
        app.world_mut().entity_mut(camera).insert(Explorer::default());
        crate::attention::slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull"));
        await_map(&mut app);
        idle(&mut app, 5);
        assert_eq!(words(&mut app), ["E", "Pull", "Tab map"]);
        let world = app.world_mut();
        let drawn_by = world.query::<&ViewportNode>().single(world).unwrap().camera.unwrap();
        assert!(world.get::<Camera>(drawn_by).unwrap().is_active);

        let mut roots =
            world.query_filtered::<Entity, (Or<(With<Transform>, With<Node>)>, Without<ChildOf>)>();
        for root in roots.iter(world).collect::<Vec<_>>() {
            _ = world.try_despawn(root);
        }
        idle(&mut app, 2);
        app.world_mut().resource_mut::<Messages<AutomapEvent>>().clear();
    }
}

#[test]
fn returning_keeps_what_was_won_elsewhere() {
    let levels = Levels::new();
    let (mut app, player) = levels.begin();
    let vase = node(&mut app, "vase");
    app.world_mut().despawn(vase);
    leave(&mut app, player);
    app.world_mut().resource_mut::<Variables>().insert("$met".into(), true.into());
    leave(&mut app, player);

    assert_at(&app, player, [20.0, 0.0, 0.0], 0.05);
    let inventory = app.world().resource::<Inventory>();
    assert_eq!([inventory.count("coin"), inventory.count("iron")], [1, 1]);
    assert_eq!(app.world().resource::<Variables>()["$met"], Variable::Bool(true));
    let [coin, door] = ["coin", "door"].map(|name| node(&mut app, name));
    assert_eq!(app.world().get(coin), Some(&Visibility::Hidden));
    assert!(place_of(&app, door).y > 3.0, "the door was left open");
    assert_eq!(find(&mut app, "vase"), None);
}

#[test]
fn a_game_that_loads_its_own_levels_restores_the_level_alone() {
    let mut app = whole_app();
    let root = Scene::tower().spawn(&mut app);
    let player = app.world_mut().spawn(PlayerControls { enabled: false, ..default() }).id();
    app.world_mut().entity_mut(player).insert(Transform::from_xyz(2.0, 0.0, 0.0));
    idle(&mut app, 8);
    let left = saved(&mut app);
    app.world_mut().despawn(root);

    app.world_mut().resource_mut::<Inventory>().add("iron", 1);
    Scene::tower().spawn(&mut app);
    app.world_mut().entity_mut(player).insert(Transform::from_xyz(-3.0, 0.0, 0.0));
    left.restore_level(app.world_mut()).unwrap();
    idle(&mut app, 8);
    let inventory = app.world().resource::<Inventory>();
    assert_eq!([inventory.count("brass"), inventory.count("iron")], [1, 1]);
    assert_at(&app, player, [-3.0, 0.0, 0.0], 0.05);
    let key = node(&mut app, "key");
    assert_eq!(app.world().get(key), Some(&Visibility::Hidden));
}

#[test]
fn a_saved_game_spawns_its_level_and_remembers_the_others() {
    let levels = Levels::new();
    let file = levels.folder.path().join("saves/game.json");
    let (mut app, player) = levels.begin();
    leave(&mut app, player);
    walk(&mut app, player, Vec2::X, 1.2);
    idle(&mut app, 40);
    let place = feet(&app, player);
    app.world_mut().commands().save_game(&file);
    app.world_mut().flush();
    assert_eq!(run::<SaveEvent>(&mut app, 1), [SaveEvent::Saved(file.clone())]);

    let (mut app, player) = game();
    app.world_mut().commands().load_game(&file);
    app.world_mut().flush();
    assert_eq!(run::<SaveEvent>(&mut app, 1), [SaveEvent::Loaded(file)]);
    wait(&mut app, |world| world.resource::<ActiveMap>().markers.get("iron").map(drop));
    idle(&mut app, 4);
    assert_at(&app, player, place.into(), 0.01);
    app.world_mut().resource_mut::<Messages<AutomapEvent>>().clear();
    leave(&mut app, player);
    let inventory = app.world().resource::<Inventory>();
    assert_eq!([inventory.count("coin"), inventory.count("iron")], [1, 1]);
    let coin = node(&mut app, "coin");
    assert_eq!((app.world().get(coin), seen(&app, 0.0)), (Some(&Visibility::Hidden), Seen::Explored));
}
