//! The simulation: a [`World`] of ragdolls whose state stays on the GPU. It reads and writes no files.

mod buffers;
mod builder;
#[cfg(test)]
mod collide_tests;
mod figures;
mod jobs;
mod kernels;
pub(crate) mod layout;
mod plan;
mod settings;
mod state;
mod templates;
mod timing;
mod world;

pub(crate) use builder::check_fit;
pub use builder::{RagdollId, RigId, Spawn, WorldBuilder};
pub use figures::{ErrorFigures, Figures, SpeedFigures};
pub use settings::{Method, Quality, Solver, WorldSettings};
pub use state::{BodyState, Loss, RagdollState};
pub use world::World;
