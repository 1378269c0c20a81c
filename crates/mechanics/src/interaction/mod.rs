//! Using things: which one has the focus, its outline, holding it up to look at, and doorways that notice you.

mod focus;
mod inspection;
mod outlines;
mod trigger;

pub use self::{
    focus::{Focus, FocusConfig},
    inspection::{Held, InspectConfig, Inspection, InspectionInput},
    outlines::{Outline, Outlines},
    trigger::{Crossing, Trigger},
};
