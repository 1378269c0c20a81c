//! Each kind of file, with a sample, and all that a program would do with one. The fuzzer uses this too.

use glam::{Vec3, vec3};
use setpiece::{
    automap::{Automap, Floor, Fog, Markers, Save},
    capture::Take,
    crawler::Crumbs,
    cutscene::{Playhead, Timeline},
};
use setpiece_level::{Level, audit::Rules, automap_from_glb, take::animate};

/// Each says whether it took the file.
pub const LOADERS: [(&str, &[u8], fn(&[u8]) -> bool); 10] = [
    (
        "obj",
        b"v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 2 1 2\nusemtl a\nf 1/1 2//1 3 \\\n4\nf -1 -2 -3\n",
        |bytes| level(bytes, "a.obj"),
    ),
    ("map", include_bytes!("fixtures/room.map"), |bytes| level(bytes, "a.map")),
    ("gltf", include_bytes!("fixtures/room.gltf"), |bytes| level(bytes, "a.gltf")),
    ("glb", include_bytes!("fixtures/automap-1.glb"), |bytes| level(bytes, "a.glb")),
    ("automap", include_bytes!("fixtures/automap-1.glb"), |bytes| {
        automap_from_glb(bytes, "a.glb").map(|map| explore(&map, None)).is_ok()
    }),
    ("rules", include_bytes!("fixtures/rules-1.toml"), |bytes| {
        Rules::from_toml(&String::from_utf8_lossy(bytes), "a.toml").is_ok()
    }),
    ("timeline", include_bytes!("../../../bevy/tests/plugins/fixtures/v1.cutscene.toml"), timeline),
    ("crumbs", include_bytes!("fixtures/gap-1.crumbs"), crumbs),
    ("take", include_bytes!("fixtures/take-1.json"), take),
    ("save", include_bytes!("../../../mechanics/tests/mechanics/fixtures/automap-save-1.json"), save),
];

fn level(bytes: &[u8], name: &str) -> bool {
    Level::from_bytes(bytes, name, Default::default())
        .map(|level| setpiece_level::Collision::new(&level))
        .is_ok()
}

fn crumbs(bytes: &[u8]) -> bool {
    let Ok(mut crumbs) = Crumbs::from_bytes(bytes) else { return false };
    let floor = [vec3(-9.0, 0.0, 9.0), vec3(9.0, 0.0, 9.0), Vec3::NEG_Z * 9.0];
    let world = setpiece_level::Collision::new(&Level::new(vec![floor]));
    crumbs.mend_everywhere(&world);
    crumbs.spread(4, &world);
    true
}

fn explore(map: &Automap, save: Option<&Save>) {
    let (Ok(mut fog), mut markers) = (Fog::new(map, Default::default()), Markers::new(map)) else { return };
    _ = save.map(|save| save.restore(&mut fog, &mut markers));
    fog.step(map.start, 0.1);
    Save::new(&fog, &markers);
}

fn save(bytes: &[u8]) -> bool {
    let floor =
        Floor::new(vec![vec3(-9.0, 0.0, 9.0), vec3(9.0, 0.0, 9.0), Vec3::NEG_Z * 9.0], vec![[0, 1, 2]]);
    serde_json::from_slice(bytes).map(|save| explore(&Automap::new(vec![floor]), Some(&save))).is_ok()
}

fn timeline(bytes: &[u8]) -> bool {
    let Some(timeline) = toml::from_slice::<Timeline>(bytes).ok().and_then(|own| own.checked().ok()) else {
        return false;
    };
    let mut playhead = Playhead::default();
    for _ in 0..8 {
        playhead.step(&timeline, timeline.seconds / 7.0).for_each(drop);
        timeline.camera(Default::default(), Default::default(), playhead.seconds());
    }
    true
}

fn take(bytes: &[u8]) -> bool {
    let take = serde_json::from_slice::<Take>(bytes).ok().filter(|take| take.check().is_ok());
    take.is_some_and(|take| animate(&take.cleaned(&Default::default()), None, "take").is_ok())
}
