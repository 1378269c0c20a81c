//! The panel beside the speaker.
//!
//! It hangs from a point in the world and shrinks with distance, but is drawn by the UI: so it always faces
//! the player, is never cut by a wall, and its letters are sharp.

use bevy::{prelude::*, window::CursorOptions};

use super::{
    Choice, Conversation, Speaker,
    listen::Pointed,
    voice::{Named, sayer},
};
use crate::{
    input::{Device, Presses},
    overlay::{Overlays, Panel, Panels, visible_if},
    seat::{PerSeat, PerSeatMut, Seat, UsedBy},
    theme::{Looks, Theme},
    viewer::Sightline,
};

/// Metres from the head to the panel's edge.
const BESIDE: f32 = 0.38;
/// Pixels that it keeps from the screen's edges.
const MARGIN: f32 = 14.0;
/// Text sizes that it keeps from the top, where a caption may come at any time.
const HEADROOM: f32 = 3.2;

/// Metres from the head beyond which it shrinks, and the least that it shrinks to.
const FULL_SIZE_WITHIN: f32 = 2.2;
const SMALLEST: f32 = 0.75;

#[derive(PartialEq)]
pub struct DialoguePanel {
    owner: Entity,
    turn: u64,
}

impl Panel for DialoguePanel {
    fn is_on(panels: &Panels) -> bool {
        panels.dialogue
    }
}

#[derive(Component)]
pub struct Card {
    seat: Seat,
    owner: Entity,
    /// The line's two parts.
    typed: Entity,
    untyped: Entity,
    /// The words of the icon that is picked out.
    alternative: Entity,
    foot: Entity,
}

#[derive(Component)]
pub struct Tile {
    seat: Seat,
    index: usize,
}

pub fn build(
    conversations: Query<(Entity, &Speaker, &Conversation, Option<&UsedBy>)>,
    overlays: Overlays<DialoguePanel>,
    mut commands: Commands,
) {
    for (seat, _) in overlays.sightlines.iter() {
        let shown = conversations
            .iter()
            .find(|&(_, _, conversation, used_by)| conversation.is_shown && UsedBy::seat(used_by) == seat);
        let wanted =
            shown.map(|(owner, _, conversation, _)| DialoguePanel { owner, turn: conversation.core.turns() });
        if let (Some(root), Some((owner, speaker, conversation, _))) =
            (overlays.show(seat, wanted, &mut commands), shown)
        {
            let card = spawn_card(seat, owner, conversation, &overlays.looks.theme, root, &mut commands);
            commands.spawn((hints(seat, speaker, conversation, &overlays.looks), ChildOf(card)));
            if !conversation.choices.is_empty() {
                commands.spawn((crosshair(&overlays.looks.theme), ChildOf(root)));
            }
        }
    }
}

/// Gives its foot, which is shown once the line has been typed.
fn spawn_card(
    seat: Seat,
    owner: Entity,
    conversation: &Conversation,
    theme: &Theme,
    root: Entity,
    commands: &mut Commands,
) -> Entity {
    let said = conversation.said();
    let size = theme.text_size;
    let column = Node { flex_direction: FlexDirection::Column, row_gap: px(size * 0.45), ..default() };
    let card = theme.card(Node {
        position_type: PositionType::Absolute,
        width: px(size * 21.0),
        border: px(4).left(),
        ..column.clone()
    });
    let card = commands.spawn((card, BorderColor::all(theme.accent), Visibility::Hidden, ChildOf(root))).id();
    if !said.name.is_empty() {
        commands.spawn((theme.words(&said.name, 0.85, theme.accent), ChildOf(card)));
    }
    let typed = commands.spawn((theme.words("", 1.0, theme.ink), ChildOf(card))).id();
    let untyped = commands
        .spawn((TextSpan::new(&said.text), theme.font(1.0), TextColor(Color::NONE), ChildOf(typed)))
        .id();
    let foot = commands.spawn((column, ChildOf(card))).id();
    let tiles = Node {
        flex_wrap: FlexWrap::Wrap,
        column_gap: px(size * 0.4),
        row_gap: px(size * 0.3),
        justify_content: JustifyContent::Center,
        ..default()
    };
    commands.spawn((tiles, ChildOf(foot))).with_children(|row| {
        for (index, choice) in conversation.choices.iter().enumerate() {
            tile(row, Tile { seat, index }, choice, theme);
        }
    });
    let has_icons = conversation.choices.iter().any(|choice| choice.icon.is_some());
    let room = Node {
        min_height: px(size * 1.1),
        display: if has_icons { Display::Flex } else { Display::None },
        ..default()
    };
    let words = (theme.words("", 0.85, theme.accent), TextLayout::justify(Justify::Center));
    let alternative = commands.spawn((words, room, ChildOf(foot))).id();
    commands.entity(card).try_insert(Card { seat, owner, typed, untyped, alternative, foot });
    foot
}

fn hints(seat: Seat, speaker: &Speaker, conversation: &Conversation, looks: &Looks) -> impl Bundle + use<> {
    let controls = looks.controls_of(seat);
    let interact = looks.label(seat, controls.interact);
    let mut hints = Vec::new();
    if conversation.choices.is_empty() {
        hints.push((interact, "next"));
    } else {
        let is_d_pad = controls.choose.map(|binding| binding.button)
            == [GamepadButton::DPadLeft, GamepadButton::DPadRight];
        let choose = if is_d_pad && looks.has_gamepad(seat) {
            looks.words.say("control-d-pad")
        } else {
            controls.choose.map(|binding| looks.label(seat, binding)).join(" ")
        };
        hints.extend([(choose, "choose"), (interact, "answer")]);
    }
    if speaker.can_leave {
        hints.push((looks.label(seat, controls.back), "leave"));
    }
    looks.hints(&hints)
}

