//! Levels that can be played to their exits, each beside one that differs a little and cannot.

use glam::Vec3;
use serde_json::json;
use setpiece_level::{
    Kind, Level, WalkGraph, WalkOptions, Walker,
    audit::{
        Audit, Finding,
        FindingKind::{self, SoftLock, Trap, Unplayed, Unreachable},
        Way,
    },
    play::Playthrough,
};

use crate::{
    corpus,
    hall::Hall,
    quake::{Corridor, audit_level, brush},
    scenes::{assert_near, assert_says},
};

fn about_logic(audit: &Audit) -> Vec<&Finding> {
    audit
        .findings
        .iter()
        .filter(|finding| [Unreachable, SoftLock, Unplayed, Trap].into_iter().any(|kind| finding.is(kind)))
        .collect()
}

#[track_caller]
fn assert_sound(audit: &Audit) {
    assert!(audit.completable && audit.played && about_logic(audit).is_empty(), "{:#?}", audit.findings);
}

/// The graph itself finds no way.
#[track_caller]
fn assert_shut(audit: &Audit) {
    assert!(
        !audit.completable && !audit.played && !about_logic(audit).is_empty(),
        "{:?}",
        audit.route.points
    );
}

/// The graph finds a way, and the bot is stopped near a length along the level.
#[track_caller]
fn assert_unplayed(audit: &Audit, x: f32, words: &[&str]) {
    assert!(audit.completable && !audit.played);
    let finding = only(audit, Unplayed);
    assert_near(finding.position.x, x, 1.5);
    assert_says(&finding.message, words);
}

#[track_caller]
fn only(audit: &Audit, kind: FindingKind) -> &Finding {
    let found: Vec<_> = audit.findings.iter().filter(|finding| finding.kind == kind).collect();
    assert_eq!(found.len(), 1, "{:#?}", audit.findings);
    found[0]
}

fn seconds(audit: &Audit) -> f32 {
    audit.play.as_ref().unwrap().seconds
}

#[test]
fn a_straight_run_takes_as_long_as_its_length_at_full_speed() {
    // From x = 2 until the body's front is at 98, at 10 m/s.
    let audit = Corridor::new(100.0).audit();
    assert_sound(&audit);
    assert_near(seconds(&audit), 9.55, 0.3);
}

#[test]
fn the_keep_s_recording_gets_to_the_exit_in_a_fresh_playthrough() {
    let level = Level::read(corpus::KEEP).unwrap();
    let recording = WalkGraph::new(&level, &WalkOptions::default()).unwrap().play().recording;
    let mut game = Playthrough::new(&level, recording.player.clone(), recording.start);
    let mut has_held_the_key = false;
    for control in &recording.controls {
        assert!(game.exit().is_none() && !game.is_dead());
        game.step(control);
        has_held_the_key |= game.inventory().count("silver") == 1;
    }
    assert_eq!(game.exit().map(|exit| level.things[exit].kind), Some(Kind::Exit));
    assert!(has_held_the_key && game.inventory().count("silver") == 0, "the silver door uses its key up");
    assert_near(game.player().character.feet().y, 8.0, 0.01);
}

#[test]
fn a_mover_carries_nobody_through_a_ceiling_or_a_wall() {
    // The upper floor begins over the lift, or beside it.
    let lift = |floor_from: f32| {
        let hall =
            Hall::floorless(20.0).across(0.0, 20.0, -8.0, 0.0).across(floor_from, 20.0, 4.7, 5.0).exit(5.0);
        hall.thing(
            "lift",
            [8.0, 0.0, -1.0],
            [10.0, 0.2, 1.0],
            json!({ "setpiece": "lift", "move": [0, 4.8, 0] }),
        )
    };
    assert_sound(&lift(10.0).audit());
    assert_shut(&lift(6.0).audit());
    let map = lift(6.0).level().bake(&WalkOptions::default()).unwrap().map;
    assert!(map.floors.iter().flat_map(|floor| &floor.positions).all(|point| point.y < 1.0));

    // A wall over the pit has an opening for the train, with room for a rider or without.
    let train = |opening: f32| {
        let hall = Hall::floorless(30.0).across(0.0, 8.0, -8.0, 0.0).across(22.0, 30.0, -8.0, 0.0).exit(0.0);
        let extras = json!({ "setpiece": "train", "move": [12, 0, 0], "wait": 1 });
        hall.across(15.0, 15.1, opening, 10.0).thing("train", [8.0, -0.2, -1.0], [10.0, 0.0, 1.0], extras)
    };
    assert_sound(&train(2.0).audit());
    assert_shut(&train(1.0).audit());
}

