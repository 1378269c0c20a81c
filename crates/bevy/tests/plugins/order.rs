//! Plugins in any order and in any app, systems in one order, and what all mechanics do alike.

use std::{collections::HashMap, time::Duration};

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*, time::TimeUpdateStrategy};
use bevy_setpiece::{
    capture::CapturePlugin, hole::HolePlugin, prelude::*, properties::PropertiesPlugin, rewind::RewindPlugin,
    seek::SeekPlugin, sequence::SequencePlugin, sound::Recording, transition::TransitionPlugin,
};

use crate::{
    attention::{player, slab},
    dialogue::speaker,
    idle,
    physics::{block, place_of},
    run,
    scenes::whole_app,
    tap,
};

type Add = fn(&mut App);

macro_rules! adders {
    ($($plugin:expr),* $(,)?) => { vec![$((|app| _ = app.add_plugins($plugin)) as Add),*] };
}

fn mechanics() -> Vec<Add> {
    adders![
        AchievementsPlugin::from_toml(include_str!("fixtures/achievements-1.toml")).unwrap(),
        AssemblyPlugin,
        AutomapPlugin,
        CapturePlugin,
        CharacterPlugin,
        CrawlerPlugin,
        CutscenePlugin,
        DialoguePlugin,
        GazePlugin,
        HandPlugin,
        HolePlugin,
        InteractPlugin,
        LevelPlugin,
        PartsPlugin,
        PropertiesPlugin,
        RewindPlugin,
        ScalingPlugin,
        SeekPlugin,
        SequencePlugin,
        SoundPlugin { records: true, ..default() },
        TrackingPlugin,
        TransitionPlugin,
        VaultPlugin,
    ]
}

/// An order and its reverse have each pair of plugins both ways round.
#[test]
fn plugins_in_any_order() {
    let mut order = mechanics();
    order.extend(adders![PhysicsPlugins::default()]);
    order.push(|app| _ = app.insert_resource(Theme { text_size: 31.0, ..default() }));
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..8 {
        if round % 2 == 0 {
            random.shuffle(&mut order);
        } else {
            order.reverse();
        }
        let order = order.clone();
        let mut app = crate::app(64, move |app: &mut App| order.iter().for_each(|add| add(app)));
        let [body, _] = player(&mut app);
        let lever = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull")).id();
        idle(&mut app, 5);
        assert_eq!(tap::<Interacted>(&mut app, KeyCode::KeyE), [Interacted(lever)]);
        assert_eq!(tap::<CharacterEvent>(&mut app, KeyCode::Space), [CharacterEvent::Jumped(body)]);
        assert!(app.world().contains_resource::<Recording>());
        assert_eq!(app.world().resource::<Theme>().text_size, 31.0);
    }
}

fn server(add: Add) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PhysicsPlugins::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64));
    add(&mut app);
    app.finish();
    app.cleanup();
    app
}

