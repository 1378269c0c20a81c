//! Events
//!
//! Each step of a world leaves a list of what happened, which lasts until the next. Pass over any kind that you do not
//! know, since a later release may add more.

use super::{prelude::*, vaulter::SpRefusal};

/// What happened. Each comment names the fields of the event that go with it.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpEventKind {
    /// `thing` was opened, pressed, entered, taken, read or defeated, by `player` unless a signal or a script did it.
    SetOff,
    /// `player` came to `thing` without its key.
    Locked,
    /// `thing` was fired by the thing `index`.
    Fired,
    /// `thing` was removed by the thing `index`.
    Removed,
    /// The door, lift or train `thing` left a stop.
    Departed,
    /// It came to rest at the stop `index`.
    Stopped,
    /// The jump pad `thing` threw `player` at the velocity `vector`.
    Threw,
    /// `thing` did `player` the damage `amount` in this step.
    Hurt,
    /// `thing` burnt or crushed `player`. What comes of that is up to the game.
    Killed,
    /// `player` jumped.
    Jumped,
    /// `player` landed at the speed `amount`.
    Landed,
    /// `player` was sent to `position`, facing along `vector`. Turn the camera to match.
    Teleported,
    /// `thing` or `body` began to crush `player`.
    Crushed,
    /// `player` ran into `body`, closing on it at the velocity `vector`.
    Shoved,
    /// `player` began to vault over `thing`, `body` or the level, with a hand at `position`.
    VaultBegan,
    /// The same for a mantle.
    MantleBegan,
    /// `player` jumped and did not vault, for the reason `refusal`.
    VaultRefused,
    /// `player` came out of a vault or a mantle, at the velocity `vector`.
    VaultEnded,
    /// The same, where something cut it short.
    VaultBlocked,
    /// `crawler` began to chase `player`.
    CrawlerSpotted,
    /// It lost sight of `player`, or was driven off.
    CrawlerLost,
    /// It began to creep up on `player`.
    CrawlerStalked,
    /// It stopped dead, because it is watched.
    CrawlerFroze,
    /// It gave up its stalk, and comes at `player` by the shortest way.
    CrawlerCharged,
    /// It took aim at `player`. A catch or a miss follows.
    CrawlerReared,
    /// It sprang at `player`.
    CrawlerPounced,
    /// Its pounce failed, or was called off.
    CrawlerMissed,
    /// It touched `player`. That happens again only once they have parted.
    CrawlerCaught,
    /// It heard a noise, and goes to look.
    CrawlerHeard,
    /// It got to where it was lured.
    CrawlerArrived,
    /// No way leads to where it was lured, and it has gone as near as it can.
    CrawlerNoWay,
    /// It took off for another surface.
    CrawlerLeapt,
    /// It took hold at the end of a leap.
    CrawlerLanded,
    /// It had nothing in reach, and fell.
    CrawlerFell,
    /// It took hold again.
    CrawlerGripped,
    /// One of its feet came down.
    CrawlerFootfall,
    /// The camera came to `gaze`.
    GazeBegan,
    /// It stayed for the whole dwell. That happens again only once it has left.
    GazeDwelt,
    /// It left, or the gaze was turned off.
    GazeEnded,
    /// `part` of `assembly` was selected.
    PartSelected,
    /// It no longer is.
    PartDeselected,
    /// It does not fit the slot `index`.
    PartRefused,
    /// It is time for the sound of its flight.
    PartSound,
    /// It is in the slot `index`.
    PartPlaced,
    /// Every part of `assembly` is in a slot.
    AssemblyFinished,
}

/// Something that happened. A handle that its kind does not use is zero, and an index is `SP_NONE`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpEvent {
    pub player: SpPlayer,
    pub crawler: SpCrawler,
    pub body: SpBody,
    pub gaze: SpGaze,
    pub assembly: SpAssembly,
    pub kind: SpEventKind,
    pub thing: u32,
    pub part: u32,
    pub index: u32,
    pub refusal: SpRefusal,
    pub amount: f32,
    /// Where the thing, the player's feet or the crawler is, unless its kind says otherwise: a place for its sound.
    pub position: SpVec3,
    pub vector: SpVec3,
}

impl SpEvent {
    pub(crate) fn new(kind: SpEventKind) -> Self {
        Self {
            player: SpPlayer::default(),
            crawler: SpCrawler::default(),
            body: SpBody::default(),
            gaze: SpGaze::default(),
            assembly: SpAssembly::default(),
            kind,
            thing: SP_NONE,
            part: SP_NONE,
            index: SP_NONE,
            refusal: SpRefusal::None,
            amount: 0.0,
            position: SpVec3::default(),
            vector: SpVec3::default(),
        }
    }
}

/// Copies out what happened in the last step. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_get_events(
    world: SpWorld,
    events: Out<SpEvent>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        world.change(|world| {
            events.write_sized_array("events", item_size, capacity, count, world.events.iter().copied())
        })
    })
}
