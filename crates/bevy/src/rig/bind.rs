//! Finds a rig's bones and clips by their names, and reads each vault's root motion.

use bevy::{
    animation::{AnimationTargetId, animated_field},
    asset::LoadState,
    math::Affine3A,
    prelude::*,
    world_serialization::WorldInstanceReady,
};
use setpiece::vault::Clip;

use super::{Rig, RigFailed, pose::Playback};

/// Metres from the surface to the wrist of a planted hand.
pub const WRIST: f32 = 0.035;
/// Samples of root motion in a second.
const RATE: f32 = 120.0;

/// On a [`Rig`]'s entity once its model is ready.
#[derive(Component, Debug)]
#[require(Playback)]
pub struct Rigged {
    pub(super) model: Entity,
    /// Parents come before their children.
    pub(super) bones: Vec<Bone>,
    pub(super) gaits: Vec<Handle<AnimationClip>>,
    /// Each vault's animation, and the bones of the arm that it plants.
    pub(super) vaults: Vec<(Handle<AnimationClip>, [usize; 3])>,
    clips: Vec<Clip>,
}

#[derive(Debug)]
pub struct Bone {
    pub entity: Entity,
    pub parent: Option<usize>,
    target: Option<AnimationTargetId>,
}

impl Rigged {
    /// The root motion of its vaults, for a [`Style`](setpiece::vault::Style).
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Where a bone is, from the model's own frame.
    pub(super) fn place(&self, bone: usize, pose: &[Transform]) -> Affine3A {
        let line = std::iter::successors(Some(bone), |&bone| self.bones[bone].parent);
        line.fold(Affine3A::IDENTITY, |place, bone| pose[bone].compute_affine() * place)
    }

    /// Moves a pose a share of the way to a clip's.
    pub(super) fn blend(&self, pose: &mut [Transform], clip: &AnimationClip, seconds: f32, share: f32) {
        for (own, target) in
            pose.iter_mut().zip(&self.bones).filter_map(|(own, bone)| Some((own, bone.target?)))
        {
            let translation = clip.sample_clamped(animated_field!(Transform::translation), target, seconds);
            let rotation = clip.sample_clamped(animated_field!(Transform::rotation), target, seconds);
            own.translation = translation.map_or(own.translation, |to| own.translation.lerp(to, share));
            own.rotation = rotation.map_or(own.rotation, |to| own.rotation.slerp(to, share));
        }
    }
}

/// On a rig whose model has been spawned, or has failed to load.
#[derive(Component)]
pub struct Spawned(Entity);

fn fail(failures: &mut MessageWriter<RigFailed>, entity: Entity, rig: &Rig, cause: impl std::fmt::Display) {
    let reason = format!("{}: {cause}", rig.gltf.path().map_or("the rig".into(), ToString::to_string));
    error!("{reason}");
    failures.write(RigFailed { entity, reason });
}

pub fn spawn(
    rigs: Query<(Entity, &Rig), Without<Spawned>>,
    (files, server): (Res<Assets<Gltf>>, Res<AssetServer>),
    mut failures: MessageWriter<RigFailed>,
    mut commands: Commands,
) {
    for (entity, rig) in &rigs {
        let scene = match (files.get(&rig.gltf), server.load_state(&rig.gltf)) {
            (Some(file), _) => {
                file.default_scene.iter().chain(&file.scenes).next().ok_or("it has no scene".to_owned())
            }
            (None, LoadState::Failed(error)) => Err(error.to_string()),
            _ => continue,
        };
        let model = scene.map(|scene| {
            commands.spawn((WorldAssetRoot(scene.clone()), rig.transform, ChildOf(entity))).id()
        });
        let model = model.inspect_err(|cause| fail(&mut failures, entity, rig, cause));
        commands.entity(entity).insert(Spawned(model.unwrap_or(Entity::PLACEHOLDER)));
    }
}

