//! Quake `.map` files, in the standard and Valve 220 dialects, straight from the editor.

mod brush;
mod classes;
mod movers;
mod settle;
mod syntax;

use std::collections::BTreeMap;

use glam::Vec3;

use self::brush::{Contents, Shape, to_world};
use crate::{Level, Thing, Volume, Walker, error::Flaw, limits};

pub fn read(text: &str, scale: f32) -> Result<Level, Flaw> {
    let parsed = syntax::parse(text)?;
    let mut level = Level { walker: Walker::QUAKE, ..Level::default() };
    let omitted: Vec<&str> =
        (parsed.iter().filter(|entity| entity.get("_tb_layer_omit_from_export") == Some("1")))
            .filter_map(|layer| layer.get("_tb_id"))
            .collect();
    let in_omitted_layer = |entity: &syntax::Entity| {
        ["_tb_id", "_tb_layer"].iter().any(|key| entity.get(key).is_some_and(|id| omitted.contains(&id)))
    };
    let entities: Vec<Entity> = (parsed.iter().filter(|entity| !in_omitted_layer(entity)))
        .map(|source| Entity::new(source, scale, &mut level.warnings))
        .collect::<Result<_, _>>()?;
    let mut unknown = BTreeMap::<&str, Vec<usize>>::new();
    for entity in &entities {
        match classes::add(entity, &entities, &mut level) {
            Ok(true) => {}
            Ok(false) => unknown.entry(entity.class).or_default().push(entity.source.line),
            Err(cause) => {
                return Err(Flaw::on_line(entity.source.line, format!("{}: {cause}", entity.class)));
            }
        }
    }
    for (class, lines) in unknown {
        level.warnings.push(format!(
            "line {}: the class `{class}` is not known ({} in all); its brushes, if any, are taken as fixed",
            lines[0],
            lines.len()
        ));
    }
    if let patches @ 1.. = parsed.iter().map(|entity| entity.patches).sum::<usize>() {
        level.warnings.push(format!("curved patches (patchDef2) are not read: {patches} left out"));
    }
    limits::THINGS.check(level.things.len()).map_err(Flaw::new)?;
    let locked = movers::link_doors(&mut level.things, scale);
    level.warnings.extend(movers::short_keys(&level.things, &locked));
    settle::drop_items(&mut level, scale);
    Ok(level)
}

impl<'a> syntax::Entity<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        let pair = self.keys.iter().rev().find(|pair| pair.0.trim_end() == key);
        pair.map(|pair| pair.1.trim()).filter(|value| !value.is_empty())
    }
}

/// An entity with its brushes built.
struct Entity<'a> {
    source: &'a syntax::Entity<'a>,
    class: &'a str,
    shapes: Vec<Shape>,
    flags: u32,
    /// Metres in a map unit.
    scale: f32,
}

impl<'a> Entity<'a> {
    fn new(source: &'a syntax::Entity<'a>, scale: f32, warnings: &mut Vec<String>) -> Result<Self, Flaw> {
        let class = source
            .get("classname")
            .ok_or_else(|| Flaw::on_line(source.line, "the entity has no classname"))?;
        let mut shapes = Vec::new();
        for brush in &source.brushes {
            match brush::shape(brush, scale) {
                Some(shape) => {
                    let [min, max] = [shape.hull.bounds.min, shape.hull.bounds.max].map(super::in_range);
                    min.and(max).map_err(|cause| Flaw::on_line(brush.line, cause))?;
                    shapes.push(shape);
                }
                None => {
                    warnings.push(format!("line {}: the brush is not closed, and is left out", brush.line))
                }
            }
        }
        let mut entity = Self { source, class, shapes, flags: 0, scale };
        entity.flags = entity.number("spawnflags").unwrap_or(0.0) as u32;
        Ok(entity)
    }

    fn text(&self, key: &str) -> Option<String> {
        self.source.get(key).map(str::to_owned)
    }

    /// As in the game, a number that is zero or unreadable is one that was not set.
    fn number(&self, key: &str) -> Option<f32> {
        self.source.get(key)?.parse().ok().filter(|number: &f32| number.abs() < 1.0e9 && *number != 0.0)
    }

    fn triple(&self, key: &str) -> Result<Option<Vec3>, String> {
        let Some(value) = self.source.get(key) else { return Ok(None) };
        let numbers: Option<Vec<f32>> = value.split_whitespace().map(|word| word.parse().ok()).collect();
        let numbers: Option<[f32; 3]> = numbers.and_then(|numbers| numbers.try_into().ok());
        let triple = numbers.map(Vec3::from).filter(|triple| triple.is_finite());
        triple.map(Some).ok_or_else(|| format!("`{key}` is `{value}`, and must be three numbers"))
    }

    fn origin(&self) -> Result<Vec3, String> {
        super::in_range(to_world(self.triple("origin")?.unwrap_or_default()) * self.scale)
    }

    /// Pitch, yaw and roll in degrees.
    fn angles(&self) -> Result<Vec3, String> {
        Ok(self.number("angle").map(|yaw| Vec3::Y * yaw).or(self.triple("angles")?).unwrap_or_default())
    }

    /// Where it faces or moves. A yaw of -1 is up, and -2 is down.
    fn direction(&self) -> Result<Vec3, String> {
        Ok(match self.angles()?.to_array() {
            [0.0, -1.0, 0.0] => Vec3::Y,
            [0.0, -2.0, 0.0] => Vec3::NEG_Y,
            [pitch, yaw, _] => {
                let [(down, level), (sin, cos)] =
                    [pitch, yaw].map(|angle| f64::from(angle).to_radians().sin_cos());
                to_world(glam::DVec3::new(level * cos, level * sin, -down).as_vec3())
            }
        })
    }

    fn flag(&self, bit: u32) -> bool {
        self.flags & bit != 0
    }

    fn volume(&self) -> Volume {
        Volume { hulls: self.shapes.iter().map(|shape| shape.hull.clone()).collect() }
    }

    fn solid(&self) -> impl Iterator<Item = &crate::Triangle> {
        self.shapes
            .iter()
            .filter(|shape| shape.contents == Contents::Solid)
            .flat_map(|shape| &shape.triangles)
    }

    fn liquids(&self) -> impl Iterator<Item = Thing> {
        self.shapes.iter().filter_map(|shape| {
            let Contents::Liquid(kind) = shape.contents else { return None };
            let volume = Volume { hulls: vec![shape.hull.clone()] };
            Some(Thing { triangles: shape.triangles.clone(), ..Thing::region(kind, kind.name(), volume) })
        })
    }
}
