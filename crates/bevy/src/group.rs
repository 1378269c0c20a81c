//! All the plugins at once.

use bevy::{app::PluginGroupBuilder, prelude::*};

/// The plugin of each mechanic whose cargo feature is on. Add it after `DefaultPlugins`, with Avian's `PhysicsPlugins`.
///
/// Achievements need their catalogue, and a headset replaces some of Bevy's plugins, so add those yourself.
pub struct SetpiecePlugins;

impl PluginGroup for SetpiecePlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>();
        macro_rules! add {
            ($group:ident: $($feature:literal => $plugin:expr,)*) => {$(
                #[cfg(feature = $feature)]
                let $group = $group.add($plugin);
            )*};
        }
        add! { group:
            "assembly" => crate::assembly::AssemblyPlugin,
            "automap" => crate::automap::AutomapPlugin,
            "capture" => crate::capture::CapturePlugin,
            "character" => crate::character::CharacterPlugin,
            "crawler" => crate::crawler::CrawlerPlugin,
            "cutscene" => crate::cutscene::CutscenePlugin,
            "dialogue" => crate::dialogue::DialoguePlugin,
            "gaze" => crate::gaze::GazePlugin,
            "hand" => crate::hand::HandPlugin,
            "hole" => crate::hole::HolePlugin,
            "interaction" => crate::interaction::InteractPlugin,
            "level" => crate::level::LevelPlugin,
            "parts" => crate::parts::PartsPlugin,
            "properties" => crate::properties::PropertiesPlugin,
            "rewind" => crate::rewind::RewindPlugin,
            "scaling" => crate::scaling::ScalingPlugin,
            "seek" => crate::seek::SeekPlugin,
            "sequence" => crate::sequence::SequencePlugin,
            "sound" => crate::sound::SoundPlugin::default(),
            "tracking" => crate::tracking::TrackingPlugin,
            "transition" => crate::transition::TransitionPlugin,
            "vault" => crate::vault::VaultPlugin,
        }
        group
    }
}
