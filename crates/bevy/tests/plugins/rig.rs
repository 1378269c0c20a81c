use bevy::prelude::*;
use bevy_setpiece::{
    Side,
    character::{CameraConfig, Character, CharacterState, FollowCamera, Intent},
    rig::{Rig, RigFailed, Rigged, VaultClip},
    vault::{InVault, VaultEvent, Vaulter},
};
use setpiece::player::Ladder;
use test_with_env::test_with_env;

use crate::{
    physics::{block, yard},
    run,
    vault::{fence, request},
    wait,
};

fn dress(app: &mut App, rig: impl Fn(&AssetServer) -> Rig) -> Result<Entity, String> {
    let rig = rig(app.world().resource());
    let vaulter = app.world_mut().spawn((Vaulter::default(), rig)).id();
    wait(app, |world| {
        let failure = world.resource_mut::<Messages<RigFailed>>().drain().next();
        failure.map(|failure| Err(failure.reason)).or(world.get::<Rigged>(vaulter).map(|_| Ok(vaulter)))
    })
}

/// Vaults, and checks that the named bone is on its target for as long as it is planted.
fn assert_planted(app: &mut App, vaulter: Entity, speed: f32, hand: &str) {
    run::<VaultEvent>(app, 10);
    request(app, vaulter, speed);
    let mut bones = app.world_mut().query::<(&Name, &GlobalTransform)>();
    let mut wrists = Vec::new();
    for _ in 0..400 {
        app.update();
        let pose = app.world().get::<InVault>(vaulter).map(|active| active.pose(app.world().resource()));
        let wrist = bones.iter(app.world()).find(|(name, _)| name.as_str() == hand).unwrap().1.translation();
        wrists.extend(pose.filter(|pose| pose.hand_weight == 1.0).map(|pose| wrist - pose.hand));
    }
    assert!(wrists.len() >= 5, "{hand} is planted for {} frames", wrists.len());
    assert!(
        wrists.iter().all(|wrist| wrist.distance(Vec3::Y * 0.035) < 0.005),
        "{hand} at {speed} m/s: {wrists:.3?}"
    );
}

#[test]
fn the_planted_hand_slides_less_than_a_centimetre_on_any_obstacle() {
    for (height, thickness, speed) in
        [(1.0, 0.2, 0.0), (0.5, 0.8, 0.0), (1.3, 0.05, 0.0), (1.3, 0.8, 5.5), (0.6, 0.1, 4.0)]
    {
        let mut app = yard(144);
        fence(&mut app, height, thickness);
        let vaulter = dress(&mut app, Rig::mannequin).unwrap();
        assert_planted(&mut app, vaulter, speed, "hand.L");
    }
    let mut app = yard(144);
    block(&mut app, [-0.05, 0.0, -0.9], [5.0, 1.0, -0.7]);
    let vaulter = dress(&mut app, Rig::mannequin).unwrap();
    assert_planted(&mut app, vaulter, 0.0, "hand.R");
}

#[test]
fn a_vaulter_that_is_replaced_gets_its_rigs_clips_again() {
    let mut app = yard(64);
    let vaulter = dress(&mut app, Rig::mannequin).unwrap();
    run::<VaultEvent>(&mut app, 3);
    app.world_mut().entity_mut(vaulter).insert(Vaulter::default());
    run::<VaultEvent>(&mut app, 3);
    let entity = app.world().entity(vaulter);
    assert!(entity.get::<Vaulter>().unwrap().style.clips == entity.get::<Rigged>().unwrap().clips());
}

#[test_with_env(SETPIECE_LEVELS)]
fn the_hand_is_planted_on_other_peoples_rigs() {
    let folder = std::path::PathBuf::from(std::env::var_os("SETPIECE_LEVELS").unwrap());
    // Neither has a vault, so another clip stands in, and the warp and the IK do all the work.
    let rigs = [
        ("mannequiny.glb", "pelvis", ["upperarm.r", "lowerarm.r", "hand.r"], "run_root.001"),
        (
            "RiggedFigure.glb",
            "torso_joint_1",
            ["arm_joint_R_1", "arm_joint_R_2", "arm_joint_R_3"],
            "Animation0",
        ),
    ];
    for (file, root, arm, clip) in rigs {
        let mut app = yard(144);
        fence(&mut app, 1.0, 0.2);
        let rig = |assets: &AssetServer| {
            let mut rig = Rig::new(assets.load(folder.join("characters").join(file)), root, [[""; 3], arm]);
            rig.vaults.push(VaultClip {
                name: clip.into(),
                contact: [0.2, 0.45],
                side: Side::Right,
                is_running: false,
            });
            rig
        };
        let vaulter = dress(&mut app, rig).unwrap();
        assert_planted(&mut app, vaulter, 0.0, arm[2]);
    }
}

