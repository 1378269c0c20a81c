//! The puzzle's settings, for the inspector.

use setpiece::assembly::AssemblyConfig;

use crate::shell::prelude::*;

/// The feel of a puzzle's turntable, and of a part's flight.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpieceAssemblyConfig {
    /// How far the model turns for a drag as long as the screen is high.
    #[export_group(name = "Turntable")]
    #[export(range = (0.0, 3600.0, 1.0, radians_as_degrees))]
    #[init(val = AssemblyConfig::default().drag)]
    drag: f32,
    /// How quickly a flick dies away.
    #[export(range = (0.1, 100.0, 0.1, suffix = "/s"))]
    #[init(val = AssemblyConfig::default().friction)]
    friction: f32,
    /// The share of the screen's height that a press may move and still be a click.
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = AssemblyConfig::default().click)]
    click: f32,

    /// A slot that faces farther than this from its part is first turned towards it.
    #[export_group(name = "Flight")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = AssemblyConfig::default().turn_angle)]
    turn_angle: f32,
    /// How long that turn takes.
    #[export(range = (0.01, 10.0, 0.01, suffix = "s"))]
    #[init(val = AssemblyConfig::default().turn_time)]
    turn_time: f32,
    /// How long a flight takes.
    #[export(range = (0.01, 10.0, 0.01, suffix = "s"))]
    #[init(val = AssemblyConfig::default().flight_time)]
    flight_time: f32,
    /// How far into the flight [signal SetpieceAssembly.part_sounded] is emitted.
    #[export(range = (0.0, 10.0, 0.01, suffix = "s"))]
    #[init(val = AssemblyConfig::default().sound_delay)]
    sound_delay: f32,
}

impl ConfigResource for SetpieceAssemblyConfig {
    type Config = AssemblyConfig;

    fn to_config(&self) -> AssemblyConfig {
        let Self { drag, friction, click, turn_angle, turn_time, flight_time, sound_delay } = *self;
        AssemblyConfig { drag, friction, click, turn_angle, turn_time, flight_time, sound_delay }
    }
}
