//! Draws each hand with a palm and fingers: as it is seen, or as one that holds a controller is likely to be.

use bevy::prelude::*;
use setpiece::{
    Side,
    capture::{self, Joints},
    curves::damping,
    hand::{Anatomy, Phalanx},
    world::Placement,
};

use super::{prop, put};
use crate::{
    hand::{
        PhysicsHand,
        build::{palm_mesh, phalanx_mesh},
    },
    tracking::{Hands, TrackDriven, TrackedHand, placement},
};

/// For each of the anatomy's bones, the tracked joint at which it begins. It ends at the next.
const FIRST_JOINTS: [usize; 14] = [3, 4, 7, 8, 9, 12, 13, 14, 17, 18, 19, 22, 23, 24];
/// The share of a fist that a hand makes at rest, and with its trigger down; and how quickly it closes, in 1/s.
const RESTING_CURL: f32 = 0.22;
const PULLING_CURL: f32 = 0.75;
const CURL_RATE: f32 = 25.0;
/// Metres that the palm is behind the point that a controller aims from.
const PALM_BEHIND: f32 = 0.07;

#[derive(Component)]
pub struct DrawnHand {
    side: Side,
    curl: f32,
    bones: Vec<(Entity, Phalanx)>,
}

pub fn spawn(assets: Res<AssetServer>, mut commands: Commands) {
    let skin =
        assets.add(StandardMaterial { perceptual_roughness: 0.8, ..Color::srgb(0.9, 0.62, 0.48).into() });
    for side in Side::BOTH {
        let anatomy = Anatomy { side, ..default() };
        let mut bones = Vec::new();
        for phalanx in anatomy.phalanges() {
            let mesh = assets.add(phalanx_mesh(&anatomy, &phalanx));
            bones.push((commands.spawn(prop(&mesh, &skin)).id(), phalanx));
        }
        let palm = assets.add(palm_mesh(&anatomy));
        commands.spawn((DrawnHand { side, curl: RESTING_CURL, bones }, prop(&palm, &skin)));
    }
}

pub fn palm_of(hand: &TrackedHand, side: Side) -> Option<Placement> {
    let behind = if hand.joints.is_some() { 0.0 } else { PALM_BEHIND };
    Some(placement(hand.palm(side)? * Isometry3d::from_translation(Vec3::Z * behind)))
}

fn transform_of(placement: Placement) -> Transform {
    Transform::from_translation(placement.position).with_rotation(placement.rotation)
}

/// A bone, stretched between the joints that are seen.
fn seen_bone(joints: &Joints, index: usize, phalanx: &Phalanx) -> Transform {
    let first = FIRST_JOINTS[index];
    let [from, to] = [first, first + 1].map(|joint| capture::placement(&joints[joint]).position);
    let stretch = from.distance(to) / (2.0 * phalanx.to_hinge.length());
    Transform::from_translation(from.midpoint(to)).looking_at(to, Vec3::Y).with_scale(vec3(1.0, 1.0, stretch))
}

pub fn pose(
    mut drawn: Query<(Entity, &mut DrawnHand)>,
    mut props: Query<(&mut Transform, &mut Visibility)>,
    physical: Query<&PhysicsHand, With<TrackDriven>>,
    hands: Res<Hands>,
    time: Res<Time<Real>>,
) {
    let mut show = |entity: Entity, place: Option<Transform>| {
        if let Ok((transform, visibility)) = props.get_mut(entity) {
            put(place, transform, visibility);
        }
    };
    for (entity, mut drawn) in &mut drawn {
        let hand = &hands.0[drawn.side];
        let wanted_curl = if hand.trigger { PULLING_CURL } else { RESTING_CURL };
        drawn.curl += (wanted_curl - drawn.curl) * damping(CURL_RATE, time.delta_secs());
        let is_replaced = physical.iter().any(|other| other.side == drawn.side && other.material.is_some());
        let palm = palm_of(hand, drawn.side).filter(|_| !is_replaced);
        show(entity, palm.map(transform_of));

        let mut parent = palm;
        for (index, (bone, phalanx)) in drawn.bones.iter().enumerate() {
            if phalanx.is_root {
                parent = palm;
            }
            parent = parent.map(|parent| phalanx.placement(parent, drawn.curl));
            let seen = hand.joints.as_ref().map(|joints| seen_bone(joints, index, phalanx));
            show(*bone, parent.map(|guessed| seen.unwrap_or(transform_of(guessed))));
        }
    }
}
