//! Moves the playhead, holds the viewer, and keeps the sounds in step.

use bevy::{asset::LoadState, ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use setpiece::cutscene::{Soundtrack, bind};

use super::{Cutscene, CutsceneEvent, CutsceneState, Timeline};
use crate::{
    input::{Controls, Presses},
    overlay::{Overlays, Panel, Panels},
    placement_of,
    seat::{PerSeat, UsedBy},
    skeleton::Skeleton,
    sound::{Rolloff, Sound, SoundConfig},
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
    /// One for each of the timeline's, once that has begun.
    sounds: Vec<Option<Entity>>,
    soundtrack: Soundtrack,
    /// Whether it is to be posed in this frame.
    pub is_due: bool,
}

impl Cast {
    fn silence(&mut self, commands: &mut Commands) {
        for sound in self.sounds.drain(..).flatten() {
            if let Ok(mut sound) = commands.get_entity(sound) {
                sound.try_despawn();
            }
        }
    }

    pub fn complain(&mut self, entity: Entity, fault: String, events: &mut MessageWriter<CutsceneEvent>) {
        if !self.faults.contains(&fault) {
            error!("{fault}");
            self.faults.push(fault.clone());
            events.write(CutsceneEvent::Fault(entity, fault));
        }
    }
}

#[derive(SystemParam)]
pub struct Audience<'w, 's> {
    presses: Presses<'w, 's>,
    controls: PerSeat<'w, Controls>,
    sightlines: PerSeat<'w, Sightline>,
    users: Query<'w, 's, &'static UsedBy>,
}

#[derive(SystemParam)]
pub struct Timelines<'w> {
    loaded: Res<'w, Assets<Timeline>>,
    server: Res<'w, AssetServer>,
}

