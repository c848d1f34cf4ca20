//! A crowd ragdoll simulator whose physics runs in compute shaders on any GPU.
//!
//! Units are metres, kilograms, seconds and radians. Y is up and coordinates are right-handed, as in glTF.

pub mod character;
pub mod geometry;
mod io;
pub mod rig;

pub use glam;
pub use io::{Error, ErrorKind, Result};
