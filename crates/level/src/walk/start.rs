//! Putting the player on the floor.

use glam::{Vec3, Vec3Swizzles};
use setpiece::logic::Logic;

use super::{crop::is_backdrop, zones::Zones};
use crate::{
    BakeError, Bounds, Kind, Triangle,
    field::{Field, Footing, Liquid, NodeId, Sounder},
    metres,
};

/// How far aside a point may be from the floor that it is taken to mean, in metres.
const ASIDE: f32 = 1.5;
/// Floor under the sky is a roof when more than one part in this many lies over other floor.
const ROOF_SHARE: u64 = 4;
/// Triangles that every floor is credited with, so that a bare field still beats a box.
const FEW_WALLS: u64 = 20;
/// Floor that lies this many metres under all of a level's detail is the bottom of its sky box.
const UNDER_THE_LEVEL: f32 = 10.0;
/// The least floor, in m², that is chosen over that.
const LEAST_LEVEL: f32 = 50.0;

/// The floor that someone put at a point would come to stand on.
pub fn floor_near(field: &Field, point: Vec3) -> Option<NodeId> {
    let holds = |&id: &NodeId| {
        let node = field.node(id);
        node.is_safe() && (node.y - field.walker.step - 0.1..node.ceiling).contains(&point.y)
    };
    let cost = |id: NodeId| {
        let offset = field.feet(id) - point;
        offset.xz().length() * 8.0
            + offset.y.abs().min(4.0)
            + if field.node(id).enclosed { 100.0 } else { 0.0 }
    };
    let near = field.under(&Bounds::body(point, ASIDE, 0.0));
    near.filter(holds).min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
}

/// Where someone who is put at a point ends up, through any teleporters that they fall into.
pub fn after_teleports(field: &Field, logic: &Logic, mut point: Vec3) -> Vec3 {
    let things = logic.things();
    // Teleporters may lead into each other for ever.
    let mut taken = Vec::new();
    loop {
        let (floor, _) = Sounder::new(field).gap(field.grid.cell_at(point), point.y + field.walker.step);
        let fall = Bounds { min: point.with_y(floor.max(-1.0e6).min(point.y)), max: point };
        let catches = |&id: &usize| {
            things[id].kind == Kind::Teleporter
                && things[id].works_unaided()
                && things[id].volume.touches(&fall)
        };
        let top = |id: &usize| things[*id].volume.bounds().max.y;
        let first = (0..things.len()).filter(catches).max_by(|a, b| top(a).total_cmp(&top(b)));
        let first = first.filter(|teleporter| !taken.contains(teleporter));
        let Some(destination) = first.and_then(|teleporter| logic.destination(teleporter)) else {
            return point;
        };
        taken.extend(first);
        point = destination.position;
    }
}

/// The node whose feet are nearest to a point.
pub fn nearest(field: &Field, nodes: impl Iterator<Item = NodeId>, point: Vec3) -> Option<NodeId> {
    let distances = nodes.map(|id| (field.feet(id).distance_squared(point), id));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// The floor at a start, or why there is none.
pub fn stand(field: &Field, start: Vec3) -> Result<NodeId, BakeError> {
    floor_near(field, start).ok_or_else(|| {
        let column = field.column(field.grid.cell_at(start)).map(|id| field.node(id));
        let nearest = column.min_by(|a, b| (a.y - start.y).abs().total_cmp(&(b.y - start.y).abs()));
        let cause = match nearest {
            None => "nothing lies above or below it".into(),
            Some(node) if node.y > start.y + field.walker.step || node.ceiling < start.y => {
                format!("the nearest surface with room to stand is at height {:.2}", node.y)
            }
            Some(node) if node.liquid == Liquid::Lava => "the floor there is under lava".into(),
            Some(node) => match node.footing {
                Footing::Backface => {
                    "the surface there faces down. Flip its normals, or make its material double-sided"
                }
                Footing::Steep => "the surface there is too steep",
                _ => "the walls there are too close together",
            }
            .into(),
        };
        BakeError::NoFloorAtStart { start: metres(start), cause }
    })
}

/// The middle of the floor with the most area and the most walls and ceilings facing it, since detail
/// is built where the player goes. Roofs and the insides of solids count for little. None when all
/// the floor is less than the walker's own footprint, as on a small prop.
pub fn guess(field: &Field, zones: &Zones, triangles: &[Triangle]) -> Option<NodeId> {
    let is_over_a_room = |id: NodeId| {
        let is_room = |under: NodeId| {
            under < id
                && field.is_safe(under)
                && !field.node(under).enclosed
                && zones.of(under) != zones.of(id)
        };
        field.node(id).ceiling.is_infinite() && field.column(field.node(id).cell).any(is_room)
    };
    let members = || field.ids().filter_map(|id| Some((id, zones.of(id)?)));
    let detail = triangles.iter().filter(|face| !is_backdrop(face)).flat_map(|face| face.corners);
    let lowest_detail = detail.map(|corner| corner.y).reduce(f32::min).unwrap_or(f32::MIN);
    let mut is_in_the_level = vec![false; zones.all.len()];
    let mut counts = vec![[0_u64; 3]; zones.all.len()];
    for (id, zone) in members() {
        is_in_the_level[zone] |= field.node(id).y > lowest_detail - UNDER_THE_LEVEL;
        counts[zone][0] += u64::from(!field.node(id).enclosed);
        counts[zone][1] += u64::from(is_over_a_room(id));
    }
    let faced = |face: &Triangle| {
        let front = face.corners.iter().sum::<Vec3>() / 3.0 + face.normal() * 2.0 * field.walker.radius;
        let holds = |&id: &NodeId| (field.node(id).y..field.node(id).ceiling).contains(&front.y);
        zones.of(field.column(field.grid.cell_at(front)).find(holds)?)
    };
    let walls = triangles.iter().filter(|face| face.normal().y < 0.5);
    walls.filter_map(faced).for_each(|zone| counts[zone][2] += 1);
    // A lamp or a sign that floats over an open field is no level.
    let is_roomy = |zone: usize| zones.all[zone].cells as f32 * field.cell_area() >= LEAST_LEVEL;
    let has_a_level = (0..counts.len()).any(|zone| is_in_the_level[zone] && is_roomy(zone));
    let score = |&zone: &usize| {
        let (cells, [open, roof, walls]) = (u64::from(zones.all[zone].cells), counts[zone]);
        let area = cells + if roof > cells / ROOF_SHARE { 0 } else { 20 * open };
        (is_in_the_level[zone] || !has_a_level, area * (walls + FEW_WALLS))
    };
    let footprint = std::f32::consts::PI * field.walker.radius.powi(2);
    let floor = field.ids().filter(|&id| field.node(id).is_floor()).count() as f32 * field.cell_area();
    let best = (0..counts.len()).max_by_key(score).filter(|_| floor >= footprint)?;
    let nodes = || members().filter(|&(_, zone)| zone == best).map(|(id, _)| id);
    let middle =
        nodes().map(|id| field.feet(id).as_dvec3()).sum::<glam::DVec3>() / f64::from(zones.all[best].cells);
    let roomy = |id: NodeId| (0..4).all(|side| (0..4).try_fold(id, |at, _| field.walk(at, side)).is_some());
    let cost = |id: NodeId| field.feet(id).distance(middle.as_vec3()) + if roomy(id) { 0.0 } else { 1.0e3 };
    nodes().map(|id| (cost(id), id)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}
