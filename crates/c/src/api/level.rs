//! Levels
//!
//! A level never changes once it is made. Reading one takes a while and uses every core, so call it while loading or on
//! a thread of your own. The threads that such a call starts have ended by the time that it returns.

use std::sync::Arc;

use mechanics::world::Bounds;
use setpiece_level::{
    FileError, Kind, Level, LevelSettings, Skill, Up, WalkGraph, WalkOptions, Walker, audit::Rules,
};

use super::{abilities::SpPlayerDef, prelude::*, scene::Scene, shape::points_in};
use crate::boundary::threads::on_every_core;

/// The name by which errors and the rules know a level that was made of a scene.
const SCENE_NAME: &str = "scene";

/// A level of difficulty, which decides the things that appear.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub enum SpSkill {
    /// The one that the rules give the level, or else normal.
    FromRules,
    Easy,
    Normal,
    Hard,
}

impl Enumerated for SpSkill {
    const ALL: &[Self] = &[Self::FromRules, Self::Easy, Self::Normal, Self::Hard];
}

/// How a level is read, and who walks it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpLevelDef {
    /// Set by `sp_level_def_init`.
    pub size: usize,
    /// A rules file, which names a game's classes, weapons and walker. With none the rules are Quake's.
    pub rules_path: Text,
    /// The text of such a file. It takes the place of what `rules_path` holds.
    pub rules_text: Text,
    /// The player that it is baked and audited for. With none it is the one that the rules or the format give.
    pub player: In<SpPlayerDef>,
    /// Where the player may start. With none it is the level's own start, or else the best guess.
    pub starts: In<SpVec3>,
    pub start_count: usize,
    /// The length of one unit of the file. Zero leaves it to the rules, or else a metre, or 1/32 m in a `.map`.
    pub file_unit: f32,
    pub skill: Choice<SpSkill>,
    /// Set this for a glTF or OBJ file that was saved with Z up.
    pub is_file_z_up: Bool,
}

plain!(SpLevelDef);

const DEFAULTS: SpLevelDef = SpLevelDef {
    size: 0,
    rules_path: Text::NULL,
    rules_text: Text::NULL,
    player: In::NULL,
    starts: In::NULL,
    start_count: 0,
    file_unit: 0.0,
    skill: Choice::FIRST,
    is_file_z_up: 0,
};

/// What there is to know of a level as a whole.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpLevelInfo {
    /// What the reader skipped or assumed, one to a line. The level owns the text.
    pub warnings: *const c_char,
    /// The least corner of the box around its fixed geometry.
    pub min: SpVec3,
    /// The greatest corner.
    pub max: SpVec3,
}

/// A level, with all that its def said.
pub(crate) struct LoadedLevel {
    pub frame: Frame,
    pub path: String,
    pub level: Level,
    pub options: WalkOptions,
    pub rules: Rules,
    /// The id of each thing's marker on the map.
    pub marker_ids: Vec<Option<String>>,
    /// For a level that was made of a scene, the index of each thing's node.
    pub nodes: Vec<usize>,
    pub strings: Strings,
}

impl Object for LoadedLevel {
    const NAME: &str = "level";
}

impl LoadedLevel {
    pub fn walk(&self) -> Result<WalkGraph<'_>> {
        WalkGraph::new(&self.level, &self.options)
            .map_err(|error| Error::data(format!("{}: {error}", self.path)))
    }
}

impl SpLevel {
    pub(crate) fn get(self) -> Result<Arc<LoadedLevel>> {
        registry::find(self.id)
    }
}

/// A def, checked and in the core's terms.
struct Request {
    frame: Frame,
    rules: Rules,
    settings: LevelSettings,
    walker: Option<Walker>,
}

impl Request {
    fn read(frame: Frame, def: In<SpLevelDef>) -> Result<Self> {
        let def = def.read_optional_def("def", DEFAULTS)?;
        let rules_path = def.rules_path.read_optional("rules_path")?;
        let rules = match (def.rules_text.read_optional("rules_text")?, rules_path) {
            (Some(text), _) => Rules::from_toml(text, rules_path.unwrap_or("rules_text")),
            (None, Some(path)) => Rules::read(path),
            (None, None) => Ok(Rules::default()),
        };
        let mut settings = LevelSettings::default();
        settings.starts = points_in(&frame, "starts", def.starts, def.start_count)?;
        if def.file_unit != 0.0 {
            settings.scale = Some(frame.length_in("file_unit", def.file_unit)?);
        }
        if def.is_file_z_up != 0 {
            settings.up = Some(Up::Z);
        }
        settings.skill = match def.skill.get("skill")? {
            SpSkill::FromRules => None,
            SpSkill::Easy => Some(Skill::Easy),
            SpSkill::Normal => Some(Skill::Normal),
            SpSkill::Hard => Some(Skill::Hard),
        };
        let mut walker = None;
        if !def.player.is_null() {
            walker = Some(Walker::of(&SpPlayerDef::read(&frame, def.player)?.config(&frame)?));
        }
        Ok(Self { frame, rules: rules.map_err(Error::data)?, settings, walker })
    }

