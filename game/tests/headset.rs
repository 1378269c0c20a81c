//! The escape rooms, through a real OpenXR runtime. `SETPIECE_OPENXR` names a command that runs another beside Monado.

use std::{fs, process::Command};

use serde_json::Value;
use setpiece::{Side, capture::placement};
use setpiece_level::take::{animate, read_take};

#[test]
fn scripted_controllers_solve_the_rooms_both_eyes_are_drawn_and_fingers_become_a_take() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = Command::new("timeout");
    command
        .arg("900")
        .arg(std::env::var_os("SETPIECE_OPENXR").unwrap())
        .arg(env!("CARGO_BIN_EXE_setpiece-game"));
    let ran = command
        .args("--xr --room artifact --tour .".split(' '))
        .env("P_OVERRIDE_ACTIVE_CONFIG", "remote")
        // Or, after each slow picture, it would hold frames back for a long while.
        .envs([("U_PACING_APP_USE_MIN_FRAME_PERIOD", "1"), ("U_PACING_APP_IMMEDIATE_WAIT_FRAME_RETURN", "1")])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));

    let log = fs::read_to_string(folder.path().join("events.jsonl")).unwrap();
    let events = Vec::from_iter(log.lines().map(|line| line.parse::<Value>().unwrap()));
    let moved = events.iter().find(|own| own["event"] == "locomotion").unwrap();
    assert!(
        moved["teleported_m"].as_f64() > Some(0.5)
            && (moved["turned_degrees"].as_f64().unwrap() + 30.0).abs() < 1.0,
        "{moved}"
    );

    let pictures = Vec::from_iter(
        events.iter().filter_map(|own| Some(fs::read(folder.path().join(own["file"].as_str()?)).unwrap())),
    );
    assert!(
        pictures.len() >= 12
            && pictures.iter().all(|own| own.len() > 10_000)
            && pictures.chunks(2).all(|eyes| eyes[0] != eyes[1])
    );

    // As the fingers curl, the middle one's tip comes nearer to the wrist.
    let take = read_take(folder.path().join("fingers.take.json")).unwrap();
    for hand in Side::BOTH {
        let span = |frame: usize| {
            take.frames[frame]
                .hand(hand)
                .map(|own| placement(&own[15]).position.distance(placement(&own[1]).position))
                .unwrap()
        };
        assert!(
            span(0) > 0.15 && span(take.frames.len() - 1) < 0.7 * span(0),
            "{} {}",
            span(0),
            span(take.frames.len() - 1)
        );
    }
    assert_eq!(animate(&take.cleaned(&Default::default()), None, "fist").unwrap().bones.len(), 32);
}
