//! The two built-in models. They are inside the library, so a game needs no import and no export setting for them.

use std::cell::RefCell;

use godot::{
    classes::{GltfDocument, GltfState},
    prelude::*,
};

#[derive(Clone, Copy)]
pub enum Model {
    Creature,
    Mannequin,
}

thread_local! {
    static SCENES: RefCell<[Option<Gd<PackedScene>>; 2]> = RefCell::default();
}

impl Model {
    /// A new copy of it, which faces -Z as Godot's nodes do.
    pub fn instantiate(self) -> Option<Gd<Node3D>> {
        let known = SCENES.with_borrow(|scenes| scenes[self as usize].clone());
        let scene = known.or_else(|| self.load())?;
        SCENES.with_borrow_mut(|scenes| scenes[self as usize] = Some(scene.clone()));
        let mut model = scene.try_instantiate_as::<Node3D>()?;
        model.set_rotation(Vector3::UP * std::f32::consts::PI);
        Some(model)
    }

    fn load(self) -> Option<Gd<PackedScene>> {
        /// Keys in a second of each clip. The root motion of a vault is read from them.
        const BAKE_RATE: f32 = 60.0;
        let bytes: &[u8] = match self {
            Self::Creature => include_bytes!("../../../bevy/src/crawler/creature.glb"),
            Self::Mannequin => include_bytes!("../../../bevy/src/rig/mannequin.glb"),
        };
        let mut document = GltfDocument::new_gd();
        let state = GltfState::new_gd();
        document.append_from_buffer(&PackedByteArray::from(bytes), "", &state);
        let root =
            document.generate_scene_ex(&state).bake_fps(BAKE_RATE).remove_immutable_tracks(false).done()?;
        let mut scene = PackedScene::new_gd();
        scene.pack(&root);
        root.free();
        Some(scene)
    }
}

/// Lets go of the scenes, which must happen before Godot shuts its servers down.
pub fn forget_all() {
    SCENES.take();
}
