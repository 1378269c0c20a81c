//! How Quake's doors, platforms and trains move. Sizes are in map units.

use glam::Vec3;

use super::{Entity, classes};
use crate::{Bounds, Hinge, Kind, Thing, Trip};

/// The class of a door that asked not to move with the doors that it touches.
const LONE_DOOR: &str = "func_door (unlinked)";
/// How much of an open door stays showing, unless it has a `lip`.
pub const DOOR_LIP: f32 = 8.0;
/// How far a plain door senses the player, around where it is drawn.
const FIELD: Vec3 = Vec3::new(60.0, 8.0, 60.0);

fn mover(entity: &Entity, kind: Kind, usual_speed: f32) -> Thing {
    let speed = entity.number("speed").unwrap_or(usual_speed).abs() * entity.scale;
    Thing { speed, ..classes::body(entity, kind) }
}

/// How long a mover is in a direction. The game measures in map axes, where one of ours is mirrored.
fn extent(mover: &Thing, direction: Vec3) -> f32 {
    direction.dot(mover.bounds().size() * Vec3::new(1.0, 1.0, -1.0)).abs()
}

/// How far a door or a button slides: its own length, less the lip that stays showing.
pub fn slide(entity: &Entity, mover: &Thing, usual_lip: f32) -> Result<Vec3, String> {
    let direction = entity.direction()?;
    let lip = entity.number("lip").unwrap_or(usual_lip) * entity.scale;
    Ok(direction * (extent(mover, direction) - lip))
}

pub fn button(entity: &Entity) -> Result<Thing, String> {
    let mut button = mover(entity, Kind::Button, 40.0);
    button.stops.push(slide(entity, &button, 4.0)?);
    button.wait = classes::wait(entity, Some(1.0));
    button.trip = classes::trip(entity);
    Ok(button)
}

pub fn door(entity: &Entity) -> Result<Thing, String> {
    let [starts_open, lone, gold, silver, toggles] = [1, 4, 8, 16, 32].map(|bit| entity.flag(bit));
    let mut door = mover(entity, Kind::Door, 100.0);
    door.stops.push(slide(entity, &door, DOOR_LIP)?);
    if starts_open {
        door.stops.reverse();
    }
    door.key = match entity.text("key") {
        Some(key) => Some(key),
        None if gold => Some("gold".into()),
        None if silver => Some("silver".into()),
        None => None,
    };
    door.toggles = toggles;
    door.wait = classes::wait(entity, Some(3.0)).filter(|_| door.key.is_none() && !toggles);
    door.trip = classes::trip(entity);
    if lone {
        door.class = LONE_DOOR.into();
    }
    Ok(door)
}

/// Quake II's door, which turns by `distance` degrees about its origin brush.
pub fn turning_door(entity: &Entity) -> Result<Thing, String> {
    let [starts_open, reverses, toggles, about_x, about_y] = [1, 2, 32, 64, 128].map(|bit| entity.flag(bit));
    let mut door = classes::body(entity, Kind::Door);
    let axis = match (about_x, about_y) {
        (true, _) => Vec3::X,
        (_, true) => Vec3::NEG_Z,
        _ => Vec3::Y,
    };
    let angle = entity.number("distance").unwrap_or(90.0).to_radians();
    door.hinge = Some(Hinge {
        pivot: entity.pivot.map_or_else(|| entity.origin(), Ok)?,
        axis: if reverses { -axis } else { axis },
        angles: if starts_open { [angle, 0.0] } else { [0.0, angle] },
    });
    door.stops.push(Vec3::ZERO);
    door.speed = entity.number("speed").unwrap_or(100.0).abs().to_radians();
    door.key = entity.text("key");
    door.toggles = toggles;
    door.wait = classes::wait(entity, Some(3.0)).filter(|_| door.key.is_none() && !toggles);
    door.trip = classes::trip(entity);
    Ok(door)
}

