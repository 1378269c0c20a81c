//! What each page says, and what its rows do.

use bevy::prelude::*;
use bevy_setpiece::{
    achievements::Achievements,
    automap::{Mode, Palette},
    input::{Binding, Device, KeyLabels},
    words::Words,
};

use super::Menu;
use crate::house::{
    NAME,
    saves::{self, Found},
    settings::{Action, Quality, Settings},
    story::{Room, Story},
    travel::Travel,
};

const CREDITS: &str = "Made with Setpiece, on Bevy, Avian, bevy_seedling and Yarn Spinner.\n\
    Every model, texture and noise comes from a script.\n\
    The voices are Piper's ljspeech, which learnt from the LJ Speech Dataset by Keith Ito and Linda Johnson.\n\
    The letters are DejaVu Serif.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Title,
    Overwrite,
    Pause,
    Checkpoint,
    Settings,
    Display,
    Controls,
    Achievements,
    Credits,
    Ending,
}

#[derive(Clone, Copy)]
pub enum Act {
    Open(Page),
    Back,
    Quit,
    /// Closes the menu first.
    Do(fn(&mut World)),
    /// By one notch, down or up.
    Change(fn(&mut Settings, i32)),
    Bind(Action),
}

pub struct Item {
    pub label: String,
    pub value: String,
    pub act: Act,
}

pub struct Sheet {
    pub heading: &'static str,
    /// Each with whether it is bright.
    pub lines: Vec<(String, bool)>,
    pub items: Vec<Item>,
}

fn item(label: impl Into<String>, act: Act) -> Item {
    Item { label: label.into(), value: String::new(), act }
}

fn begin(world: &mut World) {
    let story = Story::at(Room::Hall, world.resource::<Story>().seed);
    world.resource_mut::<Travel>().go(story, 0.0);
}

fn row(label: &str, value: String, change: fn(&mut Settings, i32)) -> Item {
    Item { value, ..item(label, Act::Change(change)) }
}

fn switch(is_on: bool) -> String {
    if is_on { "On" } else { "Off" }.into()
}

fn percent(value: i32) -> String {
    format!("{value}%")
}

fn settings(world: &World) -> Vec<Item> {
    let settings = world.resource::<Settings>();
    let mode = match settings.map_mode {
        Mode::Markers => "With markers",
        Mode::MapOnly => "Floor only",
        Mode::Disabled => "Off",
    };
    vec![
        row("Volume", percent(settings.volume), |settings, way| settings.volume += 10 * way),
        row("Ambience", percent(settings.ambience), |settings, way| settings.ambience += 10 * way),
        row("Headphones", switch(settings.headphones), |settings, _| settings.headphones ^= true),
        row("Captions", switch(settings.captions), |settings, _| settings.captions ^= true),
        row("Sensitivity", percent(settings.sensitivity), |settings, way| settings.sensitivity += 10 * way),
        row("Invert looking", switch(settings.inverts), |settings, _| settings.inverts ^= true),
        row("Map", mode.into(), |settings, way| {
            for _ in 0..way.rem_euclid(3) {
                settings.map_mode = settings.map_mode.next();
            }
        }),
        row("Map palette", settings.palette.clone(), |settings, way| {
            let index = (settings.palette_index() as i32 + way).rem_euclid(Palette::ALL.len() as i32);
            settings.palette = Palette::ALL[index as usize].0.into();
        }),
        item("Display", Act::Open(Page::Display)),
        item("Controls", Act::Open(Page::Controls)),
    ]
}

fn display(world: &World) -> Vec<Item> {
    let settings = world.resource::<Settings>();
    vec![
        row("Fullscreen", switch(settings.fullscreen), |settings, _| settings.fullscreen ^= true),
        row("Brightness", percent(settings.brightness), |settings, way| settings.brightness += 25 * way),
        row("Text size", percent(settings.text_size), |settings, way| settings.text_size += 20 * way),
        row("Field of view", format!("{}°", settings.field_of_view), |settings, way| {
            settings.field_of_view += 5 * way
        }),
        row("Graphics", format!("{:?}", settings.quality(world.get_resource())), |settings, way| {
            let all = [Quality::Low, Quality::Medium, Quality::High];
            settings.quality = settings.quality.map(|now| all[(now as i32 + way).rem_euclid(3) as usize]);
        }),
    ]
}

