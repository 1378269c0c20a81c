//! The kinds of thing that a level holds, and what is true of each whole kind.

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
    /// Throws the player at its `velocity`, or to its `apex`.
    JumpPad,
    /// Can be swum through.
    Water,
    /// Can be swum through, and hurts: a route takes it only as a last resort.
    Slime,
    /// Kills.
    Lava,
    /// Hurts whoever touches it, by its `damage`, until it is removed.
    Hazard,
    /// Can be climbed. It is not solid.
    Ladder,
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
    /// Every kind, with its name.
    pub const NAMES: [(&str, Self); 24] = [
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
        ("hazard", Self::Hazard),
        ("ladder", Self::Ladder),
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
    pub fn is_point(self) -> bool {
        use Kind::*;
        matches!(self, Start | Key | Destination | Pickup | Monster | Objective | Note)
    }

    /// Whether things of this kind block the player. Each of them can move or be removed.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Door | Self::Lift | Self::Train | Self::Wall | Self::Button)
    }

    /// Whether the mesh of a thing of this kind only marks out its region, and so is not drawn.
    pub fn is_invisible(self) -> bool {
        use Kind::*;
        matches!(self, Exit | Trigger | Teleporter | Secret | ForceFloor | NoFloor)
    }

    /// Whether the player swims or burns in things of this kind.
    pub fn is_liquid(self) -> bool {
        matches!(self, Self::Water | Self::Slime | Self::Lava)
    }

    /// Whether a thing of this kind is off until it is fired, when it listens to a name.
    pub fn is_switched(self) -> bool {
        matches!(self, Self::Lift | Self::Train | Self::Teleporter)
    }

    /// Whether a signal sets a thing of this kind off.
    pub fn obeys_signals(self) -> bool {
        use Kind::*;
        matches!(self, Door | Button | Trigger | Secret | Objective)
    }

    /// Whether the player can set a thing of this kind off, when its [`Trip`] allows.
    pub fn is_set_off_by_players(self) -> bool {
        use Kind::*;
        self.obeys_signals() || matches!(self, Exit | Key | Wall | Teleporter | Pickup | Monster | Note)
    }

    /// Whether a thing of this kind is gone once it has been set off.
    pub fn vanishes(self) -> bool {
        matches!(self, Self::Key | Self::Pickup | Self::Monster | Self::Objective | Self::Wall)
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
