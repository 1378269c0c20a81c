//! Where the player can set each thing off from: by touching it, or by shooting at it.

use glam::{IVec2, Vec3};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    query::{Ray, RayCast},
    shape::TriMesh,
};
use rayon::prelude::*;

use super::{
    edges::destination,
    liquid::Pools,
    movers::{Gate, Gates, OPEN, Poses},
};
use crate::{
    Bounds, Kind, Level, Thing, Trip,
    field::{Field, Liquid, Node, NodeId, Pose},
};

/// How far the player shoots, in metres.
const RANGE: f32 = 32.0;
/// Metres between the places that a shot is tried from.
const SIGHT_SPACING: f32 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub node: NodeId,
    pub gate: Gate,
    /// Whether the thing is touched in a leap from here.
    pub in_air: bool,
}

/// The teleporter that a monster waits in, and where that sends it.
pub fn ambush(things: &[Thing], monster: &Thing) -> Option<(usize, Vec3)> {
    let body = monster.volume.bounds();
    let waits_in = |(index, thing): (usize, &Thing)| {
        let inside =
            monster.kind == Kind::Monster && thing.kind == Kind::Teleporter && thing.volume.touches(&body);
        Some((index, inside.then(|| destination(things, thing))??.position))
    };
    things.iter().enumerate().find_map(waits_in)
}

/// The spots of every thing, but for those in mid-leap.
pub fn all(level: &Level, field: &Field, poses: &Poses, pools: &Pools, gates: &mut Gates) -> Vec<Vec<Spot>> {
    let touched = |thing: &Thing| match thing.trip {
        Trip::Signal => Vec::new(),
        _ if thing.is_touched_in_passing()
            || matches!(thing.kind, Kind::Door | Kind::Lift | Kind::Monster | Kind::JumpPad) =>
        {
            touching(field, pools, thing)
        }
        _ => Vec::new(),
    };
    let is_shot = |thing: &Thing| match thing.kind {
        Kind::Monster => !thing.targets.is_empty() || !thing.kills.is_empty(),
        _ => thing.trip == Trip::Shot,
    };
    let (sight, mut spots): (_, Vec<Vec<Spot>>) = rayon::join(
        || level.things.iter().any(is_shot).then(|| Sight::new(level, field, poses)).flatten(),
        || level.things.par_iter().map(touched).collect(),
    );
    if let Some(sight) = sight {
        let seen = |thing: &Thing| if is_shot(thing) { sight.of(thing) } else { Vec::new() };
        for (spots, seen) in spots.iter_mut().zip(level.things.par_iter().map(seen).collect::<Vec<_>>()) {
            spots.extend(seen.into_iter().map(|(node, poses)| Spot {
                node,
                gate: gates.add(poses),
                in_air: false,
            }));
        }
    }
    spots
}

fn touching(field: &Field, pools: &Pools, thing: &Thing) -> Vec<Spot> {
    let walker = &field.walker;
    // The grid keeps the walker farther from a wall, and more so from a door, than they could get.
    let radius = walker.radius
        + field.grid.cell
            * match thing.kind {
                Kind::Teleporter => 0.0,
                Kind::Door => 2.0,
                _ => 0.75,
            };
    let touches = |&id: &NodeId| {
        let (node, feet) = (field.node(id), field.feet(id));
        let surface = if node.liquid == Liquid::Dry { feet.y } else { pools.surface(feet) };
        let top = (surface.max(feet.y + walker.jump) + walker.height).min(node.ceiling - 0.01);
        thing.volume.touches(&Bounds::body(feet, radius, top - feet.y))
    };
    let bounds = thing.volume.bounds().grown(Vec3::splat(radius + field.grid.cell));
    let is_level =
        |node: Node| node.is_safe() && node.y <= bounds.max.y + 1.0 && node.ceiling >= bounds.min.y;
    field
        .under(&bounds)
        .filter(|&id| is_level(field.node(id)))
        .filter(touches)
        .map(|node| Spot { node, gate: OPEN, in_air: false })
        .collect()
}

struct Sight<'a> {
    level: &'a Level,
    field: &'a Field,
    mesh: TriMesh,
    movers: Vec<(&'a Thing, Aabb)>,
}

impl<'a> Sight<'a> {
    fn new(level: &'a Level, field: &'a Field, poses: &Poses) -> Option<Self> {
        // What cannot be seen, such as a clip brush, does not stop a shot.
        let visible = poses.fixed_triangles(level).filter(|triangle| triangle.colour.is_some());
        // Parry panics on points that are 1e-38 m apart, which this rounds away.
        let vertices: Vec<Vec3> = visible.flat_map(|own| own.corners).map(|at| at + 1.0 - 1.0).collect();
        let indices = (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let placed = |placing: &super::movers::Placing| {
            let mover = &level.things[placing.thing];
            let Bounds { min, max } = mover.bounds().moved(placing.offset);
            (mover, Aabb::new(min, max))
        };
        Some(Self {
            level,
            field,
            mesh: TriMesh::new(vertices, indices).ok()?,
            movers: poses.all.iter().map(placed).collect(),
        })
    }

    /// The nodes that a thing is seen from, each with the poses of movers that would hide it.
    fn of(&self, thing: &Thing) -> Vec<(NodeId, Vec<Pose>)> {
        let field = self.field;
        let target = match ambush(&self.level.things, thing) {
            Some((_, arrival)) => thing.volume.bounds().moved(arrival - thing.position),
            None if thing.kind == Kind::Monster => thing.volume.bounds(),
            None => thing.bounds().moved(thing.stops.first().copied().unwrap_or_default()),
        };
        let (centre, skin) = (target.centre(), target.grown(Vec3::splat(0.02)));
        let stride = (SIGHT_SPACING / field.grid.cell).ceil() as i32;
        let sees = |id: NodeId| {
            let eye = field.feet(id) + Vec3::Y * field.walker.height * 0.85;
            let ray = (eye.distance(centre) <= RANGE).then(|| Ray::new(eye, centre - eye))?;
            let entry = Aabb::new(skin.min, skin.max).cast_local_ray(&ray, 1.0, true)?;
            if self.mesh.intersects_local_ray(&ray, entry) {
                return None;
            }
            let around = Aabb::new(eye.min(centre), eye.max(centre));
            let hides = |&(_, (mover, bounds)): &(usize, &(&Thing, Aabb))| {
                bounds.intersects(&around)
                    && mover.position != thing.position
                    && bounds.intersects_local_ray(&ray, entry)
            };
            Some((id, self.movers.iter().enumerate().filter(hides).map(|(pose, _)| pose as Pose).collect()))
        };
        let [first, last] = [centre - RANGE, centre + RANGE]
            .map(|corner| field.grid.cell_at(corner).div_euclid(IVec2::splat(stride)));
        let cells =
            (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z) * stride));
        cells
            .flat_map(|cell| field.column(cell))
            .filter(|&id| field.node(id).is_safe())
            .filter_map(sees)
            .collect()
    }
}
