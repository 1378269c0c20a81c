//! Picks a thing up, turns it, and shows its text.
//!
//! Only its drawing moves. To physics and to your systems it never leaves its place, so it shoves nothing.

use bevy::{math::Affine3A, prelude::*};
use setpiece::{
    interaction::{Held, Inspection, InspectionInput},
    world::Placement,
};

use super::{InspectConfig, Interactable, Interacted};
use crate::{
    input::Presses,
    meshes::MeshWorld,
    surface_of,
    theme::{Controls, Looks, Theme},
    viewer::{Engages, Sightline},
};

/// Radians that it turns for a pixel of the mouse, and in a second of a key or a stick.
const TURN: [f32; 2] = [0.006, 2.8];

/// Something to pick up and look at.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Interactable = Interactable::new("Look"))]
pub struct Inspectable {
    /// Its name.
    pub title: String,
    /// What there is to read.
    pub text: String,
    /// How it is held.
    pub config: InspectConfig,
    /// Lux that a lamp by the player's eye adds to it, so that it can be seen in a dark room.
    pub light: f32,
}

impl Default for Inspectable {
    fn default() -> Self {
        Self { title: String::new(), text: String::new(), config: default(), light: 1500.0 }
    }
}

/// On an [`Inspectable`] while it is held. Insert one to hand it to the player.
#[derive(Component, Debug, Clone, Default)]
pub struct Inspecting {
    core: Inspection,
    /// From where it lies to where it is drawn, and how it is held.
    drawn: Option<(Affine3A, Held)>,
}

/// What the player did with the thing that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InspectEvent {
    /// They picked it up.
    Began(Entity),
    /// They have inspected it, and it is back in its place.
    Inspected(Entity),
}

/// The true places of what is drawn elsewhere.
#[derive(Resource, Default)]
pub struct Lifted(Vec<(Entity, GlobalTransform)>);

#[derive(Component)]
pub struct Card;

pub fn save(entity: EntityRef) -> Option<Option<Inspection>> {
    Some(entity.get::<Inspecting>().map(|own| own.core))
}

pub fn restore(mut entity: EntityWorldMut, core: Option<Inspection>) {
    match core {
        Some(core) => entity.insert(Inspecting { core, drawn: None }),
        None => entity.remove::<(Inspecting, Engages)>(),
    };
}

pub fn begin(
    (mut used, things): (MessageReader<Interacted>, Query<(), With<Inspectable>>),
    sightline: Res<Sightline>,
    mut events: MessageWriter<InspectEvent>,
    mut commands: Commands,
) {
    for (&Interacted(entity), viewer) in
        used.read().filter(|used| things.contains(used.0)).zip(sightline.viewer)
    {
        commands.entity(entity).try_insert((Inspecting::default(), Engages(viewer)));
        events.write(InspectEvent::Began(entity));
    }
}

type Thing =
    (Entity, Ref<'static, Inspectable>, &'static GlobalTransform, &'static mut Inspecting, Has<Engages>);

pub fn step(
    mut things: Query<Thing>,
    (world, sightline, time): (MeshWorld, Res<Sightline>, Res<Time>),
    (mut presses, controls): (Presses, Res<Controls>),
    mut events: MessageWriter<InspectEvent>,
    mut commands: Commands,
) {
    use KeyCode::*;
    for (entity, thing, place, mut inspecting, is_engaging) in &mut things {
        let Some(viewer) = sightline.viewer else { continue };
        let (centre, half) = world.bounds(entity).unwrap_or((Vec3::ZERO, Vec3::splat(0.1)));
        if !is_engaging {
            commands.entity(entity).try_insert(Engages(viewer));
        }
        let config = if crate::is_valid(&thing, "inspectable", entity, thing.config.check()) {
            thing.config
        } else {
            default()
        };
        let keys = presses.stick([KeyW, KeyA, KeyS, KeyD], Gamepad::left_stick)
            + presses.stick([ArrowUp, ArrowLeft, ArrowDown, ArrowRight], Gamepad::right_stick);
        let home = Placement { position: place.transform_point(centre), rotation: place.rotation() };
        let input = InspectionInput {
            id: surface_of(entity),
            home,
            radius: (half * place.scale()).length(),
            view: sightline.view,
            turn: presses.motion() * TURN[0] + keys * Vec2::new(1.0, -1.0) * TURN[1] * time.delta_secs(),
            puts_back: presses.take(controls.interact) || presses.take(controls.back),
        };
        let Some(own @ Held { placement, scale, .. }) =
            inspecting.core.step(&config, &input, time.delta_secs(), &world)
        else {
            commands.entity(entity).try_remove::<(Inspecting, Engages)>();
            events.write(InspectEvent::Inspected(entity));
            continue;
        };
        let held = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            placement.rotation,
            placement.position,
        );
        inspecting.drawn =
            Some((held * Affine3A::from_rotation_translation(home.rotation, home.position).inverse(), own));
    }
}

