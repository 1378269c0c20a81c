//! Chooses what one player's key press would use, prompts for it, and holds up what they inspect.

use godot::classes::{Camera3D, InputEvent, InputEventMouseMotion, Theme};
use rustc_hash::FxHashMap;
use setpiece::{
    interaction::{Focus, FocusConfig},
    world::{Capsule, Filter, Hit, Placement, SurfaceId, World},
};
use setpiece_level::Masks;

use super::{ENGAGING, SetpieceInteractable, Viewer, inspection::Inspecting, interactable};
use crate::{
    shell::{
        actions,
        card::{Card, Contents},
        prelude::*,
        settings::{fault_of, warnings},
        visuals::Highlight,
        words,
    },
    world::SetpieceWorld,
};

const GROUP: &str = "setpiece_interactors";
/// Radians that a held thing turns for a pixel of the mouse, and in a second of a key or a stick.
const TURN_PER_PIXEL: f32 = 0.006;
const TURN_SPEED: f32 = 2.8;

/// A world in which ignoring an interactable ignores each of its bodies.
struct PastThings<'a> {
    world: &'a SetpieceWorld,
    masks: Masks,
    viewer: &'a [SurfaceId],
    things: &'a FxHashMap<SurfaceId, Vec<SurfaceId>>,
}

impl PastThings<'_> {
    fn ignored(&self, filter: Filter) -> Vec<SurfaceId> {
        let of_thing = filter.ignore.and_then(|thing| self.things.get(&thing));
        self.viewer.iter().chain(of_thing.into_iter().flatten()).copied().collect()
    }
}

impl World for PastThings<'_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.world.view(self.masks, &self.ignored(filter)).cast(shape, direction, reach, filter)
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.world.view(self.masks, &self.ignored(filter)).nearest(shape, reach, filter)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        self.world.view(self.masks, &[]).placement(surface)
    }
}

/// Chooses which [SetpieceInteractable] the player's key would use, shows its prompt, and holds up what they inspect.
///
/// A scene with interactables gets one by itself. Add your own to tune it, to give it a theme, or to hear of every use in one place.
///
/// Its panel is a `PanelContainer` with the theme type variation `SetpieceCard`.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct SetpieceInteractor {
    base: Base<Node>,
    /// The camera that the player looks through. With none it is the current one.
    #[export]
    camera: NodeRef<Camera3D>,
    /// The layers that hide a thing.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    sight_mask: u32,
    /// Whether it reads `setpiece_interact`. If not, call [method interact].
    #[export]
    #[init(val = true)]
    reads_input: bool,

    /// How far the view may miss a thing.
    #[export_group(name = "Focus")]
    #[export(range = (0.0, 85.0, 0.1, radians_as_degrees))]
    #[init(val = FocusConfig::default().angle)]
    angle: f32,
    /// How much better another thing must be to take the focus. More flickers less.
    #[export(range = (0.0, 85.0, 0.1, radians_as_degrees))]
    #[init(val = FocusConfig::default().loyalty)]
    loyalty: f32,
    /// How long the focus outlasts something passing in front.
    #[export(range = (0.0, 5.0, 0.01, suffix = "s"))]
    #[init(val = FocusConfig::default().grace)]
    grace: f32,

    /// Whether it shows prompts and the text of what is inspected. Turn it off to draw your own.
    #[export_group(name = "Look")]
    #[export]
    #[init(val = true)]
    shows_panel: bool,
    /// The theme of that panel.
    #[export]
    theme: Option<Gd<Theme>>,
    /// The glow on the thing that has the focus. Make it clear for none.
    #[export]
    #[init(val = Color::from_rgb(1.0, 0.85, 0.5))]
    highlight: Color,

    world: Option<Gd<SetpieceWorld>>,
    /// Whether an interactable made it, for want of one of the game's.
    is_implicit: bool,
    focus: Focus,
    /// The things that are near, each with its bodies.
    near: FxHashMap<SurfaceId, Vec<SurfaceId>>,
    focused: NodeRef<SetpieceInteractable>,
    inspecting: Option<Inspecting>,
    glow: Highlight,
    card: Card,
    complaints: Complaints,
}

impl SetpieceInteractor {
    pub fn ensure_one(beside: Gd<Node>) {
        if nodes::in_group::<Self>(&beside, GROUP).iter().all(|node| node.is_queued_for_deletion()) {
            let mut interactor = Self::new_alloc();
            interactor.bind_mut().is_implicit = true;
            nodes::add_internal(&mut nodes::scene_root(beside), &interactor);
        }
    }

    fn focus_config(&self) -> FocusConfig {
        FocusConfig { angle: self.angle, loyalty: self.loyalty, grace: self.grace }
    }

