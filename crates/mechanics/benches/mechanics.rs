//! The fog, finger capture, the focus, the voices and the scatter, each beside the plain method.
//! Name some to run only those.

#[path = "mechanics/fog.rs"]
mod fog;
#[path = "../tests/mechanics/mime.rs"]
mod mime;
#[path = "../tests/mechanics/walls.rs"]
mod walls;
#[path = "../tests/mechanics/workbench.rs"]
mod workbench;

use std::{hint::black_box, time::Instant};

use glam::{Vec2, Vec3, vec3};
use setpiece::{
    assembly::Scatter,
    gaze::{Target, View},
    interaction::{Focus, FocusConfig},
    sound::{Pool, SoundConfig, Source, SourceInput, Voice, pan},
    world::{Placement, SurfaceId},
};
use walls::{Walls, block};

fn main() {
    let names = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let benches: [(&str, fn()); 5] =
        [("fog", fog::run), ("capture", capture), ("focus", focus), ("sound", sound), ("scatter", scatter)];
    benches
        .into_iter()
        .filter(|(name, _)| names.is_empty() || names.iter().any(|own| own == name))
        .for_each(|(_, run)| run());
}

/// The mean microseconds of a frame, in the best of five runs.
fn micros(frames: u32, mut frame: impl FnMut(u32)) -> f32 {
    let once = |_| {
        let began = Instant::now();
        (0..frames).for_each(&mut frame);
        began.elapsed()
    };
    (0..5).map(once).min().unwrap_or_default().as_secs_f32() * 1.0e6 / frames as f32
}

fn floor() -> Walls {
    Walls(block([-500.0, -3.0, -500.0], [500.0, -2.0, 500.0]))
}

fn capture() {
    println!("\n{:<28}{:>16}{:>16}{:>16}", "Finger capture, mm | °", "as seen", "cleaned", "in the gaps");
    for (hertz, noise) in [(0.5, 0.002), (1.0, 0.002), (1.0, 0.005), (3.0, 0.002)] {
        let (seen, is_lost) = (mime::seen(hertz, noise), |t: f32| (1.0..1.15).contains(&(t % 2.0)));
        let clean = seen.cleaned(&Default::default());
        let [before, after, gaps] = [(&seen, false), (&clean, false), (&clean, true)].map(|(take, lost)| {
            let [mm, degrees] = mime::error(take, hertz, |t| is_lost(t) == lost);
            format!("{mm:.1} | {degrees:.1}")
        });
        println!(
            "{:<28}{before:>16}{after:>16}{gaps:>16}",
            format!("{hertz} Hz, {} mm noise", noise * 1.0e3)
        );
    }
}

fn focus() {
    println!("\n{:<28}{:>12}{:>12}", "Focus, with five nearby", "µs", "plain µs");
    for count in [100, 10_000] {
        let place = |i: u64| {
            if i < 5 {
                vec3(i as f32 * 0.4 - 0.8, 0.0, -1.5)
            } else {
                vec3(10.0 + (i % 100) as f32 * 2.0, 0.0, (i / 100) as f32 * 2.0)
            }
        };
        let (targets, mut focus, world) = (
            Vec::from_iter((0..count).map(|i| Target::ball(SurfaceId(i), place(i), 0.15))),
            Focus::default(),
            floor(),
        );
        targets.iter().for_each(|&target| focus.insert(target, 2.2));
        let view =
            |frame: u32| View::default().looking(Vec3::ZERO, vec3((frame as f32 / 50.0).sin(), 0.0, -1.5));
        let own = micros(5000, |frame| {
            _ = black_box(focus.step(&FocusConfig::default(), &view(frame), Vec3::ZERO, 0.016, &world))
        });
        let plain = micros(5000, |frame| {
            let (view, ahead) = (view(frame), view(frame).ray(Vec2::ZERO));
            let near = targets.iter().filter(|target| target.centre().length() < 2.2);
            let best = near.max_by(|a, b| {
                a.centre().normalize().dot(ahead).total_cmp(&b.centre().normalize().dot(ahead))
            });
            black_box(best.filter(|target| view.sees(target, [Vec2::NEG_ONE, Vec2::ONE], &world)));
        });
        println!("{count:<28}{own:>12.2}{plain:>12.2}");
    }
}

fn sound() {
    const BLOCK: usize = 735;
    println!("\n{:<28}{:>12}{:>12}{:>12}", "1,000 loops, for 1/60 s", "voiced", "step µs", "render µs");
    let (clip, world) = (Vec::from_iter((0..44_100).map(|i| (i as f32 * 0.06).sin())), floor());
    let clip = clip.as_slice();
    for count in [32, 1000] {
        let config = SoundConfig { loops: true, ..SoundConfig::default() };
        let (mut sources, mut pool) = (Vec::from_iter((0..1000).map(Source::new)), Pool::new(count));
        let step = micros(120, |frame| {
            let listener =
                Placement { position: Vec3::X * (frame as f32 / 19.1).sin(), ..Placement::default() };
            pool.step((0..).zip(&mut sources).filter_map(|(i, source)| {
                let position = vec3((i % 32) as f32 - 15.5, 0.0, (i / 32) as f32 - 15.5);
                source.step(
                    &config,
                    &SourceInput { id: SurfaceId(i), position, listener, lengths: &[1.0] },
                    1.0 / 60.0,
                    &world,
                );
                source.order().copied()
            }));
        });
        let (mut voices, mut block, mut mix) =
            (vec![Voice::default(); count], [0.0; BLOCK], [[0.0; 2]; BLOCK]);
        let render = micros(20, |_| {
            for (voice, order) in voices.iter_mut().zip(pool.orders()) {
                let Some([_, order]) =
                    voice.render(order.as_ref().map(|order| (order, &clip, 44_100.0)), 44_100.0, &mut block)
                else {
                    continue;
                };
                let [left, right] = pan(order.direction);
                mix.iter_mut()
                    .zip(block)
                    .for_each(|(mix, sample)| *mix = [mix[0] + sample * left, mix[1] + sample * right]);
            }
            black_box(&mix);
        });
        println!(
            "{:<28}{:>12}{step:>12.0}{render:>12.0}",
            format!("{count} voices"),
            pool.orders().iter().flatten().count()
        );
    }
}

fn scatter() {
    const SEEDS: u64 = 10_000;
    let (mut crowded, mut hopeless, mut unsound, mut seconds) = (0, 0, 0, Vec::new());
    for seed in 0..SEEDS {
        let (bench, began) = (workbench::Bench::random(seed), Instant::now());
        let scatter = Scatter::new(&bench.parts, &bench.zones, seed);
        seconds.push(began.elapsed().as_secs_f32());
        if scatter.crowded.is_empty() {
            unsound += u32::from(!bench.is_sound(&scatter))
        } else {
            (crowded, hopeless) = (crowded + 1, hopeless + u32::from(bench.is_hopeless()))
        }
    }
    let (mean, worst) = (
        seconds.iter().sum::<f32>() * 1.0e3 / SEEDS as f32,
        seconds.iter().copied().fold(0.0, f32::max) * 1.0e3,
    );
    println!(
        "\nScatter, on {SEEDS} half-full benches: {crowded} need the last resort ({hopeless} provably), {unsound} lie wrongly; {mean:.2} ms, and {worst:.0} at worst"
    );
}
