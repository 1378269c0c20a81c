use glam::{Vec3, vec3};
use setpiece::automap::{Automap, Fog, FogEvent, Marker, MarkerKind, Markers, Seen, UnknownMarker};

use crate::{
    floors::rectangle,
    fog::{over, walk},
};

/// A hall from x = -100 to 0, and a secret room from there to 6.
pub fn hall() -> Automap {
    let mut room = rectangle([0.0, -3.0], [6.0, 3.0], 0.0);
    room.secret = Some("vault".into());
    let mut map = Automap::new(vec![rectangle([-100.0, -3.0], [0.0, 3.0], 0.0), room]);
    let mut gem = Marker::new(MarkerKind::Pickup, "gem", Vec3::X * 2.0);
    gem.secret = Some("vault".into());
    let mut note = Marker::new(MarkerKind::Note, "note", Vec3::X * -90.0);
    note.grants = vec!["well".into()];
    let well = Marker::new(MarkerKind::Objective, "well", Vec3::X * -50.0);
    map.markers = vec![gem, note, well, Marker::locked_door("gate", Vec3::X * -92.0, "gold")];
    map
}

pub fn shown<'a>(markers: &'a Markers, fog: &'a Fog) -> Vec<&'a str> {
    markers.shown(fog).map(|marker| marker.id.as_str()).collect()
}

#[test]
fn secret_stays_hidden_until_entered() {
    let (mut fog, markers) = (over(&hall()), Markers::new(&hall()));
    walk(&mut fog, vec3(-0.3, 1.6, -2.5), vec3(-0.3, 1.6, 2.5));
    assert_eq!((fog.at(Vec3::X * 2.0), shown(&markers, &fog)), (Seen::Hidden, vec![]));
    assert_eq!(fog.step(vec3(0.5, 1.6, 2.5), 0.2), [FogEvent::SecretEntered("vault".into())]);
    assert_eq!((fog.at(Vec3::X * 2.0), shown(&markers, &fog)), (Seen::Explored, vec!["gem"]));
    assert_eq!(fog.step(vec3(1.5, 1.6, 2.5), 0.2), []);
}

#[test]
fn a_locked_door_shows_its_key_once_tried_and_is_gone_once_opened() {
    let (fog, mut markers) = (over(&hall()), Markers::new(&hall()));
    markers.grant("gate").unwrap();
    assert_eq!(markers.shown(&fog).map(|door| door.key.as_deref()).collect::<Vec<_>>(), [Some("gold")]);
    markers.finish("gate").unwrap();
    markers.grant("gate").unwrap();
    assert_eq!(markers.shown(&fog).count(), 0);
}

#[test]
fn reading_a_note_grants_its_markers() {
    let (mut fog, mut markers) = (over(&hall()), Markers::new(&hall()));
    fog.step(Vec3::X * -91.0, 0.0);
    assert_eq!(shown(&markers, &fog), ["note"]);
    markers.finish("note").unwrap();
    assert_eq!(shown(&markers, &fog), ["well"]);
}

#[test]
fn an_objective_shows_through_the_fog_until_it_is_completed() {
    let (fog, mut markers) = (over(&hall()), Markers::new(&hall()));
    markers.add(Marker::new(MarkerKind::Objective, "radio", Vec3::X * -70.0));
    assert_eq!(shown(&markers, &fog), ["radio"]);
    markers.finish("radio").unwrap();
    assert_eq!(markers.shown(&fog).count(), 0);
    assert_eq!(markers.finish("raido"), Err(UnknownMarker("raido".into())));
}
