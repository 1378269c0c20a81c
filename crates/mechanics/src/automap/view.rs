//! The camera that looks at the map: it orbits a point near the player, or sits in their eyes.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{ConfigError, world::Placement};

/// How much of the automap the player gets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The map with its markers.
    #[default]
    Markers,
    /// The floor and the player's arrow alone.
    MapOnly,
    /// No map. Fog still clears, in case the player changes their mind.
    Disabled,
}

impl Mode {
    /// The mode after this one, going round.
    pub fn next(self) -> Self {
        match self {
            Self::Markers => Self::MapOnly,
            Self::MapOnly => Self::Disabled,
            Self::Disabled => Self::Markers,
        }
    }
}

/// How the map's camera moves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct ViewConfig {
    /// Metres from the player after re-centring, from `nearest` to `farthest`.
    pub distance: f32,
    /// Radians below the horizon after re-centring, 0 to π/2. Less shows height, more shows plan.
    pub pitch: f32,
    /// The closest zoom in metres, 0.1 or more.
    pub nearest: f32,
    /// The widest zoom in metres, from `nearest` to 10,000.
    pub farthest: f32,
    /// Seconds in which the camera covers 63% of the way to its goal, 0 to 2. Zero snaps.
    pub lag: f32,
}

impl Default for ViewConfig {
    fn default() -> Self {
        Self { distance: 42.0, pitch: 0.9, nearest: 4.0, farthest: 400.0, lag: 0.07 }
    }
}

impl ViewConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("nearest", self.nearest, 0.1..=10_000.0)?;
        ConfigError::check("farthest", self.farthest, self.nearest..=10_000.0)?;
        ConfigError::check("distance", self.distance, self.nearest..=self.farthest)?;
        ConfigError::check("pitch", self.pitch, 0.0..=FRAC_PI_2)?;
        ConfigError::check("lag", self.lag, 0.0..=2.0)
    }
}

/// What the player asked of the view during one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ViewInput {
    /// Radians to turn right, and to tip down.
    pub tumble: Vec2,
    /// Right and forward, as shares of the camera's distance.
    pub pan: Vec2,
    /// Doublings of closeness.
    pub zoom: f32,
    /// Metres to raise the point looked at, which picks the storey in focus.
    pub rise: f32,
    /// Go back to the player.
    pub recentre: bool,
    /// Switch between the orbit and the player's own eyes.
    pub toggle_first_person: bool,
}

/// The player's sticks, keys and mouse in one frame, from which a [`ViewInput`] is made.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ViewControls {
    /// The stick that tumbles the map: right and up, from -1 to 1.
    pub tumble_stick: Vec2,
    /// The stick that pans it.
    pub pan_stick: Vec2,
    /// Pixels that the mouse was dragged to tumble it: right and down.
    pub tumble_drag: Vec2,
    /// Pixels that the mouse was dragged to pan it.
    pub pan_drag: Vec2,
    /// The keys that zoom: -1 for out, and 1 for in.
    pub zoom_axis: f32,
    /// Notches of the wheel, which zoom in.
    pub wheel: f32,
    /// The keys that choose the height: -1 for down, and 1 for up.
    pub height_axis: f32,
}

