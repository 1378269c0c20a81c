//! What a cutscene's file holds, and the camera that it gives.

use glam::{Quat, Vec3, Vec4};
use serde::Deserialize;

use super::{Key, Track};
use crate::{curves::Ease, gaze::View, world::Placement};

const VERSION: u32 = 1;

/// A cutscene. Its places are in the frame of a stage, so that it can be played anywhere.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Timeline {
    version: u32,
    /// How long it lasts.
    pub seconds: f32,
    /// Things that move, and lights that change.
    #[serde(default, rename = "track")]
    pub tracks: Vec<Track>,
    /// The player's feet, and their yaw and pitch as its `turn`.
    pub player: Option<Track>,
    /// The cameras, in order.
    #[serde(default, rename = "shot")]
    pub shots: Vec<Shot>,
    /// Animations.
    #[serde(default, rename = "clip")]
    pub clips: Vec<Clip>,
    /// Sounds.
    #[serde(default, rename = "sound")]
    pub sounds: Vec<SoundCue>,
    /// What the game is told.
    #[serde(default, rename = "event")]
    pub events: Vec<Cue>,
}

/// A camera, from the moment of its first key until the next shot has blended in.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Shot {
    /// Seconds in which the view comes to it. At 0 it is a cut.
    #[serde(default = "one")]
    pub blend: f32,
    /// The name of a moving track, from whose position each `look_at` is then measured.
    pub follow: Option<String>,
    /// With a `position`; a `look_at` or a `turn`; and perhaps a `fov`.
    pub keys: Vec<Key>,
}

/// An animation, from one moment until the next on the same target.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Clip {
    /// Seconds.
    pub at: f32,
    /// The name of what it moves.
    pub target: String,
    /// The glTF that has it.
    pub file: String,
    /// Its name there.
    pub name: String,
    /// The factor on its speed.
    #[serde(default = "one")]
    pub speed: f32,
    /// Whether it goes round, or holds its last pose.
    #[serde(default)]
    pub loops: bool,
    /// Seconds in which it is blended over the one before.
    #[serde(default)]
    pub blend: f32,
}

/// A sound.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SoundCue {
    /// Seconds.
    pub at: f32,
    /// Its clip.
    pub file: String,
    /// The name of what it comes from. With none, it has no place.
    pub target: Option<String>,
    /// What it is in words.
    #[serde(default)]
    pub caption: String,
    /// The factor on its samples, 0 to 16.
    #[serde(default = "one")]
    pub volume: f32,
}

/// An event.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Cue {
    /// Seconds.
    pub at: f32,
    /// What the game knows it by.
    pub name: String,
}

fn one() -> f32 {
    1.0
}

/// What is wrong with a timeline, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TimelineError(String);

impl Clip {
    /// How far into an animation of some length it is at a moment, and how much of it shows.
    pub fn sample(&self, length: f32, at: f32) -> [f32; 2] {
        let seconds = (at - self.at).max(0.0) * self.speed;
        let seconds = if self.loops && length > 0.0 { seconds % length } else { seconds.min(length) };
        [seconds, Ease::Smooth.share(self.at, self.at + self.blend, at)]
    }
}

