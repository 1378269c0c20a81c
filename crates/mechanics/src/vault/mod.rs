//! Vaulting over anything of the right size, with no tags or markup.
//!
//! [`sense`] finds a way over, or says why there is none. [`Vaulting`] plays it: it warps a [`Clip`]'s
//! root motion to the obstacle, and says where the body, the eyes and the hand go.

mod clip;
mod config;
mod crossing;
mod motion;
mod sensor;

pub use clip::Clip;
pub use config::{Refusal, Vault, VaultConfig};
pub use motion::{Approach, Finish, MotionConfig, Pose, Style, Vaulting};
pub use sensor::sense;
