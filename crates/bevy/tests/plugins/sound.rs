//! Judged on rendered samples.

use std::{f32::consts::TAU, num::NonZeroU32};

use bevy::prelude::*;
use bevy_setpiece::{sound::*, viewer::Viewer};

use crate::{attention::slab, run, words};

const RATE: f32 = Recording::RATE as f32;

fn studio(voices: usize) -> App {
    let mut app = crate::app(60, SoundPlugin { voices, records: true });
    app.world_mut().spawn((Camera3d::default(), Viewer::default()));
    hear(&mut app, 10);
    app
}

fn clip(app: &mut App, samples: impl Iterator<Item = f32>) -> Sound {
    Sound::new([app.world_mut().add_asset(AudioSample::new(
        vec![Vec::from_iter(samples)],
        NonZeroU32::new(Recording::RATE).unwrap(),
    ))])
}

/// A loop with a peak of 0.5.
pub fn tone(app: &mut App, hertz: f32) -> Sound {
    clip(app, (0..Recording::RATE).map(|i| 0.5 * ((i as f32 * hertz / RATE).fract() * TAU).sin()))
        .with(SoundConfig { loops: true, ..default() })
}

fn hear(app: &mut App, frames: u32) -> Vec<[f32; 2]> {
    (0..frames).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Recording>().0)
}

/// What a sound settles to at a place.
fn heard_at(app: &mut App, sound: &Sound, place: [f32; 3]) -> Vec<[f32; 2]> {
    let entity = app.world_mut().spawn(sound.at(place.into())).id();
    hear(app, 12);
    let samples = hear(app, 18);
    app.world_mut().despawn(entity);
    hear(app, 6);
    samples
}

fn levels(samples: &[[f32; 2]]) -> Vec2 {
    (samples.iter().map(|&own| Vec2::from(own).powf(2.0)).sum::<Vec2>() / samples.len() as f32).map(f32::sqrt)
}

fn hertz(samples: &[[f32; 2]]) -> f32 {
    let rises =
        Vec::from_iter((1..samples.len()).filter(|&i| samples[i - 1][0] < 0.0 && samples[i][0] >= 0.0));
    (rises.len() - 1) as f32 * RATE / (rises[rises.len() - 1] - rises[0]) as f32
}

#[test]
fn a_source_on_the_left_is_louder_on_the_left_and_on_headphones_one_behind_is_duller() {
    let mut app = studio(32);
    let mut random = fastrand::Rng::with_seed(1);
    let hiss = clip(&mut app, (0..Recording::RATE).map(|_| (random.f32() - 0.5) * 0.2))
        .with(SoundConfig { loops: true, ..default() });
    let mut aheads = Vec::new();
    for headphones in [false, true] {
        app.world_mut().resource_mut::<SoundSettings>().headphones = headphones;
        let [left, right, ahead, behind] =
            [[-1.5, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 0.0, -1.5], [0.0, 0.0, 1.5]]
                .map(|place| levels(&heard_at(&mut app, &hiss, place)));
        assert!(
            left.x > 2.0 * left.y && right.y > 2.0 * right.x && (0.7..1.4).contains(&(ahead.x / ahead.y)),
            "{left} {right} {ahead}"
        );
        assert_eq!(ahead.length() > 1.1 * behind.length(), headphones, "{ahead} {behind}");
        let voice = tone(&mut app, 700.0);
        aheads.push(levels(&heard_at(&mut app, &voice, [0.0, 0.0, -3.0])).length());
    }
    assert!((0.6..1.6).contains(&(aheads[0] / aheads[1])), "{aheads:?}");
}

#[test]
fn the_level_follows_the_rolloff() {
    let mut app = studio(32);
    let mut sound = tone(&mut app, 440.0);
    let rolloffs = [
        (Rolloff::Inverse, [1.0, 0.5, 0.125, 0.0]),
        (Rolloff::InverseSquare, [1.0, 0.25, 1.0 / 64.0, 0.0]),
        (Rolloff::Linear, [1.0, 0.9, 0.3, 0.0]),
        (Rolloff::Everywhere, [1.0; 4]),
    ];
    for (rolloff, shares) in rolloffs {
        sound.config = SoundConfig { rolloff, near: 2.0, far: 22.0, ..sound.config };
        for (distance, share) in [1.0, 4.0, 16.0, 23.0].into_iter().zip(shares) {
            let level =
                levels(&heard_at(&mut app, &sound, [0.0, 0.0, -distance])).length() / (0.5 / 2_f32.sqrt());
            assert!((level - share).abs() <= 0.02 * share, "{rolloff:?} at {distance} m is {level}");
        }
    }
}

#[test]
fn an_approaching_source_is_higher_in_pitch_and_pitch_can_be_driven() {
    for (speed, doppler, pitch, expected) in
        [(34.3, 1.0, 1.0, 1000.0 / 0.9), (-34.3, 1.0, 1.0, 1000.0 / 1.1), (34.3, 0.0, 1.5, 1500.0)]
    {
        let mut app = studio(32);
        let sound = tone(&mut app, 1000.0);
        let entity = app
            .world_mut()
            .spawn(
                sound
                    .clone()
                    .with(SoundConfig { doppler, far: 500.0, ..sound.config })
                    .at(Vec3::NEG_Z * 60.0),
            )
            .id();
        let frame = |frame| {
            app.world_mut().get_mut::<Transform>(entity).unwrap().translation.z += speed / 60.0;
            app.world_mut().get_mut::<Sound>(entity).unwrap().config.pitch =
                if frame < 10 { 1.0 } else { pitch };
            hear(&mut app, 1)
        };
        let found = hertz(&(0..60).map(frame).skip(30).collect::<Vec<_>>().concat());
        assert!((found - expected).abs() < 3.0, "{found} Hz, not {expected}");
    }
}

