//! The map's settings, for the inspector.

use setpiece::automap::{FogConfig, Palette, ViewConfig};

use crate::shell::prelude::*;

/// How far the fog of war clears, and how the open map's camera moves.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpieceMapConfig {
    /// Floor this near in a straight line is revealed. More gives earlier hints of what lies beyond walls.
    #[export_group(name = "Fog")]
    #[export(range = (0.0, 500.0, 0.1, suffix = "m"))]
    #[init(val = FogConfig::default().reveal_radius)]
    reveal_radius: f32,
    /// Floor this near along the floor is explored. Less makes the player walk into every corner.
    #[export(range = (0.0, 100.0, 0.1, suffix = "m"))]
    #[init(val = FogConfig::default().explore_radius)]
    explore_radius: f32,
    /// A faster move is taken for a teleport, and leaves no trail.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = FogConfig::default().teleport_speed)]
    teleport_speed: f32,

    /// The camera's distance from the player after re-centring.
    #[export_group(name = "View")]
    #[export(range = (0.1, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = ViewConfig::default().distance)]
    distance: f32,
    /// Its angle below the horizon. Less shows height, and more shows the plan.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = ViewConfig::default().pitch)]
    pitch: f32,
    /// The closest zoom.
    #[export(range = (0.1, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = ViewConfig::default().nearest)]
    nearest: f32,
    /// The widest zoom.
    #[export(range = (0.1, 10000.0, 0.1, suffix = "m"))]
    #[init(val = ViewConfig::default().farthest)]
    farthest: f32,
    /// How long the camera takes to follow. Zero snaps.
    #[export(range = (0.0, 2.0, 0.01, suffix = "s"))]
    #[init(val = ViewConfig::default().lag)]
    lag: f32,
}

#[derive(Default)]
pub struct MapConfig {
    pub fog: FogConfig,
    pub view: ViewConfig,
}

impl ConfigResource for SetpieceMapConfig {
    type Config = MapConfig;

    fn to_config(&self) -> MapConfig {
        let Self { reveal_radius, explore_radius, teleport_speed, distance, pitch, nearest, farthest, lag } =
            *self;
        MapConfig {
            fog: FogConfig { reveal_radius, explore_radius, teleport_speed },
            view: ViewConfig { distance, pitch, nearest, farthest, lag },
        }
    }
}

/// Colours of your own for the map. Hidden, revealed and explored floor should differ in lightness as well as in hue.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpiecePalette {
    /// Behind the map, and so the colour of hidden floor.
    #[export_group(name = "Floor")]
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.background.to_engine())]
    background: Color,
    /// Revealed floor.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.revealed.to_engine())]
    revealed: Color,
    /// Explored floor.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.explored.to_engine())]
    explored: Color,
    /// The floor's edge, and text.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.outline.to_engine())]
    outline: Color,
    /// Floor under water.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.water.to_engine())]
    water: Color,
    /// Lava and slime.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.hazard.to_engine())]
    hazard: Color,

    /// The player's arrow.
    #[export_group(name = "Markers")]
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.player.to_engine())]
    player: Color,
    /// Objectives and exits.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.goal.to_engine())]
    goal: Color,
    /// Keys and locked doors.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.lock.to_engine())]
    lock: Color,
    /// Notes, pickups and secrets.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.item.to_engine())]
    item: Color,
    /// Lifts and teleporters.
    #[export(color_no_alpha)]
    #[init(val = Palette::BLUEPRINT.transit.to_engine())]
    transit: Color,
}

impl ConfigResource for SetpiecePalette {
    type Config = Palette;

    fn to_config(&self) -> Palette {
        Palette {
            background: self.background.to_core(),
            revealed: self.revealed.to_core(),
            explored: self.explored.to_core(),
            outline: self.outline.to_core(),
            water: self.water.to_core(),
            hazard: self.hazard.to_core(),
            player: self.player.to_core(),
            goal: self.goal.to_core(),
            lock: self.lock.to_core(),
            item: self.item.to_core(),
            transit: self.transit.to_core(),
        }
    }
}

/// A map that was baked ahead of time, by the Setpiece dock or by `setpiece bake`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpieceBakedMap {
    /// The bytes of the map's `.glb` file. For one that the command wrote, use `FileAccess.get_file_as_bytes`.
    #[export(storage)]
    pub data: PackedByteArray,
}
