//! Reading, baking and auditing, and the mechanics that need a world to run in.
//! With `SETPIECE_LEVELS` set, other people's levels too, and with `SETPIECE_QBSP`, their compiled BSPs.

mod ammo;
mod baking;
mod blocks;
mod brush;
mod bsp;
mod character;
mod collision;
mod conformance;
mod corpus;
mod crawler_body;
mod crawler_mind;
mod damage;
mod gltf;
mod hall;
mod limits;
mod loaders;
mod logic;
mod map_files;
mod measure;
mod meshes;
mod platforms;
mod qbsp;
mod quake;
mod real;
mod routes;
mod rules;
mod scenes;
mod text_formats;
mod trials;
mod vault_motion;
mod vault_random;
mod vault_sensor;
mod ways;
