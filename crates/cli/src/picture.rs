//! Plans as SVG or PNG files.

use std::path::{Path, PathBuf};

use resvg::{tiny_skia, usvg};

use crate::Outcome;

fn is(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn path(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| is(path, "png") || is(path, "svg"))
        .ok_or("the name must end in .png or .svg")
}

/// The bytes of a picture, in the format that its name asks for.
pub fn encode(svg: String, path: &Path) -> Outcome<Vec<u8>> {
    if is(path, "svg") {
        return Ok(svg.into_bytes());
    }
    // The fonts are built in, so that a picture is the same on every machine.
    let mut fonts = usvg::fontdb::Database::new();
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(<[u8]>::to_vec)
        .into_iter()
        .for_each(|font| fonts.load_font_data(font));
    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..Default::default() };
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers)?;
    let size = tree.size().to_int_size();
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("the picture is too large")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
