//! Keeps each player's [`Sightline`] on their character's eyes, so that no rule waits for a camera or needs one.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{Aim, CharacterState, FollowCamera, PlayerControls, Suspended};
use crate::{
    seat::{PerSeatMut, Seat},
    viewer::{Engaged, HeadTracked, Sightline, USUAL_SCREEN, View, Viewer},
};

#[derive(QueryData)]
pub struct Body {
    entity: Entity,
    state: &'static CharacterState,
    aim: &'static Aim,
    seat: Option<&'static Seat>,
    has_controls: Has<PlayerControls>,
    is_engaged: Has<Engaged>,
    is_suspended: Has<Suspended>,
}

impl BodyItem<'_, '_> {
    fn sits_in(&self, seat: Seat) -> bool {
        self.seat.map_or(self.has_controls && seat == Seat::FIRST, |taken| *taken == seat)
    }

    fn look_out(&self, sightline: &mut Sightline, to_head: Vec3) {
        sightline.head = self.state.player.frame(&self.state.config).eyes;
        sightline.own =
            View { eye: sightline.head - to_head, rotation: self.aim.rotation(), ..sightline.own };
    }
}

pub fn follow_bodies(
    bodies: Query<Body>,
    followers: Query<(&Viewer, &FollowCamera), Without<HeadTracked>>,
    mut sightlines: PerSeatMut<Sightline>,
) {
    for seat in sightlines.seats() {
        let mut sightline = sightlines.get_mut(seat);
        if let Some(camera) = sightline.viewer {
            if let Ok((viewer, follower)) = followers.get(camera)
                && let Ok(body) = bodies.get(follower.target)
                && !body.is_suspended
            {
                let to_head = if follower.config.distance > 0.0 { viewer.to_head } else { Vec3::ZERO };
                body.look_out(&mut sightline, to_head);
            }
            continue;
        }
        let sitting = bodies.iter().filter(|body| body.sits_in(seat));
        if let Some(body) = sitting.min_by_key(|body| body.entity.index_u32()) {
            body.look_out(&mut sightline, Vec3::ZERO);
            sightline.body = Some(body.entity);
            sightline.view = sightline.own;
            sightline.screen = USUAL_SCREEN;
            sightline.is_free = !body.is_engaged;
        } else if sightline.body.is_some() {
            *sightline = Sightline::default();
        }
    }
}
