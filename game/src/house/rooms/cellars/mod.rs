//! The cellars: keys, notes and the map on three storeys, and the kiln below them. The story's step is the storey.

mod ending;
mod hunt;
mod upgrade;

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Feat,
    automap::{ActiveMap, AutomapDisplay, Explorer, FogConfig, MapSource},
    character::CharacterState,
    interaction::InspectEvent,
    level::{Inventory, Kind, LevelEvent, LevelReady, Levels},
    tracking::Hands,
    viewer::{Sightline, Viewer},
};
use setpiece::{Side, automap::Automap};
use setpiece_level::Level;

pub use self::{hunt::FLARE, upgrade::upgrade_snapshot};
use crate::house::{
    Headset, Telling,
    assets::{self, everywhere},
    guide::{Guide, Lesson},
    story::{Room, Story},
    travel::{Arrived, Nodes, OfRoom, is_in},
};

/// Those of each storey, in the order that they can be got at. Its last opens the way down.
pub const KEYS: [&[&str]; 3] = [&["ochre"], &["moss", "slate"], &["terracotta", "bone"]];
/// The room's file, and so the name of its level in a snapshot.
const FILE: &str = "cellars.glb";
/// Metres from one floor to the next.
const STOREY: f32 = 3.6;
/// The colour of each key's glaze, for the map.
const KEY_COLOURS: [(&str, [u8; 3]); 5] = [
    ("ochre", [224, 168, 50]),
    ("moss", [116, 168, 72]),
    ("slate", [120, 150, 196]),
    ("terracotta", [214, 100, 62]),
    ("bone", [238, 228, 204]),
];
/// Metres from the head within which a gate opens for the wearer of a headset.
const AT_THE_GATE: f32 = 2.2;
/// How squarely the player must look at their left hand to have seen the map there, as a cosine.
const AT_THE_WRIST: f32 = 0.9;

static MAP: LazyLock<Arc<Automap>> =
    LazyLock::new(|| Arc::new(level().bake(&default()).expect("the cellars have a floor").map));

pub fn level() -> Level {
    Level::from_bytes(assets::bytes(FILE), FILE, default()).expect("the cellars are built in")
}

/// The key that the player needs next on a storey.
pub fn next_key(storey: usize, inventory: &Inventory) -> Option<&'static str> {
    KEYS.get(storey)?.iter().copied().find(|key| inventory.count(key) == 0)
}

pub fn plugin(app: &mut App) {
    std::thread::spawn(|| LazyLock::force(&MAP));
    let steps = (descend, notice_map, read_notes, report, open_near_gates);
    app.add_plugins((hunt::plugin, ending::plugin))
        .add_observer(arrive)
        .add_observer(clear_earlier_keys)
        .add_systems(Update, hide_far_scenery.after(Telling))
        .add_systems(Update, steps.chain().run_if(is_in(Room::Cellars)).in_set(Telling));
}

fn arrive(
    _: On<Arrived>,
    story: Res<Story>,
    mut inventory: ResMut<Inventory>,
    camera: Single<Entity, With<Viewer>>,
    (mut map, mut display): (ResMut<ActiveMap>, ResMut<AutomapDisplay>),
    mut commands: Commands,
) {
    if story.room != Room::Cellars {
        return;
    }
    for key in earlier_keys(&story) {
        inventory.add(key, 1);
    }
    // Each visit begins in fog. A saved game is restored after this.
    map.forget();
    display.key_colours = KEY_COLOURS.map(|(key, colour)| (key.to_owned(), colour)).into();
    let source = MapSource::Baked { name: FILE.into(), map: MAP.clone() };
    let fog = FogConfig { reveal_radius: 6.0, explore_radius: 2.5, ..default() };
    commands.spawn((OfRoom, Explorer { source, fog, ..default() }, ChildOf(*camera)));
    let ember = PointLight { color: Color::srgb(1.0, 0.7, 0.42), intensity: 3.5e4, range: 7.0, ..default() };
    commands.spawn((OfRoom, ember, Transform::from_xyz(0.0, -0.2, 0.25), ChildOf(*camera)));
}

/// The keys of the storeys above a checkpoint, which a player who begins there has.
fn earlier_keys(story: &Story) -> impl Iterator<Item = &'static str> {
    KEYS.iter().take(story.step).copied().flatten().copied()
}

fn clear_earlier_keys(_: On<LevelReady>, story: Res<Story>, nodes: Res<Nodes>, mut levels: Levels) {
    if story.room == Room::Cellars {
        for key in earlier_keys(&story) {
            levels.set_off(nodes[format!("{key} key")]);
        }
    }
}

