//! Errors with places, bounded reads, atomic writes, XML and the glTF container.

mod error;
mod files;
pub(crate) mod gltf;
mod inputs;
mod names;
mod paths;
mod ranges;
pub(crate) mod xml;

pub use error::{Error, ErrorKind, Result};
pub(crate) use files::{AtomicFile, open_file, read_bytes, read_text, start_of};
pub(crate) use inputs::{Inputs, Targets};
pub(crate) use names::{find_by_name, nearest_name};
pub(crate) use paths::{extension_of, is_same_file, named_file};
pub(crate) use ranges::check_range;
