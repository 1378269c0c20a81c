//! Chapters in a set order. Add [`SequencePlugin`], insert a [`Sequence`], and put a [`ChapterDoor`] on each hinge.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::sequence::{Chapters, Door};

use crate::{
    events::AddEntityMessage,
    interaction::{InteractPlugin, Interactable, Interacted},
    save::{Keep, PlacedByMechanic},
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::PerSeat,
    sound::{Sound, SoundConfig, SoundPlugin},
    viewer::{Sightline, nearest_head},
};

/// Opens the current chapter's door, and keeps the others shut. It brings [`InteractPlugin`] and [`SoundPlugin`].
pub struct SequencePlugin;

/// The chapters, and which have been completed.
#[derive(Resource, Debug, Clone, Default, PartialEq, Eq, Deref, DerefMut)]
pub struct Sequence(Chapters);

impl Sequence {
    /// From the chapters' names, in order.
    pub fn new<Name: Into<String>>(chapters: impl IntoIterator<Item = Name>) -> Self {
        Self(Chapters::new(chapters))
    }
}

/// A door, on the entity that is its hinge. It stands open, once opened, until its chapter is completed and the
/// player has come out again. Its front faces +Z.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Interactable = Interactable::new("Locked"), DoorState, PlacedByMechanic)]
pub struct ChapterDoor {
    /// Its chapter's name.
    pub chapter: String,
    /// Radians about Y that it swings open.
    pub swing: f32,
    /// Its middle while it is shut, in its own frame. The spotlight and the call are aimed there.
    pub middle: Vec3,
    /// Where the spotlight hangs, in the same frame.
    pub lamp: Vec3,
    /// The spotlight's lumens.
    pub intensity: f32,
    /// What calls the player to it, every few seconds, until they open it.
    pub call: Sound,
    /// What it sounds like when it is tried while it is locked.
    pub rattle: Sound,
}

impl Default for ChapterDoor {
    fn default() -> Self {
        Self::new("")
    }
}

impl ChapterDoor {
    /// One that is 1 m wide along +X and 2 m high, and opens away from its front.
    pub fn new(chapter: impl Into<String>) -> Self {
        let (middle, lamp) = (vec3(0.5, 1.0, 0.0), vec3(0.5, 2.4, 1.5));
        Self {
            chapter: chapter.into(),
            swing: 1.75,
            middle,
            lamp,
            intensity: 4.0e5,
            call: default(),
            rattle: default(),
        }
    }
}

#[derive(Component, Debug, Clone, Default, Deref, DerefMut, Serialize, Deserialize)]
struct DoorState(Door);

/// How it is turned when it is shut, and its spotlight, which also carries its call.
#[derive(Component)]
struct Fittings(Quat, Entity);

/// What happened to the door that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SequenceEvent {
    /// The player opened it.
    Opened(Entity),
    /// They tried it, and it is not its chapter's turn.
    Locked(Entity),
}

crate::events::entity_event!(SequenceEvent: Opened, Locked);

crate::base::plugin!(SequencePlugin, build);

fn build(app: &mut App) {
    app.add_plugins((InteractPlugin, SoundPlugin::default()))
        .init_resource::<Sequence>()
        .add_entity_message::<SequenceEvent>()
        .keep_component::<DoorState>("door")
        .keep_global(
            "sequence",
            |world| world.resource::<Sequence>().completed.clone(),
            |world, completed| world.resource_mut::<Sequence>().completed = completed,
        )
        .add_in_turn(SetpieceSystems::Attend, Turn::Sequence, (fit, open, swing));
}

fn fit(doors: Query<(Entity, &ChapterDoor, &Transform), Without<Fittings>>, mut commands: Commands) {
    for (entity, door, place) in &doors {
        let light = SpotLight {
            color: Color::srgb(1.0, 0.85, 0.6),
            intensity: 0.0,
            inner_angle: 0.35,
            outer_angle: 0.65,
            range: 8.0,
            ..default()
        };
        let config = SoundConfig { repeat: door.call.config.repeat.or(Some([4.0, 6.0])), ..door.call.config };
        let lamp = commands
            .spawn((light, Sound { paused: true, ..door.call.clone() }.with(config), ChildOf(entity)))
            .id();
        commands.entity(entity).try_insert(Fittings(place.rotation, lamp));
    }
}

fn open(
    (mut doors, mut used): (
        Query<(&ChapterDoor, &GlobalTransform, &mut DoorState)>,
        MessageReader<Interacted>,
    ),
    sequence: Res<Sequence>,
    mut events: MessageWriter<SequenceEvent>,
    mut commands: Commands,
) {
    for &Interacted(entity) in used.read() {
        let Ok((door, place, mut state)) = doors.get_mut(entity) else { continue };
        if state.try_open(sequence.current() == Some(&door.chapter)) {
            events.write(SequenceEvent::Opened(entity));
        } else {
            events.write(SequenceEvent::Locked(entity));
            commands.spawn(door.rattle.at(place.transform_point(door.middle + Vec3::Z * 0.2)));
        }
    }
}

type Hinge = (
    &'static ChapterDoor,
    &'static Fittings,
    &'static GlobalTransform,
    &'static mut DoorState,
    &'static mut Transform,
    &'static mut Interactable,
);

fn swing(
    mut doors: Query<Hinge>,
    mut lamps: Query<(&mut SpotLight, &mut Sound, &mut Transform, &mut Visibility), Without<ChapterDoor>>,
    sequence: Res<Sequence>,
    sightlines: PerSeat<Sightline>,
    time: Res<Time>,
) {
    for (door, &Fittings(shut, lamp), place, mut state, mut transform, mut interactable) in &mut doors {
        let (is_current, turn) =
            (sequence.current() == Some(&door.chapter), Quat::from_rotation_y(door.swing * state.swung()));
        let head = nearest_head(&sightlines, place.translation());
        let player = turn * place.affine().inverse().transform_point3(head) - door.middle;
        state.step(is_current, player, time.delta_secs());
        transform.set_if_neq(transform.with_rotation(shut * turn));
        interactable.reborrow().map_unchanged(|own| &mut own.enabled).set_if_neq(!state.is_open());
        // A prompt of the game's own is left alone.
        let [stale, prompt] = if is_current { ["Locked", "Open"] } else { ["Open", "Locked"] };
        if interactable.prompt == stale {
            interactable.prompt = prompt.into();
        }
        let Ok((mut light, mut call, mut aim, mut visibility)) = lamps.get_mut(lamp) else { continue };
        // The lamp is the door's child, and stays still as that swings.
        aim.set_if_neq(
            Transform::from_rotation(turn.inverse())
                * Transform::from_translation(door.lamp).looking_at(door.middle, Vec3::Y),
        );
        visibility.set_if_neq(if state.lit() > 0.0 { Visibility::Inherited } else { Visibility::Hidden });
        light.reborrow().map_unchanged(|light| &mut light.intensity).set_if_neq(door.intensity * state.lit());
        call.reborrow().map_unchanged(|call| &mut call.paused).set_if_neq(!is_current || state.is_open());
    }
}
