//! Markers and the player's arrow, as UI nodes over the map.

use bevy::{
    asset::RenderAssetUsages,
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use setpiece::automap::{MarkerKind, Mode, Palette, icon};

use super::{
    colour,
    panel::{MapFrame, Maps, words},
};
use crate::{
    seat::{PerSeatMut, Seated},
    theme::{Looks, Theme},
};

/// Pixels along an icon's side.
const ICON_SIDE: u32 = 40;

/// What a pin looks like. Its node is made again when this changes.
#[derive(PartialEq)]
struct Style {
    /// None for the player's arrow.
    kind: Option<MarkerKind>,
    label: Option<String>,
    tint: [u8; 3],
    opacity: f32,
    diameter: f32,
    palette: Palette,
}

#[derive(Resource, Default)]
pub struct Pins {
    /// Nodes are kept and hidden, and handed out in order each frame.
    nodes: Vec<(Entity, Style)>,
}

impl Seated for Pins {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

/// The picture of each kind of marker, and with no kind of the player's arrow.
#[derive(Resource, Default)]
pub struct Icons(HashMap<Option<MarkerKind>, Handle<Image>>);

impl Icons {
    pub fn get(&mut self, kind: Option<MarkerKind>, images: &mut Assets<Image>) -> Handle<Image> {
        self.0.entry(kind).or_insert_with(|| images.add(image(kind))).clone()
    }
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Pictures<'w> {
    pub icons: ResMut<'w, Icons>,
    pub images: ResMut<'w, Assets<Image>>,
}

/// White, for a node to tint.
fn image(kind: Option<MarkerKind>) -> Image {
    let bytes = icon(kind, ICON_SIDE).into_iter().flat_map(|opacity| [255, 255, 255, opacity]).collect();
    let size = Extent3d { width: ICON_SIDE, height: ICON_SIDE, ..default() };
    Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default())
}

pub fn update(
    frames: Query<(Entity, &MapFrame, &ComputedNode)>,
    Maps { displays, maps, sights }: Maps,
    mut placed: Query<(&mut UiTransform, &mut Visibility)>,
    mut pictures: Pictures,
    mut all_pins: PerSeatMut<Pins>,
    looks: Looks,
    mut commands: Commands,
) {
    for (frame, &MapFrame(seat), laid_out) in &frames {
        let size = laid_out.size() * laid_out.inverse_scale_factor();
        // A new frame has no size until it has been laid out.
        let Some(framing) = sights.get(seat).framing.filter(|_| size.min_element() > 0.0) else { continue };
        let display = displays.get(seat);
        let active = maps.get(seat);
        let pins = all_pins.get_mut(seat).into_inner();
        let markers =
            framing.pins(&active.markers, &active.fog, size).filter(|_| display.mode == Mode::Markers);
        let mut used = 0;
        for pin in framing.arrow(size).into_iter().chain(markers) {
            let style = Style {
                kind: pin.marker.map(|marker| marker.kind),
                label: pin.marker.filter(|_| display.open).and_then(|marker| marker.label(&looks.words)),
                tint: pin.marker.map_or(display.palette.player, |marker| {
                    display.palette.pin(marker, &display.key_colours)
                }),
                opacity: pin.opacity(),
                diameter: pin.diameter(display.open),
                palette: display.palette,
            };
            let transform = UiTransform {
                translation: Val2::px(pin.at.x, pin.at.y),
                rotation: Rot2::radians(pin.turn),
                ..default()
            };
            let kept = pins.nodes.get(used).filter(|(_, known)| *known == style);
            if let Some((mut place, mut visibility)) = kept.and_then(|(node, _)| placed.get_mut(*node).ok()) {
                place.set_if_neq(transform);
                visibility.set_if_neq(Visibility::Inherited);
            } else {
                let icon = pictures.icons.get(style.kind, &mut pictures.images);
                let node =
                    spawn(&style, icon, &looks.theme, &mut commands).insert((transform, ChildOf(frame))).id();
                match pins.nodes.get_mut(used) {
                    Some(slot) => commands.entity(std::mem::replace(slot, (node, style)).0).try_despawn(),
                    None => pins.nodes.push((node, style)),
                }
            }
            used += 1;
        }
        for (node, _) in &pins.nodes[used..] {
            if let Ok((_, mut visibility)) = placed.get_mut(*node) {
                visibility.set_if_neq(Visibility::Hidden);
            }
        }
    }
}

fn spawn<'a>(
    style: &Style,
    icon: Handle<Image>,
    theme: &Theme,
    commands: &'a mut Commands,
) -> EntityCommands<'a> {
    let palette = &style.palette;
    let side = style.diameter;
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
    let tint = style.tint;
    let picture = (
        ImageNode::new(icon).with_color(colour(tint).with_alpha(style.opacity)),
        Node { width: percent(72), height: percent(72), ..default() },
    );
    let mut pin = commands.spawn((
        disc,
        BackgroundColor(backing),
        ZIndex(style.kind.is_none().into()),
        children![picture],
    ));
    if let Some(label) = &style.label {
        let under = Node { position_type: PositionType::Absolute, top: px(side + 1.0), ..default() };
        pin.with_child((under, words(label, 0.7, tint, theme), BackgroundColor(backing)));
    }
    pin
}
