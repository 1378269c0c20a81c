//! A ready player, in first or third person.

mod config;
mod controls;
mod eyes;
mod mannequin;

use godot::classes::{
    Camera3D, CapsuleShape3D, CharacterBody3D, CollisionShape3D, ICharacterBody3D, InputEvent, RigidBody3D,
};
use serde::{Deserialize, Serialize};
use setpiece::{
    character::{CameraConfig, CharacterInput, Look, Stance},
    curves::yaw_of,
    logic::{Body, Inventory},
    player::{Player, PlayerConfig, PlayerOutcome, Shove, Surroundings},
    vault::Style,
    world::SurfaceId,
};
use setpiece_level::Masks;

pub use self::config::SetpiecePlayerConfig;
use self::{config::SetpieceCameraConfig, eyes::Eyes, mannequin::Mannequin};
use crate::{
    attention,
    level::SetpieceVisitor,
    shell::{
        actions,
        prelude::*,
        saved::{self, Linked},
        settings::{fault_of, warn_if, warnings},
    },
    vault::{self, Holds, SetpieceVaultConfig, Tuning},
    world::SetpieceWorld,
};

#[derive(Serialize, Deserialize)]
struct Saved {
    player: Linked<Player>,
    look: Look,
    inventory: Inventory,
}

/// A ready player, in first or third person, who climbs stairs, vaults, rides platforms, swims and climbs ladders.
///
/// Its origin is at the feet. It brings its own capsule, camera and model, so it needs no children. `Area3D`s see it, and it pushes rigid bodies.
///
/// It moves itself, so do not call `move_and_slide` on it, and ask [method get_stance] in place of `is_on_floor`. To teleport it, set its position.
#[derive(GodotClass)]
#[class(init, tool, base = CharacterBody3D)]
pub struct SetpiecePlayer {
    base: Base<CharacterBody3D>,
    /// Its size, and how it moves.
    #[export]
    config: ConfigRef<SetpiecePlayerConfig>,
    /// A node of yours to draw in place of the built-in mannequin. It is kept at the feet, and hidden in first person.
    #[export]
    model: NodeRef<Node3D>,

    /// Whether a jump at an obstacle is a vault.
    #[export_group(name = "Vault")]
    #[export]
    #[init(val = true)]
    can_vault: bool,
    /// What it can vault and mantle.
    #[export]
    vault_config: ConfigRef<SetpieceVaultConfig>,
    /// The layers that may be vaulted, of those that it collides with.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    vaultable_mask: u32,

    /// Whether the camera is on a boom behind it, and not in its eyes.
    #[export_group(name = "Camera")]
    #[export]
    third_person: bool,
    /// A camera of yours for it to place. With none it makes its own, which becomes the current one if there is no other.
    #[export]
    camera: NodeRef<Camera3D>,
    /// How the camera follows.
    #[export]
    camera_config: ConfigRef<SetpieceCameraConfig>,

    /// Whether it reads the player's input. If not, steer it with [method drive].
    #[export_group(name = "Input")]
    #[export]
    #[init(val = true)]
    reads_input: bool,
    /// Whether a click captures the mouse, and `ui_cancel` frees it. The mouse turns the view only while it is captured.
    #[export]
    #[init(val = true)]
    captures_mouse: bool,
    /// How far the view turns for each pixel of the mouse.
    #[export(range = (0.01, 2.0, 0.001, radians_as_degrees))]
    #[init(val = 0.0025)]
    mouse_sensitivity: f32,

    /// What the levels did to it in this physics frame.
    pub surroundings: Surroundings,
    world: Option<Gd<SetpieceWorld>>,
    player: Player,
    /// The config in use, which has passed its check.
    valid_config: PlayerConfig,
    /// Its clips, while the config has no vault to hold them.
    spare_style: Option<Style>,
    driven: CharacterInput,
    /// The transform that it last gave itself. Any other is the game's doing.
    written: Option<Transform3D>,
    ignored: Vec<SurfaceId>,
    capsule: NodeRef<CollisionShape3D>,
    eyes: Eyes,
    mannequin: Option<Mannequin>,
    /// Where the game's model was put, from the feet.
    model_rest: Option<(InstanceId, Transform3D)>,
    complaints: Complaints,
}

impl SetpiecePlayer {
    /// The config that its resources ask for, which may be out of range.
    pub fn wanted_config(&self) -> PlayerConfig {
        let mut config = self.config.read();
        if self.can_vault {
            let mut style = Style::default();
            self.vault_config.read().apply(&mut style, config.character.radius, config.character.height);
            config.vault = Some(style);
        }
        config
    }

