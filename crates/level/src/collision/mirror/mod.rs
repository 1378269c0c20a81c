//! An engine's physics bodies, mirrored into a [`Collision`] world.
//!
//! An engine thinks in bodies, each of several shapes under one transform, and mechanics name the body that they met.
//! So each shape becomes an instance, and a hit is reported under its body's id. A static body is fixed while it is at
//! rest. One that a game moves is left out of the fixed world until it has stopped, and the boxes in which that world
//! has changed are kept for whoever has laid crumbs on it.

mod frame;
mod growth;
mod view;

use std::mem;

use glam::{Affine3A, Mat3A};
use rustc_hash::FxHashMap;
use setpiece::{
    crawler::CrumbBatch,
    world::{Bounds, Placement, Purpose, SurfaceId},
};

use self::frame::Frame;
pub use self::view::{Masks, MirrorView};
use super::{Collision, Instance, Shape};
use crate::Triangle;

/// Seconds for which a static body that was moved must be still before it is fixed again.
const SETTLING_TIME: f32 = 0.25;

/// What moves a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    /// Nothing should. It is part of the building.
    Static,
    /// The game does, as with a door or a lift.
    Kinematic,
    /// Physics does, so it can be shoved.
    Dynamic,
    /// It is somebody, who is never vaulted.
    Character,
}

/// One of a body's shapes.
#[derive(Debug, Clone, PartialEq)]
pub struct BodyPart {
    /// Its geometry.
    pub shape: Shape,
    /// From the shape to the body. It may scale, mirror and shear.
    pub transform: Affine3A,
}

/// A physics body as an engine has it.
#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    /// Its shapes.
    pub parts: Vec<BodyPart>,
    /// From the body to the world. It may scale, mirror and shear.
    pub transform: Affine3A,
    /// The layers that it is on, one to a bit.
    pub layers: u32,
    /// What moves it.
    pub motion: Motion,
}

impl Body {
    /// Its surface, in the world.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.parts.iter().flat_map(|part| {
            let to_world = self.transform * part.transform;
            part.shape.triangles().map(move |triangle| triangle.transformed(to_world))
        })
    }

    /// A box around it, in the world.
    pub fn bounds(&self) -> Bounds {
        let parts = self.parts.iter().filter(|part| !part.shape.is_empty());
        Bounds::around(parts.flat_map(|part| {
            let to_world = self.transform * part.transform;
            part.shape.local_bounds().corners().map(|corner| to_world.transform_point3(corner))
        }))
    }
}

#[derive(Clone)]
struct Mirrored {
    body: Body,
    frame: Frame,
    /// Each part's instance, and its place in the body's rigid frame.
    instances: Vec<(SurfaceId, Placement)>,
    /// Seconds since it was last moved. None once it has settled.
    still_for: Option<f32>,
}

impl Mirrored {
    fn is_fixed(&self) -> bool {
        self.body.motion == Motion::Static && self.still_for.is_none()
    }
}

/// An engine's bodies, each under an id of the engine's choosing. Query it through [`view`](Self::view).
///
/// In each physics step, call [`begin_step`](Self::begin_step), and then pass on whatever has come, gone or moved.
/// A step in which nothing has costs nothing.
#[derive(Clone, Default)]
pub struct Mirror {
    collision: Collision,
    bodies: FxHashMap<SurfaceId, Mirrored>,
    /// For each instance, its body and what moves that.
    owners: FxHashMap<SurfaceId, (SurfaceId, Motion)>,
    /// The bodies that have been moved, and have yet to settle.
    unsettled: Vec<SurfaceId>,
    step_seconds: f32,
    fixed_changes: Vec<Bounds>,
}

impl Mirror {
    /// Begins a step of some seconds. Every body is at rest in it until it is moved.
    pub fn begin_step(&mut self, seconds: f32) {
        self.step_seconds = seconds;
        let mut unsettled = mem::take(&mut self.unsettled);
        unsettled.retain(|&id| !self.settle(id, seconds));
        self.unsettled = unsettled;
    }

    /// Stops a body that was moved, and says whether it has now been still for long enough.
    fn settle(&mut self, id: SurfaceId, seconds: f32) -> bool {
        let Some(mirrored) = self.bodies.get_mut(&id) else { return true };
        let Some(still_for) = mirrored.still_for else { return true };
        if still_for == 0.0 {
            for &(instance, local) in &mirrored.instances {
                self.collision.move_to(instance, mirrored.frame.carry(local), 0.0);
            }
        }
        if still_for < SETTLING_TIME {
            mirrored.still_for = Some(still_for + seconds);
            return false;
        }
        mirrored.still_for = None;
        if mirrored.is_fixed() {
            for &(instance, _) in &mirrored.instances {
                self.collision.set_fixed(instance, true);
            }
            note_change(&mut self.fixed_changes, &mirrored.body);
        }
        true
    }

