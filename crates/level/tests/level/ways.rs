//! Each way of getting about, and the wiring that opens it.

use glam::{Vec3, vec3};
use setpiece::automap::{MarkerKind, Surface};
use setpiece_level::{Level, WalkGraph, WalkOptions, Walker, audit::Way};

use crate::{
    quake::Corridor,
    scenes::{Faces, assert_near, block, from},
};

/// Whether each of two places can be got to from the other.
fn connects(faces: Faces, walker: Walker, [here, there]: [Vec3; 2]) -> [bool; 2] {
    let (level, mut options) = (Level::new(faces), from(here, walker));
    options.starts.push(there);
    let graph = WalkGraph::new(&level, &options).unwrap();
    [graph.connects(here, there), graph.connects(there, here)]
}

#[test]
fn drop_is_one_way() {
    let ledge = |height: f32, walker| {
        let faces = [block([0.0, -1.0, 0.0], [16.0, 0.0, 6.0]), block([0.0, 0.0, 0.0], [6.0, height, 6.0])];
        connects(faces.concat(), walker, [vec3(3.0, height, 3.0), vec3(12.0, 0.0, 3.0)])
    };
    let (usual, on_foot) = (Walker::default(), Walker { jump: 0.0, drop: 0.0, ..Walker::default() });
    assert_eq!(
        [0.9, 1.2, 3.9, 4.2].map(|height| ledge(height, usual)),
        [[true; 2], [true, false], [true, false], [false; 2]]
    );
    assert_eq!([0.45, 0.6].map(|height| ledge(height, on_foot)), [[true; 2], [false; 2]]);
}

#[test]
fn a_gap_is_cleared_by_what_speed_and_gravity_allow() {
    // A 1 m jump lasts 0.63 s, which is 3.5 m at 5.5 m/s, and 5.1 m at 8 m/s.
    let gap = |width: f32, walker| {
        let faces =
            [block([-6.0, -1.0, 0.0], [0.0, 0.0, 6.0]), block([width, -1.0, 0.0], [width + 6.0, 0.0, 6.0])];
        connects(faces.concat(), walker, [vec3(-3.0, 0.0, 3.0), vec3(width + 3.0, 0.0, 3.0)])[0]
    };
    let (usual, fast) = (Walker::default(), Walker { speed: 8.0, ..Walker::default() });
    assert_eq!([gap(3.4, usual), gap(4.5, usual), gap(4.5, fast)], [true, false, true]);
    assert!(!gap(1.0, Walker { jump: 0.0, ..usual }));
}

#[test]
fn a_slope_is_floor_up_to_the_walkers_limit() {
    let climbs = |degrees: f32| {
        let top = vec3(6.0 / degrees.to_radians().tan(), 6.0, 0.0);
        let ramp = vec![[Vec3::ZERO, Vec3::Z * 4.0, top], [Vec3::Z * 4.0, top + Vec3::Z * 4.0, top]];
        let faces = [
            block([-4.0, -1.0, 0.0], [0.0, 0.0, 4.0]),
            ramp,
            block([top.x, 5.0, 0.0], [top.x + 4.0, 6.0, 4.0]),
        ];
        connects(faces.concat(), Walker::default(), [vec3(-2.0, 0.0, 2.0), top + vec3(2.0, 0.0, 2.0)])[0]
    };
    assert_eq!([43.0, 48.0].map(climbs), [true, false]);
}

fn steps(map: &Corridor) -> Vec<&'static str> {
    let audit = map.audit();
    assert!(audit.played, "{:#?}", audit.findings);
    audit.route.steps.iter().map(|step| step.kind).collect()
}

#[track_caller]
fn assert_needs(way: Way, with: &Corridor, without: &Corridor) {
    let audit = with.audit();
    assert!(audit.completable && audit.played && audit.route.ways.contains(&way), "{:?}", audit.route.ways);
    assert!(!without.audit().completable);
}

/// The floor is 6 m higher from x = 20 on.
fn cliff() -> Corridor {
    Corridor::new(30.0).solid(20.0, 30.0, 0.0, 6.0)
}

/// The floor is missing from x = 10 to 30, over a liquid.
fn moat(liquid: &str, surface: f32) -> Corridor {
    Corridor::floorless(40.0)
        .solid(0.0, 10.0, -8.0, 0.0)
        .solid(30.0, 40.0, -8.0, 0.0)
        .fill(10.0, 30.0, -8.0, surface, liquid)
}

