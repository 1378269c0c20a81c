use bevy::prelude::*;
use bevy_setpiece::{avian3d::prelude::*, character::Character, crawler::*};

use crate::{
    physics::{assert_at, block, place_of},
    run, wait,
};

fn empty() -> App {
    crate::app(60, (PhysicsPlugins::default(), bevy_setpiece::character::CharacterPlugin, CrawlerPlugin))
}

/// A floor 16 m wide, and a wall 4 m high across its middle.
fn build(app: &mut App) {
    block(app, [-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]);
    block(app, [-0.1, 0.0, -8.0], [0.1, 4.0, 8.0]);
}

fn lure(app: &mut App, crawler: Entity, to: Vec3) {
    assert!(app.world_mut().get_mut::<CrawlerState>(crawler).unwrap().lure(to));
}

fn named(world: &mut World, name: &str) -> Option<Vec3> {
    let mut nodes = world.query::<(&Name, &GlobalTransform)>();
    nodes.iter(world).find(|(own, _)| own.as_str() == name).map(|(_, place)| place.translation())
}

#[test]
fn spawned_before_its_level_it_waits_then_climbs_a_wall_and_catches_a_character_under_a_red_light() {
    let mut app = empty();
    let crawler = app
        .world_mut()
        .spawn((Crawler::default(), Visor::default(), Transform::from_xyz(-5.0, 0.0, 0.0)))
        .id();
    assert_eq!(run::<CrawlerEvent>(&mut app, 60), []);
    assert_at(&app, crawler, [-5.0, 0.0, 0.0], 0.0);
    build(&mut app);
    let player = app
        .world_mut()
        .spawn((Character::default(), Prey::default(), Transform::from_xyz(6.0, 0.0, 0.0)))
        .id();
    lure(&mut app, crawler, vec3(5.0, 0.0, 0.0));
    let mut events = run::<CrawlerEvent>(&mut app, 600);
    events.retain(|event| !matches!(event, CrawlerEvent::Footfall(_) | CrawlerEvent::Arrived(_)));
    assert_eq!(events, [CrawlerEvent::Spotted(crawler, player), CrawlerEvent::Caught(crawler, player)]);
    let cone = app.world().get::<CrawlerState>(crawler).unwrap().cone(&default());
    let world = app.world_mut();
    let (light, place) = world.query::<(&SpotLight, &GlobalTransform)>().single(world).unwrap();
    assert_eq!(
        (light.color, light.outer_angle, light.range),
        (Visor::default().alert, 32_f32.to_radians(), 14.0)
    );
    assert!(place.translation().distance(cone.apex) < 0.01 && place.forward().dot(cone.direction) > 0.999);
}

#[test]
fn crumbs_lie_on_nothing_that_moves_and_are_laid_again_when_the_level_changes() {
    let mut app = empty();
    block(&mut app, [-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]);
    let tower = block(&mut app, [2.0, 0.0, 2.0], [3.0, 9.0, 3.0]).id();
    block(&mut app, [-3.0, 0.0, -3.0], [-2.0, 20.0, -2.0]).insert(RigidBody::Kinematic);
    let crawler = app.world_mut().spawn(Crawler::default()).id();
    let highest = |app: &mut App| {
        run::<CrawlerEvent>(app, 90);
        let trails = app.world().resource::<CrumbTrails>();
        trails.iter().flat_map(|crumbs| crumbs.all()).map(|crumb| crumb.position.y).fold(0.0, f32::max)
    };
    assert!((8.0..9.7).contains(&highest(&mut app)));
    app.world_mut().despawn(tower);
    assert!(highest(&mut app) < 0.7);
    app.world_mut().get_mut::<Transform>(crawler).unwrap().translation = vec3(1.0, 0.0, -1.0);
    run::<CrawlerEvent>(&mut app, 2);
    assert_at(&app, crawler, [1.0, 0.62, -1.0], 0.1);
}

#[test]
fn with_spreading_off_it_keeps_to_the_crumbs_placed_by_hand() {
    let mut app = empty();
    build(&mut app);
    app.world_mut().resource_mut::<CrumbTrails>().spreads = false;
    for z in [-6.0, 6.0] {
        app.world_mut().spawn((Breadcrumb, Transform::from_xyz(-4.0, 0.0, z)));
    }
    let crawler = app.world_mut().spawn((Crawler::default(), Transform::from_xyz(-4.0, 0.0, 0.0))).id();
    let way = Vec::from_iter((0..900).map(|_| {
        app.update();
        place_of(&app, crawler)
    }));
    assert!(way.iter().all(|at| (at.x + 4.0).abs() < 0.3));
    assert!(way.iter().any(|at| at.z > 5.0) && way.iter().any(|at| at.z < -5.0));
}

#[test]
fn a_rig_gives_its_legs_and_is_posed_on_its_feet_with_its_knees_off_the_wall() {
    let mut app = empty();
    build(&mut app);
    let rig = CrawlerRig::creature(app.world().resource());
    let config = CrawlerConfig { legs: Vec::new(), hesitation: 0.0, ..default() };
    let crawler = app
        .world_mut()
        .spawn((Crawler { config, ..default() }, rig, Transform::from_xyz(-5.0, 0.0, 0.0)))
        .id();
    let legs = wait(&mut app, |world| {
        Some(world.get::<Crawler>(crawler)?.config.legs.clone()).filter(|legs| !legs.is_empty())
    });
    for (own, usual) in legs.iter().zip(CrawlerConfig::default().legs) {
        assert!(
            own.hip.distance(usual.hip)
                + own.foot.xz().distance(usual.foot.xz())
                + (own.length - usual.length).abs()
                < 0.01
        );
    }
    // Prey that it holds keeps it still, half-way up the wall.
    lure(&mut app, crawler, vec3(-0.1, 2.0, 0.0));
    app.world_mut().spawn((Prey { radius: 0.0, height: 0.0 }, Transform::from_xyz(-0.6, 2.7, 0.0)));
    run::<CrawlerEvent>(&mut app, 400);
    let feet = app.world().get::<CrawlerState>(crawler).unwrap().feet().to_vec();
    for (leg, foot) in ["arm.L", "arm.R", "leg.L", "leg.R", "leg.M"].into_iter().zip(feet) {
        let [hip, knee, toe] =
            [0, 1, 3].map(|joint| named(app.world_mut(), &format!("{leg}.{joint}")).unwrap());
        assert!(
            foot.is_planted() && toe.distance(foot.position) < 0.02,
            "{leg}: {toe} is not at {}",
            foot.position
        );
        assert!((knee - hip).reject_from(toe - hip).dot(foot.normal) > 0.0, "{leg}");
    }
}

#[test]
fn a_wrong_bone_is_named_with_those_that_the_file_has() {
    for (leg, words) in
        [(["arm.L.0", "paw"], "no bone `paw`, only"), (["arm.L.0", "arm.R.3"], "two bones or more below")]
    {
        let mut app = empty();
        let rig = CrawlerRig::new(CrawlerRig::creature(app.world().resource()).gltf, [leg]);
        app.world_mut().spawn(rig);
        let failure = wait(&mut app, |world| world.resource_mut::<Messages<RigFailed>>().drain().next());
        assert!(
            failure.reason.contains("creature.glb") && failure.reason.contains(words),
            "{}",
            failure.reason
        );
    }
}