#[test]
fn a_note_that_the_game_hands_over_has_only_to_be_in_reach() {
    let findings = |height: f32| {
        let extras = json!({ "setpiece": "note", "trip": "signal" });
        Hall::new(20.0).point("note", [10.0, height, 0.0], extras).audit().findings
    };
    let is_unreachable = |finding: &Finding| finding.kind == Unreachable;
    assert!(!findings(1.1).iter().any(is_unreachable));
    assert!(findings(8.0).iter().any(is_unreachable));
}

#[test]
fn nothing_is_touched_through_a_wall() {
    // A cupboard's wall is 10 cm thick, and its mouth is open or shut.
    let cupboard = |is_open: bool| {
        let hall = Hall::new(30.0)
            .solid([9.0, 0.0, 2.5], [9.1, 10.0, 3.0])
            .solid([11.0, 0.0, 2.5], [11.1, 10.0, 3.0]);
        hall.solid([9.0, if is_open { 2.5 } else { 0.0 }, 2.5], [11.1, 10.0, 2.6])
    };
    let door = |hall: Hall, extras| hall.thing("door", [20.0, 0.0, -3.0], [20.2, 10.0, 3.0], extras);
    let key = |is_open| {
        let hall =
            cupboard(is_open).point("key", [10.0, 0.9, 2.7], json!({ "setpiece": "key", "key": "red" }));
        door(hall, json!({ "setpiece": "door", "key": "red" }))
    };
    let switch = |is_open, kind: &str| {
        let extras = json!({ "setpiece": kind, "target": "door" });
        door(
            cupboard(is_open).thing("switch", [9.8, 1.0, 2.61], [10.2, 1.4, 2.9], extras),
            json!({ "setpiece": "door" }),
        )
    };
    for (open, shut) in [
        (key(true), key(false)),
        (switch(true, "button"), switch(false, "button")),
        (switch(true, "trigger"), switch(false, "trigger")),
    ] {
        assert_sound(&open.audit());
        assert_shut(&shut.audit());
    }
    let walled_exit =
        Hall::floorless(30.0).across(0.0, 30.0, -8.0, 0.0).across(27.9, 27.98, 0.0, 10.0).exit(0.0);
    assert_shut(&walled_exit.audit());
}

#[test]
fn nothing_is_shot_through_a_wall_or_a_shut_door() {
    let target = Corridor::new(30.0).door(20.0, "targetname=gate,wait=-1");
    let target = target.across("func_button", [9.0, 10.0, 9.0, 9.5], "target=gate,health=1,angle=-1");
    assert_sound(&target.audit());
    assert_shut(&target.clone().solid(0.0, 20.0, 8.0, 8.1).audit());
    assert_shut(&target.across("func_door", [0.0, 20.0, 8.0, 8.1], "targetname=never,angle=0").audit());
}

#[test]
fn a_gap_beside_a_door_is_measured_as_one_between_walls() {
    let side = |z0: f32, z1: f32| brush([20.0, 0.0, z0], [20.75, 12.0, z1], "stone");
    let shut = "targetname=never,angle=-1";
    // Quake's player is 32 units wide, and does not pass a gap of just that.
    for (units, passes) in [(24.0, false), (30.0, false), (32.0, false), (36.0, true), (48.0, true)] {
        for left in [-1.0, -0.9, -0.8] {
            let [near, far] = [side(-2.0, left), side(left + units / 32.0, 2.0)];
            for [near_class, far_class] in
                [["func_wall"; 2], ["func_door", "func_wall"], ["func_wall", "func_door"], ["func_door"; 2]]
            {
                let audit =
                    Corridor::new(30.0).entity(near_class, shut, &near).entity(far_class, shut, &far).audit();
                assert_eq!(
                    [audit.completable, audit.played],
                    [passes; 2],
                    "{units} at {left}, {near_class} and {far_class}"
                );
            }
        }
    }
}

