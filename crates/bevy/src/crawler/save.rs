//! Crawlers and their crumbs in a snapshot. A crawler's way and its memory lead over the crumbs, so those are kept too.

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::crawler::{self, Crumbs};

use super::{Crawler, CrawlerState, CrumbTrails, crumbs::TrailId, laying::Laying};
use crate::{config::or_default, save::Linked};

#[derive(Serialize, Deserialize)]
pub struct SavedCrumbs {
    /// Each trail's edition, and its `.crumbs` file in Base64.
    trails: Vec<(u32, String)>,
    /// The steps since the batch that was running began.
    steps: u32,
}

#[derive(Serialize, Deserialize)]
pub struct SavedCrawler {
    core: Linked<crawler::Crawler>,
    /// Its trail's index, and the edition and the count of the crumbs there.
    trail: Option<(usize, u32, usize)>,
}

pub fn take_crumbs(world: &World) -> Option<SavedCrumbs> {
    let encode = |crumbs: &Crumbs| (crumbs.edition(), BASE64_STANDARD.encode(crumbs.to_bytes()));
    let trails: Vec<_> = world.resource::<CrumbTrails>().iter().map(encode).collect();
    (!trails.is_empty()).then(|| SavedCrumbs { trails, steps: world.resource::<Laying>().steps() })
}

pub fn restore_crumbs(world: &mut World, saved: SavedCrumbs) {
    let decode = |(edition, text): (u32, String)| -> Result<Crumbs, Box<dyn std::error::Error>> {
        Ok(Crumbs::from_bytes(&BASE64_STANDARD.decode(text)?)?.with_edition(edition))
    };
    match saved.trails.into_iter().map(decode).collect() {
        Ok(all) => {
            world.resource_mut::<CrumbTrails>().replace_all(all);
            world.resource_mut::<Laying>().head_start = saved.steps;
        }
        Err(error) => warn!("the saved crumbs are laid again: {error}"),
    }
}

fn describe(trail: TrailId, world: &World) -> Option<(usize, u32, usize)> {
    let crumbs = world.resource::<CrumbTrails>().crumbs(trail)?;
    Some((trail.index, crumbs.edition(), crumbs.all().len()))
}

/// None for one that has not been let go yet, which is as the level has it.
pub fn take_crawler(world: &World, entity: Entity) -> Option<SavedCrawler> {
    let state = world.get::<CrawlerState>(entity).filter(|state| !state.feet().is_empty())?;
    let core = Linked::new(state.core.clone(), crawler::Crawler::surfaces_mut, world);
    Some(SavedCrawler { core, trail: state.trail.and_then(|trail| describe(trail, world)) })
}

/// Where its crumbs have not come back with it, it is let go again where it was.
pub fn restore_crawler(world: &mut World, entity: Entity, saved: SavedCrawler) {
    let Some(crawler) = world.get::<Crawler>(entity) else { return };
    let generation = world.resource::<CrumbTrails>().generation;
    let trail = saved.trail.map(|(index, ..)| TrailId { index, generation });
    let trail = trail.filter(|&trail| describe(trail, world) == saved.trail);
    let core = saved.core.resolve(crawler::Crawler::surfaces_mut, world);
    let state = CrawlerState::restored(core, trail, &or_default(&crawler.config));
    let mut entity = world.entity_mut(entity);
    if let Some(mut transform) = entity.get_mut::<Transform>() {
        transform.translation = state.position();
        transform.rotation = state.rotation();
    }
    entity.insert(state);
}
