//! A playground of everything that can be vaulted, mantled and climbed, and some things that cannot.
//! Only its ladders are marked.

#[path = "film/vault.rs"]
mod film;
#[path = "film/studio.rs"]
mod studio;

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Aim, CameraConfig, CharacterState, FollowCamera, Look, PlayerControls},
    rig::Rig,
    vault::{Move, VaultEvent, VaultPlugin, Vaulter},
};
use setpiece::player::Ladder;

const HELP: &str = "WASD walk   Shift run   Space jump, vault, mantle; hold it to catch   Ctrl crouch\n\
    T first or third person   M camera motion   P probes   Click to look\n";

/// Each ladder's foot, and the radians by which it leans. Both lead to the balcony, whose face is at z = 0.
const LADDERS: [(Vec3, f32); 2] = [(vec3(13.7, 0.0, 0.08), 0.0), (vec3(16.0, 0.0, 1.15), 0.35)];
const LADDER_HEIGHT: f32 = 3.0;
const RUNG_SPACING: f32 = 0.3;

fn main() -> Result<AppExit> {
    if let Some(folder) = studio::folder() {
        film::shoot(scene, &folder)?;
        return Ok(AppExit::Success);
    }
    Ok(App::new().add_plugins((DefaultPlugins, scene)).add_systems(Update, report).run())
}

fn scene(app: &mut App) {
    app.add_plugins((PhysicsPlugins::default(), VaultPlugin))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.72, 0.86)))
        .insert_resource(GlobalAmbientLight { brightness: 700.0, ..default() })
        .add_systems(Startup, (player, playground))
        .add_systems(FixedUpdate, (raise_the_lift, offer_ladders));
}

fn player(mut commands: Commands, assets: Res<AssetServer>) {
    let body = (
        PlayerControls::default(),
        Vaulter::mantling(2.2),
        Rig::mannequin(&assets),
        Transform::from_xyz(0.0, 0.0, 4.0),
    );
    let target = commands.spawn((body, Aim(Look { pitch: -0.25, ..default() }))).id();
    commands.spawn((Camera3d::default(), FollowCamera { target, config: CameraConfig::THIRD_PERSON }));
    commands.spawn((
        Text::new(HELP),
        TextFont::from_font_size(16.0),
        TextColor::BLACK,
        Node { margin: px(12).all(), ..default() },
    ));
}

fn report(
    mut events: MessageReader<VaultEvent>,
    keys: Res<ButtonInput<KeyCode>>,
    mut vaulter: Single<&mut Vaulter>,
    mut camera: Single<&mut FollowCamera>,
    mut text: Single<&mut Text>,
) {
    if keys.just_pressed(KeyCode::KeyM) {
        camera.config.motion = 1.0 - camera.config.motion;
    }
    vaulter.draws_probes ^= keys.just_pressed(KeyCode::KeyP);
    for event in events.read() {
        text.0 = match event {
            VaultEvent::Began(_, ledge) if ledge.kind == Move::Mantle => {
                format!("{HELP}A ledge {:.2} m high", ledge.height)
            }
            VaultEvent::Began(_, vault) => {
                format!("{HELP}{:.2} m high, {:.2} m thick", vault.height, vault.thickness)
            }
            VaultEvent::Refused(_, why) => format!("{HELP}No vault: {why}"),
            _ => continue,
        };
    }
}

/// A level's own ladders need none of this: see `LevelPlugin`.
fn offer_ladders(mut player: Single<&mut CharacterState>) {
    for (foot, lean) in LADDERS {
        let lean = Vec2::NEG_Y * LADDER_HEIGHT * lean.tan();
        let ladder = Ladder { lean, ..Ladder::upright(foot, LADDER_HEIGHT, Vec2::Y) };
        let feet = player.feet();
        if ladder.middle_at(feet.y).distance(feet) < 0.7 && feet.y < ladder.top() + 0.3 {
            player.surroundings.ladder = Some(ladder);
        }
    }
}

#[derive(Component)]
struct Lift;

fn raise_the_lift(mut lift: Single<&mut LinearVelocity, With<Lift>>, time: Res<Time>) {
    lift.y = 1.5 * time.elapsed_secs().sin();
}

