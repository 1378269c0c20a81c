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

pub fn folder() -> Option<PathBuf> {
    std::env::var_os("SETPIECE_LEVELS").map(PathBuf::from)
}

/// The game's built-in level.
pub const KEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../game/levels/keep.map");
