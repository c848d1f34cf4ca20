//! Pose files: a NumPy array `[frames, ragdolls, bodies, 7]`, and a JSON file that describes it.

mod metadata;
mod npy;
mod reader;
mod writer;

pub(crate) use metadata::{PoseMetadata, metadata_path};
pub(crate) use reader::PoseReader;
pub(crate) use writer::PoseWriter;
