//! What is asked of the controllers, and where that is on each kind.

use std::borrow::Cow;

use bevy::prelude::*;
use bevy_mod_openxr::{
    action_binding::OxrSuggestActionBinding, action_set_attaching::OxrAttachActionSet,
    resources::OxrInstance, session::OxrSession,
};
use bevy_mod_xr::spaces::XrSpace;
use openxr::{Action, ActionSet, Haptic, Path, Posef, Vector2f};

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];

/// A path under the left hand, and under the right.
type Parts = [Option<&'static str>; 2];

const NEITHER: Parts = [None; 2];

const fn both(part: &'static str) -> Parts {
    [Some(part); 2]
}

/// One of OpenXR's interaction profiles.
struct Profile {
    name: &'static str,
    trigger: Parts,
    stick: Parts,
    /// What must be pressed for the stick to count. With no stick, it is a push forward.
    click: Parts,
    button: Parts,
}

const PROFILES: [Profile; 5] = [
    Profile {
        name: "htc/vive_controller",
        trigger: both("input/trigger/value"),
        stick: both("input/trackpad"),
        click: both("input/trackpad/click"),
        button: both("input/menu/click"),
    },
    Profile {
        name: "valve/index_controller",
        trigger: both("input/trigger/value"),
        stick: both("input/thumbstick"),
        click: NEITHER,
        button: both("input/a/click"),
    },
    Profile {
        name: "oculus/touch_controller",
        trigger: both("input/trigger/value"),
        stick: both("input/thumbstick"),
        click: NEITHER,
        button: [Some("input/x/click"), Some("input/a/click")],
    },
    Profile {
        name: "microsoft/motion_controller",
        trigger: both("input/trigger/value"),
        stick: both("input/thumbstick"),
        click: NEITHER,
        button: both("input/menu/click"),
    },
    Profile {
        name: "khr/simple_controller",
        trigger: both("input/select/click"),
        stick: NEITHER,
        click: [Some("input/menu/click"), None],
        button: [None, Some("input/menu/click")],
    },
];

#[derive(Resource)]
pub struct Actions {
    pub set: ActionSet,
    pub sides: [Path; 2],
    aim: Action<Posef>,
    pub aims: [XrSpace; 2],
    pub trigger: Action<f32>,
    pub stick: Action<Vector2f>,
    pub click: Action<bool>,
    pub button: Action<bool>,
    pub haptic: Action<Haptic>,
}

impl Actions {
    fn new(instance: &OxrInstance, session: &OxrSession) -> openxr::Result<Self> {
        let set = instance.create_action_set("setpiece", "Hands", 0)?;
        let sides = [instance.string_to_path(HANDS[0])?, instance.string_to_path(HANDS[1])?];
        let aim = set.create_action::<Posef>("aim", "Point", &sides)?;
        let [left, right] = sides.map(|side| session.create_action_space(&aim, side, Isometry3d::IDENTITY));
        Ok(Self {
            aims: [left?, right?],
            trigger: set.create_action("trigger", "Grab, or cast", &sides)?,
            stick: set.create_action("stick", "Teleport and turn", &sides)?,
            click: set.create_action("click", "Press the pad", &sides)?,
            button: set.create_action("button", "Use, or pause", &sides)?,
            haptic: set.create_action("haptic", "Vibration", &sides)?,
            aim,
            set,
            sides,
        })
    }

    fn suggestions(&self, profile: &Profile) -> [OxrSuggestActionBinding; 6] {
        let actions = [
            (self.aim.as_raw(), both("input/aim/pose")),
            (self.haptic.as_raw(), both("output/haptic")),
            (self.trigger.as_raw(), profile.trigger),
            (self.stick.as_raw(), profile.stick),
            (self.click.as_raw(), profile.click),
            (self.button.as_raw(), profile.button),
        ];
        actions.map(|(action, parts)| {
            let paths = HANDS
                .into_iter()
                .zip(parts)
                .filter_map(|(hand, part)| part.map(|part| format!("{hand}/{part}")));
            OxrSuggestActionBinding {
                action,
                interaction_profile: Cow::Owned(format!("/interaction_profiles/{}", profile.name)),
                bindings: paths.map(Cow::Owned).collect(),
            }
        })
    }
}

/// A session takes its action sets only once, and a profile keeps only its last bindings. So both go through
/// bevy_mod_openxr, which gathers them with a game's own.
pub fn bind(
    (instance, session): (Res<OxrInstance>, Res<OxrSession>),
    (mut suggestions, mut sets): (MessageWriter<OxrSuggestActionBinding>, MessageWriter<OxrAttachActionSet>),
    mut commands: Commands,
) {
    match Actions::new(&instance, &session) {
        Ok(actions) => {
            suggestions.write_batch(PROFILES.iter().flat_map(|profile| actions.suggestions(profile)));
            sets.write(OxrAttachActionSet(actions.set.clone()));
            commands.insert_resource(actions);
        }
        Err(error) => error!("the controllers cannot be read: {error}"),
    }
}
