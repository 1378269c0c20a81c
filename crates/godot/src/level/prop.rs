//! The nodes of one thing, which the level moves, makes solid and hides.

use godot::classes::{AnimatableBody3D, CollisionShape3D, ConcavePolygonShape3D, StaticBody3D};
use setpiece::world::{Placement, SurfaceId};
use setpiece_level::{Kind, Thing};

use crate::{
    scene,
    shell::{
        convert::{affine_of, placement_of},
        prelude::*,
    },
    world::{SetpieceWorld, colliders::Collider},
};

/// The properties by which a node collides, and is drawn.
const COLLISION_LAYER: &str = "collision_layer";
const RENDER_LAYERS: &str = "layers";

/// Layers that have been set to zero, with what they were.
#[derive(Default)]
struct Silenced(Vec<(NodeRef<Node3D>, &'static str, Variant)>);

impl Silenced {
    fn add(&mut self, mut node: Gd<Node3D>, property: &'static str) {
        self.0.push((NodeRef::new(&node), property, node.get(property)));
        node.set(property, &0.to_variant());
    }

    fn undo(&mut self) {
        for (node, property, layers) in self.0.drain(..).rev() {
            if let Some(mut node) = node.get() {
                node.set(property, &layers);
            }
        }
    }
}

pub struct Prop {
    pub node: NodeRef<Node3D>,
    /// Whether the level moves and hides it. If not, the game does.
    is_driven: bool,
    /// Where it began, in the world.
    home: Affine3A,
    placement: Placement,
    colliders: Vec<NodeRef<Node3D>>,
    /// The body that was made for a solid thing which had none.
    made_body: NodeRef<AnimatableBody3D>,
    /// What is off for good, and what is off while the thing is gone.
    unused: Silenced,
    while_gone: Silenced,
    is_gone: bool,
    is_moving: bool,
}

/// The nodes at or below a thing's, but for those of other things.
fn members(node: &Gd<Node3D>) -> Vec<Gd<Node3D>> {
    let mut members = vec![node.clone()];
    let mut index = 0;
    while let Some(member) = members.get(index).cloned() {
        let children = member.get_children();
        let children = children.iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok());
        members.extend(children.filter(|child| !scene::is_marked(child)));
        index += 1;
    }
    members
}

impl Prop {
    /// `subject` is the node that has the thing's shape.
    pub fn new(mut node: Gd<Node3D>, subject: &Gd<Node3D>, thing: &Thing, is_driven: bool) -> Self {
        let members = members(subject);
        let colliders: Vec<Gd<Node3D>> =
            members.iter().filter_map(|node| Some(Collider::of(node.clone())?.node())).collect();
        let mut prop = Self {
            node: NodeRef::new(&node),
            is_driven,
            home: nodes::global_transform(&node),
            placement: Placement::default(),
            colliders: colliders.iter().map(NodeRef::new).collect(),
            made_body: NodeRef::default(),
            unused: Silenced::default(),
            while_gone: Silenced::default(),
            is_gone: false,
            is_moving: false,
        };
        if !is_driven {
            return prop;
        }
        scene::note_home(&mut node);
        if thing.kind.is_invisible() && node.is_class("GeometryInstance3D") {
            prop.unused.add(node.clone(), RENDER_LAYERS);
        }
        if thing.kind.is_solid() {
            prop.make_solid(&mut node, &colliders, thing);
        } else if thing.kind != Kind::Monster {
            // An import may have given every mesh a collider, the water's too.
            for collider in colliders {
                prop.unused.add(collider, COLLISION_LAYER);
            }
        }
        prop
    }

    fn make_solid(&mut self, node: &mut Gd<Node3D>, colliders: &[Gd<Node3D>], thing: &Thing) {
        for collider in colliders {
            // One that is synchronised with the physics would not follow its parent.
            if let Ok(mut body) = collider.clone().try_cast::<AnimatableBody3D>() {
                body.set_sync_to_physics(false);
            }
        }
        let is_solid =
            |node: &Gd<Node3D>| Collider::of(node.clone()).is_some_and(|collider| collider.layers() != 0);
        if colliders.iter().any(is_solid) || thing.triangles.is_empty() {
            return;
        }
        // The body has none of the node's scale, which physics engines do not all take.
        let rigid = affine_of(placement_of(self.home));
        let corners = thing.triangles.iter().flat_map(|triangle| triangle.corners.into_iter().rev());
        let to_body = rigid.inverse();
        let mut faces = ConcavePolygonShape3D::new_gd();
        faces.set_faces(&corners.map(|corner| to_body.transform_point3(corner).to_engine()).collect());
        let mut shape = CollisionShape3D::new_alloc();
        shape.set_shape(&faces);
        let mut body = AnimatableBody3D::new_alloc();
        body.set_sync_to_physics(false);
        body.set_transform((self.home.inverse() * rigid).to_engine());
        body.add_child(&shape);
        nodes::add_internal(node, &body);
        self.colliders.push(NodeRef::new(&body.clone().upcast()));
        self.made_body = NodeRef::new(&body);
    }

    pub fn surfaces(&self) -> impl Iterator<Item = SurfaceId> {
        self.colliders
            .iter()
            .filter_map(NodeRef::get)
            .map(|collider| nodes::surface_of(collider.instance_id()))
    }

    /// Puts it where the logic has it. With no seconds, it has jumped there.
    pub fn show(&mut self, placement: Placement, is_gone: bool, seconds: f32, world: &mut SetpieceWorld) {
        let has_moved = placement != self.placement;
        if !self.is_driven || !(has_moved || self.is_moving || is_gone != self.is_gone) {
            return;
        }
        let Some(mut node) = self.node.in_tree() else { return };
        if has_moved {
            node.set_global_transform((affine_of(placement) * self.home).to_engine());
            if seconds == 0.0 {
                node.reset_physics_interpolation();
            }
        }
        self.set_conveyed_velocity(placement, seconds);
        if is_gone != self.is_gone {
            self.set_gone(&node, is_gone);
        }
        self.placement = placement;
        self.is_moving = has_moved;
        for collider in self.colliders.iter().filter_map(NodeRef::get) {
            world.tracker.read(collider.instance_id());
        }
    }

    /// A static body has no velocity of its own, and without one it would not carry a `CharacterBody3D`.
    fn set_conveyed_velocity(&self, placement: Placement, seconds: f32) {
        for collider in self.colliders.iter().filter_map(NodeRef::in_tree) {
            let Ok(mut body) = collider.try_cast::<StaticBody3D>() else { continue };
            if body.is_class("AnimatableBody3D") {
                continue;
            }
            let now = body.get_global_position().to_core();
            let moved = now - placement.carry(&self.placement, now);
            body.set_constant_linear_velocity(if seconds > 0.0 {
                (moved / seconds).to_engine()
            } else {
                Vector3::ZERO
            });
        }
    }

    fn set_gone(&mut self, node: &Gd<Node3D>, is_gone: bool) {
        self.is_gone = is_gone;
        node.clone().set_visible(!is_gone);
        self.while_gone.undo();
        if is_gone {
            for collider in self.colliders.iter().filter_map(NodeRef::get) {
                self.while_gone.add(collider, COLLISION_LAYER);
            }
        }
    }

    /// Leaves its nodes as they were before the level took them.
    pub fn release(&mut self) {
        let Some(mut node) = self.node.get().filter(|_| self.is_driven) else { return };
        if self.is_gone {
            self.set_gone(&node, false);
        }
        self.unused.undo();
        if let Some(mut body) = self.made_body.get() {
            body.set_collision_layer(0);
        }
        self.made_body.free();
        let home = scene::home_of(&node);
        node.set_transform(home);
    }
}
