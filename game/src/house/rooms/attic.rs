//! The attic: hide-and-seek leads to a cutscene, and that to the toy horse.

use bevy::prelude::*;
use bevy_setpiece::{
    assembly::{Assembly, AssemblyState, MissingParts},
    cutscene::{CutsceneEvent, CutsceneState, CutsceneSystems},
    seek::{HideAndSeek, Phase, SeekState},
};

use crate::house::{
    Telling,
    guide::Guide,
    story::{Room, Story},
    travel::{Arrived, Finish, Nodes, is_in},
};

pub fn plugin(app: &mut App) {
    app.add_observer(arrive)
        .add_systems(Update, tell.run_if(is_in(Room::Attic)).in_set(Telling).after(CutsceneSystems));
}

fn arrive(
    _: On<Arrived>,
    (story, nodes, assets): (Res<Story>, Res<Nodes>, Res<AssetServer>),
    (mut game, mut horse): (Single<&mut HideAndSeek>, Single<&mut Assembly>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    (game.seed, horse.seed) = (story.seed, story.seed);
    let crayon = StandardMaterial {
        cull_mode: None,
        perceptual_roughness: 1.0,
        ..assets.load::<Image>("drawing.png").into()
    };
    let paper = Mesh::from(Plane3d::new(Vec3::Y, vec2(0.2, 0.16))).translated_by(Vec3::Y * 0.004);
    commands
        .entity(nodes["drawing"])
        .insert((Mesh3d(meshes.add(paper)), MeshMaterial3d(materials.add(crayon))));
    commands
        .entity(nodes["broken horse"])
        .insert((WorldAssetRoot(assets.load("horse.glb#Scene0")), MissingParts { puzzle: nodes["horse"] }));
}

/// All but the cue follows from states and not from events, so that it is right after loading too.
fn tell(
    (game, mut cutscene, horse): (
        Single<&SeekState>,
        Single<&mut CutsceneState>,
        Single<(&mut Assembly, &mut AssemblyState)>,
    ),
    (mut cues, mut guide): (MessageReader<CutsceneEvent>, ResMut<Guide>),
    mut commands: Commands,
) {
    let (mut horse, mut bench) = horse.into_inner();
    guide.aim(match game.phase() {
        Phase::Waiting => "Go into the attic",
        Phase::Counting(_) => "She is hiding. No peeking",
        Phase::Found(_) => "Look at what she left there",
        Phase::Over => "Mend the horse. Your drawing shows how",
        _ => "Follow her giggles, and search there",
    });
    if game.phase() == Phase::Over && !cutscene.is_playing() && !cutscene.is_over() {
        cutscene.play();
    }
    if cues.read().any(|event| matches!(event, CutsceneEvent::Cue(_, name) if name == "horse on the bench")) {
        bench.enter();
    }
    if horse.shows_body != cutscene.is_over() {
        horse.shows_body = cutscene.is_over();
    }
    if bench.core().is_some_and(|core| core.is_finished()) {
        commands.trigger(Finish(2.5));
    }
}
