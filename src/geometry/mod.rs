//! Rigid poses, collision shapes with their mass properties and meshes, materials and collision filters.

mod distance;
mod filter;
mod hull;
mod mass;
mod material;
mod mesh;
mod pose;
pub(crate) mod random;
pub(crate) mod rows;
mod shape;
mod wrap;

pub use filter::CollisionFilter;
pub use hull::Hull;
pub use mass::MassProperties;
pub use material::Material;
pub use mesh::ShapeMesh;
pub use pose::Pose;
pub use shape::Shape;
pub(crate) use shape::segment_distance;