    /// Adds a body, or brings one up to date. Where only its transform differs, that is a move.
    pub fn set(&mut self, id: SurfaceId, body: Body) {
        let is_alike = |known: &Body| {
            known.parts == body.parts && known.layers == body.layers && known.motion == body.motion
        };
        if self.body(id).is_some_and(is_alike) {
            self.move_to(id, body.transform);
        } else {
            self.replace(id, body);
        }
    }

    fn replace(&mut self, id: SurfaceId, body: Body) {
        let still_for = self.bodies.get(&id).and_then(|known| known.still_for);
        self.remove(id);
        let frame = Frame::of(body.transform);
        let mut mirrored = Mirrored { body, frame, instances: Vec::new(), still_for };
        let stretch = Affine3A { matrix3: frame.stretch, ..Affine3A::IDENTITY };
        for part in &mirrored.body.parts {
            let local = Frame::of(stretch * part.transform);
            let (shape, scale) = match local.scale() {
                Some(scale) => (part.shape.clone(), scale),
                None => (part.shape.transformed(local.stretch), glam::Vec3::ONE),
            };
            let placement = frame.carry(local.placement);
            let layers = mirrored.body.layers;
            let instance = self.collision.insert(Instance {
                shape,
                placement,
                scale,
                layers,
                is_fixed: mirrored.is_fixed(),
            });
            self.owners.insert(instance, (id, mirrored.body.motion));
            mirrored.instances.push((instance, local.placement));
        }
        if mirrored.is_fixed() {
            note_change(&mut self.fixed_changes, &mirrored.body);
        }
        self.bodies.insert(id, mirrored);
    }

    /// Moves a body. The length of the step gives its velocity.
    pub fn move_to(&mut self, id: SurfaceId, transform: Affine3A) {
        let Some(mirrored) = self.bodies.get_mut(&id).filter(|known| known.body.transform != transform)
        else {
            return;
        };
        if mirrored.is_fixed() {
            note_change(&mut self.fixed_changes, &mirrored.body);
        }
        if mirrored.still_for.replace(0.0).is_none() {
            self.unsettled.push(id);
        }
        mirrored.body.transform = transform;
        let frame = Frame::of(transform);
        if !is_same_stretch(frame.stretch, mirrored.frame.stretch) {
            let body = mirrored.body.clone();
            return self.replace(id, body);
        }
        mirrored.frame.placement = frame.placement;
        for &(instance, local) in &mirrored.instances {
            self.collision.move_to(instance, frame.carry(local), self.step_seconds);
            self.collision.set_fixed(instance, false);
        }
    }

    /// Takes a body away.
    pub fn remove(&mut self, id: SurfaceId) {
        let Some(mirrored) = self.bodies.remove(&id) else { return };
        if mirrored.is_fixed() {
            note_change(&mut self.fixed_changes, &mirrored.body);
        }
        for (instance, _) in mirrored.instances {
            self.collision.remove(instance);
            self.owners.remove(&instance);
        }
    }

    /// A body as it was last given.
    pub fn body(&self, id: SurfaceId) -> Option<&Body> {
        Some(&self.bodies.get(&id)?.body)
    }

    /// Whether a body has been moved lately, and so is likely to move again.
    pub fn is_unsettled(&self, id: SurfaceId) -> bool {
        self.bodies.get(&id).is_some_and(|mirrored| mirrored.still_for.is_some())
    }

    /// The boxes in which the fixed world has changed since the last call.
    pub fn take_fixed_changes(&mut self) -> Vec<Bounds> {
        mem::take(&mut self.fixed_changes)
    }

    /// A copy of the fixed bodies on some layers, for another thread. It shares their shapes.
    pub fn fixed_world(&self, mask: u32) -> Collision {
        let mut ids: Vec<SurfaceId> = self.owners.keys().copied().collect();
        // The same scene then gives the same ids, and so the same answer to a tie.
        ids.sort_unstable_by_key(|id| id.0);
        let mut world = Collision::default();
        for id in ids {
            if let Some(collider) = self.collision.colliders.get(id)
                && collider.serves(Purpose::Fixed, mask)
            {
                world.insert(collider.instance.clone());
            }
        }
        world
    }
}

fn note_change(changes: &mut Vec<Bounds>, body: &Body) {
    let bounds = body.bounds();
    if body.layers != 0 && bounds.size().is_finite() && bounds.min.cmple(bounds.max).all() {
        CrumbBatch::note_change(changes, bounds);
    }
}

/// Whether two differ by no more than the rounding of a rotation.
fn is_same_stretch(a: Mat3A, b: Mat3A) -> bool {
    const ROUNDING: f32 = 1e-4;
    a.abs_diff_eq(b, ROUNDING * a.x_axis.x.abs().max(a.y_axis.y.abs()).max(a.z_axis.z.abs()))
}
