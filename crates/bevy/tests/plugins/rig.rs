use bevy::prelude::*;
use bevy_setpiece::{
    Side,
    rig::{Rig, RigFailed, Rigged, VaultClip},
    vault::{InVault, VaultEvent, Vaulter},
};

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

#[test]
fn the_hand_is_planted_on_other_peoples_rigs() {
    let Some(folder) = std::env::var_os("SETPIECE_LEVELS").map(std::path::PathBuf::from) else { return };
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
