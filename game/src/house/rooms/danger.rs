//! What makes the artifact frightening: the parcel's pull, and the walls' lurches.

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_setpiece::{
    character::CharacterState,
    meshes::Opacity,
    parts::{ClosingState, ClosingWall, Lurching},
    sound::{Sound, SoundConfig},
    tracking::{Haptic, Pulse},
    viewer::{Sightline, Viewer, ViewerSystems},
};
use setpiece::{Side, curves::damping};

use crate::house::{
    Headset, Telling,
    assets::everywhere,
    look::{Dust, scatter},
    story::{Room, Story},
    travel::{Arrived, Nodes, OfRoom, is_in},
};

/// Seconds from one lurch of the walls to the next.
const LURCH_PERIOD: f32 = 5.0;
/// How quickly the tremor dies away after a lurch, and the dust settles, in 1/s.
const TREMOR_DECAY: f32 = 5.0;
const DUST_DECAY: f32 = 0.9;
/// The radians that the view rolls at the height of a tremor, and the metres that it jolts.
const TREMOR_ROLL: f32 = 0.008;
const TREMOR_JOLT: f32 = 0.012;

/// How many scraps of wrapping whirl into the eye, the metres from which they come, and the seconds that each takes.
const SCRAPS: u32 = 90;
const WHIRL_RADIUS: f32 = 1.7;
const WHIRL_TIME: f32 = 2.4;
/// Radians that a scrap goes round the eye on its way in.
const WHIRL_ANGLE: f32 = 9.0;
/// Seconds between the eye's tugs at the player, the speed that each gives, and the metres at which it has them.
const TUG_PERIOD: f32 = 1.1;
const TUG_SPEED: f32 = 2.6;
const TUG_UNTIL: f32 = 1.3;

/// The dust and the noise of the walls, with how hard the room shakes, from 0 to 1.
#[derive(Component)]
struct Tremor(f32);

/// With a number that sets it apart from the others.
#[derive(Component)]
struct Scrap(f32);

pub fn plugin(app: &mut App) {
    let shaking = shake_view.after(ViewerSystems::Own).before(ViewerSystems::Direct);
    let is_flat = |headset: Res<Headset>| !headset.0;
    app.add_observer(arrive)
        .add_systems(
            Update,
            (tremble, whirl, tug.run_if(is_flat)).run_if(is_in(Room::Artifact)).in_set(Telling),
        )
        .add_systems(PostUpdate, shaking.run_if(is_flat));
}

fn arrive(
    _: On<Arrived>,
    story: Res<Story>,
    assets: Res<AssetServer>,
    walls: Query<Entity, With<ClosingWall>>,
    mut commands: Commands,
) {
    if story.room != Room::Artifact {
        return;
    }
    for wall in &walls {
        commands.entity(wall).insert(Lurching { period: LURCH_PERIOD });
    }
    let grind = everywhere(&assets, "grind", 0.0);
    let looping = SoundConfig { loops: true, ..grind.config };
    let dust = Dust { half_size: vec3(2.6, 1.7, 2.6), count: 260, fall: 1.1, faintness: 1.0 };
    commands.spawn((
        OfRoom,
        Tremor(0.0),
        grind.with(looping),
        dust,
        Transform::default(),
        Visibility::Hidden,
    ));

    let paper = StandardMaterial {
        cull_mode: None,
        emissive: LinearRgba::rgb(0.25, 0.16, 0.08),
        ..Color::srgb(0.8, 0.62, 0.4).into()
    };
    let look = (Mesh3d(assets.add(Rectangle::new(0.07, 0.045).into())), MeshMaterial3d(assets.add(paper)));
    for number in 0..SCRAPS {
        commands.spawn((
            OfRoom,
            Scrap(number as f32),
            look.clone(),
            NotShadowCaster,
            Opacity::Air,
            Visibility::Hidden,
        ));
    }
}

