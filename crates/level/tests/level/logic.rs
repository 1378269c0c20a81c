//! The route, and what cannot be reached.

use setpiece_level::audit::FindingKind::{SoftLock, Unreachable};

use crate::{
    quake::{Corridor, assert_findings, brush},
    scenes::{assert_near, assert_says},
};

const GOLD: &str = "spawnflags=8";
const SILVER: &str = "spawnflags=16";

#[test]
fn a_sound_map_has_no_findings_and_takes_its_keys_in_order() {
    let map =
        Corridor::new(60.0).put("item_key1", 10.0).door(20.0, SILVER).put("item_key2", 30.0).door(40.0, GOLD);
    let audit = map.put("item_shells", 25.0).put("monster_army", 35.0).audit();
    assert_findings(&audit, &[]);
    let steps: Vec<_> = audit.route.steps.iter().map(|step| (step.kind, step.name.as_str())).collect();
    assert_eq!(
        steps,
        [("key", "silver"), ("door", "silver"), ("key", "gold"), ("door", "gold"), ("exit", "next")]
    );
    // The body is 0.5 m in radius, so it touches the exit at x = 57.5.
    assert_near(audit.route.length_m, 55.5, 0.5);
    assert_near(audit.route.steps[0].at_m, 7.0, 0.5);
    assert_eq!((audit.completable, audit.pickups.total, audit.pickups.reachable), (true, 3, 3));
}

#[test]
fn the_route_backtracks_for_a_key_and_the_thorough_route_for_every_pickup() {
    let map = Corridor::new(60.0).door(50.0, GOLD).put("item_key2", 21.0).put("weapon_nailgun", 6.0);
    let level = map.text().replace("\"origin\" \"64 ", "\"origin\" \"1280 ");
    let level = setpiece_level::Level::from_bytes(level.as_bytes(), "a.map", Default::default()).unwrap();
    let audit = crate::quake::audit_level(&level, "");
    // From x = 40 back to within reach of each, and on to 57.5.
    assert_near(audit.route.length_m, 18.0 + 35.5, 1.0);
    assert_near(audit.thorough_route.length_m, 32.5 + 50.0, 1.0);
}

#[test]
fn a_pickup_on_a_high_shelf_is_unreachable() {
    let audit =
        Corridor::new(30.0).solid(10.0, 14.0, 5.0, 6.0).point("item_armor1", [12.0, 6.0, 0.0], "").audit();
    assert_findings(&audit, &[(Unreachable, "item_armor1", 12.0)]);
    assert_eq!((audit.completable, audit.pickups.total, audit.pickups.reachable), (true, 1, 0));
}

#[test]
fn a_pickup_that_is_placed_in_the_air_falls_to_the_floor() {
    assert_findings(&Corridor::new(30.0).point("item_armor1", [12.0, 7.0, 0.0], "").audit(), &[]);
}

#[test]
fn a_key_behind_its_own_door_is_a_soft_lock() {
    let audit = Corridor::new(40.0).door(20.0, GOLD).put("item_key2", 25.0).audit();
    assert!(!audit.completable);
    let lock = audit.findings.iter().find(|finding| finding.kind == SoftLock).unwrap();
    assert_near(lock.position.x, 25.0, 0.01);
    assert_says(&lock.message, &["gold key", "behind a door that needs it"]);
}

#[test]
fn a_drop_that_strands_the_player_without_the_key_is_a_soft_lock() {
    // The start is on a ledge 4 m high, which ends at x = 20.
    let ledge = Corridor::floorless(50.0).solid(0.0, 20.0, -8.0, 0.0).solid(20.0, 50.0, -8.0, -4.0);
    let gated = ledge.solid(40.0, 40.5, -1.0, 12.0).across(
        "func_door",
        [40.0, 40.5, -4.0, -1.0],
        "angle=-1,spawnflags=8",
    );
    let above = gated.clone().point("item_key2", [10.0, 0.75, 1.4], "");
    assert!(above.audit().completable);
    assert_findings(&above.audit(), &[(SoftLock, "gold", 20.0)]);

    assert_findings(&gated.point("item_key2", [30.0, -3.25, 0.0], "").audit(), &[]);
    let stair =
        |i: u8| brush([20.0, -4.0, 0.0], [27.0 - f32::from(i), -3.5 + f32::from(i) / 2.0, 2.0], "stone");
    assert_findings(&above.entity("func_detail", "", &(0..7).map(stair).collect::<String>()).audit(), &[]);
}

