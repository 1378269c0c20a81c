//! Draws nothing between pictures, which is what makes a tour quick with no GPU.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_setpiece::interaction::Outlines;

/// Whether this frame is drawn.
#[derive(Resource, Default)]
pub struct Drawing(pub bool);

#[derive(Component)]
struct Asleep;

pub fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<Outlines>().fade = super::FRAME;
    app.init_resource::<Drawing>();
    switch::<Camera>(app, |own| &mut own.is_active, true);
    // These draw their shadows even for no camera.
    switch::<PointLight>(app, |own| &mut own.shadow_maps_enabled, false);
    switch::<SpotLight>(app, |own| &mut own.shadow_maps_enabled, false);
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
    let is_drawn = |drawing: Res<Drawing>| drawing.0;
    app.add_systems(First, wake.run_if(move |drawing: Res<Drawing>| drawing.0 || is_camera))
        .add_systems(Last, sleep.run_if(not(is_drawn)));
    if is_camera {
        // Outlines must know early that a frame is not drawn, and the map turns its cameras on late.
        app.add_systems(Update, sleep.run_if(not(is_drawn)));
    }
}
