//! Every mechanic, with no engine.

mod floors;
mod fog;
mod ik;
mod markers;
mod saves;
mod view;
