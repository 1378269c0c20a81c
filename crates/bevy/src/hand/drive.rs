//! Runs the core's drive, and gives it to the palm, the fingers and the load.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{
    hand::{Drive, Hand, HandBody, HandConfig, HandInput},
    world::Placement,
};

use super::{Grip, HandEvent, HandTarget, Parts, PhysicsHand};
use crate::{character::CharacterState, config::Checker, world::PhysicsWorld};

#[derive(Component, Default)]
pub struct Driver {
    pub core: Hand,
    /// Its own, or the default if that is out of range.
    pub config: HandConfig,
    pub drive: Drive,
    centre: Vec3,
    /// Where its owner last was, and where it stays when it has no target.
    owner_at: Option<Vec3>,
    home: Option<Isometry3d>,
}

type Weight = (
    &'static Position,
    &'static Rotation,
    &'static ComputedCenterOfMass,
    &'static ComputedMass,
    &'static ComputedAngularInertia,
);
type Owner = (
    &'static GlobalTransform,
    Option<&'static CharacterState>,
    Option<(&'static Position, &'static Rotation, &'static LinearVelocity)>,
);
type Driven =
    (Entity, &'static PhysicsHand, &'static HandTarget, &'static Parts, &'static Grip, &'static mut Driver);

fn members<'a>(palm: Entity, parts: &'a Parts, grip: &Grip) -> impl Iterator<Item = Entity> + 'a {
    [palm].into_iter().chain(parts.iter()).chain(grip.held())
}

pub fn plan(
    mut hands: Query<Driven>,
    (weights, motions, owners): (Query<Weight>, Query<(&LinearVelocity, &AngularVelocity)>, Query<Owner>),
    (world, gravity, time): (PhysicsWorld, Res<Gravity>, Res<Time>),
    mut checker: Checker,
    mut events: MessageWriter<HandEvent>,
    mut commands: Commands,
) {
    for (palm, hand, target, parts, grip, mut driver) in &mut hands {
        driver.config = *checker.valid(palm, &hand.config);
        let (Ok((position, rotation, ..)), Ok((velocity, spin))) = (weights.get(palm), motions.get(palm))
        else {
            continue;
        };
        let masses = || {
            weights
                .iter_many(members(palm, parts, grip))
                .map(|(at, turn, centre, mass, inertia)| (at.0 + turn.0 * centre.0, mass.value(), inertia))
        };
        let mass: f32 = masses().map(|(_, mass, _)| mass).sum();
        // Avian has not weighed a new hand yet.
        if mass == 0.0 || !position.is_finite() || *position == Position::PLACEHOLDER {
            continue;
        }
        let centre = masses().map(|(at, mass, _)| at * mass).sum::<Vec3>() / mass;
        let inertia = masses()
            .map(|(at, mass, own)| mass * at.distance_squared(centre) + own.value().diagonal().max_element())
            .sum();

        let owner = hand.owner.and_then(|owner| owners.get(owner).ok());
        let (frame, eyes, known) = match owner {
            Some((_, Some(state), _)) => (
                Isometry3d::new(state.feet(), Quat::from_rotation_y(state.facing())),
                state.player().frame(state.config()).eyes,
                None,
            ),
            Some((_, _, Some((at, turn, velocity)))) => {
                (Isometry3d::new(at.0, turn.0), at.0, Some(velocity.0))
            }
            Some((place, ..)) => (place.to_isometry(), place.translation(), None),
            None => default(),
        };
        let moved = frame.translation.to_vec3()
            - driver.owner_at.replace(frame.translation.into()).unwrap_or(frame.translation.into());
        // An owner that was teleported did not travel.
        let owner_velocity =
            known.unwrap_or(if moved.length() < 2.0 { moved / time.delta_secs() } else { Vec3::ZERO });
        let home = *driver.home.get_or_insert(frame.inverse() * Isometry3d::new(position.0, rotation.0));
        let goal = frame * target.pose.unwrap_or(home);
        let input = HandInput {
            target: Placement { position: goal.translation.into(), rotation: goal.rotation },
            is_limp: target.is_limp,
            owner: owner.map(|_| eyes),
            owner_velocity,
        };
        let body = HandBody {
            palm: Placement { position: position.0, rotation: rotation.0 },
            velocity: velocity.0,
            spin: spin.0,
            mass,
            inertia,
            gravity: gravity.0,
            is_holding: grip.held().is_some(),
        };
        let (was_returning, config) = (driver.core.is_returning(), driver.config);
        driver.drive = driver.core.step(
            &config,
            &input,
            &body,
            time.delta_secs(),
            &world.seen_by(hand.owner.unwrap_or(palm)),
        );
        driver.centre = centre;
        if driver.core.is_returning() != was_returning {
            let layers = if was_returning { hand.layers } else { CollisionLayers::NONE };
            members(palm, parts, &Grip::default())
                .filter(|&part| weights.contains(part))
                .for_each(|part| _ = commands.entity(part).try_insert(layers));
            events.write_batch((!was_returning).then_some(HandEvent::Returning(palm)));
        }
    }
}

type Part = (
    &'static Position,
    &'static Rotation,
    &'static ComputedCenterOfMass,
    &'static mut LinearVelocity,
    &'static mut AngularVelocity,
);

pub fn apply(hands: Query<(Entity, &Parts, &Grip, &Driver)>, mut bodies: Query<Part>) {
    for (palm, parts, grip, Driver { drive, centre, .. }) in &hands {
        let mut members = bodies.iter_many_mut(members(palm, parts, grip));
        while let Some((position, rotation, own_centre, mut velocity, mut spin)) = members.fetch_next() {
            velocity.0 += drive.push + drive.twist.cross(position.0 + rotation.0 * own_centre.0 - *centre);
            spin.0 += drive.twist;
        }
    }
}
