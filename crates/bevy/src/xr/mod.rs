//! A headset, through OpenXR. Build the app from [`plugins`], and it drives the [`Viewer`](crate::viewer::Viewer),
//! its character and the [`Hands`](crate::tracking::Hands). Nothing else in a game needs to know.

mod actions;
mod bindings;
mod body;
mod reading;
mod session;
mod wearer;

use bevy::{app::PluginGroupBuilder, prelude::*, render::pipelined_rendering::PipelinedRenderingPlugin};
pub use bevy_mod_openxr;
use bevy_mod_openxr::{
    action_set_syncing::OxrActionSetSyncSet, openxr_session_running, render::locate_views,
};
pub use bevy_mod_xr;
use bevy_mod_xr::{
    session::{XrPostSessionBegin, XrPreDestroySession, XrPreSessionEnd, XrSessionCreated},
    spaces::XrPrimaryReferenceSpace,
};
pub use setpiece::teleport::{Refusal, TeleportConfig};

pub use self::{reading::Reading, wearer::WearerPlugin};
use crate::{
    schedule::{AddInTurn, SetpieceSystems, Turn},
    tracking::TrackingSystems,
    viewer::ViewerSystems,
};

/// What stands between the player and VR.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum XrError {
    /// There is no library to ask.
    #[error("the OpenXR loader is not installed (on Debian, it is in libopenxr-dev)")]
    NoLoader,
    /// It knows of no runtime that is running.
    #[error(
        "no OpenXR runtime is running; start SteamVR, Monado or your headset's own, and make it the active one"
    )]
    NoRuntime,
    /// The runtime cannot show what Bevy draws.
    #[error(
        "the OpenXR runtime cannot draw with Vulkan (it lacks XR_KHR_vulkan_enable2); update it, or make another the active one"
    )]
    NoVulkan,
    /// The runtime has no headset.
    #[error("the OpenXR runtime finds no headset; check that it is plugged in and awake")]
    NoHeadset,
}

/// On Windows, bevy_mod_openxr links the loader into the program.
#[cfg(windows)]
fn loader() -> Result<openxr::Entry, XrError> {
    Ok(openxr::Entry::linked())
}

#[cfg(not(windows))]
#[expect(unsafe_code, reason = "the loader is a shared library")]
fn loader() -> Result<openxr::Entry, XrError> {
    // SAFETY: the library that the system has under OpenXR's name is taken to be a loader, as bevy_mod_openxr takes it.
    unsafe { openxr::Entry::load() }.map_err(|_| XrError::NoLoader)
}

/// Says whether a runtime with these extensions will do. [`plugins`] asks it, since bevy_mod_openxr would only log a lack,
/// and run on a flat screen with no hands.
pub fn check_extensions(available: &openxr::ExtensionSet) -> Result<(), XrError> {
    if available.khr_vulkan_enable2 { Ok(()) } else { Err(XrError::NoVulkan) }
}

/// Adds a headset to `DefaultPlugins`, or says what is missing. It replaces their `WindowPlugin`, so set yours on
/// what it gives.
pub fn plugins(defaults: impl PluginGroup) -> Result<PluginGroupBuilder, XrError> {
    let about = openxr::ApplicationInfo { application_name: "Setpiece", ..default() };
    let loader = loader()?;
    check_extensions(&loader.enumerate_extensions().map_err(|_| XrError::NoRuntime)?)?;
    let runtime = loader.create_instance(&about, &default(), &[]).map_err(|_| XrError::NoRuntime)?;
    runtime.system(openxr::FormFactor::HEAD_MOUNTED_DISPLAY).map_err(|_| XrError::NoHeadset)?;
    // A frame that is drawn while the next is simulated would show the hands a frame late.
    Ok(bevy_mod_openxr::add_xr_plugins(defaults.build().disable::<PipelinedRenderingPlugin>())
        .add(HeadsetPlugin))
}

/// How the player gets about in a headset.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct Locomotion {
    /// The arc and the snap turn.
    pub config: TeleportConfig,
}

/// What the player did.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum XrEvent {
    /// They teleported here.
    Teleported(Vec3),
    /// They could not.
    Refused(Refusal),
    /// They turned by these radians.
    Turned(f32),
    /// They took the headset off, or opened the runtime's own menu. A game should pause.
    LostFocus,
}

struct HeadsetPlugin;

impl Plugin for HeadsetPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(WearerPlugin);
        session::plugin(app);
        let is_live = || openxr_session_running.and_then(resource_exists::<bindings::Actions>);
        let following = (body::recentre, body::follow)
            .chain()
            .after(locate_views)
            .after(ViewerSystems::Own)
            .before(ViewerSystems::Direct);
        app.add_in_turn(SetpieceSystems::Reset, Turn::Headset, body::take_viewer)
            .add_systems(XrSessionCreated, bindings::bind)
            .add_systems(
                XrPostSessionBegin,
                body::guess_floor.run_if(not(resource_exists::<XrPrimaryReferenceSpace>)),
            )
            .add_systems(XrPreDestroySession, |mut commands: Commands| {
                commands.remove_resource::<bindings::Actions>()
            })
            .add_systems(XrPreDestroySession, body::let_go)
            .add_systems(XrPreSessionEnd, body::let_go)
            .add_systems(PreUpdate, actions::sync.before(OxrActionSetSyncSet).run_if(is_live()))
            .add_systems(RunFixedMainLoop, actions::read.in_set(TrackingSystems::Read).run_if(is_live()))
            .add_in_turn(SetpieceSystems::Attend, Turn::Headset, actions::shake.run_if(is_live()))
            .add_systems(PostUpdate, following.run_if(openxr_session_running));
    }
}
