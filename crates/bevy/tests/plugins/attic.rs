//! The attic, from its door to the finished horse, played with a keyboard and a mouse or a gamepad.

#[path = "../../examples/set/mod.rs"]
mod set;
#[path = "../../examples/attic/story.rs"]
mod story;

use bevy::{
    ecs::system::RunSystemOnce,
    input::{
        ButtonState,
        mouse::{MouseButtonInput, MouseMotion},
    },
    prelude::*,
};
use bevy_mod_outline::OutlineVolume;
use bevy_setpiece::{
    assembly::{AssemblyState, LoosePart, Slot},
    character::{Aim, PlayerControls},
    cutscene::CutsceneState,
    interaction::Focus,
    meshes::MeshWorld,
    save::Snapshot,
    seek::{HideAndSeek, Phase, SeekState},
    sequence::{Sequence, SequenceEvent},
    setpiece::curves::{turn_between, yaw_of},
    sound::{Sound, SoundPlugin, SoundState},
    viewer::Sightline,
};

use crate::{key, tap, wait};

const JUNK: [&str; 5] = ["trunk", "crates", "chair", "barrel", "drawers"];

pub struct Player {
    pub app: App,
    seed: u64,
    /// Whether each `save_point` goes on in a new app, and tears the old one down.
    reloads: bool,
}

pub fn attic(seed: u64) -> App {
    let mut app = crate::app(30, (SoundPlugin { records: true, ..default() }, story::Story { seed }));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app
}

impl Player {
    fn new(seed: u64, reloads: bool) -> Self {
        let mut player = Self::of(attic(seed));
        (player.seed, player.reloads) = (seed, reloads);
        player.click();
        player
    }

    /// Waits for a puzzle to be ready, and starts the clock.
    pub fn of(mut app: App) -> Self {
        wait(&mut app, |world| world.query::<&LoosePart>().iter(world).next().map(drop));
        (0..8).for_each(|_| app.update());
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        Self { app, seed: 0, reloads: false }
    }

    pub fn one<C: Component + Clone>(&mut self) -> C {
        let world = self.app.world_mut();
        world.query::<&C>().single(world).unwrap().clone()
    }

    pub fn named(&mut self, name: &str) -> Entity {
        let world = self.app.world_mut();
        world.query::<(Entity, &Name)>().iter(world).find(|(_, own)| own.as_str() == name).unwrap().0
    }

    pub fn having<C: Component + PartialEq>(&mut self, wanted: C) -> Entity {
        let world = self.app.world_mut();
        world.query::<(Entity, &C)>().iter(world).find(|(_, own)| **own == wanted).unwrap().0
    }

    pub fn middle(&mut self, thing: Entity) -> Vec3 {
        self.app
            .world_mut()
            .run_system_once(move |world: MeshWorld| {
                world.target(thing, world.bounds(thing)).unwrap().centre()
            })
            .unwrap()
    }

    pub fn idle(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        assert!(
            (0..900).any(|_| is_done(self) || {
                self.idle(1);
                false
            }),
            "seed {}: the player is stuck at {}",
            self.seed,
            self.app.world().resource::<Sightline>().head
        );
    }

