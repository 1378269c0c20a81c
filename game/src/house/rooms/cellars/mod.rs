//! The cellars: keys, notes and the map on three storeys, and the kiln below them. The story's step is the storey.

mod hunt;
mod upgrade;

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Feat,
    automap::{ActiveMap, AutomapDisplay, Explorer, FogConfig, MapSource},
    character::CharacterState,
    interaction::{InspectEvent, Interactable, Interacted},
    level::{Inventory, Kind, LevelEvent, LevelReady, Levels},
    viewer::Viewer,
};
use setpiece::automap::Automap;
use setpiece_level::Level;

pub use self::{hunt::FLARE, upgrade::upgrade_snapshot};
use crate::house::{
    Telling,
    assets::{self, everywhere},
    guide::{Guide, Lesson},
    menu::{Menu, Page},
    story::{Room, Story},
    travel::{Arrived, Nodes, OfRoom, is_in},
};

/// Those of each storey, in the order that they can be got at. Its last opens the way down.
pub const KEYS: [&[&str]; 3] = [&["ochre"], &["moss", "slate"], &["terracotta", "bone"]];
/// The room's file, and so the name of its level in a snapshot.
const FILE: &str = "cellars.glb";
/// Metres from one floor to the next.
const STOREY: f32 = 3.6;
/// Seconds from lighting the kiln to the last page.
const FAREWELL: f32 = 9.0;

static MAP: LazyLock<Arc<Automap>> =
    LazyLock::new(|| Arc::new(level().bake(&default()).expect("the cellars have a floor").map));

/// On the fire once it is lit, with its seconds.
#[derive(Component)]
struct Burning(f32);

pub fn level() -> Level {
    Level::from_bytes(assets::bytes(FILE), FILE, default()).expect("the cellars are built in")
}

/// The key that the player needs next on a storey.
pub fn next_key(storey: usize, inventory: &Inventory) -> Option<&'static str> {
    KEYS.get(storey)?.iter().copied().find(|key| inventory.count(key) == 0)
}

pub fn plugin(app: &mut App) {
    std::thread::spawn(|| LazyLock::force(&MAP));
    let steps = (descend, notice_map, read_notes, report, light_kiln, burn);
    app.add_plugins(hunt::plugin)
        .add_observer(arrive)
        .add_observer(clear_earlier_keys)
        .add_systems(Update, steps.chain().run_if(is_in(Room::Cellars)).in_set(Telling));
}

fn arrive(
    _: On<Arrived>,
    story: Res<Story>,
    mut inventory: ResMut<Inventory>,
    camera: Single<Entity, With<Viewer>>,
    mut map: ResMut<ActiveMap>,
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

fn notice_map(display: Res<AutomapDisplay>, mut story: ResMut<Story>) {
    if display.open {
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

fn light_kiln(
    (mut used, mut things): (MessageReader<Interacted>, Query<&mut Interactable>),
    (nodes, assets): (Res<Nodes>, Res<AssetServer>),
    mut commands: Commands,
) -> Result {
    if used.read().any(|used| used.0 == nodes["kiln"]) {
        things.get_mut(nodes["kiln"])?.enabled = false;
        commands.entity(nodes["fire"]).insert((Visibility::Inherited, Burning(0.0)));
        commands.entity(nodes["shelf"]).insert(WorldAssetRoot(assets.load("horse.glb#Scene0")));
        commands.spawn(everywhere(&assets, "flare", 0.4));
        commands.spawn(super::voice(
            &assets,
            "kiln",
            "There. Now he will last. And so will you. Good night, my dear.",
        ));
        commands.write_message(Feat::once(Room::Cellars.name()));
    }
    Ok(())
}

fn burn(
    fire: Single<(&mut Burning, &mut Transform)>,
    (mut story, mut guide, mut menu): (ResMut<Story>, ResMut<Guide>, ResMut<Menu>),
    time: Res<Time>,
) {
    let (mut burning, mut place) = fire.into_inner();
    burning.0 += time.delta_secs();
    place.scale.y =
        burning.0.min(1.0) * (1.0 + 0.1 * (burning.0 * 11.0).sin() * (burning.0 * 4.3).cos()) + 0.01;
    guide.aim("Stay, and watch");
    if burning.0 > FAREWELL && !story.is_over() {
        story.done = Room::CHAPTERS.len();
        menu.open(Page::Ending);
    }
}
