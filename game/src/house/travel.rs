//! Goes from room to room, through darkness. One is loaded at a time.

use std::{collections::HashMap, ops::Index};

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_setpiece::{
    achievements::Feat,
    automap::AutomapDisplay,
    character::{Aim, Look, PlayerControls},
    meshes::Opacity,
    parts::Inventory,
    properties::Furnished,
    save::Snapshot,
    sequence::Sequence,
    viewer::Viewer,
};
use setpiece::curves::yaw_of;

use super::{
    Headset, Telling,
    assets::{Library, everywhere},
    menu::Menu,
    story::{Room, Story},
};

/// Seconds in which it goes dark, or light.
const FADE: f32 = 0.6;

#[derive(Resource)]
pub struct Travel {
    phase: Phase,
    pub dark: f32,
    /// What to put back once the next room stands.
    pub snapshot: Option<Snapshot>,
}

enum Phase {
    /// After so many seconds, to a story's room. With none, it is the same story again.
    Leaving(f32, Option<Story>),
    Spawning,
    /// Frames for which time still stands, so that all is in its place when it starts.
    Settling(u8),
    Here,
}

impl Travel {
    pub fn go(&mut self, story: Story, after_seconds: f32) {
        self.phase = Phase::Leaving(after_seconds, Some(story));
    }

    /// Begins again from the checkpoint.
    pub fn again(&mut self) {
        self.phase = Phase::Leaving(0.0, None);
    }

    pub fn is_here(&self) -> bool {
        matches!(self.phase, Phase::Here)
    }
}

/// Completes the chapter, and goes back to the hall after so many seconds.
#[derive(Event)]
pub struct Finish(pub f32);

/// The room's nodes are there to be found, and the player is at its start.
#[derive(Event)]
pub struct Arrived;

/// On what goes when the player leaves the room.
#[derive(Component)]
pub struct OfRoom;

/// The room's nodes, by name.
#[derive(Resource, Default)]
pub struct Nodes(HashMap<String, Entity>);

impl Nodes {
    pub fn get(&self, name: &str) -> Option<Entity> {
        self.0.get(name).copied()
    }
}

impl<Name: AsRef<str>> Index<Name> for Nodes {
    type Output = Entity;

    fn index(&self, name: Name) -> &Entity {
        self.0.get(name.as_ref()).unwrap_or_else(|| panic!("the room has no `{}`", name.as_ref()))
    }
}

#[derive(Component)]
struct Veil;

pub fn is_in(room: Room) -> impl Fn(Res<Story>, Res<Travel>) -> bool + Clone {
    move |story, travel| story.room == room && travel.is_here()
}

pub fn plugin(app: &mut App) {
    spawn_veil(app.world_mut());
    app.insert_resource(Travel { phase: Phase::Leaving(0.0, None), dark: 1.0, snapshot: None })
        .init_resource::<Nodes>()
        .add_observer(finish)
        .add_systems(
            Update,
            (fade, step.run_if(|library: Res<Library>| library.is_loaded)).chain().after(Telling),
        )
        .add_systems(Last, hold_time);
}

/// In a headset it is a ball around the head, since the UI is only a panel.
fn spawn_veil(world: &mut World) {
    if !world.resource::<Headset>().0 {
        let screen = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            ..default()
        };
        world.spawn((Veil, screen, BackgroundColor(Color::BLACK), GlobalZIndex(10), Pickable::IGNORE));
        return;
    }
    let head =
        world.query_filtered::<Entity, With<Viewer>>().single(world).expect("the player has been spawned");
    let paint = StandardMaterial {
        unlit: true,
        cull_mode: None,
        alpha_mode: AlphaMode::Blend,
        ..Color::BLACK.into()
    };
    let paint = world.resource_mut::<Assets<StandardMaterial>>().add(paint);
    let ball = world.resource_mut::<Assets<Mesh>>().add(Sphere::new(0.25));
    world.spawn((Veil, Mesh3d(ball), MeshMaterial3d(paint), NotShadowCaster, Opacity::Air, ChildOf(head)));
}

fn finish(
    finish: On<Finish>,
    (story, mut travel, assets): (Res<Story>, ResMut<Travel>, Res<AssetServer>),
    mut commands: Commands,
) {
    commands.write_message(Feat::once(story.room.name()));
    commands.spawn(everywhere(&assets, "chime", 0.5));
    travel.go(Story { done: story.room as usize, room: Room::Hall, step: 0, ..story.clone() }, finish.0);
}

