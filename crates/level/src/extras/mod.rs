//! Things from node extras, which is what Blender's custom properties become.
//!
//! A node is a thing when it has the property `setpiece`. `docs/levels.md` lists the others.

mod properties;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;
use serde_json::Value;

pub use self::properties::{PROPERTIES, check_value, kind_word};
use crate::{
    Bounds, Hinge, Kind, Level, Skill, Thing, Triangle, Trip, Volume,
    error::suggestion,
    ladder, prefabs,
    source::{Bystander, Element, Place},
};

/// The kinds that are seen and not solid. A part is a loose piece of an assembly.
pub const SCENERY: [&str; 2] = ["scenery", "part"];
/// The region of a node that has no mesh, in its own frame.
const EMPTY: Bounds = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE };
/// How near the player comes before a plain door opens, in metres.
const DOOR_REACH: Vec3 = Vec3::new(1.5, 0.25, 1.5);
/// How near they come to any other door.
const TOUCH_REACH: Vec3 = Vec3::splat(0.3);
/// Degrees a second at which a door turns, unless it has a `speed`.
const TURNING_SPEED: f32 = 120.0;

/// A node of a scene, from a glTF file or from an engine.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SceneNode {
    /// The name that other nodes target it by.
    pub name: String,
    /// Where it is in the world.
    pub transform: Affine3A,
    /// Its custom properties.
    pub extras: Value,
    /// When it [is marked](Self::is_marked): its meshes and its children's, in the world.
    pub triangles: Vec<Triangle>,
    /// The index of its parent, which comes before it. A name that prefabs repeat is looked for in the nearest branch.
    pub parent: Option<usize>,
}

/// A marked node whose properties make no sense.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("node {node:?}: {cause}")]
#[non_exhaustive]
pub struct NodeError {
    /// The node's name.
    pub node: String,
    /// What is wrong.
    pub cause: String,
}

impl Level {
    /// The level of an engine's scene. Each solid is the index of a node with its fixed triangles, so that a finding can
    /// name the node at fault. It also gives what [`add_things`](Self::add_things) does.
    pub fn from_scene(
        nodes: &[SceneNode],
        solids: impl IntoIterator<Item = (usize, Vec<Triangle>)>,
        skill: Skill,
    ) -> Result<(Self, Vec<usize>), NodeError> {
        let mut level = Self { skill, ..Self::default() };
        for (node, triangles) in solids {
            let first = level.triangles.len();
            level.triangles.extend(triangles);
            if node < nodes.len() {
                level.sources.add_triangles(first..level.triangles.len(), node, None, false);
            }
        }
        let nodes_of_things = level.add_things(nodes, 1.0)?;
        Ok((level, nodes_of_things))
    }

    /// Makes things of the marked nodes that appear on the level's skill. The others serve as places for
    /// teleporters and trains to name. Lengths in properties are multiplied by `scale`.
    ///
    /// It gives, for each thing that it added, the index of the node that the thing is or stands at.
    pub fn add_things(&mut self, nodes: &[SceneNode], scale: f32) -> Result<Vec<usize>, NodeError> {
        let first_element = self.sources.element_count();
        for (index, node) in nodes.iter().enumerate() {
            let parent = node.parent.filter(|&parent| parent < index).map(|parent| first_element + parent);
            let class = node.class().into();
            self.sources.add_element(Element {
                class,
                name: node.name.as_str().into(),
                is_node: true,
                parent,
            });
        }
        let place_of = |level: &Level, index: usize| Place {
            element: first_element + index,
            line: None,
            file_position: level.to_file(nodes[index].middle()),
        };
        let nodes = &*prefabs::told_apart(nodes);
        let marked = || nodes.iter().enumerate().filter(|(_, node)| node.is_marked());
        let targeted: Vec<String> = marked().flat_map(|(_, node)| node.list("target")).collect();
        let mut sources = Vec::new();
        for (index, node) in marked() {
            let error = |cause| NodeError { node: node.name.clone(), cause };
            self.warnings.extend(node.doubts(nodes).map(|cause| error(cause).to_string()));
            if node.is_scenery() {
                self.scenery.extend(&node.triangles);
                continue;
            }
            let mut thing = node.thing(nodes, targeted.contains(&node.name), scale).map_err(error)?;
            node.add_stops(&mut thing, nodes, scale).map_err(error)?;
            if !node.appears_on(self.skill).map_err(error)? {
                continue;
            }
            if thing.kind == Kind::Teleporter {
                let target =
                    thing.targets.first().ok_or_else(|| error("a teleporter needs a `target`".into()))?;
                let there = position_of(nodes, target).map_err(error)?;
                let destination = nodes[there].point(Kind::Destination);
                self.push_thing(
                    Thing { listens: Some(target.clone()), ..destination },
                    place_of(self, there),
                );
                sources.push(there);
            }
            self.push_thing(thing, place_of(self, index));
            sources.push(index);
        }
        let became_things: FxHashSet<usize> = sources.iter().copied().collect();
        let named: FxHashSet<String> = marked().flat_map(|(_, node)| node.fired_or_killed()).collect();
        for (index, node) in nodes.iter().enumerate() {
            let targets = if node.is_marked() { node.fired_or_killed() } else { Vec::new() };
            let is_wired = named.contains(&node.name) || !targets.is_empty();
            let is_of_another_skill = node.is_marked() && !node.is_scenery();
            if (is_wired || is_of_another_skill) && !became_things.contains(&index) {
                let source = self.sources.describe(place_of(self, index));
                self.bystanders.push(Bystander { source, listens: Some(node.name.clone()), targets });
            }
        }
        self.load_movers();
        Ok(sources)
    }
}