    fn read_file(
        self,
        path: &str,
        reader: impl FnOnce(&Self) -> std::result::Result<(Level, WalkOptions), FileError> + Send,
    ) -> Result<SpLevel> {
        let (level, options) = on_every_core(|| reader(&self).map_err(Error::data))?;
        self.publish(path, level, options, Vec::new())
    }

    fn publish(
        self,
        path: &str,
        mut level: Level,
        mut options: WalkOptions,
        nodes: Vec<usize>,
    ) -> Result<SpLevel> {
        level.walker = self.walker.unwrap_or(level.walker);
        options.walker = Some(level.walker);
        let loaded = LoadedLevel {
            frame: self.frame,
            path: path.to_owned(),
            marker_ids: level.marker_ids(),
            level,
            options,
            rules: self.rules,
            nodes,
            strings: Strings::default(),
        };
        Ok(SpLevel { id: registry::insert(loaded)? })
    }
}

/// Fills a def with its defaults. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_def_init(def: Out<SpLevelDef>, size: usize) -> SpResult {
    call(|| {
        def.check_sized("def", size)?.write(SpLevelDef { size, ..DEFAULTS });
        Ok(())
    })
}

/// Reads a `.glb`, `.gltf`, `.obj` or Quake `.map` file. A null def stands for the defaults.
///
/// You own the level, and end it with `sp_level_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_read(
    context: SpContext,
    path: Text,
    def: In<SpLevelDef>,
    level: Out<SpLevel>,
) -> SpResult {
    call(|| {
        let output = level.check("level")?;
        let path = path.read("path")?;
        let request = Request::read(context.frame()?, def)?;
        output.write(
            request.read_file(path, |request| request.rules.read_level_with(path, &request.settings))?,
        );
        Ok(())
    })
}

/// Reads such a file from memory. The path gives the format, and names the file in errors.
///
/// You own the level, and end it with `sp_level_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_read_bytes(
    context: SpContext,
    path: Text,
    bytes: In<u8>,
    byte_count: usize,
    def: In<SpLevelDef>,
    level: Out<SpLevel>,
) -> SpResult {
    call(|| {
        let output = level.check("level")?;
        let path = path.read("path")?;
        let bytes = bytes.read_array("bytes", byte_count)?;
        let request = Request::read(context.frame()?, def)?;
        let reader = |request: &Request| request.rules.level_from_bytes(&bytes, path, &request.settings);
        output.write(request.read_file(path, reader)?);
        Ok(())
    })
}

/// Makes a level of a scene's nodes. A null def stands for the defaults.
///
/// You own the level, and end it with `sp_level_destroy`. The scene's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_from_scene(scene: SpScene, def: In<SpLevelDef>, level: Out<SpLevel>) -> SpResult {
    call(|| {
        let output = level.check("level")?;
        let scene = registry::change(scene.id, |scene: &mut Scene| Ok(scene.clone()))?;
        let request = Request::read(scene.frame, def)?;
        let settings = request.rules.settings_for(SCENE_NAME, &request.settings);
        let skill = settings.skill.unwrap_or_default();
        let (mut made, nodes) = Level::from_scene(&scene.nodes, scene.solids, skill).map_err(Error::data)?;
        made.walker = request.rules.walker_for_scene(SCENE_NAME, made.walker);
        let mut options = WalkOptions::default();
        options.starts = settings.starts;
        options.crop = settings.crop.unwrap_or_default();
        output.write(request.publish(SCENE_NAME, made, options, nodes)?);
        Ok(())
    })
}

/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_get_info(level: SpLevel, info: Out<SpLevelInfo>, size: usize) -> SpResult {
    call(|| {
        let loaded = level.get()?;
        let corners = loaded.level.triangles.iter().flat_map(|triangle| triangle.corners);
        let mut bounds = Bounds { min: Vec3::ZERO, max: Vec3::ZERO };
        if !loaded.level.triangles.is_empty() {
            bounds = Bounds::around(corners);
        }
        let (min, max) = loaded.frame.bounds_out(bounds);
        let warnings = loaded.strings.pointer_to(&loaded.level.warnings.join("\n"));
        info.check_sized("info", size)?.write(SpLevelInfo { warnings, min, max });
        Ok(())
    })
}

/// Fills a def with the player that the level is baked and audited for, at its first start. A level that has no start
/// leaves them at the origin, and its map then has a guess. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_get_player_def(level: SpLevel, def: Out<SpPlayerDef>, size: usize) -> SpResult {
    call(|| {
        let loaded = level.get()?;
        let frame = loaded.frame;
        let mut player = SpPlayerDef { size, ..SpPlayerDef::of(&frame, loaded.level.walker.player()) };
        if let Some(start) = loaded.level.things.iter().find(|thing| thing.kind == Kind::Start) {
            player.feet = frame.vector_out(start.position);
            player.facing = frame.facing_out(start.facing);
        }
        if let Some(&start) = loaded.options.starts.first() {
            player.feet = frame.vector_out(start);
        }
        def.check_sized("def", size)?.write(player);
        Ok(())
    })
}

/// Ends a level's handle. A world, a map or an audit that was made of it goes on working. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_level_destroy(level: SpLevel) -> SpResult {
    call(|| registry::remove::<LoadedLevel>(level.id))
}
