//! Gaze and interaction: what the player looks at, what a key press would use, and what they hold up to look at.

mod gaze;
mod inspection;
mod interactable;
mod interactor;

use godot::classes::{Camera3D, GeometryInstance3D, PhysicsBody3D, camera_3d::KeepAspect};
use setpiece::{
    gaze::{Target, View},
    world::{Bounds, SurfaceId},
};

pub use self::interactable::SetpieceInteractable;
use crate::{
    scene::{self, Build},
    shell::{convert::placement_of, prelude::*, settings::warn_if, visuals},
};

/// The group of the nodes that have the player's whole attention, such as a puzzle that they sit at.
pub const ENGAGING: &str = "setpiece_engaging";
/// Half the size of a thing that has no mesh, in metres.
const BARE_HALF_SIZE: f32 = 0.1;
/// Measuring a thing walks its nodes, so that is skipped while it would be out of range even at so many times its size.
const ROOM_TO_GROW: f32 = 2.0;

pub fn is_engaged(beside: &Node) -> bool {
    !nodes::in_group::<Node>(beside, ENGAGING).is_empty()
}

pub fn view_of(camera: &Camera3D) -> View {
    let size = camera.get_viewport().map_or(Vector2::ONE, |viewport| viewport.get_visible_rect().size);
    let aspect = size.x.max(1.0) / size.y.max(1.0);
    let mut fov = camera.get_fov().to_radians();
    if camera.get_keep_aspect_mode() == KeepAspect::WIDTH {
        fov = 2.0 * ((fov / 2.0).tan() / aspect).atan();
    }
    let placement = placement_of(camera.get_camera_transform().to_core());
    View { eye: placement.position, rotation: placement.rotation, fov, aspect }
}

/// The pixel at a place on the screen, which runs from -1 to 1, rightward and upward.
pub fn pixel_of(node: &Node, at: Vec2) -> Vector2 {
    let size = node.get_viewport().map_or(Vector2::ZERO, |viewport| viewport.get_visible_rect().size);
    (Vector2::new(at.x, -at.y) + Vector2::ONE) / 2.0 * size
}

fn size_warning(node: &Node3D, size: Vector3) -> Option<String> {
    let parent = node.get_parent_node_3d().filter(|parent| parent.is_inside_tree());
    let has_meshes = parent.and_then(|parent| visuals::bounds_of(&parent)).is_some();
    warn_if(
        size == Vector3::ZERO && !has_meshes,
        "Its parent has no mesh. Give it a Size, or it is only 0.2 m wide.",
    )
}

/// Somebody who looks through a camera.
pub struct Viewer {
    pub view: View,
    /// The point of their body that is nearest to the camera. Their reach counts from there.
    pub head: Vec3,
    /// Their own bodies, which hide nothing.
    pub bodies: Vec<SurfaceId>,
}

impl Viewer {
    pub fn of(camera: &Gd<Camera3D>) -> Self {
        let view = view_of(camera);
        let Some(body) = scene::body_of(camera.clone().upcast()) else {
            return Self { view, head: view.eye, bodies: Vec::new() };
        };
        let build = Build::or_usual(&body.clone().upcast());
        let head = Bounds::body(build.feet(&body), build.radius, build.height).nearest(view.eye);
        Self { view, head, bodies: vec![nodes::surface_of(body.instance_id())] }
    }
}

/// What a gaze node or an interactable stands for: a box of its own, or else its parent with all its meshes.
pub struct Subject {
    node: Gd<Node3D>,
    bounds: Bounds,
}

impl Subject {
    pub fn of(marker: Gd<Node3D>, size: Vector3) -> Self {
        let half_size = size.to_core().abs() / 2.0;
        if half_size != Vec3::ZERO {
            return Self { node: marker, bounds: Bounds { min: -half_size, max: half_size } };
        }
        let parent = marker.get_parent_node_3d();
        match parent.and_then(|parent| Some((visuals::bounds_of(&parent)?, parent))) {
            Some((bounds, node)) => Self { node, bounds },
            None => {
                Self { node: marker, bounds: Bounds::around([Vec3::ZERO]).grown(Vec3::splat(BARE_HALF_SIZE)) }
            }
        }
    }

    /// Its middle and its axes, in the world.
    pub fn frame(&self) -> Affine3A {
        nodes::global_transform(&self.node) * Affine3A::from_translation(self.bounds.centre())
    }

    pub fn half_size(&self) -> Vec3 {
        self.bounds.size() / 2.0
    }

    pub fn target(&self, id: SurfaceId) -> Target {
        Target::new(id, self.frame(), self.half_size())
    }

    /// Metres from a point within which all of it lies.
    pub fn extent_from(&self, point: Vec3) -> f32 {
        let target = self.target(SurfaceId::SCENERY);
        point.distance(target.centre()) + target.radius()
    }

    pub fn meshes(&self) -> Vec<Gd<GeometryInstance3D>> {
        nodes::at_or_below(self.node.clone().upcast())
    }

    /// The bodies that are the thing itself, and so do not hide it. That includes one that holds it and little else.
    pub fn bodies(&self) -> Vec<SurfaceId> {
        /// A holder that is no more than so many times its size is its own body, and no wall that it hangs on.
        const SNUG: f32 = 3.0;
        let mut bodies = nodes::bodies_at_or_below(self.node.clone().upcast());
        let radius = self.target(SurfaceId::SCENERY).radius();
        if let Some(holder) = nodes::at_or_above::<PhysicsBody3D>(self.node.clone().upcast())
            && let Some(build) = Build::of(&holder.clone().upcast())
            && build.span <= SNUG * 2.0 * radius
        {
            bodies.push(nodes::surface_of(holder.instance_id()));
        }
        bodies
    }
}
