//! Types each line out, with its speaker's blips.

use bevy::prelude::*;

use super::{Conversation, Speaker};
use crate::{
    config::Checker,
    sound::{Sound, SoundState},
};

/// How many of a speaker's blips may sound at once.
const BLIPS: u64 = 3;

/// The sounds that a speaker's blips take turns on, with the next first.
#[derive(Component)]
pub struct Blips(Vec<Entity>);

pub type Named<'w, 's> = Query<'w, 's, (Entity, &'static Name), With<Speaker>>;

/// Whoever has the name of a conversation's line, or else the one whose conversation it is.
pub fn sayer(owner: Entity, conversation: &Conversation, speakers: &Named) -> Entity {
    let name = conversation.said().speaker.as_str();
    let namesakes = || speakers.iter().filter(|(_, other)| other.as_str() == name).map(|(entity, _)| entity);
    if namesakes().any(|entity| entity == owner) { owner } else { namesakes().next().unwrap_or(owner) }
}

pub fn type_out(
    mut conversations: Query<(Entity, &mut Conversation)>,
    mut speakers: Query<(&Speaker, Option<&mut Blips>)>,
    named: Named,
    mut sounds: Query<(&mut Sound, &mut SoundState)>,
    time: Res<Time>,
    mut checker: Checker,
    mut commands: Commands,
) {
    for (owner, mut conversation) in &mut conversations {
        if !conversation.is_shown || time.delta().is_zero() {
            continue;
        }
        let entity = sayer(owner, &conversation, &named);
        let Ok((speaker, blips)) = speakers.get_mut(entity) else { continue };
        let config = checker.valid(entity, &speaker.typewriter);
        let is_blip_due = conversation.core.page_mut().step(&config, time.delta_secs());
        let Some(mut blips) = blips else {
            let mut blips = Vec::new();
            for seed in 0..BLIPS {
                let place = Transform::from_translation(speaker.head);
                blips.push(
                    commands
                        .spawn((speaker.voice.clone(), SoundState::stopped(seed), place, ChildOf(entity)))
                        .id(),
                );
            }
            commands.entity(entity).try_insert(Blips(blips));
            continue;
        };
        if is_blip_due && let Ok((mut sound, mut state)) = sounds.get_mut(blips.0[0]) {
            sound.clips.clone_from(&speaker.voice.clips);
            sound.config = speaker.voice.config;
            sound.despawns = false;
            state.restart();
            blips.0.rotate_left(1);
        }
    }
}
