//! The automap: the node that bakes it and clears its fog, and the screen that draws it.

mod charting;
pub mod config;
mod markers;
mod painter;
mod picture;
mod screen;

use std::collections::BTreeMap;

use godot::classes::{CanvasLayer, Theme, control::LayoutPreset};
use serde::{Deserialize, Serialize};
use setpiece::{
    automap::{Atlas, Exploration, Fog, FogConfig, FogEvent, Marker, Mode, Palette, Seen, UnknownMarker},
    player::PlayerConfig,
    world::{Capsule, Placement, Purpose, World},
};
use setpiece_level::{Masks, Skill};

use self::{
    charting::{Charting, Order},
    config::{SetpieceBakedMap, SetpieceMapConfig, SetpiecePalette},
    markers::MarkerIds,
    screen::SetpieceMapScreen,
};
use crate::{
    level::{self, SetpieceLevel},
    player::SetpiecePlayerConfig,
    scene::{self, Build, Scan, Scope},
    shell::{
        convert::placement_of,
        cursor::CursorLoan,
        prelude::*,
        saved,
        settings::{self, fault_of, warn_if, warnings},
    },
    world::SetpieceWorld,
};

pub const GROUP: &str = "setpiece_automaps";
/// The canvas layer of the built-in screen, which is over a game's usual ones.
const SCREEN_LAYER: i32 = 100;
/// Metres under the explorer within which the floor is theirs, and over them that the search for it begins.
const GROUND_REACH: f32 = 2.5;
const GROUND_MARGIN: f32 = 0.1;
/// Metres under an explorer in the air within which the floor is where they will start.
const DROP_REACH: f32 = 1000.0;
/// The share of a body's height at which its eyes are.
const EYE_SHARE: f32 = 0.9;

const MODES: [(&str, Mode); 3] =
    [("markers", Mode::Markers), ("map-only", Mode::MapOnly), ("disabled", Mode::Disabled)];

#[derive(Serialize, Deserialize)]
struct Saved {
    levels: Atlas,
    starts: BTreeMap<String, Vec<Vec3>>,
}

/// A map with fog of war, baked from the scene's own colliders.
///
/// Add it anywhere. It bakes in the background, shows a map in the corner, and opens over the screen at the action `setpiece_map`, which is Tab. It bakes again when the building changes, and each level keeps its own fog.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct SetpieceAutomap {
    base: Base<Node>,
    /// Who clears the fog. With none it is the `CharacterBody3D` that this node is under, or else the current camera.
    #[export]
    explorer: NodeRef<Node3D>,
    /// How far the fog clears, and how the open map's camera moves.
    #[export]
    config: ConfigRef<SetpieceMapConfig>,

    /// The layers whose static colliders make the level.
    #[export_group(name = "Bake")]
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    collision_mask: u32,
    /// The size, step and jump that decide which floor can be reached. With none they come from the explorer's body.
    #[export]
    walker: Option<Gd<SetpiecePlayerConfig>>,
    /// A map that was baked ahead of time, to use in place of baking the scene.
    #[export]
    baked_map: Option<Gd<SetpieceBakedMap>>,
    /// What this level's fog is kept under. With none it is the file of the scene that holds most of the colliders.
    #[export]
    level_name: GString,

    /// Whether it shows a screen of its own. Turn it off to place a [SetpieceMapScreen] yourself.
    #[export_group(name = "Screen")]
    #[export]
    #[init(val = true)]
    shows_screen: bool,
    /// The theme of that screen.
    #[export]
    theme: Option<Gd<Theme>>,
    /// How much of the map the player gets. The fog clears in every mode.
    #[export]
    #[var(hint = ENUM, hint_string = "markers,map-only,disabled")]
    #[init(val = "markers".into())]
    mode: GString,
    /// The map's colours. With `custom` they are those of [member custom_palette].
    #[export]
    #[var(hint = ENUM, hint_string = "blueprint,amber,parchment,colour-safe,custom")]
    #[init(val = "blueprint".into())]
    palette: GString,
    /// Colours of your own.
    #[export]
    custom_palette: ConfigRef<SetpiecePalette>,
    /// Whether the scene tree is paused while the map is open, so that the keys which pan it do not also walk.
    #[export]
    #[init(val = true)]
    pauses_game: bool,
    /// Whether the map is open over the screen.
    #[var(set = set_open)]
    is_open: bool,

    world: Option<Gd<SetpieceWorld>>,
    exploration: Exploration,
    charting: Charting,
    /// What the map in use, or the one on its way, was made from.
    source: Option<Source>,
    /// The scene that gave the level its name. When it goes, so does the level.
    named_after: Option<(NodeRef<Node>, String)>,
    marker_ids: MarkerIds,
    screen_layer: NodeRef<CanvasLayer>,
    has_paused: bool,
    cursor: Option<CursorLoan>,
    complaints: Complaints,
}

