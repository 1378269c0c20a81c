//! Draws outlines, with bevy_mod_outline.

use bevy::{ecs::entity::Entities, prelude::*};
use bevy_mod_outline::{OutlineVolume, PropagateOutline};
use setpiece::{curves::ramp, interaction};

use crate::{entity_of, surface_of};

/// Outlines for hovering and selection, around an entity and all below it. Each owner, such as a puzzle, may
/// hover over one thing, and can take back only its own wishes. One thing is selected among them all.
#[derive(Resource, Debug)]
pub struct Outlines {
    /// The colour, and the width in pixels, for hovering.
    pub hovered: (Color, f32),
    /// The same for selection.
    pub selected: (Color, f32),
    /// Seconds to fade in or out.
    pub fade: f32,
    core: interaction::Outlines,
}

impl Default for Outlines {
    fn default() -> Self {
        Self {
            hovered: (Color::srgb(1.0, 0.96, 0.86), 2.5),
            selected: (Color::srgb(1.0, 0.68, 0.15), 4.5),
            fade: 0.15,
            core: default(),
        }
    }
}

impl Outlines {
    /// Says what an owner hovers over, until it says otherwise or is despawned.
    pub fn hover(&mut self, owner: Entity, thing: Option<Entity>) {
        self.core.hover(surface_of(owner), thing.map(surface_of));
    }

    /// Selects a thing, in place of any other; or gives up the selection, if it is this owner's.
    pub fn select(&mut self, owner: Entity, thing: Option<Entity>) {
        self.core.select(surface_of(owner), thing.map(surface_of));
    }

    /// Whether any owner hovers over a thing.
    pub fn is_hovered(&self, thing: Entity) -> bool {
        self.core.is_hovered(surface_of(thing))
    }

    /// What is selected.
    pub fn selection(&self) -> Option<Entity> {
        self.core.selected().map(entity_of)
    }
}

pub fn draw(
    outlines: ResMut<Outlines>,
    mut volumes: Query<&mut OutlineVolume>,
    (entities, time): (&Entities, Res<Time<Real>>),
    cameras: Query<&Camera, With<crate::viewer::Viewer>>,
    mut commands: Commands,
) {
    // bevy_mod_outline 0.13 panics if an outline goes while its camera is off.
    if cameras.iter().any(|camera| !camera.is_active) {
        return;
    }
    let Outlines { hovered, selected, fade, core } = outlines.into_inner();
    core.retain(|id| entities.contains(entity_of(id)));
    for outline in core.step(time.delta_secs() / fade.max(1e-3)) {
        let (entity, strength) = (entity_of(outline.thing), ramp(0.0, 1.0, outline.strength));
        let (colour, width) =
            (hovered.0.mix(&selected.0, outline.selection), hovered.1.lerp(selected.1, outline.selection));
        // It fades by its width, since a change of opacity would compile another pipeline.
        let volume = OutlineVolume { visible: strength > 0.0, width: width * strength, colour };
        if strength == 0.0 {
            commands.entity(entity).try_remove::<(OutlineVolume, PropagateOutline)>();
        } else if let Ok(mut own) = volumes.get_mut(entity) {
            *own = volume;
        } else {
            commands.entity(entity).try_insert((volume, PropagateOutline));
        }
    }
}
