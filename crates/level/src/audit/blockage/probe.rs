//! Measures what lies between two places on the floor that the walk graph does not join.

use glam::{Vec3, Vec3Swizzles};
use setpiece::world::{Capsule, Hit, Purpose, World};

use super::solids::Solids;
use crate::{
    Collision, WalkGraph, Walker,
    field::{Liquid, NodeId},
};

/// Metres by which a probe keeps clear of what the walker would just touch.
const SKIN: f32 = 0.01;
/// A pinch is measured at so many places, this many metres apart, from where the body first touches it.
const PINCH_SAMPLES: usize = 12;
const PINCH_SPACING: f32 = 0.05;
/// An opening of less than this share of the body's height or width is a crack in a wall.
const CRACK: f32 = 0.3;
/// A face whose normal is nearer to level than this is a wall, and no slope.
const SHEER: f32 = 0.1;

/// Why the walker cannot get from one place to another. Lengths are in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// Nothing that the probes find: it takes a jump within the walker's limits.
    None,
    Ledge {
        height: f32,
    },
    /// A slope, in radians.
    Steep {
        slope: f32,
    },
    /// A wall with room over it.
    Hurdle {
        height: f32,
    },
    Drop {
        depth: f32,
    },
    /// `longest` is how far a jump carries there.
    Gap {
        width: f32,
        longest: f32,
        is_lava: bool,
    },
    Low {
        height: f32,
    },
    Narrow {
        width: f32,
    },
    Barred {
        is_see_through: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    pub from: NodeId,
    pub to: NodeId,
    pub fault: Fault,
    /// On the solid that is at fault.
    pub hit: Option<Hit>,
    /// How unlikely it is that the designer meant the player to pass here. A shut door counts as 1.
    pub doubt: f32,
}

/// The doubt of a move that the walker only just fails to make. More is added the farther it is out.
const NEAR_MISS: f32 = 1.5;
/// That of a see-through mesh, which is seldom meant to be solid, and that of any other solid.
const SEE_THROUGH: f32 = 1.2;
const SOLID: f32 = 4.0;
/// The top of a wall is a ledge too, and it is better told of as a wall.
const HURDLE_BEFORE_LEDGE: f32 = 0.25;
/// Doubt for each metre, so that of two like crossings the shorter is told of.
const PER_METRE: f32 = 0.05;

pub struct Probe<'a> {
    graph: &'a WalkGraph<'a>,
    walker: &'a Walker,
    world: &'a Collision,
    pub solids: Solids<'a>,
}

/// A level line from over one place to over another, at the height of the higher.
struct Line {
    from: Vec3,
    to: Vec3,
    start: Vec3,
    direction: Vec3,
    length: f32,
}

impl<'a> Probe<'a> {
    pub fn new(graph: &'a WalkGraph<'a>) -> Self {
        Self { graph, walker: &graph.walker, world: graph.collision(), solids: Solids::new(graph.level) }
    }

    pub fn ray(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        self.world.cast(Capsule::ball(from, 0.0), direction, reach, Purpose::Fixed.into())
    }

    /// The height that is stepped over, and so is not probed.
    fn knee(&self) -> f32 {
        self.walker.step.min(self.walker.lowest() / 4.0) + SKIN
    }

    /// What the walker's body meets along a line, when it is lifted by some metres.
    fn sweep(&self, line: &Line, lift: f32) -> Option<Hit> {
        let height = self.walker.lowest() - self.knee() - SKIN;
        let radius = (self.walker.radius - SKIN).clamp(0.0, height / 2.0);
        let body = Capsule::upright(line.start + Vec3::Y * (lift + self.knee()), radius, height);
        self.world.cast(body, line.direction, line.length, Purpose::Fixed.into())
    }

    /// None where the line only grazes something, so that a line beside it tells more.
    pub fn measure(&self, from: NodeId, to: NodeId) -> Option<Crossing> {
        let [here, there] = [from, to].map(|node| self.graph.field.feet(node));
        let (direction, length) = (there - here).with_y(0.0).normalize_and_length();
        let line = Line { from: here, to: there, start: here.with_y(here.y.max(there.y)), direction, length };
        let (open_fault, open_hit, open_doubt) = self.in_the_open(&line);
        let (fault, hit, doubt) = match self.ray(line.start + Vec3::Y * self.knee(), direction, length) {
            Some(wall) => self.wall(&line, wall, self.graph.field.node(from).ceiling),
            None => match self.sweep(&line, 0.0) {
                Some(touch) => self.pinch(&line, touch)?,
                None => (Fault::None, None, 0.0),
            },
        };
        let doubt = doubt + open_doubt + length * PER_METRE;
        let (fault, hit) = if fault == Fault::None { (open_fault, open_hit) } else { (fault, hit) };
        Some(Crossing { from, to, fault, hit, doubt })
    }

