use glam::{Affine3A, Vec3};
use setpiece::{
    sound::*,
    world::{Placement, SurfaceId},
};

use crate::walls::Walls;

fn step(source: &mut Source, config: &SoundConfig, id: u64, distance: f32, lengths: &[f32]) -> Option<Event> {
    let input = SourceInput {
        id: SurfaceId(id),
        position: Vec3::X * distance,
        listener: Placement::default(),
        lengths,
    };
    source.step(config, &input, 0.01, &Walls::default())
}

#[test]
fn a_set_never_repeats_a_clip_and_varies_within_its_ranges() {
    let config = SoundConfig {
        delay: 0.5,
        repeat: Some([0.2, 0.6]),
        pitch_spread: 2.0,
        volume_spread: 0.5,
        ..SoundConfig::default()
    };
    let (mut source, mut plays) = (Source::new(3), Vec::new());
    for frame in 0..20_000 {
        if let Some(Event::Began(clip)) = step(&mut source, &config, 1, 1.0, &[0.001; 3]) {
            plays.push((frame as f32 / 100.0, clip, *source.order().unwrap()));
        }
    }
    assert!((plays[0].0 - 0.5).abs() < 0.011 && plays.windows(2).all(|pair| pair[0].1 != pair[1].1));
    assert!((0..3).all(|clip| plays.iter().filter(|play| play.1 == clip).count() > plays.len() / 4));
    let gaps = Vec::from_iter(plays.windows(2).map(|pair| pair[1].0 - pair[0].0 - 0.015));
    let [gains, pitches] = [|order: &Order| order.gain, |order: &Order| order.pitch]
        .map(|of| Vec::from_iter(plays.iter().map(|play| of(&play.2))));
    for (values, least, most) in [(gaps, 0.2, 0.6), (gains, 0.5, 1.0), (pitches, 0.891, 1.122)] {
        let [low, high] = [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
        assert!((low - least).abs() < 0.015 && (high - most).abs() < 0.015, "{low} to {high}");
    }
}

#[test]
fn a_loop_out_of_earshot_asks_for_no_voice_and_resumes_in_the_right_place() {
    let (config, mut source) =
        (SoundConfig { loops: true, pitch: 2.0, ..SoundConfig::default() }, Source::new(0));
    for _ in 0..=430 {
        step(&mut source, &config, 1, 41.0, &[3.0]);
        assert!(source.order().is_none());
    }
    step(&mut source, &config, 1, 2.0, &[3.0]);
    // 4.31 s at twice the speed is twice round, and 2.62 s more.
    assert!((source.order().unwrap().seconds - 2.62).abs() < 1e-3);
}

#[test]
fn the_most_audible_of_a_thousand_have_the_voices_and_keep_the_same_ones() {
    let (config, mut pool) =
        (SoundConfig { loops: true, far: 5000.0, ..SoundConfig::default() }, Pool::new(32));
    let mut sources = vec![Source::new(0); 1000];
    let mut voices = |distance: &dyn Fn(u64) -> f32| {
        pool.step((0..).zip(&mut sources).filter_map(|(id, source)| {
            step(source, &config, id, distance(id), &[1.0]);
            source.order().copied()
        }));
        Vec::from_iter(pool.orders().iter().map(|order| order.unwrap().play.0.0))
    };
    let first = voices(&|id| 1002.0 - id as f32);
    assert!((968..1000).all(|id| first.contains(&id)));
    // The weakest that has a voice is 34 m away. A little nearer than that is not enough to take it.
    assert_eq!(voices(&|id| if id == 0 { 31.0 } else { 1002.0 - id as f32 }), first);
    let stolen = voices(&|id| if id == 0 { 5.0 } else { 1002.0 - id as f32 });
    assert_eq!(stolen, Vec::from_iter(first.iter().map(|&id| if id == 968 { 0 } else { id })));
}

#[test]
fn reverb_zones_blend_across_their_shared_face_and_fade_to_dry_outside() {
    let [hall, cave] =
        [Reverb { level: 0.2, size: 0.2, damping: 0.5 }, Reverb { level: 1.0, size: 0.8, damping: 0.5 }];
    let at = |x: f32| {
        let weight = |middle: f32| {
            Reverb::weight(Affine3A::from_translation(Vec3::X * middle), Vec3::splat(5.0), 2.0, Vec3::X * x)
        };
        let own = Reverb::blend([(hall, weight(-5.0)), (cave, weight(5.0))]);
        [own.level, own.size].map(|value| (value * 100.0).round())
    };
    assert_eq!([-1.0, 0.0, 1.0, 10.0].map(at), [[20.0, 20.0], [60.0, 50.0], [100.0, 80.0], [50.0, 80.0]]);
    assert_eq!(at(11.0)[0], 0.0);
}
