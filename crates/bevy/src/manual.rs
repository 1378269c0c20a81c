//! The manual's pages, so that `cargo test` compiles their code.

#[doc = include_str!("../../../docs/automap.md")]
struct Automap;
#[doc = include_str!("../../../docs/bake.md")]
struct Bake;
#[doc = include_str!("../../../docs/audit.md")]
struct Audit;
#[doc = include_str!("../../../docs/character.md")]
struct Character;
#[doc = include_str!("../../../docs/logic.md")]
struct Logic;
#[doc = include_str!("../../../docs/vault.md")]
struct Vault;
#[doc = include_str!("../../../docs/hand.md")]
struct Hand;
#[doc = include_str!("../../../docs/crawler.md")]
struct Crawler;
#[doc = include_str!("../../../docs/attention.md")]
struct Attention;
#[doc = include_str!("../../../docs/sound.md")]
struct Sound;
#[doc = include_str!("../../../docs/dialogue.md")]
struct Dialogue;
#[doc = include_str!("../../../docs/seek.md")]
struct Seek;
#[doc = include_str!("../../../docs/cutscene.md")]
struct Cutscene;
#[doc = include_str!("../../../docs/assembly.md")]
struct Assembly;
#[doc = include_str!("../../../docs/sequence.md")]
struct Sequence;
#[doc = include_str!("../../../docs/saving.md")]
struct Saving;
#[doc = include_str!("../../../docs/vr.md")]
struct Vr;
#[doc = include_str!("../../../docs/scaling.md")]
struct Scaling;
#[doc = include_str!("../../../docs/hole.md")]
struct Hole;
#[doc = include_str!("../../../docs/parts.md")]
struct Parts;
#[doc = include_str!("../../../docs/achievements.md")]
struct Achievements;
#[doc = include_str!("../../../docs/start.md")]
struct Start;
#[doc = include_str!("../../../docs/engines.md")]
struct Engines;
#[doc = include_str!("../../../docs/collision.md")]
struct Collision;
#[doc = include_str!("../../../docs/own-game.md")]
struct OwnGame;
#[doc = include_str!("../../../docs/changing-level.md")]
struct ChangingLevel;
#[doc = include_str!("../../../docs/pausing.md")]
struct Pausing;
#[doc = include_str!("../../../docs/translating.md")]
struct Translating;
#[doc = include_str!("../../../docs/players.md")]
struct Players;
#[doc = include_str!("../../../docs/input.md")]
struct Input;
#[doc = include_str!("../../../docs/frame.md")]
struct Frame;
