//! A world's state as JSON.
//!
//! Things are known by their kind, name and place, so a save outlives edits to the level. Players, crawlers and
//! assemblies are known by the order that they were made in. A state remembers surfaces by numbers that last only for
//! one run, so each is saved as a [`Link`] beside it.

use std::collections::BTreeMap;

use mechanics::{
    assembly::Assembly,
    crawler::Crawler,
    logic::{KeyedState, Thing, Visitor},
    player::Player,
    world::SurfaceId,
};
use serde::{Deserialize, Serialize};
use setpiece_level::Collision;

use super::{World, surface_of};
use crate::boundary::{Error, Result};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Save {
    version: u32,
    things: KeyedState,
    players: Vec<SavedPlayer>,
    crawlers: Vec<SavedCrawler>,
    assemblies: Vec<Assembly>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlayer {
    state: Player,
    links: Vec<Link>,
    visitor: Visitor,
}

#[derive(Serialize, Deserialize)]
struct SavedCrawler {
    state: Crawler,
    links: Vec<Link>,
}

/// A surface, by a name that another run can find it by.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Link {
    /// The level's fixed geometry, or one of the host's bodies.
    Scenery,
    Thing(String),
    Player(usize),
}

/// The names of what a world holds.
struct Names {
    things: Vec<String>,
    players: Vec<SurfaceId>,
}

impl Names {
    fn of(world: &World) -> Self {
        let players = world.players.all.keys().map(|&number| surface_of(number)).collect();
        Self { things: keys_of(world.things.logic.things()), players }
    }

    /// Takes the numbers out of a state, and gives what they stood for.
    fn unlink(&self, surfaces: Vec<&mut SurfaceId>) -> Vec<Link> {
        let mut links = Vec::new();
        for surface in surfaces {
            if let Some(key) = Collision::thing_of(*surface).and_then(|thing| self.things.get(thing)) {
                links.push(Link::Thing(key.clone()));
            } else if let Some(index) = self.players.iter().position(|player| player == surface) {
                links.push(Link::Player(index));
            } else {
                links.push(Link::Scenery);
            }
            *surface = SurfaceId::SCENERY;
        }
        links
    }

    fn relink(&self, surfaces: Vec<&mut SurfaceId>, links: &[Link]) {
        for (surface, link) in surfaces.into_iter().zip(links) {
            let found = match link {
                Link::Scenery => None,
                Link::Thing(key) => {
                    self.things.iter().position(|known| known == key).map(Collision::surface_of)
                }
                Link::Player(index) => self.players.get(*index).copied(),
            };
            *surface = found.unwrap_or(SurfaceId::SCENERY);
        }
    }
}

/// A different key for each thing, such as `door gate 4,1,-12 #1`.
fn keys_of(things: &[Thing]) -> Vec<String> {
    let mut uses = BTreeMap::<String, u32>::new();
    let mut keys = Vec::new();
    for thing in things {
        let place = thing.position.round().as_ivec3();
        let key = format!("{} {} {},{},{}", thing.kind.name(), thing.name, place.x, place.y, place.z);
        let count = uses.entry(key.clone()).or_default();
        *count += 1;
        keys.push(format!("{key} #{count}"));
    }
    keys
}

fn check_count(what: &str, saved: usize, present: usize) -> Result {
    if saved == present {
        return Ok(());
    }
    Err(Error::data(format!(
        "the save has {saved} {what}, and the world has {present}: make the same ones first"
    )))
}

impl World {
    pub fn save(&self) -> Result<Vec<u8>> {
        let names = Names::of(self);
        let mut save = Save {
            version: VERSION,
            things: KeyedState::of(&self.things.state, &names.things),
            players: Vec::new(),
            crawlers: Vec::new(),
            assemblies: self.assemblies.values().map(|assembly| assembly.state.clone()).collect(),
        };
        for player in self.players.all.values() {
            let mut state = player.state;
            let links = names.unlink(state.surfaces_mut());
            save.players.push(SavedPlayer { state, links, visitor: player.visitor.clone() });
        }
        for crawler in self.crawlers.all.values() {
            let mut state = crawler.state.clone();
            let links = names.unlink(state.surfaces_mut());
            save.crawlers.push(SavedCrawler { state, links });
        }
        serde_json::to_vec(&save).map_err(Error::data)
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result {
        let save = self.read_save(bytes)?;
        let names = Names::of(self);
        self.things.state = save.things.state(&self.things.logic, &names.things);
        self.things.events.clear();
        self.things.place_solids(&mut self.mirror);
        for (player, mut saved) in self.players.all.values_mut().zip(save.players) {
            names.relink(saved.state.surfaces_mut(), &saved.links);
            player.state = saved.state;
            player.visitor = saved.visitor;
        }
        for (crawler, mut saved) in self.crawlers.all.values_mut().zip(save.crawlers) {
            names.relink(saved.state.surfaces_mut(), &saved.links);
            saved.state.forget_crumbs();
            crawler.state = saved.state;
        }
        self.crawlers.note_release();
        for (assembly, saved) in self.assemblies.values_mut().zip(save.assemblies) {
            assembly.state = saved;
        }
        self.events.clear();
        Ok(())
    }

    /// Reads a save, and checks that it fits this world.
    fn read_save(&self, bytes: &[u8]) -> Result<Save> {
        let damaged = |error| Error::data(format!("the save is damaged: {error}"));
        let Header { version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if version > VERSION {
            return Err(Error::data(format!(
                "the save has version {version}, and this release reads up to {VERSION}"
            )));
        }
        let save: Save = serde_json::from_slice(bytes).map_err(damaged)?;
        check_count("players", save.players.len(), self.players.all.len())?;
        check_count("crawlers", save.crawlers.len(), self.crawlers.all.len())?;
        check_count("assemblies", save.assemblies.len(), self.assemblies.len())?;
        for (saved, assembly) in save.assemblies.iter().zip(self.assemblies.values()) {
            if !saved.fits(assembly.parts.len()) {
                return Err(Error::data("the save has an assembly with other parts than the world's"));
            }
        }
        Ok(save)
    }
}
