//! Every mechanic, with no engine.

mod assembly;
mod attention;
mod cutscene;
mod dialogue;
mod floors;
mod fog;
mod ik;
mod markers;
mod saves;
mod seek;
mod sound;
mod view;
mod walls;
mod workbench;