fn fade(
    travel: ResMut<Travel>,
    veil: Single<
        (Option<&mut BackgroundColor>, Option<&MeshMaterial3d<StandardMaterial>>, &mut Visibility),
        With<Veil>,
    >,
    mut materials: ResMut<Assets<StandardMaterial>>,
    time: Res<Time<Real>>,
) {
    let Travel { phase, dark, .. } = travel.into_inner();
    let (background, paint, mut visibility) = veil.into_inner();
    let is_darkening = match phase {
        Phase::Leaving(seconds, _) => {
            *seconds -= time.delta_secs();
            *seconds <= 0.0
        }
        _ => !matches!(phase, Phase::Here),
    };
    *dark =
        (*dark + time.delta_secs().min(0.1) / FADE * if is_darkening { 1.0 } else { -1.0 }).clamp(0.0, 1.0);
    let colour = Color::BLACK.with_alpha(1.0 - (1.0 - *dark).powi(2));
    if let Some(mut background) = background {
        background.set_if_neq(colour.into());
    }
    if let Some(mut paint) = paint.filter(|_| *dark > 0.0).and_then(|paint| materials.get_mut(paint)) {
        paint.base_color = colour;
    }
    visibility.set_if_neq(if *dark > 0.0 { Visibility::Inherited } else { Visibility::Hidden });
}

fn step(
    (travel, mut story, assets): (ResMut<Travel>, ResMut<Story>, Res<AssetServer>),
    old: Query<Entity, With<OfRoom>>,
    mut commands: Commands,
) {
    let Travel { phase, dark, .. } = travel.into_inner();
    match phase {
        Phase::Leaving(_, next) if *dark == 1.0 => {
            next.take().into_iter().for_each(|next| *story = next);
            old.iter().for_each(|entity| commands.entity(entity).despawn());
            let mut sequence = Sequence::new(Room::CHAPTERS.map(Room::name));
            Room::CHAPTERS.iter().take(story.done).for_each(|room| _ = sequence.complete(room.name()));
            commands.insert_resource(sequence);
            commands.insert_resource(Inventory::default());
            commands
                .spawn((OfRoom, WorldAssetRoot(assets.load(format!("{}.glb#Scene0", story.room.name())))))
                .observe(arrive);
            *phase = Phase::Spawning;
        }
        Phase::Settling(0) => *phase = Phase::Here,
        Phase::Settling(frames) => *frames -= 1,
        _ => {}
    }
}

fn arrive(
    furnished: On<Furnished>,
    (children, names): (Query<&Children>, Query<(Entity, &Name), Without<Mesh3d>>),
    (mut nodes, mut travel): (ResMut<Nodes>, ResMut<Travel>),
    mut commands: Commands,
) {
    nodes.0 = names
        .iter_many(children.iter_descendants(furnished.entity))
        .map(|(entity, name)| (name.into(), entity))
        .collect();
    commands.run_system_cached(to_checkpoint);
    commands.trigger(Arrived);
    if let Some(snapshot) = travel.snapshot.take() {
        commands.queue(move |world: &mut World| {
            _ = snapshot.restore(world).inspect_err(|error| error!("the room begins again: {error}"))
        });
    }
    travel.phase = Phase::Settling(8);
}

pub fn to_checkpoint(
    (nodes, story): (Res<Nodes>, Res<Story>),
    places: Query<&Transform, Without<PlayerControls>>,
    player: Single<(&mut Transform, &mut Aim), With<PlayerControls>>,
) -> Result {
    let start =
        nodes.get(&format!("start {}", story.step)).or(nodes.get("start")).ok_or("the room has no start")?;
    let (start, (mut place, mut aim)) = (places.get(start)?, player.into_inner());
    (*place, aim.0) = (*start, Look { yaw: yaw_of(*start.forward()), pitch: 0.0 });
    Ok(())
}

fn hold_time(
    (travel, menu, map): (Res<Travel>, Res<Menu>, Res<AutomapDisplay>),
    library: Res<Library>,
    mut time: ResMut<Time<Virtual>>,
) {
    let is_between = !library.is_loaded || matches!(travel.phase, Phase::Spawning | Phase::Settling(_));
    if is_between || menu.pauses() || map.open { time.pause() } else { time.unpause() }
}
