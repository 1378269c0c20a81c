use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Aim, CharacterPlugin},
    cutscene::*,
    sound::{SoundPlugin, SoundState},
    viewer::Sightline,
};
use tempfile::TempDir;

use crate::{attention::player, key, physics::assert_at, run, tap, wait};

const FILE: &str = include_str!("fixtures/v1.cutscene.toml");

struct Stage {
    app: App,
    folder: TempDir,
    player: Entity,
    cutscene: Entity,
}

impl Stage {
    /// The stage is 10 m along X, and turned a quarter to the left.
    fn new(file: &str) -> Self {
        let mut app = crate::app(
            60,
            (
                PhysicsPlugins::default(),
                CharacterPlugin,
                SoundPlugin { records: true, ..default() },
                CutscenePlugin,
            ),
        );
        let (folder, [player, _]) = (TempDir::new().unwrap(), player(&mut app));
        for file in ["assets/sounds/tune.ogg", "src/rig/mannequin.glb"].map(std::path::Path::new) {
            std::fs::copy(file, folder.path().join(file.file_name().unwrap())).unwrap();
        }
        std::fs::write(folder.path().join("a.cutscene.toml"), file).unwrap();
        let timeline: Handle<Timeline> = app.world().load_asset(folder.path().join("a.cutscene.toml"));
        let model = WorldAssetRoot(
            app.world().load_asset(GltfAssetLabel::Scene(0).from_asset(folder.path().join("mannequin.glb"))),
        );
        let world = app.world_mut();
        world.spawn((
            Transform::from_xyz(0.0, 5.0, 0.0).with_scale(Vec3::splat(2.0)),
            Visibility::default(),
            children![(Name::new("lamp"), PointLight::default())],
        ));
        world.spawn((Name::new("actor"), model));
        let cutscene = world
            .spawn((
                Cutscene::waiting(timeline.clone()),
                Transform::from_xyz(10.0, 0.0, 0.0).looking_to(Vec3::NEG_X, Vec3::Y),
            ))
            .id();
        wait(&mut app, |world| {
            let state = world.resource::<AssetServer>().recursive_dependency_load_state(&timeline);
            ((state.is_loaded() || state.is_failed())
                && world.query::<&Name>().iter(world).any(|name| name.as_str() == "hand.L"))
            .then_some(())
        });
        let mut stage = Self { app, folder, player, cutscene };
        run::<CutsceneEvent>(&mut stage.app, 3);
        stage.state().play();
        stage
    }

    fn state(&mut self) -> Mut<'_, CutsceneState> {
        self.app.world_mut().get_mut(self.cutscene).unwrap()
    }

    fn view(&self) -> bevy_setpiece::viewer::View {
        self.app.world().resource::<Sightline>().view
    }

    /// The lamp, a bone, the player and the camera, and the lamp's lumens.
    fn tableau(&mut self) -> [Vec3; 5] {
        let world = self.app.world_mut();
        let mut named = |name| {
            world
                .query::<(&Name, &GlobalTransform)>()
                .iter(world)
                .find(|(own, _)| own.as_str() == name)
                .unwrap()
                .1
                .translation()
        };
        let [lamp, hand, player] = ["lamp", "hand.L", "player"].map(&mut named);
        [
            lamp,
            hand,
            player,
            world.resource::<Sightline>().view.eye,
            Vec3::X * world.query::<&PointLight>().single(world).unwrap().intensity,
        ]
    }

    fn can_walk(&mut self) -> bool {
        let before = self.view().eye;
        key(&mut self.app, KeyCode::KeyW, true);
        run::<CutsceneEvent>(&mut self.app, 30);
        key(&mut self.app, KeyCode::KeyW, false);
        self.view().eye.distance(before) > 0.5
    }
}

#[track_caller]
fn assert_same(a: [Vec3; 5], b: [Vec3; 5]) {
    assert!(a.iter().zip(b).all(|(a, b)| a.distance(b) < 0.02), "{a:?} is not {b:?}");
}

#[test]
fn skipping_twice_equals_playing_once() {
    let [played, skipped] = [false, true].map(|skips| {
        let mut stage = Stage::new(FILE);
        let mut events = run::<CutsceneEvent>(&mut stage.app, 10);
        (0..4 * u8::from(skips)).for_each(|_| events.extend(tap(&mut stage.app, KeyCode::KeyQ)));
        assert_eq!(stage.state().is_over(), skips);
        events.extend(run(&mut stage.app, 260));
        let cue = |name: &str| CutsceneEvent::Cue(stage.cutscene, name.into());
        assert_eq!(events, [cue("first"), cue("second"), cue("last"), CutsceneEvent::Ended(stage.cutscene)]);
        stage.tableau()
    });
    assert_same(played, skipped);
    assert!(played[0].distance(vec3(10.0, 2.0, -4.0)) < 1e-4 && played[4].x == 300.0);
}

