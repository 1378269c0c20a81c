//! Kiln House, played to its end with no renderer.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Its exit code, what it printed, and its errors.
fn game(folder: &Path, words: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_setpiece-game"))
        .current_dir(folder)
        .args(words.split(' '))
        .output()
        .unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, errors)
}

fn play(folder: &Path, words: &str) -> String {
    let (code, out, errors) = game(folder, &format!("--blind {words}"));
    assert!(code == 0 && !errors.contains("ERROR"), "{words}: {errors}");
    out
}

fn data(path: &Path) -> Value {
    serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap()["data"].take()
}

/// The tour with two hands has another seed, and the tour with pictures a third.
#[test]
fn it_plays_from_title_to_ending_and_earns_every_achievement() {
    let folder = TempDir::new().unwrap();
    play(folder.path(), "--tour tour --seed 2 --saves saves");
    assert_eq!(data(&folder.path().join("saves/game.json"))["story"]["done"], 4);
    let log = fs::read_to_string(folder.path().join("tour/events.jsonl")).unwrap();
    assert!(log.contains("It wants the blue one"), "the wrong block is refused in silence");
    let unlocked = data(&folder.path().join("saves/achievements.json"))["unlocked"].take();
    let all = include_str!("../achievements.toml").matches("[[achievement]]").count();
    assert_eq!(unlocked.as_array().unwrap().len(), all, "{unlocked}");
}

#[test]
fn two_tracked_hands_alone_play_from_title_to_ending() {
    let folder = TempDir::new().unwrap();
    play(folder.path(), "--tour tour --two-hands --seed 3 --saves saves");
    assert_eq!(data(&folder.path().join("saves/game.json"))["story"]["done"], 4);
    let log = fs::read_to_string(folder.path().join("tour/events.jsonl")).unwrap();
    assert_eq!(log.lines().last().unwrap().parse::<Value>().unwrap()["presses"], 0);
}

#[test]
fn the_attic_has_a_checkpoint_at_its_bench() {
    let folder = TempDir::new().unwrap();
    play(folder.path(), "--tour tour --room attic --checkpoint 1");
    let log = fs::read_to_string(folder.path().join("tour/events.jsonl")).unwrap();
    assert!(log.contains("Mend the horse") && !log.contains("giggles"), "{log}");
}

/// The recorded walk from the hall into the attic, and then some keys, each tapped once. `Wait` stands for two seconds.
fn walk_and_tap(keys: &str) -> String {
    let mut recording = include_str!("fixtures/recording-1.jsonl").to_owned();
    for key in keys.split(' ') {
        if key == "Wait" {
            recording += &"[31250000,[]]\n".repeat(64);
            continue;
        }
        for is_down in [true, false] {
            recording += &format!("{}\n", json!([31_250_000, [{ "key": [key, is_down] }]]));
        }
    }
    recording
}

#[test]
fn the_pause_leads_to_the_title_and_continue_leads_back() {
    let folder = TempDir::new().unwrap();
    let to_title = "Wait Escape ArrowUp ArrowUp Enter Wait";
    for (keys, room) in [(to_title.to_owned(), "hall"), (format!("{to_title} Enter Wait"), "attic")] {
        fs::write(folder.path().join("keys.jsonl"), walk_and_tap(&keys)).unwrap();
        assert!(
            play(folder.path(), "--replay keys.jsonl").contains(&format!("It ends in the {room}")),
            "{keys}"
        );
    }
}

#[test]
fn a_replay_ends_with_the_hash_of_the_game_that_was_recorded() {
    let folder = TempDir::new().unwrap();
    let recorded = play(folder.path(), "--tour tour --room hall --record hall.jsonl");
    assert!(recorded.contains("It ends in the attic"), "{recorded}");
    assert_eq!(play(folder.path(), "--replay hall.jsonl"), recorded);
    let recorded = play(folder.path(), "--tour tour --room yard --record yard.jsonl");
    assert_eq!(play(folder.path(), "--replay yard.jsonl"), recorded);
    // In this one the player walks from the hall's start up to the attic's door, opens it, and goes through.
    fs::write(folder.path().join("old.jsonl"), include_str!("fixtures/recording-1.jsonl")).unwrap();
    assert!(play(folder.path(), "--replay old.jsonl").contains("It ends in the attic"));
}

