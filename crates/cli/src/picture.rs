//! Plans as SVG or PNG files.

use std::path::{Path, PathBuf};

use resvg::{tiny_skia, usvg};
use setpiece_level::write_file;

use crate::Outcome;

fn is(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub fn path(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| is(path, "png") || is(path, "svg"))
        .ok_or("the name must end in .png or .svg")
}

/// Draws a picture if one was asked for, in the format that its name says.
pub fn write(path: Option<&Path>, draw: impl FnOnce() -> String) -> Outcome<()> {
    let Some(path) = path else { return Ok(()) };
    Ok(write_file(path, &encode(path, draw())?)?)
}

/// A picture's bytes, in the format that its name says.
pub fn encode(path: &Path, svg: String) -> Outcome<Vec<u8>> {
    if is(path, "svg") { Ok(svg.into_bytes()) } else { png(&svg) }
}

fn png(svg: &str) -> Outcome<Vec<u8>> {
    // The fonts are built in, so that a picture is the same on every machine.
    let mut fonts = usvg::fontdb::Database::new();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_data(font.to_vec());
    }
    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let size = tree.size().to_int_size();
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("the picture is too large")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
