//! What each of Quake's entity classes becomes. Sizes are in map units.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::{Entity, brush::Contents, movers};
use crate::{Bounds, Kind, Level, Thing, Trip, Volume, source::Place};

/// Classes that do not bear on where the player can go, by how their names begin.
const DECOR: [&str; 16] = [
    "target_position",
    "light",
    "ambient_",
    "info_player_",
    "info_intermission",
    "info_null",
    "info_notnull",
    "path_corner",
    "misc_",
    "trap_",
    "air_bubbles",
    "event_lightning",
    "viewthing",
    "func_episodegate",
    "trigger_monsterjump",
    "trigger_setskill",
];
/// Seconds for which a signal switches a teleporter on.
const TELEPORTER_WINDOW: f32 = 0.2;
/// The game caps every velocity at so many units a second, along each axis.
const FASTEST: f32 = 2000.0;

/// What came of reading an entity.
pub enum Reading {
    Thing(Box<Thing>),
    /// Its class is known, and it is geometry or does not bear on where the player can go.
    NoThing,
    Unknown,
}

/// Reads an entity. Whatever it adds to the fixed world goes straight into the level.
pub fn read(entity: &Entity, all: &[Entity], level: &mut Level) -> Result<Reading, String> {
    let class = entity.class;
    let brushes = !entity.shapes.is_empty();
    let thing = match class {
        "func_illusionary" | "func_illusionary_visblocker" | "func_detail_illusionary" => {
            level.scenery.extend(entity.solid());
            return Ok(Reading::NoThing);
        }
        _ if entity.is_world() => {
            fix(entity, level);
            return Ok(Reading::NoThing);
        }
        // A named start is where the player comes in from one certain level, as in Quake II.
        "info_player_start" if !is_usual_start(entity) && all.iter().any(is_usual_start) => {
            return Ok(Reading::NoThing);
        }
        "info_player_start" => point(entity, Kind::Start, 24.0)?,
        "info_teleport_destination" | "misc_teleporter_dest" => point(entity, Kind::Destination, 0.0)?,
        // Mappers use this to have a trigger appear when it is fired: the game then runs the function that `use` names.
        "info_notnull" if brushes && entity.source.get("use") == Some("trigger_once") => {
            Thing { is_dormant: true, ..trigger(entity, Kind::Trigger, None) }
        }
        "info_notnull" if brushes && entity.source.get("use") == Some("trigger_multiple") => {
            Thing { is_dormant: true, ..trigger(entity, Kind::Trigger, Some(0.2)) }
        }
        // A teleporter sends the player to whatever has the name.
        "info_notnull" if entity.text("targetname").is_some() => point(entity, Kind::Destination, 24.0)?,
        "info_note" | "info_objective" => {
            let (kind, name) =
                if class == "info_note" { (Kind::Note, "note") } else { (Kind::Objective, "objective") };
            let reveals = entity.text("reveals").into_iter().collect();
            Thing {
                name: entity.text("name").unwrap_or_else(|| name.into()),
                reveals,
                ..point(entity, kind, 0.0)?
            }
        }
        _ if class.starts_with("item_key")
            && let Some(name) = entity.source.get("key") =>
        {
            key(entity, name)?
        }
        "item_key1" => key(entity, "silver")?,
        "item_key2" => key(entity, "gold")?,
        _ if let Some(colour) = class.strip_prefix("item_key_") => key(entity, colour)?,
        _ if kind_by_prefix(class) == Some(Kind::Pickup) => pickup(entity)?,
        // A crucified zombie is part of the wall.
        "monster_zombie" if entity.flag(1) => return Ok(Reading::NoThing),
        _ if kind_by_prefix(class) == Some(Kind::Monster) => point(entity, Kind::Monster, 24.0)?,
        "trigger_relay" => {
            Thing { trip: Trip::Signal, wait: Some(0.0), ..point(entity, Kind::Trigger, 0.0)? }
        }
        // With no brush to touch, a trigger only passes signals on.
        "trigger_once" | "trigger_multiple" if !brushes => {
            let wait = (class == "trigger_multiple").then_some(0.2);
            Thing { trip: Trip::Signal, wait, ..point(entity, Kind::Trigger, 0.0)? }
        }
        "trigger_counter" => Thing {
            trip: Trip::Signal,
            count: entity.number("count").map_or(2, |count| (count as u32).max(1)),
            ..point(entity, Kind::Trigger, 0.0)?
        },
        "misc_external_map" => {
            let line = entity.source.line;
            level.warnings.push(format!("line {line}: a prefab in another file is not read"));
            return Ok(Reading::NoThing);
        }
        _ if is_decor(class) => return Ok(Reading::NoThing),
        "trigger_once" | "trigger_onlyregistered" if brushes => trigger(entity, Kind::Trigger, None),
        "trigger_multiple" if brushes => trigger(entity, Kind::Trigger, Some(0.2)),
        "trigger_secret" if brushes => trigger(entity, Kind::Secret, None),
        "trigger_teleport" if brushes => {
            Thing { wait: Some(TELEPORTER_WINDOW), ..region(entity, Kind::Teleporter) }
        }
        "trigger_changelevel" if brushes => {
            Thing { name: entity.text("map").unwrap_or_else(|| "exit".into()), ..region(entity, Kind::Exit) }
        }
        "target_changelevel" => {
            let place = entity.place(level);
            for exit in exits(entity, all) {
                level.push_thing(exit, place);
            }
            return Ok(Reading::NoThing);
        }
        "trigger_push" if brushes && let Some(apex) = aim(entity, all) => {
            Thing { apex: Some(apex.origin()?), ..region(entity, Kind::JumpPad) }
        }
        "trigger_push" if entity.angles()? == Vec3::ZERO => {
            let line = entity.source.line;
            level
                .warnings
                .push(format!("line {line}: a trigger_push with no angle is left out; 360 is along X"));
            return Ok(Reading::NoThing);
        }
        "trigger_push" if brushes => {
            Thing { velocity: push_velocity(entity)? * entity.scale, ..region(entity, Kind::JumpPad) }
        }
        "trigger_hurt" if brushes => {
            Thing { damage: entity.number("dmg").unwrap_or(5.0), ..region(entity, Kind::Hazard) }
        }
        "trigger_ladder" | "func_ladder" if brushes => ladder(entity)?,
        _ if class.starts_with("trigger_") || !brushes => return Ok(Reading::Unknown),
        "func_button" => movers::button(entity)?,
        "func_wall" | "func_bossgate" => Thing { trip: Trip::Signal, ..body(entity, Kind::Wall) },
        "func_breakable" => Thing { trip: Trip::Shot, ..body(entity, Kind::Wall) },
        "func_door" => movers::door(entity)?,
        "func_door_rotating" => movers::turning_door(entity)?,
        "func_door_secret" => movers::secret_door(entity)?,
        "func_plat" => movers::plat(entity),
        "func_train" => movers::train(entity, all)?,
        _ => {
            fix(entity, level);
            return Ok(Reading::Unknown);
        }
    };
    Ok(Reading::Thing(Box::new(thing)))
}