#[test]
fn a_wrong_name_or_time_is_refused_with_what_the_file_has() {
    type Slip = fn(&mut Rig);
    let slips: [(Slip, [&str; 2]); 4] = [
        (|rig| rig.root = "Root".into(), ["no bone `Root`", "root, "]),
        (|rig| rig.vaults[0].name = "leap".into(), ["no clip `leap`", "vault.L"]),
        (|rig| rig.vaults[0].contact = [0.3, 9.0], ["vault.L", "`contact`"]),
        (|rig| rig.arms[0].swap(0, 1), ["mannequin.glb", "not one arm"]),
    ];
    for (slip, says) in slips {
        let rig = |assets: &AssetServer| {
            let mut rig = Rig::mannequin(assets);
            slip(&mut rig);
            rig
        };
        let reason = dress(&mut yard(60), rig).unwrap_err();
        assert!(says.iter().all(|words| reason.contains(words)), "{reason}");
    }
}

fn bone(app: &mut App, wanted: &str) -> GlobalTransform {
    let mut bones = app.world_mut().query::<(&Name, &GlobalTransform)>();
    *bones.iter(app.world()).find(|(name, _)| name.as_str() == wanted).unwrap().1
}

#[test]
fn both_hands_stay_on_a_ledge_of_any_height_and_only_the_arms_show_in_first_person() {
    for (height, is_first_person) in [(0.9, false), (1.4, true), (2.0, false), (2.2, true)] {
        let mut app = yard(144);
        fence(&mut app, height, 3.0);
        let player = dress(&mut app, Rig::mannequin).unwrap();
        app.world_mut().entity_mut(player).insert((Character::default(), Vaulter::mantling(2.2)));
        let config = if is_first_person { CameraConfig::FIRST_PERSON } else { CameraConfig::THIRD_PERSON };
        app.world_mut().spawn(FollowCamera { target: player, config });
        run::<VaultEvent>(&mut app, 40);
        app.world_mut().get_mut::<Intent>(player).unwrap().jump = true;
        let mut planted = 0;
        for _ in 0..220 {
            app.update();
            let pose = app.world().get::<InVault>(player).map(|active| active.pose(app.world().resource()));
            if pose.is_none_or(|pose| pose.hand_weight < 1.0) {
                continue;
            }
            planted += 1;
            for (hand, x) in [("hand.L", -0.24), ("hand.R", 0.24)] {
                let wrist = bone(&mut app, hand);
                assert!(
                    wrist.translation().distance(vec3(x, height + 0.035, -0.78)) < 0.01,
                    "{height}: {wrist:?}"
                );
                assert!((wrist.scale().x - 1.0).abs() < 0.01);
            }
            assert_eq!(bone(&mut app, "head").scale().x < 0.01, is_first_person);
        }
        assert!(planted >= 15, "{height}: {planted}");
        crate::physics::assert_at(&app, player, [0.0, height, -1.15], 0.02);
    }
}

#[test]
fn a_climber_has_a_hand_and_a_foot_on_the_rungs_at_every_moment() {
    let mut app = yard(144);
    fence(&mut app, 9.0, 3.0);
    let player = dress(&mut app, Rig::mannequin).unwrap();
    app.world_mut().entity_mut(player).insert(Character::default());
    app.add_systems(FixedUpdate, |mut state: Single<&mut CharacterState>| {
        state.surroundings.ladder = Some(Ladder::upright(vec3(0.0, 0.0, -0.6), 9.0, Vec2::Y));
    });
    run::<VaultEvent>(&mut app, 10);
    app.world_mut().get_mut::<Intent>(player).unwrap().walk = Vec2::NEG_Y;
    run::<VaultEvent>(&mut app, 100);
    for _ in 0..200 {
        app.update();
        // The rungs are 0.3 m apart. A wrist is 2 cm under its rung and 6 cm before it, and an ankle 9 cm over and before.
        for (limb, over, before) in [("hand", -0.02, 0.06), ("foot", 0.09, 0.09)] {
            let is_on_a_rung = |joint: Vec3| {
                let rungs = (joint.y - over) / 0.3;
                (rungs - rungs.round()).abs() < 0.04 && (joint.z + 0.6 - before).abs() < 0.012
            };
            let joints = ["L", "R"].map(|side| bone(&mut app, &format!("{limb}.{side}")).translation());
            assert!(joints.into_iter().any(is_on_a_rung), "{limb}: {joints:?}");
        }
    }
    assert!(app.world().get::<CharacterState>(player).unwrap().feet().y > 4.0);
}
