//! How much a mirrored body can grow, and what that pushes aside.
//!
//! The core's [`Crowd`] decides that from contacts. They are found here between convex pieces: each solid shape, and
//! each triangle of a mesh.

use glam::Vec3;
use parry3d::{math::Pose, query::details::contact_support_map_support_map, shape::SupportMap};
use setpiece::{
    scaling::{Crowd, Growth},
    world::{Bounds, Capsule, Purpose, SurfaceId},
};

use super::{Mirror, Motion};
use crate::{
    Instance,
    collision::query::{BoxTest, Query},
};

/// A convex piece of a body.
struct Piece {
    corners: Vec<Vec3>,
}

impl SupportMap for Piece {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let along = |corner: &Vec3| corner.dot(direction);
        self.corners.iter().copied().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or_default()
    }
}

impl Piece {
    fn of(instance: &Instance) -> Self {
        let corners = instance.shape.triangles().flat_map(|triangle| triangle.corners);
        Self {
            corners: corners
                .map(|corner| instance.placement.transform_point(corner * instance.scale))
                .collect(),
        }
    }

    /// Metres by which it must move along a direction to be clear of another. A gap is negative.
    fn depth_in(&self, other: &Self, direction: Vec3) -> f32 {
        (other.local_support_point(direction) - self.local_support_point(-direction)).dot(direction)
    }

    /// The shortest way out of another piece, and its length. None if the gap is wider than `reach`.
    ///
    /// The iteration's answer is rough against a floor that is far larger than the piece, and may be missing where the two
    /// touch exactly. So the normals of the other's faces are tried too, and each depth is measured afresh.
    fn contact(&self, other: &Self, reach: f32) -> Option<(Vec3, f32)> {
        /// A piece with more triangles than a box is round, and the iteration's normal is as good as any face's.
        const MOST_FACES: usize = 12;
        let iterated = contact_support_map_support_map(&Pose::IDENTITY, other, self, f32::MAX);
        let mut directions: Vec<Vec3> = iterated.iter().map(|contact| contact.normal1).collect();
        for &[a, b, c] in other.corners.as_chunks().0.iter().take(MOST_FACES) {
            let normal = (b - a).cross(c - a);
            directions.extend([normal, -normal]);
        }
        let directions = directions.into_iter().filter_map(Vec3::try_normalize);
        let ways_out = directions.map(|direction| (direction, self.depth_in(other, direction)));
        ways_out.min_by(|(_, a), (_, b)| a.total_cmp(b)).filter(|&(_, depth)| depth >= -reach)
    }
}

impl Mirror {
    /// The most of a factor by which a body has room to grow among the bodies on some layers. The crowd is left with
    /// the [`moves`](Crowd::moves) that make that room. None if it is wedged.
    pub fn grow(&self, id: SurfaceId, factor: f32, mask: u32, crowd: &mut Crowd) -> Option<Growth> {
        let pieces = self.pieces_of(id);
        let bounds = Bounds::around(pieces.iter().flat_map(|piece| piece.corners.iter().copied()));
        if pieces.is_empty() {
            return None;
        }
        crowd.begin(id);
        Growth::largest(bounds, factor, |growth| {
            crowd.begin(id);
            let mut member = 0;
            while let Some(body) = crowd.member(member) {
                for mut piece in self.pieces_of(body) {
                    if body == id {
                        for corner in &mut piece.corners {
                            *corner = growth.carry(*corner);
                        }
                    }
                    self.add_contacts(&piece, member, growth.reach, mask, crowd);
                }
                member += 1;
            }
            crowd.has_room(growth)
        })
    }

    /// A mesh that moves counts as its hull.
    fn pieces_of(&self, id: SurfaceId) -> Vec<Piece> {
        let instances = self.bodies.get(&id).into_iter().flat_map(|mirrored| &mirrored.instances);
        let instances = instances.filter_map(|&(instance, _)| self.collision.instance(instance));
        instances.map(Piece::of).filter(|piece| !piece.corners.is_empty()).collect()
    }

    fn add_contacts(&self, piece: &Piece, member: usize, reach: f32, mask: u32, crowd: &mut Crowd) {
        let bounds = Bounds::around(piece.corners.iter().copied());
        let around = Query::new(Capsule::ball(bounds.centre(), 0.0), None, Purpose::Moving);
        let range = bounds.size().length() / 2.0 + reach;
        self.collision.tree.search(
            &BoxTest::new(&around, Vec3::ONE, around.tolerance(0.0)),
            range,
            |id, _| {
                let &(body, motion) = self.owners.get(&id)?;
                let collider = self.collision.colliders.get(id)?;
                if !collider.serves(Purpose::Moving, mask) || crowd.has_met(member, body) {
                    return None;
                }
                let is_loose = matches!(motion, Motion::Dynamic | Motion::Character);
                let mut touch = |other: Piece| {
                    if let Some((normal, depth)) = piece.contact(&other, reach) {
                        crowd.touch(member, body, is_loose, normal, depth);
                    }
                };
                let Instance { shape, placement, scale, .. } = &collider.instance;
                if shape.is_solid() {
                    touch(Piece::of(&collider.instance));
                } else {
                    shape.surface().visit_near(&around.in_frame(*placement), *scale, range, |face| {
                        touch(Piece {
                            corners: face.corners.map(|corner| placement.transform_point(corner)).to_vec(),
                        });
                    });
                }
                None
            },
        );
    }
}
