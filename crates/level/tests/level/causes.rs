//! What blocks the way, told once, with its place in the file. The default walker is 0.6 m wide and 1.8 m tall, and
//! jumps 1 m. Quake's jumps 1.35 m.

use glam::Vec3;
use serde_json::json;
use setpiece_level::{
    Walker,
    audit::{
        Audit, Finding,
        FindingKind::{SoftLock, Unreachable, Wiring},
    },
};

use crate::{
    blocks::block,
    hall::Hall,
    quake::{Corridor, assert_findings, audit_level, brush},
    scenes::{assert_near, assert_says},
};

fn the_finding(audit: &Audit) -> &Finding {
    assert_eq!(audit.findings.len(), 1, "{:#?}", audit.findings);
    &audit.findings[0]
}

/// The line on which the entity begins that has some text.
fn line_of(map: &Corridor, text: &str) -> usize {
    let file = map.text();
    let entity = file[..file.find(text).unwrap()].rfind("{\n\"classname\"").unwrap();
    file[..entity].lines().count() + 1
}

fn button(map: Corridor, x: f32, y: f32, target: &str) -> Corridor {
    map.button(x + 0.5, y + 1.0, &format!("angle=270,target={target}"))
}

fn with_loot(map: Corridor) -> Corridor {
    map.put("item_shells", 24.0).put("item_health", 26.0).put("item_armor1", 28.0)
}

#[test]
fn a_misspelt_target_is_one_finding_that_names_both_ends() {
    let map = with_loot(button(Corridor::new(40.0).door(20.0, "targetname=gate,wait=-1"), 10.0, 0.0, "gaet"));
    let audit = map.audit();
    let finding = the_finding(&audit);
    assert_eq!((finding.kind, finding.is(Unreachable), finding.behind.len()), (Wiring, true, 4));
    assert_says(&finding.message, &["`gaet`", "`gate`", "the exit", "3 pickups"]);
    let causes: Vec<_> = finding.causes.iter().map(|cause| (cause.class.as_str(), cause.line)).collect();
    let lines = ["gaet", "\"gate\""].map(|text| Some(line_of(&map, text)));
    assert_eq!(causes, [("func_button", lines[0]), ("func_door", lines[1])]);
    // The door stands from x = 20 to 20.5, at 32 units to the metre.
    assert_near(finding.causes[1].file_position.x, 648.0, 0.01);
}

#[test]
fn wiring_that_blocks_nothing_is_found_too() {
    let sound = || Corridor::new(40.0);
    assert_findings(&sound().put("item_key2", 10.0).audit(), &[(Wiring, "gold", 10.0)]);
    assert_findings(&sound().door(0.5, "targetname=cupboard").audit(), &[(Wiring, "cupboard", 0.75)]);
    let leftovers = button(button(sound(), 10.0, 0.0, "fan"), 14.0, 0.0, "siren");
    assert_findings(&leftovers.audit(), &[(Wiring, "fan, siren", 10.5)]);
}

#[test]
fn a_light_or_a_monster_of_another_skill_answers_a_target() {
    let map = button(button(Corridor::new(40.0), 10.0, 0.0, "lamp"), 14.0, 0.0, "guard");
    let map = map.point("light", [9.0, 3.0, 0.0], "targetname=lamp");
    assert_findings(
        &map.point("monster_dog", [30.0, 0.75, 0.0], "targetname=guard,spawnflags=512").audit(),
        &[],
    );
}

#[test]
fn a_door_whose_button_is_on_another_skill_is_the_cause() {
    let map = Corridor::new(40.0).door(20.0, "targetname=gate");
    let audit = button(map, 10.0, 0.0, "gate,spawnflags=512").audit();
    assert_says(&the_finding(&audit).message, &["`gate`", "nothing", "on normal", "the exit"]);
}

