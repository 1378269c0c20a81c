//! A property's text, as a reflected value.

use std::{any::TypeId, fmt};

use bevy::{
    asset::{AssetPath, ReflectHandle},
    prelude::*,
    reflect::{
        ReflectFromReflect, TypeInfo, TypeRegistration, TypeRegistry,
        serde::{ReflectDeserializerProcessor, TypedReflectDeserializer},
        structs::{DynamicStruct, StructInfo},
    },
};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, MapAccess, Visitor},
};
use serde_json::Value;

type Made = Box<dyn PartialReflect>;

/// Reads a node by its name, an asset by its path, a colour as `#rrggbb`, and a struct as changes to its default.
pub struct Words<'a> {
    pub names: &'a [(Entity, String)],
    pub assets: &'a AssetServer,
}

/// Reads the fields of a struct that are written, and those of any struct among them. Bevy's own reader would
/// drop an inner one that is not whole, without a word.
struct Changes<'a, 'b> {
    info: &'static StructInfo,
    registry: &'a TypeRegistry,
    words: &'a mut Words<'b>,
}

/// Vectors and the like are structs too, and have a way of their own to be read.
fn fields_of(kind: &TypeRegistration) -> Option<&'static StructInfo> {
    let info = kind.type_info().as_struct().ok();
    info.filter(|info| !info.type_path().starts_with("glam::") && info.field_len() > 0)
}

impl<'de> DeserializeSeed<'de> for Changes<'_, '_> {
    type Value = Made;

    fn deserialize<D: Deserializer<'de>>(self, text: D) -> Result<Made, D::Error> {
        text.deserialize_struct(
            self.info.type_path_table().ident().unwrap_or_default(),
            self.info.field_names(),
            self,
        )
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Field {
    Named(String),
}

impl<'de> Visitor<'de> for Changes<'_, '_> {
    type Value = Made;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "fields, as in (name: value)")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Made, A::Error> {
        let (Self { info, registry, words }, mut changes) = (self, DynamicStruct::default());
        while let Some(Field::Named(name)) = map.next_key()? {
            let kind = info.field(&name).and_then(|field| registry.get(field.type_id()));
            let kind = kind.ok_or_else(|| {
                A::Error::custom(format!("it has no `{name}`, but has {}", info.field_names().join(", ")))
            })?;
            let value = match fields_of(kind) {
                Some(info) => map.next_value_seed(Changes { info, registry, words })?,
                None => {
                    map.next_value_seed(TypedReflectDeserializer::with_processor(kind, registry, words))?
                }
            };
            changes.insert_boxed(name, value);
        }
        Ok(Box::new(changes))
    }
}

fn usual(kind: &TypeRegistration) -> Option<Made> {
    kind.data::<ReflectDefault>().map(|own| own.default().into_partial_reflect())
}

fn whole(kind: &TypeRegistration, changes: &dyn PartialReflect) -> Result<Made, String> {
    match usual(kind) {
        Some(mut usual) => usual.try_apply(changes).map(|()| usual).map_err(|error| error.to_string()),
        None => {
            let made = kind.data::<ReflectFromReflect>().and_then(|own| own.from_reflect(changes));
            made.map(PartialReflect::into_partial_reflect)
                .ok_or("it has no default, and so needs every field".into())
        }
    }
}

impl ReflectDeserializerProcessor for Words<'_> {
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        kind: &TypeRegistration,
        registry: &TypeRegistry,
        text: D,
    ) -> Result<Result<Made, D>, D::Error> {
        Ok(Ok(if kind.type_id() == TypeId::of::<Entity>() {
            let name = String::deserialize(text)?;
            let found = self.names.iter().find(|(_, own)| *own == name);
            Box::new(found.ok_or_else(|| D::Error::custom(format!("no node is named `{name}`")))?.0)
        } else if kind.type_id() == TypeId::of::<Color>() {
            Box::new(Color::from(Srgba::hex(String::deserialize(text)?).map_err(D::Error::custom)?))
        } else if let Some(handle) = kind.data::<ReflectHandle>() {
            let path =
                AssetPath::try_parse(&String::deserialize(text)?).map_err(D::Error::custom)?.into_owned();
            handle
                .typed(self.assets.load_builder().load_erased(handle.asset_type_id(), path))
                .into_partial_reflect()
        } else if let Some(info) = fields_of(kind) {
            whole(kind, &*Changes { info, registry, words: self }.deserialize(text)?)
                .map_err(D::Error::custom)?
        } else {
            return Ok(Err(text));
        }))
    }
}

pub fn component(
    kind: &TypeRegistration,
    value: &Value,
    registry: &TypeRegistry,
    words: &mut Words,
) -> Result<Made, String> {
    let text = match value {
        Value::String(text) => text.trim(),
        Value::Array(_) | Value::Object(_) => return Err("its value must be a string".into()),
        // Blender gives a new property a number, which stands for the default.
        _ => "",
    };
    if text.is_empty() {
        return usual(kind).ok_or("it has no default, and so needs a value".into());
    }
    let is_complete = matches!(kind.type_info(), TypeInfo::Enum(_)) || text.starts_with('(');
    let text = if is_complete { text.into() } else { format!("({text})") };
    let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let mut reader =
        ron::Deserializer::from_str_with_options(&text, &options).map_err(|error| error.to_string())?;
    let made = TypedReflectDeserializer::with_processor(kind, registry, words).deserialize(&mut reader);
    let made = made.and_then(|made| reader.end().map(|()| made));
    made.map_err(|error| error.to_string().split(" (stack: ").next().unwrap_or_default().to_owned())
}
