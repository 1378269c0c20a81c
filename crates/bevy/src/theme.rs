//! How prompts, captions and panels look.

use bevy::{asset::uuid_handle, ecs::system::SystemParam, prelude::*, text::FontSource};

pub use crate::input::Controls;
use crate::{
    input::{Binding, Device, KeyLabels},
    seat::{PerSeat, Seat},
    words::Words,
};

/// DejaVu Sans.
const FONT: Handle<Font> = uuid_handle!("6d1c0f0e-5b0a-4c53-9a57-3f1e7c2b8d41");

/// The look of all that Setpiece writes on the screen. The map has its font, and colours of its own. `UiScale` sizes it.
#[derive(Resource, Debug, Clone, Reflect)]
#[reflect(Resource, Default)]
pub struct Theme {
    /// The default has the Latin, Greek and Cyrillic alphabets, with their accents.
    pub font: FontSource,
    /// Pixels.
    pub text_size: f32,
    /// Words.
    pub ink: Color,
    /// What is behind them.
    pub paper: Color,
    /// Names, keys and what is picked out.
    pub accent: Color,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            font: FONT.into(),
            text_size: 20.0,
            ink: Color::srgb_u8(244, 236, 220),
            paper: Color::srgba_u8(26, 22, 22, 240),
            accent: Color::srgb_u8(240, 180, 80),
        }
    }
}

impl Theme {
    /// The font, at a share of the usual size.
    pub fn font(&self, share: f32) -> TextFont {
        TextFont { font: self.font.clone(), ..TextFont::from_font_size(self.text_size * share) }
    }

    /// Some words, at a share of the usual size.
    pub fn words(
        &self,
        text: impl Into<String>,
        share: f32,
        colour: Color,
    ) -> (Text, TextFont, TextColor, Pickable) {
        (Text::new(text), self.font(share), TextColor(colour), Pickable::IGNORE)
    }

    /// A rounded card, with the given layout.
    pub fn card(&self, node: Node) -> (Node, BackgroundColor, Pickable) {
        let (padding, border_radius) =
            (UiRect::axes(px(self.text_size * 0.7), px(self.text_size * 0.45)), BorderRadius::all(px(10)));
        (Node { padding, border_radius, ..node }, BackgroundColor(self.paper), Pickable::IGNORE)
    }

    /// A key's cap, and what the key does.
    pub fn hint(&self, cap: impl Into<String>, action: &str, share: f32) -> impl Bundle {
        let size = self.text_size * share;
        let (min_width, padding) = (px(size * 1.45), UiRect::axes(px(size * 0.35), px(size * 0.1)));
        let key = Node {
            min_width,
            padding,
            border_radius: BorderRadius::all(px(size * 0.3)),
            justify_content: JustifyContent::Center,
            ..default()
        };
        let cap = (
            key,
            BackgroundColor(self.accent),
            children![(self.words(cap, share, self.paper.with_alpha(1.0)), TextLayout::no_wrap())],
        );
        let row = Node { align_items: AlignItems::Center, column_gap: px(size * 0.5), ..default() };
        (row, Pickable::IGNORE, children![cap, (self.words(action, share, self.ink), TextLayout::no_wrap())])
    }

    /// A row of hints.
    pub fn hints(&self, hints: &[(String, &str)]) -> impl Bundle + use<> {
        let row = Node {
            column_gap: px(self.text_size * 1.2),
            justify_content: JustifyContent::Center,
            ..default()
        };
        let theme = self.clone();
        let hints: Vec<_> = hints.iter().map(|(cap, action)| (cap.clone(), action.to_string())).collect();
        let spawn = move |row: &mut ChildSpawner| {
            for (cap, action) in hints {
                row.spawn(theme.hint(cap, &action, 0.75));
            }
        };
        (row, Pickable::IGNORE, Children::spawn(SpawnWith(spawn)))
    }

    /// A column along the foot of the screen, so far above it.
    pub fn foot(bottom: Val) -> (Node, Pickable) {
        let column = Node {
            flex_direction: FlexDirection::Column,
            align_items: AlignItems::Center,
            row_gap: px(6),
            ..default()
        };
        (
            Node { position_type: PositionType::Absolute, left: px(0), right: px(0), bottom, ..column },
            Pickable::IGNORE,
        )
    }
}

/// All that a prompt's looks depend on.
#[derive(SystemParam)]
pub struct Looks<'w> {
    /// Colours and font.
    pub theme: Res<'w, Theme>,
    /// The first player's bindings.
    pub controls: Res<'w, Controls>,
    /// The device that the first player uses.
    pub device: Res<'w, Device>,
    /// The language.
    pub words: Res<'w, Words>,
    labels: Res<'w, KeyLabels>,
    all_controls: PerSeat<'w, Controls>,
    all_devices: PerSeat<'w, Device>,
}

impl Looks<'_> {
    /// Whether a prompt must be made again.
    pub fn is_changed(&self) -> bool {
        self.theme.is_changed()
            || self.words.is_changed()
            || self.labels.is_changed()
            || self.all_controls.is_changed()
            || self.all_devices.is_changed()
    }

    /// One word for the mouse, or another for a gamepad, as the first player has them.
    pub fn either(&self, mouse: &str, pad: &str) -> String {
        if *self.device == Device::Gamepad { pad } else { mouse }.into()
    }

    /// A player's bindings.
    pub fn controls_of(&self, seat: Seat) -> &Controls {
        self.all_controls.get(seat)
    }

    /// Whether a player touched a gamepad last.
    pub fn has_gamepad(&self, seat: Seat) -> bool {
        *self.all_devices.get(seat) == Device::Gamepad
    }

    /// What is printed on a binding's key or button, on the device that a player uses.
    pub fn label(&self, seat: Seat, binding: Binding) -> String {
        self.labels.of(binding, *self.all_devices.get(seat), &self.words)
    }

    /// What is printed on a key.
    pub fn key_label(&self, key: KeyCode) -> String {
        self.labels.key(key, &self.words)
    }

    /// The message with one id for the mouse, or with another for a gamepad.
    pub(crate) fn say_either(&self, seat: Seat, mouse: &str, pad: &str) -> String {
        self.words.say(if self.has_gamepad(seat) { pad } else { mouse })
    }

    /// A row of hints: each one's cap, and the id of what it does.
    pub(crate) fn hints(&self, hints: &[(String, &str)]) -> impl Bundle + use<> {
        let actions: Vec<String> = hints.iter().map(|(_, id)| self.words.say(id)).collect();
        let said: Vec<(String, &str)> =
            hints.iter().zip(&actions).map(|((cap, _), action)| (cap.clone(), action.as_str())).collect();
        self.theme.hints(&said)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Theme>();
}

pub(crate) fn add_font(app: &mut App) {
    if let Some(mut fonts) = app.world_mut().get_resource_mut::<Assets<Font>>() {
        _ = fonts.insert(&FONT, Font::from_bytes(dejavu::sans::regular().to_vec()));
    }
}
