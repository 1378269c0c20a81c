//! What is heard, in words, with an arrow that points to it.

use bevy::prelude::*;
use setpiece::curves::ramp;

use super::{Rolloff, Sound, SoundSettings, SoundState};
use crate::{theme::Theme, viewer::Sightline};

/// The most lines at once.
const LINES: usize = 4;
/// Seconds that a line outlasts its sound, so that the player can turn to it.
const LINGER: f32 = 1.8;
/// The least gain that gets a caption.
const AUDIBLE: f32 = 0.01;

#[derive(Component)]
pub struct List;

pub struct Line {
    source: Entity,
    place: Vec3,
    left: f32,
    arrow: Entity,
    note: Entity,
}

pub fn spawn(mut commands: Commands) {
    let (mut node, pickable) = Theme::foot(auto());
    node.top = px(18);
    commands.spawn((Name::new("Captions"), List, node, pickable));
}

fn add_line(list: Entity, (source, sound): (Entity, &Sound), theme: &Theme, commands: &mut Commands) -> Line {
    let size = theme.text_size;
    let stroke =
        |node: Node| (Node { position_type: PositionType::Absolute, ..node }, BorderColor::all(theme.accent));
    let shaft = stroke(Node {
        left: px(size / 2.0 - 1.5),
        top: px(2),
        height: px(size - 2.0),
        border: px(3).left(),
        ..default()
    });
    let head = stroke(Node {
        left: px(size * 0.2),
        top: px(size * 0.16),
        width: px(size * 0.6),
        height: px(size * 0.6),
        border: UiRect { left: px(3), top: px(3), ..default() },
        ..default()
    });
    let display = if sound.config.rolloff == Rolloff::Everywhere { Display::None } else { Display::Flex };
    let turned = (head, UiTransform::from_rotation(Rot2::FRAC_PI_4));
    let arrow = commands
        .spawn((
            Node { width: px(size), height: px(size), flex_shrink: 0.0, display, ..default() },
            children![shaft, turned],
        ))
        .id();
    let words = commands.spawn(theme.words(&sound.caption, 0.9, theme.ink)).id();
    let note = commands.spawn((theme.words("", 0.7, theme.accent), Node { display, ..default() })).id();
    let row = Node {
        align_items: AlignItems::Center,
        column_gap: px(size * 0.6),
        max_width: percent(70),
        ..default()
    };
    commands.spawn((theme.card(row), ChildOf(list))).add_children(&[arrow, words, note]);
    Line { source, place: Vec3::ZERO, left: LINGER, arrow, note }
}

/// Each line, with its caption.
type Lines = Vec<(String, Line)>;

pub fn draw(
    sounds: Query<(Entity, &Sound, &SoundState, &GlobalTransform)>,
    (list, mut lines): (Single<Entity, With<List>>, Local<Lines>),
    (mut arrows, mut notes): (Query<(&mut UiTransform, &ChildOf)>, Query<&mut Text>),
    (settings, theme, sightline, time): (Res<SoundSettings>, Res<Theme>, Res<Sightline>, Res<Time<Real>>),
    mut commands: Commands,
) {
    let eye = sightline.view.eye;
    lines.iter_mut().for_each(|(_, line)| line.left -= time.delta_secs());
    let is_heard = |state: &SoundState| state.order().is_some_and(|order| order.gain > AUDIBLE);
    for (source, sound, _, place) in sounds.iter().filter(|(_, sound, state, _)| {
        settings.captions && !sound.caption.is_empty() && !sound.paused && is_heard(state)
    }) {
        if lines.len() < LINES && lines.iter().all(|(caption, _)| *caption != sound.caption) {
            lines.push((sound.caption.clone(), add_line(*list, (source, sound), &theme, &mut commands)));
        }
        // Sounds with one caption share a line, which points to the nearest.
        let is_better = |line: &Line| {
            line.source == source
                || line.left < LINGER
                || place.translation().distance(eye) < line.place.distance(eye)
        };
        if let Some((_, line)) =
            lines.iter_mut().find(|(caption, line)| *caption == sound.caption && is_better(line))
        {
            (line.source, line.place, line.left) = (source, place.translation(), LINGER);
        }
    }
    lines.retain(|(_, line)| {
        let Ok((mut arrow, row)) = arrows.get_mut(line.arrow) else { return line.left == LINGER };
        if line.left <= 0.0 || !settings.captions {
            commands.entity(row.parent()).despawn();
            return false;
        }
        // Up is ahead, as on a map in the hand.
        let (offset, right) = (line.place - eye, sightline.view.rotation * Vec3::X);
        arrow.rotation = Rot2::radians(offset.dot(right).atan2(offset.dot(Vec3::Y.cross(right))));
        arrow.scale = Vec2::splat(1.15 - 0.35 * ramp(2.0, 15.0, offset.length()));
        let how_far = [(2.8, "close"), (7.0, "near"), (f32::MAX, "far")]
            .into_iter()
            .find(|(most, _)| offset.length() < *most)
            .map_or("", |(_, word)| word);
        let storey = if offset.y > 1.2 {
            ", above"
        } else if offset.y < -2.2 {
            ", below"
        } else {
            ""
        };
        if let Some(mut note) =
            notes.get_mut(line.note).ok().filter(|note| note.strip_prefix(how_far) != Some(storey))
        {
            note.0 = [how_far, storey].concat();
        }
        true
    });
}
