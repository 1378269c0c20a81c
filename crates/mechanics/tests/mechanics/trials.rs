//! Every kind of saved state, with samples, and all that a game would do with one. The fuzzer uses this too.

use serde_json::Value;

use crate::{
    kept::KEPT,
    rigs::{LAP, TICK, point, rigs},
    walls::Walls,
};

pub struct Trial<'a> {
    pub name: &'static str,
    /// States that play has led to.
    pub samples: Vec<Value>,
    /// Says whether it took the state, and panics at a fault.
    pub load: Box<dyn FnMut(&Value) -> bool + 'a>,
}

pub fn trials(world: &Walls) -> Vec<Trial<'_>> {
    let kept = KEPT.map(|(name, samples, load)| Trial {
        name,
        samples: samples(world),
        load: Box::new(move |state| load(state, world)),
    });
    let others = rigs(world).into_iter().map(|(name, mut rig)| {
        let samples = (0..2 * LAP).filter_map(|frame| {
            rig.step(TICK, point(frame));
            frame.is_multiple_of(7).then(|| rig.save()).filter(|state| !state.is_null())
        });
        let samples = samples.collect();
        let load = move |state: &Value| {
            let frames = (0..LAP).step_by(12);
            rig.load(state).map(|()| frames.for_each(|frame| _ = rig.step(2.0 * TICK, point(frame)))).is_ok()
        };
        Trial { name, samples, load: Box::new(load) }
    });
    kept.into_iter().chain(others).filter(|trial| !trial.samples.is_empty()).collect()
}
