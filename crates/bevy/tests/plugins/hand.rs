use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    hand::{HandEvent, HandTarget, PhysicsHand, Slip},
};
use setpiece::Side;

use crate::{
    physics::{assert_at, block, place_of, yard},
    run,
};

struct Table {
    app: App,
    hand: Entity,
}

impl Table {
    fn new(palm: Vec3) -> Self {
        let mut app = yard(64);
        let hand = app.world_mut().spawn((PhysicsHand::default(), Transform::from_translation(palm))).id();
        run::<HandEvent>(&mut app, 32);
        Self { app, hand }
    }

    fn target(&mut self) -> Mut<'_, HandTarget> {
        self.app.world_mut().get_mut(self.hand).unwrap()
    }

    /// Moves the target at an even speed.
    fn sweep(&mut self, to: Vec3, frames: u16) -> Vec<HandEvent> {
        let palm = place_of(&self.app, self.hand);
        let from = self.target().pose.map_or(palm, |pose| pose.translation.into());
        let frame = |i| {
            self.target().pose =
                Some(Isometry3d::from_translation(from.lerp(to, f32::from(i) / f32::from(frames))));
            run(&mut self.app, 1)
        };
        (1..=frames).flat_map(frame).collect()
    }

    /// A hand that has closed on a 6 cm cube, which lies on the floor.
    fn holding(kilograms: f32) -> (Self, Entity) {
        let mut table = Self::new(Vec3::Y * 0.085);
        let load = block(&mut table.app, [-0.03, 0.0, -0.06], [0.03, 0.06, 0.0])
            .insert((RigidBody::Dynamic, ColliderDensity(kilograms / 0.06_f32.powi(3))))
            .id();
        run::<HandEvent>(&mut table.app, 8);
        table.target().grip = 1.0;
        assert!(run(&mut table.app, 24).contains(&HandEvent::Grabbed(table.hand, load)));
        (table, load)
    }

    /// Each finger bone's distance from a body, which is negative inside it.
    fn gaps(&mut self, body: Entity) -> Vec<f32> {
        let (mut joints, mut solids) = (
            self.app.world_mut().query::<&RevoluteJoint>(),
            self.app.world_mut().query::<(&Collider, &Position, &Rotation)>(),
        );
        let world = self.app.world();
        let mut gap = |bone| {
            let [(a, a_at, a_turn), (b, b_at, b_turn)] = solids.get_many(world, [bone, body]).unwrap();
            let capsule = a.shape().as_capsule().unwrap();
            let spine = (0..=8_u8)
                .map(|i| a_at.0 + a_turn.0 * capsule.segment.a.lerp(capsule.segment.b, f32::from(i) / 8.0));
            spine
                .map(|point| b.distance_to_point(*b_at, *b_turn, point, true) - capsule.radius)
                .fold(f32::MAX, f32::min)
        };
        joints.iter(world).map(|joint| gap(joint.body2)).collect()
    }
}

#[test]
fn it_goes_to_its_target_pose_and_stays_there() {
    let (mut table, turn) = (Table::new(Vec3::Y), Quat::from_euler(EulerRot::YXZ, 2.0, 0.5, -1.4));
    table.target().pose = Some(Isometry3d::new(vec3(0.3, 1.2, -0.4), turn));
    assert_eq!(run::<HandEvent>(&mut table.app, 48), []);
    assert_at(&table.app, table.hand, [0.3, 1.2, -0.4], 0.005);
    assert!(table.app.world().get::<Rotation>(table.hand).unwrap().angle_between(Rotation(turn)) < 0.03);
    table.app.world_mut().despawn(table.hand);
    assert_eq!(table.app.world_mut().query::<&RigidBody>().iter(table.app.world()).count(), 1);
}

#[test]
fn it_grabs_carries_and_throws_with_its_fingers_closed_round_the_load() {
    let (mut table, load) = Table::holding(0.3);
    table.sweep(Vec3::Y, 64);
    run::<HandEvent>(&mut table.app, 16);
    assert!(place_of(&table.app, load).distance(place_of(&table.app, table.hand)) < 0.08);
    assert_at(&table.app, table.hand, [0.0, 1.0, 0.0], 0.01);
    let gaps = table.gaps(load);
    assert!(
        gaps.iter().all(|&gap| gap > -0.004) && gaps.iter().filter(|&&gap| gap < 0.002).count() >= 4,
        "{gaps:?}"
    );
    table.sweep(vec3(1.0, 1.0, 0.0), 16);
    table.target().grip = 0.0;
    assert!(table.sweep(vec3(1.125, 1.0, 0.0), 2).contains(&HandEvent::Released(table.hand, load)));
    let thrown = table.app.world().get::<LinearVelocity>(load).unwrap().x;
    assert!((3.4..4.8).contains(&thrown), "{thrown} m/s");
}

