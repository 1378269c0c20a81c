//! The panel beside the speaker.
//!
//! It hangs from a point in the world and shrinks with distance, but is drawn by the UI: so it always faces
//! the player, is never cut by a wall, and its letters are sharp.

use bevy::{prelude::*, window::CursorOptions};

use super::{
    Conversation, Speaker,
    talk::{Pointed, sayer},
};
use crate::{
    theme::{Looks, Theme},
    viewer::Sightline,
};

/// Metres from the head to the panel's edge.
const BESIDE: f32 = 0.38;
/// Pixels that it keeps from the screen's edges.
const MARGIN: f32 = 14.0;
/// Text sizes that it keeps from the top, where a caption may come at any time.
const HEADROOM: f32 = 3.2;

#[derive(Component)]
pub struct Panel {
    owner: Entity,
    turn: u64,
    /// The line's two parts.
    typed: Entity,
    untyped: Entity,
    /// The words of the icon that is picked out.
    alternative: Entity,
    foot: Entity,
}

#[derive(Component)]
pub struct Tile(usize);

#[derive(Component)]
pub struct Crosshair;

pub fn build(
    conversations: Query<(Entity, &Conversation)>,
    panels: Query<(Entity, &Panel)>,
    dots: Query<Entity, With<Crosshair>>,
    looks: Looks,
    mut commands: Commands,
) {
    let shown = conversations.iter().find(|(_, own)| own.is_shown);
    let is_fresh = |panel: &Panel| {
        shown.is_some_and(|(owner, own)| (owner, own.turns) == (panel.owner, panel.turn))
            && !looks.is_changed()
    };
    if panels.iter().any(|(_, panel)| is_fresh(panel)) {
        return;
    }
    panels
        .iter()
        .map(|(entity, _)| entity)
        .chain(&dots)
        .for_each(|entity| commands.entity(entity).try_despawn());
    let (Some((owner, own)), theme) = (shown, &*looks.theme) else { return };
    let size = theme.text_size;
    let column = Node { flex_direction: FlexDirection::Column, row_gap: px(size * 0.45), ..default() };
    let card = theme.card(Node {
        position_type: PositionType::Absolute,
        width: px(size * 21.0),
        border: px(4).left(),
        ..column.clone()
    });
    let panel = commands.spawn((card, BorderColor::all(theme.accent), Visibility::Hidden)).id();
    if !own.said.name.is_empty() {
        commands.spawn((theme.words(&own.said.name, 0.85, theme.accent), ChildOf(panel)));
    }
    let typed = commands.spawn((theme.words("", 1.0, theme.ink), ChildOf(panel))).id();
    let untyped = commands
        .spawn((TextSpan::new(&own.said.text), theme.font(1.0), TextColor(Color::NONE), ChildOf(typed)))
        .id();
    let foot = commands.spawn((column, ChildOf(panel))).id();
    let tiles = Node {
        flex_wrap: FlexWrap::Wrap,
        column_gap: px(size * 0.4),
        row_gap: px(size * 0.3),
        justify_content: JustifyContent::Center,
        ..default()
    };
    commands.spawn((tiles, ChildOf(foot))).with_children(|row| {
        own.said.choices.iter().enumerate().for_each(|(index, choice)| tile(row, index, choice, theme));
    });
    let has_icons = own.said.choices.iter().any(|choice| choice.icon.is_some());
    let room = Node {
        min_height: px(size * 1.1),
        display: if has_icons { Display::Flex } else { Display::None },
        ..default()
    };
    let alternative = commands
        .spawn((
            theme.words("", 0.85, theme.accent),
            TextLayout::justify(Justify::Center),
            room,
            ChildOf(foot),
        ))
        .id();
    let [interact, before, after] =
        [looks.controls.interact, looks.controls.choose[0], looks.controls.choose[1]]
            .map(|own| own.label(*looks.device));
    let choose = looks.either(&format!("{before} {after}"), "D-pad");
    let hints = if own.said.choices.is_empty() {
        vec![(interact, "Next")]
    } else {
        vec![(choose, "Choose"), (interact, "Answer")]
    };
    commands.spawn((theme.hints(&hints), ChildOf(foot)));
    commands.entity(panel).try_insert(Panel { owner, turn: own.turns, typed, untyped, alternative, foot });
    if !own.said.choices.is_empty() {
        let dot = Node {
            position_type: PositionType::Absolute,
            left: percent(50),
            top: percent(50),
            width: px(8),
            height: px(8),
            margin: px(-4).all(),
            border: px(1).all(),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        commands.spawn((
            Crosshair,
            dot,
            BackgroundColor(theme.ink),
            BorderColor::all(theme.paper),
            GlobalZIndex(1),
            Pickable::IGNORE,
        ));
    }
}

fn tile(row: &mut ChildSpawnerCommands, index: usize, choice: &super::Choice, theme: &Theme) {
    let size = theme.text_size;
    let node = Node {
        padding: px(size * 0.3).all(),
        border: px(2).all(),
        border_radius: BorderRadius::all(px(8)),
        column_gap: px(size * 0.5),
        align_items: AlignItems::Center,
        ..default()
    };
    let width = if choice.icon.is_some() { auto() } else { percent(100) };
    let mut tile = row.spawn((
        Tile(index),
        Node { width, ..node },
        BackgroundColor(theme.ink.with_alpha(0.03)),
        bevy::ui::widget::Button,
        bevy::ui::prelude::AccessibleLabel::new(&choice.text),
    ));
    let number = theme.words((index + 1).to_string(), 0.6, theme.ink.with_alpha(0.6));
    match &choice.icon {
        Some(icon) => {
            tile.with_child((
                ImageNode::new(icon.clone()),
                Node { width: px(size * 3.0), height: px(size * 3.0), ..default() },
            ));
            tile.with_child((
                number,
                Node { position_type: PositionType::Absolute, left: px(4), top: px(1), ..default() },
            ))
        }
        None => tile.with_child(number).with_child(theme.words(&choice.text, 0.85, theme.ink)),
    };
}

type Placed = (&'static Panel, &'static mut Node, &'static mut UiTransform, &'static ComputedNode);

pub fn place(
    panel: Single<(Entity, Placed)>,
    (speakers, named): (
        Query<(&Speaker, &GlobalTransform, &Conversation)>,
        Query<(Entity, &Name), With<Speaker>>,
    ),
    (mut texts, mut spans, mut visibilities): (
        Query<&mut Text>,
        Query<&mut TextSpan>,
        Query<&mut Visibility>,
    ),
    mut tiles: Query<(&Tile, &mut BorderColor, &mut BackgroundColor)>,
    (sightline, theme, mut last_size): (Res<Sightline>, Res<Theme>, Local<Vec2>),
) {
    let (entity, (panel, mut node, mut transform, computed)) = panel.into_inner();
    let Ok((_, _, own)) = speakers.get(panel.owner) else { return };
    let Ok((speaker, place, _)) = speakers.get(sayer(panel.owner, &own.said.name, &named)) else { return };
    let (view, (typed, untyped)) = (&sightline.view, own.page.parts());
    let picked =
        own.picked().and_then(|index| own.said.choices.get(index)).filter(|choice| choice.icon.is_some());
    for (text, words) in [(panel.typed, typed), (panel.alternative, picked.map_or("", |choice| &choice.text))]
    {
        if let Ok(mut text) = texts.get_mut(text)
            && text.0 != words
        {
            words.clone_into(&mut text.0);
        }
    }
    if let Ok(mut span) = spans.get_mut(panel.untyped)
        && span.0 != untyped
    {
        untyped.clone_into(&mut span.0);
    }
    for (Tile(index), mut border, mut background) in &mut tiles {
        let is_picked = own.picked() == Some(*index);
        border.set_if_neq(BorderColor::all(if is_picked {
            theme.accent
        } else {
            theme.ink.with_alpha(0.08)
        }));
        background.set_if_neq(BackgroundColor(if is_picked {
            theme.accent.with_alpha(0.12)
        } else {
            theme.ink.with_alpha(0.02)
        }));
    }

    if !computed.is_empty() {
        *last_size = computed.size() * computed.inverse_scale_factor();
    }
    let head = place.transform_point(speaker.head);
    let (low, high) = (vec2(MARGIN, theme.text_size * HEADROOM), sightline.screen - MARGIN);
    let room = ((high - low).max(Vec2::ONE) / last_size.max(Vec2::ONE)).min_element();
    let scale = (2.2 / head.distance(view.eye)).clamp(0.75, 1.0).min(room);
    let (half, anchor) =
        (*last_size * scale / 2.0, head + (head - view.eye).cross(Vec3::Y).normalize_or_zero() * BESIDE);
    // Behind the player, it waits at the side that they should turn to.
    let behind = Vec2::X * (view.rotation.inverse() * (anchor - view.eye)).x.signum() * 2.0;
    let middle = sightline.pixel(view.project(anchor).unwrap_or(behind)) + Vec2::X * half.x;
    let corner = (middle.min(high - half).max(low + half) - *last_size / 2.0).round();
    (node.left, node.top, transform.scale) = (px(corner.x), px(corner.y), Vec2::splat(scale));
    for (own, is_shown) in [(entity, *last_size != Vec2::ZERO), (panel.foot, own.page.is_typed())] {
        _ = visibilities
            .get_mut(own)
            .map(|mut own| own.set_if_neq(if is_shown { Visibility::Inherited } else { Visibility::Hidden }));
    }
}

/// The pointer is the cursor while that is free, and otherwise the middle of the view.
pub fn point(
    tiles: Query<(&Tile, &ComputedNode, &UiGlobalTransform, &InheritedVisibility)>,
    windows: Query<(&Window, &CursorOptions)>,
    (sightline, device): (Res<Sightline>, Res<crate::input::Device>),
    mut pointed: ResMut<Pointed>,
) {
    let cursor = windows.iter().find_map(|(window, cursor)| {
        window
            .physical_cursor_position()
            .filter(|_| cursor.visible && *device == crate::input::Device::Keyboard)
    });
    let holds = |node: &ComputedNode, place| {
        node.contains_point(place, cursor.unwrap_or(sightline.screen / 2.0 / node.inverse_scale_factor()))
    };
    let now = tiles
        .iter()
        .find(|(_, node, place, shown)| shown.get() && holds(node, **place))
        .map(|(tile, ..)| tile.0);
    *pointed = Pointed { arrived: now.filter(|_| now != pointed.resting), resting: now };
}
