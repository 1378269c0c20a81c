//! The player at the bench: their pointer, what it is on, and what their clicks do.

use bevy::{ecs::system::SystemParam, prelude::*, window::PrimaryWindow};
use setpiece::{
    assembly::{self, AssemblyInput, Bench, BenchInput, Event, Pick},
    world::Hit,
};

use super::{
    Assembly, AssemblyEvent, AssemblyState,
    build::{Built, Stand},
};
use crate::{
    config::Checker,
    entity_of,
    input::{Controls, Presses},
    interaction::{Interacted, Outlines},
    meshes::MeshWorld,
    pause::CursorLoan,
    placement_of,
    seat::{PerSeat, Seat, UsedBy},
    viewer::{Engages, HandPointer, Shot, Sightline},
};

/// Metres that the pointer reaches.
const POINTER_RANGE: f32 = 1.0e4;
/// Metres of a hand's ray that are drawn while it is on nothing.
const LOOSE_RAY: f32 = 1.2;

/// On a puzzle while a player is at it.
#[derive(Component)]
pub struct Sitter {
    pub seat: Seat,
    pub bench: Bench,
    /// What they have done in this frame.
    input: AssemblyInput<'static>,
}

pub fn enter(
    mut puzzles: Query<(Entity, &mut AssemblyState, Option<&UsedBy>, Has<Sitter>), With<Built>>,
    mut uses: MessageReader<Interacted>,
    sightlines: PerSeat<Sightline>,
    mut commands: Commands,
) {
    for &Interacted(used) in uses.read() {
        if let Ok((_, mut state, ..)) = puzzles.get_mut(used) {
            state.enter();
        }
    }
    for (entity, state, user, has_sitter) in &puzzles {
        let seat = UsedBy::seat(user);
        match sightlines.get(seat).player().filter(|_| state.is_entered) {
            Some(player) if !has_sitter => {
                commands
                    .entity(entity)
                    .try_insert((Engages(player), Sitter { seat, bench: default(), input: default() }));
            }
            None if has_sitter => _ = commands.entity(entity).try_remove::<(Engages, Shot, Sitter)>(),
            _ => {}
        }
    }
}

/// What the first of some rays to meet the puzzle is on: the body, a part or an open slot. The bench hides nothing.
fn first_hit(
    from: Vec3,
    ways: impl IntoIterator<Item = Vec3>,
    stand: &Stand,
    world: &MeshWorld,
) -> Option<Hit> {
    let is_of_puzzle = |mesh| world.line(mesh).any(|ancestor| ancestor == stand.base);
    ways.into_iter().find_map(|way| world.ray(from, way, POINTER_RANGE, is_of_puzzle))
}

fn pick(hit: Hit, built: &Built, world: &MeshWorld) -> Option<Pick> {
    world.line(entity_of(hit.surface)).find_map(|node| {
        let index = built.pieces.iter().position(|piece| piece.entity == node || piece.ghost == node)?;
        Some(if built.pieces[index].ghost == node { Pick::Slot(index) } else { Pick::Part(index) })
    })
}

#[derive(SystemParam)]
pub struct Players<'w, 's> {
    presses: Presses<'w, 's>,
    controls: PerSeat<'w, Controls>,
    sightlines: PerSeat<'w, Sightline>,
    windows: Query<'w, 's, &'static Window, With<PrimaryWindow>>,
    cameras: Query<'w, 's, &'static Camera>,
}

impl Players<'_, '_> {
    /// Where a player's mouse is in their part of the screen, from -1 to 1.
    fn cursor(&self, seat: Seat) -> Option<Vec2> {
        let window = self.windows.single().ok().filter(|_| self.presses.has_mouse(seat))?;
        let camera = self.sightlines.get(seat).viewer.and_then(|viewer| self.cameras.get(viewer).ok());
        let part = camera.filter(|camera| camera.viewport.is_some()).and_then(Camera::logical_viewport_rect);
        let part = part.unwrap_or(Rect::from_corners(Vec2::ZERO, window.size()));
        Some((window.cursor_position()? - part.center()) / part.half_size() * Vec2::new(1.0, -1.0))
    }
}

