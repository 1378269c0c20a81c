//! Another language. Insert a [`Language`], and every prompt, panel, caption, line and marker follows it.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use setpiece::words;
pub use setpiece::words::Argument;

use crate::schedule::{AddInTurn, SetpieceSystems, Turn};

/// The player's language. Change it at any time.
#[derive(Resource, Debug, Clone)]
pub struct Language {
    /// Such as `fr` or `pt-BR`. It decides plurals.
    pub tag: String,
    /// Fluent's `.ftl` files, and Yarn's string tables as `.csv`. Of two that have a message, the later one's is used.
    pub files: Vec<Handle<Translation>>,
}

impl Default for Language {
    fn default() -> Self {
        Self::new("en", [])
    }
}

impl Language {
    /// From its tag and its files.
    pub fn new(tag: impl Into<String>, files: impl IntoIterator<Item = Handle<Translation>>) -> Self {
        Self { tag: tag.into(), files: files.into_iter().collect() }
    }
}

/// One file of a [`Language`].
#[derive(Asset, TypePath, Debug, Clone)]
pub struct Translation(pub words::Translation);

/// The words of the [`Language`], for your own menus too: `say` a message, or `translate` some text.
#[derive(Resource, Default, Deref)]
pub struct Words(words::Words);

/// Keeps its entity's `Text` in the player's language. It holds the text as you wrote it, which you may change.
#[derive(Component, Debug, Clone, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[require(Text)]
pub struct Phrase(pub String);

impl Phrase {
    /// From some text, or from a message's id.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }
}

#[derive(Default, TypePath)]
struct Loader;

impl AssetLoader for Loader {
    type Asset = Translation;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Translation> {
        let file = context.path().to_string();
        let text = crate::read_text(reader).await?;
        Ok(Translation(if file.to_lowercase().ends_with(".csv") {
            words::Translation::from_string_table(&file, &text)?
        } else {
            words::Translation::from_fluent(&file, &text)?
        }))
    }

    fn extensions(&self) -> &[&str] {
        &["ftl"]
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Language>().init_resource::<Words>().add_message::<AssetEvent<Translation>>();
    app.add_in_turn(SetpieceSystems::Draw, Turn::Words, translate_phrases);
    add_loader(app);
}

/// It waits for Bevy's assets, which may be added later.
pub(crate) fn add_loader(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<Translation>>() {
        app.init_asset::<Translation>().init_asset_loader::<Loader>();
        app.add_in_turn(SetpieceSystems::Prepare, Turn::Words, follow_language);
    }
}

fn follow_language(
    language: Res<Language>,
    translations: Res<Assets<Translation>>,
    mut changes: MessageReader<AssetEvent<Translation>>,
    mut current: ResMut<Words>,
) {
    if changes.read().count() == 0 && !language.is_changed() {
        return;
    }
    let files = || language.files.iter().filter_map(|file| Some(&translations.get(file)?.0));
    match words::Words::new(&language.tag, files()) {
        Ok(words) => current.0 = words,
        Err(error) => error!("the language stays as it was: {error}"),
    }
}

fn translate_phrases(words: Res<Words>, mut texts: Query<(Ref<Phrase>, &mut Text)>) {
    for (phrase, mut text) in &mut texts {
        if words.is_changed() || phrase.is_changed() {
            text.0 = words.translate(&phrase.0).into_owned();
        }
    }
}
