//! Notices when the player looks at something, and means it.

use std::f32::consts::{FRAC_PI_2, TAU};

use godot::classes::{Camera3D, CanvasLayer, Control, IControl, control::MouseFilter};
use setpiece::gaze::{Event, Gaze, GazeConfig, View};
use setpiece_level::Masks;

use super::{Subject, Viewer};
use crate::{
    shell::{
        prelude::*,
        saved,
        settings::{fault_of, warnings},
    },
    world::SetpieceWorld,
};

/// The ring's radius and thickness in pixels, and the straight pieces that it is drawn with.
const RING_RADIUS: f32 = 20.0;
const RING_WIDTH: f32 = 5.0;
const RING_PIECES: i32 = 48;

/// What counts as looking at something.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpieceGazeConfig {
    /// How long a look must last to show intent.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = GazeConfig::default().dwell)]
    dwell: f32,
    /// From farther away, a look does not count.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = GazeConfig::default().range)]
    range: f32,
    /// The part of the screen that some of the thing must be in. The screen runs from -1 to 1, rightward and upward.
    #[export]
    #[init(val = rect_of(GazeConfig::default().bounds))]
    bounds: Rect2,
}

fn rect_of([min, max]: [Vec2; 2]) -> Rect2 {
    Rect2::from_position_end(min.to_engine(), max.to_engine())
}

impl ConfigResource for SetpieceGazeConfig {
    type Config = GazeConfig;

    fn to_config(&self) -> GazeConfig {
        let bounds = [self.bounds.position.to_core(), self.bounds.end().to_core()];
        GazeConfig { dwell: self.dwell, range: self.range, bounds }
    }
}

/// The ring that fills while a look lasts.
#[derive(GodotClass)]
#[class(init, internal, base = Control)]
struct SetpieceGazeRing {
    base: Base<Control>,
    progress: f32,
    colour: Color,
}

#[godot_api]
impl IControl for SetpieceGazeRing {
    fn draw(&mut self) {
        let filled = (self.colour, self.progress * TAU);
        for (colour, angle) in [(Color::from_rgba(0.07, 0.06, 0.06, 0.7), TAU), filled] {
            let mut base = self.base_mut();
            let arc = base.draw_arc_ex(
                Vector2::ZERO,
                RING_RADIUS,
                -FRAC_PI_2,
                angle - FRAC_PI_2,
                RING_PIECES,
                colour,
            );
            arc.width(RING_WIDTH).antialiased(true).done();
        }
    }
}

/// Notices when the player looks at its parent, and when they keep looking.
///
/// Add it as a child of the thing. It is looked at when any part of it is near the middle of the screen, and no collider hides it.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SetpieceGaze {
    base: Base<Node3D>,
    /// Whether a look counts. A hidden thing is never looked at.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// What counts as looking.
    #[export]
    config: ConfigRef<SetpieceGazeConfig>,
    /// The box to look at, around this node. With zero, it is the box around the parent's meshes.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    size: Vector3,
    /// The camera that looks. With none it is the current one.
    #[export]
    camera: NodeRef<Camera3D>,
    /// The layers that hide the thing.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    sight_mask: u32,
    /// The colour of the ring that fills during a look. Make it clear to draw your own from [method get_progress].
    #[export]
    #[init(val = Color::from_rgb(1.0, 0.8, 0.35))]
    ring_colour: Color,

    world: Option<Gd<SetpieceWorld>>,
    gaze: Gaze,
    /// Metres from this node within which all of the thing lay, when that was last measured.
    extent: Option<f32>,
    ring: NodeRef<SetpieceGazeRing>,
    complaints: Complaints,
}

impl SetpieceGaze {
    /// Whether the thing is so far from a view that it need not be measured.
    fn is_far_from(&self, view: &View, config: &GazeConfig) -> bool {
        let Some(radius) = self.extent.map(|extent| extent * super::ROOM_TO_GROW) else { return false };
        let (direction, distance) =
            (self.base().get_global_position().to_core() - view.eye).normalize_and_length();
        if distance <= radius {
            return false;
        }
        let ahead = view.ray(Vec2::ZERO);
        let [min, max] = config.bounds;
        let widest = view.ray(min.abs().max(max.abs())).angle_between(ahead);
        distance - radius > config.range
            || direction.angle_between(ahead) > widest + (radius / distance).asin()
    }

