//! Scenes, through `Scene` and the states of the worlds that they build.

mod built_in;
mod crowds;
mod expectations;
mod harness;
mod layouts;
mod mistakes;
mod overrides;
#[path = "../common/post.rs"]
mod post;
mod variation;
mod workloads;
mod world;
