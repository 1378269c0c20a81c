//! Gives a rig's bones the pose that the core's puppet finds.

use bevy::prelude::*;

use super::{CrawlerRig, rig::Bound};

/// What is drawn of a crawler, besides its `Transform`. [`CrawlerPlugin`](super::CrawlerPlugin) keeps it up to date.
/// For a crawler that you step yourself, `set` it.
#[derive(Component, Debug, Clone, Default, Deref, DerefMut)]
pub struct CrawlerPose(setpiece::crawler::Pose);

pub fn pose(
    mut rigs: Query<(Entity, &CrawlerRig, &CrawlerPose, &mut Bound)>,
    mut transforms: Query<&mut Transform>,
    time: Res<Time>,
) {
    for (entity, rig, pose, bound) in &mut rigs {
        let Bound { model, skeleton, puppet, .. } = bound.into_inner();
        let Some(&ball) = transforms.get(entity).ok().filter(|_| pose.cone.is_some()) else { continue };
        let carried =
            puppet.step(pose, ball.compute_affine(), rig.transform.compute_affine(), time.delta_secs());
        if let Ok(mut model) = transforms.get_mut(*model) {
            *model =
                Transform::from_translation(carried.position).with_rotation(carried.rotation) * rig.transform;
        }
        let posed = skeleton
            .rest
            .iter()
            .zip(puppet.rotations())
            .map(|(rest, &rotation)| rest.with_rotation(rotation));
        skeleton.write(posed, &mut transforms);
    }
}
