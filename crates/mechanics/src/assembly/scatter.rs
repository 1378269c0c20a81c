//! Lays parts out at random, wholly inside their zones and clear of each other.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Mat3, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::Part;
use crate::{random::Dice, world::Placement};

/// Tries at random for each part, and lines of the grid that is then scanned.
const TRIES: usize = 60;
const LINES: u8 = 8;
/// How many times all are laid out again, when the first parts have left no room for the last.
const ROUNDS: usize = 40;
/// Metres that rounding may put a part over an edge.
const SLACK: f32 = 1e-5;

/// A rectangle for parts to lie on, in the XZ plane of its placement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Zone {
    /// Its middle, and how it is turned.
    pub placement: Placement,
    /// Metres from there to its edges.
    pub half_size: Vec2,
}

impl Zone {
    /// One to each side of a model that sweeps some radius: three times the room that the parts need, and wide
    /// enough for the longest.
    pub fn beside(parts: &[Part], radius: f32) -> [Self; 2] {
        let area: f32 = parts.iter().map(|part| part.footprint().element_product()).sum();
        let longest = parts.iter().map(Part::footprint).fold(Vec2::ZERO, Vec2::max);
        let half_size = longest.yx().max(Vec2::splat((1.5 * area).sqrt())) * 0.55;
        [-1.0, 1.0].map(|side: f32| {
            let position = Vec3::X * side * (radius * 1.05 + half_size.x);
            Self { placement: Placement { position, rotation: Quat::IDENTITY }, half_size }
        })
    }

    /// Its four corners.
    pub fn corners(&self) -> [Vec3; 4] {
        let Placement { position, rotation } = self.placement;
        let Vec2 { x, y } = self.half_size;
        [[-x, -y], [-x, y], [x, -y], [x, y]].map(|[x, z]| position + rotation * Vec3::new(x, 0.0, z))
    }
}

/// Where parts lie.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// One for each part.
    pub places: Vec<Placement>,
    /// The parts for which no room was found. Each is at the middle of a zone, and deserves a warning.
    pub crowded: Vec<usize>,
}

/// A part's box, as it lies.
#[derive(Clone, Copy)]
struct Laid {
    centre: Vec3,
    axes: Mat3,
    half: Vec3,
}

impl Laid {
    fn reach(&self, way: Vec3) -> f32 {
        (self.axes.transpose() * way).abs().dot(self.half)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (between, mut ways) = (
            other.centre - self.centre,
            [self, other].into_iter().flat_map(|own| (0..3).map(|axis| own.axes.col(axis))),
        );
        ways.all(|way| between.dot(way).abs() < self.reach(way) + other.reach(way) - SLACK)
    }
}

struct Bench<'a> {
    zones: &'a [Zone],
    dice: Dice,
    laid: Vec<Laid>,
}

impl Scatter {
    /// Largest first, each part is tried at random, and then over a grid. With no zones, all are crowded at the origin.
    pub fn new(parts: &[Part], zones: &[Zone], seed: u64) -> Self {
        let mut bench = Bench { zones, dice: Dice(seed), laid: Vec::new() };
        let mut order = Vec::from_iter(0..parts.len());
        order.sort_by(|&a, &b| {
            parts[b].footprint().element_product().total_cmp(&parts[a].footprint().element_product())
        });
        let (mut order, hopeless): (Vec<usize>, Vec<usize>) =
            order.into_iter().partition(|&part| bench.scan(&parts[part]).is_some());
        let mut best = None::<Self>;
        for round in 0..ROUNDS {
            let middles = (0..parts.len()).map(|part| {
                zones.get(part % zones.len().max(1)).map_or_else(Placement::default, |zone| zone.placement)
            });
            let mut own = Self {
                places: middles.zip(parts).map(|(middle, part)| lying(part, middle)).collect(),
                crowded: hopeless.clone(),
            };
            bench.laid.clear();
            for &index in &order {
                // Random places waste room, so the later rounds pack the parts against edges and each other.
                let part = &parts[index];
                let Some(laid) = (round < ROUNDS / 8)
                    .then(|| bench.try_at_random(part))
                    .flatten()
                    .or_else(|| bench.scan(part))
                else {
                    own.crowded.push(index);
                    continue;
                };
                own.places[index] = lying(
                    part,
                    Placement {
                        position: laid.centre - laid.axes.y_axis * laid.half.y,
                        rotation: Quat::from_mat3(&laid.axes),
                    },
                );
                bench.laid.push(laid);
            }
            // What found no room goes first next time.
            order.sort_by_key(|part| !own.crowded.contains(part));
            let is_done = own.crowded.len() == hopeless.len();
            best = best.filter(|best| best.crowded.len() <= own.crowded.len()).or(Some(own));
            if is_done {
                break;
            }
        }
        best.unwrap_or(Self { places: Vec::new(), crowded: Vec::new() })
    }
}

