//! Draws the pins and the words of the map's screen, over its picture.

use std::collections::BTreeMap;

use godot::classes::{Control, Font, Image, ImageTexture, StyleBox, StyleBoxFlat, Texture2D, image::Format};
use rustc_hash::FxHashMap;
use setpiece::automap::{Legend, LegendRow, MarkerKind, Palette, Pin, icon};

use crate::shell::{prelude::*, words};

/// The theme type of the screen's items.
const THEME_TYPE: &str = "SetpieceMapScreen";
/// Pixels along a built-in icon's side, and the share of a pin that its icon fills.
const ICON_SIDE: u32 = 40;
const ICON_SHARE: f32 = 0.72;
/// Pixels around the words in a bar, between its hints, and around the name of a key.
const BAR_PADDING: Vector2 = Vector2::new(18.0, 9.0);
const HINT_GAP: f32 = 20.0;
const KEY_PADDING: f32 = 6.0;
/// The opacity of a legend's row for a storey that is not in focus.
const FAINT: f32 = 0.45;
/// The sizes of the title and of small words, as shares of the theme's.
const TITLE_SIZE: f32 = 1.35;
const SMALL_SIZE: f32 = 0.875;

/// The built-in icons. None is the player's arrow.
#[derive(Default)]
pub struct Icons(FxHashMap<Option<MarkerKind>, Option<Gd<Texture2D>>>);

impl Icons {
    fn get(&mut self, kind: Option<MarkerKind>) -> Option<Gd<Texture2D>> {
        let white = || {
            let bytes: PackedByteArray =
                icon(kind, ICON_SIDE).into_iter().flat_map(|opacity| [u8::MAX, opacity]).collect();
            let image =
                Image::create_from_data(ICON_SIDE as i32, ICON_SIDE as i32, false, Format::LA8, &bytes)?;
            Some(ImageTexture::create_from_image(&image)?.upcast())
        };
        self.0.entry(kind).or_insert_with(white).clone()
    }
}

pub struct Painter {
    canvas: Gd<Control>,
    palette: Palette,
    font: Gd<Font>,
    font_size: i32,
    ink: Color,
}

impl Painter {
    pub fn new(canvas: Gd<Control>, palette: Palette) -> Option<Self> {
        let font = canvas.get_theme_font_ex("font").theme_type(THEME_TYPE).done()?;
        let font_size = canvas.get_theme_font_size_ex("font_size").theme_type(THEME_TYPE).done();
        let mut ink = palette.outline.to_engine();
        if canvas.has_theme_color_ex("font_color").theme_type(THEME_TYPE).done() {
            ink = canvas.get_theme_color_ex("font_color").theme_type(THEME_TYPE).done();
        }
        Some(Self { canvas, palette, font, font_size, ink })
    }

    /// The theme's style box of a name, or else a flat one that is set up by `usual`.
    fn style(&self, name: &str, usual: impl FnOnce(&mut StyleBoxFlat)) -> Gd<StyleBox> {
        if self.canvas.has_theme_stylebox_ex(name).theme_type(THEME_TYPE).done()
            && let Some(themed) = self.canvas.get_theme_stylebox_ex(name).theme_type(THEME_TYPE).done()
        {
            return themed;
        }
        let mut style = StyleBoxFlat::new_gd();
        usual(&mut style);
        style.upcast()
    }

    fn backing(&self, opacity: f32) -> Color {
        self.palette.background.to_engine().with_alpha(opacity)
    }

    fn scaled(&self, share: f32) -> i32 {
        ((self.font_size as f32 * share).round() as i32).max(1)
    }

    fn measure(&self, text: &str, share: f32) -> Vector2 {
        self.font.get_string_size_ex(text).font_size(self.scaled(share)).done()
    }

    /// Writes some text with its top left corner at a point.
    fn write(&mut self, text: &str, at: Vector2, share: f32, colour: Color) {
        let size = self.scaled(share);
        let baseline = at + Vector2::DOWN * self.font.get_ascent_ex().font_size(size).done();
        self.canvas
            .draw_string_ex(&self.font, baseline.round(), text)
            .font_size(size)
            .modulate(colour)
            .done();
    }

