//! A game with classes of its own, from no rules to an audit that fails a build.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

const KEEP: &str = include_str!("../../../game/levels/keep.map");

/// A folder that holds `own.map`: the sample keep, whose start and exit have a game's own classes.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let renamed = KEEP.replace("info_player_start", "hero_spawn").replace("trigger_changelevel", "level_end");
    fs::write(folder.path().join("own.map"), renamed).unwrap();
    folder
}

/// The exit status, the standard output and the standard error.
fn run(folder: &TempDir, words: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    let output = command.current_dir(folder.path()).args(words.split(' ')).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn init_writes_rules_that_every_command_takes() {
    let folder = folder();
    let (status, _, errors) = run(&folder, "audit own.map --deny unreachable");
    assert!(status == 1 && errors.contains("setpiece init"), "{errors}");

    let (status, told, _) = run(&folder, "init own.map");
    assert!(status == 0 && told.contains("setpiece audit own.map --rules rules.toml"), "{told}");
    let (_, json, _) = run(&folder, "audit own.map --rules rules.toml --json");
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["levels"][0]["played"], true);
    let (_, json, _) = run(&folder, "bake own.map --rules rules.toml --json");
    let start = serde_json::from_str::<Value>(&json).unwrap()["start"].clone();
    let crawl = format!("crawl --from={},{},{}", start[0], start[1], start[2]);
    for command in ["bake", "vault", &crawl] {
        let (status, _, errors) = run(&folder, &format!("{command} own.map --rules rules.toml"));
        assert!(status == 0 && !errors.contains("is not known"), "{command}: {errors}");
    }
}

#[test]
fn init_replaces_no_file_unless_it_is_forced() {
    let folder = folder();
    let rules = folder.path().join("rules.toml");
    fs::write(&rules, "version = 1 # Mine.").unwrap();
    for words in ["init own.map", "init own.map -o own.map", "bake own.map --rules rules.toml -o rules.toml"]
    {
        let (status, _, errors) = run(&folder, words);
        assert!(status == 2 && errors.contains("--force"), "{words}: {errors}");
    }
    assert_eq!(run(&folder, "init lost.map --force").0, 2);
    assert_eq!(fs::read_to_string(&rules).unwrap(), "version = 1 # Mine.");
    assert_eq!(run(&folder, "init own.map --force").0, 0);
    assert!(fs::read_to_string(&rules).unwrap().contains("hero_spawn = \"start\""));
}

#[test]
fn a_flag_wins_over_the_rules() {
    let folder = folder();
    // A slab of 10 by 6 units, under a roof that is 1 unit over it.
    let slabs =
        "v 0 0 0\nv 0 0 6\nv 10 0 6\nv 10 0 0\nf 1 2 3 4\nv 0 1 0\nv 0 1 6\nv 10 1 6\nv 10 1 0\nf 8 7 6 5\n";
    fs::write(folder.path().join("slab.obj"), slabs).unwrap();
    let rules = "[walker]\nheight = 0.8\n[levels.slab]\nscale = 1.5\nstart = [3, 0, 3]";
    fs::write(folder.path().join("rules.toml"), rules).unwrap();
    let area = |flags: &str| {
        let (_, json, _) = run(&folder, &format!("bake slab.obj --rules rules.toml {flags}"));
        serde_json::from_str::<Value>(&json).ok().and_then(|baked| baked["area_m2"].as_f64())
    };
    assert!((area("--json").unwrap() - 135.0).abs() < 5.0);
    assert!((area("--json --scale 1").unwrap() - 60.0).abs() < 3.0);
    assert_eq!(area("--json --height 1.8"), None, "a walker of 1.8 m does not fit under a roof of 1.5 m");
}
