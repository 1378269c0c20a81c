//! Everything in a level that is not fixed geometry, and how it is wired together.

use glam::Vec3;

use crate::{Bounds, Skill, Triangle, Volume};

/// What a thing is. Its name in node extras is the same word in kebab case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Where the player begins.
    Start,
    /// Ends the level.
    Exit,
    /// Opens the doors that ask for its name.
    Key,
    /// Moves when set off, and may move back.
    Door,
    /// Carries whoever steps on it. One that listens does nothing until it is fired.
    Lift,
    /// Goes round its stops, from the start or once fired.
    Train,
    /// Solid until it is removed or shot.
    Wall,
    /// Fires when touched or shot.
    Button,
    /// An invisible button; with [`Trip::Signal`], a relay or a counter.
    Trigger,
    /// Sends the player to the destination that it targets. One that listens is off until fired.
    Teleporter,
    /// Where a teleporter leads.
    Destination,
    /// Throws the player at its `velocity`.
    JumpPad,
    /// Can be swum through.
    Water,
    /// Can be swum through, and hurts: a route takes it only as a last resort.
    Slime,
    /// Kills.
    Lava,
    /// Ammo, a weapon, health or armour, told apart by `class`.
    Pickup,
    /// An enemy, of the sort that `class` names.
    Monster,
    /// Somewhere to go.
    Objective,
    /// Something to read, which may put other things on the map.
    Note,
    /// Hides the floor that can be reached only through it.
    Secret,
    /// Puts the floor inside it on the map, reachable or not.
    ForceFloor,
    /// Takes the floor inside it off the map.
    NoFloor,
}

impl Kind {
    pub(crate) const NAMES: [(&str, Self); 22] = [
        ("start", Self::Start),
        ("exit", Self::Exit),
        ("key", Self::Key),
        ("door", Self::Door),
        ("lift", Self::Lift),
        ("train", Self::Train),
        ("wall", Self::Wall),
        ("button", Self::Button),
        ("trigger", Self::Trigger),
        ("teleporter", Self::Teleporter),
        ("destination", Self::Destination),
        ("jump-pad", Self::JumpPad),
        ("water", Self::Water),
        ("slime", Self::Slime),
        ("lava", Self::Lava),
        ("pickup", Self::Pickup),
        ("monster", Self::Monster),
        ("objective", Self::Objective),
        ("note", Self::Note),
        ("secret", Self::Secret),
        ("force-floor", Self::ForceFloor),
        ("no-floor", Self::NoFloor),
    ];

    /// Its name in node extras and in reports.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Whether things of this kind are points that stand on the floor, and not regions.
    pub(crate) fn is_point(self) -> bool {
        use Kind::*;
        matches!(self, Start | Key | Destination | Pickup | Monster | Objective | Note)
    }

    /// Whether things of this kind are solid and move, or can vanish.
    pub fn is_mover(self) -> bool {
        matches!(self, Self::Door | Self::Lift | Self::Train | Self::Wall)
    }
}

/// How the player sets a thing off. A signal from another thing always does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trip {
    /// By entering its volume.
    Touch,
    /// By shooting it.
    Shot,
    /// They cannot.
    Signal,
}

/// A start, a key, a door, a trigger: anything in a level but its fixed geometry.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Thing {
    /// What it is.
    pub kind: Kind,
    /// Its label. A key's is what doors ask for, and an exit's is where it leads.
    pub name: String,
    /// What audit rules know it as, such as `item_shells`.
    pub class: String,
    /// The foot of a point, or the middle of a region.
    pub position: Vec3,
    /// Radians about Y; at zero it faces -Z.
    pub facing: f32,
    /// Where it is touched.
    pub volume: Volume,
    /// The skills on which it appears.
    pub skills: Vec<Skill>,
    /// How the player sets it off.
    pub trip: Trip,
    /// The key that touching it takes.
    pub key: Option<String>,
    /// Whether the player then loses that key, as in Quake.
    pub uses_key_up: bool,
    /// What a note says.
    pub text: Option<String>,
    /// The name that other things target it by.
    pub listens: Option<String>,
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
    pub wait: Option<f32>,
    /// Its geometry as the file has it. That of a door, lift, train or wall is solid.
    pub triangles: Vec<Triangle>,
    /// Where a mover halts, as offsets of its triangles. It begins at the first.
    pub stops: Vec<Vec3>,
    /// A mover's speed, in metres a second.
    pub speed: f32,
    /// The velocity that a jump pad gives.
    pub velocity: Vec3,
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
            skills: Skill::ALL.to_vec(),
            trip: Trip::Touch,
            key: None,
            uses_key_up: false,
            text: None,
            listens: None,
            targets: Vec::new(),
            kills: Vec::new(),
            reveals: Vec::new(),
            count: 1,
            delay: 0.0,
            wait: None,
            triangles: Vec::new(),
            stops: vec![Vec3::ZERO],
            speed: 3.0,
            velocity: Vec3::ZERO,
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

    /// Whether it serves the player with no key, shot or signal first.
    pub(crate) fn works_unaided(&self) -> bool {
        match self.kind {
            Kind::Lift | Kind::Train | Kind::Teleporter => self.listens.is_none(),
            Kind::Door => self.trip == Trip::Touch && self.key.is_none(),
            _ => false,
        }
    }

    /// Whether brushing against it, even in the air, sets it off.
    pub(crate) fn is_touched_in_passing(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Exit | Key | Button | Trigger | Teleporter | Pickup | Objective | Note | Secret)
    }

    pub(crate) fn obeys_signals(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Door | Lift | Train | Button | Trigger | Teleporter | Secret | Objective)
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
