//! Another language.

use bevy::prelude::*;
use bevy_setpiece::{
    automap::{Marker, MarkerKind},
    prelude::*,
};
use tempfile::TempDir;

use crate::{
    attention::{player, slab},
    dialogue::speaker,
    idle,
    input::{bench, mapped_room},
    scenes::whole_app,
    sound::tone,
    tap, wait, words,
};

fn speak(app: &mut App, tag: &str, files: &[(&str, &str)]) {
    let folder = TempDir::new().unwrap();
    let mut handles = Vec::new();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
        handles.push(app.world().load_asset(folder.path().join(name)));
    }
    app.insert_resource(Language::new(tag, handles.clone()));
    wait(app, |world| {
        handles.iter().all(|file| world.resource::<AssetServer>().is_loaded(file)).then_some(())
    });
    idle(app, 3);
}

/// The messages of a language that has no letter but `é`.
fn messages(ids: &[&str]) -> String {
    let built_in = setpiece::words::Words::ENGLISH.lines().filter(|line| !line.starts_with('#'));
    let built_in = built_in.filter_map(|line| Some(line.split_once(" = ")?.0));
    built_in.chain(ids.iter().copied()).map(|id| format!("{id} = éé\n")).collect()
}

/// Every text is in the theme's font, and has no English in it. A key's label has only capitals.
#[track_caller]
fn assert_translated(app: &mut App, least: usize) {
    idle(app, 80);
    let shown = words(app);
    assert!(shown.iter().filter(|text| text.contains('é')).count() >= least, "{shown:?}");
    assert!(shown.iter().all(|text| !text.contains(|letter: char| letter.is_ascii_lowercase())), "{shown:?}");
    let world = app.world_mut();
    let font = world.resource::<Theme>().font.clone();
    assert!(world.query_filtered::<&TextFont, With<Text>>().iter(world).all(|text| text.font == font));
}

#[test]
fn every_word_can_be_translated() {
    let (mut app, _) = mapped_room();
    let fluent = messages(&["key-tab", "a-cup", "it-is-chipped", "a-hum", "find-the-well"]);
    speak(&mut app, "fr", &[("fr.ftl", &fluent), ("fr.csv", "id,text\nline:1,É: éé\nline:2,éé\n")]);

    let well = Marker::new(MarkerKind::Objective, "Find the well", Vec3::X * 6.0);
    app.world_mut().resource_mut::<ActiveMap>().markers.add(well);
    tap::<Interacted>(&mut app, KeyCode::Tab);
    // The title, the status, nine controls, and the well.
    assert_translated(&mut app, 12);
    tap::<Interacted>(&mut app, KeyCode::Tab);
    app.world_mut().resource_mut::<Panels>().map = false;

    let card = Inspectable { title: "A cup".into(), text: "It is chipped.".into(), ..default() };
    let cup = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(card).id();
    assert_translated(&mut app, 1);
    tap::<Interacted>(&mut app, KeyCode::KeyE);
    assert_translated(&mut app, 4);
    app.world_mut().despawn(cup);

    let host = speaker(&mut app, "Host", "title: Start\n---\nHost: Tea? #line:1\n-> Yes #line:2\n===");
    assert_translated(&mut app, 1);
    tap::<Interacted>(&mut app, KeyCode::KeyE);
    assert_translated(&mut app, 4);
    app.world_mut().despawn(host);

    let hum = tone(&mut app, 440.0).captioned("A hum");
    let hum = app.world_mut().spawn((hum, Transform::from_xyz(4.0, 6.0, 0.0))).id();
    assert_translated(&mut app, 2);
    app.world_mut().despawn(hum);

    bench(&mut app);
    assert_translated(&mut app, 3);
}

#[test]
fn a_conversation_changes_language_in_mid_line_and_plurals_follow_it() {
    let mut app = whole_app();
    player(&mut app);
    let line = r#"Host: {0} [plural value={0} one="cup" other="cups"/]. #line:cups"#;
    let host = speaker(&mut app, "Host", &format!("title: Start\n---\n{line}\n==="));
    idle(&mut app, 5);
    tap::<Interacted>(&mut app, KeyCode::KeyE);
    let said = |app: &mut App| {
        idle(app, 60);
        let (name, text) = app.world().get::<Conversation>(host).unwrap().line();
        format!("{name}: {text}")
    };
    assert_eq!(said(&mut app), "Host: 0 cups.");
    // As a spreadsheet saves it. In French, nought is singular.
    let table = "\u{feff}language,id,text\r\nfr,line:cups,\"Hôte: {0} [plural value={0} one=\"\"tasse\"\" other=\"\"tasses\"\"/].\"\r\n";
    speak(&mut app, "fr", &[("fr.csv", table)]);
    assert_eq!(said(&mut app), "Hôte: 0 tasse.");
    app.insert_resource(Language::default());
    assert_eq!(said(&mut app), "Host: 0 cups.");
}
