//! Vaults and mantles among seeded clutter, judged by distances to triangles that are worked out here.

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};
use setpiece::{
    player::{Player, PlayerConfig},
    vault::{Move, Style},
};

use crate::{
    scenes::{Faces, block, on_the_ground, placed},
    vault_places::{Jumper, RATES},
};

/// Says whether a move takes the body or the eyes through any of some triangles.
pub struct Witness(Faces);

impl Witness {
    pub fn new(faces: Faces) -> Self {
        Self(faces)
    }

    fn distance(&self, point: Vec3) -> f32 {
        self.0.iter().map(|&face| distance_to_triangle(point, face)).fold(f32::MAX, f32::min)
    }

    pub fn objection(&self, config: &PlayerConfig, moments: &[Player]) -> Option<String> {
        let style = config.vault.as_ref().unwrap();
        for player in moments {
            let Some(body) = player.vaulting().map(|vaulting| vaulting.body(style)) else { continue };
            for point in (0..=8_u8).map(|eighth| body.ends[0].lerp(body.ends[1], f32::from(eighth) / 8.0)) {
                if self.distance(point) < body.radius - 0.04 {
                    return Some(format!("the body at {point} is {} m from a face", self.distance(point)));
                }
            }
        }
        for pair in moments.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|player| player.frame(config).eyes);
            for eyes in (0..=8_u8).map(|eighth| from.lerp(to, f32::from(eighth) / 8.0)) {
                if self.distance(eyes) < 0.06 {
                    return Some(format!("the eyes at {eyes} are {} m from a face", self.distance(eyes)));
                }
            }
        }
        None
    }
}

fn distance_to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let normal = (b - a).cross(c - a).normalize();
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        point.distance(from.lerp(to, share))
    };
    edges.map(to_edge).into_iter().fold(f32::MAX, f32::min)
}

#[test]
fn no_move_takes_the_body_or_the_eyes_through_clutter() {
    let mut made = [0, 0];
    for seed in 0..4000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let jumper = Jumper {
            style: Style::mantling(2.2),
            rate: RATES[random.usize(..2)],
            runs: random.bool(),
            crouches: random.u8(..5) == 0,
            holds_jump: random.bool(),
        };
        let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
        let mut faces = block([0.0, 0.0, -9.0], [between(0.05, 1.3), between(0.5, 2.2), 9.0]);
        // Sticks and boards, at any angle, on both sides and overhead.
        for _ in 0..4 {
            let half = [between(0.01, 0.05), between(0.01, 0.3), between(0.1, 1.0)];
            let turn =
                Quat::from_euler(EulerRot::XYZ, between(0.0, 6.3), between(0.0, 6.3), between(0.0, 6.3));
            let at = vec3(between(-1.2, 2.0), between(0.2, 3.8), between(-1.6, 1.6));
            faces.extend(placed(
                &block(half.map(|half| -half), half),
                Affine3A::from_rotation_translation(turn, at),
            ));
        }
        let direction = Quat::from_rotation_y(between(-0.7, 0.7)) * Vec3::X;
        let jumps_from = between(-2.2, -0.4);
        let world = on_the_ground(std::slice::from_ref(&faces));
        let run = jumper.run(&world, direction * -4.0, direction, |feet| feet.x > jumps_from);
        assert_eq!(Witness::new(faces).objection(&jumper.config(), &run.moments), None, "seed {seed}");
        for kind in run.moves {
            made[usize::from(kind == Move::Mantle)] += 1;
        }
    }
    assert!(made.iter().all(|&count| count > 200), "{made:?}");
}
