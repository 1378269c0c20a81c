//! Wavefront OBJ: vertices and faces. Materials only choose a colour, so no `.mtl` is needed.

use glam::{Affine3A, Vec3};
use serde_json::Value;

use super::{
    Up, in_range,
    outline::{BuiltIn, Entry, Label},
    stand_in_colour,
};
use crate::{
    Bounds, Level, SceneNode, Triangle,
    error::Flaw,
    limits,
    setup::classes::{Classes, Role, without_copy_suffix},
};

pub fn read(text: &str, scale: f32, up: Up, classes: &Classes) -> Result<Level, Flaw> {
    let to_world = |vertex: Vec3| in_range(up.to_world().transform_point3(vertex * scale));
    let mut vertices = Vec::new();
    let mut level = Level::default();
    level.sources.world_to_file = up.world_to_file(scale);
    let mut object = Object { name: String::new(), line: 1, first_triangle: 0 };
    let mut marked = Vec::new();
    let mut triangles_read = 0;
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
                object.finish(&mut level, classes, &mut marked);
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
                triangles_read += triangles.len();
                limits::TRIANGLES.check(triangles_read).map_err(flaw)?;
                level
                    .triangles
                    .extend(triangles.map(|t| Triangle { colour: Some(colour), ..Triangle::new(t) }));
            }
            _ => {}
        }
        statement.clear();
    }
    object.finish(&mut level, classes, &mut marked);
    limits::THINGS.check(marked.len()).map_err(Flaw::new)?;
    level.add_things(&marked, scale).map_err(|error| Flaw::new(error.cause).at(place_of(&error.node)))?;
    Ok(level)
}

/// The names of its objects and groups.
pub fn outline(text: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    for line in text.split(['\n', '\r']) {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        if matches!(words.next(), Some("o" | "g")) {
            let name = words.collect::<Vec<_>>().join(" ");
            entries.push(Entry {
                class: without_copy_suffix(&name).into(),
                label: Label::Name,
                has_geometry: true,
                built_in: BuiltIn::Unknown,
                properties: Default::default(),
                place: place_of(&name),
            });
        }
    }
    entries
}

fn place_of(object: &str) -> String {
    format!("object {object:?}")
}

/// The object or group that faces are being added to.
struct Object {
    name: String,
    line: usize,
    first_triangle: usize,
}

impl Object {
    /// Its faces are the last of the level's triangles. They stay there unless the rules name it.
    fn finish(&self, level: &mut Level, classes: &Classes, marked: &mut Vec<SceneNode>) {
        let triangles = self.first_triangle..level.triangles.len();
        if triangles.is_empty() {
            return;
        }
        let found = classes.of_node(&self.name, &Value::Null);
        let Some((class, rule)) = found.filter(|(_, rule)| rule.role != Role::Solid) else {
            let element = level.sources.add_named("mesh", &self.name);
            level.sources.add_triangles(triangles, element, Some(self.line), false);
            return;
        };
        let triangles = level.triangles.split_off(self.first_triangle);
        match rule.role {
            Role::Thing(kind) => {
                // An object has no origin, so it stands at the middle of its underside.
                let bounds = Bounds::around(triangles.iter().flat_map(|triangle| triangle.corners));
                let foot = bounds.centre().with_y(bounds.min.y);
                let mut node = SceneNode::new(&self.name, Affine3A::from_translation(foot), Value::Null);
                rule.mark(kind, class, &mut node.extras);
                node.triangles = triangles;
                marked.push(node);
            }
            Role::Scenery => level.scenery.extend(triangles),
            Role::Solid | Role::Ignored => {}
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
