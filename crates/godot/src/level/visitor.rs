//! Makes a body one whom a level's things notice.

use godot::classes::CharacterBody3D;
use setpiece::{
    logic::{Attack, Body, Inventory},
    player::Surroundings,
};
use setpiece_level::Masks;

use crate::{
    player::SetpiecePlayer,
    scene::Build,
    shell::{
        prelude::*,
        saved,
        settings::{warn_if, warnings},
    },
    world::SetpieceWorld,
};

pub const GROUP: &str = "setpiece_visitors";

/// Lets your own `CharacterBody3D` open a level's doors, take its keys and ride its lifts.
///
/// Add it as a child of the body. It moves the body only for a teleporter or a jump pad. A [SetpiecePlayer] has one already.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct SetpieceVisitor {
    base: Base<Node>,
    /// Turn it off for somebody who should open no door and take nothing.
    #[export]
    #[init(val = true)]
    enabled: bool,

    pub inventory: Inventory,
    /// The next step of each level makes it.
    pub attack: Option<Attack>,
    /// What the levels did to the body in this physics frame, and what they did in the last.
    pub arriving: Surroundings,
    surroundings: Surroundings,
}

impl SetpieceVisitor {
    pub fn body_node(&self) -> Option<Gd<CharacterBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// Where they are. None for one whom things do not notice.
    pub fn body(&self, world: &SetpieceWorld) -> Option<Body> {
        let node = self.body_node().filter(|_| self.enabled)?;
        if let Ok(player) = node.clone().try_cast::<SetpiecePlayer>() {
            return Some(player.bind().logic_body());
        }
        let build = Build::or_usual(&node.clone().upcast());
        let feet = build.feet(&node);
        let ignored = [nodes::surface_of(node.instance_id())];
        let view = world.view(Masks::all(node.get_collision_mask()), &ignored);
        let gravity = node.get_gravity().length();
        let mut body = Body { feet, radius: build.radius, height: build.height, gravity, ..Body::default() };
        body.find_ground(&view);
        Some(body)
    }

    fn obey(&self, mut body: Gd<CharacterBody3D>) {
        if let Some(arrival) = self.surroundings.teleport {
            let to_feet = Build::or_usual(&body.clone().upcast()).to_feet;
            body.set_global_position((arrival.feet - to_feet).to_engine());
            body.set_global_rotation(Vector3::UP * arrival.facing);
            body.set_velocity(Vector3::ZERO);
            body.reset_physics_interpolation();
        } else if let Some(velocity) = self.surroundings.throw {
            body.set_velocity(velocity.to_engine());
        }
    }
}

#[godot_api]
impl SetpieceVisitor {
    /// A teleporter has moved the body, and turned it to this yaw.
    #[signal]
    fn teleported(yaw: f32);

    /// How many of a key or a pickup they have.
    #[func]
    fn count(&self, item: GString) -> i64 {
        self.inventory.count(&item.to_string()).into()
    }

    /// Gives them some of a key or a pickup.
    #[func]
    fn give(&mut self, item: GString, amount: u32) {
        self.inventory.add(&item.to_string(), amount);
    }

    /// Uses one up, and says whether they had one.
    #[func]
    fn spend(&mut self, item: GString) -> bool {
        self.inventory.spend(&item.to_string())
    }

    /// How many they have of each item, by its name.
    #[func]
    fn get_inventory(&self) -> VarDictionary {
        let mut items = VarDictionary::new();
        for (item, &count) in self.inventory.iter() {
            items.set(&GString::from(item), count);
        }
        items
    }

    /// Shoots in the next physics frame. That sets off the first thing that is hit, if it can be shot.
    #[func]
    fn shoot(&mut self, from: Vector3, direction: Vector3) {
        self.attack = Some(Attack::Shot { from: from.to_core(), direction: direction.to_core() });
    }

    /// Metres of water over their feet, for your controller to swim by.
    #[func]
    fn get_water_depth(&self) -> f32 {
        self.surroundings.water_depth
    }

    /// Whether they are at a ladder, for your controller to climb it.
    #[func]
    fn is_at_ladder(&self) -> bool {
        self.surroundings.ladder.is_some()
    }

    /// Their inventory, for your game's save.
    #[func]
    fn save_state(&self) -> VarDictionary {
        saved::save(&self.base(), &self.inventory)
    }

    /// Puts back what [method save_state] gave. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(inventory) = saved::load(&self.base(), &state) else { return false };
        self.inventory = inventory;
        true
    }
}

#[godot_api]
impl INode for SetpieceVisitor {
    fn enter_tree(&mut self) {
        if !nodes::is_editor() {
            nodes::set_usual_priority(&mut self.base_mut(), nodes::VISITOR_PRIORITY);
            self.base_mut().add_to_group(GROUP);
        }
    }

    fn physics_process(&mut self, _seconds: f32) {
        self.attack = None;
        self.surroundings = std::mem::take(&mut self.arriving);
        let Some(body) = self.body_node() else { return };
        match body.try_cast::<SetpiecePlayer>() {
            Ok(mut player) => player.bind_mut().surroundings = self.surroundings,
            Err(body) => self.obey(body),
        }
        if let Some(arrival) = self.surroundings.teleport {
            self.emit_later("teleported", &[arrival.facing.to_variant()]);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([warn_if(self.body_node().is_none(), "It must be a child of a CharacterBody3D.")])
    }
}
