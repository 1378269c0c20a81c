//! Chooses the walk that a tour takes.

use setpiece::automap::Floor;
use setpiece_level::{
    Bounds, Kind, Level, Thing, WalkGraph, WalkOptions, Walker,
    audit::{Audit, Campaign, Rules},
};

use crate::walk::{sim::pilot::Pilot, stage::Stage};

/// How many ends of a stroll are tried, each nearer than the last.
const STROLLS: usize = 6;

pub struct Plan {
    pub pilot: Pilot,
    pub frames: u32,
    pub goal: &'static str,
}

fn audit(level: &Level, options: &WalkOptions) -> Option<Audit> {
    Some(Campaign::new(&Rules::default()).audit(&WalkGraph::new(level, options).ok()?, "", None))
        .filter(|audit| audit.completable)
}

/// The way to the exit, when the pilot can manage it, or else a stroll to a far place. Each is rehearsed first.
pub fn choose(stage: &Stage) -> Option<Plan> {
    let rehearsed = |audit: Audit, goal| {
        let pilot = Pilot::new(&stage.level, &audit.route);
        let outcome = pilot.clone().rehearse(&stage.level, stage.map.start);
        let frames =
            outcome.inspect_err(|error| eprintln!("warning: the tour cannot get to {goal}: {error}")).ok()?;
        Some(Plan { pilot, frames, goal })
    };
    let mut options = stage.source.walking.clone();
    options.starts = vec![stage.map.start];
    let has_exit = stage.level.things.iter().any(|thing| thing.kind == Kind::Exit);
    if has_exit
        && let Some(plan) = audit(&stage.level, &options).and_then(|audit| rehearsed(audit, "the exit"))
    {
        return Some(plan);
    }
    // A wider walker keeps the stroll clear of tight spots.
    let walker = stage.level.walker;
    [1.3, 1.0].into_iter().find_map(|wider| {
        options.walker = Some(Walker { jump: 0.0, drop: 0.0, radius: walker.radius * wider, ..walker });
        let map = stage.level.bake(&options).ok()?.map;
        let mut ends: Vec<_> = map
            .walkable()
            .filter(|floor| floor.secret.is_none())
            .flat_map(Floor::corners)
            .map(|[a, b, c]| (a + b + c) / 3.0)
            .collect();
        // A climb is worth more than a walk, since it shows the storeys.
        let worth =
            |end: &bevy::math::Vec3| ((*end - map.start) * bevy::math::Vec3::new(1.0, 6.0, 1.0)).length();
        ends.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        ends.iter().step_by(ends.len().div_ceil(STROLLS).max(1)).find_map(|&end| {
            let mut level = Level::clone(&stage.level);
            level.things.retain(|thing| thing.kind != Kind::Exit);
            level.things.push(Thing::region(Kind::Exit, "end", Bounds::body(end, 0.3, 1.0)));
            rehearsed(audit(&level, &options)?, "a far place")
        })
    })
}
