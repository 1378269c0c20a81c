//! The cost of the fog, beside the plain method: every point of the floor tested against both radii.

#[path = "../../tests/mechanics/floors.rs"]
mod floors;

use std::{hint::black_box, time::Instant};

use glam::{Vec3, vec3};
use setpiece::automap::{Fog, FogConfig};

/// A walk of 80 m over new floor, at 5 m/s and 60 frames a second.
const FRAMES: u32 = 960;

fn walking(frame: u32) -> Vec3 {
    vec3(0.8, 0.0, 0.6) * (frame as f32 / 12.0 - 40.0) + Vec3::Y * 1.6
}

pub fn run() {
    println!("\nFog, for each frame of a walk over new floor");
    println!("{:<44}{:>10}{:>14}{:>16}", "", "mean µs", "per update µs", "bytes uploaded");
    row("plain method, 200,000 points", plain);
    row("100,000 m²", || fog(100_000.0, walking));
    row("1,000,000 m²", || fog(1_000_000.0, walking));
    row("100,000 m², standing still", || fog(100_000.0, |_| walking(0)));
}

/// The best of five walks. A frame is an update when it uploads something.
fn row<F: FnMut(u32) -> usize>(name: &str, prepare: impl Fn() -> F) {
    let once = |_| {
        let mut frame = prepare();
        frame(0);
        let began = Instant::now();
        let bytes: Vec<usize> = (1..=FRAMES).map(&mut frame).collect();
        (began.elapsed(), bytes)
    };
    let (time, bytes) = (0..5).map(once).min().unwrap();
    let (micros, updates) = (time.as_secs_f32() * 1.0e6, bytes.iter().filter(|&&bytes| bytes > 0).count());
    let per_update = if updates == 0 { "-".into() } else { format!("{:.1}", micros / updates as f32) };
    let uploaded = bytes.iter().sum::<usize>() / bytes.len();
    println!("{name:<44}{:>10.2}{per_update:>14}{uploaded:>16}", micros / FRAMES as f32);
}

fn fog(area: f32, path: fn(u32) -> Vec3) -> impl FnMut(u32) -> usize {
    let mut fog = Fog::new(&floors::field(area), FogConfig::default()).unwrap();
    move |frame| {
        let mut bytes = 0;
        fog.step(black_box(path(frame)), 1.0 / 60.0);
        fog.take_changes(|_, values| bytes += size_of_val(values));
        bytes
    }
}

fn plain() -> impl FnMut(u32) -> usize {
    let point = |i: u32| vec3((i % 447) as f32 - 223.0, 0.0, (i / 447) as f32 - 223.0) * 0.707;
    let points: Vec<Vec3> = (0..200_000).map(point).collect();
    let mut seen = vec![0_u8; points.len()];
    move |frame| {
        let player = black_box(walking(frame));
        for (point, seen) in points.iter().zip(&mut seen) {
            let squared = point.distance_squared(player);
            *seen = (*seen).max(u8::from(squared <= 625.0) + u8::from(squared <= 25.0));
        }
        black_box(&seen).len()
    }
}
