//! What an audit found, as meshes to lay over the scene.

use godot::classes::{
    ArrayMesh, SurfaceTool,
    base_material_3d::{CullMode, Flags},
    mesh::PrimitiveType,
};
use setpiece::automap::Floor;
use setpiece_level::Reason;

use super::work::Results;
use crate::shell::{lines, prelude::*};

/// Metres that a floor is drawn over its place, and that the route is drawn over the floor.
const FLOOR_LIFT: f32 = 0.06;
const ROUTE_LIFT: f32 = 0.3;
/// The route's half width, in metres.
const ROUTE_RADIUS: f32 = 0.07;
/// Metres that a wall's mark stands out from the wall, and how high it is where the wall could not be measured.
const WALL_GAP: f32 = 0.03;
const UNMEASURED_HEIGHT: f32 = 1.0;

const REACHABLE: Color = Color::from_rgba(0.1, 0.55, 1.0, 0.5);
const DROPPED: Color = Color::from_rgba(1.0, 0.2, 0.15, 0.45);
const ROUTE: Color = Color::from_rgba(1.0, 0.9, 0.1, 1.0);
const VAULTABLE: Color = Color::from_rgba(0.2, 1.0, 0.35, 0.7);
const NEAR_MISS: Color = Color::from_rgba(1.0, 0.35, 0.9, 0.6);

#[derive(Default)]
struct Faces(Vec<([Vec3; 3], Color)>);

impl Faces {
    fn add_floor(&mut self, floor: &Floor, colour: Color) {
        self.0.extend(
            floor.corners().map(|corners| (corners.map(|corner| corner + Vec3::Y * FLOOR_LIFT), colour)),
        );
    }

    /// The strip between two points, and the same two moved by `across`.
    fn add_strip(&mut self, [from, to]: [Vec3; 2], across: Vec3, colour: Color) {
        self.0.push(([from, to, to + across], colour));
        self.0.push(([from, to + across, from + across], colour));
    }

    fn into_mesh(self, shows_through: bool) -> Option<Gd<ArrayMesh>> {
        if self.0.is_empty() {
            return None;
        }
        let mut material = lines::vertex_colours();
        material.set_cull_mode(CullMode::DISABLED);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, shows_through);
        material.set_render_priority(shows_through.into());
        let mut tool = SurfaceTool::new_gd();
        tool.begin(PrimitiveType::TRIANGLES);
        tool.set_material(&material);
        for (corners, colour) in self.0 {
            tool.set_color(colour);
            for corner in corners {
                tool.add_vertex(corner.to_engine());
            }
        }
        tool.commit()
    }
}

/// None for an overlay with nothing in it, and for a name that is no overlay's.
pub fn mesh_of(results: &Results, overlay: &str) -> Option<Gd<ArrayMesh>> {
    let mut faces = Faces::default();
    match overlay {
        "reachable" => {
            for floor in results.map.walkable() {
                faces.add_floor(floor, REACHABLE);
            }
        }
        "dropped" => {
            for (_, floor) in results.dropped.iter().filter(|(reason, _)| *reason != Reason::InsideSolid) {
                faces.add_floor(floor, DROPPED);
            }
        }
        "route" => {
            for &[from, to] in results.audit.route.points.array_windows() {
                let Some(along) = (to - from).try_normalize() else { continue };
                let (side, other_side) = along.any_orthonormal_pair();
                for across in [side, other_side].map(|across| across * ROUTE_RADIUS) {
                    faces.add_strip(
                        [from, to].map(|end| end + Vec3::Y * ROUTE_LIFT - across),
                        2.0 * across,
                        ROUTE,
                    );
                }
            }
        }
        "vaults" => {
            for wall in &results.walls {
                let colour = if wall.refusal().is_none() { VAULTABLE } else { NEAR_MISS };
                let up = Vec3::Y * (wall.height.unwrap_or(UNMEASURED_HEIGHT) + WALL_GAP);
                let ahead = wall.attempt.facing.normalize_or_zero();
                let foot = wall.ends.map(|end| end - ahead * WALL_GAP);
                let top = ahead * (wall.thickness.unwrap_or(0.0) + 2.0 * WALL_GAP);
                faces.add_strip(foot, up, colour);
                faces.add_strip(foot.map(|end| end + up), top, colour);
                if wall.is_two_sided {
                    faces.add_strip(foot.map(|end| end + top), up, colour);
                }
            }
        }
        _ => {}
    }
    faces.into_mesh(overlay == "route")
}