    fn viewer(&self) -> Option<Viewer> {
        Some(Viewer::of(&self.camera.in_tree().or_else(|| nodes::current_camera(&self.base()))?))
    }

    /// Tells the focus of the things that are near a head, and of no others.
    fn list_things(&mut self, head: Vec3) {
        let mut gone = std::mem::take(&mut self.near);
        for mut node in nodes::in_group::<SetpieceInteractable>(&self.base(), interactable::GROUP) {
            let id = nodes::surface_of(node.instance_id());
            let place = node.get_global_position().to_core();
            let mut thing = node.bind_mut();
            let is_far = thing
                .extent
                .is_some_and(|extent| place.distance(head) > super::ROOM_TO_GROW * (extent + thing.reach));
            if is_far || !thing.is_usable() {
                continue;
            }
            let subject = thing.subject();
            let target = subject.target(id);
            thing.extent = Some(subject.extent_from(place));
            self.focus.insert(target, thing.reach);
            self.near.insert(id, gone.remove(&id).unwrap_or_else(|| subject.bodies()));
        }
        for id in gone.into_keys() {
            self.focus.remove(id);
        }
    }

    fn choose(&mut self, world: &SetpieceWorld, seconds: f32) -> Option<Gd<SetpieceInteractable>> {
        let Some(viewer) = self.viewer().filter(|_| !super::is_engaged(&self.base())) else {
            self.focus.clear();
            return None;
        };
        self.list_things(viewer.head);
        let config = self.complaints.valid(&self.to_node(), self.focus_config());
        let view = PastThings {
            world,
            masks: Masks::all(self.sight_mask),
            viewer: &viewer.bodies,
            things: &self.near,
        };
        nodes::node_of(self.focus.step(&config, &viewer.view, viewer.head, seconds, &view)?)?.try_cast().ok()
    }

    fn set_focused(&mut self, thing: Option<Gd<SetpieceInteractable>>) {
        let earlier = self.focused.get();
        if thing == earlier {
            return;
        }
        self.glow.clear();
        if let Some(earlier) = earlier {
            nodes::emit_later(earlier.upcast(), "unfocused", &[]);
        }
        if let Some(thing) = &thing {
            nodes::emit_later(thing.clone().upcast(), "focused", &[]);
            if self.highlight.a > 0.0 {
                self.glow.show(&thing.bind().subject().meshes(), self.highlight);
            }
        }
        self.emit_later("focus_changed", &[thing.to_variant()]);
        self.focused = thing.into();
    }

    fn end_inspection(&mut self) {
        if self.inspecting.take().is_some() {
            self.base_mut().remove_from_group(ENGAGING);
        }
    }

    fn hold_up(&mut self, world: &SetpieceWorld, seconds: f32) {
        let viewer = self.viewer();
        let node = self.to_node();
        let Some(inspecting) = &mut self.inspecting else { return };
        let (Some(thing), Some(mut viewer)) = (inspecting.thing.in_tree(), viewer) else {
            return self.end_inspection();
        };
        if self.reads_input {
            let sticks = actions::MOVE.read() + actions::LOOK.read();
            inspecting.turn += sticks * Vec2::new(1.0, -1.0) * TURN_SPEED * seconds;
        }
        let config = self.complaints.valid(&node, thing.bind().inspect_config());
        viewer.bodies.extend(thing.bind().subject().bodies());
        let view = world.view(Masks::all(self.sight_mask), &viewer.bodies);
        if !inspecting.step(&thing.bind(), &config, viewer.view, seconds, &view) {
            nodes::emit_later(thing.upcast(), "inspected", &[]);
            self.end_inspection();
        }
    }

    fn contents(&self) -> Option<Contents> {
        if let Some(inspecting) = &self.inspecting {
            let thing = inspecting.thing.get().filter(|_| !inspecting.puts_back)?;
            let thing = thing.bind();
            let turn = words::say(if actions::uses_gamepad() { "control-stick" } else { "control-mouse" });
            return Some(Contents {
                title: words::translate(&thing.title.to_string()),
                text: words::translate(&thing.text.to_string()),
                hints: vec![(turn, words::say("turn")), (actions::INTERACT.label(), words::say("put-back"))],
            });
        }
        let thing = self.focused.get()?;
        let thing = thing.bind();
        let prompt = if thing.prompt.is_empty() {
            words::say(if thing.inspects { "look" } else { "use" })
        } else {
            words::translate(&thing.prompt.to_string())
        };
        Some(Contents { hints: vec![(actions::INTERACT.label(), prompt)], ..Contents::default() })
    }

    fn take_event(&self) {
        if let Some(mut viewport) = self.base().get_viewport() {
            viewport.set_input_as_handled();
        }
    }
}