pub fn point(
    mut puzzles: Query<(&Stand, &Built, &mut AssemblyState, &mut Sitter)>,
    mut players: Players,
    world: MeshWorld,
    time: Res<Time>,
    mut cursor: ResMut<CursorLoan>,
    mut hand: Option<ResMut<HandPointer>>,
) {
    for (stand, built, state, sitter) in &mut puzzles {
        let Sitter { seat, bench, input } = sitter.into_inner();
        let state = state.into_inner();
        let controls = players.controls.get(*seat);
        let sightline = players.sightlines.get(*seat);
        let devices = players.presses.of(*seat);
        let hand = hand.as_deref_mut().filter(|_| *seat == Seat::FIRST);
        let hand_ray = hand.as_ref().and_then(|hand| hand.ray);
        let sticks = BenchInput {
            cursor: match hand_ray {
                Some(ray) => sightline.ui.project(sightline.ui.eye + *ray.direction),
                None => players.cursor(*seat),
            },
            point: devices.stick(controls.walk, Gamepad::left_stick),
            turn: devices.stick(controls.look, Gamepad::right_stick),
            aspect: sightline.view.aspect,
        };
        let mut tilt = state.tilt;
        let core: &assembly::Assembly = built.core(state);
        bench.step(core, &sticks, time.delta_secs(), &mut tilt, input);
        input.is_down = devices.button(MouseButton::Left)
            || devices.clicked()
            || devices.held(controls.interact)
            || devices.held(controls.jump);
        let hit = match hand_ray {
            Some(ray) => first_hit(ray.origin, [*ray.direction], stand, &world),
            None => {
                first_hit(sightline.view.eye, bench.rays(&sightline.view, sightline.screen), stand, &world)
            }
        };
        input.pick = hit
            .and_then(|hit| pick(hit, built, &world))
            .filter(|&pick| core.can_pick(pick) && !core.is_dragged());
        if let Some(hand) = hand {
            input.is_down |= hand.is_down;
            hand.drawn_length = hit.map_or(LOOSE_RAY, |hit| hit.distance);
        }
        state.tilt = tilt;
        if players.presses.take_for(*seat, controls.back) || bench.is_done() {
            state.leave();
        }
        cursor.is_wanted |= players.presses.has_mouse(*seat);
    }
}

type Puzzle = (
    Entity,
    &'static Assembly,
    &'static Stand,
    &'static Built,
    &'static mut AssemblyState,
    Option<&'static mut Sitter>,
);

pub fn step(
    mut puzzles: Query<Puzzle>,
    places: Query<&GlobalTransform>,
    world: MeshWorld,
    time: Res<Time>,
    mut outlines: ResMut<Outlines>,
    mut checker: Checker,
    mut commands: Commands,
) {
    for (entity, puzzle, stand, built, state, sitter) in &mut puzzles {
        let state = state.into_inner();
        let mut sitter = sitter.filter(|_| state.is_entered);
        let base = placement_of(places.get(stand.base).unwrap_or(&GlobalTransform::IDENTITY));
        let done = sitter.as_ref().map(|sitter| sitter.input).unwrap_or_default();
        let input = AssemblyInput { parts: &built.parts, surfaces: &built.surfaces, base, ..done };
        let core = built.core(state);
        let part = |index: usize| built.pieces[index].entity;
        let [selecting, refusing, placing] = &puzzle.sounds;
        for &event in core.step(&checker.valid(entity, &puzzle.config), &input, time.delta_secs(), &world) {
            if let Some(sitter) = &mut sitter {
                sitter.bench.hear(event);
            }
            let (sound, message) = match event {
                Event::Selected(index) => {
                    (Some(selecting), Some(AssemblyEvent::Selected(entity, part(index))))
                }
                Event::Refused(index, _) => {
                    (Some(refusing), Some(AssemblyEvent::Refused(entity, part(index))))
                }
                Event::Sound(_) => (Some(placing), None),
                Event::Placed(index, _) => (None, Some(AssemblyEvent::Placed(entity, part(index)))),
                Event::Finished => (None, Some(AssemblyEvent::Finished(entity))),
                _ => (None, None),
            };
            if let Some(sound) = sound {
                commands.spawn(sound.at(base.position + built.ball.0));
            }
            if let Some(message) = message {
                commands.write_message(message);
            }
        }
        let hovered = input.pick.filter(|&pick| core.can_pick(pick)).map(|pick| match pick {
            Pick::Part(index) => part(index),
            Pick::Slot(index) => built.pieces[index].ghost,
        });
        outlines.hover(entity, hovered);
        outlines.select(entity, core.selected().filter(|_| sitter.is_some()).map(part));
    }
}
