//! Other people's levels. The expected figures are their makers'.

use setpiece_level::{
    Kind, Level, ReadOptions, Skill, Thing, WalkGraph, WalkOptions, Walker,
    audit::{Audit, Campaign, Finding, FindingKind, Rules},
};
use test_with_env::test_with_env;

use crate::{
    corpus::{self, MESHES, QUAKE},
    measure::{self, Surfaces},
    quake::audit_level,
    scenes::{assert_near, assert_says, from, shows},
};

#[test_with_env(SETPIECE_LEVELS)]
fn real_files_hold_as_many_triangles_as_their_makers_say() {
    let counts = [
        ("khronos/Box/glTF-Binary/Box.glb", 12),
        ("khronos/Box/glTF-Embedded/Box.gltf", 12),
        ("khronos/BoxInterleaved/glTF-Binary/BoxInterleaved.glb", 12),
        ("khronos/Box With Spaces/glTF/Box With Spaces.gltf", 12),
        ("khronos/NegativeScaleTest/glTF-Binary/NegativeScaleTest.glb", 7724),
        ("khronos/SimpleSparseAccessor/glTF/SimpleSparseAccessor.gltf", 12),
        ("khronos/TriangleWithoutIndices/glTF/TriangleWithoutIndices.gltf", 1),
        ("khronos/MultipleScenes/glTF/MultipleScenes.gltf", 2),
        ("khronos/MeshPrimitiveModes/glTF/MeshPrimitiveModes.gltf", 16),
        ("khronos/SimpleInstancing/glTF-Binary/SimpleInstancing.glb", 1500),
        ("khronos/Avocado/glTF-Quantized/Avocado.gltf", 682),
        ("godot/zdm2.glb", 58_772),
        // Its collision shapes are what is solid: nineteen meshes, and a box.
        ("godot/town_model.gltf", 30_517 + 12),
        ("navcat/tower-big.glb", 12_826),
        ("three-pathfinding/tower-big.glb", 11_316),
    ];
    for (file, count) in counts {
        let level = Level::read(corpus::path(file)).unwrap();
        assert_eq!(level.triangles.len() + level.navmesh.len(), count, "{file}");
    }
    assert_says(
        Level::read(corpus::path("khronos/Box/glTF-Draco/Box.gltf")).unwrap_err(),
        &["KHR_draco_mesh_compression"],
    );
}

#[test_with_env(SETPIECE_LEVELS)]
fn the_map_of_a_real_level_lies_on_its_surfaces() {
    for (file, start) in MESHES {
        let level = Level::read(corpus::path(file)).unwrap();
        let map = level.bake(&from(start, Walker { jump: 0.0, drop: 0.0, ..level.walker })).unwrap().map;
        let solid: Vec<_> = level.triangles.iter().map(|face| face.corners).collect();
        let share = Surfaces::new(&solid).share_of(&measure::triangles(&map), 0.25);
        assert!(share >= 0.97, "{file}: {share}");
        assert_near(map.start.distance(start.into()), 0.0, 0.5);
        assert!(
            shows(&level.bake(&WalkOptions::default()).unwrap().map, map.start),
            "{file}: the guess is on another floor"
        );
    }
}

#[test_with_env(SETPIECE_LEVELS)]
fn finished_quake_maps_are_completable_on_every_skill() {
    // Less one crucified zombie in the third map and three in the fourth, which are not fought.
    let facts =
        [([39, 54, 54], "gold"), ([44, 56, 57], "gold"), ([41, 55, 55], "silver gold"), ([20, 28, 28], "")];
    for (file, (monsters, keys)) in QUAKE.into_iter().zip(facts) {
        for (skill, monsters) in Skill::ALL.into_iter().zip(monsters) {
            let mut options = ReadOptions::default();
            options.skill = skill;
            let level = Level::read_with(corpus::path(file), options).unwrap();
            assert_eq!(
                level.things.iter().filter(|thing| thing.kind == Kind::Monster).count(),
                monsters,
                "{file}"
            );
            let audit = audit_level(&level, "");
            let taken =
                audit.route.steps.iter().filter(|step| step.kind == "key").map(|step| step.name.as_str());
            assert_eq!(
                (audit.completable, taken.collect::<Vec<_>>().join(" ").as_str()),
                (true, keys),
                "{file}"
            );
            assert!(audit.pickups.reachable * 100 >= audit.pickups.total * 95, "{file}: {:?}", audit.pickups);
            assert!(audit.findings.iter().all(|finding| finding.kind.name() != "soft-lock"), "{file}");
        }
    }
}

