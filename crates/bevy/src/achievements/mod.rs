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
    save::SaveFile,
    theme::{Theme, ThemePlugin},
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

/// With its seconds on screen.
#[derive(Component)]
struct Toast(f32);

impl Plugin for AchievementsPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, ThemePlugin);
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
        app.insert_resource(Achievements { catalogue, progress, file, due: None, toasts: default() })
            .add_message::<Feat>()
            .add_message::<Unlocked>()
            .add_systems(Update, toast)
            .add_systems(Last, (count, store).chain().after(bevy::window::ExitSystems));
        #[cfg(feature = "steam")]
        app.add_systems(Update, steam::send);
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
    mut shown: Query<(Entity, &mut Toast, &mut UiTransform)>,
    (mut own, theme, time): (ResMut<Achievements>, Res<Theme>, Res<Time<Real>>),
    mut commands: Commands,
) {
    let aside = |seconds: f32| {
        UiTransform::from_translation(Val2::percent(
            115.0 * (1.0 - ramp(0.0, 0.35, seconds.min(TOAST - seconds))),
            0,
        ))
    };
    if let Ok((entity, mut toast, mut place)) = shown.single_mut() {
        toast.0 += time.delta_secs();
        *place = aside(toast.0);
        (toast.0 > TOAST).then(|| commands.entity(entity).try_despawn());
    } else if let Some(earned) = own.toasts.pop_front() {
        let (position_type, flex_direction) = (PositionType::Absolute, FlexDirection::Column);
        let card = theme.card(Node {
            position_type,
            right: px(18),
            bottom: px(18),
            flex_direction,
            max_width: px(theme.text_size * 17.0),
            ..default()
        });
        let words = children![
            theme.words(earned.title, 1.0, theme.accent),
            theme.words(earned.text, 0.75, theme.ink)
        ];
        commands.spawn((Toast(0.0), card, aside(0.0), GlobalZIndex(20), words));
    }
}
