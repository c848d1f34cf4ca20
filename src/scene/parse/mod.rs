//! From text to a checked [`Scene`]: reading the TOML, overriding keys, and giving each error its line.

mod checks;
mod document;
#[cfg(feature = "window")]
mod files;
#[cfg(feature = "cli")]
mod inputs;
mod messages;
mod scene;
mod snapshot;
mod sweep;
mod testing;

pub(super) use document::{Document, Entry};
#[cfg(feature = "cli")]
pub(crate) use inputs::{inputs_of, protect_scene_inputs};
pub(super) use messages::plain_message;
#[cfg(feature = "cli")]
pub(crate) use scene::DEMO;
pub use scene::Scene;
pub(super) use snapshot::{RIG_NAME, SnapshotSource};
#[cfg(feature = "cli")]
pub(crate) use sweep::{Sweep, Variant};
