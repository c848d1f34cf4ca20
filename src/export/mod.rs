//! Files made from a simulation.

mod bake;
mod film;
mod html;
mod npy;
mod outcomes;
mod picture;
mod plot;
mod pose_names;
mod pose_reader;
mod poses;

pub(crate) use bake::Baker;
pub use bake::{Bake, BakeLayout};
#[cfg(feature = "cli")]
pub(crate) use film::numbered;
pub(crate) use film::{FilmFile, FilmFormat, files_of_film};
pub(crate) use html::{Page, Photo};
pub use html::{escaped, short};
pub(crate) use outcomes::write_outcomes;
pub use plot::plot_against_count;
pub(crate) use plot::{Plot, Series};
pub(crate) use pose_names::PoseNames;
pub(crate) use pose_reader::PoseReader;
pub(crate) use poses::PoseFile;
