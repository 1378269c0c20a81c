//! Any entity may go at any moment. The attic's tests do the same in mid-slide, mid-cutscene and mid-flight.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Character, Intent},
    crawler::{CrawlerPlugin, CrawlerRig, Prey, Visor},
    dialogue::{DialoguePlugin, Script, Speaker},
    gaze::GazeTarget,
    hand::{HandPlugin, PhysicsHand},
    hole::{Hole, HolePlugin},
    parts::{PartsPlugin, Plate, Socket},
    rewind::{RewindClock, RewindPlugin, Rewindable},
    rig::{Rig, Rigged},
    scaling::ScalingPlugin,
    sound::SoundPlugin,
    tracking::FlatHands,
    transition::{GazeTransition, TransitionPlugin},
    vault::{VaultPlugin, Vaulter},
};

use crate::{
    attention::{player, slab},
    key,
    physics::block,
    scaling::{cube, hold},
    wait, words,
};

/// Despawns all that has a place, a little in each frame, by commands that race with the plugins' own.
pub fn demolish(mut app: App, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for schedule in [PreUpdate.intern(), FixedUpdate.intern(), Update.intern(), Last.intern()] {
        let mut random = random.fork();
        let despawn = move |all: Query<Entity, With<Transform>>, mut commands: Commands| {
            let doomed = all.iter().filter(|_| random.u8(..100) == 0);
            doomed.for_each(|entity| commands.entity(entity).try_despawn());
        };
        app.add_systems(schedule, despawn);
    }
    (0..400).for_each(|_| app.update());
    let left = Vec::from_iter(words(&mut app).into_iter().filter(|own| !own.starts_with("WASD walk")));
    assert_eq!(left, [""; 0], "seed {seed}: something is left on the screen");
}

/// Every mechanic but the attic's, in the thick of its work.
fn circus(seed: u64) -> App {
    let sound = SoundPlugin { records: true, ..default() };
    let bodies = (PhysicsPlugins::default(), VaultPlugin, HandPlugin, CrawlerPlugin);
    let puzzles = (DialoguePlugin, ScalingPlugin, PartsPlugin, RewindPlugin, HolePlugin, TransitionPlugin);
    let mut app = crate::app(64, (bodies, sound, puzzles));
    app.world_mut().resource_mut::<FlatHands>().enabled = false;
    let ([body, _], assets) = (player(&mut app), app.world().resource::<AssetServer>().clone());
    let script = Script::new("talk.yarn", include_str!("../../assets/porter.yarn"), |_| default()).unwrap();
    slab(&mut app, [0.5, 3.6, 0.5], [0.0, 0.0, -2.0]).insert(Speaker::new(assets.add(script), "Start"));
    let paint = MeshMaterial3d(assets.add(StandardMaterial::default()));
    slab(&mut app, [20.0, 0.1, 20.0], [0.0, -0.05, 0.0]).insert(paint);
    block(&mut app, [4.0, 0.0, -0.9], [8.0, 1.0, -0.7]);
    block(&mut app, [-6.0, 0.0, -1.0], [-4.0, 0.1, 1.0]).insert(Plate::default());
    let clock = block(&mut app, [9.0, 1.0, 0.0], [9.4, 1.4, 0.1]).insert(RewindClock::default()).id();
    let cubes = [[-5.0, 0.35, 0.0], [2.0, 0.25, 3.0]].map(|at| cube(&mut app, at));
    let artifact = slab(&mut app, [0.2; 3], [0.6, 1.6, -2.0]).id();

    let world = app.world_mut();
    world.entity_mut(body).insert(Prey::default());
    world.entity_mut(cubes[0]).insert(Rewindable { clock: Some(clock) });
    world.entity_mut(artifact).insert(GazeTransition { to: Some(clock), glass: Some(cubes[1]), ..default() });
    world.spawn((Socket { takes: cubes.into(), ..default() }, Transform::from_xyz(2.0, 0.3, 3.0)));
    world.spawn(Hole::default());
    world.spawn((PhysicsHand::default(), Transform::from_xyz(2.0, 0.6, 3.0)));
    world.spawn((CrawlerRig::creature(&assets), Visor::default(), Transform::from_xyz(0.0, 0.0, 8.0)));
    let runner = (Character::default(), Vaulter::default(), Rig::mannequin(&assets));
    let runner = world.spawn((runner, Transform::from_xyz(6.0, 0.0, 0.0))).id();
    wait(&mut app, |world| world.get::<Rigged>(runner).map(drop));

    app.world_mut().get_mut::<Intent>(runner).unwrap().jump = true;
    app.world_mut().get_mut::<GazeTarget>(artifact).unwrap().enabled = seed.is_multiple_of(2);
    key(&mut app, KeyCode::KeyE, !seed.is_multiple_of(2));
    for (hand, x) in [-5.0, -4.5].into_iter().enumerate() {
        hold(&mut app, hand, vec3(x, 0.3, 5.0), true);
        (0..4 + seed * 3).for_each(|_| app.update());
    }
    app
}

#[test]
fn no_mechanic_panics_or_leaves_words_on_the_screen_as_its_entities_go_in_any_order() {
    (0..8).for_each(|seed| demolish(circus(seed), seed));
}
