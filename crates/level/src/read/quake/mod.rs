//! Quake `.map` files, in the standard and Valve 220 dialects, straight from the editor.

mod brush;
mod classes;
mod movers;
mod outline;
mod ruled;
mod settle;
mod syntax;

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashSet;

pub use self::outline::{built_in, outline};
use self::{
    brush::{Contents, Shape, to_world},
    classes::Reading,
};
use crate::{
    Level, Skill, Triangle, Up, Volume, Walker,
    error::Flaw,
    limits,
    setup::{
        Setup,
        classes::{Classes, Role, unknown_class},
    },
    source::{Bystander, Place},
};

/// `name` is the file's, without its extension.
pub fn read(text: &str, name: &str, scale: f32, skill: Skill, setup: &Setup) -> Result<Level, Flaw> {
    let mut parsed = syntax::parse(text)?;
    drop_omitted_layers(&mut parsed);
    let roles: Vec<Option<Role>> =
        parsed.iter_mut().map(|entity| apply_rules(entity, &setup.classes)).collect();
    let mut level = Level { walker: setup.walker.applied_to(Walker::QUAKE), skill, ..Level::default() };
    level.sources.world_to_file = Up::Z.world_to_file(scale);
    let mut entities = Vec::new();
    for (source, role) in parsed.iter().zip(roles) {
        let entity = Entity::new(source, role, scale, &mut level.warnings)?;
        if entity.is_world() || entity.appears_on(skill) {
            entities.push(entity);
        } else {
            entity.add_as_bystander(&mut level);
        }
    }
    set_gravity(&mut level, name, entities.first());

    let mut unknown = BTreeMap::<&str, Vec<usize>>::new();
    let mut ruled_things = Vec::new();
    for entity in &entities {
        let reading = match entity.role {
            None => classes::read(entity, &entities, &mut level).map_err(|cause| entity.flaw(cause))?,
            Some(Role::Thing(kind)) => {
                ruled_things.push((entity, kind));
                continue;
            }
            Some(Role::Solid) => {
                classes::fix(entity, &mut level);
                Reading::NoThing
            }
            Some(Role::Scenery) => {
                level.scenery.extend(entity.solid());
                Reading::NoThing
            }
            Some(Role::Ignored) => Reading::NoThing,
        };
        match reading {
            Reading::Thing(thing) => {
                let place = entity.place(&mut level);
                level.push_thing(*thing, place);
            }
            Reading::NoThing => entity.add_as_bystander(&mut level),
            Reading::Unknown => {
                entity.add_as_bystander(&mut level);
                unknown.entry(entity.class).or_default().push(entity.source.line);
            }
        }
    }
    for (class, lines) in unknown {
        level.warnings.push(format!("line {}: {}", lines[0], unknown_class(class, lines.len(), "brushes")));
    }
    if let patches @ 1.. = parsed.iter().map(|entity| entity.patches).sum::<usize>() {
        level.warnings.push(format!("curved patches (patchDef2) are not read: {patches} left out"));
    }
    limits::THINGS.check(level.things.len() + ruled_things.len()).map_err(Flaw::new)?;
    // Only Quake's own doors are linked, so the rules' things come after.
    movers::link_doors(&mut level.things, scale);
    ruled::add_things(&ruled_things, &entities, &mut level)?;
    settle::drop_items(&mut level, scale);
    level.load_movers();
    level.sources.follow_moves(&level.things);
    Ok(level)
}

/// Gives an entity the keys that the rule for its class renames or has defaults for, and says what that rule makes it.
fn apply_rules<'a>(entity: &mut syntax::Entity<'a>, rules: &'a Classes) -> Option<Role> {
    let class = entity.get("classname").filter(|&class| class != "worldspawn")?;
    let rule = rules.of_entity(class, classes::kind_by_prefix(class))?;
    // The last value of a key is the one that counts, and a blank one unsets it.
    let written = |key: &str| entity.get(key).or_else(|| entity.get(ruled::quake_key(key, rule.role)?));
    for (key, value) in rule.resolve(written) {
        entity.keys.push((key, value.unwrap_or_default()));
    }
    Some(rule.role)
}

/// Quake runs a map named `e1m8` at an eighth of its gravity, and later engines read the world's `gravity`.
/// A jump leaves the floor as fast as ever, and so goes higher.
fn set_gravity(level: &mut Level, name: &str, world: Option<&Entity>) {
    const USUAL: f32 = 800.0;
    let by_name = (name.rsplit('_').next() == Some("e1m8")).then_some(USUAL / 8.0);
    let Some(gravity) = world.and_then(|world| world.number("gravity")).or(by_name) else { return };
    let share = (gravity / USUAL).clamp(0.05, 8.0);
    if share != 1.0 {
        level.walker.gravity *= share;
        level.walker.jump /= share;
        level
            .warnings
            .push(format!("Quake plays this map at {share} times its usual gravity, and so does the walker"));
    }
}

/// TrenchBroom writes a layer or a group before what it holds, and each entity names only its nearest one.
/// The default layer is `worldspawn`, which has no id.
fn drop_omitted_layers(entities: &mut Vec<syntax::Entity>) {
    let mut omitted = FxHashSet::default();
    entities.retain(|entity| {
        let id = entity.get("_tb_id");
        if entity.get("_tb_layer_omit_from_export") == Some("1") {
            omitted.insert(id);
        }
        let is_layer = entity.get("_tb_type") == Some("_tb_layer");
        let within = if is_layer { id } else { entity.get("_tb_group").or(entity.get("_tb_layer")) };
        let is_omitted = omitted.contains(&within);
        if is_omitted && id.is_some() {
            omitted.insert(id);
        }
        !is_omitted
    });
}

