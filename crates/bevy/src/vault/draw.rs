//! Poses vaulters between two steps, and draws their probes.

use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::{sketch::Sketch, vault::Vaulting};

use super::{InVault, Vaulter, controller};
use crate::{
    character::{CharacterState, Intent},
    rig::{Posture, RigPose},
    world::PhysicsWorld,
};

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Posed {
    transform: &'static mut Transform,
    vault: Option<&'static InVault>,
    character: Option<&'static CharacterState>,
    rig: Option<&'static mut RigPose>,
}

pub fn place(mut bodies: Query<Posed, Or<(With<Vaulter>, With<CharacterState>)>>, time: Res<Time<Fixed>>) {
    for mut body in &mut bodies {
        let pose = body.vault.map(|vault| vault.pose(&time));
        // A character's own plugin places it.
        if let Some(pose) = pose
            && body.character.is_none()
        {
            body.transform.translation = pose.root;
            body.transform.rotation = Quat::from_rotation_y(pose.facing);
        }
        let Some(mut rig) = body.rig else { continue };
        match body.character {
            Some(state) => *rig = rig_pose(state),
            None => rig.vault = pose,
        }
    }
}

fn rig_pose(state: &CharacterState) -> RigPose {
    let mut pose = RigPose {
        vault: state.drawn.vault,
        ladder: state.player.ladder_holds_at(&state.config, state.drawn.feet),
        first_person: state.first_person.map(|eyes| state.drawn.feet + eyes),
        ..RigPose::of(state, &state.config.character)
    };
    // With the top rung at their waist, a climber lowers their arms.
    if pose.ladder.is_some_and(|holds| holds.hand_grip < 0.5) {
        pose.posture = Posture::Upright;
        pose.speed = 0.0;
    }
    pose
}

pub fn probes(
    vaulters: Query<(Entity, &Vaulter, &Transform, Option<(&CharacterState, &Intent)>), Without<InVault>>,
    cameras: Query<&GlobalTransform, With<Camera3d>>,
    world: PhysicsWorld,
    mut gizmos: Gizmos,
) {
    let facing = cameras.iter().next().map_or(Quat::IDENTITY, GlobalTransform::rotation);
    for (entity, vaulter, transform, character) in &vaulters {
        if !vaulter.draws_probes {
            continue;
        }
        let approach = match character {
            Some((state, intent)) => state.player.approach(&state.config, intent),
            None => controller::approach(transform),
        };
        let mut sketch = Sketch::on();
        _ = Vaulting::begin(&vaulter.valid_style(), &approach, &world.seen_by(entity), &mut sketch);
        crate::sketch::draw(&mut sketch, facing, &mut gizmos);
    }
}