    fn write_on_backing(&mut self, text: &str, at: Vector2, colour: Color) {
        let around = Rect2::new(at, self.measure(text, SMALL_SIZE)).grow_individual(3.0, 0.0, 3.0, 0.0);
        let backing = self.backing(0.9);
        self.canvas.draw_rect(around, backing);
        self.write(text, at, SMALL_SIZE, colour);
    }

    pub fn floor(&mut self, frame: Rect2, picture: Option<Gd<Texture2D>>) {
        let backing = self.backing(1.0);
        self.canvas.draw_rect(frame, backing);
        if let Some(picture) = picture {
            self.canvas.draw_texture_rect(&picture, frame, false);
        }
    }

    pub fn pin(&mut self, pin: &Pin, frame: Rect2, is_open: bool, icons: &mut Icons) {
        let kind = pin.marker.map(|marker| marker.kind);
        let diameter = pin.diameter(is_open);
        let inside = frame.grow(-diameter / 2.0);
        let middle = frame.position + pin.at.to_engine();
        if !is_open && !inside.contains_point(middle) {
            return;
        }
        let backing = self.backing(0.9);
        self.canvas.draw_circle_ex(middle, diameter / 2.0, backing).antialiased(true).done();
        let tint =
            pin.marker.map_or(self.palette.player, |marker| self.palette.pin(marker, &BTreeMap::new()));
        let tint = tint.to_engine();
        if let Some(icon) = self.themed_icon(kind).or_else(|| icons.get(kind)) {
            let size = Vector2::splat(diameter * ICON_SHARE);
            self.canvas.draw_set_transform_ex(middle).rotation(pin.turn).done();
            let place = Rect2::new(-size / 2.0, size);
            self.canvas
                .draw_texture_rect_ex(&icon, place, false)
                .modulate(tint.with_alpha(pin.opacity()))
                .done();
            self.canvas.draw_set_transform(Vector2::ZERO);
        }
        if is_open && let Some(caption) = pin.marker.and_then(|marker| marker.caption()) {
            let text = words::say_caption(caption);
            let under = Vector2::new(-self.measure(&text, SMALL_SIZE).x / 2.0, diameter / 2.0 + 1.0);
            self.write_on_backing(&text, middle + under, tint);
        }
    }

    fn themed_icon(&self, kind: Option<MarkerKind>) -> Option<Gd<Texture2D>> {
        let name = kind.map_or_else(|| "player".to_owned(), super::markers::name_of);
        let has_icon = self.canvas.has_theme_icon_ex(&name).theme_type(THEME_TYPE).done();
        has_icon.then(|| self.canvas.get_theme_icon_ex(&name).theme_type(THEME_TYPE).done())?
    }

    /// The rim of the corner map, and the hint in it.
    pub fn corner(&mut self, frame: Rect2, hint: Option<&str>) {
        let rim = self.style("corner_frame", |style| {
            style.set_draw_center(false);
            style.set_border_width_all(2);
            style.set_expand_margin_all(2.0);
            style.set_corner_radius_all(3);
            style.set_border_color(self.palette.outline.to_engine().with_alpha(0.7));
        });
        self.canvas.draw_style_box(&rim, frame);
        if let Some(hint) = hint {
            let at = frame.end() - self.measure(hint, SMALL_SIZE) - Vector2::new(8.0, 4.0);
            self.write_on_backing(hint, at, self.ink);
        }
    }

    fn bar(&mut self, place: Rect2) {
        let style = self.style("bar", |style| style.set_bg_color(self.backing(0.85)));
        self.canvas.draw_style_box(&style, place);
    }

    pub fn heading(&mut self, frame: Rect2, title: &str, status: &str) {
        let height = self.measure(title, TITLE_SIZE).y + 2.0 * BAR_PADDING.y;
        self.bar(Rect2::new(frame.position, Vector2::new(frame.size.x, height)));
        self.write(title, frame.position + BAR_PADDING, TITLE_SIZE, self.ink);
        let size = self.measure(status, 1.0);
        let at = Vector2::new(frame.size.x - BAR_PADDING.x - size.x, (height - size.y) / 2.0);
        self.write(status, frame.position + at, 1.0, self.ink);
    }

