//! A crawl on the level's plan.

use glam::Vec3;
use setpiece::automap::Automap;

use super::Crawl;
use crate::{
    Level, WalkOptions,
    plan::{self, Key, Panel},
};

const BAR: &str = "M-9-2H9V2H-9Z";
const WAYS: [Key; 3] =
    [("On floors", "#12854a", BAR), ("On walls", "#d2560a", BAR), ("On ceilings", "#7a3fc2", BAR)];
const CRUMB: Key = ("Crumb", "#8794a8", "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0");
const FROM: Key = ("From", "#1b2a41", "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0");
const TO: Key = ("To", "#c81e3c", "M0-8L8 0L0 8L-8 0Z");

impl Crawl {
    /// The plan of the level's floor as SVG, with the crumbs, and the crawler's way coloured by what it was on.
    pub fn svg(&self, level: &Level, walking: &WalkOptions, title: &str) -> String {
        // The crawler may start where no player can stand.
        let from_here = WalkOptions { starts: vec![self.options.from], ..walking.clone() };
        let baked = level.bake(&from_here).or_else(|_| level.bake(walking));
        let mut map = baked.map_or_else(|_| Automap::new(Vec::new()), |baked| baked.map);
        map.markers.clear();
        map.start = self.options.from;
        let ends: Vec<(Key, Vec3)> =
            [(FROM, self.options.from)].into_iter().chain(self.options.to.map(|to| (TO, to))).collect();
        let keys: Vec<Key> =
            WAYS.into_iter().chain([CRUMB]).chain(ends.iter().map(|(key, _)| *key)).collect();
        let shown = self.track.iter().map(|[at, _]| *at).chain(self.options.to);
        plan::draw_around(&map, shown, Some(title), &[], &keys, |panel| {
            let sign = |&((_, colour, shape), at): &(Key, Vec3)| {
                let at = panel.project(at);
                format!(
                    r##"<path transform="translate({:.1} {:.1})" d="{shape}" fill="{colour}" stroke="#fff" stroke-width="2"/>"##,
                    at.x, at.y
                )
            };
            let signs: String = ends.iter().filter(|(_, at)| panel.shows(at.y)).map(sign).collect();
            self.dots(panel) + &self.ways(panel) + &signs
        })
    }

    fn dots(&self, panel: &Panel) -> String {
        let points = self.crumbs.all().iter().map(|crumb| crumb.position);
        let points =
            points.filter(|&at| panel.shows(at.y) && panel.nearest(panel.project(at)) == panel.project(at));
        let data: String = points.map(|at| panel.path([at]) + "h.1").collect();
        format!(r#"<path d="{data}" stroke="{}" stroke-width="2.4" opacity=".6"/>"#, CRUMB.1)
    }

    fn ways(&self, panel: &Panel) -> String {
        let mut data = WAYS.map(|_| String::new());
        for pair in self.track.windows(2).filter(|pair| panel.shows(pair[0][0].y)) {
            let [[from, up], [to, _]] = [pair[0], pair[1]];
            data[usize::from(up.y < 0.6) + usize::from(up.y < -0.6)] += &panel.path([from, to]);
        }
        let way = |(data, (_, colour, _)): (&String, Key)| {
            format!(r#"<path d="{data}" fill="none" stroke="{colour}" stroke-width="2.5"/>"#)
        };
        data.iter().zip(WAYS).map(way).collect()
    }
}
