//! The game itself. It needs a display and `xdotool`, which `./x test` provides.

use std::{
    fs,
    path::Path,
    process::{Child, Command},
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

fn game(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece-game"));
    command.current_dir(folder).args(words.split(' '));
    command.stderr(fs::File::create(folder.join("errors")).unwrap());
    command
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Waits for a file to hold what is wanted.
fn wait_for(folder: &Path, file: &str, is_there: impl Fn(&str) -> bool) {
    let read = |file: &str| fs::read_to_string(folder.join(file)).unwrap_or_default();
    let look = |_| {
        std::thread::sleep(Duration::from_millis(200));
        is_there(&read(file))
    };
    assert!((0..900).any(look), "{}\n{}", read(file), read("errors"));
}

#[test]
fn a_level_is_walked_in_a_window_and_reloads_when_it_is_saved() {
    let folder = TempDir::new().unwrap();
    let (folder, save) = (folder.path(), "saves/road.obj.automap.json");
    let road = |length: u32| format!("v -5 0 5\nv 5 0 5\nv 5 0 -{length}\nv -5 0 -{length}\nf 1 2 3 4\n");
    fs::write(folder.join("road.obj"), road(45)).unwrap();
    let _game = Running(game(folder, "road.obj --start 0,0,0 --saves saves").spawn().unwrap());
    wait_for(folder, save, |text| text.contains("[["));
    let press = "search --sync --name Setpiece windowfocus --sync %1 keydown --window 0 w";
    assert!(Command::new("xdotool").args(press.split(' ')).status().unwrap().success());
    wait_for(folder, save, |text| {
        let save: Value = serde_json::from_str(text).unwrap();
        save["trail_cm"].as_array().unwrap().iter().any(|point| point[2].as_i64().unwrap() < -500)
    });
    fs::write(folder.join("road.obj"), "f 1 2 3").unwrap();
    wait_for(folder, "errors", |text| text.contains("Not reloaded: road.obj: line 1"));
    fs::write(folder.join("road.obj"), road(95)).unwrap();
    wait_for(folder, "errors", |text| text.contains("Reloaded road.obj"));
}

#[test]
fn the_tour_of_a_level_gets_to_the_exit_and_leaves_a_different_picture_of_each_view() {
    let folder = TempDir::new().unwrap();
    let status = game(folder.path(), "--tour tour --width 512")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/keep.map"))
        .status()
        .unwrap();
    let read = |file: &str| fs::read(folder.path().join(file)).unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&read("errors")));
    let events = String::from_utf8(read("tour/events.jsonl")).unwrap();
    assert!(events.contains("You have the silver key") && events.contains("You reached the exit"));
    let files =
        events.lines().filter_map(|line| Some(line.parse::<Value>().unwrap()["file"].as_str()?.to_owned()));
    let pictures: std::collections::BTreeSet<Vec<u8>> =
        files.map(|file| read(&format!("tour/{file}"))).collect();
    assert_eq!(pictures.len(), 16);
}

#[test]
fn a_run_that_is_watched_says_where_the_bot_was_stopped() {
    let folder = TempDir::new().unwrap();
    let keep = include_str!("../levels/keep.map");
    // With no key, the silver door stays shut.
    fs::write(folder.path().join("keyless.map"), keep.replace("item_key1", "item_health")).unwrap();
    let status = game(folder.path(), "keyless.map --watch --tour tour --width 320").status().unwrap();
    let errors = fs::read_to_string(folder.path().join("errors")).unwrap();
    assert!(!status.success() && errors.contains("the bot was stopped"), "{errors}");
    assert!(folder.path().join("tour/12-end.png").exists());
}

fn xdotool(words: &str) {
    assert!(Command::new("xdotool").args(words.split(' ')).status().unwrap().success());
}

#[test]
fn the_game_begins_from_its_title_by_real_keys_and_saves_by_itself() {
    let folder = TempDir::new().unwrap();
    let (folder, save) = (folder.path(), "saves/game.json");
    let _game = Running(game(folder, "--saves saves").spawn().unwrap());
    xdotool("search --sync --name Kiln windowfocus --sync %1");
    wait_for(folder, save, |text| {
        xdotool("key Return");
        text.contains("hall")
    });
    xdotool("keydown w");
    wait_for(folder, save, |text| text.contains(r#""learnt":["walk""#));
    xdotool("keyup w key Escape");
    wait_for(folder, save, |text| text.contains(r#""pause""#));
}

#[test]
fn the_game_s_tour_draws_every_room_with_no_errors() {
    // The cellars' upper storeys are long to walk through, and the blind tours do that.
    for (room, pictures) in
        [("hall", 2), ("attic", 4), ("yard", 5), ("artifact", 10), ("cellars --checkpoint 2", 5)]
    {
        let folder = TempDir::new().unwrap();
        let status = game(folder.path(), &format!("--tour tour --width 320 --room {room}")).status().unwrap();
        let errors = fs::read_to_string(folder.path().join("errors")).unwrap();
        let has_error = errors.lines().any(|line| line.contains("ERROR") && !line.contains("wgpu_hal"));
        assert!(status.success() && !has_error, "{room}: {errors}");
        let files = fs::read_dir(folder.path().join("tour")).unwrap();
        let sizes = Vec::from_iter(files.map(|file| file.unwrap().metadata().unwrap().len()));
        // A picture of nothing packs into a few kilobytes.
        assert!(sizes.iter().filter(|&&size| size > 20_000).count() >= pictures, "{room}: {sizes:?}");
    }
}