type Played = (Entity, &'static Cutscene, &'static mut CutsceneState, &'static mut Cast, Has<Engages>);

pub fn step(
    mut cutscenes: Query<Played>,
    places: TransformHelper,
    timelines: Timelines,
    mut audience: Audience,
    time: Res<Time>,
    mut events: MessageWriter<CutsceneEvent>,
    mut commands: Commands,
) {
    for (entity, cutscene, mut state, mut cast, is_engaging) in &mut cutscenes {
        if cutscene.plays_at_once {
            state.begin();
        }
        cast.is_due = state.needs_posing(!cast.named.is_empty());
        if !state.is_playing() {
            continue;
        }
        let Some(timeline) = timelines.loaded.get(&cutscene.timeline) else {
            if let LoadState::Failed(error) = timelines.server.load_state(&cutscene.timeline) {
                cast.complain(entity, error.to_string(), &mut events);
                state.abandon();
                events.write(CutsceneEvent::Ended(entity));
            }
            continue;
        };
        let seat = UsedBy::seat(audience.users.get(entity).ok());
        let sightline = audience.sightlines.get(seat);
        if cutscene.can_skip
            && is_engaging
            && audience.presses.take_for(seat, audience.controls.get(seat).back)
        {
            state.skip();
        }
        for cue in state.step(timeline, sightline.view, time.delta_secs()) {
            events.write(CutsceneEvent::Cue(entity, cue.name.clone()));
        }
        let Some(player) = sightline.player() else { continue };
        commands.entity(entity).try_insert_if_new(Engages(player));
        let stage = placement_of(&places.compute_global_transform(entity).unwrap_or_default());
        if let Some(view) = state.camera(timeline, stage) {
            commands.entity(entity).try_insert(Shot { view, blend: [0.0, cutscene.blend_out] });
        }
    }
}

/// What Bevy spawns under a glTF's node, and may give the node's own name.
type Fitting = Or<(With<Mesh3d>, With<PointLight>, With<SpotLight>, With<DirectionalLight>)>;

pub fn cast(
    mut cutscenes: Query<(Entity, &Cutscene, &GlobalTransform, &CutsceneState, &mut Cast)>,
    names: Query<(Entity, &Name, &GlobalTransform)>,
    timelines: Res<Assets<Timeline>>,
    alive: Query<()>,
    fittings: Query<&ChildOf, Fitting>,
    mut events: MessageWriter<CutsceneEvent>,
) {
    for (entity, cutscene, stage, state, mut cast) in &mut cutscenes {
        let Some(timeline) = timelines.get(&cutscene.timeline).filter(|_| cast.is_due) else { continue };
        cast.named.retain(|_, member| names.contains(*member));
        // A model that is still loading has no bones yet, and one that is loaded again has new ones.
        cast.skeletons.retain(|_, skeleton| {
            let last = skeleton.bones.iter().rfind(|bone| bone.target.is_some());
            last.is_some_and(|bone| alive.contains(bone.entity))
        });
        for target in timeline.targets() {
            if cast.named.contains_key(target) {
                continue;
            }
            let is_named = |thing: Entity| names.get(thing).is_ok_and(|(_, name, _)| name.as_str() == target);
            let is_fitting = |thing: Entity| fittings.get(thing).is_ok_and(|child| is_named(child.parent()));
            let namesakes =
                names.iter().filter(|&(thing, name, _)| name.as_str() == target && !is_fitting(thing));
            if let Some(found) =
                bind(stage.translation(), namesakes.map(|(thing, _, place)| (thing, place.translation())))
            {
                cast.named.insert(target.clone(), found);
            } else if state.is_playing() && state.is_at_end(timeline) {
                cast.complain(entity, format!("{}: nothing is named `{target}`", timeline.file), &mut events);
            }
        }
    }
}

pub fn sounds(
    mut cutscenes: Query<(Entity, &Cutscene, &CutsceneState, &mut Cast)>,
    mut playing: Query<&mut Sound>,
    timelines: Res<Assets<Timeline>>,
    mut commands: Commands,
) {
    for (entity, cutscene, state, cast) in &mut cutscenes {
        let Some(timeline) = timelines.get(&cutscene.timeline).filter(|_| state.is_playing()) else {
            continue;
        };
        let cast = cast.into_inner();
        if cast.soundtrack.follow(state) || cast.sounds.len() != timeline.sounds.len() {
            cast.silence(&mut commands);
            cast.sounds.resize(timeline.sounds.len(), None);
        }
        for ((cue, clip), slot) in timeline.core.sounds.iter().zip(&timeline.sounds).zip(&mut cast.sounds) {
            if let Some(begun) = *slot {
                if let Ok(sound) = playing.get_mut(begun) {
                    sound.map_unchanged(|sound| &mut sound.paused).set_if_neq(state.is_paused);
                }
            } else if let Some(delay) = cast.soundtrack.delay(cue, state, timeline) {
                let source = cue.target.as_ref().and_then(|name| cast.named.get(name).copied());
                let rolloff = if source.is_some() { Rolloff::Inverse } else { Rolloff::Everywhere };
                let config = SoundConfig { volume: cue.volume, rolloff, delay, ..default() };
                let sound = Sound { paused: state.is_paused, ..Sound::new([clip.clone()]) };
                let sound = sound.captioned(&cue.caption).with(config).at(Vec3::ZERO);
                *slot = Some(commands.spawn((sound, ChildOf(source.unwrap_or(entity)))).id());
            }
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
        if let Some(timeline) = timelines.get(&cutscene.timeline).filter(|_| cast.is_due) {
            let is_cast_whole = timeline.tracks.iter().all(|track| cast.named.contains_key(&track.target));
            if state.posed(timeline, is_cast_whole) {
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
    mut casts: Query<(&CutsceneState, &mut Cast)>,
    mut commands: Commands,
) {
    if let Ok((state, mut cast)) = casts.get_mut(removed.entity)
        && state.is_playing()
    {
        cast.silence(&mut commands);
    }
    commands.entity(removed.entity).try_remove::<(Engages, Shot)>();
}

#[derive(PartialEq)]
pub struct SkipHint;

impl Panel for SkipHint {
    fn is_on(panels: &Panels) -> bool {
        panels.cutscene
    }
}

pub fn draw(
    cutscenes: Query<(&Cutscene, &CutsceneState, Option<&UsedBy>)>,
    overlays: Overlays<SkipHint>,
    mut commands: Commands,
) {
    let looks = &overlays.looks;
    for (seat, _) in overlays.sightlines.iter() {
        let can_skip = cutscenes.iter().any(|(cutscene, state, user)| {
            cutscene.can_skip && state.is_playing() && UsedBy::seat(user) == seat
        });
        let Some(root) = overlays.show(seat, can_skip.then_some(SkipHint), &mut commands) else { continue };
        let corner =
            Node { position_type: PositionType::Absolute, right: px(20), bottom: px(20), ..default() };
        let cap = looks.label(seat, looks.controls_of(seat).back);
        commands.spawn((looks.theme.card(corner), ChildOf(root))).with_child(looks.theme.hint(
            cap,
            &looks.words.say("skip"),
            0.7,
        ));
    }
}
