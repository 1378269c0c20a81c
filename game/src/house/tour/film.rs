//! Keeps every second frame of some moments of a tour, for an animation to be made of them.

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::{bot::Bot, sleep::Drawing};
use crate::screen::write_picture;

/// Frames of the tour in a scene; and those that are drawn before and after it, for it to settle and to be written.
const SCENE: u32 = 96;
const MARGIN: u32 = 3;

pub struct Film {
    /// The moments that are still to be filmed.
    wanted: Vec<String>,
    /// The one that is being filmed, with its frames so far.
    rolling: Option<(String, u32)>,
}

impl Film {
    pub fn of(moments: &[String]) -> Self {
        Self { wanted: moments.to_vec(), rolling: None }
    }
}

impl Bot {
    /// Says that a moment begins, which `--film` may have asked for.
    pub fn moment(&mut self, name: &str) {
        if self.film.rolling.is_none()
            && let Some(index) = self.film.wanted.iter().position(|wanted| wanted == name)
        {
            self.film.rolling = Some((self.film.wanted.remove(index), 0));
        }
    }

    /// Call it before each frame.
    pub fn roll_film(&mut self) {
        let Some((name, frame)) = self.film.rolling.take() else { return };
        let world = self.app.world_mut();
        if frame > SCENE + 2 * MARGIN {
            return world.insert_resource(Drawing::default());
        }
        world.insert_resource(Drawing { is_on: true, is_last: frame == SCENE + 2 * MARGIN });
        if let Some((_, target)) = self.targets.first()
            && (MARGIN..MARGIN + SCENE).contains(&frame)
            && frame % 2 == 0
        {
            let path = self.folder.join(format!("film-{name}-{frame:03}.png"));
            world.spawn(Screenshot(target.clone())).observe(move |taken: On<ScreenshotCaptured>| -> Result {
                Ok(write_picture(&taken.image, &path)?)
            });
        }
        self.film.rolling = Some((name, frame + 1));
    }
}
