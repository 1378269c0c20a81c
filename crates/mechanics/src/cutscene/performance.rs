//! One playing of a cutscene: whether it has begun or ended, and who and what is in it.

use std::ops::{Deref, DerefMut};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Cue, Playhead, SoundCue, Timeline};
use crate::{gaze::View, world::Placement};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Waiting,
    Playing,
    Over,
}

/// Where a cutscene has got to. Through its [`Playhead`] it is paused, sought and skipped.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    playhead: Playhead,
    stage: Stage,
    /// The view that its first shot blends from.
    from: Option<View>,
    /// Whether its things have been posed since it was restored.
    #[serde(skip)]
    is_posed: bool,
}

impl Deref for Performance {
    type Target = Playhead;

    fn deref(&self) -> &Playhead {
        &self.playhead
    }
}

impl DerefMut for Performance {
    fn deref_mut(&mut self) -> &mut Playhead {
        &mut self.playhead
    }
}

impl Performance {
    /// Plays it from the start.
    pub fn play(&mut self) {
        *self = Self { stage: Stage::Playing, ..Self::default() };
    }

    /// Plays it from where its playhead is, unless it has begun before.
    pub fn begin(&mut self) {
        if self.stage == Stage::Waiting {
            self.stage = Stage::Playing;
        }
    }

    /// Ends it, because its timeline cannot be had.
    pub fn abandon(&mut self) {
        self.stage = Stage::Over;
    }

    /// Whether it has begun, and not ended.
    pub fn is_playing(&self) -> bool {
        self.stage == Stage::Playing
    }

    /// Whether it has ended.
    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    /// Whether its things are to be posed now. One that is restored to before it began puts back what it has moved.
    pub fn needs_posing(&self, has_moved_things: bool) -> bool {
        self.is_playing() || (!self.is_posed && (self.is_over() || has_moved_things))
    }

    /// Moves it on, and gives the cues that are now due. Its first step takes no time, so that its first frame is drawn.
    pub fn step<'a>(
        &mut self,
        timeline: &'a Timeline,
        players_view: View,
        seconds: f32,
    ) -> impl Iterator<Item = &'a Cue> + use<'a> {
        let seconds = if self.from.is_some() { seconds } else { 0.0 };
        self.from.get_or_insert(players_view);
        self.playhead.step(timeline, seconds)
    }

    /// Where it puts the camera, for a stage at a place. None if it has no shots.
    pub fn camera(&self, timeline: &Timeline, stage: Placement) -> Option<View> {
        let from = self.from.filter(|_| !timeline.shots.is_empty())?;
        Some(timeline.camera(stage, from, self.seconds()))
    }

    /// Says that its things have been posed, and whether every track has found its own. True if it has now ended.
    pub fn posed(&mut self, timeline: &Timeline, is_cast_whole: bool) -> bool {
        // After a restore, things that are still loading must be waited for.
        self.is_posed = self.is_playing() || is_cast_whole;
        let ends = self.is_playing() && self.is_at_end(timeline);
        if ends {
            self.stage = Stage::Over;
        }
        ends
    }
}

/// Keeps a cutscene's sounds in step with its playhead.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Soundtrack {
    jumps: u32,
    seconds: f32,
    has_jumped: bool,
}

impl Soundtrack {
    /// Follows a step. True if the playhead has jumped, so that every sound must stop.
    pub fn follow(&mut self, performance: &Performance) -> bool {
        let has_jumped = self.jumps != performance.jumps()
            || self.seconds > performance.seconds()
            || !performance.is_posed;
        *self = Self { jumps: performance.jumps(), seconds: performance.seconds(), has_jumped };
        has_jumped
    }

    /// For a sound that has not begun: its delay if it begins now. That is negative for one that was jumped into.
    pub fn delay(&self, cue: &SoundCue, performance: &Performance, timeline: &Timeline) -> Option<f32> {
        let is_skipped = self.has_jumped && performance.is_at_end(timeline);
        if cue.at > self.seconds || is_skipped {
            return None;
        }
        Some(if self.has_jumped { cue.at - self.seconds } else { 0.0 })
    }
}

impl Timeline {
    /// The names of the things that it moves, animates or sounds from.
    pub fn targets(&self) -> impl Iterator<Item = &String> {
        let tracks = self.tracks.iter().map(|track| &track.target);
        let clips = self.clips.iter().map(|clip| &clip.target);
        tracks.chain(clips).chain(self.sounds.iter().filter_map(|sound| sound.target.as_ref()))
    }
}

/// Of the things that have a target's name, each with its place, the one that is meant: the nearest to the stage.
pub fn bind<Thing>(stage: Vec3, namesakes: impl IntoIterator<Item = (Thing, Vec3)>) -> Option<Thing> {
    let nearest =
        namesakes.into_iter().min_by(|(_, a), (_, b)| a.distance(stage).total_cmp(&b.distance(stage)));
    nearest.map(|(thing, _)| thing)
}