fn lying(part: &Part, on: Placement) -> Placement {
    Placement {
        position: on.position + on.rotation * part.rest.position,
        rotation: on.rotation * part.rest.rotation,
    }
}

impl Bench<'_> {
    /// Where a part's middle may be: the zone, less the part's footprint in the zone's own axes.
    fn room(part: &Part, zone: &Zone, yaw: f32) -> Option<Vec2> {
        let (way, half) = (Vec2::from_angle(yaw).abs(), part.half_size.xz());
        let room = zone.half_size - Vec2::new(way.dot(half), way.yx().dot(half));
        (room.min_element() > -SLACK).then_some(room.max(Vec2::ZERO))
    }

    fn free(&self, part: &Part, zone: &Zone, yaw: f32, at: Vec2) -> Option<Laid> {
        let (Placement { position, rotation }, half) =
            (zone.placement, part.half_size.with_y(part.half_size.y.max(1e-3)));
        let laid = Laid {
            centre: position + rotation * Vec3::new(at.x, half.y, at.y),
            axes: Mat3::from_quat(rotation * Quat::from_rotation_y(yaw)),
            half,
        };
        self.laid.iter().all(|other| !laid.overlaps(other)).then_some(laid)
    }

    fn try_at_random(&mut self, part: &Part) -> Option<Laid> {
        let area = |zone: &Zone| zone.half_size.element_product();
        (0..TRIES).find_map(|_| {
            let mut share = self.dice.roll() * self.zones.iter().map(area).sum::<f32>();
            let zone = self.zones.iter().find(|zone| {
                share -= area(zone);
                share <= 0.0
            })?;
            let yaw = self.dice.roll() * TAU;
            let at = Self::room(part, zone, yaw)?
                * Vec2::new(self.dice.between(-1.0, 1.0), self.dice.between(-1.0, 1.0));
            self.free(part, zone, yaw, at)
        })
    }

    /// From a corner, over a grid to which the lines that would put it against each other part are added.
    fn scan(&mut self, part: &Part) -> Option<Laid> {
        let (first, quarter) = (self.dice.pick(self.zones.len()), self.dice.pick(4) as f32 * FRAC_PI_2);
        let slanted = (1..90_u16).map(|step| f32::from(step * 7 % 90) * PI / 90.0);
        [quarter, quarter + FRAC_PI_2].into_iter().chain(slanted).find_map(|yaw| {
            self.zones.iter().cycle().skip(first).take(self.zones.len()).find_map(|zone| {
                let room = Self::room(part, zone, yaw)?;
                let [xs, zs] = [(0, Vec3::X), (1, Vec3::Z)].map(|(axis, way)| {
                    let (way, own) = (zone.placement.rotation * way, zone.half_size[axis] - room[axis]);
                    let against = self.laid.iter().map(|other| {
                        (other.centre - zone.placement.position).dot(way) + other.reach(way) + own
                    });
                    let grid =
                        (0..=LINES).map(|line| room[axis] * (2.0 * f32::from(line) / f32::from(LINES) - 1.0));
                    let mut lines =
                        Vec::from_iter(grid.chain(against.filter(|line| line.abs() <= room[axis])));
                    lines.sort_by(f32::total_cmp);
                    lines
                });
                zs.iter().find_map(|&z| xs.iter().find_map(|&x| self.free(part, zone, yaw, Vec2::new(x, z))))
            })
        })
    }
}
