//! Reads the three sorts of node that Godot collides with: physics bodies, CSG, and grid maps.

use glam::{Affine3A, Vec3};
use godot::{
    classes::{
        AnimatableBody3D, CharacterBody3D, CollisionObject3D, CsgShape3D, GridMap, PhysicsBody3D,
        PhysicsServer3D, RigidBody3D, Shape3D, StaticBody3D,
    },
    prelude::*,
};
use rustc_hash::FxHashMap;
use setpiece_level::{Body, BodyPart, Motion};

use super::shapes::{self, Shapes};
use crate::shell::{convert::ToCore, nodes};

#[derive(Clone)]
pub enum Collider {
    Body(Gd<PhysicsBody3D>),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
}

/// What tells that CSG or a grid map has been edited, since neither signals it.
#[derive(PartialEq)]
pub enum Fingerprint {
    /// CSG makes a new mesh each time.
    Mesh(Rid),
    Cells {
        cells: Variant,
        library: Option<InstanceId>,
        size: Vector3,
        scale: f32,
        first: Vector3,
    },
}

impl Collider {
    pub fn of(node: Gd<Node3D>) -> Option<Self> {
        match_class! { node,
            body @ PhysicsBody3D => Some(Self::Body(body)),
            csg @ CsgShape3D => csg.is_root_shape().then_some(Self::Csg(csg)),
            grid @ GridMap => Some(Self::Grid(grid)),
            _ => None,
        }
    }

    pub fn node(&self) -> Gd<Node3D> {
        match self {
            Self::Body(body) => body.clone().upcast(),
            Self::Csg(csg) => csg.clone().upcast(),
            Self::Grid(grid) => grid.clone().upcast(),
        }
    }

    /// None for a body, whose shapes are cheap to read again.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        match self {
            Self::Body(_) => None,
            Self::Csg(csg) => {
                Some(Fingerprint::Mesh(if csg.is_using_collision() { csg.get_base() } else { Rid::Invalid }))
            }
            Self::Grid(grid) => Some(Fingerprint::Cells {
                cells: grid.get("data"),
                library: grid.get_mesh_library().map(|library| library.instance_id()),
                size: grid.get_cell_size(),
                scale: grid.get_cell_scale(),
                first: grid.map_to_local(Vector3i::ZERO),
            }),
        }
    }

    pub fn read(&self, shapes: &mut Shapes) -> Body {
        self.with_parts(self.parts(shapes))
    }

    /// The body that it is now, given its parts.
    pub fn with_parts(&self, parts: Vec<BodyPart>) -> Body {
        Body {
            parts,
            transform: nodes::global_transform(&self.node()),
            layers: self.layers(),
            motion: self.motion(),
        }
    }

    pub fn layers(&self) -> u32 {
        match self {
            Self::Body(body) => {
                // The server knows of a body that its process mode has taken out, and of a ragdoll that is at rest.
                let server = PhysicsServer3D::singleton();
                let rid = body.get_rid();
                if server.body_get_space(rid).is_valid() { server.body_get_collision_layer(rid) } else { 0 }
            }
            Self::Csg(csg) if csg.is_using_collision() => csg.get_collision_layer(),
            Self::Csg(_) => 0,
            Self::Grid(grid) => grid.get_collision_layer(),
        }
    }

    pub fn motion(&self) -> Motion {
        let Self::Body(body) = self else { return Motion::Static };
        match_class! { body.clone(),
            _ @ AnimatableBody3D => Motion::Kinematic,
            _ @ StaticBody3D => Motion::Static,
            _ @ CharacterBody3D => Motion::Character,
            rigid @ RigidBody3D => if rigid.is_freeze_enabled() { Motion::Kinematic } else { Motion::Dynamic },
            _ => Motion::Kinematic,
        }
    }

    pub fn parts(&self, shapes: &mut Shapes) -> Vec<BodyPart> {
        match self {
            Self::Body(body) => parts_of_object(&body.clone().upcast(), shapes),
            Self::Csg(csg) if !csg.is_using_collision() => Vec::new(),
            Self::Csg(csg) => {
                let faces = csg.clone().bake_collision_shape();
                let part =
                    |faces: Gd<_>| BodyPart { shape: shapes::convert(faces), transform: Affine3A::IDENTITY };
                faces.map(Gd::upcast).map(part).into_iter().collect()
            }
            Self::Grid(grid) => parts_of_grid(grid, shapes),
        }
    }

    /// Whether a script may turn more of it on at any moment, of which there is no signal.
    pub fn is_partly_off(&self) -> bool {
        let Self::Body(body) = self else { return false };
        let is_disabled = |&owner: &i32| body.is_shape_owner_disabled(owner as u32);
        self.layers() == 0 || body.clone().get_shape_owners().as_slice().iter().any(is_disabled)
    }

    /// The nodes whose moves change it: its shapes, which move with it too, or else itself.
    pub fn moving_nodes(&self) -> Vec<Gd<Node3D>> {
        let mut moving = Vec::new();
        if let Self::Body(body) = self {
            for &owner in body.clone().get_shape_owners().as_slice() {
                moving
                    .extend(body.shape_owner_get_owner(owner as u32).and_then(|owner| owner.try_cast().ok()));
            }
        }
        if moving.is_empty() {
            moving.push(self.node());
        }
        moving
    }
}

/// The shapes of a body or an area that are not disabled.
pub fn parts_of_object(object: &Gd<CollisionObject3D>, shapes: &mut Shapes) -> Vec<BodyPart> {
    let mut parts = Vec::new();
    for &owner in object.clone().get_shape_owners().as_slice() {
        let owner = owner as u32;
        if object.is_shape_owner_disabled(owner) {
            continue;
        }
        let transform = object.shape_owner_get_transform(owner).to_core();
        for index in 0..object.shape_owner_get_shape_count(owner) {
            if let Some(resource) = object.shape_owner_get_shape(owner, index) {
                parts.push(BodyPart { shape: shapes.get(resource), transform });
            }
        }
    }
    parts
}

fn parts_of_grid(grid: &GridMap, shapes: &mut Shapes) -> Vec<BodyPart> {
    let Some(library) = grid.get_mesh_library() else { return Vec::new() };
    let mut parts_of_items = FxHashMap::default();
    for &item in library.get_item_list().as_slice() {
        let mut parts = Vec::new();
        // The list holds each shape, and then its transform.
        let list: Vec<Variant> = library.get_item_shapes(item).iter_shared().collect();
        for [resource, transform] in list.as_chunks().0 {
            if let (Ok(resource), Ok(transform)) =
                (resource.try_to::<Gd<Shape3D>>(), transform.try_to::<Transform3D>())
            {
                parts.push(BodyPart { shape: shapes.get(resource), transform: transform.to_core() });
            }
        }
        parts_of_items.insert(item, parts);
    }
    let scale = Affine3A::from_scale(Vec3::splat(grid.get_cell_scale()));
    let mut parts = Vec::new();
    for cell in grid.get_used_cells().iter_shared() {
        let place =
            Transform3D::new(grid.get_cell_item_basis(cell), grid.map_to_local(cell)).to_core() * scale;
        for part in parts_of_items.get(&grid.get_cell_item(cell)).into_iter().flatten() {
            parts.push(BodyPart { shape: part.shape.clone(), transform: place * part.transform });
        }
    }
    parts
}
