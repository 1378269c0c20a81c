//! A crawl, and the floor that a crawler cannot get to, on the level's plan.

use glam::{Vec2, Vec3};
use setpiece::automap::Automap;

use super::{Coverage, Crawl};
use crate::{
    Level, WalkOptions,
    plan::{self, Key, Panel, Space},
};

const BAR: &str = "M-9-2H9V2H-9Z";
const SWATCH: &str = "M-9-7H9V7H-9Z";
const ON_FLOORS: Key = ("On floors", "#12854a", BAR);
const ON_WALLS: Key = ("On walls", "#d2560a", BAR);
const ON_CEILINGS: Key = ("On ceilings", "#7a3fc2", BAR);
const CRUMB: Key = ("Crumb", "#8794a8", "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0");
const FROM: Key = ("From", "#1b2a41", "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0");
const TO: Key = ("To", "#c81e3c", "M0-8L8 0L0 8L-8 0Z");
const MISSED: Key = ("The crawler cannot go here", "#f768b0", SWATCH);
const ALLOWED: Key = ("Allowed to be out of its reach", "#6fd09b", SWATCH);
/// The crawler is on a wall while the height of its up lies within this of zero.
const WALL_UP: f32 = 0.6;
/// The room that the sign of a start or a goal takes, in pixels.
const SIGN_SIZE: Vec2 = Vec2::splat(16.0);

impl Crawl {
    /// The plan of the level's floor as SVG, with the crumbs, and the crawler's way coloured by what it was on.
    pub fn svg(&self, level: &Level, walking: &WalkOptions, title: &str) -> String {
        // The crawler may start where no player can stand.
        let from_here = WalkOptions { starts: vec![self.options.from], ..walking.clone() };
        let baked = level.bake(&from_here).or_else(|_| level.bake(walking));
        let mut map = baked.map_or_else(|_| Automap::new(Vec::new()), |baked| baked.map);
        map.markers.clear();
        map.start = self.options.from;
        let mut keys = vec![CRUMB];
        keys.extend(self.keys());
        plan::draw_labelled(&map, self.points(), Some(title), &[], &keys, |panel, space| {
            self.draw_crumbs(panel) + &self.draw_way(panel, space)
        })
    }

    /// The points that the plan must have room for.
    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.track.iter().map(|[centre, _]| *centre).chain(self.options.to)
    }

    fn keys(&self) -> Vec<Key> {
        let mut keys = vec![ON_FLOORS, ON_WALLS, ON_CEILINGS, FROM];
        if self.options.to.is_some() {
            keys.push(TO);
        }
        keys
    }

    fn draw_crumbs(&self, panel: &Panel) -> String {
        let mut data = String::new();
        for crumb in self.crumbs.all() {
            let place = panel.project(crumb.position);
            if panel.shows(crumb.position.y) && panel.nearest(place) == place {
                data += &panel.path([crumb.position]);
                data += "h.1";
            }
        }
        let (_, colour, _) = CRUMB;
        format!(r#"<path d="{data}" stroke="{colour}" stroke-width="2.4" opacity=".6"/>"#)
    }

    fn draw_way(&self, panel: &Panel, space: &mut Space) -> String {
        let mut svg = String::new();
        for key @ (_, colour, _) in [ON_FLOORS, ON_WALLS, ON_CEILINGS] {
            let mut data = String::new();
            for pair in self.track.windows(2) {
                let ([from, up], [to, _]) = (pair[0], pair[1]);
                if panel.shows(from.y) && surface_key(up) == key {
                    data += &panel.path([from, to]);
                }
            }
            svg += &format!(r#"<path d="{data}" fill="none" stroke="{colour}" stroke-width="2.5"/>"#);
        }
        svg += &sign(panel, space, FROM, self.options.from);
        if let Some(to) = self.options.to {
            svg += &sign(panel, space, TO, to);
        }
        svg
    }
}

impl Coverage {
    /// The plan of the level's floor as SVG, with each place filled in and numbered from 1, and with a crawl's way.
    pub fn svg(&self, title: &str, crawl: Option<&Crawl>) -> String {
        let mut map = self.map.clone();
        map.markers.clear();
        // A secret's tint would change the colour of the places over it.
        for floor in &mut map.floors {
            floor.secret = None;
        }
        let mut keys = vec![MISSED];
        if self.places.iter().any(|place| place.is_allowed) {
            keys.push(ALLOWED);
        }
        keys.extend(crawl.map_or(vec![FROM], Crawl::keys));
        let points = crawl.into_iter().flat_map(Crawl::points).chain([self.from]);
        plan::draw_labelled(&map, points, Some(title), &[], &keys, |panel, space| {
            let mut svg = String::new();
            for (place, floor) in self.places.iter().zip(&self.floors) {
                let (_, colour, _) = if place.is_allowed { ALLOWED } else { MISSED };
                svg +=
                    &format!(r#"<g opacity="0.8">{}</g>"#, plan::fill(panel, floor, panel.heights, colour));
            }
            svg += &match crawl {
                Some(crawl) => crawl.draw_way(panel, space),
                None => sign(panel, space, FROM, self.from),
            };
            for (index, place) in self.places.iter().enumerate() {
                if panel.shows(place.position.y) {
                    let point = panel.project(place.position);
                    let (_, _, dot) = CRUMB;
                    svg += &plan::symbol(plan::INK, dot, point);
                    svg += &space.label(point, &format!("{}: {:.0} m²", index + 1, place.area), plan::INK);
                }
            }
            svg
        })
    }
}

fn surface_key(up: Vec3) -> Key {
    if up.y >= WALL_UP {
        ON_FLOORS
    } else if up.y >= -WALL_UP {
        ON_WALLS
    } else {
        ON_CEILINGS
    }
}

/// A key's symbol at a point, if that is in the panel's storey.
fn sign(panel: &Panel, space: &mut Space, (_, colour, shape): Key, point: Vec3) -> String {
    if !panel.shows(point.y) {
        return String::new();
    }
    space.reserve(panel.project(point), SIGN_SIZE);
    plan::symbol(colour, shape, panel.project(point))
}
