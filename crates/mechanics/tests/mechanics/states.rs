//! A saved state that is damaged is refused or carries on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{
    damage::damage,
    rigs::room,
    trials::{Trial, trials},
};

/// Damaged states of each kind.
const SEEDS: u64 = 600;

#[test]
fn no_damage_makes_a_state_panic_or_spoils_one_that_a_game_keeps() {
    for Trial { name, samples, mut load } in trials(&room()) {
        for sample in &samples {
            assert!(load(sample), "{name}: play leads to a state that is refused: {sample}");
        }
        let is_taken = |&seed: &u64| {
            let mut random = fastrand::Rng::with_seed(seed);
            let [sample, other] = [(); 2].map(|()| random.choice(&samples).unwrap());
            let mut state = sample.clone();
            (0..random.u8(1..4)).for_each(|_| damage(&mut state, other, &mut random));
            let outcome = catch_unwind(AssertUnwindSafe(|| load(&state)));
            outcome.unwrap_or_else(|_| panic!("{name}, with seed {seed}: {state}")) && state != *sample
        };
        let taken = (0..SEEDS).filter(is_taken).count() as u64;
        assert!(taken >= SEEDS / 10, "{name}: only {taken} of {SEEDS} damaged states are taken");
    }
}
