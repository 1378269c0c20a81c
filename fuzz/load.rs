//! Fuzzes the loader that `KIND` names, as in `KIND=map cargo fuzz run -s none load DIR`. Put samples in `DIR`.

#![no_main]

#[path = "../crates/level/tests/level/loaders.rs"]
mod loaders;

use std::sync::LazyLock;

static LOAD: LazyLock<fn(&[u8]) -> bool> = LazyLock::new(|| {
    let (kind, kinds) = (std::env::var("KIND").unwrap_or_default(), loaders::LOADERS.map(|own| own.0));
    loaders::LOADERS.iter().find(|own| own.0 == kind).unwrap_or_else(|| panic!("set KIND to one of {kinds:?}")).2
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    LOAD(bytes);
});
