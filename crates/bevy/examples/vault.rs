//! A playground of everything that can be vaulted, and some things that cannot. Nothing in it is tagged.

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Aim, CameraConfig, FollowCamera, Look, PlayerControls},
    rig::Rig,
    vault::{VaultEvent, VaultPlugin, Vaulter},
};

const HELP: &str = "WASD walk   Shift run   Space jump, vault   Ctrl crouch   T first or third person   P probes   Click to look\n";

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugins::default(), VaultPlugin))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.72, 0.86)))
        .insert_resource(GlobalAmbientLight { brightness: 700.0, ..default() })
        .add_systems(Startup, (player, playground))
        .add_systems(Update, report)
        .add_systems(FixedUpdate, raise_the_lift)
        .run()
}

fn player(mut commands: Commands, assets: Res<AssetServer>) {
    let body = (
        PlayerControls::default(),
        Vaulter::default(),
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
    mut text: Single<&mut Text>,
) {
    vaulter.draws_probes ^= keys.just_pressed(KeyCode::KeyP);
    for event in events.read() {
        text.0 = match event {
            VaultEvent::Began(_, vault) => {
                format!("{HELP}{:.2} m high, {:.2} m thick", vault.height, vault.thickness)
            }
            VaultEvent::Refused(_, why) => format!("{HELP}No vault: {why}"),
            _ => continue,
        };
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

    // Walls, from the lowest and thinnest to the highest and thickest; then too high, and too thick.
    for (x, height, thickness) in [(-4.0, 0.6, 0.1), (0.0, 1.0, 0.25), (4.0, 1.25, 0.75)] {
        solid(slab(3.0, height, thickness), at(x, 0.0, 0.0), &good);
    }
    solid(slab(3.0, 1.5, 0.3), at(8.0, 0.0, 0.0), &bad);
    solid(slab(3.0, 1.0, 1.4), at(-8.0, 0.0, 0.0), &bad);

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

    // Stairs, a turntable with a wall on it, and a lift.
    (1..=8_u8)
        .map(f32::from)
        .for_each(|i| _ = solid(slab(0.35, i * 0.2, 2.0), at(5.0 + i * 0.35, 0.0, 7.0), &good));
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
