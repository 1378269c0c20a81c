//! `setpiece init`: a first rules file, guessed from the classes in some levels or in a game's FGD.

mod fgd;
mod guess;
mod survey;
mod words;
mod write;

use std::{collections::BTreeMap, path::Path};

use self::{guess::Guess, survey::Survey, write::Contents};
use crate::{
    FileError, Kind, Level, ReadOptions, file,
    read::{self, outline::outline},
    setup::{Setup, classes::Classes},
};

/// A first rules file for a game, with each guess marked in a comment.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FirstRules {
    /// The TOML, which [`Rules::from_toml`](crate::audit::Rules::from_toml) reads.
    pub text: String,
    /// How many lines are marked `GUESS`.
    pub guesses: usize,
    /// How many lines are marked `FILL IN`.
    pub blanks: usize,
    /// What the user should know besides, such as that nothing seems to be an exit.
    pub warnings: Vec<String>,
}

impl FirstRules {
    /// Guesses from levels and `.fgd` files. Each level can be read with the rules that come of it.
    /// `reads_outside` is as in [`ReadOptions`].
    pub fn guess(paths: &[impl AsRef<Path>], reads_outside: bool) -> Result<Self, FileError> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let (fgds, levels): (Vec<&Path>, Vec<&Path>) =
            paths.iter().partition(|path| has_extension(path, "fgd"));

        let mut survey = Survey::default();
        for (index, path) in levels.iter().enumerate() {
            // The reader says what is wrong with a file better than its outline can, and does so below.
            survey.add_level(index, outline(&file::read(path)?, path).unwrap_or_default());
        }
        let mut definitions = fgd::Definitions::default();
        for path in &fgds {
            definitions.read(&file::text(&file::read(path)?)).map_err(|flaw| flaw.in_file(path))?;
        }
        survey.add_definitions(&definitions);

        let mut guesses = guess::guesses(&survey);
        let mut level_settings = BTreeMap::new();
        let options = ReadOptions { reads_outside, ..ReadOptions::default() };
        for (index, path) in levels.iter().enumerate() {
            let level = read_with_guesses(path, index, options, &survey, &mut guesses)?;
            let settings = settings_that_mend(&level);
            if !settings.is_empty() && !has_extension(path, "map") {
                level_settings.insert(file_name(path), settings);
            }
        }

        let files: Vec<String> = paths.iter().map(|path| file_name(path)).collect();
        let mut warnings = Vec::new();
        for included in &definitions.includes {
            if !files.contains(&file_name(Path::new(included))) {
                warnings.push(format!("an FGD includes {included}, which is read only if you name it too"));
            }
        }
        let contents = Contents { files, survey: &survey, guesses: &guesses, levels: &level_settings };
        for kind in [Kind::Start, Kind::Exit] {
            if contents.classes_of(kind).is_empty() {
                let kind = kind.name();
                warnings.push(format!("nothing seems to be the {kind}; give its class the kind \"{kind}\""));
            }
        }
        let page = contents.page();
        Ok(Self { text: page.text, guesses: page.guesses, blanks: page.blanks, warnings })
    }
}

/// Reads a level by the guesses. A guess that it cannot be read with, such as a lift that goes nowhere, is set aside
/// with the cause, and the level is read again.
fn read_with_guesses(
    path: &Path,
    index: usize,
    options: ReadOptions,
    survey: &Survey,
    guesses: &mut BTreeMap<String, Option<Guess>>,
) -> Result<Level, FileError> {
    let bytes = file::read(path)?;
    loop {
        let mut rules = Vec::new();
        for (class, guess) in guesses.iter() {
            if let Some(Guess { rule, refusal: None, .. }) = guess {
                rules.push((class.clone(), rule.clone()));
            }
        }
        let error = match read::from_bytes(&bytes, path, options, &Setup::of_classes(Classes::new(rules))) {
            Ok(level) => return Ok(level),
            Err(error) => error,
        };
        let place = (index, error.place.clone());
        let mut at_fault = guesses.iter_mut().filter(|(class, _)| survey.0[*class].places.contains(&place));
        match at_fault.find_map(|(_, guess)| guess.as_mut().filter(|guess| guess.refusal.is_none())) {
            Some(guess) => guess.refusal = Some(error.cause),
            None => return Err(error),
        }
    }
}

/// The lines of `[levels.NAME]` for a mesh that seems to be in centimetres, or to stand on its side.
fn settings_that_mend(level: &Level) -> Vec<&'static str> {
    let mut settings = Vec::new();
    if level.seems_in_centimetres() {
        settings.push("scale = 0.01");
    }
    if level.seems_z_up() {
        settings.push("up = \"z\"");
    }
    settings
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
