//! Things to pick up and read, a barrel to use, and a rug that notices you.

mod set;

use bevy::prelude::*;
use bevy_setpiece::interaction::*;
use set::{Ready, Set, Things};

fn main() -> AppExit {
    let help = "WASD walk   Click to look   The rug dims the light, and the barrel can be selected";
    App::new()
        .add_plugins((
            DefaultPlugins,
            InteractPlugin,
            Set { start: vec3(0.0, 0.0, -1.8), help, without: &["porter"] },
        ))
        .add_observer(dress)
        .add_systems(Update, answer)
        .run()
}

fn dress(_: On<Ready>, things: Things, mut commands: Commands) {
    let read = |title: &str, text: &str| Inspectable { title: title.into(), text: text.into(), ..default() };
    commands
        .entity(things.named("bird"))
        .insert(read("A clay bird", "A thumb has pressed each wing. It was a small thumb."));
    commands
        .entity(things.named("music box"))
        .insert(read("A music box", "The spring is wound as tight as it will go."));
    commands.entity(things.named("barrel")).insert(Interactable::new("Select"));
    commands.entity(things.named("player")).insert(Visitor::default());
    commands.spawn((TriggerVolume::default(), Transform::from_xyz(0.0, 1.0, -1.0)));
}

fn answer(
    (mut uses, mut crossings): (MessageReader<Interacted>, MessageReader<TriggerEvent>),
    (things, mut outlines, mut light): (Things, ResMut<Outlines>, ResMut<GlobalAmbientLight>),
) {
    for &Interacted(barrel) in uses.read().filter(|used| used.0 == things.named("barrel")) {
        let wanted = outlines.selection().is_none().then_some(barrel);
        outlines.select(barrel, wanted);
    }
    for crossing in crossings.read() {
        light.brightness = if matches!(crossing, TriggerEvent::Entered(..)) { 40.0 } else { 190.0 };
    }
}
