//! Draws a [`World`](crate::World) straight from the solver's buffers, with no window.
//!
//! Capsules are ray traced into a shadow map and into multisampled colours, normals and depths. Two passes
//! over the whole picture then add ambient occlusion, the ground, the sky and the light.

mod camera;
mod framing;
mod layout;
mod painter;
mod pass;
mod renderer;
mod shadows;
mod survey;
mod targets;

pub use camera::Camera;
pub use renderer::{Picture, Renderer};
