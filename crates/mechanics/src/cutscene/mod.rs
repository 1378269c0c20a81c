//! Cutscenes. A [`Timeline`] is a function of time alone, so it gives the same state at a moment however that
//! was come to. A [`Playhead`] moves through it, and fires each event once.

mod keys;
mod performance;
mod timeline;

use serde::{Deserialize, Serialize};

pub use self::{
    keys::{Key, Track},
    performance::{Performance, Soundtrack, bind},
    timeline::{Clip, Cue, Shot, SoundCue, Timeline, TimelineError},
};

/// Where a cutscene has got to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Playhead {
    /// Whether its time stands still.
    pub is_paused: bool,
    seconds: f32,
    /// The latest moment whose events have fired.
    fired: Option<f32>,
    jumps: u32,
}

impl Playhead {
    /// Seconds from the start.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// Goes to a moment. Events that it passes fire in the next step, unless they have fired before.
    pub fn seek(&mut self, seconds: f32) {
        (self.seconds, self.jumps) =
            (if seconds > 0.0 { seconds.min(f32::MAX) } else { 0.0 }, self.jumps.wrapping_add(1));
    }

    /// Goes to the end.
    pub fn skip(&mut self) {
        self.seek(f32::MAX);
        self.is_paused = false;
    }

    /// Changes with each seek or skip, so that sounds can be started again in the right place.
    pub fn jumps(&self) -> u32 {
        self.jumps
    }

    /// Whether it is at the end, and every event has fired.
    pub fn is_at_end(&self, timeline: &Timeline) -> bool {
        !self.is_paused && self.seconds >= timeline.seconds && self.fired >= Some(timeline.seconds)
    }

    /// Moves on, and gives the events that are now due, in order.
    pub fn step<'a>(
        &mut self,
        timeline: &'a Timeline,
        seconds: f32,
    ) -> impl Iterator<Item = &'a Cue> + use<'a> {
        self.seconds = (self.seconds.max(0.0) + if self.is_paused { 0.0 } else { seconds.max(0.0) })
            .min(timeline.seconds);
        let (fired, now) = (self.fired, self.seconds);
        self.fired = Some(fired.map_or(now, |fired| fired.max(now)));
        timeline.events.iter().filter(move |cue| Some(cue.at) > fired && cue.at <= now)
    }
}
