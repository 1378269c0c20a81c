//! What runs when in a frame. All of Setpiece's systems have one fixed order, so a run can be repeated on any number of threads.

use bevy::{
    app::AnimationSystems,
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    ecs::{
        schedule::{InternedScheduleLabel, ScheduleLabel},
        system::ScheduleSystem,
    },
    input::InputSystems,
    prelude::*,
    time::TimeSystems,
    ui::UiSystems,
};

use crate::viewer::ViewerSystems;

/// The sets that Setpiece's systems run in, in the order of a frame. Order your own before or after one, in its schedule.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SetpieceSystems {
    /// In `First`: the pause is read, and what was moved only for drawing is put back.
    Reset,
    /// In `PreUpdate`: devices are given to seats, and a snapshot's states to their entities.
    Prepare,
    /// In `RunFixedMainLoop`, before the steps: input becomes each player's intent, aim and hands.
    Controls,
    /// In `FixedPreUpdate`: tracked hands touch and carry.
    Grab,
    /// In `FixedUpdate`: the spell, puzzle parts, and hide-and-seek.
    Puzzles,
    /// In `FixedPostUpdate`, before Avian: level logic, and physics hands.
    BeforePhysics,
    /// In `FixedPostUpdate`, after Avian: characters, vaults, crawlers and clocks.
    AfterPhysics,
    /// In `RunFixedMainLoop`, after the steps: transforms are set between the last two steps.
    Place,
    /// In `Update`: gaze, interaction, dialogue, cutscenes, assemblies, chapter doors and transitions.
    Attend,
    /// In `PostUpdate`: levels come and go, and events are triggered on their entities.
    Settle,
    /// In `PostUpdate`, within [`ViewerSystems::Own`]: cameras follow their characters.
    Follow,
    /// In `PostUpdate`, within [`ViewerSystems::Overlay`]: panels and the map are laid out.
    Draw,
    /// In `PostUpdate`, after Bevy's animation: rigs are posed.
    Pose,
    /// In `PostUpdate`, after transforms have been propagated: the map is baked, and its fog is cleared.
    Explore,
    /// In `Last`: sounds and achievements.
    Finish,
}

/// The order of the mechanics within each of those sets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Turn {
    Pause,
    Seats,
    Input,
    Words,
    Meshes,
    Journey,
    Map,
    Adoption,
    Level,
    VaultRequests,
    Character,
    Vault,
    Viewer,
    Gaze,
    DialogueInput,
    Interaction,
    Dialogue,
    TrackedInput,
    Tracking,
    Headset,
    Capture,
    Hand,
    Scaling,
    Parts,
    Seek,
    Cutscene,
    Assembly,
    Sequence,
    Transition,
    Hole,
    Crawler,
    CrawlerRig,
    Rig,
    Rewind,
    Sound,
    Achievements,
    Events,
    Saving,
    Cursor,
}

#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Slot(SetpieceSystems, Turn);

#[derive(Resource, Default)]
struct Slots(Vec<Slot>);

impl SetpieceSystems {
    fn schedule(self) -> InternedScheduleLabel {
        match self {
            Self::Reset => First.intern(),
            Self::Prepare => PreUpdate.intern(),
            Self::Controls | Self::Place => RunFixedMainLoop.intern(),
            Self::Grab => FixedPreUpdate.intern(),
            Self::Puzzles => FixedUpdate.intern(),
            Self::BeforePhysics | Self::AfterPhysics => FixedPostUpdate.intern(),
            Self::Attend => Update.intern(),
            Self::Settle | Self::Follow | Self::Draw | Self::Pose | Self::Explore => PostUpdate.intern(),
            Self::Finish => Last.intern(),
        }
    }
}

fn configure(app: &mut App) {
    use SetpieceSystems::*;
    let viewing = (ViewerSystems::Own, ViewerSystems::Direct, ViewerSystems::Overlay)
        .chain()
        .after(Settle)
        .before(Pose)
        .before(CameraUpdateSystems)
        .before(UiSystems::Prepare)
        // Or a new card's parts would be drawn in any order, for one frame.
        .before(UiSystems::Stack);
    app.configure_sets(First, Reset.after(TimeSystems))
        .configure_sets(PreUpdate, Prepare.after(InputSystems))
        .configure_sets(RunFixedMainLoop, Controls.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .configure_sets(RunFixedMainLoop, Place.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .configure_sets(FixedPostUpdate, BeforePhysics.before(AfterPhysics))
        .configure_sets(PostUpdate, Settle.before(VisibilitySystems::VisibilityPropagate))
        .configure_sets(PostUpdate, viewing)
        .configure_sets(PostUpdate, (Follow.in_set(ViewerSystems::Own), Draw.in_set(ViewerSystems::Overlay)))
        .configure_sets(PostUpdate, Pose.after(AnimationSystems).before(TransformSystems::Propagate))
        .configure_sets(PostUpdate, Explore.after(Pose).after(TransformSystems::Propagate));
    #[cfg(feature = "character")]
    {
        use avian3d::prelude::PhysicsSystems;
        app.configure_sets(FixedPostUpdate, BeforePhysics.before(PhysicsSystems::First))
            .configure_sets(FixedPostUpdate, AfterPhysics.after(PhysicsSystems::Last));
    }
}

pub(crate) trait AddInTurn {
    /// Adds systems that run one after another, in a mechanic's turn within a set.
    fn add_in_turn<M>(
        &mut self,
        set: SetpieceSystems,
        turn: Turn,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;

    /// Puts a set of systems in a mechanic's turn.
    fn place_in_turn(&mut self, set: SetpieceSystems, turn: Turn, inner: impl SystemSet) -> &mut Self;
}

impl AddInTurn for App {
    fn add_in_turn<M>(
        &mut self,
        set: SetpieceSystems,
        turn: Turn,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let slot = open_slot(self, set, turn);
        self.add_systems(set.schedule(), systems.chain().in_set(slot))
    }

    fn place_in_turn(&mut self, set: SetpieceSystems, turn: Turn, inner: impl SystemSet) -> &mut Self {
        let slot = open_slot(self, set, turn);
        self.configure_sets(set.schedule(), inner.in_set(slot))
    }
}

/// Orders a turn between its neighbours in a set, the first time that it is asked for.
fn open_slot(app: &mut App, set: SetpieceSystems, turn: Turn) -> Slot {
    if !app.world().contains_resource::<Slots>() {
        configure(app.init_resource::<Slots>());
    }
    let slot = Slot(set, turn);
    let known = app.world().resource::<Slots>().0.clone();
    if !known.contains(&slot) {
        let turns = || known.iter().filter(|other| other.0 == set).map(|other| other.1);
        let mut order = slot.in_set(set);
        if let Some(earlier) = turns().filter(|&other| other < turn).max() {
            order = order.after(Slot(set, earlier));
        }
        if let Some(later) = turns().filter(|&other| other > turn).min() {
            order = order.before(Slot(set, later));
        }
        app.configure_sets(set.schedule(), order);
        app.world_mut().resource_mut::<Slots>().0.push(slot);
    }
    slot
}
