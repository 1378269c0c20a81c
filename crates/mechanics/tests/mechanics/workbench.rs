//! Random parts and zones, and a judge of how they lie. The benchmark uses them too.

use glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use setpiece::{
    assembly::{Part, Scatter, Zone},
    world::Placement,
};

use crate::walls::block;

pub struct Bench {
    pub sizes: Vec<Vec3>,
    pub parts: Vec<Part>,
    pub zones: Vec<Zone>,
}

/// A box that stands on its origin.
pub fn brick(slot: Placement, size: Vec3) -> Part {
    Part::new(slot, &block((-size / 2.0).with_y(0.0).into(), (size / 2.0).with_y(size.y).into()), 0)
}

impl Bench {
    /// One to three zones, turned any way, with up to 24 boxes that each fit alone and together fill just half.
    pub fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let zone = |i: u8| {
            let rotation =
                Quat::from_euler(EulerRot::YXZ, random.f32() * 6.3, random.f32() * 6.3, random.f32() * 6.3);
            Zone {
                placement: Placement { position: Vec3::X * 3.0 * f32::from(i), rotation },
                half_size: 0.1 + 0.4 * vec2(random.f32(), random.f32()),
            }
        };
        let zones = Vec::from_iter((0..1 + (seed % 3) as u8).map(zone));
        let area: f32 = zones.iter().map(|zone| 4.0 * zone.half_size.element_product()).sum();
        let fits = |size: &Vec2| {
            zones.iter().any(|zone| {
                size.max_element() <= 2.0 * zone.half_size.max_element()
                    && size.min_element() <= 2.0 * zone.half_size.min_element()
            })
        };
        let sizes = std::iter::repeat_with(|| {
            let sizes =
                Vec::from_iter((0..random.usize(1..=24)).map(|_| 0.2 + vec2(random.f32(), random.f32())));
            let scale = (area / 2.0 / sizes.iter().map(|size| size.element_product()).sum::<f32>()).sqrt();
            Vec::from_iter(sizes.into_iter().map(|size| size * scale))
        });
        let sizes = Vec::from_iter(
            { sizes }
                .find(|sizes| sizes.iter().all(fits))
                .unwrap()
                .into_iter()
                .map(|size| vec3(size.x, 0.02, size.y)),
        );
        Self { parts: sizes.iter().map(|&size| brick(Placement::default(), size)).collect(), sizes, zones }
    }

    /// Whether two parts cannot both be laid, because even the circles inside them cannot.
    pub fn is_hopeless(&self) -> bool {
        let radii = Vec::from_iter(self.sizes.iter().map(|size| size.xz().min_element() / 2.0));
        let rooms = |radius: f32| {
            let all = self.zones.iter().map(move |zone| zone.half_size - radius).enumerate();
            all.filter(|(_, room)| room.min_element() >= 0.0)
        };
        let fit = |a: f32, b: f32| {
            rooms(a)
                .any(|(i, first)| rooms(b).any(|(j, second)| i != j || (first + second).length() >= a + b))
        };
        (0..radii.len()).any(|i| (0..i).any(|j| !fit(radii[i], radii[j])))
    }

    /// Whether every part is flat in a zone, wholly inside it, with no point of its underside in another.
    pub fn is_sound(&self, scatter: &Scatter) -> bool {
        let local = |frame: &Placement, point: Vec3| frame.rotation.inverse() * (point - frame.position);
        scatter.places.iter().zip(&self.sizes).enumerate().all(|(i, (place, size))| {
            let points = || {
                (0..49_u8).map(|n| {
                    place.position
                        + place.rotation
                            * (*size * vec3(f32::from(n % 7) / 6.0 - 0.5, 0.0, f32::from(n / 7) / 6.0 - 0.5))
                })
            };
            let holds = |zone: &Zone| {
                points()
                    .map(|at| local(&zone.placement, at))
                    .all(|at| at.y.abs() < 1e-4 && at.xz().abs().cmple(zone.half_size + 1e-4).all())
            };
            let is_in = |j: usize| {
                points()
                    .map(|at| local(&scatter.places[j], at))
                    .any(|at| at.y.abs() < 0.01 && at.xz().abs().cmplt(self.sizes[j].xz() / 2.0 - 1e-4).all())
            };
            self.zones.iter().any(holds) && !(0..self.sizes.len()).any(|j| j != i && is_in(j))
        })
    }
}