fn crosshair(theme: &Theme) -> impl Bundle {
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
    (dot, BackgroundColor(theme.ink), BorderColor::all(theme.paper), Pickable::IGNORE)
}

fn tile(row: &mut ChildSpawnerCommands, tile: Tile, choice: &Choice, theme: &Theme) {
    let index = tile.index;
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
        tile,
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

pub fn write(
    cards: Query<&Card>,
    conversations: Query<&Conversation>,
    mut texts: Query<&mut Text>,
    mut spans: Query<&mut TextSpan>,
    mut visibilities: Query<&mut Visibility>,
    mut tiles: Query<(&Tile, &mut BorderColor, &mut BackgroundColor)>,
    theme: Res<Theme>,
) {
    for card in &cards {
        let Ok(conversation) = conversations.get(card.owner) else { continue };
        let (typed, untyped) = conversation.core.page().parts();
        let picked = conversation.picked().and_then(|index| conversation.choices.get(index));
        let alternative = picked.filter(|choice| choice.icon.is_some()).map_or("", |choice| &choice.text);
        for (entity, words) in [(card.typed, typed), (card.alternative, alternative)] {
            if let Ok(mut text) = texts.get_mut(entity)
                && text.0 != words
            {
                words.clone_into(&mut text.0);
            }
        }
        if let Ok(mut span) = spans.get_mut(card.untyped)
            && span.0 != untyped
        {
            untyped.clone_into(&mut span.0);
        }
        if let Ok(mut visibility) = visibilities.get_mut(card.foot) {
            visibility.set_if_neq(visible_if(untyped.is_empty()));
        }
        for (tile, mut border, mut background) in tiles.iter_mut().filter(|(tile, ..)| tile.seat == card.seat)
        {
            let (edge, fill) = if conversation.picked() == Some(tile.index) {
                (theme.accent, theme.accent.with_alpha(0.12))
            } else {
                (theme.ink.with_alpha(0.08), theme.ink.with_alpha(0.02))
            };
            border.set_if_neq(BorderColor::all(edge));
            background.set_if_neq(BackgroundColor(fill));
        }
    }
}

pub fn place(
    mut cards: Query<(&Card, &mut Node, &mut UiTransform, &mut Visibility, &ComputedNode)>,
    speakers: Query<(&Speaker, &GlobalTransform, &Conversation)>,
    named: Named,
    sightlines: PerSeat<Sightline>,
    theme: Res<Theme>,
    // A new card has not been laid out, and is taken to be as large as the last.
    mut size: Local<Vec2>,
) {
    for (card, mut node, mut transform, mut visibility, computed) in &mut cards {
        let Ok((.., conversation)) = speakers.get(card.owner) else { continue };
        let Ok((speaker, place, _)) = speakers.get(sayer(card.owner, conversation, &named)) else { continue };
        if !computed.is_empty() {
            *size = computed.size() * computed.inverse_scale_factor();
        }
        let sightline = sightlines.get(card.seat);
        let view = &sightline.ui;
        let head = place.transform_point(speaker.head);
        let low = vec2(MARGIN, theme.text_size * HEADROOM);
        let high = sightline.screen - MARGIN;
        let room = ((high - low).max(Vec2::ONE) / size.max(Vec2::ONE)).min_element();
        let scale = (FULL_SIZE_WITHIN / head.distance(view.eye)).clamp(SMALLEST, 1.0).min(room);
        let half = *size * scale / 2.0;
        let anchor = head + (head - view.eye).cross(Vec3::Y).normalize_or_zero() * BESIDE;
        // Behind the player, it waits at the side that they should turn to.
        let behind = Vec2::X * (view.rotation.inverse() * (anchor - view.eye)).x.signum() * 2.0;
        let middle = sightline.pixel(view.project(anchor).unwrap_or(behind)) + Vec2::X * half.x;
        let corner = (middle.min(high - half).max(low + half) - *size / 2.0).round();
        node.left = px(corner.x);
        node.top = px(corner.y);
        transform.scale = Vec2::splat(scale);
        visibility.set_if_neq(visible_if(*size != Vec2::ZERO));
    }
}

/// The pointer is the cursor while that is free, and otherwise the middle of the view.
pub fn point(
    tiles: Query<(&Tile, &ComputedNode, &UiGlobalTransform, &InheritedVisibility)>,
    windows: Query<(&Window, &CursorOptions)>,
    cameras: Query<&Camera>,
    sightlines: PerSeat<Sightline>,
    devices: PerSeat<Device>,
    presses: Presses,
    mut pointed: PerSeatMut<Pointed>,
) {
    let free_cursor = windows
        .iter()
        .find_map(|(window, cursor)| window.physical_cursor_position().filter(|_| cursor.visible));
    for (seat, sightline) in sightlines.iter() {
        let viewport = sightline.viewer.and_then(|viewer| cameras.get(viewer).ok()?.viewport.as_ref());
        let corner = viewport.map_or(Vec2::ZERO, |viewport| viewport.physical_position.as_vec2());
        let cursor =
            free_cursor.filter(|_| presses.has_mouse(seat) && *devices.get(seat) == Device::Keyboard);
        let mut resting = None;
        for (tile, node, place, visibility) in &tiles {
            let middle = sightline.pixel(sightline.gaze) / node.inverse_scale_factor();
            let pointer = cursor.map_or(middle, |cursor| cursor - corner);
            if tile.seat == seat && visibility.get() && node.contains_point(*place, pointer) {
                resting = Some(tile.index);
            }
        }
        let mut pointed = pointed.get_mut(seat);
        *pointed = Pointed { arrived: resting.filter(|_| resting != pointed.resting), resting };
    }
}
