//! Putting the player on the floor.

use glam::{Vec3, Vec3Swizzles};

use super::zones::Zones;
use crate::{
    BakeError, Bounds,
    field::{Field, Footing, Liquid, NodeId},
    metres,
};

/// How far aside a point may be from the floor that it is taken to mean, in metres.
const ASIDE: f32 = 1.5;

/// The floor that someone put at a point would come to stand on.
pub fn floor_near(field: &Field, point: Vec3) -> Option<NodeId> {
    let holds = |&id: &NodeId| {
        let node = &field[id];
        node.is_safe() && (node.y - field.walker.step - 0.1..node.ceiling).contains(&point.y)
    };
    let cost = |id: NodeId| {
        let offset = field.feet(id) - point;
        offset.xz().length() * 8.0 + offset.y.abs().min(4.0) + if field[id].enclosed { 100.0 } else { 0.0 }
    };
    let near = field.under(&Bounds::body(point, ASIDE, 0.0)).into_iter();
    near.filter(holds).min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
}

/// The floor at a start, or why there is none.
pub fn stand(field: &Field, start: Vec3) -> Result<NodeId, BakeError> {
    floor_near(field, start).ok_or_else(|| {
        let column = field.column(field.grid.cell_at(start)).map(|id| &field[id]);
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

/// The middle of the largest floor, where roofs and the insides of solids count for little.
pub fn guess(field: &Field, zones: &Zones) -> Option<NodeId> {
    let weight = |id: NodeId| {
        let node = &field[id];
        let over_a_room = || {
            field
                .column(node.cell)
                .any(|other| other < id && field[other].is_floor() && !field[other].enclosed)
        };
        if node.enclosed || (node.ceiling.is_infinite() && over_a_room()) { 0.05 } else { 1.0 }
    };
    let members = || field.ids().filter_map(|id| Some((id, zones.of(id)?)));
    let mut scores = vec![0.0_f64; zones.all.len()];
    members().for_each(|(id, zone)| scores[zone] += weight(id));
    let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]))?;
    let nodes = || members().filter(|&(_, zone)| zone == best).map(|(id, _)| id);
    let middle =
        nodes().map(|id| field.feet(id).as_dvec3()).sum::<glam::DVec3>() / f64::from(zones.all[best].cells);
    let roomy = |id: NodeId| (0..4).all(|side| (0..4).try_fold(id, |at, _| field.walk(at, side)).is_some());
    let cost = |id: NodeId| field.feet(id).distance(middle.as_vec3()) + if roomy(id) { 0.0 } else { 1.0e3 };
    nodes().map(|id| (cost(id), id)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}
