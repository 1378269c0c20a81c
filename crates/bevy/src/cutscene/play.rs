//! Moves the playhead, holds the viewer, and keeps the sounds in step.

use bevy::{asset::LoadState, platform::collections::HashMap, prelude::*};
use setpiece::world::Placement;

use super::{Cutscene, CutsceneEvent, CutsceneState, Stage, Timeline};
use crate::{
    input::Presses,
    skeleton::Skeleton,
    sound::{Rolloff, Sound, SoundConfig},
    theme::{Controls, Looks},
    viewer::{Engages, Shot, Sightline},
};

/// The entities that a cutscene has found and made.
#[derive(Component, Default)]
pub struct Cast {
    pub named: HashMap<String, Entity>,
    /// The bones of what it animates, as they were before it did.
    pub skeletons: HashMap<Entity, Skeleton>,
    /// What it has said is missing.
    faults: Vec<String>,
    /// One for each of the timeline's, once that has begun; and the playhead's jumps and time when they were made.
    sounds: Vec<Option<Entity>>,
    heard: (u32, f32),
    /// Whether it is to be posed in this frame.
    pub is_due: bool,
}

impl Cast {
    pub fn complain(&mut self, entity: Entity, fault: String, events: &mut MessageWriter<CutsceneEvent>) {
        if !self.faults.contains(&fault) {
            error!("{fault}");
            self.faults.push(fault.clone());
            events.write(CutsceneEvent::Fault(entity, fault));
        }
    }
}

