//! A part's shape: what it is like, and how it lies.

use std::hash::{Hash, Hasher};

use glam::{Quat, Vec3};

use crate::{directions::direction, world::Placement};

/// How many directions its outermost points are found in.
const SUPPORTS: usize = 160;

/// One loose part.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub(super) slot: Placement,
    /// Its corners, in its own frame.
    pub(super) points: Vec<Vec3>,
    /// A few of the outermost.
    pub(super) tips: Vec<Vec3>,
    /// Puts it on a floor at y = 0, with the middle of its footprint at the origin, and its longer side along X.
    pub(super) rest: Placement,
    /// Half of its box, as it lies so.
    pub(super) half_size: Vec3,
    centre: Vec3,
    kind: u64,
}

fn outermost(points: &[Vec3], way: Vec3) -> Vec3 {
    points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or_default()
}

fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

impl Part {
    /// From its slot in the model, and its triangles in its own frame, in metres. Parts fit each other's slots
    /// if they have the same triangles and the same `look`, such as a hash of their materials.
    pub fn new(slot: Placement, triangles: &[[Vec3; 3]], look: u64) -> Self {
        let mut points =
            Vec::from_iter(triangles.as_flattened().iter().copied().filter(|point| point.is_finite()));
        points.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
        points.dedup();
        if points.is_empty() {
            points.push(Vec3::ZERO);
        }
        let weighted =
            triangles.iter().map(|[a, b, c]| ((a + b + c) / 3.0).extend(1.0) * (b - a).cross(c - a).length());
        let sum: glam::Vec4 = weighted.filter(|sum| sum.is_finite()).sum();
        let centre = if sum.w > 0.0 { sum.truncate() / sum.w } else { points[0] };
        let lying = if Self::stands_on_origin(&points, centre) {
            Quat::IDENTITY
        } else {
            Self::stable(&points, centre)
        };

        let footprint = |turn: Quat| bounds(points.iter().map(|&point| turn * point));
        let area =
            |turn: &Quat| Some(footprint(*turn)).map_or(0.0, |[min, max]| (max - min).x * (max - min).z);
        let turns = (0..45_u8).map(|step| Quat::from_rotation_y(f32::from(step * 2).to_radians()) * lying);
        let tightest = turns
            .map(|turn| (area(&turn), turn))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(lying, |(_, turn)| turn);
        let [min, max] = footprint(tightest);
        let rotation = if (max - min).x < (max - min).z {
            Quat::from_rotation_y(std::f32::consts::FRAC_PI_2) * tightest
        } else {
            tightest
        };
        let [min, max] = footprint(rotation);

        let mut kind = rustc_hash::FxHasher::default();
        (look, triangles.len()).hash(&mut kind);
        let tips = Vec::from_iter((0..14).map(|i| outermost(&points, direction(i, 14))));
        let rest = Placement { position: -min.midpoint(max).with_y(min.y), rotation };
        Self { slot, points, tips, rest, half_size: (max - min) / 2.0, centre, kind: kind.finish() }
    }

    /// Whether the artist has set its pose: its origin is on its underside, and it would not topple.
    fn stands_on_origin(points: &[Vec3], centre: Vec3) -> bool {
        let [min, max] = bounds(points.iter().copied());
        let slack = (max - min).length() * 0.02;
        let [least, most] = bounds(points.iter().copied().filter(|point| point.y < min.y + slack));
        min.y.abs() < slack && centre.clamp(least - slack, most + slack).with_y(centre.y) == centre
    }

    /// The turn that puts its centre lowest, which is the steadiest way for it to lie.
    fn stable(points: &[Vec3], centre: Vec3) -> Quat {
        let height = |down: Vec3| (outermost(points, down) - centre).dot(down);
        let lowest = |ways: &mut dyn Iterator<Item = Vec3>| {
            ways.map(|way| (height(way), way)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way)
        };
        let axes = [Vec3::NEG_Y, Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let mut down = lowest(&mut axes.into_iter().chain((0..SUPPORTS).map(|i| direction(i, SUPPORTS))))
            .unwrap_or(Vec3::NEG_Y);
        for step in 0..30 {
            let near = (0..16).map(|i| {
                (down + Quat::from_rotation_x(step as f32) * direction(i, 16) * 0.25 * 0.8_f32.powi(step))
                    .normalize()
            });
            down = lowest(&mut [down].into_iter().chain(near)).unwrap_or(down);
        }
        Quat::from_rotation_arc(down, Vec3::NEG_Y)
    }

    /// Whether it fits another's slot.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let slack = self.radius() / 200.0;
        let agree = |i| {
            Some(direction(i, SUPPORTS)).is_some_and(|way| {
                (outermost(&self.points, way) - outermost(&other.points, way)).dot(way).abs() <= slack
            })
        };
        self.kind == other.kind && self.centre.distance(other.centre) <= slack && (0..SUPPORTS).all(agree)
    }

    /// Its middle, in its own frame.
    pub fn centre(&self) -> Vec3 {
        self.centre
    }

    /// Of the ball around it.
    pub fn radius(&self) -> f32 {
        self.half_size.length()
    }

    /// Its width and depth as it lies.
    pub(super) fn footprint(&self) -> glam::Vec2 {
        glam::Vec2::new(self.half_size.x, self.half_size.z) * 2.0
    }
}
