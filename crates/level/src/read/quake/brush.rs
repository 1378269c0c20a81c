//! A brush, which is a set of planes, as triangles and a convex hull; and what its textures mean.

use glam::{Affine3A, DVec3, Vec3};
use setpiece::world::Hull;

use super::syntax::{Brush, Face};
use crate::{Bounds, Kind, Triangle, Volume, collision::hull, read::stand_in_colour};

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
    pub line: usize,
    /// Whether it has a texture with holes in it, whose name begins with `{`.
    pub is_see_through: bool,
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
    let contents = contents(&brush.faces);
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
    let is_see_through = planes.iter().any(|(_, _, texture)| texture.starts_with('{'));
    (triangles.len() >= 4).then_some(Shape { triangles, hull, contents, line: brush.line, is_see_through })
}

/// A solid box that is not written as a brush.
pub fn cuboid(local: Bounds, transform: Affine3A, line: usize) -> Shape {
    let corners = local.corners().map(|corner| transform.transform_point3(corner));
    let faces = match hull::hull(&corners) {
        hull::Hull::Empty => Vec::new(),
        hull::Hull::Flat(faces) | hull::Hull::Solid(faces) => faces,
    };
    let colour = Some(stand_in_colour(""));
    Shape {
        triangles: faces.into_iter().map(|face| Triangle { colour, ..Triangle::new(face) }).collect(),
        hull: Volume::placed(local, transform).hulls.remove(0),
        contents: Contents::Solid,
        line,
        is_see_through: false,
    }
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

fn contents(faces: &[Face]) -> Contents {
    if let Some(liquid) = faces.iter().find_map(liquid) {
        return Contents::Liquid(liquid);
    }
    if faces.iter().any(lets_the_player_through) {
        Contents::Nothing
    } else if faces.iter().all(|face| face.texture_name() == "trigger") {
        Contents::Trigger
    } else {
        Contents::Solid
    }
}

/// Quake II tells a liquid by its flags, Quake by a `*`, and Quake III by the shader's folder.
fn liquid(face: &Face) -> Option<Kind> {
    const FLAGS: [(u32, Kind); 3] = [(8, Kind::Lava), (16, Kind::Slime), (32, Kind::Water)];
    if let Some((_, kind)) = FLAGS.into_iter().find(|(flag, _)| face.contents & flag != 0) {
        return Some(kind);
    }
    let is_shader = face.texture.rsplit('/').nth(1) == Some("liquids");
    let name = face.texture_name();
    if !is_shader && !name.starts_with('*') {
        return None;
    }
    for (word, kind) in [("lava", Kind::Lava), ("slime", Kind::Slime)] {
        if name.starts_with(&format!("*{word}")) || (is_shader && name.contains(word)) {
            return Some(kind);
        }
    }
    Some(Kind::Water)
}

/// Whether a face makes its brush a hint to the compiler, a mist, or a bar to something other than the player.
fn lets_the_player_through(face: &Face) -> bool {
    const MIST: u32 = 0x40;
    const AREA_PORTAL: u32 = 0x8000;
    const PLAYER_CLIP: u32 = 0x1_0000;
    const MONSTER_CLIP: u32 = 0x2_0000;
    const TEXTURES: [&str; 13] = [
        "hint",
        "hintskip",
        "origin",
        "areaportal",
        "antiportal",
        "clusterportal",
        "donotenter",
        "nodrop",
        "lightgrid",
        "nodrawnonsolid",
        "weapclip",
        "botclip",
        "monsterclip",
    ];
    let is_flagged = face.contents & (MIST | AREA_PORTAL | MONSTER_CLIP) != 0;
    let name = face.texture.rsplit('/').next().unwrap_or_default();
    let is_named = TEXTURES.iter().any(|texture| texture.eq_ignore_ascii_case(name));
    (is_flagged || is_named) && face.contents & PLAYER_CLIP == 0
}

fn colour(texture: &str, contents: Contents) -> Option<[u8; 3]> {
    let unseen = ["clip", "skip", "caulk", "nodraw", "trigger", "invisible", "cushion"]
        .iter()
        .any(|name| texture.ends_with(name));
    match contents {
        _ if unseen || texture.starts_with("sky") => None,
        Contents::Liquid(Kind::Lava) => Some([255, 90, 20]),
        Contents::Liquid(Kind::Slime) => Some([110, 200, 50]),
        Contents::Liquid(_) => Some([50, 130, 200]),
        _ => Some(stand_in_colour(texture)),
    }
}
