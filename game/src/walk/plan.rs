//! Has the bot play the level, and keeps its inputs.

use bevy::math::Vec3;
use setpiece::automap::{Automap, Floor};
use setpiece_level::{
    Bounds, Kind, Level, Thing, WalkGraph, WalkOptions,
    play::{Recording, Run},
};

use super::stage::Driver;

/// How many far places are tried, each nearer than the last.
const FAR_PLACES: usize = 6;
/// A metre of height is worth so many along the floor in choosing a far place, since a climb shows the storeys.
const CLIMB_WORTH: f32 = 6.0;

/// Where the bot was going.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Exit,
    FarPlace,
}

impl Goal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exit => "the exit",
            Self::FarPlace => "a far place",
        }
    }
}

#[derive(Clone)]
pub struct Plan {
    pub goal: Goal,
    pub recording: Recording,
    /// Where and why the bot was stopped, in words. None when it got to its goal.
    pub stopped: Option<String>,
}

impl Plan {
    /// The run to the exit. A level with no exit gets one to a far place, and so does a tour that the bot cannot finish.
    pub fn new(level: &Level, options: &WalkOptions, map: &Automap, driver: Driver) -> Result<Self, String> {
        if level.things.iter().any(|thing| thing.kind == Kind::Exit) {
            let plan = Self::of(play(level, options)?, level, Goal::Exit);
            match &plan.stopped {
                Some(why) if driver == Driver::Tour => {
                    eprintln!("warning: the tour cannot get to the exit. {why}")
                }
                _ => return Ok(plan),
            }
        }
        for place in far_places(map) {
            // The exits stay, as triggers, since the recording knows the things by their ids.
            let mut stroll = level.clone();
            for thing in stroll.things.iter_mut().filter(|thing| thing.kind == Kind::Exit) {
                thing.kind = Kind::Trigger;
            }
            stroll.things.push(Thing::region(Kind::Exit, "far place", Bounds::body(place, 0.3, 1.0)));
            let run = play(&stroll, options)?;
            if run.stopped.is_none() {
                return Ok(Self::of(run, &stroll, Goal::FarPlace));
            }
        }
        Err("the bot finds no way to walk".into())
    }

    fn of(run: Run, level: &Level, goal: Goal) -> Self {
        let stopped = run.stopped.zip(run.why_stopped(level));
        let stopped = stopped.map(|(stopped, why)| format!("At {}, {why}", metres(stopped.position)));
        Self { goal, recording: run.recording, stopped }
    }
}

/// A point as `--start` takes it.
pub fn metres(point: Vec3) -> String {
    format!("{:.1},{:.1},{:.1}", point.x, point.y, point.z)
}

fn play(level: &Level, options: &WalkOptions) -> Result<Run, String> {
    Ok(WalkGraph::new(level, options).map_err(|error| error.to_string())?.play())
}

/// Some points on the map's open floor, from the farthest in.
fn far_places(map: &Automap) -> Vec<Vec3> {
    let open = map.walkable().filter(|floor| floor.secret.is_none());
    let mut places: Vec<Vec3> = open.flat_map(Floor::corners).map(|[a, b, c]| (a + b + c) / 3.0).collect();
    let worth = |place: &Vec3| ((*place - map.start) * Vec3::new(1.0, CLIMB_WORTH, 1.0)).length();
    places.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let stride = places.len().div_ceil(FAR_PLACES).max(1);
    places.into_iter().step_by(stride).collect()
}