fn descend(
    body: Single<&CharacterState>,
    (mut story, mut guide, inventory): (ResMut<Story>, ResMut<Guide>, Res<Inventory>),
) {
    story.step = story.step.max(((0.3 - body.feet().y) / STOREY) as usize).min(KEYS.len() - 1);
    let (first, last) = (KEYS[story.step][0], KEYS[story.step][KEYS[story.step].len() - 1]);
    let goal = match next_key(story.step, &inventory) {
        Some(key) if key == first => format!("Find the {key} key"),
        Some(key) => format!("Find the {key} key, behind the {first} gate"),
        None if story.step + 1 < KEYS.len() => format!("Go down, through the {last} gate"),
        None => format!("Light the kiln, beyond the {last} gate"),
    };
    guide.aim(format!("{goal}\nFlares: {}", inventory.count(FLARE)));
    guide.teach(Lesson::Map);
}

fn notice_map(
    display: Res<AutomapDisplay>,
    hands: Res<Hands>,
    sightline: Res<Sightline>,
    mut story: ResMut<Story>,
) {
    let to_wrist = hands.0[Side::Left].pose.map(|pose| Vec3::from(pose.translation) - sightline.head);
    let gaze = sightline.own.rotation * Vec3::NEG_Z;
    if display.open || to_wrist.is_some_and(|way| way.normalize_or_zero().dot(gaze) > AT_THE_WRIST) {
        story.learnt.insert(Lesson::Map);
    }
}

fn read_notes(
    mut inspections: MessageReader<InspectEvent>,
    mut levels: Levels,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    for event in inspections.read() {
        let InspectEvent::Inspected(note) = *event else { continue };
        commands.spawn(everywhere(&assets, "pick", 0.5));
        if levels.state(note).is_some_and(|state| !state.is_done()) {
            levels.set_off(note);
            commands.write_message(Feat::once("note"));
        }
    }
}

/// Says and sounds what the player has done with a key, a flare or a gate.
fn report(
    mut events: MessageReader<LevelEvent>,
    levels: Levels,
    mut guide: ResMut<Guide>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    for event in events.read() {
        let noise = match *event {
            LevelEvent::SetOff { thing, visitor: Some(_) } => match levels.thing(thing) {
                Some(key) if key.kind == Kind::Key => {
                    guide.tell(format!("You have the {} key", key.name));
                    "pick"
                }
                Some(flare) if flare.kind == Kind::Pickup => "pick",
                Some(gate) if gate.kind == Kind::Door => "scrape",
                _ => continue,
            },
            LevelEvent::Locked { thing, .. } => {
                if let Some(key) = levels.thing(thing).and_then(|gate| gate.key.as_ref()) {
                    guide.tell(format!("It wants the {key} key"));
                }
                "rattle"
            }
            _ => continue,
        };
        commands.spawn(everywhere(&assets, noise, 0.5));
    }
}

/// A teleport stops short of a gate, and so never touches it.
fn open_near_gates(
    mut levels: Levels,
    places: Query<&GlobalTransform>,
    (headset, sightline, story): (Res<Headset>, Res<Sightline>, Res<Story>),
    (inventory, nodes, assets): (Res<Inventory>, Res<Nodes>, Res<AssetServer>),
    mut commands: Commands,
) -> Result {
    for key in KEYS[story.step].iter().filter(|key| headset.0 && inventory.count(key) > 0) {
        let gate = nodes[format!("{key} gate")];
        let is_near = places.get(gate)?.translation().distance(sightline.head) < AT_THE_GATE;
        if is_near && levels.state(gate).is_some_and(|state| state.times_set_off == 0) {
            levels.set_off(gate);
            commands.spawn(everywhere(&assets, "scrape", 0.5));
        }
    }
    Ok(())
}

/// Each storey is hundreds of meshes, which a camera's frustum alone would keep. So only the player's own is drawn, or
/// on the stairs both, with the stairwells and the hall that it opens on.
fn hide_far_scenery(
    player: Single<&Transform, With<CharacterState>>,
    nodes: Res<Nodes>,
    mut scenery: Query<&mut Visibility>,
) {
    let is_near = |storey: usize| (player.translation.y + STOREY * storey as f32).abs() < STOREY - 0.1;
    let zones = [
        ("storey 0 scenery", is_near(0)),
        ("storey 1 scenery", is_near(1)),
        ("storey 2 scenery", is_near(2)),
        ("well 0 scenery", is_near(0) || is_near(1)),
        ("well 1 scenery", is_near(1) || is_near(2)),
        ("kiln scenery", is_near(2)),
    ];
    for (zone, is_shown) in zones {
        if let Some(mut visibility) = nodes.get(zone).and_then(|zone| scenery.get_mut(zone).ok()) {
            visibility.set_if_neq(if is_shown { Visibility::Inherited } else { Visibility::Hidden });
        }
    }
}
