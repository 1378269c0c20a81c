//! A blow lands on several fingers over several steps, and is reported once.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{Grip, HandEvent, PartOf, Parts};

/// Seconds that are counted as one blow, and that the hand must be away before the next.
const BLOW: f32 = 0.05;
const APART: f32 = 0.1;
/// Under either of these a meeting is a touch: metres a second, and newton seconds.
const GENTLE: f32 = 0.3;
const FAINT: f32 = 0.02;

struct Blow {
    body: Entity,
    point: Vec3,
    impulse: Vec3,
    is_hard: bool,
    age: f32,
    apart: f32,
}

#[derive(Component, Default)]
pub struct Blows(Vec<Blow>);

pub fn report(
    mut hands: Query<(Entity, &Parts, &Grip, &mut Blows)>,
    fingers: Query<&PartOf>,
    contacts: Collisions,
    time: Res<Time>,
    mut events: MessageWriter<HandEvent>,
) {
    for (hand, parts, grip, mut blows) in &mut hands {
        for (part, pair) in [hand]
            .into_iter()
            .chain(parts.iter())
            .flat_map(|part| contacts.collisions_with(part).map(move |pair| (part, pair)))
        {
            let (sign, body) = if pair.collider1 == part {
                (1.0, pair.body2.unwrap_or(pair.collider2))
            } else {
                (-1.0, pair.body1.unwrap_or(pair.collider1))
            };
            let body = fingers.get(body).map_or(body, |finger| finger.0);
            let Some(contact) =
                pair.find_deepest_contact().filter(|_| pair.total_normal_impulse_magnitude() > 0.0)
            else {
                continue;
            };
            let index = blows.0.iter().position(|blow| blow.body == body).unwrap_or(blows.0.len());
            if index == blows.0.len() {
                let is_hard = contact.normal_speed.abs() > GENTLE && grip.held() != Some(body);
                blows.0.push(Blow {
                    body,
                    point: contact.point,
                    impulse: Vec3::ZERO,
                    is_hard,
                    age: 0.0,
                    apart: 0.0,
                });
            }
            // Avian adds each substep's impulse to the total twice: when it solves, and when it relaxes.
            blows.0[index].impulse += pair.total_normal_impulse() * sign / 2.0;
            blows.0[index].apart = 0.0;
        }
        blows.0.retain_mut(|blow| {
            (blow.age, blow.apart) = (blow.age + time.delta_secs(), blow.apart + time.delta_secs());
            if blow.age >= BLOW && std::mem::take(&mut blow.is_hard) && blow.impulse.length() > FAINT {
                events.write(HandEvent::Hit {
                    hand,
                    body: blow.body,
                    point: blow.point,
                    impulse: blow.impulse,
                });
            }
            blow.apart < APART
        });
    }
}