    /// What would keep the walker from the far end, were nothing in between.
    fn in_the_open(&self, line: &Line) -> (Fault, Option<Hit>, f32) {
        let walker = self.walker;
        let rise = line.to.y - line.from.y;
        let floor_at =
            |point: Vec3| self.ray(point + Vec3::Y * self.knee(), Vec3::NEG_Y, rise.abs() + walker.height);
        let middle = line.start + line.direction * line.length / 2.0;
        let longest = if walker.jump > 0.0 { walker.longest_jump(-rise) } else { 2.0 * walker.radius };
        let field = &self.graph.field;
        let is_lava = field.column(field.grid.cell_at(middle)).any(|id| {
            field.node(id).liquid == Liquid::Lava
                && field.node(id).ceiling > middle.y
                && field.node(id).y < middle.y + walker.step
        });
        let floor = floor_at(middle).filter(|hit| hit.point.y > line.from.y.min(line.to.y) - walker.step);
        let is_walked = floor.is_some() && !is_lava && rise.abs() <= walker.step;
        let too_far =
            if is_walked { 0.0 } else { 3.0 * (line.length / longest.max(walker.cell)).ln().max(0.0) };
        let slope = floor.filter(|hit| hit.normal.y > SHEER && hit.normal.y.acos() > walker.slope);
        // The walker may stand with its middle over the brink.
        let brink = |top: Vec3, away: Vec3| {
            floor_at(top)
                .filter(|hit| hit.point.y > top.y - walker.step)
                .or_else(|| floor_at(top + away * walker.radius))
        };
        if rise > walker.highest_climb() + SKIN {
            let doubt = NEAR_MISS + too_far + self.too_high(rise);
            return match slope {
                Some(hit) => {
                    let slope = hit.normal.y.acos();
                    (Fault::Steep { slope }, Some(hit), doubt.min(NEAR_MISS + 4.0 * (slope - walker.slope)))
                }
                None => (Fault::Ledge { height: rise }, brink(line.to, line.direction), doubt),
            };
        }
        if -rise > walker.deepest_drop() + SKIN {
            let doubt = NEAR_MISS + too_far - rise / walker.deepest_drop().max(walker.height) - 1.0;
            return (Fault::Drop { depth: -rise }, brink(line.from, -line.direction), doubt.max(NEAR_MISS));
        }
        if too_far > 0.0 {
            return (
                Fault::Gap { width: line.length, longest, is_lava },
                brink(line.to, line.direction),
                NEAR_MISS + too_far,
            );
        }
        (Fault::None, brink(line.to, line.direction), 0.0)
    }

    /// The doubt that a climb adds by being too high.
    fn too_high(&self, height: f32) -> f32 {
        3.0 * (height - self.walker.highest_climb()) / self.walker.height
    }

    /// Something stands across the line.
    fn wall(&self, line: &Line, wall: Hit, ceiling: f32) -> (Fault, Option<Hit>, f32) {
        let (walker, solid) = (self.walker, self.solids.at(&wall));
        if solid.is_some_and(|solid| self.solids.is_see_through(solid)) {
            return (Fault::Barred { is_see_through: true }, Some(wall), SEE_THROUGH);
        }
        let highest = (walker.highest_climb() + walker.height).min(ceiling - line.start.y - walker.lowest());
        if highest > 0.0
            && self.ray(line.start + Vec3::Y * (highest + SKIN), line.direction, line.length).is_none()
        {
            let over = (wall.point + line.direction * SKIN).with_y(line.start.y + highest + SKIN);
            if let Some(top) = self.ray(over, Vec3::NEG_Y, highest)
                && self.sweep(line, top.point.y - line.start.y).is_none()
            {
                let height = top.point.y - line.from.y;
                if height <= walker.highest_climb() + SKIN {
                    return (Fault::None, None, 0.0);
                }
                return (
                    Fault::Hurdle { height },
                    Some(top),
                    NEAR_MISS + self.too_high(height) - HURDLE_BEFORE_LEDGE,
                );
            }
        }
        // A crate is likelier to have strayed into the way than the walls of the house are.
        let size = solid.map_or(0.0, |solid| self.solids.size(solid));
        let doubt = SOLID + size.ln_1p() / 2.0 + line.length / 4.0;
        (Fault::Barred { is_see_through: false }, Some(wall), doubt)
    }

    /// A ray passes along the line, and the body does not.
    fn pinch(&self, line: &Line, touch: Hit) -> Option<(Fault, Option<Hit>, f32)> {
        let walker = self.walker;
        let (tall, wide) = (walker.lowest(), 2.0 * walker.radius);
        let across = line.direction.cross(Vec3::Y);
        let first = (touch.point - line.start).xz().dot(line.direction.xz()) + SKIN;
        let mut lowest = (tall, touch);
        let mut narrowest = (wide, touch);
        for sample in 0..PINCH_SAMPLES {
            let along = (first + sample as f32 * PINCH_SPACING).clamp(0.0, line.length);
            let knee = line.start + line.direction * along + Vec3::Y * self.knee();
            if let Some(roof) = self.ray(knee, Vec3::Y, tall)
                && self.knee() + roof.distance < lowest.0
            {
                lowest = (self.knee() + roof.distance, roof);
            }
            let at_the_touch = knee.with_y(touch.point.y.max(knee.y));
            if let (Some(left), Some(right)) =
                (self.ray(at_the_touch, -across, wide), self.ray(at_the_touch, across, wide))
                && left.distance + right.distance < narrowest.0
            {
                let size = |hit: &Hit| self.solids.at(hit).map_or(0.0, |solid| self.solids.size(solid));
                narrowest =
                    (left.distance + right.distance, if size(&left) < size(&right) { left } else { right });
            }
        }
        let (fault, hit, share) = if lowest.0 < tall {
            (Fault::Low { height: lowest.0 }, lowest.1, lowest.0 / tall)
        } else if narrowest.0 < wide {
            (Fault::Narrow { width: narrowest.0 }, narrowest.1, narrowest.0 / wide)
        } else {
            return None;
        };
        (share >= CRACK).then_some((fault, Some(hit), NEAR_MISS + 3.0 * (1.0 - share)))
    }
}

impl Walker {
    /// The highest ledge that it gets onto, in metres.
    pub(super) fn highest_climb(&self) -> f32 {
        self.jump.max(self.step).max(self.vaulting.and_then(|config| config.mantle).unwrap_or(0.0))
    }
}
