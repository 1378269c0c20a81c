//! The part of a game's rules that says how its levels are read: its classes, its walker, and what differs in one level.

pub mod classes;
mod settings;
pub mod slip;
pub mod tables;

use std::path::Path;

use wildmatch::WildMatch;

use self::classes::Classes;
pub use self::settings::{LevelSettings, WalkerSettings};
use crate::{FileError, Level, WalkOptions, Walker, audit::Rules, error::Flaw, file, read};

/// The highest jump that a walker may have, in metres.
const HIGHEST_JUMP: f32 = 50.0;

/// The `[classes]`, `[walker]` and `[levels]` of some rules.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub classes: Classes,
    pub walker: WalkerSettings,
    /// By name or pattern. The least specific comes first.
    levels: Vec<(String, LevelSettings)>,
}

impl Setup {
    pub fn of_classes(classes: Classes) -> Self {
        Self { classes, ..Self::default() }
    }

    /// The entries of `[levels]` that a file matches, from the least specific to the most.
    fn overrides_for(&self, path: &Path) -> impl Iterator<Item = &LevelSettings> {
        self.levels.iter().filter(move |(name, _)| names_level(name, path)).map(|(_, settings)| settings)
    }

    /// Some flags, with what the rules say of a level where they say nothing.
    fn settings_for(&self, path: &Path, flags: &LevelSettings) -> LevelSettings {
        let mut settings = LevelSettings::default();
        for more_specific in self.overrides_for(path) {
            settings = more_specific.or(&settings);
        }
        flags.or(&settings)
    }
}

/// Whether a name or a pattern matches the end of a level's path, with its extension or without.
fn names_level(name: &str, path: &Path) -> bool {
    let matches_end_of = |path: &Path| {
        let mut parts = path.iter().rev().map(|part| part.to_string_lossy());
        name.rsplit('/')
            .all(|pattern| parts.next().is_some_and(|part| WildMatch::new(pattern).matches(&part)))
    };
    matches_end_of(path) || matches_end_of(&path.with_extension(""))
}

/// The walker in a level that has settings of its own. Under another gravity a jump leaves the floor as fast as ever,
/// and so rises to another height, unless the level names that too.
fn walker_in_level(walker: Walker, settings: &WalkerSettings) -> Walker {
    let mut changed = settings.applied_to(walker);
    if settings.gravity.is_some() && settings.jump.is_none() {
        changed.jump = (walker.jump * walker.gravity / changed.gravity).min(HIGHEST_JUMP);
    }
    changed
}

impl Rules {
    /// Reads a level with these rules' classes, and gives the options that walk it with their walker and starts.
    pub fn read_level(&self, path: impl AsRef<Path>) -> Result<(Level, WalkOptions), FileError> {
        self.read_level_with(path, &LevelSettings::default())
    }

    /// The same, with settings that win over the rules', as the command's flags do.
    pub fn read_level_with(
        &self,
        path: impl AsRef<Path>,
        flags: &LevelSettings,
    ) -> Result<(Level, WalkOptions), FileError> {
        self.level_from_bytes(&file::read(path.as_ref())?, path, flags)
    }

    /// The same from memory. The path gives the format, and chooses among the rules' `[levels]`.
    pub fn level_from_bytes(
        &self,
        bytes: &[u8],
        path: impl AsRef<Path>,
        flags: &LevelSettings,
    ) -> Result<(Level, WalkOptions), FileError> {
        let path = path.as_ref();
        let settings = self.setup.settings_for(path, flags);
        let mut level = read::from_bytes(bytes, path, settings.read_options(), &self.setup)?;
        level.walker = flags.walker.applied_to(self.walker_for(path, level.walker));
        level.walker.check().map_err(|error| Flaw::new(format!("the walker's {error}")).in_file(path))?;
        let options = WalkOptions {
            walker: Some(level.walker),
            starts: settings.starts,
            crop: settings.crop.unwrap_or_default(),
            visited: Vec::new(),
        };
        Ok((level, options))
    }

    /// A walker with the changes that the rules' `[levels]` make to it in one level.
    fn walker_for(&self, path: &Path, mut walker: Walker) -> Walker {
        for overrides in self.setup.overrides_for(path) {
            walker = walker_in_level(walker, &overrides.walker);
        }
        walker
    }

    /// The walker for an engine's scene: the scene's own, with the changes in the rules' `[walker]` and `[levels]`.
    pub fn walker_for_scene(&self, path: impl AsRef<Path>, walker: Walker) -> Walker {
        self.walker_for(path.as_ref(), self.setup.walker.applied_to(walker))
    }

    /// The scale, up axis, skill, starts and crop that a level is read with: those of `flags`, and else those that the
    /// rules' `[levels]` give it.
    pub fn settings_for(&self, path: impl AsRef<Path>, flags: &LevelSettings) -> LevelSettings {
        self.setup.settings_for(path.as_ref(), flags)
    }
}
