//! The C header. cbindgen makes each section by itself, so that a mechanic's types stand beside its functions.

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, SortKey, Style};

use crate::{Result, section::Section};

const OPENING: &str = include_str!("opening.h");
const CLOSING: &str = "#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
const LINE_LENGTH: usize = 120;

pub fn generate(sections: &[Section]) -> Result<String> {
    let mut header = OPENING.to_owned();
    for section in sections {
        header.push_str(&format!("\n// {}\n", "=".repeat(LINE_LENGTH - 3)));
        for line in &section.heading {
            header.push_str(&format!("//{line}\n"));
        }
        header.push('\n');
        header.push_str(declarations(section)?.trim());
        header.push('\n');
    }
    Ok(format!("{header}\n{CLOSING}"))
}

fn declarations(section: &Section) -> Result<String> {
    let mut config = Config {
        language: Language::C,
        style: Style::Type,
        documentation_style: DocumentationStyle::Cxx,
        no_includes: true,
        usize_is_size_t: true,
        sort_by: SortKey::None,
        line_length: LINE_LENGTH,
        tab_width: 4,
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    config.export.include.clone_from(&section.types);
    let mut text = Vec::new();
    Builder::new().with_config(config).with_src(&section.path).generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}
