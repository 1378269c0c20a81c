//! Values that change between keys.

use glam::{EulerRot, Quat, Vec3};
use serde::Deserialize;

use crate::curves::Ease;

/// What a track's values are at one moment. A value that is left out is not keyed here.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Key {
    /// Seconds.
    pub at: f32,
    /// How the values come here from the key before.
    #[serde(default)]
    pub ease: Ease,
    /// Metres.
    pub position: Option<Vec3>,
    /// Metres by which the way here bows upward.
    #[serde(default)]
    pub arc: f32,
    /// Degrees of yaw, pitch and roll. They may go past 360.
    pub turn: Option<Vec3>,
    /// The factor on its size.
    pub scale: Option<f32>,
    /// Whether it is shown, from here on.
    pub visible: Option<bool>,
    /// A light's lumens, or a sun's lux.
    pub intensity: Option<f32>,
    /// A light's red, green and blue in sRGB, 0 to 1.
    pub colour: Option<Vec3>,
    /// The point that a camera faces.
    pub look_at: Option<Vec3>,
    /// A camera's degrees from the bottom of the screen to the top.
    pub fov: Option<f32>,
}

/// One thing's keys. Each value holds still before its first key and after its last.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Track {
    /// The thing's name.
    #[serde(default)]
    pub target: String,
    /// In order of time.
    pub keys: Vec<Key>,
}

impl Key {
    /// Its `turn`, as a rotation.
    pub fn rotation(&self) -> Option<Quat> {
        let turn = self.turn?.map(f32::to_radians);
        Some(Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, turn.z))
    }

    /// The values of some keys at a moment.
    pub fn between(keys: &[Self], at: f32) -> Self {
        let value = |of: fn(&Self) -> Option<Vec3>, bows: bool| {
            let keyed = || keys.iter().filter_map(|key| Some((key, of(key)?)));
            match (keyed().rfind(|(key, _)| key.at <= at), keyed().find(|(key, _)| key.at > at)) {
                (Some((before, from)), Some((after, to))) => {
                    let share = after.ease.share(before.at, after.at, at);
                    Some(
                        from.lerp(to, share)
                            + Vec3::Y * after.arc * f32::from(bows) * 4.0 * share * (1.0 - share),
                    )
                }
                (before, after) => Some(before.or(after)?.1),
            }
        };
        let shown = keys.iter().filter(|key| key.visible.is_some());
        Self {
            at,
            position: value(|key| key.position, true),
            turn: value(|key| key.turn, false),
            scale: value(|key| key.scale.map(Vec3::splat), false).map(|value| value.x),
            visible: shown
                .clone()
                .rfind(|key| key.at <= at)
                .or(shown.clone().next())
                .and_then(|key| key.visible),
            intensity: value(|key| key.intensity.map(Vec3::splat), false).map(|value| value.x),
            colour: value(|key| key.colour, false),
            look_at: value(|key| key.look_at, false),
            fov: value(|key| key.fov.map(Vec3::splat), false).map(|value| value.x),
            ..Self::default()
        }
    }

    pub(super) fn fault(&self) -> Option<&'static str> {
        let scalars =
            [self.scale, self.intensity, self.fov, Some(self.arc)].map(|value| value.map(Vec3::splat));
        let mut values =
            [self.position, self.turn, self.colour, self.look_at].into_iter().chain(scalars).flatten();
        let faults = [
            (values.any(|value| !value.is_finite()), "has a number that is not finite"),
            (self.fov.is_some_and(|fov| !(1.0..=170.0).contains(&fov)), "needs a `fov` from 1 to 170"),
            (self.scale.is_some_and(|scale| scale <= 0.0), "needs a `scale` over 0"),
            (self.intensity.is_some_and(|intensity| intensity < 0.0), "has a negative `intensity`"),
        ];
        faults.into_iter().find(|(is_so, _)| *is_so).map(|(_, fault)| fault)
    }
}
