//! The plainest world: a list of triangles. The benchmarks use it too.

#[path = "../../../level/tests/level/blocks.rs"]
mod blocks;

pub use blocks::{Faces, block};
use glam::Vec3;
use setpiece::world::{Capsule, Filter, Hit, Placement, SurfaceId, Touch, World};

#[derive(Default)]
pub struct Walls(pub Faces);

impl Walls {
    fn least(&self, touch: impl Fn([Vec3; 3]) -> Option<Touch>) -> Option<Hit> {
        let Touch { distance, point, normal, is_behind } =
            self.0.iter().copied().filter_map(touch).min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some(Hit { distance, point, normal, is_behind, surface: SurfaceId(u64::MAX), velocity: Vec3::ZERO })
    }
}

impl World for Walls {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, _: Filter) -> Option<Hit> {
        self.least(|face| shape.cast_at(face, direction, reach))
    }

    fn nearest(&self, shape: Capsule, reach: f32, _: Filter) -> Option<Hit> {
        self.least(|face| Some(shape.gap_to(face)).filter(|gap| gap.distance < reach))
    }

    fn placement(&self, _: SurfaceId) -> Option<Placement> {
        Some(Placement::default())
    }
}
