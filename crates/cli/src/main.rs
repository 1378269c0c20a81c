//! The `setpiece` command.

mod audit;
mod bake;
mod coverage;
mod crawl;
mod flags;
mod init;
mod picture;
mod storey_pictures;
mod take;
mod terminal;
mod vault;

use std::{error::Error, process::ExitCode};

use clap::{CommandFactory, Parser};
use serde_json::Value;

type Outcome<T = ExitCode> = Result<T, Box<dyn Error>>;

/// Automaps, audits, vault surveys and crawler runs for the levels of any engine. Reads .glb, .gltf, .obj and Quake .map files.
///
/// Coordinates are metres, Y up, written X,Y,Z. Exit status: 0 done, 1 findings that --deny named,
/// 2 bad input or usage.
#[derive(Parser)]
#[command(name = "setpiece", version)]
enum Command {
    /// Find the floor that a player can reach, and make its automap
    Bake(bake::Bake),
    /// Follow the route through some levels, and say where ammo or logic fails
    Audit(audit::Audit),
    /// Write a first rules file, with guesses at your game's classes, from its levels or its FGD
    Init(init::Init),
    /// Say whether one spot can be vaulted, or survey a level for what can be and what just misses
    Vault(vault::Vault),
    /// Lay breadcrumbs over floors, walls and ceilings, and let a crawler roam or send it somewhere
    Crawl(crawl::Crawl),
    /// Clean a take of finger capture, and make a glTF animation of it
    Take(take::Take),
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  setpiece completions bash > ~/.local/share/bash-completion/completions/setpiece"
    )]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Bake(bake) => bake.run(),
        Command::Audit(audit) => audit.run(),
        Command::Init(init) => init.run(),
        Command::Vault(vault) => vault.run(),
        Command::Crawl(crawl) => crawl.run(),
        Command::Take(take) => take.run(),
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(|error| {
        terminal::tell(&format!("error: {error}"));
        ExitCode::from(2)
    })
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "setpiece", &mut script);
    // A script may need its tabs.
    terminal::print_verbatim(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// One line of JSON, with its fractions to three places.
fn json(mut value: Value) -> String {
    fn round(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(round),
            Value::Object(fields) => fields.values_mut().for_each(round),
            Value::Number(number) if number.is_f64() => {
                *value = number.as_f64().map(|x| (x * 1000.0).round() / 1000.0 + 0.0).into()
            }
            _ => {}
        }
    }
    round(&mut value);
    value.to_string()
}
