//! What most games use: `use bevy_setpiece::prelude::*`.

#[cfg(feature = "character")]
pub use avian3d::prelude::PhysicsPlugins;

#[cfg(feature = "achievements")]
pub use crate::achievements::{AchievementsPlugin, Feat, Unlocked};
#[cfg(feature = "assembly")]
pub use crate::assembly::{Assembly, AssemblyEvent, AssemblyPlugin, AssemblyState};
#[cfg(feature = "automap")]
pub use crate::automap::{ActiveMap, AutomapDisplay, AutomapEvent, AutomapPlugin, Explorer, NotOnMap};
#[cfg(feature = "character")]
pub use crate::character::{
    Aim, CameraConfig, Character, CharacterEvent, CharacterPlugin, CharacterState, FollowCamera, Intent,
    PlayerControls,
};
#[cfg(feature = "crawler")]
pub use crate::crawler::{Crawler, CrawlerEvent, CrawlerPlugin, CrawlerRig, CrawlerState, Prey, Visor};
#[cfg(feature = "cutscene")]
pub use crate::cutscene::{Cutscene, CutsceneEvent, CutscenePlugin, CutsceneState};
#[cfg(all(feature = "dialogue", feature = "parts"))]
pub use crate::dialogue::YarnInventoryPlugin;
#[cfg(feature = "dialogue")]
pub use crate::dialogue::{
    AddYarnFunction, Conversation, DialogueEvent, DialoguePlugin, Speaker, Variable, Variables, YarnCall,
};
#[cfg(feature = "gaze")]
pub use crate::gaze::{GazeEvent, GazePlugin, GazeTarget};
#[cfg(feature = "hand")]
pub use crate::hand::{HandEvent, HandPlugin, HandTarget, PhysicsHand};
#[cfg(feature = "interaction")]
pub use crate::interaction::{
    Focus, InspectEvent, Inspectable, InteractPlugin, Interactable, Interacted, TriggerEvent, TriggerVolume,
    Visitor,
};
#[cfg(feature = "level")]
pub use crate::level::{Journey, LevelEvent, LevelOptions, LevelPlugin, LevelReady, Levels, OfLevel};
#[cfg(feature = "parts")]
pub use crate::parts::{Gate, Inventory, PartEvent, PartsPlugin, Pickup, Plate, Socket};
#[cfg(feature = "scaling")]
pub use crate::scaling::{Scalable, ScalingPlugin, SpellEvent};
#[cfg(feature = "sound")]
pub use crate::sound::{Sound, SoundEvent, SoundPlugin, Unpausable};
#[cfg(feature = "tracking")]
pub use crate::tracking::{GrabEvent, Grabbable, TrackingPlugin};
#[cfg(feature = "vault")]
pub use crate::vault::{VaultEvent, VaultPlugin, Vaulter};
pub use crate::{
    BadConfig, SetpiecePlugins, SetpieceSystems,
    input::{Binding, Controls, Presses},
    overlay::Panels,
    save::{Keep, SaveCommands, SaveEvent, Snapshot},
    seat::{PerSeat, PerSeatMut, Seat, UsedBy},
    theme::{Looks, Theme},
    viewer::Viewer,
    words::{Language, Phrase, Words},
};
