//! What a level tells the game.

use bevy::prelude::*;
use setpiece::logic::{Event, EventKind};

use super::LevelState;

/// Triggered on a level's root once its things work, and again after each reload. Spawn the player then.
#[derive(EntityEvent, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LevelReady {
    /// The root.
    pub entity: Entity,
    /// Where the level's first start is, and which way it faces.
    pub start: Option<Transform>,
}

/// Triggered on a level's root when it cannot be read. Its things do nothing, unless an earlier load of a file stands.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelFailed {
    /// The root.
    pub entity: Entity,
    /// The file, the place in it and the cause. It is logged too.
    pub reason: String,
}

impl LevelFailed {
    pub(super) fn report(entity: Entity, reason: String, commands: &mut Commands) {
        error!("the level does not work: {reason}");
        commands.entity(entity).try_remove::<crate::save::Building>();
        commands.trigger(Self { entity, reason });
    }
}

/// What happened to a thing, or what it did to a visitor.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum LevelEvent {
    /// It was opened, pressed, entered, taken, read or defeated. A teleporter has sent its visitor on.
    SetOff {
        /// The thing's node.
        thing: Entity,
        /// Who did it. None when a signal or the game did.
        visitor: Option<Entity>,
    },
    /// A visitor came to it without its key.
    Locked {
        /// The thing's node.
        thing: Entity,
        /// Who came.
        visitor: Entity,
    },
    /// Another thing fired it.
    Fired {
        /// The thing's node.
        thing: Entity,
        /// The other's.
        by: Entity,
    },
    /// Another thing removed it.
    Removed {
        /// The thing's node.
        thing: Entity,
        /// The other's.
        by: Entity,
    },
    /// A mover left a stop.
    Departed {
        /// The mover's node.
        thing: Entity,
    },
    /// A mover came to rest.
    Arrived {
        /// The mover's node.
        thing: Entity,
        /// Which of its stops it is at. It began at 0.
        stop: usize,
    },
    /// A visitor stepped on a jump pad.
    Threw {
        /// The pad's node.
        thing: Entity,
        /// Who was thrown.
        visitor: Entity,
    },
    /// It hurt a visitor.
    Hurt {
        /// The thing's node.
        thing: Entity,
        /// Who was hurt.
        visitor: Entity,
        /// How much, in this step.
        damage: f32,
    },
    /// It burnt or crushed a visitor. What comes of that is the game's choice.
    Killed {
        /// The thing's node.
        thing: Entity,
        /// Who was killed.
        visitor: Entity,
    },
}

crate::events::entity_event!(
    LevelEvent,
    thing in Self::SetOff { thing, .. }
        | Self::Locked { thing, .. }
        | Self::Fired { thing, .. }
        | Self::Removed { thing, .. }
        | Self::Departed { thing }
        | Self::Arrived { thing, .. }
        | Self::Threw { thing, .. }
        | Self::Hurt { thing, .. }
        | Self::Killed { thing, .. }
);

impl LevelEvent {
    /// An event of the core, with entities for its ids.
    pub(super) fn of(event: &Event, level: &LevelState) -> Option<Self> {
        let thing = level.node(event.thing)?;
        let visitor = event.visitor.and_then(|index| Some(level.guests.get(index)?.entity));
        Some(match event.kind {
            EventKind::SetOff => Self::SetOff { thing, visitor },
            EventKind::Locked => Self::Locked { thing, visitor: visitor? },
            EventKind::Fired(by) => Self::Fired { thing, by: level.node(by)? },
            EventKind::Removed(by) => Self::Removed { thing, by: level.node(by)? },
            EventKind::Departed => Self::Departed { thing },
            EventKind::Arrived(stop) => Self::Arrived { thing, stop },
            EventKind::Threw => Self::Threw { thing, visitor: visitor? },
            EventKind::Hurt(damage) => Self::Hurt { thing, visitor: visitor?, damage },
            EventKind::Killed => Self::Killed { thing, visitor: visitor? },
            _ => return None,
        })
    }
}
