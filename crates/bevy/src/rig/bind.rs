//! Finds a rig's bones and clips by their names, and reads each vault's root motion.

use bevy::{prelude::*, world_serialization::WorldInstanceReady};
use setpiece::{Side, vault::Clip};

use super::{Rig, RigFailed, pose::Playback};
use crate::skeleton::{self, Models, Skeleton, complain};

/// On a [`Rig`]'s entity once its model is ready.
#[derive(Component, Debug)]
#[require(Playback)]
pub struct Rigged {
    pub(super) model: Entity,
    pub(super) skeleton: Skeleton,
    pub(super) gaits: Vec<Handle<AnimationClip>>,
    pub(super) vaults: Vec<Handle<AnimationClip>>,
    clips: Vec<Clip>,
    pub(super) mantle: Option<(Handle<AnimationClip>, Clip)>,
    /// The bones of the left limb and of the right, where the rig names them.
    pub(super) arms: [Option<[usize; 3]>; 2],
    pub(super) legs: [Option<[usize; 3]>; 2],
}

impl Rigged {
    /// The root motion of its vaults, for a [`Style`](setpiece::vault::Style).
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// That of its mantle.
    pub fn mantle_clip(&self) -> Option<&Clip> {
        self.mantle.as_ref().map(|(_, clip)| clip)
    }
}

/// On a rig whose model has been spawned, or has failed to load.
#[derive(Component)]
pub struct Spawned(Entity);

pub fn spawn(
    rigs: Query<(Entity, &Rig), Without<Spawned>>,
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
    rigs: Query<(Entity, &Rig, &Spawned)>,
    (models, animations): (Models, Res<Assets<AnimationClip>>),
    mut failures: MessageWriter<RigFailed>,
    mut commands: Commands,
) {
    let Some(Ok((entity, rig, &Spawned(model)))) = models.owner(ready.entity).map(|owner| rigs.get(owner))
    else {
        return;
    };
    let Some(file) = models.files.get(&rig.gltf).filter(|_| model == ready.entity) else { return };
    let skeleton = models.skeleton(model);
    skeleton.never_cull(&mut commands);
    match read_clips(model, skeleton, rig, file, &animations) {
        Ok(rigged) => _ = commands.entity(entity).try_insert((rigged, Playback::default())),
        Err(cause) => _ = failures.write(RigFailed { entity, reason: complain(&rig.gltf, cause) }),
    }
}

fn read_clips(
    model: Entity,
    skeleton: Skeleton,
    rig: &Rig,
    file: &Gltf,
    animations: &Assets<AnimationClip>,
) -> Result<Rigged, String> {
    let mut gaits = Vec::new();
    for gait in &rig.gaits {
        gaits.push(skeleton::clip(file, &gait.name)?.clone());
    }
    let arm = |side: Side| limb(&skeleton, &rig.arms[side as usize], "arm");
    let read = |name: &str, contact: [f32; 2], side: Side, is_running: bool| {
        let handle = skeleton::clip(file, name)?;
        let animation = animations.get(handle).ok_or(format!("its clip `{name}` is not loaded"))?;
        let (root, [.., hand]) = (skeleton.find(&rig.root)?, arm(side)?);
        let place = |bone: usize, seconds: f32| {
            let mut pose = skeleton.rest.clone();
            skeleton.blend(&mut pose, animation, seconds, 1.0);
            rig.transform.transform_point(skeleton.place(bone, &pose).translation.into())
        };
        let root_at = |seconds: f32| place(root, seconds);
        let wrist_at = |seconds: f32| place(hand, seconds);
        let clip = Clip::sample(animation.duration(), contact, side, is_running, root_at, wrist_at)
            .map_err(|error| format!("in the clip `{name}`, {error}"))?;
        Ok::<_, String>((handle.clone(), clip))
    };
    let (mut vaults, mut clips) = (Vec::new(), Vec::new());
    for vault in &rig.vaults {
        let (handle, clip) = read(&vault.name, vault.contact, vault.side, vault.is_running)?;
        vaults.push(handle);
        clips.push(clip);
    }
    let mut mantle = None;
    if let Some(clip) = &rig.mantle {
        arm(Side::Right)?;
        mantle = Some(read(&clip.name, clip.contact, Side::Left, false)?);
    }
    let mut legs = [None; 2];
    for (leg, names) in legs.iter_mut().zip(&rig.legs).filter(|(_, names)| !names[0].is_empty()) {
        *leg = Some(limb(&skeleton, names, "leg")?);
    }
    // An arm that no clip plants need not be there.
    let arms = [Side::Left, Side::Right].map(|side| arm(side).ok());
    Ok(Rigged { model, skeleton, gaits, vaults, clips, mantle, arms, legs })
}

/// The bones of an arm or a leg, from the body outwards.
fn limb(skeleton: &Skeleton, [upper, lower, end]: &[String; 3], what: &str) -> Result<[usize; 3], String> {
    let bones = [skeleton.find(upper)?, skeleton.find(lower)?, skeleton.find(end)?];
    let is_under = |bone: usize, ancestor: usize| skeleton.line(bone).skip(1).any(|above| above == ancestor);
    if !(is_under(bones[1], bones[0]) && is_under(bones[2], bones[1])) {
        return Err(format!("`{upper}`, `{lower}` and `{end}` are not one {what}, from the body outwards"));
    }
    Ok(bones)
}
