//! The artifact: a parcel in a study, and five rooms that close in. The story's step is the room's number.

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::{LinearVelocity, WakeBody},
    character::CharacterEvent,
    gaze::GazeTarget,
    interaction::{InspectEvent, Interacted, TriggerEvent},
    parts::{ClosingRoom, ClosingState, Gate, Misfit, PartEvent, Plate, PlateState},
    rewind::{RewindClock, RewindEvent},
    save::Keep,
    scaling::{Limit, SpellEvent},
    tracking::GrabEvent,
    transition::{TransitionEvent, TransitionState},
};
use serde::{Deserialize, Serialize};

use crate::house::{
    Telling,
    assets::everywhere,
    guide::{Guide, Lesson},
    story::{Room, Story},
    travel::{Arrived, Finish, Nodes, Travel, is_in},
};

/// The rooms, by what is done in each.
const FIT: usize = 1;
const WEIGH: usize = 2;
const CLIMB: usize = 3;
const SWAP: usize = 4;
pub const LAST: usize = 5;
/// Seconds into the last room at which its clock starts, and at which its tower is knocked over.
const MISHAP: [f32; 2] = [1.4, 1.9];
/// Metres from a ghost at which a block is being offered to it.
const OFFERED: f32 = 0.55;

/// On what is shown or hidden as the player gets on, so that a saved game keeps which it is.
#[derive(Component)]
struct Revealable;

/// On the last room's timer, with the seconds up to which its mishap has been played.
#[derive(Component, Clone, Serialize, Deserialize)]
struct Mishap(f32);

/// The player has come into the room of the story's step.
#[derive(Event)]
struct Entered;

#[derive(Event)]
struct Solved;

pub fn plugin(app: &mut App) {
    let steps = (unwrap, go_on, judge, knock_over, coach, show_goal);
    app.add_observer(arrive)
        .add_observer(enter)
        .add_observer(solve)
        .keep::<Revealable, _>("shown", is_shown, show)
        .keep_component::<Mishap>("mishap")
        .add_systems(Update, steps.chain().run_if(is_in(Room::Artifact)).in_set(Telling));
}

fn is_shown(node: EntityRef) -> Option<bool> {
    Some(*node.get::<Visibility>()? != Visibility::Hidden)
}

fn show(mut node: EntityWorldMut, is_shown: bool) {
    node.insert(if is_shown { Visibility::Inherited } else { Visibility::Hidden });
}

fn arrive(_: On<Arrived>, story: Res<Story>, nodes: Res<Nodes>, mut commands: Commands) {
    if story.room != Room::Artifact {
        return;
    }
    let glows = (FIT..=LAST).map(|number| format!("glow {number}"));
    for name in glows.chain(["parcel".into(), "eye 0".into()]) {
        commands.entity(nodes[name]).insert(Revealable);
    }
    commands.entity(nodes[format!("time {LAST}")]).insert(Mishap(0.0));
    commands.trigger(Entered);
}

