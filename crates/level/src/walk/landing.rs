//! What comes of a leap: whether the player lives, what they touch on the way, and whether they can get back.

use glam::{Vec3, Vec3Swizzles};
use setpiece::logic::Logic;

use super::{
    edges::{Edge, Way, thing_id},
    liquid::Pools,
    movers::InTheWay,
    sight::Sight,
    spots::Spot,
    start::{after_teleports, floor_near},
    zones::{Zone, Zones},
};
use crate::{
    Bounds, Kind, Trip, Walker,
    field::{ANKLE, FIXED, Field, Liquid, NodeId, SIDES, SLACK, Sounder},
};

/// A jump is a stunt when it is this share of the longest, or else the smaller share and onto a post.
const STUNT: [f32; 2] = [0.8, 0.35];
/// A post is a zone of less than this, in m².
const POST: f32 = 3.0;
/// Metres within which a player who is teleported into the air steers onto a floor.
const FARTHEST_STEER: f32 = 3.0;
/// A swimmer climbs out onto a ledge this share of a jump above the surface.
const CLIMB: f32 = 0.7;

pub struct Landings<'a> {
    field: &'a Field,
    logic: &'a Logic,
    sight: &'a Sight<'a>,
    pools: &'a Pools<'a>,
    /// For each thing, where it teleports the player to.
    pub arrivals: Vec<Option<NodeId>>,
    /// And where else they can steer to.
    pub steered: Vec<Vec<NodeId>>,
    /// The things that are set off by a touch in the air.
    touchable: Vec<(usize, Bounds)>,
}

#[derive(Default)]
pub struct Outcome {
    pub edges: Vec<Edge>,
    /// Each with its thing, and the poses of movers that would lie between the two.
    pub spots: Vec<(usize, Spot, InTheWay)>,
}

impl<'a> Landings<'a> {
    pub fn new(field: &'a Field, logic: &'a Logic, sight: &'a Sight<'a>, pools: &'a Pools<'a>) -> Self {
        let mut arrivals = Vec::new();
        let mut touchable = Vec::new();
        for (index, thing) in logic.things().iter().enumerate() {
            arrivals.push(
                logic
                    .destination(index)
                    .and_then(|there| floor_near(field, after_teleports(field, logic, there.position))),
            );
            let is_passed =
                thing.kind.is_set_off_by_players() && !matches!(thing.kind, Kind::Door | Kind::Monster);
            if thing.trip == Trip::Touch && is_passed {
                touchable.push((index, thing.volume.bounds()));
            }
        }
        let mut landings = Self { field, logic, sight, pools, arrivals, steered: Vec::new(), touchable };
        landings.steered = (0..logic.things().len()).map(|thing| landings.steered_arrivals(thing)).collect();
        landings
    }

    /// The floors that a player can steer to as they fall, when a teleporter puts them in the air.
    fn steered_arrivals(&self, teleporter: usize) -> Vec<NodeId> {
        let (field, walker) = (self.field, &self.field.walker);
        let Some(there) = self.logic.destination(teleporter).map(|destination| destination.position) else {
            return Vec::new();
        };
        let (origin, height) = (field.grid.cell_at(there), there.y + walker.step);
        let mut sounder = Sounder::new(field);
        let (straight_down, _) = sounder.gap(origin, height);
        let mut arrivals = Vec::new();
        for side in SIDES {
            for cells in 1..=(FARTHEST_STEER / field.grid.cell) as i32 {
                let cell = origin + side * cells;
                let Some(floor) = sounder.around(cell, height).find(|&id| field.is_fixed(id)) else {
                    if sounder.gap(cell, height).1 < there.y + walker.height { break } else { continue }
                };
                let node = field.node(floor);
                if node.ceiling < there.y + walker.height {
                    break;
                }
                if node.y > straight_down + walker.step && node.is_safe() {
                    let seconds = (2.0 * (there.y - node.y).max(0.0) / walker.gravity).sqrt();
                    if cells as f32 * field.grid.cell <= walker.speed * seconds + walker.radius {
                        arrivals.push(floor);
                    }
                    break;
                }
            }
        }
        arrivals
    }

    pub fn of(&self, leaps: &[Edge], zones: &Zones) -> Outcome {
        let mut outcome = Outcome::default();
        leaps.iter().for_each(|&leap| self.add(leap, zones, &mut outcome));
        outcome
    }

