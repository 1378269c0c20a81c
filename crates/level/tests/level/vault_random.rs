//! Seeded random obstacles, each against the answer that its dimensions give.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};
use setpiece::{
    sketch::Sketch,
    vault::{Approach, Refusal, Style, VaultConfig, Vaulting, sense},
};
use setpiece_level::{Collision, Level};

use crate::scenes::{Corner, block, placed};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Build {
    Wall,
    Rail,
    Pickets,
    RoundTop,
}

/// Its face is at x = 0, and the player comes from -X.
#[derive(Debug)]
struct Obstacle {
    build: Build,
    height: f32,
    thickness: f32,
    /// Metres from the feet to the face, along the player's direction, and that direction's radians from square on.
    distance: f32,
    angle: f32,
    /// The height of the ground beyond.
    landing: f32,
    /// Metres from the top up to a lintel, and from the far face on to a wall.
    headroom: f32,
    gap: f32,
    /// Where the whole scene is.
    place: Affine3A,
}

impl Obstacle {
    fn random(random: &mut fastrand::Rng) -> Self {
        let build = [Build::Wall, Build::Rail, Build::Pickets, Build::RoundTop][random.usize(..4)];
        // Most measures are well inside their limits, so that each limit is often the only one to be passed.
        let mut pick = |usual: [f32; 2], rare: [f32; 2]| {
            let [low, high] = if random.u8(..4) == 0 { rare } else { usual };
            low + (high - low) * random.f32()
        };
        let height = pick([0.5, 1.3], [0.25, 1.7]);
        let thickness = pick([0.03, 0.8], [0.03, 1.2]).min(if build == Build::RoundTop { 0.45 } else { 9.0 });
        let angle = pick([-0.7, 0.7], [-1.1, 1.1]);
        Self {
            build,
            height,
            thickness,
            angle,
            distance: pick([0.3, 1.0], [0.3, 1.4]).max(0.31 / angle.cos()),
            landing: (pick([0.0, 0.0], [-0.9, 0.9]) + pick([0.0, 0.0], [-5.0, 0.0])).min(height - 0.25),
            headroom: pick([5.0, 5.0], [0.5, 1.3]),
            gap: pick([5.0, 5.0], [0.05, 1.3]),
            place: Affine3A::from_rotation_translation(
                Quat::from_rotation_y(pick([0.0, TAU], [0.0, 0.0])),
                Vec3::splat(pick([0.0, 20.0], [-500.0, 500.0])),
            ),
        }
    }

    /// Its parts, in its own frame. A round top is a stack of 32 slabs.
    fn boxes(&self) -> Vec<(Corner, Corner)> {
        let Self { height, thickness, landing, headroom, gap, .. } = *self;
        let long = |x: [f32; 2], y: [f32; 2]| ([x[0], y[0], -6.0], [x[1], y[1], 6.0]);
        let mut boxes = vec![
            long([-6.0, 0.0], [-7.0, 0.0]),
            long([0.0, 9.0], [-7.0, landing.min(0.0)]),
            long([thickness, 9.0], [-7.0, landing]),
            long([0.0, thickness], [height + headroom, 9.0]),
            long([thickness + gap, 9.0], [-7.0, 9.0]),
        ];
        let radius = (thickness / 2.0).min(height - 0.2).min(0.15);
        let slab = |i: u8| {
            let up = radius * f32::from(i + 1) / 32.0;
            let inset = (radius - (radius * radius - up * up).max(0.0).sqrt()).min(thickness / 2.0 - 0.005);
            long([inset, thickness - inset], [0.0, height - radius + up])
        };
        let picket =
            |i: i8| ([0.0, -1.0, f32::from(i) * 0.17], [thickness, height, f32::from(i) * 0.17 + 0.07]);
        match self.build {
            Build::Wall => boxes.push(long([0.0, thickness], [-1.0, height])),
            Build::Rail => boxes.push(long([0.0, thickness], [height - 0.05, height])),
            Build::Pickets => boxes.extend((-22..22).map(picket)),
            Build::RoundTop => {
                boxes.extend((0..32).map(slab).chain([long([0.0, thickness], [-1.0, height - radius])]))
            }
        }
        boxes
    }

