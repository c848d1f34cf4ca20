//! Rays, sweeps and overlaps: those that the host asks between steps, and the shots that a step casts.

mod cloth;
mod collider_table;
mod draw_list;
mod hit;
mod host;
mod pipeline;
mod shots;

pub(crate) use cloth::cloth_shapes;
pub(crate) use draw_list::ColliderDrawList;
pub use hit::{BodyRef, ClothShape, Hit, Target};
pub(crate) use host::HostQueries;
pub(crate) use pipeline::QueryPipeline;
#[cfg(test)]
pub(crate) use pipeline::{QUERY_SHADERS, query_constants};
pub use shots::ShotResult;
pub(crate) use shots::{ShotCaster, shot_results};
