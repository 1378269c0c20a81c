//! The attic: hide-and-seek leads to a cutscene, and that to the toy horse.

use bevy::prelude::*;
use bevy_setpiece::{
    assembly::{Assembly, AssemblyState, MissingParts},
    cutscene::{CutsceneEvent, CutsceneState, CutsceneSystems},
    interaction::TriggerVolume,
    meshes::Opacity,
    seek::{HideAndSeek, Phase, SeekState},
    viewer::Sightline,
};

use crate::house::{
    Telling,
    guide::Guide,
    story::{Room, Story},
    travel::{Arrived, Finish, Nodes, OfRoom, is_in},
};

/// The story's step once the horse has been brought.
pub const AT_THE_BENCH: usize = 1;
/// From the horse to the drawing that stands behind it, and the radians that this is raised from lying flat.
const TO_DRAWING: Vec3 = vec3(0.46, 0.15, -0.3);
const DRAWING_LEAN: f32 = 1.05;

/// The drawing, once it stands on the bench.
#[derive(Component)]
struct Pattern;

pub fn plugin(app: &mut App) {
    let steps = (begin_inside, tell).chain().run_if(is_in(Room::Attic));
    app.add_observer(arrive).add_systems(Update, steps.in_set(Telling).after(CutsceneSystems));
}

fn arrive(
    _: On<Arrived>,
    (story, nodes, assets): (Res<Story>, Res<Nodes>, Res<AssetServer>),
    mut game: Single<&mut HideAndSeek>,
    puzzle: Single<(&mut Assembly, &Transform)>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let (mut horse, bench) = puzzle.into_inner();
    game.seed = story.seed;
    horse.seed = story.seed;
    horse.hides_shapes = true;
    let crayon = StandardMaterial {
        cull_mode: None,
        perceptual_roughness: 1.0,
        ..assets.load::<Image>("drawing.png").into()
    };
    let paper = Mesh::from(Plane3d::new(Vec3::Y, vec2(0.2, 0.16))).translated_by(Vec3::Y * 0.004);
    let drawing = (Mesh3d(meshes.add(paper)), MeshMaterial3d(materials.add(crayon)));
    commands.entity(nodes["drawing"]).insert(drawing.clone());
    let propped = Transform::from_translation(bench.translation + TO_DRAWING)
        .with_rotation(Quat::from_rotation_y(-0.25) * Quat::from_rotation_x(DRAWING_LEAN));
    commands.spawn((OfRoom, Pattern, drawing, propped, Opacity::Air, Visibility::Hidden));

    let model = |file: &str| WorldAssetRoot(assets.load(format!("{file}.glb#Scene0")));
    commands.entity(nodes["broken horse"]).insert((model("horse"), MissingParts { puzzle: nodes["horse"] }));
    commands.spawn((
        OfRoom,
        Name::new("carrying hands"),
        model("carrying_hands"),
        Opacity::Air,
        Visibility::Hidden,
    ));
    if story.step == AT_THE_BENCH {
        commands.entity(nodes["doorway"]).remove::<TriggerVolume>();
    }
}

/// A teleport may carry the player right over the doorway.
fn begin_inside(
    game: Single<(&HideAndSeek, &mut SeekState, &GlobalTransform), With<TriggerVolume>>,
    sightline: Res<Sightline>,
) {
    let (game, mut state, doorway) = game.into_inner();
    if state.phase() == Phase::Waiting && sightline.head.z < doorway.translation().z - 1.0 {
        state.begin(&game.config);
    }
}

/// All but the cue follows from states and not from events, so that it is right after loading too.
fn tell(
    game: Single<&SeekState>,
    mut cutscene: Single<&mut CutsceneState>,
    puzzle: Single<(&mut Assembly, &mut AssemblyState)>,
    mut pattern: Single<&mut Visibility, With<Pattern>>,
    mut cues: MessageReader<CutsceneEvent>,
    (mut guide, mut story): (ResMut<Guide>, ResMut<Story>),
    mut commands: Commands,
) {
    let (mut horse, mut bench) = puzzle.into_inner();
    let phase = if story.step == AT_THE_BENCH { Phase::Over } else { game.phase() };
    guide.aim(match phase {
        Phase::Waiting => "Go into the attic",
        Phase::Counting(_) => "She is hiding. No peeking",
        Phase::Found(_) => "Look at what she left there",
        Phase::Over => "Mend the horse. Your drawing shows how",
        _ => "Follow her giggles, and search there",
    });
    if phase == Phase::Over && !cutscene.is_playing() && !cutscene.is_over() {
        cutscene.play();
        if story.step == AT_THE_BENCH {
            cutscene.skip();
        }
    }
    if cues.read().any(|event| matches!(event, CutsceneEvent::Cue(_, name) if name == "horse on the bench")) {
        bench.enter();
    }
    if horse.shows_body != cutscene.is_over() {
        horse.shows_body = cutscene.is_over();
    }
    if cutscene.is_over() {
        story.step = AT_THE_BENCH;
        pattern.set_if_neq(Visibility::Inherited);
    }
    if bench.core().is_some_and(|core| core.is_finished()) {
        commands.trigger(Finish(2.5));
    }
}
