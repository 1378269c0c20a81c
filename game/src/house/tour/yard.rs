//! The way through the yard.

use bevy::prelude::*;
use bevy_setpiece::{character::CharacterState, tracking::Hands};
use setpiece::Side;

use super::{Done, FRAME, bot::Bot};
use crate::house::{replay::Input, rooms::Claw, settings::Action, story::Story, travel::Travel};

/// Which of the lane's obstacles is ducked under. The rest are vaulted or climbed.
const BEAM: usize = 3;
/// Metres over the table of a tracked palm as it hovers, grips and slaps.
const HOVERING: f32 = 0.3;
const GRIPPING: f32 = 0.1;
const SLAPPING: f32 = 0.07;
/// The X that a slap ends at.
const TABLES_END: f32 = -0.84;

impl Bot {
    pub fn yard(&mut self) -> Done {
        if self.get::<Story>().step == 0 {
            self.run_the_lane()?;
        }
        self.go_to_the_table()?;
        self.sort()
    }

    fn run_the_lane(&mut self) -> Done {
        self.picture("yard")?;
        self.talk("Tatters", &[1])?;
        self.walk_to(0.0, 7.0)?;
        self.idle(0.5)?;
        self.hold(Action::Run, true);
        self.moment("lane");
        for number in 0..5 {
            self.pass_obstacle(number)?;
        }
        self.walk_to(0.0, -20.5)?;
        self.hold(Action::Run, false);
        self.talk("Goose", &[1])
    }

    fn go_to_the_table(&mut self) -> Done {
        self.walk_to(0.0, -22.5)?;
        if self.has_only_hands() {
            self.walk_to(0.0, -23.4)?;
            self.face(self.place("basket").with_x(0.0))?;
        } else {
            self.use_thing("table")?;
        }
        self.idle(1.0)
    }

    fn pass_obstacle(&mut self, number: usize) -> Done {
        // It looks down to where its hand will go, as a runner does.
        let at = self.place(&format!("fence {number}")).with_y(if number < BEAM { 1.15 } else { 1.5 });
        self.until("an obstacle", |bot| bot.head_for(at, 1.4))?;
        if self.has_only_hands() {
            return self.walk_to(at.x, at.z - 1.5);
        }
        self.hold(Action::Forward, true);
        self.hold(Action::Crouch, number == BEAM);
        if number != BEAM {
            self.idle(2.0 * FRAME)?;
            self.tap(Action::Jump)?;
        }
        if number == 1 {
            self.idle(2.0 * FRAME)?;
            self.picture("lane")?;
        }
        self.until("the far side", |bot| {
            let is_down = bot.find::<CharacterState>().is_some_and(|body| body.ground().is_some());
            Ok(bot.head().z < at.z - 0.6 && is_down)
        })?;
        self.hold(Action::Crouch, false);
        Ok(())
    }

    fn sort(&mut self) -> Done {
        let basket = self.place("basket");
        self.until("the apples", |bot| {
            let mut apples = (0..3).map(|number| bot.place(&format!("apple {number}")));
            let Some(apple) = apples.find(|apple| apple.distance(basket) > 0.17) else { return Ok(true) };
            if bot.has_only_hands() {
                bot.lift(apple, basket)?
            } else {
                bot.claw(apple, basket)?
            }
            bot.idle(0.8)?;
            Ok(false)
        })?;
        self.picture("sorting")?;
        self.until("the snails", |bot| {
            let mut snails = (0..2).map(|number| bot.place(&format!("snail {number}")));
            let Some(snail) = snails.find(|snail| snail.y > basket.y) else { return Ok(true) };
            let beside = snail + vec3(0.15, 0.0, 0.02);
            if bot.has_only_hands() {
                bot.palm_to(beside.with_y(basket.y + HOVERING), true, 1.5)?;
                bot.palm_to(beside.with_y(basket.y + SLAPPING), true, 1.0)?;
                bot.palm_to(vec3(TABLES_END, basket.y + SLAPPING, beside.z), true, 2.5)?;
                bot.palm_to(vec3(TABLES_END, basket.y + HOVERING, beside.z), true, 1.5)?;
            } else {
                bot.claw_to(beside, 1.5)?;
                bot.hold(Action::Jump, true);
                bot.idle(0.35)?;
                bot.claw_to(snail.with_x(TABLES_END), 2.5)?;
                bot.hold(Action::Jump, false);
            }
            bot.idle(0.5)?;
            Ok(!bot.get::<Travel>().is_here())
        })
    }

    /// Moves the claw over a point, at so many metres a second.
    fn claw_to(&mut self, point: Vec3, speed: f32) -> Done {
        self.until("the hand", |bot| {
            let Some(left) = bot.find::<Claw>().map(|claw| (point - claw.over()).xz()) else {
                return Ok(true);
            };
            bot.send(Input::Motion(left.clamp_length_max(speed * FRAME) / Claw::PIXEL));
            Ok(left.length() < 0.005 || !bot.get::<Travel>().is_here())
        })?;
        self.idle(0.2)
    }

    fn claw(&mut self, apple: Vec3, basket: Vec3) -> Done {
        self.claw_to(apple, 1.2)?;
        self.hold(Action::Grab, true);
        self.idle(0.9)?;
        self.claw_to(basket, 1.0)?;
        self.hold(Action::Grab, false);
        Ok(())
    }

    /// Moves the right palm to a point, at so many metres a second. It is on edge, or else face down.
    fn palm_to(&mut self, point: Vec3, is_on_edge: bool, speed: f32) -> Done {
        let turn = Quat::from_rotation_z(if is_on_edge { 0.0 } else { std::f32::consts::FRAC_PI_2 });
        self.until("its hand", |bot| {
            let pose = bot.get::<Hands>().0[Side::Right].pose.unwrap_or_default();
            let next = Vec3::from(pose.translation).move_towards(point, speed * FRAME);
            bot.pose(|hands, into| {
                hands[1].pose = into * Isometry3d::new(next, pose.rotation.slerp(turn, 0.3))
            });
            Ok(next.distance(point) < 0.002 || !bot.get::<Travel>().is_here())
        })?;
        self.idle(0.2)
    }

    fn lift(&mut self, apple: Vec3, basket: Vec3) -> Done {
        // The fingers close a little ahead of the palm.
        let over = |point: Vec3, height: f32| vec3(point.x, basket.y + height, point.z + 0.025);
        self.palm_to(over(apple, HOVERING), false, 1.2)?;
        self.palm_to(over(apple, GRIPPING), false, 0.8)?;
        self.pose(|hands, _| hands[1].trigger = true);
        self.idle(0.3)?;
        self.palm_to(over(apple, HOVERING), false, 0.8)?;
        self.palm_to(over(basket, HOVERING), false, 1.0)?;
        self.pose(|hands, _| hands[1].trigger = false);
        Ok(())
    }
}
