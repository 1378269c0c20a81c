//! Begins conversations, takes the player's input, and types the lines out.

use bevy::{asset::LoadState, prelude::*};
use serde::{Deserialize, Serialize};
use setpiece::dialogue::{Page, Press};

use super::{
    Choice, DialogueEvent, Script, Speaker, Variables,
    runner::{Next, Runner, Said, Way},
};
use crate::{
    input::Presses,
    interaction::{Interactable, Interacted},
    sound::SoundState,
    theme::Controls,
    viewer::Sightline,
};

/// How many of a speaker's blips may sound at once.
const BLIPS: usize = 3;

/// A [`Speaker`]'s conversation with the player.
#[derive(Component, Default)]
pub struct Conversation {
    stage: Stage,
    pub(super) said: Said,
    pub(super) page: Page,
    /// How many have begun, which seeds the dice; and how many pages have been turned.
    count: u64,
    pub(super) turns: u64,
    pub(super) is_shown: bool,
    /// Whether it has turned its speaker's prompt off, and so must turn it on again.
    hides_prompt: bool,
}

#[derive(Default)]
enum Stage {
    #[default]
    Silent,
    /// At this node, once the script has loaded.
    Beginning(String),
    Restoring(Way),
    Talking(Box<Runner>, Turn),
}

enum Turn {
    Reading,
    Waiting(f32),
    Going(Option<usize>),
}

impl Conversation {
    /// Begins at a node, without waiting for the player to ask.
    pub fn begin(&mut self, node: impl Into<String>) {
        self.stage = Stage::Beginning(node.into());
    }

    /// Whether it has begun and not ended. The player may have walked away.
    pub fn is_open(&self) -> bool {
        !matches!(self.stage, Stage::Silent)
    }

    /// Whether its panel is up.
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Who speaks, and the part of their line that has been typed.
    pub fn line(&self) -> (&str, &str) {
        (&self.said.name, self.page.parts().0)
    }

    /// The choices, once the line is typed.
    pub fn choices(&self) -> &[Choice] {
        if self.page.is_typed() { &self.said.choices } else { &[] }
    }

    /// The index of the choice that a press would make.
    pub fn picked(&self) -> Option<usize> {
        self.page.picked()
    }

    fn turn_to(&mut self, runner: Box<Runner>, next: Next) {
        self.turns += 1;
        (self.stage, self.said) = match next {
            Next::Page(said) => (Stage::Talking(runner, Turn::Reading), said),
            Next::Wait(seconds) => (Stage::Talking(runner, Turn::Waiting(seconds)), default()),
            Next::End => (Stage::Silent, default()),
        };
        self.page = Page::new(self.said.text.clone(), self.said.choices.len());
    }
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    count: u64,
    way: Option<Way>,
    page: Page,
}

pub fn save(entity: EntityRef) -> Option<Saved> {
    let own = entity.get::<Conversation>()?;
    let way = match &own.stage {
        Stage::Silent => None,
        Stage::Beginning(node) => Some(Way { node: node.clone(), ..default() }),
        Stage::Restoring(way) => Some(way.clone()),
        Stage::Talking(runner, _) => Some(runner.way.clone()),
    };
    Some(Saved { count: own.count, way, page: own.page.clone() })
}

pub fn restore(mut entity: EntityWorldMut, Saved { count, way, page }: Saved) {
    let stage = way.map_or(Stage::Silent, |way| {
        if way.turns.is_empty() { Stage::Beginning(way.node) } else { Stage::Restoring(way) }
    });
    let hides_prompt = entity.get::<Conversation>().is_some_and(|own| own.hides_prompt);
    entity.insert(Conversation { stage, count, page, hides_prompt, ..default() });
}

/// The choice that the cursor, or the middle of the view, has just come to; and the one that it is on.
#[derive(Resource, Default)]
pub struct Pointed {
    pub arrived: Option<usize>,
    pub resting: Option<usize>,
}

