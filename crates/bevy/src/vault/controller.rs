//! The vaults of a body that has a controller of the game's own, which begin on request and move its `Transform`.

use bevy::prelude::*;
use setpiece::{
    curves::yaw_of,
    sketch::Sketch,
    vault::{Approach, Vaulting},
};

use super::{InVault, VaultEvent, Vaulter};
use crate::{
    character::{CharacterState, Suspended},
    save::Linked,
    world::PhysicsWorld,
};

/// How such a body comes at a vault when it stands still.
pub fn approach(transform: &Transform) -> Approach {
    Approach { feet: transform.translation, facing: yaw_of(*transform.forward()), ..default() }
}

pub fn begin(
    mut vaulters: Query<
        (Entity, &mut Vaulter, &Transform),
        (Without<CharacterState>, Without<InVault>, Without<Suspended>),
    >,
    world: PhysicsWorld,
    mut events: MessageWriter<VaultEvent>,
    mut commands: Commands,
) {
    for (entity, mut vaulter, transform) in &mut vaulters {
        let Some([direction, velocity]) = vaulter.bypass_change_detection().request.take() else { continue };
        let approach = Approach { direction, velocity, ..approach(transform) };
        match Vaulting::begin(
            &vaulter.valid_style(),
            &approach,
            &world.seen_by(entity),
            &mut Sketch::default(),
        ) {
            Ok(core) => {
                commands
                    .entity(entity)
                    .try_insert(InVault { core, poses: [core.pose(&vaulter.valid_style()); 2] });
                events.write(VaultEvent::Began(entity, *core.vault()));
            }
            Err(refusal) => _ = events.write(VaultEvent::Refused(entity, refusal)),
        }
    }
}

pub fn advance(
    mut vaulters: Query<(Entity, &mut Vaulter, &mut InVault, &mut Transform), Without<CharacterState>>,
    world: PhysicsWorld,
    time: Res<Time>,
    mut events: MessageWriter<VaultEvent>,
    mut commands: Commands,
) {
    for (entity, mut vaulter, mut active, mut transform) in &mut vaulters {
        vaulter.bypass_change_detection().request = None;
        let finish = active.core.step(&vaulter.valid_style(), time.delta_secs(), &world.seen_by(entity));
        active.poses = [active.poses[1], active.core.pose(&vaulter.valid_style())];
        if let Some(finish) = finish {
            transform.translation = finish.feet;
            commands.entity(entity).try_remove::<InVault>();
            events.write(VaultEvent::Finished(entity, finish));
        }
    }
}

/// A character's vault is saved with the character.
pub fn save(world: &World, entity: Entity) -> Option<Option<Linked<Vaulting>>> {
    if world.get::<CharacterState>(entity).is_some() {
        return None;
    }
    Some(world.get::<InVault>(entity).map(|vault| Linked::new(vault.core, Vaulting::surfaces_mut, world)))
}

pub fn restore(world: &mut World, entity: Entity, saved: Option<Linked<Vaulting>>) {
    let core = saved.map(|saved| saved.resolve(Vaulting::surfaces_mut, world));
    let mut entity = world.entity_mut(entity);
    if let (Some(core), Some(vaulter)) = (core, entity.get::<Vaulter>()) {
        let pose = core.pose(&vaulter.valid_style());
        entity.insert(InVault { core, poses: [pose; 2] });
    } else {
        entity.remove::<InVault>();
    }
}