#[test]
fn a_wall_takes_far_more_of_the_highs_than_of_the_lows() {
    let mut app = studio(32);
    slab(&mut app, [9.0, 9.0, 0.2], [0.0, 0.0, -2.0]);
    let [low, high] = [150.0, 5000.0].map(|hertz| {
        let sound = tone(&mut app, hertz);
        let [walled, open] = [-4.0, 4.0].map(|z| levels(&heard_at(&mut app, &sound, [0.0, 0.0, z])).length());
        walled / open
    });
    assert!((0.4..0.6).contains(&low) && high < 0.05, "{low} {high}");
}

#[test]
fn a_zone_echoes_and_leaves_the_direction_clear() {
    for (x, echoes) in [(0.0, true), (20.0, false)] {
        let mut app = studio(32);
        let reverb = Reverb { level: 1.0, size: 0.8, damping: 0.3 };
        app.world_mut().spawn((
            ReverbZone { half_size: Vec3::splat(8.0), reverb, ..default() },
            Transform::from_xyz(x, 0.0, 0.0),
        ));
        let mut random = fastrand::Rng::with_seed(1);
        let burst = clip(&mut app, (0..Recording::RATE / 2).map(|_| (random.f32() - 0.5) * 0.5));
        app.world_mut().spawn(burst.at(Vec3::NEG_X * 3.0));
        let [during, _, after] = [30, 8, 12].map(|frames| levels(&hear(&mut app, frames)));
        assert!(during.x > 2.0 * during.y && (after.y > 0.1 * during.x) == echoes, "{during} {after}");
    }
}

#[test]
fn stolen_voice_does_not_click() {
    for frames in 10..16 {
        let mut app = studio(1);
        let [first, second] = [110.0, 170.0].map(|hertz| tone(&mut app, hertz));
        let first = app.world_mut().spawn(first.at(Vec3::NEG_Z * 3.0)).id();
        let mut samples = hear(&mut app, frames);
        let second = app.world_mut().spawn(second.at(Vec3::NEG_Z)).id();
        samples.extend(hear(&mut app, 12));
        assert!(
            !app.world().get::<SoundState>(first).unwrap().is_voiced()
                && (hertz(&samples[samples.len() - 5000..]) - 170.0).abs() < 2.0
        );
        app.world_mut().despawn(second);
        samples.extend(hear(&mut app, 12));
        assert!((hertz(&samples[samples.len() - 5000..]) - 110.0).abs() < 2.0);
        // The louder tone's own steepest step is 0.5 × √½ × 2π × 170 / 44,100, which is 0.0086.
        let steepest = samples.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).fold(0.0, f32::max);
        assert!(steepest < 0.0095, "{steepest}");
    }
}

#[test]
fn distant_sound_starts_quiet() {
    let mut app = studio(1);
    let bang = clip(&mut app, [0.9; 2000].into_iter());
    for (distance, level) in [(1.0, 0.9), (30.0, 0.9 * 1.5 / 30.0)] {
        let entity = app.world_mut().spawn(bang.at(Vec3::NEG_Z * distance)).id();
        let sounding = Vec::from_iter(
            hear(&mut app, 30).into_iter().map(|own| Vec2::from(own).length()).filter(|&level| level > 1e-4),
        );
        assert!(
            sounding.len() == 2000 && sounding.iter().all(|own| (own - level).abs() < 0.01 * level),
            "{} samples from {}",
            sounding.len(),
            sounding[0]
        );
        assert!(app.world().get_entity(entity).is_err());
    }
}

#[test]
fn a_caption_points_to_its_source_even_in_silence() {
    let mut app = studio(32);
    app.world_mut().resource_mut::<SoundSettings>().volume = 0.0;
    hear(&mut app, 3);
    let sound = tone(&mut app, 440.0).captioned("A giggle");
    let entity = app.world_mut().spawn(sound.at(vec3(-4.0, 2.0, 0.0))).id();
    assert_eq!(levels(&hear(&mut app, 10)), Vec2::ZERO);
    assert_eq!(words(&mut app), ["A giggle", "near, above"]);
    let world = app.world_mut();
    assert!(
        world.query::<&UiTransform>().iter(world).any(|own| (own.rotation.as_degrees() + 90.0).abs() < 0.1)
    );
    world.despawn(entity);
    hear(&mut app, 120);
    assert!(words(&mut app).is_empty());
}

#[test]
fn with_or_without_a_device_a_file_plays_to_its_end_and_a_missing_one_ends_at_once() {
    let mut app = crate::app(60, SoundPlugin::default());
    let [good, bad] = ["sounds/knock.ogg", "sounds/none.ogg"].map(|file| {
        let sound = Sound::new([app.world().load_asset(file)]);
        app.world_mut().spawn(sound).id()
    });
    let mut events = Vec::new();
    crate::wait(&mut app, |world| {
        events.extend(world.resource_mut::<Messages<SoundEvent>>().drain());
        (events.len() == 3).then_some(())
    });
    assert!(
        [SoundEvent::Began(good, 0), SoundEvent::Finished(good), SoundEvent::Finished(bad)]
            .iter()
            .all(|event| events.contains(event))
    );
    assert_eq!(run::<SoundEvent>(&mut app, 60), []);
}
