//! Stored snapshots: that they keep opening, and that no wrong value in one does lasting harm.

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
};

use bevy::prelude::*;
use bevy_setpiece::{
    assembly::AssemblyState,
    avian3d::prelude::*,
    character::CharacterPlugin,
    cutscene::CutsceneState,
    dialogue::{Conversation, DialoguePlugin},
    interaction::InspectEvent,
    parts::{ClosingRoom, ClosingState, ClosingWall, PartsPlugin},
    save::{SaveError, Snapshot},
    scaling::ScalingPlugin,
    seek::{Phase, SeekState},
    sound::SoundPlugin,
    tracking::FlatHands,
};
use serde_json::{Value, json};

use crate::{
    attention::player,
    attic::{Player, attic},
    dialogue::speaker,
    physics::block,
    run,
    scaling::cube,
    scenes::{self, Scene},
    tap,
};

/// A line each: the third keepsake in the hand, the cutscene after 4 s, and the horse's fourth part in flight.
const ATTIC: &str = include_str!("fixtures/attic-1.jsonl");
/// The player has chosen tea and is asked how, the walls have closed for 1 s, and the cube is twice its size.
const PARLOUR: &str = include_str!("fixtures/parlour-1.json");

fn restore(app: &mut App, snapshot: &Value) -> Result<(), SaveError> {
    serde_json::from_value::<Snapshot>(snapshot.clone()).unwrap().restore(app.world_mut())
}

fn attic_snapshots() -> [Value; 3] {
    Vec::from_iter(ATTIC.lines().map(|line| line.parse().unwrap())).try_into().unwrap()
}

/// With its speaker, its timer and its cube.
fn parlour() -> (App, [Entity; 3]) {
    let sound = SoundPlugin { records: true, ..default() };
    let mut app = crate::app(
        64,
        (PhysicsPlugins::default(), CharacterPlugin, sound, DialoguePlugin, ScalingPlugin, PartsPlugin),
    );
    app.world_mut().resource_mut::<FlatHands>().enabled = false;
    player(&mut app);
    let source = "title: Start\n---\n<<declare $cups = 0>>\n-> Nothing\n-> Tea\n    <<set $cups to 2>>\n    \
        Host: How?\n    -> Black\n    -> White\n    Host: {$cups} cups.\n===";
    let host = speaker(&mut app, "Host", source);
    let timer = app.world_mut().spawn((Name::new("timer"), ClosingRoom { seconds: 60.0 })).id();
    block(&mut app, [-6.0, 0.0, -2.0], [-5.0, 3.0, 2.0])
        .insert((ClosingWall { room: Some(timer), travel: Vec3::X }, RigidBody::Kinematic));
    let cube = cube(&mut app, [3.0, 0.25, 0.0]);
    app.world_mut().entity_mut(cube).insert(Name::new("cube"));
    run::<InspectEvent>(&mut app, 5);
    (app, [host, timer, cube])
}

#[test]
fn the_attics_snapshots_of_version_1_go_on_from_where_they_were_taken() {
    let [mut seeking, mut watching, mut building] = attic_snapshots().map(|snapshot| {
        let mut app = attic(9);
        restore(&mut app, &snapshot).unwrap();
        Player::of(app)
    });
    assert!(matches!(seeking.one::<SeekState>().phase(), Phase::Found(_)));
    tap::<InspectEvent>(&mut seeking.app, KeyCode::KeyE);
    seeking.until(|own| own.one::<SeekState>().phase() == Phase::Over);
    assert!((4.0..4.1).contains(&watching.one::<CutsceneState>().seconds()));
    watching.until(|own| own.one::<AssemblyState>().is_entered());
    let placed = |own: &mut Player| {
        let state = own.one::<AssemblyState>();
        Vec::from_iter((0..7).filter_map(|part| state.core().unwrap().slot_of(part)))
    };
    assert_eq!(placed(&mut building), [0, 1, 2]);
    building.until(|own| placed(own) == [0, 1, 2, 3]);
}

#[test]
fn the_parlours_snapshot_of_version_1_goes_on_from_where_it_was_taken() {
    let (mut app, [host, timer, cube]) = parlour();
    restore(&mut app, &PARLOUR.parse().unwrap()).unwrap();
    run::<InspectEvent>(&mut app, 4);
    assert_eq!(app.world().get::<Conversation>(host).unwrap().line(), ("Host", "How?"));
    tap::<InspectEvent>(&mut app, KeyCode::Digit1);
    run::<InspectEvent>(&mut app, 58);
    assert_eq!(app.world().get::<Conversation>(host).unwrap().line(), ("Host", "2 cups."));
    assert!((app.world().get::<ClosingState>(timer).unwrap().gone - 2.0).abs() < 0.02);
    assert_eq!(app.world().get::<Transform>(cube).unwrap().scale, Vec3::splat(2.0));
}

