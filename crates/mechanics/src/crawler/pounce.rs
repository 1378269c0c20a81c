//! Where a pounce is aimed.

use glam::Vec3;

use super::{CrawlerConfig, Prey, ball::Ball, trajectory::Trajectory};

/// How far up its prey's axis it aims. Three quarters is a person's chest.
const CHEST: f32 = 0.75;
/// How often the time of flight is worked out again from the last aim. It changes little after the second.
const LEAD_PASSES: u32 = 3;

/// Where the centre should land to meet prey that keeps its velocity, if a pounce can be made there.
///
/// The aim is taken before it rears. So it hits prey that stands or carries on, and misses prey that changes course.
pub fn aim(config: &CrawlerConfig, from: Vec3, prey: &Prey, velocity: Vec3, ball: Ball) -> Option<Vec3> {
    let [end, other_end] = prey.shape.ends;
    let chest = if end.y < other_end.y { end.lerp(other_end, CHEST) } else { other_end.lerp(end, CHEST) };
    // Prey that it could touch with one more step is not worth rearing for.
    let touching = prey.shape.radius + config.radius + config.catch_gap;
    if prey.nearest(from).distance(from) < touching + config.radius {
        return None;
    }
    let mut meeting = chest;
    for _ in 0..LEAD_PASSES {
        let seconds = config.pounce.rear_time + from.distance(meeting) / config.pounce.speed;
        meeting = chest + velocity.with_y(0.0) * seconds;
    }
    let is_in_range = (touching..=config.pounce.range).contains(&from.distance(meeting));
    if !is_in_range {
        return None;
    }
    // It lands against the near side of its prey, and not inside it.
    let near_side = (from - meeting).with_y(0.0).normalize_or(Vec3::X);
    let mut landing = meeting + near_side * (prey.shape.radius + config.radius / 2.0);
    // It does not throw itself over a drop, and it lands no lower than it rides.
    let depth = end.distance(other_end) + prey.shape.radius + config.reach;
    let ground = ball.cast_of(0.0, landing + Vec3::Y * ball.skin(), Vec3::NEG_Y * depth)?;
    landing.y = landing.y.max(ground.point.y + config.height);
    Trajectory::find(from, landing, 0.0, ball).map(|arc| arc.to)
}
