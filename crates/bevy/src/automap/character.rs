//! The character whom the explorer is, or is carried by, or follows.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece_level::Walker;

use super::{ActiveMap, Explorer};
use crate::{
    character::{CharacterEvent, CharacterState, FollowCamera},
    viewer::Viewer,
};

#[derive(SystemParam)]
pub struct ExplorerCharacter<'w, 's> {
    explorers: Query<'w, 's, Entity, With<Explorer>>,
    parents: Query<'w, 's, &'static ChildOf>,
    cameras: Query<'w, 's, (Option<&'static FollowCamera>, Option<&'static Viewer>)>,
    characters: Query<'w, 's, &'static CharacterState>,
}

impl ExplorerCharacter<'_, '_> {
    fn entity(&self) -> Option<Entity> {
        let explorer = self.explorers.single().ok()?;
        [explorer].into_iter().chain(self.parents.iter_ancestors(explorer)).find_map(|entity| {
            let (camera, viewer) = self.cameras.get(entity).ok()?;
            let followed = camera.map(|camera| camera.target).or(viewer.and_then(|viewer| viewer.body));
            [entity].into_iter().chain(followed).find(|&body| self.characters.contains(body))
        })
    }

    /// The limits of that character. None if there is none, or it is beyond what a map can be baked for.
    pub fn walker(&self) -> Option<Walker> {
        let state = self.characters.get(self.entity()?).ok().filter(|state| state.is_valid)?;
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
    explorer: ExplorerCharacter,
    mut active: ResMut<ActiveMap>,
) {
    for event in events.read() {
        if matches!(*event, CharacterEvent::Teleported(character) if Some(character) == explorer.entity()) {
            active.fog.teleport();
        }
    }
}