type Node = (&'static Transform, Option<&'static Name>, Option<&'static AnimationTargetId>, Has<Mesh3d>);

pub fn bind(
    ready: On<WorldInstanceReady>,
    (rigs, parents, children, nodes): (
        Query<(&Rig, &Spawned)>,
        Query<&ChildOf>,
        Query<&Children>,
        Query<Node>,
    ),
    (files, animations): (Res<Assets<Gltf>>, Res<Assets<AnimationClip>>),
    mut failures: MessageWriter<RigFailed>,
    mut commands: Commands,
) {
    let (model, Ok(&ChildOf(entity))) = (ready.entity, parents.get(ready.entity)) else { return };
    let Some((rig, _)) = rigs.get(entity).ok().filter(|(_, spawned)| spawned.0 == model) else { return };
    let Some(file) = files.get(&rig.gltf) else { return };
    let mut rigged =
        Rigged { model, bones: Vec::new(), gaits: Vec::new(), vaults: Vec::new(), clips: Vec::new() };
    let (mut rest, mut names) = (Vec::new(), Vec::new());
    for (node, (transform, name, target, is_mesh)) in
        children.iter_descendants(model).filter_map(|node| Some((node, nodes.get(node).ok()?)))
    {
        if is_mesh {
            // Its bounds are those of the rest pose, which a vault leaves far behind.
            commands.entity(node).insert(bevy::camera::visibility::NoFrustumCulling);
            continue;
        }
        let parent = rigged
            .bones
            .iter()
            .position(|bone| parents.get(node).is_ok_and(|parent| parent.0 == bone.entity));
        rigged.bones.push(Bone { entity: node, parent, target: target.copied() });
        rest.push(*transform);
        names.push(name.map_or("", Name::as_str));
    }
    match read_clips(rigged, rig, file, &animations, &names, &rest) {
        Ok(rigged) => _ = commands.entity(entity).insert((rigged, Playback::default())),
        Err(cause) => fail(&mut failures, entity, rig, cause),
    }
}

fn read_clips(
    mut rigged: Rigged,
    rig: &Rig,
    file: &Gltf,
    animations: &Assets<AnimationClip>,
    names: &[&str],
    rest: &[Transform],
) -> Result<Rigged, String> {
    let bone = |name: &String| {
        names.iter().position(|own| own == name).ok_or_else(|| {
            format!("it has no bone `{name}`, only {}", names.join(", ").trim_start_matches(", "))
        })
    };
    let animation = |name: &String| {
        let numbered = || file.animations.get(name.strip_prefix("Animation")?.parse::<usize>().ok()?);
        let handle = file.named_animations.get(name.as_str()).or_else(numbered);
        handle.and_then(|handle| Some((handle.clone(), animations.get(handle)?))).ok_or_else(|| {
            let mut known: Vec<&str> = file.named_animations.keys().map(|name| &**name).collect();
            known.sort_unstable();
            format!("it has no clip `{name}` among its {}: {}", file.animations.len(), known.join(", "))
        })
    };
    rigged.gaits =
        rig.gaits.iter().map(|gait| Ok(animation(&gait.name)?.0)).collect::<Result<_, String>>()?;
    for vault in &rig.vaults {
        let ((handle, animation), [upper, lower, hand]) =
            (animation(&vault.name)?, &rig.arms[vault.side as usize]);
        let (root, arm) = (bone(&rig.root)?, [bone(upper)?, bone(lower)?, bone(hand)?]);
        let is_under = |bone: usize, upper: usize| {
            std::iter::successors(rigged.bones[bone].parent, |&bone| rigged.bones[bone].parent)
                .any(|own| own == upper)
        };
        if !(is_under(arm[1], arm[0]) && is_under(arm[2], arm[1])) {
            return Err(format!("`{upper}`, `{lower}` and `{hand}` are not one arm, from the shoulder down"));
        }
        let place = |bone: usize, seconds: f32| {
            let mut pose = rest.to_vec();
            rigged.blend(&mut pose, animation, seconds, 1.0);
            let point = rig.transform.transform_point(rigged.place(bone, &pose).translation.into());
            Vec2::new(-point.z, point.y)
        };
        let (seconds, first) = (animation.duration(), place(root, 0.0));
        let samples = (seconds * RATE).ceil().clamp(1.0, 1.0e4);
        let clip = Clip {
            seconds,
            root: (0..=samples as u32).map(|i| place(root, seconds * i as f32 / samples) - first).collect(),
            contact: vault.contact,
            hand: place(arm[2], vault.contact[0].midpoint(vault.contact[1])) - Vec2::Y * WRIST,
            side: vault.side,
            is_running: vault.is_running,
        };
        clip.check().map_err(|error| format!("in the clip `{}`, {error}", vault.name))?;
        rigged.clips.push(clip);
        rigged.vaults.push((handle, arm));
    }
    Ok(rigged)
}
