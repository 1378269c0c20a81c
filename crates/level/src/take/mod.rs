//! Takes of finger capture: their files, and the glTF animations that they become.

mod animation;

use std::path::Path;

use setpiece::capture::Take;

pub use self::animation::{Animated, animate};
use crate::{FileError, error::Flaw, file};

/// Reads and checks a take's file. `docs/capture.md` describes it.
pub fn read_take(path: impl AsRef<Path>) -> Result<Take, FileError> {
    let path = path.as_ref();
    let take: Take = serde_json::from_str(&file::text(&file::read(path)?))
        .map_err(|error| Flaw::new(format!("is not a take: {error}")).in_file(path))?;
    take.check().map_err(|error| Flaw::new(error).in_file(path))?;
    Ok(take)
}
