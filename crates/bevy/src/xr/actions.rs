//! Controllers and tracked fingers, to [`Hands`]; and [`Haptic`]s back.

use bevy::prelude::*;
use bevy_mod_openxr::{
    action_set_syncing::OxrSyncActionSet,
    helper_traits::{ToIsometry3d, ToVec2},
    resources::OxrFrameState,
    session::OxrSession,
    spaces::OxrSpaceLocationFlags,
};
use bevy_mod_xr::{
    hands::{HandBone, LeftHand},
    session::XrTrackingRoot,
    spaces::XrPrimaryReferenceSpace,
};
use openxr::{Action, ActionInput, Path};
use setpiece::{
    capture::{JOINTS, Joints, joint},
    tracking::Gesture,
    world::Placement,
};

use super::{bindings::Actions, reading::Reading};
use crate::tracking::{Hands, Haptic, Pulse};

type Bones<'w, 's> =
    Query<'w, 's, (&'static HandBone, &'static Transform, &'static OxrSpaceLocationFlags, Has<LeftHand>)>;

pub fn sync(actions: Res<Actions>, mut sets: MessageWriter<OxrSyncActionSet>) {
    sets.write(OxrSyncActionSet(actions.set.clone()));
}

fn in_world(root: &Transform, position: Vec3, rotation: Quat) -> Placement {
    Placement { position: root.transform_point(position), rotation: root.rotation * rotation }
}

/// A hand is seen while its wrist is. For a finger that is hidden, the runtime's guess will do.
fn seen_joints(bones: &Bones, is_left: bool, root: &Transform) -> Option<Joints> {
    let mut seen = [None; JOINTS];
    for (bone, place, flags, is_of_left) in bones {
        let is_known = flags.pos_valid() && (flags.pos_tracked() || !matches!(bone, HandBone::Wrist));
        if is_known && is_of_left == is_left {
            seen[*bone as usize] = Some(joint(in_world(root, place.translation, place.rotation)));
        }
    }
    seen.iter().all(Option::is_some).then(|| seen.map(Option::unwrap_or_default))
}

/// None if no controller has the action, or the runtime has taken the focus away.
fn state<T: ActionInput>(action: &Action<T>, session: &OxrSession, side: Path) -> Option<T> {
    let state = action.state(session, side).ok()?;
    state.is_active.then_some(state.current_state)
}

pub fn read(
    (actions, session, frame): (Res<Actions>, Res<OxrSession>, Res<OxrFrameState>),
    space: Res<XrPrimaryReferenceSpace>,
    root: Single<&Transform, With<XrTrackingRoot>>,
    bones: Bones,
    mut hands: ResMut<Hands>,
    mut gestures: Local<[Gesture; 2]>,
) {
    for (index, hand) in hands.iter_mut().enumerate() {
        let side = actions.sides[index];
        let aim = session.locate_space(&actions.aims[index], &space, frame.predicted_display_time).ok();
        let reading = Reading {
            aim: aim.map(|aim| {
                let pose = aim.pose.to_xr_pose();
                (in_world(&root, pose.translation.into(), pose.rotation), aim.location_flags)
            }),
            joints: seen_joints(&bones, index == 0, &root),
            pull: state(&actions.trigger, &session, side),
            stick: state(&actions.stick, &session, side).map(|stick| stick.to_vec2()),
            click: state(&actions.click, &session, side),
            button: state(&actions.button, &session, side),
            size: root.scale.x,
        };
        reading.apply(hand, &mut gestures[index]);
    }
}

pub fn shake(mut haptics: MessageReader<Haptic>, (actions, session): (Res<Actions>, Res<OxrSession>)) {
    // A new pulse would cut the last one short, so of those in a frame the strongest is played.
    let mut strongest = [None::<Pulse>; 2];
    for &Haptic(hand, pulse) in haptics.read() {
        let own = &mut strongest[hand];
        *own = own.filter(|own| own.strength > pulse.strength).or(Some(pulse));
    }
    for (side, pulse) in
        actions.sides.into_iter().zip(strongest).filter_map(|(side, pulse)| Some((side, pulse?)))
    {
        let length = match (pulse.seconds * 1.0e9) as i64 {
            nanos @ 1.. => openxr::Duration::from_nanos(nanos),
            _ => openxr::Duration::MIN_HAPTIC,
        };
        let buzz = openxr::HapticVibration::new()
            .amplitude(if pulse.strength > 0.0 { pulse.strength.min(1.0) } else { 0.0 })
            .frequency(pulse.frequency.max(openxr::FREQUENCY_UNSPECIFIED))
            .duration(length);
        _ = actions
            .haptic
            .apply_feedback(&session, side, &buzz)
            .inspect_err(|error| warn_once!("the controllers cannot be shaken: {error}"));
    }
}
