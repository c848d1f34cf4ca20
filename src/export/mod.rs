//! File formats that a simulation is written in. Nothing here knows about scenes or runs.

mod bake;
mod html;
mod outcomes;
mod picture;
mod poses;
mod text;
mod video;

pub(crate) use bake::Baker;
pub use bake::{Bake, BakeLayout};
pub use html::plot_against_count;
pub(crate) use html::{Page, Photo, Plot, Series};
pub(crate) use outcomes::write_outcomes;
pub(crate) use poses::{PoseMetadata, PoseReader, PoseWriter, metadata_path};
pub use text::{escaped, short};
#[cfg(feature = "cli")]
pub(crate) use video::numbered;
pub(crate) use video::{VideoFormat, VideoWriter, video_files};
