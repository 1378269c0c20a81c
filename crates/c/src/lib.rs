//! Setpiece as a C library.
//!
//! `api` holds all that the header shows, with a file for each of its sections. `boundary` checks and converts what
//! crosses between C and Rust. `world` steps the core's mechanics together, as an engine's schedule would.
//!
//! The header and the C# binding's raw layer are made from `api` by `./x c --generate`.

mod api;
mod boundary;
mod world;
