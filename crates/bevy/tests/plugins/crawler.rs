use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Aim, Character},
    crawler::*,
};
use setpiece::{character::Look, crawler::Crumbs};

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
    nodes.iter(world).find(|(node, _)| node.as_str() == name).map(|(_, place)| place.translation())
}

#[test]
fn spawned_before_its_level_it_waits_then_climbs_a_wall_and_catches_a_character_under_a_red_light() {
    let mut app = empty();
    let crawler = app
        .world_mut()
        .spawn((
            Crawler { config: CrawlerConfig::plain(), ..default() },
            Visor::default(),
            Transform::from_xyz(-5.0, 0.0, 0.0),
        ))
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
    let config = CrawlerConfig { legs: Vec::new(), hesitation: 0.0, ..CrawlerConfig::plain() };
    let crawler = app
        .world_mut()
        .spawn((Crawler { config, ..default() }, rig, Transform::from_xyz(-5.0, 0.0, 0.0)))
        .id();
    let legs = wait(&mut app, |world| {
        Some(world.get::<Crawler>(crawler)?.config.legs.clone()).filter(|legs| !legs.is_empty())
    });
    for (leg, usual) in legs.iter().zip(CrawlerConfig::default().legs) {
        assert!(
            leg.hip.distance(usual.hip)
                + leg.foot.xz().distance(usual.foot.xz())
                + (leg.length - usual.length).abs()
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

/// The places of all the crumbs, once none is being laid.
fn laid(app: &mut App) -> Vec<Vec3> {
    run::<CrawlerEvent>(app, 2);
    wait(app, |world| {
        let trails = world.resource::<CrumbTrails>();
        trails.are_laid().then(|| trails.iter().flat_map(Crumbs::all).map(|crumb| crumb.position).collect())
    })
}

#[test]
fn new_collider_relays_only_nearby_crumbs() {
    let mut app = empty();
    block(&mut app, [-15.0, -1.0, -15.0], [15.0, 0.0, 15.0]);
    app.world_mut().spawn(Crawler::default());
    let before = laid(&mut app);
    let middle = vec3(8.0, 1.0, 8.0);
    let far: Vec<Vec3> = before.iter().copied().filter(|place| place.distance(middle) > 3.5).collect();
    let is_on_the_crate = |place: &Vec3| place.y > 2.0 && place.xz().distance(middle.xz()) < 2.0;

    let the_crate = block(&mut app, [7.0, 0.0, 7.0], [9.0, 2.0, 9.0]).id();
    for _ in 0..30 {
        app.update();
        let crumbs = app.world().resource::<CrumbTrails>().iter().next().unwrap().all();
        assert!(far.iter().all(|&place| crumbs.iter().any(|crumb| crumb.position == place)));
    }
    assert!(laid(&mut app).iter().any(is_on_the_crate));
    app.world_mut().entity_mut(the_crate).insert(ColliderDisabled);
    assert!(!laid(&mut app).iter().any(is_on_the_crate));
    app.world_mut().entity_mut(the_crate).remove::<ColliderDisabled>();
    assert!(laid(&mut app).iter().any(is_on_the_crate));
    app.world_mut().get_mut::<Transform>(the_crate).unwrap().translation.z = 3.0;
    run::<CrawlerEvent>(&mut app, 30);
    let after = laid(&mut app);
    assert!(!after.iter().any(is_on_the_crate) && after.iter().any(|place| place.y > 2.0));
}

#[test]
fn in_real_time_crumbs_are_laid_without_a_step_waiting_for_them() {
    let mut app = empty();
    app.insert_resource(bevy::time::TimeUpdateStrategy::Automatic);
    build(&mut app);
    app.world_mut().spawn((Crawler::default(), Transform::from_xyz(-5.0, 0.0, 0.0)));
    assert!(laid(&mut app).iter().any(|place| place.x > 6.0));
}

#[test]
fn crawlers_of_about_one_size_share_a_trail() {
    let mut app = empty();
    block(&mut app, [-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]);
    for scale in [0.92, 1.0, 0.96, 0.5] {
        app.world_mut().spawn(Crawler { config: CrawlerConfig::default().scaled(scale), ..default() });
    }
    laid(&mut app);
    assert_eq!(app.world().resource::<CrumbTrails>().iter().count(), 2);
}

#[test]
fn it_leaps_a_gap_by_baked_crumbs_and_lays_its_own_if_the_file_is_missing() {
    for (file, is_there) in [("gap-1.crumbs", true), ("missing.crumbs", false)] {
        let mut app = empty();
        let path = format!("{}/../level/tests/level/fixtures/{file}", env!("CARGO_MANIFEST_DIR"));
        let baked = app.world().resource::<AssetServer>().load(path);
        app.world_mut().resource_mut::<CrumbTrails>().baked.push(baked);
        block(&mut app, [-8.0, -0.5, -3.0], [-2.0, 0.0, 3.0]);
        block(&mut app, [2.0, -0.5, -3.0], [8.0, 0.0, 3.0]);
        let crawler = app.world_mut().spawn((Crawler::default(), Transform::from_xyz(-4.5, 0.0, 0.0))).id();
        assert_eq!(laid(&mut app).len() == 4, is_there);
        app.world_mut().get_mut::<Transform>(crawler).unwrap().translation = vec3(-4.5, 0.0, 0.0);
        run::<CrawlerEvent>(&mut app, 2);
        lure(&mut app, crawler, vec3(5.0, 0.0, 0.0));
        let mut events = run::<CrawlerEvent>(&mut app, 300);
        events.retain(|event| !matches!(event, CrawlerEvent::Footfall(_)));
        assert_eq!(
            events,
            [CrawlerEvent::Leapt, CrawlerEvent::Landed, CrawlerEvent::Arrived].map(|event| event(crawler))
        );
    }
}

#[test]
fn it_hears_a_character_freezes_under_their_aim_and_pounces_when_they_turn_away() {
    let mut app = empty();
    block(&mut app, [-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]);
    let crawler = app.world_mut().spawn((Crawler::default(), Transform::from_xyz(0.0, 0.0, -6.0))).id();
    let feet = vec3(0.0, 0.0, 6.0);
    let player = app.world_mut().spawn((Character::default(), Transform::from_translation(feet))).id();
    run::<CrawlerEvent>(&mut app, 5);
    app.world_mut().write_message(CrawlerNoise { position: feet, range: 20.0, source: Some(player) });
    let mut events = run::<CrawlerEvent>(&mut app, 5);
    app.world_mut().entity_mut(player).insert(Prey::default());
    events.extend(run::<CrawlerEvent>(&mut app, 200));
    assert_eq!(app.world().get::<CrawlerState>(crawler).unwrap().posture(), CrawlerPosture::Freeze);
    app.world_mut().entity_mut(player).insert(Aim(Look { yaw: std::f32::consts::PI, pitch: 0.0 }));
    events.extend(run::<CrawlerEvent>(&mut app, 400));
    events.retain(|event| !matches!(event, CrawlerEvent::Footfall(_)));
    let hunt = [
        CrawlerEvent::Spotted,
        CrawlerEvent::Stalked,
        CrawlerEvent::Froze,
        CrawlerEvent::Stalked,
        CrawlerEvent::Charged,
        CrawlerEvent::Reared,
        CrawlerEvent::Pounced,
        CrawlerEvent::Caught,
    ];
    assert_eq!(events[0], CrawlerEvent::Heard(crawler));
    assert_eq!(events[1..], hunt.map(|event| event(crawler, player)));
}

#[test]
fn crawler_rig_that_ends_at_the_ankle() {
    const LEGS: [&str; 5] = ["arm.L", "arm.R", "leg.L", "leg.R", "leg.M"];
    for (scale, is_fitted) in [(1.0, true), (1.2, true), (0.3, false)] {
        let mut app = empty();
        block(&mut app, [-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]);
        let legs = LEGS.map(|leg| [format!("{leg}.0"), format!("{leg}.2")]);
        let mut rig = CrawlerRig::new(CrawlerRig::creature(app.world().resource()).gltf, legs);
        rig.transform.scale = Vec3::splat(scale);
        let config = CrawlerConfig { legs: Vec::new(), ..CrawlerConfig::plain() };
        let crawler = app.world_mut().spawn((Crawler { config, ..default() }, rig)).id();
        // Prey that it holds keeps it still.
        app.world_mut().spawn((Prey::default(), Transform::from_xyz(0.0, 0.0, -0.8)));
        let failure = wait(&mut app, |world| {
            let failure = world.resource_mut::<Messages<RigFailed>>().drain().next();
            let has_legs = !world.get::<Crawler>(crawler)?.config.legs.is_empty();
            (has_legs || failure.is_some()).then_some(failure)
        });
        app.world().get::<Crawler>(crawler).unwrap().config.check().unwrap();
        assert_eq!(failure.is_none(), is_fitted, "{failure:?}");
        if let Some(failure) = failure {
            assert!(failure.reason.contains("`arm.L.2`"), "{}", failure.reason);
            continue;
        }
        run::<CrawlerEvent>(&mut app, 120);
        for leg in LEGS {
            let toe = named(app.world_mut(), &format!("{leg}.3")).unwrap();
            assert!(toe.y.abs() < 0.03, "at a scale of {scale}, {leg} has its toe at {toe}");
        }
    }
}