#[test]
fn a_timed_door_is_played_only_if_it_can_be_reached_in_time() {
    // The door is 6 s from the button, and takes 0.2 s to open.
    let timed = |wait: f32| {
        Corridor::new(80.0).door(65.0, &format!("targetname=gate,speed=400,wait={wait}")).button(
            5.0,
            1.0,
            "target=gate",
        )
    };
    assert_sound(&timed(7.0).audit());
    assert_unplayed(&timed(5.0).audit(), 64.5, &["door `gate`", "5 s", "button"]);
    // The nearer button is of no use, and the bot learns to go on to the other.
    assert_sound(&timed(2.0).button(55.0, 1.0, "target=gate").audit());
}

#[test]
fn a_door_that_shuts_for_good_is_passed_only_by_going_round_its_trigger() {
    let trap = |z1: f32| {
        let trigger = brush([8.0, 0.0, -2.0], [9.0, 12.0, z1], "trigger");
        Corridor::new(40.0).door(30.0, "targetname=gate,wait=-1,spawnflags=1,speed=1000").entity(
            "trigger_once",
            "target=gate",
            &trigger,
        )
    };
    assert_unplayed(&trap(2.0).audit(), 29.5, &["door `gate`", "for good", "trigger"]);
    assert_sound(&trap(0.25).audit());
}

#[test]
fn a_bridge_that_is_removed_is_crossed_only_by_going_round_its_trigger() {
    let bridge = |z1: f32| {
        let hall = Hall::floorless(40.0).across(0.0, 15.0, -8.0, 0.0).across(30.0, 40.0, -8.0, 0.0).exit(0.0);
        let hall = hall.thing("bridge", [15.0, -0.3, -3.0], [30.0, 0.0, 3.0], json!({ "setpiece": "wall" }));
        hall.thing(
            "trap",
            [5.0, 0.0, -3.0],
            [6.0, 10.0, z1],
            json!({ "setpiece": "trigger", "kills": "bridge" }),
        )
    };
    assert_unplayed(&bridge(3.0).audit(), 15.0, &["`bridge`", "removed", "`trap`"]);
    assert_sound(&bridge(1.0).audit());
}

#[test]
fn a_bridge_that_withdraws_is_crossed_only_if_it_stays_long_enough() {
    // It rises out of the lava in 0.2 s, and is 3 s long.
    let bridge = |wait: f32| {
        let moat = Corridor::floorless(50.0).solid(0.0, 10.0, -8.0, 0.0).solid(40.0, 50.0, -8.0, 0.0);
        let keys = format!("angle=-1,lip=1,speed=320,wait={wait},targetname=bridge");
        let moat =
            moat.fill(10.0, 40.0, -8.0, -0.5, "*lava1").across("func_door", [10.0, 40.0, -4.0, -2.0], &keys);
        moat.button(8.0, 1.0, "target=bridge")
    };
    assert_sound(&bridge(4.0).audit());
    let audit = bridge(1.0).audit();
    assert!(audit.completable && !audit.played);
    assert_says(&only(&audit, Unplayed).message, &["`bridge`", "1 s"]);
}

#[test]
fn a_door_that_serves_as_a_lift_is_boarded_before_it_is_set_off() {
    // Its button can be shot from the start, and by then it would be far up.
    let cliff = Corridor::new(30.0).solid(20.0, 30.0, 0.0, 6.0);
    let lift = cliff.across(
        "func_door",
        [17.0, 20.0, -6.0, 0.25],
        "angle=-1,lip=16,wait=-1,speed=200,targetname=up",
    );
    let audit = lift.button(18.5, 9.0, "target=up,health=1,wait=-1").audit();
    assert!(audit.played, "{:#?}", audit.findings);
}

#[test]
fn a_named_platform_takes_its_rider_down_when_it_is_fired() {
    // The platform is the lid of the only shaft, and its trigger is over its middle.
    let map = Corridor::floorless(30.0).solid(0.0, 10.0, -8.0, 0.0).solid(14.0, 30.0, -4.0, 12.0);
    let map = map.across("func_plat", [10.0, 14.0, -0.5, 0.0], "targetname=lift,height=248");
    assert_shut(&map.audit());
    let audit = map.across("trigger_once", [12.0, 12.5, 0.0, 1.0], "target=lift").audit();
    assert_sound(&audit);
    // It sinks 7.75 m at 4.7 m/s, and the rest is a run of 26 m.
    assert!(seconds(&audit) < 5.0, "{}", seconds(&audit));
}