pub fn is_decor(class: &str) -> bool {
    DECOR.iter().any(|start| class.starts_with(start))
}

/// Whether a class is a key, a pickup or a monster, by how its name begins.
pub fn kind_by_prefix(class: &str) -> Option<Kind> {
    if matches!(class, "item_key1" | "item_key2") || class.starts_with("item_key_") {
        Some(Kind::Key)
    } else if ["item_", "weapon_", "ammo_"].iter().any(|start| class.starts_with(start)) {
        Some(Kind::Pickup)
    } else if class.starts_with("monster_") {
        Some(Kind::Monster)
    } else {
        None
    }
}

/// The velocity that a jump pad's angle and `speed` give, in map units a second.
pub fn push_velocity(entity: &Entity) -> Result<Vec3, String> {
    let speed = entity.number("speed").unwrap_or(1000.0) * 10.0;
    Ok((entity.direction()? * speed).clamp(Vec3::splat(-FASTEST), Vec3::splat(FASTEST)))
}

fn is_usual_start(entity: &Entity) -> bool {
    entity.class == "info_player_start" && entity.source.get("targetname").is_none()
}

/// Quake II ends a level by a signal. Each trigger or button that sends it at a touch is an exit.
fn exits(ending: &Entity, all: &[Entity]) -> Vec<Thing> {
    let mut exits = Vec::new();
    for sender in all.iter().filter(|other| !other.shapes.is_empty() && trip(other) == Trip::Touch) {
        let target = sender.source.get("target");
        if target.is_none() || target != ending.source.get("targetname") {
            continue;
        }
        let volume = match sender.class {
            "trigger_once" | "trigger_multiple" => sender.volume(),
            "func_button" => body(sender, Kind::Button).volume,
            _ => continue,
        };
        let name = ending.text("map").unwrap_or_else(|| "exit".into());
        exits.push(Thing { name, ..Thing::region(Kind::Exit, ending.class, volume) });
    }
    exits
}

/// Makes an entity's brushes part of the world.
pub fn fix(entity: &Entity, level: &mut Level) {
    let element = entity.place(level).element;
    for shape in &entity.shapes {
        let line = Some(shape.line);
        match shape.contents {
            Contents::Solid => {
                let first = level.triangles.len();
                level.triangles.extend(&shape.triangles);
                level.sources.add_triangles(
                    first..level.triangles.len(),
                    element,
                    line,
                    shape.is_see_through,
                );
            }
            Contents::Liquid(kind) => {
                let mut liquid = Thing::region(kind, kind.name(), Volume { hulls: vec![shape.hull.clone()] });
                liquid.triangles = shape.triangles.as_slice().into();
                let file_position = level.to_file(liquid.position);
                level.push_thing(liquid, Place { element, line, file_position });
            }
            Contents::Trigger | Contents::Nothing => {}
        }
    }
}

