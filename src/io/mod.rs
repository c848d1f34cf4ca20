//! Errors with places, bounded reads and atomic writes.

mod error;
mod files;
mod names;
mod ranges;

pub use error::{Error, ErrorKind, Result};
pub(crate) use files::{AtomicFile, read_bytes, read_text};
pub(crate) use names::{find_by_name, nearest_name};
pub(crate) use ranges::check_range;
