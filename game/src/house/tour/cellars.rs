//! The way through the cellars, which is the route that an audit finds.

use bevy::prelude::*;
use bevy_setpiece::{
    crawler::{CrawlerState, Mood},
    level::{Inventory, LevelState},
    viewer::Sightline,
};
use serde_json::json;
use setpiece_level::{
    Kind, WalkGraph, WalkOptions, Walker,
    audit::{Campaign, Rules},
};

use super::{Done, FRAME, bot::Bot, hands::Pair};
use crate::house::{
    menu::{Menu, Page},
    replay::Input,
    rooms::{FLARE, cellars_level, next_key},
    settings::Action,
    story::Story,
};

/// How often it may be caught before the tour fails.
const LIVES: u32 = 25;
/// Seconds within which the crawler should find a player who stands still.
const WAIT: f32 = 120.0;

impl Bot {
    pub fn cellars(&mut self) -> Done {
        let mut route = self.route()?;
        let (mut notes, mut catches, mut has_met_it) = (self.get::<Story>().step, 0, false);
        self.picture("cellars")?;
        self.has_blacked_out = false;
        while let Some(point) = route.next() {
            let storey = self.get::<Story>().step;
            if storey == notes && self.head().distance(self.place(&format!("start {storey}"))) < 3.6 {
                self.hold(Action::Run, false);
                let start = self.place(&format!("start {storey}"));
                self.walk_to(start.x, start.z)?;
                self.inspect(&format!("note {storey}"), (storey == 0).then_some("note"))?;
                if storey == 1 {
                    self.read_the_map()?;
                }
                notes += 1;
            }
            let is_ready = next_key(0, self.get()).is_none() && self.get::<Inventory>().count(FLARE) > 0;
            if storey == 0 && is_ready && !has_met_it {
                self.face_the_crawler(&mut has_met_it)?;
                route = self.route()?;
                continue;
            }
            self.hold(Action::Run, true);
            let mut is_caught = false;
            self.until(&format!("the way to {point}"), |own| {
                is_caught = own.has_blacked_out;
                own.fend_off(&mut has_met_it)?;
                if let Some(prize) = own.prize().filter(|_| !is_caught) {
                    own.head_for(prize, 0.0)?;
                    return Ok(false);
                }
                Ok(is_caught
                    || own.head_for(
                        point.with_y(own.head().y),
                        if own.has_only_hands() { 0.6 } else { 0.35 },
                    )?)
            })?;
            if is_caught {
                (catches < LIVES).then(|| catches += 1).ok_or("it is caught every time")?;
                self.note(json!({ "event": "caught", "on_the_way_to": point }))?;
                self.hold(Action::Forward, false);
                self.idle(0.3)?;
                self.has_blacked_out = false;
                route = self.route()?;
            }
        }
        self.hold(Action::Run, false);
        self.use_thing("kiln")?;
        self.face(self.place("fire"))?;
        self.idle(2.5)?;
        for frame in 0..3 {
            self.moment("kiln");
            self.idle(1.0 + 2.0 * frame as f32)?;
            self.picture(&format!("kiln-{frame}"))?;
        }
        self.until("the ending", |own| Ok(own.get::<Menu>().page() == Some(Page::Ending)))?;
        self.picture("ending")
    }

    fn read_the_map(&mut self) -> Done {
        if self.pose(|hands, _| hands[0].pose.translation = vec3a(0.0, -0.3, -0.42)) {
            let facing = self.get::<Sightline>().own.rotation * Vec3::NEG_Z;
            self.face(self.head() + facing.with_y(0.0).normalize() - Vec3::Y * 0.5)?;
            self.idle(1.0)?;
            self.picture("map")?;
            self.pose(|hands, _| *hands = Pair::at_rest());
            return Ok(());
        }
        self.tap(Action::Map)?;
        self.idle(1.0)?;
        self.picture("map")?;
        self.moment("map");
        self.send(Input::Key(KeyCode::ArrowRight, true));
        self.idle(3.2)?;
        self.send(Input::Key(KeyCode::ArrowRight, false));
        self.tap(Action::Map)
    }

    /// The way to the kiln from here, with the keys that it has. It goes round what a player might vault.
    fn route(&self) -> Result<std::vec::IntoIter<Vec3>, String> {
        let (mut level, mut options, inventory) =
            (cellars_level(), WalkOptions::default(), self.get::<Inventory>());
        level.things.retain(|thing| match thing.kind {
            Kind::Key => inventory.count(&thing.name) == 0,
            _ => thing.key.as_ref().is_none_or(|key| inventory.count(key) == 0),
        });
        (options.walker, options.starts) =
            (Some(Walker { jump: 0.0, ..level.walker }), vec![self.head() - Vec3::Y]);
        let graph = WalkGraph::new(&level, &options).map_err(|error| error.to_string())?;
        Ok(Campaign::new(&Rules::default()).audit(&graph, "", None).route.points.into_iter())
    }

    /// The next key or a flare, if it is a step or two off the route.
    fn prize(&mut self) -> Option<Vec3> {
        let wanted = [Some(FLARE), next_key(self.get::<Story>().step, self.get())];
        let head = self.head();
        let level = self.find::<LevelState>()?;
        let mut near = Vec::new();
        for (id, thing) in level.logic().things().iter().enumerate() {
            let is_wanted = thing.item().is_some() && wanted.contains(&thing.item());
            if is_wanted && !level.state().thing(id).is_gone && thing.position.distance(head) < 2.3 {
                near.push(thing.position);
            }
        }
        near.into_iter().find(|&at| self.sees(at.with_y(head.y)))
    }

    /// It runs so directly that it might never be found, so it waits to be.
    fn face_the_crawler(&mut self, has_met_it: &mut bool) -> Done {
        self.hold(Action::Forward, false);
        let mut frames = 0..(WAIT / FRAME) as u32;
        while !*has_met_it {
            frames.next().ok_or("the crawler never came")?;
            self.watch_the_crawler();
            self.fend_off(has_met_it)?;
            self.idle(0.0)?;
        }
        Ok(())
    }

    /// Turns its head after the crawler, once that is near.
    fn watch_the_crawler(&mut self) {
        let Some(at) = self.find::<CrawlerState>().map(|crawler| crawler.position()) else { return };
        let (way, distance) = (at - self.head()).normalize_and_length();
        if distance < 9.0 {
            let facing = self.get::<Sightline>().own.rotation * Vec3::NEG_Z;
            self.look_at(self.head() + facing.slerp(way, 0.3));
        }
        if distance < 6.5 && self.sees(at - way * 0.9) {
            self.moment("crawler");
        }
    }

    /// Lights a flare when the crawler is upon it, and takes a strip of pictures the first time.
    fn fend_off(&mut self, has_met_it: &mut bool) -> Done {
        let head = self.head();
        let crawler = self
            .find::<CrawlerState>()
            .filter(|own| own.mood() == Mood::Chase && own.position().distance(head) < 4.5);
        let Some(at) = crawler.map(|own| own.position()).filter(|_| self.get::<Inventory>().count(FLARE) > 0)
        else {
            return Ok(());
        };
        self.hold(Action::Forward, false);
        self.look_at(at);
        self.tap(Action::Grab)?;
        if !std::mem::replace(has_met_it, true) {
            (0..4).try_for_each(|frame| {
                self.look_at(self.find::<CrawlerState>().map_or(at, |own| own.position()));
                self.picture(&format!("crawler-{frame}"))
            })?;
        }
        for _ in 0..(2.0 / FRAME) as u32 {
            self.watch_the_crawler();
            self.idle(0.0)?;
        }
        Ok(())
    }
}
