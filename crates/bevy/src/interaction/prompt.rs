//! The key and the words over what has the focus.

use bevy::prelude::*;
use setpiece::{curves::ramp, gaze::Target};

use super::{Focus, Interactable};
use crate::{
    overlay::{Overlays, Panel, Panels},
    seat::{PerSeat, Seat},
    viewer::Sightline,
};

/// The part of the screen, from -1 to 1, that a prompt keeps within.
const LOWEST: Vec2 = Vec2::new(-0.6, -0.62);
const HIGHEST: Vec2 = Vec2::new(0.6, 0.6);
/// The most metres that it hangs under a thing's middle.
const FARTHEST_BELOW: f32 = 0.35;
/// Seconds in which it pops up.
const POP_TIME: f32 = 0.1;

#[derive(PartialEq)]
pub struct PromptPanel {
    thing: Entity,
    text: String,
}

impl Panel for PromptPanel {
    fn is_on(panels: &Panels) -> bool {
        panels.prompt
    }
}

#[derive(Component)]
pub struct Card {
    seat: Seat,
    /// Seconds on screen.
    age: f32,
}

pub fn draw(
    focuses: PerSeat<Focus>,
    things: Query<&Interactable>,
    overlays: Overlays<PromptPanel>,
    mut commands: Commands,
) {
    let looks = &overlays.looks;
    for (seat, focus) in focuses.iter() {
        let is_wanted = !focus.hides_prompt && overlays.sightlines.get(seat).is_free;
        let thing = focus.current().filter(|_| is_wanted);
        let prompt = thing.and_then(|thing| Some((thing, &things.get(thing).ok()?.prompt)));
        let wanted = prompt.map(|(thing, text)| PromptPanel { thing, text: text.clone() });
        if let (Some(root), Some((_, text))) = (overlays.show(seat, wanted, &mut commands), prompt) {
            let card = looks.theme.card(Node { position_type: PositionType::Absolute, ..default() });
            let key = looks.label(seat, looks.controls_of(seat).interact);
            let hint = looks.theme.hint(key, &looks.words.translate(text), 0.9);
            commands.spawn((Card { seat, age: 0.0 }, card, ChildOf(root))).with_child(hint);
        }
    }
}

pub fn place(
    mut cards: Query<(&mut Card, &mut Node, &mut UiTransform)>,
    focuses: PerSeat<Focus>,
    sightlines: PerSeat<Sightline>,
    time: Res<Time>,
) {
    for (mut card, mut node, mut transform) in &mut cards {
        let Some(target) = focuses.get(card.seat).target() else { continue };
        let pixel = pixel_under(target, sightlines.get(card.seat));
        node.left = px(pixel.x);
        node.top = px(pixel.y);
        *transform = UiTransform {
            scale: Vec2::splat(0.7 + 0.3 * ramp(0.0, POP_TIME, card.age)),
            ..UiTransform::from_translation(Val2::percent(-50, 25))
        };
        card.age += time.delta_secs();
    }
}

/// Under the thing, so that it hides neither that nor the middle of the view.
fn pixel_under(target: &Target, sightline: &Sightline) -> Vec2 {
    let below = target.centre() - sightline.view.rotation * Vec3::Y * target.radius().min(FARTHEST_BELOW);
    let at = sightline.ui.project(below).unwrap_or_default();
    sightline.pixel(at.clamp(LOWEST, HIGHEST)).round()
}
