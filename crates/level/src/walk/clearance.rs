//! Which movers are in the way of someone who stands on a node. As with a wall, it is measured to their faces.

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::movers::{InTheWay, Placing, Poses};
use crate::{
    Bounds,
    field::{Field, NodeId, Polygon, Pose, SLACK, Segment, sides},
};

/// The shares of the way to a neighbouring node at which the walker may stand instead, to fit between movers.
const SIDESTEPS: [f32; 4] = [0.125, 0.25, 0.375, 0.5];

/// The poses of other movers than the one underfoot that leave the walker no room on a node.
pub fn movers_in_the_way(field: &Field, poses: &Poses, id: NodeId) -> InTheWay {
    let (walker, node) = (&field.walker, field.node(id));
    let (knee, head) = (node.y + walker.step, node.y + walker.height);
    let (mut overhead, mut beside) = (InTheWay::new(), InTheWay::new());
    for (pose, is_in_the_column) in field.poses_near(node.cell, knee, head) {
        let list = if is_in_the_column { &mut overhead } else { &mut beside };
        if poses.mover(pose) != poses.mover(node.pose) && !list.contains(&pose) {
            list.push(pose);
        }
    }
    beside.retain(|pose| !overhead.contains(pose));
    if beside.is_empty() {
        return overhead;
    }

    let feet = field.feet(id);
    let reach = walker.radius + field.grid.cell;
    let slab = Bounds::body(feet.with_y(knee + SLACK), reach, head - knee - 2.0 * SLACK);
    let mut walls = SmallVec::<[(Pose, Segment); 32]>::new();
    for &pose in &beside {
        add_walls(&poses.all[usize::from(pose)], &slab, |segment| walls.push((pose, segment)));
    }
    let touched_from = |point: Vec2| {
        let mut touched = InTheWay::new();
        for &(pose, segment) in &walls {
            if touched.last() != Some(&pose) && segment.nearest(point).distance(point) < walker.radius - SLACK
            {
                touched.push(pose);
            }
        }
        touched
    };
    let mut fewest = touched_from(feet.xz());
    // Beside one mover, the next node will do as well. Between two, there may be room only between the nodes.
    if has_several_movers(poses, &beside) {
        for neighbour in (0..4).filter_map(|side| field.walk(id, side)) {
            for share in SIDESTEPS {
                if !fewest.is_empty() {
                    let touched = touched_from(feet.xz().lerp(field.feet(neighbour).xz(), share));
                    if touched.iter().all(|pose| fewest.contains(pose)) {
                        fewest = touched;
                    }
                }
            }
        }
    }
    overhead.extend(fewest);
    overhead
}

fn has_several_movers(poses: &Poses, list: &[Pose]) -> bool {
    list.iter().any(|&pose| poses.mover(pose) != poses.mover(list[0]))
}

/// Gives the outline, seen from above, of each part of a mover that is in a box.
fn add_walls(placing: &Placing, slab: &Bounds, mut add: impl FnMut(Segment)) {
    for triangle in placing.triangles.iter() {
        let corners = triangle.moved(placing.offset).corners;
        if Bounds::around(corners).overlaps(slab) {
            for (from, to) in sides(Polygon::slab(&corners, 1, slab.min.y, slab.max.y).points()) {
                add(Segment(from.xz(), to.xz()));
            }
        }
    }
}
