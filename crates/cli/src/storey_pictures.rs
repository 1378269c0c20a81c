//! `setpiece bake --storey-pictures`: a picture of each storey for a game's own map, and their index.

use std::path::{Path, PathBuf};

use clap::Args;
use setpiece::automap::Automap;
use setpiece_level::{Output, StoreyPictures};

use crate::{Outcome, picture};

#[derive(Args)]
pub struct StoreyPictureFlags {
    /// For a game's own map: draw each storey bare and without secrets, as NAME-1.png and so on, with their heights and
    /// transform in NAME.json
    #[arg(long, value_name = "NAME.png|NAME.svg", value_parser = picture::path)]
    storey_pictures: Option<PathBuf>,
    /// The scale of those pictures
    #[arg(
        long,
        value_name = "N",
        default_value_t = 16.0,
        requires = "storey_pictures",
        allow_hyphen_values = true,
        alias = "pixels-per-meter"
    )]
    pixels_per_metre: f32,
}

/// A file that is yet to be written.
pub struct Pending {
    pub path: PathBuf,
    pub kind: Output<'static>,
    pub bytes: Vec<u8>,
}

impl StoreyPictureFlags {
    pub fn are_wanted(&self) -> bool {
        self.storey_pictures.is_some()
    }

    /// The pictures of a map, and then their index.
    pub fn files(&self, map: &Automap) -> Outcome<Vec<Pending>> {
        let Some(name) = &self.storey_pictures else { return Ok(Vec::new()) };
        let pictures = StoreyPictures::new(map, self.pixels_per_metre)
            .map_err(|error| format!("--pixels-per-metre: {error}"))?;
        let mut files = Vec::new();
        let mut file_names = Vec::new();
        for storey in 0..map.storeys.len() {
            let file_name = numbered(name, storey + 1);
            let path = name.with_file_name(&file_name);
            let bytes = picture::encode(&path, pictures.svg(storey))?;
            files.push(Pending { path, kind: Output::Picture, bytes });
            file_names.push(file_name);
        }
        let bytes = pictures.index_json(&file_names).into_bytes();
        files.push(Pending { path: name.with_extension("json"), kind: Output::StoreyIndex, bytes });
        Ok(files)
    }
}

/// A file's name, without its folders, and with a number before its extension.
fn numbered(path: &Path, number: usize) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    format!("{stem}-{number}.{extension}")
}
