//! What the CPU and the shaders share.

mod constants;
mod structs;

pub(crate) use constants::*;
pub(crate) use structs::*;

/// Sixteen bytes of a buffer that holds several kinds of thing.
pub(crate) type Row = [u32; 4];
