//! How prompts, captions and panels look.

use bevy::{prelude::*, text::FontSource};

use crate::input::{Binding, Device};

/// The look of all that Setpiece writes on the screen, apart from the automap. `UiScale` sizes it.
#[derive(Resource, Debug, Clone, Reflect)]
#[reflect(Resource, Default)]
pub struct Theme {
    /// Bevy's own font has only ASCII. Give one that has your game's letters.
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
        let (ink, paper, accent) =
            (Color::srgb_u8(244, 236, 220), Color::srgba_u8(26, 22, 22, 240), Color::srgb_u8(240, 180, 80));
        Self { font: default(), text_size: 20.0, ink, paper, accent }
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
        let (theme, hints) = (
            self.clone(),
            Vec::from_iter(hints.iter().map(|(cap, action)| (cap.clone(), action.to_string()))),
        );
        let spawn = move |row: &mut ChildSpawner| {
            hints.iter().for_each(|(cap, action)| _ = row.spawn(theme.hint(cap.clone(), action, 0.75)))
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

/// The keys that every mechanic shares. Prompts follow any change.
#[derive(Resource, Debug, Clone, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct Controls {
    /// Uses what has the focus, goes on with a dialogue, and puts a thing back.
    pub interact: Binding,
    /// Leaves a puzzle, and skips a cutscene.
    pub back: Binding,
    /// Pick out the choice before, and the next.
    pub choose: [Binding; 2],
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            interact: Binding::new(KeyCode::KeyE, GamepadButton::West),
            back: Binding::new(KeyCode::KeyQ, GamepadButton::East),
            choose: [
                Binding::new(KeyCode::KeyZ, GamepadButton::DPadLeft),
                Binding::new(KeyCode::KeyX, GamepadButton::DPadRight),
            ],
        }
    }
}

/// All that a prompt's looks depend on.
#[derive(bevy::ecs::system::SystemParam)]
pub struct Looks<'w> {
    /// Colours and font.
    pub theme: Res<'w, Theme>,
    /// The keys.
    pub controls: Res<'w, Controls>,
    /// The device in use.
    pub device: Res<'w, Device>,
}

impl Looks<'_> {
    /// Whether a prompt must be made again.
    pub fn is_changed(&self) -> bool {
        self.theme.is_changed() || self.controls.is_changed() || self.device.is_changed()
    }

    /// One word for the mouse, or another for a gamepad.
    pub fn either(&self, mouse: &str, pad: &str) -> String {
        if *self.device == Device::Gamepad { pad } else { mouse }.into()
    }
}

/// Brings the [`Theme`] and the [`Controls`]. The mechanics that need it bring it.
pub(crate) struct ThemePlugin;

impl Plugin for ThemePlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, crate::input::DevicesPlugin);
        app.init_resource::<Theme>().init_resource::<Controls>();
    }
}
