//! Plants a skeleton's hands on what its body vaults.

use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use setpiece::ik::Limb;

use super::{Holds, SetpieceVault};
use crate::{
    player::SetpiecePlayer,
    shell::{
        convert::placement_of,
        prelude::*,
        settings::{warn_if, warnings},
    },
};

/// Leaning to one hand pulls the other away, so it is done this many times over.
const LEANS: usize = 3;

/// Holds a skeleton's hands on the obstacle while its body vaults or mantles.
///
/// Add it as a child of the `Skeleton3D`, somewhere under a body that has a [SetpieceVault], or under a [SetpiecePlayer]. It bends the arms over whatever animation is playing, and leans the skeleton in where an arm is too short.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct SetpieceHandIK {
    base: Base<SkeletonModifier3D>,
    /// The left upper arm, forearm and hand. The defaults are those of Godot's humanoid profile.
    #[export]
    #[init(val = names(["LeftUpperArm", "LeftLowerArm", "LeftHand"]))]
    left_arm: PackedStringArray,
    /// The right upper arm, forearm and hand.
    #[export]
    #[init(val = names(["RightUpperArm", "RightLowerArm", "RightHand"]))]
    right_arm: PackedStringArray,

    limbs: [Limb; 2],
    complaints: Complaints,
}

fn names(bones: [&str; 3]) -> PackedStringArray {
    bones.map(GString::from).into_iter().collect()
}

impl SetpieceHandIK {
    pub fn for_arms([left, right]: [[&str; 3]; 2]) -> Gd<Self> {
        let mut modifier = Self::new_alloc();
        modifier.bind_mut().left_arm = names(left);
        modifier.bind_mut().right_arm = names(right);
        modifier
    }

    /// The outer option is empty when nothing above it can vault.
    fn holds(&self) -> Option<Option<Holds>> {
        nodes::lineage(self.to_gd().upcast()).find_map(|ancestor| {
            if let Ok(player) = ancestor.clone().try_cast::<SetpiecePlayer>() {
                return Some(player.bind().holds());
            }
            Some(nodes::child_of::<SetpieceVault>(&ancestor)?.bind().holds())
        })
    }

    fn arms(&self, skeleton: &Skeleton3D) -> Result<[[i32; 3]; 2], String> {
        Ok([find_arm(skeleton, &self.left_arm)?, find_arm(skeleton, &self.right_arm)?])
    }
}

fn find_arm(skeleton: &Skeleton3D, names: &PackedStringArray) -> Result<[i32; 3], String> {
    let Ok(names) = <&[GString; 3]>::try_from(names.as_slice()) else {
        return Err("Each arm must name three bones: the upper arm, the forearm and the hand.".into());
    };
    if let Some(missing) = names.iter().find(|name| skeleton.find_bone(*name) < 0) {
        return Err(format!("The skeleton has no bone named \"{missing}\"."));
    }
    Ok(names.each_ref().map(|name| skeleton.find_bone(name)))
}

fn joints_of(skeleton: &Skeleton3D, arm: [i32; 3]) -> [Vec3; 3] {
    arm.map(|bone| skeleton.get_bone_global_pose(bone).origin.to_core())
}

/// Moves the whole skeleton by as much as an arm falls short of its goal.
fn lean(skeleton: &mut Skeleton3D, arm: [i32; 3], goal: Vec3) {
    let joints = joints_of(skeleton, arm);
    let to_goal = goal - joints[0];
    let shortfall = to_goal - to_goal.clamp_length_max(Limb::sure_reach(joints));
    for &root in skeleton.get_parentless_bones().as_slice() {
        let position = skeleton.get_bone_pose_position(root);
        skeleton.set_bone_pose_position(root, position + shortfall.to_engine());
    }
}

/// Bends an arm the way that its animation does. Its hand keeps the animation's rotation.
fn bend(skeleton: &mut Skeleton3D, arm: [i32; 3], limb: &mut Limb, goal: Vec3, seconds: f32) {
    let joints = joints_of(skeleton, arm);
    let [shoulder, elbow, hand] = joints;
    let reach = limb.step(joints, goal, elbow - shoulder.midpoint(hand), seconds);
    let rotation_of =
        |skeleton: &Skeleton3D, bone| placement_of(skeleton.get_bone_global_pose(bone).to_core()).rotation;
    let [upper, lower, end] = arm.map(|bone| rotation_of(skeleton, bone));
    for (bone, wanted) in arm.into_iter().zip([reach.turns[0] * upper, reach.turns[1] * lower, end]) {
        let parent = skeleton.get_bone_parent(bone);
        let parent_rotation = if parent < 0 { Quat::IDENTITY } else { rotation_of(skeleton, parent) };
        skeleton.set_bone_pose_rotation(bone, (parent_rotation.inverse() * wanted).normalize().to_engine());
    }
}

#[godot_api]
impl ISkeletonModifier3D for SetpieceHandIK {
    fn process_modification(&mut self) {
        let holds = if nodes::is_editor() { None } else { self.holds().flatten() };
        let (Some(holds), Some(mut skeleton)) =
            (holds.filter(|holds| holds.weight > 0.0), self.base().get_skeleton())
        else {
            self.limbs = Default::default();
            return;
        };
        let arms = match self.arms(&skeleton) {
            Ok(arms) => arms,
            Err(cause) => return self.complaints.report(&self.to_node(), cause),
        };
        let to_skeleton = skeleton.get_global_transform_interpolated().to_core().inverse();
        let mut goals = Vec::new();
        for (side, wrist) in holds.wrists.into_iter().enumerate() {
            let Some(wrist) = wrist else { continue };
            let [.., animated] = joints_of(&skeleton, arms[side]);
            goals.push((side, animated.lerp(to_skeleton.transform_point3(wrist), holds.weight)));
        }
        for _ in 0..LEANS {
            for &(side, goal) in &goals {
                lean(&mut skeleton, arms[side], goal);
            }
        }
        let seconds = self.base().get_process_delta_time() as f32;
        for (side, goal) in goals {
            bend(&mut skeleton, arms[side], &mut self.limbs[side], goal, seconds);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([
            self.base().get_skeleton().and_then(|skeleton| self.arms(&skeleton).err()),
            warn_if(
                self.holds().is_none(),
                "It must be under a SetpiecePlayer, or under a body with a SetpieceVault.",
            ),
        ])
    }
}
