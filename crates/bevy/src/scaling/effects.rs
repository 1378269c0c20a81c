//! The laser, the motes that stream from a thing, and its hum.

use avian3d::prelude::ColliderAabb;
use bevy::{light::NotShadowCaster, prelude::*};
use setpiece::curves::damping;

use super::{Scalable, Spell};
use crate::{
    entity_of,
    interaction::Outlines,
    meshes::Opacity,
    sound::{Sound, SoundConfig},
    tracking::Hands,
};

const MOTES: u8 = 56;

/// With its material.
#[derive(Component)]
pub struct Beam(Handle<StandardMaterial>);

#[derive(Component)]
pub struct Mote(u8);

#[derive(Component)]
pub struct Hum(Entity);

/// They are made again if the game has despawned them.
pub fn spawn(
    beams: Query<(), With<Beam>>,
    motes: Query<Entity, With<Mote>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    if !beams.is_empty() {
        return;
    }
    for mote in &motes {
        commands.entity(mote).try_despawn();
    }
    let glow = materials.add(StandardMaterial { unlit: true, ..default() });
    #[cfg(feature = "automap")]
    let unmapped = crate::automap::NotOnMap;
    #[cfg(not(feature = "automap"))]
    let unmapped = ();
    let look = |mesh: &Handle<Mesh>| {
        (
            Mesh3d(mesh.clone()),
            MeshMaterial3d(glow.clone()),
            Opacity::Air,
            unmapped,
            NotShadowCaster,
            Visibility::Hidden,
        )
    };
    let rod = meshes.add(
        Mesh::from(ConicalFrustum { radius_top: 0.005, radius_bottom: 0.0012, height: 1.0 })
            .translated_by(Vec3::Y * 0.5),
    );
    let speck = meshes.add(Sphere::new(1.0).mesh().uv(6, 4));
    commands.spawn((Beam(glow.clone()), look(&rod)));
    for index in 0..MOTES {
        commands.spawn((Mote(index), look(&speck)));
    }
}

pub fn beam(
    beam: Single<(Entity, &Beam, &mut Transform, &mut Visibility)>,
    (spell, hands, places): (Res<Spell>, Res<Hands>, Query<&ColliderAabb>),
    (mut outlines, mut materials): (ResMut<Outlines>, ResMut<Assets<StandardMaterial>>),
) {
    let (owner, Beam(glow), mut transform, mut visibility) = beam.into_inner();
    let laser =
        spell.laser().and_then(|laser| Some((laser, Vec3::from(hands[laser.hand].pose?.translation))));
    outlines.hover(owner, spell.laser().and_then(|laser| laser.on).map(entity_of));
    visibility.set_if_neq(if laser.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    let Some((laser, from)) = laser else { return };
    let end = spell
        .scaled()
        .and_then(|id| places.get(entity_of(id)).ok())
        .map_or(laser.end, |bounds| bounds.center());
    let turn = Quat::from_rotation_arc(Vec3::Y, (end - from).normalize_or(Vec3::Y));
    *transform = Transform::from_translation(from).with_rotation(turn).with_scale(vec3(
        1.0,
        from.distance(end).max(1e-3),
        1.0,
    ));
    if materials.get(glow).is_some_and(|own| own.base_color != spell.colour) {
        materials.get_mut(glow).into_iter().for_each(|mut own| own.base_color = spell.colour);
    }
}

#[derive(Default)]
pub struct Stream {
    /// Lifetimes of a mote, so far.
    run: f32,
    /// The share of the motes that show.
    shown: f32,
    /// What they come from, until the last has faded.
    source: Option<Entity>,
}

pub fn stream(
    mut motes: Query<(&Mote, &mut Transform, &mut Visibility)>,
    things: Query<(&Scalable, &GlobalTransform, Option<&ColliderAabb>)>,
    (spell, time, mut stream): (Res<Spell>, Res<Time>, Local<Stream>),
) {
    let on = spell.laser().and_then(|laser| laser.on).map(entity_of);
    let Some(source) = on.or(stream.source) else { return };
    let thing = things.get(source).ok().filter(|_| on.is_some() || stream.shown > 0.01);
    let share = thing.map_or(0.0, |(thing, place, _)| thing.config.share(place.scale().x));
    let wanted = if spell.scaled().is_some() { 0.45 + 0.55 * share } else { 0.2 * f32::from(on.is_some()) };
    let (run, shown) = (
        stream.run + time.delta_secs() * (1.3 - 0.7 * share),
        stream.shown.lerp(wanted, damping(8.0, time.delta_secs())),
    );
    *stream = Stream { run, shown, source: thing.map(|_| source) };
    for (&Mote(index), mut transform, mut visibility) in &mut motes {
        let (order, life) = (f32::from(index), (run + f32::from(index) * 0.377).fract());
        let strength = ((shown - order / f32::from(MOTES)) * 10.0).min(1.0);
        let shown = thing.filter(|_| strength > 0.0);
        visibility.set_if_neq(if shown.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        let Some((_, place, bounds)) = shown else { continue };
        let (centre, radius) = bounds.map_or((place.translation(), place.scale().x / 2.0), |own| {
            (own.center(), own.size().max_element() / 2.0)
        });
        let way = Quat::from_rotation_y(order * 2.4 + life)
            * vec3(1.0, (order * 0.618).fract() * 2.0 - 0.6, 0.0).normalize();
        let size = (0.006 + 0.025 * radius) * strength * (life * std::f32::consts::PI).sin().max(0.01);
        *transform = Transform::from_translation(
            centre + way * radius * (0.9 + life * 0.7) + Vec3::Y * life * life * (0.15 + radius * 0.6),
        )
        .with_scale(Vec3::splat(size));
    }
}

pub fn hum(
    mut hums: Query<(Entity, &Hum, &mut Sound)>,
    (spell, things): (Res<Spell>, Query<(&Scalable, &Transform)>),
    mut commands: Commands,
) {
    let scaled = spell.scaled().map(entity_of);
    hums.iter()
        .filter(|(_, hum, _)| Some(hum.0) != scaled)
        .for_each(|(entity, ..)| commands.entity(entity).try_despawn());
    let Some((entity, (thing, place))) = scaled.and_then(|own| Some((own, things.get(own).ok()?))) else {
        return;
    };
    let config = SoundConfig {
        loops: true,
        pitch: (thing.sound.config.pitch * thing.config.pitch_at(place.scale.x)).clamp(0.05, 16.0),
        ..thing.sound.config
    };
    match hums.iter_mut().find(|(_, hum, _)| hum.0 == entity) {
        Some((.., mut sound)) => sound.config = config,
        None => _ = commands.spawn((Hum(entity), thing.sound.clone().with(config), ChildOf(entity))),
    }
}
