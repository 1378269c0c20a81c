//! The ways in which one move can be tried, the likeliest first.

use glam::Vec2;

use super::moves::Action;
use crate::walk::throws;

/// How many tactics are drawn at random, after the listed ones have failed.
const RANDOM_TACTICS: u64 = 10;

/// One way to try a move.
#[derive(Debug, Clone, Copy)]
pub struct Tactic {
    /// The share of full speed.
    pub pace: f32,
    pub jump: Jump,
    /// Where to go first, in metres ahead of the move's start and to its right. Behind it gives a run-up.
    pub approach: Option<Vec2>,
    /// Metres beyond the goal, and to its right, to aim at. On a ride, `x` is metres towards the middle of the deck.
    pub aim: Vec2,
    /// Seconds in the air, or in water, before steering for the goal. That gets out from under a ledge.
    pub hesitation: f32,
    /// Whether to go back to where the move began, once a thing has been touched.
    pub returns: bool,
    /// The stick that is held through a throw, in place of steering for the goal.
    pub held_stick: Option<Vec2>,
}

/// When to press jump.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Never,
    /// As soon as the jump would carry to the goal.
    InRange,
    /// Where the floor ends, or at a wall.
    AtEdge,
    /// At the last moment, just after the floor has ended.
    Late,
    /// As soon as the approach is over.
    AtOnce,
}

impl Tactic {
    pub const DIRECT: Self = Self {
        pace: 1.0,
        jump: Jump::Never,
        approach: None,
        aim: Vec2::ZERO,
        hesitation: 0.0,
        returns: false,
        held_stick: None,
    };
    pub const CAREFUL: Self = Self { pace: 0.4, ..Self::DIRECT };

    const fn jumping(jump: Jump) -> Self {
        Self { jump, aim: Vec2::new(0.3, 0.0), ..Self::DIRECT }
    }

    const fn from(self, ahead: f32, right: f32) -> Self {
        Self { approach: Some(Vec2::new(ahead, right)), ..self }
    }

    const fn aiming(self, ahead: f32, right: f32) -> Self {
        Self { aim: Vec2::new(ahead, right), ..self }
    }

    const fn hesitating(self, hesitation: f32) -> Self {
        Self { hesitation, ..self }
    }

    const fn returning(self) -> Self {
        Self { returns: true, ..self }
    }
}

/// The few that are tried at each moment while the bot waits for a mover.
pub fn likely(action: Action) -> &'static [Tactic] {
    use Jump::*;
    match action {
        Action::Walk => const { &[Tactic::DIRECT, Tactic::CAREFUL, Tactic::jumping(AtEdge)] },
        Action::Leap => const { &[Tactic::jumping(Never), Tactic::jumping(InRange), Tactic::jumping(Late)] },
        Action::Ride(_) => {
            const { &[Tactic::DIRECT.aiming(0.7, 0.0), Tactic::DIRECT.aiming(100.0, 0.0), Tactic::DIRECT] }
        }
        Action::Climb(_) | Action::Throw(_) => {
            const { &[Tactic::DIRECT.aiming(0.3, 0.0), Tactic::jumping(AtEdge)] }
        }
        Action::Teleport(_) | Action::Touch(_) | Action::Shoot(_) => {
            const { &[Tactic::DIRECT.returning(), Tactic::jumping(InRange).returning(), Tactic::jumping(AtEdge)] }
        }
    }
}

/// Those that are tried when the likely ones have failed.
pub fn others(action: Action) -> Vec<Tactic> {
    use Jump::*;
    let mut tactics = match action {
        Action::Ride(_) => return vec![Tactic::DIRECT.aiming(0.35, 0.0), Tactic::DIRECT.aiming(1.5, 0.0)],
        Action::Walk => vec![
            Tactic::CAREFUL.from(0.0, 0.0),
            Tactic::CAREFUL.from(0.3, 0.35),
            Tactic::CAREFUL.from(0.3, -0.35),
            Tactic::jumping(AtOnce),
        ],
        Action::Throw(_) => {
            // These are how the walk graph found the throws that it played.
            let held = throws::steerings().map(|stick| Tactic { held_stick: Some(stick), ..Tactic::DIRECT });
            let held = held.map(|tactic| tactic.hesitating(throws::STEERING_DELAY));
            return [0.2, 1.0]
                .map(|seconds| Tactic::DIRECT.hesitating(seconds))
                .into_iter()
                .chain(held)
                .collect();
        }
        _ => vec![
            Tactic::jumping(AtEdge),
            Tactic::CAREFUL,
            Tactic::jumping(AtOnce).from(0.0, 0.0).aiming(0.0, 0.0),
            Tactic::jumping(AtEdge).from(-1.2, 0.0),
            Tactic::jumping(Late).from(-1.5, 0.0),
            Tactic::jumping(Late).from(-3.5, 0.0),
            Tactic::jumping(InRange).from(-1.2, 0.0),
            Tactic::jumping(AtOnce).from(-0.4, 0.0).hesitating(0.15),
            Tactic::jumping(Never).aiming(1.0, 0.0),
            Tactic::jumping(Never).hesitating(0.6),
        ],
    };
    if matches!(action, Action::Teleport(_) | Action::Touch(_)) {
        // What lies far below may have to be jumped out to, past the rocks at the foot of the cliff.
        tactics.splice(0..0, [4.0, 12.0, 36.0].map(|metres| Tactic::jumping(AtEdge).aiming(metres, 0.0)));
    }
    tactics.extend((0..RANDOM_TACTICS).map(random));
    tactics
}

fn random(seed: u64) -> Tactic {
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut between = |low: f32, high: f32| low + (high - low) * dice.f32();
    Tactic {
        pace: 1.0,
        jump: [Jump::AtEdge, Jump::Never, Jump::AtOnce, Jump::Late, Jump::InRange][seed as usize % 5],
        approach: Some(Vec2::new(between(-1.2, 0.6), between(-0.9, 0.9))),
        aim: Vec2::new(between(-0.1, 0.8), between(-0.5, 0.5)),
        hesitation: between(-0.4, 0.3).max(0.0),
        returns: seed.is_multiple_of(2),
        held_stick: None,
    }
}
