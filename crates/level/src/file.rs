//! Reading and writing whole files.

use std::{
    borrow::Cow,
    fs, io,
    io::{Read, Write},
    path::Path,
};

use crate::{FileError, error::Flaw, limits};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    // A pipe or a device has no length to ask for, and may have no end.
    let (mut bytes, most) = (Vec::new(), limits::BYTES.most as u64 + 1);
    let read = fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map_err(|error| format!("cannot be read: {error}"))
        .and_then(|length| limits::BYTES.check(length))
        .map_err(|cause| Flaw::new(cause).in_file(path))?;
    Ok(bytes)
}

pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Replaces a file whole, or leaves it as it was. Missing folders are made. A link is followed, and a pipe or a
/// device is written to.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), FileError> {
    let path = path.as_ref();
    let write = || -> io::Result<()> {
        if fs::metadata(path).is_ok_and(|there| !there.is_file()) {
            return fs::write(path, bytes);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        // Made by `File`, so that it gets a plain file's permissions and not a temporary one's.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        draft.write_all(bytes)?;
        draft.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Flaw::new(format!("cannot be written: {error}")).in_file(path))
}