#[test]
fn a_heavy_load_lags_and_a_heavier_one_is_too_heavy() {
    // 200 N gives 16.4 kg an upward 2.4 m/s², which is 7.5 cm in a quarter of a second.
    let [light, heavy] = [0.3, 15.0].map(|kilograms| {
        let (mut table, load) = Table::holding(kilograms);
        table.sweep(Vec3::Y * 0.385, 16);
        let soon = place_of(&table.app, load).y - 0.03;
        run::<HandEvent>(&mut table.app, 128);
        assert_at(&table.app, table.hand, [0.0, 0.385, 0.0], 0.02);
        soon
    });
    assert!(light > 0.25 && (0.03..0.09).contains(&heavy), "{light} {heavy}");
    let (mut table, load) = Table::holding(25.0);
    assert!(table.sweep(Vec3::Y, 128).contains(&HandEvent::Slipped(table.hand, load, Slip::TooHeavy)));
    assert!(place_of(&table.app, load).y < 0.04);
}

#[test]
fn a_slap_is_reported_once_with_the_momentum_that_it_gave() {
    let mut table = Table::new(Vec3::Y);
    let ball = block(&mut table.app, [-0.2, 0.8, -0.9], [0.2, 1.2, -0.5])
        .insert((RigidBody::Dynamic, ColliderDensity(8.0), GravityScale(0.0)))
        .id();
    let mut events = table.sweep(vec3(0.0, 1.0, -0.45), 8);
    events.extend(run::<HandEvent>(&mut table.app, 32));
    let momentum = table.app.world().get::<LinearVelocity>(ball).unwrap().0 * 8.0 * 0.4_f32.powi(3);
    let [HandEvent::Hit { body, impulse, .. }] = events[..] else { panic!("{events:?}") };
    assert!(
        body == ball && momentum.z < -0.8 && impulse.distance(momentum) < 0.15 * momentum.length(),
        "{impulse} {momentum}"
    );
}

#[test]
fn it_lets_go_of_a_load_that_is_made_kinematic_or_disabled() {
    let changes: [fn(&mut EntityWorldMut); 2] =
        [|load| _ = load.insert(RigidBody::Kinematic), |load| _ = load.insert(RigidBodyDisabled)];
    for change in changes {
        let (mut table, load) = Table::holding(0.3);
        change(&mut table.app.world_mut().entity_mut(load));
        assert!(run(&mut table.app, 2).contains(&HandEvent::Released(table.hand, load)));
    }
}

#[test]
fn a_turned_hand_does_not_twist_a_turned_load() {
    let [palm, lying] =
        [Vec3::Y, Vec3::X].map(|axis| Quat::from_axis_angle(axis, std::f32::consts::FRAC_PI_2));
    let mut table = Table::new(Vec3::Y * 0.085);
    table.target().pose = Some(Isometry3d::new(Vec3::Y * 0.085, palm));
    run::<HandEvent>(&mut table.app, 64);
    let cube =
        (Collider::cuboid(0.06, 0.06, 0.06), Transform::from_xyz(-0.03, 0.03, 0.0).with_rotation(lying));
    let load = table.app.world_mut().spawn((RigidBody::Dynamic, ColliderDensity(1000.0), cube)).id();
    run::<HandEvent>(&mut table.app, 8);
    table.target().grip = 1.0;
    assert!(run(&mut table.app, 8).contains(&HandEvent::Grabbed(table.hand, load)));
    table.target().pose = Some(Isometry3d::new(Vec3::Y * 0.3, palm));
    run::<HandEvent>(&mut table.app, 64);
    let held = table.app.world().get::<Transform>(load).unwrap();
    assert!(held.translation.y > 0.2 && held.rotation.angle_between(lying) < 0.1, "{held:?}");
}

#[test]
fn a_config_that_goes_out_of_range_is_not_used() {
    let mut table = Table::new(Vec3::Y);
    table.app.world_mut().get_mut::<PhysicsHand>(table.hand).unwrap().config.strength = -200.0;
    run::<HandEvent>(&mut table.app, 32);
    assert_at(&table.app, table.hand, [0.0, 1.0, 0.0], 0.01);
}

#[test]
fn a_wall_stops_it() {
    let mut table = Table::new(Vec3::Y);
    block(&mut table.app, [0.5, 0.0, -3.0], [3.0, 3.0, 3.0]);
    table.sweep(vec3(1.5, 1.0, 0.0), 8);
    assert!(run(&mut table.app, 192).iter().all(|event| matches!(event, HandEvent::Hit { .. })));
    assert!((0.43..0.49).contains(&place_of(&table.app, table.hand).x));
}

