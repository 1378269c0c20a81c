//! The size, gait and temper of a crawler.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{HearingConfig, LeapConfig, PounceConfig, StalkConfig};
use crate::ConfigError;

/// One leg, in the body's frame: the centre is the origin, -Z is forward, and +Y is away from the surface.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Leg {
    /// Where it joins the body.
    pub hip: Vec3,
    /// Where its foot rests. Only X and Z count.
    pub foot: Vec3,
    /// Metres from hip to foot when it is straight. It must reach its resting place.
    pub length: f32,
}

/// The size, gait and temper of a crawler.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct CrawlerConfig {
    /// Of the ball that collides, in metres, 0.02 to 10.
    pub radius: f32,
    /// Metres from a surface at which the centre rides, from `radius` to four times that.
    pub height: f32,
    /// Metres from the centre within which it can grip, from twice `height` to ten times.
    pub reach: f32,
    /// Sphere traces a second, 0 to 4,000. They go round 32 directions.
    pub traces: f32,
    /// Metres a second, 0.01 to 50.
    pub roam_speed: f32,
    /// Metres a second when it chases, is lured or flees, 0.01 to 50.
    pub chase_speed: f32,
    /// How quickly its speed follows its wish, 1 to 100 in 1/s.
    pub agility: f32,
    /// How quickly it turns, and turns its underside, 1 to 100 in 1/s.
    pub turn_rate: f32,
    /// Metres a second squared with nothing in reach, 0 to 200.
    pub gravity: f32,
    /// The chance that it freezes for a moment at a crumb while it roams, 0 to 1.
    pub hesitation: f32,
    /// Any number of them, in any order.
    pub legs: Vec<Leg>,
    /// Metres that the body passes over a planted foot, 0.01 to 30.
    pub stride: f32,
    /// Seconds that a slow step takes, 0.02 to 2. Steps quicken with speed.
    pub step_time: f32,
    /// Metres that a full step lifts a foot, 0 to 10.
    pub step_height: f32,
    /// Metres that it sees, 0 to 1,000.
    pub sight_range: f32,
    /// Radians from the middle of its cone of sight to the edge, 0.01 to 1.5.
    pub sight_angle: f32,
    /// Seconds that prey must be out of sight to be lost, 0 to 60.
    pub memory: f32,
    /// Seconds that it searches where it lost its prey, 0 to 600.
    pub search_time: f32,
    /// The gap between its ball and its prey's shape at which it catches, in metres, 0 to 10.
    pub catch_gap: f32,
    /// Metres at which closeness falls to zero, 0.1 to 1,000.
    pub closeness_range: f32,
    /// How it creeps up on prey that is far off.
    pub stalk: StalkConfig,
    /// How it jumps between surfaces.
    pub leap: LeapConfig,
    /// How it springs at prey that is near.
    pub pounce: PounceConfig,
    /// How it hears noises.
    pub hearing: HearingConfig,
}

impl Default for CrawlerConfig {
    /// The built-in creature: two arms and three rear legs.
    fn default() -> Self {
        let leg = |hip: [f32; 3], [x, z]: [f32; 2]| Leg {
            hip: hip.into(),
            foot: Vec3::new(x, 0.0, z),
            length: 1.7,
        };
        Self {
            radius: 0.4,
            height: 0.62,
            reach: 1.5,
            traces: 60.0,
            roam_speed: 2.4,
            chase_speed: 4.6,
            agility: 10.0,
            turn_rate: 8.0,
            gravity: 20.0,
            hesitation: 0.06,
            legs: vec![
                leg([-0.2, 0.06, -0.2], [-0.6, -0.72]),
                leg([0.2, 0.06, -0.2], [0.6, -0.72]),
                leg([-0.2, 0.02, 0.3], [-0.82, 0.5]),
                leg([0.2, 0.02, 0.3], [0.82, 0.5]),
                leg([0.0, -0.04, 0.3], [0.0, 1.0]),
            ],
            stride: 1.1,
            step_time: 0.24,
            step_height: 0.28,
            sight_range: 14.0,
            sight_angle: 32_f32.to_radians(),
            memory: 0.6,
            search_time: 7.0,
            catch_gap: 0.3,
            closeness_range: 20.0,
            stalk: StalkConfig::default(),
            leap: LeapConfig::default(),
            pounce: PounceConfig::default(),
            hearing: HearingConfig::default(),
        }
    }
}

impl CrawlerConfig {
    /// The built-in creature on a plain chase: it runs straight at what it sees, and does not stalk, leap, pounce or hear.
    pub fn plain() -> Self {
        let mut config = Self::default();
        config.stalk.enabled = false;
        config.leap.enabled = false;
        config.pounce.enabled = false;
        config.hearing.enabled = false;
        config
    }

    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let fields = [
            ("radius", self.radius, 0.02..=10.0),
            ("height", self.height, self.radius..=4.0 * self.radius),
            ("reach", self.reach, 2.0 * self.height..=10.0 * self.height),
            ("traces", self.traces, 0.0..=4000.0),
            ("roam_speed", self.roam_speed, 0.01..=50.0),
            ("chase_speed", self.chase_speed, 0.01..=50.0),
            ("agility", self.agility, 1.0..=100.0),
            ("turn_rate", self.turn_rate, 1.0..=100.0),
            ("gravity", self.gravity, 0.0..=200.0),
            ("hesitation", self.hesitation, 0.0..=1.0),
            ("stride", self.stride, 0.01..=30.0),
            ("step_time", self.step_time, 0.02..=2.0),
            ("step_height", self.step_height, 0.0..=10.0),
            ("sight_range", self.sight_range, 0.0..=1000.0),
            ("sight_angle", self.sight_angle, 0.01..=1.5),
            ("memory", self.memory, 0.0..=60.0),
            ("search_time", self.search_time, 0.0..=600.0),
            ("catch_gap", self.catch_gap, 0.0..=10.0),
            ("closeness_range", self.closeness_range, 0.1..=1000.0),
        ];
        for (field, value, range) in fields {
            ConfigError::check(field, value, range)?;
        }
        for leg in &self.legs {
            let to_resting_place = leg.hip.distance(leg.foot.with_y(-self.height));
            ConfigError::check("legs.length", leg.length, to_resting_place..=100.0)?;
        }
        self.stalk.check()?;
        self.leap.check()?;
        self.pounce.check()?;
        self.hearing.check()
    }

    /// The same creature, so many times the size. It leaps and pounces so many times as far. Its speeds and its senses are
    /// left as they are.
    pub fn scaled(&self, by: f32) -> Self {
        let leg = |leg: &Leg| Leg { hip: leg.hip * by, foot: leg.foot * by, length: leg.length * by };
        Self {
            radius: self.radius * by,
            height: self.height * by,
            reach: self.reach * by,
            legs: self.legs.iter().map(leg).collect(),
            stride: self.stride * by,
            step_height: self.step_height * by,
            catch_gap: self.catch_gap * by,
            leap: LeapConfig { range: self.leap.range * by, ..self.leap },
            pounce: PounceConfig { range: self.pounce.range * by, ..self.pounce },
            ..*self
        }
    }
}
