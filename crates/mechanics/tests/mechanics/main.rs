//! Every mechanic, with no engine.

mod assembly;
mod attention;
mod capture;
mod cutscene;
mod damage;
mod dialogue;
mod endurance;
mod escape;
mod floors;
mod fog;
mod ik;
mod kept;
mod markers;
mod mime;
mod rigs;
mod saves;
mod scaling;
mod seek;
mod sequence;
mod sound;
mod states;
mod trials;
mod view;
mod walls;
mod workbench;
