//! On a split screen, a character whose camera is in its head is hidden from that camera alone.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{FollowCamera, camera::Boom};
use crate::seat::Seat;

/// The render layer of the first seat's model. Each further seat's is two more, since its map has one too.
const FIRST_LAYER: usize = 33;

fn layer_of(seat: Option<&Seat>) -> usize {
    FIRST_LAYER + 2 * seat.map_or(0, |seat| usize::from(seat.0))
}

pub fn is_split(seats: &Query<&Seat, With<FollowCamera>>) -> bool {
    seats.iter().any(|seat| *seat != Seat::FIRST)
}

pub fn set_layers(
    cameras: Query<(Entity, &FollowCamera, &Boom, Option<&Seat>, Option<&RenderLayers>)>,
    seats: Query<&Seat, With<FollowCamera>>,
    children: Query<&Children>,
    meshes: Query<Entity, (With<Mesh3d>, Without<RenderLayers>)>,
    mut commands: Commands,
) {
    if !is_split(&seats) {
        return;
    }
    for (entity, camera, boom, seat, layers) in &cameras {
        let model = [camera.target].into_iter().chain(children.iter_descendants(camera.target));
        for mesh in meshes.iter_many(model) {
            commands.entity(mesh).try_insert(RenderLayers::layer(layer_of(seat)));
        }
        let mut wanted = layers.cloned().unwrap_or_default();
        for (.., other_seat, _) in &cameras {
            wanted = wanted.with(layer_of(other_seat));
        }
        if boom.core.is_too_near() {
            wanted = wanted.without(layer_of(seat));
        }
        if layers != Some(&wanted) {
            commands.entity(entity).try_insert(wanted);
        }
    }
}
