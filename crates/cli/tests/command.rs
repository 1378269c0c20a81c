//! The command as scripts use it: flags, JSON, files and exit codes.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

const KEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../game/levels/keep.map");

struct Ran {
    code: i32,
    out: String,
    errors: String,
}

/// A folder that holds `keep.map`, and `slab.obj`: 10 by 6 m, with a corner at (-20, 1, -8).
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::copy(KEEP, folder.path().join("keep.map")).unwrap();
    let slab = "v -20 1 -8\nv -20 1 -2\nv -10 1 -2\nv -10 1 -8\nf 1 2 3 4\n";
    fs::write(folder.path().join("slab.obj"), slab).unwrap();
    folder
}

fn run_on(threads: u32, folder: &Path, words: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    command.current_dir(folder).args(words.split(' ')).env("RAYON_NUM_THREADS", threads.to_string());
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), out, errors }
}

fn run(folder: &TempDir, words: &str) -> Ran {
    run_on(2, folder.path(), words)
}

fn json_of(folder: &TempDir, words: &str) -> Value {
    let ran = run(folder, words);
    assert_eq!(ran.code, 0, "{}", ran.errors);
    serde_json::from_str(&ran.out).unwrap()
}

#[test]
fn bake_takes_negative_starts_and_a_scale_and_prints_one_object() {
    let baked = json_of(&folder(), "bake slab.obj --scale 2 --start -30,2,-10.5 --json");
    assert!((baked["area_m2"].as_f64().unwrap() - 240.0).abs() < 5.0, "{baked}");
    assert_eq!([&baked["vertices"], &baked["triangles"], &baked["storeys"]], [4, 2, 1]);
    assert_eq!((&baked["markers"][0]["kind"], &baked["warnings"]), (&json!("start"), &json!([])));
    assert!(baked["timings_ms"]["bake"].is_number() && baked["dropped_area_m2"].is_number());
    let welded = json_of(&folder(), "bake slab.obj --navmesh --json");
    assert_eq!(welded["area_m2"], 60.0);
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = folder();
    let [one, four] = [1, 4].map(|threads| {
        run_on(threads, folder.path(), "bake keep.map -o map.glb --picture plan.png --show-dropped");
        let audit = run_on(threads, folder.path(), "audit keep.map --report page.html --json").out;
        (audit, ["map.glb", "plan.png", "page.html"].map(|file| fs::read(folder.path().join(file)).unwrap()))
    });
    assert!(one == four);
    assert!(one.1[0].starts_with(b"glTF") && one.1[1].starts_with(b"\x89PNG"));
}

#[test]
fn bad_input_exits_with_2_names_the_cause_and_leaves_the_output_alone() {
    let folder = folder();
    assert_eq!(run(&folder, "bake keep.map -o map.glb").code, 0);
    let kept = fs::read(folder.path().join("map.glb")).unwrap();
    let mistakes = [
        ("bake lost.obj -o map.glb --json", "lost.obj"),
        ("bake slab.obj -o map.glb --start 5,0,5", "no floor at the start 5,0,5"),
        ("bake slab.obj -o map.glb --start 5,0", "three numbers"),
        ("bake slab.obj -o map.glb --cell 0", "`cell`"),
        ("bake slab.obj -o map.glb --height nan", "`height`"),
        ("bake slab.obj -o map.glb --picture plan.jpg", ".png or .svg"),
        ("bake slab.obj -o slab.obj", "is the input too"),
        ("audit keep.map --deny starving", "starved"),
        ("audit keep.map --rules slab.obj", "slab.obj: line 1"),
    ];
    for (words, cause) in mistakes {
        let ran = run(&folder, words);
        assert!(ran.code == 2 && ran.out.is_empty() && ran.errors.contains(cause), "{words}: {}", ran.errors);
    }
    assert_eq!(fs::read(folder.path().join("map.glb")).unwrap(), kept);
}

#[test]
fn audit_prints_the_json_that_scripts_rely_on() {
    let folder = folder();
    fs::write(folder.path().join("rules.toml"), "accuracy = 0.2").unwrap();
    let audits = json_of(&folder, "audit keep.map keep.map --skill hard --rules rules.toml --json");
    let level = &audits["levels"][1];
    assert_eq!(
        [&level["file"], &level["skill"], &level["completable"]],
        [&json!("keep.map"), &json!("hard"), &json!(true)]
    );
    let steps = level["route"]["steps"].as_array().unwrap();
    assert!(steps.iter().any(|step| step["kind"] == "key" && step["name"] == "silver"));
    assert_eq!(steps.last().unwrap()["at_m"], level["route"]["length_m"]);
    let numbers = [
        "route/points/0/2",
        "pickups/total",
        "pickups/reachable",
        "ammo/cells/pickups",
        "ammo/nails/amount",
        "ammo/shells/longest_dry_m",
        "findings/0/position/2",
        "findings/0/causes/0/line",
        "findings/0/causes/0/file_position/2",
        "findings/0/cures/0/amount",
        "players/3/accuracy",
    ];
    numbers
        .iter()
        .for_each(|path| assert!(level.pointer(&format!("/{path}")).unwrap().is_number(), "{path}"));
}

