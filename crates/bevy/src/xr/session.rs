//! What the runtime says of its session, and what follows for the app.

use std::time::Duration;

use bevy::prelude::*;
use bevy_mod_openxr::{
    init::should_run_frame_loop,
    poll_events::{OxrEventHandlerExt, OxrEventIn},
    resources::OxrSessionStarted,
};
use openxr::{Event, SessionState};

use super::XrEvent;

/// With no frames to wait for, nothing else holds the app back.
const REST: Duration = Duration::from_millis(20);

/// The time at which the tracking space will move, once the player has asked to recentre it.
#[derive(Resource, Default)]
pub struct Recentring(pub Option<openxr::Time>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Recentring>()
        .add_oxr_event_handler(hear)
        .add_systems(Last, (|| std::thread::sleep(REST)).run_if(not(should_run_frame_loop)));
}

fn hear(
    event: OxrEventIn,
    mut recentring: ResMut<Recentring>,
    (mut had_focus, mut started): (Local<bool>, ResMut<OxrSessionStarted>),
    (mut events, mut exit): (MessageWriter<XrEvent>, MessageWriter<AppExit>),
) {
    let state = match *event {
        Event::SessionStateChanged(change) => change.state(),
        Event::InstanceLossPending(_) => SessionState::LOSS_PENDING,
        Event::ReferenceSpaceChangePending(change) => {
            recentring.0 = Some(change.change_time());
            return;
        }
        _ => return,
    };
    if std::mem::replace(&mut *had_focus, state == SessionState::FOCUSED) && !*had_focus {
        events.write(XrEvent::LostFocus);
    }
    if state == SessionState::EXITING {
        exit.write(AppExit::Success);
    } else if state == SessionState::LOSS_PENDING {
        error!("the OpenXR runtime has lost the headset");
        // Or bevy_mod_openxr would wait for another frame, and panic.
        started.0 = false;
        exit.write(AppExit::error());
    }
}