#[test]
fn rules_run_without_a_renderer() {
    for add in mechanics() {
        idle(&mut server(add), 3);
    }

    let mut app = server(|app| _ = app.add_plugins(SetpiecePlugins));
    block(&mut app, [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
    block(&mut app, [2.0, 0.0, -3.0], [2.2, 1.0, 3.0]);
    let body =
        app.world_mut().spawn((Seat::FIRST, Character::default(), Vaulter::default(), Prey::default())).id();
    let host = speaker(&mut app, "Host", "title: Start\n---\nHost: Tea?\n-> Yes\n    <<pour>>\n===");
    idle(&mut app, 5);
    assert_eq!(app.world().resource::<Focus>().current(), Some(host));
    app.world_mut().resource_mut::<Focus>().press();
    assert_eq!(run::<DialogueEvent>(&mut app, 3), [DialogueEvent::Began(host)]);
    assert!(app.world_mut().get_mut::<Conversation>(host).unwrap().choose(0));
    assert!(run(&mut app, 3).contains(&DialogueEvent::Command(host, "pour".into(), vec![])));

    app.world_mut().get_mut::<Intent>(body).unwrap().walk = Vec2::X;
    idle(&mut app, 40);
    app.world_mut().get_mut::<CharacterState>(body).unwrap().press_jump();
    assert!(run(&mut app, 90).iter().any(|event| matches!(event, VaultEvent::Finished(..))));
    app.world_mut().get_mut::<Intent>(body).unwrap().walk = Vec2::ZERO;

    let crawler = app.world_mut().spawn((Crawler::default(), Transform::from_xyz(6.0, 0.0, 6.0))).id();
    let prey = place_of(&app, body);
    app.world_mut().get_mut::<CrawlerState>(crawler).unwrap().lure(prey);
    assert!(run(&mut app, 900).contains(&CrawlerEvent::Caught(crawler, body)));
}

/// The pairs of systems that share data and may run in either order, where both names have a prefix.
fn ambiguities(app: &mut App, prefix: &str) -> Vec<String> {
    let world = app.world_mut();
    let labels: Vec<InternedScheduleLabel> =
        world.resource::<Schedules>().iter().map(|(_, schedule)| schedule.label()).collect();
    let mut pairs = Vec::new();
    for label in labels {
        world.schedule_scope(label, |world, schedule| {
            if let Some(built) = schedule.initialize(world).unwrap() {
                assert!(built.warnings.is_empty(), "{label:?}: {:?}", built.warnings);
            }
            let names: HashMap<_, _> =
                schedule.systems().unwrap().map(|(key, system)| (key, system.name().to_string())).collect();
            for (first, second, _) in &schedule.graph().conflicting_systems().0 {
                if names[first].starts_with(prefix) && names[second].starts_with(prefix) {
                    pairs.push(format!("{label:?}: {} and {}", names[first], names[second]));
                }
            }
        });
    }
    pairs
}

#[test]
fn no_two_systems_that_share_data_may_run_in_either_order() {
    fn unordered<const NUMBER: u8>(_: ResMut<Inventory>) {}
    let mut app = crate::app(
        64,
        (PhysicsPlugins::default(), |app: &mut App| {
            for add in mechanics() {
                add(app);
            }
        }),
    );
    app.add_systems(Update, (unordered::<1>, unordered::<2>));
    assert_eq!(ambiguities(&mut app, module_path!()).len(), 1);
    let pairs = ambiguities(&mut app, "bevy_setpiece::");
    assert!(pairs.is_empty(), "{}", pairs.join("\n"));
}

#[test]
fn an_event_is_observed_on_its_own_entity_in_the_frame_that_it_happens() {
    #[derive(Component)]
    struct Pulled;
    let mut app = whole_app();
    player(&mut app);
    let levers = [-1.5, 1.5].map(|z| {
        slab(&mut app, [0.2; 3], [0.0, 1.6, z])
            .insert(Interactable::new("Pull"))
            .observe(|used: On<Interacted>, mut commands: Commands| {
                _ = commands.entity(used.0).insert(Pulled)
            })
            .id()
    });
    idle(&mut app, 5);
    crate::key(&mut app, KeyCode::KeyE, true);
    app.update();
    assert_eq!(levers.map(|lever| app.world().entity(lever).contains::<Pulled>()), [true, false]);
}

#[test]
fn each_bad_config_is_reported_once_and_its_mechanic_runs_with_the_default() {
    let mut app = whole_app();
    let [body, _] = player(&mut app);
    app.world_mut().get_mut::<Character>(body).unwrap().config.radius = -1.0;
    let mut crawler = Crawler::default();
    crawler.config.roam_speed = f32::NAN;
    let crawler = app.world_mut().spawn((crawler, Transform::from_xyz(9.0, 0.0, 9.0))).id();
    let mut target = GazeTarget::default();
    target.config.dwell = -1.0;
    let target = slab(&mut app, [0.3; 3], [0.0, 1.6, -4.0]).insert(target).id();
    let socket = app.world_mut().spawn(Socket { size: 0.0, ..default() }).id();

    let reports = run::<BadConfig>(&mut app, 20);
    assert_eq!(reports.len(), 4, "{reports:?}");
    for (owner, field) in [(body, "radius"), (crawler, "roam_speed"), (target, "dwell"), (socket, "size")] {
        assert!(reports.iter().any(|report| report.entity == Some(owner) && report.reason.contains(field)));
    }
    assert!(run(&mut app, 30).contains(&GazeEvent::Dwelt(target)));
    assert!(tap(&mut app, KeyCode::Space).contains(&CharacterEvent::Jumped(body)));
}
