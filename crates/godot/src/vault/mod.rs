//! Vaulting and mantling, for a body that has a controller of the game's own.

mod config;
mod hand_ik;

use godot::classes::CharacterBody3D;
use serde::{Deserialize, Serialize};
use setpiece::{
    character::{Character, CharacterConfig},
    curves::yaw_of,
    sketch::Sketch,
    vault::{Approach, Finish, Move, Pose, Refusal, Style, Vaulting},
    world::{Capsule, SurfaceId},
};
use setpiece_level::Masks;

pub use self::{
    config::{SetpieceVaultConfig, Tuning},
    hand_ik::SetpieceHandIK,
};
use crate::{
    scene::Build,
    shell::{
        lines::Lines,
        prelude::*,
        saved::{self, Linked},
        settings::{fault_of, warn_if, warnings},
    },
    world::SetpieceWorld,
};

/// Where the wrists of somebody who vaults go, and how much, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Holds {
    pub wrists: [Option<Vec3>; 2],
    pub weight: f32,
}

impl Holds {
    pub fn of(pose: &Pose, style: &Style) -> Self {
        Self { wrists: pose.wrists(&style.clips), weight: pose.hand_weight }
    }
}

pub fn move_name(kind: Move) -> Variant {
    StringName::from(if kind == Move::Mantle { "mantle" } else { "vault" }).to_variant()
}

/// The bodies that a character passes through: its own, those that it carries, and its collision exceptions.
pub fn ignored_by(body: &Gd<CharacterBody3D>) -> Vec<SurfaceId> {
    let mut ignored = nodes::bodies_at_or_below(body.clone().upcast());
    let exceptions = body.clone().get_collision_exceptions();
    // An exception that has been freed is listed as null.
    let exceptions = exceptions.upcast_any_array();
    ignored.extend(exceptions.iter_shared().filter_map(|other| other.object_id()).map(nodes::surface_of));
    ignored
}

/// A vault under way.
#[derive(Serialize, Deserialize)]
struct Crossing<V> {
    vaulting: V,
    /// From the body's origin to its feet.
    to_feet: Vec3,
    /// Metres from the feet to the eyes, if the body carries a camera in its head.
    eye_height: Option<f32>,
}

/// Lets your own `CharacterBody3D` vault over anything of the right size, and mantle onto ledges.
///
/// Add it as a child of the body, and call [method try_vault] where your script would jump. While a vault lasts, it places the body after your script has had its turn, so your script need not stop. It takes the body's size from its collision shapes, and meets what the body's collision mask does.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SetpieceVault {
    base: Base<Node3D>,
    /// What can be vaulted, and how. Its `mantle` is off until you give it a height.
    #[export]
    config: ConfigRef<SetpieceVaultConfig>,
    /// An input action at which it tries a vault by itself, in the direction that the body moves or faces.
    #[export]
    action: StringName,
    /// The layers that may be vaulted, of those that the body collides with.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    vaultable_mask: u32,
    /// Whether it turns the body to face the obstacle. Leave it off where the body's yaw is the camera's.
    #[export]
    turns_body: bool,
    /// Whether to draw the probes for what is ahead: green where they pass, and red where they refuse.
    #[export]
    draws_probes: bool,

    world: Option<Gd<SetpieceWorld>>,
    style: Style,
    crossing: Option<Crossing<Vaulting>>,
    ignored: Vec<SurfaceId>,
    refusal: Option<Refusal>,
    /// The height of the floor that the body last stood on.
    floor_height: Option<f32>,
    lines: Lines,
    complaints: Complaints,
}

impl SetpieceVault {
    fn body(&self) -> Option<Gd<CharacterBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// The style that its config asks for, which may be out of range.
    pub fn wanted_style(&self, build: Build) -> Style {
        let mut style = Style::default();
        self.config.read().apply(&mut style, build.radius, build.height);
        style
    }

    pub fn holds(&self) -> Option<Holds> {
        Some(Holds::of(&self.crossing.as_ref()?.vaulting.pose(&self.style), &self.style))
    }

    /// Brings the style up to date with the config and with the body's size.
    fn fit(&mut self, body: &Gd<CharacterBody3D>) -> Build {
        let build = Build::or_usual(&body.clone().upcast());
        let wanted = self.wanted_style(build);
        if let Some(fault) = fault_of(&wanted) {
            self.complaints.report(&self.to_node(), format!("{fault} The default config is used."));
            Tuning::default().apply(&mut self.style, build.radius, build.height);
            // What is still out of range is the body's own size, which has been reported.
            if self.style.check().is_err() {
                self.style = Style::default();
            }
        } else {
            self.style = wanted;
        }
        self.ignored = ignored_by(body);
        build
    }

