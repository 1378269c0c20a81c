use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};
use setpiece::{
    cutscene::{Key, Playhead, Timeline},
    gaze::View,
    world::Placement,
};

fn read(mut file: Value) -> Result<Timeline, String> {
    for (field, usual) in [("version", 1), ("seconds", 4)] {
        file.as_object_mut().unwrap().entry(field).or_insert(usual.into());
    }
    serde_json::from_value::<Timeline>(file)
        .map_err(|error| error.to_string())?
        .checked()
        .map_err(|error| error.to_string())
}

#[test]
fn each_value_eases_between_its_own_keys_and_holds_beyond_them() {
    let keys = json!([
        { "at": 3, "position": [8, 0, 0], "ease": "linear", "arc": 1, "visible": false },
        { "at": 1, "position": [0, 0, 0], "intensity": 0, "turn": [0, 0, 0], "visible": true },
        { "at": 2, "intensity": 100, "turn": [720, 0, 0], "ease": "in" },
    ]);
    let timeline = read(json!({ "track": [{ "target": "lamp", "keys": keys }] })).unwrap();
    let at = |seconds| {
        Some(Key::between(&timeline.tracks[0].keys, seconds))
            .map(|key| (key.position.unwrap(), key.intensity.unwrap(), key.visible.unwrap()))
            .unwrap()
    };
    assert_eq!(
        [0.0, 1.5, 2.0, 4.0].map(at),
        [
            (Vec3::ZERO, 0.0, true),
            (vec3(2.0, 0.75, 0.0), 25.0, true),
            (vec3(4.0, 1.0, 0.0), 100.0, true),
            (Vec3::X * 8.0, 100.0, false)
        ]
    );
    assert!(
        (Key::between(&timeline.tracks[0].keys, 1.5).rotation().unwrap() * Vec3::X).distance(Vec3::NEG_X)
            < 1e-4
    );
}

#[test]
fn the_camera_blends_from_the_player_and_between_shots_in_the_frame_of_the_stage() {
    let shot = |at, x| json!({ "blend": 2, "keys": [{ "at": at, "position": [x, 0, 0], "look_at": [x, 0, -1], "fov": 90 }] });
    let timeline = read(json!({ "shot": [shot(1.5, 8), shot(0.0, 2)] })).unwrap();
    let (stage, from) = (
        Placement { position: Vec3::Y, rotation: Quat::from_rotation_y(std::f32::consts::FRAC_PI_2) },
        View::default(),
    );
    let views = Vec::from_iter((0..=400).map(|step| timeline.camera(stage, from, step as f32 / 100.0)));
    assert!(
        views[0] == from
            && views[100].eye.distance(vec3(0.0, 0.5, -1.0)) < 1e-4
            && views[400].eye.distance(vec3(0.0, 1.0, -8.0)) < 1e-4
    );
    assert!(
        views[400].ray(glam::Vec2::ZERO).distance(Vec3::NEG_X) < 1e-4
            && views[400].fov == 90_f32.to_radians()
    );
    assert!(views.windows(3).all(|own| (own[0].eye + own[2].eye - 2.0 * own[1].eye).length() < 2e-3));
}

#[test]
fn seeking_back_and_forth_and_pausing_fire_each_event_once_in_order() {
    let timeline = read(json!({ "event": [{ "at": 4, "name": "d" }, { "at": 0, "name": "a" }, { "at": 1, "name": "b" }, { "at": 3, "name": "c" }] })).unwrap();
    let mut head = Playhead::default();
    let step = |head: &mut Playhead, seconds| {
        String::from_iter(head.step(&timeline, seconds).map(|cue| cue.name.as_str()))
    };
    assert_eq!(step(&mut head, 1.0), "ab");
    head.is_paused = true;
    assert_eq!(step(&mut head, 9.0), "");
    head.seek(3.5);
    assert_eq!(step(&mut head, 9.0), "c");
    head.seek(-1.0);
    head.is_paused = false;
    assert_eq!([3.9, f32::NAN, 0.2, 0.2].map(|seconds| step(&mut head, seconds)), ["", "", "d", ""]);
    assert!(head.is_at_end(&timeline));
}

#[test]
fn a_fault_in_a_timeline_is_named_with_its_place() {
    let faults = [
        (json!({ "version": 2 }), "`version` is 2"),
        (json!({ "tracks": [] }), "unknown field `tracks`"),
        (
            json!({ "event": [{ "at": 5, "name": "late" }] }),
            "the event `late` is at 5 s, and the cutscene lasts 4 s",
        ),
        (
            json!({ "track": [{ "target": "cat", "keys": [{ "at": 0 }, { "at": 1, "scale": 0 }] }] }),
            "key 2 of the track of `cat` needs a `scale`",
        ),
        (json!({ "sound": [{ "at": 0, "file": "a.ogg", "volume": 80 }] }), "`a.ogg` needs a `volume`"),
        (json!({ "shot": [{ "keys": [] }] }), "shot 1 needs a key with a `position`"),
        (
            json!({ "shot": [{ "follow": "cat", "keys": [{ "at": 0, "position": [0, 0, 0] }] }] }),
            "shot 1 follows `cat`",
        ),
    ];
    for (file, words) in faults {
        let error = read(file).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