/// An entity with its brushes built.
struct Entity<'a> {
    source: &'a syntax::Entity<'a>,
    class: &'a str,
    /// What a game's rules make of its class, if they name it.
    role: Option<Role>,
    shapes: Vec<Shape>,
    flags: u32,
    /// The middle of its origin brush.
    pivot: Option<Vec3>,
    /// Metres in a map unit.
    scale: f32,
}

impl<'a> Entity<'a> {
    fn new(
        source: &'a syntax::Entity<'a>,
        role: Option<Role>,
        scale: f32,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Flaw> {
        let class = source
            .get("classname")
            .ok_or_else(|| Flaw::on_line(source.line, "the entity has no classname"))?;
        let mut entity = Self { source, class, role, shapes: Vec::new(), flags: 0, pivot: None, scale };
        entity.flags = entity.number("spawnflags").unwrap_or(0.0) as u32;
        let offset = entity.brush_offset().map_err(|cause| Flaw::on_line(source.line, cause))?;
        for brush in &source.brushes {
            let Some(shape) = brush::shape(brush, offset.as_dvec3(), scale) else {
                warnings.push(format!("line {}: the brush is not closed, and is left out", brush.line));
                continue;
            };
            let [min, max] = [shape.hull.bounds.min, shape.hull.bounds.max].map(super::in_range);
            min.and(max).map_err(|cause| Flaw::on_line(brush.line, cause))?;
            if brush.faces.iter().any(|face| face.texture_name() == "origin") {
                entity.pivot = Some(shape.hull.bounds.centre());
            }
            entity.shapes.extend((shape.contents != Contents::Nothing).then_some(shape));
        }
        let stands_at_a_point = matches!(role, Some(Role::Thing(kind)) if kind.is_point());
        if role.is_some() && source.brushes.is_empty() && !stands_at_a_point {
            let body = ruled::body_of_box(&entity).map_err(|cause| entity.flaw(cause))?;
            entity.shapes.extend(body);
        }
        Ok(entity)
    }

    fn flaw(&self, cause: String) -> Flaw {
        Flaw::on_line(self.source.line, format!("{}: {cause}", self.class))
    }

    /// The game moves an entity's brushes by its `origin`. With an origin brush, the compiler sets that
    /// key so that they stay where they are drawn.
    fn brush_offset(&self) -> Result<Vec3, String> {
        let mut faces = self.source.brushes.iter().flat_map(|brush| &brush.faces);
        let has_pivot = faces.any(|face| face.texture_name() == "origin");
        let is_model =
            !self.is_world() && ["func_", "trigger_"].iter().any(|start| self.class.starts_with(start));
        Ok(if is_model && !has_pivot { self.triple("origin")?.unwrap_or_default() } else { Vec3::ZERO })
    }

    /// Notes it among the level's sources, and gives its place there.
    fn place(&self, level: &mut Level) -> Place {
        let element = level.sources.add_named(self.class, self.source.get("targetname").unwrap_or_default());
        let file_position = if self.source.brushes.is_empty() || self.shapes.is_empty() {
            self.triple("origin").ok().flatten().unwrap_or_default()
        } else {
            level.to_file(self.volume().bounds().centre())
        };
        Place { element, line: Some(self.source.line), file_position }
    }

    /// Keeps the wiring of an entity that is no thing, if it has any.
    fn add_as_bystander(&self, level: &mut Level) {
        let listens = self.text("targetname");
        let targets = [self.names("target"), self.names("killtarget")].concat();
        if listens.is_some() || !targets.is_empty() {
            let place = self.place(level);
            level.bystanders.push(Bystander { source: level.sources.describe(place), listens, targets });
        }
    }

    /// The values of a key such as `target`, and of `target2` to `target4`.
    fn names(&self, key: &str) -> Vec<String> {
        ["", "2", "3", "4"].iter().filter_map(|number| self.text(&format!("{key}{number}"))).collect()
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

    fn has_angle(&self) -> bool {
        self.source.get("angle").is_some() || self.source.get("angles").is_some()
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

    fn appears_on(&self, skill: Skill) -> bool {
        !self.flag(256 << skill as u32)
    }

    /// Whether a compiler makes its brushes part of the world, so that the game never sees it.
    fn is_world(&self) -> bool {
        matches!(self.class, "worldspawn" | "func_group") || self.class.starts_with("func_detail")
    }

    fn volume(&self) -> Volume {
        Volume { hulls: self.shapes.iter().map(|shape| shape.hull.clone()).collect() }
    }

    /// On a door, a wall or the like, every brush is solid: only the world holds liquid.
    fn triangles(&self) -> impl Iterator<Item = &Triangle> {
        self.shapes.iter().flat_map(|shape| &shape.triangles)
    }

    /// What is solid as part of the world.
    fn solid(&self) -> impl Iterator<Item = &Triangle> {
        self.shapes
            .iter()
            .filter(|shape| shape.contents == Contents::Solid)
            .flat_map(|shape| &shape.triangles)
    }
}
