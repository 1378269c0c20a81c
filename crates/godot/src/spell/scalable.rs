//! A body that the spell can scale.

use godot::classes::{PhysicsBody3D, RigidBody3D};
use setpiece::scaling::SizeConfig;

use crate::shell::{
    prelude::*,
    saved,
    settings::{self, fault_of, warn_if, warnings},
};

/// Lets a [SetpieceSpell] scale the physics body that this is a child of.
///
/// The body's other children are scaled, and not the body itself, since Godot resets a rigid body's scale. Its mass follows its size.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct SetpieceScalable {
    base: Base<Node>,
    /// Its least size, where 1 is as it was modelled.
    #[export(range = (0.001, 10.0, 0.001, or_greater))]
    #[init(val = SizeConfig::default().least)]
    least: f32,
    /// Its greatest size.
    #[export(range = (0.001, 10.0, 0.001, or_greater))]
    #[init(val = SizeConfig::default().most)]
    most: f32,
    /// The factor by which it grows as the hands part by a metre.
    #[export(range = (1.0, 100.0, 0.1, or_greater))]
    #[init(val = SizeConfig::default().speed)]
    speed: f32,
    /// The power of its size that its mass follows. At 3 its density is constant.
    #[export(range = (0.0, 5.0, 0.01))]
    #[init(val = SizeConfig::default().mass_power)]
    mass_power: f32,

    #[init(val = 1.0)]
    size: f32,
    complaints: Complaints,
}

impl SetpieceScalable {
    /// The one on a body.
    pub fn of(body: &Node3D) -> Option<Gd<Self>> {
        nodes::child_of(body)
    }

    fn body(&self) -> Option<Gd<PhysicsBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn wanted_config(&self) -> SizeConfig {
        SizeConfig {
            least: self.least,
            most: self.most,
            speed: self.speed,
            mass_power: self.mass_power,
            ..SizeConfig::default()
        }
    }

    pub fn valid_config(&mut self) -> SizeConfig {
        self.complaints.valid(&self.to_node(), self.wanted_config())
    }
}

#[godot_api]
impl SetpieceScalable {
    /// Its size has changed.
    #[signal]
    fn resized(size: f32);

    /// Its size, where 1 is as it was modelled.
    #[func]
    pub fn get_size(&self) -> f32 {
        self.size
    }

    /// Scales it about the body's origin, whatever its limits and whatever is in the way.
    #[func]
    pub fn set_size(&mut self, size: f32) {
        let Some(body) = self.body() else { return };
        if !(size.is_normal() && size > 0.0) {
            return settings::report(&self.base(), &format!("its size must be more than 0, and not {size}"));
        }
        let factor = size / self.size;
        for mut child in body.get_children().iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok())
        {
            let transform = child.get_transform();
            child.set_transform(transform.scaled(Vector3::splat(factor)));
        }
        if let Ok(mut rigid) = body.try_cast::<RigidBody3D>() {
            let config = self.valid_config();
            let mass = rigid.get_mass() * config.mass_at(size) / config.mass_at(self.size);
            rigid.set_mass(mass);
            rigid.set_sleeping(false);
        }
        self.size = size;
        self.emit_later("resized", &[size.to_variant()]);
    }

    /// A factor for the pitch of its sounds: an octave down for four times the size.
    #[func]
    fn get_pitch(&self) -> f32 {
        self.wanted_config().pitch_at(self.size)
    }

    /// Its size, for your game's save.
    #[func]
    fn save_state(&self) -> VarDictionary {
        saved::save(&self.base(), &self.size)
    }

    /// Puts back what [method save_state] gave. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(size) = saved::load(&self.base(), &state) else { return false };
        self.set_size(size);
        self.size == size
    }
}

#[godot_api]
impl INode for SetpieceScalable {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([
            warn_if(self.body().is_none(), "It must be a child of a physics body."),
            fault_of(&self.wanted_config()),
        ])
    }
}
