//! Vaulting over anything of the right size, and mantling onto it, with no tags or markup.
//!
//! [`sense`] finds a way over or up, or says why there is none. [`Vaulting`] plays it: it warps a [`Clip`]'s
//! root motion to the obstacle, and says where the body, the eyes and the hands go.

mod clip;
mod config;
mod crossing;
mod mantle;
mod motion;
mod path;
mod pose;
mod sensor;
mod style;

pub use clip::Clip;
pub use config::{Move, Refusal, Vault, VaultConfig};
pub use motion::{Approach, Finish, Vaulting};
pub use pose::Pose;
pub use sensor::sense;
pub use style::{MotionConfig, Style};
