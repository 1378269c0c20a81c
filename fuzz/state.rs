//! Fuzzes the mechanics' saved states, as in `cargo fuzz run -s none state -- -max_len=32768`. An input is a kind's
//! name and a state, as a JSON pair. It makes its own samples.

#![no_main]
#![allow(dead_code, reason = "the tests use more of these modules")]

#[path = "../crates/mechanics/tests/mechanics/damage.rs"]
mod damage;
#[path = "../crates/mechanics/tests/mechanics/floors.rs"]
mod floors;
#[path = "../crates/mechanics/tests/mechanics/kept.rs"]
mod kept;
#[path = "../crates/mechanics/tests/mechanics/rigs.rs"]
mod rigs;
#[path = "../crates/mechanics/tests/mechanics/trials.rs"]
mod trials;
#[path = "../crates/mechanics/tests/mechanics/walls.rs"]
mod walls;
#[path = "../crates/mechanics/tests/mechanics/workbench.rs"]
mod workbench;

use std::{cell::RefCell, sync::LazyLock};

use serde_json::Value;

static ROOM: LazyLock<walls::Walls> = LazyLock::new(rigs::room);

thread_local! {
    static TRIALS: RefCell<Vec<trials::Trial<'static>>> = RefCell::new(trials::trials(&ROOM));
}

/// The index of its trial, and the state.
fn read(bytes: &[u8]) -> Option<(usize, Value)> {
    let (name, state): (String, Value) = serde_json::from_slice(bytes).ok()?;
    Some((TRIALS.with_borrow(|all| all.iter().position(|trial| trial.name == name))?, state))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((index, state)) = read(bytes) {
        TRIALS.with_borrow_mut(|all| (all[index].load)(&state));
    }
});

// Few changes of bytes leave JSON, so most changes are made to values.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    let (index, state) = read(&bytes[..size]).filter(|_| random.u8(..8) > 0).unzip();
    let text = TRIALS.with_borrow(|all| {
        let trial = &all[index.unwrap_or_else(|| random.usize(..all.len()))];
        let [sample, other] = [(); 2].map(|()| random.choice(&trial.samples).unwrap());
        let mut state = state.unwrap_or_else(|| sample.clone());
        damage::damage(&mut state, other, &mut random);
        serde_json::to_vec(&(trial.name, state)).unwrap()
    });
    let size = text.len().min(most);
    bytes[..size].copy_from_slice(&text[..size]);
    size
});