#[test]
fn two_hands_touch() {
    for sides in [[Side::Left, Side::Right], [Side::Right, Side::Right]] {
        for frames in [8, 48] {
            // One is over the other, and each is sent a little past the other's place.
            let mut app = yard(64);
            let mut spawn = |side: Side, height: f32| {
                let hand = PhysicsHand { side, ..default() };
                app.world_mut().spawn((hand, Transform::from_xyz(0.0, height, 0.0))).id()
            };
            let hands = [spawn(sides[0], 0.8), spawn(sides[1], 1.2)];
            let mut events = run::<HandEvent>(&mut app, 16);
            for frame in 1..=frames + 32_u8 {
                let travel = 0.25 * f32::from(frame.min(frames)) / f32::from(frames);
                for (hand, height) in hands.into_iter().zip([0.8 + travel, 1.2 - travel]) {
                    let pose = Isometry3d::from_translation(Vec3::Y * height);
                    app.world_mut().get_mut::<HandTarget>(hand).unwrap().pose = Some(pose);
                }
                events.extend(run::<HandEvent>(&mut app, 1));
            }
            // A palm is 26 mm thick.
            let gap = place_of(&app, hands[1]).y - place_of(&app, hands[0]).y;
            assert!((0.02..0.07).contains(&gap), "{gap} m, for {sides:?} in {frames} frames");
            for event in events {
                assert!(
                    matches!(event, HandEvent::Hit { hand, body, .. } if hand != body && hands.contains(&body))
                );
            }
        }
    }
}

#[test]
fn a_fist_does_not_collide_with_itself() {
    let mut table = Table::new(Vec3::Y);
    table.target().grip = 1.0;
    assert_eq!(run::<HandEvent>(&mut table.app, 48), []);
    assert_eq!(table.app.world().resource::<ContactGraph>().iter_active_touching().count(), 0);
}

#[test]
fn it_goes_limp_and_recovers() {
    let (mut table, load) = Table::holding(0.3);
    table.sweep(Vec3::Y, 32);
    table.target().is_limp = true;
    assert!(run(&mut table.app, 96).contains(&HandEvent::Slipped(table.hand, load, Slip::Limp)));
    assert!(place_of(&table.app, table.hand).y < 0.15);
    table.target().is_limp = false;
    run::<HandEvent>(&mut table.app, 96);
    assert_at(&table.app, table.hand, [0.0, 1.0, 0.0], 0.01);
}

fn ride(table: &mut Table) -> Entity {
    let owner = table.app.world_mut().spawn((RigidBody::Kinematic, Transform::from_xyz(0.0, 1.0, 0.5))).id();
    table.app.world_mut().get_mut::<PhysicsHand>(table.hand).unwrap().owner = Some(owner);
    table.target().pose = Some(Isometry3d::from_translation(Vec3::NEG_Z * 0.5));
    run::<HandEvent>(&mut table.app, 8);
    owner
}

#[test]
fn hand_keeps_up_at_speed() {
    let (mut table, load) = Table::holding(2.0);
    table.sweep(Vec3::Y, 64);
    run::<HandEvent>(&mut table.app, 16);
    let owner = ride(&mut table);
    for velocity in [Vec3::X * 20.0, Vec3::NEG_Z * 20.0, Vec3::ZERO] {
        table.app.world_mut().entity_mut(owner).insert(LinearVelocity(velocity));
        for _ in 0..64 {
            assert_eq!(run::<HandEvent>(&mut table.app, 1), []);
            let [owner, hand, load] =
                [owner, table.hand, load].map(|body| table.app.world().get::<Position>(body).unwrap().0);
            assert!(
                hand.distance(owner + Vec3::NEG_Z * 0.5) < 0.02 && load.distance(hand) < 0.08,
                "{owner} {hand} {load}"
            );
        }
    }
}

#[test]
fn stuck_hand_returns() {
    let (mut table, load) = Table::holding(0.3);
    table.sweep(Vec3::Y, 64);
    let owner = ride(&mut table);
    // The owner walks on past the end of a wall, which the hand is behind.
    block(&mut table.app, [0.3, 0.0, -9.0], [0.4, 9.0, 0.2]);
    table.app.world_mut().entity_mut(owner).insert(LinearVelocity(Vec3::X * 2.0));
    let mut events = run(&mut table.app, 192);
    events.retain(|event| !matches!(event, HandEvent::Hit { .. }));
    assert_eq!(events, [HandEvent::Slipped(table.hand, load, Slip::Stuck), HandEvent::Returning(table.hand)]);
    assert_at(&table.app, table.hand, [6.0, 1.0, 0.0], 0.06);
    assert!(place_of(&table.app, load).x < 0.3);
    assert_eq!(table.app.world().get::<CollisionLayers>(table.hand), Some(&PhysicsHand::default().layers));
}
