//! The control that shows the map, in a corner or open, and takes the player's input for it.

use godot::{
    classes::{
        Control, IControl, InputEvent, InputEventMouseMotion, control::MouseFilter, node::ProcessMode,
    },
    global::MouseButtonMask,
};
use setpiece::automap::{Caption, Framing, Legend, Mode, View, ViewControls, ViewInput};

use super::{
    SetpieceAutomap,
    painter::{Icons, Painter},
    picture::Picture,
};
use crate::shell::{actions, prelude::*, words};

/// Pixels between the corner map and the edges.
const CORNER_MARGIN: f32 = 14.0;

/// Shows a [SetpieceAutomap]: in its top right corner, or over all of itself when the map is open.
///
/// An automap has one already. Add your own, and turn [member SetpieceAutomap.shows_screen] off, to put the map in a menu or in one part of a split screen.
///
/// Under the theme type `SetpieceMapScreen` it takes `font`, `font_size` and `font_color`; the style boxes `corner_frame`, `bar` and `key`; and an icon for `player` and for each kind of marker.
#[derive(GodotClass)]
#[class(init, tool, base = Control)]
pub struct SetpieceMapScreen {
    base: Base<Control>,
    /// The map to show. With none it is the first in the tree.
    #[export]
    pub automap: NodeRef<SetpieceAutomap>,
    /// The corner map's side, as a share of this control's height. With 0 there is none.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.3)]
    corner_size: f32,
    /// How much of the level the corner map shows from side to side.
    #[export(range = (1.0, 500.0, 0.1, suffix = "m"))]
    #[init(val = 40.0)]
    corner_span: f32,
    /// Whether it reads the `setpiece_map` actions, and shows their keys.
    #[export]
    #[init(val = true)]
    reads_input: bool,

    picture: Option<Picture>,
    icons: Icons,
    view: View,
    framing: Option<Framing>,
    /// What events have asked of the view since the last frame.
    mouse: ViewControls,
    presses: ViewInput,
}

impl SetpieceMapScreen {
    fn found_automap(&self) -> Option<Gd<SetpieceAutomap>> {
        if nodes::is_editor() {
            return None;
        }
        let first = || self.base().get_tree().get_first_node_in_group(super::GROUP)?.try_cast().ok();
        self.automap.in_tree().or_else(first)
    }

    fn frame(&self, is_open: bool) -> Rect2 {
        let size = self.base().get_size();
        if is_open {
            return Rect2::new(Vector2::ZERO, size);
        }
        let side = (size.y * self.corner_size.clamp(0.0, 1.0)).round();
        Rect2::new(Vector2::new(size.x - side - CORNER_MARGIN, CORNER_MARGIN), Vector2::splat(side))
    }

    fn view_input(&mut self, seconds: f32) -> ViewInput {
        let mut controls = std::mem::take(&mut self.mouse);
        if self.reads_input {
            controls.tumble_stick = actions::LOOK.read();
            controls.pan_stick = actions::MOVE.read();
            controls.zoom_axis = actions::axis_between(actions::MAP_ZOOM_OUT, actions::MAP_ZOOM_IN);
            controls.height_axis = actions::axis_between(actions::MAP_DOWN, actions::MAP_UP);
        }
        let ViewInput { recentre, toggle_first_person, .. } = std::mem::take(&mut self.presses);
        ViewInput { recentre, toggle_first_person, ..controls.input(seconds) }
    }

    /// None while there is no picture to show.
    fn aim(&mut self, automap: &mut SetpieceAutomap, seconds: f32) -> Option<Framing> {
        if !automap.is_open {
            self.view = View::default();
        }
        let head = automap
            .head(true)
            .filter(|_| automap.has_map() && automap.chosen_mode() != Some(Mode::Disabled))?;
        if !automap.is_open {
            let is_shown = self.corner_size > 0.0 && automap.base().can_process();
            return is_shown.then(|| Framing::corner(automap.fog(), head, self.corner_span));
        }
        let node = automap.to_gd().upcast::<Node>();
        let config = automap.complaints.valid(&node, automap.config.read().view);
        let input = self.view_input(seconds);
        Some(Framing::open(automap.fog(), head, &mut self.view, &config, &input, seconds))
    }

    /// Acts on an event while the map is open, and says whether that was the map's.
    fn take_event(&mut self, event: &Gd<InputEvent>, automap: &mut SetpieceAutomap) -> bool {
        if actions::MAP_PALETTE.is_pressed_by(event) {
            automap.next_palette();
        } else if actions::MAP_MODE.is_pressed_by(event) {
            automap.next_mode();
        } else if actions::MAP_RECENTRE.is_pressed_by(event) {
            self.presses.recentre = true;
        } else if actions::MAP_FIRST_PERSON.is_pressed_by(event) {
            self.presses.toggle_first_person = true;
        } else {
            return false;
        }
        true
    }
}

fn hints() -> Vec<(String, String)> {
    let pair =
        |first: actions::Action, second: actions::Action| format!("{} {}", first.label(), second.label());
    let or_mouse = |keys: String, mouse: &str| {
        if actions::uses_gamepad() { keys } else { format!("{keys} / {}", words::say(mouse)) }
    };
    let hints = [
        (or_mouse(actions::MOVE.label(), "control-right-drag"), "map-pan"),
        (or_mouse(actions::LOOK.label(), "control-drag"), "map-tumble"),
        (or_mouse(pair(actions::MAP_ZOOM_OUT, actions::MAP_ZOOM_IN), "control-wheel"), "map-zoom"),
        (pair(actions::MAP_DOWN, actions::MAP_UP), "map-height"),
        (actions::MAP_RECENTRE.label(), "map-recentre"),
        (actions::MAP_FIRST_PERSON.label(), "map-first-person"),
        (actions::MAP_PALETTE.label(), "map-palette"),
        (actions::MAP_MODE.label(), "map-mode"),
        (actions::MAP.label(), "map-close"),
    ];
    hints.map(|(control, deed)| (control, words::say(deed))).into()
}