#[test]
fn a_moment_is_the_same_whether_it_is_played_to_sought_or_come_back_to() {
    let mut stage = Stage::new(FILE);
    run::<CutsceneEvent>(&mut stage.app, 1);
    let opening = stage.tableau();
    run::<CutsceneEvent>(&mut stage.app, 90);
    let (moment, played) = (stage.state().seconds(), stage.tableau());
    assert!(played[1].distance(opening[1]) > 0.1 && (played[4].x - 150.0).abs() < 0.1);
    for mut stage in [stage, Stage::new(FILE)] {
        stage.state().is_paused = true;
        for seconds in [2.9, 0.1, moment] {
            stage.state().seek(seconds);
            run::<CutsceneEvent>(&mut stage.app, 20);
        }
        assert_same(stage.tableau(), played);
        stage.state().is_paused = false;
        run::<CutsceneEvent>(&mut stage.app, 1);
        let world = stage.app.world_mut();
        let heard = world.query::<&SoundState>().single(world).unwrap().order().unwrap().seconds;
        assert!((heard - (moment - 0.5)).abs() < 0.04, "its sound is at {heard} s");
    }
}

#[test]
fn no_snap_back_after_a_cutscene() {
    let mut stage = Stage::new(FILE);
    let views = Vec::from_iter((0..300).map(|_| {
        stage.app.update();
        stage.view()
    }));
    assert!(views.windows(2).all(|pair| pair[0].eye.distance(pair[1].eye) < 0.3
        && pair[0].rotation.angle_between(pair[1].rotation) < 0.1));
    assert_at(&stage.app, stage.player, [7.0, 0.0, 0.0], 0.02);
    let aim = stage.app.world().get::<Aim>(stage.player).unwrap().0;
    assert!(
        (aim.yaw - 120_f32.to_radians()).abs() < 1e-3 && (aim.pitch + 20_f32.to_radians()).abs() < 1e-3,
        "{aim:?}"
    );
    assert!(
        stage.view().rotation.angle_between(aim.rotation()) < 2e-3
            && stage.view().fov == PerspectiveProjection::default().fov
            && stage.can_walk()
    );
}

#[test]
fn interrupted_cutscene_returns_control() {
    let interruptions: [fn(EntityWorldMut); 2] =
        [|entity| entity.despawn(), |mut entity| _ = entity.remove::<Cutscene>()];
    for interrupt in interruptions {
        let mut stage = Stage::new(FILE);
        key(&mut stage.app, KeyCode::KeyW, true);
        run::<CutsceneEvent>(&mut stage.app, 100);
        key(&mut stage.app, KeyCode::KeyW, false);
        assert_at(&stage.app, stage.player, [7.0, 0.0, 0.0], 0.02);
        interrupt(stage.app.world_mut().entity_mut(stage.cutscene));
        run::<CutsceneEvent>(&mut stage.app, 70);
        let world = stage.app.world_mut();
        assert!(
            world.query::<&SoundState>().iter(world).count() == 0 && world.resource::<Sightline>().is_free
        );
        assert!(stage.view().eye.xz().distance(vec2(7.0, 0.0)) < 0.01 && stage.can_walk());
    }
}

#[test]
fn a_file_that_is_saved_again_takes_effect_as_it_plays_however_it_is_saved() {
    let mut stage = Stage::new(FILE);
    run::<CutsceneEvent>(&mut stage.app, 91);
    stage.state().is_paused = true;
    let path = stage.folder.path().join("a.cutscene.toml");
    std::fs::write(&path, format!("\u{feff}{}", FILE.replace("300", "600").replace('\n', " \r\n"))).unwrap();
    stage.app.world().resource::<AssetServer>().reload(path);
    wait(&mut stage.app, |world| {
        (world.query::<&PointLight>().single(world).unwrap().intensity > 299.0).then_some(())
    });
}