    pub fn click(&mut self) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.app.world_mut().write_message(MouseButtonInput {
                button: MouseButton::Left,
                state,
                window: Entity::PLACEHOLDER,
            });
            self.idle(1);
        }
    }

    /// Turns to a point, walks if it is farther than so much, and says whether it is that near.
    fn head_for(&mut self, point: Vec3, near: f32) -> bool {
        let (offset, aim) = (point - self.app.world().resource::<Sightline>().head, self.one::<Aim>());
        let turn = vec2(-turn_between(aim.yaw, yaw_of(offset)), aim.pitch - offset.normalize().y.asin());
        self.app.world_mut().write_message(MouseMotion { delta: turn / PlayerControls::default().mouse });
        key(&mut self.app, KeyCode::KeyW, offset.xz().length() > near);
        offset.xz().length() <= near
    }

    fn walk_to(&mut self, x: f32, z: f32) {
        self.until(|own| own.head_for(vec3(x, 1.6, z), 0.3));
    }

    fn use_thing(&mut self, name: &str) -> Vec<SequenceEvent> {
        let thing = self.named(name);
        self.until(|own| {
            let middle = own.middle(thing);
            own.head_for(middle, 0.8);
            own.app.world().resource::<Focus>().current() == Some(thing)
        });
        key(&mut self.app, KeyCode::KeyW, false);
        tap(&mut self.app, KeyCode::KeyE)
    }

    /// The junk that the next giggle comes from.
    fn listen(&mut self) -> &'static str {
        let mut heard = None;
        self.until(|own| {
            let world = own.app.world_mut();
            let mut sounds = world.query::<(&Sound, &SoundState, &GlobalTransform)>();
            heard = sounds
                .iter(world)
                .find(|(sound, state, _)| sound.caption.contains("giggles") && state.order().is_some())
                .map(|own| own.2.translation());
            heard.is_some()
        });
        JUNK.into_iter()
            .min_by_key(|name| {
                Some(self.named(name)).map(|junk| (self.middle(junk).distance(heard.unwrap()) * 100.0) as u32)
            })
            .unwrap()
    }

    /// Moves the cursor on to a thing, as its outline shows, and turns the model if it must.
    pub fn point_at(&mut self, thing: Entity) {
        let mut tries = 0_u16;
        self.until(|own| {
            tries += 1;
            let (middle, sightline) = (own.middle(thing), *own.app.world().resource::<Sightline>());
            let pixel = sightline.pixel(sightline.view.project(middle).unwrap())
                + Vec2::from_angle(f32::from(tries)) * f32::from(tries % 8) * 4.0;
            let world = own.app.world_mut();
            world.query::<&mut Window>().single_mut(world).unwrap().set_cursor_position(Some(pixel));
            key(&mut own.app, KeyCode::ArrowRight, tries % 8 == 7);
            own.idle(2);
            key(&mut own.app, KeyCode::ArrowRight, false);
            own.idle(8);
            tries % 8 < 4
                && own.app.world().get::<OutlineVolume>(thing).is_some_and(|outline| outline.width >= 2.5)
        });
    }

    pub fn send(&mut self, part: usize, slot: usize) {
        for thing in [self.having(LoosePart(part)), self.having(Slot(slot))] {
            self.point_at(thing);
            self.click();
        }
    }

    /// Where all that has a name is, and whether it shows.
    fn tableau(&mut self) -> Vec<(String, bool, Vec3)> {
        let world = self.app.world_mut();
        let mut things =
            world.query_filtered::<(&Name, &InheritedVisibility, &GlobalTransform), Without<Sound>>();
        let mut all = Vec::from_iter(things.iter(world).map(|(name, shown, place)| {
            (name.to_string(), shown.get(), place.transform_point(Vec3::splat(0.1)))
        }));
        all.retain(|(_, is_shown, _)| *is_shown);
        all.push(("camera".into(), true, world.resource::<Sightline>().own.eye));
        all.sort_by(|a, b| a.0.cmp(&b.0).then(a.2.x.total_cmp(&b.2.x)));
        all
    }

    fn save_point(&mut self) {
        if !self.reloads {
            return;
        }
        let (saved, before) =
            (serde_json::to_string(&Snapshot::take(self.app.world_mut()).unwrap()).unwrap(), self.tableau());
        // Another seed, so that nothing can be right by being made again.
        let mut app = attic(self.seed + 100);
        serde_json::from_str::<Snapshot>(&saved).unwrap().restore(app.world_mut()).unwrap();
        let mut old = std::mem::replace(&mut self.app, Self::of(app).app);
        let world = old.world_mut();
        world.query::<&mut HideAndSeek>().single_mut(world).unwrap().shows_state = true;
        crate::despawning::demolish(old, saved.len() as u64);
        self.app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
        self.idle(2);
        self.app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(1.0);
        let after = self.tableau();
        assert_eq!(before.len(), after.len(), "{before:?} {after:?}");
        before
            .iter()
            .zip(&after)
            .for_each(|(a, b)| assert!(a.0 == b.0 && a.2.distance(b.2) < 0.12, "{a:?} became {b:?}"));
        if !self.one::<AssemblyState>().is_entered() {
            let world = self.app.world_mut();
            world.query::<&mut bevy::window::CursorOptions>().single_mut(world).unwrap().visible = false;
        }
    }

    fn play(&mut self) {
        let cellar = self.named("cellar door");
        assert_eq!(self.use_thing("cellar door"), [SequenceEvent::Locked(cellar)]);
        self.walk_to(0.0, 5.0);
        self.use_thing("attic door");
        self.idle(40);
        assert_eq!(self.one::<SeekState>().phase(), Phase::Waiting);
        self.walk_to(0.0, 1.0);
        for keepsake in ["bird", "music box", "drawing"] {
            self.walk_to(0.0, -1.0);
            let right = self.listen();
            if keepsake == "bird" {
                self.use_thing(JUNK.into_iter().find(|&name| name != right).unwrap());
                self.walk_to(0.0, -1.0);
            }
            self.use_thing(right);
            self.idle(16);
            self.save_point();
            self.idle(25);
            self.use_thing(keepsake);
            self.idle(20);
            if keepsake == "drawing" {
                self.save_point();
            }
            tap::<SequenceEvent>(&mut self.app, KeyCode::KeyE);
            self.idle(20);
        }
        self.until(|own| own.one::<CutsceneState>().seconds() > 4.0);
        self.save_point();
        self.until(|own| own.one::<AssemblyState>().is_entered());
        self.idle(30);
        for part in 0..7 {
            self.send(part, part);
            self.idle(24);
            if part == 3 {
                self.save_point();
            }
            self.until(|own| own.one::<AssemblyState>().core().unwrap().slot_of(part) == Some(part));
            if part == 1 {
                tap::<SequenceEvent>(&mut self.app, KeyCode::KeyQ);
                self.idle(35);
                self.walk_to(0.0, -1.0);
                self.use_thing("drawing");
                self.idle(20);
                tap::<SequenceEvent>(&mut self.app, KeyCode::KeyE);
                self.idle(20);
                self.walk_to(0.0, -1.0);
                self.use_thing("horse");
                self.idle(35);
            }
        }
        self.until(|own| own.app.world().resource::<Sightline>().is_free);
        self.save_point();
        assert_eq!(self.app.world().resource::<Sequence>().current(), Some("cellar"));
    }
}

