//! The game. Its lift, its locked door and its exits need no code, since they are marked in the levels.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_setpiece::{avian3d::prelude::*, prelude::*};

const COURTYARD: &str = "journey/courtyard.map";
const PAUSE: Binding = Binding::new(KeyCode::Escape, GamepadButton::Start);
const MENU: [(&str, Binding); 4] = [
    ("Resume", Binding::new(KeyCode::Digit1, GamepadButton::South)),
    ("Save", Binding::new(KeyCode::Digit2, GamepadButton::West)),
    ("Load", Binding::new(KeyCode::Digit3, GamepadButton::North)),
    ("Language", Binding::new(KeyCode::Digit4, GamepadButton::East)),
];

#[derive(Resource, Clone)]
pub struct GamePlugin {
    pub save_file: PathBuf,
}

#[derive(Component)]
struct Menu;

#[derive(Component)]
struct Heading;

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((PhysicsPlugins::default(), SetpiecePlugins, YarnInventoryPlugin))
            .insert_resource(self.clone())
            .insert_resource(ClearColor(Color::srgb(0.5, 0.68, 0.88)))
            .add_systems(Startup, (begin, spawn_menu))
            .add_systems(Update, (use_menu, report_saves, show_menu).chain())
            .add_observer(furnish)
            .add_observer(restart_when_caught);
    }
}

fn begin(mut journey: ResMut<Journey>, mut commands: Commands) {
    let target = commands.spawn((Name::new("player"), PlayerControls::default(), Prey::default())).id();
    let follow = FollowCamera { target, config: CameraConfig::FIRST_PERSON };
    let ambient = AmbientLight { brightness: 250.0, ..default() };
    commands.spawn((Camera3d::default(), follow, ambient, Viewer::default(), Explorer::default()));
    journey.go(COURTYARD);
}

fn furnish(_: On<LevelReady>, journey: Res<Journey>, assets: Res<AssetServer>, mut commands: Commands) {
    let lamp = |x, y, z| {
        let light = PointLight { color: Color::srgb(1.0, 0.8, 0.55), intensity: 150_000.0, ..default() };
        (OfLevel, light, Transform::from_xyz(x, y, z))
    };
    if journey.level() == Some(COURTYARD) {
        let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
        commands.spawn((OfLevel, sun, Transform::default().looking_to(vec3(1.0, -3.0, -2.0), Vec3::Y)));
        commands.spawn(lamp(0.0, 5.0, -16.0));
        commands.spawn(porter(&assets));
    } else {
        commands.spawn_batch([lamp(0.0, 2.5, 2.0), lamp(2.0, 2.5, -5.0), lamp(-2.0, 2.5, -12.0)]);
        let crawler = (Crawler::default(), CrawlerRig::creature(&assets), Visor::default(), NotOnMap);
        commands.spawn((OfLevel, Name::new("crawler"), crawler, Transform::from_xyz(0.0, 1.0, -13.0)));
    }
}

fn porter(assets: &AssetServer) -> impl Bundle {
    let part = |mesh: Mesh, colour: Color, x, y, z| {
        let material = MeshMaterial3d(assets.add(StandardMaterial::from(colour)));
        (Mesh3d(assets.add(mesh)), material, Transform::from_xyz(x, y, z))
    };
    let (cloth, skin) = (Color::srgb(0.55, 0.12, 0.1), Color::srgb(0.85, 0.65, 0.5));
    let body = children![
        (part(Capsule3d::new(0.28, 0.84).into(), cloth, 0.0, 0.7, 0.0), Collider::capsule(0.28, 0.84)),
        part(Sphere::new(0.17).into(), skin, 0.0, 1.54, 0.0),
        part(Sphere::new(0.02).into(), Color::BLACK, -0.06, 1.57, 0.155),
        part(Sphere::new(0.02).into(), Color::BLACK, 0.06, 1.57, 0.155),
        part(Cone::new(0.26, 0.22).into(), cloth, 0.0, 1.75, 0.0),
    ];
    let speaker = Speaker::new(assets.load("journey/porter.yarn"), "Start");
    let place = (Transform::from_xyz(3.0, 0.0, -4.0), Visibility::default());
    (OfLevel, Name::new("porter"), speaker, RigidBody::Static, NotOnMap, place, body)
}

fn restart_when_caught(event: On<CrawlerEvent>, mut journey: ResMut<Journey>) {
    if let CrawlerEvent::Caught(..) = event.event() {
        journey.restart();
    }
}

fn spawn_menu(theme: Res<Theme>, mut commands: Commands) {
    let column = Node {
        flex_direction: FlexDirection::Column,
        margin: UiRect::all(Val::Auto),
        padding: UiRect::all(px(32)),
        row_gap: px(12),
        ..default()
    };
    commands.spawn((Menu, column, BackgroundColor(theme.paper), Visibility::Hidden)).with_children(|menu| {
        menu.spawn((Heading, Phrase::new("Paused"), theme.words("", 1.4, theme.ink)));
        for (number, (choice, _)) in (1..).zip(MENU) {
            let label = (Button, Phrase::new(choice), theme.words("", 1.0, theme.ink));
            let hint = theme.words(number.to_string(), 1.0, theme.accent);
            menu.spawn((Node { column_gap: px(12), ..default() }, children![hint, label]));
        }
    });
}

fn use_menu(
    mut presses: Presses,
    buttons: Query<(&Phrase, &Interaction), Changed<Interaction>>,
    game: Res<GamePlugin>,
    language: Res<Language>,
    assets: Res<AssetServer>,
    mut time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    if presses.take(PAUSE) {
        if time.is_paused() { time.unpause() } else { time.pause() }
    }
    if !time.is_paused() {
        return;
    }
    for (choice, binding) in MENU {
        let is_clicked =
            buttons.iter().any(|(label, state)| label.0 == choice && *state == Interaction::Pressed);
        if !is_clicked && !presses.take(binding) {
            continue;
        }
        match choice {
            "Resume" => time.unpause(),
            "Save" => commands.save_game(game.save_file.clone()),
            "Load" => commands.load_game(game.save_file.clone()),
            _ if language.tag == "fr" => commands.insert_resource(Language::default()),
            _ => {
                let files = [assets.load("journey/fr.ftl"), assets.load("journey/fr.csv")];
                commands.insert_resource(Language::new("fr", files));
            }
        }
    }
}

fn report_saves(
    mut events: MessageReader<SaveEvent>,
    mut heading: Single<&mut Phrase, With<Heading>>,
    mut time: ResMut<Time<Virtual>>,
) {
    for event in events.read() {
        match event {
            SaveEvent::Saved(..) => **heading = Phrase::new("The game is saved"),
            SaveEvent::Loaded(..) => time.unpause(),
            SaveEvent::NotFound(..) => **heading = Phrase::new("There is no saved game"),
            _ => **heading = Phrase::new("That did not work"),
        }
    }
    if !time.is_paused() {
        heading.set_if_neq(Phrase::new("Paused"));
    }
}

fn show_menu(time: Res<Time<Virtual>>, mut menu: Single<&mut Visibility, With<Menu>>) {
    menu.set_if_neq(if time.is_paused() { Visibility::Visible } else { Visibility::Hidden });
}
