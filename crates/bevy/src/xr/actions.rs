//! Controllers and tracked fingers, to [`Hands`]; and [`Haptic`]s back.

use bevy::{
    input::gamepad::{
        GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
    },
    prelude::*,
};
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
use openxr::SpaceLocationFlags;
use setpiece::{
    capture::{JOINTS, joint},
    world::Placement,
};

use super::bindings::Actions;
use crate::tracking::{Hands, Haptic, Pulse};

/// How far a trigger is pulled to press it, and to keep it pressed.
const TRIGGER: [f32; 2] = [0.6, 0.4];
/// Metres between thumb and finger that make a pinch, and that keep one.
const PINCH: [f32; 2] = [0.02, 0.04];
/// The gamepad's buttons that the left and the right controller's stand for.
const BUTTONS: [GamepadButton; 2] = [GamepadButton::Start, GamepadButton::West];

pub fn sync(actions: Res<Actions>, mut sets: MessageWriter<OxrSyncActionSet>) {
    sets.write(OxrSyncActionSet(actions.set.clone()));
}

pub fn read(
    (mut actions, session, frame): (ResMut<Actions>, Res<OxrSession>, Res<OxrFrameState>),
    (root, bones): (
        Single<&Transform, With<XrTrackingRoot>>,
        Query<(&HandBone, &Transform, &OxrSpaceLocationFlags, Has<LeftHand>)>,
    ),
    (space, mut hands): (Res<XrPrimaryReferenceSpace>, ResMut<Hands>),
) {
    let in_world = |at: Vec3, turn: Quat| Placement {
        position: root.transform_point(at),
        rotation: root.rotation * turn,
    };
    for (index, hand) in hands.iter_mut().enumerate() {
        let (mut seen, side, held) = ([None; JOINTS], actions.sides[index], usize::from(hand.trigger));
        // A hand is seen while its wrist is. For a finger that is hidden, the runtime's guess will do.
        let is_known = |bone: &HandBone, flags: &OxrSpaceLocationFlags| {
            flags.pos_valid() && (flags.pos_tracked() || !matches!(bone, HandBone::Wrist))
        };
        for (bone, place, ..) in
            bones.iter().filter(|(bone, _, flags, is_left)| is_known(bone, flags) && *is_left == (index == 0))
        {
            seen[*bone as usize] = Some(in_world(place.translation, place.rotation));
        }
        let fingers = seen.iter().all(Option::is_some).then(|| seen.map(Option::unwrap_or_default));
        let tracked = SpaceLocationFlags::POSITION_VALID
            | SpaceLocationFlags::POSITION_TRACKED
            | SpaceLocationFlags::ORIENTATION_VALID;
        let aim = session
            .locate_space(&actions.aims[index], &space, frame.predicted_display_time)
            .ok()
            .filter(|own| own.location_flags.contains(tracked));
        let aim =
            aim.map(|own| own.pose.to_xr_pose()).map(|own| in_world(own.translation.into(), own.rotation));
        let pull = actions
            .trigger
            .state(&session, side)
            .ok()
            .filter(|own| own.is_active)
            .map(|own| own.current_state > TRIGGER[held]);
        // A bare hand points from between its thumb and finger, along its palm.
        let tips =
            fingers.map(|own| [HandBone::ThumbTip, HandBone::IndexTip].map(|tip| own[tip as usize].position));
        let bare = fingers
            .zip(tips)
            .map(|(own, [thumb, finger])| Placement { position: thumb.midpoint(finger), ..own[0] });
        hand.pose = aim.or(bare).map(|own| Isometry3d::new(own.position, own.rotation));
        hand.trigger = pull
            .or(tips.map(|[thumb, finger]| thumb.distance(finger) < PINCH[held] * root.scale.x))
            .unwrap_or(hand.trigger);
        (hand.joints, hand.is_ghost) = (fingers.map(|own| own.map(joint)), false);

        let stick = actions
            .stick
            .state(&session, side)
            .ok()
            .filter(|own| own.is_active)
            .map(|own| own.current_state.to_vec2());
        let click =
            actions.click.state(&session, side).ok().filter(|own| own.is_active).map(|own| own.current_state);
        actions.pushes[index] = match click {
            Some(is_down) => Some(stick.unwrap_or(Vec2::Y).normalize_or(Vec2::Y) * f32::from(is_down)),
            None => stick,
        };
    }
}

/// The buttons are a gamepad's, so that prompts, dialogue and menus work as they do with one.
pub fn press(
    (actions, session): (Res<Actions>, Res<OxrSession>),
    (mut connections, mut events): (MessageWriter<GamepadConnectionEvent>, MessageWriter<RawGamepadEvent>),
    (mut pad, mut held): (Local<Option<Entity>>, Local<[bool; 2]>),
    mut commands: Commands,
) {
    let pad = *pad.get_or_insert_with(|| {
        let (pad, name) = (commands.spawn_empty().id(), "OpenXR controllers".into());
        connections.write(GamepadConnectionEvent::new(
            pad,
            GamepadConnection::Connected { name, vendor_id: None, product_id: None },
        ));
        pad
    });
    // The runtime reports no change when it takes the focus away from a button that is held.
    for ((side, button), was_down) in actions.sides.into_iter().zip(BUTTONS).zip(&mut *held) {
        let is_down = actions.button.state(&session, side).is_ok_and(|own| own.current_state);
        if std::mem::replace(was_down, is_down) != is_down {
            events.write(RawGamepadButtonChangedEvent::new(pad, button, is_down.into()).into());
        }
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
