//! The description of one thing in a level: a door, a key, a trigger.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3Swizzles};

use super::{Kind, ThingId, Trip};
use crate::{
    curves::{Ease, heading},
    player::Ladder,
    world::{Bounds, Placement, Triangle, Volume},
};

/// A hazard that does at least this much damage in a second kills at once.
const DEADLY_DAMAGE: f32 = 50.0;

/// How a door turns as it opens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hinge {
    /// A point on its axis.
    pub pivot: Vec3,
    /// The direction of the axis, of unit length.
    pub axis: Vec3,
    /// Radians about the axis at the door's first stop, and at its last.
    pub angles: [f32; 2],
}

/// A start, a key, a door, a trigger: anything in a level but its fixed geometry.
#[derive(Debug, Clone, PartialEq)]
pub struct Thing {
    /// What it is.
    pub kind: Kind,
    /// Its label. A key's is what doors ask for, and an exit's is where it leads.
    pub name: String,
    /// What audit rules know it as, such as `item_shells`. A pickup goes into the inventory by this name.
    pub class: String,
    /// The foot of a point, or the middle of a region. Doors with the same position are leaves of one door.
    pub position: Vec3,
    /// Radians about Y; at zero it faces -Z.
    pub facing: f32,
    /// Where it is touched.
    pub volume: Volume,
    /// How the player sets it off.
    pub trip: Trip,
    /// The key that touching it takes.
    pub key: Option<String>,
    /// Whether the player then loses that key, as in Quake.
    pub uses_key_up: bool,
    /// How many a key or a pickup puts in the inventory.
    pub amount: u32,
    /// The most of those that a player carries. One who has so many leaves it lying.
    pub carry_limit: Option<u32>,
    /// What a note says.
    pub text: Option<String>,
    /// The name that other things target it by.
    pub listens: Option<String>,
    /// Whether a trigger does nothing until a first signal has switched it on.
    pub is_dormant: bool,
    /// The names that it fires when set off, taken or killed.
    pub targets: Vec<String>,
    /// The names that it removes then.
    pub kills: Vec<String>,
    /// The names of the things that a note puts on the map.
    pub reveals: Vec<String>,
    /// How many signals set it off.
    pub count: u32,
    /// Seconds between being set off and firing.
    pub delay: f32,
    /// Seconds until it moves back or can be set off again; none when it never does.
    /// For a teleporter, the seconds that a signal switches it on for.
    pub wait: Option<f32>,
    /// Whether a door stays where it is, and goes the other way each time that it is set off.
    pub toggles: bool,
    /// Its geometry as the file has it, which blocks the player when its kind [is solid](Kind::is_solid).
    pub triangles: Arc<[Triangle]>,
    /// Where a mover halts, as offsets of its triangles. It begins at the first.
    pub stops: Vec<Vec3>,
    /// The mover that an item or a monster stands on. It is at each of its own `stops` when that mover is.
    pub carrier: Option<ThingId>,
    /// What a turning door turns about.
    pub hinge: Option<Hinge>,
    /// Seconds that a train pauses at each stop. Where this has no entry, it pauses for its `wait`.
    pub pauses: Vec<f32>,
    /// The stop that a train goes to from its last. With none it stays there.
    pub loops_to: Option<usize>,
    /// Whether a lift comes to a player who waits at one of its stops. If not, it rests at its lowest, as in Quake.
    pub is_called: bool,
    /// A mover's speed in metres a second, or in radians a second when it has a hinge.
    pub speed: f32,
    /// How a mover's travel from one stop to the next is spread over its time.
    pub ease: Ease,
    /// The velocity that a jump pad gives.
    pub velocity: Vec3,
    /// The top of an aimed jump pad's throw, which takes the place of `velocity`.
    pub apex: Option<Vec3>,
    /// What a hazard or slime takes from a player in a second. From 50 on, it kills at once.
    pub damage: f32,
    /// Where a ladder's rungs are. With none it is upright in the middle of its bounds, and square to its `facing`.
    pub ladder: Option<Ladder>,
}

impl Thing {
    /// A thing that is touched from within half a metre, and is wired to nothing.
    pub fn new(kind: Kind, name: impl Into<String>, position: Vec3) -> Self {
        let name = name.into();
        Self {
            kind,
            class: name.clone(),
            name,
            position,
            facing: 0.0,
            volume: Bounds::body(position, 0.5, 1.0).into(),
            trip: if kind == Kind::Wall { Trip::Signal } else { Trip::Touch },
            key: None,
            uses_key_up: false,
            amount: 1,
            carry_limit: None,
            text: None,
            listens: None,
            is_dormant: false,
            targets: Vec::new(),
            kills: Vec::new(),
            reveals: Vec::new(),
            count: 1,
            delay: 0.0,
            wait: None,
            toggles: false,
            triangles: Arc::default(),
            stops: vec![Vec3::ZERO],
            carrier: None,
            hinge: None,
            pauses: Vec::new(),
            loops_to: None,
            is_called: true,
            speed: 3.0,
            ease: Ease::Linear,
            velocity: Vec3::ZERO,
            apex: None,
            ladder: None,
            damage: match kind {
                Kind::Slime => 10.0,
                Kind::Hazard | Kind::Lava => 100.0,
                _ => 0.0,
            },
        }
    }

