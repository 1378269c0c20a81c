//! Every mechanic, with no engine.

mod floors;
mod fog;
mod markers;
mod saves;
mod view;
