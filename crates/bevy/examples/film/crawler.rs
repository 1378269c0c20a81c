//! Films a stalk, a pounce and a leap in the crawler's example, with no window: `./x example crawler --film DIR`.

use std::path::Path;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_setpiece::{
    avian3d::prelude::{Collider, RigidBody},
    character::{Aim, FollowCamera},
    crawler::{Crawler, CrawlerPosture, CrawlerState, CrumbTrails, Prey},
    setpiece::{
        character::Look,
        curves::yaw_of,
        world::{Capsule, Purpose, World as _},
    },
    world::PhysicsWorld,
};

use crate::studio::{PATIENCE, Studio};

const SIZE: UVec2 = uvec2(400, 300);
const PLAYER: Vec3 = vec3(1.0, 0.0, 6.0);
const ROCKS: [Vec3; 2] = [vec3(40.0, 1.5, 0.0), vec3(46.0, 1.5, 0.0)];
const DEN: Vec3 = vec3(1.0, 0.0, -7.0);

#[derive(Deref, DerefMut)]
struct Film {
    #[deref]
    studio: Studio,
    camera: Entity,
    crawler: Entity,
    player: Entity,
}

pub fn shoot(scene: fn(&mut App), folder: &Path) -> Result {
    let mut film = Film::new(scene, folder)?;
    film.studio.until("its crumbs", |world| world.resource::<CrumbTrails>().are_laid())?;
    film.stalk()?;
    film.pounce()?;
    film.leap()
}

