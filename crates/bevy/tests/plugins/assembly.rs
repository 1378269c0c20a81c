use bevy::prelude::*;
use bevy_setpiece::{assembly::*, sound::SoundPlugin, viewer::Viewer};

use crate::{attic::Player, run, wait};

fn bench(
    file: impl Into<bevy::asset::AssetPath<'static>>,
    loose: &[&str],
    table: Transform,
) -> (App, Entity) {
    let mut app = crate::app(30, (SoundPlugin { records: true, ..default() }, AssemblyPlugin));
    let (mut state, world) = (AssemblyState::default(), app.world_mut());
    state.enter();
    let puzzle = Assembly {
        loose: loose.iter().map(|&name| name.into()).collect(),
        ..Assembly::new(world.load_asset(file.into()))
    };
    world.spawn((Camera3d::default(), Viewer::default()));
    let table = world.spawn((table, Visibility::default())).id();
    let puzzle = world
        .spawn((puzzle, state, Transform::from_rotation(Quat::from_rotation_y(0.6)), ChildOf(table)))
        .id();
    (app, puzzle)
}

fn index(player: &mut Player, name: &str) -> usize {
    let part = player.named(name);
    player.app.world().get::<LoosePart>(part).unwrap().0
}

#[test]
fn scaled_parent_does_not_shear_the_toy() {
    let mut player = Player::of(
        bench("horse.glb", &[], Transform::from_xyz(1.0, 2.0, 3.0).with_scale(vec3(3.0, 0.5, 1.0))).0,
    );
    crate::key(&mut player.app, KeyCode::ArrowLeft, true);
    for _ in 0..20 {
        player.idle(2);
        let world = player.app.world_mut();
        for place in world.query_filtered::<&GlobalTransform, With<Mesh3d>>().iter(world) {
            let axes = place.affine().matrix3;
            assert!(
                (axes.transpose() * axes).abs_diff_eq(Mat3A::IDENTITY, 1e-4)
                    && place.translation().distance(vec3(1.0, 2.0, 3.0)) < 1.0
            );
        }
    }
    assert!(player.one::<AssemblyState>().core().unwrap().angle() < -2.0);
}

#[test]
fn a_wheel_fits_its_twins_slot_exactly_and_not_one_of_another_pattern() {
    let (app, puzzle) = bench("horse.glb", &[], Transform::IDENTITY);
    let mut player = Player::of(app);
    player.idle(30);
    let [wheel, twin, other] =
        ["front wheel L", "front wheel R", "back wheel R"].map(|name| index(&mut player, name));
    let [entity, slot, wrong] =
        [player.having(LoosePart(wheel)), player.having(Slot(twin)), player.having(Slot(other))];
    assert!(
        player.app.world().get::<GlobalTransform>(entity).unwrap().up().y > 0.9999,
        "it lies as its origin says"
    );
    player.send(wheel, other);
    assert!(run::<AssemblyEvent>(&mut player.app, 1).contains(&AssemblyEvent::Refused(puzzle, entity)));
    player.point_at(slot);
    player.click();
    assert!(run::<AssemblyEvent>(&mut player.app, 60).ends_with(&[AssemblyEvent::Placed(puzzle, entity)]));
    let [own, modelled] = [entity, slot]
        .map(|own| player.app.world().entity(own).get_components::<(&Transform, &ChildOf)>().unwrap());
    assert!(own == modelled && own.0.translation.distance(vec3(0.1125, 0.045, 0.061)) < 1e-6);
    assert!(!player.app.world().get::<InheritedVisibility>(wrong).unwrap().get());
}

#[test]
fn a_gamepad_moves_a_pointer_and_places_a_part() {
    let mut player = Player::of(bench("horse.glb", &["saddle"], Transform::IDENTITY).0);
    let pad = player.app.world_mut().spawn(Gamepad::default()).id();
    player.idle(30);
    let mut pointer = Vec2::ZERO;
    for thing in [player.having(LoosePart(0)), player.having(Slot(0))] {
        let (middle, view) =
            (player.middle(thing), player.app.world().resource::<bevy_setpiece::viewer::Sightline>().view);
        let wanted = view.project(middle).unwrap();
        // A full stick crosses 0.8 of the screen's height in a second, and this takes two.
        let push =
            (wanted - std::mem::replace(&mut pointer, wanted)) * vec2(view.aspect, 1.0) / 2.0 / 0.8 / 2.0;
        for (stick, is_down, frames) in [(push, false, 60), (Vec2::ZERO, true, 2), (Vec2::ZERO, false, 2)] {
            let mut pad = player.app.world_mut().get_mut::<Gamepad>(pad).unwrap();
            [(GamepadAxis::LeftStickX, stick.x), (GamepadAxis::LeftStickY, stick.y)]
                .into_iter()
                .for_each(|(axis, value)| _ = pad.analog_mut().set(axis, value));
            if is_down {
                pad.digital_mut().press(GamepadButton::South)
            } else {
                pad.digital_mut().release(GamepadButton::South)
            }
            player.idle(frames);
        }
    }
    player.until(|own| !own.one::<AssemblyState>().is_entered());
    assert!(player.one::<AssemblyState>().core().unwrap().is_finished());
}

