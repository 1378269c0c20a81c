//! How Quake's doors, platforms and trains move. Sizes are in map units.

use glam::Vec3;

use super::{Entity, classes};
use crate::{Bounds, Kind, Skill, Thing, Trip};

/// The class of a door that asked not to move with the doors that it touches.
const LONE_DOOR: &str = "func_door (unlinked)";

fn mover(entity: &Entity, kind: Kind, usual_speed: f32) -> Thing {
    let speed = entity.number("speed").unwrap_or(usual_speed).abs() * entity.scale;
    Thing { speed, ..classes::body(entity, kind) }
}

pub fn door(entity: &Entity) -> Result<Thing, String> {
    let [starts_open, lone, gold, silver, toggles] = [1, 4, 8, 16, 32].map(|bit| entity.flag(bit));
    let mut door = mover(entity, Kind::Door, 100.0);
    let direction = entity.direction()?;
    let lip = entity.number("lip").unwrap_or(8.0) * entity.scale;
    // The game measures the size in map axes, where one of ours is mirrored.
    let length = direction.dot(door.bounds().size() * Vec3::new(1.0, 1.0, -1.0)).abs() - lip;
    door.stops.push(direction * length);
    if starts_open {
        door.stops.reverse();
    }
    door.key = [(gold, "gold"), (silver, "silver")].iter().find(|key| key.0).map(|key| key.1.into());
    door.wait = if toggles { Some(f32::INFINITY) } else { classes::wait(entity, Some(3.0)) };
    door.wait = door.wait.filter(|_| door.key.is_none());
    door.trip = classes::trip(entity);
    if lone {
        door.class = LONE_DOOR.into();
    }
    Ok(door)
}

/// Doors that touch open as one: by any one's key, name or health, or else when approached.
/// Returns one door of each set that asks for a key.
pub fn link_doors(things: &mut [Thing], scale: f32) -> Vec<usize> {
    let mut locked = Vec::new();
    let mut left: Vec<usize> =
        (0..things.len()).filter(|&i| matches!(&*things[i].class, "func_door" | LONE_DOOR)).collect();
    let bounds = Vec::from_iter(things.iter().map(|door| door.bounds().grown(Vec3::splat(0.01))));
    while let Some(first) = left.pop() {
        let linked = |a: usize, b: usize| {
            bounds[a].overlaps(&bounds[b])
                && things[a].skills.iter().any(|skill| things[b].skills.contains(skill))
                && [a, b].iter().all(|&door| things[door].class != LONE_DOOR)
        };
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&door) = group.get(next) {
            group.extend(left.extract_if(.., |other| linked(door, *other)));
            next += 1;
        }
        let doors = || group.iter().map(|&i| &things[i]);
        let key = doors().find_map(|door| door.key.clone());
        let listens = doors().find_map(|door| door.listens.clone());
        let all = Bounds::around(doors().flat_map(|door| door.bounds().moved(door.stops[0]).corners()));
        let (trip, reach) = match (&key, &listens) {
            _ if doors().any(|door| door.trip == Trip::Shot) => (Trip::Shot, Vec3::ZERO),
            (Some(_), _) => (Trip::Touch, Vec3::splat(2.0)),
            (None, Some(_)) => (Trip::Signal, Vec3::ZERO),
            (None, None) => (Trip::Touch, Vec3::new(60.0, 8.0, 60.0)),
        };
        for &i in &group {
            let door = &mut things[i];
            door.key.clone_from(&key);
            door.listens = door.listens.take().or_else(|| listens.clone());
            (door.trip, door.volume, door.position) = (trip, all.grown(reach * scale).into(), all.centre());
            door.class = "func_door".into();
        }
        locked.extend(key.map(|_| first));
    }
    locked
}

/// The game takes a key away at its door, and the audit does not. So it is said when there are too few.
pub fn short_keys(things: &[Thing], locked: &[usize]) -> impl Iterator<Item = String> {
    let short = move |(name, skill): (&str, Skill)| {
        let is_key = |thing: &&Thing| thing.kind == Kind::Key && thing.name == name;
        let asks = |door: &&Thing| door.key.as_deref() == Some(name);
        let appears = |thing: &&Thing| thing.skills.contains(&skill);
        let keys = things.iter().filter(is_key).filter(appears).count();
        let doors = locked.iter().map(|&door| &things[door]).filter(asks).filter(appears).count();
        (0 < keys && keys < doors).then(|| {
            format!("{doors} doors ask for a {name} key and there are keys for {keys}: Quake uses one up at each door, and the audit does not")
        })
    };
    ["silver", "gold"]
        .into_iter()
        .filter_map(move |name| Skill::ALL.into_iter().find_map(|skill| short((name, skill))))
}

/// It slides back, or down, by its own thickness, and then aside by its own length.
pub fn secret_door(entity: &Entity) -> Result<Thing, String> {
    let [opens_once, left_first, down_first, always_shot] = [1, 2, 4, 16].map(|bit| entity.flag(bit));
    let mut door = mover(entity, Kind::Door, 50.0);
    let (sin, cos) = entity.angles()?.y.to_radians().sin_cos();
    let forward = Vec3::new(cos, 0.0, -sin);
    let right = forward.cross(Vec3::Y);
    let first = if down_first { Vec3::NEG_Y } else { right * if left_first { -1.0 } else { 1.0 } };
    let size = door.bounds().size();
    let travel =
        |way: Vec3, key| way * entity.number(key).map_or(way.abs().dot(size), |set| set * entity.scale);
    door.stops.push(travel(first, "t_width") + travel(forward, "t_length"));
    door.trip = if door.listens.is_none() || always_shot { Trip::Shot } else { Trip::Signal };
    door.wait = classes::wait(entity, Some(5.0)).filter(|_| !opens_once);
    Ok(door)
}

/// It is built raised. One with a name stays raised until it is fired.
pub fn plat(entity: &Entity) -> Thing {
    let mut plat = Thing { wait: Some(3.0), ..mover(entity, Kind::Lift, 150.0) };
    let height =
        entity.number("height").map_or(plat.bounds().size().y - 8.0 * entity.scale, |h| h * entity.scale);
    plat.stops.push(Vec3::NEG_Y * height);
    if plat.listens.is_none() {
        plat.stops.reverse();
    }
    plat
}

/// Its least corner, in map axes, goes from one `path_corner` to the next.
pub fn train(entity: &Entity, all: &[Entity]) -> Result<Thing, String> {
    let mut train = Thing { targets: Vec::new(), ..mover(entity, Kind::Train, 100.0) };
    let Bounds { min, max } = train.bounds();
    let mut corners: Vec<&Entity> = Vec::new();
    let mut next = entity.source.get("target");
    while let Some(corner) =
        all.iter().find(|corner| next.is_some() && corner.source.get("targetname") == next)
    {
        if corners.iter().any(|&seen| std::ptr::eq(seen, corner)) {
            // The path is a loop, so the train keeps going.
            train.wait = Some(corners.iter().filter_map(|corner| corner.number("wait")).fold(0.0, f32::max));
            break;
        }
        corners.push(corner);
        if corners.len() > 1 && corner.number("wait").is_some_and(|wait| wait < 0.0) {
            break;
        }
        next = corner.source.get("target");
    }
    if !corners.is_empty() {
        let offset = |corner: &Entity| Ok(corner.origin()? - min.with_z(max.z));
        train.stops = corners.into_iter().map(offset).collect::<Result<_, String>>()?;
    }
    Ok(train)
}
