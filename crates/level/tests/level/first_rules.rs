//! The first rules that are guessed from levels and from FGD files.

use std::fs;

use serde_json::json;
use setpiece_level::{FileError, FirstRules, audit::Rules};
use tempfile::TempDir;
use toml::{Table, Value, toml};

use crate::{
    gltf::{cube, cubes, empty},
    own_classes::{audit, barrier, own_game, unity_bridge},
    quake::Corridor,
    scenes::assert_says,
};

/// Guesses from some files, each a name and its text. The rules must load.
fn guess(files: &[(&str, &str)]) -> Result<FirstRules, FileError> {
    let folder = TempDir::new().unwrap();
    let mut paths = Vec::new();
    for (name, text) in files {
        paths.push(folder.path().join(name));
        fs::write(folder.path().join(name), text).unwrap();
    }
    let rules = FirstRules::guess(&paths, false)?;
    Rules::from_toml(&rules.text, "rules.toml").unwrap();
    Ok(rules)
}

fn table(rules: &FirstRules, name: &str) -> Table {
    rules.text.parse::<Table>().unwrap()[name].as_table().unwrap().clone()
}

#[test]
fn a_map_s_own_classes_are_guessed_and_it_is_played_at_once() {
    let map = own_game(6.0);
    let rules = guess(&[("own.map", &map)]).unwrap();
    let expected = toml! {
        door_sliding = "door"
        enemy_cultist = "monster"
        level_exit = "exit"
        pickup_keycard = "key"
        pickup_slugs = "pickup"
        player_spawn = "start"
    };
    assert_eq!(table(&rules, "classes"), expected);
    let mut settings =
        rules.text.lines().filter(|line| line.contains(" = ") && !line.starts_with(['#', 'v']));
    assert!(settings.all(|line| line.contains("# GUESS") || line.contains("# FILL IN")), "{}", rules.text);
    let audit = audit("own.map", &map, &rules.text);
    assert!(audit.played && audit.findings.is_empty() && audit.warnings.is_empty());
    assert_eq!(audit.ammo.keys().collect::<Vec<_>>(), ["slugs"]);
}

#[test]
fn a_quake_map_keeps_quake_s_ammo_and_lists_what_is_not_known() {
    let map = Corridor::new(30.0).put("item_shells", 5.0).put("monster_dog", 9.0).put("monster_gug", 12.0);
    let map = map
        .put("light", 4.0)
        .put("whatsit", 4.0)
        .across("trigger_monsterjump", [4.0, 5.0, 0.0, 1.0], "")
        .text();
    let rules = guess(&[("e1.map", &map)]).unwrap();
    assert!(table(&rules, "classes").is_empty());
    assert_eq!(table(&rules, "monsters").keys().collect::<Vec<_>>(), ["monster_gug"]);
    assert_says(&rules.text, &["base = \"quake\"", "# whatsit = \"ignore\" # FILL IN: 1 point entity"]);
    assert_eq!(audit("e1.map", &map, &rules.text).ammo["shells"].amount, 20);
}

#[test]
fn nodes_with_only_names_are_guessed_and_keys_are_paired_by_colour() {
    let with_key_at = |x: f32| {
        unity_bridge(json!([
            barrier("Door_Red (1)", 15.0),
            empty("RedKey", [x, 0.0, 0.0], json!({})),
            cube("DoorFrame", [15.0, 6.0, 0.0], [1.0; 3], json!({})),
            cube("BossRoom", [15.0, 8.0, 0.0], [1.0; 3], json!({})),
            empty("Main Camera", [0.0; 3], json!({})),
            empty("CrateSpawn", [0.0; 3], json!({})),
        ]))
    };
    let rules = guess(&[("unity.gltf", &with_key_at(6.0))]).unwrap();
    let expected = toml! {
        Door_Red = { kind = "door", key = "red" }
        RedKey = { kind = "key", key = "red" }
        PlayerSpawn = "start"
        LevelExit = "exit"
    };
    assert_eq!(table(&rules, "classes"), expected);
    assert!(audit("unity.gltf", &with_key_at(6.0), &rules.text).played);
    assert!(!audit("unity.gltf", &with_key_at(20.0), &rules.text).completable);
}

#[test]
fn a_guess_that_the_level_cannot_be_read_with_is_left_to_fill_in() {
    let file = unity_bridge(json!([
        cube("Elevator", [9.0, 9.0, 0.0], [1.0; 3], json!({})),
        cube("Portal.001", [12.0, 9.0, 0.0], [1.0; 3], json!({})),
    ]));
    let rules = guess(&[("unity.gltf", &file)]).unwrap();
    assert_says(
        &rules.text,
        &["# Elevator = \"lift\" # FILL IN: a lift needs `move`", "# Portal = \"teleporter\""],
    );
    assert!(audit("unity.gltf", &file, &rules.text).played);
}

