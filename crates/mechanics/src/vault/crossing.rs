//! The probes of one take-off, in order: over the top, down the far side, and the body's whole way.

use glam::Vec3;

use super::{
    Move, Refusal, Vault,
    sensor::{GROUND, PROBE, SLACK, Sensor},
};
use crate::{
    Side,
    sketch::Shape,
    world::{Capsule, Hit, Purpose},
};

/// The radius of a palm or a heel, in metres.
pub(super) const PALM: f32 = 0.06;
/// Metres from the body's line to the hand: the best place, and the nearest that will do.
const HAND_ASIDE: [f32; 2] = [0.2, 0.1];
/// The hand goes no farther onto a top, and no lower than its highest point, in metres.
const HAND_DEPTH: f32 = 0.2;
pub(super) const HAND_DROP: f32 = 0.35;

/// The round foot rests on an edge whose normal is at least this near to upright. Any other is a wall.
const STAIR_EDGE: f32 = 0.3;

/// The line of one take-off.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub take_off: Vec3,
    pub across: Vec3,
    /// Metres to the face.
    pub distance: f32,
    /// The height that probes drop from.
    pub over: f32,
}

impl Line {
    /// A point so far past the face, and so high over the take-off.
    pub(super) fn at(&self, depth: f32, height: f32) -> Vec3 {
        self.take_off + self.across * (self.distance + depth) + Vec3::Y * height
    }

    pub(super) fn depth(&self, point: Vec3) -> f32 {
        (point - self.take_off).dot(self.across) - self.distance
    }

    pub(super) fn height(&self, point: Vec3) -> f32 {
        point.y - self.take_off.y
    }
}

