//! Vaults from awkward places, by a whole player who runs up and presses jump.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles, vec3};
use setpiece::{
    character::{CameraConfig, CharacterInput, Look},
    curves::yaw_of,
    player::{Player, PlayerConfig, Surroundings},
    vault::{Move, Style},
};
use setpiece_level::{Collision, Level, Walker, audit::Way};

use crate::{
    hall::Hall,
    scenes::{Faces, assert_near, block, on_the_ground, placed},
    vault_clutter::Witness,
    vault_sensor::wall,
};

pub const RATES: [f32; 3] = [30.0, 64.0, 240.0];

/// A player who holds the stick one way, and presses jump once.
#[derive(Clone)]
pub struct Jumper {
    pub style: Style,
    pub rate: f32,
    pub runs: bool,
    pub crouches: bool,
    pub holds_jump: bool,
}

impl Default for Jumper {
    fn default() -> Self {
        Self { style: Style::default(), rate: 64.0, runs: false, crouches: false, holds_jump: false }
    }
}

/// What came of it, a second after the first move ended.
#[derive(Default)]
pub struct Run {
    pub moves: Vec<Move>,
    pub feet: Vec3,
    /// Metres a second, from the step before a move to the step after it.
    pub quickest_eyes: f32,
    /// The player at each step of a move.
    pub moments: Vec<Player>,
}

impl Jumper {
    pub fn config(&self) -> PlayerConfig {
        PlayerConfig { vault: Some(self.style.clone()), ..PlayerConfig::default() }
    }

    pub fn run(
        &self,
        world: &Collision,
        feet: Vec3,
        direction: Vec3,
        jumps_at: impl Fn(Vec3) -> bool,
    ) -> Run {
        let config = self.config();
        let mut player = Player::new(feet, yaw_of(direction));
        let mut run = Run::default();
        let (mut has_jumped, mut seconds_after) = (false, None);
        for step in 0..(8.0 * self.rate) as u32 {
            // A crouch is taken up before the player sets out.
            let is_ready = step as f32 > 0.3 * self.rate;
            let presses = is_ready && !has_jumped && jumps_at(player.character.feet());
            has_jumped |= presses;
            let input = CharacterInput {
                walk: if is_ready && seconds_after.is_none() { direction.xz() } else { glam::Vec2::ZERO },
                run: self.runs,
                crouch: self.crouches,
                jump: presses || (has_jumped && self.holds_jump),
                ..CharacterInput::default()
            };
            let before = player;
            let outcome = player.step(&config, &input, &Surroundings::default(), 1.0 / self.rate, world);
            run.moves.extend(outcome.vault.and_then(Result::ok).map(|way| way.kind));
            if before.vaulting().is_some() || player.vaulting().is_some() {
                let moved = player.frame(&config).eyes.distance(before.frame(&config).eyes);
                run.quickest_eyes = run.quickest_eyes.max(moved * self.rate);
                run.moments.push(player);
            }
            if let Some(finish) = outcome.vault_finish {
                assert!(!finish.was_blocked);
                seconds_after = Some(0.0);
            }
            seconds_after = seconds_after.map(|seconds| seconds + 1.0 / self.rate);
            if seconds_after.is_some_and(|seconds| seconds > 1.0) {
                break;
            }
        }
        run.feet = player.character.feet();
        run
    }
}

