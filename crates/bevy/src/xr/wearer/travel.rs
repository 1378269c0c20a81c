//! Teleports and snap turns, and the arc that shows where a teleport would go.

use avian3d::prelude::{Position, RigidBody};
use bevy::prelude::*;
use setpiece::{
    teleport::{Arc, Footing, Move, Stick},
    world::{Capsule, Purpose, World},
};

use super::{glow, prop, put};
use crate::{
    character::{Aim, Character},
    config::Checker,
    tracking::{Grasp, Hands, placement},
    viewer::Sightline,
    world::PhysicsWorld,
    xr::{Locomotion, XrEvent},
};

/// How many of an arc's points are drawn. Its first is in the hand.
const BEADS: usize = 31;

#[derive(Resource, Default)]
pub struct Traveller {
    pub footing: Footing,
    sticks: [Stick; 2],
    arc: Option<Arc>,
}

#[derive(Component)]
pub enum ArcPart {
    Bead(usize),
    Landing { is_allowed: bool },
}

pub fn travel(
    hands: Res<Hands>,
    (locomotion, traveller): (Res<Locomotion>, ResMut<Traveller>),
    mut bodies: Query<(&mut Transform, &mut Aim, &Character)>,
    (world, sightline): (PhysicsWorld, Res<Sightline>),
    mut checker: Checker,
    mut events: MessageWriter<XrEvent>,
    mut commands: Commands,
) {
    let Traveller { footing, sticks, arc } = traveller.into_inner();
    let last_landing = arc.take().map(|arc| arc.landing);
    let Some(body) = sightline.body.filter(|_| sightline.is_free) else {
        *sticks = [Stick::Spent; 2];
        return;
    };
    let Ok((mut feet, mut aim, character)) = bodies.get_mut(body) else { return };
    let config = checker.valid(None, &locomotion.config);
    for (stick, hand) in sticks.iter_mut().zip(hands.iter()) {
        match (stick.step(&config, hand.stick), last_landing) {
            (Some(Move::Turn(angle)), _) => {
                aim.yaw += angle;
                events.write(XrEvent::Turned(angle));
            }
            (Some(Move::Teleport), Some(Ok(landing))) => {
                commands.run_system_cached_with(bring_loads, landing - feet.translation);
                feet.translation = landing;
                footing.centre();
                events.write(XrEvent::Teleported(landing));
            }
            (Some(Move::Teleport), Some(Err(refusal))) => {
                events.write(XrEvent::Refused(refusal));
            }
            _ => {}
        }
        if *stick == Stick::Aiming
            && let Some(pose) = hand.pose
        {
            let world = world.seen_by(body);
            *arc = Some(Arc::new(&config, &character.config, feet.translation, placement(pose), &world));
        }
    }
}

/// What the hands carry comes along, unless it would arrive in a wall or beyond one.
fn bring_loads(
    In(offset): In<Vec3>,
    grasp: Res<Grasp>,
    sightline: Res<Sightline>,
    world: PhysicsWorld,
    loads: Query<(&RigidBody, &Position)>,
    mut commands: Commands,
) {
    for load in grasp.held().into_iter().flatten() {
        let Ok((RigidBody::Dynamic, &Position(position))) = loads.get(load) else { continue };
        let (way, reach) = (position - sightline.head).normalize_and_length();
        let from = Capsule::ball(sightline.head + offset, 0.0);
        if world.seen_by(load).cast(from, way, reach, Purpose::Fixed.into()).is_none() {
            commands.entity(load).insert(Position(position + offset));
        }
    }
}

pub fn spawn_arc(assets: Res<AssetServer>, mut commands: Commands) {
    let green = glow(&assets, Color::srgb(0.7, 1.0, 0.8));
    let red = glow(&assets, Color::srgb(1.0, 0.3, 0.2));
    let bead = assets.add(Sphere::new(0.01).mesh().uv(10, 6));
    let ring = assets.add(Torus::new(0.22, 0.26).into());
    for index in 1..=BEADS {
        commands.spawn((ArcPart::Bead(index), prop(&bead, &green)));
    }
    commands.spawn((ArcPart::Landing { is_allowed: true }, prop(&ring, &green)));
    commands.spawn((ArcPart::Landing { is_allowed: false }, prop(&ring, &red)));
}

pub fn draw_arc(
    mut parts: Query<(&ArcPart, &mut Transform, &mut Visibility)>,
    traveller: Res<Traveller>,
    sightline: Res<Sightline>,
) {
    let arc = traveller.arc.as_ref().filter(|_| sightline.is_free);
    for (part, transform, visibility) in &mut parts {
        let point = match (part, arc) {
            (&ArcPart::Bead(index), Some(arc)) => arc.points.get(index),
            (&ArcPart::Landing { is_allowed }, Some(arc)) if arc.landing.is_ok() == is_allowed => {
                arc.points.last()
            }
            _ => None,
        };
        put(point.copied().map(Transform::from_translation), transform, visibility);
    }
}
