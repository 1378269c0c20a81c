//! Records fingers. Add [`CapturePlugin`], and spawn a [`Capture`]; take its `take` when you have enough.

use bevy::prelude::*;
pub use setpiece::capture::{CleanConfig, Take};
use setpiece::{
    capture::{Frame, joint, placement},
    world::Placement,
};

use crate::{
    schedule::{AddInTurn, SetpieceSystems, Turn},
    tracking::{Hands, TrackingPlugin},
};

/// Adds a frame to each [`Capture`] in every update. It brings [`TrackingPlugin`].
pub struct CapturePlugin;

/// A recording of the tracked fingers, in this entity's frame. As JSON, its take is what `setpiece take` reads.
#[derive(Component, Debug, Clone, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Capture {
    /// What has been recorded so far.
    pub take: Take,
}

crate::base::plugin!(CapturePlugin, build);

fn build(app: &mut App) {
    app.add_plugins(TrackingPlugin).add_in_turn(SetpieceSystems::Attend, Turn::Capture, record);
}

fn record(mut captures: Query<(&mut Capture, &Transform)>, (hands, time): (Res<Hands>, Res<Time<Real>>)) {
    for (mut capture, place) in captures.iter_mut().filter(|_| time.delta_secs() > 0.0) {
        let frame = Placement { position: place.translation, rotation: place.rotation };
        let local = |own: [f32; 7]| joint(frame.local(placement(&own)));
        let [left, right] = [0, 1].map(|hand| Some(Box::new(hands[hand].joints?.map(local))));
        let t =
            capture.take.frames.last().map_or(0.0, |last| (last.t + time.delta_secs()).max(last.t.next_up()));
        capture.take.frames.push(Frame { t, left, right });
    }
}
