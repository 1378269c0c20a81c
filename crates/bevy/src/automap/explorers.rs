//! Finds each player's explorer.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::world::Placement;

use super::Explorer;
use crate::{
    seat::{PerSeat, Seat, Seats},
    viewer::Sightline,
};

#[derive(SystemParam)]
pub struct Explorers<'w, 's> {
    explorers: Query<'w, 's, (Entity, &'static Explorer)>,
    seats: Seats<'w, 's>,
    parents: Query<'w, 's, &'static ChildOf>,
    sightlines: PerSeat<'w, Sightline>,
    transforms: TransformHelper<'w, 's>,
}

pub struct FoundExplorer<'a> {
    pub entity: Entity,
    pub explorer: &'a Explorer,
    pub head: Placement,
}

impl Explorers<'_, '_> {
    /// One that a viewer carries is at the player's head, wherever a cutscene or a boom has put the camera.
    pub fn of(&self, seat: Seat) -> Option<FoundExplorer<'_>> {
        let (entity, explorer) = self.explorers.iter().find(|(entity, _)| self.seats.of(*entity) == seat)?;
        let sightline = self.sightlines.get(seat);
        let mut lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        let head = if lineage.any(|carrier| Some(carrier) == sightline.viewer) {
            Placement { position: sightline.head, rotation: sightline.own.rotation }
        } else {
            crate::placement_of(&self.transforms.compute_global_transform(entity).ok()?)
        };
        Some(FoundExplorer { entity, explorer, head })
    }
}
