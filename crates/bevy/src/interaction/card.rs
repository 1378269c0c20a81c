//! The card and the lamp of a thing that is inspected.

use std::f32::consts::PI;

use bevy::prelude::*;
use setpiece::interaction::Held;

use super::{Inspectable, Inspecting};
use crate::{
    overlay::{Overlays, Panel, Panels},
    seat::{PerSeat, Seat, UsedBy},
    theme::Theme,
    viewer::Sightline,
};

/// From the eye to the lamp, as shares of the distance to the thing.
const LAMP_OFFSET: Vec3 = vec3(-0.3, 0.4, 0.0);

#[derive(PartialEq)]
pub struct CardPanel {
    title: String,
    text: String,
}

impl Panel for CardPanel {
    fn is_on(panels: &Panels) -> bool {
        panels.inspection
    }
}

type Things<'w, 's> = Query<'w, 's, (&'static Inspectable, &'static Inspecting, Option<&'static UsedBy>)>;

fn held_by<'a>(things: &'a Things, seat: Seat) -> Option<(&'a Inspectable, Held)> {
    let (thing, inspecting, _) = things.iter().find(|&(.., used_by)| UsedBy::seat(used_by) == seat)?;
    Some((thing, inspecting.drawn?.1))
}

pub fn draw(things: Things, overlays: Overlays<CardPanel>, mut commands: Commands) {
    let looks = &overlays.looks;
    let theme = &*looks.theme;
    for (seat, _) in overlays.sightlines.iter() {
        let thing = held_by(&things, seat).filter(|(_, held)| held.lift == 1.0).map(|(thing, _)| thing);
        let wanted = thing.map(|thing| CardPanel { title: thing.title.clone(), text: thing.text.clone() });
        let (Some(root), Some(thing)) = (overlays.show(seat, wanted, &mut commands), thing) else { continue };
        let column = Node {
            flex_direction: FlexDirection::Column,
            align_items: AlignItems::Center,
            row_gap: px(8),
            max_width: px(theme.text_size * 34.0),
            ..default()
        };
        let foot = commands.spawn((Theme::foot(px(24)), ChildOf(root))).id();
        let mut card = commands.spawn((theme.card(column), ChildOf(foot)));
        for (text, share, colour) in [(&thing.title, 1.1, theme.accent), (&thing.text, 0.9, theme.ink)] {
            if !text.is_empty() {
                let words = theme.words(looks.words.translate(text), share, colour);
                card.with_child((words, TextLayout::justify(Justify::Center)));
            }
        }
        card.with_child(looks.hints(&[
            (looks.say_either(seat, "control-mouse", "control-stick"), "turn"),
            (looks.label(seat, looks.controls_of(seat).interact), "put-back"),
        ]));
    }
}

#[derive(Component)]
pub struct Lamp(Seat);

pub fn light(
    things: Things,
    lamps: Query<(Entity, &Lamp)>,
    sightlines: PerSeat<Sightline>,
    mut commands: Commands,
) {
    for (seat, Sightline { view, .. }) in sightlines.iter() {
        let lamp = lamps.iter().find(|(_, lamp)| lamp.0 == seat).map(|(entity, _)| entity);
        let Some((thing, held)) = held_by(&things, seat) else {
            if let Some(lamp) = lamp {
                commands.entity(lamp).try_despawn();
            }
            continue;
        };
        let distance = held.placement.position.distance(view.eye);
        let place = view.eye + view.rotation * LAMP_OFFSET * distance;
        let sphere_area = 4.0 * PI * place.distance_squared(held.placement.position);
        let intensity = thing.light * held.lift.powi(4) * sphere_area;
        let light = PointLight { intensity, range: distance * 3.0, ..default() };
        let lamp = lamp.unwrap_or_else(|| commands.spawn(Lamp(seat)).id());
        commands.entity(lamp).try_insert((light, Transform::from_translation(place)));
    }
}