    /// The storeys at the left of the frame, and the symbols at its right, under the heading.
    pub fn legend(&mut self, frame: Rect2, legend: &Legend, icons: &mut Icons) {
        let top = frame.position.y + self.measure("M", TITLE_SIZE).y + 3.0 * BAR_PADDING.y;
        for (rows, is_at_right) in [(&legend.storeys, false), (&legend.symbols, true)] {
            let captions: Vec<String> = rows.iter().map(|row| words::say_caption(row.caption)).collect();
            let Some(text) =
                captions.iter().map(|text| self.measure(text, SMALL_SIZE)).reduce(Vector2::coord_max)
            else {
                continue;
            };
            let row_height = text.y + 2.0;
            let size = Vector2::new(row_height + KEY_PADDING + text.x, row_height * rows.len() as f32);
            let left = if is_at_right {
                frame.end().x - BAR_PADDING.x - size.x
            } else {
                frame.position.x + BAR_PADDING.x
            };
            self.bar(Rect2::new(Vector2::new(left, top), size).grow(KEY_PADDING));
            for (index, (row, caption)) in rows.iter().zip(&captions).enumerate() {
                let at = Vector2::new(left, top + index as f32 * row_height);
                self.legend_row(row, caption, Rect2::new(at, Vector2::splat(row_height)), icons);
            }
        }
    }

    fn legend_row(&mut self, row: &LegendRow, caption: &str, cell: Rect2, icons: &mut Icons) {
        let opacity = if row.is_faint { FAINT } else { 1.0 };
        let colour = row.colour.to_engine().with_alpha(opacity);
        let symbol = cell.grow(-3.0);
        match row.icon.and_then(|kind| self.themed_icon(Some(kind)).or_else(|| icons.get(Some(kind)))) {
            Some(icon) => self.canvas.draw_texture_rect_ex(&icon, symbol, false).modulate(colour).done(),
            None => self.canvas.draw_rect(symbol, colour),
        }
        let beside = cell.position + Vector2::RIGHT * (cell.size.x + KEY_PADDING);
        self.write(caption, beside, SMALL_SIZE, self.ink.with_alpha(opacity));
    }

    /// Each control and what it does, in as many centred rows as they need at the foot of the frame.
    pub fn hints(&mut self, frame: Rect2, hints: &[(String, String)]) {
        let width_of = |(control, deed): &(String, String)| {
            self.measure(control, SMALL_SIZE).x
                + self.measure(deed, SMALL_SIZE).x
                + 3.0 * KEY_PADDING
                + HINT_GAP
        };
        let mut rows: Vec<(f32, Vec<&(String, String)>)> = Vec::new();
        for hint in hints {
            let width = width_of(hint);
            match rows.last_mut().filter(|(used, _)| used + width <= frame.size.x - BAR_PADDING.x) {
                Some((used, row)) => {
                    *used += width;
                    row.push(hint);
                }
                None => rows.push((width, vec![hint])),
            }
        }
        let row_height = self.measure("M", SMALL_SIZE).y + KEY_PADDING;
        let height = rows.len() as f32 * row_height + 2.0 * BAR_PADDING.y - KEY_PADDING;
        let top = frame.end().y - height;
        self.bar(Rect2::new(Vector2::new(frame.position.x, top), Vector2::new(frame.size.x, height)));
        for (index, (width, row)) in rows.into_iter().enumerate() {
            let left = frame.position.x + (frame.size.x - width + HINT_GAP) / 2.0;
            let mut at = Vector2::new(left, top + BAR_PADDING.y + index as f32 * row_height);
            for (control, deed) in row {
                at.x += self.key(control, at) + KEY_PADDING;
                self.write(deed, at, SMALL_SIZE, self.ink);
                at.x += self.measure(deed, SMALL_SIZE).x + HINT_GAP;
            }
        }
    }

    /// Draws a key's cap, and gives its width.
    fn key(&mut self, name: &str, at: Vector2) -> f32 {
        let size = self.measure(name, SMALL_SIZE) + Vector2::RIGHT * 2.0 * KEY_PADDING;
        let cap = self.style("key", |style| {
            style.set_bg_color(self.palette.revealed.to_engine());
            style.set_corner_radius_all(4);
        });
        self.canvas.draw_style_box(&cap, Rect2::new(at, size));
        self.write(name, at + Vector2::RIGHT * KEY_PADDING, SMALL_SIZE, self.ink);
        size.x
    }
}
