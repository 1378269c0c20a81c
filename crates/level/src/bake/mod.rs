//! The walk graph to an automap.

mod choose;
mod corners;
mod hiding;
mod markers;
mod navmesh;
mod patches;
mod rectangles;
mod regions;
mod secrets;
mod steps;
mod storeys;

use glam::{Vec2, Vec3};
use setpiece::automap::{Automap, Floor, Marker, MarkerKind};

pub use self::choose::Reason;
use crate::{
    BakeError, Kind, Level, WalkGraph, WalkOptions,
    field::NodeId,
    mesh::{Label, Mesh},
    walk::{floor_near, nearest, thing_id},
};

/// A finished map.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Baked {
    /// The map.
    pub map: Automap,
    /// The floor that was left off it, in m².
    pub dropped_area: f32,
    /// What was skipped, cropped or guessed.
    pub warnings: Vec<String>,
}

impl Level {
    /// Finds the floor that a player can reach, and makes its map.
    pub fn bake(&self, options: &WalkOptions) -> Result<Baked, BakeError> {
        Ok(WalkGraph::new(self, options)?.bake())
    }
}

impl WalkGraph<'_> {
    /// Makes the map.
    pub fn bake(&self) -> Baked {
        rayon::scope(|_| self.baked())
    }

    fn baked(&self) -> Baked {
        let (choice, ids) = (self.choose(), self.level.marker_ids());
        let dropped_cells = || self.field.ids().filter(|&id| self.is_dropped(&choice.labels, id)).count();
        let place = |(thing, marker)| self.place(thing, marker, &ids);
        let markers = || Vec::from_iter(self.level.markers(&self.logic, &ids).into_iter().filter_map(place));
        let (mesh, (steps, dropped_cells, markers)) = rayon::join(
            || patches::mesh(&self.field, &choice.labels),
            || (steps::lines(&self.field, &choice.labels), dropped_cells(), markers()),
        );
        let mut floors = Vec::new();
        for (label, &(surface, secret)) in choice.parts.iter().enumerate() {
            let mut floor = self.floor(&mesh, label as Label);
            (floor.surface, floor.secret) = (surface, secret.and_then(|secret| ids[secret].clone()));
            floors.push(floor);
        }
        floors.retain(|floor| !floor.triangles.is_empty());
        floors.sort_by_key(|floor| (floor.secret.clone(), floor.surface));
        let mut map = Automap::new(floors);
        map.steps = steps;
        Baked {
            map: finish(map, self.start(), markers),
            dropped_area: dropped_cells as f32 * self.field.cell_area(),
            warnings: self.warnings.clone(),
        }
    }

    /// The floor that [`bake`](Self::bake) leaves off the map, by its reason.
    pub fn dropped(&self) -> Vec<(Reason, Floor)> {
        let mesh = patches::mesh(&self.field, &self.reasons(&self.choose().labels));
        let floors = Reason::ALL.into_iter().map(|reason| (reason, self.floor(&mesh, reason as Label)));
        floors.filter(|(_, floor)| !floor.triangles.is_empty()).collect()
    }

    fn floor(&self, mesh: &Mesh, label: Label) -> Floor {
        let (grid, (positions, triangles)) = (&self.field.grid, mesh.part(label));
        Floor::new(
            positions.iter().map(|p| grid.world(Vec2::new(p.x, p.z) / grid.cell, p.y)).collect(),
            triangles,
        )
    }

    /// Puts a marker on its floor and in its secret. None for a teleporter or lift that is not the player's.
    fn place(&self, index: usize, mut marker: Marker, ids: &[Option<String>]) -> Option<Marker> {
        let (field, thing) = (&self.field, &self.level.things[index]);
        let secret_at = |id: NodeId| self.secrets[self.zones.of(id)?];
        let nodes: Vec<NodeId> = match thing.kind {
            Kind::Lift | Kind::Train => {
                self.edges.iter().filter(|edge| edge.needs == thing_id(index)).map(|edge| edge.from).collect()
            }
            _ => self.spots[index].iter().map(|spot| spot.node).collect(),
        };
        let nearest = nearest(field, nodes.into_iter().filter(|&id| self.is_reached(id)), marker.position);
        let secret = match thing.kind {
            Kind::Lift | Kind::Train => {
                marker.position = field.feet(nearest?);
                secret_at(nearest?)
            }
            Kind::Teleporter => secret_at(nearest?),
            Kind::Secret => Some(index).filter(|_| self.secrets.contains(&Some(index))),
            _ => nearest.or_else(|| floor_near(field, thing.position)).and_then(secret_at),
        };
        if let Some(floor) = nearest.filter(|_| !thing.kind.is_point()) {
            marker.position.y = field.node(floor).y;
        }
        marker.secret = secret.and_then(|secret| ids[secret].clone());
        Some(marker)
    }
}

/// Adds the start, the markers and the storeys.
fn finish(mut map: Automap, start: Vec3, mut markers: Vec<Marker>) -> Automap {
    let first = markers.iter().position(|marker| marker.kind == MarkerKind::Start);
    let mut own =
        first.map_or_else(|| Marker::new(MarkerKind::Start, "start", start), |first| markers.remove(first));
    own.position = start;
    markers.retain(|marker| marker.kind != MarkerKind::Start);
    (map.start, map.markers) = (start, [own].into_iter().chain(markers).collect());
    map.storeys = if map.floors.is_empty() { Vec::new() } else { storeys::find(&map) };
    map
}
