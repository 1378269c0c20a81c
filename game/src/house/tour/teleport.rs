//! How the tour gets about with two hands: it tries arcs, as a player waves theirs about, and takes the best.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_setpiece::{
    character::{Character, CharacterState},
    viewer::Sightline,
    world::PhysicsWorld,
    xr::Locomotion,
};
use setpiece::{curves::yaw_of, teleport::Arc, world::Placement};

use super::{Done, FRAME, bot::Bot};

/// Metres above the head at which it holds its hand, and radians aside from its goal. The first that gets it on will do.
const HEIGHTS: [f32; 3] = [-0.3, -0.9, 0.4];
const SWERVES: [f32; 7] = [0.0, 0.3, -0.3, 0.7, -0.7, 1.2, -1.2];
/// How many pitches it tries, from straight down to nearly straight up, and the radians between them.
const PITCHES: u8 = 96;
const PITCH_STEP: f32 = 0.03;
/// How many metres aside a metre up or down counts for, so that it keeps off the furniture.
const HEIGHT_COST: f32 = 0.3;

/// The left hand's pose from which the arc ends nearest to a point.
fn best_aim(
    In(goal): In<Vec3>,
    player: Single<(Entity, &Character, &CharacterState)>,
    locomotion: Res<Locomotion>,
    sightline: Res<Sightline>,
    world: PhysicsWorld,
) -> Option<Isometry3d> {
    let (entity, character, body) = *player;
    let (feet, world) = (body.feet(), world.seen_by(entity));
    let cost = |landing: Vec3| landing.xz().distance(goal.xz()) + HEIGHT_COST * (landing.y - feet.y).abs();
    let (mut best, mut least_cost) = (None, cost(feet));
    for swerve in SWERVES {
        for height in HEIGHTS {
            for step in 0..PITCHES {
                let pitch = f32::from(step) * PITCH_STEP - std::f32::consts::FRAC_PI_2;
                let rotation = Quat::from_euler(EulerRot::YXZ, yaw_of(goal - feet) + swerve, pitch, 0.0);
                let hand = Placement { position: sightline.head + Vec3::Y * height, rotation };
                if let Ok(landing) =
                    Arc::new(&locomotion.config, &character.config, feet, hand, &world).landing
                    && cost(landing) < least_cost
                {
                    least_cost = cost(landing);
                    best = Some(Isometry3d::new(hand.position, rotation));
                }
            }
            if least_cost < (cost(feet) - 1.0).max(0.5 * cost(feet)) {
                return best;
            }
        }
    }
    best
}

impl Bot {
    /// One teleport, which aims to end a little within so many metres of a point.
    pub fn teleport_towards(&mut self, point: Vec3, near: f32) -> Done {
        self.idle(0.0)?;
        let goal = point + (self.head() - point).with_y(0.0).normalize_or_zero() * (near - 0.12).max(0.0);
        let aim =
            self.app.world_mut().run_system_once_with(best_aim, goal).map_err(|error| error.to_string())?;
        let Some(aim) = aim else { return self.idle(0.2) };
        let mut before = Isometry3d::IDENTITY;
        self.pose(|hands, into| {
            before = std::mem::replace(&mut hands[0].pose, into * aim);
            hands[0].stick = Vec2::Y;
        });
        self.idle(0.0)?;
        self.pose(|hands, _| {
            hands[0].pose = before;
            hands[0].stick = Vec2::ZERO;
        });
        self.idle(3.0 * FRAME)
    }
}
