//! What the audit's page says and draws of the bot's run.

use setpiece_level::audit::{FindingKind, report_html};

use crate::{
    quake::Corridor,
    scenes::{assert_near, assert_says},
};

/// The pieces of the trail, each as its points: a step, and a place on the page.
fn trails(page: &str) -> Vec<Vec<[f32; 3]>> {
    let mut trails = Vec::new();
    for rest in page.split("data-points=\"").skip(1) {
        let (points, _) = rest.split_once('"').unwrap();
        let numbers: Vec<f32> = points.split([',', ' ']).map(|word| word.parse().unwrap()).collect();
        trails.push(numbers.chunks(3).map(|point| [point[0], point[1], point[2]]).collect());
    }
    trails
}

#[test]
fn the_page_gives_the_time_of_a_run_and_its_thinned_track() {
    let audit = Corridor::new(60.0).audit();
    let play = audit.play.clone().unwrap();
    let page = report_html(&[audit]);
    let verdict = format!("Played to the exit in {:.1} s", play.seconds);
    assert_says(&page, &[&verdict, "type=\"range\"", "<select>", "prefers-reduced-motion"]);
    assert!(!page.contains("src=") && !page.contains("url("), "it needs another file");

    let [trail] = &trails(&page)[..] else { panic!("one straight run is one line") };
    let steps = play.recording.track.len();
    assert_eq!([trail[0][0], trail[trail.len() - 1][0]], [0.0, (steps - 1) as f32]);
    assert!(trail.len() * 20 < steps, "{} points for {steps} steps", trail.len());
    // The corridor's 60 m fill the plan's 1,000 pixels, and the run is 55.5 m long.
    assert_near(trail[trail.len() - 1][1] - trail[0][1], 925.0, 25.0);
}

#[test]
fn a_teleport_draws_no_line() {
    let corridor = Corridor::new(60.0)
        .solid(12.0, 40.0, 0.0, 12.0)
        .across("trigger_teleport", [10.0, 11.0, 0.0, 3.0], "target=there")
        .point("info_teleport_destination", [45.0, 0.0, 0.0], "targetname=there");
    let page = report_html(&[corridor.audit()]);
    let [before, after] = &trails(&page)[..] else { panic!("a teleport cuts the trail in two") };
    let [last_step, left_at, _] = before[before.len() - 1];
    let [first_step, arrived_at, _] = after[0];
    assert_eq!(first_step, last_step + 1.0);
    assert_near(arrived_at - left_at, 35.5 * 1000.0 / 60.0, 25.0);
}

#[test]
fn the_trail_goes_on_in_the_panel_of_another_storey() {
    let corridor = Corridor::floorless(40.0).solid(0.0, 20.0, -1.0, 0.0).solid(0.0, 40.0, -8.0, -6.0);
    let page = report_html(&[corridor.audit()]);
    assert_says(&page, &["data-storey=\"1\"", "data-storey=\"2\""]);
    let [lower, upper] = &trails(&page)[..] else { panic!("each storey has one line") };
    assert_eq!([upper[0][0], upper[upper.len() - 1][0]], [0.0, lower[0][0]]);
}

#[test]
fn each_level_on_a_page_has_its_verdict_and_only_a_run_has_controls() {
    let too_brief = Corridor::new(90.0).button(5.0, 1.0, "target=gate,angle=270");
    let stopped = too_brief.door(80.0, "targetname=gate,wait=1").audit();
    let shut = Corridor::new(30.0).door(10.0, "spawnflags=8").audit();
    let page = report_html(&[Corridor::new(30.0).audit(), stopped, shut]);
    let sections: Vec<&str> = page.split("<section ").skip(1).collect();
    assert_says(sections[0], &["Played to the exit in"]);
    assert_says(sections[1], &["The bot was stopped after", "class=\"badge unplayed\""]);
    assert_says(sections[2], &["Not completable"]);
    let controls = sections.iter().map(|section| section.matches("class=\"controls\"").count());
    assert_eq!(controls.collect::<Vec<_>>(), [1, 1, 0]);
}

#[test]
fn every_kind_of_finding_has_a_colour() {
    let page = report_html(&[]);
    for kind in FindingKind::ALL {
        let selector = format!(".{}", kind.name());
        assert!(page.lines().any(|rule| rule.contains(&selector) && rule.contains("--tone:")), "{kind:?}");
    }
}

#[test]
fn pins_at_one_place_do_not_cover_each_other() {
    let key = |map: Corridor, index| map.point("item_key_any", [10.0, 0.75, 0.0], &format!("key=key{index}"));
    let page = report_html(&[(0..60).fold(Corridor::new(30.0), key).audit()]);
    for place in ["map", "chart"] {
        let number = |text: &str, key: &str| {
            text.split(key).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
        };
        let pin = |text: &str| glam::Vec2::new(number(text, "cx=\""), number(text, "cy=\""));
        let pins: Vec<glam::Vec2> = page.split(&format!("<g id=\"{place}-")).skip(1).map(pin).collect();
        assert_eq!(pins.len(), 60);
        for (index, pin) in pins.iter().enumerate() {
            assert!(
                pin.min_element() > 11.0 && pins[..index].iter().all(|other| other.distance(*pin) >= 22.0),
                "{place}"
            );
        }
    }
}

#[test]
fn the_page_draws_the_floor_that_is_cut_off_and_lists_causes_as_text() {
    let shut = report_html(&[Corridor::new(30.0).door(10.0, "targetname=<b>gate").audit()]);
    assert_says(&shut, &["no way there", "func_door <code>&lt;b&gt;gate</code>, line ", "Cut off: 1"]);
    assert!(!report_html(&[Corridor::new(30.0).audit()]).contains("no way there"));
}
