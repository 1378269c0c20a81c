//! The vaults of a character. Its player senses and plays them, and this tells the game.

use bevy::prelude::*;

use super::{InVault, VaultEvent, Vaulter};
use crate::character::CharacterState;

pub fn pass_requests(mut characters: Query<(&mut Vaulter, &mut CharacterState)>) {
    for (mut vaulter, mut state) in &mut characters {
        if let Some([direction, velocity]) = vaulter.bypass_change_detection().request.take() {
            state.player.request_vault(direction, velocity);
        }
    }
}

/// Writes the events of the last step, and keeps [`InVault`] on those who are in one.
pub fn report(
    mut characters: Query<(Entity, &Vaulter, &CharacterState, Option<&mut InVault>)>,
    mut events: MessageWriter<VaultEvent>,
    mut commands: Commands,
) {
    for (entity, vaulter, state, earlier) in &mut characters {
        let vaulting = state.player.vaulting();
        let mut finish = state.outcome.vault_finish;
        if let Some(mut earlier) = earlier {
            if let Some(vaulting) = vaulting
                && state.outcome.vault.is_none()
            {
                earlier.core = *vaulting;
                earlier.poses = [earlier.poses[1], vaulting.pose(&vaulter.valid_style())];
                continue;
            }
            // There is no finish when the game has moved the character, or taken it.
            let finish = finish.take().unwrap_or_else(|| earlier.core.cut_short(&vaulter.valid_style()));
            events.write(VaultEvent::Finished(entity, finish));
            commands.entity(entity).try_remove::<InVault>();
        }
        match state.outcome.vault {
            Some(Ok(vault)) => _ = events.write(VaultEvent::Began(entity, vault)),
            Some(Err(refusal)) => _ = events.write(VaultEvent::Refused(entity, refusal)),
            None => {}
        }
        if let Some(finish) = finish {
            events.write(VaultEvent::Finished(entity, finish));
        }
        if let Some(&core) = vaulting {
            commands
                .entity(entity)
                .try_insert(InVault { core, poses: [core.pose(&vaulter.valid_style()); 2] });
        }
    }
}

/// A character that loses its [`Vaulter`] only jumps from then on.
pub fn disarm(
    removed: On<Remove, Vaulter>,
    mut characters: Query<&mut CharacterState>,
    mut commands: Commands,
) {
    if let Ok(mut state) = characters.get_mut(removed.entity) {
        state.config.vault = None;
    }
    commands.entity(removed.entity).try_remove::<InVault>();
}
