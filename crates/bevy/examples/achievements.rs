//! One achievement for an event, and one for a count.

mod lab;

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::{AchievementsPlugin, Feat},
    character::CharacterEvent,
    scaling::{Limit, Scalable, SpellEvent},
};
use lab::{Blocks, SLATE};

const CATALOGUE: &str = r#"
version = 1
achievement = [
    { id = "GIANT", title = "Giant", text = "Grow the block as far as it goes.", event = "most" },
    { id = "HOPS", title = "Hop, skip", text = "Jump three times.", event = "jump", count = 3 },
]
"#;

fn main() -> Result<AppExit> {
    let furnish = |mut blocks: Blocks| {
        _ = blocks.spawn(Vec3::splat(0.5), Vec3::Y * 0.25, SLATE).insert(Scalable::default())
    };
    let achievements = AchievementsPlugin::from_toml(CATALOGUE).map_err(|error| error.to_string())?;
    Ok(lab::app("Jump three times, and grow the block all the way")
        .add_plugins(achievements)
        .add_systems(Startup, furnish)
        .add_systems(Update, count)
        .run())
}

fn count(
    mut bodies: MessageReader<CharacterEvent>,
    mut spells: MessageReader<SpellEvent>,
    mut feats: MessageWriter<Feat>,
) {
    feats.write_batch(
        bodies.read().filter(|event| matches!(event, CharacterEvent::Jumped(_))).map(|_| Feat::once("jump")),
    );
    feats.write_batch(
        spells
            .read()
            .filter(|event| matches!(event, SpellEvent::Stopped(_, Limit::Most)))
            .map(|_| Feat::once("most")),
    );
}