    pub fn logic_body(&self) -> Body {
        let mut body = self.player.body(&self.valid_config);
        if self.written != Some(self.base().get_global_transform()) {
            body.feet = self.base().get_global_position().to_core();
        }
        body
    }

    pub fn holds(&self) -> Option<Holds> {
        let frame = self.player.drawn(&self.valid_config, nodes::share_of_step());
        Some(Holds::of(&frame.vault?, self.valid_config.vault.as_ref()?))
    }

    fn masks(&self) -> Masks {
        Masks { vaultable: self.vaultable_mask, ..Masks::all(self.base().get_collision_mask()) }
    }

    /// Whether an inspection or a puzzle has the player's attention.
    fn is_engaged(&self) -> bool {
        self.reads_input && attention::is_engaged(&self.base())
    }

    fn follow_config(&mut self) {
        let node = self.to_node();
        let mut style = self.valid_config.vault.take().or(self.spare_style.take()).unwrap_or_default();
        self.valid_config = self.complaints.valid(&node, self.config.read());
        let body = self.valid_config.character;
        self.vault_config.read().apply(&mut style, body.radius, body.height);
        if let Some(fault) = fault_of(&style).filter(|_| self.can_vault) {
            self.complaints.report(&node, format!("{fault} The default config is used."));
            Tuning::default().apply(&mut style, body.radius, body.height);
        }
        if self.can_vault && style.check().is_ok() {
            self.valid_config.vault = Some(style);
        } else {
            self.spare_style = Some(style);
        }
    }

    /// Gives it the children that it lacks.
    fn equip(&mut self) {
        let mut node = self.to_node();
        if self.camera.get().is_none() {
            let camera = nodes::child_of(&node).unwrap_or_else(|| {
                let camera = Camera3D::new_alloc();
                nodes::add_internal(&mut node, &camera);
                camera
            });
            self.camera = NodeRef::new(&camera);
        }
        if self.model.get().is_some() {
            if let Some(mut mannequin) = self.mannequin.take() {
                mannequin.holder.free();
            }
        } else if self.mannequin.is_none() && self.player.vaulting().is_none() {
            let style = self.valid_config.vault.as_mut().unwrap_or(self.spare_style.get_or_insert_default());
            self.mannequin = Mannequin::spawn(&mut node, style);
        }
    }

    /// Keeps its collision shape as large as the player is now.
    fn fit_capsule(&mut self) {
        let mut holder = self.capsule.get().unwrap_or_else(|| {
            let mut holder = CollisionShape3D::new_alloc();
            holder.set_shape(&CapsuleShape3D::new_gd());
            nodes::add_internal(&mut self.base_mut(), &holder);
            holder
        });
        self.capsule = NodeRef::new(&holder);
        let config =
            if nodes::is_editor() { self.config.read().character } else { self.valid_config.character };
        let height = self.player.character.height(&config);
        if let Some(Ok(mut shape)) = holder.get_shape().map(Gd::try_cast::<CapsuleShape3D>)
            && config.check().is_ok()
            && (shape.get_radius() != config.radius || shape.get_height() != height)
        {
            shape.set_radius(config.radius);
            shape.set_height(height);
            holder.set_position(Vector3::UP * height / 2.0);
        }
    }

    /// Takes in what the game has done to its transform.
    fn adopt(&mut self) {
        let transform = self.base().get_global_transform();
        if self.written == Some(transform) {
            return;
        }
        let facing = yaw_of(transform.to_core().transform_vector3(Vec3::NEG_Z));
        if self.written.is_none_or(|written| written.basis != transform.basis) {
            self.eyes.look.yaw = facing;
        }
        if self.written.is_none_or(|written| written.origin != transform.origin) {
            self.player.place(transform.origin.to_core(), facing);
            self.base_mut().reset_physics_interpolation();
        }
        self.written = Some(transform);
    }

    fn write(&mut self) {
        let character = self.player.character;
        let basis = Basis::from_axis_angle(Vector3::UP, character.facing());
        let mut base = self.base_mut();
        base.set_global_transform(Transform3D::new(basis, character.feet().to_engine()));
        base.set_velocity((character.velocity() + character.drift()).to_engine());
        drop(base);
        self.written = Some(self.base().get_global_transform());
    }

