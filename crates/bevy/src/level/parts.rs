//! Things whose nodes have a [`Gate`] or a [`Pickup`] too. The part moves or takes such a thing, and the logic only
//! follows it, so that its targets still fire and its marker is kept.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{LevelEvent, LevelState, LevelThing, ThingState};
use crate::{
    parts::{Gate, PartEvent, Pickup},
    viewer::Sightline,
};

/// On the node of such a thing, with its state in the logic when the two last agreed.
#[derive(Component)]
pub(super) struct HandedOver(ThingState);

pub(super) fn hand_over(
    things: Query<(Entity, &LevelThing), (Or<(With<Gate>, With<Pickup>)>, Without<HandedOver>)>,
    mut levels: Query<&mut LevelState>,
    mut commands: Commands,
) {
    for (entity, thing) in &things {
        let Ok(mut level) = levels.get_mut(thing.level) else { continue };
        let Some(node) = level.nodes.get_mut(thing.id) else { continue };
        node.is_handed_over = true;
        if let Some(body) = node.body.take() {
            commands.entity(body.entity).try_despawn();
        }
        for &member in &node.members {
            if let Ok(mut member) = commands.get_entity(member) {
                member.try_remove::<ColliderDisabled>();
            }
        }
        commands.entity(entity).try_insert(HandedOver(level.state.thing(thing.id)));
        level.wire();
    }
}

/// Tells the logic what each part has done, and the part what the logic has.
pub(super) fn mirror(
    mut things: Query<(&LevelThing, &mut HandedOver, Option<&mut Gate>, Option<&mut Pickup>)>,
    mut levels: Query<&mut LevelState>,
    mut part_events: MessageReader<PartEvent>,
    mut events: MessageWriter<LevelEvent>,
    sightline: Res<Sightline>,
) {
    for event in part_events.read() {
        if let PartEvent::Locked(gate) = *event
            && let Ok((thing, ..)) = things.get(gate)
            && let Ok(mut level) = levels.get_mut(thing.level)
            && let Some(state) = level.state.thing_mut(thing.id)
        {
            state.is_tried = true;
            if let Some(visitor) = sightline.body.or(sightline.viewer) {
                events.write(LevelEvent::Locked { thing: gate, visitor });
            }
        }
    }
    for (thing, mut agreed, gate, pickup) in &mut things {
        let Ok(mut level) = levels.get_mut(thing.level) else { continue };
        let state = level.state.thing(thing.id);
        // A snapshot restores the part too, so a change that it made is no signal.
        let earlier = if level.is_restored { state } else { agreed.0 };
        let mut is_done = false;
        if let Some(mut gate) = gate {
            if state.times_set_off > earlier.times_set_off {
                gate.is_open = true;
            }
            is_done = gate.is_open;
        } else if let Some(mut pickup) = pickup {
            if state.is_gone && !earlier.is_gone {
                pickup.count = 0;
            }
            is_done = pickup.count == 0;
        }
        if is_done && !state.is_done() {
            level.set_off(thing.id);
        } else if !is_done
            && state.is_done()
            && let Some(state) = level.state.thing_mut(thing.id)
        {
            // The game has shut the gate, or put the pickup back.
            *state = ThingState::default();
        }
        agreed.0 = level.state.thing(thing.id);
    }
}