#[test]
fn deny_fails_until_each_finding_is_accepted_as_the_error_says() {
    let folder = folder();
    assert_eq!(run(&folder, "audit keep.map --deny soft-lock --deny unreachable").code, 0);
    let mut rules = run(&folder, "audit --print-rules").out.replace("accuracy = 0.7", "accuracy = 0.3");
    fs::write(folder.path().join("rules.toml"), &rules).unwrap();
    for _ in json_of(&folder, "audit keep.map --rules rules.toml --json")["levels"][0]["findings"]
        .as_array()
        .unwrap()
    {
        fs::write(folder.path().join("rules.toml"), &rules).unwrap();
        let ran = run(&folder, "audit keep.map --rules rules.toml --deny all");
        assert_eq!(ran.code, 1, "{}", ran.errors);
        rules += &ran.errors[ran.errors.find("[[accept]]").unwrap()..];
    }
    fs::write(folder.path().join("rules.toml"), &rules).unwrap();
    let ran = run(&folder, "audit keep.map --rules rules.toml --deny all");
    assert!(ran.code == 0 && ran.out.contains("(accepted)"), "{}", ran.errors);
}

#[test]
fn denying_unreachable_fails_on_the_wiring_that_cuts_things_off() {
    let folder = folder();
    let keep = fs::read_to_string(folder.path().join("keep.map")).unwrap();
    fs::write(folder.path().join("slip.map"), keep.replace("item_key1", "item_health")).unwrap();
    let ran = run(&folder, "audit slip.map --deny unreachable");
    assert!(ran.code == 1 && ran.out.contains("func_door, line "), "{}", ran.out);
}

#[test]
fn vault_answers_for_one_spot_and_surveys_a_level() {
    let folder = folder();
    let fence = "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n\
        v -5 0 0\nv -5 1.2 0\nv 5 1.2 0\nv 5 0 0\nv -5 0 0.2\nv -5 1.2 0.2\nv 5 1.2 0.2\nv 5 0 0.2\n\
        f 5 6 7 8\nf 6 10 11 7\nf 12 11 10 9\n";
    fs::write(folder.path().join("fence.obj"), fence).unwrap();
    let answer =
        json_of(&folder, "vault fence.obj --at 0,0,-0.6 --facing 0,-1,1 --picture probes.svg --json");
    let found =
        ["vaultable", "height", "thickness", "across", "hand", "landing"].map(|key| answer[key].clone());
    assert_eq!(json!(found), json!([true, 1.2, 0.2, [0.0, 0.0, 1.0], [0.2, 1.2, 0.1], [0.0, 0.0, 0.8]]));
    assert!(fs::read_to_string(folder.path().join("probes.svg")).unwrap().contains("1.20 m high"));
    let refusal = json_of(&folder, "vault fence.obj --at 0,0,-0.6 --facing 0,0,1 --max-height 1 --json");
    assert_eq!(refusal, json!({ "vaultable": false, "reason": "too-high" }));
    assert_eq!(run(&folder, "vault fence.obj --at 0,0,-0.6 --facing 0,1,0").code, 2);

    let survey = json_of(&folder, "vault fence.obj --picture plan.png --json");
    assert_eq!((survey["vaults"].as_array().unwrap().len(), &survey["near_misses"]), (20, &json!([])));
    assert!(survey["vaults"][0]["at"].is_array() && survey["vaults"][0]["facing"].is_array());
}

