//! A `Skeleton3D` as a crawler's body, posed by the core's puppet.

use godot::classes::{GeometryInstance3D, Skeleton3D};
use setpiece::{
    crawler::{CrawlerConfig, Leg, Pose, Puppet, PuppetBones, RestBone},
    models::creature,
    world::Placement,
};

use crate::shell::{convert::affine_of, models::Model, prelude::*};

/// The names of a skeleton's bones.
#[derive(Clone, Default, PartialEq)]
pub struct BoneNames {
    pub legs: Vec<[String; 2]>,
    pub head: Option<String>,
    pub tails: Vec<String>,
}

pub struct Rig {
    /// The crawler's child that holds the skeleton, and where the game put it.
    carrier: NodeRef<Node3D>,
    carrier_rest: Transform3D,
    skeleton: NodeRef<Skeleton3D>,
    /// From the skeleton to the crawler, at rest.
    model: Affine3A,
    puppet: Puppet,
    /// Godot's index for each of the puppet's bones.
    bones: Vec<i32>,
    /// The puppet's indices of the bones that it turns. Any others are left to the game's own animation.
    posed: Vec<usize>,
    /// Seconds since it was last posed, and how its body was then carried over its ball.
    unposed_for: f32,
    carried: Placement,
    is_built_in: bool,
    /// The mesh that glows.
    pub visor: NodeRef<GeometryInstance3D>,
}

/// A skeleton's bones with each after its parent, as the puppet needs them, and Godot's index for each.
fn rest_bones(skeleton: &Skeleton3D) -> (Vec<RestBone>, Vec<i32>) {
    let mut rest = Vec::new();
    let mut indices = Vec::new();
    let mut waiting: Vec<(i32, Option<usize>)> =
        skeleton.get_parentless_bones().as_slice().iter().map(|&bone| (bone, None)).collect();
    while let Some((bone, parent)) = waiting.pop() {
        waiting.extend(
            skeleton.get_bone_children(bone).as_slice().iter().map(|&child| (child, Some(rest.len()))),
        );
        let (scale, rotation, translation) =
            skeleton.get_bone_rest(bone).to_core().to_scale_rotation_translation();
        rest.push(RestBone {
            name: skeleton.get_bone_name(bone).to_string(),
            parent,
            translation,
            rotation,
            scale,
        });
        indices.push(bone);
    }
    (rest, indices)
}

impl Rig {
    pub fn creature(crawler: &mut Gd<Node3D>, size: f32) -> Result<Self, String> {
        let mut model = Model::Creature.instantiate().ok_or("Godot cannot read the built-in creature")?;
        model.set_scale(Vector3::splat(size));
        nodes::add_internal(crawler, &model);
        let skeleton =
            nodes::at_or_below::<Skeleton3D>(model.clone().upcast()).pop().ok_or("it has no skeleton")?;
        let names = BoneNames {
            legs: creature::LEGS.map(|leg| leg.map(String::from)).to_vec(),
            head: Some(creature::HEAD.into()),
            tails: creature::TAILS.map(String::from).to_vec(),
        };
        let meshes = nodes::at_or_below::<GeometryInstance3D>(model.upcast());
        let visor = meshes.into_iter().find(|mesh| mesh.get_name() == creature::VISOR).into();
        Ok(Self { is_built_in: true, visor, ..Self::new(crawler, &skeleton, &names)? })
    }

    pub fn new(crawler: &Gd<Node3D>, skeleton: &Gd<Skeleton3D>, names: &BoneNames) -> Result<Self, String> {
        let is_child = |node: &Gd<Node>| {
            node.get_parent().is_some_and(|parent| parent.instance_id() == crawler.instance_id())
        };
        let carrier = nodes::lineage(skeleton.clone().upcast())
            .find(is_child)
            .and_then(|node| node.try_cast::<Node3D>().ok());
        let carrier = carrier.ok_or("its skeleton must be somewhere under it")?;
        let (rest, bones) = rest_bones(skeleton);
        let find = |name: &String| {
            rest.iter().position(|bone| bone.name == *name).ok_or_else(|| {
                let known: Vec<&str> = rest.iter().map(|bone| bone.name.as_str()).collect();
                format!("its skeleton has no bone named \"{name}\". It has {}", known.join(", "))
            })
        };
        let mut roles =
            PuppetBones { head: names.head.as_ref().map(find).transpose()?, ..PuppetBones::default() };
        for [hip, foot] in &names.legs {
            roles.legs.push([find(hip)?, find(foot)?]);
        }
        roles.tails = names.tails.iter().map(find).collect::<Result<_, _>>()?;

        let mut posed: Vec<usize> = roles.tails.iter().copied().chain(roles.head).collect();
        for &[hip, foot] in &roles.legs {
            posed
                .extend(std::iter::successors(Some(foot), |&bone| rest[bone].parent.filter(|_| bone != hip)));
        }
        let placed = nodes::global_transform(crawler).inverse() * nodes::global_transform(skeleton);
        Ok(Self {
            carrier_rest: carrier.get_transform(),
            carrier: NodeRef::new(&carrier),
            skeleton: NodeRef::new(skeleton),
            model: placed,
            puppet: Puppet::new(rest, &roles)?,
            bones,
            posed,
            unposed_for: 0.0,
            carried: Placement::default(),
            is_built_in: false,
            visor: NodeRef::default(),
        })
    }

    pub fn fit_legs(&mut self, config: &CrawlerConfig) -> Result<Vec<Leg>, String> {
        self.puppet.fit_legs(self.model, config)
    }

    /// Carries the model to the ball. Its bones stay as they are unless it is posed.
    pub fn draw(&mut self, pose: &Pose, ball: Affine3A, is_posed: bool, seconds: f32) {
        let (Some(mut carrier), Some(mut skeleton)) = (self.carrier.in_tree(), self.skeleton.get()) else {
            return;
        };
        self.unposed_for += seconds;
        if is_posed {
            self.carried = self.puppet.step(pose, ball, self.model, std::mem::take(&mut self.unposed_for));
            for &bone in &self.posed {
                skeleton.set_bone_pose_rotation(self.bones[bone], self.puppet.rotations()[bone].to_engine());
            }
        }
        if !carrier.is_set_as_top_level() {
            nodes::place_by_frame(&mut carrier);
        }
        carrier.set_global_transform((ball * affine_of(self.carried)).to_engine() * self.carrier_rest);
    }

    /// Frees the built-in creature, or puts the game's model back where it was.
    pub fn release(mut self) {
        let Some(mut carrier) = self.carrier.get() else { return };
        if self.is_built_in {
            carrier.hide();
            return self.carrier.free();
        }
        carrier.set_as_top_level(false);
        carrier.set_transform(self.carrier_rest);
    }
}
