//! The time and memory of a whole audit: reading, the walk graph, both routes and the page.

use std::path::{Path, PathBuf};

use setpiece_level::{
    Level, WalkGraph, WalkOptions,
    audit::{Campaign, Rules, report_html},
};

use crate::{best_of_five, corpus};

pub fn run() {
    let others = corpus::folder().into_iter().flat_map(|folder| corpus::QUAKE.map(|file| folder.join(file)));
    println!("\n{:<32}{:>8}{:>10}", "Auditing", "ms", "peak MB");
    for path in [PathBuf::from(corpus::KEEP)].into_iter().chain(others) {
        // The peak is the process's, so each level gets its own.
        std::process::Command::new(std::env::current_exe().unwrap())
            .arg("--audit")
            .arg(path)
            .status()
            .unwrap();
    }
}

pub fn row(path: &Path) {
    let milliseconds = best_of_five(|| {
        let level = Level::read(path).unwrap();
        let graph = WalkGraph::new(&level, &WalkOptions::default()).unwrap();
        report_html(&[Campaign::new(&Rules::default()).audit(&graph, path, None)])
    });
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u32>().ok());
    let peak = kilobytes.map_or("-".into(), |kilobytes| (kilobytes / 1024).to_string());
    println!("{:<32}{milliseconds:>8.0}{peak:>10}", path.file_name().unwrap().display());
}
