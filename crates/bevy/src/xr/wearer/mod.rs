//! All that a headset's wearer does with their [`Hands`](crate::tracking::Hands), and what only they are shown.
//!
//! None of it needs a runtime, so a test can play by writing the hands itself.

mod buttons;
mod hands;
mod panels;
mod pointer;
mod travel;

use bevy::{light::NotShadowCaster, prelude::*};

pub(super) use self::travel::Traveller;
use super::{Locomotion, XrEvent};
use crate::{
    meshes::Opacity,
    overlay::visible_if,
    pause::is_playing,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    tracking::{FlatHands, TrackingPlugin},
    viewer::{HandPointer, ViewerSystems},
};

/// Teleports, turns, points and presses by [`Hands`](crate::tracking::Hands), draws them, and hangs the UI in the
/// world. [`plugins`](super::plugins) brings it. Add it yourself to play with hands from another source.
pub struct WearerPlugin;

crate::base::plugin!(WearerPlugin, build);

/// On all that is spawned here.
#[derive(Component)]
struct WornPart;

fn build(app: &mut App) {
    let spawning = (clear, hands::spawn, travel::spawn_arc, pointer::spawn, panels::spawn)
        .chain()
        .run_if(not(any_with_component::<panels::Panel>));
    let acting = (buttons::press, travel::travel.run_if(is_playing), pointer::aim);
    let drawing = (hands::pose, travel::draw_arc, pointer::draw, panels::hang, panels::wear)
        .after(ViewerSystems::Direct)
        .before(ViewerSystems::Overlay)
        .before(TransformSystems::Propagate);
    app.add_plugins(TrackingPlugin)
        .insert_resource(FlatHands { enabled: false, ..default() })
        .init_resource::<Locomotion>()
        .init_resource::<Traveller>()
        .init_resource::<HandPointer>()
        .add_message::<XrEvent>()
        .add_in_turn(SetpieceSystems::Reset, Turn::Headset, (spawning, panels::keep_ui))
        .add_in_turn(SetpieceSystems::Attend, Turn::Headset, acting)
        .add_systems(PostUpdate, drawing);
}

/// The parts are made again if the game has despawned them.
fn clear(parts: Query<Entity, With<WornPart>>, mut commands: Commands) {
    for part in &parts {
        commands.entity(part).try_despawn();
    }
}

/// A mesh that is only for show, and is hidden until it is put somewhere.
fn prop(mesh: &Handle<Mesh>, paint: &Handle<StandardMaterial>) -> impl Bundle {
    (
        WornPart,
        Mesh3d(mesh.clone()),
        MeshMaterial3d(paint.clone()),
        Opacity::Air,
        NotShadowCaster,
        Visibility::Hidden,
    )
}

fn glow(assets: &AssetServer, colour: Color) -> Handle<StandardMaterial> {
    assets.add(StandardMaterial { unlit: true, ..colour.into() })
}

/// Shows a prop at a place, or hides it if there is none.
fn put(place: Option<Transform>, mut transform: Mut<Transform>, mut visibility: Mut<Visibility>) {
    visibility.set_if_neq(visible_if(place.is_some()));
    if let Some(place) = place {
        transform.set_if_neq(place);
    }
}
