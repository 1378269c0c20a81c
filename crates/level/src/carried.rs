//! Items and monsters that stand on movers, and so go where those go.

use glam::Vec3;
use setpiece::world::Capsule;

use crate::{Bounds, Kind, Level, Triangle};

/// Metres under a thing within which it is taken to stand on a mover. A key often hangs at the height of the chest.
const HOVER: f32 = 1.3;
/// The radius of the ball that feels for what a thing stands on, in metres.
const FOOT: f32 = 0.2;
/// Metres by which a mover may lie under a fixed floor, and still be the one that is stood on.
const FLUSH: f32 = 0.01;
/// The farthest that a thing falls when its mover slides from under it, in metres.
const LONGEST_FALL: f32 = 64.0;

impl Level {
    /// Finds the mover that each key, pickup and monster stands on, and where it is at each of that mover's stops.
    pub(crate) fn load_movers(&mut self) {
        let is_carrier = |&index: &usize| {
            let mover = &self.things[index];
            matches!(mover.kind, Kind::Door | Kind::Lift | Kind::Train)
                && mover.stops.len() > 1
                && mover.hinge.is_none()
        };
        let carriers = (0..self.things.len()).filter(is_carrier);
        let carriers: Vec<(usize, Bounds)> = carriers
            .map(|index| (index, self.things[index].bounds().moved(self.things[index].stops[0])))
            .collect();
        for index in 0..self.things.len() {
            if !matches!(self.things[index].kind, Kind::Key | Kind::Pickup | Kind::Monster) {
                continue;
            }
            let foot = self.things[index].position;
            let mut beneath: Vec<(usize, f32)> = Vec::new();
            for &(carrier, bounds) in &carriers {
                let mover = &self.things[carrier];
                // One that lies deeper may come up through the floor.
                let reach =
                    HOVER + mover.stops.iter().map(|stop| stop.y - mover.stops[0].y).fold(0.0, f32::max);
                if !bounds.overlaps(&Bounds::body(foot - Vec3::Y * reach, FOOT, reach + FOOT)) {
                    continue;
                }
                let depth = travel(mover.triangles_at(mover.placement_at(0)), foot, Vec3::NEG_Y * reach);
                if depth < reach {
                    beneath.push((carrier, depth));
                }
            }
            if beneath.is_empty() {
                continue;
            }
            // It hovers over the highest thing under it, and any that rises past that one takes it along.
            let to_floor = self.free_travel(foot, Vec3::NEG_Y * HOVER);
            let hover = beneath.iter().map(|&(_, depth)| depth).fold(to_floor, f32::min);
            let mut farthest = 0.0;
            for (carrier, depth) in beneath {
                let stops = self.carry(foot - Vec3::Y * hover, &self.things[carrier].stops, depth - hover);
                let distance = stops.iter().map(|stop| stop.length()).fold(0.0, f32::max);
                if distance > farthest + FLUSH {
                    farthest = distance;
                    self.things[index].stops = stops;
                    self.things[index].carrier = Some(carrier);
                }
            }
        }
    }

    /// The offset of something that stands at `foot`, at each stop of a mover whose top begins `gap` metres lower.
    fn carry(&self, foot: Vec3, stops: &[Vec3], mut gap: f32) -> Vec<Vec3> {
        let mut offsets = vec![Vec3::ZERO];
        let mut at = foot;
        for pair in stops.windows(2) {
            let travel = pair[1] - pair[0];
            let sideways = travel.with_y(0.0);
            if gap > FLUSH && sideways.length() > FOOT {
                // The mover has left without it.
                gap = f32::INFINITY;
            } else if travel.y < 0.0 && sideways.length() <= FOOT {
                let sunk = if gap > FLUSH { 0.0 } else { self.free_travel(at, travel) };
                at.y -= sunk;
                gap += -travel.y - sunk;
            } else if gap > FLUSH {
                at.y += (travel.y - gap).max(0.0);
                gap = (gap - travel.y).max(0.0);
            } else {
                let free = self.free_travel(at + Vec3::Y * FOOT, travel);
                at += travel.clamp_length_max(if sideways.length() > FOOT { free } else { f32::MAX });
                if sideways.length() > FOOT && free < travel.length() {
                    // A wall scrapes it off.
                    at.y -= self.free_travel(at, Vec3::NEG_Y * LONGEST_FALL);
                    gap = f32::INFINITY;
                }
            }
            offsets.push(at - foot);
        }
        offsets
    }

    fn free_travel(&self, foot: Vec3, offset: Vec3) -> f32 {
        travel(self.triangles.iter().copied(), foot, offset)
    }
}

/// Metres that a ball which stands at `foot` goes towards an offset, before it meets one of some triangles.
fn travel(triangles: impl Iterator<Item = Triangle>, foot: Vec3, offset: Vec3) -> f32 {
    /// Metres over its foot at which the ball begins, since a thing may be sunk a little.
    const LIFT: f32 = 0.05;
    let (direction, length) = offset.normalize_and_length();
    if length == 0.0 {
        return 0.0;
    }
    let lift = if offset.y < 0.0 { LIFT } else { 0.0 };
    let ball = Capsule::upright(foot + Vec3::Y * lift, FOOT, 0.0);
    let swept = Bounds::around([ball.ends[0], ball.ends[0] + offset]).grown(Vec3::splat(FOOT + LIFT));
    let near = triangles.filter(|triangle| Bounds::around(triangle.corners).overlaps(&swept));
    let faces = near.filter(|triangle| triangle.normal() != Vec3::ZERO);
    let touches = faces.filter_map(|triangle| ball.cast_at(triangle.corners, direction, length + lift));
    touches.map(|touch| (touch.distance - lift).max(0.0)).fold(length, f32::min)
}
