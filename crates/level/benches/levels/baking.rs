//! The time of a bake and the truth of its map, each beside C++ Recast's.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use glam::Vec3;
use setpiece_level::{Bounds, Level, WalkOptions, Walker};

use crate::{
    apart::{self, Job},
    corpus, measure, timed,
};

/// How near in height two floors are the same floor, in metres.
const SAME_FLOOR: f32 = 0.5;
/// How near the map must be to a surface to lie on it.
const ON_SURFACE: f32 = 0.25;
/// Recast would need gigabytes for a wider level, in metres.
const WIDEST: f32 = 500.0;
const ROUNDS: usize = 9;

pub fn run() {
    let mut levels = vec![(PathBuf::from(corpus::KEEP), Vec::new())];
    if let Some(folder) = corpus::folder() {
        levels.extend(corpus::MESHES.map(|(file, start)| (folder.join(file), vec![start.into()])));
        levels.extend(corpus::QUAKE.map(|file| (folder.join(file), Vec::new())));
    }
    println!("\nBaking, on {} threads", rayon::current_num_threads());
    println!(
        "{:<32}{:>8}{:>8}{:>13}{:>10}{:>6}{:>11}{:>9}{:>12}{:>12}{:>9}",
        "",
        "ms",
        "1 core",
        "floor alone",
        "Recast ms",
        "MB",
        "Recast MB",
        "covers",
        "on surface",
        "vertices/m²",
        "slivers"
    );
    levels.iter().for_each(|(path, starts)| row(path, starts));
}

fn row(path: &Path, starts: &[Vec3]) {
    let level = Level::read(path).unwrap();
    let mut options = WalkOptions::default();
    options.starts = starts.to_vec();
    let map = level.bake(&options).unwrap().map;
    let solid: Vec<[Vec3; 3]> = level.triangles.iter().map(|triangle| triangle.corners).collect();
    let has_peer = Bounds::around(solid.as_flattened().iter().copied()).size().max_element() < WIDEST;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    // What Recast does too: no doors, lifts, liquids, jumps or drops.
    let (mut bare, mut walking) = (Level::new(solid.iter().copied()), WalkOptions::default());
    bare.walker = Walker { jump: 0.0, drop: 0.0, ..level.walker };
    walking.starts = vec![map.start];
    // They take turns, so that a machine whose speed drifts is as slow for each.
    let ([mut milliseconds, mut one_core, mut floor_alone], mut runs) = ([f32::MAX; 3], Vec::new());
    for _ in 0..ROUNDS {
        milliseconds = milliseconds.min(timed(|| level.bake(&options)));
        one_core = one_core.min(one_thread.install(|| timed(|| level.bake(&options))));
        floor_alone = floor_alone.min(timed(|| bare.bake(&walking)));
        runs.extend(has_peer.then(|| recast(&solid, &level.walker, map.start)));
    }
    let slivers =
        measure::triangles(&map).into_iter().filter(|&corners| measure::sharpest(corners) < 1.0).count();
    options.walker = Some(bare.walker);
    let on_foot = level.bake(&options).unwrap().map;
    let mut fixed = on_foot.clone();
    fixed.floors.retain(|floor| floor.surface != setpiece::automap::Surface::Lift);
    let on_surface = measure::Surfaces::new(&solid).share_of(&measure::triangles(&fixed), ON_SURFACE);
    let [_, peak] = apart::measure(Job::Bake, path, starts);
    let [mut peer, mut peer_peak, mut covers] = ["-"; 3].map(String::from);

    if has_peer {
        [peer, peer_peak] =
            [0, 1].map(|i| format!("{:.i$}", runs.iter().map(|run| run.0[i]).fold(f32::MAX, f32::min)));
        // Recast knows nothing of doors and lava.
        if level.things.is_empty() {
            covers = format!(
                "{:.1}%",
                100.0
                    * measure::Surfaces::new(&measure::triangles(&on_foot)).share_of(&runs[0].1, SAME_FLOOR)
            );
        }
    }
    println!(
        "{:<32}{milliseconds:>8.0}{one_core:>8.0}{floor_alone:>13.0}{peer:>10}{peak:>6.1}{peer_peak:>11}{covers:>9}{:>11.1}%{:>12.2}{slivers:>9}",
        path.file_name().unwrap().display(),
        100.0 * on_surface,
        measure::density(&map),
    );
}

/// Recast's milliseconds and peak megabytes, and the floor that it connects to the start.
fn recast(triangles: &[[Vec3; 3]], walker: &Walker, start: Vec3) -> ([f32; 2], Vec<[Vec3; 3]>) {
    let program =
        std::env::var_os("SETPIECE_RECAST").expect("`./x bench` builds recast.cpp and sets SETPIECE_RECAST");
    let settings = [walker.cell, walker.height, walker.radius, walker.step, walker.slope.to_degrees()];
    let points =
        [start].into_iter().chain(triangles.iter().flatten().copied()).flat_map(|point| point.to_array());
    let input: Vec<u8> = settings.into_iter().chain(points).flat_map(f32::to_ne_bytes).collect();
    let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&input).unwrap();
    let output = child.wait_with_output().unwrap().stdout;
    let numbers: Vec<f32> = output.as_chunks().0.iter().map(|bytes| f32::from_ne_bytes(*bytes)).collect();
    let points: Vec<Vec3> = numbers[2..].chunks(3).map(Vec3::from_slice).collect();
    ([numbers[0], numbers[1]], points.as_chunks().0.to_vec())
}