fn position_of(nodes: &[SceneNode], name: &str) -> Result<usize, String> {
    nodes.iter().position(|node| node.name == name).ok_or_else(|| {
        format!("no node is named `{name}`{}", suggestion(name, nodes.iter().map(|node| node.name.as_str())))
    })
}

fn find<'a>(nodes: &'a [SceneNode], name: &str) -> Result<&'a SceneNode, String> {
    Ok(&nodes[position_of(nodes, name)?])
}

impl SceneNode {
    /// A node with no triangles yet.
    pub fn new(name: impl Into<String>, transform: Affine3A, extras: Value) -> Self {
        Self { name: name.into(), transform, extras, triangles: Vec::new(), parent: None }
    }

    /// Whether it is a thing, and so not part of the fixed geometry.
    pub fn is_marked(&self) -> bool {
        self.extras.get("setpiece").is_some()
    }

    /// Whether it is marked as something that is seen and not solid, and so is no thing.
    pub fn is_scenery(&self) -> bool {
        SCENERY.contains(&self.kind().as_str())
    }

    /// The kind of thing that it is marked as. None for scenery, and for a word that is no kind.
    pub fn thing_kind(&self) -> Option<Kind> {
        let word = self.kind();
        Kind::NAMES.iter().find(|(name, _)| *name == word).map(|&(_, kind)| kind)
    }

    pub(crate) fn kind(&self) -> String {
        kind_word(&self.word("setpiece").unwrap_or_default())
    }

    /// Its `class`, or else its kind, or `mesh` when it is not marked.
    fn class(&self) -> String {
        if self.is_marked() { self.word("class").unwrap_or_else(|| self.kind()) } else { "mesh".into() }
    }

    /// Where one would look for it. That is its origin, unless its mesh lies somewhere else.
    fn middle(&self) -> Vec3 {
        let origin = Vec3::from(self.transform.translation);
        if self.triangles.is_empty() {
            return origin;
        }
        let mesh = Bounds::around(self.triangles.iter().flat_map(|triangle| triangle.corners));
        if mesh.nearest(origin).distance(origin) <= TOUCH_REACH.x { origin } else { mesh.centre() }
    }

    fn fired_or_killed(&self) -> Vec<String> {
        [self.list("target"), self.list("kills")].concat()
    }

    /// The thing that a marked node is, but for [its stops](Self::add_stops). `nodes` are those that it may name.
    pub(crate) fn thing(&self, nodes: &[SceneNode], targeted: bool, scale: f32) -> Result<Thing, String> {
        let Some(kind) = self.thing_kind() else {
            let word = self.kind();
            let hint = suggestion(&word, Kind::NAMES.map(|(name, _)| name).into_iter().chain(SCENERY));
            return Err(format!("`{word}` is not a kind of thing{hint}"));
        };
        let mut thing = if kind.is_point() { self.point(kind) } else { self.region(kind) };
        thing.name = self.word("name").unwrap_or(thing.name);
        thing.class = self.word("class").unwrap_or(thing.class);
        (thing.key, thing.text) = (self.word("key"), self.word("text"));
        if kind == Kind::Key {
            thing.name = thing.key.take().unwrap_or(thing.name);
        }
        (thing.targets, thing.kills, thing.reveals) =
            (self.list("target"), self.list("kills"), self.list("reveals"));
        thing.listens = (targeted || !kind.is_switched()).then(|| self.name.clone());
        thing.trip = match self.trip()? {
            Some(trip) => trip,
            None if kind == Kind::Wall => Trip::Signal,
            None if targeted && thing.key.is_none() && matches!(kind, Kind::Door | Kind::Trigger) => {
                Trip::Signal
            }
            None => Trip::Touch,
        };
        thing.count = self.number("count")?.map_or(1, |count| (count as u32).max(1));
        thing.delay = self.number("delay")?.unwrap_or(0.0);
        let plain_door = kind == Kind::Door && thing.trip == Trip::Touch && thing.key.is_none();
        let usual_wait = (plain_door || matches!(kind, Kind::Lift | Kind::Train)).then_some(3.0);
        thing.wait = self.number("wait")?.or(usual_wait).filter(|wait| *wait >= 0.0);
        thing.speed = self.number("speed")?.map_or(thing.speed, |speed| (speed * scale).max(0.01));
        thing.amount = self.number("amount")?.map_or(1, |amount| amount as u32);
        thing.uses_key_up = self.flag("uses_key")? && thing.key.is_some();
        thing.damage = self.number("damage")?.unwrap_or(thing.damage);
        match kind {
            Kind::Door => self.finish_door(&mut thing, plain_door)?,
            Kind::Train => thing.loops_to = thing.wait.map(|_| 0),
            Kind::JumpPad => match (self.vector("velocity")?, thing.targets.first()) {
                (Some(velocity), _) => thing.velocity = velocity * scale,
                (None, Some(apex)) => thing.apex = Some(find(nodes, apex)?.transform.translation.into()),
                (None, None) => return Err("a jump pad needs a `velocity`, or a `target` to aim at".into()),
            },
            Kind::Ladder => self.finish_ladder(&mut thing),
            _ => {}
        }
        Ok(thing)
    }