    fn input(&mut self) -> CharacterInput {
        let mut input = self.driven;
        if self.is_engaged() {
            input = CharacterInput::default();
        } else if self.reads_input {
            input = controls::read(self.eyes.look);
            if actions::JUMP.is_just_pressed() {
                self.player.press_jump();
            }
        }
        CharacterInput { face: (!self.third_person).then_some(self.eyes.look.yaw), ..input }
    }

    fn report(&mut self, outcome: PlayerOutcome) {
        if outcome.jumped {
            self.emit_later("jumped", &[]);
        }
        if let Some(speed) = outcome.landed {
            self.emit_later("landed", &[speed.to_variant()]);
        }
        if let Some(crusher) = outcome.crushed {
            self.emit_later("crushed", &[nodes::node_of(crusher).to_variant()]);
        }
        match outcome.vault {
            Some(Ok(vault)) => self.emit_later("vault_began", &[vault::move_name(vault.kind)]),
            Some(Err(refusal)) => {
                self.emit_later("vault_refused", &[StringName::from(refusal.name()).to_variant()])
            }
            None => {}
        }
        if let Some(finish) = outcome.vault_finish {
            self.emit_later("vault_finished", &[finish.velocity.to_engine().to_variant()]);
        }
        if let Some(arrival) = outcome.teleported {
            self.eyes.look.yaw = arrival.facing;
            self.base_mut().reset_physics_interpolation();
        }
        if let Some(shove) = outcome.shove {
            push(shove);
        }
    }

    fn draw(&mut self, world: &SetpieceWorld, seconds: f32) {
        let frame = self.player.drawn(&self.valid_config, nodes::share_of_step());
        let mut config = self.complaints.valid(&self.to_node(), self.camera_config.read().0);
        if !self.third_person {
            config = CameraConfig { distance: 0.0, ..config };
        }
        let camera = self.camera.in_tree();
        let is_looked_through =
            camera.as_ref().is_some_and(|camera| camera.is_current()) || self.is_engaged();
        let view = world.view(Masks { meets_characters: false, ..self.masks() }, &self.ignored);
        self.eyes.follow(camera, &config, &frame, seconds, &view);
        if let Some(model) = self.model.in_tree() {
            let known = self.model_rest.filter(|(id, _)| *id == model.instance_id());
            let to_feet = self.base().get_global_transform().affine_inverse();
            let (id, rest) = known.unwrap_or((model.instance_id(), to_feet * model.get_global_transform()));
            self.model_rest = Some((id, rest));
            self.eyes.place_model(model, rest, &frame, is_looked_through);
        } else if let Some(mannequin) = &mut self.mannequin
            && let Some(holder) = mannequin.holder.in_tree()
        {
            self.eyes.place_model(holder.clone(), Transform3D::IDENTITY, &frame, is_looked_through);
            if holder.is_visible() {
                mannequin.animate(&self.player, &self.valid_config, &frame, seconds);
            }
        }
    }
}

/// Passes a shove on to the body that was met, if that is loose.
fn push(shove: Shove) {
    if let Some(Ok(mut body)) = nodes::node_of(shove.surface).map(Gd::try_cast::<RigidBody3D>) {
        let mass = body.get_mass();
        body.set_sleeping(false);
        body.apply_central_impulse((shove.velocity_change(mass) * mass).to_engine());
    }
}

#[godot_api]
impl SetpiecePlayer {
    /// It jumped.
    #[signal]
    fn jumped();
    /// It came down at this speed, in metres a second.
    #[signal]
    fn landed(speed: f32);
    /// A body began to crush it. What comes of that is up to the game.
    #[signal]
    fn crushed(by: Option<Gd<Node3D>>);
    /// It began a `vault` or a `mantle`.
    #[signal]
    fn vault_began(kind: StringName);
    /// It jumped in place of a vault, for one of the reasons that [method SetpieceVault.get_refusal] lists.
    #[signal]
    fn vault_refused(reason: StringName);
    /// A vault or a mantle is over.
    #[signal]
    fn vault_finished(velocity: Vector3);

    /// Steers it while [member reads_input] is off, until the next call. A direction of length 1 is full speed.
    #[func]
    fn drive(
        &mut self,
        direction: Vector3,
        #[opt(default = false)] run: bool,
        #[opt(default = false)] crouch: bool,
    ) {
        self.driven =
            CharacterInput { walk: Vec2::new(direction.x, direction.z), run, crouch, ..self.driven };
    }

    /// Jumps, or vaults, in the next physics frame, as a press of the key does.
    #[func]
    fn jump(&mut self) {
        self.player.press_jump();
    }

