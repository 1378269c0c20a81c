//! Finds the obstacle's face, and tries take-offs along it until one works.

use glam::Vec3;

use super::{Move, Refusal, Vault, VaultConfig};
use crate::{
    sketch::{Shape, Sketch},
    world::{Capsule, Hit, Purpose, World},
};

/// The radius of most probes, in metres. They bridge a gap twice as wide, as between pickets.
pub(super) const PROBE: f32 = 0.125;
/// Metres by which a measure may pass its limit, so that an exact fit is taken.
pub(super) const SLACK: f32 = 0.005;
/// The cosine of the steepest ground.
pub(super) const GROUND: f32 = 0.7;
/// Anything lower is no obstacle at all, in metres.
const KERB: f32 = 0.1;
/// What stands out no farther than this at the foot of an obstacle is part of it, in metres.
const PLINTH: f32 = 0.2;
/// Metres within which a point is in a plane, and the cosine under which two planes make a corner.
const FLAT: f32 = 0.002;
const CORNER: f32 = 0.5;
/// Metres between the take-offs that are tried.
const STRIDE: f32 = 0.15;
/// The cosine of the widest angle at which the other face of a corner is taken.
const OTHER_FACE: f32 = 0.34;

pub(super) struct Sensor<'a> {
    pub config: &'a VaultConfig,
    pub world: &'a dyn World,
    pub sketch: &'a mut Sketch,
    pub feet: Vec3,
    pub kind: Move,
    /// Whether the take-off needs no floor.
    pub is_airborne: bool,
    /// Has the last word on a way that the probes pass.
    pub accepts: &'a dyn Fn(&Vault) -> bool,
}

/// The near side of an obstacle.
#[derive(Debug, Clone, Copy)]
struct Face {
    point: Vec3,
    across: Vec3,
}

impl Face {
    fn of(hit: &Hit) -> Option<Self> {
        Some(Self { point: hit.point, across: (-hit.normal).with_y(0.0).try_normalize()? })
    }

    fn depth(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.across)
    }
}

/// Whether a low hit is on the foot of what a high one is on. A stair that runs beside a rail faces another way.
fn is_plinth(low: &Hit, high: &Hit, ahead: Vec3) -> bool {
    let (Some(low), Some(high)) = (Face::of(low), Face::of(high)) else { return false };
    (high.point - low.point).dot(ahead) <= PLINTH && low.across.dot(high.across) > CORNER
}

/// Looks for a way over whatever is ahead of the feet, and failing that for a way onto it.
/// The direction is flattened, and none is a refusal.
pub fn sense(
    config: &VaultConfig,
    feet: Vec3,
    direction: Vec3,
    world: &dyn World,
    sketch: &mut Sketch,
) -> Result<Vault, Refusal> {
    Sensor { config, world, sketch, feet, kind: Move::Vault, is_airborne: false, accepts: &|_| true }
        .sense(direction)
}

