//! The map as it would be if the level's secrets were walled up.
//!
//! Leaving out the secret floor is not enough: a notch in the wall would point at each secret's door. So the level is
//! baked again, with its secrets' volumes and doors as walls, and the floor is kept that was no secret the first time.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use setpiece::automap::{Automap, Surface};

use super::{
    choose::{Choice, OFF},
    hiding::Hidden,
    patches, steps, storeys,
};
use crate::{
    BakeError, Bounds, Kind, Level, Thing, Triangle, WalkGraph, WalkOptions,
    field::{Field, NodeId},
    mesh::Label,
};

/// The surface of each label.
const SURFACES: [Surface; 4] = [Surface::Ground, Surface::Water, Surface::Lift, Surface::Hazard];
/// A small secret whose floor has other floor around more than this share of its edge lies in the open. A hole there would give
/// it away, so it is drawn as plain floor.
const OPEN_SHARE: f32 = 0.67;
/// The most floor that such a secret has, in m².
const LARGEST_OPEN: f32 = 30.0;
/// Metres by which two bakes of one floor may differ in height.
const SAME_HEIGHT: f32 = 0.05;

impl Level {
    /// Makes a map to show to players, which tells nothing of the level's secrets. It has no markers, and its storeys are
    /// those of the floor that is left.
    pub fn bake_without_secrets(&self, options: &WalkOptions) -> Result<Automap, BakeError> {
        let graph = WalkGraph::new(self, options)?;
        let choice = graph.choose();
        let hidden = graph.hidden(&secrets_in_the_open(&graph.field, &choice));
        let walled_level = graph.walled_up(&hidden);
        let walled = WalkGraph::new(&walled_level, options)?;
        let labels = shown_labels(&graph, &choice, &hidden, &walled.field);

        let mesh = patches::mesh(&walled.field, &labels);
        let mut map = Automap::default();
        for (label, surface) in SURFACES.into_iter().enumerate() {
            let mut floor = walled.floor(&mesh, label as Label);
            floor.surface = surface;
            if !floor.triangles.is_empty() {
                map.floors.push(floor);
            }
        }
        if map.floors.is_empty() {
            return Err(BakeError::NoFloor);
        }
        map.steps = steps::lines(&walled.field, &labels);
        map.start = graph.start();
        map.storeys = storeys::find(&map);
        Ok(map)
    }
}

/// The secrets, as indices of things, that lie in the middle of other floor.
fn secrets_in_the_open(field: &Field, choice: &Choice) -> Vec<usize> {
    #[derive(Default)]
    struct Patch {
        area: f32,
        /// The sides of cells along its edge, and those of them that have plain floor beyond.
        sides: u32,
        open_sides: u32,
    }
    let part_of = |id: NodeId| choice.parts.get(usize::from(choice.labels[id as usize]));
    let mut patches = FxHashMap::<usize, Patch>::default();
    for id in field.ids() {
        let Some(&(_, Some(secret))) = part_of(id) else { continue };
        let patch = patches.entry(secret).or_default();
        patch.area += field.cell_area();
        for side in 0..4 {
            match field.link(id, side).and_then(part_of) {
                Some(&(_, Some(other))) if other == secret => continue,
                Some((_, None)) => patch.open_sides += 1,
                _ => {}
            }
            patch.sides += 1;
        }
    }
    patches.retain(|_, patch| {
        patch.area <= LARGEST_OPEN && patch.open_sides as f32 > OPEN_SHARE * patch.sides as f32
    });
    patches.into_keys().collect()
}

impl WalkGraph<'_> {
    /// The level, with a fixed wall in the place of each secret's volume and of each door to one.
    fn walled_up(&self, hidden: &Hidden) -> Level {
        let mut level = self.level.clone();
        let mut add_wall = |like: &Thing, triangles: Vec<Triangle>| {
            let mut wall = Thing::region(Kind::Wall, "", like.volume.clone());
            wall.triangles = triangles.into();
            level.things.push(wall);
        };
        for &door in &hidden.doors {
            let door = &self.level.things[door];
            add_wall(door, door.triangles_at(door.placement_at(0)).collect());
        }
        let body_at = |&start: &NodeId| {
            Bounds::body(self.field.feet(start), 2.0 * self.walker.radius, self.walker.height)
        };
        for &secret in &hidden.secrets {
            let secret = &self.level.things[secret];
            // The walker must still have room to start.
            if !self.starts.iter().any(|start| secret.volume.touches(&body_at(start))) {
                let hulls = secret.volume.hulls.iter();
                let prisms = hulls.flat_map(|hull| prism(hull.bounds, &hull.planes, self.walker.height));
                add_wall(secret, prisms.collect());
            }
        }
        level
    }
}