#[godot_api]
impl SetpieceMapScreen {
    /// Where the map's camera is in the level, or the identity while nothing is shown.
    #[func]
    fn get_camera_transform(&self) -> Transform3D {
        self.framing.map(|framing| framing.camera.to_engine()).unwrap_or_default()
    }
}

#[godot_api]
impl IControl for SetpieceMapScreen {
    fn ready(&mut self) {
        if nodes::is_editor() {
            return;
        }
        actions::define_missing();
        let mut base = self.base_mut();
        nodes::set_usual_priority(&mut base, nodes::VIEWER_PRIORITY);
        // It goes on working through the pause that the open map makes.
        base.set_process_mode(ProcessMode::ALWAYS);
        base.set_mouse_filter(MouseFilter::IGNORE);
        let picture = Picture::spawn(&mut base);
        drop(base);
        self.picture = Some(picture);
    }

    fn process(&mut self, seconds: f32) {
        if nodes::is_editor() {
            return;
        }
        self.base_mut().queue_redraw();
        self.framing = None;
        let Some(mut automap) = self.found_automap().filter(|_| self.base().is_visible_in_tree()) else {
            return;
        };
        let mut automap = automap.bind_mut();
        if automap.has_paused {
            automap.collect_bake(0.0);
        }
        self.base_mut().set_mouse_filter(if automap.is_open {
            MouseFilter::STOP
        } else {
            MouseFilter::IGNORE
        });
        self.framing = self.aim(&mut automap, seconds);
        // The window may be stretched, and the picture has one texel for each of its pixels.
        let stretch = self.base().get_viewport_transform() * self.base().get_global_transform();
        let pixels = self.frame(automap.is_open).size * stretch.scale().abs();
        if let (Some(framing), Some(picture)) = (&self.framing, &mut self.picture) {
            let palette = automap.chosen_palette().unwrap_or_default();
            picture.draw(&mut automap.exploration, framing, &palette, pixels);
        }
    }

    fn draw(&mut self) {
        let Some(automap) = self.found_automap() else { return };
        let automap = automap.bind();
        let is_open = automap.is_open;
        let framing = self.framing.filter(|framing| framing.is_open == is_open);
        let mode = automap.chosen_mode().unwrap_or_default();
        let palette = automap.chosen_palette().unwrap_or_default();
        let frame = self.frame(is_open);
        let painter = Painter::new(self.to_gd().upcast(), palette);
        let Some(mut painter) = painter.filter(|_| frame.has_area() && (is_open || framing.is_some())) else {
            return;
        };

        painter.floor(frame, framing.and(self.picture.as_ref()).and_then(Picture::texture));
        if let Some(framing) = &framing {
            let size = frame.size.to_core();
            let markers = framing.pins(&automap.exploration.markers, automap.fog(), size);
            for pin in markers.filter(|_| mode == Mode::Markers).chain(framing.arrow(size)) {
                painter.pin(&pin, frame, is_open, &mut self.icons);
            }
        }
        if !is_open {
            let hint =
                self.reads_input.then(|| words::say_with("map-hint", &[("key", &actions::MAP.label())]));
            return painter.corner(frame, hint.as_deref());
        }
        let title =
            Caption::title(automap.exploration.map(), mode, framing.map_or(0.0, |framing| framing.focus.y));
        let status = Caption::status(self.view.is_first_person(), mode, &palette);
        let status: Vec<String> = status.into_iter().map(words::say_caption).collect();
        painter.heading(frame, &words::say_caption(title), &status.join("  |  "));
        if let Some(framing) = &framing {
            painter.legend(
                frame,
                &Legend::new(&automap.exploration, framing, &palette, mode),
                &mut self.icons,
            );
        }
        if self.reads_input {
            painter.hints(frame, &hints());
        }
    }

    fn gui_input(&mut self, event: Gd<InputEvent>) {
        if !self.reads_input {
            return;
        }
        self.mouse.wheel += actions::wheel_of(&event);
        if let Ok(motion) = event.try_cast::<InputEventMouseMotion>() {
            if motion.get_button_mask().is_set(MouseButtonMask::LEFT) {
                self.mouse.tumble_drag += motion.get_relative().to_core();
            } else if motion.get_button_mask().is_set(MouseButtonMask::RIGHT) {
                self.mouse.pan_drag += motion.get_relative().to_core();
            }
        }
        self.base_mut().accept_event();
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        let is_listening = self.reads_input && self.base().is_visible_in_tree();
        let Some(mut automap) = self.found_automap().filter(|_| is_listening) else { return };
        actions::notice_device(&event);
        let is_open = automap.bind().is_open;
        let toggles = actions::MAP.is_pressed_by(&event) || (is_open && event.is_action_pressed("ui_cancel"));
        // A menu that has paused the game keeps the map shut.
        if toggles && (is_open || automap.can_process()) {
            automap.bind_mut().set_open(!is_open);
        } else if !(is_open && self.take_event(&event, &mut automap.bind_mut())) {
            return;
        }
        if let Some(mut viewport) = self.base().get_viewport() {
            viewport.set_input_as_handled();
        }
    }
}
