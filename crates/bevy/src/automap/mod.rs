//! An automap with fog of war. Add [`AutomapPlugin`], and put an [`Explorer`] on the player's camera.
//!
//! [`ActiveMap`] holds the fog and the markers, and [`AutomapDisplay`] how they are shown. Each
//! [seat](crate::seat) has its own.

mod active;
#[cfg(feature = "character")]
mod character;
mod controls;
mod draw;
mod explorers;
mod extent;
#[cfg(feature = "level")]
mod level;
mod scene;
mod source;

use std::collections::BTreeMap;

use bevy::prelude::*;
pub use setpiece::automap::{FogConfig, Marker, MarkerKind, Mode, Palette, Save, ViewConfig};

pub use self::{active::ActiveMap, controls::AutomapControls, scene::NotOnMap, source::MapSource};
use crate::{
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::{InitPerSeat, Seated},
};

/// Bakes or loads the map, clears its fog, and draws it. In an app with no renderer it does all but draw.
pub struct AutomapPlugin;

/// The one whom the map follows. Put it on the player's camera or head.
#[derive(Component, Debug, Clone, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Explorer {
    /// Where the map comes from. Another source is another level, and each level keeps its fog.
    #[reflect(ignore)]
    pub source: MapSource,
    /// How far the fog clears. It is read when a map is made.
    pub fog: FogConfig,
    /// How the map's camera moves.
    pub view: ViewConfig,
}

/// How the map is shown. The player's controls change this, and so may you.
#[derive(Resource, Debug, Clone, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct AutomapDisplay {
    /// Whether it fills the screen.
    pub open: bool,
    /// With markers, without, or not at all.
    pub mode: Mode,
    /// Its colours.
    pub palette: Palette,
    /// The corner map's size as a share of the screen's height, 0 to 1. Zero hides it.
    pub minimap_size: f32,
    /// Metres across the corner map.
    pub minimap_metres: f32,
    /// The sRGB colour of each key, by its name, for its marker and its doors'. A key named `red`, `gold` or the like
    /// needs none.
    pub key_colours: BTreeMap<String, [u8; 3]>,
}

impl Default for AutomapDisplay {
    fn default() -> Self {
        Self {
            open: false,
            mode: Mode::default(),
            palette: Palette::default(),
            minimap_size: 0.3,
            minimap_metres: 40.0,
            key_colours: BTreeMap::new(),
        }
    }
}

impl Seated for AutomapDisplay {
    fn for_another_seat(&self) -> Self {
        Self { open: false, ..self.clone() }
    }
}

/// What happened to a player's map.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AutomapEvent {
    /// It has been baked or loaded.
    Ready,
    /// It could not be, for this reason.
    Failed(String),
    /// The explorer set foot in the secret with this id for the first time.
    SecretEntered(String),
}

/// A run condition for the systems that should rest while the map has the controls.
pub fn automap_is_closed(display: Res<AutomapDisplay>) -> bool {
    !display.open
}

crate::base::plugin!(AutomapPlugin, build);

fn build(app: &mut App) {
    crate::base::need_assets(app);
    app.init_per_seat::<ActiveMap>()
        .init_per_seat::<AutomapDisplay>()
        .init_per_seat::<AutomapControls>()
        .init_per_seat::<controls::Steering>()
        .add_message::<AutomapEvent>()
        .keep_global("maps", active::save_all, active::restore_all)
        .add_plugins(source::plugin)
        .add_in_turn(SetpieceSystems::Controls, Turn::Map, controls::read);
    #[cfg(feature = "level")]
    app.add_plugins(level::plugin);
    let exploring = (
        source::update,
        #[cfg(feature = "character")]
        character::follow_teleports.run_if(resource_exists::<Messages<crate::character::CharacterEvent>>),
        #[cfg(feature = "level")]
        level::follow_markers,
        active::clear_fog,
    );
    app.add_in_turn(SetpieceSystems::Explore, Turn::Map, exploring);
    if app.is_plugin_added::<bevy::ui::UiPlugin>() {
        draw::plugin(app);
    }
}
