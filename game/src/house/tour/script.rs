//! The way through the game, down to the cellars' door.

use bevy::prelude::*;
use bevy_setpiece::{
    assembly::{AssemblyState, LoosePart, Slot},
    character::CharacterState,
    cutscene::CutsceneState,
    dialogue::Conversation,
    interaction::Outlines,
    seek::{HidingSpot, Phase, SeekState},
    sound::{Sound, SoundState},
    viewer::Sightline,
};
use serde_json::json;

use super::{Done, bot::Bot};
use crate::house::{
    assets::Library,
    guide::Guide,
    menu::{Menu, Page},
    replay::Input,
    rooms::Claw,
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
        // It goes on with a saved game in the rooms where it can find its way from anywhere.
        if matches!(self.get::<Found>().room(), Some(Room::Hall | Room::Artifact | Room::Cellars)) {
            return self.press(Enter).and_then(|()| self.settle());
        }
        self.keys(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp, Enter])?;
        self.picture("settings")?;
        self.keys(&[Escape, ArrowUp, Enter])?;
        if self.get::<Menu>().page() == Some(Page::Overwrite) {
            self.keys(&[ArrowDown, Enter])?;
        }
        self.settle()
    }

    /// Hears a speaker out, making each choice by its number.
    fn talk(&mut self, name: &str, choices: &[KeyCode]) -> Done {
        self.use_thing(name)?;
        let mut left = choices.iter();
        self.until(&format!("{name} to finish"), |own| {
            own.idle(0.25)?;
            if own.part::<Conversation>(name).choices().is_empty() {
                let is_open = own.part::<Conversation>(name).is_open();
                return if is_open { own.tap(Action::Use).map(|()| false) } else { Ok(true) };
            }
            if left.len() == choices.len() {
                own.picture(&name.to_lowercase())?;
            }
            own.press(*left.next().ok_or("it has no more choices")?).map(|()| false)
        })
    }

    fn hall(&mut self) -> Done {
        let done = self.get::<Story>().done;
        let room = Room::CHAPTERS.get(done).ok_or("the game is over")?.name();
        if done == 0 {
            self.idle(1.2)?;
            self.picture("hall")?;
            self.talk("porter", &[KeyCode::Digit2, KeyCode::Digit1, KeyCode::Digit3])?;
        }
        let beyond = self.place(&format!("to {room}"));
        self.walk_to(0.0, -1.5)?;
        self.walk_to(beyond.x, -2.4)?;
        self.use_thing(&format!("{room} door"))?;
        self.until("the way in", |own| {
            Ok(own.head_for(beyond.with_y(1.6), 0.0) || !own.get::<Travel>().is_here())
        })
    }

    /// The hiding spot that the next giggle comes from.
    fn listen(&mut self) -> Result<String, String> {
        let mut heard = Vec3::ZERO;
        self.until("a giggle", |own| {
            let world = own.app.world_mut();
            let mut sounds = world.query::<(&Sound, &SoundState, &GlobalTransform)>();
            let giggle = sounds
                .iter(world)
                .find(|(sound, state, _)| sound.caption.contains("giggles") && state.order().is_some());
            Ok(giggle.map(|(.., place)| heard = place.translation()).is_some())
        })?;
        let world = self.app.world_mut();
        let mut spots = world.query_filtered::<(&Name, &GlobalTransform), With<HidingSpot>>();
        let nearest =
            spots.iter(world).min_by_key(|(_, place)| (place.translation().distance(heard) * 100.0) as u32);
        Ok(nearest.ok_or("there is nowhere to hide")?.0.into())
    }

    /// Clicks on and around a thing, and turns the model now and then, until that has done what it should.
    fn click_on<C: Component + PartialEq>(
        &mut self,
        wanted: C,
        has_worked: impl Fn(&Self, Entity) -> bool,
    ) -> Done {
        let world = self.app.world_mut();
        let thing = world
            .query::<(Entity, &C)>()
            .iter(world)
            .find(|(_, own)| **own == wanted)
            .ok_or("the horse lacks a part")?
            .0;
        for tries in 0..120_u8 {
            let (middle, sightline) = (self.middle(thing), *self.get::<Sightline>());
            let nudge = Vec2::from_angle(f32::from(tries)) * f32::from(tries % 4) * 0.008;
            self.send(Input::Cursor(
                sightline.pixel(sightline.view.project(middle).unwrap_or_default()) / sightline.screen
                    + nudge,
            ));
            self.idle(0.0)?;
            if self.get::<Outlines>().is_hovered(thing) {
                self.tap(Action::Use)?;
            }
            if has_worked(self, thing) {
                return Ok(());
            }
            if tries % 4 == 3 {
                self.send(Input::Key(KeyCode::ArrowRight, true));
                self.idle(0.2)?;
                self.send(Input::Key(KeyCode::ArrowRight, false));
                self.idle(0.5)?;
            }
        }
        Err(format!("it cannot click on {thing}"))
    }

    fn attic(&mut self) -> Done {
        self.walk_to(0.0, 1.6)?;
        self.picture("attic")?;
        for keepsake in ["bird", "music box", "handprint", "drawing"] {
            self.walk_to(0.0, -1.0)?;
            let spot = self.listen()?;
            self.use_thing(&spot)?;
            self.until("the keepsake", |own| {
                Ok(matches!(own.part::<SeekState>("doorway").phase(), Phase::Found(_)))
            })?;
            self.idle(1.3)?;
            self.inspect(keepsake, (keepsake == "drawing").then_some("drawing"))?;
        }
        self.until("the cutscene", |own| Ok(own.part::<CutsceneState>("to the bench").seconds() > 5.9))?;
        self.picture("cutscene")?;
        self.until("the bench", |own| Ok(own.part::<AssemblyState>("horse").is_entered()))?;
        self.idle(1.2)?;
        let world = self.app.world_mut();
        for part in 0..world.query::<&LoosePart>().iter(world).count() {
            self.click_on(LoosePart(part), |own, thing| own.get::<Outlines>().selection() == Some(thing))?;
            if part == 3 {
                self.picture("assembly")?;
            }
            self.click_on(Slot(part), |own, _| own.get::<Outlines>().selection().is_none())?;
            self.until("a part to land", |own| {
                Ok(own.part::<AssemblyState>("horse").core().and_then(|core| core.slot_of(part)).is_some())
            })?;
        }
        Ok(())
    }

    /// Moves the physics hand over a point, at so many metres a second.
    fn claw_to(&mut self, point: Vec3, speed: f32) -> Done {
        self.until("the hand", |own| {
            let Some(left) = own.find::<Claw>().map(|claw| (point - claw.over()).xz()) else {
                return Ok(true);
            };
            own.send(Input::Motion(left.clamp_length_max(speed * super::FRAME) / Claw::PIXEL));
            Ok(left.length() < 0.005 || !own.get::<Travel>().is_here())
        })?;
        self.idle(0.2)
    }

    fn yard(&mut self) -> Done {
        self.picture("yard")?;
        self.talk("Tatters", &[KeyCode::Digit2])?;
        self.walk_to(0.0, 7.0)?;
        self.idle(0.5)?;
        self.hold(Action::Run, true);
        for fence in 0..5 {
            let at = self.place(&format!("fence {fence}"));
            self.until("a fence", |own| Ok(own.head_for(at.with_y(1.5), 1.2)))?;
            self.hold(Action::Forward, true);
            self.tap(Action::Jump)?;
            self.until("the far side", |own| {
                Ok(own.head().z < at.z
                    && own.find::<CharacterState>().is_some_and(|own| own.ground().is_some()))
            })?;
            if fence == 1 {
                self.picture("lane")?;
            }
        }
        self.walk_to(0.0, -20.5)?;
        self.hold(Action::Run, false);
        self.talk("Goose", &[KeyCode::Digit2])?;
        self.walk_to(0.0, -22.5)?;
        self.use_thing("table")?;
        self.idle(1.0)?;
        let basket = self.place("basket");
        self.until("the apples", |own| {
            let mut apples = (0..3).map(|number| own.place(&format!("apple {number}")));
            let Some(apple) = apples.find(|apple| apple.distance(basket) > 0.17) else { return Ok(true) };
            own.claw_to(apple, 1.2)?;
            own.hold(Action::Grab, true);
            own.idle(0.9)?;
            own.claw_to(basket, 1.0)?;
            own.hold(Action::Grab, false);
            own.idle(0.8).map(|()| false)
        })?;
        self.picture("sorting")?;
        self.until("the snails", |own| {
            let mut snails = (0..2).map(|number| own.place(&format!("snail {number}")));
            let Some(snail) = snails.find(|snail| snail.y > basket.y) else { return Ok(true) };
            own.claw_to(snail + vec3(0.15, 0.0, 0.02), 1.5)?;
            own.hold(Action::Jump, true);
            own.idle(0.35)?;
            own.claw_to(snail.with_x(-0.84), 2.5)?;
            own.hold(Action::Jump, false);
            own.idle(0.5).map(|()| false)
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