#[test]
fn a_counter_that_is_a_signal_short_is_the_cause() {
    let map = Corridor::new(40.0).door(20.0, "targetname=gate");
    let map = map.point("trigger_counter", [5.0, 2.0, 0.0], "targetname=tally,target=gate,count=3");
    let audit = button(button(map, 10.0, 0.0, "tally,wait=-1"), 14.0, 0.0, "tally,wait=-1").audit();
    let finding = the_finding(&audit);
    assert_says(&finding.message, &["counts 3", "only 2"]);
    assert_eq!(finding.causes[0].class, "trigger_counter");
}

#[test]
fn a_button_out_of_reach_is_the_cause_of_all_behind_its_door() {
    let shelf = Corridor::new(40.0).door(20.0, "targetname=gate").solid(8.0, 14.0, 3.5, 4.0);
    let audit = with_loot(button(shelf, 10.5, 4.5, "gate")).audit();
    let finding = the_finding(&audit);
    assert_says(&finding.message, &["the button `gate`", "2.65 m too high", "the exit", "3 pickups"]);
    assert!(finding.causes.iter().any(|cause| cause.class == "func_button"));
}

#[test]
fn a_button_behind_its_own_door_is_the_cause_unless_the_door_is_a_shortcut() {
    let shut = button(Corridor::new(40.0).door(20.0, "targetname=gate"), 25.0, 0.0, "gate").audit();
    assert_eq!(the_finding(&shut).kind, SoftLock);
    assert_says(&the_finding(&shut).message, &["the button `gate` is behind the door"]);

    // Beside the door, the way that was meant leads over a block 1.25 m high.
    let wall = Hall::new(30.0)
        .solid([14.0, 0.0, -3.0], [18.0, 1.25, 0.0])
        .solid([14.0, 0.0, 0.0], [18.0, 10.0, 1.0]);
    let gated = wall.solid([14.0, 3.0, 1.0], [18.0, 10.0, 3.0]).thing(
        "gate",
        [15.0, 0.0, 1.0],
        [15.2, 3.0, 3.0],
        json!({ "setpiece": "door" }),
    );
    let lever = json!({ "setpiece": "button", "target": "gate" });
    let audit = gated.thing("lever", [22.0, 1.0, 2.8], [22.3, 1.3, 3.0], lever).audit();
    assert_says(&the_finding(&audit).message, &["25 cm too high"]);
}

#[test]
fn the_shape_that_bars_the_way_is_measured() {
    let hall = || Hall::new(30.0);
    let pit = |from: f32, to: f32| {
        Hall::floorless(30.0).across(0.0, from, -8.0, 0.0).across(to, 30.0, -8.0, 0.0).exit(0.0)
    };
    let cases = [
        (
            Hall::floorless(30.0).across(0.0, 15.0, -8.0, 0.0).across(15.0, 30.0, -8.0, 1.2).exit(1.2),
            "ledge that leads there is 20 cm too high",
        ),
        (hall().across(15.0, 15.2, 0.0, 1.2), "a vault would clear it"),
        (
            hall().across(15.0, 23.0, 1.25, 10.0),
            "is 1.25 m high, and the walker needs 1.80 m; a crouch would pass",
        ),
        (
            hall().solid([15.0, 0.0, -3.0], [15.3, 10.0, 0.0]).solid([15.0, 0.0, 0.5], [15.3, 10.0, 3.0]),
            "is 50 cm wide, and the walker is 60 cm",
        ),
        (hall().across(15.0, 15.3, 0.0, 10.0), "bars the way"),
        (pit(10.0, 16.0), "too wide for a jump"),
        (
            Hall::floorless(30.0).across(0.0, 15.0, -8.0, 0.0).across(15.0, 30.0, -8.0, -6.0).exit(-6.0),
            "a drop of 6.00 m",
        ),
    ];
    for (level, words) in cases {
        let audit = level.audit();
        let finding = the_finding(&audit);
        assert_says(&finding.message, &["the exit cannot be reached", words]);
        assert!((14.5..=23.5).contains(&finding.causes[0].position.x), "{finding:#?}");
    }
}

