//! Jumps and drops.
//!
//! A player chooses their speed and steers in the air, so they can be anywhere under the arc of the
//! longest jump. A flight follows that arc column by column, and lands on each floor beneath it.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::movers::InTheWay;
use crate::field::{
    FIXED, Field, Footing, Liquid, Node, NodeId, Pose, SIDES, SLACK, Sounder, cell_of, greater, lesser,
};

/// No flight or slide is followed for more columns.
pub const LONGEST: u32 = 400;
/// Metres. No flight is followed farther down, though a fall from it may be any depth.
const LOWEST: f32 = 30.0;

/// Metres along an edge between long flights. Short ones, as through a window, are tried more often.
const SPACING: f32 = 0.8;

/// A way through the air.
pub struct Leap {
    pub from: NodeId,
    pub to: NodeId,
    /// The poses of movers that it would hit.
    pub poses: InTheWay,
}

/// How a flight begins.
#[derive(Debug, Clone, Copy)]
pub struct Launch {
    pub direction: Vec2,
    /// Metres to the top of the arc.
    pub rise: f32,
    /// Metres a second over the ground.
    pub speed: f32,
    /// Whether it is a throw, which passes over floor that a runner would jump from again.
    pub thrown: bool,
    /// Metres below the start, and columns from it, at which it is given up.
    pub deepest: f32,
    pub longest: u32,
}

/// Every jump and drop from some edges of the floor.
pub fn all(field: &Field, shore: &[NodeId], deepest: f32) -> Vec<Leap> {
    let (walker, short) = (&field.walker, 2 * field.width as u32 + 1);
    let stride = ((SPACING / field.grid.cell / 2.0).round() as i32).max(1) * 2;
    let from = |mut leaps: Vec<Leap>, &id: &NodeId| {
        let cell = field.cell(id);
        let ends = [0, 1, 2, 3].map(|side| field.walk(id, side).is_none());
        for side in (0..4).filter(|&side| ends[side]) {
            let (ahead, along) = (SIDES[side].as_vec2(), cell[1 - side % 2]);
            let is_tip = ends[(side + 1) % 4] && ends[(side + 3) % 4];
            let is_long = walker.jump > 0.0 && (is_tip || along.rem_euclid(stride) == 0);
            let (rise, speed, longest) = (walker.jump, walker.speed, if is_long { LONGEST } else { short });
            let launch = |direction| Launch { direction, rise, speed, thrown: false, deepest, longest };
            if (is_tip || along % 2 == 0)
                && !is_walled(field, id, side)
                && fly(field, id, launch(ahead), &mut leaps)
                && is_long
            {
                // Diagonals go left and right by turns.
                let aside = if along.div_euclid(stride) % 2 == 0 { 1.0 } else { -1.0 };
                fly(field, id, launch(ahead + ahead.perp() * aside), &mut leaps);
            }
        }
        leaps
    };
    shore.par_chunks(64).flat_map_iter(|nodes| nodes.iter().fold(Vec::new(), from)).collect()
}

/// Whether a flight from one side of a node would end in its first two columns, with no landing. Most edges of the
/// floor are so, and this looks at two columns where the flight looks at fifty.
fn is_walled(field: &Field, id: NodeId, side: usize) -> bool {
    let (walker, start, mut sounder) = (&field.walker, field.node(id), Sounder::new(field));
    let mut blocks = |ahead: i32| {
        let cell = start.cell + SIDES[side] * (field.girth + ahead);
        let (bottom, top) = sounder.gap(cell, start.y + walker.jump.max(walker.step) + SLACK);
        bottom <= start.y && top - walker.height + SLACK < start.y
    };
    let is_level = |next: Node| next.y == start.y && next.liquid != Liquid::Lava;
    blocks(1) || (blocks(2) && field.link(id, side).is_some_and(|next| is_level(field.node(next))))
}

