//! The manual's pages, so that `cargo test` compiles their code.

#[doc = include_str!("../../../docs/automap.md")]
struct Automap;
#[doc = include_str!("../../../docs/bake.md")]
struct Bake;
#[doc = include_str!("../../../docs/audit.md")]
struct Audit;
#[doc = include_str!("../../../docs/character.md")]
struct Character;
#[doc = include_str!("../../../docs/vault.md")]
struct Vault;
#[doc = include_str!("../../../docs/hand.md")]
struct Hand;
