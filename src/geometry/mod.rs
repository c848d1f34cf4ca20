//! Rigid poses, collision shapes with their mass properties and meshes, materials and collision filters.

mod distance;
mod filter;
mod gjk;
mod hull;
mod mass;
mod material;
mod mesh;
mod pose;
mod quickhull;
pub(crate) mod random;
mod shape;

pub use filter::CollisionFilter;
pub use hull::Hull;
pub(crate) use hull::{farthest_along, farthest_by};
pub use mass::MassProperties;
pub use material::Material;
pub use mesh::ShapeMesh;
pub use pose::Pose;
pub use shape::Shape;
pub(crate) use shape::segment_distance;
