//! Finds the conversation that each player is reading, and gives it their input.

use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::dialogue::{TypewriterConfig, share_of_range};

use super::{Conversation, Speaker};
use crate::{
    config::Checker,
    input::{Controls, Presses},
    interaction::{Focus, Interactable},
    seat::{PerSeat, PerSeatMut, Seat, Seated, UsedBy},
    viewer::Sightline,
};

const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};
/// The notches of the wheel that move to another choice.
const NOTCH: f32 = 0.5;
/// Radians from a speaker beyond which a player who looks at something usable has turned to that.
const TURNED_AWAY: f32 = 0.7;

/// The choice that a player's cursor, or the middle of their view, has just come to; and the one that it is on.
#[derive(Resource, Default)]
pub struct Pointed {
    pub arrived: Option<usize>,
    pub resting: Option<usize>,
}

impl Seated for Pointed {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Talker {
    entity: Entity,
    speaker: &'static Speaker,
    place: &'static GlobalTransform,
    used_by: Option<&'static UsedBy>,
    conversation: &'static mut Conversation,
    interactable: &'static mut Interactable,
}

/// The conversation to show. It and a prompt share one key, so only one of them is ever shown: the conversation, until
/// the player turns from its speaker to something that can be used.
fn nearest(talkers: &Query<Talker>, seat: Seat, sightline: &Sightline, focus: &Focus) -> Option<Entity> {
    let forward = sightline.own.rotation * Vec3::NEG_Z;
    let mut nearest: Option<(Entity, f32)> = None;
    for talker in talkers {
        let to_speaker = talker.place.transform_point(talker.speaker.head) - sightline.head;
        let distance = to_speaker.length();
        let has_turned_away = focus.has_candidate() && forward.angle_between(to_speaker) > TURNED_AWAY;
        if UsedBy::seat(talker.used_by) == seat
            && !has_turned_away
            && talker.conversation.core.is_reading()
            && let Some(share) = share_of_range(distance, talker.speaker.range, talker.conversation.is_shown)
            && nearest.is_none_or(|(_, least)| share < least)
        {
            nearest = Some((talker.entity, share));
        }
    }
    nearest.filter(|_| sightline.is_free).map(|(entity, _)| entity)
}

pub fn listen(
    mut talkers: Query<Talker>,
    sightlines: PerSeat<Sightline>,
    mut presses: Presses,
    controls: PerSeat<Controls>,
    pointed: PerSeat<Pointed>,
    mut focuses: PerSeatMut<Focus>,
    mut checker: Checker,
) {
    for (seat, sightline) in sightlines.iter() {
        let shown = nearest(&talkers, seat, sightline, focuses.get(seat));
        focuses.get_mut(seat).is_overruled = shown.is_some();
        for mut talker in talkers.iter_mut().filter(|talker| UsedBy::seat(talker.used_by) == seat) {
            let conversation = talker.conversation.bypass_change_detection();
            let was_shown = std::mem::replace(&mut conversation.is_shown, shown == Some(talker.entity));
            let is_open = conversation.is_open();
            let was_open = std::mem::replace(&mut conversation.hides_prompt, is_open);
            if (was_open || is_open) && talker.interactable.enabled == is_open {
                talker.interactable.enabled = !is_open;
            }
            if !(was_shown && conversation.is_shown && presses.is_playing(seat)) {
                continue;
            }
            if talker.speaker.can_leave && presses.take_for(seat, controls.get(seat).back) {
                talker.conversation.leave();
            } else {
                let config = checker.valid(talker.entity, &talker.speaker.typewriter);
                obey(
                    &mut talker.conversation,
                    &config,
                    seat,
                    &mut presses,
                    controls.get(seat),
                    pointed.get(seat),
                );
            }
        }
    }
}

fn obey(
    conversation: &mut Conversation,
    config: &TypewriterConfig,
    seat: Seat,
    presses: &mut Presses,
    controls: &Controls,
    pointed: &Pointed,
) {
    let input = presses.of(seat);
    let choices = conversation.choices().len();
    let page = conversation.core.page_mut();
    if let Some(choice) = pointed.arrived {
        page.pick(choice);
    }
    if input.tapped(controls.choose[0]) || input.wheel() > NOTCH {
        page.pick_next(false);
    }
    if input.tapped(controls.choose[1]) || input.wheel() < -NOTCH {
        page.pick_next(true);
    }
    if let Some(choice) = DIGITS.into_iter().take(choices).position(|key| input.key_tapped(key)) {
        conversation.choose(choice);
        return;
    }
    let is_clicked = (choices == 0 || pointed.resting.is_some()) && presses.take_click_for(seat);
    if is_clicked && let Some(choice) = pointed.resting {
        page.pick(choice);
    }
    if is_clicked || presses.take_for(seat, controls.interact) {
        conversation.core.press(config);
    }
}
