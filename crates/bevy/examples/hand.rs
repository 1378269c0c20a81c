//! A table of blocks, and a hand on the mouse.

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    hand::{HandEvent, HandPlugin, MouseDriven, PhysicsHand},
};

const HELP: &str = "Mouse move   Wheel up, down   Left button grab   Right button slap   Space go limp\n";
const TABLE: f32 = 0.8;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugins::default(), HandPlugin))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(Update, report)
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let material = Some(materials.add(Color::srgb(0.9, 0.62, 0.48)));
    commands.spawn((
        PhysicsHand { material, ..default() },
        MouseDriven { height: TABLE + 0.085, ..default() },
        Transform::from_xyz(0.0, 1.0, 0.2),
    ));

    let mut block = |name: &str, size: Vec3, foot: Vec3, colour: Color, kilograms: Option<f32>| {
        let look = (Mesh3d(meshes.add(Cuboid::from_size(size))), MeshMaterial3d(materials.add(colour)));
        let place = Transform::from_translation(foot + Vec3::Y * size.y / 2.0);
        let mut block = commands.spawn((
            Name::new(name.to_owned()),
            look,
            place,
            RigidBody::Static,
            Collider::cuboid(size.x, size.y, size.z),
        ));
        if let Some(kilograms) = kilograms {
            block.insert((
                RigidBody::Dynamic,
                ColliderDensity(kilograms / size.element_product()),
                TransformInterpolation,
            ));
        }
    };
    block("floor", vec3(12.0, 0.1, 12.0), Vec3::Y * -0.1, Color::srgb(0.3, 0.34, 0.4), None);
    block("table", vec3(1.3, TABLE, 0.8), Vec3::ZERO, Color::srgb(0.55, 0.42, 0.3), None);
    block("wall", vec3(0.04, 0.2, 0.35), vec3(0.48, TABLE, -0.15), Color::srgb(0.75, 0.75, 0.72), None);
    block(
        "8 kg brick",
        vec3(0.07, 0.06, 0.12),
        vec3(0.2, TABLE, 0.05),
        Color::srgb(0.6, 0.2, 0.15),
        Some(8.0),
    );
    block(
        "60 kg weight",
        vec3(0.1, 0.06, 0.1),
        vec3(0.36, TABLE, 0.18),
        Color::srgb(0.12, 0.12, 0.14),
        Some(60.0),
    );
    for (row, place) in
        (0..4_u8).flat_map(|row| (0..4 - row).map(move |place| (f32::from(row), f32::from(place))))
    {
        let foot = vec3(-0.3 + (place + row / 2.0) * 0.07, TABLE + row * 0.06, -0.2);
        block("block", Vec3::splat(0.06), foot, Color::hsl(row * 70.0 + place * 25.0, 0.7, 0.55), Some(0.15));
    }
    for x in [-0.3, -0.15, 0.0] {
        block(
            "block",
            Vec3::splat(0.06),
            vec3(x, TABLE, 0.08),
            Color::hsl(200.0 - x * 300.0, 0.7, 0.55),
            Some(0.15),
        );
    }

    let shadows =
        bevy::light::CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 3.0, ..default() };
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, shadows.build(), Transform::default().looking_to(vec3(0.15, -1.0, -0.2), Vec3::Y)));
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(0.0, 1.35, 0.75).looking_at(Vec3::Y * TABLE, Vec3::Y),
    ));
    commands.spawn((
        Text::new(HELP),
        TextFont::from_font_size(16.0),
        Node { margin: px(12).all(), ..default() },
    ));
}

fn report(mut events: MessageReader<HandEvent>, names: Query<&Name>, mut text: Single<&mut Text>) {
    let name = |body| names.get(body).map_or("", Name::as_str);
    for event in events.read() {
        text.0 = HELP.to_owned()
            + &match *event {
                HandEvent::Hit { body, impulse, .. } => {
                    format!("Hit the {} with {:.2} N s", name(body), impulse.length())
                }
                HandEvent::Grabbed(_, body) => format!("Holding the {}", name(body)),
                HandEvent::Slipped(_, body, why) => format!("Lost the {}: {why:?}", name(body)),
                _ => String::new(),
            };
    }
}
