//! Films a stalk, a pounce and a leap in the crawler's example, with no window: `./x example crawler --film DIR`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{
    camera::RenderTarget,
    ecs::system::RunSystemOnce,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, save_to_disk},
    },
    time::TimeUpdateStrategy,
    winit::WinitPlugin,
};
use bevy_setpiece::{
    character::{Aim, FollowCamera},
    crawler::{Crawler, CrawlerPosture, CrawlerState, CrumbTrails, Prey},
    setpiece::{
        character::Look,
        curves::yaw_of,
        world::{Capsule, Purpose, World as _},
    },
    world::PhysicsWorld,
};

/// One of Bevy's fixed steps.
const STEP: Duration = Duration::from_micros(15_625);
const SIZE: UVec2 = uvec2(400, 300);
/// The most steps that it waits for anything.
const PATIENCE: u32 = 6000;
/// Frames that are drawn before a picture, for shadows and materials to be ready.
const WARM_UP: u32 = 3;
const PLAYER: Vec3 = vec3(1.0, 0.0, 6.0);
const DEN: Vec3 = vec3(1.0, 0.0, -7.0);

struct Film {
    app: App,
    folder: PathBuf,
    camera: Entity,
    image: Handle<Image>,
    crawler: Entity,
    player: Entity,
    pictures: u32,
}

pub fn shoot(scene: fn(&mut App), folder: &Path) -> Result {
    std::fs::create_dir_all(folder)?;
    let mut film = Film::new(scene, folder)?;
    film.until("its crumbs", |film| film.app.world().resource::<CrumbTrails>().are_laid())?;
    film.stalk()?;
    film.pounce()?;
    film.leap()
}

impl Film {
    fn new(scene: fn(&mut App), folder: &Path) -> Result<Self> {
        let mut app = App::new();
        let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let plugins =
            DefaultPlugins.set(renderer).disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>();
        app.add_plugins((plugins, scene)).insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        app.finish();
        app.cleanup();
        app.update();

        let world = app.world_mut();
        let crawler = world.query_filtered::<Entity, With<Crawler>>().single(world)?;
        let player = world.query_filtered::<Entity, With<Prey>>().single(world)?;
        let eyes = world.query_filtered::<Entity, With<FollowCamera>>().single(world)?;
        world.despawn(eyes);
        let figure = (
            Mesh3d(world.add_asset(Capsule3d::new(0.3, 1.2))),
            MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.25, 0.45, 0.8))),
            Transform::from_xyz(0.0, 0.9, 0.0),
        );
        world.entity_mut(player).remove::<Prey>().insert(Visibility::Inherited).with_child(figure);
        let image =
            world.add_asset(Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None));
        let lamp = PointLight { intensity: 5.0e5, ..default() };
        let lens = (
            Camera3d::default(),
            Camera { is_active: false, ..default() },
            RenderTarget::from(image.clone()),
        );
        let camera = world.spawn((lens, children![lamp])).id();
        Ok(Self { app, folder: folder.into(), camera, image, crawler, player, pictures: 0 })
    }

    fn stalk(&mut self) -> Result {
        self.put(self.player, PLAYER);
        self.put(self.crawler, DEN);
        self.wait(0.1);
        self.look(Vec3::Z);
        self.app.world_mut().entity_mut(self.player).insert(Prey::default());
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

    /// The leap that goes farthest on the level.
    fn leap(&mut self) -> Result {
        self.app.world_mut().entity_mut(self.player).remove::<Prey>();
        let crumbs =
            self.app.world().resource::<CrumbTrails>().iter().next().ok_or("there are no crumbs")?.all();
        let leaps = crumbs
            .iter()
            .flat_map(|crumb| crumb.leaps().map(|landing| [crumb.position, crumbs[landing].position]));
        let span = |[from, to]: &[Vec3; 2]| from.xz().distance(to.xz());
        let [from, to] = leaps.max_by(|a, b| span(a).total_cmp(&span(b))).ok_or("there are no leaps")?;
        self.wait(2.0);
        self.put(self.crawler, from);
        self.wait(0.05);
        self.lure(to);
        self.until_posture(CrawlerPosture::Crouch)?;
        self.frame(from.midpoint(to), to - from, 5.6)?;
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
        if let Some(mut state) = self.app.world_mut().get_mut::<CrawlerState>(self.crawler) {
            state.lure(to);
        }
    }

    fn put(&mut self, entity: Entity, place: Vec3) {
        self.app.world_mut().entity_mut(entity).insert(Transform::from_translation(place));
    }

    fn look(&mut self, direction: Vec3) {
        let look = Look { yaw: yaw_of(direction), pitch: direction.normalize().y.asin() };
        self.app.world_mut().entity_mut(self.player).insert(Aim(look));
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP.as_secs_f32()).round() as u32 {
            self.app.update();
        }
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
        let eye = self.app.world_mut().run_system_once(find_place).map_err(|error| error.to_string())?;
        let place = Transform::from_translation(eye).looking_at(subject, Vec3::Y);
        self.app.world_mut().entity_mut(self.camera).insert(place);
        Ok(())
    }

    /// Stops time, and draws until the picture is written.
    fn picture(&mut self, name: &str) -> Result {
        self.pictures += 1;
        let path = self.folder.join(format!("{:02}-{name}.png", self.pictures));
        info!("{:?} at {}", self.state().posture(), self.state().position());
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        self.draw(true);
        for _ in 0..WARM_UP {
            self.app.update();
        }
        let shot = self
            .app
            .world_mut()
            .spawn(Screenshot::image(self.image.clone()))
            .observe(save_to_disk(path))
            .id();
        self.until("a picture", |film| film.app.world().get_entity(shot).is_err())?;
        self.draw(false);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        Ok(())
    }

    fn draw(&mut self, is_active: bool) {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            camera.is_active = is_active;
        }
    }
}
