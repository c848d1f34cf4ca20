//! Draws a [`World`](crate::World) straight from the solver's buffers, with no window.
//!
//! Colliders are ray traced, and the level is rasterized, into a shadow map and into multisampled colours, normals
//! and depths. Two passes over the whole picture then add ambient occlusion, the ground, the sky and the light.

mod camera;
mod framing;
mod layout;
mod painter;
mod pass;
mod renderer;
mod scenery;
mod shadows;
mod survey;
mod targets;
mod things;

pub use camera::Camera;
pub use renderer::{Picture, Renderer};
