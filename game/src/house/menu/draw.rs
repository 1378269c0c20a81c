//! Draws the open page, down the left of the screen.

use bevy::{prelude::*, ui::FocusPolicy};
use bevy_setpiece::{
    theme::Theme,
    viewer::{Engages, Viewer},
};

use super::{
    Menu,
    pages::{Act, Page},
};

/// Pixels of height for a page's rows, those that each has beside its text, and its text's height over its size.
const ROOM_FOR_ROWS: f32 = 575.0;
const ROW_MARGIN: f32 = 14.0;
const LINE_HEIGHT: f32 = 1.26;

/// A row, or with a way, one of its arrows.
#[derive(Component)]
#[require(Interaction, FocusPolicy::Pass)]
pub struct Row {
    pub index: usize,
    pub way: i32,
}

#[derive(Component)]
pub struct Shown;

pub fn draw(
    world: &World,
    (old, viewer): (Query<Entity, With<Shown>>, Single<Entity, With<Viewer>>),
    mut commands: Commands,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let Some(&(page, picked)) = world.resource::<Menu>().pages.last() else { return };
    let sheet = page.sheet(world);
    // Large text is made smaller on a page that would not hold it.
    let rows = (sheet.lines.len() + sheet.items.len()) as f32;
    let mut theme = world.resource::<Theme>().clone();
    theme.text_size = theme.text_size.min((ROOM_FOR_ROWS / rows - ROW_MARGIN) / LINE_HEIGHT);
    let ems = |count: f32| px(count * theme.text_size);
    let column = Node {
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Start,
        ..default()
    };
    let screen = Node {
        width: percent(100),
        height: percent(100),
        padding: UiRect::left(px(80)),
        row_gap: px(2),
        ..column
    };
    let stops = [(0.98, 0), (0.95, 50), (0.2, 90)]
        .map(|(alpha, at)| ColorStop::new(theme.paper.with_alpha(alpha), percent(at)));
    let shade = BackgroundGradient::from(LinearGradient::to_right(stops.to_vec()));
    let mut root = commands.spawn((Shown, screen, shade, GlobalZIndex(15), Engages(*viewer)));
    let spaced = |below: i32| Node { margin: UiRect::bottom(px(below)), max_width: ems(32.0), ..default() };
    root.with_child((
        theme.words(sheet.heading, if page == Page::Title { 4.0 } else { 2.2 }, theme.accent),
        spaced(12),
    ));
    for (line, is_bright) in sheet.lines {
        let (size, alpha) = if is_bright || page == Page::Achievements {
            (1.0, 0.45 + 0.55 * f32::from(is_bright))
        } else {
            (0.8, 0.6)
        };
        root.with_child((theme.words(line, size, theme.ink.with_alpha(alpha)), spaced(18)));
    }
    for (index, item) in sheet.items.into_iter().enumerate() {
        let (paper, ink) = if index == picked {
            (theme.accent, theme.paper.with_alpha(1.0))
        } else {
            (Color::NONE, theme.ink)
        };
        let shape = Node {
            width: ems(26.0),
            padding: UiRect::axes(px(14), px(6)),
            border_radius: BorderRadius::all(px(8)),
            ..default()
        };
        let arrow = |way, mark| {
            (
                Row { index, way },
                theme.words(mark, 1.05, ink),
                Node { width: px(28), ..default() },
                TextLayout::justify(Justify::Center),
            )
        };
        let has_arrows = matches!(item.act, Act::Change(_)) && !item.value.is_empty();
        root.with_children(|root| {
            let mut row = root.spawn((Row { index, way: 0 }, shape, BackgroundColor(paper)));
            row.with_child((theme.words(item.label, 1.05, ink), Node { flex_grow: 1.0, ..default() }));
            has_arrows.then(|| row.with_child(arrow(-1, "‹")));
            if !item.value.is_empty() {
                row.with_child((
                    Node { width: ems(10.5), justify_content: JustifyContent::Center, ..default() },
                    children![(theme.words(item.value, 1.05, ink), TextLayout::no_wrap())],
                ));
            }
            has_arrows.then(|| row.with_child(arrow(1, "›")));
        });
    }
}
