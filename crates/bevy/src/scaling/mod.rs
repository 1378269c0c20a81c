//! The scaling spell. Add [`ScalingPlugin`], and put [`Scalable`] on a body with a collider.

mod effects;
mod grow;

use avian3d::prelude::*;
use bevy::prelude::*;
pub use setpiece::scaling::{Laser, Limit, SizeConfig, SpellConfig};
use setpiece::{
    Side,
    scaling::{self, Event, SpellInput},
};

use crate::{
    config::{Checker, or_default},
    entity_of,
    events::AddEntityMessage,
    save::{KeepInWorld, Linked, Scope},
    schedule::{AddInTurn, SetpieceSystems, Turn},
    sound::{Sound, SoundPlugin},
    tracking::{Grabbable, Grasp, Haptic, TrackingPlugin},
    viewer::Sightline,
    world::PhysicsWorld,
};

/// Casts the spell in the fixed step. It brings [`TrackingPlugin`] and [`SoundPlugin`].
pub struct ScalingPlugin;

/// A dynamic body that the spell can scale. Its size is its `Transform`'s scale, which is the same on each axis,
/// and its `Mass` follows that. Any parent must not be moved or scaled.
#[derive(Component, Debug, Clone, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Grabbable, Mass)]
pub struct Scalable {
    /// Its bounds, speed and mass.
    pub config: SizeConfig,
    /// What it hums while it is scaled, lower as it grows.
    pub sound: Sound,
}

/// The player's spell.
#[derive(Resource, Debug, Deref)]
pub struct Spell {
    /// Its feel.
    pub config: SpellConfig,
    /// Of its laser and its motes.
    pub colour: Color,
    #[deref]
    core: scaling::Spell,
    resize: Option<(Entity, f32)>,
}

impl Default for Spell {
    fn default() -> Self {
        Self { config: default(), colour: Color::srgb(1.0, 0.78, 0.35), core: default(), resize: None }
    }
}

/// What the spell did to the thing that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpellEvent {
    /// The laser came on to it.
    Hovered(Entity),
    /// It left, or went off.
    Unhovered(Entity),
    /// Scaling began.
    Began(Entity),
    /// It met a limit.
    Stopped(Entity, Limit),
    /// Scaling ended.
    Ended(Entity),
}

crate::events::entity_event!(SpellEvent: Hovered, Unhovered, Began, Stopped, Ended);

crate::base::plugin!(ScalingPlugin, build);

fn build(app: &mut App) {
    let effects = (effects::spawn, effects::beam, effects::stream, effects::hum);
    app.add_plugins((TrackingPlugin, SoundPlugin::default()))
        .init_resource::<Spell>()
        .add_entity_message::<SpellEvent>()
        .keep_in_scope("spell", Scope::Level, save, restore)
        .add_in_turn(SetpieceSystems::Puzzles, Turn::Scaling, (cast, grow::resize, weigh))
        .add_in_turn(SetpieceSystems::Attend, Turn::Scaling, effects);
}

fn save(world: &World) -> Option<Linked<scaling::Spell>> {
    Some(Linked::new(world.resource::<Spell>().core.clone(), scaling::Spell::surfaces_mut, world))
}

fn restore(world: &mut World, saved: Linked<scaling::Spell>) {
    world.resource_mut::<Spell>().core = saved.resolve(scaling::Spell::surfaces_mut, world);
}

fn cast(
    (spell, mut grasp): (ResMut<Spell>, ResMut<Grasp>),
    things: Query<(&Scalable, &Transform, &RigidBody)>,
    (world, sightline, time): (PhysicsWorld, Res<Sightline>, Res<Time>),
    (mut events, mut haptics): (MessageWriter<SpellEvent>, MessageWriter<Haptic>),
    mut checker: Checker,
) {
    let Spell { config, core, resize, .. } = spell.into_inner();
    let config = &*checker.valid(None, config);
    let sizes = |id| {
        let (thing, place, body) = things.get(entity_of(id)).ok()?;
        (body.is_dynamic() && place.scale.x > 0.0).then(|| (place.scale.x, *or_default(&thing.config)))
    };
    let world = world.seen_by(sightline.body.unwrap_or(Entity::PLACEHOLDER));
    let outcome =
        core.step(config, &SpellInput { hands: grasp.inputs(), sizes: &sizes }, time.delta_secs(), &world);
    *resize = outcome.resize.map(|(id, size)| (entity_of(id), size));
    haptics
        .write_batch(outcome.pulse.into_iter().flat_map(|pulse| Side::BOTH.map(|side| Haptic(side, pulse))));
    events.write_batch(outcome.events.iter().filter_map(|event| match *event {
        Event::Hovered(id) => Some(SpellEvent::Hovered(entity_of(id))),
        Event::Unhovered(id) => Some(SpellEvent::Unhovered(entity_of(id))),
        Event::Began(id) => Some(SpellEvent::Began(entity_of(id))),
        Event::Stopped(id, limit) => Some(SpellEvent::Stopped(entity_of(id), limit)),
        Event::Ended(id) => Some(SpellEvent::Ended(entity_of(id))),
        _ => None,
    }));
    grasp.is_aimed = core.laser().is_some_and(|laser| laser.on.is_some());
}

type Resized = Or<(Changed<Scalable>, Changed<Transform>)>;

fn weigh(mut things: Query<(Entity, &Scalable, &Transform, &mut Mass), Resized>, mut checker: Checker) {
    for (entity, thing, place, mut mass) in &mut things {
        mass.set_if_neq(Mass(checker.valid(entity, &thing.config).mass_at(place.scale.x)));
    }
}
