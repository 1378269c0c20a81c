//! What every plugin brings, and what lets them be added in any order and run with no renderer.

use std::any::TypeId;

use bevy::{
    camera::visibility::{VisibilityPlugin, VisibilitySystems},
    mesh::skinning::SkinnedMeshInverseBindposes,
    platform::collections::HashSet,
    prelude::*,
    world_serialization::WorldInstanceSpawner,
};

use crate::{config, input, overlay, pause, save, seat, theme, viewer, words};

/// The plugins that have been built.
#[derive(Resource, Default)]
struct Built(HashSet<TypeId>);

/// Whether a plugin is added for the first time. One that another has brought may be added again by the game.
pub fn is_first<P: Plugin>(app: &mut App) -> bool {
    if !app.world().contains_resource::<Built>() {
        app.init_resource::<Built>().add_plugins(BasePlugin);
    }
    app.world_mut().resource_mut::<Built>().0.insert(TypeId::of::<P>())
}

/// Makes a type a plugin that may be added any number of times, and is built once by a function.
macro_rules! plugin {
    ($plugin:ty, $build:path) => {
        impl bevy::app::Plugin for $plugin {
            fn build(&self, app: &mut bevy::app::App) {
                if crate::base::is_first::<Self>(app) {
                    $build(app);
                }
            }

            fn is_unique(&self) -> bool {
                false
            }
        }
    };
}

pub(crate) use plugin;

/// For a plugin that loads files. `MinimalPlugins` has no assets.
pub fn need_assets(app: &mut App) {
    if !app.world().contains_resource::<AssetServer>() {
        app.add_plugins(AssetPlugin::default());
    }
}

/// Seats, input, words, the viewer, the pause and snapshots.
pub struct BasePlugin;

impl Plugin for BasePlugin {
    fn build(&self, app: &mut App) {
        config::plugin(app);
        seat::plugin(app);
        input::plugin(app);
        words::plugin(app);
        theme::plugin(app);
        overlay::plugin(app);
        viewer::plugin(app);
        pause::plugin(app);
        save::plugin(app);
    }

    /// By now the game has added all that it is going to, so what is still missing is a server's.
    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<AssetServer>() {
            AssetPlugin::default().build(app);
        }
        fill_in_asset::<Mesh>(app);
        fill_in_asset::<Image>(app);
        fill_in_asset::<StandardMaterial>(app);
        fill_in_asset::<Gltf>(app);
        fill_in_asset::<AnimationClip>(app);
        fill_in_asset::<SkinnedMeshInverseBindposes>(app);
        app.init_resource::<WorldInstanceSpawner>();
        if !app.is_plugin_added::<TransformPlugin>() {
            TransformPlugin.build(app);
        }
        if !app.is_plugin_added::<VisibilityPlugin>() {
            let stand_ins = (bevy::camera::visibility::calculate_bounds, propagate_visibility);
            app.add_systems(PostUpdate, stand_ins.in_set(VisibilitySystems::VisibilityPropagate));
        }
        words::add_loader(app);
        theme::add_font(app);
    }
}

fn fill_in_asset<A: Asset>(app: &mut App) {
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
}

/// A hidden thing cannot be used or looked at, on a server too.
fn propagate_visibility(
    mut things: Query<(Entity, &mut InheritedVisibility)>,
    visibilities: Query<&Visibility>,
    parents: Query<&ChildOf>,
) {
    for (entity, mut inherited) in &mut things {
        let lineage = [entity].into_iter().chain(parents.iter_ancestors(entity));
        let decisive =
            visibilities.iter_many(lineage).find(|visibility| **visibility != Visibility::Inherited);
        let is_hidden = decisive == Some(&Visibility::Hidden);
        inherited.set_if_neq(if is_hidden {
            InheritedVisibility::HIDDEN
        } else {
            InheritedVisibility::VISIBLE
        });
    }
}
