//! Entities of the classes that a game's rules name. Each is read as a marked glTF node would be, once Quake's keys,
//! axes and units have been put into those terms.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::{
    Entity,
    brush::{self, Shape, to_world},
    classes, movers,
};
use crate::{
    Bounds, Kind, Level, SceneNode, Thing, error::Flaw, extras::PROPERTIES, read::in_range,
    setup::classes::Role,
};

/// Quake's own key for one of Setpiece's properties, where it has another.
pub fn quake_key(property: &str, role: Role) -> Option<&'static str> {
    match property {
        "text" => Some("message"),
        "damage" => Some("dmg"),
        "kills" => Some("killtarget"),
        "name" if role == Role::Thing(Kind::Exit) => Some("map"),
        _ => None,
    }
}

/// Adds the entities that the rules make things of. `all` is every entity that appears on the level's skill.
pub fn add_things(ruled: &[(&Entity, Kind)], all: &[Entity], level: &mut Level) -> Result<(), Flaw> {
    if ruled.is_empty() {
        return Ok(());
    }
    let named: Vec<&Entity> = all.iter().filter(|entity| entity.source.get("targetname").is_some()).collect();
    let mut places = Vec::new();
    for entity in &named {
        let name = entity.text("targetname").unwrap_or_default();
        let position = middle(entity).map_err(|cause| entity.flaw(cause))?;
        places.push(SceneNode::new(name, Affine3A::from_translation(position), Value::Null));
    }

    let first = level.things.len();
    for &(entity, kind) in ruled {
        let Some(thing) = thing(entity, kind, all, &places, level).map_err(|cause| entity.flaw(cause))?
        else {
            entity.add_as_bystander(level);
            continue;
        };
        if kind.is_solid() && entity.shapes.is_empty() && kind != Kind::Button {
            level.warnings.push(format!(
                "line {}: a `{}` has no brushes, and so bars no way; give its class a `box` in the rules",
                entity.source.line, entity.class
            ));
        }
        let place = entity.place(level);
        level.push_thing(thing, place);
    }
    finish_teleporters(first, &named, level)
}

/// None for an entity whose `skills` leave it out.
fn thing(
    entity: &Entity,
    kind: Kind,
    all: &[Entity],
    places: &[SceneNode],
    level: &Level,
) -> Result<Option<Thing>, String> {
    let node = as_node(entity, kind)?;
    if !node.appears_on(level.skill)? {
        return Ok(None);
    }
    // As in Quake, a mover with a name waits to be fired, and a trigger with brushes is touched whatever its name.
    let listens = entity.text("targetname");
    let is_touched_trigger = kind == Kind::Trigger && !entity.shapes.is_empty();
    let mut thing = node.thing(places, listens.is_some() && !is_touched_trigger, entity.scale)?;
    thing.listens = listens;
    if !entity.shapes.is_empty() && !kind.is_point() && !kind.is_solid() && kind != Kind::Ladder {
        thing.volume = entity.volume();
    }

    let says_its_travel = ["move", "path", "turn"].iter().any(|key| entity.source.get(key).is_some());
    // A point entity's angle is the way that it faces.
    let slides = !entity.source.brushes.is_empty() && entity.has_angle();
    match kind {
        _ if says_its_travel => node.add_stops(&mut thing, places, entity.scale)?,
        Kind::Door | Kind::Lift if slides => {
            thing.stops.push(movers::slide(entity, &thing, movers::DOOR_LIP)?)
        }
        Kind::Lift => thing.stops = movers::plat(entity).stops,
        Kind::Train => movers::follow_corners(&mut thing, entity, all)?,
        _ => node.add_stops(&mut thing, places, entity.scale)?,
    }
    Ok(Some(thing))
}

/// The entity as a marked node, which is named by its `targetname` or else by its class.
fn as_node(entity: &Entity, kind: Kind) -> Result<SceneNode, String> {
    let name = entity.source.get("targetname").unwrap_or(entity.class);
    let transform = if entity.shapes.is_empty() {
        let facing = Quat::from_rotation_y(entity.angles()?.y.to_radians() - FRAC_PI_2);
        Affine3A::from_rotation_translation(facing, entity.origin()?)
    } else if kind.is_point() {
        Affine3A::from_translation(foot(entity)?)
    } else if entity.source.get("turn").is_some() {
        Affine3A::from_translation(hinge(entity)?)
    } else {
        Affine3A::from_translation(middle(entity)?)
    };
    let mut node = SceneNode::new(name, transform, Value::Object(properties(entity, kind)));
    node.triangles = entity.triangles().copied().collect();
    for key in ["move", "velocity"] {
        if let Some(in_map_axes) = node.vector(key)? {
            node.extras[key] = to_world(in_map_axes).to_array().to_vec().into();
        }
    }
    let is_aimed = node.extras.get("velocity").is_some() || !node.list("target").is_empty();
    if kind == Kind::JumpPad && !is_aimed && entity.has_angle() {
        node.extras["velocity"] = classes::push_velocity(entity)?.to_array().to_vec().into();
    }
    Ok(node)
}

