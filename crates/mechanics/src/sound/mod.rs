//! Sounds in a world.
//!
//! Each [`Source`] keeps its own time, heard or not, and says what it would sound like. The [`Pool`] gives
//! its few voices to the most audible. On the audio thread, a [`Voice`] turns its [`Order`] into samples.

mod config;
mod pool;
mod reverb;
mod source;
mod voice;

pub use self::{
    config::{Rolloff, SoundConfig},
    pool::Pool,
    reverb::Reverb,
    source::{Event, Order, Source, SourceInput},
    voice::{Voice, pan},
};