#[test]
fn the_parts_are_missing_from_a_second_copy_under_a_wrapper_and_stay_loose_when_the_file_is_reloaded() {
    let (mut app, puzzle) = bench("horse.glb", &["head", "back wheel L"], Transform::IDENTITY);
    let scene = WorldAssetRoot(app.world().load_asset("horse.glb#Scene0"));
    let copy = app
        .world_mut()
        .spawn((
            MissingParts { puzzle },
            Transform::IDENTITY,
            Visibility::default(),
            children![(Name::new("wrapper"), scene)],
        ))
        .id();
    let hidden = |world: &mut World| {
        let mut nodes = world.query::<(Entity, &Name, &Visibility)>();
        let is_copy = |node: Entity| {
            std::iter::successors(Some(node), |own| Some(world.get::<ChildOf>(*own)?.parent()))
                .any(|own| own == copy)
        };
        let hidden =
            nodes.iter(world).filter(|(node, _, shown)| *shown == Visibility::Hidden && is_copy(*node));
        Some(std::collections::BTreeSet::from_iter(hidden.map(|(_, name, _)| name.to_string())))
            .filter(|names| !names.is_empty())
    };
    assert_eq!(Vec::from_iter(wait(&mut app, hidden)), ["back wheel L", "head"]);
    let loose =
        |world: &mut World| Vec::from_iter(world.query_filtered::<Entity, With<LoosePart>>().iter(world));
    let before = loose(app.world_mut());
    // Bevy ignores a change that comes within three frames of the last.
    wait(&mut app, |world| {
        let frame = world.resource::<bevy::diagnostic::FrameCount>().0;
        (frame % 30 == 0).then(|| world.resource::<AssetServer>().reload("horse.glb"));
        Some(loose(world)).filter(|now| now.len() == 2 && now.iter().all(|part| !before.contains(part)))
    });
    assert_eq!(Vec::from_iter(wait(&mut app, hidden)), ["back wheel L", "head"]);
}

#[test]
fn a_model_that_cannot_be_a_puzzle_says_why() {
    let files = [
        ("horse.glb", &["mane"][..], "no node `mane`, only"),
        ("../tests/plugins/fixtures/triangle.gltf", &[], "all one piece"),
        ("none.glb", &[], "none.glb"),
    ];
    for (file, loose, words) in files {
        let (mut app, _) = bench(file, loose, Transform::IDENTITY);
        let event = wait(&mut app, |world| world.resource_mut::<Messages<AssemblyEvent>>().drain().next());
        assert!(matches!(&event, AssemblyEvent::Failed(_, reason) if reason.contains(words)), "{event:?}");
    }
}

#[test]
fn slots_whose_shapes_are_hidden_all_look_alike_and_still_take_their_parts() {
    let (mut app, puzzle) = bench("horse.glb", &[], Transform::IDENTITY);
    app.world_mut().get_mut::<Assembly>(puzzle).unwrap().hides_shapes = true;
    let mut player = Player::of(app);
    player.idle(30);
    let world = player.app.world_mut();
    let slots = Vec::from_iter(world.query_filtered::<&Children, With<Slot>>().iter(world).map(|of| of[0]));
    let meshes = std::collections::HashSet::<_>::from_iter(
        slots.iter().map(|&mesh| world.get::<Mesh3d>(mesh).unwrap().id()),
    );
    assert!(slots.len() > 4 && meshes.len() == 1);
    let wheel = index(&mut player, "front wheel L");
    player.send(wheel, wheel);
    let entity = player.having(LoosePart(wheel));
    assert!(run::<AssemblyEvent>(&mut player.app, 60).ends_with(&[AssemblyEvent::Placed(puzzle, entity)]));
}
