//! Every mechanic's step allocates nothing once it is warm, and gets over any time step and any input.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec3;

use crate::rigs::{Rig, TICK, point, rigs, room};

/// Those that fail a check.
fn failing(check: impl Fn(&mut dyn Rig) -> Option<String>) -> Vec<String> {
    let fault =
        |rig: &mut dyn Rig| catch_unwind(AssertUnwindSafe(|| check(rig))).unwrap_or(Some("it panics".into()));
    rigs(&room())
        .into_iter()
        .filter_map(|(name, mut rig)| Some(format!("{name}: {}", fault(&mut *rig)?)))
        .collect()
}

fn wander(rig: &mut dyn Rig, frames: u16) -> Vec3 {
    (0..frames).map(|frame| rig.step(TICK, point(frame))).last().unwrap_or_default()
}

#[test]
fn no_step_allocates_once_it_is_warm() {
    let allocates = |rig: &mut dyn Rig| {
        wander(rig, 3000);
        let count = allocation_counter::measure(|| _ = wander(rig, 900)).count_total;
        (count > 0).then(|| format!("{count} allocations"))
    };
    assert_eq!(failing(allocates), [""; 0]);
}

#[test]
fn every_step_gets_over_a_wild_time_step_or_input() {
    let times = [0.0, 1.0e-30, 1.0e9, -1.0, f32::INFINITY, f32::NAN].map(|seconds| (seconds, Vec3::ONE));
    let points = [Vec3::NAN, Vec3::INFINITY, Vec3::splat(1.0e30)].map(|point| (TICK, point));
    let faults = times.into_iter().chain(points).flat_map(|(seconds, point)| {
        failing(|rig| {
            wander(rig, 70);
            (0..3).for_each(|_| _ = rig.step(seconds, point));
            (!wander(rig, 60).is_finite()).then(|| format!("after {seconds} s at {point}"))
        })
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}
