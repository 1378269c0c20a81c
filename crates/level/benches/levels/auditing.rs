//! The time and memory of a whole audit, with its play.

use std::path::PathBuf;

use crate::{
    apart::{self, Job},
    corpus,
};

pub fn run() {
    let others =
        corpus::folder().into_iter().flat_map(|folder| corpus::LIBREQUAKE.map(|file| folder.join(file)));
    println!("\n{:<32}{:>8}{:>10}", "Auditing", "ms", "peak MB");
    for path in [PathBuf::from(corpus::KEEP)].into_iter().chain(others) {
        let [milliseconds, peak] = apart::measure(Job::Audit, &path, &[]);
        println!("{:<32}{milliseconds:>8.0}{peak:>10.0}", path.file_name().unwrap().display());
    }
}
