//! A model to put together. Add [`AssemblyPlugin`], spawn an [`Assembly`] on a bench, and give it [`ScatterZone`]s
//! as children.

mod build;
mod copy;
mod panel;
mod play;
mod pose;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
pub use setpiece::assembly::{AssemblyConfig, Pick};

pub use self::copy::MissingParts;
use crate::{
    events::AddEntityMessage,
    interaction::{InteractPlugin, Interactable},
    pause::is_playing,
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    sound::{Sound, SoundPlugin},
};

/// Runs each [`Assembly`]. It brings [`InteractPlugin`] and [`SoundPlugin`].
pub struct AssemblyPlugin;

/// A puzzle, on a turntable at this entity's origin. The player sits on its +Z side. It follows this entity's
/// place and turn, and never its scale.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Interactable = Interactable::new("Put together"), AssemblyState)]
pub struct Assembly {
    /// The whole model.
    pub gltf: Handle<Gltf>,
    /// The names of its loose nodes. With none, they are those with the extra `setpiece: part`; and if it has
    /// none of those, every node with a mesh but the largest.
    pub loose: Vec<String>,
    /// Metres that the model's longest side is scaled to. With none, it keeps its size.
    pub size: Option<f32>,
    /// Its feel.
    pub config: AssemblyConfig,
    /// Decides where the parts lie.
    pub seed: u64,
    /// Whether the body is shown. The loose parts always are. Turn it on when a cutscene has brought its copy.
    pub shows_body: bool,
    /// Whether every empty slot is shown as the same small ball, and not as a ghost of its part. The player must then
    /// work out what goes where.
    pub hides_shapes: bool,
    /// What a part sounds like as it is selected, as it is refused, and as it goes in.
    pub sounds: [Sound; 3],
}

impl Default for Assembly {
    fn default() -> Self {
        Self::new(default())
    }
}

impl Assembly {
    /// With no sounds.
    pub fn new(gltf: Handle<Gltf>) -> Self {
        Self {
            gltf,
            loose: Vec::new(),
            size: None,
            config: default(),
            seed: 0,
            shows_body: true,
            hides_shapes: false,
            sounds: default(),
        }
    }
}

/// A rectangle in its entity's XZ plane for loose parts to lie on, turned and scaled with it.
/// It is a child of the [`Assembly`]. A puzzle with none has one to each side of the model.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct ScatterZone {
    /// Metres from its middle to its edges.
    pub half_size: Vec2,
}

impl Default for ScatterZone {
    fn default() -> Self {
        Self { half_size: Vec2::ONE }
    }
}

/// How far an [`Assembly`] has got.
#[derive(Component, Debug, Clone, Default, Serialize, Deserialize)]
pub struct AssemblyState {
    core: Option<setpiece::assembly::Assembly>,
    is_entered: bool,
    /// Radians that the camera is raised from its usual place.
    tilt: f32,
}

impl AssemblyState {
    /// Seats the player at it, as using it does.
    pub fn enter(&mut self) {
        self.is_entered = true;
    }

    /// Lets them go. What they have placed stays.
    pub fn leave(&mut self) {
        self.is_entered = false;
        if let Some(core) = &mut self.core {
            core.let_go();
        }
    }

    /// Picks a [`LoosePart`] or a [`Slot`] by its index, as a click on it would. The player need not be at the bench.
    pub fn pick(&mut self, pick: Pick) {
        if let Some(core) = &mut self.core {
            core.pick(pick);
        }
    }

    /// Whether they are at it.
    pub fn is_entered(&self) -> bool {
        self.is_entered
    }

    /// The core's state, once the model has loaded.
    pub fn core(&self) -> Option<&setpiece::assembly::Assembly> {
        self.core.as_ref()
    }
}

/// On a loose part, with its index.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct LoosePart(pub usize);

/// On the ghost that shows a slot, with the index of the part that was modelled there.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub usize);

/// What happened in the puzzle that each names first. A part is named second.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssemblyEvent {
    /// It was selected.
    Selected(Entity, Entity),
    /// It was tried in a wrong slot.
    Refused(Entity, Entity),
    /// It is in its slot.
    Placed(Entity, Entity),
    /// Every part is.
    Finished(Entity),
    /// The model cannot be a puzzle, and why.
    Failed(Entity, String),
}

crate::events::entity_event!(AssemblyEvent: Selected, Refused, Placed, Finished, Failed);

crate::base::plugin!(AssemblyPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    let playing = (play::point, play::step).chain().run_if(is_playing);
    let steps = (build::spawn, build::take_apart, play::enter, playing, pose::pose, copy::hide);
    app.add_plugins((InteractPlugin, SoundPlugin::default()))
        .add_entity_message::<AssemblyEvent>()
        .keep_component::<AssemblyState>("assembly")
        .add_observer(build::notice)
        .add_observer(copy::notice)
        .add_in_turn(Attend, Turn::Assembly, steps)
        .add_in_turn(Settle, Turn::Assembly, pose::seat)
        .add_in_turn(Draw, Turn::Assembly, (panel::show, panel::place_pointers));
}
