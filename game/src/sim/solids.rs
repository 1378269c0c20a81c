//! What the player collides with: the fixed triangles, and each mover where it is now.

use bevy::math::Vec3;
use parry3d::{
    bounding_volume::Aabb,
    query::{PointQuery, Ray, RayCast},
    shape::TriMesh,
};
use setpiece_level::{Kind, Level, Triangle};

pub struct Solid {
    mesh: TriMesh,
    /// None for the fixed triangles.
    pub thing: Option<usize>,
    pub offset: Vec3,
    pub is_gone: bool,
}

pub struct Solids(pub Vec<Solid>);

pub struct Hit {
    pub distance: f32,
    /// The cosine of the surface's slope.
    pub level: f32,
    pub thing: Option<usize>,
}

pub fn is_mover(kind: Kind) -> bool {
    matches!(kind, Kind::Door | Kind::Lift | Kind::Train | Kind::Wall)
}

pub fn mesh<'a>(triangles: impl IntoIterator<Item = &'a Triangle>) -> Option<TriMesh> {
    let points: Vec<Vec3> = triangles
        .into_iter()
        .filter(|face| face.normal() != Vec3::ZERO)
        .flat_map(|face| face.corners)
        .collect();
    let indices = (0..points.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    TriMesh::new(points, indices).ok()
}

impl Solids {
    pub fn new(level: &Level) -> Self {
        let solid =
            |thing, triangles, offset| Some(Solid { mesh: mesh(triangles)?, thing, offset, is_gone: false });
        let movers = level.things.iter().enumerate().filter(|(_, thing)| is_mover(thing.kind));
        let movers = movers.filter_map(|(index, thing)| solid(Some(index), &thing.triangles, thing.stops[0]));
        Self(solid(None, &level.triangles, Vec3::ZERO).into_iter().chain(movers).collect())
    }

    fn present(&self) -> impl Iterator<Item = &Solid> {
        self.0.iter().filter(|solid| !solid.is_gone)
    }

    /// Every solid's first hit along a ray.
    pub fn cast(&self, from: Vec3, direction: Vec3, reach: f32) -> impl Iterator<Item = Hit> {
        self.present().filter_map(move |solid| {
            let hit = solid.mesh.cast_local_ray_and_get_normal(
                &Ray::new(from - solid.offset, direction),
                reach,
                false,
            )?;
            Some(Hit { distance: hit.time_of_impact, level: hit.normal.y.abs(), thing: solid.thing })
        })
    }

    /// From the nearest point of each triangle that a ball reaches, to its middle.
    pub fn touching(&self, middle: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
        self.present().flat_map(move |solid| {
            let local = middle - solid.offset;
            let near: Vec<u32> =
                solid.mesh.bvh().intersect_aabb(&Aabb::new(local - radius, local + radius)).collect();
            let offsets = near
                .into_iter()
                .map(move |face| local - solid.mesh.triangle(face).project_local_point(local, false).point);
            offsets.filter(move |offset| offset.length() < radius)
        })
    }
}
