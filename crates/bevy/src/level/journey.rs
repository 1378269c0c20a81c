//! Goes from level to level, and remembers each one as it was left.

use std::collections::BTreeMap;

use bevy::{asset::AssetPath, prelude::*};
use serde::{Deserialize, Serialize};
use setpiece::curves::yaw_of;

use super::{Kind, LevelEvent, LevelFile, LevelOptions, LevelReady, LevelState, Levels};
use crate::{
    character::{Aim, Character, Look, PlayerControls},
    save::{KeepInWorld, Roster, Scope, Snapshot},
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::Seat,
};

/// The kinds of file that an exit may be named after.
const LEVEL_FILES: [&str; 4] = ["glb", "gltf", "map", "obj"];

/// The level that the players are in, and those that they have left.
///
/// [`go`](Self::go) despawns the level and spawns another, as it was left if they have been there. Their characters are
/// put at its start. An exit that is named after a level's file, such as `cellar.glb` or `cellar.glb#stairs`, does that by
/// itself, and so does a `.map`'s `trigger_changelevel`. A snapshot holds all of this, and spawns its level when it is restored.
#[derive(Resource, Debug)]
pub struct Journey {
    /// How each level is spawned. By default its meshes are solid.
    pub options: LevelOptions,
    /// Whether exits lead on by themselves.
    pub follows_exits: bool,
    record: Record,
    root: Option<Entity>,
    next: Option<Trip>,
    /// The node that the players are to arrive at, until they have. With an empty name it is the level's start.
    entrance: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Record {
    /// An asset path.
    level: Option<String>,
    left: BTreeMap<String, Snapshot>,
}

#[derive(Debug)]
struct Trip {
    level: String,
    entrance: String,
    /// Whether the level that is left is remembered.
    remembers: bool,
}

/// On what goes when the players leave the level. Put it on what you spawn for a level, as on its `LevelReady`.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
pub struct OfLevel;

impl Default for Journey {
    fn default() -> Self {
        Self {
            options: LevelOptions { is_solid: true, ..default() },
            follows_exits: true,
            record: Record::default(),
            root: None,
            next: None,
            entrance: None,
        }
    }
}

impl Journey {
    /// Goes to the level at an asset path, at the end of this frame. After a `#` it may name the node to arrive at.
    pub fn go(&mut self, level: &str) {
        let (level, entrance) = level.split_once('#').unwrap_or((level, ""));
        self.next = Some(Trip { level: level.into(), entrance: entrance.into(), remembers: true });
    }

    /// Begins this level again as its file has it. The players keep what they carry.
    pub fn restart(&mut self) {
        let trip = |level: &str| Trip { level: level.into(), entrance: String::new(), remembers: false };
        self.next = self.level().map(trip);
    }

    /// Forgets the levels that have been left.
    pub fn forget(&mut self) {
        self.record.left.clear();
    }

    /// The path of the level that they are in.
    pub fn level(&self) -> Option<&str> {
        self.record.level.as_deref()
    }

    /// Where an exit of this level's leads.
    fn beyond(&self, exit: &str) -> Option<String> {
        let here = AssetPath::try_parse(self.level()?).ok()?;
        let (file, entrance) = exit.split_once('#').unwrap_or((exit, ""));
        let file = if LEVEL_FILES.contains(&extension(file).as_str()) {
            file.to_owned()
        } else if extension(self.level()?) == "map" && !file.is_empty() {
            format!("{file}.map")
        } else {
            return None;
        };
        Some(format!("{}#{entrance}", here.resolve_embed_str(&file).ok()?))
    }
}

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Journey>()
        .keep_in_scope("journey", Scope::Journey, save, restore)
        .add_observer(arrive)
        .add_in_turn(
            SetpieceSystems::Settle,
            Turn::Journey,
            (follow_exits, travel.run_if(|journey: Res<Journey>| journey.next.is_some())),
        );
}

fn follow_exits(
    mut events: MessageReader<LevelEvent>,
    levels: Levels,
    players: Query<(), Or<(With<PlayerControls>, With<Seat>)>>,
    mut journey: ResMut<Journey>,
) {
    for event in events.read() {
        if let LevelEvent::SetOff { thing, visitor } = *event
            && journey.follows_exits
            && visitor.is_none_or(|visitor| players.contains(visitor))
            && let Some(exit) = levels.thing(thing).filter(|thing| thing.kind == Kind::Exit)
            && let Some(level) = journey.beyond(&exit.name)
        {
            journey.go(&level);
        }
    }
}

