//! The raw layer of the C# binding. csbindgen makes it, and then its types are given C#'s manners, so that the
//! hand-written layer can pass them straight on to users.

use std::{fs, path::Path};

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use regex::{Captures, Regex};

use crate::{Result, section::Section};

/// What C# wraps in a class of its own: the handles that need disposing, and the structs that hold pointers. These keep
/// their C names, and are internal.
const WRAPPED: [&str; 22] = [
    "SpContext",
    "SpShape",
    "SpScene",
    "SpLevel",
    "SpMap",
    "SpFog",
    "SpAudit",
    "SpWorld",
    "SpVaulter",
    "SpContextDef",
    "SpNodeDef",
    "SpLevelDef",
    "SpLevelInfo",
    "SpMapInfo",
    "SpAuditInfo",
    "SpThing",
    "SpMarker",
    "SpFinding",
    "SpFogUpdate",
    "SpCallbacks",
    "SpPart",
    "SpResult",
];

/// The types that .NET has already, and those whose plain names Unity or System.Reflection has taken.
const RENAMED: [(&str, &str); 7] = [
    ("SpVec3", "Vector3"),
    ("SpQuat", "Quaternion"),
    ("SpTransform", "Placement"),
    ("SpCamera", "Viewpoint"),
    ("SpEvent", "WorldEvent"),
    ("SpAssembly", "Puzzle"),
    ("SpAssemblyDef", "PuzzleDef"),
];

fn csharp_name(c_name: &str) -> &str {
    if WRAPPED.contains(&c_name) {
        return c_name;
    }
    match RENAMED.iter().find(|(name, _)| *name == c_name) {
        Some((_, renamed)) => renamed,
        None => c_name.trim_start_matches("Sp"),
    }
}

pub fn generate(sections: &[Section], scratch: &Path) -> Result<String> {
    let path = scratch.join("Native.g.cs");
    let mut builder = csbindgen::Builder::default()
        .csharp_namespace("Setpiece")
        .csharp_import_namespace("System.Numerics")
        .csharp_class_name("Native")
        .csharp_dll_name("setpiece")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("SP_"));
    for section in sections {
        builder = builder.input_extern_file(&section.path).always_included_types(&section.types);
    }
    builder.generate_csharp_file(&path)?;
    polish(&fs::read_to_string(path)?)
}

fn replace(text: &str, pattern: &str, with: impl FnMut(&Captures) -> String) -> Result<String> {
    Ok(Regex::new(pattern)?.replace_all(text, with).into_owned())
}

fn polish(raw: &str) -> Result<String> {
    // The header documents the functions, and users never see them.
    let mut text = replace(raw, r"(?m)(?:^ +///.*\n)+( +\[DllImport)", |found| found[1].to_owned())?;
    text =
        replace(&text, r"(?m)(?:^    ///.*\n)*^.*\n^.* struct Sp(?:Vec3|Quat)\n(?s:.*?)^    \}\n\n", |_| {
            String::new()
        })?;
    text = replace(&text, r"internal (?:unsafe )?(partial struct|enum) (Sp\w+)", |found| {
        let is_wrapped = WRAPPED.contains(&&found[2]);
        if is_wrapped { found[0].to_owned() } else { format!("public {} {}", &found[1], &found[2]) }
    })?;
    text = replace(&text, r"\bSp[A-Z]\w+", |found| csharp_name(&found[0]).to_owned())?;

    text = replace(&text, r"(?m)(?:^ +///.*\n)+ +public nuint size;", |_| {
        "        internal nuint Size;".into()
    })?;
    text = replace(&text, r"(?m)^( +public [\w*]+) @?([a-z]\w*);", |found| {
        format!("{} {};", &found[1], found[2].to_upper_camel_case())
    })?;
    // A struct with a `bool` in it cannot be passed by pointer under every runtime, so each is kept as a byte.
    text = replace(&text, r"\[MarshalAs\(UnmanagedType.U1\)\] public bool @?(\w+);", |found| {
        let property = found[1].to_upper_camel_case();
        let field = found[1].to_lower_camel_case();
        format!(
            "public bool {property} {{ readonly get => {field} != 0; set => {field} = value ? (byte)1 : (byte)0; }}\n        \
             private byte {field};"
        )
    })?;
    text = replace(&text, r"`(sp_)?([a-z]\w*)`", |found| {
        let is_field = found.get(1).is_none();
        if is_field {
            format!("<c>{}</c>", found[2].to_upper_camel_case())
        } else {
            format!("<c>sp_{}</c>", &found[2])
        }
    })?;
    Ok(text.replace("`SP_NONE`", "<c>Library.None</c>"))
}
