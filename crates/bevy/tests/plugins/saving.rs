//! Save files, and achievements.

use std::fs;

use bevy_setpiece::{
    achievements::{Achievements, AchievementsPlugin, Feat, Unlocked},
    save::SaveFile,
};
use tempfile::TempDir;

use crate::{run, words};

#[test]
fn a_save_outlasts_a_kill_at_each_step_and_a_damaged_one_is_put_aside() {
    let folder = TempDir::new().unwrap();
    let (path, file) = (
        |name: &str| folder.path().join("new").join(name),
        SaveFile::new(folder.path().join("new/game.json"), 1),
    );
    assert_eq!(file.read::<u8>().unwrap().value, None);
    [1, 2].iter().for_each(|number| file.write(number).unwrap());

    fs::write(path("game.json.new"), "{\"vers").unwrap();
    assert_eq!(file.read().unwrap().value, Some(2), "killed while writing");
    fs::write(path("game.json"), "{\"version\": 1, \"da").unwrap();
    let loaded = file.read().unwrap();
    assert_eq!((loaded.value, loaded.damaged), (Some(1), vec![path("game.json.damaged-1")]));
    assert_eq!(fs::read(path("game.json.damaged-1")).unwrap(), b"{\"version\": 1, \"da");
    assert_eq!(file.read().unwrap().value, Some(1), "killed between the two renames");

    SaveFile::new(path("game.json"), 2).write(&"later").unwrap();
    assert!(
        file.read::<u8>().unwrap_err().to_string().contains("game.json: it has version 2")
            && path("game.json").exists()
    );
}

#[test]
fn a_state_that_could_not_be_restored_is_refused_when_it_is_taken() {
    use bevy_setpiece::save::{Keep, SaveError, Snapshot};
    let mut app = bevy::app::App::new();
    app.keep_global::<f32>("speed", |_| f32::NAN, |_, _| {});
    assert!(matches!(Snapshot::take(app.world_mut()), Err(SaveError::Damaged(kind, ..)) if kind == "speed"));
}

const CATALOGUE: &str = include_str!("fixtures/achievements-1.toml");

#[test]
fn achievements_count_across_runs_unlock_once_and_wait_for_a_store_that_takes_them() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("achievements.json");
    // It has HELLO, which no store has taken, and two jumps.
    fs::write(&path, include_str!("fixtures/progress-1.json")).unwrap();
    let start = |text: &str| crate::app(60, AchievementsPlugin::from_toml(text).unwrap().stored_in(&path));
    let mut app = start(CATALOGUE);
    app.world_mut().write_message_batch([Feat::once("greet"), Feat::once("jump"), Feat::once("jump")]);
    assert_eq!(run::<Unlocked>(&mut app, 3), [Unlocked("HOPS".into())]);
    assert_eq!(words(&mut app), ["Hop, skip", "Jump three times."]);

    for (accepts, wanted) in [(false, &["HELLO", "HOPS"][..]), (true, &["HELLO", "HOPS"]), (true, &[])] {
        let (mut app, mut offered) =
            (start(&format!("\u{feff}{}", CATALOGUE.replace('\n', "\r\n"))), Vec::new());
        app.world_mut().resource_mut::<Achievements>().send(|id| {
            offered.push(id.to_owned());
            accepts
        });
        assert_eq!(run::<Unlocked>(&mut app, 2), []);
        assert_eq!(offered, wanted);
    }
}

#[test]
fn a_wrong_catalogue_names_its_fault() {
    let fault =
        |from, to| AchievementsPlugin::from_toml(&CATALOGUE.replace(from, to)).unwrap_err().to_string();
    assert!(fault("count", "cuont").contains("line 13") && fault("HOPS", "HELLO").contains("HELLO"));
}