#[derive(PartialEq)]
struct Source {
    baked_map: Option<InstanceId>,
    level_name: GString,
    fog: FogConfig,
}

impl SetpieceAutomap {
    /// The layers and the walker that it bakes with.
    pub fn bake_settings(&self) -> (u32, Option<PlayerConfig>) {
        (self.collision_mask, self.walker.as_ref().map(|walker| walker.bind().to_config()))
    }

    fn chosen_mode(&self) -> Option<Mode> {
        MODES.iter().find(|(name, _)| self.mode == *name).map(|&(_, mode)| mode)
    }

    fn chosen_palette(&self) -> Option<Palette> {
        if self.palette == "custom" {
            return Some(self.custom_palette.read());
        }
        Palette::ALL
            .iter()
            .find(|(name, _)| self.palette == name.to_lowercase().as_str())
            .map(|&(_, palette)| palette)
    }

    fn next_mode(&mut self) {
        let next = self.chosen_mode().unwrap_or_default().next();
        self.mode = MODES.iter().find(|(_, mode)| *mode == next).map_or("", |(name, _)| name).into();
    }

    /// The player's own colours come round again after the built-in ones.
    fn next_palette(&mut self) {
        let now = self.chosen_palette().unwrap_or_default();
        let is_last = Palette::ALL.last().is_some_and(|(_, last)| *last == now);
        let next =
            Palette::ALL.iter().find(|(_, palette)| *palette == now.next()).map_or("", |(name, _)| name);
        let has_custom = self.custom_palette.read() != Palette::default();
        self.palette =
            if is_last && has_custom { "custom".into() } else { GString::from(&next.to_lowercase()) };
    }

    fn found_explorer(&self) -> Option<Gd<Node3D>> {
        let carrier = || Some(scene::body_of(self.to_gd().upcast())?.upcast());
        self.explorer
            .in_tree()
            .or_else(carrier)
            .or_else(|| Some(nodes::current_camera(&self.base())?.upcast()))
    }

    /// The explorer's eyes. A body looks the way that its camera does.
    fn head(&self, is_drawn: bool) -> Option<Placement> {
        let mut explorer = self.found_explorer()?;
        let transform = if is_drawn {
            explorer.get_global_transform_interpolated()
        } else {
            explorer.get_global_transform()
        };
        let mut head = placement_of(transform.to_core());
        if let Some(build) = Build::of(&explorer) {
            head.position +=
                build.to_feet + Vec3::Y * (build.height * EYE_SHARE).min(GROUND_REACH * EYE_SHARE);
        }
        if let Some(camera) =
            nodes::current_camera(&explorer).filter(|camera| explorer.is_ancestor_of(camera))
        {
            head.rotation = placement_of(nodes::global_transform(&camera)).rotation;
        }
        Some(head)
    }

    fn ground(&self, world: &SetpieceWorld, head: Vec3, reach: f32) -> Option<Vec3> {
        let view = world.view(Masks::all(self.collision_mask), &[]);
        let ray = Capsule::ball(head + Vec3::Y * GROUND_MARGIN, 0.0);
        Some(view.cast(ray, Vec3::NEG_Y, reach, Purpose::Fixed.into())?.point)
    }

    /// Notices another baked map, another name or another config, and a level whose scene has gone.
    fn follow_source(&mut self, fog: FogConfig) {
        let baked_map = self.baked_map.as_ref().map(Gd::instance_id);
        let source = Source { baked_map, level_name: self.level_name.clone(), fog };
        let has_scene_gone = self.named_after.as_ref().is_some_and(|(scene, _)| scene.in_tree().is_none());
        if has_scene_gone {
            self.named_after = None;
            self.exploration.leave();
        } else if self.source.as_ref() == Some(&source) {
            return;
        }
        self.source = Some(source);
        self.charting.restart();
        if let Some(baked_map) = &self.baked_map {
            let name =
                if self.level_name.is_empty() { baked_map.get_path() } else { self.level_name.clone() };
            let name = if name.is_empty() { "map".to_owned() } else { name.to_string() };
            self.charting.load(name, baked_map.bind().data.to_vec(), fog);
        }
    }

