//! The mechanics, attached to the attic's things and joined by their events. The tests play this too.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_setpiece::{
    assembly::{Assembly, AssemblyEvent, AssemblyPlugin, AssemblyState, MissingParts, ScatterZone},
    cutscene::{Cutscene, CutsceneEvent, CutscenePlugin, CutsceneState, CutsceneSystems},
    interaction::{InspectConfig, Inspectable, TriggerVolume, Visitor},
    seek::{HideAndSeek, HidingSpot, SeekEvent, SeekPlugin},
    sequence::{ChapterDoor, Sequence, SequencePlugin},
    sound::{Reverb, ReverbZone, Sound, SoundConfig},
};

use super::set::{Ready, Set, Things};

#[derive(Resource, Clone, Copy)]
pub struct Story {
    pub seed: u64,
}

impl Plugin for Story {
    fn build(&self, app: &mut App) {
        let set = Set { start: vec3(0.0, 0.0, 6.2), help: "WASD walk   Click to look", without: &["porter"] };
        app.add_plugins((set, SeekPlugin, CutscenePlugin, AssemblyPlugin, SequencePlugin))
            .insert_resource(*self)
            .insert_resource(Sequence::new(["attic", "cellar"]))
            .add_observer(hang_doors)
            .add_observer(hide_keepsakes)
            .add_observer(lay_the_bench)
            .add_systems(Update, (shelve_the_copy, tell.after(CutsceneSystems)));
    }
}

fn sound(assets: &AssetServer, name: &str) -> Sound {
    Sound::new([assets.load(format!("sounds/{name}.ogg"))])
}

fn hang_doors(_: On<Ready>, things: Things, assets: Res<AssetServer>, mut commands: Commands) {
    for (chapter, swing) in [("attic", 1.75), ("cellar", -0.3)] {
        let (call, rattle) = (sound(&assets, "knock").captioned("Knocking"), sound(&assets, "rattle"));
        let door = ChapterDoor { call, rattle, swing, intensity: 1.5e5, ..ChapterDoor::new(chapter) };
        commands
            .entity(things.named(&format!("{chapter} door")))
            .insert((door, bevy_setpiece::avian3d::prelude::RigidBody::Kinematic));
    }
    let reverb = Reverb { level: 0.35, size: 0.45, damping: 0.7 };
    commands.spawn((
        ReverbZone { half_size: Vec3::splat(4.0), reverb, ..default() },
        Transform::from_xyz(0.0, 2.0, -1.0),
    ));
}

fn hide_keepsakes(
    _: On<Ready>,
    things: Things,
    (assets, story): (Res<AssetServer>, Res<Story>),
    mut commands: Commands,
) {
    let read = |title: &str, text: &str| Inspectable { title: title.into(), text: text.into(), ..default() };
    let bird = commands
        .entity(things.named("bird"))
        .insert(read("A clay bird", "A thumb has pressed each wing. It was a small thumb."))
        .id();
    let music = commands
        .entity(things.named("music box"))
        .insert(read("A music box", "The spring is wound as tight as it will go."))
        .id();
    let crayon = StandardMaterial {
        base_color_texture: Some(assets.load("drawing.png")),
        cull_mode: None,
        perceptual_roughness: 1.0,
        ..default()
    };
    let paper = Mesh::from(Plane3d::new(Vec3::Y, vec2(0.2, 0.16))).translated_by(Vec3::Y * 0.004);
    let config = InspectConfig { turn: Quat::from_rotation_x(FRAC_PI_2), size: 1.05, ..default() };
    let drawing =
        Inspectable { config, ..read("Her drawing", "MY HORS, it says on the back. And under that: BEFOR.") };
    let drawing = commands
        .spawn((Name::new("drawing"), drawing, Mesh3d(assets.add(paper)), MeshMaterial3d(assets.add(crayon))))
        .id();

    let spots = ["trunk", "crates", "chair", "barrel", "drawers"]
        .map(|name| commands.entity(things.named(name)).insert(HidingSpot::default()).id());
    let giggles = Sound::new((0..3).map(|i| assets.load(format!("sounds/giggle{i}.ogg"))));
    let game = HideAndSeek {
        seed: story.seed,
        spots: spots.to_vec(),
        keepsakes: vec![bird, music, drawing],
        greeting: sound(&assets, "greeting").captioned("You came! I'm going to hide. Come and find me!"),
        lure: giggles.captioned("A child giggles").with(SoundConfig {
            pitch_spread: 1.5,
            muffling: 0.3,
            ..default()
        }),
        scrape: sound(&assets, "scrape"),
        ..default()
    };
    commands.entity(things.named("player")).insert(Visitor::default());
    commands.spawn((
        Name::new("doorway"),
        game,
        TriggerVolume { half_size: vec3(0.6, 1.0, 0.1), once: true },
        Transform::from_xyz(0.0, 1.0, 2.6),
    ));
}