#[test]
fn line_up_never_passes_through_a_post() {
    let mut vaults = 0;
    for (rate, runs) in [(30.0, true), (64.0, true), (240.0, true), (64.0, false)] {
        for degrees in [-40.0_f32, -30.0, -15.0, 20.0, 30.0, 44.0] {
            for (before, aside) in
                [0.45, 0.7, 0.95].into_iter().flat_map(|before| (-8..=8).map(move |aside| (before, aside)))
            {
                let aside = aside as f32 * 0.12;
                let post = block([-before - 0.05, 0.0, aside - 0.05], [-before + 0.05, 3.0, aside + 0.05]);
                let faces = [wall(1.0, 0.2), post];
                let direction = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X;
                let jumper = Jumper { rate, runs, ..Jumper::default() };
                let reach = if runs { 1.5 } else { 0.95 };
                let run = jumper
                    .run(&on_the_ground(&faces), direction * -5.0, direction, |feet| feet.length() < reach);
                vaults += run.moves.len();
                let crossed = Witness::new(faces.concat()).objection(&jumper.config(), &run.moments);
                assert_eq!(crossed, None, "{degrees}°, {before} m before, {aside} m aside, {rate} Hz");
            }
        }
    }
    assert!(vaults > 400, "{vaults}");
}

#[test]
fn crouched_vault_keeps_the_eyes_smooth() {
    for rate in RATES {
        for height in [0.55, 0.8, 1.0, 1.3] {
            // The roof ends before the fence, or runs on over it.
            for (roof, roof_end) in
                [(9.0, 9.0), (1.2, -1.2), (1.2, -0.6), (1.3, -0.3), (1.5, 9.0), (1.75, 9.0)]
            {
                let faces = [wall(height, 0.2), block([-2.5, roof, -9.0], [roof_end, roof + 0.1, 9.0])];
                let jumper = Jumper { rate, crouches: true, ..Jumper::default() };
                let run = jumper.run(&on_the_ground(&faces), Vec3::X * -3.5, Vec3::X, |feet| feet.x > -0.8);
                let case = format!("{height} m under {roof} m to {roof_end}, at {rate} Hz");
                assert_eq!(
                    Witness::new(faces.concat()).objection(&jumper.config(), &run.moments),
                    None,
                    "{case}"
                );
                assert!(run.quickest_eyes < 8.0, "{case}: {} m/s", run.quickest_eyes);
                let has_room = roof_end < -1.1 || roof > height + 0.91;
                assert!(!has_room || run.moves == [Move::Vault], "{case}");
            }
        }
    }
}

/// Stairs that rise towards +Z, from z = -3, on both sides of a rail at x = 0. The rail is some metres over their edges.
fn stairs(degrees: f32, rail: f32, is_solid: bool) -> Faces {
    let slope = degrees.to_radians().tan();
    let going = 0.18 / slope;
    let step = |index: u8| {
        let index = f32::from(index);
        block([-3.0, 0.0, index * going - 3.0], [3.0, (index + 1.0) * 0.18, 9.0])
    };
    let bottom = if is_solid { 0.0 } else { rail - 0.05 };
    let sheared = Affine3A::from_cols_array(&[
        1.0,
        0.0,
        0.0,
        0.0,
        1.0,
        0.0,
        0.0,
        slope,
        1.0,
        0.0,
        0.18 + 3.0 * slope,
        0.0,
    ]);
    let rail = placed(&block([0.0, bottom, -3.0], [0.06, rail, 3.0]), sheared);
    (0..(6.0 / going) as u8).flat_map(step).chain(rail).collect()
}

