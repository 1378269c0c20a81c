//! Every mechanic, with no engine.

mod assembly;
mod attention;
mod capture;
mod cutscene;
mod dialogue;
mod endurance;
mod escape;
mod floors;
mod fog;
mod ik;
mod markers;
mod mime;
mod saves;
mod scaling;
mod seek;
mod sequence;
mod sound;
mod view;
mod walls;
mod workbench;
