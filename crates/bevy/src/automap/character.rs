//! The character whom the explorer is, or is carried by, or follows.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece_level::Walker;

use super::{ActiveMap, explorers::Explorers};
use crate::{
    character::{CharacterEvent, CharacterState, FollowCamera},
    seat::PerSeatMut,
    viewer::Viewer,
};

#[derive(SystemParam)]
pub struct ExplorerCharacter<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    cameras: Query<'w, 's, (Option<&'static FollowCamera>, Option<&'static Viewer>)>,
    characters: Query<'w, 's, &'static CharacterState>,
}

impl ExplorerCharacter<'_, '_> {
    fn entity(&self, explorer: Entity) -> Option<Entity> {
        [explorer].into_iter().chain(self.parents.iter_ancestors(explorer)).find_map(|entity| {
            let (camera, viewer) = self.cameras.get(entity).ok()?;
            let followed = camera.map(|camera| camera.target).or(viewer.and_then(|viewer| viewer.body));
            [entity].into_iter().chain(followed).find(|&body| self.characters.contains(body))
        })
    }

    /// The limits of that character. None if there is none, or it is beyond what a map can be baked for.
    pub fn walker(&self, explorer: Entity) -> Option<Walker> {
        let state = self.characters.get(self.entity(explorer)?).ok().filter(|state| state.is_configured)?;
        let walker = Walker::of(state.config());
        if let Err(error) = walker.check() {
            warn!("automap: it is baked for the level's own walker, since the character's {error}");
            return None;
        }
        Some(walker)
    }
}

/// A teleport leaves no trail through the fog, however short it is.
pub fn follow_teleports(
    mut events: MessageReader<CharacterEvent>,
    explorers: Explorers,
    characters: ExplorerCharacter,
    mut maps: PerSeatMut<ActiveMap>,
) {
    for event in events.read() {
        let CharacterEvent::Teleported(character) = *event else { continue };
        for seat in maps.seats() {
            if explorers.of(seat).and_then(|found| characters.entity(found.entity)) == Some(character) {
                maps.get_mut(seat).fog.teleport();
            }
        }
    }
}