#[test]
fn a_quake_player_holds_one_key_of_a_colour() {
    let doors = |floor: f32| {
        let map = Corridor::floorless(60.0).solid(0.0, 20.0, -8.0, 0.0).solid(20.0, 60.0, -8.0, floor);
        let map = map.put("item_key1", 6.0).put("item_key1", 12.0);
        let silver = "angle=-1,spawnflags=16";
        map.across("func_door", [30.0, 30.5, floor, 12.0], silver).across(
            "func_door",
            [45.0, 45.5, floor, 12.0],
            silver,
        )
    };
    assert_unplayed(&doors(-6.0).audit(), 44.5, &["silver key"]);
    // On one floor, the player goes back for the second key.
    let audit = doors(0.0).audit();
    assert!(audit.played, "{:#?}", audit.findings);
    assert!(audit.route.length_m > 55.0 + 2.0 * 15.0, "{}", audit.route.length_m);
}

#[test]
fn a_named_quake_teleporter_works_for_a_moment_after_it_is_fired() {
    let teleporter = |trigger_x: f32| {
        Corridor::new(40.0)
            .solid(30.0, 31.0, 0.0, 12.0)
            .across("trigger_teleport", [26.0, 27.0, 0.0, 3.0], "target=beyond,targetname=on")
            .point("info_teleport_destination", [34.0, 0.0, 0.0], "targetname=beyond")
            .across("trigger_once", [trigger_x, trigger_x + 1.0, 0.0, 3.0], "target=on")
    };
    assert_sound(&teleporter(26.0).audit());
    assert_unplayed(&teleporter(5.0).audit(), 25.5, &["teleporter", "0.2 s"]);
}

#[test]
fn a_teleporter_fires_its_targets() {
    let map = |door: &str| {
        Corridor::new(40.0)
            .solid(12.0, 13.0, 0.0, 12.0)
            .across("trigger_teleport", [8.0, 9.0, 0.0, 3.0], "target=beyond")
            .point("info_teleport_destination", [16.0, 0.0, 0.0], "targetname=beyond")
            .door(30.0, &format!("targetname={door},wait=-1"))
    };
    assert_sound(&map("beyond").audit());
    assert_shut(&map("other").audit());
}

#[test]
fn a_route_does_not_count_the_way_that_a_teleporter_saves() {
    let map = Corridor::new(60.0)
        .solid(12.0, 13.0, 0.0, 12.0)
        .across("trigger_teleport", [8.0, 9.0, 0.0, 3.0], "target=beyond")
        .point("info_teleport_destination", [50.0, 0.0, 0.0], "targetname=beyond")
        .door(54.0, "targetname=beyond,wait=-1");
    let route = map.audit().route;
    // Under 8 m to the teleporter, and under 10 m from its destination.
    assert!((12.0..18.0).contains(&route.length_m), "{}", route.length_m);
}

#[test]
fn a_start_over_a_teleporter_leads_where_that_does() {
    let map = Corridor::new(40.0)
        .solid(12.0, 13.0, 0.0, 12.0)
        .across("trigger_teleport", [0.0, 12.0, 4.0, 5.0], "target=beyond")
        .point("info_teleport_destination", [16.0, 0.0, 0.0], "targetname=beyond");
    let high = map.text().replace("\"origin\" \"64 -0 24\"", "\"origin\" \"64 0 280\"");
    assert_sound(&audit_level(&Level::from_bytes(high.as_bytes(), "a.map", Default::default()).unwrap(), ""));
    assert_shut(&map.audit());
}

