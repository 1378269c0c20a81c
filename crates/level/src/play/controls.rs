//! What the bot senses of its player, and the stick, crouch and aim that do what it wants.

use glam::{Vec2, Vec3, Vec3Swizzles};
use setpiece::{
    logic::{Attack, ThingId},
    world::{Capsule, Purpose, World},
};

use super::{Playthrough, STEP};
use crate::{Kind, WalkGraph, field::NodeId};

/// How far ahead the stick is solved for: in times of the grip's own, and within a range of seconds. Less is jumpier.
const HORIZON: f32 = 1.5;
const HORIZON_SECONDS: [f32; 2] = [3.0 * STEP, 0.3];

/// Whether the player stands or swims.
pub fn is_held_up(game: &Playthrough) -> bool {
    game.player().character.ground().is_some() || swims(game)
}

/// Whether nothing solid lies on the line between two points.
pub fn is_clear(game: &Playthrough, from: Vec3, to: Vec3) -> bool {
    let (direction, length) = (to - from).normalize_and_length();
    length == 0.0
        || game.world().cast(Capsule::ball(from, 0.0), direction, length, Purpose::Moving.into()).is_none()
}

/// Where the feet of someone on a node are now, with the mover that the node is on.
pub fn place_of(graph: &WalkGraph, game: &Playthrough, id: NodeId) -> Vec3 {
    let feet = graph.field.feet(id);
    match graph.poses.all.get(usize::from(graph.field.node(id).pose)) {
        Some(placing) if graph.level.things[placing.thing].hinge.is_none() => {
            feet - placing.offset + game.logic().placement(game.state(), placing.thing).position
        }
        _ => feet,
    }
}

pub fn swims(game: &Playthrough) -> bool {
    game.surroundings().water_depth > game.config().character.height / 2.0
}

/// The stick that brings the player to a point soonest without overshooting it, at no more than a share of full speed.
///
/// The character's velocity follows the stick at the rate of its grip. So the stick that ends a short while from now
/// on the point can be solved for.
pub fn stick(game: &Playthrough, point: Vec3, pace: f32) -> Vec2 {
    let config = &game.config().character;
    let character = &game.player().character;
    let is_on_a_floor = character.ground().is_some();
    let (speed, grip) = if swims(game) {
        (config.swim_speed, config.grip)
    } else if !is_on_a_floor {
        (config.run_speed, config.air_grip)
    } else if character.height(config) < config.height {
        (config.crouch_speed, config.grip)
    } else {
        (config.run_speed, config.grip)
    };
    let grip = grip.max(0.1);
    let mut seconds = (HORIZON / grip).min(HORIZON_SECONDS[1]);
    if !is_on_a_floor && !swims(game) {
        // A jump has to be there by the time that it comes down.
        let rise = character.velocity().y;
        let fall = (rise * rise + 2.0 * config.gravity * (character.feet().y - point.y)).max(0.0).sqrt();
        seconds = seconds.min((rise + fall) / config.gravity.max(0.1));
    }
    let seconds = seconds.max(HORIZON_SECONDS[0]);
    let coasting = (1.0 - (-grip * seconds).exp()) / grip;
    let drift = if is_on_a_floor { Vec3::ZERO } else { character.drift() };
    let left = point - character.feet() - character.velocity() * coasting - drift * seconds;
    (left.xz() / (seconds - coasting) / speed.max(0.1)).clamp_length_max(pace)
}

/// Whether what is just ahead bars a standing player, and lets a crouching one through.
pub fn must_crouch(game: &Playthrough, stick: Vec2) -> bool {
    /// Metres by which a roof may be lower than the body, whose skin gives a little.
    const CLEARANCE: f32 = 0.02;
    let config = &game.config().character;
    let Some(direction) = Vec3::new(stick.x, 0.0, stick.y).try_normalize() else { return false };
    if config.crouch_height >= config.height {
        return false;
    }
    let feet = game.player().character.feet();
    let is_barred = |height: f32| {
        let chest = Capsule::upright(feet + Vec3::Y * config.step, config.radius * 0.9, height - config.step);
        let hit = game.world().cast(chest, direction, config.radius, Purpose::Moving.into());
        hit.is_some_and(|hit| hit.point.y > feet.y + config.crouch_height)
    };
    is_barred(config.height) && !is_barred(config.crouch_height - CLEARANCE)
}

/// A shot that would hit a thing from where the player is, or a monster that stands before it.
pub fn shot_at(game: &Playthrough, id: ThingId) -> Option<Attack> {
    /// How many of a thing's faces are aimed at, after its middle.
    const FACES: usize = 12;
    let logic = game.logic();
    let from = game.player().frame(game.config()).eyes;
    let bounds = logic.bounds(game.state(), id);
    let faces = logic.things()[id].triangles_at(logic.placement(game.state(), id));
    let middles = faces.map(|face| face.corners.iter().sum::<Vec3>() / 3.0).take(FACES);
    let top = bounds.centre() + Vec3::Y * bounds.size().y * 0.4;
    [bounds.centre(), top].into_iter().chain(middles).find_map(|point| {
        let direction = point - from;
        let hit = logic.aimed_at(game.state(), from, direction, game.world())?;
        let is_wanted = logic.is_part_of(hit, id) || logic.things()[hit].kind == Kind::Monster;
        is_wanted.then_some(Attack::Shot { from, direction })
    })
}
