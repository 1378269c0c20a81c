//! Lets scripts hand items over, and ask about them.

use bevy::prelude::*;

use super::{AddYarnFunction, DialogueEvent, DialoguePlugin, YarnCall};
use crate::{
    parts::{Inventory, InventoryPlugin},
    seat::{PerSeat, PerSeatMut, UsedBy},
};

/// Gives scripts the commands `<<give ITEM>>` and `<<take ITEM>>`, which may end in a number, and the functions
/// `has("ITEM")` and `count("ITEM")`. They work on the [`Inventory`] of the player who talks.
pub struct YarnInventoryPlugin;

crate::base::plugin!(YarnInventoryPlugin, build);

fn build(app: &mut App) {
    app.add_plugins((DialoguePlugin, InventoryPlugin))
        .add_observer(obey)
        .add_yarn_function("count", count)
        .add_yarn_function("has", count.map(|count| count > 0));
}

fn obey(event: On<DialogueEvent>, users: Query<&UsedBy>, mut inventories: PerSeatMut<Inventory>) {
    let DialogueEvent::Command(speaker, command, words) = event.event() else { return };
    if command != "give" && command != "take" {
        return;
    }
    let Some((item, number)) = item_and_number(words) else {
        error!("`<<{command} {}>>` needs an item, and then a whole number or nothing", words.join(" "));
        return;
    };
    let mut inventory = inventories.get_mut(UsedBy::seat(users.get(*speaker).ok()));
    if command == "give" {
        inventory.add(item, number);
    } else if let Some(held) = inventory.0.0.get_mut(item) {
        *held = held.saturating_sub(number);
    }
}

fn item_and_number(words: &[String]) -> Option<(&str, u32)> {
    match words {
        [item] => Some((item, 1)),
        [item, number] => Some((item, number.parse().ok()?)),
        _ => None,
    }
}

fn count(In(call): In<YarnCall>, inventories: PerSeat<Inventory>) -> u32 {
    call.arguments.first().map_or(0, |item| inventories.get(call.seat).count(&item.to_string()))
}
