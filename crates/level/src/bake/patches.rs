//! Labelled nodes to a first mesh: flat rectangles of cells, sewn together at shared corners.

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{
    choose::OFF,
    corners::Corners,
    rectangles::{self, Rectangle},
};
use crate::{
    field::{Field, NodeId, RimKind, SIDES, cell_of, lesser},
    mesh::{Face, Label, Mesh, VertexId, simplify},
};

/// How far to each side of a step the map may run over it as a ramp, in metres.
const RAMP: f32 = 0.5;

/// The simplified mesh of the labelled nodes, in metres from the grid's corner.
pub fn mesh(field: &Field, labels: &[Label]) -> Mesh {
    let mapped = Mapped::new(field, labels);
    simplify(first_mesh(&mapped), |point| mapped.error(point))
}

fn first_mesh(mapped: &Mapped) -> Mesh {
    let (rectangles, mut mesh) = (rectangles::cover(mapped), Mesh::default());
    let corners = Corners::new(mapped, &rectangles, &mut mesh);
    let sewn = |some: &Vec<Rectangle>| {
        let (mut ring, mut faces) = (Vec::new(), Vec::new());
        for rectangle in some {
            let opposite = corners.around(mapped.field, rectangle, &mut ring);
            let label = mapped.labels[rectangle.corners[0] as usize];
            sew(&mesh, &ring, opposite, |face| faces.push(Face::new(face, label, rectangle.error)));
        }
        faces
    };
    // A mesh has about two faces to a vertex. A few tiles' are held twice at a time.
    let mut faces = Vec::with_capacity(2 * mesh.vertices.len());
    for tiles in rectangles.chunks(24) {
        faces.extend(tiles.par_iter().map(sewn).collect::<Vec<_>>().into_iter().flatten());
    }
    mesh.faces = faces.into();
    mesh
}

/// Fills a rectangle's ring of vertices with triangles, which zigzag between the two ways round from the first corner
/// to the opposite one.
fn sew(mesh: &Mesh, ring: &[VertexId], opposite: usize, mut add: impl FnMut([VertexId; 3])) {
    let along = |i: usize| mesh.vertices[ring[i]].at.xz().element_sum();
    let (mut left, mut right) = (1, ring.len() - 1);
    add([ring[0], ring[right], ring[left]]);
    while left + 1 < opposite || right - 1 > opposite {
        if right - 1 == opposite || (left + 1 < opposite && along(left + 1) < along(right - 1)) {
            add([ring[left], ring[right], ring[left + 1]]);
            left += 1;
        } else {
            add([ring[left], ring[right], ring[right - 1]]);
            right -= 1;
        }
    }
    add([ring[left], ring[right], ring[opposite]]);
}

/// The floor that is to be meshed.
pub struct Mapped<'a> {
    pub field: &'a Field,
    pub labels: &'a [Label],
    /// Half the height of the step that each node is near, in centimetres. The map may miss it by more there.
    pub play: Vec<u8>,
}

impl<'a> Mapped<'a> {
    fn new(field: &'a Field, labels: &'a [Label]) -> Self {
        let (mut mapped, mut front) = (Self { field, labels, play: vec![0; labels.len()] }, Vec::new());
        for rim in field.rims().filter(|rim| rim.kind == RimKind::Step) {
            let side = usize::from(rim.side);
            let Some(lower) = mapped.next(rim.node, side) else { continue };
            let rise = field.node(lower).rise_to(&field.node(rim.node), -SIDES[side].as_vec2());
            front.extend([rim.node, lower].map(|id| (id, (rise * 50.0).ceil().max(2.0) as u8)));
        }
        for _ in 0..(RAMP / field.grid.cell).ceil().max(2.0) as u32 {
            for (id, half) in std::mem::take(&mut front) {
                if mapped.play[id as usize] < half {
                    mapped.play[id as usize] = half;
                    front.extend((0..4).filter_map(|side| Some((mapped.next(id, side)?, half))));
                }
            }
        }
        mapped
    }

    /// The neighbour on a side, when it is on the map.
    pub fn next(&self, id: NodeId, side: usize) -> Option<NodeId> {
        self.field.link(id, side).filter(|&next| self.labels[next as usize] != OFF)
    }

    /// How far a point is from the nearest floor over or under it. Beside the floor, anything goes.
    fn error(&self, point: Vec3) -> f32 {
        let at = point.xz() / self.field.grid.cell;
        let mapped = self.field.column(cell_of(at)).filter(|&id| self.labels[id as usize] != OFF);
        let miss = |id: NodeId| {
            let play = f32::from(self.play[id as usize].saturating_sub(7)) * 0.01;
            (self.field.node(id).height_at(at) - point.y).abs() - play
        };
        let least = mapped.map(miss).fold(f32::MAX, |least, miss| lesser(miss, least));
        if least < self.field.walker.height * 0.6 { least } else { 0.0 }
    }
}
