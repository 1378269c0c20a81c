//! A rigged glTF as a crawler's body.

use bevy::{prelude::*, world_serialization::WorldInstanceReady};
use setpiece::{
    crawler::{Puppet, PuppetBones, RestBone},
    models::creature,
};

use super::{Crawler, CrawlerPose};
use crate::skeleton::{Models, RigFailed, Skeleton, complain};

/// A model, and the names of its bones. It is spawned as a child, and read once. Model it standing at rest:
/// its legs' hips, feet and lengths become the crawler's.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component)]
#[require(Transform, Visibility, CrawlerPose)]
pub struct CrawlerRig {
    /// The file.
    pub gltf: Handle<Gltf>,
    /// From the model to this entity, whose origin is the middle of the body and which faces -Z. Scale it here.
    pub transform: Transform,
    /// Each leg's first bone, and its last: the one that begins where it touches the ground, or at the ankle.
    pub legs: Vec<[String; 2]>,
    /// The bone that turns to where it looks.
    pub head: Option<String>,
    /// Bones that lag behind its turns, and sway.
    pub tails: Vec<String>,
    /// The node whose meshes its [`Visor`](super::Visor) lights up.
    pub visor: Option<String>,
}

impl CrawlerRig {
    /// A model that faces +Z, as glTF's do, with its origin in the middle of its body.
    pub fn new<Name: Into<String>>(gltf: Handle<Gltf>, legs: impl IntoIterator<Item = [Name; 2]>) -> Self {
        let transform = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI));
        let legs = legs.into_iter().map(|leg| leg.map(Into::into)).collect();
        Self { gltf, transform, legs, head: None, tails: Vec::new(), visor: None }
    }

    /// Setpiece's own creature, which is built in.
    pub fn creature(assets: &AssetServer) -> Self {
        Self {
            head: Some(creature::HEAD.into()),
            tails: creature::TAILS.map(String::from).to_vec(),
            visor: Some(creature::VISOR.into()),
            ..Self::new(bevy::asset::load_embedded_asset!(assets, "creature.glb"), creature::LEGS)
        }
    }
}

/// On a rig whose model has been spawned, or has failed to load.
#[derive(Component)]
pub struct Spawned(Entity);

/// On a rig whose model is ready.
#[derive(Component)]
pub struct Bound {
    pub model: Entity,
    pub skeleton: Skeleton,
    pub puppet: Puppet,
    pub visor: Vec<Entity>,
}

pub fn spawn(
    rigs: Query<(Entity, &CrawlerRig), Without<Spawned>>,
    models: Models,
    mut failures: MessageWriter<RigFailed>,
    mut commands: Commands,
) {
    for (entity, rig) in &rigs {
        if let Some(model) = models.spawn(entity, (&rig.gltf, rig.transform), &mut failures, &mut commands) {
            commands.entity(entity).try_insert(Spawned(model));
        }
    }
}

pub fn bind(
    ready: On<WorldInstanceReady>,
    mut rigs: Query<(Entity, &CrawlerRig, &Spawned, Option<&mut Crawler>)>,
    models: Models,
    mut failures: MessageWriter<RigFailed>,
    mut commands: Commands,
) {
    let Some(Ok((entity, rig, &Spawned(model), crawler))) =
        models.owner(ready.entity).map(|owner| rigs.get_mut(owner))
    else {
        return;
    };
    if model != ready.entity {
        return;
    }
    let bound = find_bones(rig, model, &models).and_then(|mut bound| {
        if let Some(mut crawler) = crawler {
            crawler.config.legs = bound.puppet.fit_legs(rig.transform.compute_affine(), &crawler.config)?;
        }
        Ok(bound)
    });
    let bound = match bound {
        Ok(bound) => bound,
        Err(cause) => {
            failures.write(RigFailed { entity, reason: complain(&rig.gltf, cause) });
            return;
        }
    };
    bound.skeleton.never_cull(&mut commands);
    commands.entity(entity).try_insert(bound);
}

fn find_bones(rig: &CrawlerRig, model: Entity, models: &Models) -> Result<Bound, String> {
    let skeleton = models.skeleton(model);
    let mut bones = PuppetBones::default();
    for [hip, foot] in &rig.legs {
        bones.legs.push([skeleton.find(hip)?, skeleton.find(foot)?]);
    }
    for tail in &rig.tails {
        bones.tails.push(skeleton.find(tail)?);
    }
    if let Some(head) = &rig.head {
        bones.head = Some(skeleton.find(head)?);
    }
    let visor = match &rig.visor {
        Some(visor) => models.skeleton(skeleton.bones[skeleton.find(visor)?].entity).meshes,
        None => Vec::new(),
    };
    let mut rest = Vec::new();
    for (bone, &Transform { translation, rotation, scale }) in skeleton.bones.iter().zip(&skeleton.rest) {
        rest.push(RestBone { name: bone.name.clone(), parent: bone.parent, translation, rotation, scale });
    }
    Ok(Bound { model, puppet: Puppet::new(rest, &bones)?, skeleton, visor })
}
