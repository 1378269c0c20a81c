//! Markers and the player's arrow, as UI nodes over the map.

use bevy::{platform::collections::HashMap, prelude::*};
use setpiece::automap::{Marker, MarkerKind, Mode, Palette, Progress};

use super::{
    camera::Sight,
    colour, icons,
    panel::{MapFrame, words},
};
use crate::automap::{ActiveMap, AutomapDisplay};

/// A marker more than this above or below the focus is on another storey, in metres.
const SAME_STOREY: f32 = 2.5;
/// How far out a pin that is held at the frame's edge is, as a share.
const EDGE: f32 = 0.88;

/// What a pin looks like. Its node is made again when this changes.
#[derive(PartialEq)]
struct Style {
    /// None for the player's arrow.
    kind: Option<MarkerKind>,
    label: Option<String>,
    is_faint: bool,
    is_large: bool,
    palette: Palette,
}

#[derive(Default)]
pub struct Pins {
    icons: HashMap<Option<MarkerKind>, Handle<Image>>,
    /// Nodes are kept and hidden, and handed out in order each frame.
    nodes: Vec<(Entity, Style)>,
}

fn label(marker: &Marker) -> Option<String> {
    match (marker.kind, &marker.key) {
        (MarkerKind::Door, Some(key)) => Some(format!("needs {key} key")),
        (MarkerKind::Key, _) => Some(format!("{} key", marker.name)),
        (MarkerKind::Objective | MarkerKind::Note | MarkerKind::Door, _) => Some(marker.name.clone()),
        (MarkerKind::Exit, _) => Some("exit".into()),
        _ => None,
    }
}

pub fn update(
    frame: Single<(Entity, &ComputedNode), With<MapFrame>>,
    (active, display, sight): (Res<ActiveMap>, Res<AutomapDisplay>, Res<Sight>),
    mut placed: Query<(&mut UiTransform, &mut Visibility)>,
    mut images: ResMut<Assets<Image>>,
    mut pins: Local<Pins>,
    mut commands: Commands,
) {
    if !sight.is_shown {
        return;
    }
    let (size, palette) = ((frame.1.size() * frame.1.inverse_scale_factor()).max(Vec2::ONE), display.palette);
    let project = |point: Vec3| sight.project(point, size.x / size.y);
    // What the player is looking for stays in the frame, at the edge that it lies beyond.
    let place = |point: Vec3, stays: bool| match project(point) {
        (at, true) if at.abs().max_element() <= if stays { EDGE } else { 1.0 } => Some(at),
        (at, _) => stays.then(|| at * EDGE / at.abs().max_element().max(1e-3)),
    };
    let marker_pin = |marker: &Marker| {
        let is_sought =
            marker.kind == MarkerKind::Objective || active.markers.progress(&marker.id) == Progress::Granted;
        let is_faint = (marker.position.y - sight.focus.y).abs() > SAME_STOREY;
        let at = place(marker.position, is_sought).filter(|_| is_sought || display.open || !is_faint)?;
        let label = label(marker).filter(|_| display.open);
        Some((at, 0.0, Style { kind: Some(marker.kind), label, is_faint, is_large: display.open, palette }))
    };
    let markers =
        active.markers.shown(&active.fog).filter(|_| display.mode == Mode::Markers).filter_map(marker_pin);
    let heading = (project(sight.feet + sight.facing * 0.2).0 - project(sight.feet).0) * size;
    let arrow = place(sight.feet, true).filter(|_| !sight.is_first_person).map(|at| {
        (
            at,
            Vec2::NEG_Y.angle_to(heading),
            Style { kind: None, label: None, is_faint: false, is_large: display.open, palette },
        )
    });
    let mut used = 0;
    for (at, turn, style) in arrow.into_iter().chain(markers) {
        let Vec2 { x, y } = (at + 1.0) / 2.0 * size;
        let transform = UiTransform {
            translation: Val2::px(x, y),
            rotation: Rot2::radians(if turn.is_nan() { 0.0 } else { turn }),
            ..default()
        };
        match pins
            .nodes
            .get(used)
            .filter(|(_, known)| *known == style)
            .and_then(|(node, _)| placed.get_mut(*node).ok())
        {
            Some((mut own, mut visibility)) => {
                own.set_if_neq(transform);
                visibility.set_if_neq(Visibility::Inherited);
            }
            None => {
                let icon = pins
                    .icons
                    .entry(style.kind)
                    .or_insert_with(|| images.add(icons::image(style.kind)))
                    .clone();
                let node = spawn(&mut commands, &style, icon, (transform, ChildOf(frame.0)));
                let replaced = used..(used + 1).min(pins.nodes.len());
                pins.nodes
                    .splice(replaced, [(node, style)])
                    .for_each(|(old, _)| commands.entity(old).try_despawn());
            }
        }
        used += 1;
    }
    for (node, _) in &pins.nodes[used..] {
        _ = placed.get_mut(*node).map(|(_, mut visibility)| visibility.set_if_neq(Visibility::Hidden));
    }
}

fn spawn(commands: &mut Commands, style: &Style, icon: Handle<Image>, placing: impl Bundle) -> Entity {
    let (palette, alpha) = (&style.palette, if style.is_faint { 0.55 } else { 1.0 });
    let side = match style.kind {
        Some(MarkerKind::Pickup) => 11.0,
        None => 30.0,
        _ => 26.0,
    } * if style.is_large { 1.0 } else { 0.72 };
    let disc = Node {
        position_type: PositionType::Absolute,
        left: px(-side / 2.0),
        top: px(-side / 2.0),
        width: px(side),
        height: px(side),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let backing = colour(palette.background).with_alpha(0.9);
    let tint = style.kind.map_or(palette.player, |kind| palette.marker(kind));
    let picture = (
        ImageNode::new(icon).with_color(colour(tint).with_alpha(alpha)),
        Node { width: percent(72), height: percent(72), ..default() },
    );
    let mut pin = commands.spawn((
        disc,
        BackgroundColor(backing),
        ZIndex(style.kind.is_none().into()),
        placing,
        children![picture],
    ));
    if let Some(label) = &style.label {
        let under = Node { position_type: PositionType::Absolute, top: px(side + 1.0), ..default() };
        pin.with_child((under, words(label, 14.0, tint), BackgroundColor(backing)));
    }
    pin.id()
}