#[test]
fn a_door_uses_its_key_up() {
    let map = Corridor::new(60.0).put("item_key1", 10.0).door(20.0, SILVER).door(40.0, SILVER);
    let short = map.audit();
    assert!(!short.completable);
    let lock = short.findings.iter().find(|finding| finding.kind == SoftLock).unwrap();
    assert_near(lock.position.x, 40.25, 0.01);
    assert_says(&lock.message, &["silver key", "none is left"]);

    let enough = map.put("item_key1", 30.0).audit();
    assert_findings(&enough, &[]);
    let steps: Vec<_> = enough.route.steps.iter().map(|step| step.kind).collect();
    assert_eq!(steps, ["key", "door", "key", "door", "exit"]);
}

#[test]
fn a_door_that_takes_the_key_to_the_way_out_is_a_soft_lock() {
    let audit = Corridor::new(30.0).door(0.5, SILVER).put("item_key1", 10.0).door(20.0, SILVER).audit();
    assert!(audit.completable);
    assert_findings(&audit, &[(SoftLock, "silver", 0.75)]);
}

#[test]
fn one_drop_that_strands_a_player_for_two_reasons_is_one_finding() {
    let ledge = Corridor::floorless(50.0).solid(0.0, 20.0, -8.0, 0.0).solid(20.0, 50.0, -8.0, -4.0);
    let gate = |map: Corridor, x: f32, key| {
        map.solid(x, x + 0.5, -1.0, 12.0).across(
            "func_door",
            [x, x + 0.5, -4.0, -1.0],
            &format!("angle=-1,{key}"),
        )
    };
    let keyed = ledge.point("item_key2", [10.0, 0.75, 1.4], "").point("item_key1", [14.0, 0.75, 1.4], "");
    let audit = gate(gate(keyed, 35.0, GOLD), 42.0, SILVER).audit();
    assert_findings(&audit, &[(SoftLock, "gold", 20.0)]);
    assert_eq!(audit.findings[0].causes.len(), 2);
}

#[test]
fn a_player_who_is_teleported_into_the_air_steers_onto_a_ledge() {
    let map = Corridor::new(40.0).solid(20.0, 24.0, 5.5, 6.0).point("item_armor1", [22.0, 6.0, 0.0], "");
    let from = |x: f32| {
        let map = map.clone().across("trigger_teleport", [0.0, 0.5, 0.0, 3.0], "target=air");
        map.point("info_teleport_destination", [x, 6.5, 0.0], "targetname=air").audit().pickups.reachable
    };
    // A fall of half a metre lasts 0.2 s, in which the player covers 2 m.
    assert_eq!([from(18.75), from(16.0)], [1, 0]);
}

#[test]
fn a_bridge_that_rises_through_the_floor_lifts_what_lies_there_and_can_be_jumped_about_on() {
    let pit = Corridor::floorless(40.0)
        .solid(0.0, 10.0, -8.0, 0.0)
        .solid(10.0, 30.0, -8.0, -6.0)
        .solid(30.0, 40.0, -8.0, 0.0);
    let pit = pit.fill(10.0, 30.0, -6.0, -5.0, "*lava1").point("item_armor1", [20.0, -6.0, 0.0], "");
    // The bridge is drawn risen, with a step 1.25 m down in its middle, and begins 6.5 m lower.
    let parts = [(10.0, 17.0, 0.0), (17.0, 23.0, -1.25), (23.0, 30.0, 0.0)];
    let bridge = parts.map(|(from, to, top)| brush([from, -6.5, -2.0], [to, top, 2.0], "metal")).concat();
    let map = pit.entity("func_door", "angle=-2,lip=-0.001,wait=-1,spawnflags=1,targetname=bridge", &bridge);
    let audit = map.button(5.0, 1.0, "target=bridge,angle=270").audit();
    assert_eq!((audit.played, audit.pickups.reachable), (true, 1), "{:#?}", audit.findings);
}

#[test]
fn a_trigger_with_no_brush_is_a_relay() {
    let map = Corridor::new(40.0).door(20.0, "targetname=gate,wait=-1").button(5.0, 1.0, "target=relay");
    let audit = map.point("trigger_once", [5.0, 6.0, 0.0], "targetname=relay,target=gate").audit();
    assert!(audit.played && audit.findings.is_empty() && audit.warnings.is_empty(), "{audit:#?}");
}
