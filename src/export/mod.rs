//! Files made from a simulation.

mod picture;
mod poses;

pub(crate) use poses::PoseFile;