#[test]
fn the_attic_plays_from_its_door_to_the_finished_horse_on_several_seeds() {
    (1..=3).for_each(|seed| Player::new(seed, false).play());
}

#[test]
fn saving_and_loading_in_mid_slide_mid_cutscene_and_mid_flight_loses_nothing() {
    Player::new(4, true).play();
}

#[test]
fn a_sliding_cover_pushes_the_player_who_can_still_walk() {
    let mut player = Player::new(1, false);
    let (body, trunk) = (player.named("player"), player.named("trunk"));
    let world = player.app.world_mut();
    world
        .query::<&mut SeekState>()
        .single_mut(world)
        .unwrap()
        .begin(&bevy_setpiece::seek::SeekConfig { greeting: 0.0, ..default() });
    // The trunk's front is at x = -2.8, and comes 0.35 m or more into the room.
    world.get_mut::<Transform>(body).unwrap().translation = vec3(-2.45, 0.0, 1.0);
    player.use_thing("trunk");
    player.idle(40);
    assert!(crate::physics::place_of(&player.app, trunk).distance(vec3(-2.75, 0.0, 0.2)) < 0.01);
    assert!(crate::physics::place_of(&player.app, body).distance(vec3(-2.45, 0.0, 1.0)) > 0.25);
    player.walk_to(0.0, 1.0);
}
