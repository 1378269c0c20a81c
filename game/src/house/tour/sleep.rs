//! With no GPU, draws nothing between pictures, which is what makes a tour quick.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_mod_outline::{OutlineVolume, PropagateOutline};
use bevy_setpiece::{interaction::Outlines, viewer::ViewerSystems};

use crate::screen::is_software;

#[derive(Resource, Default)]
pub struct Drawing {
    /// Whether this frame is drawn.
    pub is_on: bool,
    /// Whether it comes just after a picture.
    pub is_last: bool,
}

#[derive(Component)]
struct Asleep;

/// It needs the renderer to have been made.
pub fn add(app: &mut App) {
    app.world_mut().resource_mut::<Outlines>().fade = super::FRAME;
    if !is_software(app.init_resource::<Drawing>().world().get_resource()) {
        return;
    }
    let is_last = |drawing: Res<Drawing>| drawing.is_last;
    let lifting =
        lift_outlines.run_if(is_last).after(ViewerSystems::Overlay).before(TransformSystems::Propagate);
    app.add_systems(PostUpdate, lifting);
    switch::<Camera>(app, |own| &mut own.is_active, true);
    // These draw their shadows even for no camera.
    switch::<PointLight>(app, |own| &mut own.shadow_maps_enabled, false);
    switch::<SpotLight>(app, |own| &mut own.shadow_maps_enabled, false);
}

/// bevy_mod_outline panics later if an outlined thing is despawned while its camera is off. So the outlines are
/// taken off for one last frame that is drawn.
fn lift_outlines(world: &mut World) {
    let outlined = Vec::from_iter(world.query_filtered::<Entity, With<PropagateOutline>>().iter(world));
    world.resource_mut::<Drawing>().is_on &= !outlined.is_empty();
    outlined
        .into_iter()
        .for_each(|own| _ = world.entity_mut(own).remove::<(OutlineVolume, PropagateOutline)>());
}

/// Keeps a flag off in the frames that are not drawn. A camera's is on again at the start of each, for the game to see.
fn switch<C: Component<Mutability = Mutable>>(app: &mut App, flag: fn(&mut C) -> &mut bool, is_camera: bool) {
    let sleep = move |mut all: Query<(Entity, &mut C)>, mut commands: Commands| {
        for (entity, mut own) in &mut all {
            if *flag(own.bypass_change_detection()) {
                *flag(&mut own) = false;
                commands.entity(entity).try_insert(Asleep);
            }
        }
    };
    let wake = move |mut all: Query<(Entity, &mut C), With<Asleep>>, mut commands: Commands| {
        for (entity, mut own) in &mut all {
            *flag(&mut own) = true;
            commands.entity(entity).remove::<Asleep>();
        }
    };
    let is_drawn = |drawing: Res<Drawing>| drawing.is_on;
    app.add_systems(First, wake.run_if(move |drawing: Res<Drawing>| drawing.is_on || is_camera))
        .add_systems(Last, sleep.run_if(not(is_drawn)));
    if is_camera {
        // Outlines must know early that a frame is not drawn, and the map turns its cameras on late.
        app.add_systems(Update, sleep.run_if(not(is_drawn)));
    }
}