/// Doors that touch open as one: by any one's key, name or health, or else when approached.
pub fn link_doors(things: &mut [Thing], scale: f32) {
    let mut left: Vec<usize> = (0..things.len())
        .filter(|&i| matches!(&*things[i].class, "func_door" | "func_door_rotating" | LONE_DOOR))
        .collect();
    let bounds = Vec::from_iter(things.iter().map(|door| door.bounds().grown(Vec3::splat(0.01))));
    while let Some(first) = left.pop() {
        let linked = |a: usize, b: usize| {
            bounds[a].overlaps(&bounds[b]) && [a, b].iter().all(|&door| things[door].class != LONE_DOOR)
        };
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&door) = group.get(next) {
            group.extend(left.extract_if(.., |other| linked(door, *other)));
            next += 1;
        }
        let doors = || group.iter().map(|&i| &things[i]);
        let is_shot = doors().any(|door| door.trip == Trip::Shot);
        // A shot opens a door whatever key it asks for.
        let key = doors().find_map(|door| door.key.clone()).filter(|_| !is_shot);
        let listens = doors().find_map(|door| door.listens.clone());
        let drawn = Bounds::around(doors().flat_map(|door| door.bounds().corners()));
        let begun = Bounds::around(doors().flat_map(|door| door.bounds().moved(door.stops[0]).corners()));
        let (trip, volume) = match (&key, &listens) {
            _ if is_shot => (Trip::Shot, begun),
            (Some(_), _) => (Trip::Touch, begun.grown(Vec3::splat(2.0 * scale))),
            // The game gives no field to a door that is not linked.
            (None, None) if things[first].class != LONE_DOOR => (Trip::Touch, drawn.grown(FIELD * scale)),
            _ => (Trip::Signal, begun),
        };
        for &i in &group {
            let door = &mut things[i];
            (door.key, door.uses_key_up) = (key.clone(), key.is_some());
            door.listens = door.listens.take().or_else(|| listens.clone());
            (door.trip, door.volume, door.position) = (trip, volume.into(), drawn.centre());
            if door.class == LONE_DOOR {
                door.class = "func_door".into();
            }
        }
    }
}

/// It slides back, or down, by its own thickness, and then aside by its own length. Its speed cannot be set.
pub fn secret_door(entity: &Entity) -> Result<Thing, String> {
    let [opens_once, left_first, down_first, always_shot] = [1, 2, 4, 16].map(|bit| entity.flag(bit));
    let mut door = Thing { speed: 50.0 * entity.scale, ..classes::body(entity, Kind::Door) };
    let (sin, cos) = entity.angles()?.y.to_radians().sin_cos();
    let forward = Vec3::new(cos, 0.0, -sin);
    let right = forward.cross(Vec3::Y);
    let first = if down_first { Vec3::NEG_Y } else { right * if left_first { -1.0 } else { 1.0 } };
    let travel =
        |way: Vec3, key: &str| way * entity.number(key).map_or(extent(&door, way), |set| set * entity.scale);
    let back = travel(first, "t_width");
    let aside = travel(forward, "t_length");
    door.stops.extend([back, back + aside]);
    door.trip = if door.listens.is_none() || always_shot { Trip::Shot } else { Trip::Signal };
    door.wait = classes::wait(entity, Some(5.0)).filter(|_| !opens_once);
    Ok(door)
}

/// It is built raised. One with a name stays raised until it is fired.
pub fn plat(entity: &Entity) -> Thing {
    let mut plat = Thing { wait: Some(3.0), is_called: false, ..mover(entity, Kind::Lift, 150.0) };
    let height =
        entity.number("height").map_or(plat.bounds().size().y - 8.0 * entity.scale, |h| h * entity.scale);
    plat.stops.push(Vec3::NEG_Y * height);
    if plat.listens.is_none() {
        plat.stops.reverse();
    }
    plat
}

pub fn train(entity: &Entity, all: &[Entity]) -> Result<Thing, String> {
    let mut train = mover(entity, Kind::Train, 100.0);
    follow_corners(&mut train, entity, all)?;
    Ok(train)
}

/// A train's least corner, in map axes, goes from one `path_corner` to the next. Its `target` is the first.
pub fn follow_corners(train: &mut Thing, entity: &Entity, all: &[Entity]) -> Result<(), String> {
    train.targets.clear();
    train.loops_to = None;
    let Bounds { min, max } = train.bounds();
    let mut corners: Vec<&Entity> = Vec::new();
    let mut next = entity.source.get("target");
    while let Some(corner) =
        all.iter().find(|corner| next.is_some() && corner.source.get("targetname") == next)
    {
        let halts = corner.number("wait").is_some_and(|wait| wait < 0.0);
        let earlier = corners.iter().position(|&seen| std::ptr::eq(seen, corner));
        if earlier.is_some() && !halts {
            train.loops_to = earlier;
            break;
        }
        corners.push(corner);
        if halts && corners.len() > 1 {
            break;
        }
        next = corner.source.get("target");
    }
    if !corners.is_empty() {
        train.pauses = corners.iter().map(|corner| corner.number("wait").unwrap_or(0.0).max(0.0)).collect();
        let offset = |corner: &Entity| Ok(corner.origin()? - min.with_z(max.z));
        train.stops = corners.into_iter().map(offset).collect::<Result<_, String>>()?;
    }
    Ok(())
}
