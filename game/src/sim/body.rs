//! The player's body: three balls that walls push on, held over the floor by rays.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use setpiece_level::Walker;

use super::solids::{Hit, Solids};

/// How quickly the speed follows the keys, on the ground and off it, in 1/s.
const GRIP: [f32; 2] = [26.0, 12.0];
/// Shares of the running speed: swimming along or up, and sinking.
const SWIM: f32 = 0.5;
const SINK: f32 = 0.1;
/// Metres a second.
const FASTEST_FALL: f32 = 35.0;
/// The share of a step that is climbed in the air.
const AIR_STEP: f32 = 0.35;

#[derive(Debug, Clone, Copy, Default)]
pub struct Body {
    pub feet: Vec3,
    pub velocity: Vec3,
    /// What a jump pad adds, until the next landing.
    pub thrown: Vec2,
    pub is_grounded: bool,
    /// The mover underfoot.
    pub rides: Option<usize>,
    is_blocked: bool,
}

/// What the player is trying to do.
pub struct Effort {
    /// At most 1 long.
    pub along: Vec2,
    pub up: bool,
    pub down: bool,
    /// Whether they are in a liquid to the waist.
    pub swims: bool,
    /// Whether that is so at a step higher too.
    pub is_deep: bool,
}

impl Body {
    pub fn at(feet: Vec3) -> Self {
        Self { feet, ..Self::default() }
    }

    pub fn step(&mut self, solids: &Solids, walker: &Walker, effort: &Effort, seconds: f32) {
        let ease = |rate: f32| 1.0 - (-rate * seconds).exp();
        let wanted = effort.along * walker.speed * if effort.swims { SWIM } else { 1.0 };
        let along = self.velocity.xz().lerp(wanted, ease(GRIP[usize::from(!self.is_grounded)]));
        let mut up = self.velocity.y;
        if effort.swims && effort.up && !effort.is_deep && self.is_blocked {
            // At the surface and against a bank, the swimmer heaves themself out.
            up = (2.0 * walker.gravity * (walker.height / 2.0 + walker.step + walker.jump * 0.7)).sqrt();
        } else if effort.swims && up <= walker.speed * SWIM {
            let stroke = if effort.up {
                SWIM
            } else if effort.down {
                -SWIM
            } else {
                -SINK
            };
            up += (stroke * walker.speed - up) * ease(6.0);
        } else if effort.up && self.is_grounded {
            up = (2.0 * walker.gravity * walker.jump).sqrt();
        } else {
            up = (up - walker.gravity * seconds).max(-FASTEST_FALL);
        }
        self.velocity = Vec3::new(along.x, up, along.y);
        self.is_grounded &= up <= 0.0;
        let travel = (self.velocity + self.thrown.extend(0.0).xzy()) * seconds;
        let parts = (travel.length() / (walker.step * AIR_STEP).clamp(0.05, 0.15)).ceil().max(1.0);
        self.is_blocked = false;
        for _ in 0..parts as u32 {
            self.feet += travel.with_y(if self.is_grounded { 0.0 } else { travel.y }) / parts;
            self.leave_walls(solids, walker);
            self.find_ground(solids, walker);
        }
    }

    /// The height under which things are stepped on, and not bumped into.
    fn knee(&self, walker: &Walker) -> f32 {
        walker.step.max(0.05) * if self.is_grounded { 1.0 } else { AIR_STEP } + 0.01
    }

    fn leave_walls(&mut self, solids: &Solids, walker: &Walker) {
        let (knee, head) = (self.knee(walker), walker.height - 0.02);
        let radius = (walker.radius * 0.92).clamp(0.1, (head - knee).max(0.2) / 2.0);
        for height in [knee + radius, knee.midpoint(head), head - radius] {
            for _ in 0..3 {
                let offsets = solids.touching(self.feet + Vec3::Y * height, radius);
                let Some(offset) = offsets.min_by(|a, b| a.length().total_cmp(&b.length())) else { break };
                // On the ground the floor holds the body up, so walls push it only aside.
                let push = match self.is_grounded {
                    true => {
                        offset.with_y(0.0).normalize_or_zero()
                            * ((radius * radius - offset.y * offset.y).sqrt() - offset.xz().length())
                    }
                    false => offset.normalize_or_zero() * (radius - offset.length()),
                };
                let out = push.normalize_or_zero();
                self.feet += push + out * 1e-4;
                let rising = self.velocity.y.max(0.0);
                self.velocity -= out * self.velocity.dot(out).min(0.0);
                // Running at a steep slope does not carry the body up it.
                self.velocity.y = self.velocity.y.min(rising);
                self.is_blocked |= out.y.abs() < 0.8;
            }
        }
    }

    fn find_ground(&mut self, solids: &Solids, walker: &Walker) {
        let knee = self.knee(walker);
        let reach = knee + if self.is_grounded { walker.step + 0.02 } else { 0.0 };
        let ground = (self.velocity.y <= 0.0)
            .then(|| ground_under(solids, walker, self.feet + Vec3::Y * knee, reach))
            .flatten();
        (self.is_grounded, self.rides) = (ground.is_some(), ground.as_ref().and_then(|hit| hit.thing));
        if let Some(hit) = ground {
            self.feet.y += knee - hit.distance;
            (self.velocity.y, self.thrown) = (0.0, Vec2::ZERO);
        }
    }
}

/// The highest floor under any part of the body.
pub fn ground_under(solids: &Solids, walker: &Walker, from: Vec3, reach: f32) -> Option<Hit> {
    let spoke = |i: u32| Vec2::from_angle(i as f32 * std::f32::consts::FRAC_PI_4) * walker.radius;
    let ring = (0..8).flat_map(|i| [0.3, 0.55, 0.85].map(|share| spoke(i) * share));
    let hits = ring
        .chain([Vec2::ZERO])
        .flat_map(|aside| solids.cast(from + aside.extend(0.0).xzy(), Vec3::NEG_Y, reach));
    // A mover that is level with the floor beside it still carries the body.
    let depth = |hit: &Hit| hit.distance - if hit.thing.is_some() { 0.01 } else { 0.0 };
    hits.filter(|hit| hit.level >= walker.slope.cos() - 1e-3).min_by(|a, b| depth(a).total_cmp(&depth(b)))
}