    /// A door with `turn` swings about its node's own up axis.
    fn finish_door(&self, door: &mut Thing, opens_by_itself: bool) -> Result<(), String> {
        door.volume = door.bounds().grown(if opens_by_itself { DOOR_REACH } else { TOUCH_REACH }).into();
        door.toggles = self.flag("toggle")?;
        if let Some(degrees) = self.number("turn")? {
            let axis = self.transform.transform_vector3(Vec3::Y).normalize_or(Vec3::Y);
            let pivot = self.transform.translation.into();
            door.hinge = Some(Hinge { pivot, axis, angles: [0.0, degrees.to_radians()] });
            door.speed = self.number("speed")?.unwrap_or(TURNING_SPEED).max(1.0).to_radians();
        }
        Ok(())
    }

    fn finish_ladder(&self, thing: &mut Thing) {
        let mut corners: Vec<Vec3> = self.triangles.iter().flat_map(|triangle| triangle.corners).collect();
        if corners.is_empty() {
            corners.extend(EMPTY.corners().map(|corner| self.transform.transform_point3(corner)));
        }
        ladder::fit_to_node(thing, &corners, self.transform);
    }

    /// Gives a door, a lift or a train the stops that its `move` or its `path` says.
    pub(crate) fn add_stops(&self, thing: &mut Thing, nodes: &[SceneNode], scale: f32) -> Result<(), String> {
        if matches!(thing.kind, Kind::Door | Kind::Lift | Kind::Train) {
            thing.stops.extend(self.later_stops(thing, nodes, scale)?);
        }
        Ok(())
    }

    fn later_stops(&self, thing: &Thing, nodes: &[SceneNode], scale: f32) -> Result<Vec<Vec3>, String> {
        let offset = |name: String| {
            Ok((find(nodes, &name)?.transform.translation - self.transform.translation).into())
        };
        let path = self.list("path").into_iter().map(offset).collect::<Result<Vec<Vec3>, String>>()?;
        match (thing.kind, self.vector("move")?) {
            (_, Some(offset)) => Ok(vec![offset * scale]),
            (_, None) if !path.is_empty() => Ok(path),
            (Kind::Door, None) if thing.hinge.is_some() => Ok(vec![Vec3::ZERO]),
            (Kind::Door, None) => Ok(vec![Vec3::Y * thing.bounds().size().y]),
            (_, None) => Err(format!("a {} needs `move` or `path`", thing.kind.name())),
        }
    }

    fn point(&self, kind: Kind) -> Thing {
        let forward = self.transform.transform_vector3(Vec3::NEG_Z);
        let mut thing = Thing::new(kind, &self.name, self.transform.translation.into());
        thing.facing = setpiece::curves::yaw_of(forward);
        thing.triangles = self.triangles.as_slice().into();
        thing
    }

    /// A region is the box around its mesh, turned with the node. With no mesh it is the cube from
    /// -1 to 1, scaled with the node.
    fn region(&self, kind: Kind) -> Thing {
        let inverse = self.transform.inverse();
        let corners = || self.triangles.iter().flat_map(|triangle| triangle.corners);
        let volume = if self.triangles.is_empty() {
            Volume::placed(EMPTY, self.transform)
        } else if inverse.is_finite() {
            Volume::placed(Bounds::around(corners().map(|p| inverse.transform_point3(p))), self.transform)
        } else {
            Bounds::around(corners()).into()
        };
        Thing { triangles: self.triangles.as_slice().into(), ..Thing::region(kind, &self.name, volume) }
    }

    /// Likely slips: a property that is nearly one of ours, or a name that no node has.
    fn doubts(&self, nodes: &[SceneNode]) -> impl Iterator<Item = String> {
        let keys = self.extras.as_object().into_iter().flat_map(|properties| properties.keys());
        // One with a capital is a component for the Bevy plugins, unless that is all that is wrong with it.
        let is_component =
            |key: &str| key.starts_with(char::is_uppercase) && !PROPERTIES.contains(&&*key.to_lowercase());
        let misspelt = keys
            .filter(move |key| !PROPERTIES.contains(&key.as_str()) && !is_component(key))
            .filter_map(|key| {
                let hint = suggestion(key, PROPERTIES);
                (!hint.is_empty()).then(|| format!("the property `{key}` is not read{hint}"))
            });
        let names = ["target", "kills", "reveals"].into_iter().flat_map(|key| self.list(key));
        misspelt.chain(names.filter_map(|name| find(nodes, &name).err()))
    }
}
