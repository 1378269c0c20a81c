//! The words on screen: the last notice, the keys held, how far the bot has got, and the controls.

use bevy::prelude::*;
use bevy_setpiece::{
    level::{Inventory, Kind, LevelEvent, Levels, Thing},
    viewer::Sightline,
};

use super::{
    replay::Replay,
    stage::{Driver, Stage},
};

/// Seconds that a notice stays, and more for each of its letters.
const LINGER: f32 = 2.0;
const LINGER_PER_LETTER: f32 = 0.05;
const HELP: &str = "WASD run   Shift walk   Space jump, vault, swim   Ctrl crouch, dive   Click shoot   T third person   C crawler   Tab map";
const WATCHING_HELP: &str = "T first person   Tab map, and pause";

#[derive(Message)]
pub struct Notice(pub String);

#[derive(Component, PartialEq)]
enum Line {
    Notice,
    Status,
    Sight,
}

#[derive(Default)]
struct Shown {
    words: String,
    seconds_left: f32,
}

pub fn plugin(app: &mut App) {
    app.add_message::<Notice>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (announce, show_notice, show_status, show_sight).chain());
}

fn spawn(stage: Res<Stage>, mut commands: Commands) {
    let line = |text: &str, size: f32, top: Val, bottom: Val, justify| {
        let place = Node {
            position_type: PositionType::Absolute,
            top,
            bottom,
            left: px(16),
            right: px(16),
            ..default()
        };
        let backing = TextBackgroundColor(Color::BLACK.with_alpha(0.6));
        (place, Text::new(text), TextFont::from_font_size(size), TextLayout::justify(justify), backing)
    };
    let is_watching = stage.source.driver == Driver::Watch;
    commands.spawn(line(
        if is_watching { WATCHING_HELP } else { HELP },
        13.0,
        auto(),
        px(10),
        Justify::Center,
    ));
    // The bot's mannequin stands where a notice would otherwise be.
    let notice_height = percent(if is_watching { 8 } else { 18 });
    commands.spawn((Line::Notice, line("", 20.0, auto(), notice_height, Justify::Center)));
    commands.spawn((Line::Status, line("", 17.0, px(14), auto(), Justify::Left)));
    if !is_watching {
        commands
            .spawn((Line::Sight, line("", 15.0, percent(48.8), auto(), Justify::Center)))
            .remove::<TextBackgroundColor>();
    }
}

fn announce(mut events: MessageReader<LevelEvent>, levels: Levels, mut notices: MessageWriter<Notice>) {
    for event in events.read() {
        let words = match *event {
            LevelEvent::SetOff { thing, .. } => levels.thing(thing).and_then(describe),
            LevelEvent::Locked { thing, .. } => {
                let key = levels.thing(thing).and_then(|door| door.key.as_ref());
                key.map(|key| format!("Locked: it needs the {key} key"))
            }
            _ => None,
        };
        notices.write_batch(words.map(Notice));
    }
}

/// What to say when a thing is set off.
fn describe(thing: &Thing) -> Option<String> {
    thing.text.clone().or(match thing.kind {
        Kind::Key => Some(format!("You have the {} key", thing.name)),
        Kind::Pickup => Some(format!("Picked up {}", thing.name)),
        Kind::Monster => Some(format!("Removed {}", thing.name)),
        Kind::Objective => Some(format!("Done: {}", thing.name)),
        Kind::Button => Some("Pressed a button".into()),
        Kind::Secret => Some("You found a secret".into()),
        Kind::Exit => Some("You reached the exit".into()),
        _ => None,
    })
}

fn set(lines: &mut Query<(&Line, &mut Text)>, wanted: Line, words: &str) {
    for (line, mut text) in lines {
        if *line == wanted && text.0 != words {
            text.0 = words.to_owned();
        }
    }
}

/// How a run that is watched has ended stays on screen.
fn show_notice(
    mut notices: MessageReader<Notice>,
    mut lines: Query<(&Line, &mut Text)>,
    replay: Option<Res<Replay>>,
    stage: Res<Stage>,
    time: Res<Time>,
    mut shown: Local<Shown>,
) {
    shown.seconds_left -= time.delta_secs();
    if let Some(Notice(words)) = notices.read().last() {
        shown.words = words.replace("\\n", "\n");
        shown.seconds_left = LINGER + LINGER_PER_LETTER * words.len() as f32;
    }
    let ending = replay.as_ref().and_then(|replay| replay.ending.as_ref());
    let words = match ending {
        Some(ending) if stage.source.driver == Driver::Watch => &ending.words,
        _ if shown.seconds_left > 0.0 => &shown.words,
        _ => "",
    };
    set(&mut lines, Line::Notice, words);
}

fn show_status(
    mut lines: Query<(&Line, &mut Text)>,
    replay: Option<Res<Replay>>,
    stage: Res<Stage>,
    inventory: Res<Inventory>,
) {
    let mut rows = Vec::new();
    if let Some(replay) = replay.filter(|_| stage.source.driver == Driver::Watch) {
        let whole = replay.plan.recording.seconds();
        rows.push(format!(
            "The bot, to {}: {:.0} of {whole:.0} s",
            replay.plan.goal.name(),
            replay.seconds()
        ));
    }
    let is_key =
        |item: &str| stage.level.things.iter().any(|thing| thing.kind == Kind::Key && thing.name == item);
    let held = inventory.iter().filter(|&(item, &count)| count > 0 && is_key(item));
    let keys: Vec<&str> = held.map(|(item, _)| item.as_str()).collect();
    if !keys.is_empty() {
        rows.push(format!("Keys: {}", keys.join(", ")));
    }
    set(&mut lines, Line::Status, &rows.join("\n"));
}

fn show_sight(mut lines: Query<(&Line, &mut Text)>, sightline: Res<Sightline>, levels: Levels) {
    let direction = sightline.own.rotation * Vec3::NEG_Z;
    let target = sightline.body.and_then(|body| levels.aimed_at(body, sightline.head, direction));
    set(&mut lines, Line::Sight, if target.is_some() { "[ + ]" } else { "+" });
}