fn lay_the_bench(_: On<Ready>, (assets, story): (Res<AssetServer>, Res<Story>), mut commands: Commands) {
    let sounds = ["pick", "refuse", "snap"].map(|name| sound(&assets, name));
    let puzzle =
        Assembly { seed: story.seed, shows_body: false, sounds, ..Assembly::new(assets.load("horse.glb")) };
    let zone = |side: f32| {
        let place =
            Transform::from_xyz(side * 0.43, -0.018, 0.2).with_rotation(Quat::from_rotation_y(side * -0.25));
        (ScatterZone { half_size: vec2(0.16, 0.18) }, place)
    };
    let puzzle = commands
        .spawn((
            Name::new("horse"),
            puzzle,
            Transform::from_xyz(0.0, 0.868, -4.4),
            children![zone(-1.0), zone(1.0)],
        ))
        .id();
    commands.spawn((
        Name::new("broken horse"),
        MissingParts { puzzle },
        Visibility::default(),
        Transform::from_xyz(2.1, 1.425, -4.78),
    ));
    let lamp = SpotLight {
        color: Color::srgb(1.0, 0.88, 0.7),
        intensity: 0.0,
        inner_angle: 0.6,
        outer_angle: 1.1,
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((
        Name::new("lamp"),
        lamp,
        Transform::from_xyz(-0.39, 1.47, -4.3).looking_at(vec3(0.0, 0.85, -4.3), Vec3::Y),
    ));
    commands.spawn((Name::new("to the bench"), Cutscene::waiting(assets.load("attic.cutscene.toml"))));
}

/// Asking for `horse.glb#Scene0` would have Bevy load the file a second time, and then spawn the puzzle anew.
fn shelve_the_copy(
    copy: Single<Entity, (With<MissingParts>, Without<WorldAssetRoot>)>,
    (horse, files): (Single<&Assembly>, Res<Assets<Gltf>>),
    mut commands: Commands,
) {
    if let Some(file) = files.get(&horse.gltf) {
        commands.entity(*copy).try_insert(WorldAssetRoot(file.scenes[0].clone()));
    }
}

fn tell(
    (mut games, mut cues, mut puzzles): (
        MessageReader<SeekEvent>,
        MessageReader<CutsceneEvent>,
        MessageReader<AssemblyEvent>,
    ),
    (mut cutscene, horse): (Single<&mut CutsceneState>, Single<(&mut Assembly, &mut AssemblyState)>),
    mut sequence: ResMut<Sequence>,
) {
    let (mut horse, mut bench) = horse.into_inner();
    if games.read().any(|event| matches!(event, SeekEvent::Over(_))) {
        cutscene.play();
    }
    if cues.read().any(|event| matches!(event, CutsceneEvent::Cue(_, name) if name == "horse on the bench")) {
        bench.enter();
    }
    // This follows from a state and not from an event, so that it is right after loading too.
    horse.shows_body = cutscene.is_over();
    if puzzles.read().any(|event| matches!(event, AssemblyEvent::Finished(_))) {
        sequence.complete("attic");
    }
}
