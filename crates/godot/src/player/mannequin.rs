//! The built-in body of a player, and the clips that it plays.

use godot::classes::{
    AnimationPlayer, Skeleton3D, animation::LoopMode, animation_mixer::AnimationCallbackModeProcess,
};
use setpiece::{
    character::Stance,
    models::mannequin::{self, PlantedClip},
    player::{Frame, Player, PlayerConfig},
    vault::{Clip, Move, Style},
};

use crate::{
    shell::{models::Model, prelude::*},
    vault::SetpieceHandIK,
};

/// Seconds in which one clip gives way to another.
const BLEND: f64 = 0.15;
/// Metres a second under which they stand still.
const STANDING: f32 = 0.2;
const LOOPS: [&str; 7] = ["idle", "walk", "run", "crouch", "sneak", "fall", "climb"];

pub struct Mannequin {
    pub holder: NodeRef<Node3D>,
    animations: NodeRef<AnimationPlayer>,
    skeleton: NodeRef<Skeleton3D>,
    playing: &'static str,
    /// Seconds into that clip.
    time: f32,
}

/// Godot's importer changes the dots in a clip's name.
fn name_in_godot(clip: &str) -> StringName {
    StringName::from(&GString::from(clip).validate_node_name())
}

impl Mannequin {
    /// Adds one to a player, and gives the player's style the root motion of its clips.
    pub fn spawn(player: &mut Node, style: &mut Style) -> Option<Self> {
        let model = Model::Mannequin.instantiate()?;
        let mut holder = Node3D::new_alloc();
        nodes::place_by_frame(&mut holder);
        holder.add_child(&model);
        nodes::add_internal(player, &holder);
        let mut animations = nodes::at_or_below::<AnimationPlayer>(model.clone().upcast()).pop()?;
        let mut skeleton = nodes::at_or_below::<Skeleton3D>(model.upcast()).pop()?;
        animations.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        for name in LOOPS {
            animations.get_animation(name)?.set_loop_mode(LoopMode::LINEAR);
        }
        let to_holder = nodes::global_transform(&holder).inverse() * nodes::global_transform(&skeleton);
        let read = |clip| read_clip(clip, &animations, &skeleton, to_holder);
        style.clips = mannequin::VAULTS.into_iter().map(read).collect::<Option<_>>()?;
        style.mantle_clip = read(mannequin::MANTLE)?;
        skeleton.add_child(&SetpieceHandIK::for_arms(mannequin::ARMS));
        Some(Self {
            holder: NodeRef::new(&holder),
            animations: NodeRef::new(&animations),
            skeleton: NodeRef::new(&skeleton),
            playing: "",
            time: 0.0,
        })
    }

    pub fn animate(&mut self, player: &Player, config: &PlayerConfig, frame: &Frame, seconds: f32) {
        let (Some(mut animations), Some(mut skeleton)) = (self.animations.get(), self.skeleton.get()) else {
            return;
        };
        let (clip, rate) = match frame.vault {
            Some(pose) if pose.kind == Move::Mantle => (mannequin::MANTLE.name, 0.0),
            Some(pose) => (mannequin::VAULTS.get(pose.clip).map_or("fall", |clip| clip.name), 0.0),
            None => gait_of(player, config),
        };
        if clip != self.playing {
            let blend = if self.playing.is_empty() { 0.0 } else { BLEND };
            animations.play_ex().name(&name_in_godot(clip)).custom_blend(blend).done();
            self.playing = clip;
        }
        // The blend goes on in real time, so a clip's own rate is kept by seeking.
        let length = animations.get_current_animation_length() as f32;
        self.time = frame.vault.map_or((self.time + seconds * rate) % length, |pose| pose.clip_time);
        animations.seek((self.time - seconds).max(0.0).into());
        animations.advance(seconds.into());
        // The player makes the root's motion.
        let root = skeleton.find_bone(mannequin::ROOT);
        let rest = skeleton.get_bone_rest(root).origin;
        skeleton.set_bone_pose_position(root, rest);
    }
}

/// The loop for what they are doing, and its rate.
fn gait_of(player: &Player, config: &PlayerConfig) -> (&'static str, f32) {
    let character = &player.character;
    let speed = character.velocity().with_y(0.0).length();
    let is_crouched = character.height(&config.character) < config.character.height;
    match character.stance() {
        Stance::Climbing => ("climb", 1.0),
        Stance::Airborne | Stance::Sliding | Stance::Swimming => ("fall", 1.0),
        _ if speed < STANDING && is_crouched => ("crouch", 1.0),
        _ if speed < STANDING => ("idle", 1.0),
        _ if is_crouched => ("sneak", speed / mannequin::SNEAK_SPEED),
        _ if speed < mannequin::WALK_SPEED.midpoint(mannequin::RUN_SPEED) => {
            ("walk", speed / mannequin::WALK_SPEED)
        }
        _ => ("run", speed / mannequin::RUN_SPEED),
    }
}

fn read_clip(
    clip: PlantedClip,
    animations: &Gd<AnimationPlayer>,
    skeleton: &Gd<Skeleton3D>,
    to_holder: Affine3A,
) -> Option<Clip> {
    let name = name_in_godot(clip.name);
    let length = animations.get_animation(&name)?.get_length();
    let place = |bone: &str, seconds: f32| {
        let mut animations = animations.clone();
        animations.play_ex().name(&name).custom_blend(0.0).done();
        animations.seek_ex(seconds.into()).update(true).done();
        to_holder.transform_point3(skeleton.get_bone_global_pose(skeleton.find_bone(bone)).origin.to_core())
    };
    let [.., hand] = mannequin::ARMS[clip.side as usize];
    let root_at = |seconds| place(mannequin::ROOT, seconds);
    Clip::sample(length, clip.contact, clip.side, clip.is_running, root_at, |seconds| place(hand, seconds))
        .ok()
}
