//! Maps for Quake II and Quake III.

use setpiece_level::{Kind, Level, ReadOptions, audit::Audit};

use crate::quake::{Corridor, audit_level};

/// A corridor that one brush fills for 2 m, each of whose faces ends in some words.
fn filled(face: &str) -> Level {
    let text = Corridor::new(30.0).fill(14.0, 16.0, 0.0, 12.0, "FACE").text().replace("FACE 0 0 0 1 1", face);
    Level::from_bytes(text.as_bytes(), "test.map", ReadOptions::default()).unwrap()
}

#[test]
fn content_flags_and_shaders_say_what_is_liquid() {
    let faces = [
        ("e3u1/brlava 0 0 0 1 1 8 9 0", Some(Kind::Lava)),
        ("e1u1/sewer 0 0 0 1 1 16 0 0", Some(Kind::Slime)),
        ("e1u1/pool [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 32 0 0", Some(Kind::Water)),
        ("liquids/lavahell 0 0 0 1 1 0 0 0", Some(Kind::Lava)),
        ("liquids/clear_calm1 0 0 0 1 1 0 0 0", Some(Kind::Water)),
        // A rotation of 8 degrees is no flag.
        ("stone 0 0 8 1 1", None),
        ("stone [ 1 0 0 0 ] [ 0 1 0 0 ] 8 1 1", None),
    ];
    for (face, liquid) in faces {
        let kinds = filled(face).things.into_iter().map(|thing| thing.kind);
        assert_eq!(kinds.filter(|kind| ![Kind::Start, Kind::Exit].contains(kind)).last(), liquid, "{face}");
    }
}

#[test]
fn only_a_clip_that_is_meant_for_the_player_stops_them() {
    let faces = [
        ("common/weapclip 0 0 0 1 1 0 0 0", true),
        ("common/botclip 0 0 0 1 1 0 0 0", true),
        ("e1u1/clip 0 0 0 1 1 131072 128 0", true),
        ("e1u1/fog 0 0 0 1 1 64 0 0", true),
        ("e1u1/clip 0 0 0 1 1 196608 128 0", false),
        ("common/clip 0 0 0 1 1 134217728 0 0", false),
    ];
    for (face, is_passed) in faces {
        assert_eq!(audit_level(&filled(face), "").played, is_passed, "{face}");
    }
}

/// A corridor whose own exit is walled off.
fn blind_alley() -> Corridor {
    Corridor::new(30.0).solid(20.0, 21.0, 0.0, 12.0)
}

#[test]
fn a_trigger_or_a_button_that_fires_a_change_of_level_is_an_exit() {
    let ending = blind_alley().point("target_changelevel", [25.0, 1.0, 0.0], "targetname=end,map=base2");
    let last_step = |audit: Audit| audit.played.then(|| audit.route.steps.last().unwrap().name.clone());
    let trigger = |keys| ending.clone().across("trigger_multiple", [10.0, 11.0, 0.0, 3.0], keys).audit();
    assert_eq!(last_step(trigger("target=end")).as_deref(), Some("base2"));
    assert_eq!(last_step(ending.clone().button(10.0, 1.0, "target=end").audit()).as_deref(), Some("base2"));
    assert_eq!(last_step(trigger("target=other")), None);
}

#[test]
fn the_start_with_no_name_is_the_start() {
    let named = Corridor::new(30.0).point("info_player_start", [9.0, 0.75, 0.0], "").text().replacen(
        "\"info_player_start\"\n",
        "\"info_player_start\"\n\"targetname\" \"base2\"\n",
        1,
    );
    let level = Level::from_bytes(named.as_bytes(), "test.map", ReadOptions::default()).unwrap();
    let start = level.things.iter().find(|thing| thing.kind == Kind::Start).unwrap();
    assert_eq!(start.position.x, 9.0);
}