#[test]
fn stair_rail_is_vaulted() {
    for (degrees, rail, is_solid) in
        [(25.0, 0.9, true), (35.0, 1.0, false), (35.0, 1.0, true), (40.0, 0.9, false)]
    {
        let faces = stairs(degrees, rail, is_solid);
        let world = on_the_ground(std::slice::from_ref(&faces));
        for (rate, runs) in [(30.0, false), (64.0, false), (64.0, true), (240.0, true)] {
            for (z, off_square) in (0..8).flat_map(|z| [-0.3, 0.0, 0.3].map(|off| (z as f32 * 0.04, off))) {
                let direction = Quat::from_rotation_y(off_square) * Vec3::X;
                let start = vec3(-2.6, 0.0, z) - Vec3::Z * direction.z * 2.6;
                let start = start.with_y(0.3 + (start.z + 3.0) * f32::to_radians(degrees).tan());
                let jumper = Jumper { rate, runs, ..Jumper::default() };
                let run = jumper.run(&world, start, direction, |feet| feet.x > -0.8);
                let case = format!("{degrees}°, {is_solid}, {rate} Hz, {runs}, z = {z}, {off_square}");
                assert!(
                    run.moves == [Move::Vault] && run.feet.x > 0.3,
                    "{case}: {:?} {}",
                    run.moves,
                    run.feet
                );
                assert_eq!(
                    Witness::new(faces.clone()).objection(&jumper.config(), &run.moments),
                    None,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn a_rail_with_a_drop_behind_it_is_vaulted_into_a_fall() {
    for rate in RATES {
        for (drop, runs) in [0.7, 2.0, 3.9, 4.2].into_iter().flat_map(|drop| [(drop, false), (drop, true)]) {
            let balcony = [
                block([-9.0, -9.0, -9.0], [0.1, 0.0, 9.0]),
                wall(1.0, 0.1),
                block([0.0, -9.0, -9.0], [19.0, -drop, 9.0]),
            ];
            let world = Collision::new(&Level::new(balcony.concat()));
            let run =
                Jumper { rate, runs, ..Jumper::default() }
                    .run(&world, Vec3::X * -4.0, Vec3::X, |feet| feet.x > -0.9);
            if drop > 4.0 {
                assert_eq!(run.moves, []);
                continue;
            }
            assert_eq!(run.moves, [Move::Vault]);
            assert_near(run.feet.y, -drop, 0.02);
            assert!(run.quickest_eyes < 8.5, "{drop} m at {rate} Hz, {runs}: {} m/s", run.quickest_eyes);
        }
    }
    let balcony = Hall::floorless(30.0)
        .across(0.0, 15.0, -8.0, 0.0)
        .across(14.9, 15.0, 0.0, 1.2)
        .across(15.0, 30.0, -8.0, -3.0);
    let audit = balcony
        .exit(-3.0)
        .audit_for(Walker { vaulting: Some(Walker::default().vault()), ..Walker::default() });
    assert!(audit.played && audit.route.ways.contains(&Way::Vault), "{:#?}", audit.findings);
}

#[test]
fn a_rail_is_vaulted_from_the_air_and_no_jump_reaches_a_higher_one() {
    for rate in RATES {
        for (height, jumps_from, is_vaulted) in
            [(1.0, -3.2, true), (1.25, -2.6, true), (1.5, -2.6, false), (1.5, -0.9, false)]
        {
            let jumper = Jumper { rate, runs: true, holds_jump: true, ..Jumper::default() };
            let run = jumper.run(&on_the_ground(&[wall(height, 0.2)]), Vec3::X * -8.0, Vec3::X, |feet| {
                feet.x > jumps_from
            });
            assert_eq!(
                run.moves == [Move::Vault] && run.feet.x > 0.5,
                is_vaulted,
                "{height} m from {jumps_from} at {rate} Hz"
            );
        }
    }
}

#[test]
fn a_camera_with_no_motion_keeps_its_aim_and_its_height() {
    let jumper = Jumper::default();
    let run = jumper.run(&on_the_ground(&[wall(1.15, 0.2)]), Vec3::X * -3.0, Vec3::X, |feet| feet.x > -0.8);
    let views = |motion: f32| {
        let camera = CameraConfig { motion, ..CameraConfig::FIRST_PERSON };
        let config = jumper.config();
        run.moments.iter().map(move |player| player.frame(&config).view(&camera, Look::default()))
    };
    // The eyes are 0.165 m under the top of the head.
    assert!(views(0.0).all(|(eyes, turn)| (eyes.y - 1.635).abs() < 0.02 && turn == Quat::IDENTITY));
    assert!(views(1.0).any(|(eyes, turn)| eyes.y > 1.85 && (turn * Vec3::NEG_Z).y < -0.4));
}
