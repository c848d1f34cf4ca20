//! Bakes a run to glTF animation on the characters' own skeletons.
//!
//! Poses go to a temporary file as they are read back, and are turned into channels one skeleton at a time.

mod baker;
mod instances;
mod key_reduction;
mod options;
mod pose_spool;
mod write;

pub(crate) use baker::Baker;
pub use options::{Bake, BakeLayout};
