//! Watches a replay for anybody who is inside a wall.

use bevy::prelude::*;
use bevy_setpiece::{
    character::{Character, CharacterState, CharacterSystems, Stance},
    crawler::CrawlerState,
    entity_of,
    world::PhysicsWorld,
};
use setpiece::world::{Capsule, Purpose, World};

/// Metres that a body may be in a wall.
const GIVE: f32 = 0.05;

pub fn plugin(app: &mut App) {
    app.add_systems(FixedPostUpdate, look.after(CharacterSystems::Step));
}

fn look(
    characters: Query<(Entity, &Character, &CharacterState)>,
    crawlers: Query<(Entity, &CrawlerState)>,
    (world, names): (PhysicsWorld, Query<NameOrEntity>),
) {
    let walking = characters.iter().filter(|(.., state)| state.stance() != Stance::Suspended);
    let walking = walking.map(|(entity, Character { config, .. }, state)| {
        let body = Capsule::upright(state.feet(), config.radius, state.height(config));
        (entity, Capsule { radius: config.radius - GIVE, ..body })
    });
    // One has no feet until it has been let go.
    let crawling = crawlers.iter().filter(|(_, state)| !state.feet().is_empty());
    let crawling = crawling.map(|(entity, state)| (entity, Capsule::ball(state.position(), GIVE)));
    for (entity, body) in walking.chain(crawling) {
        if let Some(hit) = world.seen_by(entity).nearest(body, 0.0, Purpose::Fixed.into()) {
            let name = |entity| names.get(entity).map(|name| name.to_string()).unwrap_or_default();
            error_once!("{} is inside {} at {}", name(entity), name(entity_of(hit.surface)), hit.point);
        }
    }
}