/// Adds the landings of one flight, and says whether it got past the first wall.
pub fn fly(field: &Field, from: NodeId, launch: Launch, leaps: &mut Vec<Leap>) -> bool {
    let (walker, start, girth) = (&field.walker, field.node(from), field.girth);
    let stride = launch.direction / launch.direction.abs().max_element();
    let rise = launch.rise.min(start.ceiling - start.y - walker.height).max(0.0);
    let seconds_per_stride = stride.length() * field.grid.cell / launch.speed.max(0.1);
    let seconds_up = (2.0 * rise / walker.gravity).sqrt();
    let steps_off = launch.rise == 0.0;
    let mut flight = Flight { field, from, poses: InTheWay::new(), floor: None, decks: Vec::new(), leaps };
    let (mut low, mut high, mut fallen) = (start.y, start.y + rise.max(walker.step) + SLACK, 0.0);
    let mut left_floor = launch.thrown;
    let mut body =
        Body { field, sounder: Sounder::new(field), cell: start.cell, floors: [start.y; 65], oldest: 0 };
    // The walker may stand nearer to a wall than the body's square reaches.
    body.cell = cell_of(start.middle() - stride * girth as f32);
    for behind in (0..girth).rev() {
        let Some(room) = body.advance(cell_of(start.middle() - stride * behind as f32), low, high) else {
            return false;
        };
        high = room.1;
    }
    for n in 1..launch.longest {
        let cell = cell_of(start.middle() + stride * n as f32);
        // The body is over the edge for its own girth before it falls, and again before it lands.
        let falling = ((n as f32 - 2.0 * girth as f32) * seconds_per_stride - seconds_up).max(0.0);
        let fall = if steps_off { 0.0 } else { walker.gravity * falling * falling / 2.0 };
        high -= fall - std::mem::replace(&mut fallen, fall);
        let goes_on = fall < LOWEST && high >= start.y - launch.deepest;
        let Some(room) = body.advance(cell, low, high).filter(|_| goes_on) else {
            return n > 2 * girth as u32 + 1;
        };
        (low, high) = room;
        if body.sounder.is_by_movers(cell) {
            for pose in field.poses_in(cell, high, high + walker.height) {
                if !flight.poses.contains(&pose) {
                    flight.poses.push(pose);
                }
            }
        }
        let below = body.sounder.around(cell, high).map(|id| (id, field.node(id)));
        let on_foot = |(_, node): &(NodeId, Node)| {
            let is_level = (node.y - start.y).abs() <= walker.step;
            node.pose == start.pose && is_level && node.is_floor() && node.liquid != Liquid::Lava
        };
        if !left_floor && let Some((_, node)) = below.clone().find(on_foot) {
            // So far this is walking, which knows better whether the body fits.
            if node.footing == Footing::Free {
                return false;
            }
            continue;
        }
        left_floor = true;
        let mut floor = None;
        for (id, node) in below.filter(|(_, node)| !steps_off || node.y < start.y - walker.step) {
            if node.pose != FIXED {
                flight.board(id, high);
            // A floor well under the highest one that the body is over is at the bottom of a slot.
            } else if node.y >= low - walker.step - walker.radius {
                floor = Some((id, node));
            }
        }
        if flight.land(floor, high)
            && !launch.thrown
            && floor.is_some_and(|(_, node)| node.y >= start.y - walker.step)
        {
            break;
        }
    }
    true
}

/// The square of columns that the walker is over. Only those that it moves into are looked at.
struct Body<'a> {
    field: &'a Field,
    sounder: Sounder<'a>,
    cell: IVec2,
    /// The highest floor that each of the last moves came over, for the widest body that is allowed.
    floors: [f32; 65],
    oldest: usize,
}

impl Body<'_> {
    /// The heights that the feet can have over the next column, coming from those between `low` and `high`.
    fn advance(&mut self, cell: IVec2, low: f32, mut high: f32) -> Option<(f32, f32)> {
        let (way, mut floor) = ((cell - self.cell).signum(), f32::NEG_INFINITY);
        let front = cell + way * self.field.girth;
        if way.x != 0 {
            (floor, high) = self.enter::<1>(cell.with_x(front.x), low, (floor, high));
        }
        if way.y != 0 {
            (floor, high) = self.enter::<0>(cell.with_y(front.y), low, (floor, high));
        }
        let floors = &mut self.floors[..self.field.width as usize];
        floors[self.oldest] = floor;
        (self.cell, self.oldest) = (cell, if self.oldest + 1 < floors.len() { self.oldest + 1 } else { 0 });
        (greater(floor, low) <= high).then(|| (floors.iter().copied().fold(floor, greater), high))
    }

    /// The highest floor and the highest feet, once the body has a line of columns too, along an axis.
    #[inline(always)]
    fn enter<const AXIS: usize>(
        &mut self,
        middle: IVec2,
        low: f32,
        (mut floor, mut high): (f32, f32),
    ) -> (f32, f32) {
        let (&Field { girth, width, .. }, tall) = (self.field, self.field.walker.height - SLACK);
        for aside in -girth..girth + 1 {
            let (bottom, top) = self.sounder.gap(middle + SIDES[AXIS] * aside, high);
            (floor, high) = (greater(bottom, floor), lesser(top - tall, high));
        }
        if width % 2 == 1 {
            return (floor, high);
        }
        // A body of an even width needs one column more, on whichever side has it.
        let (bottom, top) = self.sounder.gap(middle + SIDES[AXIS] * (girth + 1), high);
        if bottom <= floor && top - tall >= high {
            return (floor, high);
        }
        let sides = [(bottom, top), self.sounder.gap(middle - SIDES[AXIS] * (girth + 1), high)];
        let [left, right] = sides.map(|(bottom, top)| (greater(bottom, floor), lesser(top - tall, high)));
        let room = |(floor, high): (f32, f32)| high - greater(floor, low);
        if room(left) > room(right) { left } else { right }
    }
}

