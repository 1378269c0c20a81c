//! Using things. Add [`InteractPlugin`], and put a [`Viewer`](crate::viewer::Viewer) on the camera.
//!
//! An [`Interactable`] shows a prompt, an [`Inspectable`] is picked up and read, and a [`TriggerVolume`]
//! notices who comes in. [`Outlines`] are for anything of your own as well.

mod card;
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
use crate::{
    events::AddEntityMessage,
    meshes::MeshesPlugin,
    pause::is_playing,
    save::{Keep, KeepInWorld},
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::InitPerSeat,
};

/// The focus, its prompt, outlines, inspection and trigger volumes.
pub struct InteractPlugin;

/// In `Update`: all that sends this module's events. Run after it to get them in the same frame.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct InteractionSystems;

crate::base::plugin!(InteractPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    let is_drawn = app.get_sub_app(bevy::render::RenderApp).is_some();
    if is_drawn && !app.is_plugin_added::<bevy_mod_outline::OutlinePlugin>() {
        app.add_plugins(bevy_mod_outline::OutlinePlugin::JUMP_FLOOD);
    }
    let steps = (focus::list, focus::choose, inspect::step, inspect::begin, trigger::step.run_if(is_playing));
    app.add_plugins(MeshesPlugin)
        .init_per_seat::<Focus>()
        .init_resource::<Outlines>()
        .init_resource::<inspect::Lifted>()
        .add_entity_message::<Interacted>()
        .add_entity_message::<InspectEvent>()
        .add_entity_message::<TriggerEvent>()
        .keep::<Interactable, _>("user", focus::save_user, focus::restore_user)
        .keep::<TriggerVolume, _>("trigger", trigger::save, trigger::restore)
        .keep_in_world::<TriggerVolume, _>("visitors", trigger::save_visitors, trigger::restore_visitors)
        .keep::<Inspectable, _>("inspection", inspect::save, inspect::restore)
        .add_in_turn(Reset, Turn::Interaction, inspect::lower)
        .add_in_turn(Attend, Turn::Interaction, steps.in_set(InteractionSystems))
        .add_in_turn(
            Draw,
            Turn::Interaction,
            (prompt::draw, prompt::place, card::draw, card::light, outlines::draw),
        )
        .add_in_turn(Explore, Turn::Interaction, inspect::lift.before(VisibilitySystems::CheckVisibility));
}