pub fn lift(
    things: Query<(Entity, &Inspecting)>,
    children: Query<&Children>,
    mut places: Query<&mut GlobalTransform>,
    mut lifted: ResMut<Lifted>,
) {
    for (entity, (moved, _)) in things.iter().filter_map(|(entity, own)| Some((entity, own.drawn?))) {
        for own in [entity].into_iter().chain(children.iter_descendants(entity)) {
            if let Ok(mut place) = places.get_mut(own) {
                lifted.0.push((own, *place));
                *place = (moved * place.affine()).into();
            }
        }
    }
}

pub fn lower(mut lifted: ResMut<Lifted>, mut places: Query<&mut GlobalTransform>) {
    lifted.0.drain(..).for_each(|(entity, own)| _ = places.get_mut(entity).map(|mut place| *place = own));
}

pub fn draw(
    things: Query<(Ref<Inspectable>, &Inspecting)>,
    cards: Query<Entity, With<Card>>,
    looks: Looks,
    mut commands: Commands,
) {
    let thing = things
        .iter()
        .find(|(_, own)| own.drawn.is_some_and(|(_, held)| held.lift == 1.0))
        .map(|(thing, _)| thing);
    let is_stale = looks.is_changed() || thing.as_ref().is_none_or(DetectChanges::is_changed);
    cards.iter().filter(|_| is_stale).for_each(|card| commands.entity(card).try_despawn());
    let Some(thing) = thing.filter(|_| is_stale || cards.is_empty()) else { return };
    let theme = &*looks.theme;
    let column = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        row_gap: px(8),
        max_width: px(theme.text_size * 34.0),
        ..default()
    };
    let foot = commands.spawn((Card, Theme::foot(px(24)))).id();
    commands.spawn((theme.card(column), ChildOf(foot))).with_children(|card| {
        for (text, share, colour) in [(&thing.title, 1.1, theme.accent), (&thing.text, 0.9, theme.ink)] {
            if !text.is_empty() {
                card.spawn((theme.words(text, share, colour), TextLayout::justify(Justify::Center)));
            }
        }
        card.spawn(theme.hints(&[
            (looks.either("Mouse", "Stick"), "Turn"),
            (looks.controls.interact.label(*looks.device), "Put back"),
        ]));
    });
}

#[derive(Component)]
pub struct Lamp;

pub fn light(
    things: Query<(&Inspectable, &Inspecting)>,
    lamps: Query<Entity, With<Lamp>>,
    sightline: Res<Sightline>,
    mut commands: Commands,
) {
    let Some((thing, (_, held))) = things.iter().find_map(|(thing, own)| Some((thing, own.drawn?))) else {
        return lamps.iter().for_each(|lamp| commands.entity(lamp).try_despawn());
    };
    let distance = held.placement.position.distance(sightline.view.eye);
    let place = sightline.view.eye + sightline.view.rotation * vec3(-0.3, 0.4, 0.0) * distance;
    let intensity = thing.light
        * held.lift.powi(4)
        * 4.0
        * std::f32::consts::PI
        * place.distance_squared(held.placement.position);
    let lamp = (
        Lamp,
        PointLight { intensity, range: distance * 3.0, ..default() },
        Transform::from_translation(place),
    );
    let entity = lamps.iter().next().unwrap_or_else(|| commands.spawn_empty().id());
    commands.entity(entity).try_insert(lamp);
}
