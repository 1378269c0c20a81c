//! The key and the words over what has the focus.

use bevy::prelude::*;
use setpiece::curves::ramp;

use super::{Focus, Interactable};
use crate::{theme::Looks, viewer::Sightline};

/// With the thing that it is for, and its seconds on screen.
#[derive(Component)]
pub struct Prompt(Entity, f32);

pub fn draw(
    (focus, things): (Res<Focus>, Query<Ref<Interactable>>),
    mut prompts: Query<(Entity, &mut Prompt, &mut Node, &mut UiTransform)>,
    (looks, sightline, time): (Looks, Res<Sightline>, Res<Time>),
    mut commands: Commands,
) {
    let shown = focus
        .current()
        .filter(|_| !focus.hides_prompt && sightline.is_free)
        .and_then(|entity| Some((entity, things.get(entity).ok()?)));
    let place = |node: &mut Node, transform: &mut UiTransform, seconds: f32| {
        let Some(target) = focus.target() else { return };
        // Under the thing, so that it hides neither that nor the middle of the view.
        let below = target.centre() - sightline.view.rotation * Vec3::Y * target.radius().min(0.35);
        let at = sightline
            .view
            .project(below)
            .unwrap_or_default()
            .clamp(Vec2::new(-0.6, -0.62), Vec2::new(0.6, 0.6));
        (node.left, node.top) = (px(sightline.pixel(at).x.round()), px(sightline.pixel(at).y.round()));
        *transform = UiTransform {
            scale: Vec2::splat(0.7 + 0.3 * ramp(0.0, 0.1, seconds)),
            ..UiTransform::from_translation(Val2::percent(-50, 25))
        };
    };
    let mut is_up = false;
    for (entity, mut prompt, mut node, mut transform) in &mut prompts {
        if shown.as_ref().is_some_and(|(own, thing)| *own == prompt.0 && !thing.is_changed())
            && !looks.is_changed()
        {
            (prompt.1, is_up) = (prompt.1 + time.delta_secs(), true);
            place(&mut node, &mut transform, prompt.1);
        } else {
            commands.entity(entity).try_despawn();
        }
    }
    if let Some((entity, thing)) = shown.filter(|_| !is_up) {
        let (mut card, mut transform) =
            (looks.theme.card(Node { position_type: PositionType::Absolute, ..default() }), default());
        place(&mut card.0, &mut transform, 0.0);
        let hint = looks.theme.hint(looks.controls.interact.label(*looks.device), &thing.prompt, 0.9);
        commands.spawn((Prompt(entity, 0.0), card, transform)).with_child(hint);
    }
}
