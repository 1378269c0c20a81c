//! A brush, which is a set of planes, as triangles and a convex hull; and what its textures mean.

use glam::{DVec3, Vec3};
use setpiece::world::Hull;

use super::syntax::{Brush, Face};
use crate::{Bounds, Kind, Triangle, read::stand_in_colour};

/// Half the side of the square that each face is cut from, in map units.
const WORLD: f64 = 1.0e6;

/// What fills a brush.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Solid,
    Liquid(Kind),
    /// The shape of a trigger, by the texture that mappers give one.
    Trigger,
    /// A hint to the compiler.
    Nothing,
}

pub struct Shape {
    pub triangles: Vec<Triangle>,
    pub hull: Hull,
    pub contents: Contents,
}

/// Map axes to the world's: Z up becomes Y up.
pub fn to_world(point: Vec3) -> Vec3 {
    Vec3::new(point.x, point.z, -point.y)
}

/// None when the planes enclose nothing, or leave a side open. The offset is in map units and axes.
pub fn shape(brush: &Brush, offset: DVec3, scale: f32) -> Option<Shape> {
    let mut planes: Vec<(DVec3, f64, String)> = Vec::new();
    for face @ Face { points: [a, b, c], .. } in &brush.faces {
        let Some(normal) = (c - a).cross(b - a).try_normalize() else { continue };
        let distance = normal.dot(*a + offset);
        if !planes.iter().any(|(n, d, _)| n.dot(normal) > 1.0 - 1e-9 && (d - distance).abs() < 1e-3) {
            planes.push((normal, distance, face.texture_name()));
        }
    }
    let contents = contents(planes.iter().map(|plane| plane.2.as_str()));
    let mut triangles = Vec::new();
    for (index, (normal, distance, texture)) in planes.iter().enumerate() {
        let u = normal.any_orthonormal_vector() * WORLD;
        let v = normal.cross(u);
        let mut face: Vec<DVec3> =
            [u + v, v - u, -u - v, u - v].map(|corner| normal * distance + corner).into();
        for (_, (normal, distance, _)) in planes.iter().enumerate().filter(|(other, _)| *other != index) {
            face = behind(&face, *normal, *distance);
        }
        if face.iter().any(|corner| corner.length() > WORLD / 2.0) {
            return None;
        }
        // Rounding puts corners that lie on the editor's grid exactly on it.
        let place = |corner: &DVec3| to_world(((corner * 1024.0).round() / 1024.0).as_vec3()) * scale;
        let face: Vec<Vec3> = face.iter().map(place).collect();
        let fan = face.windows(2).skip(1).map(|pair| Triangle::new([face[0], pair[0], pair[1]]));
        triangles.extend(fan.map(|triangle| Triangle { colour: colour(texture, contents), ..triangle }));
    }
    triangles.retain(|triangle| triangle.normal() != Vec3::ZERO);
    triangles.shrink_to_fit();
    // The bounds do the work of the planes that are square to an axis.
    let slanted = planes.iter().filter(|(normal, ..)| normal.abs().max_element() < 1.0);
    let hull = Hull {
        bounds: Bounds::around(triangles.iter().flat_map(|triangle| triangle.corners)),
        planes: slanted.map(|(n, d, _)| to_world(n.as_vec3()).extend(*d as f32 * scale)).collect(),
    };
    (triangles.len() >= 4).then_some(Shape { triangles, hull, contents })
}

fn behind(face: &[DVec3], normal: DVec3, distance: f64) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(face.len() + 1);
    for (&a, &b) in face.iter().zip(face.iter().cycle().skip(1)) {
        let [over_a, over_b] = [a, b].map(|point| normal.dot(point) - distance);
        if over_a <= 0.0 {
            kept.push(a);
        }
        if over_a * over_b < 0.0 {
            kept.push(a.lerp(b, over_a / (over_a - over_b)));
        }
    }
    kept
}

fn contents<'a>(mut textures: impl Iterator<Item = &'a str> + Clone) -> Contents {
    if let Some(liquid) = textures.clone().find_map(|texture| texture.strip_prefix('*')) {
        return Contents::Liquid(match liquid {
            name if name.starts_with("lava") => Kind::Lava,
            name if name.starts_with("slime") => Kind::Slime,
            _ => Kind::Water,
        });
    }
    let for_compiler = |texture: &str| matches!(texture, "hint" | "hintskip" | "origin" | "areaportal");
    if textures.clone().any(for_compiler) {
        Contents::Nothing
    } else if textures.all(|texture| texture == "trigger") {
        Contents::Trigger
    } else {
        Contents::Solid
    }
}

fn colour(texture: &str, contents: Contents) -> Option<[u8; 3]> {
    let unseen = ["clip", "skip", "caulk", "nodraw", "trigger"].iter().any(|name| texture.ends_with(name));
    match contents {
        _ if unseen || texture.starts_with("sky") => None,
        Contents::Liquid(Kind::Lava) => Some([255, 90, 20]),
        Contents::Liquid(Kind::Slime) => Some([110, 200, 50]),
        Contents::Liquid(_) => Some([50, 130, 200]),
        _ => Some(stand_in_colour(texture)),
    }
}
