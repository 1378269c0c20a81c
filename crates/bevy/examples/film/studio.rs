//! Runs an example a step at a time with no window, and takes numbered pictures of it.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{
    camera::RenderTarget,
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

/// One of Bevy's fixed steps.
const STEP: Duration = Duration::from_micros(15_625);
/// The most steps that it waits for anything.
pub const PATIENCE: u32 = 6000;
/// Frames that are drawn before a picture, for shadows and materials to be ready.
const WARM_UP: u32 = 4;

pub struct Studio {
    pub app: App,
    folder: PathBuf,
    image: Handle<Image>,
    pictures: u32,
}

/// On a camera that draws on the studio's image, and only while a picture is taken.
#[derive(Component)]
struct Filming;

/// The folder after `--film`, if the example was given that flag.
pub fn folder() -> Option<PathBuf> {
    std::env::args().skip_while(|word| word != "--film").nth(1).map(PathBuf::from)
}

impl Studio {
    pub fn new(scene: fn(&mut App), folder: &Path, size: UVec2) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        let mut app = App::new();
        let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let window = Window { resolution: size.into(), ..default() };
        let plugins = DefaultPlugins
            .set(renderer)
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        app.add_plugins((plugins, scene)).insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        app.finish();
        app.cleanup();
        app.update();
        let canvas = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let image = app.world_mut().add_asset(canvas);
        Ok(Self { app, folder: folder.into(), image, pictures: 0 })
    }

    /// Has a camera take the pictures.
    pub fn film_with(&mut self, camera: Entity) {
        self.app.world_mut().entity_mut(camera).insert((Filming, RenderTarget::from(self.image.clone())));
        self.draw(false);
    }

    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP.as_secs_f32()).round() as u32 {
            self.app.update();
        }
    }

    pub fn until(&mut self, what: &str, is_done: impl Fn(&mut World) -> bool) -> Result {
        for _ in 0..PATIENCE {
            if is_done(self.app.world_mut()) {
                return Ok(());
            }
            self.app.update();
        }
        Err(format!("the film waited in vain for {what}").into())
    }

    /// Stops time, and draws until the picture is written.
    pub fn picture(&mut self, name: &str) -> Result {
        self.pictures += 1;
        let path = self.folder.join(format!("{:02}-{name}.png", self.pictures));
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
        self.until("a picture", |world| world.get_entity(shot).is_err())?;
        self.draw(false);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        Ok(())
    }

    /// Turns the cameras on or off.
    pub fn draw(&mut self, is_active: bool) {
        let world = self.app.world_mut();
        for mut camera in world.query_filtered::<&mut Camera, With<Filming>>().iter_mut(world) {
            camera.is_active = is_active;
        }
    }
}