    fn masks(&self, body: &CharacterBody3D) -> Masks {
        Masks { vaultable: self.vaultable_mask, ..Masks::all(body.get_collision_mask()) }
    }

    fn sense(&mut self, direction: Vec3, sketch: &mut Sketch) -> Option<Result<Crossing<Vaulting>, Refusal>> {
        let body = self.body()?;
        let mut world = self.world.clone()?;
        let build = self.fit(&body);
        let feet = build.feet(&body);
        let approach = Approach {
            feet,
            facing: yaw_of(nodes::global_transform(&body).transform_vector3(Vec3::NEG_Z)),
            direction,
            velocity: body.get_velocity().to_core(),
            ducked: 0.0,
            risen: self.floor_height.filter(|_| !body.is_on_floor()).map(|floor| risen_over(floor, feet)),
        };
        let begun = world.bind_mut().ask(self.masks(&body), &self.ignored, |view| {
            _ = sketch.drain();
            Vaulting::begin(&self.style, &approach, view, sketch)
        });
        let eye_height = eye_height(&body, build);
        Some(begun.map(|vaulting| Crossing { vaulting, to_feet: build.to_feet, eye_height }))
    }

    fn advance(&mut self, mut body: Gd<CharacterBody3D>, world: &SetpieceWorld, seconds: f32) {
        let view = world.view(self.masks(&body), &self.ignored);
        let Some(crossing) = &mut self.crossing else { return };
        let finish = crossing.vaulting.step(&self.style, seconds, &view);
        let pose = crossing.vaulting.pose(&self.style);
        // A camera that is fixed in the body must pass where the eyes do, or it would go through a window's lintel.
        let carried = crossing.eye_height.map_or(pose.root, |height| pose.eyes - Vec3::Y * height);
        let feet = finish.map_or(carried, |finish| finish.feet);
        body.set_global_position((feet - crossing.to_feet).to_engine());
        body.set_velocity(Vector3::ZERO);
        if self.turns_body {
            body.set_global_rotation(Vector3::UP * pose.facing);
        }
        if let Some(finish) = finish {
            self.finish(&mut body, finish);
        }
    }

    fn finish(&mut self, body: &mut CharacterBody3D, finish: Finish) {
        self.crossing = None;
        self.floor_height = Some(finish.feet.y);
        body.set_velocity(finish.velocity.to_engine());
        self.emit_later("finished", &[finish.velocity.to_engine().to_variant()]);
    }
}

/// How far a jump has taken the feet over a floor. More than any jump is a throw, and does not count against them.
fn risen_over(floor: f32, feet: Vec3) -> f32 {
    const HIGHEST_JUMP: f32 = 2.0;
    (feet.y - floor).clamp(0.0, HIGHEST_JUMP)
}

/// The height of the core's eyes for a body that carries a camera inside itself.
fn eye_height(body: &Gd<CharacterBody3D>, build: Build) -> Option<f32> {
    let camera = nodes::current_camera(body).filter(|camera| body.is_ancestor_of(camera))?;
    let Capsule { ends: [bottom, top], radius } = build.capsule(body);
    let eye = camera.get_global_position().to_core();
    let is_inside = eye.distance(eye.clamp(bottom, top)) <= radius * 1.5;
    let config = CharacterConfig { radius, height: build.height, ..CharacterConfig::default() };
    is_inside.then(|| Character::new(Vec3::ZERO, 0.0).eyes(&config).y)
}

#[godot_api]
impl SetpieceVault {
    /// A move has begun. Its kind is `vault` or `mantle`.
    #[signal]
    fn began(kind: StringName);
    /// A vault was tried, and is not possible. [method get_refusal] lists the reasons.
    #[signal]
    fn refused(reason: StringName);
    /// The move is over, or was cut short. The body has been given this velocity to go on with.
    #[signal]
    fn finished(velocity: Vector3);

    /// Begins a vault or a mantle in a direction, if one is possible, and says whether it did. With `Vector3.ZERO` the direction is the one that the body faces.
    #[func]
    fn try_vault(&mut self, direction: Vector3) -> bool {
        if self.crossing.is_some() {
            return false;
        }
        match self.sense(direction.to_core(), &mut Sketch::default()) {
            Some(Ok(crossing)) => {
                self.emit_later("began", &[move_name(crossing.vaulting.vault().kind)]);
                self.crossing = Some(crossing);
                self.refusal = None;
            }
            Some(Err(refusal)) => {
                self.emit_later("refused", &[StringName::from(refusal.name()).to_variant()]);
                self.refusal = Some(refusal);
            }
            None => self
                .complaints
                .report(&self.to_node(), "it must be in the tree, as a child of a CharacterBody3D"),
        }
        self.crossing.is_some()
    }

