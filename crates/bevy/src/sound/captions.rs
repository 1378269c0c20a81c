//! What is heard, in words, with an arrow that points to it.

use bevy::prelude::*;
use setpiece::curves::ramp;

use super::{Rolloff, Sound, SoundSettings, SoundState};
use crate::{
    overlay::{Overlays, Panel, Panels, visible_if},
    seat::Seat,
    theme::Theme,
    viewer::Sightline,
    words::Words,
};

/// The most lines at once.
const LINES: usize = 4;
/// Seconds that a line outlasts its sound, so that the player can turn to it.
const LINGER: f32 = 1.8;
/// The least gain that gets a caption.
const AUDIBLE: f32 = 0.01;

/// Metres within which a sound is close, and near.
const CLOSE: f32 = 2.8;
const NEAR: f32 = 7.0;
/// Metres over and under the eyes from which a sound is on another storey.
const ABOVE: f32 = 1.2;
const BELOW: f32 = 2.2;
/// Metres to the side within which a sound has no direction that an arrow could show.
const AT_HAND: f32 = 0.5;

/// Sounds with one caption share a line, which points to the nearest.
struct Line {
    caption: String,
    source: Entity,
    /// None for a sound that is everywhere.
    place: Option<Vec3>,
    seconds_left: f32,
}

#[derive(Resource, Default)]
pub struct Lines(Vec<Line>);

/// Each line's caption, and whether it has an arrow.
#[derive(PartialEq)]
pub struct Captions(Vec<(String, bool)>);

impl Panel for Captions {
    fn is_on(panels: &Panels) -> bool {
        panels.captions
    }
}

/// The arrow of the line with this index, and its words for the distance.
#[derive(Component)]
pub struct Arrow(usize);

#[derive(Component)]
pub struct Note(usize);

fn arrow(index: usize, theme: &Theme) -> impl Bundle {
    let size = theme.text_size;
    let stroke =
        |node: Node| (Node { position_type: PositionType::Absolute, ..node }, BorderColor::all(theme.accent));
    let shaft = Node {
        left: px(size / 2.0 - 1.5),
        top: px(2),
        height: px(size - 2.0),
        border: px(3).left(),
        ..default()
    };
    let head = Node {
        left: px(size * 0.2),
        top: px(size * 0.16),
        width: px(size * 0.6),
        height: px(size * 0.6),
        border: UiRect { left: px(3), top: px(3), ..default() },
        ..default()
    };
    (
        Arrow(index),
        Node { width: px(size), height: px(size), flex_shrink: 0.0, ..default() },
        children![stroke(shaft), (stroke(head), UiTransform::from_rotation(Rot2::FRAC_PI_4))],
    )
}

impl Lines {
    fn hear(&mut self, heard: Line, eye: Vec3) {
        let distance = |line: &Line| line.place.map_or(0.0, |place| place.distance(eye));
        if let Some(line) = self.0.iter_mut().find(|line| line.caption == heard.caption) {
            if line.source == heard.source || line.seconds_left < LINGER || distance(&heard) < distance(line)
            {
                *line = heard;
            }
        } else if self.0.len() < LINES {
            self.0.push(heard);
        }
    }
}

pub fn list(
    sounds: Query<(Entity, &Sound, &SoundState)>,
    places: TransformHelper,
    overlays: Overlays<Captions>,
    settings: Res<SoundSettings>,
    time: Res<Time>,
    mut lines: ResMut<Lines>,
    mut commands: Commands,
) {
    for line in &mut lines.0 {
        line.seconds_left -= time.delta_secs();
    }
    let eye = overlays.sightlines.get(Seat::FIRST).view.eye;
    for (source, sound, state) in &sounds {
        if !sound.caption.is_empty()
            && !state.is_held
            && state.order().is_some_and(|order| order.gain > AUDIBLE)
        {
            // A sound that was spawned or moved in this frame has yet to be given its `GlobalTransform`.
            let place = places.compute_global_transform(source).ok().map(|place| place.translation());
            let place = place.filter(|_| sound.config.rolloff != Rolloff::Everywhere);
            lines.hear(Line { caption: sound.caption.clone(), source, place, seconds_left: LINGER }, eye);
        }
    }
    lines.0.retain(|line| settings.captions && line.seconds_left > 0.0);

    let captions =
        Captions(lines.0.iter().map(|line| (line.caption.clone(), line.place.is_some())).collect());
    let wanted = (!lines.0.is_empty()).then_some(captions);
    let Some(root) = overlays.show(Seat::FIRST, wanted, &mut commands) else { return };
    let theme = &overlays.looks.theme;
    let (column, pickable) = Theme::foot(auto());
    let list = commands.spawn((Node { top: px(18), ..column }, pickable, ChildOf(root))).id();
    for (index, line) in lines.0.iter().enumerate() {
        let row = Node {
            align_items: AlignItems::Center,
            column_gap: px(theme.text_size * 0.6),
            max_width: percent(70),
            ..default()
        };
        let mut row = commands.spawn((theme.card(row), ChildOf(list)));
        if line.place.is_some() {
            row.with_child(arrow(index, theme));
        }
        row.with_child(theme.words(overlays.looks.words.translate(&line.caption), 0.9, theme.ink));
        if line.place.is_some() {
            row.with_child((Note(index), theme.words("", 0.7, theme.accent)));
        }
    }
}

fn whereabouts(offset: Vec3, words: &Words) -> String {
    let distance = words.say(match offset.length() {
        ..CLOSE => "sound-close",
        CLOSE..NEAR => "sound-near",
        _ => "sound-far",
    });
    if offset.y > ABOVE {
        words.say_with("sound-above", &[("distance", distance.into())])
    } else if offset.y < -BELOW {
        words.say_with("sound-below", &[("distance", distance.into())])
    } else {
        distance
    }
}

pub fn point(
    mut arrows: Query<(&Arrow, &mut UiTransform, &mut Visibility)>,
    mut notes: Query<(&Note, &mut Text)>,
    lines: Res<Lines>,
    sightline: Res<Sightline>,
    words: Res<Words>,
) {
    let offset_of = |index: usize| Some(lines.0.get(index)?.place? - sightline.view.eye);
    let right = (sightline.view.rotation * Vec3::X).with_y(0.0).normalize_or(Vec3::X);
    for (arrow, mut transform, mut visibility) in &mut arrows {
        let offset = offset_of(arrow.0).filter(|offset| offset.xz().length() > AT_HAND);
        visibility.set_if_neq(visible_if(offset.is_some()));
        let Some(offset) = offset else { continue };
        // Up is ahead, as on a map in the hand.
        transform.rotation = Rot2::radians(offset.dot(right).atan2(offset.dot(Vec3::Y.cross(right))));
        transform.scale = Vec2::splat(1.15 - 0.35 * ramp(2.0, 15.0, offset.length()));
    }
    for (note, mut text) in &mut notes {
        if let Some(offset) = offset_of(note.0) {
            text.set_if_neq(Text(whereabouts(offset, &words)));
        }
    }
}