impl Sensor<'_> {
    pub fn sense(mut self, direction: Vec3) -> Result<Vault, Refusal> {
        let ahead = direction.with_y(0.0).try_normalize().filter(|_| self.feet.is_finite());
        let ahead = ahead.ok_or(Refusal::NoObstacle)?;
        let vault = if self.config.vaults { self.search(ahead) } else { Err(Refusal::NoObstacle) };
        let (Err(no_vault), Some(max_height)) = (vault, self.config.mantle) else { return vault };
        let config =
            VaultConfig { max_height, min_height: self.config.min_height.min(max_height), ..*self.config };
        let mantle = Sensor { config: &config, kind: Move::Mantle, ..self }.search(ahead);
        // The refusal is that of the move that the obstacle has the size for.
        match (no_vault, mantle) {
            (Refusal::NoObstacle, _) | (_, Ok(_)) => mantle,
            (Refusal::TooHigh | Refusal::TooThick, Err(no_mantle)) if no_mantle != Refusal::TooLow => mantle,
            _ => vault,
        }
    }

    /// Tries the take-off that the player is aiming for, and then those beside it.
    fn search(&mut self, ahead: Vec3) -> Result<Vault, Refusal> {
        let feet = self.feet;
        let face = self.stage(|sensor| sensor.face(ahead))?;
        let take_off = (face.point + face.across * face.depth(feet)).with_y(feet.y);
        self.cross(take_off, face.across, Some(-face.depth(feet))).or_else(|refusal| {
            let elsewhere =
                self.along(face, take_off, 1).or_else(|| self.round_the_corner(face, take_off, ahead));
            elsewhere.ok_or(refusal)
        })
    }

    pub fn cast(&mut self, shape: Capsule, direction: Vec3, reach: f32, purpose: Purpose) -> Option<Hit> {
        let hit = self.world.cast(shape, direction, reach, purpose.into());
        let end = shape.moved(direction * hit.map_or(reach, |hit| hit.distance));
        self.sketch.add(Shape::Line([shape.ends[0], end.ends[0]]));
        self.sketch.add(Shape::Capsule(end));
        hit
    }

    /// Runs one probe, and colours its casts by the result.
    pub fn stage<T>(&mut self, probe: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let first = self.sketch.len();
        probe(self).inspect_err(|refusal| self.sketch.refuse(first, refusal.name()))
    }

    /// The low sweep, which goes `reach` from the feet and covers the heights from `bottom` to the greatest.
    fn sweep(&mut self, bottom: f32, feet: Vec3, ahead: Vec3, reach: f32) -> Option<Hit> {
        // Its ends are round, so it goes on until its axis is at the reach.
        let post = Capsule::upright(feet + Vec3::Y * bottom, PROBE, self.config.max_height + SLACK - bottom);
        let hit = self.cast(post, ahead, reach + SLACK, Purpose::Vaulting);
        hit.filter(|hit| (hit.point - feet).dot(ahead) <= reach + SLACK)
    }

    /// The first thing ahead that is high enough, and the bottom of the sweep that found it.
    pub fn obstacle(&mut self, feet: Vec3, ahead: Vec3, reach: f32) -> Result<(Hit, f32), Refusal> {
        let least = self.config.min_height - SLACK;
        let low = self.sweep(KERB, feet, ahead, reach).ok_or(Refusal::NoObstacle)?;
        let is_ground = self.is_ground(&low, ahead);
        if low.point.y >= feet.y + least && !is_ground {
            return Ok((low, KERB));
        }
        match self.sweep(least, feet, ahead, reach + if is_ground { 0.0 } else { PLINTH }) {
            None => Err(if is_ground { Refusal::NoObstacle } else { Refusal::TooLow }),
            Some(high) if !is_ground && is_plinth(&low, &high, ahead) => Ok((low, KERB)),
            Some(high) if self.is_ground(&high, ahead) => Err(Refusal::NoObstacle),
            Some(high) => Ok((high, least)),
        }
    }

    /// Whether a hit is on rising ground, and not on the upper edge of something.
    fn is_ground(&mut self, hit: &Hit, ahead: Vec3) -> bool {
        let before = Capsule::ball(hit.point - ahead * 0.05, 0.0);
        hit.normal.y > GROUND && self.cast(before, Vec3::NEG_Y, 0.06, Purpose::Moving).is_some()
    }

    /// The face that is ahead, at the point that the player is aiming for.
    fn face(&mut self, ahead: Vec3) -> Result<Face, Refusal> {
        let (config, feet) = (self.config, self.feet);
        let obstacle = self.obstacle(feet, ahead, config.reach)?;
        let (face, is_corner) = self.square_up(obstacle, feet, ahead);
        if !self.is_square(&face, ahead) {
            return Err(Refusal::BadAngle);
        }
        match -face.depth(feet) / face.across.dot(ahead) {
            // The player's touched line would miss the face, or meet it at its very end.
            _ if is_corner => Ok(face),
            distance if distance > config.reach + SLACK => Err(Refusal::NoObstacle),
            distance => Ok(Face { point: feet + ahead * distance, ..face }),
        }
    }

    fn is_square(&self, face: &Face, ahead: Vec3) -> bool {
        face.across.dot(ahead) >= (self.config.max_angle + 0.005).cos()
    }

    /// The plane that a hit lies in, and whether it was chosen from the two of a corner. There, as at a wall's
    /// end or a picket, the hit's touched normal is not the plane's, so the obstacle is felt on either side too.
    fn square_up(&mut self, (hit, bottom): (Hit, f32), feet: Vec3, ahead: Vec3) -> (Face, bool) {
        let touched = Face::of(&hit).unwrap_or(Face { point: hit.point, across: ahead });
        let mut beside = [None; 2];
        for (found, side) in beside.iter_mut().zip([-1.0, 1.0]) {
            let from = feet + ahead.cross(Vec3::Y) * side * 2.0 * PROBE;
            let other =
                self.sweep(bottom, from, ahead, hit.distance + 6.0 * PROBE).as_ref().and_then(Face::of);
            *found = other.filter(|other| (other.point - touched.point).with_y(0.0).length() > PROBE / 2.0);
            if found.is_some_and(|other| touched.depth(other.point).abs() < FLAT)
                && self.is_square(&touched, ahead)
            {
                return (touched, false);
            }
        }
        let squarer = |a: &Face, b: &Face| a.across.dot(ahead).total_cmp(&b.across.dot(ahead));
        if let [Some(left), Some(right)] = beside
            && left.across.dot(right.across) < CORNER
        {
            return (std::cmp::max_by(left, right, squarer), true);
        }
        let shared = beside
            .into_iter()
            .flatten()
            .filter(|other| other.depth(touched.point).abs() < FLAT)
            .max_by(squarer);
        let [left, right] = beside.map(|other| other.unwrap_or(touched).point);
        let chord = Face { point: left, across: Vec3::Y.cross(right - left).normalize_or_zero() };
        let is_row = chord.across.dot(touched.across) > 0.5 && chord.depth(touched.point).abs() < 0.04;
        (Face { across: shared.or(is_row.then_some(chord)).unwrap_or(touched).across, ..touched }, false)
    }

    /// Tries take-offs to either side, the nearest first, from so many strides out.
    fn along(&mut self, face: Face, take_off: Vec3, first: u32) -> Option<Vault> {
        let (strides, right) = ((self.config.sidestep / STRIDE - 0.01).ceil(), face.across.cross(Vec3::Y));
        // The side that the player is already on comes first.
        let near = (self.feet - take_off).dot(right).signum();
        let sidestep = self.config.sidestep / strides.max(1.0);
        let mut offsets =
            (first..=strides as u32).flat_map(|i| [near, -near].map(|side| side * i as f32 * sidestep));
        offsets.find_map(|offset| self.cross(take_off + right * offset, face.across, None).ok())
    }

    fn round_the_corner(&mut self, face: Face, take_off: Vec3, ahead: Vec3) -> Option<Vault> {
        let (config, drift) = (self.config, ahead.reject_from_normalized(face.across));
        if config.sidestep == 0.0 || drift.length() < OTHER_FACE {
            return None;
        }
        // Inside a corner the other face is beside the take-off. Outside, it is round the end of this one.
        let (drift, reach) = (drift.normalize(), config.sidestep + config.radius);
        let outside = (face.point + face.across * config.radius - drift * reach).with_y(self.feet.y);
        [take_off, outside].into_iter().find_map(|from| {
            let obstacle = self.obstacle(from, drift, reach + PROBE).ok()?;
            let (other, _) = self.square_up(obstacle, from, drift);
            let distance = (-other.depth(self.feet)).clamp(config.radius + SLACK, config.reach);
            let take_off = (other.point - other.across * distance).with_y(self.feet.y);
            let is_other = other.across.dot(face.across) < 0.9 && other.across.dot(ahead) >= OTHER_FACE;
            is_other.then(|| self.along(other, take_off, 0))?
        })
    }
}
