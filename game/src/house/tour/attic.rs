//! The way through the attic.

use bevy::prelude::*;
use bevy_setpiece::{
    assembly::{AssemblyState, LoosePart, Slot},
    cutscene::CutsceneState,
    interaction::Outlines,
    seek::{HidingSpot, Phase, SeekState},
    sound::{Sound, SoundState},
    viewer::Sightline,
};

use super::{Done, bot::Bot};
use crate::house::{replay::Input, settings::Action, story::Story};

/// Where the right hand points from, in front of the level head.
const POINTING_HAND: Vec3 = vec3(0.2, -0.2, -0.4);

impl Bot {
    /// The hiding spot that the next giggle comes from.
    fn listen(&mut self) -> Result<String, String> {
        let mut heard = Vec3::ZERO;
        self.until("a giggle", |bot| {
            let world = bot.app.world_mut();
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

    /// Puts the cursor on a point, or points at it, and then moves aside by some shares of the screen.
    fn point_at(&mut self, point: Vec3, aside: Vec2) {
        let sightline = *self.get::<Sightline>();
        let has_pointed = self.pose(|hands, into| {
            let target = Vec3::from(into * Vec3A::from(point)) + aside.extend(0.0);
            hands[1].pose =
                Transform::from_translation(POINTING_HAND).looking_at(target, Vec3::Y).to_isometry();
        });
        if has_pointed {
            self.look_at(point);
        } else {
            let pixel = sightline.pixel(sightline.view.project(point).unwrap_or_default());
            self.send(Input::Cursor(pixel / sightline.screen + aside));
        }
    }

    fn turn_the_horse(&mut self) -> Done {
        if self.pair.is_none() {
            self.send(Input::Key(KeyCode::ArrowRight, true));
            self.idle(0.2)?;
            self.send(Input::Key(KeyCode::ArrowRight, false));
            return self.idle(0.5);
        }
        let over_it = self.place("horse") + Vec3::Y * 0.5;
        for step in 0..=8_u8 {
            self.point_at(over_it, Vec2::X * f32::from(step) * 0.02);
            self.pose(|hands, _| hands[1].trigger = (1..8).contains(&step));
            self.idle(0.05)?;
        }
        self.idle(0.5)
    }

    /// Clicks on and around a thing, and turns the model now and then, until that has done what it should.
    fn click_on<C: Component + PartialEq>(
        &mut self,
        wanted: C,
        has_worked: impl Fn(&Self, Entity) -> bool,
    ) -> Done {
        let world = self.app.world_mut();
        let mut things = world.query::<(Entity, &C)>();
        let (thing, _) =
            things.iter(world).find(|(_, found)| **found == wanted).ok_or("the horse lacks a part")?;
        for tries in 0..120_u8 {
            let middle = self.middle(thing);
            let aside = Vec2::from_angle(f32::from(tries)) * f32::from(tries % 4) * 0.008;
            self.point_at(middle, aside);
            self.idle(0.0)?;
            if self.pair.is_some() {
                // Its head has turned, and has carried its hand along.
                self.point_at(middle, aside);
                self.idle(0.1)?;
            }
            if self.get::<Outlines>().is_hovered(thing) {
                self.tap(if self.pair.is_some() { Action::Grab } else { Action::Use })?;
            }
            if has_worked(self, thing) {
                return Ok(());
            }
            if tries % 4 == 3 {
                self.turn_the_horse()?;
            }
        }
        Err(format!("it cannot click on {thing}"))
    }

    pub fn attic(&mut self) -> Done {
        if self.get::<Story>().step == 0 && self.part::<SeekState>("doorway").phase() != Phase::Over {
            self.seek()?;
        }
        self.mend()
    }

    fn seek(&mut self) -> Done {
        self.walk_to(0.0, 1.6)?;
        self.picture("attic")?;
        for keepsake in ["bird", "music box", "handprint", "drawing"] {
            self.walk_to(0.0, -1.0)?;
            let spot = self.listen()?;
            self.use_thing(&spot)?;
            self.until("the keepsake", |bot| {
                Ok(matches!(bot.part::<SeekState>("doorway").phase(), Phase::Found(_)))
            })?;
            self.idle(1.3)?;
            self.inspect(keepsake, (keepsake == "drawing").then_some("drawing"))?;
        }
        let played = |bot: &Self| bot.part::<CutsceneState>("to the bench").seconds();
        self.until("the cutscene", |bot| Ok(played(bot) > 2.4))?;
        self.moment("horse");
        self.until("the horse's flight", |bot| Ok(played(bot) > 3.6))?;
        self.picture("cutscene")
    }

    fn mend(&mut self) -> Done {
        if self.part::<CutsceneState>("to the bench").is_over()
            && !self.part::<AssemblyState>("horse").is_entered()
        {
            self.use_thing("horse")?;
        }
        self.until("the bench", |bot| Ok(bot.part::<AssemblyState>("horse").is_entered()))?;
        self.idle(1.2)?;
        let world = self.app.world_mut();
        for part in 0..world.query::<&LoosePart>().iter(world).count() {
            let is_placed = |bot: &Self| {
                bot.part::<AssemblyState>("horse").core().and_then(|core| core.slot_of(part)).is_some()
            };
            if is_placed(self) {
                continue;
            }
            self.click_on(LoosePart(part), |bot, thing| bot.get::<Outlines>().selection() == Some(thing))?;
            if part == 3 {
                self.picture("assembly")?;
            }
            self.click_on(Slot(part), |bot, _| bot.get::<Outlines>().selection().is_none())?;
            self.until("a part to land", |bot| Ok(is_placed(bot)))?;
        }
        Ok(())
    }
}
