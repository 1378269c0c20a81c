//! Puts things, lights, bones and the player where the timeline has them.

use bevy::{asset::LoadState, prelude::*};
use setpiece::cutscene::Key;

use super::{Cutscene, CutsceneEvent, CutsceneState, Timeline, play::Cast};
use crate::{
    seat::{PerSeat, UsedBy},
    skeleton::{self, Models},
    viewer::Sightline,
};

type Places<'w, 's> =
    ParamSet<'w, 's, (TransformHelper<'static, 'static>, Query<'static, 'static, &'static mut Transform>)>;
type Lamp = AnyOf<(&'static mut PointLight, &'static mut SpotLight, &'static mut DirectionalLight)>;

/// Keys are in the stage's frame, whatever a thing's parent is.
fn put(entity: Entity, key: &Key, stage: Entity, parents: &Query<&ChildOf>, places: &mut Places) {
    let global = |own: Option<Entity>| {
        own.and_then(|own| places.p0().compute_global_transform(own).ok()).unwrap_or_default()
    };
    let [stage, parent] = [Some(stage), parents.get(entity).ok().map(ChildOf::parent)].map(global);
    if let Ok(mut transform) = places.p1().get_mut(entity) {
        let position = key.position.map(|at| {
            parent.affine().inverse().transform_point3(stage.translation() + stage.rotation() * at)
        });
        let rotation = key.rotation().map(|turn| parent.rotation().inverse() * stage.rotation() * turn);
        let scale = key.scale.map_or(transform.scale, Vec3::splat);
        transform.set_if_neq(Transform {
            translation: position.unwrap_or(transform.translation),
            rotation: rotation.unwrap_or(transform.rotation),
            scale,
        });
    }
}

pub fn tracks(
    cutscenes: Query<(Entity, &Cutscene, &CutsceneState, &Cast)>,
    (timelines, parents, mut places): (Res<Assets<Timeline>>, Query<&ChildOf>, Places),
    (mut lamps, mut visibilities, children): (Query<Lamp>, Query<&mut Visibility>, Query<&Children>),
) {
    for (stage, cutscene, state, cast) in cutscenes.iter().filter(|cutscene| cutscene.3.is_due) {
        for track in timelines.get(&cutscene.timeline).into_iter().flat_map(|timeline| &timeline.tracks) {
            let (Some(&entity), key) =
                (cast.named.get(&track.target), Key::between(&track.keys, state.seconds()))
            else {
                continue;
            };
            put(entity, &key, stage, &parents, &mut places);
            if let (Some(is_shown), Ok(mut visibility)) = (key.visible, visibilities.get_mut(entity)) {
                visibility.set_if_neq(if is_shown { Visibility::Inherited } else { Visibility::Hidden });
            }
            // A glTF's light is a child of its node.
            let mut family = [entity].into_iter().chain(children.get(entity).into_iter().flatten().copied());
            if let Some(lamp) = family.find(|&own| lamps.contains(own)) {
                light(lamp, &key, &mut lamps);
            }
        }
    }
}

fn light(lamp: Entity, key: &Key, lamps: &mut Query<Lamp>) {
    let Ok((point, spot, sun)) = lamps.get_mut(lamp) else { return };
    let lights = [
        point.map(Mut::into_inner).map(|own| (&mut own.intensity, &mut own.color)),
        spot.map(Mut::into_inner).map(|own| (&mut own.intensity, &mut own.color)),
        sun.map(Mut::into_inner).map(|own| (&mut own.illuminance, &mut own.color)),
    ];
    for (intensity, colour) in lights.into_iter().flatten() {
        *intensity = key.intensity.unwrap_or(*intensity);
        *colour = key.colour.map_or(*colour, |own| Color::srgb(own.x, own.y, own.z));
    }
}

/// A body stays upright. A viewer with no body is the player themself, and its keys are of the eyes.
pub fn player(
    cutscenes: Query<(Entity, &Cutscene, &CutsceneState, Option<&UsedBy>)>,
    (timelines, parents, mut places): (Res<Assets<Timeline>>, Query<&ChildOf>, Places),
    sightlines: PerSeat<Sightline>,
    #[cfg(feature = "character")] mut aims: Query<&mut crate::character::Aim>,
) {
    for (stage, cutscene, state, user) in cutscenes.iter().filter(|(_, _, state, _)| state.is_playing()) {
        let sightline = sightlines.get(UsedBy::seat(user));
        let track = timelines.get(&cutscene.timeline).and_then(|timeline| timeline.player.as_ref());
        let (Some(track), Some(entity)) = (track, sightline.body.or(sightline.viewer)) else { continue };
        if track.keys.first().is_none_or(|first| first.at > state.seconds()) {
            continue;
        }
        let mut key = Key::between(&track.keys, state.seconds());
        #[cfg(feature = "character")]
        if let (Some(turn), Ok(mut aim)) = (key.rotation(), aims.get_mut(entity)) {
            let ahead = places.p0().compute_global_transform(stage).unwrap_or_default().rotation()
                * turn
                * Vec3::NEG_Z;
            (aim.yaw, aim.pitch) = (setpiece::curves::yaw_of(ahead), ahead.y.clamp(-1.0, 1.0).asin());
        }
        key.turn = key.turn.map(|turn| if sightline.body.is_some() { turn * Vec3::X } else { turn });
        put(entity, &key, stage, &parents, &mut places);
    }
}

pub fn clips(
    mut cutscenes: Query<(Entity, &Cutscene, &CutsceneState, &mut Cast)>,
    (timelines, animations, server): (Res<Assets<Timeline>>, Res<Assets<AnimationClip>>, Res<AssetServer>),
    mut nodes: ParamSet<(Models, Query<&mut Transform>)>,
    (mut pose, mut events): (Local<Vec<Transform>>, MessageWriter<CutsceneEvent>),
) {
    for (entity, cutscene, state, mut cast) in cutscenes.iter_mut().filter(|cutscene| cutscene.3.is_due) {
        let Some(timeline) = timelines.get(&cutscene.timeline) else { continue };
        let firsts = timeline
            .clips
            .iter()
            .enumerate()
            .filter(|(i, clip)| timeline.clips[..*i].iter().all(|other| other.target != clip.target));
        for (_, first) in firsts {
            let (Some(&target), models) = (cast.named.get(&first.target), nodes.p0()) else { continue };
            cast.skeletons.entry(target).or_insert_with(|| models.skeleton(target));
            pose.clone_from(&cast.skeletons[&target].rest);
            for (clip, file) in timeline
                .clips
                .iter()
                .zip(&timeline.models)
                .filter(|(clip, _)| clip.target == first.target && clip.at <= state.seconds())
            {
                let animation = match (models.files.get(file), server.load_state(file)) {
                    (Some(file), _) => skeleton::clip(file, &clip.name).map(|own| animations.get(own)),
                    (None, LoadState::Failed(error)) => Err(error.to_string()),
                    _ => Ok(None),
                };
                match animation {
                    Ok(Some(animation)) => {
                        let [seconds, share] = clip.sample(animation.duration(), state.seconds());
                        cast.skeletons[&target].blend(&mut pose, animation, seconds, share);
                    }
                    Ok(None) => {}
                    Err(cause) => cast.complain(
                        entity,
                        format!("{}: {}: {cause}", timeline.file, clip.file),
                        &mut events,
                    ),
                }
            }
            cast.skeletons[&target].write(pose.iter().copied(), &mut nodes.p1());
        }
    }
}
