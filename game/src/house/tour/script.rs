//! The way through the game: its title, the hall and the artifact.

use bevy::prelude::*;
use bevy_setpiece::{dialogue::Conversation, viewer::Sightline};
use serde_json::json;

use super::{Done, bot::Bot, hands::Pair};
use crate::house::{
    assets::Library,
    guide::Guide,
    menu::{Menu, Page},
    saves::Found,
    settings::Action,
    story::{Room, Story},
    travel::Travel,
};

impl Bot {
    /// Waits for the first room.
    pub fn wake(&mut self) -> Done {
        while !self.get::<Library>().is_loaded {
            self.app.update();
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        self.settle()
    }

    /// From the title to the ending, or through one room.
    pub fn play(&mut self, is_one_room: bool) -> Done {
        self.wake()?;
        if self.get::<Menu>().is_open() {
            self.title()?;
        }
        while self.get::<Menu>().page() != Some(Page::Ending) {
            let room = self.get::<Story>().room;
            match room {
                Room::Hall => self.hall(),
                Room::Attic => self.attic(),
                Room::Yard => self.yard(),
                Room::Artifact => self.artifact(),
                Room::Cellars => return self.cellars(),
            }?;
            self.until("the next room", |own| Ok(own.get::<Story>().room != room))?;
            self.settle()?;
            if is_one_room {
                break;
            }
        }
        Ok(())
    }

    fn settle(&mut self) -> Done {
        self.pose(|hands, _| *hands = Pair::at_rest());
        self.hold(Action::Forward, false);
        self.until("the light", |own| Ok(own.get::<Travel>().is_here() && own.get::<Travel>().dark == 0.0))
    }

    fn keys(&mut self, keys: &[KeyCode]) -> Done {
        keys.iter().try_for_each(|&key| self.press(key))
    }

    fn title(&mut self) -> Done {
        use KeyCode::*;
        self.idle(1.0)?;
        self.picture("title")?;
        if self.get::<Found>().room().is_some() {
            return self.press(Enter).and_then(|()| self.settle());
        }
        if self.has_only_hands() {
            return self.tap(Action::Use).and_then(|()| self.settle());
        }
        self.keys(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp, Enter])?;
        self.picture("settings")?;
        self.keys(&[Escape, ArrowUp, Enter])?;
        self.settle()
    }

    /// Hears a speaker out, making each choice by its index.
    pub fn talk(&mut self, name: &str, choices: &[usize]) -> Done {
        self.use_thing(name)?;
        let mut left = choices.iter();
        self.until(&format!("{name} to finish"), |bot| {
            bot.idle(0.25)?;
            let conversation = bot.part::<Conversation>(name);
            if !conversation.is_open() {
                return Ok(true);
            }
            if conversation.choices().is_empty() {
                bot.tap(Action::Use)?;
                return Ok(false);
            }
            if left.len() == choices.len() {
                bot.picture(&name.to_lowercase())?;
            }
            bot.choose(name, *left.next().ok_or("it has no more choices")?)?;
            Ok(false)
        })
    }

    /// By its number's key; or with two hands, by looking at its icon on the panel.
    fn choose(&mut self, name: &str, choice: usize) -> Done {
        /// Metres from the eyes to the panel.
        const PANEL: f32 = 0.7;
        if !self.has_only_hands() {
            return self.press([KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3][choice]);
        }
        let icon = self.part::<Conversation>(name).choices()[choice].icon.clone();
        self.until("a choice to be picked", |bot| {
            let world = bot.app.world_mut();
            let mut images = world.query::<(&ImageNode, &ComputedNode, &UiGlobalTransform)>();
            let (_, node, place) = images
                .iter(world)
                .find(|(image, ..)| Some(&image.image) == icon.as_ref())
                .ok_or("the choice has no icon")?;
            let pixel = place.translation * node.inverse_scale_factor();
            let Sightline { ui, screen, .. } = *bot.get::<Sightline>();
            let across = (pixel / screen * 2.0 - 1.0) * vec2(ui.aspect, -1.0) * (ui.fov / 2.0).tan();
            bot.face(ui.eye + ui.rotation * across.extend(-1.0) * PANEL)?;
            Ok(bot.part::<Conversation>(name).picked() == Some(choice))
        })?;
        self.tap(Action::Use)
    }

