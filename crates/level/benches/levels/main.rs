//! Baking beside C++ Recast, and the cost of an audit, a vault and a step. `./x bench` builds Recast's side and runs this.

mod auditing;
mod baking;
#[path = "../../tests/level/blocks.rs"]
mod blocks;
#[path = "../../tests/level/corpus.rs"]
mod corpus;
#[path = "../../tests/level/measure.rs"]
mod measure;
mod vaulting;

use std::time::Instant;

fn main() {
    match std::env::args().skip_while(|word| word != "--audit").nth(1) {
        Some(level) => auditing::row(level.as_ref()),
        None => {
            baking::run();
            auditing::run();
            vaulting::run();
        }
    }
}

/// The least of five runs, in milliseconds.
fn best_of_five<T>(mut work: impl FnMut() -> T) -> f32 {
    let once = |_| {
        let began = Instant::now();
        let _made = std::hint::black_box(work());
        began.elapsed().as_secs_f32() * 1.0e3
    };
    (0..5).map(once).fold(f32::MAX, f32::min)
}