    /// Whether [method try_vault] would begin a move now, for showing a prompt.
    #[func]
    fn can_vault(&mut self, direction: Vector3) -> bool {
        self.crossing.is_none()
            && matches!(self.sense(direction.to_core(), &mut Sketch::default()), Some(Ok(_)))
    }

    /// Whether a vault or a mantle is moving the body.
    #[func]
    fn is_vaulting(&self) -> bool {
        self.crossing.is_some()
    }

    /// How much of the move has been played, from 0 to 1, for an animation to follow.
    #[func]
    fn get_progress(&self) -> f32 {
        let Some(crossing) = &self.crossing else { return 0.0 };
        let pose = crossing.vaulting.pose(&self.style);
        let vault_clip = self.style.clips.get(pose.clip).filter(|_| pose.kind == Move::Vault);
        (pose.clip_time / vault_clip.unwrap_or(&self.style.mantle_clip).seconds).clamp(0.0, 1.0)
    }

    /// Why the last try failed: `no-obstacle`, `bad-angle`, `too-high`, `too-low`, `too-thick`, `no-handhold`, `no-landing`, `no-room` or `path-blocked`. It is empty if that try worked.
    #[func]
    fn get_refusal(&self) -> StringName {
        self.refusal.map_or("", Refusal::name).into()
    }

    /// Ends the move where it is. Call it before you teleport the body.
    #[func]
    fn cancel(&mut self) {
        if let (Some(crossing), Some(mut body)) = (&self.crossing, self.body()) {
            let finish = crossing.vaulting.cut_short(&self.style);
            if body.is_inside_tree() {
                body.set_global_position((finish.feet - crossing.to_feet).to_engine());
            }
            self.finish(&mut body, finish);
        }
    }

    /// The move that is under way, if there is one, for your game's save.
    #[func]
    fn save_state(&self) -> VarDictionary {
        let world = self.world.as_ref().map(Gd::bind);
        let state = self.crossing.as_ref().map(|&Crossing { vaulting, to_feet, eye_height }| {
            let vaulting =
                Linked::new(vaulting, Vaulting::surfaces_mut, world.as_deref().map(SetpieceWorld::mirror));
            Crossing { vaulting, to_feet, eye_height }
        });
        saved::save(&self.base(), &state)
    }

    /// Puts back what [method save_state] gave. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(state) = saved::load::<Option<Crossing<Linked<Vaulting>>>>(&self.base(), &state) else {
            return false;
        };
        self.crossing = state.map(|Crossing { vaulting, to_feet, eye_height }| Crossing {
            vaulting: vaulting.resolve(Vaulting::surfaces_mut, &self.base()),
            to_feet,
            eye_height,
        });
        if let Some(body) = self.body().filter(|body| body.is_inside_tree()) {
            self.fit(&body);
        }
        true
    }
}

#[godot_api]
impl INode3D for SetpieceVault {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::MECHANIC_PRIORITY);
        self.world = world;
    }

    fn exit_tree(&mut self) {
        self.world = None;
        self.crossing = None;
    }

    fn physics_process(&mut self, seconds: f32) {
        let (Some(mut world), Some(body)) = (self.world.clone(), self.body()) else { return };
        world.bind_mut().step(seconds);
        let heading = body.get_velocity().to_core().with_y(0.0);
        if !self.action.is_empty() && godot::classes::Input::singleton().is_action_just_pressed(&self.action)
        {
            self.try_vault(heading.normalize_or_zero().to_engine());
        }
        if self.crossing.is_some() {
            return self.advance(body, &world.bind(), seconds);
        }
        if body.is_on_floor() {
            self.floor_height = Some(Build::or_usual(&body.clone().upcast()).feet(&body).y);
        }
        let mut sketch = Sketch::on();
        if self.draws_probes {
            self.sense(heading.normalize_or_zero(), &mut sketch);
        }
        self.lines.draw(&mut self.to_node(), &mut sketch);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let body = self.body().filter(|body| body.is_inside_tree());
        let build = body.as_ref().and_then(|body| Build::of(&body.clone().upcast()));
        let is_ready_made = body.as_ref().is_some_and(|body| body.is_class("SetpiecePlayer"));
        warnings([
            warn_if(body.is_none(), "It must be a child of a CharacterBody3D."),
            warn_if(is_ready_made, "A SetpiecePlayer vaults by itself, and needs no SetpieceVault."),
            warn_if(
                body.is_some() && build.is_none(),
                "Its body has no collision shape to take its size from.",
            ),
            build.and_then(|build| fault_of(&self.wanted_style(build))),
        ])
    }
}