    /// A thing that fills a region.
    pub fn region(kind: Kind, name: impl Into<String>, volume: impl Into<Volume>) -> Self {
        let volume = volume.into();
        let middle = volume.bounds().centre();
        Self { volume, ..Self::new(kind, name, middle) }
    }

    /// The box around its triangles as the file has them, or else around its volume.
    pub fn bounds(&self) -> Bounds {
        if self.triangles.is_empty() {
            return self.volume.bounds();
        }
        Bounds::around(self.triangles.iter().flat_map(|triangle| triangle.corners))
    }

    /// It as a ladder.
    pub fn as_ladder(&self) -> Ladder {
        if let Some(ladder) = self.ladder {
            return ladder;
        }
        let bounds = self.bounds();
        let normal = heading(self.facing).xz();
        Ladder {
            width: bounds.size().xz().dot(normal.perp().abs()),
            ..Ladder::upright(bounds.centre().with_y(bounds.min.y), bounds.size().y, normal)
        }
    }

    /// The index of its last stop.
    pub fn last_stop(&self) -> usize {
        self.stops.len().saturating_sub(1)
    }

    /// What takes it from where the file has it to one of its stops.
    pub fn placement_at(&self, stop: usize) -> Placement {
        self.placement_between(stop, stop, 0.0)
    }

    /// The same for a share of the way from one stop to another.
    pub fn placement_between(&self, from: usize, to: usize, share: f32) -> Placement {
        let offset = self.offset(from).lerp(self.offset(to), share);
        let Some(hinge) = self.hinge else {
            return Placement { position: offset, rotation: Quat::IDENTITY };
        };
        let angle = self.angle(from) + (self.angle(to) - self.angle(from)) * share;
        let rotation = Quat::from_axis_angle(hinge.axis, angle);
        Placement { position: offset + hinge.pivot - rotation * hinge.pivot, rotation }
    }

    /// Its triangles at a placement.
    pub fn triangles_at(&self, placement: Placement) -> impl Iterator<Item = Triangle> {
        self.triangles.iter().map(move |triangle| Triangle {
            corners: triangle.corners.map(|corner| placement.transform_point(corner)),
            ..*triangle
        })
    }

    /// Seconds that it takes from one stop straight to another.
    pub fn seconds_between(&self, from: usize, to: usize) -> f32 {
        let length = match self.hinge {
            Some(_) => (self.angle(to) - self.angle(from)).abs(),
            None => self.offset(from).distance(self.offset(to)),
        };
        length / self.speed.max(1.0e-3)
    }

    fn offset(&self, stop: usize) -> Vec3 {
        self.stops.get(stop).copied().unwrap_or_default()
    }

    fn angle(&self, stop: usize) -> f32 {
        let [first, last] = self.hinge.map_or([0.0; 2], |hinge| hinge.angles);
        first + (last - first) * stop as f32 / self.last_stop().max(1) as f32
    }

    /// The velocity at which a jump pad throws someone who stands at `feet`.
    pub fn throw(&self, feet: Vec3, gravity: f32) -> Vec3 {
        /// An apex that is no higher than the feet still gets a hop of so many metres.
        const LEAST_RISE: f32 = 0.1;
        let Some(apex) = self.apex else { return self.velocity };
        let gravity = gravity.max(0.1);
        let seconds_up = (2.0 * (apex.y - feet.y).max(LEAST_RISE) / gravity).sqrt();
        ((apex - feet) / seconds_up).with_y(gravity * seconds_up)
    }

    /// Whether touching it kills.
    pub fn is_deadly(&self) -> bool {
        self.damage >= DEADLY_DAMAGE
    }

    /// Whether it serves the player with no key, shot or signal first.
    pub fn works_unaided(&self) -> bool {
        match self.kind {
            Kind::Door => self.trip == Trip::Touch && self.key.is_none(),
            kind => kind.is_switched() && self.listens.is_none(),
        }
    }

    /// Whether a signal switches it on, and does not set it off.
    pub fn is_switched(&self) -> bool {
        self.kind.is_switched() || self.is_dormant
    }

    /// Whether it can be set off more than once.
    pub fn repeats(&self) -> bool {
        !self.kind.vanishes() && (self.wait.is_some() || self.toggles || self.kind == Kind::Teleporter)
    }

    /// Whether a shot sets it off.
    pub fn is_shootable(&self) -> bool {
        self.trip == Trip::Shot || self.kind == Kind::Monster
    }

    /// Whether the two are leaves of one door.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.kind == Kind::Door && other.kind == Kind::Door && self.position == other.position
    }

    /// Whether one of `names` is the name that it listens to.
    pub fn answers(&self, names: &[String]) -> bool {
        self.listens.as_ref().is_some_and(|name| names.contains(name))
    }
}
