//! What crawlers may see, be seen by, and hear in one step.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use setpiece::{
    crawler::{self, Watcher},
    world::Capsule,
};

use super::{CrawlerNoise, Prey};
use crate::{
    character::{Aim, Character, CharacterState},
    seat::PerSeat,
    surface_of,
    viewer::Sightline,
};

/// The share of its height at which prey that is no character has its eyes.
const EYE_HEIGHT: f32 = 0.92;

#[derive(QueryData)]
pub struct Hunted {
    entity: Entity,
    prey: &'static Prey,
    place: &'static GlobalTransform,
    character: Option<(&'static Character, &'static CharacterState, &'static Aim)>,
}

impl HuntedItem<'_, '_> {
    fn shape(&self) -> Capsule {
        match self.character {
            Some((Character { config, .. }, state, _)) => {
                Capsule::upright(state.feet(), config.radius, state.height(config))
            }
            None => Capsule::upright(self.place.translation(), self.prey.radius, self.prey.height),
        }
    }

    /// It looks through its camera, which may be a headset; or else along its aim; or else straight ahead.
    fn watcher(&self, sightlines: &PerSeat<Sightline>) -> Watcher {
        let id = surface_of(self.entity);
        if let Some((_, sightline)) =
            sightlines.iter().find(|(_, sightline)| sightline.body == Some(self.entity))
        {
            return Watcher { eye: sightline.own.eye, direction: sightline.own.rotation * Vec3::NEG_Z, id };
        }
        if let Some((Character { config, .. }, state, aim)) = self.character {
            return Watcher { eye: state.eyes(config), direction: aim.rotation() * Vec3::NEG_Z, id };
        }
        let eye = self.place.translation() + Vec3::Y * self.prey.height * EYE_HEIGHT;
        Watcher { eye, direction: *self.place.forward(), id }
    }
}

/// The core's inputs. They are kept from step to step so that their room is used again.
#[derive(Default)]
pub struct Sensed {
    pub prey: Vec<crawler::Prey>,
    pub watchers: Vec<Watcher>,
    pub noises: Vec<crawler::Noise>,
}

#[derive(SystemParam)]
pub struct Senses<'w, 's> {
    hunted: Query<'w, 's, Hunted>,
    sightlines: PerSeat<'w, Sightline>,
    noises: MessageReader<'w, 's, CrawlerNoise>,
    sensed: Local<'s, Sensed>,
}

impl Senses<'_, '_> {
    pub fn gather(&mut self) -> &Sensed {
        let Sensed { prey, watchers, noises } = &mut *self.sensed;
        prey.clear();
        watchers.clear();
        for hunted in &self.hunted {
            prey.push(crawler::Prey { shape: hunted.shape(), id: surface_of(hunted.entity) });
            watchers.push(hunted.watcher(&self.sightlines));
        }
        noises.clear();
        for &CrawlerNoise { position, range, source } in self.noises.read() {
            noises.push(crawler::Noise { position, range, source: source.map(surface_of) });
        }
        &self.sensed
    }
}