#[test]
fn a_level_in_centimetres_is_given_its_scale() {
    let walls: Vec<_> =
        (0..4).map(|wall| cube("Mesh", [wall as f32 * 300.0; 3], [300.0; 3], json!({}))).collect();
    let rules = guess(&[("big house.gltf", &cubes(walls.into()).to_string())]).unwrap();
    assert_eq!(table(&rules, "levels")["big house.gltf"]["scale"], Value::Float(0.01));
    assert_says(rules.warnings.join("\n"), &["the start", "the exit"]);
}

#[test]
fn a_name_stays_text_in_the_rules() {
    let name = "Door \"x\" \\ \u{1b}[2J\u{7f}\nversion = 9 #";
    let file =
        unity_bridge(json!([barrier(name, 15.0), empty("?\n[[accept]]", [0.0; 3], json!({ "a\nb": 1 }))]));
    let rules = guess(&[("odd.gltf", &file)]).unwrap();
    assert_eq!(table(&rules, "classes")[name].as_str(), Some("door"));
    assert!(!rules.text.contains(['\u{1b}', '\u{7f}']) && !rules.text.contains("\n[[accept]]"));
    assert!(audit("odd.gltf", &file, &rules.text).played);
}

const FGD: &str = r#"
@include "base.fgd"
@mapsize(-4096, 4096)
@BaseClass base(Ring) = Wired [
    id(target_source) : "Its name, as in C:\maps\"
    fires_next(target_destination) : "What it \"fires\""
]
@BaseClass base(Wired) = Ring []
@PointClass size(-16 -16 -24, 16 16 32) model({ "path": "a.glb", "skin": skin == 1 }) = info_player_spawn : "One
that runs over lines" + "and is joined" []
@PointClass base(Wired) halfgridsnap size(-64 -8 0, 64 8 96) = BlastDoor : "A door" // A comment [
[
    required_key(choices) readonly : "Key" : "" : "Help" = [ "red" : "Red" 1 : "One" ]
    wait(float) : "Seconds" : "7.5"
    tint(color255) : :
    input Open(void) : "Opens it"
]
@SolidClass = zone [ next_level(string) ]
@NPCClass = imp [ health(integer) : "Health" : 60 ]
@PointClass = env_sparks []
@PointClass = player_speed []
@SolidClass = fire [ dmg(integer) : "Damage" : 5 ]
@SolidClass = fan [ dmg(integer) speed(integer) ]
@SolidClass = func_door []
@SolidClass = gizmo []
"#;

#[test]
fn an_fgd_gives_classes_with_their_sizes_defaults_and_names_for_properties() {
    let rules = guess(&[("game.fgd", FGD)]).unwrap();
    let expected = toml! {
        info_player_spawn = "start"
        zone = { kind = "exit", from = { name = "next_level" } }
        imp = "monster"
        env_sparks = "ignore"
        fire = { kind = "hazard", damage = 5 }
        [BlastDoor]
        kind = "door"
        wait = 7.5
        box = [-64, -8, 0, 64, 8, 96]
        from = { key = "required_key", target = "fires_next", targetname = "id" }
    };
    assert_eq!(table(&rules, "classes"), expected);
    assert_says(&rules.text, &["# gizmo = \"solid\" # FILL IN", "seems to be 60"]);
    assert_says(rules.warnings.join("\n"), &["base.fgd"]);
    let with_crlf = guess(&[("game.fgd", &format!("\u{feff}{}", FGD.replace('\n', "\r\n")))]).unwrap();
    assert_eq!(with_crlf.text, rules.text);
}

#[test]
fn setpiece_s_own_fgd_leaves_nothing_to_guess_but_the_game() {
    let rules = guess(&[("setpiece.fgd", include_str!("../../setpiece.fgd"))]).unwrap();
    assert!(table(&rules, "classes").is_empty() && rules.warnings.is_empty());
    assert_eq!((rules.guesses, rules.blanks), (1, 0), "{}", rules.text);
}

#[test]
fn a_bad_file_is_named_with_the_place_and_the_cause() {
    for (name, text, says) in [
        ("a.fgd", "", "holds no classes"),
        ("a.fgd", "\nhello", "line 2: expected `@`"),
        ("a.fgd", "@PointClass = a : \"open\n[]", "line 1: this string is never closed"),
        ("a.fgd", "\n@PointClass size(1 2 = a []", "line 2: this `(` is never closed"),
        (
            "a.fgd",
            "@PointClass = a [\n b(string)\n@PointClass = c []",
            "line 3: expected a word for a property of `a`",
        ),
        ("a.map", "{\n\"classname\"", "line 2"),
        ("a.glb", "version https://git-lfs", "Git LFS"),
        ("a.fbx", "", "FBX"),
    ] {
        assert_says(guess(&[(name, text)]).unwrap_err(), &[name, says]);
    }
}

#[test]
fn an_fgd_that_is_cut_short_anywhere_is_read_or_refused() {
    for end in 0..FGD.len() {
        let _ = guess(&[("game.fgd", &FGD[..end])]);
    }
}
