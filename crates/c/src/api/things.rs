//! Things
//!
//! A thing is anything in a level but its fixed geometry: a start, a key, a door, a trigger. It is known by its index,
//! which is the same in the level and in each world that plays it.

use setpiece_level::{Kind, Thing, Triangle};

use super::{level::LoadedLevel, prelude::*};

/// What a thing is.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpThingKind {
    /// A kind that this header has no name for.
    Other,
    Start,
    Exit,
    /// Opens the doors that ask for its name.
    Key,
    Door,
    Lift,
    /// Goes round its stops.
    Train,
    /// Solid until it is removed or shot.
    Wall,
    Button,
    /// An invisible button, a relay or a counter.
    Trigger,
    Teleporter,
    /// Where a teleporter leads.
    Destination,
    JumpPad,
    Water,
    Slime,
    Lava,
    /// Hurts whoever touches it.
    Hazard,
    Ladder,
    /// Ammo, a weapon, health or armour, told apart by its class.
    Pickup,
    Monster,
    Objective,
    /// Something to read, which may put other things on the map.
    Note,
    Secret,
    /// Puts the floor inside it on the map.
    ForceFloor,
    /// Takes the floor inside it off the map.
    NoFloor,
}

/// A thing as the level has it. The level owns the texts, which are empty and never null where it has none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpThing {
    pub name: *const c_char,
    /// Such as "item_shells". A pickup goes into the inventory by this name.
    pub class_name: *const c_char,
    /// The key that it asks for.
    pub key: *const c_char,
    /// What a note says.
    pub text: *const c_char,
    pub kind: SpThingKind,
    /// The foot of a point, or the middle of a region.
    pub position: SpVec3,
    pub facing: SpVec3,
    /// How many places a door, a lift or a train halts at.
    pub stop_count: u32,
    /// The index of its node if the level was made of a scene, and otherwise `SP_NONE`.
    pub node: u32,
}

/// A thing as it is now in a world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpThingState {
    /// Takes it from where the level has it to where it is now. Apply it after the thing's own transform.
    pub offset: SpTransform,
    /// How often it has been opened, pressed, entered, taken, read or defeated.
    pub times_set_off: u32,
    /// Whether it has been taken, defeated or removed, and so is no longer drawn.
    pub is_gone: Bool,
    pub is_moving: Bool,
}

fn kind_out(kind: Kind) -> SpThingKind {
    match kind {
        Kind::Start => SpThingKind::Start,
        Kind::Exit => SpThingKind::Exit,
        Kind::Key => SpThingKind::Key,
        Kind::Door => SpThingKind::Door,
        Kind::Lift => SpThingKind::Lift,
        Kind::Train => SpThingKind::Train,
        Kind::Wall => SpThingKind::Wall,
        Kind::Button => SpThingKind::Button,
        Kind::Trigger => SpThingKind::Trigger,
        Kind::Teleporter => SpThingKind::Teleporter,
        Kind::Destination => SpThingKind::Destination,
        Kind::JumpPad => SpThingKind::JumpPad,
        Kind::Water => SpThingKind::Water,
        Kind::Slime => SpThingKind::Slime,
        Kind::Lava => SpThingKind::Lava,
        Kind::Hazard => SpThingKind::Hazard,
        Kind::Ladder => SpThingKind::Ladder,
        Kind::Pickup => SpThingKind::Pickup,
        Kind::Monster => SpThingKind::Monster,
        Kind::Objective => SpThingKind::Objective,
        Kind::Note => SpThingKind::Note,
        Kind::Secret => SpThingKind::Secret,
        Kind::ForceFloor => SpThingKind::ForceFloor,
        Kind::NoFloor => SpThingKind::NoFloor,
        _ => SpThingKind::Other,
    }
}

fn thing_out(loaded: &LoadedLevel, index: usize, thing: &Thing) -> SpThing {
    let LoadedLevel { frame, strings, .. } = loaded;
    SpThing {
        name: strings.pointer_to(&thing.name),
        class_name: strings.pointer_to(&thing.class),
        key: strings.pointer_to(thing.key.as_deref().unwrap_or_default()),
        text: strings.pointer_to(thing.text.as_deref().unwrap_or_default()),
        kind: kind_out(thing.kind),
        position: frame.vector_out(thing.position),
        facing: frame.facing_out(thing.facing),
        stop_count: thing.stops.len() as u32,
        node: loaded.nodes.get(index).map_or(SP_NONE, |&node| node as u32),
    }
}

/// Copies out every thing of a level. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_get_things(
    level: SpLevel,
    things: Out<SpThing>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        let loaded = level.get()?;
        let all =
            loaded.level.things.iter().enumerate().map(|(index, thing)| thing_out(&loaded, index, thing));
        things.write_sized_array("things", item_size, capacity, count, all)
    })
}

/// Copies out what is drawn of a thing, or with `SP_NONE` of the rest of the level, as three corners for each triangle.
/// It is for a host that has no importer for the level's file. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_get_triangles(
    level: SpLevel,
    thing: u32,
    corners: Out<SpVec3>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        let loaded = level.get()?;
        let LoadedLevel { frame, level, .. } = &*loaded;
        let mut triangles: Vec<&Triangle> = Vec::new();
        if thing == SP_NONE {
            triangles.extend(level.triangles.iter().chain(&level.scenery));
        } else {
            let thing = &level.things[index_in("thing", thing, level.things.len())?];
            if !thing.kind.is_invisible() {
                triangles.extend(thing.triangles.iter());
            }
        }
        triangles.retain(|triangle| triangle.colour.is_some());
        let all: Vec<Vec3> = triangles.iter().flat_map(|triangle| frame.winding(triangle.corners)).collect();
        corners.write_array(
            "corners",
            capacity,
            count,
            all.into_iter().map(|corner| frame.vector_out(corner)),
        )
    })
}

/// Copies out the state of every thing of a world's level. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_get_things(
    world: SpWorld,
    states: Out<SpThingState>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        world.change(|world| {
            let things = &world.things;
            let all = (0..things.count()).map(|id| {
                let state = things.state.thing(id);
                SpThingState {
                    offset: world.frame.placement_out(things.logic.placement(&things.state, id)),
                    times_set_off: state.times_set_off,
                    is_gone: state.is_gone.into(),
                    is_moving: state.is_moving().into(),
                }
            });
            states.write_sized_array("states", item_size, capacity, count, all)
        })
    })
}

/// Sets a thing off as a player's touch would, whatever its key: for a script, or for a monster's death. Its events
/// come with those of the next step. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_set_off_thing(world: SpWorld, thing: u32) -> SpResult {
    call(|| {
        world.change(|world| {
            let things = &mut world.things;
            let thing = index_in("thing", thing, things.count())?;
            things.logic.set_off(&mut things.state, thing, &mut things.events);
            Ok(())
        })
    })
}

/// Sends a door, a lift or a train to one of its stops, and fires nothing. It begins at stop 0. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_send_thing(world: SpWorld, thing: u32, stop: u32) -> SpResult {
    call(|| {
        world.change(|world| {
            let things = &mut world.things;
            let thing = index_in("thing", thing, things.count())?;
            let stop = index_in("stop", stop, things.logic.things()[thing].stops.len())?;
            things.logic.send(&mut things.state, thing, stop);
            Ok(())
        })
    })
}
