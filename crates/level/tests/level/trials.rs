//! Crawlers in whole levels, judged by parry and the walk graph, which they do not use. The benchmark runs these too.

use glam::Vec3;
use parry3d::{
    query::{PointQuery, Ray, RayCast},
    shape::TriMesh,
};
use setpiece::{
    crawler::{Crawler, CrawlerConfig, CrawlerInput, Crumbs, Event, Mood, Prey, Watcher},
    sketch::Sketch,
    world::{Capsule, SurfaceId},
};
use setpiece_level::{Collision, Crop, Kind, Level, WalkGraph, WalkOptions, Walker};

pub const STEP: f32 = 1.0 / 60.0;

/// A level without its doors, lifts and teleporters, and its crumbs.
pub struct Ground {
    pub level: Level,
    pub start: Vec3,
    pub world: Collision,
    pub crumbs: Crumbs,
    mesh: TriMesh,
}

/// The worst of a run.
#[derive(Debug, Default)]
pub struct Record {
    pub crossings: u32,
    pub falls: u32,
    /// Seconds within a metre of one place.
    pub stuck: f32,
    /// Metres from a planted foot to a surface.
    pub foot_gap: f32,
    /// Metres from the centre to a surface, summed over the steps.
    pub heights: f32,
}

/// What came of a journey or a hunt.
#[derive(Debug, Default)]
pub struct Trip {
    /// For a journey, it came within a metre. For a hunt, it caught its prey.
    pub has_arrived: bool,
    /// It said that there was no way, though it ended within a metre and in sight of its goal. A goal may be inside a
    /// post or a step, and then there is rightly none.
    pub denies_arriving: bool,
    pub end: Vec3,
    pub crossings: u32,
    pub falls: u32,
    pub leaps: u32,
    pub pounces: u32,
}

