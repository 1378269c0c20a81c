//! The hints at a bench, and the pointer for a player who has no mouse in hand.

use bevy::prelude::*;

use super::{AssemblyState, play::Sitter};
use crate::{
    overlay::{Overlays, Panel, Panels, visible_if},
    seat::{PerSeat, Seat},
    theme::{Looks, Theme},
    viewer::{HandPointer, Sightline},
};

/// Pixels across the pointer.
const POINTER_SIZE: f32 = 18.0;

#[derive(PartialEq)]
pub struct Help {
    has_part: bool,
}

impl Panel for Help {
    fn is_on(panels: &Panels) -> bool {
        panels.assembly
    }
}

#[derive(Component)]
pub struct Pointer(Seat);

pub fn show(
    puzzles: Query<(&Sitter, &AssemblyState)>,
    overlays: Overlays<Help>,
    hand: Option<Res<HandPointer>>,
    mut commands: Commands,
) {
    let looks = &overlays.looks;
    let theme = &looks.theme;
    for (seat, _) in overlays.sightlines.iter() {
        let puzzle =
            puzzles.iter().find(|(sitter, _)| sitter.seat == seat).and_then(|(_, state)| state.core());
        let has_part = puzzle.filter(|core| !core.is_finished()).map(|core| core.selected().is_some());
        let Some(root) = overlays.show(seat, has_part.map(|has_part| Help { has_part }), &mut commands)
        else {
            continue;
        };
        let controls = looks.controls_of(seat);
        let action = if has_part == Some(true) { "try-a-place" } else { "pick-a-part" };
        let is_by_hand = hand.is_some() && seat == Seat::FIRST;
        let hints = if is_by_hand {
            looks.hints(&[
                (looks.words.say("control-trigger"), action),
                (looks.words.say("control-drag"), "turn"),
            ])
        } else {
            let click = if looks.has_gamepad(seat) {
                looks.label(seat, controls.jump)
            } else {
                looks.words.say("control-click")
            };
            looks.hints(&[
                (click, action),
                (looks.say_either(seat, "control-drag", "control-right-stick"), "turn"),
                (looks.label(seat, controls.back), "leave"),
            ])
        };
        commands
            .entity(root)
            .with_child((Theme::foot(px(16)), children![(theme.card(default()), children![hints])]));
        if is_by_hand {
            continue;
        }
        let ring = Node {
            position_type: PositionType::Absolute,
            width: px(POINTER_SIZE),
            height: px(POINTER_SIZE),
            border: px(3).all(),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        let colours = (BorderColor::all(theme.ink), BackgroundColor(theme.paper.with_alpha(0.4)));
        commands.entity(root).with_child((Pointer(seat), ring, colours, Pickable::IGNORE));
    }
}

pub fn place_pointers(
    mut pointers: Query<(&Pointer, &mut Node, &mut Visibility)>,
    sitters: Query<&Sitter>,
    sightlines: PerSeat<Sightline>,
    looks: Looks,
) {
    for (&Pointer(seat), mut node, mut visibility) in &mut pointers {
        let Some(sitter) = sitters.iter().find(|sitter| sitter.seat == seat) else { continue };
        let corner = sightlines.get(seat).pixel(sitter.bench.pointer()) - POINTER_SIZE / 2.0;
        node.left = px(corner.x);
        node.top = px(corner.y);
        visibility.set_if_neq(visible_if(looks.has_gamepad(seat) || !sitter.bench.is_under_cursor()));
    }
}
