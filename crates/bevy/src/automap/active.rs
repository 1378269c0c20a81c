//! The map of the level that is being played.

use bevy::prelude::*;
use setpiece::automap::{Atlas, Exploration, FogEvent};

use super::{AutomapEvent, explorers::Explorers};
use crate::seat::{PerSeatMut, Seat, Seated};

/// The map, its fog and its markers. Until [`AutomapEvent::Ready`] the map is empty, and markers may
/// be added and a save restored all the same.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct ActiveMap(Exploration);

impl Seated for ActiveMap {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

pub fn save_all(world: &World) -> Vec<Atlas> {
    Seat::all(world).map(|seat| seat.get::<ActiveMap>(world).save_all()).collect()
}

pub fn restore_all(world: &mut World, atlases: Vec<Atlas>) {
    for (seat, atlas) in (0..=u8::MAX).map(Seat).zip(atlases) {
        if let Err(error) = seat.get_mut::<ActiveMap>(world).restore_all(atlas) {
            error!("the map begins again: {error}");
        }
    }
}

pub fn clear_fog(
    explorers: Explorers,
    time: Res<Time>,
    mut maps: PerSeatMut<ActiveMap>,
    mut events: MessageWriter<AutomapEvent>,
) {
    for seat in maps.seats() {
        let mut active = maps.get_mut(seat);
        // Between two levels the player is nowhere.
        let Some(found) = explorers.of(seat).filter(|_| !active.level().is_empty()) else { continue };
        for event in active.fog.step(found.head.position, time.delta_secs()) {
            if let FogEvent::SecretEntered(secret) = event {
                events.write(AutomapEvent::SecretEntered(secret.clone()));
            }
        }
    }
}
