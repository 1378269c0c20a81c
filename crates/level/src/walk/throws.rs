//! Where jump pads throw the player.
//!
//! An arc finds every floor under one throw. Pads that hand the player on to each other, round the bends of a wind
//! tunnel, follow no arc, so each pad is also played.

use std::{f32::consts::FRAC_PI_4, sync::OnceLock};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use setpiece::character::{CharacterInput, Stance};

use super::{
    edges::{Edge, Way},
    leap::{self, Launch, Leap},
    spots::Spot,
    start::{floor_near, nearest},
};
use crate::{
    Collision, Kind, Level, Thing, Walker,
    field::{Field, NodeId},
    play::{Control, Playthrough, STEP},
};

/// How many places on a pad an arc is followed from.
const ARCS: usize = 16;
/// From how many of those places, and at how many heights at most, an arc also leaves an updraft by its side.
const SIDE_ARCS: usize = 4;
const MOST_SIDE_EXITS: usize = 64;
/// The longest flight that is played, in seconds.
const LONGEST_FLIGHT: f32 = 30.0;
/// Seconds after the last pad at which a played flight begins to steer.
pub const STEERING_DELAY: f32 = 0.2;
/// Seconds within which a player who is beside a pad gets onto it.
const BOARDING: f32 = 2.0;

/// No steering, and then the stick in each of eight directions.
pub fn steerings() -> impl Iterator<Item = Vec2> {
    [Vec2::ZERO].into_iter().chain((0..8).map(|eighth| Vec2::from_angle(eighth as f32 * FRAC_PI_4)))
}

/// The landings under each pad's throw.
pub fn arcs(field: &Field, things: &[Thing], spots: &[Vec<Spot>]) -> Vec<Leap> {
    let walker = &field.walker;
    let mut leaps = Vec::new();
    for (pad, spots) in things.iter().zip(spots).filter(|(pad, _)| pad.kind == Kind::JumpPad) {
        for (index, spot) in spots.iter().step_by(spots.len().div_ceil(ARCS).max(1)).enumerate() {
            let feet = field.feet(spot.node);
            let throw = pad.throw(feet, walker.gravity);
            let coasting = throw.y.max(0.0).powi(2) / (2.0 * walker.gravity);
            let mut rises = vec![coasting];
            if throw.y > 0.0 && pad.apex.is_none() {
                // The pad keeps pushing until the player has left it, by its top or by its side at any height.
                let column = (pad.volume.bounds().max.y - feet.y).max(0.0);
                rises[0] += column;
                if index.is_multiple_of(ARCS / SIDE_ARCS) {
                    let exits = ((column / walker.height) as usize).min(MOST_SIDE_EXITS);
                    rises.extend((1..exits).map(|exit| coasting + column * exit as f32 / exits as f32));
                }
            }
            for rise in rises {
                let velocities = steerings().map(|stick| throw.xz() + stick * walker.speed / 2.0);
                for velocity in velocities.filter(|velocity| velocity.length() > 0.1) {
                    let launch = Launch {
                        direction: velocity,
                        rise: rise.max(walker.jump).max(0.01),
                        speed: velocity.length(),
                        thrown: true,
                        deepest: f32::INFINITY,
                        longest: leap::LONGEST,
                    };
                    leap::fly(field, spot.node, launch, &mut leaps);
                }
            }
        }
    }
    leaps
}

/// Where the real player comes down from the middle of each pad.
pub fn played(
    level: &Level,
    field: &Field,
    spots: &[Vec<Spot>],
    walker: &Walker,
    collision: &OnceLock<Collision>,
) -> Vec<Edge> {
    let pads: Vec<usize> =
        (0..level.things.len()).filter(|&id| level.things[id].kind == Kind::JumpPad).collect();
    if pads.is_empty() {
        return Vec::new();
    }
    let world = collision.get_or_init(|| Collision::new(level));
    let flights = |&pad: &usize| {
        let bounds = level.things[pad].volume.bounds();
        let middle = bounds.centre().with_y(bounds.min.y);
        let Some(from) = nearest(field, spots[pad].iter().map(|spot| spot.node), middle) else {
            return Vec::new();
        };
        let mut game = Playthrough::in_world(level, world.clone(), walker.player(), field.feet(from));
        let beginning = game.moment();
        let mut edges = Vec::new();
        for stick in steerings() {
            game.restore(&beginning);
            edges.extend(landing(&mut game, field, middle, stick).map(|to| Edge::new(from, to, Way::Throw)));
        }
        edges
    };
    pads.par_iter().flat_map_iter(flights).collect()
}

/// Where a player comes down who steps or jumps onto a pad, and steers once the last pad has let them go.
fn landing(game: &mut Playthrough, field: &Field, pad: Vec3, stick: Vec2) -> Option<NodeId> {
    let mut since_thrown: Option<f32> = None;
    for step in 0..(LONGEST_FLIGHT / STEP) as u32 {
        let feet = game.player().character.feet();
        let mut input = CharacterInput { run: true, ..CharacterInput::default() };
        match since_thrown {
            None if step as f32 * STEP > BOARDING => return None,
            None => {
                input.walk = (pad - feet).xz().clamp_length_max(1.0);
                input.jump =
                    game.player().character.ground().is_some() || game.surroundings().water_depth > 0.0;
            }
            Some(seconds) if seconds >= STEERING_DELAY => input.walk = stick,
            Some(_) => {}
        }
        let outcome = game.step(&Control { input, attack: None });
        if game.is_dead() {
            return None;
        }
        let is_thrown = game.surroundings().throw.is_some();
        since_thrown = if is_thrown { Some(0.0) } else { since_thrown.map(|seconds| seconds + STEP) };
        let character = &game.player().character;
        let is_down = matches!(character.stance(), Stance::Grounded(_) | Stance::Swimming);
        if (is_down || outcome.teleported.is_some()) && since_thrown.is_some() && !is_thrown {
            return floor_near(field, character.feet());
        }
    }
    None
}