fn playground(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let colours = [[118, 150, 110], [214, 200, 170], [196, 110, 90], [90, 130, 190]];
    let [grass, good, bad, moving] =
        colours.map(|[red, green, blue]| materials.add(Color::srgb_u8(red, green, blue)));
    let mut solid = |mesh: Mesh, place: Transform, paint: &Handle<StandardMaterial>| {
        let collider = Collider::trimesh_from_mesh(&mesh).expect("each shape has triangles");
        commands
            .spawn((
                RigidBody::Static,
                collider,
                Mesh3d(meshes.add(mesh)),
                MeshMaterial3d(paint.clone()),
                place,
            ))
            .id()
    };
    let slab = |x, y, z| Mesh::from(Cuboid::new(x, y, z)).translated_by(Vec3::Y * y / 2.0);
    let pipe = |radius| {
        Mesh::from(Cylinder::new(radius, 3.0)).rotated_by(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2))
    };
    let (at, tilt) = (Transform::from_xyz, Quat::from_rotation_x);
    solid(slab(80.0, 1.0, 80.0), at(0.0, -1.0, 0.0), &grass);

    // Walls, from the lowest and thinnest to the highest and thickest; then one that is too high and too thin to stand on.
    for (x, height, thickness) in [(-4.0, 0.6, 0.1), (0.0, 1.0, 0.25), (4.0, 1.25, 0.75)] {
        solid(slab(3.0, height, thickness), at(x, 0.0, 0.0), &good);
    }
    solid(slab(3.0, 1.5, 0.1), at(8.0, 0.0, 0.0), &bad);

    // Ledges to mantle onto, the last of which has a gap before it and is caught in mid-jump from the one beside it.
    for (x, height) in [(-8.0, 1.1), (-12.0, 2.1), (-17.5, 3.6)] {
        solid(slab(3.0, height, 3.0), at(x, 0.0, -1.0), &good);
    }

    // A balcony with a rail to drop from, and ladders up to it: an upright one, and one that leans.
    solid(slab(5.0, 3.0, 4.0), at(15.0, 0.0, -2.0), &good);
    solid(slab(0.1, 1.0, 4.0), at(17.45, 3.0, -2.0), &good);
    for (foot, lean) in LADDERS {
        let place = Transform::from_translation(foot).with_rotation(tilt(-lean));
        let length = LADDER_HEIGHT / lean.cos();
        for side in [-0.28, 0.28] {
            solid(slab(0.05, length, 0.05).translated_by(Vec3::X * side), place, &moving);
        }
        for rung in 1..=(length / RUNG_SPACING) as u8 {
            solid(
                slab(0.56, 0.03, 0.03).translated_by(Vec3::Y * (f32::from(rung) * RUNG_SPACING - 0.03)),
                place,
                &moving,
            );
        }
    }

    // A rail with air beneath it, pickets, a round top, a sloping top, and a window.
    solid(pipe(0.04), at(-8.0, 1.0, -6.0), &good);
    [-9.5, -6.5].into_iter().for_each(|x| _ = solid(slab(0.08, 1.05, 0.08), at(x, 0.0, -6.0), &good));
    (0..17_u8)
        .for_each(|i| _ = solid(slab(0.09, 1.0, 0.03), at(-5.45 + f32::from(i) * 0.18, 0.0, -6.0), &good));
    solid(slab(3.0, 0.8, 0.5), at(0.0, 0.0, -6.0), &good);
    solid(pipe(0.25), at(0.0, 0.8, -6.0), &good);
    solid(slab(3.0, 0.9, 0.3), at(4.0, 0.0, -6.0), &good);
    solid(slab(3.1, 0.12, 0.55), at(4.0, 0.85, -6.0).with_rotation(tilt(0.35)), &good);
    for (x, y, width, height) in
        [(8.0, 0.0, 1.4, 0.9), (8.0, 2.0, 1.4, 0.7), (6.9, 0.0, 0.8, 2.7), (9.1, 0.0, 0.8, 2.7)]
    {
        solid(slab(width, height, 0.25), at(x, y, -6.0), &good);
    }

    // A pen with sharp corners, a fence on a hill, and a fence with a wall just behind it.
    for (x, z, width, depth) in
        [(0.0, 2.0, 4.1, 0.1), (0.0, -2.0, 4.1, 0.1), (2.0, 0.0, 0.1, 3.9), (-2.0, 0.0, 0.1, 3.9)]
    {
        solid(slab(width, 1.0, depth), at(x - 6.0, 0.0, z - 13.0), &good);
    }
    solid(slab(4.0, 3.0, 8.0), at(1.0, -2.05, -14.7).with_rotation(tilt(0.22)), &grass);
    solid(slab(4.0, 1.7, 0.15), at(1.0, 0.0, -13.5), &good);
    solid(slab(3.0, 1.0, 0.2), at(7.0, 0.0, -12.0), &bad);
    solid(slab(3.0, 2.5, 0.2), at(7.0, 0.0, -12.6), &bad);

    // Stairs with a rail, a turntable with a wall on it, and a lift.
    (1..=8_u8)
        .map(f32::from)
        .for_each(|i| _ = solid(slab(0.35, i * 0.2, 2.0), at(5.0 + i * 0.35, 0.0, 7.0), &good));
    let handrail = Mesh::from(Cylinder::new(0.03, 3.0)).rotated_by(Quat::from_rotation_z(-1.05));
    solid(handrail, at(6.55, 1.85, 6.05), &good);
    for (x, height) in [(5.35, 1.15), (7.8, 2.57)] {
        solid(slab(0.05, height, 0.05), at(x, 0.0, 6.05), &good);
    }
    let turntable = solid(Cylinder::new(3.0, 0.4).into(), at(-7.0, 0.0, 7.0), &moving);
    let riding = solid(slab(3.0, 1.2, 0.2), Transform::IDENTITY, &good);
    let lift = solid(slab(2.0, 0.2, 2.0), at(9.0, -0.1, 7.0), &moving);
    commands.entity(riding).remove::<RigidBody>().insert(ChildOf(turntable));
    commands.entity(turntable).insert((
        RigidBody::Kinematic,
        AngularVelocity(Vec3::Y * 0.5),
        TransformInterpolation,
    ));
    commands.entity(lift).insert((RigidBody::Kinematic, Lift, TransformInterpolation));

    let shadows =
        bevy::light::CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 30.0, ..default() };
    let sun = DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, shadows.build(), Transform::default().looking_to(vec3(-0.6, -1.0, -0.5), Vec3::Y)));
}
