//! A plate, a socket, and a wall that closes in until both are satisfied.

mod lab;

use bevy::prelude::*;
use bevy_setpiece::{
    parts::{
        ClosingRoom, ClosingState, ClosingWall, PartEvent, PartsPlugin, Plate, PlateState, Socket,
        SocketState,
    },
    scaling::Scalable,
};
use lab::{Blocks, SLATE};

fn main() -> AppExit {
    let help = "Put 100 kg on the plate, and a block of half size in the glass, to stop the wall";
    lab::app(help).add_plugins(PartsPlugin).add_systems(Startup, furnish).add_systems(Update, judge).run()
}

fn furnish(mut blocks: Blocks) {
    let takes = [-0.5, 0.5]
        .map(|x| blocks.spawn(Vec3::splat(0.5), vec3(x, 0.25, 0.5), SLATE).insert(Scalable::default()).id());
    blocks
        .spawn(vec3(2.0, 0.08, 2.0), vec3(1.8, 0.04, -2.0), Color::srgb(0.85, 0.65, 0.25))
        .insert(Plate { needs: 100.0, ..default() });
    let socket = Socket { takes: takes.into(), size: 0.5, ..default() };
    blocks
        .spawn(Vec3::splat(0.25), vec3(-0.5, 1.1, -2.0), Color::srgba(0.7, 0.9, 1.0, 0.4))
        .insert(socket)
        .remove::<bevy_setpiece::avian3d::prelude::Collider>();
    let room = Some(blocks.commands.spawn(ClosingRoom { seconds: 90.0 }).id());
    blocks
        .spawn(vec3(0.3, 3.5, 7.9), vec3(-3.8, 1.8, 0.0), Color::srgb(0.4, 0.28, 0.2))
        .insert(ClosingWall { room, travel: Vec3::X * 2.8 });
}

fn judge(
    plate: Single<&PlateState>,
    socket: Single<&SocketState>,
    mut time: Single<&mut ClosingState>,
    mut events: MessageReader<PartEvent>,
) {
    time.is_running = !plate.is_pressed() || socket.filled().is_none();
    events.read().for_each(|event| info!("{event:?}"));
}
