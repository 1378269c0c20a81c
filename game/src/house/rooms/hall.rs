//! The hall: four doors, and a porter.

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Feat,
    dialogue::{DialogueEvent, Variable, Variables},
    interaction::TriggerEvent,
};

use crate::house::{
    Telling,
    guide::Guide,
    story::{Room, Story},
    travel::{Arrived, Nodes, Travel, is_in},
};

pub fn plugin(app: &mut App) {
    app.add_observer(arrive)
        .add_systems(Update, (tell.run_if(is_in(Room::Hall)), count_feats).in_set(Telling));
}

fn arrive(
    _: On<Arrived>,
    (story, nodes, mut variables): (Res<Story>, Res<Nodes>, ResMut<Variables>),
    mut commands: Commands,
) {
    if story.room != Room::Hall {
        return;
    }
    for room in Room::CHAPTERS.iter().take(story.done) {
        commands.entity(nodes[format!("{} done", room.name())]).insert(Visibility::Inherited);
    }
    if story.done == 0 {
        variables.clear();
    }
    variables.extend(
        Room::CHAPTERS.get(story.done).map(|next| ("$chapter".into(), Variable::Text(next.name().into()))),
    );
}

fn tell(
    mut triggers: MessageReader<TriggerEvent>,
    (story, nodes): (Res<Story>, Res<Nodes>),
    (mut travel, mut guide): (ResMut<Travel>, ResMut<Guide>),
) {
    let Some(&room) = Room::CHAPTERS.get(story.done) else { return };
    guide.aim("Go through the door that the light is on");
    if triggers.read().any(|event| matches!(*event, TriggerEvent::Entered(way, _) if way == nodes[format!("to {}", room.name())])) {
        travel.go(Story { room, step: 0, ..story.clone() }, 0.0);
    }
}

/// `<<feat NAME>>`, in any room.
fn count_feats(mut talk: MessageReader<DialogueEvent>, mut feats: MessageWriter<Feat>) {
    for event in talk.read() {
        if let DialogueEvent::Command(_, name, words) = event
            && name == "feat"
        {
            feats.write(Feat::once(words.join(" ")));
        }
    }
}
