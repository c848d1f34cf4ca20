//! Saving a world's whole state, and putting it back. `docs/reference/formats.md` has the format.
//!
//! A snapshot knows nothing of how the GPU's buffers are laid out. `tables` says what is saved, `capture` and `unpack`
//! fill those tables from the buffers, and `restore` and `pack` do the reverse once `validate` has passed them. A change
//! of layout changes those four, and no file.

mod agent_tables;
mod agents;
mod capture;
mod columns;
mod common;
mod file;
mod pack;
mod restore;
mod tables;
#[cfg(test)]
mod tests;
mod unpack;
mod v1;
mod v1_header;
mod validate;

pub(super) use capture::Capture;
pub use file::Snapshot;
pub(super) use restore::{Restore, Restored};
