//! The player's settings, for the inspector.

use setpiece::{
    character::{CameraConfig, CharacterConfig},
    player::PlayerConfig,
};

use crate::shell::prelude::*;

/// The size of a player, and how they walk, jump, swim and climb.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpiecePlayerConfig {
    /// They fit a doorway twice as wide.
    #[export_group(name = "Body")]
    #[export(range = (0.05, 10.0, 0.01, suffix = "m"))]
    #[init(val = usual().radius)]
    radius: f32,
    /// At least twice the radius.
    #[export(range = (0.1, 20.0, 0.01, suffix = "m"))]
    #[init(val = usual().height)]
    height: f32,
    /// From twice the radius to the height.
    #[export(range = (0.1, 20.0, 0.01, suffix = "m"))]
    #[init(val = usual().crouch_height)]
    crouch_height: f32,
    /// Raise it to shove heavier things.
    #[export(range = (0.001, 1000.0, 0.001, or_greater, suffix = "kg"))]
    #[init(val = PlayerConfig::default().mass)]
    mass: f32,

    /// The highest step. The feet also cling to floor this far below.
    #[export_group(name = "Ground")]
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = usual().step)]
    step: f32,
    /// The steepest floor. On a steeper one they slide.
    #[export(range = (0.0, 80.0, 0.1, radians_as_degrees))]
    #[init(val = usual().slope)]
    slope: f32,
    /// Their speed.
    #[export(range = (0.0, 100.0, 0.01, suffix = "m/s"))]
    #[init(val = usual().walk_speed)]
    walk_speed: f32,
    /// Their speed while `setpiece_run` is held.
    #[export(range = (0.0, 100.0, 0.01, suffix = "m/s"))]
    #[init(val = usual().run_speed)]
    run_speed: f32,
    /// Their speed while they crouch.
    #[export(range = (0.0, 100.0, 0.01, suffix = "m/s"))]
    #[init(val = usual().crouch_speed)]
    crouch_speed: f32,
    /// How quickly their speed follows the stick. Less is icier.
    #[export(range = (0.0, 1000.0, 0.1, suffix = "/s"))]
    #[init(val = usual().grip)]
    grip: f32,
    /// How quickly the body turns to where it is going, in third person.
    #[export(range = (0.0, 1000.0, 0.1, suffix = "/s"))]
    #[init(val = usual().turn_rate)]
    turn_rate: f32,

    /// How high a jump takes the feet.
    #[export_group(name = "Air")]
    #[export(range = (0.0, 50.0, 0.01, suffix = "m"))]
    #[init(val = usual().jump_height)]
    jump_height: f32,
    /// More makes the same jump snappier. The project's gravity is not used.
    #[export(range = (0.0, 200.0, 0.1, suffix = "m/s²"))]
    #[init(val = usual().gravity)]
    gravity: f32,
    /// How quickly their speed follows the stick in the air. Zero commits them to a jump.
    #[export(range = (0.0, 1000.0, 0.1, suffix = "/s"))]
    #[init(val = usual().air_grip)]
    air_grip: f32,
    /// The time after leaving a ledge in which a jump still works.
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    #[init(val = usual().coyote_time)]
    coyote_time: f32,
    /// The time before landing in which a jump is remembered.
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    #[init(val = usual().jump_buffer)]
    jump_buffer: f32,

    /// Their speed in water.
    #[export_group(name = "Water and ladders")]
    #[export(range = (0.0, 100.0, 0.01, suffix = "m/s"))]
    #[init(val = usual().swim_speed)]
    swim_speed: f32,
    /// Their speed on a ladder. Zero leaves ladders alone.
    #[export(range = (0.0, 100.0, 0.01, suffix = "m/s"))]
    #[init(val = PlayerConfig::default().climb_speed)]
    climb_speed: f32,
}

fn usual() -> CharacterConfig {
    CharacterConfig::default()
}

impl ConfigResource for SetpiecePlayerConfig {
    type Config = PlayerConfig;

    fn to_config(&self) -> PlayerConfig {
        let character = CharacterConfig {
            radius: self.radius,
            height: self.height,
            crouch_height: self.crouch_height,
            step: self.step,
            slope: self.slope,
            walk_speed: self.walk_speed,
            run_speed: self.run_speed,
            crouch_speed: self.crouch_speed,
            swim_speed: self.swim_speed,
            grip: self.grip,
            air_grip: self.air_grip,
            jump_height: self.jump_height,
            gravity: self.gravity,
            coyote_time: self.coyote_time,
            jump_buffer: self.jump_buffer,
            turn_rate: self.turn_rate,
        };
        PlayerConfig { character, climb_speed: self.climb_speed, mass: self.mass, ..PlayerConfig::default() }
    }
}

/// How a player's camera follows them.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpieceCameraConfig {
    /// How far behind the eyes it is in third person.
    #[export(range = (0.0, 100.0, 0.01, suffix = "m"))]
    #[init(val = CameraConfig::THIRD_PERSON.distance)]
    distance: f32,
    /// How far to the right it is for each metre behind.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[init(val = CameraConfig::THIRD_PERSON.shoulder)]
    shoulder: f32,
    /// How far it keeps from walls. Make it more than the near plane needs, and less than the player's radius.
    #[export(range = (0.01, 1.0, 0.01, suffix = "m"))]
    #[init(val = CameraConfig::THIRD_PERSON.clearance)]
    clearance: f32,
    /// How quickly it backs out again once a wall is passed.
    #[export(range = (0.1, 1000.0, 0.1, suffix = "/s"))]
    #[init(val = CameraConfig::THIRD_PERSON.recovery)]
    recovery: f32,
    /// How quickly the eyes follow the feet up a step. Less is smoother.
    #[export(range = (0.1, 1000.0, 0.1, suffix = "/s"))]
    #[init(val = CameraConfig::THIRD_PERSON.step_ease)]
    step_ease: f32,
    /// How much it nods and leans in a first-person vault. Offer it in your settings, for players who get motion sick.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = CameraConfig::THIRD_PERSON.motion)]
    motion: f32,
}

/// A camera's config in third person, which is what the resource holds.
pub struct ThirdPerson(pub CameraConfig);

impl Default for ThirdPerson {
    fn default() -> Self {
        Self(CameraConfig::THIRD_PERSON)
    }
}

impl ConfigResource for SetpieceCameraConfig {
    type Config = ThirdPerson;

    fn to_config(&self) -> ThirdPerson {
        ThirdPerson(CameraConfig {
            distance: self.distance,
            shoulder: self.shoulder,
            clearance: self.clearance,
            recovery: self.recovery,
            step_ease: self.step_ease,
            motion: self.motion,
        })
    }
}
