//! `setpiece init`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Args;
use setpiece_level::{FirstRules, Output, write_file};

use crate::{Outcome, flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  setpiece init maps/*.map\n  setpiece init game.fgd e1m1.map -o game.toml"
)]
pub struct Init {
    /// Your levels, your game's .fgd files, or both
    #[arg(value_name = "LEVEL|FGD", required = true)]
    files: Vec<PathBuf>,
    /// The file to write, which must not exist yet
    #[arg(short, long, value_name = "RULES.toml", default_value = "rules.toml")]
    output: PathBuf,
    /// Let a glTF file's buffers lie outside its folder. Do so only for a file that you trust
    #[arg(long)]
    read_outside: bool,
    #[command(flatten)]
    force: flags::Force,
}

impl Init {
    pub fn run(&self) -> Outcome {
        let inputs: Vec<&Path> = self.files.iter().map(PathBuf::as_path).collect();
        self.force.check(&self.output, Output::Rules, &inputs)?;
        let rules = FirstRules::guess(&inputs, self.read_outside)?;
        write_file(&self.output, rules.text.as_bytes())?;
        flags::warn(&self.output, &rules.warnings);

        let output = self.output.display();
        let is_fgd =
            |path: &&Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fgd"));
        let level = inputs.into_iter().find(|path| !is_fgd(path)).unwrap_or(Path::new("LEVEL"));
        let lines = [
            format!("wrote {output}"),
            format!("  {:4}  marked GUESS, to check", rules.guesses),
            format!("  {:4}  marked FILL IN", rules.blanks),
            format!("next: setpiece audit {} --rules {output}", level.display()),
        ];
        terminal::print(&lines.map(|line| terminal::line(&line)).join("\n"))?;
        Ok(ExitCode::SUCCESS)
    }
}
