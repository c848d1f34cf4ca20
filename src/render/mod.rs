//! Draws a [`World`](crate::World) straight from the solver's buffers, with no window.
//!
//! Kernels cull, colour and pose the ragdolls. Colliders are then ray traced, and skins and the level rasterized,
//! into a shadow map and into multisampled colours, normals and depths. Two passes over the whole picture add ambient
//! occlusion, the ground, the sky and the light, and the overlays go on top.

mod camera;
mod framing;
mod layout;
mod overlays;
mod painter;
mod pass;
mod pipelines;
mod portrait;
mod renderer;
mod scenery;
mod shadows;
mod skins;
mod stage;
mod style;
mod survey;
mod targets;
mod things;
#[cfg(test)]
mod translation_tests;

pub use camera::Camera;
pub use renderer::{Picture, Renderer};
pub use style::{Colouring, Show, Style};
#[cfg(feature = "window")]
pub(crate) use {painter::Painter, skins::Model};
