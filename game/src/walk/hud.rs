//! The words on screen: the last notice, the keys held, and the controls.

use bevy::prelude::*;

use super::player::{Walk, Walking};

/// Seconds that a notice stays, and more for each of its letters.
const LINGER: [f32; 2] = [2.0, 0.05];
const HELP: &str = "WASD run   Shift walk   Space jump, vault, swim   Ctrl crouch, dive   Click shoot   T third person   C crawler   Tab map";

#[derive(Message)]
pub struct Notice(pub String);

#[derive(Component, PartialEq)]
enum Line {
    Notice,
    Keys,
    Sight,
}

pub fn plugin(app: &mut App) {
    app.add_message::<Notice>().add_systems(Startup, spawn).add_systems(Update, update.after(Walking));
}

fn spawn(mut commands: Commands) {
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
    commands.spawn(line(HELP, 13.0, auto(), px(10), Justify::Center));
    commands.spawn((Line::Notice, line("", 20.0, auto(), percent(18), Justify::Center)));
    commands.spawn((Line::Keys, line("", 17.0, px(14), auto(), Justify::Left)));
    commands
        .spawn((Line::Sight, line("", 15.0, percent(48.8), auto(), Justify::Center)))
        .remove::<TextBackgroundColor>();
}

fn update(
    mut notices: MessageReader<Notice>,
    mut lines: Query<(&Line, &mut Text)>,
    walk: Res<Walk>,
    time: Res<Time>,
    mut shown: Local<(String, f32)>,
) {
    shown.1 -= time.delta_secs();
    if let Some(Notice(words)) = notices.read().last() {
        *shown = (words.replace("\\n", "\n"), LINGER[0] + LINGER[1] * words.len() as f32);
    }
    for (line, mut text) in &mut lines {
        text.set_if_neq(Text(match line {
            Line::Notice if shown.1 > 0.0 => shown.0.clone(),
            Line::Keys if !walk.keys.is_empty() => format!("Keys: {}", walk.keys.join(", ")),
            Line::Sight => if walk.aimed_at().is_some() { "[ + ]" } else { "+" }.into(),
            _ => String::new(),
        }));
    }
}
