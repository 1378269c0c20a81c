//! What the open map says that its colours and its icons mean.

use super::{Caption, Exploration, Framing, MarkerKind, Mode, Palette, Surface, look::STOREYS_IN_LOOK};

/// One line of the legend.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct LegendRow {
    /// The marker whose icon it shows. With none it shows a square of its colour.
    pub icon: Option<MarkerKind>,
    /// As sRGB.
    pub colour: [u8; 3],
    /// What that means.
    pub caption: Caption<'static>,
    /// Whether it is of a storey that is not in focus, and so is drawn faint.
    pub is_faint: bool,
}

/// The open map's legend. It names only what the player has found, and so gives nothing away but the count of storeys.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Legend {
    /// The storeys around the focus, from the highest down. It is empty on a map of one storey.
    pub storeys: Vec<LegendRow>,
    /// The sorts of floor, and then of marker.
    pub symbols: Vec<LegendRow>,
}

const MARKERS: [(MarkerKind, &str); 10] = [
    (MarkerKind::Objective, "map-legend-objective"),
    (MarkerKind::Exit, "map-legend-exit"),
    (MarkerKind::Start, "map-legend-start"),
    (MarkerKind::Key, "map-legend-key"),
    (MarkerKind::Door, "map-legend-door"),
    (MarkerKind::Note, "map-legend-note"),
    (MarkerKind::Pickup, "map-legend-pickup"),
    (MarkerKind::Secret, "map-legend-secret"),
    (MarkerKind::Teleporter, "map-legend-teleporter"),
    (MarkerKind::Lift, "map-legend-lift"),
];

fn swatch(colour: [u8; 3], id: &'static str) -> LegendRow {
    LegendRow { icon: None, colour, caption: Caption::Message(id), is_faint: false }
}

impl Legend {
    /// The legend of a map as it is framed.
    pub fn new(exploration: &Exploration, framing: &Framing, palette: &Palette, mode: Mode) -> Self {
        let map = exploration.map();
        let focus = map.storey_at(framing.focus.y);
        let mut legend = Self::default();
        if map.storeys.len() > 1 {
            let first = map.first_storey_around(focus);
            for storey in (first..map.storeys.len().min(first + STOREYS_IN_LOOK)).rev() {
                legend.storeys.push(LegendRow {
                    icon: None,
                    colour: map.palette_of_storey(storey, palette).explored,
                    caption: Caption::OneStorey(storey + 1),
                    is_faint: storey != focus,
                });
            }
        }

        let hues = map.palette_of_storey(focus, palette);
        legend.symbols.push(swatch(hues.explored, "map-legend-explored"));
        legend.symbols.push(swatch(hues.revealed, "map-legend-revealed"));
        let floors = [
            (Surface::Water, swatch(palette.water, "map-legend-water")),
            (Surface::Hazard, swatch(palette.hazard, "map-legend-hazard")),
        ];
        for (surface, row) in floors {
            if exploration.fog.has_revealed(surface) {
                legend.symbols.push(row);
            }
        }
        for (kind, id) in MARKERS {
            if mode == Mode::Markers
                && exploration.markers.shown(&exploration.fog).any(|marker| marker.kind == kind)
            {
                legend.symbols.push(LegendRow { icon: Some(kind), ..swatch(palette.marker(kind), id) });
            }
        }
        legend
    }
}
