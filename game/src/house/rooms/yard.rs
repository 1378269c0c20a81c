//! The yard: a scarecrow opens the lane of fences, and a goose sets the player to sort her apples.

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Feat,
    dialogue::DialogueEvent,
    interaction::{Interactable, TriggerEvent},
    parts::Gate,
    vault::VaultEvent,
};

use crate::house::{
    Telling,
    guide::{Guide, Lesson},
    story::{Room, Story},
    travel::{Nodes, is_in},
};

/// The story's steps here.
const RUNNING: usize = 1;
const ASKING: usize = 2;
pub const SORTING: usize = 3;
/// Seconds for the lane that are an achievement.
const QUICK: f32 = 6.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (tell, time_the_lane).run_if(is_in(Room::Yard)).in_set(Telling));
}

pub fn tell(
    (mut talk, mut vaults): (MessageReader<DialogueEvent>, MessageReader<VaultEvent>),
    (mut story, mut guide, nodes): (ResMut<Story>, ResMut<Guide>, Res<Nodes>),
    (mut gate, mut things): (Single<&mut Gate>, Query<&mut Interactable>),
) -> Result {
    for event in talk.read() {
        let DialogueEvent::Command(_, name, _) = event else { continue };
        story.step = story.step.max(match &**name {
            "open" => RUNNING,
            "sort" => SORTING,
            _ => 0,
        });
    }
    if vaults.read().any(|event| matches!(event, VaultEvent::Finished(..))) {
        story.learnt.insert(Lesson::Vault);
    }
    guide.aim(match story.step {
        0 => "Talk to the scarecrow",
        RUNNING => "Run the lane",
        ASKING => "Talk to the goose",
        _ => "Sort the apples on the goose's table",
    });
    (story.step == RUNNING).then(|| guide.teach(Lesson::Vault));
    gate.is_open = story.step >= RUNNING;
    things.get_mut(nodes["table"])?.map_unchanged(|own| &mut own.enabled).set_if_neq(story.step == SORTING);
    Ok(())
}

fn time_the_lane(
    (mut triggers, mut feats): (MessageReader<TriggerEvent>, MessageWriter<Feat>),
    (mut story, mut guide, nodes): (ResMut<Story>, ResMut<Guide>, Res<Nodes>),
    (time, mut began): (Res<Time>, Local<Option<f32>>),
) {
    for event in triggers.read() {
        match *event {
            TriggerEvent::Left(line, _) if line == nodes["starting line"] => {
                *began = Some(time.elapsed_secs())
            }
            TriggerEvent::Entered(line, _) if line == nodes["finishing line"] => {
                story.step = story.step.max(ASKING);
                let Some(seconds) = began.take().map(|began| time.elapsed_secs() - began) else { continue };
                guide.tell(format!("The lane, in {seconds:.1} seconds"));
                feats.write_batch((seconds < QUICK).then(|| Feat::once("quick lane")));
            }
            _ => {}
        }
    }
}
