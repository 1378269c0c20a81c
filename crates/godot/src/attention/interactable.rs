//! Something to use, or to pick up and look at.

use setpiece::interaction::InspectConfig;

use super::{Subject, interactor::SetpieceInteractor};
use crate::shell::{
    prelude::*,
    saved,
    settings::{fault_of, warnings},
};

pub const GROUP: &str = "setpiece_interactables";

/// Makes its parent something to use, by standing near it, looking at it and pressing `setpiece_interact`.
///
/// Add it as a child of the thing. The best one in view gets a glow and a prompt. With [member inspects] on, using it holds it up before the camera, to be turned and read.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SetpieceInteractable {
    base: Base<Node3D>,
    /// Whether it can be used. A hidden or a paused one never can.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    /// What the prompt says. It is translated. With none it is "Use", or "Look" for a thing that is inspected.
    #[export]
    pub prompt: GString,
    /// How near the player must be.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 2.2)]
    pub reach: f32,
    /// The box to look at, around this node. With zero, it is the box around the parent's meshes.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    pub size: Vector3,

    /// Whether using it picks it up to be looked at. Only its drawing moves, so it shoves nothing.
    #[export_group(name = "Inspect")]
    #[export]
    pub inspects: bool,
    /// Its name, which is shown while it is held. It is translated.
    #[export]
    pub title: GString,
    /// What there is to read. It is translated.
    #[export(multiline)]
    pub text: GString,
    /// How long it takes to pick up, and to put back.
    #[export(range = (0.01, 10.0, 0.01, suffix = "s"))]
    #[init(val = InspectConfig::default().lift_time)]
    lift_time: f32,
    /// The share of the screen's height that it fills.
    #[export(range = (0.05, 1.5, 0.01))]
    #[init(val = InspectConfig::default().size)]
    held_size: f32,
    /// The energy of a lamp by the player's eye, so that it can be seen in a dark room.
    #[export(range = (0.0, 16.0, 0.01))]
    #[init(val = 0.6)]
    pub lamp_energy: f32,

    /// Metres from this node within which all of the thing lies, when that was last measured.
    pub extent: Option<f32>,
}

impl SetpieceInteractable {
    pub fn subject(&self) -> Subject {
        Subject::of(self.to_gd().upcast(), self.size)
    }

    pub fn inspect_config(&self) -> InspectConfig {
        InspectConfig { lift_time: self.lift_time, size: self.held_size, ..InspectConfig::default() }
    }

    pub fn is_usable(&self) -> bool {
        let base = self.base();
        self.enabled && self.reach >= 0.0 && base.is_visible_in_tree() && base.can_process()
    }
}

#[godot_api]
impl SetpieceInteractable {
    /// The player used it. The argument is the [SetpieceInteractor] through which they did.
    #[signal]
    fn interacted(interactor: Option<Gd<Node>>);
    /// It became the thing that a press would use.
    #[signal]
    fn focused();
    /// It stopped being that.
    #[signal]
    fn unfocused();
    /// The player has inspected it, and it is back in its place.
    #[signal]
    fn inspected();

    /// Whether it is enabled, for your game's save.
    #[func]
    fn save_state(&self) -> VarDictionary {
        saved::save(&self.base(), &self.enabled)
    }

    /// Puts back what [method save_state] gave. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(enabled) = saved::load(&self.base(), &state) else { return false };
        self.enabled = enabled;
        true
    }

    #[func(gd_self)]
    fn _find_interactor(node: Gd<Self>) {
        if node.is_inside_tree() {
            SetpieceInteractor::ensure_one(node.upcast());
        }
    }
}

#[godot_api]
impl INode3D for SetpieceInteractable {
    fn enter_tree(&mut self) {
        if !nodes::is_editor() {
            self.base_mut().add_to_group(GROUP);
            self.base_mut().call_deferred("_find_interactor", &[]);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([fault_of(&self.inspect_config()), super::size_warning(&self.base(), self.size)])
    }
}
