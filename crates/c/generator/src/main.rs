//! Makes `include/setpiece.h` with cbindgen, and `csharp/Runtime/Native.g.cs` with csbindgen.
//!
//! With `--check` it writes nothing, and fails if either file is not what the source gives.

mod csharp;
mod header;
mod section;

use std::{env, error::Error, fs, path::Path, process::ExitCode};

use crate::section::Section;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The files of `src/api`, in the header's order. Each type must come before its first use.
const SECTIONS: [&str; 21] = [
    "basics",
    "handles",
    "context",
    "shape",
    "abilities",
    "scene",
    "level",
    "map",
    "fog",
    "markers",
    "world",
    "things",
    "body",
    "vaulter",
    "player",
    "crawler_def",
    "crawler",
    "gaze",
    "assembly",
    "events",
    "audit",
];

fn run(only_checks: bool) -> Result<()> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let api = library.join("src/api");
    if fs::read_dir(&api)?.count() != SECTIONS.len() + 1 {
        return Err("src/api has a file that the generator's SECTIONS does not list".into());
    }
    let scratch = tempfile::tempdir()?;
    let mut sections = Vec::new();
    for name in SECTIONS {
        sections.push(Section::read(&api.join(format!("{name}.rs")), scratch.path())?);
    }
    let outputs = [
        ("include/setpiece.h", header::generate(&sections)?),
        ("csharp/Runtime/Native.g.cs", csharp::generate(&sections, scratch.path())?),
    ];
    for (name, text) in outputs {
        let path = library.join(name);
        if !only_checks {
            fs::write(path, text)?;
        } else if !fs::read_to_string(path)?.lines().eq(text.lines()) {
            return Err(format!("crates/c/{name} is out of date: run ./x c --generate").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(env::args().any(|argument| argument == "--check")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
