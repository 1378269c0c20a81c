//! Chooses the one thing that a key press would use.

use glam::{IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    ConfigError,
    gaze::{Target, View},
    world::{SurfaceId, World},
};

/// Metres along a cell's side. Each thing is listed in every cell that it can be used from.
const CELL: f32 = 4.0;
/// The cell of the things that can be used from too many.
const EVERYWHERE: IVec3 = IVec3::MAX;
/// How much farther off the thing that has the focus may get, in angle and in reach.
const SLACK: f32 = 1.15;

/// How the focus is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct FocusConfig {
    /// Radians by which the view may miss a thing, 0 to 1.5.
    pub angle: f32,
    /// Radians by which another must be better to take the focus, 0 to 1.5. More flickers less.
    pub loyalty: f32,
    /// Seconds that the focus outlasts a thing's being hidden, 0 to 5.
    pub grace: f32,
}

impl Default for FocusConfig {
    fn default() -> Self {
        Self { angle: 0.26, loyalty: 0.04, grace: 0.12 }
    }
}

impl FocusConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("angle", self.angle, 0.0..=1.5)?;
        ConfigError::check("loyalty", self.loyalty, 0.0..=1.5)?;
        ConfigError::check("grace", self.grace, 0.0..=5.0)
    }
}

/// All that can be used. A step looks only at what is near, however many there are.
#[derive(Debug, Clone, Default)]
pub struct Focus {
    /// Each with its reach.
    things: FxHashMap<SurfaceId, (Target, f32)>,
    cells: FxHashMap<IVec3, Vec<SurfaceId>>,
    /// With the seconds for which it has been hidden.
    current: Option<(SurfaceId, f32)>,
    ranked: Vec<(f32, Target)>,
}

fn cell(point: Vec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

fn cells(&(target, reach): &(Target, f32)) -> impl Iterator<Item = IVec3> + use<> {
    let range = target.radius() + reach * SLACK;
    let [min, max] = [-range, range]
        .map(|range| if range.abs() < 3.0 * CELL { cell(target.centre() + range) } else { EVERYWHERE });
    (min.x..=max.x).flat_map(move |x| {
        (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| IVec3::new(x, y, z)))
    })
}

impl Focus {
    /// Adds a thing that can be used from within some metres of it, or moves it.
    pub fn insert(&mut self, target: Target, reach: f32) {
        let old = self.things.insert(target.id, (target, reach));
        if old.is_none_or(|old| !cells(&old).eq(cells(&(target, reach)))) {
            old.inspect(|old| self.unlist(old));
            cells(&(target, reach)).for_each(|cell| self.cells.entry(cell).or_default().push(target.id));
        }
    }

    /// Takes a thing out.
    pub fn remove(&mut self, id: SurfaceId) {
        self.things.remove(&id).inspect(|old| self.unlist(old));
        self.current = self.current.filter(|(own, _)| *own != id);
    }

    fn unlist(&mut self, thing: &(Target, f32)) {
        for cell in cells(thing) {
            let ids = self.cells.entry(cell).or_default();
            ids.retain(|&id| id != thing.0.id);
            if ids.is_empty() {
                self.cells.remove(&cell);
            }
        }
    }

    /// What has the focus.
    pub fn current(&self) -> Option<&Target> {
        Some(&self.things.get(&self.current?.0)?.0)
    }

    /// Lets go, as when a cutscene begins.
    pub fn clear(&mut self) {
        self.current = None;
    }

    /// Chooses for a player whose head is at `head`, which in first person is the view's eye.
    pub fn step(
        &mut self,
        config: &FocusConfig,
        view: &View,
        head: Vec3,
        seconds: f32,
        world: &dyn World,
    ) -> Option<SurfaceId> {
        let (ahead, current) = (view.ray(Vec2::ZERO), self.current);
        let off = |point: Vec3| (point - view.eye).normalize_or(ahead).angle_between(ahead);
        let near = [cell(head), EVERYWHERE].into_iter().filter_map(|cell| self.cells.get(&cell)).flatten();
        self.ranked.clear();
        self.ranked.extend(near.filter_map(|id| {
            let ((target, reach), is_current) = (self.things[id], current.is_some_and(|(own, _)| own == *id));
            let slack = if is_current { SLACK } else { 1.0 };
            (target.centre().distance(head) - target.radius() <= reach * slack).then_some(())?;
            let point = target.nearest(view.eye, ahead);
            let (miss, distance) = (off(point), point.distance(head));
            // Of two that the view is on, the one that it is nearer the middle of wins; and then the nearer.
            let score =
                miss + 0.2 * off(target.centre()) + 0.01 * distance - config.loyalty * f32::from(is_current);
            (miss <= config.angle * slack && distance <= reach * slack).then_some((score, target))
        }));
        self.ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id.0.cmp(&b.1.id.0)));
        self.current = self.ranked.iter().find_map(|(_, target)| match current {
            _ if view.sees(target, [Vec2::NEG_ONE, Vec2::ONE], world) => Some((target.id, 0.0)),
            Some((id, hidden)) if id == target.id && hidden + seconds < config.grace => {
                Some((id, hidden + seconds))
            }
            _ => None,
        });
        self.current.map(|(id, _)| id)
    }
}
