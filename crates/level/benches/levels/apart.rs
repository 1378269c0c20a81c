//! Does a job in a process of its own, since the peak of memory is the process's.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use setpiece_level::{
    Level, WalkGraph, WalkOptions,
    audit::{Campaign, Rules, report_html},
};

use crate::best_of_five;

/// The variable that tells a process what to do.
pub const JOB: &str = "SETPIECE_JOB";

/// Each begins by reading the file.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Job {
    Bake,
    /// The walk graph, both routes and the page.
    Audit,
}

/// Milliseconds, and peak megabytes.
pub fn measure(job: Job, path: &Path, starts: &[Vec3]) -> [f32; 2] {
    let job = serde_json::to_string(&(job, path, starts)).unwrap();
    let output = Command::new(std::env::current_exe().unwrap()).env(JOB, job).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn work(job: &str) {
    let (job, path, starts): (Job, PathBuf, _) = serde_json::from_str(job).unwrap();
    let mut options = WalkOptions::default();
    options.starts = starts;
    let once = || {
        let level = Level::read(&path).unwrap();
        let graph = WalkGraph::new(&level, &options).unwrap();
        match job {
            Job::Bake => graph.bake().map.floors.len(),
            Job::Audit => report_html(&[Campaign::new(&Rules::default()).audit(&graph, &path, None)]).len(),
        }
    };
    std::hint::black_box(once());
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes: Option<f32> =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    println!("[{}, {}]", best_of_five(once), kilobytes.unwrap_or(0.0) / 1024.0);
}
