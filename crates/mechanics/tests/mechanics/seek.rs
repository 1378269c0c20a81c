use glam::Vec3;
use setpiece::seek::{Event, Phase, Seek, SeekConfig};

const SPOTS: [Vec3; 4] = [
    Vec3::new(30.0, 0.0, 0.0),
    Vec3::new(-30.0, 0.0, 0.0),
    Vec3::new(0.0, 0.0, 30.0),
    Vec3::new(0.0, 0.0, -30.0),
];

fn run(game: &mut Seek, seconds: u32, player: impl Fn(f32) -> Vec3) -> Vec<(f32, Event)> {
    let times = (0..seconds * 50).map(|step| step as f32 / 50.0);
    times
        .flat_map(|time| {
            Vec::from_iter(
                game.step(&SeekConfig::default(), &SPOTS, 4, player(time), 0.02)
                    .iter()
                    .map(|event| (time, *event)),
            )
        })
        .collect()
}

fn wait(game: &mut Seek, seconds: u32) -> Vec<Event> {
    run(game, seconds, |_| Vec3::ZERO).into_iter().map(|(_, event)| event).collect()
}

fn begun(seed: u64) -> (Seek, usize) {
    let mut game = Seek::new(seed);
    assert!(
        wait(&mut game, 5).is_empty()
            && game.begin(&SeekConfig::default())
            && !game.begin(&SeekConfig::default())
    );
    let [Event::Round(0), Event::Lure(spot, 0.0)] = wait(&mut game, 5)[..] else { panic!("{game:?}") };
    (game, spot)
}

#[test]
fn each_round_takes_an_unused_spot_and_a_wrong_one_shuts_again_to_be_used_later() {
    let (config, mut firsts) = (SeekConfig::default(), [0; 4]);
    for seed in 0..200 {
        let (mut game, first) = begun(seed);
        firsts[first] += 1;
        let wrong = (first + 1) % 4;
        game.search(&config, wrong);
        assert!(
            wait(&mut game, 2).contains(&Event::Empty(wrong))
                && game.opening(wrong) == 1.0
                && !game.can_search(wrong)
        );
        for round in 0..4 {
            let Phase::Hiding { spot, .. } = game.phase() else { panic!("{game:?}") };
            game.search(&config, spot);
            game.inspected(&config, round + 1);
            assert_eq!(wait(&mut game, 6)[..2], [Event::Scrape(spot), Event::Found(spot)]);
            assert_eq!(game.phase(), Phase::Found(spot));
            game.inspected(&config, round);
            assert_eq!(wait(&mut game, 2)[0], if round < 3 { Event::Round(round + 1) } else { Event::Over });
        }
        assert!((0..4).all(|spot| game.finds().contains(&spot) && game.opening(spot) == 1.0));
    }
    assert!(firsts.iter().all(|count| (30..70).contains(count)), "{firsts:?}");
}

#[test]
fn the_lure_helps_a_player_who_is_lost_and_not_one_who_is_getting_nearer() {
    let (game, spot) = begun(1);
    let lures = |speed: f32| {
        let events = run(&mut game.clone(), 70, |time| SPOTS[spot].normalize() * speed * time);
        Vec::from_iter(events.into_iter().filter_map(|(time, event)| {
            if let Event::Lure(_, help) = event { Some((time, help)) } else { None }
        }))
    };
    let (sure, lost) = (lures(0.4), lures(0.0));
    assert!(sure.windows(2).all(|pair| pair[1].1 == 0.0 && (3.48..6.52).contains(&(pair[1].0 - pair[0].0))));
    assert!(
        lost.windows(2)
            .filter(|pair| pair[0].0 > 35.0)
            .all(|pair| pair[1].1 == 1.0 && (1.73..3.27).contains(&(pair[1].0 - pair[0].0)))
    );
    assert!(lost.len() > sure.len() + 5);
}
