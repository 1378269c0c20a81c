//! Dry spells and starvation. The start is at x = 2, with a shotgun and 25 shells.
//! A shell does 24 × 0.7 = 16.8, so a knight of 75 health takes 5, and a fiend of 300 takes 18.
//! From a poor shot it does 12.6, and they take 6 and 24. A monster is seen from 25 m.

use serde_json::json;
use setpiece_level::{
    WalkGraph, WalkOptions,
    audit::{
        Campaign,
        FindingKind::{DrySpell, NoResupply, Starved},
        Rules,
    },
};

use crate::{
    hall::Hall,
    quake::{Corridor, assert_findings, audit_level},
    scenes::{assert_near, assert_says},
};

fn put_all(map: Corridor, class: &str, places: &[f32]) -> Corridor {
    places.iter().fold(map, |map, &x| map.put(class, x))
}

#[test]
fn ammo_after_the_fight_is_starvation() {
    let fight = put_all(Corridor::new(90.0), "monster_demon1", &[30.0, 50.0]);
    let late = put_all(fight.clone(), "item_shells", &[70.0, 75.0]).audit();
    assert_findings(&late, &[(Starved, "monster_demon1", 50.0)]);
    assert_eq!((late.ammo["shells"].amount, late.ammo["shells"].left), (40, 40));

    let early = put_all(fight, "item_shells", &[10.0, 15.0]).audit();
    assert_findings(&early, &[]);
    assert_eq!(early.ammo["shells"].left, 25 + 40 - 36);
}

#[test]
fn a_monster_is_not_met_through_the_floor_when_the_route_comes_nearer_on_its_own_storey() {
    // The route passes 3 m over the fiends, takes a box, drops, and comes back to within 2.3 m of them for the key.
    let storeys = Corridor::floorless(60.0).solid(0.0, 60.0, -8.0, -3.0).solid(0.0, 40.0, -0.5, 0.0);
    let locked = storeys.solid(50.0, 50.5, 0.0, 12.0).across(
        "func_door",
        [50.0, 50.5, -3.0, 0.0],
        "angle=-1,spawnflags=8",
    );
    let things = [("item_key2", 14.0), ("monster_demon1", 12.7), ("monster_demon1", 12.7)];
    let below = things.into_iter().fold(locked, |map, (class, x)| map.point(class, [x, -2.25, 0.0], ""));
    let audit = below.put("item_shells", 30.0).audit();
    assert!(audit.findings.iter().all(|own| own.kind != Starved), "{:#?}", audit.findings);
    assert_eq!(audit.ammo["shells"].left, 25 + 20 - 36);
}

#[test]
fn a_dry_spell_runs_from_one_supply_to_the_next() {
    let far_apart = put_all(Corridor::new(200.0), "item_shells", &[30.0, 160.0]);
    // With 45 shells in hand, the gap is of no account.
    assert_findings(&far_apart.audit(), &[]);
    assert_near(far_apart.audit().ammo["shells"].longest_dry_m, 130.0, 0.5);

    let audit =
        put_all(far_apart, "monster_knight", &[70.0, 85.0, 100.0, 115.0, 130.0, 145.0, 150.0]).audit();
    assert_says(&audit.findings[0].message, &["no shells for 130 m", "down to 10"]);
    assert_findings(&audit, &[(DrySpell, "shells", 30.0)]);
    let stretch = audit.findings[0].stretch.unwrap();
    assert_near(stretch.from_m, 28.0, 1.5);
    assert_near(stretch.to.x, 160.0, 1.5);
    assert_near(audit.ammo["shells"].longest_dry_m, 130.0, 0.5);
    assert_near(audit.ammo["nails"].longest_dry_m, 195.5, 0.5);
}

#[test]
fn a_supply_counts_by_its_distance_on_foot() {
    // One box is 3 m from the route, on a shelf over it that is climbed to from the far end.
    let shelf = Corridor::new(60.0).solid(20.0, 40.0, 2.0, 2.5).entity(
        "func_detail",
        "",
        &crate::quake::brush([40.0, 0.0, 1.0], [42.0, 1.25, 2.0], "crate"),
    );
    let audit = shelf.point("item_shells", [21.0, 2.5, 0.5], "").audit();
    assert_eq!((audit.pickups.reachable, audit.ammo["shells"].left), (1, 25));
    assert_eq!(audit.thorough_route.stock["shells"].last().unwrap().1, 45);
}

#[test]
fn a_large_fight_wants_ammo_near_it_and_after_it() {
    // Of 45 shells, two fiends take 36.
    let fight = put_all(Corridor::new(100.0).put("item_shells", 5.0), "monster_demon1", &[50.0, 51.0]);
    assert_findings(&fight.audit(), &[(NoResupply, "nearby", 50.5)]);
    assert_findings(&fight.clone().put("item_shells", 85.0).audit(), &[(NoResupply, "nearby", 50.5)]);
    // There is no weapon for nails.
    assert_findings(&fight.clone().put("item_spikes", 55.0).audit(), &[(NoResupply, "nearby", 50.5)]);
    assert_findings(&fight.clone().put("item_shells", 55.0).audit(), &[]);
    // A player who comes well stocked needs neither.
    assert_findings(&fight.put("item_shells", 7.0).audit(), &[]);

    let late = put_all(Corridor::new(100.0).put("item_shells", 35.0), "monster_demon1", &[50.0, 51.0]);
    assert_findings(&late.audit(), &[(NoResupply, "after", 50.5)]);
}

