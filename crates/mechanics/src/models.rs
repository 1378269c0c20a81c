//! The names of the bones and clips in Setpiece's two built-in models, which every engine's shell loads.

/// The crawler's body.
pub mod creature {
    /// The bone that turns to where it looks.
    pub const HEAD: &str = "head";
    /// The mesh that glows.
    pub const VISOR: &str = "visor";
    /// Each leg's first bone, and its last.
    pub const LEGS: [[&str; 2]; 5] = [
        ["arm.L.0", "arm.L.3"],
        ["arm.R.0", "arm.R.3"],
        ["leg.L.0", "leg.L.3"],
        ["leg.R.0", "leg.R.3"],
        ["leg.M.0", "leg.M.3"],
    ];
    /// The bones that lag behind its turns.
    pub const TAILS: [&str; 8] = [
        "spine.L.0",
        "spine.L.1",
        "spine.L.2",
        "spine.L.3",
        "spine.R.0",
        "spine.R.1",
        "spine.R.2",
        "spine.R.3",
    ];
}

/// The player's body.
pub mod mannequin {
    use crate::Side;

    /// A clip in which a hand is planted.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct PlantedClip {
        /// Its name in the model.
        pub name: &'static str,
        /// The seconds at which the hand comes down, and lifts.
        pub contact: [f32; 2],
        /// Which hand.
        pub side: Side,
        /// Whether it was animated at a run.
        pub is_running: bool,
    }

    /// The bone that carries a clip's root motion.
    pub const ROOT: &str = "root";
    /// The left arm and the right, from the body outwards.
    pub const ARMS: [[&str; 3]; 2] =
        [["upper_arm.L", "forearm.L", "hand.L"], ["upper_arm.R", "forearm.R", "hand.R"]];
    /// The left leg and the right, from the body outwards.
    pub const LEGS: [[&str; 3]; 2] = [["thigh.L", "shin.L", "foot.L"], ["thigh.R", "shin.R", "foot.R"]];
    /// Its vaults.
    pub const VAULTS: [PlantedClip; 4] = [
        PlantedClip { name: "vault.L", contact: [0.27, 0.53], side: Side::Left, is_running: false },
        PlantedClip { name: "running_vault.L", contact: [0.25, 0.35], side: Side::Left, is_running: true },
        PlantedClip { name: "vault.R", contact: [0.27, 0.53], side: Side::Right, is_running: false },
        PlantedClip { name: "running_vault.R", contact: [0.25, 0.35], side: Side::Right, is_running: true },
    ];
    /// Its mantle, in which the right hand is planted too.
    pub const MANTLE: PlantedClip =
        PlantedClip { name: "mantle", contact: [0.24, 0.84], side: Side::Left, is_running: false };
    /// The metres a second at which the clip `walk` was animated.
    pub const WALK_SPEED: f32 = 1.8;
    /// The same for `run`.
    pub const RUN_SPEED: f32 = 5.5;
    /// The same for `sneak`.
    pub const SNEAK_SPEED: f32 = 1.2;
}