#[test]
fn a_lift_or_a_door_that_serves_as_one_carries_the_player_up() {
    let lift = cliff().across("func_plat", [17.0, 20.0, -0.25, 6.0], "");
    assert_needs(Way::Ride, &lift, &cliff());
    let door = cliff().across("func_door", [17.0, 20.0, -6.0, 0.25], "angle=-1,lip=16,targetname=up");
    assert_needs(Way::Ride, &door.clone().button(18.5, 1.0, "target=up"), &door);
    let map = lift.level().bake(&WalkOptions::default()).unwrap().map;
    assert!(map.floors.iter().any(|floor| floor.surface == Surface::Lift));
    assert!(map.markers.iter().any(|marker| marker.kind == MarkerKind::Lift));
}

#[test]
fn a_jump_pad_throws_the_player_as_high_as_its_speed_allows() {
    // 600 units a second rises 7 m, and 400 rises 3.1 m.
    let pad = |speed: &str| {
        cliff().across("trigger_push", [18.0, 20.0, 0.0, 0.25], &format!("angle=-1,speed={speed}"))
    };
    assert_needs(Way::Throw, &pad("60"), &pad("40"));
}

#[test]
fn a_teleporter_works_once_it_is_switched_on() {
    let off = cliff()
        .across("trigger_teleport", [17.0, 18.0, 0.0, 3.0], "target=top,targetname=power")
        .point("info_teleport_destination", [24.0, 6.0, 0.0], "targetname=top");
    let on = off.clone().across("trigger_multiple", [17.0, 18.0, 0.0, 3.0], "target=power");
    assert_needs(Way::Teleport, &on, &off);
    assert_near(on.audit().route.length_m, 14.5 + 3.5, 1.5);
}

#[test]
fn water_is_swum_and_climbed_out_of_unless_the_bank_is_high() {
    assert_needs(Way::Swim, &moat("*water", -0.5), &moat("*water", -4.0));
}

#[test]
fn lava_is_crossed_by_a_train_or_a_bridge_and_never_swum() {
    let lava = moat("*lava1", -0.5);
    let train = lava
        .clone()
        .across("func_train", [10.0, 13.0, -0.25, 0.0], "target=a")
        .point("path_corner", [10.0, -0.25, 2.0], "targetname=a,target=b")
        .point("path_corner", [27.0, -0.25, 2.0], "targetname=b,target=a");
    assert_needs(Way::Ride, &train, &lava);
    let bridge = lava.clone().across(
        "func_door",
        [10.0, 30.0, -4.0, -2.0],
        "angle=-1,lip=1,wait=-1,targetname=bridge",
    );
    assert_needs(Way::Step, &bridge.clone().button(8.0, 1.0, "target=bridge"), &bridge);
    let map = lava.level().bake(&WalkOptions::default()).unwrap().map;
    assert!(map.floors.iter().any(|floor| floor.surface == Surface::Hazard));
}

#[test]
fn a_door_opens_to_whatever_is_wired_to_it() {
    let shut = Corridor::new(30.0).door(20.0, "targetname=gate,wait=-1");
    assert!(!shut.audit().completable);
    assert_eq!(steps(&Corridor::new(30.0).door(20.0, "")), ["exit"]);
    assert_eq!(steps(&Corridor::new(30.0).door(20.0, "targetname=gate,spawnflags=1")), ["exit"]);
    let relayed = shut.clone().point("trigger_relay", [5.0, 5.0, 0.0], "targetname=relay,target=gate");
    assert_eq!(steps(&relayed.button(9.0, 1.0, "target=relay")), ["button", "exit"]);
    assert!(!shut.clone().button(9.0, 9.0, "target=gate").audit().completable);
    assert_eq!(steps(&shut.clone().button(9.0, 9.0, "target=gate,health=1")), ["button", "exit"]);
    assert_eq!(steps(&shut.clone().point("item_armor1", [9.0, 0.0, 0.0], "target=gate")), ["pickup", "exit"]);
    assert!(shut.across("trigger_once", [9.0, 10.0, 0.0, 3.0], "target=gate").audit().completable);
}

#[test]
fn a_counter_waits_for_all_its_kills() {
    let counted = Corridor::new(30.0).door(20.0, "targetname=gate,wait=-1").point(
        "trigger_counter",
        [5.0, 5.0, 0.0],
        "targetname=dead,count=2,target=gate",
    );
    let one = counted.point("monster_dog", [9.0, 0.75, 0.0], "target=dead");
    assert!(!one.audit().completable);
    assert_eq!(
        steps(&one.point("monster_dog", [14.0, 0.75, 0.0], "target=dead")),
        ["monster", "monster", "exit"]
    );
}

