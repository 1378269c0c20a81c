//! A panel at the foot of the screen, for a prompt, an inspected thing's text, or hints.
//!
//! It is a `PanelContainer` with the theme type variation `SetpieceCard`, which holds `Label`s.

use godot::{
    builtin::Side,
    classes::{
        CanvasLayer, Label, PanelContainer, StyleBoxFlat, Theme, VBoxContainer,
        control::{GrowDirection, LayoutPreset, MouseFilter},
        node::{AutoTranslateMode, ProcessMode},
        text_server::AutowrapMode,
    },
    global::HorizontalAlignment,
    prelude::*,
};

use super::{nodes, refs::NodeRef};

const VARIATION: &str = "SetpieceCard";
/// Pixels from the foot of the screen, and the width at which text wraps.
const MARGIN: f32 = 48.0;
const TEXT_WIDTH: f32 = 520.0;

/// What a card says, in the player's language.
#[derive(Default, Clone, PartialEq)]
pub struct Contents {
    pub title: String,
    pub text: String,
    /// Each control, and what it does.
    pub hints: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Card {
    layer: NodeRef<CanvasLayer>,
    shown: Option<Contents>,
}

/// Hides a card while the node that shows it is paused, so that no prompt shows through a menu.
#[derive(GodotClass)]
#[class(init, internal, base = CanvasLayer)]
struct SetpieceCardLayer {
    base: Base<CanvasLayer>,
}

#[godot_api]
impl godot::classes::ICanvasLayer for SetpieceCardLayer {
    fn process(&mut self, _seconds: f32) {
        let is_playing = self.base().get_parent().is_some_and(|parent| parent.can_process());
        self.base_mut().set_visible(is_playing);
    }
}

pub fn layer_hidden_in_pause() -> Gd<CanvasLayer> {
    let mut layer = SetpieceCardLayer::new_alloc();
    layer.set_process_mode(ProcessMode::ALWAYS);
    layer.upcast()
}

impl Card {
    pub fn show(&mut self, parent: &mut Node, theme: Option<&Gd<Theme>>, contents: Option<Contents>) {
        if self.shown == contents {
            return;
        }
        self.layer.free();
        if let Some(contents) = &contents {
            let mut layer = layer_hidden_in_pause();
            let mut panel = panel_of(contents);
            panel.set_theme(theme);
            layer.add_child(&panel);
            nodes::add_internal(parent, &layer);
            if !has_themed_panel(theme) {
                panel.add_theme_stylebox_override("panel", &usual_style());
            }
            self.layer = NodeRef::new(&layer);
        }
        self.shown = contents;
    }
}

fn has_themed_panel(theme: Option<&Gd<Theme>>) -> bool {
    let project = godot::classes::ThemeDb::singleton().get_project_theme();
    let mut themes = theme.into_iter().chain(&project);
    themes
        .any(|theme| theme.has_stylebox("panel", VARIATION) || theme.has_stylebox("panel", "PanelContainer"))
}

fn usual_style() -> Gd<StyleBoxFlat> {
    let mut style = StyleBoxFlat::new_gd();
    style.set_bg_color(Color::from_rgba(0.07, 0.06, 0.06, 0.85));
    style.set_corner_radius_all(8);
    style.set_content_margin_all(12.0);
    style
}

fn panel_of(contents: &Contents) -> Gd<PanelContainer> {
    let mut column = VBoxContainer::new_alloc();
    column.set_mouse_filter(MouseFilter::IGNORE);
    if !contents.title.is_empty() {
        let mut title = label_of(&contents.title);
        title.set_theme_type_variation("HeaderMedium");
        column.add_child(&title);
    }
    if !contents.text.is_empty() {
        let mut text = label_of(&contents.text);
        text.set_autowrap_mode(AutowrapMode::WORD_SMART);
        text.set_custom_minimum_size(Vector2::new(TEXT_WIDTH, 0.0));
        column.add_child(&text);
    }
    let hints: Vec<String> =
        contents.hints.iter().map(|(control, deed)| format!("[{control}] {deed}")).collect();
    column.add_child(&label_of(&hints.join("     ")));

    let mut panel = PanelContainer::new_alloc();
    panel.set_theme_type_variation(VARIATION);
    panel.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    panel.set_mouse_filter(MouseFilter::IGNORE);
    panel.set_anchors_preset(LayoutPreset::CENTER_BOTTOM);
    panel.set_h_grow_direction(GrowDirection::BOTH);
    panel.set_v_grow_direction(GrowDirection::BEGIN);
    panel.set_offset(Side::TOP, -MARGIN);
    panel.set_offset(Side::BOTTOM, -MARGIN);
    panel.add_child(&column);
    panel
}

fn label_of(text: &str) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_text(text);
    label.set_horizontal_alignment(HorizontalAlignment::CENTER);
    label
}
