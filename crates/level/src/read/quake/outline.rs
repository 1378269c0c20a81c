//! The classes of a map, and which of them the reader knows.

use glam::{Affine3A, Vec3};

use super::{
    Entity, brush,
    classes::{self, Reading},
    drop_omitted_layers, syntax,
};
use crate::{
    Bounds, Level,
    error::Flaw,
    read::outline::{BuiltIn, Entry, Label},
};

pub fn outline(text: &str) -> Result<Vec<Entry>, Flaw> {
    let mut entities = syntax::parse(text)?;
    drop_omitted_layers(&mut entities);
    let mut entries = Vec::new();
    for entity in &entities {
        let Some(class) = entity.get("classname") else { continue };
        let has_geometry = !entity.brushes.is_empty();
        // A key that begins with an underscore is the editor's or the compiler's.
        let keys =
            entity.keys.iter().filter(|(key, value)| !key.starts_with('_') && !value.trim().is_empty());
        entries.push(Entry {
            class: class.into(),
            label: Label::EntityClass,
            has_geometry,
            built_in: built_in(class, has_geometry, entity.get("key").is_some()),
            properties: keys.map(|&(key, value)| (key.trim_end().into(), value.trim().into())).collect(),
            place: format!("line {}", entity.line),
        });
    }
    Ok(entries)
}

/// What the reader makes of a class. It is found by reading a specimen, so that no second list of classes is kept.
pub fn built_in(class: &str, has_brushes: bool, has_key: bool) -> BuiltIn {
    let keys = vec![("classname", class), ("angle", "90"), ("key", if has_key { "red" } else { "" })];
    let source = syntax::Entity { line: 0, keys, brushes: Vec::new(), patches: 0 };
    let mut specimen =
        Entity { source: &source, class, role: None, shapes: Vec::new(), flags: 0, pivot: None, scale: 1.0 };
    if has_brushes {
        specimen.shapes.push(brush::cuboid(
            Bounds { min: Vec3::ZERO, max: Vec3::ONE },
            Affine3A::IDENTITY,
            0,
        ));
    }
    match classes::read(&specimen, &[], &mut Level::default()) {
        // Its flags make it one of the other boxes of ammo, so the rules need no line for it.
        _ if class == "item_weapon" => BuiltIn::Understood,
        Ok(Reading::Thing(thing)) => BuiltIn::Thing(thing.kind),
        Ok(Reading::NoThing) if classes::is_decor(class) => BuiltIn::PassedOver,
        Ok(Reading::NoThing) => BuiltIn::Understood,
        Ok(Reading::Unknown) | Err(_) => BuiltIn::Unknown,
    }
}
