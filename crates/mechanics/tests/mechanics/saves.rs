use glam::{Vec3, vec3};
use setpiece::automap::{Automap, Markers, NewerSave, Save, Seen};

use crate::{
    floors::{field, rectangle},
    fog::{over, walk},
    markers::{hall, shown},
};

const VERSION_1: &str = include_str!("fixtures/automap-save-1.json");

fn saved_after_a_walk(map: &Automap) -> (Save, Vec<[u8; 2]>) {
    let mut fog = over(map);
    walk(&mut fog, vec3(-30.0, 1.6, 0.0), vec3(0.0, 1.6, 1.0));
    let text = serde_json::to_string(&Save::new(&fog, &Markers::new(map))).unwrap();
    (serde_json::from_str(&text).unwrap(), fog.values().to_vec())
}

#[test]
fn a_save_brings_back_the_same_fog_and_no_more() {
    let map = field(10_000.0);
    let ((save, values), mut fog) = (saved_after_a_walk(&map), over(&map));
    fog.step(vec3(40.0, 0.0, 40.0), 0.0);
    save.restore(&mut fog, &mut Markers::new(&map)).unwrap();
    assert!(fog.values() == values);
}

#[test]
fn a_save_applies_after_the_level_is_edited() {
    let (save, _) = saved_after_a_walk(&field(10_000.0));
    let edited = Automap::new(vec![rectangle([-20.0, -40.0], [70.0, 40.0], 0.3)]);
    let mut fog = over(&edited);
    save.restore(&mut fog, &mut Markers::new(&edited)).unwrap();
    let seen = [4.0, 20.0, 30.0].map(|z| fog.at(vec3(-10.0, 0.3, z)));
    assert_eq!(seen, [Seen::Explored, Seen::Revealed, Seen::Hidden]);
}

#[test]
fn a_save_of_version_1_opens_whole() {
    let (mut fog, mut markers) = (over(&hall()), Markers::new(&hall()));
    serde_json::from_str::<Save>(VERSION_1).unwrap().restore(&mut fog, &mut markers).unwrap();
    assert_eq!(shown(&markers, &fog), ["gem", "well", "gate", "radio"]);
    let seen = [-91.0, -70.0, -50.0, 3.0].map(|x| fog.at(Vec3::X * x));
    assert_eq!(seen, [Seen::Explored, Seen::Revealed, Seen::Hidden, Seen::Explored]);
}

#[test]
fn a_save_from_a_later_release_is_refused() {
    let save: Save = serde_json::from_str(&VERSION_1.replace("\"version\": 1", "\"version\": 9")).unwrap();
    assert_eq!(save.restore(&mut over(&hall()), &mut Markers::new(&hall())), Err(NewerSave(9)));
}
