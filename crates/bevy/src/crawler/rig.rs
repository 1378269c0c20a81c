//! A rigged glTF as a crawler's body.

use bevy::{prelude::*, world_serialization::WorldInstanceReady};
use setpiece::{crawler::FittedLeg, ik::Limb};

use super::{Crawler, CrawlerConfig, CrawlerPose, Leg};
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
        let legs =
            ["arm.L", "arm.R", "leg.L", "leg.R", "leg.M"].map(|leg| [format!("{leg}.0"), format!("{leg}.3")]);
        let tails =
            ["spine.L", "spine.R"].into_iter().flat_map(|spine| (0..4).map(move |i| format!("{spine}.{i}")));
        Self {
            head: Some("head".into()),
            tails: tails.collect(),
            visor: Some("visor".into()),
            ..Self::new(bevy::asset::load_embedded_asset!(assets, "creature.glb"), legs)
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
    pub legs: Vec<BoundLeg>,
    pub head: Option<usize>,
    /// Each with the way that it is turned in the world.
    pub tails: Vec<(usize, Option<Quat>)>,
    pub visor: Vec<Entity>,
    /// How far the body has shifted on to its planted feet.
    pub shift: Vec3,
    /// Radians into its tails' sway.
    pub sway_phase: f32,
}

pub struct BoundLeg {
    /// From the hip down, with its foot last.
    pub bones: Vec<usize>,
    pub limb: Limb,
    /// Metres from a surface at which its last bone begins.
    pub ankle_height: f32,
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
            crawler.config.legs = fit_legs(rig, &mut bound, &crawler.config)?;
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

/// The model's legs as the crawler's, or which of them cannot carry it.
fn fit_legs(rig: &CrawlerRig, bound: &mut Bound, config: &CrawlerConfig) -> Result<Vec<Leg>, String> {
    let Bound { skeleton, legs, .. } = bound;
    let joint = |bone: usize| rig.transform * Vec3::from(skeleton.place(bone, &skeleton.rest).translation);
    let mut fitted_legs = Vec::new();
    for (leg, [hip_name, foot_name]) in legs.iter_mut().zip(&rig.legs) {
        let joints: Vec<Vec3> = leg.bones.iter().map(|&bone| joint(bone)).collect();
        let last = leg.bones[leg.bones.len() - 1];
        // Any bones below the last one show how far the foot goes down from it.
        let toes =
            (0..skeleton.bones.len()).filter(|&bone| skeleton.line(bone).skip(1).any(|above| above == last));
        let foot_depth = toes.map(|toe| joint(last).y - joint(toe).y).reduce(f32::max);
        let Some(fitted) = FittedLeg::new(&joints, foot_depth, config.height) else {
            return Err(format!(
                "the leg from `{hip_name}` to `{foot_name}` ends {:.2} m below the crawler's centre, and cannot reach the \
                 ground at {} m: name a lower bone, scale the rig, or lower the config's `height`",
                -joint(last).y,
                config.height
            ));
        };
        leg.ankle_height = fitted.ankle_height;
        fitted_legs.push(fitted.leg);
    }
    Ok(fitted_legs)
}

fn find_bones(rig: &CrawlerRig, model: Entity, models: &Models) -> Result<Bound, String> {
    let skeleton = models.skeleton(model);
    let leg = |[hip, foot]: &[String; 2]| {
        let (top, mut bones) = (skeleton.find(hip)?, Vec::from_iter(skeleton.line(skeleton.find(foot)?)));
        let count = bones.iter().position(|&bone| bone == top).filter(|&count| count >= 2);
        bones.truncate(1 + count.ok_or(format!("`{foot}` must be two bones or more below `{hip}`"))?);
        bones.reverse();
        Ok(BoundLeg { bones, limb: Limb::default(), ankle_height: 0.0 })
    };
    let legs = rig.legs.iter().map(leg).collect::<Result<_, String>>()?;
    let mut tails =
        rig.tails.iter().map(|name| Ok((skeleton.find(name)?, None))).collect::<Result<Vec<_>, String>>()?;
    tails.sort_by_key(|&(bone, _)| bone);
    let [head, visor] =
        [&rig.head, &rig.visor].map(|name| name.as_ref().map(|name| skeleton.find(name)).transpose());
    let visor = visor?.map_or(Vec::new(), |visor| models.skeleton(skeleton.bones[visor].entity).meshes);
    Ok(Bound { model, legs, head: head?, tails, visor, skeleton, shift: Vec3::ZERO, sway_phase: 0.0 })
}