#[test]
fn ammo_stops_at_the_limit_and_drops_and_weapons_are_counted_apart() {
    let boxes = put_all(Corridor::new(60.0), "item_shells", &[5.0, 7.0, 9.0, 11.0, 13.0]);
    let audit =
        boxes.put("monster_knight", 45.0).put("monster_army", 50.0).put("weapon_nailgun", 55.0).audit();
    let [shells, nails] = ["shells", "nails"].map(|name| audit.ammo[name]);
    assert_eq!((shells.pickups, shells.amount, shells.in_drops, shells.left), (5, 100, 5, 100 - 5 - 2 + 5));
    assert_eq!((nails.pickups, nails.amount, nails.in_weapons, nails.left), (0, 0, 30, 30));
}

#[test]
fn a_box_of_14_feeds_a_player_whom_a_box_of_12_starves() {
    let map =
        put_all(Corridor::new(90.0).put("item_shells", 9.0), "monster_knight", &[20.0, 25.0, 30.0, 35.0]);
    let level = map.put("monster_demon1", 60.0).level();
    let with_box = |shells: u32| {
        audit_level(
            &level,
            &format!(
                "poor_aim = 1\nmelee_blows = 0\n[pickups]\nitem_shells = {{ ammo = {{ shells = {shells} }} }}"
            ),
        )
    };
    assert_findings(&with_box(12), &[(Starved, "monster_demon1", 60.0)]);
    assert_findings(&with_box(14), &[]);
}

#[test]
fn a_campaign_carries_the_inventory_over() {
    let first = put_all(Corridor::new(30.0), "item_shells", &[10.0]).level();
    let second = put_all(Corridor::new(90.0), "monster_demon1", &[30.0, 50.0]).level();
    let rules = Rules::default();
    let mut campaign = Campaign::new(&rules);
    let [_, carried] = [&first, &second]
        .map(|level| campaign.audit(&WalkGraph::new(level, &WalkOptions::default()).unwrap(), "a.map", None));
    assert_findings(&carried, &[]);
    assert_eq!(carried.ammo["shells"].left, 25 + 20 - 36);
    assert_findings(&audit_level(&second, ""), &[(Starved, "monster_demon1", 50.0)]);
}

#[test]
fn the_flags_of_an_item_weapon_say_what_it_holds() {
    let put =
        |map: Corridor, flags: u8| map.point("item_weapon", [9.0, 0.0, 0.0], &format!("spawnflags={flags}"));
    let audit = [1, 2 + 8, 4, 4 + 8].into_iter().fold(Corridor::new(20.0), put).audit();
    assert_eq!(["shells", "rockets", "nails"].map(|name| audit.ammo[name].amount), [20, 10, 20 + 40]);
}

#[test]
fn only_a_blast_kills_a_zombie_and_a_shambler_takes_half_of_one() {
    let zombie = Corridor::new(30.0).put("monster_zombie", 20.0);
    assert_findings(&zombie.audit(), &[(Starved, "monster_zombie", 20.0)]);
    let armed = zombie.put("weapon_rocketlauncher", 9.0).audit();
    assert_eq!((armed.ammo["rockets"].left, armed.ammo["shells"].left), (4, 25));
    // A rocket does 110 × 0.7 × 0.5, so 600 health takes 16.
    let level = Corridor::new(30.0).put("monster_shambler", 20.0).level();
    let rules = "[start]\nweapons = ['rocket_launcher']\nammo = { rockets = 20 }";
    assert_eq!(audit_level(&level, rules).ammo["rockets"].left, 4);
}

#[test]
fn a_box_in_plain_sight_is_taken_and_one_round_a_corner_is_missed() {
    // The route runs along z = 0, and the box is 2.6 m from it.
    let floor = |hall: Hall| {
        hall.point("box", [20.0, 0.0, -2.6], json!({ "setpiece": "pickup", "class": "item_shells" }))
    };
    let rules = "supply_reach = 1";
    let open = audit_level(&floor(Hall::new(40.0)).level(), rules);
    assert_eq!(open.ammo["shells"].left, 45);
    // What lies on the way is still counted apart.
    assert_near(open.ammo["shells"].longest_dry_m, open.route.length_m, 0.01);

    let screened = floor(Hall::new(40.0))
        .solid([17.0, 0.0, -2.0], [40.0, 10.0, -1.8])
        .solid([14.0, 0.0, -3.0], [15.0, 10.0, -1.8]);
    assert_eq!(audit_level(&screened.level(), rules).ammo["shells"].left, 25);
}