#[test]
fn the_crouch_that_is_suggested_passes() {
    let duct = Hall::new(30.0).across(15.0, 17.0, 1.25, 10.0);
    let audit = duct.audit();
    let (_, height) = the_finding(&audit).message.split_once("--crouch ").unwrap();
    let crouch = Some(height.trim_end_matches(')').parse().unwrap());
    assert!(duct.audit_for(Walker { crouch, ..Walker::default() }).played);
}

#[test]
fn a_slope_that_is_too_steep_is_the_cause() {
    // It rises 3 m over 2 m, which is 56°.
    let [a, b, c, d] =
        [[15.0, 0.0, -3.0], [15.0, 0.0, 3.0], [17.0, 3.0, 3.0], [17.0, 3.0, -3.0]].map(Vec3::from);
    let hall = Hall::floorless(30.0).across(0.0, 17.0, -8.0, 0.0).across(17.0, 30.0, -8.0, 3.0).exit(3.0);
    assert_says(
        &the_finding(&hall.faces(vec![[a, b, c], [a, c, d]]).audit()).message,
        &["slope", "56°", "45°"],
    );
}

#[test]
fn a_brush_that_bars_the_way_is_named_by_its_line_and_a_fence_is_told_apart() {
    let with = |texture| {
        Corridor::new(40.0).entity("func_detail", "", &brush([20.0, 0.0, -2.0], [20.25, 12.0, 2.0], texture))
    };
    let (wall, fence) = (with("stone").audit(), with("{vines").audit());
    let cause = &the_finding(&wall).causes[0];
    assert_eq!(cause.class, "func_detail");
    assert!((1..4).contains(&(cause.line.unwrap() - line_of(&with("stone"), "func_detail\"\n"))), "{cause}");
    assert_near(cause.file_position.x, 640.0, 0.1);
    assert_says(&the_finding(&fence).message, &["see-through", "func_illusionary"]);
}

#[test]
fn a_start_inside_a_solid_is_the_cause_whether_or_not_the_walker_fits_in_it() {
    for half in [1.5, 0.25] {
        let audit = Hall::new(30.0).faces(block([2.0 - half, -0.5, -half], [2.0 + half, 3.0, half])).audit();
        assert_says(&the_finding(&audit).message, &["the start is inside a solid"]);
    }
}

#[test]
fn a_secret_that_takes_a_trick_is_a_warning_and_one_that_is_walled_up_is_a_finding() {
    let secret = |map: Corridor| {
        map.across("trigger_secret", [10.0, 14.0, 4.0, 7.0], "").point("item_armor1", [12.0, 4.0, 0.0], "")
    };
    let shelf = Corridor::new(30.0).solid(10.0, 14.0, 3.5, 4.0);
    let audit = secret(shelf).audit();
    assert_findings(&audit, &[]);
    assert_says(audit.warnings.concat(), &["a secret", "item_armor1", "2.65 m too high"]);

    let walled =
        Corridor::new(30.0).solid(1.25, 1.5, 0.0, 12.0).across("trigger_secret", [0.0, 1.25, 0.0, 3.0], "");
    assert_findings(
        &walled.point("item_armor1", [0.125, 0.0, 0.0], "").audit(),
        &[(Unreachable, "item_armor1", 0.125)],
    );
}

#[test]
fn accepting_each_thing_that_is_cut_off_accepts_their_cause() {
    let shelf = Corridor::new(30.0).solid(10.0, 16.0, 5.0, 6.0);
    let level =
        shelf.point("item_armor1", [12.0, 6.0, 0.0], "").point("item_health", [14.0, 6.0, 0.0], "").level();
    let accept = |about: &str| format!("[[accept]]\nkind = 'unreachable'\nabout = '{about}'\n");
    let is_accepted = |rules: &str| the_finding(&audit_level(&level, rules)).accepted.is_some();
    assert!(!is_accepted(&accept("item_health")));
    assert!(is_accepted(&(accept("item_health") + &accept("item_armor1"))));
}