struct Flight<'a> {
    field: &'a Field,
    from: NodeId,
    poses: InTheWay,
    /// The floor under the last column, when that was landed on.
    floor: Option<Node>,
    decks: Vec<Pose>,
    leaps: &'a mut Vec<Leap>,
}

impl Flight<'_> {
    /// Lands on a mover, once for each of its poses. It may be another part of the one that was left.
    fn board(&mut self, deck: NodeId, high: f32) {
        let node = self.field.node(deck);
        let mut over_it = self.field.poses_in(node.cell, node.y + self.field.walker.step, high);
        if node.is_safe() && !self.decks.contains(&node.pose) && !over_it.any(|pose| pose == node.pose) {
            self.decks.push(node.pose);
            self.add(deck, deck, high);
        }
    }

    /// Lands on a floor, unless it is the one that was under the last column. True when it is safe.
    fn land(&mut self, floor: Option<(NodeId, Node)>, high: f32) -> bool {
        let (field, last) = (self.field, self.floor.take());
        let Some((id, node)) = floor else { return false };
        let (left, top) = (field.node(self.from).pose, high + field.walker.height);
        let is_in_the_way =
            || field.poses_in(node.cell, node.y + field.walker.step, top).any(|pose| pose == left);
        if node.footing == Footing::Cramped || (left != FIXED && is_in_the_way()) {
            self.floor = last;
            return false;
        }
        let same = |last: Node| {
            let level = !node.is_floor() || (last.y - node.y).abs() <= field.walker.step;
            level && (last.footing, last.liquid) == (node.footing, node.liquid)
        };
        if !last.is_some_and(same)
            && let Some(end) = slide(field, id)
        {
            self.add(id, end, high);
        }
        self.floor = Some(node);
        node.is_safe()
    }

    fn add(&mut self, first_touch: NodeId, to: NodeId, high: f32) {
        let (node, walker) = (self.field.node(first_touch), &self.field.walker);
        let mut poses = self.poses.clone();
        poses.extend(self.field.poses_in(node.cell, node.y + walker.step, high));
        self.leaps.push(Leap { from: self.from, to, poses });
    }
}

/// Where the walker comes to rest after landing on a node.
fn slide(field: &Field, mut id: NodeId) -> Option<NodeId> {
    let (mut downhill, mut coasted) = (Vec2::ZERO, 0);
    let mut point = field.node(id).middle();
    for _ in 0..LONGEST {
        let node = field.node(id);
        match node.footing {
            Footing::Free => return Some(id),
            Footing::Backface => return None,
            Footing::Cramped if coasted > 2 * field.girth + 1 => return None,
            Footing::Cramped => coasted += 1,
            // A bare wall's top edge has no side to slide down.
            Footing::Steep if node.slope.length() > 50.0 * field.grid.cell => return None,
            Footing::Steep => downhill = -node.slope / node.slope.abs().max_element().max(1e-6),
        }
        point += downhill;
        let fits = |&next: &NodeId| {
            let next = field.node(next);
            next.pose == FIXED && next.y <= node.y + 0.05 && next.ceiling >= node.y + field.walker.height
        };
        id = field.column(cell_of(point)).find(fits).filter(|&next| next != id)?;
    }
    None
}