#[test]
fn a_pit_with_no_way_out_and_no_death_is_a_trap() {
    let pit = |depth: f32| {
        let hall = Hall::floorless(30.0).across(0.0, 10.0, -8.0, 0.0).across(20.0, 30.0, -8.0, 0.0).exit(0.0);
        hall.solid([10.0, -8.0, -3.0], [20.0, 0.0, 0.0]).solid([10.0, -8.0, 0.0], [20.0, -depth, 3.0])
    };
    let audit = pit(3.0).audit();
    assert!(audit.completable && audit.played);
    let trap = only(&audit, Trap).position;
    assert!((10.0..20.0).contains(&trap.x) && trap.z > 0.0 && (trap.y + 3.0).abs() < 0.01, "{trap}");

    assert_sound(&pit(0.9).audit());
    assert_sound(
        &pit(3.0).thing("lava", [15.0, -3.0, 0.0], [20.0, -2.9, 3.0], json!({ "setpiece": "lava" })).audit(),
    );
    assert_sound(
        &pit(3.0)
            .thing("ladder", [19.9, -3.0, 1.0], [19.95, 0.0, 1.7], json!({ "setpiece": "ladder" }))
            .audit(),
    );
}

#[test]
fn a_button_on_a_hatch_is_shot_and_removed() {
    // The start is on a floor whose only hole is 2 m wide, and holds the hatch.
    let hatch = |relay: &str| {
        let map = Corridor::floorless(30.0)
            .solid(0.0, 10.0, -0.5, 0.0)
            .solid(12.0, 30.0, -0.5, 0.0)
            .solid(20.0, 21.0, 0.0, 12.0);
        map.across("func_door", [10.0, 12.0, -0.5, -0.25], "angle=0,wait=-1,lip=1,targetname=hatch")
            .across(
                "func_button",
                [10.5, 11.5, -0.25, -0.125],
                "angle=-2,target=hatch,health=2,targetname=button",
            )
            .point("trigger_relay", [5.0, 5.0, 0.0], relay)
    };
    assert_sound(&hatch("targetname=hatch,killtarget=button").audit());
    assert!(!hatch("targetname=hatch").audit().played);
}

#[test]
fn a_force_field_bars_the_way_until_it_is_removed() {
    let field = |bottom: f32, damage: u32| {
        Corridor::new(40.0).across(
            "trigger_hurt",
            [15.0, 16.0, bottom, 12.0],
            &format!("dmg={damage},targetname=field"),
        )
    };
    assert_shut(&field(0.0, 1000).audit());
    assert_shut(&field(1.2, 1000).audit());
    assert_sound(&field(0.0, 5).audit());
    let audit = field(0.0, 1000).button(5.0, 1.0, "killtarget=field").audit();
    assert_sound(&audit);
    assert_eq!(audit.route.steps[0].kind, "button");
}

#[test]
fn an_aimed_jump_pad_throws_the_player_to_its_target() {
    let pad = |height: f32| {
        let cliff = Corridor::new(30.0).solid(20.0, 30.0, 0.0, 6.0);
        cliff.across("trigger_push", [13.0, 15.0, 0.0, 0.25], "target=apex").point(
            "target_position",
            [20.0, height, 0.0],
            "targetname=apex",
        )
    };
    let audit = pad(8.0).audit();
    assert_sound(&audit);
    let top = audit.play.unwrap().recording.track.iter().map(|feet| feet.y).fold(0.0, f32::max);
    assert_near(top, 8.0, 0.1);
    assert_shut(&pad(4.0).audit());
}

#[test]
fn a_wind_tunnel_hands_the_player_round_its_bend() {
    // A shaft rises at x = 10 to a duct, which runs on over a wall. The duct has no floor for most of its way.
    let tunnel = Corridor::new(60.0).solid(12.0, 13.0, 0.0, 8.0).solid(40.0, 60.0, 0.0, 6.0);
    let shaft = tunnel.across("trigger_push", [10.0, 12.0, 0.0, 10.0], "angle=-1,speed=30");
    assert_shut(&shaft.audit());
    let audit = shaft.across("trigger_push", [10.0, 38.0, 10.2, 12.0], "angles=-3 0 0,speed=80").audit();
    assert!(audit.played && audit.route.ways.contains(&Way::Throw), "{:#?}", audit.findings);
}

#[test]
fn an_updraft_is_left_by_its_side_for_a_window_halfway_up() {
    // The window is from 8 m to 11 m. Over it, from 16 m to 22 m, is a taller niche that leads nowhere.
    let wall = Corridor::new(40.0)
        .solid(13.0, 20.0, 0.0, 8.0)
        .solid(13.0, 20.0, 11.0, 16.0)
        .solid(16.0, 20.0, 16.0, 22.0)
        .solid(13.0, 20.0, 22.0, 30.0)
        .solid(-2.0, 20.0, 30.0, 31.0);
    let draught =
        |top: f32| wall.clone().across("trigger_push", [10.0, 12.5, 0.0, top], "angle=-1,speed=15").audit();
    let audit = draught(25.0);
    assert!(audit.played && audit.route.ways.contains(&Way::Throw), "{:#?}", audit.findings);
    assert_shut(&draught(4.0));
}

