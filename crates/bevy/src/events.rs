//! Lets each mechanic's messages be observed on their entity too.

use bevy::{ecs::event::EntityTrigger, prelude::*};

use crate::schedule::{AddInTurn, SetpieceSystems, Turn};

/// Makes a message an event of the entity that a pattern finds in it.
macro_rules! entity_event {
    ($event:ty, $entity:ident in $pattern:pat) => {
        impl bevy::ecs::event::Event for $event {
            type Trigger<'a> = bevy::ecs::event::EntityTrigger;
        }

        impl bevy::ecs::event::EntityEvent for $event {
            fn event_target(&self) -> bevy::ecs::entity::Entity {
                match *self {
                    $pattern => $entity,
                }
            }
        }
    };
    ($event:ty: $($variant:ident),+) => {
        crate::events::entity_event!($event, entity in $(Self::$variant(entity, ..))|+);
    };
}

pub(crate) use entity_event;

pub(crate) trait AddEntityMessage {
    /// Adds a message that is also triggered, later in the frame in which it is written.
    fn add_entity_message<E>(&mut self) -> &mut Self
    where
        E: Message + Clone + for<'a> Event<Trigger<'a> = EntityTrigger>;
}

impl AddEntityMessage for App {
    fn add_entity_message<E>(&mut self) -> &mut Self
    where
        E: Message + Clone + for<'a> Event<Trigger<'a> = EntityTrigger>,
    {
        if self.world().contains_resource::<Triggered<E>>() {
            return self;
        }
        let trigger = |mut messages: MessageReader<E>, mut commands: Commands| {
            for message in messages.read() {
                commands.trigger(message.clone());
            }
        };
        self.insert_resource(Triggered::<E>(default())).add_message::<E>().add_in_turn(
            SetpieceSystems::Settle,
            Turn::Events,
            trigger,
        )
    }
}

/// Says that a message is triggered already, since two plugins may have the same one.
#[derive(Resource)]
struct Triggered<E: Message>(std::marker::PhantomData<E>);