fn controls(world: &World) -> Vec<Item> {
    let own = world.resource::<Settings>();
    let (labels, words) = (world.resource::<KeyLabels>(), world.resource::<Words>());
    let row = |(action, label, _, _)| {
        let binding = Binding::new(own.key(action), own.button(action).unwrap_or(GamepadButton::South));
        let [key, button] =
            [Device::Keyboard, Device::Gamepad].map(|device| labels.of(binding, device, words));
        let value = match (world.resource::<Menu>().binding == Some(action), own.button(action).is_some()) {
            (true, true) => "Key or button?".into(),
            (true, false) => "Which key?".into(),
            (false, true) => format!("{key} · pad {button}"),
            (false, false) => key,
        };
        Item { value, ..item(label, Act::Bind(action)) }
    };
    let reset = Act::Change(|own, _| (own.keys, own.buttons) = default());
    Action::ALL.into_iter().map(row).chain([item("Put them all back", reset)]).collect()
}

impl Page {
    pub fn sheet(self, world: &World) -> Sheet {
        let (found, back) = (world.resource::<Found>(), || item("Back", Act::Back));
        let common = || {
            [("Settings", Self::Settings), ("Achievements", Self::Achievements), ("Credits", Self::Credits)]
                .map(|(label, page)| item(label, Act::Open(page)))
        };
        let (quit, say) = (item("Quit", Act::Quit), |words: &str| vec![(words.to_owned(), true)]);
        let (heading, lines, items) = match self {
            Self::Title => {
                let resume = found
                    .room()
                    .map(|room| item(format!("Continue, in the {}", room.name()), Act::Do(saves::resume)));
                let new = item(
                    "New game",
                    if resume.is_some() { Act::Open(Self::Overwrite) } else { Act::Do(begin) },
                );
                let mut lines = say("Your grandmother was a potter. Her kiln has gone out.");
                lines.extend(found.news.iter().map(|news| (news.clone(), false)));
                (NAME, lines, resume.into_iter().chain([new]).chain(common()).chain([quit]).collect())
            }
            Self::Overwrite => (
                "Begin again?",
                say("Your saved game will be replaced."),
                vec![back(), item("Begin again", Act::Do(begin))],
            ),
            Self::Pause => {
                let mut items = vec![
                    item("Resume", Act::Back),
                    item("Back to the checkpoint", Act::Open(Self::Checkpoint)),
                ];
                items.extend(common());
                items.extend([item("Leave for the title", Act::Do(saves::ask_for_title)), quit]);
                ("Paused", vec![], items)
            }
            Self::Checkpoint => (
                "Go back?",
                say("What you have done since the checkpoint will be undone."),
                vec![
                    item("Stay here", Act::Back),
                    item("Go back", Act::Do(|world| world.resource_mut::<Travel>().again())),
                ],
            ),
            Self::Display => ("Display", vec![], display(world).into_iter().chain([back()]).collect()),
            Self::Settings => ("Settings", vec![], settings(world).into_iter().chain([back()]).collect()),
            Self::Controls => ("Controls", vec![], controls(world).into_iter().chain([back()]).collect()),
            Self::Achievements => {
                let all = world.resource::<Achievements>().iter();
                let lines = all.map(|(own, is_won, _)| {
                    (format!("{}  {}: {}", if is_won { '●' } else { '○' }, own.title, own.text), is_won)
                });
                ("Achievements", lines.collect(), vec![back()])
            }
            Self::Credits => ("Credits", say(CREDITS), vec![back()]),
            Self::Ending => {
                ("Fired", vec![(CREDITS.into(), false)], vec![item("Play again", Act::Do(begin)), quit])
            }
        };
        Sheet { heading, lines, items }
    }
}
