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

const ENDING: &str = "By morning the kiln has cooled, and the horse rings like a bell when you tap him.\n\
    Beside him, curled up small and fired at last, is something with five legs.\nYou take them both home.";
const CREDITS: &str = "Made with Setpiece, on Bevy, Avian, bevy_seedling and Yarn Spinner.\n\
    Every model, texture and noise comes from a script.\n\
    The voices are Piper's ljspeech, which learnt from the LJ Speech Dataset by Keith Ito and Linda Johnson.\n\
    The letters are DejaVu Serif.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Title,
    Overwrite,
    Pause,
    Settings,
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

fn settings(world: &World) -> Vec<Item> {
    let own = world.resource::<Settings>();
    let row = |label: &str, value: String, change| Item { value, ..item(label, Act::Change(change)) };
    let switch = |is_on| if is_on { "On" } else { "Off" }.to_owned();
    let mode = match own.map_mode {
        Mode::Markers => "With markers",
        Mode::MapOnly => "Floor only",
        Mode::Disabled => "Off",
    };
    vec![
        row("Volume", format!("{}%", own.volume), |own, way| own.volume += 10 * way),
        row("Ambience", format!("{}%", own.ambience), |own, way| own.ambience += 10 * way),
        row("Headphones", switch(own.headphones), |own, _| own.headphones ^= true),
        row("Captions", switch(own.captions), |own, _| own.captions ^= true),
        row("Sensitivity", format!("{}%", own.sensitivity), |own, way| own.sensitivity += 10 * way),
        row("Invert looking", switch(own.inverts), |own, _| own.inverts ^= true),
        row("Field of view", format!("{}°", own.field_of_view), |own, way| own.field_of_view += 5 * way),
        row("Map", mode.into(), |own, way| {
            (0..way.rem_euclid(3)).for_each(|_| own.map_mode = own.map_mode.next())
        }),
        row("Map palette", own.palette.clone(), |own, way| {
            own.palette = Palette::ALL
                [(own.palette_index() as i32 + way).rem_euclid(Palette::ALL.len() as i32) as usize]
                .0
                .into();
        }),
        row("Graphics", format!("{:?}", own.quality(world.get_resource())), |own, way| {
            own.quality = own.quality.map(|now| {
                [Quality::Low, Quality::Medium, Quality::High][(now as i32 + way).rem_euclid(3) as usize]
            });
        }),
        item("Controls", Act::Open(Page::Controls)),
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
                let again =
                    item("Back to the checkpoint", Act::Do(|world| world.resource_mut::<Travel>().again()));
                (
                    "Paused",
                    vec![],
                    [item("Resume", Act::Back), again].into_iter().chain(common()).chain([quit]).collect(),
                )
            }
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
            Self::Ending => (
                "Fired",
                vec![(ENDING.into(), true), (CREDITS.into(), false)],
                vec![item("Play again", Act::Do(begin)), quit],
            ),
        };
        Sheet { heading, lines, items }
    }
}
