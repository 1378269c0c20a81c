//! A level's doors, keys, lifts, triggers, ladders and water. Add [`LevelPlugin`], and spawn a level.
//!
//! A level is a glTF scene whose nodes have `setpiece` properties, a [`LevelFile`] or a [`LevelRoot`]. Each
//! [`Character`] in it is a [`LevelVisitor`]. [`LevelEvent`] says what happens, and [`Levels`] looks things up and
//! sets them off.

mod body;
mod draw;
mod events;
mod file;
mod journey;
mod levels;
mod parts;
mod plain;
mod root;
mod save;
mod scene;
mod state;
mod step;

use bevy::prelude::*;
pub use setpiece::logic::{Attack, Body, Kind, Thing, ThingState};
pub use setpiece_level::{Level, Skill};

#[cfg(feature = "automap")]
pub(crate) use self::file::Loading;
pub use self::{
    body::ThingBody,
    events::{LevelEvent, LevelFailed, LevelReady},
    file::{LevelAsset, LevelFile, LevelFileSettings},
    journey::{Journey, OfLevel},
    levels::Levels,
    plain::{PlainMesh, key_colour, liquid_colour},
    root::LevelRoot,
    state::{LevelState, LevelThing},
    step::LevelVisitor,
};
pub use crate::parts::Inventory;
use crate::{
    character::{Character, CharacterPlugin},
    events::AddEntityMessage,
    parts::{InventoryPlugin, PartEvent},
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Makes the things of each level work, in the fixed step. It needs Avian's `PhysicsPlugins`, and brings
/// [`CharacterPlugin`] with it.
pub struct LevelPlugin;

/// How a level is spawned. Put it beside the `WorldAssetRoot`, the [`LevelFile`] or the [`LevelRoot`].
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct LevelOptions {
    /// A scene's things that do not appear on this skill are hidden. A file's skill is chosen when it is read.
    pub skill: Skill,
    /// Whether a scene's fixed meshes get a collider, but for those that have a body or a collider already.
    /// A file's always do.
    pub is_solid: bool,
    /// Whether a file is drawn in [plain meshes](PlainMesh). Turn it off to draw it yourself.
    pub is_drawn: bool,
}

impl Default for LevelOptions {
    fn default() -> Self {
        Self { skill: Skill::default(), is_solid: false, is_drawn: true }
    }
}

/// Where a level's systems run.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LevelSystems {
    /// In `PostUpdate`: a level that has been spawned or loaded gets its logic and its colliders.
    Begin,
    /// In `FixedPostUpdate`, before the physics and the characters: the step.
    Step,
    /// In `RunFixedMainLoop`, after the steps: each mover's `Transform` is set for drawing.
    Place,
}

/// On an entity that the plugin has spawned, and that goes when the one that it names does.
#[derive(Component)]
#[relationship(relationship_target = Spawned)]
struct SpawnedFor(Entity);

#[derive(Component)]
#[relationship_target(relationship = SpawnedFor, linked_spawn)]
struct Spawned(Vec<Entity>);

crate::base::plugin!(LevelPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    crate::base::need_assets(app);
    app.add_plugins((CharacterPlugin, InventoryPlugin));
    if app.try_register_required_components::<Character, LevelVisitor>().is_err() {
        error!("a character was spawned before `LevelPlugin` was added: give each a `LevelVisitor` yourself");
    }
    let beginning = (file::load, root::begin, scene::begin, draw::place);
    let parts = (parts::hand_over, parts::mirror).chain().run_if(resource_exists::<Messages<PartEvent>>);
    let stepping = (parts, step::step, body::drive, body::meet_loose_bodies);
    app.add_entity_message::<LevelEvent>()
        .init_asset::<LevelAsset>()
        .init_asset_loader::<file::LevelLoader>()
        .keep::<LevelState, _>("level", save::take_level, save::restore_level)
        .keep::<LevelVisitor, _>("visitor", save::take_visitor, save::restore_visitor)
        .add_observer(scene::notice)
        .add_observer(state::forget_despawned)
        .add_in_turn(BeforePhysics, Turn::Level, stepping.in_set(LevelSystems::Step))
        .add_in_turn(AfterPhysics, Turn::Level, body::arrive)
        .add_in_turn(Place, Turn::Level, draw::place.in_set(LevelSystems::Place))
        .add_in_turn(Settle, Turn::Level, beginning.in_set(LevelSystems::Begin));
    journey::plugin(app);
}