#[test_with_env(SETPIECE_LEVELS)]
fn shipped_quake_maps_are_played_to_their_exits_and_have_no_traps() {
    for file in corpus::LIBREQUAKE {
        let audit = audit_level(&Level::read(corpus::path(file)).unwrap(), "");
        let is_about_play =
            |finding: &&Finding| matches!(finding.kind, FindingKind::Unplayed | FindingKind::Trap);
        let findings: Vec<_> = audit.findings.iter().filter(is_about_play).collect();
        assert!(audit.played && findings.is_empty(), "{file}: {findings:#?}");
    }
}

#[test_with_env(SETPIECE_LEVELS)]
fn a_shipped_map_is_not_played_without_its_key_or_a_button_that_it_needs() {
    // Each is the name of a key, or what a button targets. The gold key of e0m5 is not needed for its secret exit.
    let needs = [
        ("e0m1", "gold"),
        ("e0m4", "gold"),
        ("e0m5", "silver"),
        ("e1m3", "silver"),
        ("e1m3", "exit_gate_counter"),
        ("e2m3", "silver"),
        ("e3m3", "gold"),
        ("e3m3", "sil_key"),
        ("e3m4", "end_count1"),
        ("e4m3", "gold"),
        ("e4m3", "stop_lava"),
    ];
    for (map, name) in needs {
        let file = corpus::path(&format!("librequake/lq_{map}.map"));
        let mut level = Level::read(file).unwrap();
        let is_it = |thing: &&mut Thing| match thing.kind {
            Kind::Key => thing.name == name,
            kind => kind == Kind::Button && thing.targets == [name],
        };
        // In its place is something of no use, so that the other things keep their indices.
        let taken = level.things.iter_mut().find(is_it).unwrap();
        *taken = Thing::new(Kind::Destination, "nothing", taken.position);
        let graph = WalkGraph::new(&level, &WalkOptions::default()).unwrap();
        assert!(graph.play().stopped.is_some(), "{map} is played without {name}");
    }
}

#[test_with_env(SETPIECE_LEVELS)]
fn a_key_that_a_train_carries_off_is_followed() {
    // The key lies 30 m from the start. A trigger before it has a train take it to a pedestal at 6, 6, 2.
    let audit = audit_level(&Level::read(corpus::path("librequake/lq_e2m3.map")).unwrap(), "");
    let key = audit.route.steps.iter().find(|step| step.kind == "key").unwrap();
    assert_near(audit.route.points[key.point].distance(glam::vec3(6.0, 6.0, 2.0)), 0.0, 2.5);
}

/// The audits of each episode's maps as a campaign, after a change to each level.
fn campaigns(change: impl Fn(&mut Level)) -> Vec<Audit> {
    let rules = Rules::default();
    let mut audits = Vec::new();
    for episode in ["lq_e0", "lq_e1", "lq_e2", "lq_e3", "lq_e4"] {
        let mut campaign = Campaign::new(&rules);
        for file in corpus::LIBREQUAKE.into_iter().filter(|file| file.contains(episode)) {
            let mut level = Level::read(corpus::path(file)).unwrap();
            change(&mut level);
            audits.push(campaign.audit(
                &WalkGraph::new(&level, &WalkOptions::default()).unwrap(),
                file,
                None,
            ));
        }
    }
    audits
}

#[test_with_env(SETPIECE_LEVELS)]
fn shipped_campaigns_get_few_findings_and_starve_without_their_ammo() {
    let shipped = campaigns(|_| {});
    let findings: usize = shipped.iter().map(|audit| audit.findings.len()).sum();
    assert!(findings <= 2 * shipped.len(), "{findings} findings");
    // It has a box of nails 8 m to the side of an updraft, and 21 m under the top of that.
    let windy = shipped.iter().find(|audit| audit.file.ends_with("lq_e1m8.map")).unwrap();
    assert!(windy.findings.iter().all(|finding| finding.kind != FindingKind::Unreachable));

    let boxes = ["item_shells", "item_spikes", "item_rockets", "item_cells", "item_weapon"];
    let stripped = campaigns(|level| {
        for thing in
            level.things.iter_mut().filter(|thing| boxes.iter().any(|class| thing.class.starts_with(class)))
        {
            thing.class = "item_health".into();
        }
    });
    let starves = |audit: &&Audit| audit.findings.iter().any(|finding| finding.kind == FindingKind::Starved);
    let fed: Vec<&str> =
        stripped.iter().filter(|audit| !starves(audit)).map(|audit| audit.file.as_str()).collect();
    // Nearly all of this one's monsters are soldiers, who take 2 shells and drop 5.
    assert_eq!(fed, ["librequake/lq_e1m1.map"]);
}
