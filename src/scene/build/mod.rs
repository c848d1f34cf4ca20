//! From a [`Scene`](super::Scene) to a world, in two steps: `load` makes a [`Cast`], and `world` fills a builder from it.
//! The other modules each turn one kind of table into the engine's types.

mod actions;
mod buried;
mod cameras;
mod cast;
mod colliders;
mod dead_rig;
#[cfg(feature = "cli")]
mod digest;
mod emit;
mod event_targets;
mod events;
mod floor;
mod kinematic;
mod layout;
mod level;
#[cfg(feature = "cli")]
mod live;
mod load;
mod overrides;
mod props;
mod random;
mod rig;
mod shots;
mod snapshot;
mod spawns;
mod steering;
mod trials;
mod world;

pub(crate) use cameras::{CameraPlan, Motion};
pub use cast::Cast;
pub(super) use layout::grid_place;