pub fn mesh_of(faces: &[[Vec3; 3]]) -> TriMesh {
    TriMesh::new(
        faces.as_flattened().to_vec(),
        (0..faces.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
    )
    .unwrap()
}

fn scatter(faces: &[[Vec3; 3]]) -> impl Iterator<Item = Vec3> + use<> {
    let (faces, mut total, mut random) = (faces.to_vec(), 0.0, fastrand::Rng::with_seed(5));
    let sums = Vec::from_iter(faces.iter().map(|[a, b, c]| {
        total += (b - a).cross(c - a).length();
        total
    }));
    std::iter::repeat_with(move || {
        let share = random.f32() * total;
        let [a, b, c] = faces[sums.partition_point(|&sum| sum < share)];
        a.lerp(b.lerp(c, random.f32()), random.f32().sqrt())
    })
}

impl Ground {
    pub fn new(mut level: Level, start: Option<Vec3>) -> Self {
        let mut options = WalkOptions::default();
        options.starts.extend(start);
        let graph = WalkGraph::new(&level, &options).unwrap();
        let start = graph.start();
        level.things.retain(|thing| thing.kind == Kind::Wall);
        let world = Collision::new(&level);
        let crumbs =
            Crumbs::lay(&level.crumb_config(Crop::Auto, &[start]), &CrawlerConfig::default(), start, &world);
        let all = level.triangles.iter().chain(level.things.iter().flat_map(|thing| thing.triangles.iter()));
        let faces: Vec<_> = all.filter(|face| face.normal() != Vec3::ZERO).map(|face| face.corners).collect();
        Self { mesh: mesh_of(&faces), level, start, world, crumbs }
    }

    /// Random pairs of places between which a walker as wide as the crawler can go, with no jump or drop.
    pub fn pairs(&self, count: usize) -> Vec<[Vec3; 2]> {
        let walker =
            Walker { jump: 0.0, drop: 0.0, radius: self.level.walker.radius.max(0.4), ..self.level.walker };
        let mut options = WalkOptions::default();
        (options.starts, options.walker) = (vec![self.start], Some(walker));
        let graph = WalkGraph::new(&self.level, &options).unwrap();
        let mut places = scatter(&crate::measure::triangles(&graph.bake().map));
        std::iter::repeat_with(|| [0; 2].map(|_| places.next().unwrap()))
            .take(count * 50)
            .filter(|&[from, to]| graph.connects(from, to) && graph.connects(to, from))
            .take(count)
            .collect()
    }

    /// Lures a crawler from one place to another.
    pub fn travel(&self, from: Vec3, to: Vec3) -> Trip {
        self.send(from, to, &[], &[])
    }

    /// Sets a crawler on a player who stands with their back to where it starts.
    pub fn hunt(&self, from: Vec3, to: Vec3) -> Trip {
        let id = SurfaceId(u64::MAX);
        let prey = Prey { shape: Capsule::upright(to, 0.3, 1.8), id };
        let watcher = Watcher { eye: to + Vec3::Y * 1.65, direction: (to - from).normalize_or(Vec3::X), id };
        self.send(from, to, &[prey], &[watcher])
    }

    fn send(&self, from: Vec3, to: Vec3, prey: &[Prey], watchers: &[Watcher]) -> Trip {
        let config = CrawlerConfig::default();
        // A place that the start does not lead to has crumbs of its own.
        let mut local_crumbs = None;
        if !self.crumbs.lead_to(from, &self.world) {
            let laying = self.level.crumb_config(Crop::Auto, &[from, to]);
            local_crumbs = Some(Crumbs::lay(&laying, &config, from, &self.world));
        }
        let input = CrawlerInput { crumbs: local_crumbs.as_ref().unwrap_or(&self.crumbs), prey };
        let mut trip = Trip { end: from, ..Trip::default() };
        let Some(mut crawler) = Crawler::released(&config, from, 0, &self.world) else { return trip };
        for _ in 0..18_000 {
            if crawler.mood() == Mood::Roam {
                crawler.lure(to);
            }
            let was = crawler.position();
            let mut ending = None;
            for &event in
                crawler.step_watched(&config, &input, watchers, STEP, &self.world, &mut Sketch::default())
            {
                match event {
                    Event::Fell => trip.falls += 1,
                    Event::Leapt => trip.leaps += 1,
                    Event::Pounced(_) => trip.pounces += 1,
                    Event::Arrived | Event::NoWay if prey.is_empty() => ending = Some(event),
                    Event::Caught(_) => ending = Some(event),
                    _ => {}
                }
            }
            trip.end = crawler.position();
            trip.crossings += u32::from(self.is_crossed(was, trip.end));
            let is_near = prey.is_empty() && trip.end.distance(to) <= 1.0;
            trip.has_arrived |= is_near || matches!(ending, Some(Event::Caught(_)));
            if let Some(event) = ending {
                let just_over_goal = to + Vec3::Y * 0.02;
                trip.denies_arriving =
                    event == Event::NoWay && is_near && !self.is_crossed(trip.end, just_over_goal);
                break;
            }
        }
        trip
    }

    fn is_crossed(&self, from: Vec3, to: Vec3) -> bool {
        from != to && self.mesh.intersects_local_ray(&Ray::new(from, to - from), 1.0)
    }

    pub fn roam(&self, config: &CrawlerConfig, seconds: f32, seed: u64) -> Record {
        let mut crawler = Crawler::released(config, self.start, seed, &self.world).unwrap();
        let input = CrawlerInput { crumbs: &self.crumbs, prey: &[] };
        let (mut record, mut anchor, mut still) = (Record::default(), self.start, 0.0);
        let mut judged = vec![Vec3::NAN; config.legs.len()];
        for _ in 0..(seconds / STEP) as u32 {
            let was = crawler.position();
            let events = crawler.step(config, &input, STEP, &self.world, &mut Sketch::default());
            record.falls += u32::from(events.contains(&Event::Fell));
            let now = crawler.position();
            record.crossings += u32::from(self.is_crossed(was, now));
            record.heights += self.mesh.distance_to_local_point(now, false);
            (anchor, still) = if anchor.distance(now) > 1.0 { (now, 0.0) } else { (anchor, still + STEP) };
            record.stuck = record.stuck.max(still);
            for (foot, judged) in crawler.feet().iter().zip(&mut judged) {
                if foot.is_planted() && std::mem::replace(judged, foot.position) != foot.position {
                    record.foot_gap =
                        record.foot_gap.max(self.mesh.distance_to_local_point(foot.position, false));
                }
            }
        }
        record
    }
}
