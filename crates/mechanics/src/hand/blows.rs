//! A blow lands on several fingers over several steps, and is reported once.

use glam::Vec3;

use crate::{curves::elapsed, world::SurfaceId};

/// Seconds that are counted as one blow, and that the hand must be away before the next.
const BLOW_TIME: f32 = 0.05;
const APART_TIME: f32 = 0.1;
/// Under either of these a meeting is a touch: metres a second, and newton seconds.
const GENTLE_SPEED: f32 = 0.3;
const FAINT_IMPULSE: f32 = 0.02;

/// What a hand did to a body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blow {
    /// What it struck.
    pub body: SurfaceId,
    /// Where.
    pub point: Vec3,
    /// What the body was given, in newton seconds.
    pub impulse: Vec3,
}

#[derive(Debug, Clone, Copy)]
struct Meeting {
    blow: Blow,
    is_unreported: bool,
    age: f32,
    apart: f32,
}

/// The bodies that a hand touches, or has just touched.
#[derive(Debug, Clone, Default)]
pub struct Blows {
    meetings: Vec<Meeting>,
    landed: Vec<Blow>,
}

impl Blows {
    /// Adds one part's contact in this step, with the speed along its normal. Pass no speed for the hand's own load.
    pub fn touch(&mut self, contact: Blow, speed: f32) {
        if let Some(meeting) = self.meetings.iter_mut().find(|meeting| meeting.blow.body == contact.body) {
            meeting.blow.impulse += contact.impulse;
            meeting.apart = 0.0;
        } else {
            let is_unreported = speed.abs() > GENTLE_SPEED;
            self.meetings.push(Meeting { blow: contact, is_unreported, age: 0.0, apart: 0.0 });
        }
    }

    /// Ends a step, and gives the blows that are now whole.
    pub fn step(&mut self, seconds: f32) -> &[Blow] {
        self.landed.clear();
        for meeting in &mut self.meetings {
            meeting.age += elapsed(seconds);
            meeting.apart += elapsed(seconds);
            if meeting.is_unreported && meeting.age >= BLOW_TIME {
                meeting.is_unreported = false;
                if meeting.blow.impulse.length() > FAINT_IMPULSE {
                    self.landed.push(meeting.blow);
                }
            }
        }
        self.meetings.retain(|meeting| meeting.apart < APART_TIME);
        &self.landed
    }
}
