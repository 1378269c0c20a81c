//! Kiln House, played to its end with no renderer.

use std::{fs, path::Path, process::Command};

use serde_json::Value;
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

#[test]
fn it_plays_from_title_to_ending_on_several_seeds_and_earns_every_achievement() {
    std::thread::scope(|scope| {
        for seed in [2, 3, 4] {
            scope.spawn(move || {
                let folder = TempDir::new().unwrap();
                play(folder.path(), &format!("--tour tour --seed {seed} --saves saves"));
                assert_eq!(data(&folder.path().join("saves/game.json"))["story"]["done"], 4);
                let unlocked = data(&folder.path().join("saves/achievements.json"))["unlocked"].take();
                assert_eq!(
                    unlocked.as_array().unwrap().len(),
                    include_str!("../achievements.toml").matches("[[achievement]]").count(),
                    "{unlocked}"
                );
            });
        }
    });
}

#[test]
fn two_tracked_hands_solve_the_escape_rooms() {
    let folder = TempDir::new().unwrap();
    play(folder.path(), "--tour tour --room artifact --two-hands");
    assert!(
        fs::read_to_string(folder.path().join("tour/events.jsonl")).unwrap().contains("Turn the clock back")
    );
}

#[test]
fn a_replay_ends_with_the_hash_of_the_game_that_was_recorded() {
    let folder = TempDir::new().unwrap();
    let recorded = play(folder.path(), "--tour tour --room hall --record hall.jsonl");
    assert!(recorded.contains("It ends in the attic"), "{recorded}");
    assert_eq!(play(folder.path(), "--replay hall.jsonl"), recorded);
    let recorded = play(folder.path(), "--tour tour --room cellars --record cellars.jsonl");
    assert_eq!(play(folder.path(), "--replay cellars.jsonl"), recorded);
    // In this one the player walks from the hall's start up to the attic's door, opens it, and goes through.
    fs::write(folder.path().join("old.jsonl"), include_str!("fixtures/recording-1.jsonl")).unwrap();
    assert!(play(folder.path(), "--replay old.jsonl").contains("It ends in the attic"));
}

#[test]
fn a_save_of_version_1_goes_on_and_a_damaged_one_gives_way_to_the_one_before() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    // It was made on the lowest storey, with two keys, by a player who had moved "use" to another key.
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
    let (log, states) = (
        fs::read_to_string(path("tour/events.jsonl")).unwrap(),
        data(&path("game.json"))["snapshot"]["states"].take(),
    );
    assert!(log.contains("Find the bone key") && !log.contains("ochre"), "{log}");
    assert_eq!(
        [&states["gate"]["ochre gate"], &states["pickup"]["flare 0 0"]],
        [&Value::from(true), &Value::from(0)]
    );
    assert_eq!(data(&path("settings.json"))["keys"]["use"], "KeyU");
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
