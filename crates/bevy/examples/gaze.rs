//! Look at a thing for half a second, and it turns round. Glass hides nothing; a curtain with no collider does.

mod set;

use bevy::prelude::*;
use bevy_setpiece::gaze::{GazeEvent, GazePlugin, GazeTarget};
use set::{Ready, Set, Things};

fn main() -> AppExit {
    let help = "WASD walk   Click to look   Rest your eyes on the bird, and on the music box";
    App::new()
        .add_plugins((
            DefaultPlugins,
            GazePlugin,
            Set { start: vec3(0.0, 0.0, -2.2), help, without: &["porter"] },
        ))
        .add_observer(dress)
        .add_systems(Update, answer)
        .run()
}

fn dress(_: On<Ready>, things: Things, assets: Res<AssetServer>, mut commands: Commands) {
    for (name, x, colour) in [
        ("bird", -0.45, Color::srgba(0.6, 0.85, 1.0, 0.2)),
        ("music box", 0.55, Color::srgb(0.6, 0.25, 0.18)),
    ] {
        commands.entity(things.named(name)).insert(GazeTarget::default());
        let screen = (
            Mesh3d(assets.add(Cuboid::new(0.55, 0.5, 0.01).into())),
            MeshMaterial3d(assets.add(StandardMaterial::from(colour))),
        );
        commands.spawn((screen, Transform::from_xyz(x, 1.1, -3.9)));
    }
}

fn answer(mut events: MessageReader<GazeEvent>, mut places: Query<&mut Transform>) {
    for event in events.read() {
        if let GazeEvent::Dwelt(thing) = event {
            _ = places.get_mut(*thing).map(|mut place| place.rotate_y(std::f32::consts::PI));
        }
    }
}
