//! Draws a [`World`](crate::World) straight from the solver's buffers, with no window.
//!
//! Kernels cull, colour and pose the ragdolls. Colliders are then ray traced, and skins and the level rasterized,
//! into a shadow map and into multisampled colours, normals and depths. Two passes over the whole picture add ambient
//! occlusion, the ground, the sky and the light, and the overlays go on top.

mod camera;
mod close_up;
mod crowd_bounds;
mod frame;
mod framing;
mod layout;
mod level_framing;
mod overlays;
mod pass;
mod pipelines;
mod renderer;
mod scene_renderer;
mod shadows;
mod skin_layout;
mod skins;
mod style;
mod targets;
#[cfg(test)]
mod translation_tests;
mod world_passes;

pub use camera::Camera;
pub use renderer::{Picture, Renderer};
pub use style::{Colouring, Show, Style};
#[cfg(feature = "window")]
pub(crate) use {scene_renderer::SceneRenderer, skins::PosedCharacter};