#[test]
fn crawl_arrives_and_traces_every_step_the_same_way_twice() {
    let folder = folder();
    let words = "crawl slab.obj --from -19,1,-5 --to -11,1,-5 --trace way.jsonl --picture way.svg --json";
    let (answer, trace) =
        (json_of(&folder, words), fs::read_to_string(folder.path().join("way.jsonl")).unwrap());
    let seconds = answer["seconds"].as_f64().unwrap();
    // It has 7.2 m to go, at 4.6 m/s.
    assert!(answer["arrived"] == true && (1.56..2.0).contains(&seconds), "{answer}");
    assert!(
        answer["body_radius"] == 0.4
            && answer["crumbs"].as_u64() > Some(10)
            && answer["crumbs_eaten"].is_u64()
    );
    let lines = Vec::from_iter(trace.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(lines.len() as f64, (seconds * 60.0).round());
    assert!(lines[30]["state"] == "lured" && lines[30]["up"][1].as_f64() > Some(0.99));
    assert_eq!(lines[30]["feet"].as_array().unwrap().len(), 5);
    assert!(fs::read_to_string(folder.path().join("way.svg")).unwrap().contains("slab.obj"));
    assert_eq!(json_of(&folder, words), answer);
    assert_eq!(fs::read_to_string(folder.path().join("way.jsonl")).unwrap(), trace);
}

#[test]
fn crawl_leaps_a_gap_unless_told_not_to_and_bakes_its_crumbs() {
    let folder = folder();
    let floors =
        "v 0 0 0\nv 0 0 6\nv 6 0 6\nv 6 0 0\nv 10 0 0\nv 10 0 6\nv 16 0 6\nv 16 0 0\nf 1 2 3 4\nf 5 6 7 8\n";
    fs::write(folder.path().join("gap.obj"), floors).unwrap();
    let words = "crawl gap.obj --from 3,0,3 --to 13,0,3 --json";
    assert_eq!(json_of(&folder, &format!("{words} --leap 0 --crumbs gap.crumbs"))["arrived"], false);
    assert_eq!(json_of(&folder, &format!("{words} --crumbs gap.crumbs"))["arrived"], true);
    let bytes = fs::read(folder.path().join("gap.crumbs")).unwrap();
    let crumbs = setpiece::crawler::Crumbs::from_bytes(&bytes).unwrap();
    assert!(crumbs.all().iter().any(|crumb| crumb.position.x > 10.0));
    let refused = run(&folder, &format!("{words} --crumbs slab.obj"));
    assert!(refused.code == 2 && refused.errors.contains("is not a file of crumbs"), "{}", refused.errors);
}

#[test]
fn crawl_roams_without_a_goal_and_says_why_it_cannot_start_or_arrive() {
    let folder = folder();
    let roamed = json_of(&folder, "crawl slab.obj --from -15,1,-5 --seconds 20 --seed 3 --json");
    assert!(
        roamed["arrived"] == false && roamed["seconds"] == 20.0 && roamed["crumbs_eaten"].as_u64() > Some(10)
    );
    let short = run(&folder, "crawl slab.obj --from -15,1,-5 --to 40,1,-5");
    assert!(short.code == 0 && short.errors.contains("can get no nearer"), "{}", short.errors);
    let lost = run(&folder, "crawl slab.obj --from 50,1,50");
    assert!(
        lost.code == 2 && lost.errors.contains("slab.obj: there is nothing to grip at 50"),
        "{}",
        lost.errors
    );
}

const TAKE: &str = include_str!("../../level/tests/level/fixtures/take-1.json");

#[test]
fn take_writes_an_animation_on_its_own_hands_or_on_a_rig_and_names_a_wrong_frame() {
    let folder = folder();
    fs::write(folder.path().join("bend.json"), format!("\u{feff}{}", TAKE.replace('\n', "\r\n"))).unwrap();
    let answer = json_of(&folder, "take bend.json -o bend.glb --name bend --json");
    assert_eq!(
        [&answer["frames"], &answer["seconds"], &answer["bridged"]],
        [&json!(3), &json!(1.0), &json!(0)]
    );
    // A wrist, and three bones in each of five digits.
    assert_eq!(answer["bones"].as_array().unwrap().len(), 16);
    assert_eq!(
        json_of(&folder, "take bend.json --rig bend.glb -o again.glb --json")["bones"],
        answer["bones"]
    );
    fs::write(folder.path().join("back.json"), TAKE.replace("\"t\":1,", "\"t\":0.2,")).unwrap();
    let ran = run(&folder, "take back.json -o back.glb");
    assert!(ran.code == 2 && ran.errors.contains("back.json: frame 2: `t` must be later"), "{}", ran.errors);
}

#[test]
fn completions_name_the_commands_and_the_cellars_pass_their_audit() {
    assert!(run(&folder(), "completions bash").out.contains("--body-radius"));
    let game = Path::new(KEEP).ancestors().nth(2).unwrap();
    let ran = run_on(2, game, "audit assets/cellars.glb --rules cellars.rules.toml --deny all");
    assert_eq!(ran.code, 0, "{}{}", ran.out, ran.errors);
}

#[test]
fn audit_says_whether_the_route_was_played_and_takes_the_walker_s_moves() {
    let folder = folder();
    let keep = &json_of(&folder, "audit keep.map --json")["levels"][0];
    // Quake's player runs 10 m in a second, and waits a little for doors and lifts.
    let running = keep["route"]["length_m"].as_f64().unwrap() / 10.0;
    let seconds = keep["play"]["seconds"].as_f64().unwrap();
    assert!(keep["played"] == true && (running * 0.9..running * 2.0).contains(&seconds), "{seconds}");

    // A slab 12 m long, with a fence 1.2 m high at x = 4 and a roof 1.2 m up at x = 8.
    let mut obj = String::new();
    for [x0, x1, y0, y1] in [[0.0, 12.0, -1.0, 0.0], [4.0, 4.2, 0.0, 1.2], [8.0, 9.0, 1.2, 4.0]] {
        for corner in 0..8 {
            let (x, y) = ([x0, x1][corner & 1], [y0, y1][corner >> 1 & 1]);
            let z = if y1 == 0.0 { [0.0, 2.0][corner >> 2] } else { [-9.0, 11.0][corner >> 2] };
            obj += &format!("v {x} {y} {z}\n");
        }
        obj += "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n";
    }
    fs::write(folder.path().join("course.obj"), obj).unwrap();
    for (flags, length) in
        [("", 4.0), ("--crouch 1.1 ", 4.0), ("--vault ", 7.8), ("--vault --crouch 1.1 ", 11.8)]
    {
        let area = json_of(&folder, &format!("bake course.obj --start 1,0,1 {flags}--json"))["area_m2"]
            .as_f64()
            .unwrap();
        assert!((area - 2.0 * length).abs() < 0.5, "{flags}: {area}");
    }
}

/// Adds `yard.gltf`, a floor whose buffer is at a URI, and whose texture is `grass.png`. Returns the buffer's bytes.
fn add_yard(folder: &Path, uri: &str, name: &str) -> Vec<u8> {
    let corners: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 0.0, 20.0, 20.0, 0.0, 0.0];
    let yard = json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "mesh": 0 },
            { "translation": [2, 0, 2], "extras": { "setpiece": "start" } },
            { "name": name, "translation": [2, 50, 2], "extras": { "setpiece": "exit" } },
            { "name": name, "translation": [3, 0, 3], "extras": { "setpiece": "monster", "class": name } },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": uri, "byteLength": 36 }],
        "images": [{ "uri": "grass.png" }],
    });
    fs::write(folder.join("yard.gltf"), yard.to_string()).unwrap();
    corners.iter().flat_map(|number| number.to_le_bytes()).collect()
}

