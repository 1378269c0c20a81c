//! Reading, baking and auditing. With `SETPIECE_LEVELS` set, other people's levels too.

mod ammo;
mod baking;
mod corpus;
mod gltf;
mod logic;
mod map_files;
mod measure;
mod meshes;
mod quake;
mod real;
mod rules;
mod scenes;
mod text_formats;
mod ways;
