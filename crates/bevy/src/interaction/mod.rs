//! Using things. Add [`InteractPlugin`], and put a [`Viewer`](crate::viewer::Viewer) on the camera.
//!
//! An [`Interactable`] shows a prompt, an [`Inspectable`] is picked up and read, and a [`TriggerVolume`]
//! notices who comes in. [`Outlines`] are for anything of your own as well.

mod focus;
mod inspect;
mod outlines;
mod prompt;
mod trigger;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};
pub use setpiece::interaction::{FocusConfig, InspectConfig};

pub use self::{
    focus::{Focus, Interactable, Interacted},
    inspect::{InspectEvent, Inspectable, Inspecting},
    outlines::Outlines,
    trigger::{TriggerEvent, TriggerVolume, Visitor},
};
use crate::{meshes::MeshesPlugin, save::Keep, theme::ThemePlugin, viewer::ViewerSystems};

/// The focus, its prompt, outlines, inspection and trigger volumes.
pub struct InteractPlugin;

/// In `Update`: all that sends this module's events. Run after it to get them in the same frame.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct InteractionSystems;

impl Plugin for InteractPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, MeshesPlugin);
        crate::add_once(app, ThemePlugin);
        if app.get_sub_app(bevy::render::RenderApp).is_some() {
            crate::add_once(app, bevy_mod_outline::OutlinePlugin::JUMP_FLOOD);
        }
        let steps = (focus::list, focus::choose, inspect::step, inspect::begin, trigger::step).chain();
        let lifting =
            inspect::lift.after(TransformSystems::Propagate).before(VisibilitySystems::CheckVisibility);
        app.init_resource::<Focus>()
            .init_resource::<Outlines>()
            .init_resource::<inspect::Lifted>()
            .add_message::<Interacted>()
            .add_message::<InspectEvent>()
            .add_message::<TriggerEvent>()
            .keep_component::<trigger::Spent>("trigger")
            .keep::<Inspectable, _>("inspection", inspect::save, inspect::restore)
            .add_systems(First, inspect::lower)
            .add_systems(Update, steps.in_set(InteractionSystems))
            .add_systems(
                PostUpdate,
                (prompt::draw, inspect::draw, inspect::light, outlines::draw).in_set(ViewerSystems::Overlay),
            )
            .add_systems(PostUpdate, lifting);
    }
}
