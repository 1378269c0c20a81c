//! The player at the bench: their pointer, what it is on, and what their clicks do.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use setpiece::{
    assembly::{self, AssemblyInput, Event, Pick},
    world::Placement,
};

use super::{
    Assembly, AssemblyEvent, AssemblyState,
    build::{Built, Stand},
};
use crate::{
    entity_of,
    input::{Binding, Device, Presses},
    interaction::{Interacted, Outlines},
    meshes::MeshWorld,
    theme::{Controls, Looks, Theme},
    viewer::{Engages, Shot, Sightline},
};

/// Heights of the screen that a stick moves the pointer in a second, and radians that it turns the model.
const STICK: [f32; 2] = [0.8, 2.6];
/// The least and most that the camera is raised, in radians.
const TILT: [f32; 2] = [-0.5, 0.6];
/// Seconds that a refusal shows, and that the finished model is admired.
const REFUSAL: f32 = 0.45;
const ADMIRING: f32 = 1.6;

/// On a puzzle while the player is at it.
#[derive(Component, Default)]
pub struct Seated {
    /// On the screen, from -1 to 1.
    pointer: Vec2,
    cursor: Option<Vec2>,
    /// Seconds left of a refusal, and seconds since it was finished.
    pub refusal: f32,
    admired: f32,
    /// How the cursor was before.
    grab: Option<(bool, CursorGrabMode)>,
}

pub fn enter(
    (mut puzzles, mut used): (
        Query<(Entity, &mut AssemblyState, Option<&Seated>), With<Built>>,
        MessageReader<Interacted>,
    ),
    mut cursor: Option<Single<&mut CursorOptions, With<PrimaryWindow>>>,
    sightline: Res<Sightline>,
    mut commands: Commands,
) {
    used.read().for_each(|used| _ = puzzles.get_mut(used.0).map(|(_, mut state, _)| state.enter()));
    for (entity, state, seated) in &puzzles {
        let mut set_cursor = |(visible, mode)| {
            cursor.as_mut().map(|own| {
                (std::mem::replace(&mut own.visible, visible), std::mem::replace(&mut own.grab_mode, mode))
            })
        };
        match (sightline.viewer.filter(|_| state.is_entered), seated) {
            (Some(viewer), None) => {
                _ = commands.entity(entity).try_insert((
                    Engages(viewer),
                    Seated { grab: set_cursor((true, CursorGrabMode::None)), ..default() },
                ))
            }
            (None, Some(seated)) => {
                seated.grab.and_then(set_cursor);
                commands.entity(entity).try_remove::<(Engages, Shot, Seated)>();
            }
            _ => {}
        }
    }
}

/// The nearest of the body, the parts and the open slots. The bench hides nothing.
fn pick(
    at: Vec2,
    (stand, built, core): (&Stand, &Built, &assembly::Assembly),
    sightline: &Sightline,
    world: &MeshWorld,
) -> Option<Pick> {
    let cast = |offset: Vec2| {
        let way = sightline.view.ray(at + offset / sightline.screen * 2.0);
        world.ray(sightline.view.eye, way, 1.0e4, |mesh| world.line(mesh).any(|own| own == stand.base))
    };
    // A thin part is hard to hit, so a pointer that is on nothing also tries a few pixels around.
    let hit = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
        .into_iter()
        .find_map(|way| cast(way * 7.0))?;
    let named = |own: Entity| {
        let index = built.pieces.iter().position(|piece| piece.entity == own || piece.ghost == own)?;
        Some(if built.pieces[index].ghost == own { Pick::Slot(index) } else { Pick::Part(index) })
    };
    world.line(entity_of(hit.surface)).find_map(named).filter(|&pick| core.can_pick(pick))
}

type Puzzle = (
    Entity,
    &'static Assembly,
    &'static Stand,
    &'static Built,
    &'static mut AssemblyState,
    Option<&'static mut Seated>,
);

