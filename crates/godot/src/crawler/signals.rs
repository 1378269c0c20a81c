//! The signal for each of a crawler's events.

use setpiece::crawler::Event;

use crate::shell::prelude::*;

pub fn emit(crawler: &Gd<Node>, event: Event) {
    let (signal, prey) = match event {
        Event::Spotted(prey) => ("spotted", Some(prey)),
        Event::Lost(prey) => ("lost", Some(prey)),
        Event::Caught(prey) => ("caught", Some(prey)),
        Event::Stalked(prey) => ("stalked", Some(prey)),
        Event::Froze(prey) => ("froze", Some(prey)),
        Event::Charged(prey) => ("charged", Some(prey)),
        Event::Reared(prey) => ("reared", Some(prey)),
        Event::Pounced(prey) => ("pounced", Some(prey)),
        Event::Missed(prey) => ("missed", Some(prey)),
        Event::Arrived => ("arrived", None),
        Event::NoWay => ("no_way", None),
        Event::Heard => ("heard", None),
        Event::Leapt => ("leapt", None),
        Event::Landed => ("landed", None),
        Event::Fell => ("fell", None),
        Event::Gripped => ("gripped", None),
        Event::Footfall => ("footfall", None),
        _ => return,
    };
    // A crowd has thousands of footfalls in a second, and seldom anybody to tell.
    if event == Event::Footfall && !crawler.has_connections(signal) {
        return;
    }
    let prey = prey.map(|prey| nodes::node_of(prey).to_variant());
    nodes::emit_later(crawler.clone(), signal, prey.as_slice());
}
