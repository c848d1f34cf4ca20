//! File formats that a simulation is written in. Nothing here knows about scenes or runs.

mod bake;
mod html;
mod outcomes;
mod picture;
mod poses;
mod text;
mod video;

#[cfg(feature = "cli")]
pub(crate) use bake::BakeFormat;
pub(crate) use bake::{ASPECT, Baker};
pub use bake::{Bake, BakeLayout, BakeTexture};
pub use html::plot_against_count;
pub(crate) use html::{Page, Photo, Plot, Series};
pub(crate) use outcomes::write_outcomes;
#[cfg(feature = "cli")]
pub(crate) use outcomes::{outcome_columns, visit_outcome_rows};
pub(crate) use poses::{PoseMetadata, PoseReader, PoseWriter, metadata_path};
pub use text::{escaped, short};
#[cfg(feature = "cli")]
pub(crate) use video::numbered;
pub(crate) use video::{VideoFormat, VideoWriter, video_files};
