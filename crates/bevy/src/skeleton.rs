//! The nodes of a spawned glTF, found by name.

use bevy::{
    animation::AnimationTargetId, asset::LoadState, ecs::system::SystemParam, math::Affine3A, prelude::*,
};

/// A model that cannot be used, and why. Its entity goes on with no body.
#[cfg(any(feature = "vault", feature = "crawler"))]
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigFailed {
    /// The entity with the `Rig` or the `CrawlerRig`.
    pub entity: Entity,
    /// What is wrong, with the names that the file does have.
    pub reason: String,
}

#[cfg(any(feature = "vault", feature = "crawler"))]
crate::events::entity_event!(RigFailed, entity in Self { entity, .. });

/// Parents come before their children.
#[derive(Debug)]
pub struct Skeleton {
    pub bones: Vec<Bone>,
    pub meshes: Vec<Entity>,
    /// Each bone as the file has it.
    pub rest: Vec<Transform>,
}

#[derive(Debug)]
pub struct Bone {
    pub entity: Entity,
    pub parent: Option<usize>,
    pub name: String,
    pub target: Option<AnimationTargetId>,
}

impl Skeleton {
    pub fn find(&self, name: &str) -> Result<usize, String> {
        self.bones.iter().position(|bone| bone.name == name).ok_or_else(|| {
            let names = self.bones.iter().map(|bone| &*bone.name).filter(|name| !name.is_empty());
            format!("it has no bone `{name}`, only {}", Vec::from_iter(names).join(", "))
        })
    }

    /// A bone, and then its ancestors.
    pub fn line(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// Where a bone is, from the model's own frame.
    pub fn place(&self, bone: usize, pose: &[Transform]) -> Affine3A {
        self.line(bone).fold(Affine3A::IDENTITY, |place, bone| pose[bone].compute_affine() * place)
    }

    /// Turns a bone to a rotation in the model's own frame.
    pub fn turn(&self, bone: usize, wanted: Quat, pose: &mut [Transform]) {
        let parent = self.bones[bone].parent.map_or(Quat::IDENTITY, |parent| self.rotation(parent, pose));
        pose[bone].rotation = (parent.inverse() * wanted).normalize();
    }

    pub fn rotation(&self, bone: usize, pose: &[Transform]) -> Quat {
        self.place(bone, pose).to_scale_rotation_translation().1
    }

    /// Moves a pose a share of the way to a clip's.
    pub fn blend(&self, pose: &mut [Transform], clip: &AnimationClip, seconds: f32, share: f32) {
        use bevy::animation::animated_field;
        for (own, target) in
            pose.iter_mut().zip(&self.bones).filter_map(|(own, bone)| Some((own, bone.target?)))
        {
            let translation = clip.sample_clamped(animated_field!(Transform::translation), target, seconds);
            let rotation = clip.sample_clamped(animated_field!(Transform::rotation), target, seconds);
            let scale = clip.sample_clamped(animated_field!(Transform::scale), target, seconds);
            own.translation = translation.map_or(own.translation, |to| own.translation.lerp(to, share));
            own.rotation = rotation.map_or(own.rotation, |to| own.rotation.slerp(to, share));
            own.scale = scale.map_or(own.scale, |to| own.scale.lerp(to, share));
        }
    }

    pub fn write(&self, pose: impl Iterator<Item = Transform>, transforms: &mut Query<&mut Transform>) {
        for (bone, pose) in self.bones.iter().zip(pose) {
            _ = transforms.get_mut(bone.entity).map(|mut own| *own = pose);
        }
    }

    /// The bounds of a skinned mesh are those of its rest pose, which it leaves far behind.
    pub fn never_cull(&self, commands: &mut Commands) {
        for &mesh in &self.meshes {
            commands.entity(mesh).try_insert(bevy::camera::visibility::NoFrustumCulling);
        }
    }
}

type Node = (
    &'static Transform,
    &'static ChildOf,
    Option<&'static Name>,
    Option<&'static AnimationTargetId>,
    Has<Mesh3d>,
);

#[derive(SystemParam)]
pub struct Models<'w, 's> {
    pub files: Res<'w, Assets<Gltf>>,
    server: Res<'w, AssetServer>,
    children: Query<'w, 's, &'static Children>,
    nodes: Query<'w, 's, Node>,
}

impl Models<'_, '_> {
    /// A file's scene, or why it has none. None while it loads.
    pub fn scene(&self, file: &Handle<Gltf>) -> Option<Result<WorldAssetRoot, String>> {
        match (self.files.get(file), self.server.load_state(file)) {
            (Some(file), _) => {
                let scene = file.default_scene.iter().chain(&file.scenes).next();
                Some(scene.cloned().map(WorldAssetRoot).ok_or("it has no scene".into()))
            }
            (None, LoadState::Failed(error)) => Some(Err(error.to_string())),
            _ => None,
        }
    }

    /// Spawns a rig's model as its child. None while it loads, and a placeholder if it cannot.
    #[cfg(any(feature = "vault", feature = "crawler"))]
    pub fn spawn(
        &self,
        entity: Entity,
        (file, transform): (&Handle<Gltf>, Transform),
        failures: &mut MessageWriter<RigFailed>,
        commands: &mut Commands,
    ) -> Option<Entity> {
        Some(match self.scene(file)? {
            Ok(scene) => commands.spawn((scene, transform, ChildOf(entity))).id(),
            Err(cause) => {
                failures.write(RigFailed { entity, reason: complain(file, cause) });
                Entity::PLACEHOLDER
            }
        })
    }

    /// The entity that a spawned model is the child of.
    pub fn owner(&self, model: Entity) -> Option<Entity> {
        Some(self.nodes.get(model).ok()?.1.parent())
    }

    pub fn skeleton(&self, model: Entity) -> Skeleton {
        let mut skeleton = Skeleton { bones: Vec::new(), meshes: Vec::new(), rest: Vec::new() };
        for entity in self.children.iter_descendants(model) {
            let Ok((transform, parent, name, target, is_mesh)) = self.nodes.get(entity) else { continue };
            if is_mesh {
                skeleton.meshes.push(entity);
                continue;
            }
            let parent = skeleton.bones.iter().position(|bone| bone.entity == parent.parent());
            let name = name.map_or("", Name::as_str).into();
            skeleton.bones.push(Bone { entity, parent, name, target: target.copied() });
            skeleton.rest.push(*transform);
        }
        skeleton
    }
}

/// A clip by its name, or as `Animation0` and so on.
pub fn clip<'a>(file: &'a Gltf, name: &str) -> Result<&'a Handle<AnimationClip>, String> {
    let numbered = || file.animations.get(name.strip_prefix("Animation")?.parse::<usize>().ok()?);
    file.named_animations.get(name).or_else(numbered).ok_or_else(|| {
        let mut known: Vec<&str> = file.named_animations.keys().map(|name| &**name).collect();
        known.sort_unstable();
        format!("it has no clip `{name}` among its {}: {}", file.animations.len(), known.join(", "))
    })
}

/// Logs what is wrong with a file, and gives the same words back.
pub fn complain(file: &Handle<Gltf>, cause: impl std::fmt::Display) -> String {
    let reason = format!("{}: {cause}", file.path().map_or("the model".into(), ToString::to_string));
    error!("{reason}");
    reason
}
