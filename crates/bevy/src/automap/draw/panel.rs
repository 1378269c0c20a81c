//! The frame that the map is shown in, with its title and the help.

use bevy::prelude::*;
use setpiece::automap::{Mode, Palette};

use super::{
    camera::{MapCamera, Sight},
    colour,
};
use crate::{
    automap::{ActiveMap, AutomapControls, AutomapDisplay},
    input::Device,
};

/// The node that shows the camera's image. Pins are its children.
#[derive(Component)]
pub struct MapFrame;

/// The node over the frame that holds the words.
#[derive(Component)]
pub struct Captions;

/// All that the panel's looks depend on.
#[derive(PartialEq)]
pub struct Shown {
    display: AutomapDisplay,
    controls: AutomapControls,
    is_shown: bool,
    device: Device,
    title: (usize, usize, bool),
}

fn whole_screen() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        overflow: Overflow::clip(),
        ..default()
    }
}

pub fn spawn(mut commands: Commands, camera: Single<Entity, With<MapCamera>>) {
    let frame = (MapFrame, ViewportNode::new(*camera), Visibility::Hidden, GlobalZIndex(100));
    commands.spawn((Name::new("Automap"), frame, Pickable::IGNORE));
    commands.spawn((
        Name::new("Automap captions"),
        Captions,
        whole_screen(),
        GlobalZIndex(101),
        Pickable::IGNORE,
    ));
}

pub fn words(text: impl Into<String>, size: f32, tint: [u8; 3]) -> impl Bundle {
    (
        Text::new(text),
        TextFont::from_font_size(size),
        TextColor(colour(tint)),
        TextLayout::no_wrap(),
        Pickable::IGNORE,
    )
}

pub fn update(
    (frame, captions): (Single<Entity, With<MapFrame>>, Single<Entity, With<Captions>>),
    (display, controls, device): (Res<AutomapDisplay>, Res<AutomapControls>, Res<Device>),
    (active, sight): (Res<ActiveMap>, Res<Sight>),
    mut last: Local<Option<Shown>>,
    mut commands: Commands,
) {
    let title = if display.open {
        (active.map().storey_at(sight.focus.y), active.map().storeys.len(), sight.is_first_person)
    } else {
        default()
    };
    let now = Shown {
        display: display.clone(),
        controls: controls.clone(),
        is_shown: sight.is_shown,
        device: *device,
        title,
    };
    if last.as_ref() == Some(&now) {
        return;
    }
    let (palette, side) = (display.palette, vh(display.minimap_size * 100.0));
    let corner = Node {
        top: px(14),
        right: px(14),
        width: side,
        height: side,
        border_radius: BorderRadius::all(px(10)),
        ..whole_screen()
    };
    commands.entity(*frame).try_insert((
        if display.open { whole_screen() } else { corner.clone() },
        if sight.is_shown { Visibility::Inherited } else { Visibility::Hidden },
        Outline::new(px(if display.open { 0 } else { 2 }), px(0), colour(palette.outline).with_alpha(0.7)),
    ));
    let mut captions = commands.entity(*captions);
    captions.despawn_children();
    if display.open {
        let column = Node {
            flex_direction: FlexDirection::Column,
            justify_content: JustifyContent::SpaceBetween,
            ..whole_screen()
        };
        let backdrop = colour(palette.background).with_alpha(if sight.is_shown { 0.0 } else { 1.0 });
        captions
            .insert((column, BackgroundColor(backdrop)))
            .with_children(|screen| open_captions(screen, &now));
    } else {
        let foot = Node {
            justify_content: JustifyContent::End,
            align_items: AlignItems::End,
            padding: UiRect::axes(px(8), px(4)),
            ..corner
        };
        captions.insert((foot, BackgroundColor(Color::NONE)));
        if sight.is_shown && controls.enabled {
            let hint = format!("{} map", controls.open.label(now.device));
            captions.with_child((
                words(hint, 13.0, palette.outline),
                TextBackgroundColor(colour(palette.background)),
            ));
        }
    }
    *last = Some(now);
}

fn open_captions(screen: &mut ChildSpawnerCommands, shown: &Shown) {
    let (palette, (storey, storeys, is_first_person)) = (shown.display.palette, shown.title);
    let bar = |justify_content| {
        let layout =
            Node { justify_content, align_items: AlignItems::Center, flex_wrap: FlexWrap::Wrap, ..default() };
        let spaced =
            Node { padding: UiRect::axes(px(18), px(9)), column_gap: px(20), row_gap: px(6), ..layout };
        (spaced, BackgroundColor(colour(palette.background).with_alpha(0.85)))
    };
    let title = match shown.display.mode {
        Mode::Disabled => "The map is turned off".into(),
        _ if storeys == 0 => "No map yet".into(),
        _ => format!("Storey {} of {storeys}", storey + 1),
    };
    let mode = match shown.display.mode {
        Mode::Markers => "Map with markers",
        Mode::MapOnly => "Map only",
        Mode::Disabled => "Disabled",
    };
    let palette_name = Palette::ALL.iter().find(|(_, known)| *known == palette).map(|(name, _)| *name);
    let status: Vec<&str> =
        is_first_person.then_some("First person").into_iter().chain([mode]).chain(palette_name).collect();
    let heading =
        children![words(title, 22.0, palette.outline), words(status.join("  |  "), 15.0, palette.outline)];
    screen.spawn((bar(JustifyContent::SpaceBetween), heading));
    screen.spawn(bar(JustifyContent::Center)).with_children(|bar| {
        for (control, action) in
            shown.controls.help(shown.device).into_iter().filter(|_| shown.controls.enabled)
        {
            let cap = Node {
                padding: UiRect::axes(px(6), px(1)),
                border_radius: BorderRadius::all(px(4)),
                ..default()
            };
            let cap = (
                cap,
                BackgroundColor(colour(palette.revealed)),
                children![words(control, 14.0, palette.outline)],
            );
            let pair = Node { column_gap: px(6), align_items: AlignItems::Center, ..default() };
            bar.spawn((pair, children![cap, words(action, 14.0, palette.outline)]));
        }
    });
}
