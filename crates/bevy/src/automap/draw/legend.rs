//! The open map's legend: its storeys at the left, and what its symbols mean at the right.

use bevy::prelude::*;
use setpiece::automap::{Legend, LegendRow, Palette};

use super::{
    colour,
    panel::{Maps, words},
    pins::Pictures,
};
use crate::{
    automap::controls::Steering,
    overlay::{Overlays, Panel, Panels},
    seat::PerSeat,
    theme::Looks,
};

/// The opacity of a row for a storey that is not in focus.
const FAINT: f32 = 0.4;
/// The size of a row's words and of its symbol, and the room that the heading takes, as shares of the theme's text.
const WORDS_SIZE: f32 = 0.7;
const SYMBOL_SIZE: f32 = 0.75;
const HEADING_ROOM: f32 = 3.0;

#[derive(Clone, PartialEq)]
pub struct LegendPanel {
    legend: Legend,
    palette: Palette,
    shows_in_pause: bool,
}

impl Panel for LegendPanel {
    const LAYER: i32 = 102;

    fn is_on(panels: &Panels) -> bool {
        panels.map
    }

    fn shows_in_pause(&self) -> bool {
        self.shows_in_pause
    }
}

pub fn show(
    overlays: Overlays<LegendPanel>,
    Maps { displays, maps, sights }: Maps,
    steerings: PerSeat<Steering>,
    mut pictures: Pictures,
    mut commands: Commands,
) {
    for (seat, display) in displays.iter() {
        let framing = sights.get(seat).framing.filter(|framing| framing.is_open);
        let wanted = framing.map(|framing| LegendPanel {
            legend: Legend::new(maps.get(seat), &framing, &display.palette, display.mode),
            palette: display.palette,
            shows_in_pause: steerings.get(seat).owns_pause(),
        });
        let (Some(root), Some(panel)) = (overlays.show(seat, wanted.clone(), &mut commands), wanted) else {
            continue;
        };
        let column = Node {
            position_type: PositionType::Absolute,
            top: px(overlays.looks.theme.text_size * HEADING_ROOM),
            flex_direction: FlexDirection::Column,
            row_gap: px(4),
            padding: px(8).all(),
            border_radius: BorderRadius::all(px(6)),
            ..default()
        };
        let columns = [
            (&panel.legend.storeys, Node { left: px(10), ..column.clone() }),
            (&panel.legend.symbols, Node { right: px(10), ..column }),
        ];
        for (rows, node) in columns.into_iter().filter(|(rows, _)| !rows.is_empty()) {
            let backing = BackgroundColor(colour(panel.palette.background).with_alpha(0.85));
            commands.spawn((node, backing, Pickable::IGNORE, ChildOf(root))).with_children(|column| {
                for row in rows {
                    spawn_row(column, row, &panel.palette, &overlays.looks, &mut pictures);
                }
            });
        }
    }
}

fn spawn_row(
    column: &mut ChildSpawnerCommands,
    row: &LegendRow,
    palette: &Palette,
    looks: &Looks,
    pictures: &mut Pictures,
) {
    let opacity = if row.is_faint { FAINT } else { 1.0 };
    let side = px(looks.theme.text_size * SYMBOL_SIZE);
    let symbol = Node { width: side, height: side, ..default() };
    let tint = colour(row.colour).with_alpha(opacity);
    column.spawn(Node { column_gap: px(8), align_items: AlignItems::Center, ..default() }).with_children(
        |line| {
            if row.icon.is_some() {
                line.spawn((
                    symbol,
                    ImageNode::new(pictures.icons.get(row.icon, &mut pictures.images)).with_color(tint),
                ));
            } else {
                line.spawn((symbol, BackgroundColor(tint)));
            }
            line.spawn(words(row.caption.say(&looks.words), WORDS_SIZE, palette.outline, &looks.theme))
                .insert(TextColor(colour(palette.outline).with_alpha(opacity)));
        },
    );
}