#[test]
fn the_finding_says_who_runs_dry() {
    let fiends = put_all(Corridor::new(90.0), "monster_demon1", &[60.0, 80.0]);
    let everyone = fiends.audit();
    assert_says(&everyone.findings[0].message, &["even a player who takes every pickup"]);
    assert!(everyone.players.iter().all(|player| player.runs_dry));

    // The loft is climbed to from the far side, 20 m on foot from its boxes.
    let crate_to_climb = crate::quake::brush([30.0, 0.0, 1.0], [32.0, 1.25, 2.0], "crate");
    let loft = fiends.solid(8.0, 30.0, 2.0, 2.5).entity("func_detail", "", &crate_to_climb);
    let audit = loft.point("item_shells", [9.0, 2.5, 0.5], "spawnflags=1").audit();
    assert_findings(&audit, &[(Starved, "monster_demon1", 80.0)]);
    assert_says(&audit.findings[0].message, &["a player who misses the side room at 10,3,0"]);
    assert_eq!(audit.findings[0].players, ["direct", "direct, poor aim"]);
    assert_eq!(audit.findings[0].causes[1].class, "item_shells");

    // Three fiends take 54 shells of 65, or 72 from a poor shot.
    let tight = put_all(Corridor::new(120.0), "monster_demon1", &[40.0, 70.0, 100.0]);
    let audit = audit_level(&put_all(tight, "item_shells", &[5.0, 30.0]).level(), "melee_blows = 0");
    assert_findings(&audit, &[(Starved, "monster_demon1", 100.0)]);
    assert_says(&audit.findings[0].message, &["poor shot"]);
}

#[test]
fn a_shortage_is_one_finding_and_its_cure_is_just_enough() {
    // Five fiends take 90 shells, and the player has 25 and finds 20.
    let map = put_all(Corridor::new(300.0), "monster_demon1", &[30.0, 90.0, 150.0, 210.0, 270.0]);
    let level = map.clone().put("item_shells", 170.0).level();
    let exact = "poor_aim = 1\nmelee_blows = 0\nlow_stock = 0\ndry_spell = 1000\n";
    let audit = audit_level(&level, exact);
    assert_findings(&audit, &[(Starved, "monster_demon1", 90.0)]);
    let cure = audit.findings[0].cures[0].clone();
    assert_eq!((cure.ammo.as_str(), cure.amount), ("shells", 45));
    assert_near(cure.before.x, 65.0, 1.0);

    let cured = map.put("item_shells", 170.0).put("item_cure", cure.before.x - 1.0).level();
    for (shells, findings) in [(45, 0), (44, 1)] {
        let rules = format!("{exact}[pickups]\nitem_cure = {{ ammo = {{ shells = {shells} }} }}");
        assert_eq!(audit_level(&cured, &rules).findings.len(), findings);
    }
}

#[test]
fn a_monster_costs_nothing_until_its_closet_opens() {
    let closet = || {
        let map = Corridor::new(40.0).point("monster_demon1", [0.5, 0.75, 0.0], "");
        map.solid(1.0, 1.25, 3.0, 12.0).across(
            "func_door",
            [1.0, 1.25, 0.0, 3.0],
            "angle=-1,wait=-1,targetname=closet",
        )
    };
    assert_eq!(closet().audit().ammo["shells"].left, 25);
    // The route does not need the trigger, and crosses it.
    let sprung = closet().across("trigger_once", [12.0, 13.0, 0.0, 3.0], "target=closet").audit();
    assert_eq!(sprung.route.stock["shells"].len(), 2);
    assert_near(sprung.route.stock["shells"][1].0, 9.5, 0.75);
    assert_eq!(sprung.ammo["shells"].left, 25 - 18);
}

#[test]
fn a_few_blows_finish_a_fight_and_a_player_with_no_gun_never_starves() {
    // Five knights take all 25 shells. An axe takes 4 blows for a sixth, and 8 for two.
    let knights = |count: usize| put_all(Corridor::new(60.0), "monster_knight", &[40.0; 7][..count]).level();
    assert_findings(&audit_level(&knights(6), "poor_aim = 1"), &[]);
    assert_findings(&audit_level(&knights(7), "poor_aim = 1"), &[(Starved, "monster_knight", 40.0)]);
    assert_findings(&audit_level(&knights(7), "[start]\nweapons = ['axe']"), &[]);
}

#[test]
fn a_zombie_is_passed_by_when_the_weapon_for_it_comes_later() {
    let map = Corridor::new(90.0).put("monster_zombie", 20.0);
    assert_eq!(map.audit().findings[0].cures[0].ammo, "rockets");
    assert_findings(&map.put("weapon_grenadelauncher", 70.0).audit(), &[]);
}

#[test]
fn a_fight_that_leaves_the_player_low_is_part_of_the_shortage_that_follows() {
    let fights =
        put_all(Corridor::new(200.0).put("item_shells", 5.0), "monster_demon1", &[50.0, 51.0, 180.0]);
    assert_findings(&audit_level(&fights.level(), "poor_aim = 1"), &[(Starved, "monster_demon1", 180.0)]);
}