#[test]
fn a_ladder_is_climbed_up_and_down() {
    let cliff = Corridor::new(30.0).solid(20.0, 30.0, 0.0, 6.0);
    let ladder = |bottom: f32, top: f32| {
        cliff.clone().entity(
            "trigger_ladder",
            "angle=360",
            &brush([19.5, bottom, -1.0], [20.0, top, 1.0], "trigger"),
        )
    };
    for audit in [ladder(0.0, 6.25).audit(), ladder(2.5, 6.0).audit()] {
        assert_sound(&audit);
        assert!(audit.route.ways.contains(&Way::Climb));
    }
    assert_shut(&ladder(0.0, 3.0).audit());
    assert_shut(&ladder(4.0, 6.0).audit());
    assert_shut(&ladder(0.0, 6.25).solid(17.0, 20.0, 3.0, 3.25).audit());

    let rungs = json!({ "setpiece": "ladder" });
    let up = Hall::floorless(30.0).across(0.0, 15.0, -8.0, 0.0).across(15.0, 30.0, -8.0, 5.0).exit(5.0);
    assert_shut(&up.audit());
    assert_sound(&up.thing("ladder", [14.85, 0.0, -0.35], [14.9, 5.0, 0.35], rungs.clone()).audit());
    // The drop is deeper than the walker takes.
    let down = Hall::floorless(30.0).across(0.0, 15.0, -8.0, 0.0).exit(-8.0);
    assert_shut(&down.audit());
    assert_sound(&down.thing("ladder", [15.1, -8.0, -0.35], [15.15, 0.0, 0.35], rungs).audit());
}

#[test]
fn a_vault_and_a_crouch_are_ways_through_only_for_a_walker_who_has_them() {
    let usual = Walker::default();
    let vaulter = Walker { vaulting: Some(usual.vault()), ..usual };
    let croucher = Walker { crouch: Some(1.1), ..usual };
    let fence = |height: f32| Hall::new(30.0).across(15.0, 15.3, 0.0, height);
    let duct = |height: f32| Hall::new(30.0).across(15.0, 18.0, height, 10.0);

    let audit = fence(1.2).audit_for(vaulter);
    assert_sound(&audit);
    assert!(audit.route.ways.contains(&Way::Vault));
    assert_sound(&duct(1.2).audit_for(croucher));
    for audit in [fence(1.2).audit(), fence(1.2).audit_for(croucher), fence(1.5).audit_for(vaulter)] {
        assert_shut(&audit);
    }
    for audit in [duct(1.2).audit(), duct(1.2).audit_for(vaulter), duct(1.0).audit_for(croucher)] {
        assert_shut(&audit);
    }
}

#[test]
fn a_turning_door_swings_out_of_its_doorway() {
    let doorway = Hall::new(30.0)
        .solid([15.0, 0.0, -3.0], [15.2, 10.0, -0.6])
        .solid([15.0, 0.0, 0.6], [15.2, 10.0, 3.0]);
    let door = |degrees: f32| {
        let extras = json!({ "setpiece": "door", "turn": degrees });
        doorway.clone().across(15.0, 15.2, 2.2, 10.0).thing(
            "door",
            [15.05, 0.0, -0.6],
            [15.15, 2.2, 0.6],
            extras,
        )
    };
    assert_sound(&door(90.0).audit());
    assert_sound(&door(-100.0).audit());
    assert_shut(&door(15.0).audit());
}

