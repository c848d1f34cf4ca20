//! What the CPU and the shaders share.

mod constants;
mod structs;
mod words;

pub(crate) use constants::*;
pub(crate) use structs::*;
pub(crate) use words::*;

/// Sixteen bytes of a buffer that holds several kinds of thing.
pub(crate) type Row = [u32; 4];
