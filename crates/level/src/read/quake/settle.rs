//! The game lets each item fall to the floor as the level starts, so mappers leave them in the air.

use glam::Vec3;
use parry3d::{
    math::Pose,
    query::{ShapeCastOptions, cast_shapes},
    shape::{Cuboid, Triangle},
};

use crate::{Bounds, Kind, Level};

/// In map units: the farthest that an item falls, and half its width.
const FALL: f32 = 256.0;
const HALF_WIDTH: f32 = 15.5;

pub fn drop_items(level: &mut Level, scale: f32) {
    let faces = level.solid_at_start().filter(|face| face.normal().y > 0.1);
    let floors: Vec<_> = faces.map(|face| (Bounds::around(face.corners), face.corners)).collect();
    let (fall, half) = (FALL * scale, Vec3::new(HALF_WIDTH, 1.0, HALF_WIDTH) * scale);
    for item in level.things.iter_mut().filter(|thing| matches!(thing.kind, Kind::Pickup | Kind::Key)) {
        let size = item.volume.bounds();
        // It falls from its middle, so that one which is sunk a little stays on top of its floor.
        let rise = size.size().y / 2.0;
        let shaft = Bounds::body(item.position - Vec3::Y * fall, half.x, fall + rise);
        let place = Pose::from_translation(item.position + Vec3::Y * (rise + half.y));
        let options = ShapeCastOptions::with_max_time_of_impact(fall + rise);
        let distance = |&(_, [a, b, c]): &(Bounds, [Vec3; 3])| {
            let floor = Triangle::new(a, b, c);
            let hit = cast_shapes(
                &place,
                Vec3::NEG_Y,
                &Cuboid::new(half),
                &Pose::IDENTITY,
                Vec3::ZERO,
                &floor,
                options,
            );
            // One that starts in a wall stays where it is.
            let fallen = hit.ok()??.time_of_impact;
            Some(if fallen > 0.0 { fallen - rise } else { 0.0 })
        };
        let under = floors.iter().filter(|(bounds, _)| bounds.overlaps(&shaft));
        let drop = Vec3::NEG_Y * under.filter_map(distance).reduce(f32::min).unwrap_or(0.0);
        (item.position, item.volume) = (item.position + drop, size.moved(drop).into());
    }
}
