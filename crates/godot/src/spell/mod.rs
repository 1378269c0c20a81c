//! The scaling spell, cast with two tracked hands or with the mouse's wheel.

mod beam;
mod scalable;

use godot::{
    classes::{Camera3D, Input, InputEvent, RigidBody3D, XrController3D},
    global::MouseButton,
};
use setpiece::{
    scaling::{Crowd, Event, Spell, SpellConfig, SpellInput},
    tracking::{Pulse, TrackedInput, WheelHands, WheelInput},
    world::{Capsule, Purpose, SurfaceId, World},
};
use setpiece_level::Masks;

use self::{beam::Beam, scalable::SetpieceScalable};
use crate::{
    attention::{self, Viewer},
    scene,
    shell::{
        actions,
        convert::placement_of,
        prelude::*,
        settings::{fault_of, warn_if, warnings},
    },
    world::SetpieceWorld,
};

/// How far a trigger is pulled when it counts as down.
const TRIGGER_DOWN: f32 = 0.5;

/// A spell that scales things at a distance.
///
/// With two `XRController3D`s, one trigger points a laser. The other, while the laser is on a body that has a [SetpieceScalable], starts the spell, and the distance between the hands sets the size.
///
/// With no controllers it is cast at the middle of the screen: the right mouse button points, and the wheel or the actions `setpiece_grow` and `setpiece_shrink` scale.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SetpieceSpell {
    base: Base<Node3D>,
    /// Whether it can be cast.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// The layers that stop the laser, and that a thing grows against.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    collision_mask: u32,

    /// The left controller. The mouse is used while neither is tracked.
    #[export_group(name = "Hands")]
    #[export]
    left_hand: NodeRef<XrController3D>,
    /// The right controller.
    #[export]
    right_hand: NodeRef<XrController3D>,
    /// The OpenXR action of a controller's trigger.
    #[export]
    #[init(val = "trigger".into())]
    trigger_action: StringName,
    /// The OpenXR action that makes a controller vibrate.
    #[export]
    #[init(val = "haptic".into())]
    haptic_action: GString,
    /// Whether the mouse and the keys can cast it.
    #[export]
    #[init(val = true)]
    uses_mouse: bool,
    /// The camera that the mouse casts from. With none it is the current one.
    #[export]
    camera: NodeRef<Camera3D>,

    /// How far the laser carries.
    #[export_group(name = "Feel")]
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = SpellConfig::default().range)]
    range: f32,
    /// How quickly the size follows the hands. Less is calmer.
    #[export(range = (1.0, 1000.0, 0.1, suffix = "/s"))]
    #[init(val = SpellConfig::default().smoothing)]
    smoothing: f32,
    /// How much the hands may tremble with no effect.
    #[export(range = (0.0, 0.1, 0.001, suffix = "m"))]
    #[init(val = SpellConfig::default().slack)]
    slack: f32,
    /// The laser's colour while it is on something that can be scaled. Elsewhere it is faint. Make it clear to draw your own.
    #[export]
    #[init(val = Color::from_rgb(0.45, 0.9, 1.0))]
    beam_colour: Color,

    world: Option<Gd<SetpieceWorld>>,
    spell: Spell,
    hands: [TrackedInput; 2],
    wheel: WheelHands,
    /// Notches that the wheel has turned since the last physics frame.
    notches: f32,
    crowd: Crowd,
    beam: Beam,
    complaints: Complaints,
}

impl SetpieceSpell {
    fn wanted_config(&self) -> SpellConfig {
        SpellConfig {
            range: self.range,
            smoothing: self.smoothing,
            slack: self.slack,
            ..SpellConfig::default()
        }
    }

    fn controllers(&self) -> [Option<Gd<XrController3D>>; 2] {
        [&self.left_hand, &self.right_hand]
            .map(|hand| hand.in_tree().filter(|hand| hand.get_has_tracking_data()))
    }

