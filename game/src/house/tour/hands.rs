//! How the tour scales, carries and twists: with the mouse's stand-in hands, or with two of its own.

use bevy::prelude::*;
use bevy_setpiece::{
    rewind::RewindClock,
    tracking::{Grasp, Hands},
    viewer::Sightline,
};
use setpiece::curves::{turn_between, yaw_of};

use super::{Done, FRAME, bot::Bot, monado::Monado};
use crate::house::settings::Action;

/// Where each hand rests, from the head as it would be if level.
const REST: [Vec3; 2] = [vec3(-0.1, -0.25, -0.35), vec3(0.3, -0.25, -0.35)];
/// Frames in which it turns to carry a load somewhere.
const TURNING: u32 = 30;

#[derive(Clone, Copy, Default)]
pub struct Hand {
    /// From the level head.
    pub pose: Isometry3d,
    pub trigger: bool,
    pub button: bool,
    pub stick: Vec2,
}

pub struct Pair {
    pub hands: [Hand; 2],
    /// Radians that the head looks up.
    pub pitch: f32,
    /// With none, they are written straight into [`Hands`].
    pub headset: Option<Monado>,
}

fn level_head(sightline: &Sightline) -> Isometry3d {
    Isometry3d::new(sightline.head, Quat::from_rotation_y(yaw_of(sightline.own.rotation * Vec3::NEG_Z)))
}

impl Pair {
    pub fn new(has_headset: bool) -> Result<Self, String> {
        Ok(Self {
            hands: Self::at_rest(),
            pitch: 0.0,
            headset: has_headset.then(Monado::connect).transpose()?,
        })
    }

    pub fn at_rest() -> [Hand; 2] {
        REST.map(|at| Hand { pose: at.into(), ..default() })
    }

    pub fn send(&mut self, world: &mut World) -> Done {
        if let Some(headset) = &mut self.headset {
            return headset.send(self.pitch, self.hands);
        }
        let head = level_head(world.resource());
        for (tracked, hand) in world.resource_mut::<Hands>().iter_mut().zip(self.hands) {
            tracked.pose = Some(head * hand.pose);
            tracked.trigger = hand.trigger;
            tracked.button = hand.button;
            tracked.stick = Some(hand.stick);
        }
        Ok(())
    }
}

impl Bot {
    /// Whether it plays with no keys at all. Through a runtime it still walks by them.
    pub fn has_only_hands(&self) -> bool {
        self.pair.as_ref().is_some_and(|pair| pair.headset.is_none())
    }

    /// Presses something of the right hand's, and lets it go.
    pub fn flick(&mut self, set: impl Fn(&mut Hand, bool)) -> Done {
        for is_down in [true, false] {
            self.pose(|hands, _| set(&mut hands[1], is_down));
            self.idle(2.0 * FRAME)?;
        }
        Ok(())
    }

    /// Changes the hands, given the level head's inverse. False if it has none.
    pub fn pose(&mut self, change: impl FnOnce(&mut [Hand; 2], Isometry3d)) -> bool {
        let into = level_head(self.get()).inverse();
        self.pair.as_mut().map(|pair| change(&mut pair.hands, into)).is_some()
    }

    fn let_go(&mut self) -> Done {
        self.pose(|hands, _| hands.iter_mut().for_each(|hand| hand.trigger = false));
        [Action::Grab, Action::Shrink, Action::Grow].into_iter().for_each(|action| self.hold(action, false));
        self.idle(0.2)?;
        self.pose(|hands, _| *hands = Pair::at_rest());
        self.idle(0.5)
    }

    pub fn scale(&mut self, name: &str, size: f32, mut picture: Option<&str>) -> Done {
        let (at, was) = (self.place(name), self.part::<Transform>(name).scale.x);
        let way = (size - was).signum();
        self.face(at)?;
        for hand in 0..2 {
            self.pose(|hands, into| {
                let aim = Transform::from_translation(REST[0])
                    .looking_at((into * Vec3A::from(at)).into(), Vec3::Y)
                    .to_isometry();
                (hands[0].pose, hands[1].pose.translation.x) = (aim, if way > 0.0 { 0.05 } else { 0.6 });
                hands[hand].trigger = true;
            });
            self.idle(0.2)?;
        }
        self.until(&format!("`{name}` to come to its size"), |own| {
            let now = own.part::<Transform>(name).scale.x;
            if !own.pose(|hands, _| hands[1].pose.translation.x += 0.25 * way * FRAME) {
                own.hold(if way > 0.0 { Action::Grow } else { Action::Shrink }, true);
            }
            picture.take_if(|_| (now - was) / (size - was) > 0.5).map_or(Ok(()), |name| own.picture(name))?;
            Ok((now - size) * way > 0.0)
        })
        .map_err(|why| {
            format!("{why}, which is {} at {}", self.part::<Transform>(name).scale.x, self.place(name))
        })?;
        self.let_go()
    }

    fn take_hold(&mut self, name: &str, at: Vec3) -> Done {
        self.approach(at, 1.1)?;
        self.face(at)?;
        self.pose(|hands, into| hands[1].pose = into * Isometry3d::from(at));
        self.idle(0.2)?;
        if !self.pose(|hands, _| hands[1].trigger = true) {
            self.hold(Action::Grab, true);
        }
        self.until(&format!("a hold on `{name}`"), |own| {
            Ok(own.get::<Grasp>().held()[1] == Some(own.node(name)))
        })
    }

    /// Carries a thing by way of some points, and lets go of it at the last.
    pub fn carry(&mut self, name: &str, way: &[Vec3]) -> Done {
        self.take_hold(name, self.place(name))?;
        let mut facing = (self.place(name) - self.head()).normalize();
        for (index, &to) in way.iter().enumerate() {
            // It turns slowly enough for the load to keep up.
            for _ in 0..TURNING {
                let (height, wanted) = (to.y - self.head().y, (to - self.head()).normalize());
                self.pose(|hands, _| {
                    hands[1].pose.translation = hands[1].pose.translation.lerp(vec3a(0.0, height, -1.0), 0.15)
                });
                let turn = turn_between(yaw_of(facing), yaw_of(wanted)).clamp(-0.12, 0.12);
                facing =
                    (Quat::from_rotation_y(turn) * facing).with_y(facing.y.lerp(wanted.y, 0.2)).normalize();
                self.look_at(self.head() + facing);
                self.idle(0.0)?;
            }
            let reach = if self.pair.is_some() { 1.1 } else { 0.9 };
            self.approach(to, if index + 1 < way.len() { 1.2 } else { reach })?;
        }
        self.idle(0.4)?;
        self.let_go()
    }

    pub fn rewind(&mut self, name: &str) -> Done {
        self.take_hold(name, self.place(name) + Vec3::Z * 0.05)?;
        self.until("the clock's start", |own| {
            if !own.pose(|hands, _| {
                hands[1].pose.rotation = Quat::from_rotation_z(3.0 * FRAME) * hands[1].pose.rotation
            }) {
                own.hold(Action::Shrink, true);
            }
            Ok(!own.part::<RewindClock>(name).is_running)
        })?;
        self.let_go()
    }
}