#[test]
fn a_number_that_is_too_large_is_named_and_changes_nothing() {
    let (mut app, [.., cube]) = parlour();
    for (pointer, number, error) in [
        (
            "/states/closing/timer/gone",
            1e39,
            "the closing of `timer` is damaged: a number in it is too large",
        ),
        ("/states/grabbable/cube/2/1", 2e6, "the grabbable of `cube` is damaged: its scale is over 1000000"),
    ] {
        let mut snapshot: Value = PARLOUR.parse().unwrap();
        *snapshot.pointer_mut(pointer).unwrap() = number.into();
        assert_eq!(restore(&mut app, &snapshot).unwrap_err().to_string(), error);
        assert_eq!(app.world().get::<Transform>(cube).unwrap().scale, Vec3::ONE);
    }
}

/// For each part of a value, its JSON pointer and other things of its type.
fn wrongs(value: &Value, pointer: &str, found: &mut Vec<(String, Value)>) {
    let others = match value {
        Value::Null => vec![json!(7), json!(u64::MAX)],
        Value::Bool(own) => vec![json!(!own)],
        Value::Number(own) if own.is_f64() => {
            [0.0, -7.0, 1e6, 1e11, 3e38, -3e38, 1e39].map(Value::from).into()
        }
        Value::Number(_) => [0, 7, u32::MAX.into(), u64::MAX].map(Value::from).into(),
        Value::String(_) => vec![json!("é")],
        Value::Array(own) => {
            (0..).zip(own).for_each(|(index, own)| wrongs(own, &format!("{pointer}/{index}"), found));
            vec![json!([]), [&own[..], own].concat().into(), vec![0.0; own.len()].into()]
        }
        Value::Object(own) => {
            return own.iter().for_each(|(key, own)| wrongs(own, &format!("{pointer}/{key}"), found));
        }
    };
    found.extend(others.into_iter().map(|other| (pointer.to_owned(), other)));
}

/// Plays on from each wrong value that is not refused, and then from the whole snapshot, which must mend all.
fn harmful(make: fn() -> App, snapshots: &[Value]) -> Vec<String> {
    let (mut app, mut tried, mut harmful) = (make(), BTreeSet::new(), Vec::new());
    for whole in snapshots {
        let mut found = Vec::new();
        wrongs(&whole["states"], "/states", &mut found);
        for (pointer, wrong) in found {
            let mut snapshot = whole.clone();
            let right = std::mem::replace(snapshot.pointer_mut(&pointer).unwrap(), wrong.clone());
            if !tried.insert(format!("{pointer} {right} {wrong}")) {
                continue;
            }
            let play = || {
                if restore(&mut app, &snapshot).is_ok() {
                    app.update();
                    for key in [KeyCode::ArrowDown, KeyCode::KeyE] {
                        tap::<InspectEvent>(&mut app, key);
                    }
                    restore(&mut app, whole).unwrap();
                    run::<InspectEvent>(&mut app, 2);
                }
                let world = app.world_mut();
                world.query::<&GlobalTransform>().iter(world).all(|own| own.affine().is_finite())
            };
            if !catch_unwind(AssertUnwindSafe(play)).unwrap_or(false) {
                harmful.push(format!("{pointer} = {wrong}"));
                app = make();
            }
        }
    }
    harmful
}

#[test]
fn no_wrong_value_in_the_attics_snapshots_does_harm() {
    assert_eq!(harmful(|| Player::of(attic(9)).app, &attic_snapshots()), [""; 0]);
}

#[test]
fn no_wrong_value_in_the_parlours_snapshot_does_harm() {
    assert_eq!(harmful(|| parlour().0, &[PARLOUR.parse().unwrap()]), [""; 0]);
}

#[test]
fn no_wrong_value_in_the_snapshot_of_a_level_does_harm() {
    fn running() -> App {
        let mut app = scenes::app();
        app.add_message::<InspectEvent>();
        Scene::tower().spawn(&mut app);
        scenes::walker(&mut app, Vec3::ZERO);
        app
    }
    // The walker has the key, and the door is on its way up.
    let mut app = running();
    let walker = scenes::node(&mut app, "walker");
    scenes::walk(&mut app, walker, Vec2::X, 2.0);
    let mut snapshot = serde_json::to_value(Snapshot::take(app.world_mut()).unwrap()).unwrap();
    // The parlour's snapshot tries a character's values.
    snapshot["states"].as_object_mut().unwrap().remove("character");
    let level = &snapshot["states"]["level"]["room"];
    assert!(level["things"]["door"]["share"].as_f64().unwrap() > 0.0, "{level}");
    assert_eq!(harmful(running, &[snapshot]), [""; 0]);
}