    fn begin_bake(&mut self, world: &mut SetpieceWorld, fog: FogConfig) {
        let Some(viewport) = self.base().get_viewport() else { return };
        let scan = Scan::new(
            viewport.upcast(),
            Scope::Whole { mask: self.collision_mask },
            &mut world.tracker.shapes,
        );
        if !scan.has_solids() {
            let cause =
                "there is no map yet, since the scene has no static collider on the layers of collision_mask";
            return self.fail(cause.to_owned(), false);
        }
        if self.named_after.is_none() {
            let named = |scene: Gd<Node>| (NodeRef::new(&scene), scene.get_scene_file_path().to_string());
            self.named_after = scan.main_scene().map(named);
        }
        let level = match &self.named_after {
            _ if !self.level_name.is_empty() => self.level_name.to_string(),
            Some((_, file)) => file.clone(),
            None => "scene".to_owned(),
        };
        let body = self.found_explorer().and_then(|explorer| scene::body_of(explorer.upcast()));
        let mut walker = scene::walker_of(body.as_ref(), self.bake_settings().1);
        if let Err(error) = walker.check() {
            self.complaints.report(&self.to_node(), format!("the default walker is used, since {error}"));
            walker = Default::default();
        }
        let levels = nodes::in_group::<SetpieceLevel>(&self.base(), level::GROUP);
        let skill: Skill =
            levels.first().and_then(|level| level.bind().chosen_skill().ok()).unwrap_or_default();
        let ground = self.head(false).and_then(|head| self.ground(world, head.position, DROP_REACH));
        self.charting.bake(scan, Order { level, walker, skill, fog, ground });
    }

    /// A scene may be empty only because its level is still to come, which is no error.
    fn fail(&mut self, cause: String, is_error: bool) {
        self.emit_later("failed", &[cause.to_variant()]);
        if is_error {
            self.complaints.report(&self.to_node(), format!("there is no map: {cause}"));
        } else {
            godot_warn!("{}: {cause}", settings::describe(&self.base()));
        }
    }

    fn collect_bake(&mut self, seconds: f32) {
        let chart = match self.charting.collect(seconds) {
            Some(Ok(chart)) => chart,
            Some(Err(cause)) => return self.fail(cause, true),
            None => return,
        };
        for warning in &chart.warnings {
            godot_warn!("{}: {warning}", settings::describe(&self.base()));
        }
        if self.exploration.level() != chart.level {
            self.exploration.leave();
        }
        match self.exploration.enter(chart.level, chart.exploration) {
            Ok(()) => self.emit_later("baked", &[]),
            Err(error) => self.fail(error.to_string(), true),
        }
    }

    fn explore(&mut self, world: &SetpieceWorld, seconds: f32) {
        let node = self.to_node();
        self.marker_ids.follow(&mut self.exploration.markers, &node);
        let Some(head) = self.head(false) else { return };
        for event in self.exploration.fog.step(head.position, seconds) {
            if let FogEvent::SecretEntered(secret) = event {
                nodes::emit_later(node.clone(), "secret_entered", &[secret.to_variant()]);
            }
        }
        if self.baked_map.is_none()
            && let Some(ground) = self.ground(world, head.position, GROUND_REACH)
        {
            self.charting.follow(&self.exploration, ground);
        }
    }

    fn follow_screen(&mut self) {
        if !self.shows_screen {
            return self.screen_layer.free();
        }
        let layer = self.screen_layer.get().unwrap_or_else(|| {
            let mut screen = SetpieceMapScreen::new_alloc();
            screen.bind_mut().automap = NodeRef::new(&self.to_gd());
            screen.set_anchors_preset(LayoutPreset::FULL_RECT);
            let mut layer = CanvasLayer::new_alloc();
            layer.set_layer(SCREEN_LAYER);
            layer.add_child(&screen);
            nodes::add_internal(&mut self.base_mut(), &layer);
            layer
        });
        self.screen_layer = NodeRef::new(&layer);
        if let Some(mut screen) = nodes::child_of::<SetpieceMapScreen>(&layer) {
            screen.set_theme(self.theme.as_ref());
        }
    }

    fn has_map(&self) -> bool {
        !self.exploration.level().is_empty()
    }

    fn fog(&self) -> &Fog {
        &self.exploration.fog
    }

    fn report_unknown(&self, result: Result<(), UnknownMarker>) -> bool {
        result.inspect_err(|error| settings::report(&self.base(), &error.to_string())).is_ok()
    }
}

#[godot_api]
impl SetpieceAutomap {
    /// What [method seen_at] gives for floor that is not on the map.
    #[constant]
    const HIDDEN: i32 = Seen::Hidden as i32;
    /// What it gives for floor that has been within the reveal radius.
    #[constant]
    const REVEALED: i32 = Seen::Revealed as i32;
    /// What it gives for floor that has been within the explore radius.
    #[constant]
    const EXPLORED: i32 = Seen::Explored as i32;

    /// A map is ready. It is emitted again each time that the map is baked anew.
    #[signal]
    fn baked();
    /// A map could not be made. It is tried again when the scene changes.
    #[signal]
    fn failed(reason: GString);
    /// The explorer set foot in a secret for the first time.
    #[signal]
    fn secret_entered(secret: GString);
    /// The map was opened over the screen.
    #[signal]
    fn opened();
    /// It was closed.
    #[signal]
    fn closed();