type Played = (Entity, &'static Cutscene, &'static mut CutsceneState, &'static mut Cast, Has<Engages>);

pub fn step(
    (mut cutscenes, places): (Query<Played>, TransformHelper),
    (timelines, server, sightline, time): (
        Res<Assets<Timeline>>,
        Res<AssetServer>,
        Res<Sightline>,
        Res<Time>,
    ),
    (mut presses, controls): (Presses, Res<Controls>),
    mut events: MessageWriter<CutsceneEvent>,
    mut commands: Commands,
) {
    for (entity, cutscene, mut state, mut cast, is_engaging) in &mut cutscenes {
        if state.stage == Stage::Waiting && cutscene.plays_at_once {
            state.stage = Stage::Playing;
        }
        // One that is restored to before it was played puts back what it has moved.
        cast.is_due = state.is_playing() || !state.is_posed && (state.is_over() || !cast.named.is_empty());
        let Some(timeline) = timelines.get(&cutscene.timeline) else {
            if let (Stage::Playing, LoadState::Failed(error)) =
                (state.stage, server.load_state(&cutscene.timeline))
            {
                cast.complain(entity, error.to_string(), &mut events);
                state.stage = Stage::Over;
                events.write(CutsceneEvent::Ended(entity));
            }
            continue;
        };
        if state.stage != Stage::Playing {
            continue;
        }
        if cutscene.can_skip && is_engaging && presses.take(controls.back) {
            state.skip();
        }
        let seconds = if state.from.is_some() { time.delta_secs() } else { 0.0 };
        events.write_batch(
            state.step(timeline, seconds).map(|cue| CutsceneEvent::Cue(entity, cue.name.clone())),
        );
        let (from, place) = (
            *state.from.get_or_insert(sightline.view),
            places.compute_global_transform(entity).unwrap_or_default(),
        );
        if let Some(viewer) = sightline.viewer {
            let view = timeline.camera(
                Placement { position: place.translation(), rotation: place.rotation() },
                from,
                state.seconds(),
            );
            commands
                .entity(entity)
                .try_insert_if_new(Engages(viewer))
                .try_insert_if(Shot { view, blend: [0.0, cutscene.blend_out] }, || {
                    !timeline.shots.is_empty()
                });
        }
    }
}

/// What Bevy spawns under a glTF's node, and may give the node's own name.
type Fitting = Or<(With<Mesh3d>, With<PointLight>, With<SpotLight>, With<DirectionalLight>)>;

/// Of several with one name, the nearest to the stage is meant.
pub fn cast(
    mut cutscenes: Query<(Entity, &Cutscene, &GlobalTransform, &CutsceneState, &mut Cast)>,
    (names, timelines): (Query<(Entity, &Name, &GlobalTransform)>, Res<Assets<Timeline>>),
    (alive, fittings): (Query<()>, Query<&ChildOf, Fitting>),
    mut events: MessageWriter<CutsceneEvent>,
) {
    for (entity, cutscene, stage, state, mut cast) in
        cutscenes.iter_mut().filter(|cutscene| cutscene.4.is_due)
    {
        let Some(timeline) = timelines.get(&cutscene.timeline) else { continue };
        cast.named.retain(|_, own| names.contains(*own));
        // A model that is still loading has no bones yet, and one that is loaded again has new ones.
        cast.skeletons.retain(|_, own| {
            own.bones
                .iter()
                .rfind(|bone| bone.target.is_some())
                .is_some_and(|bone| alive.contains(bone.entity))
        });
        let targets = timeline
            .tracks
            .iter()
            .map(|track| &track.target)
            .chain(timeline.clips.iter().map(|clip| &clip.target));
        for target in targets.chain(timeline.core.sounds.iter().filter_map(|sound| sound.target.as_ref())) {
            if cast.named.contains_key(target) {
                continue;
            }
            let is_named = |own: Entity| names.get(own).is_ok_and(|(_, name, _)| name.as_str() == target);
            let is_fitting = |own: Entity| fittings.get(own).is_ok_and(|of| is_named(of.parent()));
            let gap = |place: &GlobalTransform| place.translation().distance(stage.translation());
            let found = names.iter().filter(|&(own, name, _)| name.as_str() == target && !is_fitting(own));
            match found.min_by(|a, b| gap(a.2).total_cmp(&gap(b.2))) {
                Some((found, ..)) => _ = cast.named.insert(target.clone(), found),
                None if state.is_at_end(timeline) && state.is_playing() => cast.complain(
                    entity,
                    format!("{}: nothing is named `{target}`", timeline.file),
                    &mut events,
                ),
                None => {}
            }
        }
    }
}

pub fn sounds(
    mut cutscenes: Query<(Entity, &Cutscene, &CutsceneState, &mut Cast)>,
    (mut playing, timelines): (Query<&mut Sound>, Res<Assets<Timeline>>),
    mut commands: Commands,
) {
    for (entity, cutscene, state, cast) in cutscenes.iter_mut().filter(|cutscene| cutscene.2.is_playing()) {
        let (Some(timeline), cast) = (timelines.get(&cutscene.timeline), cast.into_inner()) else { continue };
        let (jumps, before) = std::mem::replace(&mut cast.heard, (state.jumps(), state.seconds()));
        let has_jumped = jumps != state.jumps() || before > state.seconds() || !state.is_posed;
        if has_jumped || cast.sounds.len() != timeline.sounds.len() {
            cast.sounds
                .drain(..)
                .flatten()
                .for_each(|sound| _ = commands.get_entity(sound).map(|mut own| own.try_despawn()));
            cast.sounds.resize(timeline.sounds.len(), None);
        }
        for ((cue, clip), own) in timeline.core.sounds.iter().zip(&timeline.sounds).zip(&mut cast.sounds) {
            if own.is_none() && cue.at <= state.seconds() && !(has_jumped && state.is_at_end(timeline)) {
                let source = cue.target.as_ref().and_then(|name| cast.named.get(name).copied());
                let rolloff = if source.is_some() { Rolloff::Inverse } else { Rolloff::Everywhere };
                let delay = if has_jumped { cue.at - state.seconds() } else { 0.0 };
                let sound = Sound::new([clip.clone()]).captioned(&cue.caption).with(SoundConfig {
                    volume: cue.volume,
                    rolloff,
                    delay,
                    ..default()
                });
                *own = Some(
                    commands
                        .spawn((
                            Sound { paused: state.is_paused, ..sound }.at(Vec3::ZERO),
                            ChildOf(source.unwrap_or(entity)),
                        ))
                        .id(),
                );
            }
            own.and_then(|own| playing.get_mut(own).ok())
                .into_iter()
                .filter(|sound| sound.paused != state.is_paused)
                .for_each(|mut sound| sound.paused ^= true);
        }
    }
}

pub fn finish(
    mut cutscenes: Query<Played>,
    timelines: Res<Assets<Timeline>>,
    mut events: MessageWriter<CutsceneEvent>,
    mut commands: Commands,
) {
    for (entity, cutscene, mut state, cast, is_engaging) in &mut cutscenes {
        let timeline = timelines.get(&cutscene.timeline);
        if let Some(timeline) = timeline.filter(|_| cast.is_due) {
            // After a restore, things that are still loading must be waited for.
            state.is_posed = state.is_playing()
                || timeline.tracks.iter().all(|track| cast.named.contains_key(&track.target));
            if state.is_playing() && state.is_at_end(timeline) {
                state.stage = Stage::Over;
                events.write(CutsceneEvent::Ended(entity));
                // It lets go in the next frame, so that what follows it can take the viewer with no gap.
                continue;
            }
        }
        if is_engaging && !state.is_playing() {
            commands.entity(entity).try_remove::<(Engages, Shot)>();
        }
    }
}

pub fn interrupt(
    removed: On<Remove, Cutscene>,
    casts: Query<(&CutsceneState, &Cast)>,
    mut commands: Commands,
) {
    for (_, cast) in casts.get(removed.entity).into_iter().filter(|(state, _)| state.is_playing()) {
        cast.sounds
            .iter()
            .flatten()
            .for_each(|&sound| _ = commands.get_entity(sound).map(|mut own| own.try_despawn()));
    }
    commands.entity(removed.entity).try_remove::<(Engages, Shot)>();
}

#[derive(Component)]
pub struct Hint;

pub fn draw(
    cutscenes: Query<(&Cutscene, &CutsceneState)>,
    hints: Query<Entity, With<Hint>>,
    looks: Looks,
    mut commands: Commands,
) {
    let is_wanted = cutscenes.iter().any(|(cutscene, state)| cutscene.can_skip && state.is_playing());
    hints
        .iter()
        .filter(|_| !is_wanted || looks.is_changed())
        .for_each(|hint| commands.entity(hint).try_despawn());
    if is_wanted && hints.is_empty() {
        let card = looks.theme.card(Node {
            position_type: PositionType::Absolute,
            right: px(20),
            bottom: px(20),
            ..default()
        });
        commands.spawn((Hint, card)).with_child(looks.theme.hint(
            looks.controls.back.label(*looks.device),
            "Skip",
            0.7,
        ));
    }
}