impl Sensor<'_> {
    /// `distance` is from the take-off to the face, where that is known.
    pub(super) fn cross(
        &mut self,
        take_off: Vec3,
        across: Vec3,
        distance: Option<f32>,
    ) -> Result<Vault, Refusal> {
        let mut line = self.stage(|sensor| sensor.line(take_off, across, distance))?;
        if self.kind == Move::Mantle {
            return self.mantle(line);
        }
        let blocker = self.stage(|sensor| sensor.high_sweep(&mut line))?;
        let thickness = self.stage(|sensor| sensor.thickness(&line, blocker))?;
        let top = self.stage(|sensor| sensor.top(&line, thickness))?;
        let (hand, side) = self.stage(|sensor| sensor.handhold(&line, thickness, &top))?;
        let height = line.height(top.point);
        let nearest = self.config.radius + SLACK;
        let best = self.config.landing_distance.max(nearest);
        let mut landing_at = |past: f32| {
            let (ground, slope_lift) =
                self.stage(|sensor| sensor.landing(&line, thickness + past, height))?;
            let landing = self.stage(|sensor| sensor.room(ground, slope_lift, top.point.y))?;
            let mut vault = Vault {
                kind: Move::Vault,
                take_off: line.take_off,
                across,
                distance: line.distance,
                top: top.point,
                height,
                lift: 0.0,
                thickness,
                hand,
                side,
                other_hand: None,
                landing,
                landing_height: line.height(landing),
                surface: top.surface,
            };
            self.stage(|sensor| sensor.way_over(&line, &mut vault)).map(|()| vault)
        };
        landing_at(best).or_else(|_| landing_at(best.midpoint(nearest))).or_else(|_| landing_at(nearest))
    }

    fn line(&mut self, take_off: Vec3, across: Vec3, distance: Option<f32>) -> Result<Line, Refusal> {
        let (mut take_off, step) = (take_off, self.config.min_height);
        if take_off.distance(self.feet) > SLACK && !self.is_airborne {
            take_off = self.ground(take_off + Vec3::Y * step, 2.0 * step).ok_or(Refusal::PathBlocked)?.0;
        }
        let reach = self.config.reach + PROBE;
        let felt = |(hit, _): (Hit, f32)| (hit.point - take_off).dot(across);
        let distance = distance.map_or_else(|| self.obstacle(take_off, across, reach).map(felt), Ok)?;
        Ok(Line { take_off, across, distance, over: self.config.max_height + SLACK })
    }

    /// Walkable ground under a point, and the normal's height there.
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<(Vec3, f32)> {
        let heel =
            self.cast(Capsule::ball(from + Vec3::Y * PALM, PALM), Vec3::NEG_Y, depth, Purpose::Moving)?;
        if heel.normal.y >= GROUND {
            return Some((
                from - Vec3::Y * (heel.distance + PALM * (1.0 / heel.normal.y - 1.0)),
                heel.normal.y,
            ));
        }
        // The heel has clipped an edge, such as that of a stair, and the tread lies under it.
        let reach = depth.min(heel.distance + self.config.min_height);
        let tread = self.cast(Capsule::ball(from, 0.0), Vec3::NEG_Y, reach, Purpose::Moving)?;
        (tread.normal.y >= GROUND).then_some((tread.point, tread.normal.y))
    }

    /// Runs on over the thickest obstacle, and returns what it met there. The later probes drop from
    /// its path, and so never begin inside a solid.
    fn high_sweep(&mut self, line: &mut Line) -> Result<Option<Hit>, Refusal> {
        let config = self.config;
        let reach = line.distance + config.max_thickness + 2.0 * PROBE;
        // What it meets at the face may be the lintel of a low window, which a second sweep passes under.
        for over in [line.over, line.over.min(config.min_height + config.clearance - 2.0 * (PROBE + SLACK))] {
            let ball = Capsule::upright(line.take_off + Vec3::Y * over, PROBE, 0.0);
            let blocker = self.cast(ball, line.across, reach, Purpose::Moving);
            if blocker.is_none_or(|hit| line.depth(hit.point) >= PALM) {
                line.over = over;
                return Ok(blocker);
            }
        }
        Err(Refusal::TooHigh)
    }

    /// Drops a shape from the high sweep's path to under the lowest landing.
    pub(super) fn drop(&mut self, line: &Line, shape: Capsule) -> Option<Hit> {
        let shape = shape.moved(Vec3::Y * (line.over + shape.radius));
        self.cast(shape, Vec3::NEG_Y, line.over + self.config.max_landing, Purpose::Vaulting)
    }

    /// Feels its way along the top until it falls off, and then back to the far face.
    fn thickness(&mut self, line: &Line, blocker: Option<Hit>) -> Result<f32, Refusal> {
        let config = self.config;
        let farthest = config.max_thickness + PROBE + 2.0 * SLACK;
        let open = blocker.map_or(farthest, |hit| (hit.distance - line.distance - SLACK).min(farthest));
        let (mut depth, mut highest) = ((0.8 * PROBE).min(open), None::<f32>);
        let (top, floor) = loop {
            let hit = self.drop(line, Capsule::ball(line.at(depth, 0.0), PROBE));
            let height = hit.map_or(-config.max_landing, |hit| line.height(hit.point));
            let is_low = height <= config.max_landing.min(config.min_height) + SLACK;
            // Level ground is told from the top by a small fall, and the flank of a round top is not.
            let least_fall = if hit.is_none_or(|hit| hit.normal.y > 0.97) { 0.03 } else { 2.0 * PROBE };
            match highest {
                Some(top) if is_low && height < top - least_fall => break (top, height),
                None if height < config.min_height - PROBE => return Err(Refusal::NoHandhold),
                _ => highest = Some(highest.map_or(height, |top| top.max(height))),
            }
            if depth >= open {
                return Err(match blocker.filter(|_| open < farthest) {
                    Some(hit) if hit.normal.y > 0.1 => Refusal::TooHigh,
                    Some(_) => Refusal::NoRoom,
                    None if highest.is_some_and(|top| height < top - HAND_DROP) => Refusal::NoLanding,
                    None => Refusal::TooThick,
                });
            }
            depth = (depth + 2.25 * PROBE).min(open);
        };
        let bottom = (floor + 2.0 * SLACK).max(config.min_height.min(top) - 2.0 * PROBE);
        let post = Capsule::upright(line.at(depth, bottom), PROBE, top - bottom + PROBE);
        let far =
            self.cast(post, -line.across, depth + PROBE, Purpose::Vaulting).ok_or(Refusal::NoHandhold)?;
        Some(line.depth(far.point).max(0.0))
            .filter(|&thick| thick <= config.max_thickness + SLACK)
            .ok_or(Refusal::TooThick)
    }

    /// The highest point, found by laying a bar across the obstacle.
    fn top(&mut self, line: &Line, thickness: f32) -> Result<Hit, Refusal> {
        let bar = Capsule { ends: [0.0, thickness].map(|depth| line.at(depth, 0.0)), radius: PROBE };
        let top = self.drop(line, bar).ok_or(Refusal::NoHandhold)?;
        match line.height(top.point) {
            height if height > self.config.max_height + SLACK => Err(Refusal::TooHigh),
            height if height < self.config.min_height - SLACK => Err(Refusal::TooLow),
            _ => Ok(top),
        }
    }

    fn handhold(&mut self, line: &Line, thickness: f32, top: &Hit) -> Result<(Vec3, Side), Refusal> {
        let (config, right) = (self.config, line.across.cross(Vec3::Y));
        let sides = [Some(config.hand), config.changes_hands.then(|| config.hand.other())];
        let places = || {
            HAND_ASIDE
                .into_iter()
                .flat_map(|aside| sides.into_iter().flatten().map(move |side| (aside * side.sign(), side)))
        };
        let holds = |hit: &Hit| {
            hit.normal.y >= 0.5 && hit.distance > 0.0 && (hit.point.y - top.point.y).abs() <= HAND_DROP
        };
        // Both edges of the palm on the top is best.
        for (aside, side) in places() {
            let middle = line.at((thickness / 2.0).min(HAND_DEPTH), 0.0) + right * aside;
            let mut edge = |way: f32| {
                self.drop(line, Capsule::ball(middle + right * way * PALM / 2.0, 0.0)).filter(holds)
            };
            if let Some(hand) = edge(1.0).and_then(|first| Some(first.point.midpoint(edge(-1.0)?.point))) {
                return Ok((hand, side));
            }
        }
        // Failing that, as on a ridge or on pickets, the hand takes the crest.
        for (aside, side) in places().filter(|(aside, _)| aside.abs() == HAND_ASIDE[0]) {
            let crest = Capsule::ball(line.at(line.depth(top.point), 0.0) + right * aside, PROBE);
            let is_aside = |hit: &Hit| (hit.point - crest.ends[0]).dot(right).abs() <= PALM;
            if let Some(hit) = self.drop(line, crest).filter(holds).filter(is_aside) {
                return Ok((hit.point, side));
            }
        }
        Err(Refusal::NoHandhold)
    }

    /// The ground so far past the face, and how far over it the capsule rests.
    fn landing(&mut self, line: &Line, depth: f32, top: f32) -> Result<(Vec3, f32), Refusal> {
        let highest = self.config.max_landing + SLACK;
        let deepest = highest.max(self.config.max_drop + SLACK);
        let ground = self.ground(line.at(depth, top), top + deepest + PALM);
        let is_in_range = |(landing, _): &(Vec3, f32)| (-deepest..=highest).contains(&line.height(*landing));
        let (landing, level) = ground.filter(is_in_range).ok_or(Refusal::NoLanding)?;
        Ok((landing, self.config.radius * (1.0 / level - 1.0)))
    }

    /// Where the feet rest on some ground, if the body fits there. On stairs it rests on the edge of the next step.
    pub(super) fn room(&mut self, ground: Vec3, slope_lift: f32, top: f32) -> Result<Vec3, Refusal> {
        if self.fits(ground + Vec3::Y * slope_lift, top) {
            return Ok(ground);
        }
        let (radius, step) = (self.config.radius, self.config.radius.min(self.config.min_height));
        let foot = Capsule::upright(ground + Vec3::Y * step, radius, 0.0);
        let rest =
            self.cast(foot, Vec3::NEG_Y, step, Purpose::Moving).filter(|hit| hit.normal.y > STAIR_EDGE);
        let feet = rest.map(|hit| ground + Vec3::Y * (step - hit.distance));
        feet.filter(|&feet| self.fits(feet, top)).ok_or(Refusal::NoRoom)
    }

    /// The capsule, or a taller one where that is needed to reach the way over the top.
    fn fits(&mut self, feet: Vec3, top: f32) -> bool {
        let (radius, lift) = (self.config.radius, 4.0 * SLACK);
        let body = Capsule::upright(
            feet + Vec3::Y * lift,
            radius,
            self.config.height.max(top - feet.y + 2.0 * radius) - lift,
        );
        let body = Capsule { radius: radius - SLACK, ..body };
        self.sketch.add(Shape::Capsule(body));
        !self.world.overlaps(body, Purpose::Moving.into())
    }

    /// Checks the body's whole way, and lifts it where the top rises beside the line, as a stair's rail does.
    pub(super) fn way_over(&mut self, line: &Line, vault: &mut Vault) -> Result<(), Refusal> {
        if self.path(line, vault).is_err() {
            let radius = self.config.radius;
            let ends =
                [0.0, vault.thickness].map(|depth| line.at(depth, line.height(vault.top) + 2.0 * radius));
            let rest = self.cast(Capsule { ends, radius }, Vec3::NEG_Y, radius, Purpose::Moving);
            let rest = rest.filter(|hit| hit.distance > 0.0 && hit.distance < radius - SLACK);
            vault.lift = radius - rest.ok_or(Refusal::PathBlocked)?.distance;
            self.path(line, vault)?;
        }
        if (self.accepts)(vault) { Ok(()) } else { Err(Refusal::PathBlocked) }
    }

    /// Every place that [`Vaulting::body`](super::Vaulting::body) can be in: upright on both sides, and tucked above.
    fn path(&mut self, line: &Line, vault: &Vault) -> Result<(), Refusal> {
        let (config, feet) = (self.config, self.feet);
        let (radius, knee) = (config.radius, config.min_height);
        let upright = |feet: Vec3| Capsule::upright(feet + Vec3::Y * knee, radius, config.height - knee);
        let tucked = Capsule::upright(
            line.take_off.with_y(vault.top.y + vault.lift + SLACK),
            radius,
            config.clearance - SLACK,
        );
        let span = line.depth(vault.landing);
        let to_the_face = line.across * (line.distance - radius - SLACK).max(0.0);
        // A vault leaps from the take-off, and a mantle climbs the face.
        let climb = if vault.kind == Move::Mantle { to_the_face } else { Vec3::ZERO };
        let head = upright(line.take_off + climb).ends[1];
        // Over a drop, the body is let go at the height that it set out from.
        let is_drop = vault.landing_height < -config.max_landing - SLACK;
        let far_side = if is_drop { vault.landing.with_y(line.take_off.y) } else { vault.landing };
        let legs = [
            (upright(feet), line.take_off - feet),
            (upright(line.take_off), to_the_face),
            (Capsule::ball(head, radius), Vec3::Y * (tucked.ends[1].y - head.y).max(0.0)),
            (tucked.moved(climb), line.across * (line.distance + span) - climb),
            (upright(far_side), -line.across * (span - vault.thickness - radius - SLACK).max(0.0)),
        ];
        for (body, travel) in legs {
            let (body, (way, length)) =
                (Capsule { radius: radius - SLACK, ..body }, travel.normalize_and_length());
            if length > SLACK && self.cast(body, way, length, Purpose::Moving).is_some() {
                return Err(Refusal::PathBlocked);
            }
        }
        Ok(())
    }
}
