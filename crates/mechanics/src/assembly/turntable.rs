//! Tells a drag from a click, and keeps a flick spinning.

use serde::{Deserialize, Serialize};

use super::{AssemblyConfig, AssemblyInput};
use crate::{curves::damping, saved::sane};

/// Radians a second.
const FASTEST: f32 = 20.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Turntable {
    pub angle: f32,
    #[serde(deserialize_with = "sane")]
    spin: f32,
    #[serde(skip)]
    press: Press,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Press {
    /// It must be seen to be up first: a button that is down already was pressed for something else.
    #[default]
    Unknown,
    Up,
    /// With how far it has moved.
    Still(f32),
    Drag,
}

impl Turntable {
    pub fn is_dragged(&self) -> bool {
        self.press == Press::Drag
    }

    pub fn let_go(&mut self) {
        self.press = Press::Unknown;
    }

    pub fn stop(&mut self) {
        (self.spin, self.press) = (0.0, Press::Unknown);
    }

    /// True when a press ends as a click.
    pub fn step(&mut self, config: &AssemblyConfig, input: &AssemblyInput, seconds: f32) -> bool {
        let (was, moved) = (self.press, if input.moved.is_finite() { input.moved } else { glam::Vec2::ZERO });
        self.press = match was {
            _ if !input.is_down => Press::Up,
            Press::Up => Press::Still(0.0),
            Press::Still(so_far) if so_far + moved.length() <= config.click => {
                Press::Still(so_far + moved.length())
            }
            Press::Still(_) | Press::Drag => Press::Drag,
            Press::Unknown => Press::Unknown,
        };
        match self.press {
            Press::Still(_) => self.spin = 0.0,
            Press::Drag => {
                self.angle += moved.x * config.drag;
                // The speed is that of the last moments, so that a drag which has stopped leaves it still.
                let speed = (moved.x * config.drag / seconds.max(1e-4)).clamp(-FASTEST, FASTEST);
                self.spin += (speed - self.spin) * damping(25.0, seconds);
            }
            _ if input.spin.is_normal() => {
                (self.angle, self.spin) = (self.angle + input.spin * seconds, input.spin / 3.0)
            }
            _ => {
                let lost = self.spin * damping(config.friction, seconds);
                self.angle += lost / config.friction;
                self.spin = if (self.spin - lost).abs() < 0.01 { 0.0 } else { self.spin - lost };
            }
        }
        self.angle %= std::f32::consts::TAU;
        matches!(was, Press::Still(_)) && self.press == Press::Up
    }
}