fn travel(world: &mut World) {
    let Some(trip) = world.resource_mut::<Journey>().next.take() else { return };
    if trip.remembers
        && let Some(level) = world.resource::<Journey>().record.level.clone()
    {
        match Snapshot::take(world) {
            Ok(Snapshot(snapshot)) => {
                let mut snapshot = snapshot.without_players();
                // They are large, and are laid again.
                snapshot.remove("crumbs", "");
                world.resource_mut::<Journey>().record.left.insert(level, Snapshot(snapshot));
            }
            Err(error) => error!("{level} will begin again: {error}"),
        }
    }
    let remembered = world.resource_mut::<Journey>().record.left.remove(&trip.level);
    replace_level(trip.level.clone(), trip.entrance, world);
    if let Err(error) = remembered.unwrap_or_default().restore(world) {
        error!("{} begins again: {error}", trip.level);
    }
}

fn replace_level(level: String, entrance: String, world: &mut World) {
    let old: Vec<Entity> = world.query_filtered::<Entity, With<OfLevel>>().iter(world).collect();
    for entity in old {
        if let Ok(entity) = world.get_entity_mut(entity) {
            entity.despawn();
        }
    }
    // Nothing has been taken out of the level that comes.
    world.resource_mut::<Roster>().retain_gone(|_| false);

    let assets = world.resource::<AssetServer>().clone();
    let options = world.resource::<Journey>().options;
    let mut root = world.spawn((OfLevel, options));
    match AssetPath::try_parse(&level).map(AssetPath::into_owned) {
        Ok(path) if extension(&level).starts_with("gl") => {
            root.insert(WorldAssetRoot(assets.load(path.with_label("Scene0"))));
        }
        Ok(path) => _ = root.insert(LevelFile(assets.load(path))),
        Err(error) => error!("{level:?} is no level's path: {error}"),
    }
    let root = root.id();
    let mut journey = world.resource_mut::<Journey>();
    journey.root = Some(root);
    journey.record.level = Some(level);
    journey.entrance = Some(entrance);
}

fn arrive(
    ready: On<LevelReady>,
    mut journey: ResMut<Journey>,
    levels: Query<&LevelState>,
    names: Query<(Entity, &Name), Without<Mesh3d>>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mut players: Query<(Entity, &mut Aim), (With<Character>, Or<(With<PlayerControls>, With<Seat>)>)>,
) {
    if journey.root != Some(ready.entity) {
        return;
    }
    let Some(entrance) = journey.entrance.take() else { return };
    let mut place = ready.start;
    if !entrance.is_empty() {
        let targeted = levels.get(ready.entity).ok().and_then(|level| {
            let things = &level.level().things;
            level.node(things.iter().position(|thing| thing.listens.as_ref() == Some(&entrance))?)
        });
        let named = names.iter().find(|(_, name)| name.as_str() == entrance).map(|(node, _)| node);
        match named.or(targeted) {
            Some(node) => place = transforms.p0().compute_global_transform(node).ok().map(Transform::from),
            None => error!("{} has no node `{entrance}` to arrive at", journey.level().unwrap_or_default()),
        }
    }
    let place = place.unwrap_or_default();
    let yaw = yaw_of(*place.forward());
    for (player, mut aim) in &mut players {
        aim.0 = Look { yaw, pitch: 0.0 };
        if let Ok(mut transform) = transforms.p1().get_mut(player) {
            transform.translation = place.translation;
            transform.rotation = Quat::from_rotation_y(yaw);
        }
    }
}

fn save(world: &World) -> Option<Record> {
    let record = &world.resource::<Journey>().record;
    record.level.is_some().then(|| record.clone())
}

fn restore(world: &mut World, record: Record) {
    let mut journey = world.resource_mut::<Journey>();
    journey.next = None;
    journey.record.left = record.left;
    if let Some(level) = record.level {
        replace_level(level, String::new(), world);
    }
}