#[test]
fn a_gamepad_button_that_is_bound_in_the_menu_opens_a_door_and_is_kept() {
    let folder = TempDir::new().unwrap();
    let walk = include_str!("fixtures/recording-1.jsonl")
        .replace(r#""key":["KeyE",true]"#, r#""pad-button":["North",1]"#)
        .replace(r#""key":["KeyE",false]"#, r#""pad-button":["North",0]"#);
    let (opening, frames) = walk.split_once('\n').unwrap();
    // From the pause to the settings, the controls and "use"; and back.
    let presses = format!(
        "Start DPadDown DPadDown South DPadUp DPadUp South {}South North East East East",
        "DPadDown ".repeat(7)
    );
    let tap = |button| [1, 0].map(|value| format!("{}\n", json!([0, [{ "pad-button": [button, value] }]])));
    let menu: String = presses.split(' ').flat_map(tap).collect();
    fs::write(folder.path().join("unbound.jsonl"), &walk).unwrap();
    fs::write(folder.path().join("bound.jsonl"), format!("{opening}\n[0,[]]\n{menu}{frames}")).unwrap();
    assert!(play(folder.path(), "--replay unbound.jsonl").contains("It ends in the hall"));
    assert!(play(folder.path(), "--replay bound.jsonl --saves .").contains("It ends in the attic"));
    assert_eq!(data(&folder.path().join("settings.json"))["buttons"], json!({ "use": "North" }));
}

/// A recording of a player who hits keys and sweeps the mouse at random, at an uneven frame rate.
fn random_play(room: &str, step: usize, minutes: f32) -> String {
    let mut opening: Value =
        include_str!("fixtures/recording-1.jsonl").lines().next().unwrap().parse().unwrap();
    let done = ["attic", "yard", "artifact", "cellars"].iter().position(|&own| own == room).unwrap_or(0);
    opening["story"] = json!({ "seed": 5, "done": done, "room": room, "step": step, "learnt": [] });
    let keys = [
        "KeyW",
        "KeyW",
        "KeyA",
        "KeyS",
        "KeyD",
        "KeyE",
        "KeyQ",
        "KeyC",
        "Space",
        "ShiftLeft",
        "Digit1",
        "Digit2",
    ];
    let (mut dice, mut lines, mut left) =
        (fastrand::Rng::with_seed(step as u64), vec![opening], minutes * 60.0);
    while left > 0.0 {
        let input = match dice.u8(..12) {
            0..3 => json!([{ "key": [dice.choice(keys), dice.bool()] }]),
            3 => json!([{ "button": [dice.choice(["Left", "Right"]), dice.bool()] }]),
            4 => {
                json!([{ "motion": [dice.i16(-300..300), dice.i16(-40..40)] }, { "cursor": [dice.f32(), dice.f32()] }])
            }
            5 => json!([{ "wheel": dice.i8(-3..4) }]),
            _ => json!([]),
        };
        let nanoseconds = dice.u32(..100_000_000);
        lines.push(json!([nanoseconds, input]));
        left -= nanoseconds as f32 / 1.0e9;
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// `SETPIECE_MINUTES` sets how long it goes on in each place.
#[test]
fn random_play_breaks_nothing_and_ends_the_same_way_twice() {
    let minutes = std::env::var("SETPIECE_MINUTES").map_or(0.5, |own| own.parse().unwrap());
    let folder = TempDir::new().unwrap();
    for (room, step) in
        [("hall", 0), ("attic", 0), ("yard", 0), ("artifact", 4), ("artifact", 5), ("cellars", 1)]
    {
        fs::write(folder.path().join(room), random_play(room, step, minutes)).unwrap();
        let replay = || play(folder.path(), &format!("--replay {room}"));
        let ending = replay();
        assert!(ending.contains("with hash") && ending == replay(), "{room} {step}");
    }
}

/// Both saves of the cellars were made on the lowest storey. A tour that goes on from one never climbs again, so all that
/// has been done above is the save's doing.
fn assert_cellars_go_on(snapshot: &Value, old_save: &str) {
    let states = &snapshot["states"];
    assert!(states.get("gate").is_none() && states.get("pickup").is_none(), "{states}");
    let things = &states["level"]["cellars.glb"]["things"];
    for gate in ["ochre gate", "moss gate", "slate gate"] {
        assert_eq!([&things[gate]["from"], &things[gate]["goal"]], [1, 1], "{gate}");
    }
    for item in [
        "ochre key",
        "moss key",
        "slate key",
        "flare 0 0",
        "flare 0 2",
        "flare 1 0",
        "flare 1 1",
        "flare 1 2",
    ] {
        assert_eq!(things[item]["is_gone"], true, "{item}");
    }
    assert_eq!([&things["note 0"]["times_set_off"], &things["note 1"]["times_set_off"]], [1, 1]);
    assert_eq!([&things["flare 0 1"], &things["second note 0"]], [&Value::Null; 2]);
    assert_eq!(snapshot["players"]["inventory"][""]["ochre"], 1);
    let old_map = old_save.parse::<Value>().unwrap()["data"]["map"].take();
    let map = &snapshot["players"]["maps"][""][0]["map cellars.glb"];
    assert_eq!(map["trail_cm"][0], old_map["trail_cm"][0]);
    assert!(old_map["trail_cm"][0].is_array());
}

/// Tours from the saved game, and kills the game as soon as its save passes a test. Gives that save.
fn tour_until(folder: &Path, is_far_enough: impl Fn(&Value) -> bool) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece-game"));
    let mut game =
        command.current_dir(folder).args("--blind --tour tour --saves .".split(' ')).spawn().unwrap();
    loop {
        let text = fs::read_to_string(folder.join("game.json")).unwrap_or_default();
        if let Ok(mut save) = text.parse::<Value>()
            && is_far_enough(&save["data"])
        {
            game.kill().and_then(|()| game.wait()).unwrap();
            fs::write(folder.join("game.json"), text).unwrap();
            return save["data"].take();
        }
        assert_eq!(game.try_wait().unwrap(), None, "the tour has ended");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

#[test]
fn a_game_that_is_killed_in_the_artifact_goes_on_with_its_rooms_as_they_were() {
    let folder = TempDir::new().unwrap();
    let story = json!({ "seed": 5, "done": 2, "room": "artifact", "step": 4, "learnt": [] });
    let save = json!({ "version": 2, "data": { "story": story, "snapshot": null, "map": null } });
    fs::write(folder.path().join("game.json"), save.to_string()).unwrap();
    let clock = |save: &Value| save["snapshot"]["states"]["closing"]["time 4"]["gone"].as_f64();
    let killed = tour_until(folder.path(), |save| save["story"]["step"] == 5);
    assert!(clock(&killed).unwrap() > 5.0);

    // The next save is the next run's own.
    let resumed = tour_until(folder.path(), |save| *save != killed);
    assert_eq!(clock(&resumed), clock(&killed));
    assert_eq!(resumed["snapshot"]["states"]["shown"]["glow 4"], true);
    tour_until(folder.path(), |save| save["story"]["done"] == 3);
}

/// It was made as the player came into the artifact's last room.
#[test]
fn a_save_of_version_3_goes_on() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("game.json"), include_str!("fixtures/game-3.json")).unwrap();
    tour_until(folder.path(), |save| save["story"]["done"] == 3);
    let log = fs::read_to_string(folder.path().join("tour/events.jsonl")).unwrap();
    assert!(log.contains("Turn the clock back") && !log.contains("blue block"), "{log}");
}

/// These were made in the rooms as they were first modelled: with the horse half mended, and the apples half sorted.
#[test]
fn saves_from_the_bench_and_the_table_go_on_there() {
    let saves = [
        (include_str!("fixtures/game-3-bench.json"), 1, "giggles"),
        (include_str!("fixtures/game-3-apples.json"), 2, "Talk to"),
    ];
    for (save, chapters_done, earlier_goal) in saves {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("game.json"), save).unwrap();
        tour_until(folder.path(), |save| save["story"]["done"] == chapters_done);
        let log = fs::read_to_string(folder.path().join("tour/events.jsonl")).unwrap();
        assert!(!log.contains(earlier_goal), "it began again: {log}");
    }
}

#[test]
fn a_save_of_version_2_goes_on() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("game.json"), include_str!("fixtures/game-2.json")).unwrap();
    play(folder.path(), "--tour tour --saves .");
    let log = fs::read_to_string(folder.path().join("tour/events.jsonl")).unwrap();
    assert!(log.contains("Find the bone key") && !log.contains("ochre"), "{log}");
    assert_cellars_go_on(
        &data(&folder.path().join("game.json"))["snapshot"],
        include_str!("fixtures/game-2.json"),
    );
}