impl ViewControls {
    /// What they ask of the view in a frame of some seconds.
    pub fn input(&self, seconds: f32) -> ViewInput {
        /// Radians, shares of the camera's distance, doublings and metres, in a second of a key or a stick.
        const TUMBLE_SPEED: f32 = 2.0;
        const PAN_SPEED: f32 = 0.9;
        const ZOOM_SPEED: f32 = 1.6;
        const RISE_SPEED: f32 = 8.0;
        /// The seconds of a stick that a pixel of the mouse is worth, and a notch of its wheel.
        const TUMBLE_PIXEL: f32 = 0.002;
        const PAN_PIXEL: f32 = 0.0012;
        const NOTCH: f32 = 0.15;
        const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);
        ViewInput {
            tumble: TUMBLE_SPEED * (self.tumble_stick * FLIP_Y * seconds + self.tumble_drag * TUMBLE_PIXEL),
            pan: PAN_SPEED * (self.pan_stick * seconds - self.pan_drag * FLIP_Y * PAN_PIXEL),
            zoom: ZOOM_SPEED * (self.zoom_axis * seconds + self.wheel * NOTCH),
            rise: RISE_SPEED * self.height_axis * seconds,
            ..ViewInput::default()
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Orbit {
    offset: Vec3,
    /// Measured from the player's facing.
    yaw: f32,
    /// Measured from the config's pitch.
    pitch: f32,
    /// Doublings of the config's distance.
    zoom: f32,
}

/// The state of the map's camera. The default is centred on the player.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    goal: Orbit,
    now: Orbit,
    /// In first person: how far the player has looked around, as right and down.
    glance: Option<Vec2>,
}

impl View {
    /// Moves the view, and returns where the map's camera goes. It and the player's eyes look along their own -Z.
    pub fn step(
        &mut self,
        config: &ViewConfig,
        input: &ViewInput,
        player: Placement,
        seconds: f32,
    ) -> Placement {
        let is_sound =
            (input.tumble + input.pan + input.zoom + input.rise).is_finite() && player.rotation.is_finite();
        if !is_sound {
            return player;
        }
        if input.toggle_first_person {
            self.glance = self.glance.xor(Some(Vec2::ZERO));
        }
        if input.recentre {
            self.goal = Orbit::default();
            self.glance = self.glance.and(Some(Vec2::ZERO));
            self.now.yaw = Vec2::from_angle(self.now.yaw).to_angle();
        }
        let (facing, tilt, _) = player.rotation.to_euler(EulerRot::YXZ);
        if let Some(glance) = &mut self.glance {
            *glance += input.tumble;
            glance.y = glance.y.clamp(tilt - FRAC_PI_2, tilt + FRAC_PI_2);
            let rotation = Quat::from_euler(EulerRot::YXZ, facing - glance.x, tilt - glance.y, 0.0);
            return Placement { rotation, ..player };
        }
        self.steer(config, input, facing);
        let share = if config.lag > 0.0 { crate::curves::damping(1.0 / config.lag, seconds) } else { 1.0 };
        let (now, goal) = (&mut self.now, self.goal);
        now.offset = now.offset.lerp(goal.offset, share);
        now.yaw += (goal.yaw - now.yaw) * share;
        now.pitch += (goal.pitch - now.pitch) * share;
        now.zoom += (goal.zoom - now.zoom) * share;
        let rotation = Quat::from_euler(EulerRot::YXZ, facing + now.yaw, -config.pitch - now.pitch, 0.0);
        let back = rotation * Vec3::Z * config.distance * now.zoom.exp2();
        Placement { position: player.position + now.offset + back, rotation }
    }

    /// How far the point looked at is from the player.
    pub fn offset(&self) -> Vec3 {
        if self.is_first_person() { Vec3::ZERO } else { self.now.offset }
    }

    /// Whether the map is seen from the player's own eyes.
    pub fn is_first_person(&self) -> bool {
        self.glance.is_some()
    }

    fn steer(&mut self, config: &ViewConfig, input: &ViewInput, facing: f32) {
        let goal = &mut self.goal;
        goal.yaw -= input.tumble.x;
        goal.pitch = (goal.pitch + input.tumble.y).clamp(-config.pitch, FRAC_PI_2 - config.pitch);
        let [nearest, farthest] = [config.nearest, config.farthest].map(|d| (d / config.distance).log2());
        goal.zoom = (goal.zoom - input.zoom).max(nearest).min(farthest);
        let pan = input.pan * config.distance * goal.zoom.exp2();
        goal.offset += Quat::from_rotation_y(facing + goal.yaw) * Vec3::new(pan.x, input.rise, -pan.y);
    }
}