#[test]
fn a_key_goes_where_the_mover_under_it_goes() {
    let gate = Corridor::new(60.0).door(50.0, "spawnflags=8");
    let pedestal = brush([9.0, 0.0, 1.0], [10.0, 6.0, 2.0], "metal");
    let high = gate.clone().entity("func_door", "angle=-2,wait=-1,targetname=sink", &pedestal).point(
        "item_key2",
        [9.5, 6.75, 1.5],
        "",
    );
    assert_shut(&high.audit());
    assert_sound(&high.button(5.0, 1.0, "target=sink").audit());

    // A train takes the key up out of reach, as soon as the player comes near.
    let cart = brush([29.0, 0.0, 1.0], [30.0, 0.25, 2.0], "metal");
    let bait = gate
        .entity("func_train", "target=low,targetname=snatch,speed=300", &cart)
        .point("path_corner", [29.0, 0.0, 2.0], "targetname=low,target=high")
        .point("path_corner", [29.0, 8.0, 2.0], "targetname=high,wait=-1")
        .point("item_key2", [29.5, 1.0, 1.5], "");
    assert_sound(&bait.audit());
    assert!(!bait.across("trigger_once", [10.0, 11.0, 0.0, 12.0], "target=snatch").audit().played);
}

#[test]
fn a_dormant_trigger_works_once_it_has_been_fired() {
    let map = Corridor::new(30.0).door(20.0, "targetname=gate,wait=-1");
    let map =
        map.across("info_notnull", [15.0, 16.0, 0.0, 3.0], "use=trigger_once,targetname=wake,target=gate");
    assert_shut(&map.audit());
    let audit = map.button(5.0, 1.0, "target=wake").audit();
    assert_sound(&audit);
    assert_eq!(
        audit.route.steps.iter().map(|step| step.kind).collect::<Vec<_>>(),
        ["button", "trigger", "exit"]
    );
}

#[test]
fn a_flooded_passage_is_swum_down_along_and_up() {
    // A wall goes down to 2.5 m over the bottom of a pool that is 7.5 m deep.
    let pool = Corridor::floorless(40.0)
        .solid(0.0, 10.0, -8.0, 0.0)
        .solid(30.0, 40.0, -8.0, 0.0)
        .fill(10.0, 30.0, -8.0, -0.5, "*water");
    assert_sound(&pool.clone().solid(18.0, 22.0, -5.5, 12.0).audit());
    // The same with a window in the middle of the wall, under the surface.
    assert_sound(&pool.clone().solid(18.0, 19.0, -8.0, -5.0).solid(18.0, 19.0, -3.0, 12.0).audit());
    assert_shut(&pool.solid(18.0, 22.0, -7.0, 12.0).audit());
}

#[test]
fn a_drop_does_not_lead_through_a_fall_of_lava() {
    // The lower floor is under an overhang, and the only way down to it is through the gap before that.
    let ledge = Corridor::floorless(30.0).solid(0.0, 10.0, -8.0, 0.0).solid(12.0, 30.0, -5.0, 12.0);
    assert_sound(&ledge.audit());
    assert_shut(&ledge.fill(10.0, 12.0, -4.5, -1.0, "*lava1").audit());
}

#[test]
fn a_map_with_low_gravity_is_jumped_as_quake_does() {
    // At an eighth of the gravity, a jump of 1.35 m rises 10.8 m.
    let cliff = Corridor::new(30.0).solid(20.0, 30.0, 0.0, 6.0).text();
    let read = |text: &str, name: &str| Level::from_bytes(text.as_bytes(), name, Default::default()).unwrap();
    assert_shut(&audit_level(&read(&cliff, "e1m7.map"), ""));
    assert_sound(&audit_level(&read(&cliff, "e1m8.map"), ""));
    let light = cliff.replace("\"worldspawn\"", "\"worldspawn\"\n\"gravity\" \"100\"");
    assert_near(read(&light, "moon.map").walker.jump, 10.8, 0.01);
}

#[test]
fn the_bot_never_moves_faster_than_its_player_can() {
    let level = Level::read(corpus::KEEP).unwrap();
    let recording = WalkGraph::new(&level, &WalkOptions::default()).unwrap().play().recording;
    let destinations: Vec<Vec3> = level
        .things
        .iter()
        .filter(|thing| thing.kind == Kind::Destination)
        .map(|thing| thing.position)
        .collect();
    for step in recording.track.windows(2) {
        let is_teleport = destinations.iter().any(|there| there.distance(step[1]) < 0.5);
        // A run is 0.16 m in a step. A foothold on a stair, or a lift under the feet, adds a little.
        assert!(is_teleport || (step[1] - step[0]).with_y(0.0).length() < 0.25, "{step:?}");
    }
}