#[test]
fn a_save_of_version_1_goes_on_and_a_damaged_one_gives_way_to_the_one_before() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    // It was made on the lowest storey, with three keys, by a player who had moved "use" to another key.
    let save = include_str!("fixtures/game-1.json");
    for (name, text) in [
        ("game.json", &save[..200]),
        ("game.json.old", save),
        ("settings.json", include_str!("fixtures/settings-1.json")),
    ] {
        fs::write(path(name), text).unwrap();
    }
    let (code, _, errors) = game(folder.path(), "--blind --tour tour --saves .");
    assert!(
        code == 0 && errors.contains("A damaged save was put aside as ./game.json.damaged-1"),
        "{errors}"
    );
    let (log, snapshot) =
        (fs::read_to_string(path("tour/events.jsonl")).unwrap(), data(&path("game.json"))["snapshot"].take());
    assert!(log.contains("Find the bone key") && !log.contains("ochre"), "{log}");
    assert_cellars_go_on(&snapshot, save);
    let settings = data(&path("settings.json"));
    assert_eq!([&settings["keys"]["use"], &settings["buttons"]["map"]], ["KeyU", "North"]);
}

#[test]
fn a_checkpoint_that_its_room_lacks_is_refused_in_a_recording_and_is_damage_in_a_save() {
    let folder = TempDir::new().unwrap();
    for (room, last) in [("hall", 0), ("attic", 1), ("yard", 3), ("artifact", 5), ("cellars", 2)] {
        fs::write(folder.path().join("last"), random_play(room, last, 0.01)).unwrap();
        assert!(play(folder.path(), "--replay last").contains(room));
        fs::write(folder.path().join("past"), random_play(room, last + 1, 0.01)).unwrap();
        let (code, _, errors) = game(folder.path(), "--blind --replay past");
        let cause = format!("past: the {room} has no step {} at line 1", last + 1);
        assert!(code == 2 && errors.contains(&cause), "{errors}");
    }
    let save = include_str!("fixtures/game-1.json");
    fs::write(folder.path().join("game.json"), save.replace(r#""step":2"#, r#""step":9"#)).unwrap();
    fs::write(folder.path().join("game.json.old"), save).unwrap();
    let (code, _, errors) = game(folder.path(), "--blind --tour tour --saves .");
    assert!(code == 0 && errors.contains("A damaged save was put aside"), "{errors}");
}

#[test]
fn a_save_with_a_damaged_state_is_put_aside_and_the_one_before_goes_on() {
    let (folder, save) = (TempDir::new().unwrap(), include_str!("fixtures/game-1.json"));
    let path = |name: &str| folder.path().join(name);
    let damaged = save.replace(r#""ochre gate":true"#, r#""ochre gate":7"#);
    fs::write(path("game.json"), &damaged).unwrap();
    fs::write(path("game.json.old"), save).unwrap();
    let (code, _, errors) = game(folder.path(), "--blind --tour tour --saves .");
    assert!(code == 0 && errors.contains("put aside as ./game.json.damaged-1"), "{errors}");
    assert!(errors.contains("goes on from the one before it"), "{errors}");
    assert_eq!(fs::read_to_string(path("game.json.damaged-1")).unwrap(), damaged);
}

#[test]
fn it_says_what_is_wrong_with_a_recording_and_what_a_headset_lacks() {
    let folder = TempDir::new().unwrap();
    fs::write(
        folder.path().join("cut.jsonl"),
        format!("{}[5,[{{\"key\":", include_str!("fixtures/recording-1.jsonl")),
    )
    .unwrap();
    let (code, _, errors) = game(folder.path(), "--blind --replay cut.jsonl");
    assert!(
        code == 2 && errors.contains("cut.jsonl: EOF while parsing") && errors.contains("at line"),
        "{errors}"
    );
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece-game"));
    let output = command
        .args(["--xr", "--saves"])
        .arg(folder.path())
        .env("XR_RUNTIME_JSON", folder.path().join("none.json"))
        .output()
        .unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(2) && errors.contains("OpenXR") && errors.contains("leave out --xr"),
        "{errors}"
    );
}
