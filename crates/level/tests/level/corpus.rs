//! Other people's levels, which are kept outside the repository in the folder `SETPIECE_LEVELS`.

use std::path::PathBuf;

/// Each with a point on its main floor.
pub const MESHES: [(&str, [f32; 3]); 9] = [
    ("recast/nav_test.obj", [-3.61, -2.37, -19.28]),
    ("recast/undulating.obj", [5050.0, -0.26, 5050.0]),
    ("godot/zdm2.glb", [13.05, -3.62, -13.29]),
    ("navcat/tower-big.glb", [0.78, 1.1, 2.22]),
    ("three-pathfinding/tower-big.glb", [0.78, 1.1, 2.22]),
    ("navcat/proto-level.glb", [-30.67, 0.5, 35.33]),
    ("avian/character_controller_demo.glb", [2.5, 0.0, 3.5]),
    ("navcat/bridges.glb", [0.8, 1.0, 1.0]),
    ("godot/town_model.gltf", [35.48, 8.67, 14.34]),
];
pub const QUAKE: [&str; 4] =
    ["librequake/lq_e0m1.map", "librequake/lq_e0m4.map", "librequake/lq_e0m5.map", "librequake/lq_e0m7.map"];
pub const LIBREQUAKE: [&str; 12] = [
    "librequake/lq_e0m1.map",
    "librequake/lq_e0m4.map",
    "librequake/lq_e0m5.map",
    "librequake/lq_e0m7.map",
    "librequake/lq_e1m1.map",
    "librequake/lq_e1m3.map",
    "librequake/lq_e1m5.map",
    "librequake/lq_e1m8.map",
    "librequake/lq_e2m3.map",
    "librequake/lq_e3m3.map",
    "librequake/lq_e3m4.map",
    "librequake/lq_e4m3.map",
];

/// For a benchmark, which measures what it has. A test takes [`path`], so that it cannot pass with nothing.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os("SETPIECE_LEVELS").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Where one of the levels is. Mark a test that calls this with `#[test_with_env(SETPIECE_LEVELS)]`.
pub fn path(file: &str) -> PathBuf {
    folder().expect("SETPIECE_LEVELS names the folder of levels").join(file)
}

/// The game's built-in level.
pub const KEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../game/levels/keep.map");
