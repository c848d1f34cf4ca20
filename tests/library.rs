//! The library's public API, with a module for each subject. The solver has its own binary, `physics`.

mod character;
mod examples;
mod fit;
mod formats;
mod geometry;
mod kit;
mod render;
mod scene;