#[test]
fn a_model_that_is_loaded_again_takes_up_its_pose() {
    let hand = |world: &mut World| {
        let mut nodes = world.query::<(Entity, &Name, &GlobalTransform)>();
        let found = nodes.iter(world).find(|(_, name, _)| name.as_str() == "hand.L");
        found.map(|(bone, _, place)| (bone, place.translation()))
    };
    let mut stage = Stage::new(FILE);
    let (_, rest) = hand(stage.app.world_mut()).unwrap();
    run::<CutsceneEvent>(&mut stage.app, 91);
    stage.state().is_paused = true;
    let (old, posed) = hand(stage.app.world_mut()).unwrap();
    assert!(posed.distance(rest) > 0.05);
    let path = stage.folder.path().join("mannequin.glb");
    wait(&mut stage.app, |world| {
        let (bone, place) = hand(world)?;
        // Bevy ignores a change that comes within three frames of the last.
        if bone == old && world.resource::<bevy::diagnostic::FrameCount>().0.is_multiple_of(30) {
            world.resource::<AssetServer>().reload(path.clone());
        }
        (bone != old && place.distance(posed) < 1e-3).then_some(())
    });
}

#[test]
fn a_track_reaches_the_light_under_a_node_of_the_same_name_and_a_bone_under_a_clip() {
    let track = "[[track]]\ntarget = 'hand.L'\nkeys = [{ at = 0, position = [0, 3, 0] }]";
    let mut stage = Stage::new(&format!("{FILE}\n{track}"));
    let world = stage.app.world_mut();
    let node = world.query_filtered::<Entity, With<PointLight>>().single(world).unwrap();
    world.entity_mut(node).remove::<PointLight>();
    let light = world.spawn((Name::new("lamp"), PointLight::default(), ChildOf(node))).id();
    run::<CutsceneEvent>(&mut stage.app, 91);
    let [_, hand, .., lumens] = stage.tableau();
    assert!(hand.distance(vec3(10.0, 3.0, 0.0)) < 0.01 && (lumens.x - 150.0).abs() < 0.1, "{hand} {lumens}");
    assert_eq!(stage.app.world().get::<Transform>(light), Some(&Transform::IDENTITY));
}

#[test]
fn a_bad_file_is_named_with_its_line_and_holds_nobody() {
    for (file, words) in [
        (FILE.replace("seconds = 3", "seconds = three"), ["a.cutscene.toml", "line 3"]),
        (FILE.replace("\"lamp\"", "\"lump\""), ["a.cutscene.toml", "named `lump`"]),
        (FILE.replacen("mannequin.glb", "none.glb", 1), ["a.cutscene.toml", "none.glb"]),
    ] {
        let mut stage = Stage::new(&file);
        let events = run::<CutsceneEvent>(&mut stage.app, 260);
        assert!(events.iter().any(|event| matches!(event, CutsceneEvent::Fault(_, reason) if words.iter().all(|word| reason.contains(word)))), "{events:?}");
        assert!(events.contains(&CutsceneEvent::Ended(stage.cutscene)) && stage.can_walk());
    }
}

#[test]
fn a_cutscene_plays_a_finger_take() {
    use bevy_setpiece::setpiece_level::take::{animate, read_take};
    let take = read_take("../level/tests/level/fixtures/take-1.json").unwrap();
    let (folder, sound) = (TempDir::new().unwrap(), SoundPlugin { records: true, ..default() });
    let clip =
        "version = 1\nseconds = 1.5\n[[clip]]\nat = 0\ntarget = 'actor'\nfile = 'hands.glb'\nname = 'bend'";
    std::fs::write(folder.path().join("hands.glb"), animate(&take, None, "bend").unwrap().glb).unwrap();
    std::fs::write(folder.path().join("a.cutscene.toml"), clip).unwrap();
    let mut app = crate::app(60, (sound, CutscenePlugin));
    let model = app.world().load_asset(GltfAssetLabel::Scene(0).from_asset(folder.path().join("hands.glb")));
    app.world_mut().spawn((Name::new("actor"), WorldAssetRoot(model)));
    // From a finger's knuckle to its next joint.
    let pointing = |world: &mut World, finger: &str| {
        let mut bones = world.query::<(&Name, &GlobalTransform)>();
        let [from, to] = [1, 2].map(|bone| {
            Some(
                bones
                    .iter(world)
                    .find(|(name, _)| **name == Name::new(format!("{finger}.{bone}.R")))?
                    .1
                    .translation(),
            )
        });
        (to? - from?).try_normalize()
    };
    wait(&mut app, |world| pointing(world, "index"));
    let timeline = app.world().load_asset(folder.path().join("a.cutscene.toml"));
    let cutscene = app.world_mut().spawn(Cutscene::new(timeline)).id();
    wait(&mut app, |world| world.get::<CutsceneState>(cutscene)?.is_over().then_some(()));
    // The take bends the index finger straight down, and leaves the others pointing ahead.
    let [index, ring] = ["index", "ring"].map(|finger| pointing(app.world_mut(), finger).unwrap());
    assert!(index.y < -0.98 && ring.y.abs() < 0.2, "{index} {ring}");
}