    /// Whether a leap passes through lava. One that ends under an overhang comes down before it.
    fn falls_through_lava(&self, start: Vec3, end: Vec3) -> bool {
        let (field, walker) = (self.field, &self.field.walker);
        if !self.pools.has_lava_in(&Bounds::around([start, end])) {
            return false;
        }
        let mut sounder = Sounder::new(field);
        let cells = (start.xz().distance(end.xz()) / field.grid.cell).ceil().max(1.0);
        for cell in 0..cells as u32 {
            let feet = end.lerp(start.with_y(end.y), cell as f32 / cells);
            let (_, ceiling) = sounder.gap(field.grid.cell_at(feet), end.y + walker.step);
            let highest = start.y.min(ceiling - walker.height).max(end.y + ANKLE);
            if self.pools.has_lava_in(&Bounds { min: feet + Vec3::Y * ANKLE, max: feet.with_y(highest) }) {
                return true;
            }
            if highest >= start.y {
                break;
            }
        }
        false
    }

    fn add(&self, mut edge: Edge, zones: &Zones, Outcome { edges, spots }: &mut Outcome) {
        let (field, walker, Edge { from, to, way, .. }) = (self.field, &self.field.walker, edge);
        let (start, end, liquid) = (field.feet(from), field.feet(to), field.node(to).liquid);
        let surface = if matches!(liquid, Liquid::Water | Liquid::Slime) {
            self.logic.surface_over(end)
        } else {
            end.y
        };
        let swims = surface - end.y > walker.height / 2.0;
        let mut arrives = swims || way == Way::Throw || start.y - end.y <= walker.deepest_drop() + SLACK;
        arrives &= liquid == Liquid::Lava || !self.falls_through_lava(start, end);
        let around = Bounds::around([start, end]).grown(Vec3::splat(walker.height + walker.jump));
        for &(index, _) in self.touchable.iter().filter(|(_, bounds)| bounds.overlaps(&around)) {
            let thing = &self.logic.things()[index];
            let mut touching = bodies(start, end, walker).filter(|body| thing.volume.touches(body));
            let Some(hiders) = touching.find_map(|body| self.sight.reaches(index, Vec3::ZERO, &body)) else {
                continue;
            };
            let spot = (index, Spot { node: from, gate: edge.gate, in_air: true }, hiders);
            if let Some(arrival) = self.arrivals[index] {
                let teleport = Edge { to: arrival, way: Way::Teleport, needs: thing_id(index), ..edge };
                edges.push(teleport);
                edges.extend(self.steered[index].iter().map(|&to| Edge { to, stunt: true, ..teleport }));
                arrives &= thing.listens.is_some();
                spots.extend(self.logic.matters(index).then_some(spot));
            } else if arrives || thing.kind == Kind::Exit {
                spots.push(spot);
                edge.secret = edge.secret.or(thing_id(index).filter(|_| thing.kind == Kind::Secret));
            }
        }
        if !arrives {
            return;
        }
        let is_post = |zone: &Zone| {
            zone.terms.pose == FIXED && zone.ledges > 0 && (zone.cells as f32) * field.cell_area() < POST
        };
        let share = STUNT[usize::from(zones.of(to).is_some_and(|zone| is_post(&zones.all[zone])))];
        edge.stunt = way == Way::Leap
            && !swims
            && start.xz().distance(end.xz()) > share * walker.longest_jump(start.y - end.y);
        edges.push(edge);
        if swims && start.y <= surface + walker.step.max(walker.jump * CLIMB) {
            edges.push(edge.reversed(Way::Swim));
        } else if !field.is_fixed(from)
            && field.is_safe(to)
            && (0.0..=walker.jump).contains(&(start.y - end.y))
        {
            // Fixed floor has no edge beside a mover, so no jump onto one starts there.
            edges.push(edge.reversed(Way::Leap));
        }
    }
}

/// The body along a leap: across at the height of the higher end, and then down.
pub fn bodies(start: Vec3, end: Vec3, walker: &Walker) -> impl Iterator<Item = Bounds> + use<> {
    let Walker { radius, height, .. } = *walker;
    let (top, parts) = (start.y.max(end.y), (start.xz().distance(end.xz()) * 2.0).ceil().max(1.0));
    let across = (1..parts as u32)
        .map(move |i| Bounds::body(start.lerp(end, i as f32 / parts).with_y(top), radius, height));
    across.chain([Bounds::body(end, radius, top - end.y + height)])
}