impl Film {
    fn new(scene: fn(&mut App), folder: &Path) -> Result<Self> {
        let mut studio = Studio::new(scene, folder, SIZE)?;
        let world = studio.app.world_mut();
        let crawler = world.query_filtered::<Entity, With<Crawler>>().single(world)?;
        let player = world.query_filtered::<Entity, With<Prey>>().single(world)?;
        let eyes = world.query_filtered::<Entity, With<FollowCamera>>().single(world)?;
        world.despawn(eyes);
        let figure = (
            Mesh3d(world.add_asset(Capsule3d::new(0.3, 1.2))),
            MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.25, 0.45, 0.8))),
            Transform::from_xyz(0.0, 0.9, 0.0),
        );
        world.entity_mut(player).remove::<Prey>().with_child(figure);
        let lamp = PointLight { intensity: 5.0e5, ..default() };
        let camera = world.spawn((Camera3d::default(), children![lamp])).id();
        studio.film_with(camera);
        Ok(Self { studio, camera, crawler, player })
    }

    fn stalk(&mut self) -> Result {
        self.put(self.player, PLAYER);
        self.put(self.crawler, DEN);
        self.wait(0.1);
        self.look(Vec3::Z);
        self.studio.app.world_mut().entity_mut(self.player).insert(Prey::default());
        self.lure(PLAYER);
        self.until_posture(CrawlerPosture::Stalk)?;
        for seconds in [0.5, 0.9, 0.9] {
            self.wait(seconds);
            self.frame(self.state().position(), self.state().rotation() * Vec3::NEG_Z, 3.6)?;
            self.picture("stalk")?;
        }
        self.until("a freeze", |film| {
            film.look(film.state().position() - PLAYER - Vec3::Y * 1.65);
            film.state().posture() != CrawlerPosture::Stalk
        })?;
        self.wait(0.4);
        self.frame(self.state().position(), self.state().rotation() * Vec3::NEG_Z, 3.6)?;
        self.picture("freeze")?;
        self.look(Vec3::Z);
        Ok(())
    }

    /// One from the ambush that the stalk led to, and one along the floor.
    fn pounce(&mut self) -> Result {
        for name in ["drop", "pounce"] {
            self.until_posture(CrawlerPosture::Rear)?;
            let (from, to) = (self.state().position(), PLAYER + Vec3::Y);
            self.frame(from.midpoint(to), to - from, 5.6)?;
            for seconds in [0.55, 0.27, 0.14, 0.4] {
                self.wait(seconds);
                self.picture(name)?;
            }
            self.put(self.crawler, PLAYER + vec3(0.6, 0.0, -4.6));
            self.wait(0.1);
        }
        Ok(())
    }

    /// Between two rocks outside the hall, in which crawling is always as quick.
    fn leap(&mut self) -> Result {
        let world = self.studio.app.world_mut();
        world.entity_mut(self.player).remove::<Prey>();
        let rock = Cuboid::new(2.0, 3.0, 2.0);
        let mesh = Mesh3d(world.add_asset(rock));
        let paint = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb_u8(150, 140, 122)));
        for top in ROCKS {
            let place = Transform::from_translation(top - Vec3::Y * rock.half_size.y);
            world.spawn((RigidBody::Static, Collider::from(rock), mesh.clone(), paint.clone(), place));
        }
        let [from, to] = ROCKS;
        let lamp = PointLight { intensity: 2.0e6, ..default() };
        world.spawn((lamp, Transform::from_translation(from.midpoint(to) + vec3(0.0, 4.0, -3.0))));
        self.wait(0.5);
        self.put(self.crawler, from + Vec3::Y);
        self.wait(1.0);
        self.lure(to);
        self.until_posture(CrawlerPosture::Crouch)?;
        self.frame(from.midpoint(to) + Vec3::Y * 0.4, to - from, 7.0)?;
        for seconds in [0.2, 0.25, 0.22, 0.35] {
            self.wait(seconds);
            self.picture("leap")?;
        }
        Ok(())
    }

    fn state(&self) -> &CrawlerState {
        self.app.world().get(self.crawler).expect("a crawler has its state")
    }

    fn lure(&mut self, to: Vec3) {
        if let Some(mut state) = self.studio.app.world_mut().get_mut::<CrawlerState>(self.crawler) {
            state.lure(to);
        }
    }

    fn put(&mut self, entity: Entity, place: Vec3) {
        self.studio.app.world_mut().entity_mut(entity).insert(Transform::from_translation(place));
    }

    fn look(&mut self, direction: Vec3) {
        let look = Look { yaw: yaw_of(direction), pitch: direction.normalize().y.asin() };
        self.studio.app.world_mut().entity_mut(self.player).insert(Aim(look));
    }

    fn until(&mut self, what: &str, is_done: impl Fn(&mut Self) -> bool) -> Result {
        for _ in 0..PATIENCE {
            if is_done(self) {
                return Ok(());
            }
            self.app.update();
        }
        Err(format!("the film waited in vain for {what}").into())
    }

    fn until_posture(&mut self, posture: CrawlerPosture) -> Result {
        self.until(&format!("{posture:?}"), |film| film.state().posture() == posture)
    }

    /// Puts the camera some metres from a subject, as square to its course as a clear view allows.
    fn frame(&mut self, subject: Vec3, course: Vec3, distance: f32) -> Result {
        const PLACES: u8 = 24;
        let find_place = move |world: PhysicsWorld| {
            let world = world.seen_by(Entity::PLACEHOLDER);
            let mut best = (f32::MIN, subject);
            for place in 0..PLACES {
                let turn =
                    Quat::from_rotation_y(f32::from(place) * std::f32::consts::TAU / f32::from(PLACES));
                let eye = (subject + turn * Vec3::X * distance).with_y(subject.y.clamp(1.5, 3.0));
                let way = (eye - subject).normalize();
                let hit = world.cast(Capsule::ball(subject, 0.35), way, distance, Purpose::Seeing.into());
                let free = hit.map_or(distance, |hit| hit.distance);
                let score = 3.0 * free / distance - way.dot(course.normalize()).abs();
                if score > best.0 {
                    best = (score, subject + way * free);
                }
            }
            best.1
        };
        let eye =
            self.studio.app.world_mut().run_system_once(find_place).map_err(|error| error.to_string())?;
        let place = Transform::from_translation(eye).looking_at(subject, Vec3::Y);
        self.studio.app.world_mut().entity_mut(self.camera).insert(place);
        Ok(())
    }
}
