//! Achievements. Add an [`AchievementsPlugin`], and write a [`Feat`] whenever the player does something.

#[cfg(feature = "steam")]
mod steam;

use std::{collections::VecDeque, path::PathBuf};

use bevy::prelude::*;
pub use setpiece::achievements::Achievement;
use setpiece::{
    achievements::{Catalogue, Progress},
    curves::ramp,
};

use crate::{
    overlay::{Overlays, Panel, Panels},
    save::SaveFile,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::Seat,
};

/// Seconds that a toast shows, and between writes of counts that unlock nothing.
const TOAST: f32 = 4.5;
const WRITES: f32 = 10.0;

/// Counts feats, shows a toast for each achievement, and stores them.
#[derive(Debug, Clone)]
pub struct AchievementsPlugin {
    catalogue: Catalogue,
    file: Option<PathBuf>,
}

impl AchievementsPlugin {
    /// From the text of a TOML file. The error gives the line and the cause.
    pub fn from_toml(text: &str) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self { catalogue: toml::from_str::<Catalogue>(text)?.checked()?, file: None })
    }

    /// Keeps the player's progress in a file.
    pub fn stored_in(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }
}

/// The player did what has this name, so many times.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct Feat(pub String, pub u64);

impl Feat {
    /// They did it once.
    pub fn once(event: impl Into<String>) -> Self {
        Self(event.into(), 1)
    }
}

/// The achievement with this id was unlocked.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct Unlocked(pub String);

/// All of them, and how the player stands.
#[derive(Resource, Debug)]
pub struct Achievements {
    catalogue: Catalogue,
    progress: Progress,
    file: Option<SaveFile>,
    /// Seconds until a change is written.
    due: Option<f32>,
    toasts: VecDeque<Achievement>,
    /// Seconds for which the first toast has shown.
    toast_age: f32,
}

impl Achievements {
    /// Each, with whether it is unlocked and how many of its events have been counted.
    pub fn iter(&self) -> impl Iterator<Item = (&Achievement, bool, u64)> {
        self.catalogue
            .achievements
            .iter()
            .map(|own| (own, self.progress.is_unlocked(&own.id), self.progress.counted(&own.event)))
    }

    /// Offers a store of your own each unlocked id that no store has accepted yet.
    pub fn send(&mut self, accepts: impl FnMut(&str) -> bool) {
        self.due = self.progress.send(accepts).then_some(0.0).or(self.due);
    }
}

/// With its achievement's id.
#[derive(PartialEq)]
struct Toast(String);

impl Panel for Toast {
    const LAYER: i32 = 20;

    fn is_on(panels: &Panels) -> bool {
        panels.achievements
    }
}

#[derive(Component)]
struct ToastCard;

impl Plugin for AchievementsPlugin {
    fn build(&self, app: &mut App) {
        crate::base::is_first::<Self>(app);
        let mut file = self.file.as_ref().map(|path| SaveFile::new(path, 1));
        let loaded = file.as_ref().map(SaveFile::read).transpose().unwrap_or_else(|error| {
            error!("achievements are not stored: {error}");
            file = None;
            None
        });
        loaded
            .iter()
            .flat_map(|own| &own.damaged)
            .for_each(|path| warn!("damaged achievements were put aside as {}", path.display()));
        let (catalogue, progress) =
            (self.catalogue.clone(), loaded.and_then(|own| own.value).unwrap_or_default());
        app.insert_resource(Achievements {
            catalogue,
            progress,
            file,
            due: None,
            toasts: default(),
            toast_age: 0.0,
        })
        .add_message::<Feat>()
        .add_message::<Unlocked>()
        .add_in_turn(SetpieceSystems::Draw, Turn::Achievements, (toast, slide))
        .add_in_turn(
            SetpieceSystems::Finish,
            Turn::Achievements,
            (count, store).after(bevy::window::ExitSystems),
        );
        #[cfg(feature = "steam")]
        app.add_in_turn(SetpieceSystems::Attend, Turn::Achievements, steam::send);
    }
}

fn count(mut feats: MessageReader<Feat>, own: ResMut<Achievements>, mut unlocked: MessageWriter<Unlocked>) {
    let Achievements { catalogue, progress, due, toasts, .. } = own.into_inner();
    for Feat(event, times) in feats.read() {
        progress.count(event, *times);
        due.get_or_insert(WRITES);
        while let Some(earned) = progress.unlock(catalogue) {
            unlocked.write(Unlocked(earned.id.clone()));
            toasts.push_back(earned.clone());
            *due = Some(0.0);
        }
    }
}

fn store(mut own: ResMut<Achievements>, time: Res<Time<Real>>, exits: MessageReader<AppExit>) {
    own.due = own.due.map(|due| due - time.delta_secs());
    if own.due.take_if(|due| *due <= 0.0 || !exits.is_empty()).is_some() {
        own.file
            .iter()
            .filter_map(|file| file.write(&own.progress).err())
            .for_each(|error| error!("achievements are not stored: {error}"));
    }
}

fn toast(
    overlays: Overlays<Toast>,
    mut achievements: ResMut<Achievements>,
    time: Res<Time>,
    mut commands: Commands,
) {
    if !achievements.toasts.is_empty() {
        achievements.toast_age += time.delta_secs();
    }
    if achievements.toast_age > TOAST {
        achievements.toasts.pop_front();
        achievements.toast_age = 0.0;
    }
    let earned = achievements.toasts.front();
    let root = overlays.show(Seat::FIRST, earned.map(|earned| Toast(earned.id.clone())), &mut commands);
    let (Some(root), Some(earned)) = (root, earned) else { return };
    let theme = &overlays.looks.theme;
    let words = &overlays.looks.words;
    let card = theme.card(Node {
        position_type: PositionType::Absolute,
        right: px(18),
        bottom: px(18),
        flex_direction: FlexDirection::Column,
        max_width: px(theme.text_size * 17.0),
        ..default()
    });
    let lines = children![
        theme.words(words.translate(&earned.title), 1.0, theme.accent),
        theme.words(words.translate(&earned.text), 0.75, theme.ink)
    ];
    commands.spawn((ToastCard, card, lines, ChildOf(root)));
}

fn slide(mut card: Single<&mut UiTransform, With<ToastCard>>, achievements: Res<Achievements>) {
    let age = achievements.toast_age;
    let aside = 1.0 - ramp(0.0, 0.35, age.min(TOAST - age));
    card.translation = Val2::percent(115.0 * aside, 0);
}
