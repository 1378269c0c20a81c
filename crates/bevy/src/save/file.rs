//! A file that a crash cannot spoil.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// A JSON file with a version. It is replaced whole, and the one before it is kept beside it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SaveFile {
    path: PathBuf,
    version: u32,
}

/// What a [`SaveFile`] held.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The newest that is whole. None if there is none.
    pub value: Option<T>,
    /// The version that `value` was written in, by which an older one can be brought up to date.
    pub version: Option<u32>,
    /// Where each damaged one has been put aside. With any, `value` is from the save before.
    pub damaged: Vec<PathBuf>,
}

/// A file that cannot be used, and has been left as it is.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct SaveFileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub cause: io::Error,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

impl SaveFile {
    /// At a path, in a version of your own format.
    pub fn new(path: impl Into<PathBuf>, version: u32) -> Self {
        Self { path: path.into(), version }
    }

    /// Replaces it. Missing folders are made.
    pub fn write(&self, data: &impl Serialize) -> Result<(), SaveFileError> {
        let write = || {
            fs::create_dir_all(std::path::absolute(&self.path)?.with_file_name(""))?;
            let draft = self.path.with_added_extension("new");
            let mut file = fs::File::create(&draft)?;
            file.write_all(&serde_json::to_vec(&Envelope { version: self.version, data })?)?;
            file.sync_all()?;
            if self.path.exists() {
                fs::rename(&self.path, self.path.with_added_extension("old"))?;
            }
            fs::rename(draft, &self.path)
        };
        write().map_err(|cause| SaveFileError { path: self.path.clone(), cause })
    }

    /// Reads it, or else the one before it. One from a later version is an error: do not write over that.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Loaded<T>, SaveFileError> {
        self.read_if(|_| true)
    }

    /// As [`read`](Self::read), and one that fails a test of yours is damaged too.
    pub fn read_if<T: DeserializeOwned>(
        &self,
        is_whole: impl Fn(&T) -> bool,
    ) -> Result<Loaded<T>, SaveFileError> {
        let mut loaded = Loaded { value: None, version: None, damaged: Vec::new() };
        for path in [self.path.clone(), self.path.with_added_extension("old")] {
            if loaded.value.is_none() && path.exists() {
                self.read_into(&path, &is_whole, &mut loaded)
                    .map_err(|cause| SaveFileError { path, cause })?;
            }
        }
        Ok(loaded)
    }

    fn read_into<T: DeserializeOwned>(
        &self,
        path: &Path,
        is_whole: impl Fn(&T) -> bool,
        loaded: &mut Loaded<T>,
    ) -> io::Result<()> {
        let bytes = fs::read(path)?;
        let envelope = serde_json::from_slice::<Envelope<serde_json::Value>>(
            bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes),
        );
        let version = envelope.as_ref().map(|envelope| envelope.version).ok();
        if let Some(version) = version.filter(|&version| version > self.version) {
            return Err(io::Error::other(format!(
                "it has version {version}, and this release reads up to {}",
                self.version
            )));
        }
        loaded.value = envelope.and_then(|own| T::deserialize(own.data)).ok().filter(is_whole);
        loaded.version = version.filter(|_| loaded.value.is_some());
        let mut free = (1..)
            .map(|number| self.path.with_added_extension(format!("damaged-{number}")))
            .filter(|own| !own.exists());
        if let (None, Some(aside)) = (&loaded.value, free.next()) {
            fs::rename(path, &aside)?;
            loaded.damaged.push(aside);
        }
        Ok(())
    }
}