    #[func]
    fn set_open(&mut self, is_open: bool) {
        if self.is_open == is_open || (is_open && self.world.is_none()) {
            return;
        }
        self.is_open = is_open;
        self.cursor = is_open.then(CursorLoan::take);
        self.emit_later(if is_open { "opened" } else { "closed" }, &[]);
        let mut tree = self.base().get_tree();
        let pauses = is_open && self.pauses_game && !tree.is_paused();
        if pauses || self.has_paused {
            self.has_paused = pauses;
            // Pausing runs the game's scripts, which may call this node.
            let _unbound = self.base_mut();
            tree.set_pause(pauses);
        }
    }

    /// Whether there is a map yet.
    #[func]
    fn is_baked(&self) -> bool {
        self.has_map()
    }

    /// Bakes the scene again, in the background. The fog is kept.
    #[func]
    fn bake(&mut self) {
        self.charting.ask();
    }

    /// The area of the floor that a player can reach, in square metres. It is 0 until the map is baked.
    #[func]
    fn get_area(&self) -> f32 {
        self.exploration.map().area()
    }

    /// How well the player knows the floor under a point: [constant HIDDEN], [constant REVEALED] or [constant EXPLORED].
    #[func]
    fn seen_at(&self, point: Vector3) -> i32 {
        self.fog().at(point.to_core()) as i32
    }

    /// Pins a marker, which shows at once. Its name is its id, and it replaces any other with that id.
    ///
    /// The kind is `objective`, `start`, `exit`, `key`, `door`, `note`, `secret`, `pickup`, `teleporter` or `lift`.
    #[func]
    fn add_marker(&mut self, name: GString, position: Vector3, #[opt(default = "objective")] kind: GString) {
        match markers::kind_named(&kind.to_string()) {
            Ok(_) if !position.is_finite() => {
                settings::report(&self.base(), "a marker's position is not a number")
            }
            Ok(kind) => self.exploration.markers.add(Marker::new(kind, name.to_string(), position.to_core())),
            Err(cause) => settings::report(&self.base(), &format!("that is no kind of marker: {cause}")),
        }
    }

    /// Takes a marker off the map, as completed, opened, read or taken. It returns false if there is none with that id.
    #[func]
    fn finish_marker(&mut self, id: GString) -> bool {
        let result = self.exploration.markers.finish(&id.to_string());
        self.report_unknown(result)
    }

    /// Shows a marker through the fog. It returns false if there is none with that id.
    #[func]
    fn grant_marker(&mut self, id: GString) -> bool {
        let result = self.exploration.markers.grant(&id.to_string());
        self.report_unknown(result)
    }

    /// The markers that the map shows now, each with its `id`, `kind`, `name` and `position`.
    #[func]
    fn get_markers(&self) -> Array<VarDictionary> {
        self.exploration.markers.shown(self.fog()).map(markers::describe).collect()
    }

    /// Puts every level back in fog, as for a new game.
    #[func]
    fn forget(&mut self) {
        self.exploration.forget();
    }

    /// The fog and the markers of every level, for your game's save. It still applies after a level has been edited.
    #[func]
    fn save_state(&self) -> VarDictionary {
        saved::save(
            &self.base(),
            &Saved { levels: self.exploration.save_all(), starts: self.charting.starts.clone() },
        )
    }

    /// Puts back what [method save_state] gave, before or after the map is baked. If it cannot, it prints why and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(state) = saved::load::<Saved>(&self.base(), &state) else { return false };
        if let Err(error) = self.exploration.restore_all(state.levels) {
            settings::report(&self.base(), &error.to_string());
            return false;
        }
        if self.charting.starts != state.starts && self.baked_map.is_none() {
            self.charting.starts = state.starts;
            self.charting.restart();
        }
        true
    }
}

#[godot_api]
impl INode for SetpieceAutomap {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::VIEWER_PRIORITY);
        self.world = world;
        self.source = None;
        self.base_mut().add_to_group(GROUP);
    }

    fn exit_tree(&mut self) {
        self.set_open(false);
        self.world = None;
    }

    fn physics_process(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return };
        world.bind_mut().step(seconds);
        let fog = self.complaints.valid(&self.to_node(), self.config.read().fog);
        self.follow_source(fog);
        self.follow_screen();
        let mut world = world.bind_mut();
        if self.baked_map.is_none() && self.charting.is_due(&world, self.has_map(), seconds) {
            self.begin_bake(&mut world, fog);
        }
        self.collect_bake(seconds);
        if self.has_map() {
            self.explore(&world, seconds);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let config = self.config.read();
        let (_, walker) = self.bake_settings();
        warnings([
            fault_of(&config.fog),
            fault_of(&config.view),
            walker.as_ref().and_then(fault_of),
            warn_if(
                self.collision_mask == 0,
                "Its collision mask has no layer, so there is nothing to bake.",
            ),
        ])
    }
}
