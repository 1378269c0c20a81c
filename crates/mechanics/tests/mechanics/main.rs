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
mod headset;
mod ik;
mod kept;
mod logic;
mod logic_random;
mod markers;
mod mime;
mod rigs;
mod saves;
mod scaling;
mod seek;
mod sequence;
mod shape;
mod sound;
mod stage;
mod states;
mod storeys;
mod trials;
mod view;
mod walls;
#[cfg(feature = "words")]
mod words;
mod workbench;
