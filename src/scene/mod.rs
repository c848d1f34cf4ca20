//! Scenes: who stands where, in which world.

mod layout;
mod random;
mod workload;

pub use workload::Workload;
