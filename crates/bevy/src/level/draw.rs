//! Draws each mover between the last two steps.

use bevy::{math::Affine3A, prelude::*};
use setpiece::world::Placement;

use super::{LevelState, body};

pub(super) fn place(
    mut levels: Query<&mut LevelState>,
    mut transforms: Query<&mut Transform>,
    parents: Query<&ChildOf>,
    time: Res<Time<Fixed>>,
) {
    let share = time.overstep_fraction();
    for level in &mut levels {
        let LevelState { logic, nodes, .. } = level.into_inner();
        let mut has_any_moved = false;
        for (thing, node) in logic.things().iter().zip(nodes) {
            let [from, to] = node.poses;
            let pose = if from == to {
                to
            } else {
                Placement {
                    position: from.position.lerp(to.position, share),
                    rotation: from.rotation.slerp(to.rotation, share),
                }
            };
            let may_have_been_carried = node.is_nested && has_any_moved;
            if node.is_handed_over || (pose == node.drawn && !may_have_been_carried) {
                continue;
            }
            node.drawn = pose;
            has_any_moved = true;

            let mut parent = Affine3A::IDENTITY;
            for transform in transforms.iter_many(parents.iter_ancestors(node.entity)) {
                parent = transform.compute_affine() * parent;
            }
            let moved = Affine3A::from_rotation_translation(pose.rotation, pose.position)
                * Affine3A::from_translation(-body::anchor(thing));
            let local = Transform::from_matrix((parent.inverse() * moved * node.home).into());
            // A scale of zero leaves no way back to the node's own frame.
            if let Ok(mut transform) = transforms.get_mut(node.entity)
                && local.is_finite()
            {
                transform.set_if_neq(local);
            }
        }
    }
}
