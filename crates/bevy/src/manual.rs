//! The manual's pages, so that `cargo test` compiles their code.

#[doc = include_str!("../../../docs/automap.md")]
struct Automap;
#[doc = include_str!("../../../docs/bake.md")]
struct Bake;
#[doc = include_str!("../../../docs/audit.md")]
struct Audit;
