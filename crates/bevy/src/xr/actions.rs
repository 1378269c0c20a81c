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
    resources::{OxrFrameState, OxrInstance},
    session::OxrSession,
    spaces::OxrSpaceLocationFlags,
};
use bevy_mod_xr::{
    hands::{HandBone, LeftHand},
    session::XrTrackingRoot,
};
use openxr::{Action, ActionSet, Binding, Path, Posef, Space, SpaceLocationFlags, Vector2f};
use setpiece::{
    capture::{JOINTS, joint},
    world::Placement,
};

use crate::tracking::{Hands, Haptic};

/// Each controller's profile, and its trigger, its stick, the click that its stick needs, and its left and right button.
const PROFILES: [[&str; 6]; 5] = [
    ["htc/vive_controller", "trigger/value", "trackpad", "trackpad/click", "menu/click", "menu/click"],
    ["valve/index_controller", "trigger/value", "thumbstick", "", "a/click", "a/click"],
    ["oculus/touch_controller", "trigger/value", "thumbstick", "", "x/click", "a/click"],
    ["microsoft/motion_controller", "trigger/value", "thumbstick", "", "menu/click", "menu/click"],
    ["khr/simple_controller", "select/click", "", "menu/click", "", "menu/click"],
];
/// How far a trigger is pulled to press it, and to keep it pressed.
const TRIGGER: [f32; 2] = [0.6, 0.4];
/// Metres between thumb and finger that make a pinch, and that keep one.
const PINCH: [f32; 2] = [0.02, 0.04];
/// The gamepad's buttons that the left and the right controller's stand for.
const BUTTONS: [GamepadButton; 2] = [GamepadButton::Start, GamepadButton::West];

#[derive(Resource)]
pub struct Actions {
    set: ActionSet,
    sides: [Path; 2],
    stage: Space,
    aims: [Space; 2],
    trigger: Action<f32>,
    stick: Action<Vector2f>,
    click: Action<bool>,
    button: Action<bool>,
    haptic: Action<openxr::Haptic>,
    /// How each stick is pushed.
    pub pushes: [Vec2; 2],
}

pub fn bind(instance: Res<OxrInstance>, session: Res<OxrSession>, mut commands: Commands) -> Result {
    let path = |text: &str| instance.string_to_path(text);
    let (set, sides) = (
        instance.create_action_set("setpiece", "Hands", 0)?,
        [path("/user/hand/left")?, path("/user/hand/right")?],
    );
    let aim = set.create_action::<Posef>("aim", "Point", &sides)?;
    let space = |hand: usize| aim.create_space(&session, sides[hand], Posef::IDENTITY);
    let actions = Actions {
        stage: openxr::Session::create_reference_space(
            &session,
            openxr::ReferenceSpaceType::STAGE,
            Posef::IDENTITY,
        )?,
        aims: [space(0)?, space(1)?],
        trigger: set.create_action("trigger", "Grab, or cast", &sides)?,
        stick: set.create_action("stick", "Teleport and turn", &sides)?,
        click: set.create_action("click", "Press the pad", &sides)?,
        button: set.create_action("button", "Use, or pause", &sides)?,
        haptic: set.create_action("haptic", "Vibration", &sides)?,
        pushes: default(),
        set,
        sides,
    };
    for [profile, trigger, stick, click, left, right] in PROFILES {
        let mut bindings = Vec::new();
        for (side, button) in [("left", left), ("right", right)] {
            let input = |part: &str| {
                (!part.is_empty()).then(|| path(&format!("/user/hand/{side}/input/{part}"))).transpose()
            };
            bindings.push(Binding::new(&actions.haptic, path(&format!("/user/hand/{side}/output/haptic"))?));
            bindings.extend(input("aim/pose")?.map(|own| Binding::new(&aim, own)));
            bindings.extend(input(trigger)?.map(|own| Binding::new(&actions.trigger, own)));
            bindings.extend(input(stick)?.map(|own| Binding::new(&actions.stick, own)));
            bindings.extend(
                input(click)?.filter(|_| click != button).map(|own| Binding::new(&actions.click, own)),
            );
            bindings.extend(input(button)?.map(|own| Binding::new(&actions.button, own)));
        }
        let suggested = instance.suggest_interaction_profile_bindings(
            path(&format!("/interaction_profiles/{profile}"))?,
            &bindings,
        );
        suggested.map_err(|error| format!("{profile}: {error}"))?;
    }
    session.attach_action_sets(&[&actions.set])?;
    commands.insert_resource(actions);
    Ok(())
}

pub fn sync(actions: Res<Actions>, mut sets: MessageWriter<OxrSyncActionSet>) {
    sets.write(OxrSyncActionSet(actions.set.clone()));
}

pub fn read(
    (mut actions, session, frame): (ResMut<Actions>, Res<OxrSession>, Res<OxrFrameState>),
    (root, bones): (
        Single<&Transform, With<XrTrackingRoot>>,
        Query<(&HandBone, &Transform, &OxrSpaceLocationFlags, Has<LeftHand>)>,
    ),
    mut hands: ResMut<Hands>,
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
        let tracked = SpaceLocationFlags::POSITION_TRACKED | SpaceLocationFlags::ORIENTATION_VALID;
        let aim = actions.aims[index]
            .locate(&actions.stage, frame.predicted_display_time)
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
            Some(is_down) => stick.unwrap_or(Vec2::Y).normalize_or(Vec2::Y) * f32::from(is_down),
            None => stick.unwrap_or_default(),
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
    let mut strongest = [None::<super::super::tracking::Pulse>; 2];
    for &Haptic(hand, pulse) in haptics.read() {
        let own = &mut strongest[hand.min(1)];
        *own = own.filter(|own| own.strength > pulse.strength).or(Some(pulse));
    }
    for (side, pulse) in
        actions.sides.into_iter().zip(strongest).filter_map(|(side, pulse)| Some((side, pulse?)))
    {
        let length = openxr::Duration::from_nanos((pulse.seconds * 1.0e9) as i64);
        let buzz = openxr::HapticVibration::new()
            .amplitude(pulse.strength)
            .frequency(pulse.frequency)
            .duration(length);
        _ = actions
            .haptic
            .apply_feedback(&session, side, &buzz)
            .inspect_err(|error| warn_once!("the controllers cannot be shaken: {error}"));
    }
}
