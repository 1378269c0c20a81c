//! What a key press would use.

use bevy::{camera::primitives::Aabb, platform::collections::HashMap, prelude::*};
use setpiece::{gaze::Target, interaction};

use super::{FocusConfig, Outlines};
use crate::{
    config::Checker,
    entity_of,
    input::{Controls, Presses},
    meshes::MeshWorld,
    seat::{PerSeat, PerSeatMut, Seat, Seated, UsedBy},
    surface_of,
    viewer::Sightline,
};

/// Something to use by standing near, looking and pressing a key. Its size is that of the meshes at and below it.
#[derive(Component, Debug, Clone, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct Interactable {
    /// What the prompt says, such as "Open".
    pub prompt: String,
    /// Metres from the player's head within which it can be used.
    pub reach: f32,
    /// Whether it can be used. A hidden one never can.
    pub enabled: bool,
}

impl Interactable {
    /// With the usual reach.
    pub fn new(prompt: impl Into<String>) -> Self {
        Self { prompt: prompt.into(), reach: 2.2, enabled: true }
    }
}

impl Default for Interactable {
    fn default() -> Self {
        Self::new("Use")
    }
}

/// A player used this [`Interactable`]. It now has a [`UsedBy`], which says who.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interacted(pub Entity);

crate::events::entity_event!(Interacted, thing in Self(thing));

/// Which [`Interactable`] has a player's focus. Each [`Seat`] has its own.
#[derive(Resource, Debug, Clone, Default)]
pub struct Focus {
    /// How it is chosen.
    pub config: FocusConfig,
    /// Whether to leave the prompt out, for you to draw your own.
    pub hides_prompt: bool,
    core: interaction::Focus,
    /// The entity in whose name it outlines.
    owner: Option<Entity>,
    is_pressed: bool,
    /// Whether a conversation has the player's key, so that nothing may say that it has.
    pub(crate) is_overruled: bool,
}

impl Seated for Focus {
    fn for_another_seat(&self) -> Self {
        let mut focus = Self { owner: None, is_pressed: false, is_overruled: false, ..self.clone() };
        focus.core.clear();
        focus
    }
}

impl Focus {
    /// What has it.
    pub fn current(&self) -> Option<Entity> {
        self.target().map(|target| entity_of(target.id))
    }

    /// Uses what has it, as the player's key does: for a touch screen, a bot, or a server.
    pub fn press(&mut self) {
        self.is_pressed = true;
    }

    pub(super) fn target(&self) -> Option<&Target> {
        self.core.current().filter(|_| !self.is_overruled)
    }

    /// Whether something would have it, were no conversation shown.
    #[cfg(feature = "dialogue")]
    pub(crate) fn has_candidate(&self) -> bool {
        self.core.current().is_some()
    }
}

type Stale = Or<(Changed<Interactable>, Changed<GlobalTransform>, Changed<InheritedVisibility>)>;

pub fn list(
    things: Query<(&Interactable, &InheritedVisibility)>,
    stale: Query<Entity, (With<Interactable>, Stale)>,
    reshaped: Query<Entity, Changed<Aabb>>,
    mut removed: RemovedComponents<Interactable>,
    world: MeshWorld,
    mut focuses: PerSeatMut<Focus>,
    mut bounds: Local<HashMap<Entity, Option<(Vec3, Vec3)>>>,
) {
    let mut relist = |entity: Entity, is_reshaped: bool| {
        if is_reshaped {
            bounds.remove(&entity);
        }
        let mut listed = None;
        if let Ok((thing, visibility)) = things.get(entity)
            && thing.enabled
            && visibility.get()
            && thing.reach >= 0.0
        {
            let known = *bounds.entry(entity).or_insert_with(|| world.bounds(entity));
            listed = world.target(entity, known).map(|target| (target, thing.reach));
        }
        for seat in focuses.seats() {
            match listed {
                Some((target, reach)) => focuses.get_mut(seat).core.insert(target, reach),
                None => focuses.get_mut(seat).core.remove(surface_of(entity)),
            }
        }
    };
    let owners = reshaped.iter().flat_map(|mesh| world.line(mesh)).filter(|&owner| things.contains(owner));
    for entity in removed.read().chain(owners) {
        relist(entity, true);
    }
    for entity in &stale {
        relist(entity, false);
    }
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Players<'w, 's> {
    sightlines: PerSeat<'w, Sightline>,
    presses: Presses<'w, 's>,
    controls: PerSeat<'w, Controls>,
    focuses: PerSeatMut<'w, Focus>,
}

pub fn choose(
    mut players: Players,
    mut outlines: ResMut<Outlines>,
    world: MeshWorld,
    time: Res<Time>,
    mut checker: Checker,
    mut events: MessageWriter<Interacted>,
    mut commands: Commands,
) {
    let mut used: Vec<Entity> = Vec::new();
    for (seat, sightline) in players.sightlines.iter() {
        let focus = players.focuses.get_mut(seat).into_inner();
        if sightline.is_free && players.presses.is_playing(seat) {
            let config = checker.valid(None, &focus.config);
            focus.core.step(&config, &sightline.own, sightline.head, time.delta_secs(), &world);
        } else {
            focus.core.clear();
        }
        if let Some(earlier) = std::mem::replace(&mut focus.owner, sightline.player()) {
            outlines.hover(earlier, None);
        }
        if let Some(owner) = focus.owner {
            outlines.hover(owner, focus.current());
        }
        let is_pressed = std::mem::take(&mut focus.is_pressed);
        if let Some(thing) = focus.current().filter(|thing| !used.contains(thing))
            && (is_pressed || players.presses.take_for(seat, players.controls.get(seat).interact))
        {
            used.push(thing);
            commands.entity(thing).try_insert(UsedBy(seat));
            events.write(Interacted(thing));
        }
    }
}

pub fn save_user(entity: EntityRef) -> Option<Seat> {
    Some(UsedBy::seat(entity.get())).filter(|&seat| seat != Seat::FIRST)
}

pub fn restore_user(mut entity: EntityWorldMut, seat: Seat) {
    entity.insert(UsedBy(seat));
}