#[test]
fn no_output_replaces_a_file_that_would_be_missed_unless_forced() {
    let folder = folder();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("the yard.bin"), add_yard(folder.path(), "the%20yard.bin", "out")).unwrap();
    fs::copy(KEEP, path("first.map")).unwrap();
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../level/src/take/hands.glb"), path("hands.glb")).unwrap();
    assert_eq!(run(&folder, "bake slab.obj -o locked.glb --picture grass.png").code, 0);
    let mut permissions = fs::metadata(path("locked.glb")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path("locked.glb"), permissions).unwrap();
    let slips = [
        // This is what a shell makes of `--report *.map`.
        ("audit --report first.map keep.map", "first.map", "is not a web page"),
        ("bake slab.obj -o hands.glb", "hands.glb", "is not a baked map"),
        ("bake slab.obj -o locked.glb", "locked.glb", "is read-only"),
        ("bake yard.gltf --picture grass.png", "grass.png", "yard.gltf refers to"),
        ("vault yard.gltf --picture ./grass.png", "grass.png", "yard.gltf refers to"),
        (
            "crawl slab.obj --from -15,1,-5 --seconds 1 --trace keep.map",
            "keep.map",
            "is not a crawler's trace",
        ),
        ("take wave.json -o hands.glb", "hands.glb", "an animation named `take`"),
    ];
    for (words, file, cause) in slips {
        let before = fs::read(path(file)).unwrap();
        let ran = run(&folder, words);
        assert!(ran.code == 2 && ran.errors.contains(cause), "{words}: {}", ran.errors);
        assert_eq!(fs::read(path(file)).unwrap(), before, "{words}");
    }
    assert!(run(&folder, "bake slab.obj -o one.svg --picture one.svg").errors.contains("two outputs"));
    assert_eq!(run(&folder, "audit --force --report first.map keep.map").code, 0);
    assert!(fs::read_to_string(path("first.map")).unwrap().starts_with("<!doctype html>"));
}