    /// Throws it, as a jump pad does.
    #[func]
    fn launch(&mut self, velocity: Vector3) {
        if self.base().is_inside_tree() {
            self.adopt();
        }
        self.player.launch(velocity.to_core());
    }

    /// Turns the view to a yaw, to the left of -Z, and a pitch above the horizon. Both are in radians.
    #[func]
    fn set_look(&mut self, yaw: f32, pitch: f32) {
        if self.base().is_inside_tree() {
            self.adopt();
        }
        self.eyes.look = Look::default();
        self.eyes.look.turn(Vec2::new(-yaw, -pitch));
    }

    /// The view's yaw and pitch, as X and Y.
    #[func]
    fn get_look(&self) -> Vector2 {
        Vector2::new(self.eyes.look.yaw, self.eyes.look.pitch)
    }

    /// What holds it up: `grounded`, `sliding`, `airborne`, `swimming`, `climbing` or `vaulting`.
    #[func]
    fn get_stance(&self) -> StringName {
        StringName::from(match self.player.character.stance() {
            Stance::Grounded(_) => "grounded",
            Stance::Sliding => "sliding",
            Stance::Swimming => "swimming",
            Stance::Climbing => "climbing",
            Stance::Suspended => "vaulting",
            _ => "airborne",
        })
    }

    /// Its visitor, which holds its inventory and can shoot.
    #[func]
    fn get_visitor(&mut self) -> Gd<SetpieceVisitor> {
        nodes::child_of(&self.base()).unwrap_or_else(|| {
            let visitor = SetpieceVisitor::new_alloc();
            nodes::add_internal(&mut self.base_mut(), &visitor);
            visitor
        })
    }

    /// Its place, its motion, its view and its inventory, for your game's save.
    #[func]
    fn save_state(&mut self) -> VarDictionary {
        if self.base().is_inside_tree() {
            self.adopt();
        }
        let inventory = self.get_visitor().bind().inventory.clone();
        let world = self.world.as_ref().map(Gd::bind);
        let player =
            Linked::new(self.player, Player::surfaces_mut, world.as_deref().map(SetpieceWorld::mirror));
        saved::save(&self.base(), &Saved { player, look: self.eyes.look, inventory })
    }

    /// Puts back what [method save_state] gave. It must be in the tree. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(state) = saved::load_in_tree::<Saved>(&self.base(), &state) else { return false };
        self.player = state.player.resolve(Player::surfaces_mut, &self.base());
        self.get_visitor().bind_mut().inventory = state.inventory;
        self.eyes.look = state.look;
        self.eyes.catch_up(&self.player.frame(&self.valid_config));
        self.write();
        self.base_mut().reset_physics_interpolation();
        true
    }
}

#[godot_api]
impl ICharacterBody3D for SetpiecePlayer {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::MECHANIC_PRIORITY);
        self.world = world;
    }

    fn ready(&mut self) {
        if self.world.is_some() {
            self.follow_config();
            self.get_visitor();
            self.equip();
        }
        self.fit_capsule();
    }

    fn exit_tree(&mut self) {
        self.world = None;
    }

    fn physics_process(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return self.fit_capsule() };
        world.bind_mut().step(seconds);
        self.follow_config();
        self.equip();
        self.adopt();
        self.ignored = vault::ignored_by(&self.to_gd().upcast());
        let input = self.input();
        let surroundings = std::mem::take(&mut self.surroundings);
        let world = world.bind();
        let view = world.view(self.masks(), &self.ignored);
        let outcome = self.player.step(&self.valid_config, &input, &surroundings, seconds, &view);
        drop(world);
        self.write();
        self.fit_capsule();
        self.report(outcome);
    }

    fn process(&mut self, seconds: f32) {
        let Some(world) = self.world.clone() else { return };
        self.adopt();
        if self.reads_input && !self.is_engaged() {
            self.eyes.look.turn(controls::stick_turn(seconds));
        }
        self.draw(&world.bind(), seconds);
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        if self.world.is_none() || !self.reads_input || self.is_engaged() {
            return;
        }
        if self.captures_mouse {
            controls::capture_mouse(&event);
        }
        self.eyes.look.turn(controls::mouse_motion(&event) * self.mouse_sensitivity);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_shape =
            self.base().get_children().iter_shared().any(|child| child.is_class("CollisionShape3D"));
        warnings([
            fault_of(&self.wanted_config()),
            fault_of(&self.camera_config.read().0),
            warn_if(
                has_shape,
                "It has a capsule of its own, and moves by that alone. Set its size in Config.",
            ),
        ])
    }
}