pub fn listen(
    mut speakers: Query<(Entity, &Speaker, &GlobalTransform, &mut Conversation, &mut Interactable)>,
    (mut presses, controls, pointed): (Presses, Res<Controls>, Res<Pointed>),
    sightline: Res<Sightline>,
    mut events: MessageWriter<DialogueEvent>,
) {
    use KeyCode::*;
    // One that is up stays up a little farther out, so that it does not blink at the edge.
    let gaps = speakers
        .iter()
        .filter(|speaker| matches!(speaker.3.stage, Stage::Talking(_, Turn::Reading)) && sightline.is_free)
        .map(|(entity, speaker, place, own, _)| {
            (
                entity,
                place.transform_point(speaker.head).distance(sightline.head)
                    / speaker.range
                    / if own.is_shown { 1.1 } else { 1.0 },
            )
        });
    let nearest =
        gaps.filter(|(_, gap)| *gap < 1.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(entity, _)| entity);
    for (entity, speaker, _, mut own, mut interactable) in &mut speakers {
        let was_shown =
            std::mem::replace(&mut own.bypass_change_detection().is_shown, nearest == Some(entity));
        let is_open = own.is_open();
        let was_open = std::mem::replace(&mut own.bypass_change_detection().hides_prompt, is_open);
        if (was_open || is_open) && interactable.enabled == is_open {
            interactable.enabled = !is_open;
        }
        if !(was_shown && own.is_shown) {
            continue;
        }
        let own = &mut *own;
        pointed.arrived.into_iter().for_each(|choice| own.page.pick(choice));
        for (is_forward, binding, wheel) in
            [(false, controls.choose[0], 1.0), (true, controls.choose[1], -1.0)]
        {
            if presses.tapped(binding) || presses.wheel() * wheel > 0.5 {
                own.page.pick_next(is_forward);
            }
        }
        let numbered = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
            .into_iter()
            .take(own.choices().len())
            .position(|key| presses.keys.as_ref().is_some_and(|keys| keys.just_pressed(key)));
        let is_clicked = (own.choices().is_empty() || pointed.resting.is_some()) && presses.take_click();
        pointed.resting.filter(|_| is_clicked).into_iter().for_each(|choice| own.page.pick(choice));
        let press = numbered.map(Press::Chose).or_else(|| {
            (is_clicked || presses.take(controls.interact)).then(|| own.page.press(&speaker.typewriter))
        });
        match (press, &mut own.stage) {
            (Some(Press::Next), Stage::Talking(_, turn)) => *turn = Turn::Going(None),
            (Some(Press::Chose(choice)), Stage::Talking(_, turn)) if choice < own.said.choices.len() => {
                *turn = Turn::Going(Some(choice));
                events.write(DialogueEvent::Chose(entity, own.said.choices[choice].text.clone()));
            }
            _ => {}
        }
    }
}

