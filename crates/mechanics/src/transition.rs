//! The way on from a solved room: the glass opens, then an eye, and the player shrinks into it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ConfigError, curves::ramp, gaze};

/// The pace of a transition.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct TransitionConfig {
    /// Seconds in which the glass opens, 0 to 60.
    pub glass: f32,
    /// Seconds in which the eye then opens, 0 to 60.
    pub eye: f32,
    /// Seconds in which the player then shrinks, 0 to 60. Quick is easier on the stomach.
    pub shrink: f32,
    /// Seconds in which the next room comes into view, 0 to 60.
    pub arrive: f32,
    /// The player's size when they vanish, 0.001 to 1.
    pub least: f32,
}

impl Default for TransitionConfig {
    fn default() -> Self {
        Self { glass: 0.8, eye: 0.7, shrink: 0.9, arrive: 0.7, least: 0.04 }
    }
}

impl TransitionConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let times =
            [("glass", self.glass), ("eye", self.eye), ("shrink", self.shrink), ("arrive", self.arrive)];
        times.into_iter().try_for_each(|(field, value)| ConfigError::check(field, value, 0.0..=60.0))?;
        ConfigError::check("least", self.least, 1.0e-3..=1.0)
    }

    /// When the eye begins to open, the player to shrink, the next room to show, and all is over.
    fn moments(&self) -> [f32; 4] {
        let shrinks = self.glass + self.eye;
        [self.glass, shrinks, shrinks + self.shrink, shrinks + self.shrink + self.arrive]
    }
}

/// Where a transition has got to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Transition {
    /// The player has not asked for it.
    #[default]
    Waiting,
    /// It began so many seconds ago, and they are still in the old room.
    Leaving(f32),
    /// It began so many seconds ago, and they are in the new one.
    Arriving(f32),
    /// It is over.
    Over,
}

/// What happened in a transition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The player looked, and the glass is opening. Disable its gaze target.
    Began,
    /// The view is dark. Put the player in the next room.
    Arrived,
}

/// What there is to draw.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// How far the glass is open, 0 to 1.
    pub glass: f32,
    /// How far the eye is.
    pub eye: f32,
    /// The player's size.
    pub size: f32,
    /// How far the view is closed, from its edges in, 0 to 1.
    pub vignette: f32,
}

impl Pose {
    /// Where a point of the player is, once they have shrunk towards the pupil.
    pub fn shrunk(&self, point: Vec3, pupil: Vec3) -> Vec3 {
        pupil + (point - pupil) * self.size
    }
}

impl Transition {
    /// Begins without waiting for a look.
    pub fn begin(&mut self) {
        *self = Self::Leaving(0.0);
    }

    /// Whether it has begun, and is not over.
    pub fn is_under_way(&self) -> bool {
        matches!(self, Self::Leaving(_) | Self::Arriving(_))
    }

    /// Moves it on, with what the gaze did to its artifact in this step. A whole dwell begins it.
    pub fn step_gazed(
        &mut self,
        config: &TransitionConfig,
        gaze: Option<gaze::Event>,
        seconds: f32,
    ) -> Option<Event> {
        if gaze == Some(gaze::Event::Dwelt) {
            self.begin();
            return Some(Event::Began);
        }
        self.step(config, seconds).then_some(Event::Arrived)
    }

    /// Moves it on. True in the one step in which the player must be put in the next room.
    pub fn step(&mut self, config: &TransitionConfig, seconds: f32) -> bool {
        let ([.., arrives, ends], seconds, was) = (config.moments(), seconds.max(0.0), *self);
        *self = match was {
            Self::Leaving(gone) if gone + seconds < arrives => Self::Leaving(gone + seconds),
            Self::Leaving(_) => Self::Arriving(arrives),
            Self::Arriving(gone) if gone + seconds < ends => Self::Arriving(gone + seconds),
            Self::Arriving(_) => Self::Over,
            _ => was,
        };
        matches!((was, *self), (Self::Leaving(_), Self::Arriving(_)))
    }

    /// What to draw now.
    pub fn pose(&self, config: &TransitionConfig) -> Pose {
        let [blinks, shrinks, arrives, ends] = config.moments();
        let open = Pose { glass: 1.0, eye: 1.0, size: 1.0, vignette: 0.0 };
        match *self {
            Self::Waiting => Pose { glass: 0.0, eye: 0.0, ..open },
            Self::Leaving(at) => Pose {
                glass: ramp(0.0, blinks, at),
                eye: ramp(blinks, shrinks, at),
                size: config.least.powf(ramp(shrinks, arrives, at)),
                // It is half closed before anything moves.
                vignette: 0.55 * ramp(blinks, shrinks, at)
                    + 0.45 * ramp(shrinks.midpoint(arrives), arrives, at),
            },
            Self::Arriving(at) => Pose { vignette: 1.0 - ramp(arrives, ends, at), ..open },
            Self::Over => open,
        }
    }
}
