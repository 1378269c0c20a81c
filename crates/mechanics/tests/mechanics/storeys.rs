use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec3, vec3};
use setpiece::{automap::*, world::Placement};

use crate::floors::rectangle;

/// Three floors, 4 m apart. The player starts on the middle one.
fn tower() -> Exploration {
    let mut map = Automap::new([0.0, 4.0, 8.0].map(|y| rectangle([-9.0; 2], [9.0; 2], y)).into());
    map.storeys = [-2.0, 2.0, 6.0].map(|bottom| Storey { bottom, top: bottom + 4.0 }).into();
    map.markers.push(Marker::new(MarkerKind::Key, "unfound key", vec3(8.0, 0.0, 8.0)));
    map.start = vec3(0.0, 4.0, 0.0);
    let mut exploration = Exploration::new(Arc::new(map), FogConfig::default()).unwrap();
    exploration.fog.step(HEAD.position, 0.1);
    exploration
}

const HEAD: Placement = Placement { position: vec3(0.0, 5.6, 0.0), rotation: glam::Quat::IDENTITY };

fn open(exploration: &Exploration) -> Framing {
    Framing::open(
        &exploration.fog,
        HEAD,
        &mut View::default(),
        &ViewConfig::default(),
        &ViewInput::default(),
        1.0,
    )
}

#[test]
fn each_storey_has_a_hue_of_its_own_and_the_corner_map_has_nothing_from_above() {
    let tower = tower();
    // The palette for colour blindness has grey floors, and tells storeys apart by their walls and fading alone.
    for (name, palette) in Palette::ALL.iter().filter(|(_, palette)| *palette != Palette::COLOUR_SAFE) {
        let look = FloorLook::new(tower.map(), &open(&tower), palette);
        assert_eq!([look.focus_bottom, look.focus_top], [2.0, 6.0]);
        assert!(look.fade_above < 1.0 && look.wall_height > 0.0);
        assert_eq!(look.explored[1].truncate(), Vec3::from(palette.explored.map(f32::from)) / 255.0);
        for (lower, upper) in [(0, 1), (1, 2), (0, 2)] {
            assert!(look.explored[lower].distance(look.explored[upper]) > 0.1, "{name}: {lower} and {upper}");
        }
        let corner = FloorLook::new(tower.map(), &Framing::corner(&tower.fog, HEAD, 40.0), palette);
        assert_eq!(corner.fade_above, 1.0);
    }
}

#[test]
fn the_legend_lists_the_storeys_from_the_top_and_only_the_markers_that_show() {
    let mut tower = tower();
    tower.markers.add(Marker::new(MarkerKind::Objective, "radio", vec3(3.0, 8.0, 0.0)));
    let legend = Legend::new(&tower, &open(&tower), &Palette::ALL[0].1, Mode::Markers);
    let storeys = Vec::from_iter(legend.storeys.iter().map(|row| (row.caption, row.is_faint)));
    assert_eq!(
        storeys,
        [(Caption::OneStorey(3), true), (Caption::OneStorey(2), false), (Caption::OneStorey(1), true)]
    );
    assert_eq!(Vec::from_iter(legend.symbols.iter().filter_map(|row| row.icon)), [MarkerKind::Objective]);
}

#[test]
fn a_key_has_the_colour_that_the_game_gives_it() {
    let colours = BTreeMap::from([("moss".to_owned(), [1, 200, 3])]);
    let mut key = Marker::new(MarkerKind::Key, "moss key", Vec3::ZERO);
    key.name = "moss".into();
    assert_eq!(Palette::ALL[0].1.pin(&key, &colours), [1, 200, 3]);
}
