//! Wavefront OBJ: vertices and faces. Materials only choose a colour, so no `.mtl` is needed.

use glam::Vec3;

use super::{Up, in_range, stand_in_colour};
use crate::{Level, Triangle, error::Flaw, limits};

pub fn read(text: &str, scale: f32, up: Up) -> Result<Level, Flaw> {
    let to_world = |vertex: Vec3| in_range(up.to_world().transform_point3(vertex * scale));
    let mut vertices = Vec::new();
    let mut level = Level::default();
    level.sources.world_to_file = up.world_to_file(scale);
    let mut object = Object { name: String::new(), line: 1, first_triangle: 0 };
    let mut colour = stand_in_colour("");
    let mut statement = String::new();
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(line.trim_end_matches('\\'));
        statement.push(' ');
        if line.ends_with('\\') {
            continue;
        }
        let flaw = |cause: String| Flaw::on_line(index + 1, cause);
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => vertices.push(vertex(words).and_then(to_world).map_err(flaw)?),
            Some("o" | "g") => {
                object.finish(&mut level);
                let name = words.collect::<Vec<_>>().join(" ");
                object = Object { name, line: index + 1, first_triangle: level.triangles.len() };
            }
            Some("usemtl") => colour = stand_in_colour(words.next().unwrap_or_default()),
            Some("f") => {
                let face = words
                    .take(limits::CORNERS.most + 1)
                    .map(|word| corner(word, &vertices))
                    .collect::<Result<Vec<_>, _>>();
                let triangles = triangulate(&face.map_err(flaw)?).map_err(flaw)?.into_iter();
                limits::TRIANGLES.check(level.triangles.len() + triangles.len()).map_err(flaw)?;
                level
                    .triangles
                    .extend(triangles.map(|t| Triangle { colour: Some(colour), ..Triangle::new(t) }));
            }
            _ => {}
        }
        statement.clear();
    }
    object.finish(&mut level);
    Ok(level)
}

/// The object or group that faces are being added to.
struct Object {
    name: String,
    line: usize,
    first_triangle: usize,
}

impl Object {
    fn finish(&self, level: &mut Level) {
        let triangles = self.first_triangle..level.triangles.len();
        if !triangles.is_empty() {
            let element = level.sources.add_named("mesh", &self.name);
            level.sources.add_triangles(triangles, element, Some(self.line), false);
        }
    }
}

fn vertex<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Vec3, String> {
    let mut number = || {
        let word = words.next().ok_or("a vertex needs three numbers")?;
        word.parse().map_err(|_| format!("`{word}` is not a number"))
    };
    Ok(Vec3::new(number()?, number()?, number()?))
}

fn corner(word: &str, vertices: &[Vec3]) -> Result<Vec3, String> {
    let number = word.split('/').next().unwrap_or_default();
    let number: isize = number.parse().map_err(|_| format!("`{word}` is not a vertex number"))?;
    let index =
        if number < 0 { vertices.len().checked_add_signed(number) } else { (number as usize).checked_sub(1) };
    let vertex = index.and_then(|index| vertices.get(index).copied());
    vertex.ok_or_else(|| format!("the face uses vertex {number}, and there are {} so far", vertices.len()))
}

/// A face may be concave, where a fan would cover floor that is not there.
fn triangulate(face: &[Vec3]) -> Result<Vec<[Vec3; 3]>, String> {
    limits::CORNERS.check(face.len())?;
    match *face {
        [] | [_] | [_, _] => Err("a face needs three corners or more".into()),
        [a, b, c] => Ok(vec![[a, b, c]]),
        [first, ..] => {
            let normal: Vec3 = face.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum();
            let (u, v) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
            let flat = face.iter().map(|&p| [(p - first).dot(u), (p - first).dot(v)].map(f64::from));
            let mut indices: Vec<usize> = Vec::new();
            earcut::Earcut::new().earcut(flat, &[], &mut indices);
            let triangles = indices.as_chunks().0.iter().map(|corners: &[usize; 3]| corners.map(|i| face[i]));
            let facing = |[a, b, c]: [Vec3; 3]| {
                if (b - a).cross(c - a).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
            };
            Ok(triangles.map(facing).collect())
        }
    }
}
