//! A player made of code: what it can see, and how it moves. It changes nothing but through a device.

use std::{
    collections::BTreeSet,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    sync::mpsc,
};

use bevy::{
    camera::RenderTarget,
    ecs::system::RunSystemOnce,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use bevy_setpiece::{
    character::{Aim, PlayerControls},
    interaction::Focus,
    meshes::MeshWorld,
    viewer::{Sightline, Viewer},
};
use serde_json::{Value, json};
use setpiece::{
    curves::{turn_between, yaw_of},
    world::{Capsule, Purpose, World},
};

use super::{
    Done, FRAME,
    film::Film,
    hands::Pair,
    monado,
    sleep::{self, Drawing},
    timing::Timing,
};
use crate::{
    Flags,
    house::{
        guide::Guide,
        replay::Input,
        settings::{Action, Settings},
        travel::{Nodes, Travel},
    },
    screen::{canvas, open_log, write_picture},
};

/// Seconds after which it gives up on one thing.
const PATIENCE: f32 = 40.0;
/// Frames that are drawn before a picture, for layout and pipelines to settle.
const WARM_UP: u32 = 2;

pub struct Bot {
    pub app: App,
    /// With none it uses the mouse.
    pub pair: Option<Pair>,
    pub pictures: u32,
    /// How often it has used a key, a mouse button or the cursor.
    pub presses: u32,
    pub folder: PathBuf,
    /// Whether the screen has gone dark since this was last cleared, as it does when the player is caught.
    pub has_blacked_out: bool,
    pub timing: Timing,
    pub film: Film,
    /// Whether it films, and so takes no pictures, which would halt it in mid-scene.
    is_filming: bool,
    log: File,
    /// What is drawn on, by the camera or by each eye, with what that adds to a picture's name.
    pub targets: Vec<(&'static str, RenderTarget)>,
    held: BTreeSet<Action>,
    frames: u32,
    goal: String,
}

impl Bot {
    pub fn new(mut app: App, folder: &Path, flags: &Flags) -> Result<Self, String> {
        let image = RenderTarget::from(canvas(&mut app, flags.width));
        let world = app.world_mut();
        world
            .query_filtered::<&mut RenderTarget, With<Viewer>>()
            .iter_mut(world)
            .for_each(|mut own| *own = image.clone());
        app.finish();
        sleep::add(&mut app);
        app.cleanup();
        let targets = match (flags.blind, flags.xr) {
            (true, _) => Vec::new(),
            (_, true) => monado::eyes().into(),
            _ => vec![("", image)],
        };
        let pair = (flags.two_hands || flags.xr).then(|| Pair::new(flags.xr)).transpose()?;
        Ok(Self {
            app,
            pair,
            pictures: 0,
            presses: 0,
            has_blacked_out: false,
            folder: folder.into(),
            timing: default(),
            film: Film::of(&flags.film),
            is_filming: !flags.film.is_empty(),
            log: open_log(folder)?,
            targets,
            held: default(),
            frames: 0,
            goal: String::new(),
        })
    }

    pub fn seconds(&self) -> f32 {
        self.frames as f32 * FRAME
    }

    pub fn note(&mut self, mut entry: Value) -> Done {
        entry["t"] = (f64::from(self.seconds() * 10.0).round() / 10.0).into();
        writeln!(self.log, "{entry}").map_err(|error| format!("{}: {error}", self.folder.display()))
    }

    pub fn idle(&mut self, seconds: f32) -> Done {
        for _ in 0..(seconds / FRAME).ceil().max(1.0) as u32 {
            self.pair.as_mut().map_or(Ok(()), |pair| pair.send(self.app.world_mut()))?;
            self.roll_film();
            self.timing.update(&mut self.app);
            self.frames += 1;
            self.has_blacked_out |= self.get::<Travel>().dark > 0.9;
            let goal =
                String::from_iter(self.get::<Guide>().goal().chars().filter(|own| !own.is_ascii_digit()));
            if !goal.is_empty() && std::mem::replace(&mut self.goal, goal) != self.goal {
                self.note(
                    json!({ "event": "goal", "text": self.get::<Guide>().goal(), "position": self.head() }),
                )?;
            }
        }
        Ok(())
    }

    pub fn until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> Result<bool, String>) -> Done {
        let began = self.seconds();
        while !is_done(self)? {
            if self.seconds() > began + PATIENCE {
                return Err(format!("at {}, it waited in vain for {what}", self.head()));
            }
            self.idle(0.0)?;
        }
        Ok(())
    }

    /// Whether it draws or not, the same time goes by, so that a blind tour keeps the same pace.
    pub fn picture(&mut self, name: &str) -> Done {
        if self.is_filming {
            return Ok(());
        }
        self.app.world_mut().resource_mut::<Drawing>().is_on = !self.targets.is_empty();
        self.idle(WARM_UP as f32 * FRAME)?;
        let (sender, written) = mpsc::channel();
        self.pictures += u32::from(!self.targets.is_empty());
        for (suffix, target) in self.targets.clone() {
            let file = format!("{:02}-{name}{suffix}.png", self.pictures);
            self.note(json!({ "event": "picture", "file": file }))?;
            let (sender, path) = (sender.clone(), self.folder.join(file));
            self.app.world_mut().spawn(Screenshot(target)).observe(move |taken: On<ScreenshotCaptured>| {
                _ = sender.send(write_picture(&taken.image, &path))
            });
        }
        self.idle(0.0)?;
        self.app.world_mut().resource_mut::<Drawing>().is_last = true;
        self.idle(0.0)?;
        self.app.insert_resource(Drawing::default());
        self.idle(3.0 * FRAME)?;
        for _ in 0..self.targets.len() {
            self.until("a picture", |_| written.try_recv().ok().transpose().map(|own| own.is_some()))?;
        }
        Ok(())
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn node(&self, name: &str) -> Entity {
        self.get::<Nodes>()[name]
    }

    pub fn part<C: Component>(&self, name: &str) -> &C {
        self.app
            .world()
            .get(self.node(name))
            .unwrap_or_else(|| panic!("`{name}` has no {}", std::any::type_name::<C>()))
    }

    /// The first of its kind.
    pub fn find<C: Component>(&self) -> Option<&C> {
        self.app.world().try_query::<&C>()?.iter(self.app.world()).next()
    }

    pub fn place(&self, name: &str) -> Vec3 {
        self.part::<GlobalTransform>(name).translation()
    }

    pub fn middle(&mut self, thing: Entity) -> Vec3 {
        let middle = move |world: MeshWorld| Some(world.target(thing, world.bounds(thing))?.centre());
        self.app.world_mut().run_system_once(middle).ok().flatten().unwrap_or_default()
    }

    pub fn sees(&mut self, point: Vec3) -> bool {
        let (head, (way, reach)) = (self.head(), (point - self.head()).normalize_and_length());
        self.app
            .world_mut()
            .run_system_once(move |world: MeshWorld| {
                world.cast(Capsule::ball(head, 0.0), way, reach, Purpose::Seeing.into()).is_none()
            })
            .unwrap_or(false)
    }

    pub fn head(&self) -> Vec3 {
        self.get::<Sightline>().head
    }

    pub fn send(&mut self, input: Input) {
        // Under two hands, the mouse's motion stands for the neck.
        self.presses += u32::from(!matches!(input, Input::Motion(_)));
        input.send(self.app.world_mut());
    }

    pub fn hold(&mut self, action: Action, is_down: bool) {
        let is_change = if is_down { self.held.insert(action) } else { self.held.remove(&action) };
        if is_change && !self.has_only_hands() {
            self.send(Input::Key(self.get::<Settings>().key(action), is_down));
        }
    }

    pub fn press(&mut self, key: KeyCode) -> Done {
        [true, false].into_iter().try_for_each(|is_down| {
            self.send(Input::Key(key, is_down));
            self.idle(0.0)
        })
    }

    pub fn tap(&mut self, action: Action) -> Done {
        match action {
            _ if !self.has_only_hands() => self.press(self.get::<Settings>().key(action)),
            Action::Grab => self.flick(|hand, is_down| hand.trigger = is_down),
            Action::Use => self.flick(|hand, is_down| hand.button = is_down),
            _ => Err(format!("its hands have no way to {action:?}")),
        }
    }

    pub fn look_at(&mut self, point: Vec3) {
        let (Some(&aim), Some(controls)) = (self.find::<Aim>(), self.find::<PlayerControls>()) else {
            return;
        };
        let (way, mouse) = ((point - self.head()).normalize_or(Vec3::NEG_Z), controls.mouse);
        self.pair.iter_mut().for_each(|pair| pair.pitch = way.y.asin());
        self.send(Input::Motion(vec2(-turn_between(aim.yaw, yaw_of(way)), aim.pitch - way.y.asin()) / mouse));
    }

    /// Turns to a point, goes towards it if it is farther than so much, and says whether it was that near.
    pub fn head_for(&mut self, point: Vec3, near: f32) -> Result<bool, String> {
        let is_near = (point - self.head()).xz().length() <= near;
        self.look_at(point);
        self.hold(Action::Forward, !is_near);
        if !is_near && self.has_only_hands() {
            self.teleport_towards(point, near)?;
        }
        Ok(is_near)
    }

    pub fn approach(&mut self, point: Vec3, near: f32) -> Done {
        self.until(&format!("the way to {point}"), |bot| bot.head_for(point, near))?;
        self.idle(0.15)
    }

    pub fn walk_to(&mut self, x: f32, z: f32) -> Done {
        self.approach(vec3(x, self.head().y, z), 0.25)
    }

    pub fn face(&mut self, point: Vec3) -> Done {
        self.look_at(point);
        self.idle(0.1)
    }

    /// Walks up to a thing until its prompt shows.
    pub fn reach(&mut self, name: &str) -> Done {
        let thing = self.node(name);
        self.until(&format!("the prompt of `{name}`"), |own| {
            let middle = own.middle(thing);
            own.head_for(middle, if own.has_only_hands() { 1.2 } else { 0.8 })?;
            Ok(own.get::<Focus>().current() == Some(thing))
        })?;
        self.hold(Action::Forward, false);
        self.idle(0.0)
    }

    pub fn use_thing(&mut self, name: &str) -> Done {
        self.reach(name)?;
        self.tap(Action::Use)
    }

    /// Picks it up, and puts it back.
    pub fn inspect(&mut self, name: &str, picture: Option<&str>) -> Done {
        self.use_thing(name)?;
        self.idle(0.7)?;
        picture.map_or(Ok(()), |name| self.picture(name))?;
        self.tap(Action::Use)?;
        self.idle(0.7)
    }
}