#[test]
fn a_relay_passes_every_kill_on_and_a_button_that_comes_back_fills_a_counter() {
    let counted = Corridor::new(30.0).door(20.0, "targetname=gate,wait=-1");
    let counted = counted.point("trigger_counter", [5.0, 5.0, 0.0], "targetname=sum,count=2,target=gate");
    let relayed = counted.clone().point("trigger_relay", [6.0, 5.0, 0.0], "targetname=dead,target=sum");
    let one = relayed.point("monster_dog", [9.0, 0.75, 0.0], "target=dead");
    assert!(!one.audit().completable);
    assert!(one.clone().point("monster_dog", [14.0, 0.75, 0.0], "target=dead").audit().completable);
    assert!(one.point("trigger_relay", [7.0, 5.0, 0.0], "targetname=dead,target=dead").audit().completable);
    assert!(counted.clone().button(9.0, 1.0, "target=sum").audit().completable);
    assert!(!counted.button(9.0, 1.0, "target=sum,wait=-1").audit().completable);
}

#[test]
fn killtarget_takes_a_wall_away() {
    let walled = Corridor::new(30.0).across("func_wall", [20.0, 21.0, 0.0, 12.0], "targetname=bars");
    assert!(!walled.audit().completable);
    assert_eq!(steps(&walled.button(9.0, 1.0, "killtarget=bars")), ["button", "exit"]);
}

#[test]
fn a_secret_is_the_floor_that_only_its_trigger_leads_to() {
    // The player starts between the secret, which is behind them, and the exit.
    let map = Corridor::new(40.0).across("trigger_secret", [8.0, 9.0, 0.0, 12.0], "").put("item_shells", 4.0);
    let map = map.level().bake(&from([20.0, 0.0, 0.0], Walker::QUAKE)).unwrap().map;
    let hidden: f32 =
        map.floors.iter().filter(|floor| floor.secret.is_some()).map(|floor| floor.area()).sum();
    assert_near(hidden, 9.0 * 4.0, 3.0);
    assert!(map.markers.iter().any(|marker| marker.kind == MarkerKind::Pickup && marker.secret.is_some()));
}

#[test]
fn a_jump_over_the_void_passes_under_a_slab_only_with_headroom() {
    let under = |underside: f32| {
        let slab = block([0.5, underside, -3.0], [1.5, 6.0, 9.0]);
        let faces =
            [block([-6.0, -1.0, 0.0], [0.0, 0.0, 6.0]), block([2.0, -1.0, 0.0], [8.0, 0.0, 6.0]), slab];
        connects(faces.concat(), Walker::default(), [vec3(-3.0, 0.0, 3.0), vec3(5.0, 0.0, 3.0)])
    };
    assert_eq!([2.9, 1.7].map(under), [[true; 2], [false; 2]]);
}

#[test]
fn a_wide_tower_has_each_storey_whole_and_a_bridge_from_one() {
    let storey = |i: u8| block([0.0, f32::from(i) * 3.0 - 0.5, 0.0], [20.0, f32::from(i) * 3.0, 20.0]);
    let bridge = block([20.0, 98.5, 8.0], [30.0, 99.0, 12.0]);
    let level = Level::new((0..40).flat_map(storey).chain(bridge));
    let on_foot = Walker { jump: 0.0, drop: 0.0, ..Walker::default() };
    for (y, area) in [(0.0, 400.0), (45.0, 400.0), (54.0, 400.0), (99.0, 440.0), (117.0, 400.0)] {
        let map = level.bake(&from([10.0, y, 10.0], on_foot)).unwrap().map;
        assert_near(map.floors.iter().map(|floor| floor.area()).sum(), area, 0.5);
        assert!(map.floors.iter().flat_map(|floor| &floor.positions).all(|point| (point.y - y).abs() < 0.01));
    }
}

#[test]
fn each_of_300_storeys_is_one_floor_and_apart_from_the_next() {
    let storey = |i: u16| block([0.0, f32::from(i) * 3.0 - 0.5, 0.0], [2.0, f32::from(i) * 3.0, 12.0]);
    let on_foot = Walker { jump: 0.0, drop: 0.0, ..Walker::default() };
    let to = |y: f32| {
        connects((0..300).flat_map(storey).collect(), on_foot, [vec3(1.0, 897.0, 1.0), vec3(1.0, y, 11.0)])
    };
    assert_eq!([897.0, 894.0].map(to), [[true; 2], [false; 2]]);
}