#[godot_api]
impl SetpieceInteractor {
    /// Another thing has the focus, or none has.
    #[signal]
    fn focus_changed(thing: Option<Gd<SetpieceInteractable>>);
    /// The player used a thing.
    #[signal]
    fn interacted(thing: Gd<SetpieceInteractable>);

    /// Whether an inspection or a puzzle has the attention of the player in a node's viewport. Your own controller should stand still while it does.
    #[func]
    fn is_engaged(beside: Option<Gd<Node>>) -> bool {
        beside.is_some_and(|node| node.is_inside_tree() && super::is_engaged(&node))
    }

    /// The thing that a press would use, or null.
    #[func]
    fn get_focused(&self) -> Option<Gd<SetpieceInteractable>> {
        self.focused.get()
    }

    /// Uses the thing that has the focus, as the player's key does, and says whether there was one.
    #[func]
    fn interact(&mut self) -> bool {
        let Some(thing) = self.focused.in_tree().filter(|thing| thing.bind().is_usable()) else {
            return false;
        };
        nodes::emit_later(thing.clone().upcast(), "interacted", &[self.to_gd().to_variant()]);
        self.emit_later("interacted", &[thing.to_variant()]);
        if thing.bind().inspects {
            self.inspect(Some(thing));
        }
        true
    }

    /// Hands a thing to the player to look at, wherever it is.
    #[func]
    fn inspect(&mut self, thing: Option<Gd<SetpieceInteractable>>) {
        let Some(thing) = thing.filter(|thing| thing.is_inside_tree() && self.world.is_some()) else {
            return;
        };
        self.set_focused(None);
        self.end_inspection();
        let inspecting = Inspecting::begin(&thing, &mut self.base_mut());
        self.inspecting = Some(inspecting);
        self.base_mut().add_to_group(ENGAGING);
    }

    /// Turns the thing that is held by some radians, rightward and downward.
    #[func]
    fn turn_held(&mut self, by: Vector2) {
        if let Some(inspecting) = &mut self.inspecting {
            inspecting.turn += by.to_core();
        }
    }

    /// Puts back the thing that is held, as the player's key does.
    #[func]
    fn put_back(&mut self) {
        if let Some(inspecting) = &mut self.inspecting {
            inspecting.puts_back = true;
        }
    }

    /// Where the middle of the thing that is held is drawn, or the identity while none is.
    #[func]
    fn get_held_transform(&self) -> Transform3D {
        let held = self.inspecting.as_ref().and_then(|inspecting| inspecting.held);
        held.map(|held| held.placement.to_engine()).unwrap_or_default()
    }
}

#[godot_api]
impl INode for SetpieceInteractor {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::VIEWER_PRIORITY);
        self.world = world;
        if self.world.is_none() {
            return;
        }
        for mut other in nodes::in_group::<Self>(&self.base(), GROUP) {
            if other != self.to_gd() && other.bind().is_implicit {
                other.queue_free();
            }
        }
        self.base_mut().add_to_group(GROUP);
    }

    fn exit_tree(&mut self) {
        if self.world.take().is_none() {
            return;
        }
        self.end_inspection();
        self.set_focused(None);
        // Things in other scenes, which stay, need another.
        for mut thing in nodes::in_group::<SetpieceInteractable>(&self.base(), interactable::GROUP) {
            thing.call_deferred("_find_interactor", &[]);
        }
    }

    fn physics_process(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return };
        world.bind_mut().step(seconds);
        let thing = self.choose(&world.bind(), seconds);
        self.set_focused(thing);
    }

    fn process(&mut self, seconds: f32) {
        let Some(world) = self.world.clone() else { return };
        self.hold_up(&world.bind(), seconds);
        let contents = self.contents().filter(|_| self.shows_panel);
        self.card.show(&mut self.to_node(), self.theme.as_ref(), contents);
    }

    /// A held thing takes the mouse before the game's own controller can turn the view with it.
    fn input(&mut self, event: Gd<InputEvent>) {
        actions::notice_device(&event);
        let Some(inspecting) = self.inspecting.as_mut().filter(|_| self.reads_input) else { return };
        if actions::INTERACT.is_pressed_by(&event) || actions::BACK.is_pressed_by(&event) {
            inspecting.puts_back = true;
        } else if let Ok(motion) = event.try_cast::<InputEventMouseMotion>() {
            inspecting.turn += motion.get_screen_relative().to_core() * TURN_PER_PIXEL;
        } else {
            return;
        }
        self.take_event();
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        if self.world.is_some()
            && self.reads_input
            && actions::INTERACT.is_pressed_by(&event)
            && self.interact()
        {
            self.take_event();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([fault_of(&self.focus_config())])
    }
}