    fn tracked_hand(&self, controller: Option<Gd<XrController3D>>) -> TrackedInput {
        let Some(controller) = controller else { return TrackedInput::default() };
        TrackedInput {
            pose: Some(placement_of(nodes::global_transform(&controller))),
            is_down: controller.get_float(&self.trigger_action) > TRIGGER_DOWN,
            touches: false,
        }
    }

    fn mouse_hands(&mut self, viewer: &Viewer, world: &dyn World, seconds: f32) -> [TrackedInput; 2] {
        let keys = actions::axis_between(actions::SHRINK, actions::GROW);
        let is_aimed = self.spell.laser().is_some_and(|laser| laser.on.is_some());
        let input = WheelInput {
            change: self.notches * WheelHands::NOTCH + keys * WheelHands::KEY_SPEED * seconds,
            points: Input::singleton().is_mouse_button_pressed(MouseButton::RIGHT),
            is_aimed,
            is_trigger_seen: self.hands[1].is_down,
            ..WheelInput::default()
        };
        self.wheel.step(&input, seconds);
        let view = viewer.view;
        let hit = world.cast(
            Capsule::ball(view.eye, 0.0),
            view.ray(Vec2::ZERO),
            self.range,
            Purpose::Seeing.into(),
        );
        let [left, right] =
            self.wheel.placements(&view, viewer.head, hit.map_or(self.range, |hit| hit.distance));
        let is_casting = self.wheel.is_casting();
        [
            TrackedInput { pose: Some(left), is_down: is_casting, touches: false },
            TrackedInput { pose: Some(right), is_down: is_casting && is_aimed, touches: false },
        ]
    }

    fn resize(&mut self, thing: SurfaceId, size: f32, world: &mut SetpieceWorld) -> Option<()> {
        let mut body = nodes::node_of(thing)?;
        let mut scalable = SetpieceScalable::of(&body)?;
        let now = scalable.bind().get_size();
        world.tracker.read(body.instance_id());
        let growth = world.mirror().grow(thing, size / now, self.collision_mask, &mut self.crowd)?;
        let origin = growth.carry(body.get_global_position().to_core());
        body.set_global_position(origin.to_engine());
        // Godot Physics forgets a body's contacts when its shapes change, and the body would rattle on its floor.
        if let Ok(mut rigid) = body.clone().try_cast::<RigidBody3D>() {
            rigid.set_linear_velocity(Vector3::ZERO);
            rigid.set_angular_velocity(Vector3::ZERO);
        }
        scalable.bind_mut().set_size(if growth.factor == size / now { size } else { now * growth.factor });
        for (member, moved) in self.crowd.moves() {
            // A character steps out of the way by itself.
            let mut member = nodes::node_of(member)?;
            if member == body || member.clone().try_cast::<RigidBody3D>().is_ok() {
                member.global_translate(moved.to_engine());
                world.tracker.read(member.instance_id());
            }
        }
        world.tracker.read(body.instance_id());
        Some(())
    }

    fn report(&self, event: Event) {
        let body = |thing| nodes::node_of(thing).to_variant();
        match event {
            Event::Hovered(thing) => self.emit_later("hovered", &[body(thing)]),
            Event::Unhovered(thing) => self.emit_later("unhovered", &[body(thing)]),
            Event::Began(thing) => self.emit_later("began", &[body(thing)]),
            Event::Ended(thing) => self.emit_later("ended", &[body(thing)]),
            Event::Stopped(thing, limit) => {
                self.emit_later("stopped", &[body(thing), nodes::word_for(limit).to_variant()]);
            }
            _ => {}
        }
    }

    fn vibrate(&self, Pulse { strength, frequency, seconds }: Pulse) {
        for mut controller in self.controllers().into_iter().flatten() {
            controller.trigger_haptic_pulse(
                &self.haptic_action,
                frequency.into(),
                strength.into(),
                seconds.into(),
                0.0,
            );
        }
    }
}

