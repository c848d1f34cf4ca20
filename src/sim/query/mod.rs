//! Rays, sweeps and overlaps: those that the host asks between steps, and the shots that a step decides.

mod ask;
mod catalogue;
mod definition;
mod hit;
mod parts;
mod searcher;
mod shots;

pub use definition::{ColliderSet, Query};
pub use hit::{BodyRef, ClothShape, Hit, Target};
pub(crate) use parts::Parts;
pub(super) use searcher::Searcher;
#[cfg(test)]
pub(super) use searcher::{SHADERS, constants};
pub(super) use shots::{Gun, Schedule};
pub use shots::{Shot, ShotResult};
