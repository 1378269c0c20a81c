//! The crawler: how surely it gets about the real levels, and what a step costs beside the plain method.

use std::time::Instant;

use glam::Vec3;
use rayon::prelude::*;
use setpiece::{
    crawler::{Crawler, CrawlerConfig, CrawlerInput, Crumbs, Prey},
    sketch::Sketch,
    world::{Capsule, SurfaceId},
};
use setpiece_level::{Crop, Level};

use crate::{
    corpus, timed,
    trials::{Ground, STEP, Trip},
};

const PAIRS: usize = 200;
const HUNTS: usize = 20;
const CROWD: usize = 1000;
const ROUNDS: usize = 7;

pub fn run() {
    let mut levels = vec![(corpus::KEEP.into(), None)];
    if let Some(folder) = corpus::folder() {
        levels.extend(corpus::MESHES.map(|(file, start)| (folder.join(file), Some(Vec3::from(start)))));
        levels.extend(corpus::QUAKE.map(|file| (folder.join(file), None)));
    }
    println!(
        "\n{:<32}{:>7}{:>8}{:>9}{:>8}{:>7}{:>9}{:>7}{:>6}{:>9}{:>9}{:>9}{:>9}{:>10}{:>16}{:>16}",
        "Crawling",
        "crumbs",
        "lay s",
        "arrived",
        "caught",
        "leaps",
        "pounces",
        "cross",
        "falls",
        "stuck s",
        "foot cm",
        "step µs",
        "plain µs",
        "1,000 ms",
        "height m",
        "falls at 32"
    );
    for (path, start) in levels {
        let (ground, config) = (Ground::new(Level::read(&path).unwrap(), start), CrawlerConfig::default());
        let (laying, began) = (ground.level.crumb_config(Crop::Auto, &[ground.start]), Instant::now());
        let count = Crumbs::lay(&laying, &config, ground.start, &ground.world).all().len();
        let lay = began.elapsed().as_secs_f32();
        let pairs = ground.pairs(PAIRS);
        let trips: Vec<Trip> = pairs.par_iter().map(|&[from, to]| ground.travel(from, to)).collect();
        let hunts: Vec<Trip> =
            pairs.par_iter().take(HUNTS).map(|&[from, to]| ground.hunt(from, to)).collect();
        let successes = |trips: &[Trip]| {
            format!("{}/{}", trips.iter().filter(|trip| trip.has_arrived).count(), trips.len())
        };
        let total = |count: fn(&Trip) -> u32| trips.iter().chain(&hunts).map(count).sum::<u32>();
        let eager = CrawlerConfig { traces: 32.0 / STEP, ..config.clone() };
        let (record, plain) =
            rayon::join(|| ground.roam(&config, 600.0, 1), || ground.roam(&eager, 600.0, 1));
        let [step, traces, crowd] = costs(&ground, pairs.as_flattened(), &config);
        println!(
            "{:<32}{count:>7}{lay:>8.2}{:>9}{:>8}{:>7}{:>9}{:>7}{:>6}{:>9.1}{:>9.2}{step:>9.1}{traces:>9.1}{crowd:>10.1}{:>16}{:>16}",
            path.file_name().unwrap().to_string_lossy(),
            successes(&trips),
            successes(&hunts),
            total(|trip| trip.leaps),
            total(|trip| trip.pounces),
            record.crossings + total(|trip| trip.crossings),
            record.falls + total(|trip| trip.falls),
            record.stuck,
            record.foot_gap * 100.0,
            format!("{:.3} | {:.3}", record.heights * STEP / 600.0, plain.heights * STEP / 600.0),
            plain.falls,
        );
    }
}

/// Microseconds for a step, and for the same with all 32 traces; and milliseconds for a crowd on two threads.
fn costs(ground: &Ground, places: &[Vec3], config: &CrawlerConfig) -> [f32; 3] {
    const FRAMES: usize = 30;
    let prey = [Prey { shape: Capsule::upright(ground.start, 0.3, 1.8), id: SurfaceId(u64::MAX) }];
    let input = CrawlerInput { crumbs: &ground.crumbs, prey: &prey };
    let release = |(place, seed)| Crawler::released(config, place, seed, &ground.world);
    let mut crowd: Vec<Crawler> =
        places.iter().copied().cycle().zip(0..).filter_map(release).take(CROWD).collect();
    let step =
        |crawler: &mut Crawler| _ = crawler.step(config, &input, STEP, &ground.world, &mut Sketch::default());
    // Ten seconds take many of them up the walls.
    crowd.par_iter_mut().for_each(|crawler| (0..600).for_each(|_| step(crawler)));
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let (eager, mut others) = (CrawlerConfig { traces: 32.0 / STEP, ..config.clone() }, crowd.clone());
    let plain_step =
        |crawler: &mut Crawler| _ = crawler.step(&eager, &input, STEP, &ground.world, &mut Sketch::default());
    // They take turns, so that a machine whose speed drifts is as slow for each.
    let [mut alone, mut plain, mut together] = [f32::MAX; 3];
    for _ in 0..ROUNDS {
        alone = alone.min(timed(|| (0..FRAMES).for_each(|_| crowd.iter_mut().for_each(step))));
        plain = plain.min(timed(|| (0..FRAMES).for_each(|_| others.iter_mut().for_each(plain_step))));
        let frames = || (0..FRAMES).for_each(|_| crowd.par_iter_mut().for_each(step));
        together = together.min(timed(|| threads.install(frames)));
    }
    [
        alone * 1.0e3 / (FRAMES * CROWD) as f32,
        plain * 1.0e3 / (FRAMES * CROWD) as f32,
        together / FRAMES as f32,
    ]
}