    fn hall(&mut self) -> Done {
        let done = self.get::<Story>().done;
        let room = Room::CHAPTERS.get(done).ok_or("the game is over")?.name();
        if done == 0 {
            self.idle(1.2)?;
            self.picture("hall")?;
            self.talk("porter", &[1, 0, 2])?;
        }
        let beyond = self.place(&format!("to {room}"));
        self.walk_to(0.0, -1.5)?;
        self.walk_to(beyond.x, -2.4)?;
        self.use_thing(&format!("{room} door"))?;
        self.until("the way in", |own| {
            Ok(!own.get::<Travel>().is_here() || own.head_for(beyond.with_y(1.6), 0.0)?)
        })
    }

    /// Looks into a room's eye, and is drawn on to the next.
    fn go_on(&mut self, room: usize) -> Done {
        let eye = self.place(&format!("eye {room}"));
        self.approach(eye, 0.8)?;
        self.face(eye)?;
        if room == 1 {
            self.picture("eye")?;
        }
        self.until("the eye", |own| Ok(own.get::<Story>().step != room))?;
        self.idle(1.0)
    }

    /// From the start of whichever of its rooms the player is in.
    fn artifact(&mut self) -> Done {
        let first = self.get::<Story>().step;
        if first == 0 {
            self.unwrap_the_parcel()?;
        }
        let rooms = [Self::fit, Self::weigh, Self::climb, Self::swap, Self::turn_back];
        for (number, solve) in (1..).zip(rooms) {
            if number >= first {
                solve(self)?;
                self.go_on(number)?;
            }
        }
        Ok(())
    }

    fn unwrap_the_parcel(&mut self) -> Done {
        self.reach("parcel")?;
        self.picture("parcel")?;
        self.tap(Action::Use)?;
        self.moment("parcel");
        self.idle(3.2)?;
        self.picture("whirl")?;
        self.inspect("eye 0", Some("inspecting"))?;
        self.until("the first room", |bot| Ok(bot.get::<Story>().step == 1))?;
        self.idle(1.0)?;
        self.try_the_headset()
    }

    fn fit(&mut self) -> Done {
        self.scale("block 1", 1.0, Some("shrinking"))?;
        self.carry("block 1", &[self.place("socket 1")])?;
        self.walk_to(20.0, -1.0)
    }

    fn weigh(&mut self) -> Done {
        self.carry("block 2", &[self.place("plate 2") + Vec3::Y * 0.6])?;
        self.walk_to(40.0, 0.6)?;
        self.scale("block 2", 4.15, Some("weighing"))?;
        self.idle(1.0)
    }

    fn climb(&mut self) -> Done {
        let block = self.place("block 3");
        self.approach(block, 0.22)?;
        self.scale("block 3", 4.7, Some("rising"))?;
        self.hold(Action::Jump, true);
        self.walk_to(60.0, -2.7)?;
        self.hold(Action::Jump, false);
        self.idle(0.5)
    }

    fn turn_back(&mut self) -> Done {
        self.idle(2.5)?;
        self.picture("fallen")?;
        self.rewind("clock")?;
        self.picture("rewound")
    }

    /// Holds the gate with the blue block, fetches the spare, and has that hold it instead.
    fn swap(&mut self) -> Done {
        let (plate, lane) = (self.place("plate 4") + Vec3::Y * 0.6, |z: f32| vec3(80.7, 0.9, z));
        self.carry("block 4", &[plate])?;
        self.walk_to(80.7, 2.0)?;
        self.scale("block 4", 3.5, None)?;
        self.face(lane(-1.0) - Vec3::X)?;
        self.picture("swapping")?;
        if self.pair.is_none() {
            self.carry("spare", &[lane(-3.6), self.place("socket 4")])?;
            self.note(json!({ "event": "notice", "text": self.get::<Guide>().notice() }))?;
        }
        self.carry("spare", &[lane(3.3)])?;
        self.scale("block 4", 1.0, None)?;
        self.carry("block 4", &[lane(0.0)])?;
        self.carry("spare", &[plate])?;
        self.walk_to(80.7, 2.0)?;
        self.scale("spare", 3.5, None)?;
        self.carry("block 4", &[lane(-3.6), self.place("socket 4")])?;
        self.walk_to(80.3, -2.0)
    }
}
