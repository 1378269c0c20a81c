//! Finds a rig's bones and clips by their names, and reads each vault's root motion.

use bevy::{prelude::*, world_serialization::WorldInstanceReady};
use setpiece::vault::Clip;

use super::{Rig, RigFailed, pose::Playback};
use crate::skeleton::{self, Models, Skeleton, complain};

/// Metres from the surface to the wrist of a planted hand.
pub const WRIST: f32 = 0.035;
/// Samples of root motion in a second.
const RATE: f32 = 120.0;

/// On a [`Rig`]'s entity once its model is ready.
#[derive(Component, Debug)]
#[require(Playback)]
pub struct Rigged {
    pub(super) model: Entity,
    pub(super) skeleton: Skeleton,
    pub(super) gaits: Vec<Handle<AnimationClip>>,
    /// Each vault's animation, and the bones of the arm that it plants.
    pub(super) vaults: Vec<(Handle<AnimationClip>, [usize; 3])>,
    clips: Vec<Clip>,
}

impl Rigged {
    /// The root motion of its vaults, for a [`Style`](setpiece::vault::Style).
    pub fn clips(&self) -> &[Clip] {
        &self.clips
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
    let rigged = Rigged { model, skeleton, gaits: Vec::new(), vaults: Vec::new(), clips: Vec::new() };
    match read_clips(rigged, rig, file, &animations) {
        Ok(rigged) => _ = commands.entity(entity).try_insert((rigged, Playback::default())),
        Err(cause) => _ = failures.write(RigFailed { entity, reason: complain(&rig.gltf, cause) }),
    }
}

fn read_clips(
    mut rigged: Rigged,
    rig: &Rig,
    file: &Gltf,
    animations: &Assets<AnimationClip>,
) -> Result<Rigged, String> {
    let skeleton = &rigged.skeleton;
    let bone = |name: &String| skeleton.find(name);
    let animation = |name: &String| {
        let handle = skeleton::clip(file, name)?;
        Ok::<_, String>((
            handle.clone(),
            animations.get(handle).ok_or(format!("its clip `{name}` is not loaded"))?,
        ))
    };
    rigged.gaits =
        rig.gaits.iter().map(|gait| Ok(animation(&gait.name)?.0)).collect::<Result<_, String>>()?;
    for vault in &rig.vaults {
        let ((handle, animation), [upper, lower, hand]) =
            (animation(&vault.name)?, &rig.arms[vault.side as usize]);
        let (root, arm) = (bone(&rig.root)?, [bone(upper)?, bone(lower)?, bone(hand)?]);
        let is_under = |bone: usize, upper: usize| skeleton.line(bone).skip(1).any(|own| own == upper);
        if !(is_under(arm[1], arm[0]) && is_under(arm[2], arm[1])) {
            return Err(format!("`{upper}`, `{lower}` and `{hand}` are not one arm, from the shoulder down"));
        }
        let place = |bone: usize, seconds: f32| {
            let mut pose = skeleton.rest.clone();
            skeleton.blend(&mut pose, animation, seconds, 1.0);
            let point = rig.transform.transform_point(skeleton.place(bone, &pose).translation.into());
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