#[godot_api]
impl SetpieceSpell {
    /// The laser came on to a body that can be scaled.
    #[signal]
    fn hovered(body: Option<Gd<Node3D>>);
    /// It left that body, or went off.
    #[signal]
    fn unhovered(body: Option<Gd<Node3D>>);
    /// Scaling began.
    #[signal]
    fn began(body: Option<Gd<Node3D>>);
    /// The body met a limit, which is `least`, `most` or `wedged`.
    #[signal]
    fn stopped(body: Option<Gd<Node3D>>, limit: StringName);
    /// Scaling ended, and the body keeps its size.
    #[signal]
    fn ended(body: Option<Gd<Node3D>>);

    /// The body that is being scaled, or null.
    #[func]
    fn get_scaled(&self) -> Option<Gd<Node3D>> {
        nodes::node_of(self.spell.scaled()?)
    }
}

#[godot_api]
impl INode3D for SetpieceSpell {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::VIEWER_PRIORITY);
        self.world = world;
    }

    fn exit_tree(&mut self) {
        self.world = None;
    }

    fn physics_process(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return };
        let mut world = world.bind_mut();
        world.step(seconds);
        let config = self.complaints.valid(&self.to_node(), self.wanted_config());
        let viewer = self
            .camera
            .in_tree()
            .or_else(|| nodes::current_camera(&self.base()))
            .map(|camera| Viewer::of(&camera));
        let mut ignored = viewer.as_ref().map(|viewer| viewer.bodies.clone()).unwrap_or_default();
        ignored
            .extend(scene::body_of(self.to_gd().upcast()).map(|body| nodes::surface_of(body.instance_id())));
        let controllers = self.controllers();
        for controller in controllers.iter().flatten() {
            ignored.extend(nodes::bodies_at_or_below(controller.clone().upcast()));
        }
        let view = world.view(Masks::all(self.collision_mask), &ignored);

        self.hands = match &viewer {
            _ if !self.enabled || attention::is_engaged(&self.base()) => Default::default(),
            Some(viewer) if self.uses_mouse && controllers.iter().all(Option::is_none) => {
                self.mouse_hands(viewer, &view, seconds)
            }
            _ => controllers.map(|controller| self.tracked_hand(controller)),
        };
        self.notches = 0.0;
        let sizes = |thing: SurfaceId| {
            let mut scalable =
                SetpieceScalable::of(&*nodes::node_of(thing).filter(|body| body.is_inside_tree())?)?;
            let mut scalable = scalable.bind_mut();
            Some((scalable.get_size(), scalable.valid_config()))
        };
        let outcome =
            self.spell.step(&config, &SpellInput { hands: self.hands, sizes: &sizes }, seconds, &view);
        let (resize, pulse, events) = (outcome.resize, outcome.pulse, outcome.events.to_vec());
        if let Some((thing, size)) = resize {
            self.resize(thing, size, &mut world);
        }
        if let Some(pulse) = pulse {
            self.vibrate(pulse);
        }
        for event in events {
            self.report(event);
        }
    }

    fn process(&mut self, _seconds: f32) {
        /// The share of its opacity that the laser has while it is on nothing that can be scaled.
        const FAINT: f32 = 0.35;
        let laser = self.spell.laser().filter(|_| self.beam_colour.a > 0.0);
        let Some((laser, hand)) = laser.and_then(|laser| Some((laser, self.hands[laser.hand].tracked()?)))
        else {
            return self.beam.hide();
        };
        let colour =
            self.beam_colour.with_alpha(self.beam_colour.a * if laser.on.is_some() { 1.0 } else { FAINT });
        self.beam.show(&mut self.to_node(), [hand.position, laser.end], colour);
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        self.notches += actions::wheel_of(&event);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_one_hand = self.left_hand.get().is_some() != self.right_hand.get().is_some();
        warnings([
            fault_of(&self.wanted_config()),
            warn_if(has_one_hand, "The spell needs both hands, or neither."),
        ])
    }
}