fn enter(
    _: On<Entered>,
    (story, nodes): (Res<Story>, Res<Nodes>),
    mut timers: Query<&mut ClosingState>,
    mut commands: Commands,
) {
    for number in 0..=LAST {
        commands.entity(nodes[format!("room {number}")]).insert(if number == story.step {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
    if let Some(mut timer) =
        nodes.get(&format!("time {}", story.step)).and_then(|own| timers.get_mut(own).ok())
    {
        timer.is_running = true;
    }
}

fn solve(
    _: On<Solved>,
    (story, nodes, assets): (Res<Story>, Res<Nodes>, Res<AssetServer>),
    (mut timers, mut eyes): (Query<&mut ClosingState>, Query<&mut GazeTarget>),
    mut commands: Commands,
) -> Result {
    let own = |name: &str| nodes[format!("{name} {}", story.step)];
    if std::mem::take(&mut timers.get_mut(own("time"))?.is_running) {
        eyes.get_mut(own("eye"))?.enabled = true;
        commands.entity(own("glow")).insert(Visibility::Inherited);
        commands.spawn(everywhere(&assets, "chime", 0.4));
    }
    Ok(())
}

fn unwrap(
    (mut used, mut inspections): (MessageReader<Interacted>, MessageReader<InspectEvent>),
    (nodes, assets, mut eyes): (Res<Nodes>, Res<AssetServer>, Query<&mut TransitionState>),
    mut commands: Commands,
) -> Result {
    if used.read().any(|used| used.0 == nodes["parcel"]) {
        commands.entity(nodes["parcel"]).insert(Visibility::Hidden);
        commands.entity(nodes["eye 0"]).insert(Visibility::Inherited);
        commands.spawn(everywhere(&assets, "scrape", 0.4));
    }
    if inspections.read().any(|event| *event == InspectEvent::Inspected(nodes["eye 0"])) {
        eyes.get_mut(nodes["eye 0"])?.begin();
    }
    Ok(())
}

fn go_on(
    mut events: MessageReader<TransitionEvent>,
    (mut story, mut travel): (ResMut<Story>, ResMut<Travel>),
    mut commands: Commands,
) {
    for _ in events.read().filter(|event| matches!(event, TransitionEvent::Arrived(_))) {
        if story.step == LAST {
            travel.dark = 1.0;
            return commands.trigger(Finish(0.0));
        }
        story.step += 1;
        commands.trigger(Entered);
    }
}

fn judge(
    (mut parts, mut triggers, mut bodies): (
        MessageReader<PartEvent>,
        MessageReader<TriggerEvent>,
        MessageReader<CharacterEvent>,
    ),
    (mut rewinds, mut clock, mut gate): (
        MessageReader<RewindEvent>,
        Single<&mut RewindClock>,
        Single<&mut Gate>,
    ),
    (mut guide, mut travel, story): (ResMut<Guide>, ResMut<Travel>, Res<Story>),
    mut commands: Commands,
) {
    let mut is_lost = bodies.read().any(|event| matches!(event, CharacterEvent::Crushed(..)));
    let is_rewound = rewinds.read().any(|event| matches!(event, RewindEvent::ReachedStart(_)));
    let mut is_solved = is_rewound
        || triggers.read().any(|event| matches!(event, TriggerEvent::Entered(..)) && story.step == CLIMB);
    for event in parts.read() {
        match event {
            PartEvent::Pressed(_) | PartEvent::Released(_) if story.step == SWAP => {
                gate.is_open = matches!(event, PartEvent::Pressed(_))
            }
            PartEvent::Filled(..) | PartEvent::Pressed(_) => is_solved = true,
            PartEvent::Refused(_, _, why) => {
                guide.tell(if *why == Misfit::TooBig { "Too big" } else { "Too small" })
            }
            PartEvent::Closed(_) => is_lost = true,
            _ => {}
        }
    }
    if is_rewound {
        clock.is_running = false;
    }
    if is_solved {
        commands.trigger(Solved);
    } else if is_lost {
        guide.tell("The walls have won. Once more");
        travel.again();
    }
}

fn knock_over(
    timer: Single<(&ClosingState, &mut Mishap)>,
    mut clock: Single<&mut RewindClock>,
    nodes: Res<Nodes>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    let (timer, mut mishap) = timer.into_inner();
    let since = mishap.0..timer.gone;
    mishap.0 = timer.gone;
    if since.contains(&MISHAP[0]) {
        clock.is_running = true;
    }
    if since.contains(&MISHAP[1]) {
        for (name, push) in [
            ("tower 2", vec3(-1.6, 0.6, 0.8)),
            ("tower 3", vec3(2.2, 1.2, 0.6)),
            ("tower 4", vec3(-2.4, 1.8, 1.0)),
            ("ember", vec3(0.8, 2.6, 1.4)),
        ] {
            commands.entity(nodes[name]).insert(LinearVelocity(push));
            commands.queue_silenced(WakeBody(nodes[name]));
        }
        commands.spawn(everywhere(&assets, "rattle", 0.7).captioned("The tower falls"));
    }
}

fn coach(
    (mut spells, mut grabs, mut rewinds): (
        MessageReader<SpellEvent>,
        MessageReader<GrabEvent>,
        MessageReader<RewindEvent>,
    ),
    (mut guide, mut story): (ResMut<Guide>, ResMut<Story>),
    (nodes, places): (Res<Nodes>, Query<&GlobalTransform>),
) -> Result {
    let [spare, ghost] = places.get_many([nodes["spare"], nodes[format!("socket {SWAP}")]])?;
    if story.step == SWAP && spare.translation().distance(ghost.translation()) < OFFERED {
        guide.tell("It wants the blue one");
    }
    for event in spells.read() {
        match event {
            SpellEvent::Ended(_) => _ = story.learnt.insert(Lesson::Scale),
            SpellEvent::Stopped(_, Limit::Wedged) => guide.tell("It has no room to grow"),
            _ => {}
        }
    }
    for event in grabs.read() {
        match event {
            GrabEvent::Released(..) => _ = story.learnt.insert(Lesson::Carry),
            GrabEvent::TooHeavy(..) => guide.tell("Too heavy, at that size"),
            _ => {}
        }
    }
    story.learnt.extend(
        rewinds.read().filter(|event| matches!(event, RewindEvent::ReachedStart(_))).map(|_| Lesson::Twist),
    );
    Ok(())
}

fn show_goal(
    (timers, plates): (Query<(&ClosingRoom, &ClosingState)>, Query<(&Plate, &PlateState)>),
    (mut guide, story, nodes): (ResMut<Guide>, Res<Story>, Res<Nodes>),
) {
    let timer = nodes.get(&format!("time {}", story.step)).and_then(|own| timers.get(own).ok());
    let left = timer
        .filter(|(_, state)| state.is_running)
        .map(|(room, state)| (room.seconds - state.gone).ceil() as u32);
    let Some(left) = left else {
        return guide.aim(if story.step == 0 {
            "Open the parcel, and look at what is in it"
        } else {
            "Look into the eye, under the glass"
        });
    };
    let load = || {
        let plate = plates.get(nodes[format!("plate {}", story.step)]);
        plate.map(|(plate, state)| format!("{:.0} of {} kg", state.load(), plate.needs)).unwrap_or_default()
    };
    let (goal, lessons): (String, &[Lesson]) = match story.step {
        FIT => ("Fit the block into its ghost, on the plinth".into(), &[Lesson::Scale, Lesson::Carry]),
        WEIGH => (format!("Weigh the plate down: {}", load()), &[]),
        CLIMB => ("Get on to the ledge. What grows, lifts".into(), &[]),
        SWAP => (format!("Fit the blue block into its ghost\nThe plate holds the gate: {}", load()), &[]),
        _ => ("The ember must not fall. Turn the clock back".into(), &[Lesson::Twist]),
    };
    guide.aim(format!("{goal}\nThe walls meet in {}:{:02}", left / 60, left % 60));
    lessons.iter().for_each(|&lesson| guide.teach(lesson));
}
