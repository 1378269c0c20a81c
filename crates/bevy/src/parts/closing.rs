//! A room that closes in against the clock.

use avian3d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::parts::Countdown;

use super::{Home, PartEvent, home::Slider};

/// A room's time limit. Start it through its [`ClosingState`].
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(ClosingState)]
pub struct ClosingRoom {
    /// How long its walls take to come all the way in.
    pub seconds: f32,
}

impl Default for ClosingRoom {
    fn default() -> Self {
        Self { seconds: 120.0 }
    }
}

/// A [`ClosingRoom`]'s time: start it, stop it, or give some back.
#[derive(Component, Debug, Clone, Copy, Default, Deref, DerefMut, Serialize, Deserialize)]
pub struct ClosingState(Countdown);

/// A wall or a ceiling, with a collider, that moves with a room's time and pushes what is in its way.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(RigidBody::Kinematic, TransformInterpolation, Home)]
pub struct ClosingWall {
    /// The entity with the [`ClosingRoom`].
    #[entities]
    pub room: Option<Entity>,
    /// How far it has moved when the time is up, in the world.
    pub travel: Vec3,
}

/// Beside a [`ClosingWall`], makes it stand still and then catch up in a jolt.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Lurching {
    /// Seconds from one lurch to the next.
    pub period: f32,
}

pub(super) fn close(
    mut rooms: Query<(Entity, &ClosingRoom, &mut ClosingState)>,
    mut walls: Query<(&ClosingWall, Option<&Lurching>, Slider)>,
    time: Res<Time>,
    mut events: MessageWriter<PartEvent>,
) {
    for (entity, room, mut state) in &mut rooms {
        events.write_batch(state.step(room.seconds, time.delta_secs()).then_some(PartEvent::Closed(entity)));
    }
    for (wall, lurching, mut slider) in &mut walls {
        let period = lurching.map_or(0.0, |lurching| lurching.period);
        let share = wall
            .room
            .and_then(|room| rooms.get(room).ok())
            .map_or(0.0, |(_, room, state)| state.lurched(period).max(0.0) / room.seconds.max(1e-3));
        slider.slide_to(wall.travel * share, time.delta_secs());
    }
}
