//! What a key press would use.

use bevy::{camera::primitives::Aabb, platform::collections::HashMap, prelude::*};
use setpiece::{gaze::Target, interaction};

use super::{FocusConfig, Outlines};
use crate::{entity_of, input::Presses, meshes::MeshWorld, surface_of, theme::Controls, viewer::Sightline};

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

/// The player used this [`Interactable`].
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interacted(pub Entity);

/// Which [`Interactable`] has the focus.
#[derive(Resource, Debug, Default)]
pub struct Focus {
    /// How it is chosen.
    pub config: FocusConfig,
    /// Whether to leave the prompt out, for you to draw your own.
    pub hides_prompt: bool,
    core: interaction::Focus,
    bounds: HashMap<Entity, Option<(Vec3, Vec3)>>,
    /// The entity in whose name it outlines.
    owner: Option<Entity>,
}

impl Focus {
    /// What has it.
    pub fn current(&self) -> Option<Entity> {
        self.target().map(|target| entity_of(target.id))
    }

    pub(super) fn target(&self) -> Option<&Target> {
        self.core.current()
    }
}

type Stale = Or<(Changed<Interactable>, Changed<GlobalTransform>, Changed<InheritedVisibility>)>;

pub fn list(
    (things, stale): (
        Query<(&Interactable, &InheritedVisibility)>,
        Query<Entity, (With<Interactable>, Stale)>,
    ),
    (reshaped, mut removed): (Query<Entity, Changed<Aabb>>, RemovedComponents<Interactable>),
    world: MeshWorld,
    focus: ResMut<Focus>,
) {
    let Focus { core, bounds, .. } = focus.into_inner();
    let mut relist = |entity: Entity, is_reshaped: bool| {
        if is_reshaped {
            bounds.remove(&entity);
        }
        let thing = things
            .get(entity)
            .ok()
            .filter(|(thing, visibility)| thing.enabled && visibility.get() && thing.reach >= 0.0);
        let target = thing.and_then(|_| {
            world.target(entity, *bounds.entry(entity).or_insert_with(|| world.bounds(entity)))
        });
        match target.zip(thing) {
            Some((target, (thing, _))) => core.insert(target, thing.reach),
            None => core.remove(surface_of(entity)),
        }
    };
    let owners = reshaped.iter().flat_map(|mesh| world.line(mesh)).filter(|&own| things.contains(own));
    removed.read().chain(owners).for_each(|entity| relist(entity, true));
    stale.iter().for_each(|entity| relist(entity, false));
}

pub fn choose(
    (mut focus, mut outlines): (ResMut<Focus>, ResMut<Outlines>),
    (world, sightline, time): (MeshWorld, Res<Sightline>, Res<Time>),
    (mut presses, controls): (Presses, Res<Controls>),
    mut events: MessageWriter<Interacted>,
    mut commands: Commands,
) {
    let Focus { config, core, owner, .. } = &mut *focus;
    if let Err(error) = config.check() {
        error!("the focus is chosen in the usual way: its {error}");
        *config = default();
    }
    match sightline.is_free {
        true => _ = core.step(config, &sightline.view, sightline.head, time.delta_secs(), &world),
        false => core.clear(),
    }
    let current = core.current().map(|target| entity_of(target.id));
    outlines.hover(*owner.get_or_insert_with(|| commands.spawn(Name::new("Focus")).id()), current);
    events.write_batch(current.filter(|_| presses.take(controls.interact)).map(Interacted));
}