fn wired(entity: &Entity, thing: Thing) -> Thing {
    Thing {
        listens: entity.text("targetname"),
        targets: entity.names("target"),
        kills: entity.names("killtarget"),
        text: entity.text("message"),
        delay: entity.number("delay").unwrap_or(0.0).max(0.0),
        ..thing
    }
}

/// A point entity whose origin is `lift` above its feet.
fn point(entity: &Entity, kind: Kind, lift: f32) -> Result<Thing, String> {
    let feet = entity.origin()? - Vec3::Y * lift * entity.scale;
    Ok(Thing {
        facing: entity.angles()?.y.to_radians() - FRAC_PI_2,
        volume: Bounds::body(feet, 16.0 * entity.scale, 56.0 * entity.scale).into(),
        ..wired(entity, Thing::new(kind, entity.class, feet))
    })
}

/// The player holds one key of a colour, and leaves a second lying.
fn key(entity: &Entity, colour: &str) -> Result<Thing, String> {
    let mut key = Thing { name: colour.into(), carry_limit: Some(1), ..point(entity, Kind::Key, 24.0)? };
    key.volume = item_volume(entity, key.position);
    Ok(key)
}

/// The game widens an item's box by 15 units, to make it easier to pick up.
fn item_volume(entity: &Entity, foot: Vec3) -> Volume {
    Bounds::body(foot, 31.0 * entity.scale, 56.0 * entity.scale).into()
}

/// The point entity that a jump pad is aimed at.
fn aim<'a>(pad: &Entity, all: &'a [Entity]) -> Option<&'a Entity<'a>> {
    let name = pad.source.get("target")?;
    all.iter().find(|other| other.shapes.is_empty() && other.source.get("targetname") == Some(name))
}

/// It lies on a face of its brushes that leans back. With none it faces its `angle`, or else along the axis that it is thinnest on.
fn ladder(entity: &Entity) -> Result<Thing, String> {
    let mut ladder = region(entity, Kind::Ladder);
    let size = ladder.bounds().size();
    let yaw = entity.angles()?.y;
    let thinnest = if size.x < size.z { 0.0 } else { 90.0 };
    ladder.facing = f32::to_radians(if yaw > 0.0 { yaw } else { thinnest }) - FRAC_PI_2;
    let faces: Vec<_> = entity.triangles().copied().collect();
    crate::ladder::lean_on_brushes(&mut ladder, &faces);
    Ok(ladder)
}

fn pickup(entity: &Entity) -> Result<Thing, String> {
    let ammo = ammo_box(entity);
    let boxed = ammo.is_some() || entity.class == "item_health";
    let floats = entity.class.starts_with("item_artifact") || entity.class == "item_sigil";
    let mut thing = point(entity, Kind::Pickup, if floats { 24.0 } else { 0.0 })?;
    if boxed {
        // A box's origin is its corner.
        thing.position += Vec3::new(16.0, 0.0, -16.0) * entity.scale;
    }
    if let Some((class, is_big)) = ammo {
        thing.class = if is_big { format!("{class}_big") } else { class.into() };
    }
    thing.volume = item_volume(entity, thing.position);
    Ok(thing)
}

/// The class that the rules know a box of ammo by, and whether it is a large one.
fn ammo_box<'a>(entity: &Entity<'a>) -> Option<(&'a str, bool)> {
    match entity.class {
        "item_shells" | "item_spikes" | "item_rockets" | "item_cells" => Some((entity.class, entity.flag(1))),
        // An older box, whose flags say what it holds.
        "item_weapon" => {
            let classes = [(2, "item_rockets"), (4, "item_weapon_spikes"), (1, "item_shells")];
            let (_, class) = classes.into_iter().find(|&(bit, _)| entity.flag(bit))?;
            Some((class, entity.flag(8)))
        }
        _ => None,
    }
}

fn region(entity: &Entity, kind: Kind) -> Thing {
    let name = ["target", "targetname"].iter().find_map(|key| entity.text(key));
    let mut thing = Thing::region(kind, entity.class, entity.volume());
    thing.name = name.unwrap_or_else(|| kind.name().into());
    wired(entity, thing)
}

/// A brush entity that is seen and solid.
pub fn body(entity: &Entity, kind: Kind) -> Thing {
    let mut thing = Thing { triangles: entity.triangles().copied().collect(), ..region(entity, kind) };
    thing.name = entity.text("targetname").unwrap_or(thing.name);
    thing.volume = thing.bounds().grown(Vec3::splat(2.0 * entity.scale)).into();
    thing
}

fn trigger(entity: &Entity, kind: Kind, usual_wait: Option<f32>) -> Thing {
    let trip = if entity.flag(1) { Trip::Signal } else { trip(entity) };
    Thing { trip, wait: usual_wait.and_then(|_| wait(entity, usual_wait)), ..region(entity, kind) }
}

pub fn trip(entity: &Entity) -> Trip {
    if entity.number("health").is_some() { Trip::Shot } else { Trip::Touch }
}

pub fn wait(entity: &Entity, usual: Option<f32>) -> Option<f32> {
    entity.number("wait").or(usual).filter(|wait| *wait >= 0.0)
}
