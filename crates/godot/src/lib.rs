//! Setpiece's mechanics as nodes for Godot 4.
//!
//! Each node is a shell around a step of the core. It sees the scene through [`world`], which mirrors Godot's colliders.
//! The doc comments on classes, properties, functions and signals become Godot's own help pages.
//!
//! Three habits keep the nodes safe from whatever a script does:
//!
//! - Signals are emitted deferred, so that a handler which frees the node finds no Rust code on the stack.
//! - Other nodes are held as a [`NodeRef`](shell::refs::NodeRef), which is empty once its node has been freed.
//! - Every class is a tool class, for its configuration warnings, and does nothing else in the editor.

mod assembly;
mod attention;
mod audit;
mod automap;
mod crawler;
mod level;
mod player;
mod scene;
mod shell;
mod spell;
mod vault;
mod world;

/// The entry point that Godot calls.
#[allow(
    unsafe_code,
    missing_docs,
    reason = "the trait is unsafe because Godot runs scripts that Rust cannot check"
)]
mod entry {
    use godot::prelude::*;

    struct Setpiece;

    #[gdextension(entry_symbol = setpiece_init)]
    unsafe impl ExtensionLibrary for Setpiece {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::shell::models::forget_all();
                crate::shell::job::join_abandoned();
            }
        }
    }
}
