//! The yard: a scarecrow opens the lane of fences, and a goose sets the player to sort her apples.

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Feat,
    character::{Character, CharacterState},
    dialogue::{DialogueEvent, Speaker},
    interaction::{Interactable, TriggerEvent},
    parts::Gate,
    vault::{Move, VaultEvent},
};

use crate::house::{
    Headset, Telling,
    guide::{Guide, Lesson},
    story::{Room, Story},
    travel::{Nodes, is_in},
};

/// The story's steps here.
const RUNNING: usize = 1;
const ASKING: usize = 2;
pub const SORTING: usize = 3;
/// Seconds for the lane that are an achievement.
const QUICK: f32 = 7.0;
/// The lane's obstacles, each with the move that it is taken by.
const LANE: [Lesson; 5] = [Lesson::Vault, Lesson::Vault, Lesson::Vault, Lesson::Crouch, Lesson::Mantle];

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (tell, time_the_lane, coach, choose_talks).run_if(is_in(Room::Yard)).in_set(Telling),
    );
}

pub fn tell(
    mut talk: MessageReader<DialogueEvent>,
    (mut story, mut guide, nodes): (ResMut<Story>, ResMut<Guide>, Res<Nodes>),
    (mut gate, mut things): (Single<&mut Gate>, Query<&mut Interactable>),
    headset: Res<Headset>,
) -> Result {
    for event in talk.read() {
        let DialogueEvent::Command(_, name, _) = event else { continue };
        story.step = story.step.max(match &**name {
            "open" => RUNNING,
            "sort" => SORTING,
            _ => 0,
        });
    }
    guide.aim(match story.step {
        0 => "Talk to the scarecrow",
        RUNNING => "Run the lane",
        ASKING => "Talk to the goose",
        _ => "Sort the apples on the goose's table",
    });
    gate.is_open = story.step >= RUNNING;
    // In a headset, the player reaches for the apples with their own hands.
    let offers_claw = story.step == SORTING && !headset.0;
    things.get_mut(nodes["table"])?.map_unchanged(|table| &mut table.enabled).set_if_neq(offers_claw);
    Ok(())
}

/// Teaches the move for the next obstacle.
fn coach(
    player: Single<(&Character, &CharacterState)>,
    mut vaults: MessageReader<VaultEvent>,
    (mut story, mut guide, nodes): (ResMut<Story>, ResMut<Guide>, Res<Nodes>),
    places: Query<&GlobalTransform>,
) -> Result {
    let (Character { config, .. }, body) = *player;
    for event in vaults.read() {
        if let VaultEvent::Began(_, vault) = event {
            story.learnt.insert(if vault.kind == Move::Mantle { Lesson::Mantle } else { Lesson::Vault });
        }
    }
    if body.height(config) < config.height {
        story.learnt.insert(Lesson::Crouch);
    }
    if body.ground().is_some() && body.velocity().xz().length() > config.walk_speed.midpoint(config.run_speed)
    {
        story.learnt.insert(Lesson::Run);
    }
    if story.step != RUNNING {
        return Ok(());
    }
    guide.teach(Lesson::Run);
    for (number, lesson) in LANE.into_iter().enumerate() {
        if places.get(nodes[format!("fence {number}")])?.translation().z < body.feet().z {
            guide.teach(lesson);
            break;
        }
    }
    Ok(())
}

/// Once a figure has set its errand, it only reminds the player of that.
fn choose_talks(story: Res<Story>, nodes: Res<Nodes>, mut speakers: Query<&mut Speaker>) -> Result {
    for (name, errand) in [("Tatters", RUNNING), ("Goose", SORTING)] {
        if story.step >= errand {
            speakers
                .get_mut(nodes[name])?
                .map_unchanged(|speaker| &mut speaker.node)
                .set_if_neq(format!("{name}Again"));
        }
    }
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