fn tremble(
    effects: Single<(&mut Tremor, &mut Dust, &mut Sound, &mut Transform, &mut Visibility)>,
    timers: Query<&ClosingState>,
    (sightline, time): (Res<Sightline>, Res<Time>),
    mut haptics: MessageWriter<Haptic>,
) {
    let (mut tremor, mut dust, mut grind, mut place, mut visibility) = effects.into_inner();
    let seconds = time.delta_secs();
    if timers.iter().any(|timer| timer.is_lurching(LURCH_PERIOD)) {
        if tremor.0 < 1.0 {
            place.translation = sightline.head;
            let pulse = Pulse { strength: 0.6, frequency: 40.0, seconds: 0.5 };
            haptics.write_batch(Side::BOTH.map(|side| Haptic(side, pulse)));
        }
        tremor.0 = 1.0;
        dust.faintness = 0.0;
    } else {
        tremor.0 -= tremor.0 * damping(TREMOR_DECAY, seconds);
        dust.faintness = (dust.faintness + DUST_DECAY * seconds).min(1.0);
    }
    visibility.set_if_neq(if dust.faintness < 1.0 { Visibility::Inherited } else { Visibility::Hidden });
    grind.paused = !timers.iter().any(|timer| timer.is_running);
    grind.config.volume = 0.08 + 0.6 * tremor.0;
}

fn shake_view(tremor: Single<&Tremor>, mut camera: Single<&mut Transform, With<Viewer>>, time: Res<Time>) {
    let seconds = time.elapsed_secs();
    camera.rotate_local_z(tremor.0 * TREMOR_ROLL * (seconds * 43.0).sin());
    camera.translation.y += tremor.0 * TREMOR_JOLT * (seconds * 61.0).sin();
}

/// Where the parcel's eye is, from when it is unwrapped until it has taken the player.
fn open_eye(
    story: &Story,
    nodes: &Nodes,
    eyes: &Query<(&GlobalTransform, &InheritedVisibility)>,
) -> Option<Vec3> {
    let (place, visibility) = eyes.get(nodes["eye 0"]).ok()?;
    (story.step == 0 && visibility.get()).then(|| place.translation())
}

fn whirl(
    mut scraps: Query<(&Scrap, &mut Transform, &mut Visibility)>,
    eyes: Query<(&GlobalTransform, &InheritedVisibility)>,
    (story, nodes, time): (Res<Story>, Res<Nodes>, Res<Time>),
) {
    let eye = open_eye(&story, &nodes, &eyes);
    for (&Scrap(number), mut place, mut visibility) in &mut scraps {
        visibility.set_if_neq(if eye.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        let Some(eye) = eye else { continue };
        let share = (time.elapsed_secs() / WHIRL_TIME + number / SCRAPS as f32).fract();
        let left = 1.0 - share * share;
        let around = Quat::from_rotation_y(number * 2.4 + WHIRL_ANGLE * share * share);
        let from = vec3(WHIRL_RADIUS, 0.55 + 0.5 * scatter(number), 0.0);
        place.translation = eye + around * from * left;
        place.rotation = around * Quat::from_rotation_x(number + share * 14.0);
        place.scale = Vec3::splat((share * 6.0).min(left * 3.0).min(1.0));
    }
}

/// A player who backs away from the open eye is dragged to it again.
fn tug(
    mut body: Single<&mut CharacterState>,
    eyes: Query<(&GlobalTransform, &InheritedVisibility)>,
    (story, nodes, time): (Res<Story>, Res<Nodes>, Res<Time>),
    sightline: Res<Sightline>,
) {
    let Some(eye) = open_eye(&story, &nodes, &eyes).filter(|_| sightline.is_free) else { return };
    let (way, distance) = (eye - body.feet()).with_y(0.0).normalize_and_length();
    let is_due = time.elapsed_secs() % TUG_PERIOD < time.delta_secs();
    if is_due && distance > TUG_UNTIL && body.ground().is_some() {
        body.launch(way * TUG_SPEED + Vec3::Y * 1.2);
    }
}