pub fn run(
    (mut speakers, mut used): (Query<(Entity, &Speaker, &mut Conversation)>, MessageReader<Interacted>),
    (scripts, server, time): (Res<Assets<Script>>, Res<AssetServer>, Res<Time>),
    mut variables: ResMut<Variables>,
    mut events: MessageWriter<DialogueEvent>,
) {
    for &Interacted(entity) in used.read() {
        _ = speakers.get_mut(entity).map(|(_, speaker, mut own)| own.begin(&speaker.node));
    }
    for (entity, speaker, mut own) in speakers
        .iter_mut()
        .filter(|speaker| !matches!(speaker.2.stage, Stage::Silent | Stage::Talking(_, Turn::Reading)))
    {
        let script = match (scripts.get(&speaker.script), server.load_state(&speaker.script)) {
            (Some(script), _) => Ok(script),
            (None, LoadState::Failed(error)) => Err(error.to_string()),
            _ => continue,
        };
        let own = &mut *own;
        let mut go =
            |mut runner: Box<Runner>, choice: Option<&Choice>, events: &mut MessageWriter<DialogueEvent>| {
                let next = runner.choose(choice, &mut variables, |name, words| {
                    _ = events.write(DialogueEvent::Command(entity, name, words))
                });
                next.map(|next| (runner, next))
            };
        let mut saved_page = None;
        let outcome = script.and_then(|script| match std::mem::take(&mut own.stage) {
            Stage::Beginning(node) => {
                own.count = own.count.wrapping_add(1);
                events.write(DialogueEvent::Began(entity));
                go(Box::new(Runner::new(script, &node, own.count ^ entity.to_bits())?), None, &mut events)
            }
            Stage::Restoring(way) => match Runner::retrace(script, &way) {
                Ok((runner, next)) if next != Next::End => {
                    saved_page = Some(own.page.clone());
                    Ok((Box::new(runner), next))
                }
                // The script has been rewritten since.
                _ => go(Box::new(Runner::new(script, &way.node, way.seed)?), None, &mut events),
            },
            Stage::Talking(runner, Turn::Waiting(left)) if left > time.delta_secs() => {
                Ok((runner, Next::Wait(left - time.delta_secs())))
            }
            Stage::Talking(runner, Turn::Going(Some(choice))) => {
                go(runner, own.said.choices.get(choice), &mut events)
            }
            Stage::Talking(runner, _) => go(runner, None, &mut events),
            Stage::Silent => Err("it is over".into()),
        });
        match outcome {
            Ok((runner, next)) => {
                events.write_batch((next == Next::End).then_some(DialogueEvent::Ended(entity)));
                own.turn_to(runner, next);
                saved_page.into_iter().for_each(|page| own.page.resume(page));
            }
            Err(reason) => {
                error!("{reason}");
                (own.stage, own.said) = (Stage::Silent, default());
                events.write(DialogueEvent::Failed(entity, reason));
            }
        }
        own.is_shown &= matches!(own.stage, Stage::Talking(_, Turn::Reading));
    }
}

/// The sounds that a speaker's blips take turns on, with the next first.
#[derive(Component)]
pub struct Blips(Vec<Entity>);

/// Whoever has a line's name, or else the one whose conversation it is.
pub fn sayer(owner: Entity, name: &str, speakers: &Query<(Entity, &Name), With<Speaker>>) -> Entity {
    let named = || speakers.iter().filter(|(_, own)| own.as_str() == name).map(|(entity, _)| entity);
    if named().any(|entity| entity == owner) { owner } else { named().next().unwrap_or(owner) }
}

pub fn type_out(
    mut conversations: Query<(Entity, &mut Conversation)>,
    (mut speakers, named): (Query<(Ref<Speaker>, Option<&mut Blips>)>, Query<(Entity, &Name), With<Speaker>>),
    (mut sounds, time): (Query<(&mut crate::sound::Sound, &mut SoundState)>, Res<Time>),
    mut commands: Commands,
) {
    for (owner, mut own) in conversations.iter_mut().filter(|(_, own)| own.is_shown) {
        let entity = sayer(owner, &own.said.name, &named);
        let Ok((speaker, blips)) = speakers.get_mut(entity) else { continue };
        let config = if crate::is_valid(&speaker, "speaker", entity, speaker.typewriter.check()) {
            speaker.typewriter
        } else {
            default()
        };
        let Some(mut blips) = blips else {
            let blip = |seed| {
                (
                    speaker.voice.clone(),
                    SoundState::stopped(seed as u64),
                    Transform::from_translation(speaker.head),
                    ChildOf(entity),
                )
            };
            let blips = Blips((0..BLIPS).map(|seed| commands.spawn(blip(seed)).id()).collect());
            commands.entity(entity).try_insert(blips);
            continue;
        };
        if own.page.step(&config, time.delta_secs())
            && let Ok((mut sound, mut state)) = sounds.get_mut(blips.0[0])
        {
            sound.clips.clone_from(&speaker.voice.clips);
            (sound.config, sound.despawns) = (speaker.voice.config, false);
            state.restart();
            blips.0.rotate_left(1);
        }
    }
}
