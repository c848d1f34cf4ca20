//! The automatic rig.

mod accessories;
mod anatomy;
mod authored;
mod checks;
mod clip_limits;
mod colliders;
pub mod corpus;
mod falls;
pub mod figure;
mod invariance;
mod mass;
mod options;
mod problems;
mod shapes;
mod weights;
