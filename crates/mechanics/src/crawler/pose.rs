//! What is drawn of a crawler, between two of its steps.

use glam::Vec3;

use super::{Carriage, Cone, Crawler, CrawlerConfig, Mood, Posture};
use crate::world::Placement;

/// A foot as it is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct DrawnFoot {
    /// In the world.
    pub position: Vec3,
    /// Out of its surface.
    pub normal: Vec3,
    /// Whether it bears weight.
    pub is_planted: bool,
}

/// What is drawn of a crawler, besides the place of its ball. A [`Puppet`](super::Puppet) puts a rig in it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Pose {
    /// One for each leg.
    pub feet: Vec<DrawnFoot>,
    /// What it sees. None until it has been [set](Self::set).
    pub cone: Option<Cone>,
    /// What it is about.
    pub mood: Mood,
    /// How it holds itself.
    pub posture: Posture,
    /// That of its ball, in metres.
    pub radius: f32,
    carriage: Carriage,
}

/// Which of its three colours a crawler's visor shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alertness {
    /// It roams or flees.
    Calm,
    /// It tracks, searches, or goes to a lure or a noise.
    Wary,
    /// It chases what it sees.
    Alert,
}

impl Alertness {
    /// The usual colour for it, as sRGB.
    pub fn colour(self) -> [f32; 3] {
        match self {
            Self::Calm => [0.7, 0.9, 1.0],
            Self::Wary => [1.0, 0.7, 0.2],
            Self::Alert => [1.0, 0.04, 0.02],
        }
    }
}

impl Pose {
    /// What its visor shows.
    pub fn alertness(&self) -> Alertness {
        match self.mood {
            Mood::Chase => Alertness::Alert,
            Mood::Track | Mood::Search | Mood::Lured | Mood::Investigate => Alertness::Wary,
            Mood::Roam | Mood::Flee => Alertness::Calm,
        }
    }

    /// The share of its light that its visor gives. In a stalk it is an ember that a watchful player can find.
    pub fn visor_brightness(&self) -> f32 {
        const HOODED: f32 = 0.08;
        if matches!(self.posture, Posture::Stalk | Posture::Freeze) { HOODED } else { 1.0 }
    }

    /// Takes it from a crawler.
    pub fn set(&mut self, crawler: &Crawler, config: &CrawlerConfig) {
        self.feet.clear();
        for foot in crawler.feet() {
            self.feet.push(DrawnFoot {
                position: foot.position,
                normal: foot.normal,
                is_planted: foot.is_planted(),
            });
        }
        self.carriage = crawler.carriage();
        self.cone = Some(crawler.cone(config));
        self.mood = crawler.mood();
        self.posture = crawler.posture();
        self.radius = config.radius;
    }

    /// Makes it the pose that lies a share of the way between two.
    pub fn blend(&mut self, from: &Self, to: &Self, share: f32) {
        self.feet.clone_from(&to.feet);
        for (foot, earlier) in self.feet.iter_mut().zip(&from.feet) {
            foot.position = earlier.position.lerp(foot.position, share);
        }
        self.carriage = from.carriage.lerp(&to.carriage, share);
        self.cone = to.cone;
        self.mood = to.mood;
        self.posture = to.posture;
        self.radius = to.radius;
        if let (Some(cone), Some(earlier)) = (&mut self.cone, from.cone) {
            cone.apex = earlier.apex.lerp(cone.apex, share);
            cone.direction = earlier.direction.lerp(cone.direction, share).normalize_or(cone.direction);
        }
    }

    /// From the crawler's ball to its body as that is drawn.
    pub fn carriage(&self) -> Placement {
        Placement { position: self.carriage.translation(), rotation: self.carriage.rotation() }
    }
}
