//! Puts the dock and the gizmos in the editor. Godot starts this by itself, so the add-on does not have to be enabled.

use godot::classes::{
    Control, EditorNode3DGizmoPlugin, EditorPlugin, GDScript, IEditorPlugin, editor_plugin::DockSlot,
};

use crate::shell::prelude::*;

const DOCK_SCENE: &str = "res://addons/setpiece/dock.tscn";
const GIZMO_SCRIPT: &str = "res://addons/setpiece/gizmos.gd";

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct SetpieceEditorPlugin {
    base: Base<EditorPlugin>,
    dock: NodeRef<Control>,
    gizmos: Option<Gd<EditorNode3DGizmoPlugin>>,
}

#[godot_api]
impl IEditorPlugin for SetpieceEditorPlugin {
    fn enter_tree(&mut self) {
        let Some(mut dock) =
            try_load::<PackedScene>(DOCK_SCENE).ok().and_then(|scene| scene.try_instantiate_as::<Control>())
        else {
            return godot_error!("Setpiece has no dock, since {DOCK_SCENE} cannot be loaded");
        };
        self.dock = NodeRef::new(&dock);
        self.gizmos = try_load::<GDScript>(GIZMO_SCRIPT)
            .ok()
            .and_then(|mut script| script.instantiate(&[]).try_to().ok());
        if let Some(gizmos) = self.gizmos.clone() {
            self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        }
        let mut base = self.base_mut();
        base.connect("scene_changed", &dock.callable("clear").unbind(1));
        dock.set("undo_redo", &base.get_undo_redo().to_variant());
        base.add_control_to_dock(DockSlot::RIGHT_UL, &dock);
    }

    fn exit_tree(&mut self) {
        if let Some(gizmos) = self.gizmos.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
        if let Some(dock) = self.dock.get() {
            self.base_mut().remove_control_from_docks(&dock);
            dock.free();
        }
    }
}
