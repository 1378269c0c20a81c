//! The vault's settings, for the inspector.

use setpiece::{
    Side,
    vault::{MotionConfig, Style, VaultConfig},
};

use crate::shell::prelude::*;

/// What can be vaulted and mantled, and how the move is played.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpieceVaultConfig {
    /// Whether anything is vaulted. Turn it off for somebody who only mantles.
    #[export_group(name = "Vault")]
    #[export]
    #[init(val = sensor().vaults)]
    vaults: bool,
    /// The lowest obstacle. Keep it over the character's step.
    #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
    #[init(val = sensor().min_height)]
    min_height: f32,
    /// The highest obstacle. More looks superhuman.
    #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
    #[init(val = sensor().max_height)]
    max_height: f32,
    /// The thickest obstacle. More slides over tables and cars.
    #[export(range = (0.0, 5.0, 0.01, suffix = "m"))]
    #[init(val = sensor().max_thickness)]
    max_thickness: f32,
    /// How far the landing may be above or below the take-off.
    #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
    #[init(val = sensor().max_landing)]
    max_landing: f32,
    /// The deepest drop beyond a rail. Set it to zero where rails are meant to keep the player in.
    #[export(range = (0.0, 100.0, 0.01, suffix = "m"))]
    #[init(val = sensor().max_drop)]
    max_drop: f32,
    /// How far past the obstacle to land, where there is room.
    #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
    #[init(val = sensor().landing_distance)]
    landing_distance: f32,
    /// Whether the right hand is planted, and not the left.
    #[export]
    plants_right_hand: bool,
    /// Whether the other hand is planted at the end of a wall. If not, the take-off moves along the wall.
    #[export]
    #[init(val = sensor().changes_hands)]
    changes_hands: bool,

    /// The highest ledge that is mantled. With 0, none is. A person reaches about 2.2 m.
    #[export_group(name = "Mantle")]
    #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
    mantle: f32,
    /// The lowest ledge that is mantled. Raise it to leave more to the jump, which is quicker.
    #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
    #[init(val = sensor().min_mantle)]
    min_mantle: f32,

    /// How far from the feet an obstacle may be, for a body of the usual width. More is more forgiving.
    #[export_group(name = "Approach")]
    #[export(range = (0.3, 10.0, 0.01, suffix = "m"))]
    #[init(val = sensor().reach)]
    reach: f32,
    /// How far from square on an obstacle may be met.
    #[export(range = (0.0, 68.0, 0.1, radians_as_degrees))]
    #[init(val = sensor().max_angle)]
    max_angle: f32,
    /// The room that must be free over the top. It is never less than the body's width. Less dives through windows.
    #[export(range = (0.3, 10.0, 0.01, suffix = "m"))]
    #[init(val = sensor().clearance)]
    clearance: f32,
    /// How far to either side it tries when the way ahead fails.
    #[export(range = (0.0, 3.0, 0.01, suffix = "m"))]
    #[init(val = sensor().sidestep)]
    sidestep: f32,

    /// The time in which the body moves onto the vault's line.
    #[export_group(name = "Motion")]
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    #[init(val = motion().line_up)]
    line_up: f32,
    /// From this speed on, a vault keeps its speed.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = motion().running_speed)]
    running_speed: f32,
    /// So much of a run is added to the reach and to the landing. More is a longer dive.
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    #[init(val = motion().stride)]
    stride: f32,
    /// How much faster a mantle is played at a run.
    #[export(range = (0.1, 4.0, 0.01))]
    #[init(val = motion().hurry)]
    hurry: f32,
    /// The time in which a hand is planted, and lifted.
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    #[init(val = motion().hand_ramp)]
    hand_ramp: f32,
}

fn sensor() -> VaultConfig {
    VaultConfig::default()
}

fn motion() -> MotionConfig {
    MotionConfig::default()
}

/// The parts of a [`Style`] that the inspector sets. Its clips are left out, since they are costly to copy.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tuning {
    sensor: VaultConfig,
    motion: MotionConfig,
}

impl Tuning {
    /// Tunes a style for a body of some size.
    pub fn apply(self, style: &mut Style, radius: f32, height: f32) {
        /// The sensor's probes are nearly this wide, so a thinner body is given their room.
        const LEAST_RADIUS: f32 = 0.15;
        let radius = radius.max(LEAST_RADIUS);
        let height = height.max(2.0 * radius);
        style.sensor = self.sensor;
        style.motion = self.motion;
        style.sensor.reach += (radius - self.sensor.radius).max(0.0);
        style.fit_body(radius, height);
    }
}

impl ConfigResource for SetpieceVaultConfig {
    type Config = Tuning;

    fn to_config(&self) -> Tuning {
        let sensor = VaultConfig {
            vaults: self.vaults,
            min_height: self.min_height,
            max_height: self.max_height,
            max_thickness: self.max_thickness,
            max_landing: self.max_landing,
            max_drop: self.max_drop,
            landing_distance: self.landing_distance,
            hand: if self.plants_right_hand { Side::Right } else { Side::Left },
            changes_hands: self.changes_hands,
            mantle: (self.mantle != 0.0).then_some(self.mantle),
            min_mantle: self.min_mantle,
            reach: self.reach,
            max_angle: self.max_angle,
            clearance: self.clearance,
            sidestep: self.sidestep,
            ..sensor()
        };
        let motion = MotionConfig {
            line_up: self.line_up,
            running_speed: self.running_speed,
            stride: self.stride,
            hurry: self.hurry,
            hand_ramp: self.hand_ramp,
        };
        Tuning { sensor, motion }
    }
}