    fn hide_ring(&mut self) {
        if let Some(mut layer) = self.ring.get().and_then(|ring| ring.get_parent()) {
            layer.queue_free();
        }
        self.ring = NodeRef::default();
    }

    fn show_ring(&mut self, at: Vector2) {
        let mut ring = self.ring.get().unwrap_or_else(|| {
            let mut ring = SetpieceGazeRing::new_alloc();
            ring.set_mouse_filter(MouseFilter::IGNORE);
            let mut layer = crate::shell::card::layer_hidden_in_pause();
            layer.add_child(&ring);
            nodes::add_internal::<CanvasLayer>(&mut self.base_mut(), &layer);
            ring
        });
        self.ring = NodeRef::new(&ring);
        ring.bind_mut().progress = self.gaze.progress();
        ring.bind_mut().colour = self.ring_colour;
        ring.set_position(at);
        ring.queue_redraw();
    }
}

#[godot_api]
impl SetpieceGaze {
    /// The player's gaze came to the thing.
    #[signal]
    fn began();
    /// It stayed for the whole dwell. That happens again only once it has left.
    #[signal]
    fn dwelt();
    /// It left, or the thing was disabled or hidden.
    #[signal]
    fn ended();

    /// How much of the dwell has passed, from 0 to 1.
    #[func]
    fn get_progress(&self) -> f32 {
        self.gaze.progress()
    }

    /// Whether it is enabled, and how long it has been looked at, for your game's save.
    #[func]
    fn save_state(&self) -> VarDictionary {
        saved::save(&self.base(), &(self.enabled, self.gaze))
    }

    /// Puts back what [method save_state] gave. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some((enabled, gaze)) = saved::load(&self.base(), &state) else { return false };
        self.enabled = enabled;
        self.gaze = gaze;
        true
    }
}

#[godot_api]
impl INode3D for SetpieceGaze {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::VIEWER_PRIORITY);
        self.world = world;
    }

    fn exit_tree(&mut self) {
        self.world = None;
    }

    fn physics_process(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return };
        world.bind_mut().step(seconds);
        let Some(camera) = self.camera.in_tree().or_else(|| nodes::current_camera(&self.base())) else {
            return;
        };
        let config = self.complaints.valid(&self.to_node(), self.config.read());
        let is_on = self.enabled && self.base().is_visible_in_tree() && !super::is_engaged(&self.base());
        if self.gaze == Gaze::Away && (!is_on || self.is_far_from(&super::view_of(&camera), &config)) {
            return;
        }
        let mut viewer = Viewer::of(&camera);
        let subject = Subject::of(self.to_gd().upcast(), self.size);
        let target = subject.target(nodes::surface_of(self.base().instance_id()));
        self.extent = Some(subject.extent_from(self.base().get_global_position().to_core()));
        viewer.bodies.extend(subject.bodies());
        let world = world.bind();
        let view = world.view(Masks::all(self.sight_mask), &viewer.bodies);
        match self.gaze.step(&config, &viewer.view, is_on.then_some(&target), seconds, &view) {
            Some(Event::Began) => self.emit_later("began", &[]),
            Some(Event::Dwelt) => self.emit_later("dwelt", &[]),
            Some(Event::Ended) => self.emit_later("ended", &[]),
            _ => {}
        }
        drop(world);
        if matches!(self.gaze, Gaze::Dwelling(_)) && self.ring_colour.a > 0.0 {
            let at = viewer.view.project(target.centre()).unwrap_or_default();
            self.show_ring(super::pixel_of(&camera, at.clamp(Vec2::splat(-0.9), Vec2::splat(0.9))));
        } else {
            self.hide_ring();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([fault_of(&self.config.read()), super::size_warning(&self.base(), self.size)])
    }
}