    /// By how many metres each limit is passed, with the refusals that may name it.
    fn excesses(&self) -> [(f32, &'static [Refusal]); 8] {
        use Refusal::*;
        [
            (self.distance - 1.0, &[NoObstacle]),
            // An angle is measured at the reach of one metre.
            (self.angle.abs() - 45_f32.to_radians(), &[BadAngle]),
            // Under a high rail there is nothing, or the kerb of the ground beyond.
            (
                self.height - 1.3,
                if self.build == Build::Rail { &[TooHigh, NoObstacle, TooLow] } else { &[TooHigh] },
            ),
            (0.5 - self.height, if self.height + self.headroom < 1.32 { &[TooHigh] } else { &[TooLow] }),
            (self.thickness - 0.8, &[TooThick, NoRoom]),
            ((self.landing - 0.5).max(-self.landing - 4.0), &[NoLanding, TooThick, NoRoom]),
            (0.6 - self.gap, &[NoRoom, NoLanding]),
            (0.9 - self.headroom, &[PathBlocked, TooHigh]),
        ]
    }

    /// How far a point of the world is from the nearest part.
    fn clearance(&self, boxes: &[(Corner, Corner)], point: Vec3) -> f32 {
        let point = self.place.inverse().transform_point3(point);
        boxes
            .iter()
            .map(|&(min, max)| point.clamp(min.into(), max.into()).distance(point))
            .fold(f32::MAX, f32::min)
    }
}

#[test]
fn the_sensor_agrees_with_the_dimensions_of_ten_thousand_obstacles_and_no_vault_passes_through_one() {
    let (mut random, style, mut wrong) = (fastrand::Rng::with_seed(11), Style::default(), Vec::new());
    let (mut judged, mut accepted) = (0, 0);
    while judged < 10_000 {
        let obstacle = Obstacle::random(&mut random);
        let boxes = obstacle.boxes();
        let faces: Vec<_> = boxes.iter().flat_map(|&(min, max)| block(min, max)).collect();
        let world = Collision::new(&Level::new(placed(&faces, obstacle.place)));
        let ahead = vec3(obstacle.angle.cos(), 0.0, obstacle.angle.sin());
        let feet = obstacle.place.transform_point3(Vec3::Z * random.f32() - ahead * obstacle.distance);
        let direction = obstacle.place.transform_vector3(ahead);

        let velocity = direction * random.f32() * 7.0;
        let approach = Approach { feet, direction, velocity, ..Approach::default() };
        if let Ok(mut vaulting) = Vaulting::begin(&style, &approach, &world, &mut Sketch::default()) {
            accepted += 1;
            let finish = loop {
                let body = vaulting.body(&style);
                let spine = (0..=8_u8).map(|i| body.ends[0].lerp(body.ends[1], f32::from(i) / 8.0));
                let room = spine.map(|point| obstacle.clearance(&boxes, point)).fold(f32::MAX, f32::min);
                let eyes = obstacle.clearance(&boxes, vaulting.pose(&style).eyes);
                if room < body.radius - 0.02 || eyes < 0.1 {
                    wrong.push(format!("{room} m from the body, {eyes} m from the eyes: {obstacle:.3?}"));
                    break None;
                }
                if let finish @ Some(_) = vaulting.step(&style, 1.0 / 64.0, &world) {
                    break finish;
                }
            };
            wrong.extend(
                finish.filter(|finish| finish.was_blocked).map(|_| format!("cut short: {obstacle:?}")),
            );
        }

        if obstacle.excesses().iter().any(|(excess, _)| excess.abs() <= 0.02) {
            continue;
        }
        judged += 1;
        let passed: Vec<_> = obstacle.excesses().into_iter().filter(|(excess, _)| *excess > 0.0).collect();
        let answer = sense(&VaultConfig::default(), feet, direction, &world, &mut Sketch::default());
        let agrees = match (answer, &passed[..]) {
            (Ok(vault), []) => {
                let errors = [
                    vault.height - obstacle.height,
                    vault.thickness - obstacle.thickness,
                    vault.landing_height - obstacle.landing,
                ];
                let across = obstacle.place.transform_vector3(Vec3::X);
                errors.iter().all(|error| error.abs() < 0.02)
                    && vault.across.distance(across) < 0.02
                    && obstacle.clearance(&boxes, vault.hand) < 0.005
            }
            (Err(refusal), [(_, reasons)]) => reasons.contains(&refusal),
            (answer, passed) => answer.is_err() && !passed.is_empty(),
        };
        wrong.extend((!agrees).then(|| format!("{obstacle:.3?}: {answer:.3?}")));
    }
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong[..wrong.len().min(12)].join("\n"));
    assert!((3000..8000).contains(&accepted), "{accepted}");
}
