//! Storey pictures, vault walls and the crawler's coverage, as scripts and games use them.

#[path = "../../level/tests/level/blocks.rs"]
mod blocks;
#[path = "../../level/tests/level/brush.rs"]
mod brush;

use std::{fs, process::Command};

use resvg::tiny_skia::Pixmap;
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    blocks::{Corner, block},
    brush::brush,
};

/// A folder to run the command in.
struct Folder(TempDir);

impl Folder {
    fn with(name: &str, text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write(name, text);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The exit status, and all that was printed.
    fn run(&self, words: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
        let output = command.current_dir(self.0.path()).args(words.split(' ')).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    /// The JSON on the first line that a successful run prints.
    fn json(&self, words: &str) -> Value {
        let (status, printed) = self.run(&format!("{words} --json"));
        assert_eq!(status, 0, "{printed}");
        serde_json::from_str(printed.lines().next().unwrap()).unwrap()
    }

    /// Bakes storey pictures, and reads them as a game would.
    fn pictures(&self, words: &str) -> Pictures {
        self.json(&format!("bake {words} --storey-pictures maps/level.png"));
        let index: Value = serde_json::from_slice(&self.read("maps/level.json")).unwrap();
        let load = |storey: &Value| {
            Pixmap::decode_png(&self.read(&format!("maps/{}", storey["file"].as_str().unwrap()))).unwrap()
        };
        Pictures { storeys: index["storeys"].as_array().unwrap().iter().map(load).collect(), index }
    }
}

struct Pictures {
    index: Value,
    storeys: Vec<Pixmap>,
}

impl Pictures {
    /// How opaque a storey is at a place in the world, by the manual's formula.
    fn alpha(&self, storey: usize, x: f64, z: f64) -> u8 {
        let pixel = |metres: f64, axis: &str| {
            (metres - number(&self.index["origin"][axis])) * number(&self.index["pixels_per_metre"])
        };
        self.storeys[storey].pixel(pixel(x, "x") as u32, pixel(z, "z") as u32).unwrap().alpha()
    }

    /// Fails unless the frames and the storeys are the same, and no pixel differs by enough to be seen.
    #[track_caller]
    fn assert_look_like(&self, other: &Self) {
        assert_eq!(self.index, other.index);
        for (one, other) in self.storeys.iter().zip(&other.storeys) {
            let differing = one.data().iter().zip(other.data()).filter(|(a, b)| a.abs_diff(**b) > 48).count();
            assert_eq!(differing, 0);
        }
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn obj(blocks: &[(Corner, Corner)]) -> String {
    let mut text = String::new();
    for face in blocks.iter().flat_map(|&(min, max)| block(min, max)) {
        for corner in face {
            text += &format!("v {} {} {}\n", corner.x, corner.y, corner.z);
        }
        text += "f -3 -2 -1\n";
    }
    text
}

/// Ground from (1000, -30) to (1020, -18), a pillar on it, and a deck 4 m over its corner that juts out.
fn yard() -> Folder {
    let ground = ([1000.0, -1.0, -30.0], [1020.0, 0.0, -18.0]);
    let pillar = ([1002.0, 0.0, -22.0], [1004.0, 9.0, -21.0]);
    let deck = ([1014.0, 3.8, -33.0], [1023.0, 4.0, -25.0]);
    Folder::with("yard.obj", &obj(&[ground, pillar, deck]))
}

const YARD: &str = "yard.obj --start 1008,0,-25 --start 1018,4,-28";

#[test]
fn the_index_maps_the_world_onto_each_storey_s_pixels() {
    for scale in [10.0, 37.5] {
        let pictures = yard().pictures(&format!("{YARD} --pixels-per-metre {scale}"));
        let index = &pictures.index;
        assert!(index["setpiece_storeys"] == 1 && index["pixels_per_metre"] == scale, "{index}");
        assert_eq!(pictures.storeys.len(), 2);
        assert!(index["storeys"][0]["bottom"] == 0.0 && index["storeys"][1]["top"] == 4.0, "{index}");
        assert_eq!(index["storeys"][0]["top"], index["storeys"][1]["bottom"]);
        for picture in &pictures.storeys {
            assert!(index["width"] == picture.width() && index["height"] == picture.height());
            assert!((f64::from(picture.width()) - (23.0 * scale + 8.0)).abs() <= 1.0);
        }

        // Three pixels to either side of each edge clears the line that is drawn along it.
        let aside = 3.0 / scale;
        let edges = [
            (0, [1000.0, -25.0], [1.0, 0.0]),
            (0, [1020.0, -20.0], [-1.0, 0.0]),
            (0, [1010.0, -30.0], [0.0, 1.0]),
            (0, [1010.0, -18.0], [0.0, -1.0]),
            (0, [1004.0, -21.5], [1.0, 0.0]),
            (0, [1003.0, -22.0], [0.0, -1.0]),
            (1, [1014.0, -28.0], [1.0, 0.0]),
            (1, [1023.0, -28.0], [-1.0, 0.0]),
            (1, [1018.0, -33.0], [0.0, 1.0]),
            (1, [1018.0, -25.0], [0.0, -1.0]),
        ];
        for (storey, [x, z], [inward_x, inward_z]) in edges {
            let alphas =
                [aside, -aside].map(|by| pictures.alpha(storey, x + inward_x * by, z + inward_z * by));
            assert_eq!(alphas, [255, 0], "storey {storey} at {x}, {z}, at {scale} pixels per metre");
        }
        assert_eq!([pictures.alpha(0, 1018.0, -28.0), pictures.alpha(1, 1008.0, -25.0)], [255, 0]);
    }
}

#[test]
fn an_svg_has_only_floor_and_lines() {
    let folder = yard();
    folder.json(&format!("bake {YARD} --storey-pictures yard.svg"));
    let svg = String::from_utf8(folder.read("yard-2.svg")).unwrap();
    assert!(
        svg.split('<').skip(1).all(|tag| ["svg ", "path ", "/svg>"].iter().any(|name| tag.starts_with(name)))
    );
}

/// A Quake map of a room of 10 by 8 m. Through its east wall, at z = 3 to 5, a passage runs to x = 16. Steps then go down to
/// a vault that reaches x = 24, and runs back under the room.
fn room_with_a_vault(entities: &str) -> String {
    let solids = [
        ([0.0, -0.5, 0.0], [10.0, 0.0, 8.0]),
        ([-1.0, 0.0, -1.0], [0.0, 4.0, 9.0]),
        ([0.0, 0.0, -1.0], [16.0, 4.0, 0.0]),
        ([0.0, 0.0, 8.0], [16.0, 4.0, 9.0]),
        ([10.0, 0.0, 0.0], [16.0, 4.0, 3.0]),
        ([10.0, 0.0, 5.0], [16.0, 4.0, 8.0]),
        ([10.0, -0.5, 3.0], [16.0, 0.0, 5.0]),
        ([16.0, -1.0, 3.0], [17.0, -0.25, 5.0]),
        ([17.0, -1.0, 3.0], [18.0, -0.5, 5.0]),
        ([0.0, -5.0, 0.0], [24.0, -4.0, 8.0]),
    ];
    let world = solids.map(|(min, max)| brush(min, max, "stone")).concat();
    let start = "{\n\"classname\" \"info_player_start\"\n\"origin\" \"64 -64 24\"\n}\n";
    format!("{{\n\"classname\" \"worldspawn\"\n{world}}}\n{start}{entities}")
}

/// An entity that fills the passage between two values of x.
fn in_the_passage(class: &str, from: f32, to: f32) -> String {
    let texture = if class.starts_with("trigger") { "trigger" } else { "stone" };
    format!(
        "{{\n\"classname\" \"{class}\"\n\"angle\" \"90\"\n{}}}\n",
        brush([from, 0.0, 3.0], [to, 4.0, 5.0], texture)
    )
}

fn pictures_of(entities: &str) -> Pictures {
    Folder::with("room.map", &room_with_a_vault(entities)).pictures("room.map")
}

#[test]
fn a_level_with_a_secret_looks_as_it_would_with_a_wall_in_its_place() {
    assert_eq!(pictures_of("").storeys.len(), 2, "the vault is a storey when it is no secret");
    let walled = pictures_of(&in_the_passage("func_wall", 10.0, 16.0));
    assert!(walled.storeys.len() == 1 && walled.index["width"] == 10 * 16 + 8, "{}", walled.index);

    pictures_of(&in_the_passage("trigger_secret", 10.0, 11.0)).assert_look_like(&walled);
    for door in ["func_door_secret", "func_door"] {
        for secret_from in [10.5, 14.0] {
            let entities =
                in_the_passage(door, 10.0, 10.5) + &in_the_passage("trigger_secret", secret_from, 15.0);
            pictures_of(&entities).assert_look_like(&walled);
        }
    }
}

#[test]
fn a_secret_in_the_open_leaves_no_hole_and_a_door_to_no_secret_stays_open() {
    let pad = format!(
        "{{\n\"classname\" \"trigger_secret\"\n{}}}\n",
        brush([5.0, 0.0, 3.0], [6.0, 2.0, 4.0], "trigger")
    );
    let door = in_the_passage("func_door_secret", 10.0, 10.5);
    pictures_of(&(pad + &door)).assert_look_like(&pictures_of(&door));
}

#[test]
fn a_way_to_a_key_is_drawn_though_a_secret_lies_beyond() {
    let key = "{\n\"classname\" \"item_key1\"\n\"origin\" \"400 -128 24\"\n}\n";
    let entities =
        in_the_passage("func_door", 10.0, 10.5) + key + &in_the_passage("trigger_secret", 15.0, 16.0);
    let pictures = pictures_of(&entities);
    assert!(
        pictures.alpha(0, 13.0, 4.0) == 255 && pictures.index["width"] == 15 * 16 + 8,
        "{}",
        pictures.index
    );
}

#[test]
fn storey_pictures_replace_only_their_own_kind_and_refuse_an_absurd_size() {
    let folder = yard();
    let bake = |flags: &str| folder.run(&format!("bake {YARD} --storey-pictures {flags}"));
    folder.write("save.json", "{\"lives\": 3}");
    folder.write("notes-2.png", "not a picture");
    let mistakes = [
        ("save.png", "save.json: exists, and is not an index"),
        ("notes.png", "notes-2.png: exists, and is not a picture"),
        ("map.png --picture map-1.png", "two outputs"),
        ("map.png --pixels-per-metre 1000", "use 355 pixels per metre or fewer"),
        ("map.svg --pixels-per-metre 1e30", "the most is 8192"),
        ("map.png --pixels-per-metre 0", "above zero"),
        ("map.png --pixels-per-metre -4", "above zero"),
        ("map.png --pixels-per-metre nan", "above zero"),
        ("map.jpg", ".png or .svg"),
    ];
    for (flags, cause) in mistakes {
        let (status, printed) = bake(&format!("{flags} -o map.glb"));
        assert!(status == 2 && printed.contains(cause), "{flags}: {printed}");
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 3, "nothing is written");
    for flags in ["map.png", "map.png", "save.png --force", "map.png --pixels-per-metre 0.001"] {
        assert_eq!(bake(flags).0, 0, "{flags}");
    }
}

#[test]
fn the_survey_lists_a_wall_and_its_landing_depth_is_a_flag() {
    // A parapet 1.2 m high, with the ground 1.5 m lower beyond it.
    let terrace = ([0.0, -2.0, 0.0], [5.0, 0.0, 6.0]);
    let parapet = ([5.0, -2.0, 0.0], [5.2, 1.2, 6.0]);
    let folder =
        Folder::with("terrace.obj", &obj(&[terrace, parapet, ([5.2, -2.0, 0.0], [12.0, -1.5, 6.0])]));
    let survey = "vault terrace.obj --start 2,0,3 --jump 0";
    assert_eq!(folder.json(survey)["walls"][0]["move"], "vault");
    let refused = &folder.json(&format!("{survey} --max-landing 0.5"))["walls"];
    assert!(
        refused[0]["reason"] == "no-landing" && refused[0]["height"] == 1.2 && refused[1].is_null(),
        "{refused}"
    );

    let wall = &folder.json(&format!("{survey} --max-landing 2"))["walls"][0];
    assert!(wall["vaultable"] == true && wall["both_sides"] == false && wall["thickness"] == 0.2, "{wall}");
    assert!(
        (number(&wall["length"]) - 6.0).abs() < 0.1 && (number(&wall["ends"][1][0]) - 5.0).abs() < 0.05,
        "{wall}"
    );

    let (_, text) = folder.run(&format!("{survey} --max-landing 2 --picture walls.svg"));
    let again = &text[text.find("--at").unwrap()..].trim_end();
    assert_eq!(folder.json(&format!("vault terrace.obj --max-landing 2 {again}"))["vaultable"], true);
    assert_eq!(String::from_utf8(folder.read("walls.svg")).unwrap().matches("class=\"wall\"").count(), 1);
    let (status, printed) = folder.run(&format!("{survey} --max-landing 99"));
    assert!(status == 2 && printed.contains("max_landing"), "{printed}");
}

#[test]
fn crawl_fails_a_build_on_floor_out_of_reach_until_it_is_allowed() {
    // The player jumps the gap of 3 m between two islands, and a crawler that may not leap does not.
    let islands = [([0.0, -0.2, 0.0], [6.0, 0.0, 6.0]), ([9.0, -0.2, 0.0], [13.0, 0.0, 6.0])];
    let folder = Folder::with("islands.obj", &obj(&islands));
    let leaping = "crawl islands.obj --from 2,0,3 --seconds 20";
    assert_eq!(folder.run(&format!("{leaping} --deny all --to 11,0,3")).0, 0);
    let crawl = format!("{leaping} --leap 0");
    let coverage = &folder.json(&format!("{crawl} --coverage --picture missed.svg"))["coverage"];
    let place = &coverage["places"][0];
    assert!((number(&place["area_m2"]) - 24.0).abs() < 1.5 && coverage["places"][1].is_null(), "{coverage}");
    assert!((number(&place["position"][0]) - 11.0).abs() < 0.3, "{place}");
    assert!(String::from_utf8(folder.read("missed.svg")).unwrap().contains("cannot go here"));

    let (status, printed) = folder.run(&format!("{crawl} --deny unreachable"));
    assert_eq!(status, 1, "{printed}");
    let allow = printed[printed.find("--allow").unwrap()..].trim_end();
    let statuses = [
        (format!("--deny all {allow}"), 0),
        ("--deny unreachable --jump 0".into(), 0),
        ("--deny unreachable --min-area 30".into(), 0),
        ("--deny not-arrived --to 5,0,3".into(), 0),
        ("--deny not-arrived --to 11,0,3".into(), 1),
        ("--deny not-arrived".into(), 2),
        ("--min-area nan".into(), 2),
    ];
    for (flags, expected) in statuses {
        let (status, printed) = folder.run(&format!("{crawl} {flags}"));
        assert_eq!(status, expected, "{flags}: {printed}");
    }
}

#[test]
fn the_floor_has_no_crack_beside_the_lip_of_a_sliding_door() {
    pictures_of(&in_the_passage("func_door", 10.0, 10.5)).assert_look_like(&pictures_of(""));
}
