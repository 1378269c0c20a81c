//! Gives the core each hand's contacts, and reports its blows.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::hand::{self, Blow};

use super::{Grip, HandEvent, PartOf, Parts};
use crate::{entity_of, surface_of};

#[derive(Component, Default)]
pub struct Blows(hand::Blows);

pub fn report(
    mut hands: Query<(Entity, &Parts, &Grip, &mut Blows)>,
    fingers: Query<&PartOf>,
    contacts: Collisions,
    time: Res<Time>,
    mut events: MessageWriter<HandEvent>,
) {
    for (hand, parts, grip, mut blows) in &mut hands {
        for part in [hand].into_iter().chain(parts.iter()) {
            for pair in
                contacts.collisions_with(part).filter(|pair| pair.total_normal_impulse_magnitude() > 0.0)
            {
                let Some(contact) = pair.find_deepest_contact() else { continue };
                let (sign, body) = if pair.collider1 == part {
                    (1.0, pair.body2.unwrap_or(pair.collider2))
                } else {
                    (-1.0, pair.body1.unwrap_or(pair.collider1))
                };
                let body = fingers.get(body).map_or(body, |finger| finger.0);
                // Avian adds each substep's impulse to the total twice: when it solves, and when it relaxes.
                let impulse = pair.total_normal_impulse() * sign / 2.0;
                let speed = if grip.held() == Some(body) { 0.0 } else { contact.normal_speed };
                blows.0.touch(Blow { body: surface_of(body), point: contact.point, impulse }, speed);
            }
        }
        for &Blow { body, point, impulse } in blows.0.step(time.delta_secs()) {
            events.write(HandEvent::Hit { hand, body: entity_of(body), point, impulse });
        }
    }
}