/// An upright solid on the cross-section of a convex hull, which is at least `least_height` high.
fn prism(bounds: Bounds, planes: &[glam::Vec4], least_height: f32) -> Vec<Triangle> {
    let Bounds { min, max } = bounds;
    let corners = [[min.x, min.z], [min.x, max.z], [max.x, max.z], [max.x, min.z]];
    let mut outline = corners.map(|[x, z]| Vec3::new(x, bounds.centre().y, z)).to_vec();
    for plane in planes {
        let outside_by = |point: Vec3| plane.truncate().dot(point) - plane.w;
        let mut kept = Vec::new();
        for (index, &from) in outline.iter().enumerate() {
            let to = outline[(index + 1) % outline.len()];
            if outside_by(from) <= 0.0 {
                kept.push(from);
            }
            if (outside_by(from) <= 0.0) != (outside_by(to) <= 0.0) {
                kept.push(from.lerp(to, outside_by(from) / (outside_by(from) - outside_by(to))));
            }
        }
        outline = kept;
    }

    let low = |index: usize| outline[index % outline.len()].with_y(min.y);
    let high = |index: usize| low(index).with_y(max.y.max(min.y + least_height));
    let mut faces = Vec::new();
    for index in 0..outline.len() {
        faces.push([low(index), low(index + 1), high(index + 1)]);
        faces.push([low(index), high(index + 1), high(index)]);
        if index >= 2 {
            faces.push([high(0), high(index - 1), high(index)]);
            faces.push([low(0), low(index), low(index - 1)]);
        }
    }
    faces.retain(|[a, b, c]| (b - a).cross(c - a).try_normalize().is_some());
    faces.into_iter().map(Triangle::new).collect()
}

/// Labels the floor of the walled-up level that may be shown, with its index in [`SURFACES`].
fn shown_labels(graph: &WalkGraph, choice: &Choice, hidden: &Hidden, walled: &Field) -> Vec<Label> {
    // The node of the first bake that is the same floor, if that is on the map, and its surface.
    let mapped = |id: NodeId| {
        let node = walled.node(id);
        let is_same = |&first: &NodeId| {
            let first = graph.field.node(first);
            first.pose == node.pose && (first.y - node.y).abs() < SAME_HEIGHT
        };
        let first = graph.field.column(node.cell).find(is_same).filter(|_| node.is_floor())?;
        let &(surface, secret) = choice.parts.get(usize::from(choice.labels[first as usize]))?;
        let label = SURFACES.iter().position(|&known| known == surface)?;
        Some((first, label as Label, secret))
    };

    let forced: FxHashSet<NodeId> = graph.marked(Kind::ForceFloor).collect();
    let mut labels = vec![OFF; walled.ids().len()];
    let mut front = Vec::new();
    for id in walled.ids() {
        let Some((first, label, secret)) = mapped(id) else { continue };
        let is_shown = match graph.zones.of(first) {
            Some(zone) => !hidden.zones[zone] && (graph.is_reached(first) || forced.contains(&first)),
            None => SURFACES[usize::from(label)] == Surface::Hazard && secret.is_none(),
        };
        if is_shown {
            labels[id as usize] = label;
            front.push(id);
        }
    }
    // The floor runs on from where the walker's middle can be to the walls, the new ones among them.
    for _ in 0..(3.0 * walled.walker.radius / walled.grid.cell).ceil() as u32 + 1 {
        for id in std::mem::take(&mut front) {
            for next in walled.links(id) {
                if labels[next as usize] == OFF
                    && let Some((_, label, _)) = mapped(next)
                {
                    labels[next as usize] = label;
                    front.push(next);
                }
            }
        }
    }
    labels
}