pub fn step(
    (mut puzzles, places, window): (
        Query<Puzzle>,
        Query<&GlobalTransform>,
        Option<Single<&Window, With<PrimaryWindow>>>,
    ),
    (world, sightline, time, mut outlines): (MeshWorld, Res<Sightline>, Res<Time>, ResMut<Outlines>),
    (mut presses, controls): (Presses, Res<Controls>),
    mut events: MessageWriter<AssemblyEvent>,
    mut commands: Commands,
) {
    use KeyCode::*;
    let seconds = time.delta_secs();
    for (entity, puzzle, stand, built, state, seated) in &mut puzzles {
        let (state, base) = (state.into_inner(), places.get(stand.base).copied().unwrap_or_default());
        let base = Placement { position: base.translation(), rotation: base.rotation() };
        let mut input = AssemblyInput { parts: &built.parts, surfaces: &built.surfaces, base, ..default() };
        let mut seated = seated.filter(|_| state.is_entered);
        if let Some(seated) = seated.as_deref_mut() {
            let cursor = window.as_ref().and_then(|window| {
                Some(window.cursor_position()? / window.size() * Vec2::new(2.0, -2.0) + Vec2::new(-1.0, 1.0))
            });
            let (was, heights) = (seated.pointer, Vec2::new(sightline.view.aspect, 1.0) / 2.0);
            let stick =
                presses.stick([KeyW, KeyA, KeyS, KeyD], Gamepad::left_stick) * STICK[0] * seconds / heights;
            let moved = cursor.filter(|_| std::mem::replace(&mut seated.cursor, cursor) != cursor);
            seated.pointer = (moved.unwrap_or(was) + stick).clamp(Vec2::NEG_ONE, Vec2::ONE);
            let (turn, core) = (
                presses.stick([ArrowUp, ArrowLeft, ArrowDown, ArrowRight], Gamepad::right_stick),
                &*built.core(state),
            );
            let click = [controls.interact, Binding::new(Space, GamepadButton::South)];
            input.is_down = presses.button(MouseButton::Left)
                || presses.clicked()
                || click.into_iter().any(|own| presses.held(own));
            (input.moved, input.spin) = ((seated.pointer - was) * heights, turn.x * STICK[1]);
            input.pick =
                pick(seated.pointer, (stand, built, core), &sightline, &world).filter(|_| !core.is_dragged());
            (seated.refusal, seated.admired) = (
                (seated.refusal - seconds).max(0.0),
                seated.admired + seconds * f32::from(core.is_finished()),
            );
            input.spin += 2.0 * f32::from(core.is_finished());
            let dragged = input.moved.y * f32::from(core.is_dragged());
            state.tilt = (state.tilt + turn.y * seconds - 2.0 * dragged).clamp(TILT[0], TILT[1]);
            if presses.take(controls.back) || seated.admired > ADMIRING {
                state.leave();
            }
        }
        let (is_entered, core, part) =
            (state.is_entered, built.core(state), |index: usize| built.pieces[index].entity);
        for &event in core.step(&puzzle.config, &input, seconds, &world) {
            let (sound, event) = match event {
                Event::Selected(index) => (Some(0), Some(AssemblyEvent::Selected(entity, part(index)))),
                Event::Refused(index, _) => {
                    seated.iter_mut().for_each(|seated| seated.refusal = REFUSAL);
                    (Some(1), Some(AssemblyEvent::Refused(entity, part(index))))
                }
                Event::Sound(_) => (Some(2), None),
                Event::Placed(index, _) => (None, Some(AssemblyEvent::Placed(entity, part(index)))),
                Event::Finished => (None, Some(AssemblyEvent::Finished(entity))),
                _ => (None, None),
            };
            sound.inspect(|&sound| _ = commands.spawn(puzzle.sounds[sound].at(base.position + built.ball.0)));
            events.write_batch(event);
        }
        let hovered = input.pick.filter(|&pick| is_entered && core.can_pick(pick));
        outlines.hover(
            entity,
            hovered.map(|pick| match pick {
                Pick::Part(index) => part(index),
                Pick::Slot(index) => built.pieces[index].ghost,
            }),
        );
        outlines.select(entity, core.selected().filter(|_| is_entered).map(part));
    }
}

#[derive(Component)]
pub struct Help(bool);

#[derive(Component)]
pub struct Pointer;

pub fn draw(
    puzzles: Query<(&Seated, &AssemblyState)>,
    (helps, mut pointers): (Query<(Entity, &Help)>, Query<(&mut Node, &mut Visibility), With<Pointer>>),
    (looks, sightline): (Looks, Res<Sightline>),
    mut commands: Commands,
) {
    let open = puzzles.iter().find_map(|(seated, state)| {
        Some((seated, state.core().filter(|core| !core.is_finished())?.selected().is_some()))
    });
    let is_fresh = |help: &Help| open.is_some_and(|(_, has_part)| has_part == help.0) && !looks.is_changed();
    helps
        .iter()
        .filter(|(_, help)| !is_fresh(help))
        .for_each(|(entity, _)| commands.entity(entity).try_despawn());
    let (Some((seated, has_part)), theme) = (open, &*looks.theme) else { return };
    for (mut node, mut visibility) in &mut pointers {
        let at = sightline.pixel(seated.pointer) - 9.0;
        (node.left, node.top) = (px(at.x), px(at.y));
        visibility.set_if_neq(if *looks.device == Device::Gamepad || seated.cursor != Some(seated.pointer) {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
    if helps.iter().all(|(_, help)| !is_fresh(help)) {
        let hints = [
            (looks.either("Click", "A"), if has_part { "Try a place" } else { "Pick a part" }),
            (looks.either("Drag", "RS"), "Turn"),
            (looks.controls.back.label(*looks.device), "Leave"),
        ];
        let screen = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            ..default()
        };
        let ring = Node {
            position_type: PositionType::Absolute,
            width: px(18),
            height: px(18),
            border: px(3).all(),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        let pointer = (
            Pointer,
            ring,
            BorderColor::all(theme.ink),
            BackgroundColor(theme.paper.with_alpha(0.4)),
            Visibility::Hidden,
            Pickable::IGNORE,
        );
        let foot = (Theme::foot(px(16)), children![(theme.card(default()), children![theme.hints(&hints)])]);
        commands.spawn((Help(has_part), screen, Pickable::IGNORE, children![foot, pointer]));
    }
}
