//! Rigid poses, collision shapes and their mass properties.

mod pose;
mod shape;

pub use pose::Pose;
pub use shape::Shape;
pub(crate) use shape::segment_distance;