/// An entity's keys as a node's extras.
fn properties(entity: &Entity, kind: Kind) -> Map<String, Value> {
    let mut properties = Map::new();
    let mut set = |property: &str, value: Option<&str>| {
        if let Some(value) = value {
            properties.insert(property.into(), value.into());
        }
    };
    // What Quake's keys imply comes first, so that Setpiece's own properties replace it.
    set("class", Some(entity.class));
    for property in PROPERTIES {
        set(property, quake_key(property, Role::Thing(kind)).and_then(|key| entity.source.get(key)));
    }
    if (kind.is_solid() || kind == Kind::Trigger) && entity.number("health").is_some() {
        set("trip", Some("shot"));
    }
    if kind == Kind::Trigger && entity.shapes.is_empty() && entity.source.get("targetname").is_some() {
        set("trip", Some("signal"));
    }
    set("kills", Some(&entity.names("killtarget").join(",")));
    for property in PROPERTIES {
        set(property, entity.source.get(property));
    }
    set("target", Some(&entity.names("target").join(",")));
    set("setpiece", Some(kind.name()));
    properties
}

/// A point entity's origin, or the centre of a brush entity.
fn middle(entity: &Entity) -> Result<Vec3, String> {
    if entity.shapes.is_empty() { entity.origin() } else { Ok(entity.volume().bounds().centre()) }
}

/// A point entity's origin, or the middle of a brush entity's underside.
fn foot(entity: &Entity) -> Result<Vec3, String> {
    if entity.shapes.is_empty() {
        return entity.origin();
    }
    let bounds = entity.volume().bounds();
    Ok(bounds.centre().with_y(bounds.min.y))
}

/// What a door turns about: its origin brush, its `origin`, or else its middle.
fn hinge(entity: &Entity) -> Result<Vec3, String> {
    match entity.pivot {
        Some(pivot) => Ok(pivot),
        None if entity.source.get("origin").is_some() => entity.origin(),
        None => middle(entity),
    }
}

/// Gives each teleporter from `first` on a destination at whatever entity it targets. One that only other teleporters
/// target is one of a pair, and does not wait to be fired.
fn finish_teleporters(first: usize, named: &[&Entity], level: &mut Level) -> Result<(), Flaw> {
    let senders = level.things.iter().filter(|thing| thing.kind != Kind::Teleporter);
    let fired: FxHashSet<String> = senders.flat_map(|thing| thing.targets.clone()).collect();
    let destinations = level.things.iter().filter(|thing| thing.kind == Kind::Destination);
    let mut has_destination: FxHashSet<String> =
        destinations.filter_map(|thing| thing.listens.clone()).collect();
    let teleporters: Vec<usize> =
        (first..level.things.len()).filter(|&index| level.things[index].kind == Kind::Teleporter).collect();
    let led_to: FxHashSet<String> =
        teleporters.iter().flat_map(|&index| level.things[index].targets.clone()).collect();

    for index in teleporters {
        let teleporter = &mut level.things[index];
        teleporter.listens.take_if(|name| led_to.contains(name) && !fired.contains(name));
        let Some(target) = teleporter.targets.first().cloned() else { continue };
        let Some(entity) = named.iter().find(|entity| entity.source.get("targetname") == Some(&target))
        else {
            continue;
        };
        if has_destination.insert(target.clone()) {
            let position = foot(entity).map_err(|cause| entity.flaw(cause))?;
            let mut destination = Thing::new(Kind::Destination, entity.class, position);
            destination.listens = Some(target);
            let place = entity.place(level);
            level.push_thing(destination, place);
        }
    }
    Ok(())
}

/// The body that a `box` gives a point entity: two corners about its origin, turned by its angle.
pub fn body_of_box(entity: &Entity) -> Result<Option<Shape>, String> {
    let Some(written) = entity.source.get("box") else { return Ok(None) };
    let holder = SceneNode::new("", Affine3A::IDENTITY, serde_json::json!({ "box": written }));
    let Some([x0, y0, z0, x1, y1, z1]) = holder.numbers("box", "six numbers")? else { return Ok(None) };
    let corners =
        [Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1)].map(|corner| to_world(corner) * entity.scale);
    let turn = Quat::from_rotation_y(entity.angles()?.y.to_radians());
    let transform = Affine3A::from_rotation_translation(turn, entity.origin()?);
    for corner in corners {
        in_range(transform.transform_point3(corner))?;
    }
    Ok(Some(brush::cuboid(Bounds::around(corners), transform, entity.source.line)))
}