impl Timeline {
    /// Puts everything in order of time, and says what is wrong. Call it on what you have read from a file.
    pub fn checked(mut self) -> Result<Self, TimelineError> {
        let fail = |message: String| Err(TimelineError(message));
        if self.version != VERSION {
            return fail(format!("`version` is {}, and this release reads {VERSION}", self.version));
        } else if !(0.0..=86_400.0).contains(&self.seconds) {
            return fail(format!("`seconds` is {}, and must be from 0 to 86400", self.seconds));
        }
        let tracks =
            self.tracks.iter().map(|track| (format!("the track of `{}`", track.target), &track.keys));
        let shots = (1..).zip(&self.shots).map(|(number, shot)| (format!("shot {number}"), &shot.keys));
        let mut moments = Vec::new();
        for (place, keys) in
            tracks.chain(shots).chain(self.player.iter().map(|track| ("the player".into(), &track.keys)))
        {
            if let Some((number, fault)) =
                (1..).zip(keys).find_map(|(number, key)| Some((number, key.fault()?)))
            {
                return fail(format!("key {number} of {place} {fault}"));
            }
            moments.extend((1..).zip(keys).map(|(number, key)| (format!("key {number} of {place}"), key.at)));
        }
        moments.extend(self.clips.iter().map(|clip| (format!("the clip `{}`", clip.name), clip.at)));
        moments.extend(self.sounds.iter().map(|sound| (format!("the sound `{}`", sound.file), sound.at)));
        moments.extend(self.events.iter().map(|cue| (format!("the event `{}`", cue.name), cue.at)));
        if let Some((place, at)) = moments.iter().find(|(_, at)| !(0.0..=self.seconds).contains(at)) {
            return fail(format!("{place} is at {at} s, and the cutscene lasts {} s", self.seconds));
        }
        if let Some(clip) = self
            .clips
            .iter()
            .find(|clip| ![clip.speed, clip.blend].iter().all(|value| (0.0..=1.0e3).contains(value)))
        {
            return fail(format!("the clip `{}` needs a `speed` and a `blend` from 0 to 1000", clip.name));
        }
        if let Some(sound) = self.sounds.iter().find(|sound| !(0.0..=16.0).contains(&sound.volume)) {
            return fail(format!("the sound `{}` needs a `volume` from 0 to 16", sound.file));
        }
        for (number, shot) in (1..).zip(&self.shots) {
            let first = Key::between(&shot.keys, 0.0);
            if first.position.is_none() || first.look_at.or(first.turn).is_none() && shot.follow.is_none() {
                return fail(format!(
                    "shot {number} needs a key with a `position`, and one with a `look_at` or a `turn`"
                ));
            } else if !(0.0..=1.0e3).contains(&shot.blend) {
                return fail(format!("shot {number} needs a `blend` from 0 to 1000"));
            } else if let Some(name) =
                shot.follow.as_ref().filter(|name| self.position_of(name, 0.0).is_none())
            {
                return fail(format!("shot {number} follows `{name}`, and no track moves that"));
            }
        }
        let lists = self.tracks.iter_mut().chain(&mut self.player).map(|track| &mut track.keys);
        lists
            .chain(self.shots.iter_mut().map(|shot| &mut shot.keys))
            .for_each(|keys| keys.sort_by(|a, b| a.at.total_cmp(&b.at)));
        self.shots.sort_by(|a, b| a.keys[0].at.total_cmp(&b.keys[0].at));
        self.clips.sort_by(|a, b| a.at.total_cmp(&b.at));
        self.events.sort_by(|a, b| a.at.total_cmp(&b.at));
        Ok(self)
    }

    fn position_of(&self, name: &str, at: f32) -> Option<Vec3> {
        self.tracks
            .iter()
            .filter(|track| track.target == name)
            .find_map(|track| Key::between(&track.keys, at).position)
    }

    /// The camera at a moment. `from` is what the first shot blends from.
    pub fn camera(&self, stage: Placement, mut from: View, at: f32) -> View {
        // A view may come from a save, or from a camera that is sheared.
        if !from.rotation.is_normalized() {
            from.rotation = Quat::from_vec4(Vec4::from(from.rotation).normalize_or(Vec4::W));
        }
        let begun = self
            .shots
            .iter()
            .filter_map(|shot| Some((shot, shot.keys.first()?.at)))
            .filter(|(_, start)| *start <= at);
        begun.fold(from, |before, (shot, start)| {
            let key = Key::between(&shot.keys, at);
            let followed = shot.follow.as_ref().and_then(|name| self.position_of(name, at));
            let (eye, aim) = (
                key.position.unwrap_or_default(),
                followed.map(|at| at + key.look_at.unwrap_or_default()).or(key.look_at),
            );
            let rotation =
                aim.map(|aim| from.looking(eye, aim).rotation).or(key.rotation()).unwrap_or_default();
            let fov = key.fov.map_or(from.fov, f32::to_radians);
            let own = View {
                eye: stage.position + stage.rotation * eye,
                rotation: stage.rotation * rotation,
                fov,
                ..from
            };
            before.mix(&own, Ease::Smooth.share(start, start + shot.blend, at))
        })
    }
}
