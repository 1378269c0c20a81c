//! Joins the simulation to the keys and the automap.

use bevy::{
    input::mouse::AccumulatedMouseMotion,
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use bevy_setpiece::automap::{
    ActiveMap, AutomapDisplay, AutomapEvent, Explorer, MapSource, automap_is_closed,
};
use setpiece::automap::Markers;
use setpiece_level::Kind;

use super::{
    hud::Notice,
    sim::{Event, Input, LOOK, Sim},
    stage::Stage,
    view::View,
};

/// Radians a second that the arrows or a stick turn the view.
const TURN: f32 = 2.6;

#[derive(Resource, Deref, DerefMut)]
pub struct Walk(Sim);

/// The walk's step. Its events are there to be read after it, while the map is closed.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Walking;

pub fn plugin(app: &mut App) {
    let stage = app.world().resource::<Stage>();
    let (walk, source) = (Walk(Sim::new(stage.level.clone(), stage.map.start)), source(stage));
    let eye = Transform::from_translation(walk.eye());
    app.insert_resource(walk)
        .add_systems(
            Update,
            (restart.run_if(resource_changed::<Stage>), reset_markers, grab_cursor).before(Walking),
        )
        .add_systems(Update, (step, react).chain().in_set(Walking).run_if(automap_is_closed));
    app.world_mut().spawn((Explorer { source, ..default() }, eye));
}

fn source(stage: &Stage) -> MapSource {
    MapSource::Baked { name: stage.source.name(), map: stage.map.clone() }
}

/// After a reload the things are as new, and the player is where they were.
fn restart(stage: Res<Stage>, mut walk: ResMut<Walk>, mut explorer: Single<&mut Explorer>) {
    if !stage.is_added() {
        let mut sim = Sim::new(stage.level.clone(), stage.map.start);
        sim.place(walk.body.feet());
        (sim.look, sim.body.style) = (walk.look, walk.body.style.clone());
        (walk.0, explorer.source) = (sim, source(&stage));
    }
}

/// The fog outlasts a reload or a restart. The markers follow the things, which do not.
fn reset_markers(
    mut events: MessageReader<AutomapEvent>,
    mut active: ResMut<ActiveMap>,
    walk: Res<Walk>,
    stage: Res<Stage>,
) {
    if events.read().any(|event| *event == AutomapEvent::Ready) {
        active.markers = Markers::new(active.map());
        (0..walk.live.len())
            .filter(|&index| walk.live[index].is_done)
            .for_each(|index| finish(&mut active, &stage, index));
    }
}

fn finish(active: &mut ActiveMap, stage: &Stage, index: usize) {
    let is_used_up = matches!(
        stage.level.things[index].kind,
        Kind::Key | Kind::Pickup | Kind::Objective | Kind::Note | Kind::Door
    );
    if let Some(id) = stage.markers[index].as_ref().filter(|_| is_used_up) {
        // Until the map is ready it has no markers, and `reset_markers` catches up then.
        _ = active.markers.finish(id);
    }
}

fn grab_cursor(
    mut cursor: Single<&mut CursorOptions>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    display: Res<AutomapDisplay>,
) {
    let releases = display.open || keys.just_pressed(KeyCode::Escape);
    let grabs = buttons.just_pressed(MouseButton::Left) || (display.is_changed() && !display.is_added());
    if (releases || grabs) && cursor.visible != releases {
        (cursor.visible, cursor.grab_mode) =
            (releases, if releases { CursorGrabMode::None } else { CursorGrabMode::Locked });
    }
}

fn step(
    (keys, buttons, motion): (
        Res<ButtonInput<KeyCode>>,
        Res<ButtonInput<MouseButton>>,
        Res<AccumulatedMouseMotion>,
    ),
    (pads, cursor): (Query<&Gamepad>, Query<&CursorOptions>),
    time: Res<Time>,
    mut walk: ResMut<Walk>,
    mut view: Single<&mut View>,
) {
    use KeyCode::*;
    view.is_third_person ^=
        keys.just_pressed(KeyT) || pads.iter().any(|pad| pad.just_pressed(GamepadButton::RightThumb));
    let stick = |[up, left, down, right]: [KeyCode; 4], of_pad: fn(&Gamepad) -> Vec2| {
        let held = |key| f32::from(keys.pressed(key));
        Vec2::new(held(right) - held(left), held(up) - held(down)) + pads.iter().map(of_pad).sum::<Vec2>()
    };
    let held = |key, button| keys.pressed(key) || pads.iter().any(|pad| pad.pressed(button));
    let mouse = if cursor.iter().any(|cursor| cursor.visible) { Vec2::ZERO } else { motion.delta };
    let turn =
        stick([ArrowUp, ArrowLeft, ArrowDown, ArrowRight], Gamepad::right_stick) * Vec2::new(1.0, -1.0);
    let input = Input {
        walk: stick([KeyW, KeyA, KeyS, KeyD], Gamepad::left_stick),
        look: mouse + turn * TURN * time.delta_secs() / LOOK,
        jump: held(Space, GamepadButton::South),
        crouch: held(ControlLeft, GamepadButton::East),
        stroll: held(ShiftLeft, GamepadButton::LeftThumb),
        is_third_person: view.is_third_person,
        shoot: buttons.pressed(MouseButton::Left) || held(KeyF, GamepadButton::RightTrigger2),
    };
    walk.step(&input, time.delta_secs());
}

fn react(
    walk: Res<Walk>,
    time: Res<Time>,
    stage: Res<Stage>,
    mut active: ResMut<ActiveMap>,
    mut notices: MessageWriter<Notice>,
) {
    for &event in walk.events.iter().filter(|_| time.delta_secs() > 0.0) {
        match event {
            Event::SetOff(index) => finish(&mut active, &stage, index),
            Event::Locked(index) => stage.markers[index].iter().for_each(|id| _ = active.markers.grant(id)),
            Event::Teleported | Event::Rescued => active.fog.teleport(),
            Event::Vaulted => {}
        }
        notices.write_batch(describe(&walk, event).map(Notice));
    }
}

pub fn describe(sim: &Sim, event: Event) -> Option<String> {
    let thing = match event {
        Event::SetOff(index) => &sim.level.things[index],
        Event::Locked(index) => {
            return Some(format!("Locked: it needs the {} key", sim.level.things[index].key.as_ref()?));
        }
        Event::Rescued => return Some("Back on safe ground".into()),
        Event::Teleported | Event::Vaulted => return None,
    };
    thing.text.clone().or(match thing.kind {
        Kind::Key => Some(format!("You have the {} key", thing.name)),
        Kind::Pickup => Some(format!("Picked up {}", thing.name)),
        Kind::Monster => Some(format!("Removed {}", thing.name)),
        Kind::Objective => Some(format!("Done: {}", thing.name)),
        Kind::Button => Some("Pressed a button".into()),
        Kind::Secret => Some("You found a secret".into()),
        Kind::Exit => Some("You reached the exit".into()),
        _ => None,
    })
}