#[test]
fn a_command_replaces_what_it_wrote_before_and_an_empty_file() {
    let folder = folder();
    fs::write(folder.path().join("map.glb"), "").unwrap();
    let commands = [
        "bake slab.obj -o map.glb --picture plan.png",
        "vault slab.obj --picture plan.svg",
        "audit keep.map --report audit.html",
        "crawl slab.obj --from -15,1,-5 --seconds 1 --trace steps.jsonl",
    ];
    for words in commands.iter().chain(&commands) {
        let ran = run(&folder, words);
        assert_eq!(ran.code, 0, "{words}: {}", ran.errors);
    }
}

#[test]
fn a_buffer_outside_the_level_s_folder_is_read_only_when_that_is_allowed() {
    let folder = folder();
    let levels = folder.path().join("levels");
    fs::create_dir_all(levels.join("parts")).unwrap();
    let outside = folder.path().join("floor.bin");
    let bytes = add_yard(&levels, "parts/../parts/floor.bin", "out");
    fs::write(&outside, &bytes).unwrap();
    fs::write(levels.join("parts/floor.bin"), &bytes).unwrap();
    assert_eq!(run(&folder, "bake levels/yard.gltf").code, 0);
    assert_eq!(run_on(2, &levels, "bake yard.gltf").code, 0);

    let mut uris = vec!["../floor.bin", "%2e%2e%2ffloor.bin", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, levels.join("link.bin")).unwrap();
        uris.push("link.bin");
    }
    for uri in uris {
        add_yard(&levels, uri, "out");
        let ran = run(&folder, "bake levels/yard.gltf");
        assert!(ran.code == 2 && ran.errors.contains("outside the level's folder"), "{uri}: {}", ran.errors);
        assert_eq!(run(&folder, "bake levels/yard.gltf --read-outside").code, 0, "{uri}");
    }
}

#[test]
fn control_characters_in_a_level_s_names_do_not_reach_the_terminal() {
    let folder = folder();
    let name = "a\u{1b}[2J\u{9b}\u{7}\r\nforged";
    fs::write(folder.path().join("yard.bin"), add_yard(folder.path(), "yard.bin", name)).unwrap();
    for words in ["audit yard.gltf --deny all", "audit yard.gltf --json"] {
        let ran = run(&folder, words);
        let printed = ran.out + &ran.errors;
        assert!(printed.contains("forged"), "{printed}");
        for line in printed.split('\n') {
            assert!(!line.contains(char::is_control) && !line.starts_with("forged"), "{words}: {line:?}");
        }
    }
    let findings = &json_of(&folder, "audit yard.gltf --json")["levels"][0]["findings"];
    assert!(findings.as_array().unwrap().iter().any(|finding| finding["about"] == name), "{findings}");
}

#[test]
fn a_closed_standard_error_is_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    let status = command.args(["bake", "lost.obj"]).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(2));
}

#[test]
fn a_level_in_centimetres_or_on_its_side_is_told_the_flag_that_mends_it() {
    let folder = folder();
    // A floor of 12 by 10 m, and on it eight panels that are 1 m wide and 2 m high.
    let write = |name: &str, place: fn([f32; 3]) -> [f32; 3]| {
        let mut quads = vec![[[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [12.0, 0.0, 10.0], [12.0, 0.0, 0.0]]];
        for x in (0..8).map(|x| x as f32) {
            quads.push([[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x + 1.0, 2.0, 0.0], [x, 2.0, 0.0]]);
        }
        let vertex = |[x, y, z]: [f32; 3]| format!("v {x} {y} {z}\n");
        let face = |quad: &[[f32; 3]; 4]| quad.map(place).map(vertex).concat() + "f -4 -3 -2 -1\n";
        fs::write(folder.path().join(name), quads.iter().map(face).collect::<String>()).unwrap();
    };
    write("metres.obj", |point| point);
    write("small.obj", |point| point.map(|metres| metres * 100.0));
    write("side.obj", |[x, y, z]| [x, -z, y]);
    assert!(!run(&folder, "bake metres.obj").errors.contains("pass --"));
    let refused = run(&folder, "bake small.obj");
    assert!(refused.code == 2 && refused.errors.contains("--scale 0.01"), "{}", refused.errors);
    assert!(run(&folder, "bake side.obj").errors.contains("--up z"));
    for words in ["small.obj --scale 0.01", "side.obj --up z"] {
        let baked = json_of(&folder, &format!("bake {words} --start 11,0,9 --json"));
        assert!((baked["area_m2"].as_f64().unwrap() - 120.0).abs() < 3.0, "{words}: {baked}");
    }
}
