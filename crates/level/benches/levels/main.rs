//! Baking beside C++ Recast, and the cost of an audit, a collision query, a vault and a crawler.
//! `./x bench` builds Recast's side and runs this.

mod apart;
mod auditing;
mod baking;
#[path = "../../tests/level/blocks.rs"]
mod blocks;
#[path = "../../tests/level/brush.rs"]
mod brush;
mod colliding;
#[allow(dead_code, reason = "some of it is only for the tests")]
#[path = "../../tests/level/corpus.rs"]
mod corpus;
mod crawling;
mod growing;
#[path = "../../tests/level/measure.rs"]
mod measure;
#[path = "../../tests/level/trials.rs"]
mod trials;
mod vaulting;

use std::time::Instant;

fn main() {
    if let Ok(job) = std::env::var(apart::JOB) {
        return apart::work(&job);
    }
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 6] = [
        ("bake", baking::run),
        ("audit", auditing::run),
        ("grow", growing::run),
        ("collide", colliding::run),
        ("vault", vaulting::run),
        ("crawl", crawling::run),
    ];
    for (_, run) in parts.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|word| word == name))
    {
        run();
    }
}

/// In milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> f32 {
    let began = Instant::now();
    let _made = std::hint::black_box(work());
    began.elapsed().as_secs_f32() * 1.0e3
}

fn best_of_five<T>(mut work: impl FnMut() -> T) -> f32 {
    (0..5).map(|_| timed(&mut work)).fold(f32::MAX, f32::min)
}
