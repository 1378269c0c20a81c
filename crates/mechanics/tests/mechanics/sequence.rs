use glam::{Vec3, vec3};
use setpiece::sequence::{Chapters, Door};

#[test]
fn chapters_are_completed_in_order_and_one_that_is_added_later_comes_up() {
    let mut chapters = Chapters::new(["attic", "cellar"]);
    assert!(!chapters.complete("cellar") && chapters.complete("attic") && chapters.complete("cellar"));
    assert_eq!(chapters.current(), None);
    chapters.names.insert(1, "yard".into());
    assert_eq!(chapters.current(), Some("yard"));
}

#[test]
fn a_door_opens_in_its_turn_and_shuts_only_behind_a_player_who_has_come_out() {
    let mut door = Door::default();
    assert!(!door.try_open(false) && door.try_open(true));
    door.step(true, Vec3::Z, 0.55);
    assert!((door.swung() - 0.5).abs() < 1e-5);
    // Inside, in the doorway, far off, and nowhere.
    for player in [vec3(0.0, 0.0, -2.0), Vec3::Z, vec3(30.0, 0.0, 2.0), Vec3::NAN] {
        door.step(false, player, 1.0e9);
        door.step(false, player, f32::NAN);
        assert_eq!((door.swung(), door.lit()), (1.0, 0.0));
    }
    door.step(false, Vec3::Z * 2.0, 1.1);
    assert_eq!((door.is_open(), door.swung()), (false, 0.0));
}
